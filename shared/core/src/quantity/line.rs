//! A text as a row of figures and cues, and the ways to look along it.

use std::ops::Range;

use super::cue::{CUES, Cue};
use super::{Quantity, Role, Unit, figure};
use crate::text::Token;

/// How many pieces away a cue can stand. It also keeps the reading linear in the text's length.
pub(super) const REACH: usize = 16;

#[derive(Debug, Clone)]
pub(super) enum Piece {
    Figure(Quantity),
    Cue(Cue, Range<usize>),
    /// Already part of another quantity's meaning.
    Spent,
}

pub(super) struct Line(pub Vec<Piece>);

impl Piece {
    pub fn into_quantity(self) -> Option<Quantity> {
        let worded = |at, value: u32, unit, role| Some(Quantity { role, ..figure::plain(at, value.into(), unit) });
        match self {
            Piece::Figure(quantity) => Some(quantity),
            Piece::Cue(Cue::Once, at) => worded(at, 1, Unit::Times, Role::Once),
            Piece::Cue(Cue::OtherDay, at) => worded(at, 2, Unit::Day, Role::Interval),
            Piece::Cue(Cue::Each(unit), at) => worded(at, 1, unit, Role::Interval),
            Piece::Cue(..) | Piece::Spent => None,
        }
    }
}

impl Line {
    pub fn of(tokens: &[Token]) -> Self {
        let (mut pieces, mut next) = (Vec::new(), 0);
        let mut before_bracket = None;
        while let Some(token) = tokens.get(next) {
            let cue = CUES.longest_at(tokens, next);
            let figure = figure::at(tokens, next).filter(|q| cue.as_ref().is_none_or(|cue| cue.at.end < q.at.end));
            let (mut end, piece) = match (figure, cue) {
                (Some(figure), _) => (figure.at.end, Piece::Figure(figure)),
                (None, Some(cue)) => (cue.at.end, Piece::Cue(*cue.meaning, cue.at)),
                (None, None) if token.is_symbol() => (next + 1, Piece::Cue(Cue::Punctuation, next..next + 1)),
                (None, None) => (next + 1, Piece::Cue(Cue::Word, next..next + 1)),
            };
            // In "1 g (2 viên)/lần" the basis belongs to the amount before the bracket.
            if token.is("(") {
                before_bracket = pieces.len().checked_sub(1);
            } else if token.is(")")
                && let Some(Piece::Figure(outer)) = before_bracket.take().and_then(|place| pieces.get_mut(place))
            {
                end = figure::slashes(tokens, end, &mut outer.basis);
            }
            pieces.push(piece);
            next = end;
        }
        Self(pieces)
    }

    pub fn figure(&self, place: usize) -> Option<&Quantity> {
        match self.0.get(place)? {
            Piece::Figure(quantity) => Some(quantity),
            Piece::Cue(..) | Piece::Spent => None,
        }
    }

    pub fn cue(&self, place: usize) -> Option<Cue> {
        match self.0.get(place)? {
            Piece::Cue(cue, _) => Some(*cue),
            Piece::Figure(_) | Piece::Spent => None,
        }
    }

    pub fn spend(&mut self, places: Range<usize>) {
        self.0[places].fill(Piece::Spent);
    }

    /// The nearest piece before `place` that is no filler and no bound.
    pub fn before(&self, place: usize) -> Option<usize> {
        (0..place).rev().take(REACH).find(|other| {
            let passed = matches!(self.cue(*other), Some(Cue::Filler | Cue::Maximum | Cue::Before(_) | Cue::Exceeding));
            !passed && !matches!(self.0[*other], Piece::Spent)
        })
    }

    pub fn cue_before(&self, place: usize) -> Option<Cue> {
        self.cue(self.before(place)?)
    }

    /// The nearest piece after `place` that is no filler, nor one of the first `words` other words.
    pub fn after(&self, place: usize, mut words: usize) -> Option<usize> {
        (place + 1..self.0.len()).take(REACH).find(|other| match self.cue(*other) {
            Some(Cue::Word) if words > 0 => {
                words -= 1;
                false
            }
            cue => cue != Some(Cue::Filler) && !matches!(self.0[*other], Piece::Spent),
        })
    }

    /// The places before `place`, nearest first, back to the last punctuation or amount.
    pub fn clause_before(&self, place: usize) -> impl Iterator<Item = usize> {
        (0..place).rev().take(REACH).take_while(|other| {
            self.cue(*other) != Some(Cue::Punctuation) && self.figure(*other).is_none_or(|q| !q.unit.is_dose())
        })
    }

    pub fn follows(&self, place: usize, cue: Cue) -> bool {
        self.clause_before(place).any(|other| self.cue(other) == Some(cue))
    }
}
