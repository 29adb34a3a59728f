//! Whether the figures of one branch of a claim are all given by one rule of a passage.

use rust_decimal::prelude::ToPrimitive;

use super::cue::{CHANGE, Link};
use super::fact::{Fact, Kind, What};
use super::rule::{At, Rule};
use super::stance::Stance;
use super::{Miss, Section};
use super::{conditions, regimen, rivals};
use crate::formulary::scope::Edge;
use crate::quantity::{Bound, DAY, Quantity, Role, Span, Unit};

/// The sentences of `rule` that give the claim's figures, for each way that they do. Else the nearest miss.
pub(super) fn find(claim: At, rule: &Rule, section: &Section) -> Result<Vec<Vec<usize>>, Miss> {
    let Some(head) = claim.branch().head() else { return Ok(Vec::new()) };
    let mut nearest = Miss::number(0, format!("\"{}\" is not in the passage", head.written));
    let mut ways = Vec::new();
    for at in rule.text.branches() {
        for given in at.branch().facts.iter().filter(|given| same_value(head, given)) {
            match from_one_rule(claim, head, at, given, rule, section) {
                Ok(sentences) => ways.push(sentences),
                Err(miss) => nearest = nearest.or(miss),
            }
        }
    }
    if ways.is_empty() { Err(nearest) } else { Ok(ways) }
}

fn from_one_rule(
    claim: At,
    head: &Fact,
    at: At,
    given: &Fact,
    rule: &Rule,
    section: &Section,
) -> Result<Vec<usize>, Miss> {
    same_figure(claim, head, at, given, rule)?;
    conditions::hold(claim, at, rule, section)?;
    conditions::are_kept(claim, head, at, rule)?;
    regimen::is_kept(claim, head, at, given)?;
    if let Some(word) = rivals::fits_better(claim, at, given, rule) {
        return Err(Miss::number(4, format!("the passage gives other figures for \"{word}\"")));
    }
    let mut sentences = vec![at.sentence()];
    for figure in claim.branch().facts.iter().filter(|fact| fact.kind().is_given() && fact.at != head.at) {
        // A rule with a maximum of its own takes none of the same kind from the next rule.
        let basis = |fact: &Fact| fact.quantity().map(|it| (it.basis.body, it.basis.period));
        let is_own = |other: At| {
            other.place >= at.place
                && at.text.branches().skip(at.place + 1).take(other.place - at.place).all(|it| it.branch().aside)
        };
        let mut own = rule.text.branches().filter(|it| is_own(*it)).flat_map(|it| it.branch().of(figure.kind()));
        let has_own_limit =
            matches!(figure.kind(), Kind::Limit(_)) && own.any(|it| it.at != given.at && basis(it) == basis(figure));
        let reachable = rule.text.branches().filter(|other| {
            if has_own_limit { is_own(*other) } else { reaches(at, given.kind(), *other, figure.kind()) }
        });
        let leads_in =
            |other: At| other.place < at.place && (other.is_label() || !other.branch().has(|it| it == given.kind()));
        let gives_it = |other: &At| {
            let mut equal = other.branch().facts.iter().filter(|it| same_value(figure, it));
            equal.any(|it| same_figure(claim, figure, *other, it, rule).is_ok())
                && (other.place == at.place
                    || leads_in(*other)
                    || conditions::hold(claim, *other, rule, section).is_ok())
        };
        match reachable.into_iter().find(gives_it) {
            Some(other) => sentences.push(other.sentence()),
            None if restates_period(figure, head, at, given) => {}
            None => {
                let (figure, head) = (&figure.written, &head.written);
                return Err(Miss::number(5, format!("the passage does not give \"{figure}\" with \"{head}\"")));
            }
        }
    }
    Ok(sentences)
}

