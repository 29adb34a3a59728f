//! Doses of the wrong size: beside their own maximum, their neighbours, or the adult's.

use rust_decimal::Decimal;

use crate::clinical::rule::{Amount, Doubt, Over, Rule, read_parts};
use crate::formulary::scope::Band;
use crate::formulary::{Passage, Quarantine, Scope};
use crate::quantity::{Body, DAY, Span, Unit};
use crate::vocabulary::Population;

const TIMES_ITS_MAXIMUM: u32 = 2;
const TIMES_ITS_NEIGHBOURS: u32 = 5;
/// The first and the last band of a list may well be far from the rest.
const TIMES_AT_AN_END: u32 = 20;
/// A slip between g, mg and microgam is a factor of 1 000.
const TIMES_ALL_OTHERS: u32 = 200;
const TIMES_THE_ADULT: u32 = 5;
/// The rows on each side that count as neighbours.
const NEAR: usize = 2;

/// Rough weights in kg, by age in months. They judge the book's text, and never stand in for a patient's weight.
const USUAL_WEIGHTS: [(u32, u32); 11] =
    [(1, 3), (3, 5), (6, 7), (12, 9), (24, 11), (48, 14), (72, 18), (108, 25), (144, 34), (180, 48), (216, 58)];
const ADULT_KG: u32 = 70;
const CHILD_KG: u32 = 20;

struct Dose<'a> {
    place: usize,
    scope: &'a Scope,
    member: &'a Option<String>,
    rule: &'a Rule,
    /// In the base of its unit.
    value: Span,
}

pub(super) fn find(sentences: &[Passage]) -> Vec<(usize, Quarantine)> {
    let parts = read_parts(sentences);
    let clean = parts.iter().filter(|part| sentences[part.passage].quarantine.is_none());
    let doses: Vec<_> = clean
        .flat_map(|part| part.rules.iter().map(|rule| (part.passage, rule)))
        .filter(|(_, rule)| rule.doubt.is_none_or(Doubt::is_of_a_dose) && rule.amount.unit != Unit::Times)
        .filter_map(|(place, rule)| {
            let Passage { scope, member, .. } = &sentences[place];
            Some(Dose { place, scope, member, rule, value: in_base(&rule.amount)? })
        })
        .collect();
    let judge = |(at, dose): (usize, &Dose)| {
        let sure = dose.rule.doubt.is_none();
        if sure && is_above_the_adult(dose, &doses) {
            return Some((dose.place, Quarantine::AboveAdultMaximum));
        }
        let odd = is_above_its_maximum(dose) || breaks_its_list(at, &doses) || is_far_from_all(at, &doses);
        (sure && odd).then_some((dose.place, Quarantine::OutOfLine))
    };
    doses.iter().enumerate().filter_map(judge).collect()
}

fn in_base(amount: &Amount) -> Option<Span> {
    amount.unit.convert(amount.value, amount.unit.base())
}

fn exceeds(value: Decimal, times: u32, other: Decimal) -> bool {
    other.checked_mul(times.into()).is_some_and(|limit| value > limit)
}

fn is_above_its_maximum(dose: &Dose) -> bool {
    let own = &dose.rule.amount;
    dose.rule.caps.iter().filter(|cap| cap.scopes.is_empty()).map(|cap| &cap.amount).any(|cap| {
        let covers = cap.over == own.over || (own.over == Over::Dose && cap.over == Over::DAY);
        let alike = covers && cap.body == own.body && cap.unit.base() == own.unit.base();
        alike && in_base(cap).is_some_and(|cap| exceeds(dose.value.low, TIMES_ITS_MAXIMUM, cap.high))
    })
}

