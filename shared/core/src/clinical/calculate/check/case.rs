//! The rules that count for one prescription, and its amount held against their ceilings.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::ceiling::Ceiling;
use super::{DoseCheck, FAR_ABOVE, FAR_ABOVE_THE_START, Prescribed, weekly};
use crate::clinical::calculate::{by_route, routes_of, rules_for};
use crate::clinical::dose::is_for_the_use;
use crate::clinical::rule::{Kind, Over, Reach, Rule, Stage};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage, Scope};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::text::{Token, fold, tokenize};
use crate::vocabulary::{Population, Route, Section};
use crate::wording::dose_check::{self as words, Unchecked};

/// A band's dose is a round figure, and so is the nearest product: 250 mg for 240 mg.
const ROUNDING: Decimal = Decimal::from_parts(125, 0, 0, false, 2);

/// Even a very thin child weighs a kilogram for each half year of age.
const MOST_MONTHS_PER_KG: u32 = 6;

/// A rule, and the passage that states it.
#[derive(Clone, Copy)]
pub(super) struct Stated<'a> {
    pub rule: &'a Rule,
    pub passage: &'a Arc<Passage>,
}

pub(super) struct Case<'a> {
    pub patient: &'a Patient,
    pub prescribed: &'a Prescribed,
    pub drug: &'a Drug,
    pub rules: Vec<Stated<'a>>,
}

impl<'a> Stated<'a> {
    pub fn all(drug: &'a Drug, patient: &'a Patient, routes: &'a [Route]) -> impl Iterator<Item = Self> {
        let of = move |passage: &'a Arc<Passage>| {
            rules_for(passage, patient, routes).map(move |rule| Self { rule, passage })
        };
        drug.section(Section::Dosage).flat_map(of)
    }

    /// The words that the rule was read from.
    pub fn tokens(&self) -> Vec<Token<'_>> {
        tokenize(self.passage.text.get(self.rule.words.clone()).unwrap_or_default())
    }

    fn use_named(&self) -> Option<&'a str> {
        self.passage.scope.indications.last().map(String::as_str)
    }

    fn scopes(&self) -> impl Iterator<Item = &Scope> {
        [&self.passage.scope].into_iter().chain(&self.rule.scope)
    }

    pub fn is_met_by(&self, patient: &Patient) -> bool {
        self.scopes().all(|scope| scope.fits(patient) == Fit::Yes)
    }

    pub fn has_a_weight_band(&self) -> bool {
        self.scopes().any(|scope| scope.weight.is_some())
    }

    /// It is for an age that a child of this weight, whose own age is not known, cannot have reached.
    fn is_for_older_children(&self, patient: &Patient) -> bool {
        let weight = patient.weight_kg.filter(|_| patient.age_months.is_none() && patient.is(Population::Child));
        let oldest = weight.and_then(|kg| kg.checked_mul(MOST_MONTHS_PER_KG.into()));
        oldest.is_some_and(|oldest| self.scopes().filter_map(|scope| scope.age?.low).any(|low| low.value > oldest))
    }

    /// Into the spine, a joint or the airway.
    fn is_by_a_special_route(&self) -> bool {
        routes_of(self.rule, self.passage) == [Route::Other]
    }

    /// It is for the other's use, or for a wider one, by a route that they share.
    fn covers(&self, other: &Stated) -> bool {
        other.passage.scope.indications.starts_with(&self.passage.scope.indications) && self.shares_a_route(other)
    }

    fn shares_a_route(&self, other: &Stated) -> bool {
        by_route(routes_of(self.rule, self.passage), routes_of(other.rule, other.passage))
    }

    /// It is for the kidneys, the liver, old age or another disease.
    fn is_the_patients_own(&self) -> bool {
        self.is_special() || self.rule.kind == Kind::Maximum(Reach::Conditional)
    }

    pub fn is_special(&self) -> bool {
        self.scopes().any(Scope::is_special)
    }

    /// Its passage names one of the patient's diseases.
    pub fn is_for_a_condition_of(&self, patient: &Patient) -> bool {
        let text = || fold(&format!("{} {}", self.passage.label_path(), self.passage.text));
        patient.conditions.iter().any(|condition| text().contains(&fold(condition)))
    }
}

impl<'a> Case<'a> {
    pub fn new(drug: &'a Drug, patient: &'a Patient, prescribed: &'a Prescribed) -> Self {
        let holds = |stated: &Stated| {
            let is_conditional = stated.rule.kind == Kind::Maximum(Reach::Conditional);
            // Where a frail patient starts says nothing of where they may end.
            let limits = stated.rule.stage != Some(Stage::Initial) || !stated.rule.caps.is_empty();
            let scope = &stated.passage.scope;
            let is_for_the_small = scope.weight.is_some() && scope.names_children() && patient.weight_kg.is_none();
            (!is_for_the_small || patient.is(Population::Child))
                && !stated.is_for_older_children(patient)
                && (!is_conditional || stated.is_for_a_condition_of(patient))
                && (!stated.is_special() || (limits && stated.is_met_by(patient)))
        };
        let mut rules: Vec<_> = Stated::all(drug, patient, &prescribed.routes).filter(holds).collect();
        // A prescriber who means such a route writes it.
        if prescribed.routes.is_empty() && !rules.iter().all(Stated::is_by_a_special_route) {
            rules.retain(|stated| !stated.is_by_a_special_route());
        }
        if patient.is(Population::Newborn) {
            keep_the_newborns(&mut rules);
        }
        Self { patient, prescribed, drug, rules }
    }

