//! Properties of every dose rule in the demo and in the samples.

use std::path::PathBuf;

use duocthu_core::answer::Draft;
use duocthu_core::clinical::calculate::{self, Outcome, Part};
use duocthu_core::clinical::rule::{Amount, Doubt, Over, Rule};
use duocthu_core::formulary::scope::Fit;
use duocthu_core::formulary::{Drug, DrugRef, Formulary, Passage};
use duocthu_core::patient::Patient;
use duocthu_core::quantity::{Body, DAY, Unit};
use duocthu_core::understand::Frame;
use duocthu_core::vocabulary::{Route, Section};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed, TestRunner};
use rust_decimal::Decimal;

fn drugs(formulary: &Formulary) -> Vec<Drug> {
    let drug = |id: String| formulary.drug(&DrugRef { name: id.clone(), id, member: None, brand: None }).ok();
    formulary.ids().into_iter().flatten().filter_map(drug).collect()
}

#[cfg(test)]
fn samples(folder: &str) -> Vec<Drug> {
    let root = PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES is not set"));
    drugs(&duocthu_ingest::from_paths(&[root.join("data").join(folder)], &[], None).unwrap())
}

/// Any weight at any age, so that every maximum is reached.
fn frames() -> impl Strategy<Value = Frame> {
    let months = prop_oneof![0..3_u32, 0..216_u32, 216..1100_u32];
    let routes = prop::sample::subsequence(&Route::ALL[..5], 0..=1);
    (months, 8..1500_i64, 45..195_u32, routes).prop_map(|(months, hectograms, cm, routes)| {
        let (age_months, weight_kg) = (Some(months.into()), Some(Decimal::new(hectograms, 1)));
        let patient = Patient { age_months, weight_kg, height_cm: Some(cm.into()), ..Patient::default() };
        Frame { patient, routes, ..Frame::default() }
    })
}

/// Worked out apart from the calculator, in floating point and in the base of its unit.
fn most(amount: &Amount, patient: &Patient) -> f64 {
    let [kg, cm] = [patient.weight_kg, patient.height_cm].map(|measure| float(measure.unwrap_or_default()));
    let size = match amount.body {
        None => 1.0,
        Some(Body::Kilogram) => kg,
        Some(Body::SquareMetre) => (kg * cm / 3600.0).sqrt() + 0.005,
    };
    in_base(amount.value.high, amount.unit) * size
}

fn in_base(value: Decimal, unit: Unit) -> f64 {
    let base = unit.convert(duocthu_core::quantity::Span::of(value), unit.base());
    base.map_or(f64::NAN, |span| float(span.high))
}

fn float(value: Decimal) -> f64 {
    value.try_into().unwrap_or(f64::NAN)
}

fn is_within_its_maxima(rule: &Rule, patient: &Patient) -> bool {
    let Outcome::Sums(sums) = calculate::compute(rule, patient) else { return true };
    let caps = rule.caps.iter().filter(|cap| cap.scopes.iter().all(|scope| scope.fits(patient) == Fit::Yes));
    let caps: Vec<_> = caps.map(|cap| cap.amount).filter(|cap| cap.unit.base() == rule.amount.unit.base()).collect();
    sums.iter().filter(|sum| sum.part != Part::Most).all(|sum| {
        let is_covered =
            |cap: &&Amount| cap.over == sum.over || (sum.over == Over::Dose && cap.over == Over::Period(DAY));
        let mut limits = caps.iter().filter(is_covered).chain([&rule.amount].into_iter().filter(is_covered));
        sum.value.low <= sum.value.high
            && limits.all(|cap| in_base(sum.value.high, sum.unit) <= most(cap, patient) * 1.0006)
    })
}

