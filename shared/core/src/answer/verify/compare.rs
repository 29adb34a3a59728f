//! Whether a claim keeps its passage's comparisons: "A ít độc hơn B".

use super::sentence::Sentence;
use super::words::Piece;
use crate::text::{Token, tokenize};

/// How many tokens before "hơn" an "ít" or a "kém" may stand.
const LESSER_REACH: usize = 7;
const LESSER: &[&str] = &["it", "kem", "thap", "nho", "yeu", "ngan", "cham", "nhe"];
const PARTICLES: &[&str] = &["là", "ở", "so", "với", "khi", "của", "và", "cho", "có", "thì", "dùng", "các", "trong"];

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
