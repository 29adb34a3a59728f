//! "Can this patient take it?": contraindications, precautions and the population's own section, read together.

use std::borrow::Cow;

use super::narrow::Search;
use super::{Draft, sections};
use crate::clinical::cautions::{self, Caution};
use crate::clinical::{dose, kidney};
use crate::formulary::passages::sentences;
use crate::formulary::search::{Hit, Query};
use crate::formulary::{Drug, Formulary, PackError, Scope};
use crate::reply::{BlockKind, FindingKind, QuickReply};
use crate::text::fold;
use crate::understand::Frame;
use crate::vocabulary::{Population, Route, Section};
use crate::wording::{lookup as say, turn};

const LIMITS: [Section; 3] = [Section::Contraindications, Section::Precautions, Section::Dosage];
const MOST_CARES: usize = 4;

/// What forbids the drug for this patient, and what only asks for care. The dosing section speaks for itself.
pub fn cautions(formulary: &Formulary, drug: &Drug, frame: &Frame) -> Result<(Vec<Caution>, Vec<Caution>), PackError> {
    // A dose may be asked for the very disease that rules the drug out.
    let mut patient = Cow::Borrowed(&frame.patient);
    for disease in frame.asks_a_dose().then(|| cautions::diseases_in(&frame.topic)).into_iter().flatten() {
        if !patient.conditions.iter().any(|known| known == disease) && !cautions::is_treated(drug, disease) {
            patient.to_mut().conditions.push(disease.to_owned());
        }
    }
    if patient.is_unknown() {
        return Ok(Default::default());
    }
    let mut all = cautions::for_patient(formulary, drug, &patient)?;
    if frame.suitability {
        all.extend(cautions::in_dosage(drug, &patient));
    }
    all.retain(|caution| !frame.asks_a_dose() || caution.passage.section != Section::Dosage);
    // A contraindication that only may cover the patient's disease is still read before a dose.
    let may_forbid = |caution: &Caution| {
        (caution.bans || caution.passage.section == Section::Contraindications)
            && patient.conditions.iter().any(|disease| caution.about.contains(disease))
    };
    let is_on_dialysis = |caution: &Caution| patient.dialysis && caution.passage.scope.dialysis;
    all.sort_by_key(|caution| !is_on_dialysis(caution));
    let is_a_ban = |caution: &Caution| {
        matches!(caution.kind, FindingKind::Allergy | FindingKind::Contraindication)
            || (caution.bans && is_on_dialysis(caution))
            || may_forbid(caution)
    };
    let (bans, mut cares): (Vec<_>, Vec<_>) = all.into_iter().partition(is_a_ban);
    cares.truncate(MOST_CARES);
    Ok((bans, cares))
}

/// Each says which section it is from, since it may stand under another's heading.
pub fn quote_cautions(draft: &mut Draft, drug: &Drug, cautions: &[Caution]) {
    for Caution { passage, words, .. } in cautions {
        if !draft.shows(passage, words) {
            draft.quote_from(BlockKind::Warning, drug, passage, words);
        }
    }
}

/// As [`quote_cautions`], under their own heading if any is left to show.
pub fn quote_for_this_patient(draft: &mut Draft, drug: &Drug, cautions: &[Caution]) {
    if cautions.iter().any(|caution| !draft.shows(&caution.passage, &caution.words)) {
        draft.go_under(say::heading(&drug.named, say::FOR_THIS_PATIENT));
        quote_cautions(draft, drug, cautions);
    }
}

/// Where the dosing section is silent on the kidneys, the pharmacology may speak of this very clearance.
pub fn quote_for_this_clearance(draft: &mut Draft, drug: &Drug, frame: &Frame) {
    let Some(clearance) = kidney::with_clearance(&frame.patient).clearance else { return };
    if drug.section(Section::Dosage).any(|passage| passage.scope.is_renal()) {
        return;
    }
    for passage in drug.section(Section::Pharmacology).filter(|it| it.is_servable() && it.text.contains("ml/phút")) {
        for words in sentences(&passage.text).into_iter().map(|at| &passage.text[at]) {
            if Scope::read(words).clearance.is_some_and(|band| band.holds(clearance)) && !draft.shows(passage, words) {
                // The passage's own label may be for another band.
                let index = draft.cite(drug, passage);
                draft.push(BlockKind::Warning, passage.section.title(), format!("{words} [{index}]"), vec![index]);
            }
        }
    }
}

/// Quotes what forbids the drug for this patient, if anything does.
pub fn warn(draft: &mut Draft, formulary: &Formulary, drug: &Drug, frame: &Frame) -> Result<(), PackError> {
    let (bans, _) = cautions(formulary, drug, frame)?;
    quote_for_this_patient(draft, drug, &bans);
    Ok(())
}