/// Whether a figure of kind `wanted` in `other` belongs with the one of kind `head` in `at`.
fn reaches(at: At, head: Kind, other: At, wanted: Kind) -> bool {
    let is_like = |kind: Kind| kind == wanted || (kind.is_schedule() && wanted.is_schedule());
    let has_own = at.branch().facts.iter().any(|fact| is_like(fact.kind()) && !is_capped(fact));
    let is_rival = other.branch().has(|kind| kind == head);
    let same_sentence = other.sentence() == at.sentence();
    // A clause with no figure of the head's kind belongs to the last rule before it.
    let is_nearer = |it: At| {
        (other.place < at.place || it.place > at.place) && !it.is_label() && it.branch().has(|kind| kind == head)
    };
    if other.place == at.place || other.is_label() {
        true
    } else if is_rival {
        // "250 mg hoặc 500 mg mỗi 8 giờ" names its schedule once.
        let (first, last) = (at.place.min(other.place), at.place.max(other.place));
        let mut between = at.text.branches().filter(|it| it.place > first && it.place <= last);
        let are_alternatives = between.all(|it| it.branch().link.is_some_and(|link| link < Link::Then));
        let is_shared_limit = matches!(wanted, Kind::Limit(_)) && other.place > at.place;
        !has_own && !matches!(wanted, Kind::Dose(_)) && (are_alternatives || is_shared_limit)
    } else if has_own && at.text.branches().take(other.place).any(is_nearer) {
        false
    } else if has_own && wanted.is_schedule() {
        let only_capped = other.branch().facts.iter().filter(|fact| is_like(fact.kind())).all(is_capped);
        only_capped || (same_sentence && !other.branch().has(Kind::is_amount))
    } else {
        !has_own || !matches!(wanted, Kind::Measure(_)) || !other.branch().has(|kind| kind.is_given() && kind != wanted)
    }
}

pub(super) fn is_capped(fact: &Fact) -> bool {
    fact.kind().is_given() && fact.quantity().is_some_and(|quantity| quantity.bound == Bound::Maximum)
}

/// 1 g equals 1 000 mg, and "cách 12 giờ" equals "ngày 2 lần".
pub(super) fn same_value(claimed: &Fact, given: &Fact) -> bool {
    let Some((one, other)) = claimed.quantity().zip(given.quantity()) else { return false };
    if let (Some(one), Some(other)) = (one.minutes_apart(), other.minutes_apart()) {
        return one == other;
    }
    let value = |quantity: &Quantity| match quantity.basis.millilitres {
        Some(millilitres) => quantity.base_value()?.over(Span::of(millilitres)),
        None => quantity.base_value(),
    };
    let Some((mine, theirs)) = value(one).zip(value(other)) else { return false };
    let is_one_of = other.either && [Span::of(theirs.low), Span::of(theirs.high)].contains(&mine);
    one.unit.base() == other.unit.base() && (mine == theirs || is_one_of)
}

fn same_figure(claim: At, claimed: &Fact, at: At, given: &Fact, rule: &Rule) -> Result<(), Miss> {
    let Some((one, other)) = claimed.quantity().zip(given.quantity()) else { return Ok(()) };
    let differs = |depth, what: &str| {
        let (claimed, given) = (&claimed.written, &given.written);
        let why = match claimed == given {
            true => format!("the passage has \"{given}\" too, but the claim changes {what}"),
            false => format!("\"{claimed}\" differs from the passage's \"{given}\" in {what}"),
        };
        Err(Miss::number(depth, why))
    };
    let is_raised = claim.branch().has(|kind| kind == Kind::Axis(CHANGE));
    let forbidden = |at: At, fact: &Fact| {
        let negations = &at.text.sentences[at.sentence()].negations;
        let comma =
            at.text.sentences[at.sentence()].links().map(|(place, _)| place).filter(|it| *it < fact.at.start).last();
        negations
            .iter()
            .any(|it| it.forbids && it.denied.contains(&fact.at.start) && comma.is_none_or(|at| at < it.denied.start))
    };
    if is_unmarked_band(claimed, given) {
        Ok(())
    } else if given.kind().is_band() || !same_role(one, other) {
        differs(1, "what it measures")
    } else if one.basis.body == other.basis.body && drops_rest_days(claim, claimed, at, given) {
        let (given, sentence) = (&given.written, &at.text.sentences[at.sentence()].text);
        Err(Miss::number(
            5,
            format!("\"{given}\" is not given every day; the claim drops the schedule in \"{sentence:.240}\""),
        ))
    } else if !same_basis(claim, claimed, at, given) {
        differs(1, "its basis: per kg, per dose, per day or per week")
    } else if !(same_bound(one.bound, other.bound)
        || (is_raised && (one.bound, other.bound) == (Bound::Exact, Bound::UpTo)))
    {
        differs(1, "its bound: tối đa, dưới or trên")
    } else if (forbidden(at, given) && claimed.stance == Stance::Affirmed)
        || (forbidden(claim, claimed) && given.stance == Stance::Affirmed && !rule.forbids())
    {
        differs(2, "whether it is forbidden")
    } else if claimed.kind().is_amount() && !same_drug(claim, claimed, at, given, rule) {
        differs(2, "the drug that it measures")
    } else {
        Ok(())
    }
}

