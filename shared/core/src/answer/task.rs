//! Carries out a routed task in the book's own words.

use std::borrow::Cow;

use super::{Draft, Question, giving, leftover, lookup, symptom, typed_dose, urgent};
use crate::clinical::review::ReviewError;
use crate::clinical::{calculate, dose, pairs, review};
use crate::formulary::{DrugRef, Formulary, PackError};
use crate::ports::SemanticHit;
use crate::reply::{BlockKind, CalculationKind, Decision, LookupStatus, QuickReply, Reason};
use crate::route::Task;
use crate::text::tokenize;
use crate::understand::{Emergency, Frame};
use crate::vocabulary::{Population, Section, TurnType};
use crate::wording;

#[derive(Debug, Clone, Copy)]
pub struct Sources<'a> {
    pub formulary: &'a Formulary,
    /// What search by meaning found, best first.
    pub related: &'a [SemanticHit],
}

/// A reply, but for what the conversation adds to it.
#[derive(Debug, Clone)]
pub struct Answered {
    pub reason: Reason,
    pub turn_type: TurnType,
    pub draft: Draft,
    pub drugs: Vec<DrugRef>,
    pub unknown_drugs: Vec<String>,
    /// A second, wider search was needed.
    pub refined: bool,
}

impl Answered {
    pub fn new(reason: Reason, frame: &Frame, draft: Draft) -> Self {
        let turn_type = match frame.turn_type {
            Some(settled @ (TurnType::OutOfScope | TurnType::Smalltalk | TurnType::SymptomToDrug)) => settled,
            _ if frame.asks_a_dose() && !frame.survey => TurnType::DosingCalc,
            _ => TurnType::DrugAttribute,
        };
        let drugs = if reason == Reason::OutOfScope { Vec::new() } else { frame.drugs.clone() };
        let unknown_drugs = frame.unknown_drugs.iter().map(|unknown| unknown.typed.clone()).collect();
        Self { reason, turn_type, draft, drugs, unknown_drugs, refined: false }
    }

    /// A reply in the assistant's own words alone.
    pub fn saying(reason: Reason, frame: &Frame, text: impl Into<String>) -> Self {
        let mut draft = Draft::default();
        draft.note(text);
        frame.unknown_drugs.iter().for_each(|unknown| draft.looked_up(&unknown.typed, None, LookupStatus::UnknownDrug));
        Self::new(reason, frame, draft)
    }

    pub fn asking(question: Question, frame: &Frame) -> Self {
        let mut answered = Self::saying(question.reason, frame, question.text);
        answered.draft.quick_replies = question.quick_replies;
        answered
    }
}

pub fn carry_out(task: Task, sources: Sources, message: &str, frame: &Frame) -> Result<Answered, PackError> {
    let frame = &*without_a_vaccines_route(message, frame);
    let mut answered = match task {
        Task::Urgent => {
            return with_the_arrest_sum(urgent::answer(sources.formulary, frame)?, sources.formulary, frame);
        }
        Task::Review => reviewed(sources.formulary, message, frame)?,
        Task::Symptom => symptom::answer(sources, frame)?,
        Task::Pairs => paired(sources, message, frame)?,
        Task::Lookup => looked_up(sources, message, frame)?,
    };
    let draft = &mut answered.draft;
    if matches!(task, Task::Pairs | Task::Lookup) && frame.asks_a_dose() {
        leftover::account(draft, sources.formulary, message, frame)?;
    }
    let is_computed = draft.calculations.iter().any(|sum| sum.kind != CalculationKind::Clearance);
    if draft.lacks_pages {
        draft.note(wording::lookup::NO_PAGES);
    }
    answered.reason = match answered.reason {
        reason if reason.decision() == Decision::Clarify => reason,
        _ if draft.lacks_pages && draft.citations.is_empty() => Reason::MissingPrintedPageProvenance,
        _ if draft.needs_quarantined() => Reason::QuarantinedContent,
        Reason::Quoted if is_computed => Reason::Calculated,
        reason => reason,
    };
    Ok(answered)
}

/// "Tiêm vắc xin" does not say how the drug is given.
fn without_a_vaccines_route<'f>(message: &str, frame: &'f Frame) -> Cow<'f, Frame> {
    let mut frame = Cow::Borrowed(frame);
    if frame.routes.len() > 1 && !frame.drugs.iter().any(|drug| drug.id.starts_with("vac")) {
        let tokens = tokenize(message);
        let mut objects = tokens.windows(2).filter(|pair| pair[0].is("tiem")).map(|pair| &pair[1]).peekable();
        if objects.peek().is_some() && objects.all(|it| it.folded.starts_with("vac") || it.is_any(&["phong", "ngua"])) {
            frame.to_mut().routes.clear();
        }
    }
    frame
}

/// Nobody has time for a child's sum in an arrest, so it stands above the quotes.
fn with_the_arrest_sum(mut answered: Answered, formulary: &Formulary, frame: &Frame) -> Result<Answered, PackError> {
    let is_a_child = frame.patient.is(Population::Child) && !frame.patient.is(Population::Newborn);
    let is_due = frame.emergency == Some(Emergency::CardiacArrest) && is_a_child && frame.patient.weight_kg.is_some();
    let Some(named) = answered.drugs.first().filter(|_| is_due) else { return Ok(answered) };
    let (drug, draft) = (formulary.drug(named)?, &mut answered.draft);
    let (written, bare) = (draft.blocks.len(), Frame { patient: frame.patient.clone(), ..Frame::default() });
    let Some(place) = draft.blocks.iter().position(|block| block.kind == BlockKind::Quote) else { return Ok(answered) };
    for passage in dose::fitting(&drug, &frame.patient, &[]) {
        if passage.scope.is_for_children_only() && draft.shows(&passage, &passage.text) {
            calculate::show(draft, &drug, &passage, &bare);
        }
    }
    draft.blocks[place..].rotate_left(written - place);
    Ok(answered)
}

