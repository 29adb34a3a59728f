//! The strength and the directions of one product: "500mg, 2v x 3 lần", "sáng 1 tối 1".

mod reader;
mod shorthand;

use rust_decimal::Decimal;

use super::cues::{self, Cue};
use crate::quantity::Unit;
use crate::text::tokenize;
use crate::vocabulary::Route;

/// In bytes. No product has longer directions, and reading them costs more than their length.
const LONGEST: usize = 1_500;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount {
    pub value: Decimal,
    /// Milligrams, or another unit that converts to nothing.
    pub unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Portion {
    Pieces(Decimal),
    Millilitres(Decimal),
    Of(Amount),
    PerKilogram(Amount),
}

/// Of a range, the end that gives the most.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Regimen {
    /// One for each ingredient.
    pub strengths: Vec<Amount>,
    /// A strength had no unit, and was taken as milligrams.
    pub assumed_mg: bool,
    pub per_millilitres: Option<Decimal>,
    /// The volume of the bottle.
    pub millilitres: Option<Decimal>,
    pub each: Option<Portion>,
    /// One for each time of day that is named with its own portion.
    pub by_time: Vec<Portion>,
    pub daily: Option<Portion>,
    /// The prescriber's own daily limit.
    pub at_most: Option<Portion>,
    pub times: Option<Decimal>,
    pub days_a_week: Option<Decimal>,
    /// For how many days. Of several stages, the shortest.
    pub days: Option<Decimal>,
    pub routes: Vec<Route>,
    /// It gives a portion in a form that is not read, such as per square metre or a rate.
    pub unread: bool,
}

impl Regimen {
    pub fn read(text: &str) -> Self {
        if text.len() > LONGEST {
            return Self { unread: true, ..Self::default() };
        }
        reader::read(&tokenize(&shorthand::spelled_out(&without_appointments(text))))
    }

    /// In "A 325 mg + B 37,5 mg, 1 viên x 3" the count is for both. An amount in milligrams is B's alone.
    pub fn borrow_directions(&mut self, next: Regimen) {
        let mut portions = next.each.iter().chain(&next.daily).chain(&next.by_time);
        if !self.has_schedule() && portions.all(|portion| matches!(portion, Portion::Pieces(_))) {
            let own = std::mem::take(self);
            let has_a_portion = next.each.is_some() || next.daily.is_some() || !next.by_time.is_empty();
            *self = Self {
                each: if has_a_portion { next.each } else { own.each },
                routes: if own.routes.is_empty() { next.routes } else { own.routes },
                strengths: own.strengths,
                assumed_mg: own.assumed_mg,
                per_millilitres: own.per_millilitres,
                millilitres: own.millilitres,
                ..next
            };
        }
    }

    pub fn has_schedule(&self) -> bool {
        self.times.is_some() || self.daily.is_some() || !self.by_time.is_empty() || self.days_a_week.is_some()
    }
}

/// The Monday of "tái khám thứ 2" does not make a dose weekly.
fn without_appointments(text: &str) -> String {
    let (tokens, mut kept) = (tokenize(text), text.to_owned());
    let visits = cues::scan(&tokens).into_iter().filter(|cue| *cue.meaning == Cue::Office);
    let mut limit = text.len();
    for visit in visits.filter(|cue| tokens[cue.at.clone()].iter().any(|token| token.is("kham"))).rev() {
        let stop = tokens[visit.at.end..].iter().find(|token| token.is_any(&[",", ";", ".", ")", "\n"]));
        let start = tokens[visit.at.start].start;
        kept.replace_range(start..stop.map_or(limit, |stop| stop.start.min(limit)), "");
        limit = start;
    }
    kept
}
