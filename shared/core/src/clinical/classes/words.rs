//! Text reduced to the words that tell classes and names apart.

use std::sync::LazyLock;

use smol_str::SmolStr;

use crate::formulary::names;
use crate::text::{Marks, Phrases, Token, tokenize};

/// No common Vietnamese syllable is this long, so spelling rules for Latin names leave Vietnamese alone.
const LATIN_LETTERS: usize = 6;
const MEDICINE: &str = "thuốc";

static MEDICINE_MARKS: LazyLock<Marks> =
    LazyLock::new(|| tokenize(MEDICINE).first().map(|token| token.marks).unwrap_or_default());

/// The tokens of `text` without hyphens and classifiers, with one spelling for each Latin word.
pub fn plain(text: &str) -> Vec<Token<'_>> {
    let mut tokens = tokenize(text);
    tokens.retain(|token| !token.is("-") && !is_one_of(token, &["cac", "nhom", "loai", "cua"], CLASSIFIERS));
    for token in &mut tokens {
        if is_one_of(token, &["chat"], &["chất"]) {
            (token.folded, token.marks) = (SmolStr::new_static("thuoc"), *MEDICINE_MARKS);
        } else if is_latin(token) {
            token.folded = names::spell(singular(&token.folded));
        }
    }
    tokens
}

const CLASSIFIERS: &[&str] = &["các", "nhóm", "loại", "của"];

fn is_one_of(token: &Token, folded: &[&str], accented: &[&str]) -> bool {
    let is_it = |word: &&str| token.text == *word || token.text.chars().flat_map(char::to_lowercase).eq(word.chars());
    token.is_any(folded) && accented.iter().any(is_it)
}

/// "Macrolides", but not "tacrolimus".
fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.ends_with(['d', 'e', 'l', 'm', 'n', 't'])).unwrap_or(word)
}

fn is_latin(token: &Token) -> bool {
    token.is_word() && token.marks.is_empty() && token.folded.len() >= LATIN_LETTERS
}

/// Adds every reading of a lexicon's phrase, so that it is found in [`plain`] text. `a {b,c}` is `a b` and `a c`.
pub fn add_phrase<T: Clone>(phrases: &mut Phrases<T>, pattern: &str, meaning: &T) {
    let choices_of = |(place, part): (usize, _)| match place % 2 {
        0 => vec![plain(part)],
        _ => str::split(part, ',').map(plain).collect(),
    };
    let parts: Vec<_> = pattern.split(['{', '}']).enumerate().map(choices_of).collect();
    each_reading(&mut Vec::new(), &parts, &mut |reading| phrases.add_tokens(reading, meaning.clone()));
}

fn each_reading<'a>(opening: &mut Vec<Token<'a>>, parts: &[Vec<Vec<Token<'a>>>], add: &mut impl FnMut(&[Token])) {
    let Some((choices, rest)) = parts.split_first() else { return add(opening) };
    for choice in choices {
        opening.extend_from_slice(choice);
        each_reading(opening, rest, add);
        opening.truncate(opening.len() - choice.len());
    }
}
