//! Sets the words of a turn against the monograph's bans and warnings, so that none is dropped in silence before a dose.

use std::sync::Arc;

use super::Draft;
use crate::clinical::{cautions, dose};
use crate::formulary::search::{Hit, Query, rank};
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::reply::BlockKind;
use crate::text::fold;
use crate::understand::Frame;
use crate::vocabulary::Section;
use crate::wording::lookup as say;

const MOST_PHRASES: usize = 8;
const MOST_WARNINGS: usize = 2;
/// The share of a phrase that a rule or an indication holds when the phrase is what the drug is given for.
const USED: f32 = 0.6;
const WHOLE: f32 = 0.9;

/// Opens the draft with what it finds.
pub fn account(draft: &mut Draft, formulary: &Formulary, message: &str, frame: &Frame) -> Result<(), PackError> {
    if frame.topic.is_empty() && frame.patient.conditions.is_empty() && frame.unknown_drugs.is_empty() {
        return Ok(());
    }
    let phrases: Vec<_> =
        frame.topic.split(',').map(str::trim).filter(|it| !it.is_empty()).take(MOST_PHRASES).collect();
    // The message keeps the small words that the topic drops, and the topic keeps what an earlier turn said.
    let earlier = phrases.iter().copied().filter(|phrase| !message.contains(phrase));
    let told = [message].into_iter().chain(earlier).collect::<Vec<_>>().join(", ");
    let names: Vec<_> = frame.drugs.iter().map(|drug| drug.name.as_str()).collect();
    for named in frame.drugs.iter().filter(|drug| frame.is_asked(&drug.id)) {
        let drug = formulary.drug(named)?;
        let bans = cautions::echoed(&drug, &frame.patient, &told, &names);
        let mut found: Vec<_> = bans.iter().map(|ban| (Arc::clone(&ban.passage), ban.text().to_owned())).collect();
        let mut unused = Vec::new();
        for phrase in phrases.iter().filter(|phrase| !is_a_known_fact(phrase, frame)) {
            let Some(hits) = warnings_on(&drug, phrase) else { continue };
            if hits.is_empty() && bans.is_empty() && looks_clinical(phrase) {
                unused.push(*phrase);
            }
            found
                .extend(hits.into_iter().map(|hit| (Arc::clone(&hit.passage), hit.passage.text[hit.words].to_owned())));
        }
        found.retain(|(passage, words)| passage.is_servable() && !is_read_in_time(draft, passage, words));
        unused.retain(|phrase| !draft.blocks.iter().any(|block| block.text.contains(phrase)));
        let written = draft.blocks.len();
        if !found.is_empty() {
            draft.heading(say::heading(named, say::FOR_THIS_PATIENT));
            for (at, (passage, words)) in found.iter().enumerate() {
                if !found[..at].iter().any(|(_, other)| other.contains(words)) {
                    draft.quote_from(BlockKind::Warning, &drug, passage, words);
                }
            }
            draft.note(say::ECHOED);
        }
        if !unused.is_empty() && draft.blocks.iter().any(|block| block.kind == BlockKind::Dose) {
            draft.note(say::not_taken_into_account(&unused.join(", ")));
        }
        draft.blocks.rotate_left(written);
    }
    Ok(())
}

fn is_a_known_fact(phrase: &str, frame: &Frame) -> bool {
    let diseases = cautions::diseases_in(phrase);
    let is_known = |known: &String| fold(known) == fold(phrase) || diseases.contains(&known.as_str());
    frame.patient.conditions.iter().any(is_known)
}

/// None when the phrase is a use of the drug or a point asked about.
fn warnings_on(drug: &Drug, phrase: &str) -> Option<Vec<Hit>> {
    let query = Query::new(phrase);
    if query.is_empty() || query.asks_a_point() {
        return None;
    }
    let mut hits = rank(drug, &query);
    let has_the_term = |hit: &Hit| hit.concepts & query.term_bits() != 0;
    let is_a_use = |hit: &Hit| {
        matches!(hit.passage.section, Section::Dosage | Section::Indications)
            && (hit.coverage >= USED || has_the_term(hit))
    };
    if hits.iter().any(is_a_use) {
        return None;
    }
    hits.retain(|hit| {
        let is_whole = hit.coverage > WHOLE && phrase.contains(' ');
        matches!(hit.passage.section, Section::Contraindications | Section::Precautions | Section::Interactions)
            && (is_whole || has_the_term(hit) && dose::names_a_disease(phrase))
            && query.phrase_in(&hit.passage.text[hit.words.clone()])
    });
    hits.sort_by_key(|hit| hit.passage.section != Section::Contraindications);
    hits.truncate(MOST_WARNINGS);
    Some(hits)
}

fn looks_clinical(phrase: &str) -> bool {
    let is_initials = |word: &str| word.chars().count() > 2 && word.chars().all(char::is_uppercase);
    dose::names_a_disease(phrase) || phrase.split(' ').any(is_initials)
}

/// A ban must stand before the first dose. A warning may stand anywhere.
fn is_read_in_time(draft: &Draft, passage: &Passage, words: &str) -> bool {
    let is_a_ban = passage.section == Section::Contraindications;
    let mut read = draft.blocks.iter().take_while(|block| !is_a_ban || block.kind != BlockKind::Dose);
    read.any(|block| block.text.contains(words))
}