fn reviewed(formulary: &Formulary, message: &str, frame: &Frame) -> Result<Answered, PackError> {
    let mut draft = Draft::default();
    match review::answer(&mut draft, formulary, message, &frame.patient) {
        Ok((reason, drugs, unknown_drugs)) => {
            Ok(Answered { reason, turn_type: TurnType::Interaction, draft, drugs, unknown_drugs, refined: false })
        }
        Err(ReviewError::Pack(error)) => Err(error),
        Err(ReviewError::Invalid(_)) => {
            let text = wording::turn::too_many_drugs(crate::request::MAX_PRESCRIPTION_DRUGS);
            Ok(Answered::saying(Reason::NeedsMoreInfo, frame, text))
        }
    }
}

fn looked_up(sources: Sources, message: &str, frame: &Frame) -> Result<Answered, PackError> {
    let mut draft = Draft::default();
    giving::open(&mut draft, sources.formulary, message, frame)?;
    let opening = (!draft.citations.is_empty()).then(|| draft.clone());
    typed_dose::warn_in_passing(&mut draft, sources.formulary, frame)?;
    let reason = match (lookup::answer(&mut draft, sources, &frame.drugs, frame)?, opening) {
        (Ok(Reason::EvidenceInsufficient | Reason::SectionNotInMonograph), Some(_)) => Reason::Quoted,
        (Ok(reason), _) => reason,
        (Err(question), opening) => return Ok(asked_after(opening, question, frame)),
    };
    report_unknown_drugs(&mut draft, frame);
    let mut answered = Answered::new(reason, frame, draft);
    if answered.draft.mode == crate::reply::AnswerMode::Overview {
        answered.turn_type = TurnType::DrugOverview;
    }
    Ok(answered)
}

/// A ban on the route waits for no question back.
fn asked_after(opening: Option<Draft>, question: Question, frame: &Frame) -> Answered {
    let mut answered = asked_beside_unknown_drugs(question, frame);
    if let Some(mut draft) = opening.filter(|draft| !draft.citations.is_empty()) {
        draft.blocks.append(&mut answered.draft.blocks);
        draft.lookups.append(&mut answered.draft.lookups);
        draft.quick_replies = answered.draft.quick_replies;
        answered.draft = draft;
    }
    answered
}

fn asked_beside_unknown_drugs(question: Question, frame: &Frame) -> Answered {
    let mut answered = Answered::asking(question, frame);
    let certain = frame.unknown_drugs.iter().filter(|unknown| unknown.candidates.is_empty());
    certain.for_each(|unknown| answered.draft.note(wording::turn::unknown_drug(unknown)));
    answered
}

/// They go near the top, where a long section can't bury them.
pub(super) fn report_unknown_drugs(draft: &mut Draft, frame: &Frame) {
    for unknown in &frame.unknown_drugs {
        draft.note(wording::turn::unknown_drug(unknown));
        let start = draft.blocks.iter().take_while(|block| block.kind == BlockKind::Urgent).count();
        draft.blocks[start..].rotate_right(1);
        draft.looked_up(&unknown.typed, None, LookupStatus::UnknownDrug);
        unknown.candidates.iter().for_each(|name| draft.offer(QuickReply::saying(name)));
    }
}

/// The pairs, and whatever else is asked of the drugs that the patient does not take yet.
fn paired(sources: Sources, message: &str, frame: &Frame) -> Result<Answered, PackError> {
    let mut rest = frame.clone();
    rest.sections.retain(|section| !matches!(section, Section::Interactions | Section::Incompatibilities));
    let is_new = |drug: &&DrugRef| !frame.taken.contains(&drug.id);
    let asked: Vec<_> = frame.drugs.iter().filter(is_new).cloned().collect();
    let mut draft = Draft::default();
    giving::open(&mut draft, sources.formulary, message, frame)?;
    let opening = Some(draft.clone());
    typed_dose::warn_in_passing(&mut draft, sources.formulary, frame)?;
    let mut reason = pairs::answer(&mut draft, sources.formulary, frame)?;
    if !rest.sections.is_empty() {
        // With all of them taken already, the question is about them all.
        let all_taken = frame.taken.len() >= frame.names();
        match lookup::answer(&mut draft, sources, if all_taken { &frame.drugs } else { &asked }, &rest)? {
            Ok(Reason::Quoted) => reason = Reason::Quoted,
            Ok(_) => {}
            Err(question) => return Ok(asked_after(opening, question, frame)),
        }
    } else if frame.patient.is(Population::Pregnant) || frame.patient.is(Population::Breastfeeding) {
        let each = Frame { suitability: true, topic: String::new(), ..rest };
        if let Ok(Reason::Quoted) = lookup::answer(&mut draft, sources, &frame.drugs, &each)? {
            reason = Reason::Quoted;
        }
    } else if !frame.patient.is_unknown() {
        for named in &frame.drugs {
            super::suitability::warn(&mut draft, sources.formulary, &sources.formulary.drug(named)?, frame)?;
        }
    }
    let names = frame.unknown_drugs.iter().flat_map(|unknown| &unknown.candidates);
    names.for_each(|name| draft.offer(QuickReply::saying(name)));
    Ok(Answered { turn_type: TurnType::Interaction, ..Answered::new(reason, frame, draft) })
}