#[cfg(test)]
fn hold_for_every_rule(drugs: &[Drug]) {
    let config = Config { cases: 120, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() };
    let (computed, capped) = (std::cell::Cell::new(0), std::cell::Cell::new(0));
    let outcome = TestRunner::new(config).run(&frames(), |frame| {
        for (drug, passage) in drugs.iter().flat_map(|drug| drug.section(Section::Dosage).map(move |p| (drug, p))) {
            prop_assert!(passage.rules.iter().all(|rule| is_within_its_maxima(rule, &frame.patient)), "{}", passage.id);
            let mut draft = Draft::default();
            calculate::show(&mut draft, drug, passage, &frame);
            prop_assert!(!draft.needs_quarantined(), "{}", passage.id);
            if !draft.calculations.is_empty() {
                prop_assert!(is_for(passage, &frame), "{}", passage.id);
                computed.set(computed.get() + 1);
                capped.set(capped.get() + usize::from(draft.calculations.iter().any(|sum| sum.capped)));
            }
        }
        Ok(())
    });
    outcome.unwrap();
    assert!(computed.get() > 200 && capped.get() > 0, "{computed:?} sums, {capped:?} capped");
}

/// Judged from the scope's own fields, not by the code that picks the rules.
fn is_for(passage: &Passage, frame: &Frame) -> bool {
    let (scope, patient) = (&passage.scope, &frame.patient);
    let months = patient.age_months.unwrap_or_default();
    let by_group = match months < Decimal::from(216) {
        true => scope.names_children() || scope.age.is_some() || scope.giving,
        false => !scope.is_for_children_only() || months <= Decimal::from(228),
    };
    let by_age = scope
        .age
        .is_none_or(|band| band.holds(months) || band.holds(months - scope.age_slack) || scope.ages() != scope.age);
    let by_weight = scope.weight.zip(patient.weight_kg).is_none_or(|(band, kg)| band.holds(kg));
    let by_route = scope.routes.is_empty() || frame.routes.iter().all(|route| scope.routes.contains(route));
    passage.quarantine.is_none() && by_group && by_age && by_weight && by_route
}

#[test]
fn no_sum_in_the_demo_is_above_its_maximum_or_for_someone_else() {
    let demo = drugs(&duocthu_ingest::demo().unwrap());
    assert!(demo.iter().flat_map(Drug::passages).all(|passage| passage.quarantine.is_none()));
    hold_for_every_rule(&demo);
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn no_sum_in_the_samples_is_above_its_maximum_or_for_someone_else() {
    hold_for_every_rule(&[samples("book"), samples("unsplit")].concat());
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn little_of_the_samples_dosing_text_is_quarantined() {
    let book = samples("book");
    let dosing = || book.iter().flat_map(|drug| drug.section(Section::Dosage));
    let length = |passage: &std::sync::Arc<Passage>| passage.text.chars().count();
    let held: usize = dosing().filter(|passage| passage.quarantine.is_some()).map(length).sum();
    let all: usize = dosing().map(length).sum();
    println!("quarantined: {held} of {all} characters of dosing text");
    assert!(held > 0 && held * 20 < all);
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn most_of_the_samples_amounts_by_weight_are_computed() {
    let book = samples("book");
    let patient = Patient { weight_kg: Some(10.into()), ..Patient::default() };
    let dosing = || book.iter().flat_map(|drug| drug.section(Section::Dosage));
    let rules = dosing().flat_map(|passage| &passage.rules);
    let by_weight: Vec<_> =
        rules.filter(|rule| rule.amount.body == Some(Body::Kilogram) && !rule.is_maximum()).collect();
    let computed =
        by_weight.iter().filter(|rule| matches!(calculate::compute(rule, &patient), Outcome::Sums(_))).count();
    let held_back: usize = dosing().filter(|p| p.quarantine.is_some()).map(|p| p.text.matches("/kg").count()).sum();
    let doubts: Vec<Doubt> = by_weight.iter().filter_map(|rule| rule.doubt).collect();
    let all = by_weight.len() + held_back;
    println!("computed: {computed} of {all} amounts per kg; quarantined: {held_back}; in doubt: {doubts:?}");
    assert!(computed * 5 >= all * 4);
}
