//! The figures in a question. `figure` finds each number, and the other modules each read one kind.

mod age;
mod amount;
mod blood;
mod body;
mod figure;
mod kidneys;
mod place;
mod series;
mod signs;

use std::ops::Range;

use rust_decimal::Decimal;

use super::Strength;
use crate::formulary::names;
use crate::patient::Creatinine;
use crate::quantity::Unit;
use crate::text::Token;
use crate::vocabulary::Population;
use figure::{Figure, Read};

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    AgeMonths(Decimal),
    WeightKg(Decimal),
    HeightCm(Decimal),
    Creatinine(Creatinine),
    /// Two results of that test. Where the turn does not say which is the later, the higher is first.
    Creatinines {
        latest: Creatinine,
        other: Creatinine,
        is_sure: bool,
    },
    Clearance(Decimal),
    BirthWeightKg(Decimal),
    /// The year, and the month if it was typed.
    Born(u32, Option<u32>),
    /// A blood count or a measured sign: the condition that an abnormal one is, and whether this one is.
    Count(&'static str, bool),
    /// A level in the blood, in nanogam/ml.
    Level(Decimal),
    /// An obstetric history, as in "PARA 1001".
    Code,
    /// A bed (0) or a room (1), and the token at which its number starts.
    Place {
        kind: usize,
        number: usize,
    },
    PregnancyWeeks(Decimal),
    PregnancyMonths(Decimal),
    /// "Sinh non 30 tuần".
    BornAtWeeks(Decimal),
    /// A band such as "dưới 2 tuổi". It tells a population at most, and is no one's own figure.
    Band(Option<Population>),
    Concentration(Strength),
    Amount(Decimal, Unit),
    /// The user says that this figure was wrong.
    Withdrawn,
}

#[derive(Debug, Clone)]
pub struct Measured {
    pub at: Range<usize>,
    pub measure: Measure,
}

pub fn find(tokens: &[Token]) -> Vec<Measured> {
    let (mut all, mut at) = (Vec::<Measured>::new(), 0);
    while at < tokens.len() {
        let whole = || match names::is_a_parity(tokens, at) {
            true => Some(Measured { at: at..at + 2, measure: Measure::Code }),
            false => place::at(tokens, at).or_else(|| series::creatinines(tokens, at)),
        };
        if let Some(found) = whole() {
            at = found.at.end;
            all.push(found);
            continue;
        }
        let Some(figure) = Figure::at(tokens, at, all.last()) else {
            at += 1;
            continue;
        };
        let found = figure.read();
        // "hai ba ký" must not be read again from "ba".
        let is_words = tokens[at].is_word() && figure.end > at + 1;
        at = found.as_ref().map_or(figure.end + usize::from(is_words), |found| found.at.end);
        all.extend(found);
    }
    all
}

/// The figure that starts at token `at` is told of a parent.
pub fn is_a_parents(tokens: &[Token], at: usize) -> bool {
    let ends_at = |end: usize| (end.saturating_sub(2)..end).any(|at| figure::word(tokens, at, "parent") == Some(end));
    let links = tokens[..at].iter().rev().take(2).take_while(|it| it.is_any(&["nam", "nay", "moi", "da", "("])).count();
    ends_at(at - links)
}

impl Figure<'_> {
    fn read(&self) -> Option<Measured> {
        let introduced = [
            ("creatinine", Self::creatinine as fn(&Self) -> Read),
            ("clearance", Self::clearance),
            ("gestation", Self::gestation),
            ("birth_year", Self::birth_year),
        ];
        // "thanh thải creatinin" is a clearance.
        let named = introduced.into_iter().filter_map(|(key, read)| Some((self.led_by(key)?, read(self)?)));
        let (start, (measure, end)) =
            match named.min_by_key(|(start, _)| *start).or_else(|| self.count()).or_else(|| self.sign()) {
                Some(found) => found,
                None => (
                    self.start,
                    self.age()
                        .or_else(|| self.weight())
                        .or_else(|| self.height())
                        .or_else(|| self.level())
                        .or_else(|| self.amount())?,
                ),
            };
        let bound = self.led_by("below").or(self.led_by("above"));
        let measure = match measure {
            _ if self.led_by("not").is_some() => Measure::Withdrawn,
            _ if bound.is_none() && !self.is_range => measure,
            Measure::AgeMonths(months) => Measure::Band(self.age_group(months)),
            Measure::Clearance(_) => Measure::Band(self.led_by("above").is_none().then_some(Population::Renal)),
            Measure::PregnancyWeeks(_) | Measure::PregnancyMonths(_) => Measure::Band(Some(Population::Pregnant)),
            Measure::WeightKg(_) | Measure::HeightCm(_) | Measure::Creatinine(_) | Measure::BornAtWeeks(_) => {
                Measure::Band(None)
            }
            _ => measure,
        };
        // "Nặng" before a weight is no severity.
        let noun = match measure {
            Measure::WeightKg(_) | Measure::Withdrawn | Measure::Band(None) => self.led_by("weighs"),
            Measure::HeightCm(_) => self.led_by("stands"),
            _ => None,
        };
        let start = [bound, noun].into_iter().flatten().fold(start, usize::min);
        let found = Measured { at: start..end, measure };
        Some(self.as_a_birth_weight(&found).unwrap_or(found))
    }
}
