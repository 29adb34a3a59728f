//! Whether two amounts are given per the same dose, day or week, once their schedules are counted in.

use rust_decimal::prelude::ToPrimitive;

use super::fact::{Fact, Kind};
use super::figures::reaches;
use super::rule::At;
use crate::quantity::{DAY, Quantity, Role, Span, Unit};

/// What an amount is given per, with what its schedule adds.
struct Per {
    /// It is the total for this many minutes.
    period: Option<u32>,
    /// It is divided into several doses.
    divided: bool,
    /// The minutes between its doses.
    apart: Option<Span>,
}

fn per(at: At, amount: &Fact) -> Per {
    let reachable = at.text.branches().filter(|other| reaches(at, amount.kind(), *other, Kind::Count));
    let is_near = |other: &At| other.sentence() == at.sentence() || other.is_label();
    let others = reachable.filter(|other| other.place != at.place).filter(is_near).rev();
    let facts = [at].into_iter().chain(others).flat_map(|at| &at.branch().facts);
    let mut schedule = facts.filter(|fact| fact.kind().is_schedule() && !fact.is_capped()).filter_map(Fact::quantity);
    let own = amount.quantity().map(|quantity| quantity.basis).unwrap_or_default();
    let is_dose = matches!(amount.kind(), Kind::Dose(_));
    let division = at.branch().facts.iter().filter_map(Fact::quantity).find(|it| it.role == Role::Division);
    let division = division.filter(|it| is_dose && !own.dose && it.value != Span::of(1));
    Per {
        period: own.period.or(division.and_then(|it| it.basis.period)),
        divided: division.is_some(),
        apart: schedule.find_map(Quantity::minutes_apart),
    }
}

/// "0,6 mg/ngày, 3 lần mỗi tuần" is no daily dose.
pub(super) fn drops_rest_days(claim: At, claimed: &Fact, at: At, given: &Fact) -> bool {
    if !claimed.kind().is_amount() || !matches!(given.kind(), Kind::Dose(_)) {
        return false;
    }
    let (my, their) = (per(claim, claimed), per(at, given));
    their.apart.is_some_and(|apart| apart.low.to_u32().is_some_and(|minutes| minutes > DAY))
        && my.apart.is_none()
        && my.period.is_none_or(|period| period <= DAY)
}

pub(super) fn is_same(claim: At, claimed: &Fact, at: At, given: &Fact) -> bool {
    let Some((one, other)) = claimed.quantity().zip(given.quantity()) else { return false };
    let (mine, theirs) = (one.basis, other.basis);
    if (mine.body, mine.other, mine.millilitres.is_some()) != (theirs.body, theirs.other, theirs.millilitres.is_some())
    {
        return false;
    }
    if !claimed.kind().is_amount() {
        return claimed.kind().is_schedule() || given.kind().is_schedule() || mine.period == theirs.period;
    }
    let (my, their) = (per(claim, claimed), per(at, given));
    // An amount that is given once in a period is both a dose and that period's total.
    let once_in = |per: &Per, period: u32| !per.divided && per.apart == Some(Span::of(period));
    match (my.period, their.period) {
        (Some(one), Some(other)) => one == other,
        (Some(period), None) => once_in(&their, period) && !my.divided && (my.apart.is_none() || once_in(&my, period)),
        (None, Some(period)) => once_in(&my, period) || (my.divided && their.divided && period == DAY),
        (None, None) => {
            let as_each_dose = mine.dose || my.apart.is_some() && !my.divided;
            !(their.divided && as_each_dose)
                && !(my.divided && !their.divided && (theirs.dose || their.apart.is_some()))
        }
    }
}

/// "500 mg mỗi 24 giờ" restates "500 mg/24 giờ", and "10 mg, ngày một lần" restates "10 mg/ngày, uống một lần".
pub(super) fn restates_period(schedule: &Fact, head: &Fact, at: At, given: &Fact) -> bool {
    let period = given.quantity().and_then(|quantity| quantity.basis.period).map(Span::of);
    let is_once = at.branch().has(|kind| kind == Kind::OneTime);
    let is_whole = !at.branch().has(Kind::is_schedule) && !at.text.sentences[at.sentence()].text.contains("chia");
    let is_interval = schedule.kind() == Kind::Interval && schedule.quantity().is_some_and(|it| it.unit != Unit::Times);
    head.kind().is_amount()
        && period.is_some()
        && schedule.quantity().and_then(Quantity::minutes_apart) == period
        && (is_once || (is_interval && is_whole))
}
