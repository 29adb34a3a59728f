//! How often a dose is given, and so what its amount is the whole of.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;
use serde::{Deserialize, Serialize};

use super::Over;
use super::clause::Clause;
use super::sentence::{Cue, Sentence};
use crate::quantity::{Bound, DAY, HOUR, Quantity, Role, Span, Unit, WEEK};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Schedule {
    #[default]
    Unstated,
    Once,
    /// So many doses in the period, or in the amount's own.
    Times(Span, Option<u32>),
    Every(Span, Unit),
}

impl Schedule {
    /// The doses in `period` minutes, if the schedule tells.
    pub fn doses_in(self, period: u32) -> Option<Span> {
        match self {
            Self::Times(count, own) if own.is_none_or(|own| own == period) => Some(count),
            Self::Every(value, unit) => {
                Span::of(period).over(unit.convert(value, Unit::Minute)?).filter(|count| count.low >= Decimal::ONE)
            }
            Self::Unstated | Self::Once | Self::Times(..) => None,
        }
    }

    /// The minutes after which it repeats.
    pub fn cycle(self) -> Option<Decimal> {
        match self {
            Self::Times(_, period) => period.map(Decimal::from),
            Self::Every(value, unit) => Some(unit.convert(value, Unit::Minute)?.low),
            Self::Unstated | Self::Once => None,
        }
    }
}

/// What a clause says of time.
#[derive(Default, Clone)]
pub(super) struct Timing {
    stated: Vec<Schedule>,
    /// A "mỗi ngày" or "hàng tuần" with no count, apart from the amount.
    each: Option<u32>,
    either: bool,
    /// It says "chia", with or without a count.
    pub divided: bool,
    pub irregular: bool,
    total: bool,
}

impl Timing {
    pub fn of(sentence: &Sentence, clause: &Clause) -> Self {
        let Some(dose) = clause.doses.first() else { return Self::default() };
        let turns = |at: &usize| {
            matches!(sentence.cue(*at), Some(Cue::Then | Cue::Raise | Cue::Step | Cue::Adjust | Cue::With))
        };
        let own = |at: &usize| *at >= dose.at.end && sentence.brackets[*at] == sentence.brackets[dose.at.start];
        // What follows a maximum on another basis is that maximum's schedule.
        let foreign = |cap: &&&Quantity| own(&cap.at.start) && cap.basis.period != dose.basis.period;
        let ends = clause.places.iter().copied().filter(own).find(turns);
        let end = ends.into_iter().chain(clause.caps.iter().find(foreign).map(|cap| cap.at.start)).min();
        // In "tăng mỗi tuần tới 10 mg/kg" the week is the pace of the increase.
        let raised = clause.places.iter().any(|at| *at < dose.at.start && sentence.cue(*at) == Some(Cue::Raise));
        let within = (if raised { dose.at.start } else { 0 })..end.unwrap_or(usize::MAX);
        let places = || clause.places.iter().copied().filter(|at| within.contains(at));

        let mut timing = Self {
            stated: Vec::new(),
            each: None,
            either: sentence.has(places().filter(|at| *at >= dose.at.end), Cue::Or),
            divided: sentence.has(places().filter(|at| *at >= dose.at.end), Cue::Divided),
            irregular: sentence.has(places(), Cue::AsNeeded),
            total: sentence.has(sentence.lead_in(dose.at.start, &[",", ";"]), Cue::Total),
        };
        for q in sentence.quantities.iter().filter(|q| clause.holds(q) && within.contains(&q.at.start)) {
            let is_worded =
                q.role == Role::Interval && sentence.tokens[q.at.start].is_any(&["moi", "hang", "trong", "lieu"]);
            match q.minutes_apart().and_then(|apart| apart.low.to_u32()).filter(|apart| is_worded && *apart >= DAY) {
                Some(period) => timing.each = timing.each.max(Some(period)),
                None => timing.add(q, dose),
            }
        }
        if sentence.has(places(), Cue::SetDays) {
            timing.stated.retain(|schedule| schedule.cycle().is_none_or(|cycle| cycle <= DAY.into()));
            timing.irregular = true;
        }
        timing
    }

    fn add(&mut self, q: &Quantity, dose: &Quantity) {
        let is_count = q.unit == Unit::Times && q.value.low >= Decimal::ONE;
        let counts_parts = q.at.start >= dose.at.end && (self.divided || dose.basis.period.is_some());
        match q.role {
            Role::Once => self.stated.push(Schedule::Once),
            Role::Interval if q.value.low > Decimal::ZERO => {
                self.irregular |= q.bound != Bound::Exact;
                self.stated.push(Schedule::Every(q.value, q.unit));
            }
            Role::Frequency if q.bound == Bound::Maximum => self.irregular = true,
            Role::Frequency | Role::Division => {
                self.divided |= q.role == Role::Division;
                self.stated.push(Schedule::Times(q.value, q.basis.period));
            }
            Role::Amount if is_count && counts_parts && (self.divided || q.value == Span::of(1)) => {
                self.stated.push(Schedule::Times(q.value, None));
            }
            Role::Amount if is_count && q.value.high > Decimal::ONE => self.irregular = true,
            Role::Amount | Role::Age | Role::Duration | Role::Interval => {}
        }
    }

