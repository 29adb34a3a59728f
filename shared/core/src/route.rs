//! Decides what to do with a settled frame. The first row that matches wins.

use crate::answer::Question;
use crate::clinical::{pairs, review};
use crate::conversation::{Link, Settled};
use crate::formulary::{Formulary, PackError};
use crate::reply::{QuickReply, Reason};
use crate::understand::{Cue, Frame, Reading, UnknownDrug};
use crate::vocabulary::TurnType;
use crate::wording::turn as say;

/// A turn that names more drugs is a prescription, or no question at all.
const MOST_DRUGS: usize = 10;

#[derive(Debug, Clone, PartialEq)]
pub enum Step {
    Ask(Question),
    Refuse(Reason, String),
    Smalltalk,
    Answer(Task),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Task {
    Urgent,
    Review,
    Symptom,
    Pairs,
    Lookup,
}

pub fn route(formulary: &Formulary, message: &str, reading: &Reading, settled: &Settled) -> Result<Step, PackError> {
    let frame = &settled.frame;
    let is = |turn_type| frame.turn_type == Some(turn_type);
    // A fact that may ban the drug does not wait for another drug's spelling.
    let tells_a_fact = settled.link == Link::Tells && !reading.frame.patient.is_unknown();
    let may_be_a_prescription =
        reading.frame.names() > 1 || message.contains('\n') || review::has_running_numbers(message);
    Ok(
        if may_be_a_prescription
            && frame.emergency.is_none()
            && review::looks_like_prescription(formulary, message)
            && !reading.is_about_an_animal()
        {
            Step::Answer(Task::Review)
        } else if is(TurnType::OutOfScope) {
            Step::Refuse(Reason::OutOfScope, say::out_of_scope(reading.is_about_an_animal()).into())
        } else if frame.emergency.is_some() || is(TurnType::Urgent) {
            Step::Answer(Task::Urgent)
        } else if settled.link == Link::Stray {
            ask(Reason::ConfirmWithoutContext, say::NOTHING_PENDING)
        } else if is(TurnType::Smalltalk) && !frame.names_a_drug() {
            Step::Smalltalk
        } else if frame.names() - frame.recalled.len() > MOST_DRUGS {
            ask(Reason::NeedsMoreInfo, say::too_many_drugs(MOST_DRUGS))
        } else if is(TurnType::SymptomToDrug) && reading.cues.has(Cue::WhichDrug) && reading.asks_for_a_cause() {
            ask(Reason::NoDrug, say::NO_SEARCH_BY_EFFECT)
        } else if frame.drugs.is_empty() {
            without_a_monograph(formulary, frame)?
        } else if let Some(question) = doubt_about_the_patient(reading, frame) {
            question
        } else if let Some(unknown) = doubt_about_the_pair(frame).filter(|_| !tells_a_fact) {
            Step::Ask(which_name(unknown))
        } else if is_a_pairing(frame) {
            Step::Answer(Task::Pairs)
        } else {
            Step::Answer(Task::Lookup)
        },
    )
}

fn ask(reason: Reason, text: impl Into<String>) -> Step {
    Step::Ask(Question { reason, text: text.into(), quick_replies: Vec::new() })
}

fn without_a_monograph(formulary: &Formulary, frame: &Frame) -> Result<Step, PackError> {
    let has_ingredients = frame.unknown_drugs.iter().any(|unknown| !unknown.ingredients.is_empty());
    let is_checkable = is_a_pairing(frame) && (has_ingredients || pairs::is_listed(formulary, frame)?);
    let is_a_symptom = frame.turn_type == Some(TurnType::SymptomToDrug);
    Ok(match frame.unknown_drugs.iter().find(|unknown| !unknown.candidates.is_empty()) {
        _ if is_checkable => Step::Answer(Task::Pairs),
        Some(unknown) => Step::Ask(which_name(unknown)),
        None if frame.names_a_drug() => {
            Step::Refuse(Reason::DrugNotInFormulary, say::not_in_formulary(&frame.unknown_drugs))
        }
        None if is_a_symptom && frame.complaint().is_empty() => ask(Reason::NoIndication, say::WHICH_DISEASE),
        None if is_a_symptom => Step::Answer(Task::Symptom),
        None => ask(Reason::NoDrug, say::WHICH_DRUG),
    })
}

fn which_name(unknown: &UnknownDrug) -> Question {
    let reason = if unknown.ambiguous { Reason::AmbiguousDrug } else { Reason::DidYouMean };
    Question {
        reason,
        text: say::which_name(unknown),
        quick_replies: unknown.candidates.iter().map(QuickReply::saying).collect(),
    }
}

fn doubt_about_the_patient(reading: &Reading, frame: &Frame) -> Option<Step> {
    let turns_on_the_patient = frame.asks_a_dose() || frame.suitability;
    if turns_on_the_patient && reading.several_patients && reading.frame.patient.has_figures() {
        Some(ask(Reason::NeedsMoreInfo, say::ONE_PATIENT_AT_A_TIME))
    } else if let Some(results) =
        frame.patient.creatinine.zip(frame.other_creatinine()).filter(|_| turns_on_the_patient)
    {
        let results = <[_; 2]>::from(results).map(say::creatinine_result);
        let (text, quick_replies) = (say::which_creatinine(&results), results.iter().map(QuickReply::saying).collect());
        Some(Step::Ask(Question { reason: Reason::NeedsMoreInfo, text, quick_replies }))
    } else {
        let is_implausible = turns_on_the_patient && !frame.patient.is_plausible();
        is_implausible.then(|| ask(Reason::ImplausiblePatient, say::implausible(&frame.patient)))
    }
}

/// With one of two names a slip, the only pair can't be checked, and "not mentioned" would mislead.
fn doubt_about_the_pair(frame: &Frame) -> Option<&UnknownDrug> {
    let is_the_only_pair = is_a_pairing(frame) && frame.names() - frame.recalled.len() == 2;
    frame.unknown_drugs.iter().find(|unknown| is_the_only_pair && !unknown.candidates.is_empty())
}

fn is_a_pairing(frame: &Frame) -> bool {
    let asks_of_each = frame.compare || !frame.sections.is_empty() || frame.asks_a_point();
    frame.names() > 1 && (frame.together || !frame.taken.is_empty() || !asks_of_each)
}
