//! Whether a claim gives an amount the part that it plays in its regimen: a step, or one of a few counted doses.

use rust_decimal::Decimal;

use super::Miss;
use super::cue::{CHANGE, Link};
use super::equal::same_value;
use super::fact::{Fact, Kind};
use super::rule::At;
use crate::quantity::{DAY, Unit};

/// What may stand between "tăng" and the size of the step.
const BEFORE_A_STEP: &[&str] = &["lieu", "luong", "them", "bot", "di", "dan", "moi", "lan", "tung", "nac", "khoang"];
const BEFORE_A_TARGET: &[&str] = &["len", "den", "toi", "xuong", "con", "thanh"];

pub(super) fn is_kept(claim: At, head: &Fact, at: At, given: &Fact) -> Result<(), Miss> {
    if !matches!(given.kind(), Kind::Dose(_)) {
        return Ok(());
    }
    let why = other_step(claim, head, at, given).or_else(|| dropped_count(claim, at, given));
    why.map_or(Ok(()), |why| Err(Miss::number(5, format!("the passage gives \"{}\" {why}", given.written))))
}

/// "Tăng thêm 5 mg" is neither a dose of 5 mg nor "tăng lên 5 mg".
fn other_step(claim: At, head: &Fact, at: At, given: &Fact) -> Option<String> {
    let changes = |at: At| !at.governing(Kind::Axis(CHANGE)).0.is_empty();
    let is_target = |at: At, fact: &Fact| at.text.sentences[at.sentence()].follows(fact.at.start, BEFORE_A_TARGET);
    if is_step(claim, head) && (!changes(at) || is_target(at, given)) {
        Some("as a dose, not as a step up or down".to_owned())
    } else if is_step(at, given) && (!changes(claim) || is_target(claim, head)) {
        Some("as a step up or down, not as a dose".to_owned())
    } else {
        None
    }
}

fn is_step(at: At, amount: &Fact) -> bool {
    let change = at.branch().of(Kind::Axis(CHANGE)).filter(|it| it.at.end <= amount.at.start).last();
    change.is_some_and(|change| {
        let between = at.text.sentences[at.sentence()].folded.get(change.at.end..amount.at.start);
        between.is_some_and(|all| all.iter().all(|it| BEFORE_A_STEP.contains(&it.as_str())))
    })
}

/// Without its "3 liều", a dose "cách 12 giờ" would go on for ever.
fn dropped_count(claim: At, at: At, given: &Fact) -> Option<String> {
    let is_several = |it: &&Fact| !it.is_capped() && it.quantity().is_some_and(|count| count.value.low > Decimal::ONE);
    let count = at.branch().of(Kind::Measure(Unit::Times)).find(is_several)?;
    let leads = count.at.start < given.at.start;
    if !leads && !claim.branch().has(Kind::is_schedule) {
        return None;
    }
    if !claim.text.facts().any(|fact| same_value(fact, count)) {
        return Some(format!("only for \"{}\"", count.written));
    }
    // Counted doses that stand in for a weekly one are a week's too.
    let before = at.text.branches().find(|it| it.place + 1 == at.place && at.branch().link == Some(Link::Or))?;
    let rare = before.branch().facts.iter().find(|it| it.kind().is_schedule() && spans_days(it))?;
    (!claim.text.facts().any(spans_days)).then(|| format!("only in place of a dose \"{}\"", rare.written))
}

fn spans_days(fact: &Fact) -> bool {
    fact.quantity().is_some_and(|it| {
        it.basis.period.is_some_and(|period| period > DAY)
            || it.minutes_apart().is_some_and(|apart| apart.low > Decimal::from(DAY))
    })
}
