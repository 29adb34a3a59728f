//! Whether one figure of a claim says the same as one figure of the book.

use super::cue::CHANGE;
use super::fact::{Fact, Kind, What};
use super::rule::{At, Rule};
use super::stance::Stance;
use super::{Miss, basis};
use crate::formulary::scope::Edge;
use crate::quantity::{Bound, DAY, Quantity, Role, Span};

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

pub(super) fn same_figure(claim: At, claimed: &Fact, at: At, given: &Fact, rule: &Rule) -> Result<(), Miss> {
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
    } else if one.basis.body == other.basis.body && basis::drops_rest_days(claim, claimed, at, given) {
        let (given, sentence) = (&given.written, &at.text.sentences[at.sentence()].text);
        Err(Miss::number(
            5,
            format!("\"{given}\" is not given every day; the claim drops the schedule in \"{sentence:.240}\""),
        ))
    } else if !basis::is_same(claim, claimed, at, given) {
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
