//! An emergency: the call for help, then the book's treatment verbatim. It never asks back.

mod situation;

use std::sync::Arc;

use super::{Answered, Draft, sections, task};
use crate::clinical::dose;
use crate::formulary::search::Query;
use crate::formulary::{Drug, DrugRef, Formulary, Named, PackError, Passage};
use crate::reply::{BlockKind, LookupStatus, QuickReply, Reason};
use crate::text::{fold, lexicon_rows};
use crate::understand::{Emergency, Frame};
use crate::vocabulary::{Section, TurnType};
use crate::wording::{lookup as say, turn};

pub fn answer(formulary: &Formulary, frame: &Frame) -> Result<Answered, PackError> {
    let mut draft = Draft::default();
    draft.push(BlockKind::Urgent, "", say::EMERGENCY, Vec::new());
    let drugs = match frame.emergency {
        // More of the drug that was just misgiven is not the answer.
        Some(Emergency::Anaphylaxis) if is_the_treatment_misgiven(formulary, frame)? => {
            draft.offer(QuickReply::saying(turn::ASK_ANAPHYLAXIS));
            overdose(&mut draft, formulary, frame)?
        }
        Some(Emergency::Anaphylaxis) => treat(&mut draft, formulary, frame, "anaphylaxis")?,
        Some(Emergency::CardiacArrest) => treat(&mut draft, formulary, frame, "cardiac_arrest")?,
        Some(Emergency::Overdose) | None => overdose(&mut draft, formulary, frame)?,
    };
    Ok(Answered { turn_type: TurnType::Urgent, drugs, ..Answered::new(Reason::Urgent, frame, draft) })
}

fn overdose(draft: &mut Draft, formulary: &Formulary, frame: &Frame) -> Result<Vec<DrugRef>, PackError> {
    let drugs = frame.drugs.iter().map(|named| formulary.drug(named)).collect::<Result<Vec<_>, _>>()?;
    for drug in &drugs {
        let poisons =
            frame.drugs.iter().filter(|other| !other.is_same_drug(&drug.named)).map(|other| other.name.as_str());
        let poisons: Vec<_> = poisons.chain(frame.unknown_drugs.iter().map(|unknown| unknown.typed.as_str())).collect();
        let as_antidote = antidote_passages(drug, &poisons.join(", "));
        if !as_antidote.is_empty() {
            quote_all(draft, formulary, drug, Section::Dosage, &as_antidote)?;
            continue;
        }
        situation::quote_the_limit(draft, drug, frame);
        let mut passages: Vec<_> = drug.section(Section::Overdose).cloned().collect();
        let treatment = passages.iter().position(|passage| opens_the_treatment(passage));
        passages.rotate_left(treatment.unwrap_or(0));
        let treating = passages.len() - treatment.unwrap_or(0);
        situation::put_first(&mut passages[..treating], frame);
        match passages.is_empty() {
            true => sections::missing(draft, drug, Section::Overdose),
            false => quote_all(draft, formulary, drug, Section::Overdose, &passages)?,
        }
        if frame.misgiven.as_ref() == Some(&drug.named.id) {
            situation::quote_the_ban(draft, drug);
        }
    }
    task::report_unknown_drugs(draft, frame);
    let ingredients = frame.unknown_drugs.iter().flat_map(|unknown| &unknown.ingredients);
    ingredients.for_each(|name| draft.offer(QuickReply::saying(name)));
    let mut unread = frame.unknown_drugs.iter().filter(|it| it.generic.is_none() && it.ingredients.is_empty());
    if let Some(unknown) = unread.next() {
        draft.note(turn::name_the_ingredient(&unknown.typed));
        // Above another drug's long section.
        let place = (1 + frame.unknown_drugs.len()).min(draft.blocks.len() - 1);
        draft.blocks[place..].rotate_right(1);
    } else if drugs.is_empty() {
        draft.note(say::UNKNOWN_POISON);
    }
    Ok(frame.drugs.clone())
}

fn opens_the_treatment(passage: &Passage) -> bool {
    let openings =
        passage.labels.iter().chain([&passage.text]).map(|text| fold(&text.chars().take(16).collect::<String>()));
    openings
        .into_iter()
        .any(|words| ["xu tri", "xu ly", "dieu tri", "cach xu"].iter().any(|start| words.starts_with(start)))
}

