//! A weekly drug written daily.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::ceiling::Ceiling;
use super::{Case, DoseCheck, Stated, body};
use crate::clinical::rule::Over;
use crate::reply::FindingKind;
use crate::wording::dose_check as words;

/// On this many days a week, a drug is taken daily.
pub(super) const MOST_DAYS: u32 = 4;
/// A weekly dose may be split in three, and a slip turns each part into a daily one.
const PARTS: u32 = 3;

pub(super) fn written_daily(case: &Case) -> Option<DoseCheck> {
    case.prescribed.days_a_week.filter(|days| *days >= MOST_DAYS.into())?;
    let doses = case.rules.iter().filter(|stated| !stated.rule.is_maximum());
    let (weekly, others): (Vec<&Stated>, Vec<_>) = doses.partition(|stated| stated.rule.is_weekly());
    let daily: Vec<_> =
        others.into_iter().filter(|s| s.rule.amount.over == Over::DAY || s.rule.schedule.cycle().is_some()).collect();
    let is_theirs = |stated: &&&Stated| stated.is_for_a_condition_of(case.patient);
    if daily.iter().any(|stated| is_theirs(&stated)) {
        return None;
    }
    let amount = case.prescribed.daily.or(case.prescribed.single);
    let least = |stated: &Stated| Some(body::sized(&stated.rule.amount, case.prescribed.unit, case.patient)?.low);
    // A course of a few days is no ground for taking the drug every day.
    let mut lasting = daily.iter().filter(|stated| !stated.rule.in_courses);
    let is_daily_dose = lasting.any(|stated| match (amount, least(stated), Ceiling::of(**stated, Over::DAY, case)) {
        (Some(amount), Some(least), Some(most)) => (least / Decimal::TWO..=most.value).contains(&amount),
        (None, Some(_), _) => true,
        _ => false,
    });
    let is_weekly_dose = |stated: &&&Stated| {
        least(stated).is_some_and(|least| amount.is_none_or(|amount| amount >= least / Decimal::from(PARTS)))
    };
    let source = weekly.iter().find(is_theirs).or_else(|| {
        let alike = weekly.iter().find(is_weekly_dose).filter(|_| !is_daily_dose);
        alike.or(weekly.first().filter(|_| daily.len() < weekly.len() && !is_daily_dose))
    })?;
    Some(DoseCheck {
        kind: FindingKind::WrongFrequency,
        text: words::written_daily(&case.drug.named.name, !daily.is_empty()),
        passages: vec![Arc::clone(source.passage)],
    })
}
