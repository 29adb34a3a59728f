//! Reviews a pasted prescription.
//!
//! `sheet`, `row` and `products` sort the text into entries and facts about the patient. An `item` is an entry with
//! its ingredients and its `regimen`. `findings` and [`super::pairs`] check them, and this file writes the result.

mod cells;
mod cues;
mod detect;
mod findings;
mod hints;
mod item;
mod numbering;
mod patient;
mod products;
mod regimen;
mod row;
mod sheet;
mod total;
mod unused;

use rust_decimal::Decimal;

use super::calculate::{Prescribed, is_a_child_by_weight};
use super::{kidney, pairs};
use crate::answer::Draft;
use crate::formulary::{DrugRef, Formulary, PackError};
use crate::patient::Patient;
use crate::reply::{Block, BlockKind, Finding, FindingKind, Notice, NoticeCode, Reason, Review};
use crate::request::{InvalidRequest, MAX_PRESCRIPTION_DRUGS, ReviewRequest};
use crate::text::nfc;
use crate::understand::sign_of_pregnancy;
use crate::vocabulary::Population;
use crate::wording::{self, review as words};
pub use detect::looks_like_prescription;
use findings::Found;
use item::Item;
pub use numbering::has_running_numbers;
use regimen::Regimen;
use sheet::Sheet;

