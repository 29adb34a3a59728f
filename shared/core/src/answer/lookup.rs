//! Answers a question about drugs, one at a time: an overview, a dose, a point, or whole sections.

use super::narrow::Search;
use super::{Draft, Question, Sources, sections, suitability};
use crate::clinical::dose;
use crate::formulary::search::Query;
use crate::formulary::{Drug, DrugRef, PackError};
use crate::reply::{LookupStatus, Reason};
use crate::understand::Frame;
use crate::vocabulary::Section;
use crate::wording::lookup as say;

const MOST_ASKED: [Section; 6] = [
    Section::Dosage,
    Section::Indications,
    Section::Contraindications,
    Section::Precautions,
    Section::AdverseEffects,
    Section::Interactions,
];

type Outcome = Result<Result<Reason, Question>, PackError>;

pub fn answer(draft: &mut Draft, sources: Sources, drugs: &[DrugRef], frame: &Frame) -> Outcome {
    let mut reasons = Vec::new();
    for named in drugs {
        match of_one(draft, sources, &sources.formulary.drug(named)?, frame)? {
            Ok(reason) => reasons.push(reason),
            Err(question) => return Ok(Err(question)),
        }
    }
    let best = reasons.iter().find(|reason| **reason == Reason::Quoted).or(reasons.first());
    Ok(Ok(best.copied().unwrap_or(Reason::DrugNotInFormulary)))
}

fn of_one(draft: &mut Draft, sources: Sources, drug: &Drug, frame: &Frame) -> Outcome {
    let query = Query::new(&frame.topic);
    let search = Search { sources, drug, frame, query: &query };
    if frame.sections.is_empty() || (frame.suitability && !query.asks_a_point()) {
        return unsectioned(draft, &search);
    }
    let (mut found, cited) = (false, draft.citations.len());
    let mut is_led = false;
    for &section in &frame.sections {
        found |= match section {
            Section::Dosage if drug.section(section).next().is_some() => match dosed(draft, &search)? {
                Ok(()) => true,
                Err(question) => return Ok(Err(question)),
            },
            _ => sections::answer(draft, &search, section, &mut is_led)?,
        };
    }
    Ok(Ok(match found {
        false => Reason::SectionNotInMonograph,
        true if draft.citations.len() == cited => Reason::EvidenceInsufficient,
        true => Reason::Quoted,
    }))
}

fn unsectioned(draft: &mut Draft, search: &Search) -> Outcome {
    let Search { sources, drug, frame, query } = *search;
    if frame.suitability && !query.asks_a_point() {
        suitability::answer(draft, search)?;
        return Ok(Ok(Reason::Quoted));
    }
    if query.is_empty() {
        sections::overview(draft, sources.formulary, drug)?;
        return Ok(Ok(Reason::Quoted));
    }
    let hits = search.best(&frame.hints);
    if !hits.is_empty() {
        suitability::warn(draft, sources.formulary, drug, frame)?;
        search.quote(draft, &hits)?;
        return Ok(Ok(Reason::Quoted));
    }
    let likely = frame.hints.first().or(query.likely_sections().next().and_then(<[_]>::first)).copied();
    let related = search.related();
    let Some(section) = likely else {
        if related.is_empty() {
            let quick_replies = MOST_ASKED.iter().map(|section| say::ask_section(&drug.named, *section)).collect();
            return Ok(Err(Question {
                reason: Reason::MissingAttribute,
                text: say::which_attribute(&drug.named),
                quick_replies,
            }));
        }
        search.quote_related(draft, &related)?;
        return Ok(Ok(Reason::Quoted));
    };
    draft.note(say::not_mentioned(&drug.named, &frame.topic));
    draft.looked_up(&drug.named.id, Some(section), LookupStatus::NotFound);
    // These read well whole, and the reader may know the answer under other words.
    let is_worth_showing = matches!(
        section,
        Section::AdverseEffects
            | Section::AdverseEffectCare
            | Section::Indications
            | Section::Storage
            | Section::Interactions
    );
    if is_worth_showing && drug.section(section).next().is_some() {
        sections::whole(draft, sources.formulary, drug, section)?;
        return Ok(Ok(Reason::Quoted));
    }
    draft.note(say::READ_THE_SECTION);
    draft.offer(say::whole_section(&drug.named, section));
    Ok(Ok(Reason::EvidenceInsufficient))
}

/// What forbids the drug, then the dose, then what asks for care. A point asked beside the dose waits for no gate.
fn dosed(draft: &mut Draft, search: &Search) -> Result<Result<(), Question>, PackError> {
    let Search { sources, drug, frame, query } = *search;
    let mut hits = if query.asks_a_point() { search.best(&[]) } else { Vec::new() };
    sections::open(draft, sources.formulary, drug, Section::Dosage)?;
    let (bans, cares) = suitability::cautions(sources.formulary, drug, frame)?;
    suitability::quote_cautions(draft, drug, &bans);
    if frame.wants_a_duration && hits.is_empty() {
        hits = search.durations();
        // A disease has its own course, in its own rule.
        if query.term_bits() == 0 {
            search.quote(draft, &hits)?;
            sections::open(draft, sources.formulary, drug, Section::Dosage)?;
        }
    }
    let without_points = Frame { topic: Query::without_points(&frame.topic), ..frame.clone() };
    match dose::answer(draft, drug, &without_points) {
        Ok(()) => {}
        Err(question) if hits.is_empty() && bans.is_empty() => return Ok(Err(question)),
        Err(question) if hits.is_empty() => {
            let text = format!("{} {}", say::has_a_ban(&drug.named, &bans[0].about), question.text);
            return Ok(Err(Question { text, ..question }));
        }
        Err(question) => {
            draft.note(question.text);
            question.quick_replies.into_iter().for_each(|quick_reply| draft.offer(quick_reply));
        }
    }
    search.quote(draft, &hits)?;
    if !cares.is_empty() {
        draft.heading(say::heading(&drug.named, say::FOR_THIS_PATIENT));
        suitability::quote_cautions(draft, drug, &cares);
    }
    Ok(Ok(()))
}
