//! What a monograph forbids or limits for one patient.
//!
//! Its contraindications and precautions are read once into [`Statement`]s. `allergy`, `condition` and `population`
//! each hold some facts about the patient against them. `advice` reads the sections on pregnancy and breastfeeding.

mod advice;
mod allergy;
mod condition;
mod echo;
mod population;
mod statement;

use std::sync::Arc;

pub(super) use advice::Advice;
pub(super) use allergy::Allergen;
pub(super) use condition::is_bare as is_bare_condition;
pub use condition::{diseases_in, is_treated, without_diseases};
pub use echo::echoed;
pub use population::has_weak_kidneys;
pub(super) use statement::Statement;

use super::classes::Cue;
use super::{kidney, reading};
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::vocabulary::{Population, Section};
use crate::wording::review as words;

#[derive(Debug, Clone)]
pub struct Caution {
    pub kind: FindingKind,
    pub passage: Arc<Passage>,
    /// The sentences to quote.
    pub words: String,
    /// The fact about the patient that it bears on.
    pub about: String,
    /// The words say not to use the drug, whichever section they are in.
    pub bans: bool,
}

impl Caution {
    fn of(kind: FindingKind, statement: &Statement, about: &str) -> Self {
        let passage = Arc::clone(&statement.passage);
        Self {
            kind,
            passage,
            words: statement.text().to_owned(),
            about: about.to_owned(),
            bans: statement.line.has(Cue::Forbids),
        }
    }
}

/// The gravest first. A ban for these kidneys, or in pregnancy or breastfeeding, counts as a contraindication.
pub fn for_patient(formulary: &Formulary, drug: &Drug, patient: &Patient) -> Result<Vec<Caution>, PackError> {
    let mut found = by_subject(formulary, drug, patient)?;
    for caution in found.iter_mut().filter(|caution| caution.bans) {
        if matches!(caution.kind, FindingKind::Renal | FindingKind::Pregnancy | FindingKind::Breastfeeding) {
            caution.kind = FindingKind::Contraindication;
        }
    }
    found.sort_by_key(|caution| caution.kind);
    Ok(found)
}

/// From the contraindications, the precautions and the sections on pregnancy and breastfeeding.
pub(super) fn by_subject(formulary: &Formulary, drug: &Drug, patient: &Patient) -> Result<Vec<Caution>, PackError> {
    let is_plain_adult = patient.named.iter().all(|&named| named == Population::Adult)
        && Patient { named: Default::default(), ..patient.clone() }.is_unknown();
    if is_plain_adult {
        return Ok(Vec::new());
    }
    let patient = &*kidney::with_clearance(patient);
    let all = Statement::all_of(&drug.monograph).iter();
    let statements: Vec<_> = all.filter(|statement| drug.owns(&statement.passage)).collect();
    let mut found = Vec::new();
    for typed in &patient.allergies {
        found.extend(Allergen::read(formulary, typed)?.cautions(
            drug,
            &*reading::identity(formulary, drug)?,
            &statements,
        ));
    }
    for typed in &patient.conditions {
        found.extend(condition::cautions(drug, patient, typed, &statements));
    }
    use population::{age, breastfeeding, kidneys, liver, pregnancy};
    for check in [kidneys, liver, pregnancy, breastfeeding, age] {
        let cautioning = statements.iter().filter(|statement| statement.cautions());
        found.extend(cautioning.filter_map(|statement| check(patient, statement)));
    }
    if patient.is(Population::Pregnant) {
        found.extend(advice::cautions(
            drug,
            patient,
            Section::Pregnancy,
            FindingKind::Pregnancy,
            &words::pregnancy(patient),
        ));
    }
    if patient.is(Population::Breastfeeding) {
        let about = Population::Breastfeeding.title();
        found.extend(advice::cautions(drug, patient, Section::Breastfeeding, FindingKind::Breastfeeding, about));
    }
    found.sort_by_key(|caution| caution.kind);
    Ok(merged(found))
}

/// From the dosing section, for a reply that does not show it: bans on this age or weight, and rules for these kidneys.
pub fn in_dosage(drug: &Drug, patient: &Patient) -> Vec<Caution> {
    population::in_dosage(drug, &kidney::with_clearance(patient))
}

/// A sentence that bears on two facts is quoted once for each kind.
fn merged(all: Vec<Caution>) -> Vec<Caution> {
    let mut kept: Vec<Caution> = Vec::new();
    for caution in all {
        let is_same = |other: &&mut Caution| {
            other.kind == caution.kind && other.passage.id == caution.passage.id && other.words == caution.words
        };
        match kept.iter_mut().find(is_same) {
            Some(other) if other.about.contains(&caution.about) => {}
            Some(other) if caution.about.contains(&other.about) => other.about = caution.about,
            Some(other) => other.about = format!("{}, {}", other.about, caution.about),
            None => kept.push(caution),
        }
    }
    kept
}
