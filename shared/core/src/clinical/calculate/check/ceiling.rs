//! The most that one rule allows this patient in a dose, a day or a week.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Case, Stated, body, sum};
use crate::clinical::rule::{Amount, Kind, Over, Reach, Rule, Schedule};
use crate::formulary::{Drug, Passage};
use crate::patient::Patient;
use crate::quantity::{DAY, Span, Unit, WEEK};
use crate::wording::dose_check as words;

/// Doses closer together than this allows are given under watch, and no prescription is held to their sum.
const MOST_DOSES: u32 = 8;

pub(super) struct Ceiling<'a> {
    pub stated: Stated<'a>,
    /// In the prescription's unit.
    pub value: Decimal,
    /// The book calls it a maximum; otherwise it is only the top of a dose.
    pub is_stated: bool,
    /// It is a dose times the most doses allowed.
    pub by_count: bool,
    pub working: String,
    from: Option<&'a str>,
}

impl<'a> Ceiling<'a> {
    pub fn lacks_a_measure(rule: &Rule, patient: &Patient) -> bool {
        let mut amounts = rule.caps.iter().map(|cap| &cap.amount).chain([&rule.amount]);
        amounts.any(|amount| amount.body.is_some_and(|body| body::size(body, patient).is_none()))
    }

    pub fn of(stated: Stated<'a>, over: Over, case: &Case) -> Option<Self> {
        let rule = stated.rule;
        if rule.is_weekly() != (over == Over::WEEK) && !(over == Over::WEEK && has_weekly_cap(rule)) {
            return None;
        }
        if over == Over::DAY && case.prescribed.is_standing() && is_one_preventive_dose(stated) {
            return None;
        }
        let worked = |amount: &Amount, times: Decimal, is_stated: bool, from: Option<&'a String>| {
            let unit = case.prescribed.unit;
            let value = body::sized(amount, unit, case.patient)?.high.checked_mul(times)?;
            let size = amount.body.and_then(|body| body::size(body, case.patient));
            let value = sum::rounded(Span::of(value), false).high;
            let working = words::ceiling(amount, size, times, value, unit, over);
            Some(Self { stated, value, is_stated, by_count: false, working, from: from.map(String::as_str) })
        };
        if rule.is_maximum() {
            // A linked maximum counts through the rules that it caps.
            let is_capped = |other: &Stated| other.rule.caps.iter().any(|cap| cap.amount == rule.amount);
            let is_counted = rule.kind == Kind::Maximum(Reach::Linked) && case.rules.iter().any(is_capped);
            return worked(&rule.amount, Decimal::ONE, true, None).filter(|_| rule.amount.over == over && !is_counted);
        }
        let most_doses = rule.caps.iter().find(|cap| cap.amount.unit == Unit::Times && cap.amount.over == over);
        let times = |amount: &Amount| match most_doses {
            Some(count) if amount.over == Over::Dose => Some(count.amount.value.high),
            _ => multiple(amount.over, over, rule.schedule),
        };
        let binding = rule.caps.iter().filter(|cap| sum::binds(cap, rule, case.patient));
        let caps: Vec<_> = binding
            .filter_map(|cap| {
                let is_direct = cap.amount.over == over || cap.amount.over == Over::Dose;
                let ceiling = worked(&cap.amount, times(&cap.amount)?, is_direct, cap.from.as_ref())?;
                Some((ceiling, cap.amount.body.is_some(), cap.amount.over == over))
            })
            .collect();
        let is_limit = rule.kind == Kind::UpTo && rule.amount.over == over || most_doses.is_some();
        let own = times(&rule.amount).and_then(|times| worked(&rule.amount, times, is_limit, None));
        // A fixed dose may be raised to its maximum. A dose by weight is not freed by the adult's figure beside it.
        let is_freed = caps.iter().any(|(_, by_body, direct)| *direct && (*by_body || rule.amount.body.is_none()));
        let is_capped = caps.iter().any(|(cap, ..)| cap.is_stated);
        // With only a daily maximum, one dose may be raised to its share of that.
        if over == Over::Dose && !is_capped {
            let shares = caps.into_iter().filter(|(_, by_body, _)| *by_body || rule.amount.body.is_none());
            let share = shares.map(|(share, ..)| share).min_by_key(|share| share.value);
            return share.into_iter().chain(own).max_by_key(|ceiling| ceiling.value);
        }
        let own = own.filter(|_| !is_freed).map(|own| Self {
            is_stated: own.is_stated || is_capped,
            by_count: most_doses.is_some(),
            ..own
        });
        caps.into_iter().map(|(ceiling, ..)| ceiling).chain(own).min_by_key(|ceiling| ceiling.value)
    }

    pub fn passages(&self, drug: &Drug) -> Vec<Arc<Passage>> {
        let other = self.from.and_then(|id| drug.passages().find(|passage| passage.id == id));
        vec![Arc::clone(other.unwrap_or(self.stated.passage))]
    }
}

/// The one dose before a procedure says nothing of what may be taken day after day.
fn is_one_preventive_dose(Stated { rule, passage }: Stated) -> bool {
    let is_repeated = matches!(rule.schedule, Schedule::Times(_, Some(_)) | Schedule::Every(..));
    rule.amount.over == Over::Dose
        && !is_repeated
        && passage.scope.indications.iter().any(|label| label.to_lowercase().starts_with("dự phòng"))
}

fn has_weekly_cap(rule: &Rule) -> bool {
    rule.caps.iter().any(|cap| cap.amount.over == Over::WEEK)
}

/// What an amount on one basis is multiplied by to give the most on another. None for a rate of infusion.
fn multiple(from: Over, to: Over, schedule: Schedule) -> Option<Decimal> {
    match (from, to) {
        (Over::Period(period), _) if period < DAY => None,
        (Over::Dose, Over::Period(period)) => {
            let count = schedule.doses_in(period).map_or(Decimal::ONE, |count| count.high.ceil());
            (count <= MOST_DOSES.into()).then_some(count)
        }
        (Over::DAY | Over::Course, Over::Dose) => match schedule {
            Schedule::Times(count, period) if period != Some(WEEK) => Decimal::ONE.checked_div(count.low),
            Schedule::Every(..) => Decimal::ONE.checked_div(schedule.doses_in(DAY).map_or(Decimal::ONE, |n| n.low)),
            _ => Some(Decimal::ONE),
        },
        _ => Some(Decimal::ONE),
    }
}
