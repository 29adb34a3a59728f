//! Answers a question about a dose: the gate, then the rules that fit the patient.
//!
//! `selection` picks the passages by patient, route and use, `gate` asks for what that choice turns on, and `layout`
//! puts them in the order that a reader needs.

mod adjustment;
mod audience;
mod dialysis;
mod doubt;
mod gate;
mod gestation;
mod layout;
mod maintenance;
mod regimen;
mod selection;
#[cfg(test)]
mod tests;
mod topic;
mod wants;

use std::sync::Arc;

pub use adjustment::disease_limits;
pub use audience::audience;
pub use dialysis::is_for_another_dialysis;
pub use regimen::ask_once_a_day;
use selection::{Selection, has, is_general};
pub use topic::names_a_disease;
pub(super) use topic::{Topic, is_for_the_use};
pub(super) use wants::Traits;

use super::{calculate, cautions, kidney};
use crate::answer::{Draft, Question};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Monograph, Passage};
use crate::patient::Patient;
use crate::reply::LookupStatus;
use crate::understand::Frame;
use crate::vocabulary::{Route, Section};
use crate::wording::dose as wording;

/// On `Err` the draft is untouched.
pub fn answer(draft: &mut Draft, drug: &Drug, frame: &Frame) -> Result<(), Question> {
    let status = if drug.section(Section::Dosage).next().is_none() {
        draft.note(wording::no_section(&drug.named.name));
        LookupStatus::SectionMissing
    } else if frame.survey {
        layout::survey(draft, drug)
    } else {
        let patient = kidney::with_clearance(&frame.patient);
        let selection = Selection::of(drug, frame, &patient);
        let question = gate::question(drug, frame, &selection);
        if let Some(mut question) = question.or_else(|| calculate::missing_input(&selection.shown(), frame)) {
            if !question.quick_replies.contains(&wording::whole_section()) {
                question.quick_replies.push(wording::whole_section());
            }
            return Err(question);
        }
        layout::write(draft, drug, frame, &selection)
    };
    draft.looked_up(&drug.named.id, Some(Section::Dosage), status);
    Ok(())
}

/// The dosing passages that can apply to this patient by any of these routes, in the book's order.
pub fn fitting(drug: &Drug, patient: &Patient, routes: &[Route]) -> Vec<Arc<Passage>> {
    let patient = kidney::with_clearance(patient);
    let fits = |passage: &&Arc<Passage>| {
        passage.scope.fits(&patient) != Fit::No
            && goes_by(passage, routes)
            && !is_for_another_dialysis(passage, &patient)
    };
    drug.section(Section::Dosage).filter(fits).cloned().collect()
}

/// What a dose reply opens with for this patient's clearance: its bands, or the table that cannot be read.
pub fn renal_bands(drug: &Drug, patient: &Patient) -> Vec<Arc<Passage>> {
    let patient = kidney::with_clearance(patient);
    let Some(clearance) = patient.clearance else { return Vec::new() };
    let is_weak = cautions::has_weak_kidneys(&patient);
    let frame = Frame { patient: patient.into_owned(), ..Frame::default() };
    let selection = Selection::of(drug, &frame, &frame.patient);
    let is_theirs = |passage: &&Arc<Passage>| {
        let scope = &passage.scope;
        let holds = match scope.clearance {
            // An open band for sound kidneys changes nothing.
            Some(band) => band.holds(clearance) && (is_weak || band.high.is_some()),
            None if scope.dialysis => frame.patient.dialysis,
            None => is_weak && scope.is_renal() && passage.quarantine.is_some(),
        };
        holds && !selection.traits(passage).is_beside_a_drug
    };
    selection.limits.iter().chain(&selection.adjustments).copied().filter(is_theirs).cloned().collect()
}

/// The drug without the doses that the question rules out: another disease's, or an operation's.
pub fn narrowed(drug: &Drug, frame: &Frame) -> Drug {
    let selection = Selection::of(drug, frame, &kidney::with_clearance(&frame.patient));
    let shown = selection.shown();
    let is_ruled_out = |passage: &Passage| {
        let is_for_another_use = selection.by_topic && !is_general(passage) && !passage.scope.is_special();
        is_for_another_use || selection.traits(passage).is_for_a_setting
    };
    let counts = |passage: &&Arc<Passage>| has(shown.iter(), passage) || !is_ruled_out(passage);
    let Monograph { id, name, members, .. } = &*drug.monograph;
    let monograph = Monograph {
        id: id.clone(),
        name: name.clone(),
        members: members.clone(),
        passages: drug.section(Section::Dosage).filter(counts).cloned().collect(),
        search: Default::default(),
        clinical: Default::default(),
    };
    Drug { named: drug.named.clone(), monograph: Arc::new(monograph) }
}

/// It names one of the routes, or none at all.
fn goes_by(passage: &Passage, routes: &[Route]) -> bool {
    let named = &passage.scope.routes;
    routes.is_empty() || named.is_empty() || named.iter().any(|route| routes.contains(route))
}