    /// What is prescribed, on each basis that the book can be asked about.
    pub fn amounts(&self) -> Vec<(Over, Decimal)> {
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
    pub fn judge(&self, over: Over, amount: Decimal) -> Option<DoseCheck> {
        let (special, general): (Vec<_>, Vec<_>) = self.rules.iter().copied().partition(Stated::is_the_patients_own);
        let checks = [special, general].map(|rules| self.judge_by(&rules, over, amount));
        checks.into_iter().flatten().min_by_key(|check| check.kind)
    }

    /// The lower of the highest general ceiling and the highest of the patient's own.
    pub fn allowed(&self) -> Option<Ceiling<'a>> {
        let (over, _) = *self.amounts().first()?;
        let highest = |is_own: bool| {
            let rules = self.rules.iter().filter(|stated| stated.is_the_patients_own() == is_own);
            let ceilings = rules.rev().filter_map(|stated| Ceiling::of(*stated, over, self));
            ceilings.max_by_key(|ceiling| (ceiling.value, ceiling.is_stated))
        };
        [true, false].into_iter().filter_map(highest).min_by_key(|ceiling| ceiling.value)
    }

    fn judge_by(&self, rules: &[Stated<'a>], over: Over, amount: Decimal) -> Option<DoseCheck> {
        let ceilings: Vec<_> = rules.iter().filter_map(|stated| Ceiling::of(*stated, over, self)).collect();
        let highest = ceilings.iter().rev().max_by_key(|ceiling| (ceiling.value, ceiling.is_stated))?;
        let said = words::prescribed(&self.drug.named.name, amount, self.prescribed.unit, over);
        if amount <= highest.value {
            return self.above_the_lead(&ceilings, highest, amount, &said);
        }
        let is_partial = rules.iter().any(|stated| Ceiling::lacks_a_measure(stated.rule, self.patient));
        // A start that is already above the usual dose for its use is not there to be raised.
        let is_usual = |other: &Ceiling| {
            other.stated.rule.stage.is_none() && other.value < highest.value && other.stated.covers(&highest.stated)
        };
        let is_start = highest.stated.rule.stage == Some(Stage::Initial) && !ceilings.iter().any(is_usual);
        let far = if is_start { FAR_ABOVE_THE_START } else { FAR_ABOVE };
        let is_far = highest.value.checked_mul(far).is_some_and(|far| amount > far);
        let maxima = || ceilings.iter().rev().filter(|ceiling| ceiling.is_stated);
        // The maximum of one dose for one disease says little of the others.
        let has_maximum = maxima().any(|maximum| over != Over::Dose || maximum.value == highest.value);
        if is_partial && (self.patient.is(Population::Child) || !has_maximum)
            || over == Over::Dose && !is_far && !has_maximum
        {
            return None;
        }
        let speaks_for_all = |maximum: &&Ceiling| {
            maximum.value == highest.value
                || over != Over::Dose
                    && [highest, &ceilings[0]].iter().any(|other| maximum.stated.covers(&other.stated))
        };
        let (text, named) = match maxima().filter(speaks_for_all).max_by_key(|maximum| maximum.value) {
            Some(maximum) => (words::above_maximum(&said, &maximum.working), maximum),
            None => (words::above_highest(&said, &highest.working), highest),
        };
        let kind = if has_maximum || is_far { FindingKind::AboveMaximum } else { FindingKind::DoseNotChecked };
        let (mut text, mut passages) = (text, named.passages(self.drug));
        if let Some(own) = named.stated.use_named() {
            text.push_str(&words::is_for(own));
            // The highest maximum may be a rare disease's, so the first use's is named too.
            let is_ordinary = |it: &&Ceiling| {
                let is_first = |label| label != own && is_for_the_use(ceilings[0].stated.passage, label);
                it.is_stated && it.value < named.value && it.stated.use_named().is_some_and(is_first)
            };
            let ordinary = ceilings.iter().filter(is_ordinary);
            let lower = ordinary.max_by_key(|it| (it.stated.passage.scope.has_body_band(), it.value));
            if let Some((other, lower)) = lower.and_then(|it| Some((it.stated.use_named()?, it))) {
                text.push_str(&words::lower_for(other, &lower.working));
                passages.extend(lower.passages(self.drug));
            }
        }
        Some(DoseCheck { kind, text, passages })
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
            text: words::above_maximum(said, &limit.working)
                + &limit.stated.use_named().map(words::is_for).unwrap_or_default()
                + &words::but_higher_elsewhere(&highest.working),
            passages: [limit.passages(self.drug), highest.passages(self.drug)].concat(),
        })
    }

    pub fn why_unchecked(&self) -> Option<Unchecked> {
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

/// Where the book gives newborns a general dose of their own, its doses for any child are not theirs.
fn keep_the_newborns(rules: &mut Vec<Stated>) {
    let Some(lead) = rules.first().map(|first| &first.passage.scope.indications) else { return };
    let is_theirs = |stated: &Stated| stated.scopes().any(|scope| scope.has(Population::Newborn));
    let own: Vec<_> = rules.iter().copied().filter(is_theirs).collect();
    rules.retain(|stated| {
        let replaces = |newborns: &Stated| {
            let uses = &newborns.passage.scope.indications;
            (uses == lead || stated.passage.scope.indications.starts_with(uses))
                && newborns.rule.amount.unit.base() == stated.rule.amount.unit.base()
                && newborns.shares_a_route(stated)
        };
        let names_their_age = is_theirs(stated) || stated.scopes().any(|scope| scope.age.is_some());
        names_their_age || stated.is_special() || !own.iter().any(replaces)
    });
}
