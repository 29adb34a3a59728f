//! Answers a question about a dose: the gate, then the rules that fit the patient.

use std::sync::Arc;

use crate::answer::{Draft, Question};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage};
use crate::patient::Patient;
use crate::reply::BlockKind;
use crate::understand::Frame;
use crate::vocabulary::{Route, Section};

/// On `Err` the draft is untouched.
pub fn answer(draft: &mut Draft, drug: &Drug, frame: &Frame) -> Result<(), Question> {
    for passage in fitting(drug, &frame.patient, &frame.routes) {
        draft.quote(BlockKind::Dose, drug, &passage);
    }
    Ok(())
}

/// The dosing passages that can apply to this patient by any of these routes, in the book's order.
pub fn fitting(drug: &Drug, patient: &Patient, routes: &[Route]) -> Vec<Arc<Passage>> {
    let by_route = |given: &[Route]| routes.is_empty() || given.is_empty() || given.iter().any(|r| routes.contains(r));
    let fits = |passage: &&Arc<Passage>| passage.scope.fits(patient) != Fit::No && by_route(&passage.scope.routes);
    drug.section(Section::Dosage).filter(fits).cloned().collect()
}

/// Whom a passage's amounts are for, in words. None when it states no amount.
pub fn audience(passage: &Passage) -> Option<String> {
    passage.scope.populations.first().map(|population| population.title().to_owned())
}
