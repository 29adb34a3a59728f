//! Holds a prescribed dose against the book's limits.
//!
//! A prescription rarely names its indication, so every rule for this patient and route counts.

mod case;
mod ceiling;
mod course;
mod interval;
mod loading;
mod other_route;
mod stretch;
mod weekly;

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{body, by_route, sum};
use crate::clinical::kidney;
use crate::clinical::rule::Over;
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage, Scope};
use crate::patient::{LIGHTEST_ADULT_KG, Patient};
use crate::quantity::Unit;
use crate::reply::FindingKind;
use crate::vocabulary::{Population, Route, Section};
use crate::wording::dose_check::{self as words, Unchecked};
use case::{Case, Stated};
use ceiling::Ceiling;
pub use stretch::{Stretch, days_in};

/// Where the book states no maximum, a dose this far above its highest is reported as if it had.
const FAR_ABOVE: Decimal = Decimal::from_parts(15, 0, 0, false, 1);
/// A starting dose is there to be raised.
const FAR_ABOVE_THE_START: Decimal = Decimal::from_parts(4, 0, 0, false, 0);

/// What a prescription gives of one ingredient.
#[derive(Debug, Clone, PartialEq)]
pub struct Prescribed {
    pub unit: Unit,
    /// The largest single dose.
    pub single: Option<Decimal>,
    /// The total on a day that it is taken.
    pub daily: Option<Decimal>,
    /// 7 for a daily dose and 1 for a weekly one; none when the prescription does not say.
    pub days_a_week: Option<Decimal>,
    /// For how many days; none when the prescription does not say.
    pub days: Option<Decimal>,
    /// Empty when the prescription does not say.
    pub routes: Vec<Route>,
}

impl Default for Prescribed {
    fn default() -> Self {
        Self { unit: Unit::Milligram, single: None, daily: None, days_a_week: None, days: None, routes: Vec::new() }
    }
}

