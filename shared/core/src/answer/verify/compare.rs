//! Whether a claim keeps its passage's comparisons: "điểm trên 3", "A ít độc hơn B".

use std::cmp::Ordering;

use super::sentence::{Class, Sentence};
use super::words::Piece;
use crate::text::{Token, tokenize};

/// How many tokens before "hơn" an "ít" or a "kém" may stand.
const LESSER_REACH: usize = 7;
const LESSER: &[&str] = &["it", "kem", "thap", "nho", "yeu", "ngan", "cham", "nhe"];
const PARTICLES: &[&str] = &["là", "ở", "so", "với", "khi", "của", "và", "cho", "có", "thì", "dùng", "các", "trong"];

/// A number with no unit, and the side of it that is meant.
struct Bare<'s> {
    at: usize,
    number: &'s str,
    side: Ordering,
}

fn bare_numbers(sentence: &Sentence) -> Vec<Bare<'_>> {
    let numbers = sentence.words.iter().filter(|it| it.class == Class::Strict && it.key.starts_with(char::is_numeric));
    let tokens = if numbers.clone().next().is_some() { tokenize(&sentence.text) } else { Vec::new() };
    numbers.map(|word| Bare { at: word.at, number: word.key.as_str(), side: side_of(&tokens, word.at) }).collect()
}

fn side_of(tokens: &[Token], at: usize) -> Ordering {
    let is =
        |place: Option<usize>, words: &[&str]| place.and_then(|it| tokens.get(it)).is_some_and(|it| it.is_any(words));
    let before = |steps: usize, words: &[&str]| is(at.checked_sub(steps), words);
    let after = |word: &str| is(Some(at + 1), &["tro"]) && is(Some(at + 2), &[word]);
    let sign = if before(1, &["="]) { 2 } else { 1 };
    if before(sign, &["duoi", "<", "≤"]) || (before(1, &["hon"]) && before(2, LESSER)) || after("xuong") {
        Ordering::Less
    } else if before(sign, &["tren", ">", "≥", "hon", "qua", "vuot"]) || after("len") {
        Ordering::Greater
    } else {
        Ordering::Equal
    }
}

/// `scene` holds `core`, its labels and the sentences before it.
pub(super) fn other_threshold(piece: &Piece, core: &[&Sentence], scene: &[&Sentence]) -> Option<String> {
    let mut claimed = bare_numbers(piece.sentence);
    claimed.retain(|it| piece.within.contains(&it.at));
    let first = claimed.first()?;
    let own: Vec<_> = core.iter().copied().flat_map(bare_numbers).collect();
    let all: Vec<_> = scene.iter().copied().flat_map(bare_numbers).collect();
    let is_in = |given: &[Bare], mine: &Bare| given.iter().any(|it| it.number == mine.number && it.side == mine.side);
    // A sentence with a threshold of its own is not about one that only its label names.
    let drops_own = own.iter().any(|it| it.side.is_ne()) && !claimed.iter().any(|it| is_in(&own, it));
    let is_turned = |mine: &&Bare| all.iter().any(|it| it.number == mine.number) && !is_in(&all, mine);
    let stray = claimed.iter().find(is_turned).or(drops_own.then_some(first))?;
    let side = match stray.side {
        Ordering::Less => "below ",
        Ordering::Equal => "",
        Ordering::Greater => "above ",
    };
    Some(format!("the passage does not say this of a value {side}\"{}\"", stray.number))
}

/// The words that stand only before a sentence's one "hơn", and only after it.
struct Comparison {
    at: usize,
    left: Vec<String>,
    right: Vec<String>,
    is_lesser: bool,
}

impl Comparison {
    fn read(sentence: &Sentence) -> Option<Self> {
        let tokens = tokenize(&sentence.text);
        let compares = |at: &usize| tokens[*at].text == "hơn" && tokens.get(at + 1).is_some_and(Token::is_word);
        let places: Vec<_> = (0..tokens.len()).filter(compares).collect();
        let [at] = places[..] else { return None };
        let (before, after) = (&tokens[..at], &tokens[at + 1..]);
        let mut near = before.iter().rev().take(LESSER_REACH).take_while(|it| it.is_word());
        let is_lesser =
            before.last().is_some_and(|it| it.is_any(LESSER)) || near.any(|it| it.is("it") || it.text == "kém");
        Some(Self { at, left: only_in(before, after), right: only_in(after, before), is_lesser })
    }
}

fn only_in(part: &[Token], other: &[Token]) -> Vec<String> {
    let other: Vec<_> = other.iter().map(|it| it.text.to_lowercase()).collect();
    let words = part.iter().filter(|it| it.is_word()).map(|it| it.text.to_lowercase());
    words.filter(|word| !other.contains(word) && !PARTICLES.contains(&word.as_str())).collect()
}

/// Either the two things or the adjective is turned round. Turning both says the same.
pub(super) fn reversed(piece: &Piece, core: &[&Sentence]) -> Option<String> {
    let mine = Comparison::read(piece.sentence).filter(|it| piece.within.contains(&it.at))?;
    let share = |one: &[String], other: &[String]| one.iter().any(|word| other.contains(word));
    let is_reversed = |theirs: Comparison| {
        let is_swapped = share(&mine.left, &theirs.right) && share(&mine.right, &theirs.left);
        let is_straight = share(&mine.left, &theirs.left) && share(&mine.right, &theirs.right);
        if mine.is_lesser == theirs.is_lesser { is_swapped } else { is_straight && !is_swapped }
    };
    let mut theirs = core.iter().copied().filter_map(Comparison::read);
    theirs.any(is_reversed).then(|| "it reverses the passage's comparison".to_owned())
}
