//! The lexicon of medical terms and their synonyms, and the words that carry no topic.

use std::sync::{LazyLock, OnceLock};

use super::words::{Pattern, index_words};
use crate::text::{Found, Phrases, Token, lexicon_lines, phrases_of, tokenize, tokenize_into};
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
    /// Its phrases, as the lexicon's row has them.
    row: &'static str,
    patterns: OnceLock<Vec<(Pattern, f32)>>,
}

fn bare(phrase: &str) -> &str {
    phrase.trim_start_matches(['?', '>', '='])
}

impl Term {
    fn in_book(&self) -> impl Iterator<Item = &'static str> {
        phrases_of(self.row).filter(|phrase| !phrase.starts_with('?'))
    }

    /// Each way that the book may say it, with how much it counts.
    pub(super) fn patterns(&self) -> &[(Pattern, f32)] {
        let weight = |phrase: &str| if phrase.starts_with('>') { HINT } else { 1.0 };
        let pattern = |phrase| (Pattern::new(&tokenize(bare(phrase)), true), weight(phrase));
        self.patterns.get_or_init(|| self.in_book().map(pattern).collect())
    }

    /// The words of each way that the book may say it.
    pub(super) fn spellings(&self) -> impl Iterator<Item = Vec<String>> {
        self.in_book().map(|phrase| index_words(&tokenize(bare(phrase))))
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
    for (key, row) in lexicon_lines(include_str!("../../../lexicon/terms.txt")) {
        let (kind, sections) = key.split_once(' ').unwrap_or((key, ""));
        match kind {
            "condition" => lexicon.add(TermKind::Condition, "", row),
            "point" => lexicon.add(TermKind::Point, sections, row),
            "weak" => phrases_of(row).for_each(|alone| lexicon.add(TermKind::Weak, "", alone)),
            "list" => phrases_of(row).for_each(|alone| lexicon.add(TermKind::Plain, "", alone)),
            _ => lexicon.add(TermKind::Plain, "", row),
        }
    }
    lexicon
});

static FILLER: LazyLock<Phrases<()>> =
    LazyLock::new(|| Phrases::from_lexicon(include_str!("../../../lexicon/filler.txt"), |_| Some(())));

impl Lexicon {
    fn add(&mut self, kind: TermKind, sections: &str, row: &'static str) {
        let mut tokens = Vec::new();
        for phrase in phrases_of(row).filter(|phrase| !phrase.starts_with('>')) {
            tokenize_into(phrase.trim_start_matches('?'), &mut tokens);
            self.asked.add_tokens(&tokens, self.terms.len());
        }
        let name = phrases_of(row).next().map_or("", bare);
        let sections = sections.split_whitespace().filter_map(Section::from_key).collect();
        self.terms.push(Term { name, kind, sections, row, patterns: OnceLock::new() });
    }
}

pub fn term_at(tokens: &[Token], start: usize) -> Option<Found<'static, Term>> {
    let Found { at, meaning, exact } = TERMS.asked.best_at(tokens, start)?;
    Some(Found { at, meaning: TERMS.terms.get(*meaning)?, exact })
}

pub fn filler_at(tokens: &[Token], start: usize) -> Option<Found<'static, ()>> {
    FILLER.best_at(tokens, start)
}
