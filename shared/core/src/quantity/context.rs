//! What the words around a figure say of it: its role in a schedule, its basis and its bound.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::cue::Cue;
use super::line::{Line, Piece, REACH};
use super::{Basis, Bound, DAY, Quantity, Role, Span, Unit};
use crate::text::Token;

/// The words of a drug's name between an amount and its "mỗi ngày".
const NAME_WORDS: usize = 2;

/// Every quantity, in reading order. Digits inside a name (B12, CYP3A4) are none.
pub fn read(tokens: &[Token]) -> Vec<Quantity> {
    let mut line = Line::of(tokens);
    for step in [Line::time, Line::count, Line::basis, Line::bound] {
        for place in 0..line.0.len() {
            if let Some(mut quantity) = line.figure(place).cloned() {
                step(&mut line, place, &mut quantity);
                line.0[place] = Piece::Figure(quantity);
            }
        }
    }
    line.0.into_iter().filter_map(Piece::into_quantity).collect()
}

impl Line {
    /// A bare "một lần" or "1 liều".
    fn is_one_time(&self, place: usize) -> bool {
        self.figure(place).is_some_and(|q| {
            q.unit == Unit::Times && q.value == Span::of(1) && q.role == Role::Amount && q.basis == Basis::default()
        })
    }

    /// Takes the period that the words at `place` name: "mỗi ngày", "một ngày", "trong 24 giờ".
    fn take_period(&mut self, place: usize) -> Option<u32> {
        let (period, end) = match self.cue(place) {
            Some(Cue::Each(unit)) => (minutes(unit, Span::of(1))?, place + 1),
            Some(Cue::During) => {
                let time = self.figure(place + 1)?;
                let is_period = |period: &u32| *period == DAY && time.role == Role::Duration;
                (minutes(time.unit, time.value).filter(is_period)?, place + 2)
            }
            _ => {
                let time = self.figure(place).filter(|q| q.role == Role::Amount && q.value == Span::of(1))?;
                (minutes(time.unit, time.value).filter(|period| *period >= DAY)?, place + 1)
            }
        };
        self.spend(place..end);
        Some(period)
    }

    /// Takes the period that is named just before `place`: "ngày uống", "mỗi tuần", "1 ngày".
    fn take_period_before(&mut self, place: usize) -> Option<u32> {
        let before = self.before(place)?;
        if let Some(Cue::Period(unit)) = self.cue(before) {
            self.spend(before..before + 1);
            return minutes(unit, Span::of(1));
        }
        self.take_period(before)
    }

    fn time(&mut self, place: usize, time: &mut Quantity) {
        if !time.unit.is_time() || time.role == Role::Age {
            return;
        }
        let once = self.after(place, 0).filter(|next| self.is_one_time(*next));
        let cue = self.cue_before(place);
        if cue == Some(Cue::During) && !time.basis.dose {
            time.role = Role::Duration;
        } else if cue == Some(Cue::Every) || time.basis.dose || (once.is_some() && time.value != Span::of(1)) {
            (time.role, time.basis.dose) = (Role::Interval, false);
            if let Some(once) = once {
                self.spend(once..once + 1);
            }
        }
    }

    fn count(&mut self, place: usize, count: &mut Quantity) {
        if count.unit != Unit::Times || count.value.low < Decimal::ONE {
            return;
        }
        let divided = self.before(place).filter(|before| self.cue(*before) == Some(Cue::Divided));
        if count.basis.period.is_none() {
            // In "ngày 2 lần trong 1 ngày" and "tuần 2 lần mỗi ngày 1 viên", the period before is the count's own.
            let before = if divided.is_some() { None } else { self.take_period_before(place) };
            count.basis.period = before.or_else(|| self.take_period(self.after(place, 0)?));
        }
        let only = self.cue(place + 1) == Some(Cue::Only);
        count.role = match count.basis.period {
            _ if divided.is_some() => Role::Division,
            Some(_) => Role::Frequency,
            None if only => Role::Once,
            None => Role::Amount,
        };
    }

