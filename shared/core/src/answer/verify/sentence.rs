//! One sentence, of a claim or of the book, read as facts and words.

use std::ops::Range;

use smol_str::SmolStr;

use super::branch::{self, Branch};
use super::cue::{self, Cue, Link, Side};
use super::fact::{Fact, What};
use super::force::{self, Modal};
use super::reader::Reader;
use super::stance::{self, Negation, Stance};
use crate::formulary::search::terms::{Term, TermKind};
use crate::formulary::{Formulary, PackError, names};
use crate::text::{Marks, Token, tokenize};

/// How many tokens may stand between "nồng độ" and the drug whose level it is.
const EFFECT_REACH: usize = 4;

#[derive(Debug, Clone)]
pub(super) struct Sentence {
    pub text: String,
    /// Each token, without case or accents.
    pub folded: Vec<SmolStr>,
    pub words: Vec<Word>,
    pub branches: Vec<Branch>,
    pub negations: Vec<Negation>,
    pub modals: Vec<Modal>,
    pub cues: Vec<(Range<usize>, Cue)>,
    /// Where its first colon is: the words before that are a label.
    pub colon: Option<usize>,
    pub brackets: Vec<Range<usize>>,
}

/// A word that says something: no particle, and no part of a quantity.
#[derive(Debug, Clone)]
pub(super) struct Word {
    pub at: usize,
    pub written: SmolStr,
    pub key: SmolStr,
    pub marks: Marks,
    pub class: Class,
    /// The medical term that it is part of.
    pub term: Option<&'static Term>,
    /// What it shares with its synonyms.
    pub sense: Option<&'static str>,
    pub stance: Stance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Plain,
    /// A claim may use it only if its passage does.
    Strict,
    /// Not Vietnamese, so it may be a drug that the pack does not know.
    Foreign,
    Drug,
}

impl Word {
    pub fn means(&self, other: &Word) -> bool {
        let same_term = self.term.zip(other.term).is_some_and(|(one, other)| std::ptr::eq(one, other));
        // A row of terms may gather several drugs that are asked about alike.
        let both_drugs = self.class == Class::Drug && other.class == Class::Drug;
        self.is(other) || (same_term && !both_drugs) || (self.sense.is_some() && self.sense == other.sense)
    }

    pub fn is(&self, other: &Word) -> bool {
        self.key == other.key && self.marks == other.marks
    }

    pub fn is_name(&self) -> bool {
        matches!(self.class, Class::Foreign | Class::Drug)
    }

    /// It names a disease, a symptom, an organ or the like.
    pub fn medical_term(&self) -> Option<&'static Term> {
        self.term.filter(|term| matches!(term.kind, TermKind::Condition | TermKind::Plain))
    }
}

/// What stands for a drug under any of its names.
pub(super) fn drug_key(id: &str, member: Option<&str>) -> SmolStr {
    member.map_or_else(|| id.into(), |member| names::key(member).into())
}

impl Sentence {
    /// In the book a semicolon always parts two rules. In a claim it must not untie an amount from its schedule.
    ///
    /// `is_capped` says that it stands under a label such as "Liều tối đa".
    pub fn read(formulary: &Formulary, text: &str, is_claim: bool, is_capped: bool) -> Result<Self, PackError> {
        let tokens = tokenize(text);
        let mut reader = Reader::new(text, &tokens);
        reader.figures(is_capped || cue::opens_with_cap(&tokens));
        reader.drugs(formulary)?;
        reader.phrases();
        reader.synonyms();
        let Reader { mut words, mut facts, cues, .. } = reader;
        words.sort_by_key(|word| word.at);
        facts.sort_by_key(|fact| fact.at.start);
        let brackets = brackets(&tokens);
        let negations = stance::mark(&tokens, &cues, &brackets, &mut words, &mut facts);
        let branches = branch::split(facts, &words, &cues, &brackets, is_claim);
        let colon = tokens.iter().position(|token| token.is(":"));
        let modals = force::find(&tokens, &cues);
        let folded = tokens.into_iter().map(|token| token.folded).collect();
        Ok(Self { text: text.to_owned(), folded, words, branches, negations, modals, cues, colon, brackets })
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.branches.iter().flat_map(|branch| &branch.facts)
    }

    pub fn links(&self) -> impl Iterator<Item = (usize, Link)> {
        branch::links(&self.cues)
    }

    pub fn sides(&self) -> impl Iterator<Item = (&Range<usize>, Side)> {
        self.facts().filter_map(|fact| if let What::Side(side) = fact.what { Some((&fact.at, side)) } else { None })
    }

    /// The names whose level, effect or fate is said to change.
    pub fn affected(&self) -> impl Iterator<Item = &Word> {
        let effects = self.cues.iter().filter(|(_, cue)| *cue == Cue::Effect);
        effects.filter_map(|(effect, _)| {
            let name = self.words.iter().find(|word| word.at >= effect.end && word.is_name())?;
            let between = effect.end..name.at;
            let parted = self.cues.iter().any(|(at, cue)| between.contains(&at.start) && *cue != Cue::Skip);
            let owned = between.is_empty() || self.follows(name.at, &["cua"]);
            (between.len() <= EFFECT_REACH && owned && !parted).then_some(name)
        })
    }

    pub fn follows(&self, place: usize, words: &[&str]) -> bool {
        place.checked_sub(1).and_then(|before| self.folded.get(before)).is_some_and(|it| words.contains(&it.as_str()))
    }
}

/// The outermost brackets, by token.
fn brackets(tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if token.is("(") {
            open.push(at);
        } else if token.is(")")
            && let Some(start) = open.pop().filter(|_| open.is_empty())
        {
            found.push(start..at + 1);
        }
    }
    found
}