    pub fn is_silent(&self) -> bool {
        self.stated.is_empty() && self.each.is_none() && !self.divided
    }

    /// "Ngày 1 lần hoặc tuần 3 lần" is two regimens.
    pub fn alternatives(&self) -> Vec<Self> {
        let by = |period: u32| move |schedule: &Schedule| matches!(schedule, Schedule::Times(_, Some(own)) if *own == period);
        let only = |period| Self { stated: self.stated.iter().copied().filter(by(period)).collect(), ..self.clone() };
        let both = [DAY, WEEK].map(only);
        if self.either && both.iter().all(|way| !way.stated.is_empty()) { both.into() } else { vec![self.clone()] }
    }

    /// `labelled` is the period that a label gives to the amounts under it. None when the words disagree.
    pub fn settle(&self, dose: &Quantity, labelled: Option<u32>) -> Option<(Over, Schedule)> {
        let longest = self.stated.iter().copied().rev().max_by_key(|schedule| schedule.cycle()).unwrap_or_default();
        let long_cycle = longest.cycle().and_then(|cycle| cycle.to_u32()).filter(|cycle| *cycle >= DAY);
        let is_plain = self.stated.is_empty() && !self.divided;
        let named = self.each.or(labelled);
        // "3 ngày mỗi tuần" is a schedule that no line of ours could repeat.
        let shortest = dose.basis.period.or(longest.cycle().and_then(|cycle| cycle.to_u32()));
        if !self.divided && self.each.zip(shortest).is_some_and(|(each, own)| each >= WEEK && own < each) {
            return None;
        }
        let period = match (dose.basis.dose, dose.basis.period) {
            // "5 mg/kg/8 giờ" is a dose every 8 hours, and no rate of infusion.
            (_, Some(period)) if is_plain && is_interval(period) => {
                return Some((Over::Dose, Schedule::Every(Span::of(period / HOUR), Unit::Hour)));
            }
            (true, period) if is_plain => {
                let once_in = |period| Schedule::Times(Span::of(1), Some(period));
                return Some((Over::Dose, period.or(self.each).map_or(Schedule::Unstated, once_in)));
            }
            (true, Some(period)) if self.divided => Some(period),
            (true, None) if self.divided => return self.parts(None).map(|_| (Over::Dose, self.per_dose(longest))),
            (true, _) => return Some((Over::Dose, self.per_dose(longest))),
            (false, Some(period)) => Some(period),
            (false, None) if self.divided || self.total => long_cycle.or(named),
            (false, None) if is_plain && named.is_some() => named,
            (false, None) => {
                let repeats = named.and_then(|period| longest.doses_in(period)).is_some_and(|n| n.high > Decimal::ONE);
                return (!repeats).then(|| (Over::Dose, self.per_dose(longest)));
            }
        };
        let parts = self.parts(period).map_or(Schedule::Unstated, |count| Schedule::Times(count, period));
        let schedule = match period {
            Some(period) if long_cycle.is_some_and(|cycle| cycle > period) && parts == Schedule::Unstated => longest,
            _ => parts,
        };
        Some((period.map_or(Over::Course, Over::Period), schedule))
    }

    /// "2 lần/ngày hoặc 3 lần/ngày" is one schedule, and a count with no period is none.
    fn per_dose(&self, longest: Schedule) -> Schedule {
        match longest {
            Schedule::Times(count, Some(period)) => {
                Schedule::Times(self.parts(Some(period)).unwrap_or(count), Some(period))
            }
            Schedule::Times(_, None) => Schedule::Unstated,
            other => other,
        }
    }

    /// The doses that a period's amount is divided into. None when a count and an interval disagree.
    fn parts(&self, period: Option<u32>) -> Option<Span> {
        let union = |a: Span, b: Span| Span { low: a.low.min(b.low), high: a.high.max(b.high) };
        let counted = self.stated.iter().filter_map(|schedule| match *schedule {
            Schedule::Times(count, own) if own.is_none() || period.is_none() || own == period => Some(count),
            Schedule::Once if period.is_some() => Some(Span::of(1)),
            _ => None,
        });
        let spaced = self.stated.iter().filter(|schedule| matches!(schedule, Schedule::Every(..)));
        // The "12 giờ" between the parts of a weekly dose names no count.
        let within_a_day = period.filter(|period| *period == DAY);
        let spaced = spaced.filter_map(|every| every.doses_in(within_a_day?)).filter(|n| n.high > Decimal::ONE);
        let count = match (counted.reduce(union), spaced.reduce(union)) {
            (Some(counted), Some(spaced)) if counted.high < spaced.low || spaced.high < counted.low => return None,
            (counted, spaced) => counted.or(spaced)?,
        };
        (count.low.is_integer() && count.high.is_integer() && count.low <= count.high).then_some(count)
    }
}

fn is_interval(period: u32) -> bool {
    (4 * HOUR..WEEK).contains(&period) && period != DAY && period.is_multiple_of(HOUR)
}
