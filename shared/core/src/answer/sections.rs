//! Quotes whole sections.

use super::narrow::Search;
use super::{Draft, excerpt, suitability};
use crate::formulary::search::{Hit, Query, rank};
use crate::formulary::{Drug, Formulary, PackError};
use crate::reply::{AnswerMode, BlockKind, LookupStatus};
use crate::vocabulary::Section;
use crate::wording::lookup as say;

const OVERVIEW: [Section; 4] = [Section::Class, Section::Indications, Section::Contraindications, Section::Forms];
/// In bytes. A section this short is read at a glance, so nothing is lifted out of it.
const SHORT: usize = 900;

/// The section's heading, and the hospital's notices on it.
pub fn open(draft: &mut Draft, formulary: &Formulary, drug: &Drug, section: Section) -> Result<(), PackError> {
    draft.go_under(say::heading(&drug.named, section.title()));
    for notice in formulary.notices(&drug.named.id, section)? {
        if !draft.blocks.iter().any(|block| block.text == notice.text) {
            draft.push(BlockKind::HospitalNotice, say::hospital_notice(notice), &notice.text, Vec::new());
        }
    }
    Ok(())
}

/// Every passage of the section that the draft does not show whole yet.
pub fn whole(draft: &mut Draft, formulary: &Formulary, drug: &Drug, section: Section) -> Result<(), PackError> {
    let rest: Vec<_> = drug.section(section).filter_map(|it| Some((it, excerpt::unshown(draft, it)?))).collect();
    if !rest.is_empty() {
        open(draft, formulary, drug, section)?;
    }
    for (passage, words) in rest {
        draft.quote_part(BlockKind::Quote, drug, passage, &words);
    }
    let is_whole = drug.section(section).all(|passage| passage.quarantine.is_none());
    draft.looked_up(
        &drug.named.id,
        Some(section),
        if is_whole { LookupStatus::Answered } else { LookupStatus::Quarantined },
    );
    Ok(())
}

/// A section that was asked for by name, led by the sentences on the topic. False when the monograph lacks it.
///
/// `is_led` says that an earlier section of this answer has had those sentences.
pub fn answer(draft: &mut Draft, search: &Search, section: Section, is_led: &mut bool) -> Result<bool, PackError> {
    let Search { sources, drug, frame, query } = *search;
    let size: usize = drug.section(section).map(|passage| passage.text.len()).sum();
    if size == 0 {
        missing(draft, drug, section);
        return Ok(false);
    }
    if section == Section::Overdose {
        open(draft, sources.formulary, drug, section)?;
        draft.note(say::IF_IT_IS_HAPPENING);
    }
    if matches!(section, Section::Contraindications | Section::Precautions) && !*is_led && size > SHORT {
        suitability::warn(draft, sources.formulary, drug, frame)?;
    }
    let is_narrow = !query.is_empty() && !frame.survey && !std::mem::replace(is_led, true);
    let mut hits = if is_narrow { search.best(&frame.sections) } else { Vec::new() };
    // Only a point or a side effect may be answered outside the section that was asked for.
    let may_lie_elsewhere = query.asks_a_point()
        || matches!(section, Section::AdverseEffects | Section::AdverseEffectCare | Section::Interactions);
    hits.retain(|hit| may_lie_elsewhere || frame.sections.contains(&hit.passage.section));
    let is_at_a_glance = size <= SHORT && hits.first().is_none_or(|hit| hit.passage.section == section);
    if is_narrow && hits.is_empty() && section == Section::Interactions {
        draft.note(say::not_mentioned(&drug.named, &frame.topic));
    }
    if !is_at_a_glance && !hits.is_empty() {
        search.quote(draft, &hits)?;
        // One item of these lists stands by itself. A contraindication or a precaution is read with the others.
        let is_an_item = matches!(section, Section::AdverseEffects | Section::Indications)
            && hits.iter().any(|hit| {
                hit.passage.section == section && hit.concepts & query.term_bits() != 0 && hit.coverage > 0.9
            });
        if section == Section::Pharmacology || ((query.asks_a_point() || is_an_item) && frame.sections.len() == 1) {
            draft.offer(say::whole_section(&drug.named, section));
            return Ok(true);
        }
        draft.heading(say::heading(&drug.named, section.title()));
    }
    whole(draft, sources.formulary, drug, section)?;
    if is_at_a_glance {
        hits.retain(|hit| hit.passage.section != section && query.asks_a_point());
        search.quote(draft, &hits)?;
    }
    Ok(true)
}

/// A point's own section, for when none of its sentences has the question's words.
pub fn in_place_of_sentences(draft: &mut Draft, search: &Search, section: Section) -> Result<(), PackError> {
    let Search { sources, drug, frame, .. } = *search;
    open(draft, sources.formulary, drug, section)?;
    if section == Section::Overdose {
        draft.note(say::IF_IT_IS_HAPPENING);
    }
    whole(draft, sources.formulary, drug, section)?;
    let has_a_figure = drug.section(section).any(|passage| passage.text.contains(|sign: char| sign.is_ascii_digit()));
    if frame.wants_a_figure && !has_a_figure {
        draft.note(say::NO_FIGURE);
    }
    // What the other sections say of this very point, such as contraception among the precautions.
    let own = search.query.likely_sections().position(|sections| sections.first() == Some(&section));
    let point = (0..u32::BITS).filter(|bit| search.query.point_bits() >> bit & 1 == 1).nth(own.unwrap_or_default());
    let is_on_it = |hit: &Hit| {
        // Elsewhere the words of a poisoning mostly mean something else, but for a toxic level in the blood.
        let is_apt = section != Section::Overdose
            || (hit.passage.section == Section::Pharmacology
                && hit.passage.text[hit.words.clone()].contains(say::TOXIC));
        point.is_some_and(|bit| hit.concepts >> bit & 1 == 1) && is_apt
    };
    search.quote(draft, &search.best_where(&[], is_on_it))
}

/// Says so, and offers the sections that bear on it.
pub fn missing(draft: &mut Draft, drug: &Drug, section: Section) {
    draft.note(say::section_missing(&drug.named, section));
    draft.looked_up(&drug.named.id, Some(section), LookupStatus::SectionMissing);
    let mut phrases = section.question_phrases().chain(section.headings());
    let elsewhere = phrases.find_map(|phrase| {
        let hits = rank(drug, &Query::new(phrase));
        hits.into_iter()
            .find(|hit| hit.coverage > 0.99 && Query::new(phrase).phrase_in(&hit.passage.text[hit.words.clone()]))
    });
    if let Some(hit) = elsewhere {
        draft.offer(say::whole_section(&drug.named, hit.passage.section));
    }
}

pub fn overview(draft: &mut Draft, formulary: &Formulary, drug: &Drug) -> Result<(), PackError> {
    draft.mode = AnswerMode::Overview;
    for &section in Section::ALL.iter().filter(|section| drug.section(**section).next().is_some()) {
        if !OVERVIEW.contains(&section) && !matches!(section, Section::Inn | Section::Atc) {
            draft.offer(say::ask_section(&drug.named, section));
        }
    }
    for section in OVERVIEW {
        match drug.section(section).next() {
            Some(_) => whole(draft, formulary, drug, section)?,
            None => missing(draft, drug, section),
        }
    }
    Ok(())
}
