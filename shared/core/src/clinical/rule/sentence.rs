//! A dosing sentence with its quantities, cue words and brackets found.

use std::ops::Range;
use std::sync::LazyLock;

use crate::quantity::{self, Bound, Quantity, Role, Unit};
use crate::text::{Phrases, Token, tokenize};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    Initial,
    Then,
    Maintenance,
    Raise,
    Adjust,
    Step,
    Or,
    And,
    Gloss,
    With,
    Divided,
    Total,
    AsNeeded,
    SetDays,
    Course,
    AdultLimit,
    Mention,
    Pack,
    Consequence,
    Condition,
    Hearsay,
    Who,
    Other,
}

static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/rule_cues.txt"), |key| {
        Some(match key {
            "initial" => Cue::Initial,
            "then" => Cue::Then,
            "maintenance" => Cue::Maintenance,
            "raise" => Cue::Raise,
            "adjust" => Cue::Adjust,
            "step" => Cue::Step,
            "or" => Cue::Or,
            "and" => Cue::And,
            "gloss" => Cue::Gloss,
            "with" => Cue::With,
            "divided" => Cue::Divided,
            "total" => Cue::Total,
            "as_needed" => Cue::AsNeeded,
            "set_days" => Cue::SetDays,
            "course" => Cue::Course,
            "adult_limit" => Cue::AdultLimit,
            "mention" => Cue::Mention,
            "pack" => Cue::Pack,
            "consequence" => Cue::Consequence,
            "condition" => Cue::Condition,
            "hearsay" => Cue::Hearsay,
            "who" => Cue::Who,
            _ => Cue::Other,
        })
    })
});

pub(super) struct Sentence<'a> {
    pub text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub quantities: Vec<Quantity>,
    /// For each token, the cue that it is a word of.
    pub cues: Vec<Option<Cue>>,
    /// For each token, where the innermost bracket around it opens. A bracket is inside itself.
    pub brackets: Vec<Option<usize>>,
}

impl<'a> Sentence<'a> {
    pub fn read(text: &'a str) -> Self {
        let tokens = tokenize(text);
        let quantities = quantity::read(&tokens);
        let mut cues = vec![None; tokens.len()];
        CUES.scan(&tokens).for_each(|found| cues[found.at].fill(Some(*found.meaning)));
        quantities.iter().filter(|q| q.unit != Unit::Bare).for_each(|q| cues[q.at.clone()].fill(None));
        let mut open = Vec::new();
        let bracket_of = |(place, token): (usize, &Token)| {
            open.extend(token.is_any(&["(", "["]).then_some(place));
            if token.is_any(&[")", "]"]) { open.pop() } else { open.last().copied() }
        };
        let brackets = tokens.iter().enumerate().map(bracket_of).collect();
        Self { text, tokens, quantities, cues, brackets }
    }

    /// The stretches between its semicolons.
    pub fn parts(&self) -> Vec<Range<usize>> {
        let stops = (0..self.tokens.len()).filter(|at| self.is(*at, ";") && self.brackets[*at].is_none());
        let mut start = 0;
        stops.chain([self.tokens.len()]).map(|end| std::mem::replace(&mut start, end + 1)..end).collect()
    }

    pub fn is(&self, place: usize, folded: &str) -> bool {
        self.tokens.get(place).is_some_and(|token| token.is(folded))
    }

    pub fn cue(&self, place: usize) -> Option<Cue> {
        *self.cues.get(place)?
    }

    pub fn has(&self, places: impl IntoIterator<Item = usize>, cue: Cue) -> bool {
        places.into_iter().any(|place| self.cue(place) == Some(cue))
    }

    /// The amounts of a drug that start in `places`, and any maximum number of doses.
    pub fn amounts(&self, places: Range<usize>) -> impl Iterator<Item = &Quantity> {
        self.quantities.iter().filter(move |q| places.contains(&q.at.start) && (is_of_drug(q) || is_most_doses(q)))
    }

    /// A maximum, or the "(tới 500 mg)" after an amount by body size.
    pub fn is_cap(&self, amount: &Quantity) -> bool {
        let ends_a_rate = |open: usize| self.quantities.iter().any(|q| q.at.end == open && q.basis.body.is_some());
        let tops_a_rate = amount.basis.body.is_none() && self.brackets[amount.at.start].is_some_and(ends_a_rate);
        amount.bound == Bound::Maximum || (tops_a_rate && matches!(amount.bound, Bound::UpTo | Bound::Below))
    }

    /// The places before `place`, nearest first, back to the last of `stops` or the last amount.
    pub fn lead_in(&self, place: usize, stops: &'static [&str]) -> impl Iterator<Item = usize> {
        let start = self.amounts(0..place).last().map_or(0, |before| before.at.end);
        (start..place).rev().take_while(move |at| !self.tokens[*at].is_any(stops))
    }
}

/// A volume is a dose only by body size: otherwise it is a diluent or a clearance.
fn is_of_drug(q: &Quantity) -> bool {
    let measured = match q.unit.base() {
        Unit::Milligram | Unit::International | Unit::Millimole | Unit::Milliequivalent => true,
        Unit::Millilitre => q.basis.body.is_some(),
        _ => false,
    };
    measured && q.basis.millilitres.is_none()
}

fn is_most_doses(q: &Quantity) -> bool {
    q.role == Role::Frequency && q.bound == Bound::Maximum
}
