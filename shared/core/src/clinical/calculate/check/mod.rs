//! Holds a prescribed dose against the book's limits.
//!
//! A prescription rarely names its indication, so every rule for this patient and route counts.

mod ceiling;
mod course;
mod loading;
mod other_route;
mod stretch;
mod weekly;

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{body, by_route, rules_for, sum};
use crate::clinical::kidney;
use crate::clinical::rule::{Kind, Over, Reach, Rule, Stage};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage, Scope};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::reply::FindingKind;
use crate::text::{Token, fold, tokenize};
use crate::vocabulary::{Population, Route, Section};
use crate::wording::dose_check::{self as words, Unchecked};
use ceiling::Ceiling;
pub use stretch::{Stretch, days_in};

/// Where the book states no maximum, a dose this far above its highest is reported as if it had.
const FAR_ABOVE: Decimal = Decimal::from_parts(15, 0, 0, false, 1);
/// A starting dose is there to be raised.
const FAR_ABOVE_THE_START: Decimal = Decimal::from_parts(4, 0, 0, false, 0);
/// A band's dose is a round figure, and so is the nearest product: 250 mg for 240 mg.
const ROUNDING: Decimal = Decimal::from_parts(125, 0, 0, false, 2);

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

/// A rule, and the passage that states it.
#[derive(Clone, Copy)]
struct Stated<'a> {
    rule: &'a Rule,
    passage: &'a Arc<Passage>,
}

struct Case<'a> {
    patient: &'a Patient,
    prescribed: &'a Prescribed,
    drug: &'a Drug,
    rules: Vec<Stated<'a>>,
}

/// Empty when the dose was checked and is within the book's limits. A patient of no known age counts as an adult.
pub fn check_dose(drug: &Drug, patient: &Patient, prescribed: &Prescribed) -> Vec<DoseCheck> {
    let mut known = kidney::with_clearance(patient).into_owned();
    let is_assumed = !known.populations().iter().any(|population| population.is_age_group());
    known.named.extend(is_assumed.then_some(Population::Adult));
    if is_dosed_as_an_adult(drug, &known, &prescribed.routes) {
        known.age_months = None;
        known.named.retain(|population| !population.is_age_group());
        known.named.insert(Population::Adult);
    }
    let case = Case::new(drug, &known, prescribed);

    let mut checks: Vec<_> = weekly::written_daily(&case).into_iter().collect();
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
    for check in checks.iter_mut().filter(|check| is_assumed && !check.passages.is_empty()) {
        check.text.push_str(words::AS_AN_ADULT);
    }
    checks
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

impl Stated<'_> {
    /// The words that the rule was read from.
    fn tokens(&self) -> Vec<Token<'_>> {
        tokenize(self.passage.text.get(self.rule.words.clone()).unwrap_or_default())
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        [&self.passage.scope].into_iter().chain(&self.rule.scope)
    }

    fn is_special(&self) -> bool {
        self.scopes().any(Scope::is_special)
    }

    /// Its passage names one of the patient's diseases.
    fn is_for_a_condition_of(&self, patient: &Patient) -> bool {
        let text = || fold(&format!("{} {}", self.passage.label_path(), self.passage.text));
        patient.conditions.iter().any(|condition| text().contains(&fold(condition)))
    }
}

