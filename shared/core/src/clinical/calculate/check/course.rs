//! A prescription that adds up to more than the book's total for a course.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::ceiling::Ceiling;
use super::stretch::Stretch;
use super::{Case, DoseCheck, Stated, body, is_far_above, sum, weekly};
use crate::clinical::rule::{Amount, Kind, Over};
use crate::reply::FindingKind;
use crate::wording::dose_check as words;

struct Total<'a> {
    stated: Stated<'a>,
    amount: Amount,
    /// For this patient, in the prescription's unit.
    value: Decimal,
    is_maximum: bool,
}

/// A daily amount that some rule allows with no total is not held to another rule's course.
pub(super) fn above_the_total(case: &Case) -> Option<DoseCheck> {
    let prescribed = case.prescribed;
    let is_weekly = prescribed.days_a_week.is_some_and(|days| days < weekly::MOST_DAYS.into());
    let daily = prescribed.daily.or(prescribed.single).filter(|_| !is_weekly)?;
    let totals: Vec<_> = case.rules.iter().flat_map(|stated| totals_of(*stated, case)).collect();
    let total = totals.iter().max_by_key(|total| total.value)?;
    let is_a_total = |amount: &Amount| totals.iter().any(|total| total.amount == *amount);
    let is_open = |stated: &&Stated| {
        !is_a_total(&stated.rule.amount) && !stated.rule.caps.iter().any(|cap| is_a_total(&cap.amount))
    };
    let open: Vec<_> = case.rules.iter().filter(is_open).collect();
    let highest = open.iter().filter_map(|stated| Ceiling::of(**stated, Over::DAY, case)).max_by_key(|c| c.value);
    let is_partial = open.iter().any(|stated| Ceiling::lacks_a_measure(stated.rule, case.patient));
    if is_partial || highest.as_ref().is_some_and(|highest| daily <= highest.value) {
        return None;
    }

    let days = prescribed.days.unwrap_or(Decimal::ONE);
    let given = daily.checked_mul(days)?;
    let is_grave = total.is_maximum
        || is_far_above(given, total.value)
        || highest.as_ref().is_some_and(|highest| is_far_above(daily, highest.value));
    let said = words::prescribed(&case.drug.named.name, daily, prescribed.unit, Over::DAY);
    let size = total.amount.body.and_then(|body| body::size(body, case.patient));
    let limit = words::ceiling(&total.amount, size, Decimal::ONE, total.value, prescribed.unit, Over::Course);
    let (kind, mut text) = if given > total.value {
        let kind = if is_grave { FindingKind::AboveMaximum } else { FindingKind::DoseNotChecked };
        (kind, words::above_the_course(&said, days, given, prescribed.unit, &limit))
    } else if prescribed.days.is_none() && prescribed.is_standing() {
        (FindingKind::DoseNotChecked, words::course_of_no_length(&said, &limit))
    } else {
        return None;
    };
    let mut passages = vec![Arc::clone(total.stated.passage)];
    if let Some(highest) = highest {
        text.push_str(&words::and_above_the_daily(&highest.working));
        passages.extend(highest.passages(case.drug));
    }
    passages.dedup_by(|a, b| a.id == b.id);
    Some(DoseCheck { kind, text, passages })
}

fn totals_of<'a>(stated: Stated<'a>, case: &Case) -> Vec<Total<'a>> {
    let rule = stated.rule;
    let own_caps = rule.caps.iter().filter(|cap| cap.from.is_none() && sum::binds(cap, rule, case.patient));
    let amounts = own_caps.map(|cap| (cap.amount, true)).chain([(rule.amount, rule.kind != Kind::Dose)]);
    // An amount that is only divided has no period either, so the words must name the course.
    let totals = amounts.filter(|(amount, _)| amount.over == Over::Course && Stretch::Course.is_in(&stated.tokens()));
    let sized = |(amount, is_maximum): (Amount, bool)| {
        let value = body::sized(&amount, case.prescribed.unit, case.patient)?.high;
        Some(Total { stated, amount, value, is_maximum })
    };
    totals.filter_map(sized).collect()
}
