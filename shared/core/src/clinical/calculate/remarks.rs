//! What a sum still needs, and what the sums leave out.

use std::sync::{Arc, LazyLock};

use super::rules_for;
use crate::answer::{Draft, Question};
use crate::clinical::dose::is_for_another_dialysis;
use crate::clinical::kidney;
use crate::clinical::rule::{Doubt, Rule};
use crate::formulary::{Drug, Passage};
use crate::patient::{IMPAIRED_CLEARANCE, Patient};
use crate::quantity::Body;
use crate::reply::{BlockKind, CalculationKind, Reason};
use crate::text::lexicon_rows;
use crate::understand::Frame;
use crate::vocabulary::{Population, Section};
use crate::wording::calculation::{self as words, Input};

static IDEAL_WEIGHT: LazyLock<Vec<&str>> = LazyLock::new(|| {
    lexicon_rows(include_str!("../../../lexicon/ideal_weight.txt")).flat_map(|(_, phrases)| phrases).collect()
});

/// Asks for what a sum needs, when the user has described a patient and no dose can be given without it.
/// A question about adults in general gets the rule, and [`remarks`] says what a sum would need.
pub fn missing_input(shown: &[Arc<Passage>], frame: &Frame) -> Option<Question> {
    let patient = &frame.patient;
    let by_clearance = shown.iter().any(|passage| passage.scope.clearance.is_some());
    let mut missing = if by_clearance { kidney::missing(patient) } else { Vec::new() };
    let is_described = patient.age_months.is_some() || patient.weight_kg.is_some() || patient.sex.is_some();
    if is_described && shown.iter().all(|passage| passage.quarantine.is_none()) {
        let needs: Vec<_> = doses(shown, frame).map(|rule| lacking(rule, patient)).collect();
        let least = needs.into_iter().min_by_key(Vec::len).unwrap_or_default();
        missing.extend(least.into_iter().filter(|input| !missing.contains(input)).collect::<Vec<_>>());
    }
    let text = (!missing.is_empty()).then(|| words::ask_for(&missing))?;
    Some(Question { reason: Reason::NeedsMoreInfo, text, quick_replies: Vec::new() })
}

/// Says what the sums of the passages that were shown leave out.
pub fn remarks(draft: &mut Draft, drug: &Drug, shown: &[Arc<Passage>], frame: &Frame) {
    let patient = &frame.patient;
    if let Some(missing) = doses(shown, frame).map(|rule| lacking(rule, patient)).max_by_key(Vec::len)
        && !missing.is_empty()
    {
        draft.note(words::would_need(&missing));
    }
    let unread =
        |rule: &Rule| rule.amount.body.is_some() && !rule.is_maximum() && rule.doubt.is_some_and(Doubt::is_of_a_dose);
    if patient.weight_kg.is_some() && shown.iter().any(|passage| passage.rules.iter().any(unread)) {
        draft.note(words::NOT_COMPUTED);
    }
    if shown.iter().any(|passage| passage.scope.gestation.is_some()) && patient.is(Population::Child) {
        draft.note(words::BY_GESTATION);
    }
    let by_weight = doses(shown, frame).any(|rule| rule.amount.body == Some(Body::Kilogram));
    if by_weight && draft.calculations.iter().any(|sum| sum.kind == CalculationKind::Dose) {
        quote_after(draft, drug, words::BY_IDEAL_WEIGHT, names_ideal_weight);
    }
    if patient.dialysis {
        quote_after(draft, drug, words::BY_DIALYSIS, |passage| {
            passage.scope.dialysis && !is_for_another_dialysis(passage, patient)
        });
    }
}

/// The patient's kidneys are weak, the monograph speaks of that, and this passage does not.
pub(super) fn needs_renal_change(drug: &Drug, passage: &Passage, patient: &Patient) -> bool {
    let is_weak =
        patient.clearance.map_or(patient.is(Population::Renal), |clearance| clearance < IMPAIRED_CLEARANCE.into());
    (is_weak || patient.dialysis)
        && !passage.scope.is_renal()
        && drug.section(Section::Dosage).any(|p| p.scope.is_renal())
}

fn doses<'a>(shown: &'a [Arc<Passage>], frame: &'a Frame) -> impl Iterator<Item = &'a Rule> {
    shown.iter().flat_map(|passage| rules_for(passage, &frame.patient, &frame.routes)).filter(|rule| !rule.is_maximum())
}

fn lacking(rule: &Rule, patient: &Patient) -> Vec<Input> {
    let weight = rule.amount.body.is_some() && patient.weight_kg.is_none();
    let height = rule.amount.body == Some(Body::SquareMetre) && patient.height_cm.is_none();
    weight.then_some(Input::Weight).into_iter().chain(height.then_some(Input::Height)).collect()
}

fn names_ideal_weight(passage: &Passage) -> bool {
    IDEAL_WEIGHT.iter().any(|phrase| passage.text.contains(phrase))
}

/// Says `remark` if any dosing passage is `wanted`, and quotes those that the reply does not have yet.
fn quote_after(draft: &mut Draft, drug: &Drug, remark: &str, wanted: impl Fn(&Passage) -> bool) {
    let found: Vec<_> = drug.section(Section::Dosage).filter(|passage| wanted(passage)).collect();
    if !found.is_empty() {
        draft.note(remark);
    }
    for passage in found {
        if draft.citations.iter().all(|citation| citation.chunk_id != passage.id) {
            draft.quote(BlockKind::Quote, drug, passage);
        }
    }
}