pub fn answer(draft: &mut Draft, search: &Search) -> Result<(), PackError> {
    let Search { sources, drug, frame, .. } = *search;
    let (formulary, patient) = (sources.formulary, &frame.patient);
    let before = draft.citations.len();
    let (bans, mut cares) = cautions(formulary, drug, frame)?;
    let own_sections =
        [(Population::Pregnant, Section::Pregnancy), (Population::Breastfeeding, Section::Breastfeeding)];
    let own_sections =
        own_sections.into_iter().filter(|(whose, section)| patient.is(*whose) || frame.sections.contains(section));
    let own_sections: Vec<_> = own_sections.map(|(_, section)| section).collect();
    cares.retain(|caution| !own_sections.contains(&caution.passage.section));

    warn(draft, formulary, drug, frame)?;
    for &section in &own_sections {
        quote_own_section(draft, search, section)?;
    }
    quote_for_this_patient(draft, drug, &cares);
    for limit in dose::disease_limits(drug, patient) {
        if !draft.shows(limit, &limit.text) {
            draft.quote_from(BlockKind::Warning, drug, limit, &limit.text);
        }
    }
    quote_for_this_clearance(draft, drug, frame);
    let mut hits = on_the_topic(search);
    if bans.is_empty() && cares.is_empty() {
        hits.extend(on_the_patient(search));
    }
    search.quote(draft, &hits)?;

    let subject = [turn::describe(patient), subject(frame)].into_iter().find(|subject| !subject.is_empty());
    let is_silent = draft.evidence.iter().flatten().all(|passage| passage.drug_id() != drug.named.id);
    if let Some(subject) =
        subject.as_ref().filter(|_| is_silent || (draft.citations.len() == before && frame.routes.is_empty()))
    {
        draft.note(say::nothing_for_this_patient(subject));
    }
    let is_general = subject.is_none() && own_sections.is_empty();
    for section in [Section::Contraindications].into_iter().chain(is_general.then_some(Section::Precautions)) {
        match drug.section(section).next() {
            Some(_) => sections::whole(draft, formulary, drug, section)?,
            None => sections::missing(draft, drug, section),
        }
    }
    draft.offer(say::whole_section(&drug.named, Section::Precautions));
    if bans.is_empty() {
        draft.offer(QuickReply {
            label: say::DOSE_FOR_THIS_PATIENT.into(),
            ..say::ask_section(&drug.named, Section::Dosage)
        });
    }
    Ok(())
}

/// A long section is led by what it says of this stage of the pregnancy.
fn quote_own_section(draft: &mut Draft, search: &Search, section: Section) -> Result<(), PackError> {
    let Search { sources, drug, frame, .. } = *search;
    if drug.section(section).next().is_none() {
        sections::missing(draft, drug, section);
        return Ok(());
    }
    let stage = frame.patient.weeks_pregnant().map_or(frame.topic.as_str(), |weeks| say::trimester(weeks));
    let is_led = draft.evidence.iter().flatten().any(|it| it.section == section && it.drug_id() == drug.named.id);
    if !is_led && drug.section(section).map(|passage| passage.text.len()).sum::<usize>() > 700 {
        let query = Query::new(stage);
        let search = Search { query: &query, ..*search };
        search
            .quote(draft, &search.best_where(&[section], |hit| hit.passage.section == section && hit.coverage > 0.9))?;
    }
    sections::whole(draft, sources.formulary, drug, section)
}

/// The topic, or failing that a route that is more than the verb "uống".
fn subject(frame: &Frame) -> String {
    let routes =
        frame.routes.iter().filter(|route| !matches!(route, Route::Oral | Route::Other)).map(|route| route.title());
    if frame.topic.is_empty() { routes.collect::<Vec<_>>().join(", ") } else { frame.topic.clone() }
}

fn on_the_topic(search: &Search) -> Vec<Hit> {
    let query = Query::new(&subject(search.frame));
    let is_a_route = search.frame.topic.is_empty();
    let likely = if is_a_route {
        [Section::Dosage, Section::Contraindications, Section::Precautions]
    } else {
        [Section::Contraindications, Section::Indications, Section::Precautions]
    };
    let is_wanted = |hit: &Hit| {
        let section = hit.passage.section;
        let is_a_dose = section == Section::Dosage && search.frame.patient.is_unknown();
        (likely.contains(&section) || is_a_dose || section == Section::Interactions)
            && (!is_a_route || hit.coverage > 0.6)
    };
    let search = Search { query: &query, ..*search };
    let hits = search.best_where(&likely, is_wanted);
    // "Có ảnh hưởng đến thận không" is worded as leave, but asks about an effect.
    let is_an_effect =
        hits.is_empty() && !is_a_route && search.frame.patient.conditions.is_empty() && !search.frame.patient.dialysis;
    if is_an_effect {
        search.best_where(&[Section::AdverseEffects], |hit| hit.passage.section != Section::Dosage)
    } else {
        hits
    }
}

/// The sentences that name the patient's populations or allergies, for when no caution was recognised.
fn on_the_patient(search: &Search) -> Vec<Hit> {
    let patient = &search.frame.patient;
    let has_its_own_section = |it: &Population| matches!(it, Population::Pregnant | Population::Breastfeeding);
    let populations =
        patient.populations().into_iter().filter(|it| *it != Population::Adult && !has_its_own_section(it));
    let facts = populations.map(|it| it.title().to_owned()).chain(patient.allergies.iter().cloned());
    let on_one = |fact: String| {
        let (query, fact) = (Query::new(&fact), fold(&fact));
        let is_wanted = |hit: &Hit| {
            let is_a_dose = hit.passage.section == Section::Dosage && hit.passage.scope.amount;
            LIMITS.contains(&hit.passage.section)
                && !is_a_dose
                && fold(&hit.passage.text[hit.words.clone()]).contains(&fact)
        };
        Search { query: &query, ..*search }.best_where(&LIMITS, is_wanted).into_iter().take(MOST_CARES)
    };
    facts.flat_map(on_one).collect()
}
