//! A stretch of the book's text, read once for its tokens, amounts and mentions.

use std::ops::Range;
use std::sync::LazyLock;

use crate::formulary::scope::mention::{self, Mention};
use crate::quantity::{self, Quantity, Role, Unit};
use crate::text::{Phrases, Token, tokenize};

/// The rows of `lexicon/labels.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Giving,
    Dosing,
    Group,
    Preparing,
    Step,
    Opening,
    Lasting,
    Patient,
    Aside,
    Plain,
    Purpose,
    Frequency,
    Part,
    Turn,
    Switch,
    Ban,
    Verb,
    Disease,
    Case,
    Local,
    Announcing,
    Routes,
}

static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/labels.txt"), |key| {
        Some(match key {
            "giving" => Cue::Giving,
            "dosing" => Cue::Dosing,
            "group" => Cue::Group,
            "preparing" => Cue::Preparing,
            "step" => Cue::Step,
            "opening" => Cue::Opening,
            "lasting" => Cue::Lasting,
            "patient" => Cue::Patient,
            "aside" => Cue::Aside,
            "plain" => Cue::Plain,
            "purpose" => Cue::Purpose,
            "frequency" => Cue::Frequency,
            "part" => Cue::Part,
            "turn" => Cue::Turn,
            "switch" => Cue::Switch,
            "ban" => Cue::Ban,
            "verb" => Cue::Verb,
            "disease" => Cue::Disease,
            "case" => Cue::Case,
            "local" => Cue::Local,
            "announcing" => Cue::Announcing,
            "routes" => Cue::Routes,
            _ => return None,
        })
    })
});

pub struct Words<'a> {
    pub tokens: Vec<Token<'a>>,
    pub quantities: Vec<Quantity>,
    pub mentions: Vec<Mention>,
}

impl<'a> Words<'a> {
    pub fn of(text: &'a str) -> Self {
        let tokens = tokenize(text);
        let quantities = quantity::read(&tokens);
        let mentions = mention::find(&tokens, &quantities);
        Self { tokens, quantities, mentions }
    }

    /// Where the longest phrase of this kind that starts at token `at` ends.
    pub fn cue_at(&self, at: usize, cue: Cue) -> Option<usize> {
        CUES.all_at(&self.tokens, at).find(|found| *found.meaning == cue).map(|found| found.at.end)
    }

    pub fn has_cue(&self, places: Range<usize>, cue: Cue) -> bool {
        places.into_iter().any(|at| self.cue_at(at, cue).is_some())
    }

    pub fn all(&self) -> Range<usize> {
        0..self.tokens.len()
    }

    pub fn count(&self) -> usize {
        self.tokens.iter().filter(|token| token.is_word()).count()
    }

    /// The amounts of a drug: no concentration, no patient's measure, and no volume of a diluent.
    pub fn amounts(&self) -> impl Iterator<Item = &Quantity> {
        let dilutes = self.has_cue(self.all(), Cue::Preparing);
        self.quantities.iter().filter(move |quantity| {
            let is_volume = quantity.unit.base() == Unit::Millilitre && quantity.basis.body.is_none();
            quantity.unit.is_dose()
                && quantity.role == Role::Amount
                && quantity.basis.millilitres.is_none()
                && !(is_volume && (dilutes || quantity.unit == Unit::Litre || quantity.basis.period == Some(1)))
                && !self.mentions.iter().any(|mention| mention.at.contains(&quantity.at.start))
        })
    }

    /// The first token from `at` on that is no sign and no word that adds nothing.
    pub fn skip_plain(&self, mut at: usize, end: usize) -> usize {
        while at < end {
            match self.cue_at(at, Cue::Plain) {
                Some(next) => at = next,
                None if self.tokens[at].is_symbol() => at += 1,
                None => break,
            }
        }
        at.min(end)
    }

    /// Nothing but such words stands before a mention.
    pub fn opens(&self, mention: &Mention) -> bool {
        let first = usize::from(self.tokens.first().is_some_and(|token| token.is_any(&["neu", "khi", "rieng", "con"])));
        self.skip_plain(first.min(mention.at.start), mention.at.start) == mention.at.start
    }

    /// The positions of the tokens that stand outside any bracket.
    pub fn outside_brackets(&self) -> impl Iterator<Item = usize> {
        // Converters lose closing brackets, and then no bracket can be trusted.
        let count = |sign| self.tokens.iter().filter(|token| token.is(sign)).count();
        let balanced = count("(") <= count(")");
        let mut depth = 0_usize;
        self.all().filter(move |at| {
            let token = &self.tokens[*at];
            depth += usize::from(token.is("(") && balanced);
            let outside = depth == 0;
            depth = depth.saturating_sub(usize::from(token.is(")")));
            outside
        })
    }
}
