//! Finds the phrases of a lexicon in a run of tokens, by whole words and with regard to accents.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::accents::Marks;
use super::token::{Token, tokenize, tokenize_into};

/// The rows of a lexicon file, each `key: phrase | phrase`. A key may repeat, and `#` starts a comment line.
pub fn lexicon_rows(file: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
    lexicon_lines(file).map(|(key, row)| (key, phrases_of(row)))
}

/// As [`lexicon_rows`], with each row's phrases left together for [`phrases_of`].
pub fn lexicon_lines(file: &str) -> impl Iterator<Item = (&str, &str)> {
    let rows = file.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(':'));
    rows.map(|(key, row)| (key.trim(), row))
}

pub fn phrases_of(row: &str) -> impl Iterator<Item = &str> {
    row.split('|').map(str::trim_ascii).filter(|phrase| !phrase.is_empty())
}

/// Phrases, each with a meaning.
///
/// A word typed without accents matches the accented word, unless the phrase starts with `=`: `=chó` is not `cho`.
/// Within a phrase of several words, a word may also have lost its tone alone. One that has a tone is taken as meant:
/// `dùng` is not `dừng`.
#[derive(Debug, Clone)]
pub struct Phrases<T> {
    /// By the first word and then the second, or [`ALONE`] for the phrases of one word, the head of a list of entries.
    /// Every first word has a row under [`ALONE`], so that most words are dismissed by one look.
    heads: FxHashMap<(u64, u64), Option<u32>>,
    entries: Vec<Entry<T>>,
    /// Those of all the entries. A start builds thousands of phrases, and so allocates for none.
    words: Vec<(u64, Marks)>,
}

#[derive(Debug, Clone)]
struct Entry<T> {
    words: Range<usize>,
    exact: bool,
    meaning: T,
    /// The next entry of its list, which is no longer than this one.
    next: Option<u32>,
}

/// No word has this key.
const ALONE: u64 = 0;

/// A word's own bytes where they fit, as a Vietnamese syllable's do, and else a hash that no short word can equal.
fn key(token: &Token) -> u64 {
    match token.folded.as_bytes() {
        short if short.len() < 8 => short.iter().fold(1, |key, byte| key << 8 | u64::from(*byte)),
        long => BuildHasherDefault::<DefaultHasher>::new().hash_one(long) | 1 << 63,
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Found<'p, T> {
    /// Token positions.
    pub at: Range<usize>,
    pub meaning: &'p T,
    /// Its accents are all there.
    pub exact: bool,
}

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self { heads: FxHashMap::default(), entries: Vec::new(), words: Vec::new() }
    }
}

impl<T: Clone> Phrases<T> {
    /// Reads the rows of a lexicon file whose key `meaning` knows.
    pub fn from_lexicon(file: &str, meaning: impl Fn(&str) -> Option<T>) -> Self {
        let (mut all, mut tokens) = (Self::default(), Vec::new());
        for (key, phrases) in lexicon_rows(file) {
            if let Some(meaning) = meaning(key) {
                for phrase in phrases {
                    tokenize_into(phrase, &mut tokens);
                    all.add_tokens(&tokens, meaning.clone());
                }
            }
        }
        all
    }
}

impl<T> Phrases<T> {
    pub fn add(&mut self, phrase: &str, meaning: T) {
        self.add_tokens(&tokenize(phrase), meaning);
    }

    pub fn add_tokens(&mut self, phrase: &[Token], meaning: T) {
        let exact = phrase.first().is_some_and(|first| first.text == "=");
        let phrase = &phrase[usize::from(exact)..];
        let Some(first) = phrase.first().map(key) else { return };
        self.heads.entry((first, ALONE)).or_default();
        let head = self.heads.entry((first, phrase.get(1).map_or(ALONE, key))).or_default();
        let (mut before, mut next) = (None, *head);
        while let Some(longer) = next.filter(|&at| self.entries[at as usize].words.len() >= phrase.len()) {
            (before, next) = (Some(longer), self.entries[longer as usize].next);
        }
        let number = self.entries.len() as u32;
        match before {
            Some(before) => self.entries[before as usize].next = Some(number),
            None => *head = Some(number),
        }
        let words = self.words.len()..self.words.len() + phrase.len();
        self.words.extend(phrase.iter().map(|token| (key(token), token.marks)));
        self.entries.push(Entry { words, exact, meaning, next });
    }

    /// Every phrase that starts at token `start`: the longest first, then in the order they were added.
    pub fn all_at<'p>(&'p self, tokens: &[Token], start: usize) -> impl Iterator<Item = Found<'p, T>> {
        let rest = tokens.get(start..).unwrap_or_default();
        let first = rest.first().map_or(ALONE, key);
        let alone = self.heads.get(&(first, ALONE));
        let mut next = alone.and(rest.get(1)).and_then(|second| *self.heads.get(&(first, key(second)))?);
        let mut alone = alone.copied().flatten();
        std::iter::from_fn(move || {
            loop {
                let entry = &self.entries[next.or_else(|| alone.take())? as usize];
                next = entry.next;
                let words = &self.words[entry.words.clone()];
                if opens(rest, words, entry.exact) {
                    let exact = words.iter().zip(rest).all(|((_, marks), token)| *marks == token.marks);
                    return Some(Found { at: start..start + words.len(), meaning: &entry.meaning, exact });
                }
            }
        })
    }

    pub fn longest_at<'p>(&'p self, tokens: &[Token], start: usize) -> Option<Found<'p, T>> {
        self.all_at(tokens, start).next()
    }

    /// As [`Phrases::longest_at`], but among phrases of that length one whose accents are all there wins.
    pub fn best_at<'p>(&'p self, tokens: &[Token], start: usize) -> Option<Found<'p, T>> {
        self.all_at(tokens, start).min_by_key(|found| (std::cmp::Reverse(found.at.len()), !found.exact))
    }

    /// The longest phrases from left to right, without overlap.
    pub fn scan<'p>(&'p self, tokens: &[Token]) -> impl Iterator<Item = Found<'p, T>> {
        let mut next = 0;
        std::iter::from_fn(move || {
            let found = (next..tokens.len()).find_map(|start| self.longest_at(tokens, start))?;
            next = found.at.end;
            Some(found)
        })
    }

    pub fn occurs_in(&self, tokens: &[Token]) -> bool {
        self.scan(tokens).next().is_some()
    }
}

fn opens(tokens: &[Token], words: &[(u64, Marks)], exact: bool) -> bool {
    let accents_agree = |typed: Marks, full: Marks| match (exact, words.len()) {
        (true, _) => typed == full,
        (false, 1) => typed == full || typed.is_empty(),
        (false, _) => typed == full || (typed.within(full) && !typed.has_a_tone()),
    };
    words.len() <= tokens.len()
        && words.iter().zip(tokens).all(|((word, marks), it)| accents_agree(it.marks, *marks) && *word == key(it))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(text: &str) -> Vec<String> {
        let phrases = Phrases::from_lexicon(
            "# note: x\ndog: =chó\npain: đau\nuse: chỉ định\nban: chống chỉ định",
            |key| Some(key.to_owned()),
        );
        phrases.scan(&tokenize(text)).map(|found| found.meaning.clone()).collect()
    }

    #[test]
    fn the_longest_phrase_wins_with_all_some_or_no_accents() {
        assert_eq!(found("chong chi dinh, Chỉ đinh"), ["ban", "use"]);
    }

    #[test]
    fn other_accents_make_another_word() {
        assert_eq!(found("cho bé đầu chó dau"), ["dog", "pain"]);
    }
}
