//! The lexicon of medical terms and their synonyms, and the words that carry no topic.

use std::sync::LazyLock;

use super::words::Pattern;
use crate::text::{Found, Phrases, Token, lexicon_rows, tokenize};
use crate::vocabulary::Section;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TermKind {
    /// A disease or state that a patient can have.
    Condition,
    /// Something that clinicians ask about a drug, such as its half-life or how to dilute it.
    Point,
    Plain,
    /// It narrows a term without being one: "cấp", "nặng".
    Weak,
}

#[derive(Debug)]
pub struct Term {
    pub name: &'static str,
    pub kind: TermKind,
    /// The sections that most often answer a point, the likeliest first.
    pub sections: Vec<Section>,
    /// Each way that the book may say it, with how much it counts.
    pub(super) patterns: Vec<(Pattern, f32)>,
    in_book: Vec<&'static str>,
}

impl Term {
    /// The folded words of each way that the book may say it.
    pub(super) fn spellings(&self) -> impl Iterator<Item = Vec<String>> {
        let words =
            |phrase| tokenize(phrase).into_iter().filter(Token::is_word).map(|t| t.folded.to_string()).collect();
        self.in_book.iter().copied().map(words)
    }
}

/// A phrase that only hints at a term counts for less than a synonym.
pub(super) const HINT: f32 = 0.7;

struct Lexicon {
    terms: Vec<Term>,
    asked: Phrases<usize>,
}

static TERMS: LazyLock<Lexicon> = LazyLock::new(|| {
    let mut lexicon = Lexicon { terms: Vec::new(), asked: Phrases::default() };
    for (key, phrases) in lexicon_rows(include_str!("../../../lexicon/terms.txt")) {
        let phrases: Vec<_> = phrases.collect();
        let (kind, sections) = key.split_once(' ').unwrap_or((key, ""));
        match kind {
            "condition" => lexicon.add(TermKind::Condition, "", &phrases),
            "point" => lexicon.add(TermKind::Point, sections, &phrases),
            "weak" => phrases.chunks(1).for_each(|alone| lexicon.add(TermKind::Weak, "", alone)),
            "list" => phrases.chunks(1).for_each(|alone| lexicon.add(TermKind::Plain, "", alone)),
            _ => lexicon.add(TermKind::Plain, "", &phrases),
        }
    }
    lexicon
});

static FILLER: LazyLock<Phrases<()>> =
    LazyLock::new(|| Phrases::from_lexicon(include_str!("../../../lexicon/filler.txt"), |_| Some(())));

impl Lexicon {
    fn add(&mut self, kind: TermKind, sections: &str, phrases: &[&'static str]) {
        let bare = |phrase: &'static str| phrase.trim_start_matches(['?', '>', '=']);
        let (mut patterns, mut in_book) = (Vec::new(), Vec::new());
        for phrase in phrases {
            if !phrase.starts_with('>') {
                self.asked.add(phrase.trim_start_matches('?'), self.terms.len());
            }
            if !phrase.starts_with('?') {
                let weight = if phrase.starts_with('>') { HINT } else { 1.0 };
                patterns.push((Pattern::new(&tokenize(bare(phrase)), true), weight));
                in_book.push(bare(phrase));
            }
        }
        let name = phrases.first().copied().map_or("", bare);
        let sections = sections.split(' ').filter_map(Section::from_key).collect();
        self.terms.push(Term { name, kind, sections, patterns, in_book });
    }
}

pub fn term_at(tokens: &[Token], start: usize) -> Option<Found<'static, Term>> {
    let Found { at, meaning, exact } = TERMS.asked.best_at(tokens, start)?;
    Some(Found { at, meaning: TERMS.terms.get(*meaning)?, exact })
}

pub fn filler_at(tokens: &[Token], start: usize) -> Option<Found<'static, ()>> {
    FILLER.best_at(tokens, start)
}
