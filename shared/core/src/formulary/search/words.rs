//! Text reduced to what search compares.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use crate::text::{Marks, Token};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Word {
    plain: u32,
    marks: Marks,
}

/// How well a word typed without accents matches an accented one, and an accented one a word that lost some.
const UNACCENTED: f32 = 0.8;
const LOST_MARKS: f32 = 0.5;

/// The book writes both "quy" and "qui", "kỳ" and "kì". This is such a word without its last letter.
fn stem(word: &str) -> Option<&str> {
    word.strip_suffix(['y', 'i']).filter(|stem| matches!(*stem, "qu" | "k" | "l" | "t" | "m" | "s" | "h"))
}

/// The words as a stored index has them. Hashes would do, were they the same in every build.
pub(super) fn index_words(tokens: &[Token]) -> Vec<String> {
    let words = tokens.iter().filter(|token| !token.is_symbol()).map(|token| token.folded.as_str());
    words.map(|word| stem(word).map_or_else(|| word.to_owned(), |stem| format!("{stem}y"))).collect()
}

impl Word {
    pub fn of(token: &Token) -> Self {
        let (word, stem) = (token.folded.as_str(), stem(&token.folded));
        let plain = FxBuildHasher.hash_one((stem.unwrap_or(word), stem.is_some()));
        Self { plain: (plain >> 16) as u32, marks: token.marks }
    }

    fn bit(self) -> u128 {
        1 << (self.plain % u128::BITS)
    }
}

/// Words to look for, in a row.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Pattern {
    words: Vec<Word>,
    bits: u128,
    /// The accents are known to be complete, so that `ho` is not `hô`.
    spelt_out: bool,
}

impl Pattern {
    pub fn new(tokens: &[Token], spelt_out: bool) -> Self {
        let Words { words, bits } = Words::of(tokens);
        Self { words, bits, spelt_out }
    }

    pub fn first_word(&self) -> Option<u32> {
        self.words.first().map(|word| word.plain)
    }

    fn quality(&self, text: &[Word]) -> f32 {
        let each = self.words.iter().zip(text).map(|(wanted, found)| match () {
            _ if wanted.plain != found.plain => 0.0,
            _ if wanted.marks == found.marks => 1.0,
            _ if wanted.marks.is_empty() && !self.spelt_out => UNACCENTED,
            // In a phrase the other words vouch for one whose accents the converter misread.
            _ if self.words.len() > 1 && (found.marks.within(wanted.marks) || self.words.len() > 2) => UNACCENTED,
            _ if found.marks.within(wanted.marks) && !self.spelt_out => LOST_MARKS,
            _ => 0.0,
        });
        each.fold(1.0, f32::min)
    }
}

/// The words and numbers of a text, without its symbols.
#[derive(Debug, Clone, Default, PartialEq)]
pub(super) struct Words {
    words: Vec<Word>,
    /// One bit for each word, to dismiss most patterns at once.
    bits: u128,
}

/// A place where a pattern stands, counted in words.
#[derive(Debug, Clone, Copy)]
pub(super) struct Occurrence {
    pub start: usize,
    pub end: usize,
    pub quality: f32,
}

impl Words {
    pub fn of(tokens: &[Token]) -> Self {
        let mut words = Vec::with_capacity(tokens.len());
        words.extend(tokens.iter().filter(|token| !token.is_symbol()).map(Word::of));
        Self { bits: words.iter().fold(0, |bits, word| bits | word.bit()), words }
    }

    pub fn len(&self) -> usize {
        self.words.len()
    }

    pub fn plain(&self) -> impl Iterator<Item = u32> {
        self.words.iter().map(|word| word.plain)
    }

    pub fn find<'a>(&'a self, pattern: &'a Pattern) -> impl Iterator<Item = Occurrence> + 'a {
        let length = pattern.words.len();
        let possible = length > 0 && pattern.bits & !self.bits == 0;
        let words = if possible { self.words.as_slice() } else { &[] };
        words
            .windows(length.max(1))
            .enumerate()
            .filter(|(_, window)| window[0].plain == pattern.words[0].plain)
            .map(move |(start, window)| Occurrence { start, end: start + length, quality: pattern.quality(window) })
            .filter(|found| found.quality > 0.0)
    }
}