impl Dose<'_> {
    fn is_like(&self, other: &Dose) -> bool {
        let (a, b) = (&self.rule.amount, &other.rule.amount);
        (a.body, a.over, a.unit.base(), self.member) == (b.body, b.over, b.unit.base(), other.member)
    }

    fn is_banded(&self) -> bool {
        self.scope.age.is_some() || self.scope.weight.is_some() || self.scope.clearance.is_some()
    }

    /// It is far above all of `others`, or far below.
    fn is_apart<'o>(&self, mut others: impl Iterator<Item = &'o Dose<'o>> + Clone, above: u32, below: u32) -> bool {
        others.clone().all(|other| exceeds(self.value.high, above, other.value.high))
            || others.all(|other| exceeds(other.value.low, below, self.value.high))
    }

    fn is_childs(&self) -> bool {
        self.scope.is_for_children_only()
    }

    /// The most that it gives in a day, or at once, at this weight. None for a rate of infusion.
    fn most(&self, kg: Decimal) -> Option<Decimal> {
        let sized = |amount: &Amount| {
            let size = match amount.body {
                None => Decimal::ONE,
                Some(Body::Kilogram) => kg,
                // Costeff's estimate from the weight alone.
                Some(Body::SquareMetre) => (kg * Decimal::from(4) + Decimal::from(7)) / (kg + Decimal::from(90)),
            };
            let doses = self.rule.schedule.doses_in(DAY).filter(|_| amount.over == Over::Dose && !self.rule.irregular);
            let is_rate = matches!(amount.over, Over::Period(period) if period < DAY);
            let doses = doses.map_or(Decimal::ONE, |count| count.high.min(Decimal::from(6)));
            in_base(amount).filter(|_| !is_rate)?.high.checked_mul(size)?.checked_mul(doses)
        };
        let caps =
            self.rule.caps.iter().map(|cap| &cap.amount).filter(|cap| cap.unit.base() == self.rule.amount.unit.base());
        let (own, cap) = (sized(&self.rule.amount)?, caps.filter_map(sized).min());
        // An adult may be given up to the maximum; a child is given no more than it.
        Some(cap.map_or(own, |cap| if self.is_childs() { own.min(cap) } else { own.max(cap) }))
    }
}

/// One band in a list of bands, for one use and route, is far from those on both sides.
fn breaks_its_list(at: usize, doses: &[Dose]) -> bool {
    let dose = &doses[at];
    let sibling = |other: &&Dose| {
        let same_use = other.scope.routes == dose.scope.routes && other.scope.indications == dose.scope.indications;
        let same_kind = (other.rule.stage, other.rule.is_maximum()) == (dose.rule.stage, dose.rule.is_maximum());
        other.place != dose.place && same_use && same_kind && other.is_banded() && other.is_like(dose)
    };
    let is_near = |other: &&Dose| other.place.abs_diff(dose.place) <= 2 * NEAR;
    let before: Vec<_> = doses[..at].iter().rev().take_while(is_near).filter(sibling).take(NEAR).collect();
    let after: Vec<_> = doses[at + 1..].iter().take_while(is_near).filter(sibling).take(NEAR).collect();
    let inside = !before.is_empty() && !after.is_empty();
    let above = if inside || dose.rule.amount.body.is_some() { TIMES_ITS_NEIGHBOURS } else { TIMES_AT_AN_END };
    let below = if inside { TIMES_ITS_NEIGHBOURS } else { TIMES_AT_AN_END };
    let others = [before, after].concat();
    dose.is_banded() && others.len() >= NEAR && dose.is_apart(others.into_iter(), above, below)
}

fn is_far_from_all(at: usize, doses: &[Dose]) -> bool {
    let dose = &doses[at];
    let alike = |other: &&Dose| other.place != dose.place && other.is_like(dose);
    let others = doses.iter().filter(alike);
    // A dose for the spine or the eye is rightly far from one for a vein.
    let mut same_route = others.clone().filter(|other| other.scope.routes == dose.scope.routes);
    dose.is_apart(others, TIMES_ALL_OTHERS, TIMES_ALL_OTHERS) && same_route.nth(NEAR).is_some()
}

fn is_above_the_adult(dose: &Dose, doses: &[Dose]) -> bool {
    let Some(own) = dose.is_childs().then(|| dose.most(usual_weight(dose.scope))).flatten() else { return false };
    let is_adults = |other: &&Dose| {
        !other.is_childs()
            && other.member == dose.member
            && other.rule.amount.unit.base() == dose.rule.amount.unit.base()
    };
    let mut adults = doses.iter().filter(is_adults).filter_map(|other| other.most(ADULT_KG.into())).peekable();
    adults.peek().is_some() && adults.all(|adult| exceeds(own, TIMES_THE_ADULT, adult))
}

fn usual_weight(scope: &Scope) -> Decimal {
    let middle = |band: Band| match (band.low, band.high) {
        (Some(low), Some(high)) => Some((low.value + high.value) / Decimal::TWO),
        (None, Some(high)) => Some(high.value / Decimal::TWO),
        (low, None) => low.map(|low| low.value),
    };
    let newborn = scope.populations.contains(&Population::Newborn).then_some(Decimal::ZERO);
    let by_age = scope.age.and_then(middle).or(newborn).map(|months| {
        USUAL_WEIGHTS.iter().find(|(up_to, _)| months <= (*up_to).into()).map_or(ADULT_KG, |(_, kg)| *kg)
    });
    scope.weight.and_then(middle).unwrap_or(by_age.unwrap_or(CHILD_KG).into())
}
