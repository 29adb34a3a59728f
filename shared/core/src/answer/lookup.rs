//! Answers a question about drugs, one at a time: an overview, a dose, a point, or whole sections.

use super::narrow::Search;
use super::{Draft, Question, Sources, dosed, sections, suitability};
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
            Section::Dosage if drug.section(section).next().is_some() => match dosed::answer(draft, &search)? {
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
    if let Some(section) = search.section_to_read_whole(&hits) {
        suitability::warn(draft, sources.formulary, drug, frame)?;
        sections::in_place_of_sentences(draft, search, section)?;
        return Ok(Ok(Reason::Quoted));
    }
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
