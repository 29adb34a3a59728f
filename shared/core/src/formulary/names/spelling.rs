//! The key that all regular spellings of a name share.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use smol_str::{SmolStr, SmolStrBuilder};

use crate::text::{Token, lexicon_rows, tokenize};

const UNITS: [&str; 9] = ["mg", "g", "mcg", "μg", "ml", "iu", "ui", "gam", "mmol"];

static BOOK_WORDS: LazyLock<FxHashMap<SmolStr, SmolStr>> = LazyLock::new(|| {
    let rows = lexicon_rows(include_str!("../../../lexicon/name_spellings.txt"));
    rows.flat_map(|(own, others)| others.map(move |other| (regular(other), regular(own)))).collect()
});

/// The same for every regular spelling of a name, whatever its case, accents, spaces and strength.
pub fn key(name: &str) -> String {
    key_of(&tokenize(name))
}

pub(super) fn key_of(tokens: &[Token]) -> String {
    significant(tokens).fold(String::new(), |key, at| key + &spell(&tokens[at].folded))
}

/// The positions of the tokens that count toward a key.
pub(super) fn significant(tokens: &[Token]) -> impl Iterator<Item = usize> {
    (0..tokens.len()).filter(|&at| counts(tokens, at))
}

pub(super) fn counts(tokens: &[Token], at: usize) -> bool {
    let token = &tokens[at];
    match token.number() {
        Some(_) => at == 0 || is_code(tokens, at),
        None => token.is_word() && !is_unit(tokens, at) && !is_and(token) && !is_purpose(tokens, at),
    }
}

/// The 12 of B12, which is no strength.
pub(super) fn is_code(tokens: &[Token], at: usize) -> bool {
    let short_word = |at: usize| tokens[at].is_word() && tokens[at].folded.len() <= 2 && !is_unit(tokens, at);
    tokens.get(at).is_some_and(|token| token.number().is_some() && token.glued) && at > 0 && short_word(at - 1)
}

pub(super) fn is_unit(tokens: &[Token], at: usize) -> bool {
    at > 0 && tokens[at].is_any(&UNITS) && (tokens[at - 1].number().is_some() || tokens[at - 1].is("/"))
}

/// The "phòng bệnh" of vắc xin phòng bệnh dại.
fn is_purpose(tokens: &[Token], at: usize) -> bool {
    let is_filler = |token: &Token| token.is_any(&["phong", "ngua", "benh"]);
    let is_vaccine = |token: &Token| token.is("xin") || spell(&token.folded) == "vacxin";
    is_filler(&tokens[at]) && tokens[..at].iter().rev().take(3).find(|token| !is_filler(token)).is_some_and(is_vaccine)
}

pub(super) fn is_and(token: &Token) -> bool {
    token.is_any(&["va", "and"])
}

/// The first number in these tokens that is no code.
pub(super) fn strength_in<'t>(tokens: &'t [Token]) -> Option<&'t str> {
    (1..tokens.len()).find(|&at| tokens[at].number().is_some() && !is_code(tokens, at)).map(|at| &*tokens[at].folded)
}

/// One folded word, as the key has it.
pub(crate) fn spell(word: &str) -> SmolStr {
    if is_syllable(word) {
        return word.into();
    }
    // "B1 250" reads as one number with a space for its thousands.
    if let Some((code, _)) = word.split_once(char::is_whitespace) {
        return code.into();
    }
    let spelled = regular(word);
    BOOK_WORDS.get(&spelled).cloned().unwrap_or(spelled)
}

/// Evens out what English and the book spell differently: a final e, ph, th, chl, y, and a doubled l, n or t.
fn regular(word: &str) -> SmolStr {
    if word.len() <= 3 || !word.is_ascii() {
        return word.into();
    }
    let letters = word.strip_suffix('e').unwrap_or(word).as_bytes();
    let mut spelled = SmolStrBuilder::new();
    for (at, &letter) in letters.iter().enumerate() {
        let (before, after) = (at.checked_sub(1).map(|before| letters[before]), letters.get(at + 1).copied());
        match (before, letter, after) {
            (_, b'p', Some(b'h')) => spelled.push('f'),
            (Some(b'p' | b't'), b'h', _) | (Some(b'c'), b'h', Some(b'l' | b'r')) => {}
            (_, b'l' | b'n' | b't', _) if before == Some(letter) => {}
            (_, b'y', _) => spelled.push('i'),
            _ => spelled.push(char::from(letter)),
        }
    }
    spelled.finish()
}

/// Whether a folded word has the shape of a Vietnamese syllable.
pub(crate) fn is_syllable(word: &str) -> bool {
    let is_vowel = |letter: char| matches!(letter, 'a' | 'e' | 'i' | 'o' | 'u' | 'y');
    let Some(first) = word.find(is_vowel).filter(|_| word.len() <= 7) else { return false };
    let (onset, rest) = word.split_at(first);
    let (vowels, coda) = rest.split_at(rest.find(|letter| !is_vowel(letter)).unwrap_or(rest.len()));
    let opens = match onset.as_bytes() {
        [] | [b'c' | b'g' | b'k' | b'n' | b'p' | b't', b'h'] | b"ng" | b"ngh" | b"tr" => true,
        [letter] => b"bcdghklmnpqrstvx".contains(letter),
        _ => false,
    };
    opens && vowels.len() <= 4 && matches!(coda, "" | "c" | "ch" | "m" | "n" | "ng" | "nh" | "p" | "t")
}

/// A word that is not Vietnamese, and long enough to be a name.
pub(super) fn is_foreign(token: &Token) -> bool {
    let is_plain = || token.folded.bytes().all(|letter| letter.is_ascii_lowercase());
    token.is_word() && token.folded.len() >= 3 && !is_syllable(&token.folded) && is_plain()
}
