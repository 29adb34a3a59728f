//! The drugs whose indications name a disease or a symptom.

use std::ops::Range;
use std::sync::Arc;

use super::{Answered, Draft, Sources, excerpt, suitability};
use crate::formulary::passages::sentences;
use crate::formulary::search::Query;
use crate::formulary::{Drug, DrugRef, Formulary, PackError, Passage};
use crate::reply::{AnswerMode, BlockKind, LookupStatus, Reason};
use crate::text::tokenize;
use crate::understand::Frame;
use crate::vocabulary::Section;
use crate::wording::lookup as say;

const MOST_SHOWN: usize = 30;
const MOST_RELATED: usize = 8;

struct Matches {
    shown: Vec<Match>,
    /// How many monographs name it, shown or not.
    named: usize,
}

struct Match {
    drug: DrugRef,
    passage: Arc<Passage>,
    words: String,
    closeness: Closeness,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Closeness {
    Named,
    /// The whole complaint is nowhere, but a term of it is here.
    PartlyNamed,
    /// Found by meaning alone.
    Related,
}

/// Those that name it, by id; then, unless one names all of it, those near it in meaning.
fn matches(sources: Sources, complaint: &str) -> Result<Matches, PackError> {
    let query = Query::new(complaint);
    let whole = naming(sources.formulary, &query.complaints(), Closeness::Named)?;
    if whole.named > 0 {
        return Ok(whole);
    }
    let Matches { shown: mut found, named } = naming(sources.formulary, &query.known_terms(), Closeness::PartlyNamed)?;
    let most = found.len() + MOST_RELATED;
    for hit in sources.related.iter().filter(|_| !is_a_diagnosis(complaint)) {
        let passage = sources
            .formulary
            .passage(&hit.chunk_id)?
            .filter(|it| it.section == Section::Indications && it.is_servable());
        let is_new = |passage: &Arc<Passage>| found.iter().all(|listed| listed.drug.id != passage.drug_id());
        // A sentence that says what the drug is not for is as near in meaning as any.
        let is_denied = |passage: &Passage| query.phrase_in(&passage.text) && !query.indicated_in(&passage.text);
        if let Some(passage) = passage.filter(|it| is_new(it) && !is_denied(it) && found.len() < most) {
            let drug = whole_monograph(sources.formulary, passage.drug_id())?.named;
            found.push(Match { drug, words: passage.text.clone(), passage, closeness: Closeness::Related });
        }
    }
    Ok(Matches { shown: found, named })
}

/// Search by meaning is for complaints in lay words. Nearest to a named disease is only another disease.
fn is_a_diagnosis(complaint: &str) -> bool {
    let tokens = tokenize(complaint);
    let heads = ["viem", "nhiem", "ung", "hoi", "suy", "san", "giun", "lao"];
    tokens.first().is_some_and(|first| first.is_any(&heads)) && !complaint.contains(',')
}

fn whole_monograph(formulary: &Formulary, id: &str) -> Result<Drug, PackError> {
    let monograph = formulary.glance_at(id)?.ok_or_else(|| PackError::NoSuchDrug(id.to_owned()))?;
    Ok(Drug {
        named: DrugRef { id: id.to_owned(), name: monograph.name.clone(), member: None, brand: None },
        monograph,
    })
}

fn naming(formulary: &Formulary, query: &Query, closeness: Closeness) -> Result<Matches, PackError> {
    let (mut found, mut last_named) = (Matches { shown: Vec::new(), named: 0 }, String::new());
    for row in formulary.indications(query)? {
        let (drug, passage) = row?;
        if drug.id == last_named {
            continue;
        }
        // A label may name the disease, or say that the items under it are no indication.
        let labels = passage.labels.join(" ");
        let names_it = |at: &Range<usize>| query.indicated_in(&format!("{labels} {}", &passage.text[at.clone()]));
        let Some(sentence) = sentences(&passage.text).into_iter().find(names_it) else { continue };
        found.named += 1;
        last_named.clone_from(&drug.id);
        if found.named <= MOST_SHOWN {
            found.shown.push(Match { drug, words: excerpt::around(&passage, &[sentence]), passage, closeness });
        }
    }
    Ok(found)
}

pub(super) fn answer(sources: Sources, frame: &Frame) -> Result<Answered, PackError> {
    let complaint = frame.complaint();
    let Matches { shown: found, named } = matches(sources, &complaint)?;
    let refined = found.first().is_none_or(|first| first.closeness != Closeness::Named);
    if found.is_empty() {
        return Ok(Answered {
            refined,
            ..Answered::saying(Reason::NoIndicationMatch, frame, say::no_indication_match(&complaint))
        });
    }
    let mut draft = Draft { mode: AnswerMode::List, ..Draft::default() };
    draft.note(match named {
        0 => say::RELATED.to_owned(),
        _ => say::indicated(&complaint, named, named.min(MOST_SHOWN), refined),
    });
    for Match { drug, passage, words, closeness } in &found {
        draft.heading(say::heading(drug, if *closeness == Closeness::Related { say::RELATED_INDICATION } else { "" }));
        draft.quote_named(BlockKind::Quote, drug, passage, words);
        if !frame.patient.is_unknown() {
            let drug = whole_monograph(sources.formulary, &drug.id)?;
            suitability::quote_cautions(&mut draft, &drug, &suitability::cautions(sources.formulary, &drug, frame)?.0);
        }
        draft.looked_up(&drug.id, Some(Section::Indications), LookupStatus::Answered);
    }
    let drugs = found.into_iter().map(|found| found.drug).collect();
    Ok(Answered { drugs, refined, ..Answered::new(Reason::Quoted, frame, draft) })
}
