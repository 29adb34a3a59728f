//! A loading dose written for every day.

use rust_decimal::Decimal;

use super::ceiling::Ceiling;
use super::stretch::{Stretch, days_in};
use super::{Case, DoseCheck, Stated};
use crate::clinical::rule::{Over, Schedule, Stage};
use crate::quantity::{self, Role};
use crate::text::tokenize;
use crate::wording::dose_check as words;

/// Judges a standing prescription without the loading doses that it outlasts.
pub(super) fn taken_daily(case: &Case) -> Option<DoseCheck> {
    let amount = case.prescribed.daily.filter(|_| case.prescribed.is_standing())?;
    let (mut loading, mut lasting) = (Vec::new(), Vec::new());
    for (place, stated) in case.rules.iter().enumerate() {
        let next = case.rules[place + 1..].iter().find(|next| !next.rule.is_maximum());
        if is_outlasted(case, stated, next) { loading.push(*stated) } else { lasting.push(*stated) }
    }
    let ceilings = loading.iter().filter_map(|stated| Ceiling::of(*stated, Over::DAY, case));
    let highest = ceilings.max_by_key(|ceiling| ceiling.value)?;
    let caps_a_loading_dose = |maximum: &Stated| {
        loading.iter().any(|stated| stated.rule.caps.iter().any(|cap| cap.amount == maximum.rule.amount))
    };
    lasting.retain(|stated| !(stated.rule.is_maximum() && caps_a_loading_dose(stated)));
    let mut check = Case { rules: lasting, ..*case }.judge(Over::DAY, amount)?;
    check.text.push_str(&words::not_as_loading(&highest.working));
    check.passages.extend(highest.passages(case.drug));
    check.passages.dedup_by(|a, b| a.id == b.id);
    Some(check)
}

fn is_outlasted<'a>(case: &Case<'a>, stated: &Stated<'a>, next: Option<&Stated<'a>>) -> bool {
    let (rule, passage) = (stated.rule, stated.passage);
    if rule.is_maximum() || !matches!(rule.stage, None | Some(Stage::Initial)) {
        return false;
    }
    let (tokens, is_initial) = (stated.tokens(), rule.stage.is_some());
    let is_named = is_initial && Stretch::Loading.is_in(&tokens)
        || passage.labels.last().is_some_and(|label| Stretch::Loading.is_in(&tokenize(label)));
    let is_given_once = Stretch::FirstDay.is_in(&tokens)
        || Stretch::OneDay.is_in(&tokens)
        || is_initial && (rule.amount.over == Over::Course || rule.schedule == Schedule::Once);
    let daily = |stated: &Stated<'a>| Ceiling::of(*stated, Over::DAY, case).map(|ceiling| ceiling.value);
    let steps_down = |next: &Stated<'a>| {
        matches!(next.rule.stage, Some(Stage::Then | Stage::Maintenance))
            && next.passage.labels.starts_with(&passage.labels)
            && daily(next).zip(daily(stated)).is_some_and(|(later, first)| later < first)
    };
    if !(is_named || is_given_once && next.is_some_and(steps_down)) {
        return false;
    }
    // Some drugs are loaded for weeks, and a prescription of no stated length may be within them.
    let lasts = quantity::read(&tokens).iter().filter(|time| time.role == Role::Duration).filter_map(days_in).max();
    lasts.filter(|days| *days > Decimal::ONE).is_none_or(|most| case.prescribed.days.is_some_and(|days| days > most))
}