impl Prescribed {
    /// It is taken day after day.
    fn is_standing(&self) -> bool {
        self.days_a_week.is_some_and(|days| days >= weekly::MOST_DAYS.into())
            && self.days.is_none_or(|days| days > Decimal::ONE)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DoseCheck {
    pub kind: FindingKind,
    pub text: String,
    pub passages: Vec<Arc<Passage>>,
}

/// Empty when the dose was checked and is within the book's limits. With no age, the weight tells a child from an adult.
pub fn check_dose(drug: &Drug, patient: &Patient, prescribed: &Prescribed) -> Vec<DoseCheck> {
    let known = as_dosed(drug, patient, &prescribed.routes);
    let case = Case::new(drug, &known, prescribed);

    let mut checks: Vec<_> = weekly::written_daily(&case).or_else(|| interval::too_often(&case)).into_iter().collect();
    let amounts = case.amounts();
    let above = amounts.iter().filter_map(|(over, amount)| case.judge(*over, *amount));
    let over_time = course::above_the_total(&case).into_iter().chain(loading::taken_daily(&case));
    checks.extend(above.chain(over_time).min_by_key(|check| check.kind));
    if known.is(Population::Child) && checks.iter().all(|check| check.kind != FindingKind::AboveMaximum) {
        checks.extend(above_the_adult(drug, prescribed));
    }
    if checks.is_empty()
        && let Some(why) = case.why_unchecked()
    {
        if matches!(why, Unchecked::NoRule | Unchecked::Quarantined) {
            checks.extend(other_route::far_above(&case));
        }
        if checks.is_empty() || why == Unchecked::Quarantined {
            checks.push(unchecked(words::unchecked(&drug.named.name, why), Vec::new()));
        }
    }
    if checks.is_empty() {
        checks.extend(far_above_their_start(&case).or_else(|| other_route::above_for_the_weight(&case)));
    }
    for check in checks.iter_mut().filter(|check| !has_an_age(patient) && !check.passages.is_empty()) {
        check.text.push_str(if is_a_child_by_weight(patient) { words::AS_A_CHILD } else { words::AS_AN_ADULT });
    }
    checks
}

/// The highest amount that [`check_dose`] allows, in words, and its passages.
pub fn highest_dose(drug: &Drug, patient: &Patient, prescribed: &Prescribed) -> Option<(String, Vec<Arc<Passage>>)> {
    let known = as_dosed(drug, patient, &prescribed.routes);
    let case = Case::new(drug, &known, prescribed);
    let highest = case.allowed()?;
    Some((highest.working.clone(), highest.passages(drug)))
}

fn has_an_age(patient: &Patient) -> bool {
    patient.populations().iter().any(|population| population.is_age_group())
}

/// No age is known, and few adults are so light.
pub fn is_a_child_by_weight(patient: &Patient) -> bool {
    !has_an_age(patient) && is_light(patient)
}

fn is_light(patient: &Patient) -> bool {
    patient.weight_kg.is_some_and(|kg| kg < LIGHTEST_ADULT_KG.into())
}

/// The patient, in the age group whose rules apply.
fn as_dosed(drug: &Drug, patient: &Patient, routes: &[Route]) -> Patient {
    let mut known = kidney::with_clearance(patient).into_owned();
    if is_a_child_by_weight(patient) {
        known.named.insert(Population::Child);
    }
    if !has_an_age(&known) || is_dosed_as_an_adult(drug, &known, routes) {
        known.age_months = None;
        known.named.retain(|population| !population.is_age_group());
        known.named.insert(Population::Adult);
    }
    known
}

/// Where a frail patient starts is no limit, but a dose far above it is worth a word.
fn far_above_their_start(case: &Case) -> Option<DoseCheck> {
    let daily = case.prescribed.daily?;
    let all = Stated::all(case.drug, case.patient, &case.prescribed.routes);
    let theirs = all.filter(|stated| stated.is_special() && stated.is_met_by(case.patient));
    let start = theirs.filter_map(|stated| Ceiling::of(stated, Over::DAY, case)).max_by_key(|ceiling| ceiling.value)?;
    (daily >= start.value.checked_mul(FAR_ABOVE_THE_START)?).then(|| {
        let said = words::prescribed(&case.drug.named.name, daily, case.prescribed.unit, Over::DAY);
        unchecked(words::far_above_the_start(&said, &start.working), start.passages(case.drug))
    })
}

/// The book sends a child of this age or weight to the adults' dose, for any use.
fn is_dosed_as_an_adult(drug: &Drug, patient: &Patient, routes: &[Route]) -> bool {
    let sends = |scope: &Scope| {
        let by_this_route = scope.routes.is_empty() || (!routes.is_empty() && by_route(&scope.routes, routes));
        scope.as_adult && scope.has_body_band() && scope.indications.is_empty() && by_this_route
    };
    let mut scopes = drug.section(Section::Dosage).map(|passage| &passage.scope);
    patient.is(Population::Child) && scopes.any(|scope| sends(scope) && scope.fits(patient) == Fit::Yes)
}

fn is_far_above(amount: Decimal, highest: Decimal) -> bool {
    highest.checked_mul(FAR_ABOVE).is_some_and(|far| amount > far)
}

fn unchecked(text: String, passages: Vec<Arc<Passage>>) -> DoseCheck {
    DoseCheck { kind: FindingKind::DoseNotChecked, text, passages }
}

/// What is too much for an adult is too much for a child, whatever the weight.
fn above_the_adult(drug: &Drug, prescribed: &Prescribed) -> Option<DoseCheck> {
    let adult = Patient { named: [Population::Adult].into(), ..Patient::default() };
    let case = Case::new(drug, &adult, prescribed);
    let mut checks = case.amounts().into_iter().filter_map(|(over, amount)| case.judge(over, amount));
    let check = checks.find(|check| check.kind == FindingKind::AboveMaximum)?;
    Some(DoseCheck { text: check.text + words::THE_ADULTS, ..check })
}