/// The doses that a drug's own monograph gives for poisoning by one of the others.
fn antidote_passages(drug: &Drug, poisons: &str) -> Vec<Arc<Passage>> {
    let (poison, poisoning) =
        (Query::new(&poisons.replace(['(', ')'], ",")), Query::new("quá liều, ngộ độc, giải độc"));
    let treats = |passage: &&Arc<Passage>| {
        let text = format!("{}: {}", passage.label_path(), passage.text);
        poison.phrase_in(&text) && poisoning.phrase_in(&text)
    };
    drug.section(Section::Dosage).filter(treats).cloned().collect()
}

/// The drug that treats this emergency, then the book's words for it.
fn row_of(key: &str) -> impl Iterator<Item = &'static str> {
    lexicon_rows(include_str!("../../../lexicon/emergencies.txt"))
        .filter(move |(its, _)| *its == key)
        .flat_map(|row| row.1)
}

fn is_the_treatment_misgiven(formulary: &Formulary, frame: &Frame) -> Result<bool, PackError> {
    let Some(misgiven) = &frame.misgiven else { return Ok(false) };
    let treatment = formulary.resolve(row_of("anaphylaxis").next().unwrap_or_default())?;
    Ok(matches!(treatment, Some(Named::Drug(drug)) if drug.id == *misgiven))
}

/// A drug that is named here is the suspect, so the reply is about the treatment instead.
fn treat(draft: &mut Draft, formulary: &Formulary, frame: &Frame, key: &str) -> Result<Vec<DrugRef>, PackError> {
    let mut row = row_of(key);
    let (name, emergency) = (row.next().unwrap_or_default(), Query::new(row.next().unwrap_or_default()));
    let treatment = match formulary.resolve(name)? {
        Some(Named::Drug(named)) => Some(formulary.drug(&named)?),
        _ => None,
    };
    if let Some(drug) = &treatment {
        let is_for_it =
            |passage: &Arc<Passage>| emergency.phrase_in(&format!("{}: {}", passage.label_path(), passage.text));
        let mut passages: Vec<_> =
            drug.section(Section::Dosage).filter(|passage| is_for_it(passage)).cloned().collect();
        // Every amount says whom it is for, so none is left out: the patient's only come first.
        let fitting = dose::fitting(drug, &frame.patient, &[]);
        passages.sort_by_key(|passage| (!passage.scope.amount, !fitting.iter().any(|it| it.id == passage.id)));
        let is_theirs = |passage: &Arc<Passage>| passage.scope.amount && fitting.iter().any(|it| it.id == passage.id);
        if !passages.is_empty() && !passages.iter().any(is_theirs) {
            draft.note(say::NO_AMOUNT_FOR_THIS_PATIENT);
        }
        quote_all(draft, formulary, drug, Section::Dosage, &passages)?;
    }
    if draft.citations.is_empty() {
        draft.note(say::NO_EMERGENCY_TEXT);
    }
    let treatment: Vec<_> = treatment.into_iter().map(|drug| drug.named).collect();
    for suspect in frame.drugs.iter().filter(|drug| !treatment.iter().any(|it| it.is_same_drug(drug))) {
        draft.looked_up(&suspect.id, None, LookupStatus::NotChecked);
        let offer = say::ask_section(suspect, Section::AdverseEffectCare);
        draft.offer(QuickReply { label: say::heading(suspect, &offer.label), ..offer });
    }
    Ok(treatment)
}

fn quote_all(
    draft: &mut Draft,
    formulary: &Formulary,
    drug: &Drug,
    section: Section,
    passages: &[Arc<Passage>],
) -> Result<(), PackError> {
    if !passages.is_empty() {
        sections::open(draft, formulary, drug, section)?;
        draft.looked_up(&drug.named.id, Some(section), LookupStatus::Answered);
    }
    for passage in passages {
        let words =
            dose::audience(passage).map_or_else(|| passage.text.clone(), |whom| say::for_whom(&whom, &passage.text));
        draft.quote_part(BlockKind::Quote, drug, passage, &words);
    }
    Ok(())
}
