//! Finds the phrases of a lexicon in a run of tokens, by whole words and with regard to accents.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::accents::Marks;
use super::token::{Token, tokenize};

/// The rows of a lexicon file, each `key: phrase | phrase`. A key may repeat, and `#` starts a comment line.
pub fn lexicon_rows(file: &str) -> impl Iterator<Item = (&str, impl Iterator<Item = &str>)> {
    file.lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(':'))
        .map(|(key, phrases)| (key.trim(), phrases.split('|').map(str::trim).filter(|phrase| !phrase.is_empty())))
}

/// Phrases, each with a meaning.
///
/// A word typed without accents matches the accented word, unless the phrase starts with `=`: `=chó` is not `cho`.
/// Within a phrase of several words, a word may also have lost its tone alone. One that has a tone is taken as meant:
/// `dùng` is not `dừng`.
#[derive(Debug, Clone)]
pub struct Phrases<T> {
    by_first_word: FxHashMap<SmolStr, Vec<Entry<T>>>,
}

#[derive(Debug, Clone)]
struct Entry<T> {
    words: Vec<(SmolStr, Marks)>,
    exact: bool,
    meaning: T,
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
        Self { by_first_word: FxHashMap::default() }
    }
}

impl<T: Clone> Phrases<T> {
    /// Reads the rows of a lexicon file whose key `meaning` knows.
    pub fn from_lexicon(file: &str, meaning: impl Fn(&str) -> Option<T>) -> Self {
        let mut all = Self::default();
        for (key, phrases) in lexicon_rows(file) {
            if let Some(meaning) = meaning(key) {
                phrases.for_each(|phrase| all.add(phrase, meaning.clone()));
            }
        }
        all
    }
}

impl<T> Phrases<T> {
    pub fn add(&mut self, phrase: &str, meaning: T) {
        let bare = phrase.strip_prefix('=');
        let words: Vec<_> = tokenize(bare.unwrap_or(phrase)).into_iter().map(|t| (t.folded, t.marks)).collect();
        let Some((first, _)) = words.first() else { return };
        let entries = self.by_first_word.entry(first.clone()).or_default();
        let place = entries.partition_point(|entry| entry.words.len() >= words.len());
        entries.insert(place, Entry { words, exact: bare.is_some(), meaning });
    }

    /// Every phrase that starts at token `start`: the longest first, then in the order they were added.
    pub fn all_at<'p>(&'p self, tokens: &[Token], start: usize) -> impl Iterator<Item = Found<'p, T>> {
        let rest = tokens.get(start..).unwrap_or_default();
        let entries = rest.first().and_then(|first| self.by_first_word.get(&first.folded));
        entries.into_iter().flatten().filter(move |entry| entry.opens(rest)).map(move |entry| Found {
            at: start..start + entry.words.len(),
            meaning: &entry.meaning,
            exact: entry.words.iter().zip(rest).all(|((_, marks), token)| *marks == token.marks),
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

impl<T> Entry<T> {
    fn opens(&self, tokens: &[Token]) -> bool {
        let accents_agree = |typed: Marks, full: Marks| match (self.exact, self.words.len()) {
            (true, _) => typed == full,
            (false, 1) => typed == full || typed.is_empty(),
            (false, _) => typed == full || (typed.within(full) && !typed.has_a_tone()),
        };
        self.words.len() <= tokens.len()
            && self
                .words
                .iter()
                .zip(tokens)
                .all(|((word, marks), t)| *word == t.folded && accents_agree(t.marks, *marks))
    }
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