impl<'a> Case<'a> {
    fn new(drug: &'a Drug, patient: &'a Patient, prescribed: &'a Prescribed) -> Self {
        let stated = |passage: &'a Arc<Passage>| {
            rules_for(passage, patient, &prescribed.routes).map(move |rule| Stated { rule, passage })
        };
        let holds = |stated: &Stated| {
            let is_conditional = stated.rule.kind == Kind::Maximum(Reach::Conditional);
            let is_met = || stated.scopes().all(|scope| scope.fits(patient) == Fit::Yes);
            // Where a frail patient starts says nothing of where they may end.
            let limits = stated.rule.stage != Some(Stage::Initial) || !stated.rule.caps.is_empty();
            let scope = &stated.passage.scope;
            let is_for_the_small = scope.weight.is_some() && scope.names_children() && patient.weight_kg.is_none();
            (!is_for_the_small || patient.is(Population::Child))
                && (!is_conditional || stated.is_for_a_condition_of(patient))
                && (!stated.is_special() || (limits && is_met()))
        };
        Self {
            patient,
            prescribed,
            drug,
            rules: drug.section(Section::Dosage).flat_map(stated).filter(holds).collect(),
        }
    }

    /// What is prescribed, on each basis that the book can be asked about.
    fn amounts(&self) -> Vec<(Over, Decimal)> {
        let Prescribed { single, daily, days_a_week, .. } = *self.prescribed;
        let by_week = days_a_week.filter(|days| *days < weekly::MOST_DAYS.into());
        let weekly = daily.or(single).zip(by_week).and_then(|(daily, days)| daily.checked_mul(days));
        if let Some(weekly) = weekly.filter(|_| self.rules.iter().any(|stated| stated.rule.is_weekly())) {
            return vec![(Over::WEEK, weekly)];
        }
        // One dose is the least that the day comes to.
        let amounts = [(Over::DAY, daily.or(single)), (Over::Dose, single)];
        amounts.into_iter().filter_map(|(over, amount)| Some((over, amount?))).collect()
    }

    /// The patient's own limits come first: those for the kidneys, or for another disease that they have.
    fn judge(&self, over: Over, amount: Decimal) -> Option<DoseCheck> {
        let is_special = |stated: &Stated| stated.is_special() || stated.rule.kind == Kind::Maximum(Reach::Conditional);
        let (special, general): (Vec<_>, Vec<_>) = self.rules.iter().copied().partition(is_special);
        let checks = [special, general].map(|rules| self.judge_by(&rules, over, amount));
        checks.into_iter().flatten().min_by_key(|check| check.kind)
    }

    fn judge_by(&self, rules: &[Stated<'a>], over: Over, amount: Decimal) -> Option<DoseCheck> {
        let ceilings: Vec<_> = rules.iter().filter_map(|stated| Ceiling::of(*stated, over, self)).collect();
        let highest = ceilings.iter().rev().max_by_key(|ceiling| (ceiling.value, ceiling.is_stated))?;
        let stated = ceilings.iter().rev().filter(|ceiling| ceiling.is_stated).max_by_key(|ceiling| ceiling.value);
        let said = words::prescribed(&self.drug.named.name, amount, self.prescribed.unit, over);
        if amount <= highest.value {
            return self.above_the_lead(&ceilings, highest, amount, &said);
        }
        let is_partial = rules.iter().any(|stated| Ceiling::lacks_a_measure(stated.rule, self.patient));
        let is_start = highest.stated.rule.stage == Some(Stage::Initial);
        let far = if is_start { FAR_ABOVE_THE_START } else { FAR_ABOVE };
        let is_far = highest.value.checked_mul(far).is_some_and(|far| amount > far);
        // The maximum of one dose for one disease says little of the others.
        let stated = stated.filter(|stated| over != Over::Dose || stated.value == highest.value);
        match stated {
            _ if is_partial && self.patient.is(Population::Child) => None,
            Some(limit) => {
                let text = words::above_maximum(&said, &limit.working);
                Some(DoseCheck { kind: FindingKind::AboveMaximum, text, passages: limit.passages(self.drug) })
            }
            None if is_partial || (over == Over::Dose && !is_far) => None,
            None => {
                let kind = if is_far { FindingKind::AboveMaximum } else { FindingKind::DoseNotChecked };
                let text = words::above_highest(&said, &highest.working);
                Some(DoseCheck { kind, text, passages: highest.passages(self.drug) })
            }
        }
    }

    /// Above the maximum of the regimen that the book gives first, and within that of some other disease.
    fn above_the_lead(&self, all: &[Ceiling], highest: &Ceiling, amount: Decimal, said: &str) -> Option<DoseCheck> {
        let first = all.first()?.stated.passage;
        let in_lead = |ceiling: &&Ceiling| ceiling.stated.passage.scope.indications == first.scope.indications;
        let limit = all.iter().filter(in_lead).rev().max_by_key(|ceiling| (ceiling.value, ceiling.is_stated))?;
        let allows = |ceiling: &Ceiling| amount <= ceiling.value && ceiling.stated.is_for_a_condition_of(self.patient);
        let most = if limit.by_count { limit.value.checked_mul(ROUNDING)? } else { limit.value };
        (limit.is_stated && amount > most && !all.iter().any(allows)).then(|| DoseCheck {
            kind: FindingKind::AboveMaximum,
            text: words::above_maximum(said, &limit.working) + &words::but_higher_elsewhere(&highest.working),
            passages: [limit.passages(self.drug), highest.passages(self.drug)].concat(),
        })
    }

    fn why_unchecked(&self) -> Option<Unchecked> {
        let Some(&(over, amount)) = self.amounts().first() else { return Some(Unchecked::NoAmount) };
        let highest = self.rules.iter().filter_map(|stated| Ceiling::of(*stated, over, self)).map(|c| c.value).max();
        let is_within = highest.is_some_and(|highest| amount <= highest);
        let lacking = self.rules.iter().find(|stated| Ceiling::lacks_a_measure(stated.rule, self.patient));
        let is_held_back = |passage: &Arc<Passage>| {
            let scope = &passage.scope;
            passage.quarantine.is_some()
                && scope.fits(self.patient) != Fit::No
                && by_route(&scope.routes, &self.prescribed.routes)
        };
        let is_child = self.patient.is(Population::Child);
        Some(match lacking {
            Some(_) if self.patient.weight_kg.is_none() && (is_child || !is_within) => Unchecked::NoWeight,
            Some(_) if !is_within => Unchecked::NoHeight,
            _ if is_within && over == Over::DAY && self.prescribed.daily.is_none() => Unchecked::NoFrequency,
            _ if is_within && is_child && self.patient.age_months.is_none() => Unchecked::NoAge,
            _ if is_within => return None,
            _ if self.drug.section(Section::Dosage).any(is_held_back) => Unchecked::Quarantined,
            _ => Unchecked::NoRule,
        })
    }
}