    fn basis(&mut self, place: usize, amount: &mut Quantity) {
        if !amount.unit.is_dose() || amount.basis.millilitres.is_some() {
            return;
        }
        while let Some(next) = self.after(place, NAME_WORDS) {
            match self.cue(next) {
                Some(Cue::EachBody(body)) if amount.basis.body.is_none() => amount.basis.body = Some(body),
                Some(Cue::EachDose) if amount.basis.period.is_none() && !self.opens_amount(next) => {
                    amount.basis.dose = true;
                }
                None if amount.basis.period.is_none() && self.is_one_time(next) => amount.basis.dose = true,
                _ => {
                    if amount.basis.period.is_none() && !amount.basis.dose && !self.opens_amount(next) {
                        amount.basis.period = self.take_period(next);
                    }
                    break;
                }
            }
            self.spend(next..next + 1);
        }
        if amount.basis.period.is_none() && !amount.basis.dose {
            let before = self.before(place);
            match before.filter(|before| self.cue(*before) == Some(Cue::EachDose) || self.is_one_time(*before)) {
                Some(before) => {
                    amount.basis.dose = true;
                    self.spend(before..before + 1);
                    amount.basis.period = self.take_period_before(before);
                }
                None => amount.basis.period = self.take_period_before(place).or_else(|| self.take_far_period(place)),
            }
        }
    }

    /// Takes the period of "liều hàng ngày cho người lớn là", which stands earlier in the amount's clause.
    fn take_far_period(&mut self, place: usize) -> Option<u32> {
        let each = self.clause_before(place).find(|other| matches!(self.cue(*other), Some(Cue::Each(_))))?;
        let names_the_dose = matches!(self.cue(each.checked_sub(1)?), Some(Cue::Filler | Cue::Maximum));
        names_the_dose.then(|| self.take_period(each))?
    }

    /// The cue at `place` has an amount of its own right after it: "mỗi lần 1 viên".
    fn opens_amount(&self, place: usize) -> bool {
        self.cue(place).is_some() && self.figure(place + 1).is_some_and(|next| next.unit.is_dose())
    }

    fn bound(&mut self, place: usize, quantity: &mut Quantity) {
        if let Some(Cue::After(bound)) = self.cue(place + 1) {
            quantity.bound = bound;
            return;
        }
        let mut near = true;
        for other in (0..place).rev().take(REACH) {
            quantity.bound = match (&self.0[other], near) {
                (Piece::Cue(Cue::Maximum, _), _) => Bound::Maximum,
                (Piece::Cue(Cue::Before(Bound::UpTo), _), true) if self.follows(other, Cue::Maximum) => Bound::Maximum,
                (Piece::Cue(Cue::Before(bound), _), true) => *bound,
                (Piece::Cue(Cue::Exceeding, _), _) if self.follows(other, Cue::Not) => Bound::Maximum,
                (Piece::Cue(Cue::Exceeding, _), true) => Bound::Above,
                (Piece::Cue(Cue::Or, _), true) => match other.checked_sub(1).and_then(|first| self.figure(first)) {
                    Some(first) if first.bound == Bound::Maximum && quantity.unit.is_dose() => first.bound,
                    _ => Bound::Exact,
                },
                (Piece::Spent | Piece::Cue(Cue::Filler | Cue::Every | Cue::During | Cue::Divided, _), _) => continue,
                (Piece::Cue(Cue::Punctuation, _), _) => return,
                // Both ends of a range that lost its dash.
                (Piece::Figure(low), true) if low.unit == Unit::Bare && low.at.end == quantity.at.start => low.bound,
                (Piece::Figure(between), _) if between.unit.is_dose() || between.bound == Bound::Maximum => return,
                _ if quantity.unit.is_dose() => {
                    near = false;
                    continue;
                }
                _ => return,
            };
            return;
        }
    }
}

fn minutes(unit: Unit, value: Span) -> Option<u32> {
    unit.convert(value, Unit::Minute).filter(|span| !span.is_range())?.low.to_u32()
}