fn same_role(one: &Quantity, other: &Quantity) -> bool {
    use Role::*;
    match (one.role, other.role) {
        (Once, Frequency | Division) | (Frequency | Division, Once) | (Duration, Interval) | (Interval, Duration) => {
            false
        }
        (Frequency, Amount) => false,
        (Frequency, Division) => other.basis.period.is_some() || one.basis.period == Some(DAY),
        _ => true,
    }
}

fn same_bound(claimed: Bound, given: Bound) -> bool {
    use Bound::*;
    claimed == given
        || matches!((claimed, given), (Maximum | UpTo | Below, Maximum | UpTo | Below) | (UpTo, Exact))
        || matches!((claimed, given), (Above, Minimum) | (Minimum, Above))
}

/// A claim's band may be stricter at its edge than the book's, but not wider.
pub(super) fn same_band(claimed: &Fact, given: &Fact) -> bool {
    let same_edge = |one: Option<Edge>, other: Option<Edge>| match one.zip(other) {
        Some((one, other)) => one.value == other.value && (other.inclusive || !one.inclusive),
        None => one == other,
    };
    match (&claimed.what, &given.what) {
        (What::Band(_, kind, one), What::Band(_, theirs, other)) => {
            kind == theirs && same_edge(one.low, other.low) && same_edge(one.high, other.high)
        }
        _ => same_value(claimed, given) && claimed.quantity().map(|it| it.bound) == given.quantity().map(|it| it.bound),
    }
}

/// "Từ 4 đến 11 tháng" is an age where it opens a line of the book, and reads as a mere time inside a claim.
pub(super) fn is_unmarked_band(claimed: &Fact, given: &Fact) -> bool {
    let is_bare = matches!(&claimed.what, What::Figure(time, Kind::Measure(_)) if time.role == Role::Amount);
    is_bare && given.kind().is_band() && same_band(claimed, given)
}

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
    let mut schedule = facts.filter(|fact| fact.kind().is_schedule() && !is_capped(fact)).filter_map(Fact::quantity);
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
fn drops_rest_days(claim: At, claimed: &Fact, at: At, given: &Fact) -> bool {
    if !claimed.kind().is_amount() || !matches!(given.kind(), Kind::Dose(_)) {
        return false;
    }
    let (my, their) = (per(claim, claimed), per(at, given));
    their.apart.is_some_and(|apart| apart.low.to_u32().is_some_and(|minutes| minutes > DAY))
        && my.apart.is_none()
        && my.period.is_none_or(|period| period <= DAY)
}

fn same_basis(claim: At, claimed: &Fact, at: At, given: &Fact) -> bool {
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
fn restates_period(schedule: &Fact, head: &Fact, at: At, given: &Fact) -> bool {
    let period = given.quantity().and_then(|quantity| quantity.basis.period).map(Span::of);
    let is_once = at.branch().has(|kind| kind == Kind::OneTime);
    let is_whole = !at.branch().has(Kind::is_schedule) && !at.text.sentences[at.sentence()].text.contains("chia");
    let is_interval = schedule.kind() == Kind::Interval && schedule.quantity().is_some_and(|it| it.unit != Unit::Times);
    head.kind().is_amount()
        && period.is_some()
        && schedule.quantity().and_then(Quantity::minutes_apart) == period
        && (is_once || (is_interval && is_whole))
}

/// A dosing section also gives the doses of antidotes and of partners in a regimen.
fn same_drug(claim: At, claimed: &Fact, at: At, given: &Fact, rule: &Rule) -> bool {
    let named = || claim.text.words().filter(|word| word.is_name());
    let owner = claim.branch().owner(claimed);
    match at.branch().owner(given) {
        Some(theirs) if rule.is_about(theirs) => {
            let drugs = || claim.branch().drugs();
            owner.is_none_or(|mine| rule.is_about(mine))
                && (drugs().next().is_none() || named().any(|it| rule.is_about(it)))
        }
        Some(theirs) => owner.is_none_or(|mine| mine.is(theirs)) && named().any(|word| word.means(theirs)),
        None => {
            let brackets = &at.text.sentences[at.sentence()].brackets;
            let is_aside = |place: usize| brackets.iter().any(|it| it.contains(&place) && it.end <= given.at.start);
            let before: Vec<_> = at.branch().drugs().filter(|it| it.at < given.at.start && !is_aside(it.at)).collect();
            let is_another_s = !before.is_empty() && !before.iter().any(|drug| rule.is_about(drug));
            let earlier = || at.text.branches().filter(|it| it.place <= at.place).flat_map(|it| it.branch().drugs());
            owner.is_none_or(|mine| rule.is_about(mine) || earlier().any(|drug| drug.means(mine)))
                && (!is_another_s || named().any(|word| before.iter().any(|drug| drug.means(word))))
        }
    }
}