/// Every two ingredients make a pair, and each meets every allergy, so these bound the work and the reply.
const MOST_INGREDIENTS: usize = 2 * MAX_PRESCRIPTION_DRUGS;
const MOST_ALLERGIES: usize = 40;

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Invalid(#[from] InvalidRequest),
    #[error(transparent)]
    Pack(#[from] PackError),
}

pub fn review(formulary: &Formulary, request: &ReviewRequest) -> Result<Review, ReviewError> {
    Ok(report(formulary, request)?.0)
}

/// A review, and the same in blocks to read.
pub fn report(formulary: &Formulary, request: &ReviewRequest) -> Result<(Review, Vec<Block>), ReviewError> {
    request.validate()?;
    let mut sheet = Sheet::read(formulary, &nfc(&request.prescription))?;
    let told: Vec<_> = request.patient.iter().map(|text| hints::with_plain_allergies(&nfc(text))).collect();
    for text in &told {
        // What the patient already takes meets the new drugs too.
        let taken = Sheet::read(formulary, &words::as_patient(&text.replace(['\r', '\n'], "; ")))?.entries;
        let named = taken.into_iter().filter(|entry| !entry.names.is_empty());
        sheet.entries.extend(named.map(|entry| sheet::Entry { is_history: true, ..entry }));
    }
    let mut draft = Draft::default();
    let known = patient::read(formulary, &told)?;
    let items = write(&mut draft, formulary, &sheet, &told, |header| patient::merged(known, header))?;
    let Draft { blocks, pairs, findings, citations, notices, .. } = draft;
    let items = items.iter().map(Item::summary).collect();
    Ok((Review { items, pairs, findings, citations, notices, source: formulary.source() }, blocks))
}

/// Reviews a prescription in the chat. Returns the reason, the drugs, and the names that have no monograph.
pub fn answer(
    draft: &mut Draft,
    formulary: &Formulary,
    text: &str,
    patient: &Patient,
) -> Result<(Reason, Vec<DrugRef>, Vec<String>), ReviewError> {
    // The conversation may still hold an earlier patient, so here the header wins.
    let sheet = Sheet::read(formulary, &nfc(text))?;
    let items = write(draft, formulary, &sheet, &[], |header| {
        let Patient { allergies, conditions, .. } = patient::merged(patient.clone(), header.clone());
        Patient { allergies, conditions, ..patient::merged(header, patient.clone()) }
    })?;
    // A reply that cites the book opens with the patient, so our line stays only if it adds a fact.
    if !patient.is_unknown() && !draft.citations.is_empty() {
        let known = words::patient(&kidney::with_clearance(patient));
        draft.blocks.retain(|block| block.text != known);
        draft.notices.retain(|notice| notice.text != known);
    }
    let parties: Vec<_> = findings::ingredients(&items).into_iter().map(|ingredient| ingredient.party).collect();
    let drugs: Vec<_> = parties.iter().filter_map(|party| Some(party.drug.as_ref()?.named.clone())).collect();
    let unknown = parties.iter().filter(|party| party.drug.is_none()).map(|party| party.id.clone()).collect();
    let found_nothing = draft.findings.iter().all(|finding| finding.kind == FindingKind::DoseNotChecked);
    let reason = match drugs.is_empty() && draft.citations.is_empty() && found_nothing {
        _ if draft.needs_quarantined() => Reason::QuarantinedContent,
        true => Reason::DrugNotInFormulary,
        false => Reason::Quoted,
    };
    Ok((reason, drugs, unknown))
}

/// What one line gives of one drug. The line starts at the drug's name. None if it does not say how much.
pub fn prescribed(line: &str, weight_kg: Option<Decimal>) -> Option<Prescribed> {
    let regimen = Regimen::read(line);
    Some(total::share(&regimen, regimen.strengths.first().copied(), weight_kg)?.prescribed)
}

fn write(
    draft: &mut Draft,
    formulary: &Formulary,
    sheet: &Sheet,
    told: &[String],
    with_header: impl FnOnce(Patient) -> Patient,
) -> Result<Vec<Item>, ReviewError> {
    at_most(MAX_PRESCRIPTION_DRUGS, sheet.entries.len(), "prescription", "drugs")?;
    let mut facts = sheet.patient.clone();
    let mut unread = Vec::new();
    for line in &sheet.loose {
        match patient::is_described_in(formulary, line)? {
            true => facts.push(line.clone()),
            false => unread.push(line.as_str()),
        }
    }
    let patient = with_header(patient::with_birth(formulary, patient::read(formulary, &facts)?, &sheet.born)?);
    at_most(MOST_ALLERGIES, patient.allergies.len(), "patient", "allergies")?;
    let items = items(formulary, sheet)?;
    let ingredients = findings::ingredients(&items);
    let measured = kidney::with_clearance(&patient);
    let mut judged = measured.clone();
    if is_a_child_by_weight(&patient) {
        judged.to_mut().named.insert(Population::Child);
    }

    let (mut found, mut sums) = (findings::duplicates(&items, &ingredients), Vec::new());
    for ingredient in &ingredients {
        let (on_dose, sum) = findings::dose(ingredient, &measured);
        found.extend(on_dose);
        found.extend(findings::for_patient(formulary, ingredient, &judged)?);
        sums.extend(sum);
    }
    found.sort_by_key(|finding| finding.kind);

    let lines: Vec<_> = items.iter().map(|item| words::item(item.first_line(), &item.summary())).collect();
    draft.push(
        BlockKind::Note,
        words::TITLE,
        if lines.is_empty() { words::NO_DRUGS.to_owned() } else { lines.join("\n") },
        Vec::new(),
    );
    tell_reading(draft, words::patient(&measured));
    kidney::show(draft, &patient);
    facts.extend_from_slice(told);
    if patient.is(Population::Pregnant)
        && let Some(sign) = sign_of_pregnancy(formulary, &facts.join(". "))?
    {
        tell_reading(draft, wording::turn::may_be_pregnant(&sign));
    }
    tell_gaps(draft, &patient, &unused::find(formulary, sheet, &facts, &patient)?, &ingredients);
    let assumed: Vec<_> = items.iter().filter(|item| item.regimen.assumed_mg).map(Item::first_line).collect();
    let stopped: Vec<_> = sheet.stopped.iter().map(String::as_str).collect();
    for (lines, say) in
        [(unread, words::unread as fn(&[&str]) -> String), (assumed, words::assumed_mg), (stopped, words::stopped)]
    {
        if !lines.is_empty() {
            tell_reading(draft, say(&lines));
        }
    }
    let (grave, lesser) = found.split_at(found.partition_point(|finding| finding.kind < FindingKind::Pregnancy));
    grave.iter().for_each(|finding| show(draft, finding));
    let parties: Vec<_> = items.iter().flat_map(|item| item.ingredients.clone()).collect();
    pairs::show(draft, formulary, &pairs::check(formulary, &parties)?)?;
    lesser.iter().for_each(|finding| show(draft, finding));
    if !sums.is_empty() {
        let workings: Vec<_> =
            sums.iter().map(|sum| sum.working.split_inclusive(". ").next().unwrap_or_default().trim()).collect();
        draft.push(BlockKind::Calculation, words::TOTALS, workings.join("\n"), Vec::new());
        draft.notices.push(Notice { code: NoticeCode::Reading, text: workings.join("\n") });
        draft.calculations.extend(sums);
    }
    draft.note(words::LIMITS);
    Ok(items)
}

fn items(formulary: &Formulary, sheet: &Sheet) -> Result<Vec<Item>, ReviewError> {
    let (mut items, mut ingredients) = (Vec::new(), 0);
    for entry in &sheet.entries {
        let item = Item::of(formulary, entry, ingredients)?;
        ingredients += item.ingredients.len();
        at_most(MOST_INGREDIENTS, ingredients, "prescription", "ingredients")?;
        items.push(item);
    }
    for place in (1..items.len()).rev().filter(|place| sheet.entries[place - 1].joined) {
        let next = items[place].regimen.clone();
        items[place - 1].regimen.borrow_directions(next);
    }
    Ok(items)
}

fn at_most(most: usize, count: usize, field: &'static str, things: &str) -> Result<(), InvalidRequest> {
    if count > most { Err(InvalidRequest { field, problem: format!("has more than {most} {things}") }) } else { Ok(()) }
}

/// A review with no findings must not pass for one that weighed everything.
fn tell_gaps(draft: &mut Draft, patient: &Patient, unused: &unused::Unused, ingredients: &[findings::Ingredient]) {
    let strangers = ingredients.iter().filter(|it| !patient.allergies.is_empty() && !it.party.is_established());
    let strangers: Vec<_> = strangers.map(|it| it.party.name.clone()).collect();
    let mut gaps = Vec::new();
    for (texts, say) in [
        (&unused.allergies, words::unchecked_allergies as fn(&[&str]) -> String),
        (&strangers, words::unchecked_for_allergy),
        (&unused.words, words::unused),
        (&unused.literal, words::sought_as_typed),
    ] {
        let texts: Vec<_> = texts.iter().map(String::as_str).collect();
        gaps.extend((!texts.is_empty()).then(|| say(&texts)));
    }
    if !patient.is_plausible() {
        gaps.push(words::IMPLAUSIBLE.to_owned());
    }
    if !gaps.is_empty() {
        draft.push(BlockKind::Warning, words::GAPS, gaps.join("\n"), Vec::new());
        draft.notices.extend(gaps.into_iter().map(|text| Notice { code: NoticeCode::Reading, text }));
    }
    if !patient.is_unknown() && !patient.populations().iter().any(|group| group.is_age_group()) {
        tell_reading(draft, words::no_age(is_a_child_by_weight(patient)).to_owned());
    }
}

fn tell_reading(draft: &mut Draft, text: String) {
    draft.note(&text);
    draft.notices.push(Notice { code: NoticeCode::Reading, text });
}

fn show(draft: &mut Draft, found: &Found) {
    let (mut text, mut citations) = (found.text.clone(), Vec::new());
    let cited = found.sources.iter().filter(|(_, _, quoted)| quoted.is_none());
    citations.extend(cited.map(|(drug, passage, _)| draft.cite(drug, passage)));
    let marks: String = citations.iter().map(|index| format!(" [{index}]")).collect();
    let kind = if found.kind == FindingKind::DoseNotChecked { BlockKind::Note } else { BlockKind::Warning };
    draft.push(kind, found.title(), format!("{text}{marks}"), citations.clone());
    for (drug, passage, quoted) in &found.sources {
        let (Some(quoted), Some(pages)) = (quoted, passage.pages) else { continue };
        citations.extend(draft.quote_part(BlockKind::Quote, drug, passage, quoted));
        text.push(' ');
        text.push_str(
            &passage.quarantine.map_or_else(|| words::quoted(passage, quoted), |why| wording::quarantined(why, pages)),
        );
    }
    citations.dedup();
    let drugs = found.parties.iter().map(|party| party.id.clone()).collect();
    draft.findings.push(Finding { kind: found.kind, title: found.title().into(), drugs, text, citations });
}
