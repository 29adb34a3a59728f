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
            token.folded = names::key(singular(&token.folded)).into();
        }
    }
    tokens
}

const CLASSIFIERS: &[&str] = &["các", "nhóm", "loại", "của"];

fn is_one_of(token: &Token, folded: &[&str], accented: &[&str]) -> bool {
    token.is_any(folded) && accented.contains(&token.text.to_lowercase().as_str())
}

/// "Macrolides", but not "tacrolimus".
fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.ends_with(['d', 'e', 'l', 'm', 'n', 't'])).unwrap_or(word)
}

fn is_latin(token: &Token) -> bool {
    token.is_word() && token.marks.is_empty() && token.folded.len() >= LATIN_LETTERS
}

/// Adds every reading of a lexicon's phrase, so that it is found in [`plain`] text.
pub fn add_phrase<T: Clone>(phrases: &mut Phrases<T>, pattern: &str, meaning: &T) {
    for phrase in expand(pattern) {
        let tokens = plain(phrase.trim_start_matches('='));
        let spelled = tokens.iter().map(|token| match token.folded.as_str() {
            "thuoc" if token.marks == *MEDICINE_MARKS => MEDICINE,
            folded if token.marks.is_empty() => folded,
            _ => token.text,
        });
        let exact = if phrase.starts_with('=') { "=" } else { "" };
        phrases.add(&format!("{exact}{}", spelled.collect::<Vec<_>>().join(" ")), meaning.clone());
    }
}

/// `a {b,c}` is `a b` and `a c`.
fn expand(pattern: &str) -> Vec<String> {
    let Some((before, (choices, after))) =
        pattern.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![pattern.to_owned()];
    };
    let endings = expand(after);
    choices.split(',').flat_map(|choice| endings.iter().map(move |end| format!("{before}{choice}{end}"))).collect()
}
