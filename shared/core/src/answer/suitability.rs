//! "Can this patient take it?": contraindications, precautions and the population's own section, read together.

use super::narrow::Search;
use super::{Draft, sections};
use crate::clinical::cautions::{self, Caution};
use crate::formulary::search::{Hit, Query};
use crate::formulary::{Drug, Formulary, PackError};
use crate::reply::{BlockKind, FindingKind, QuickReply};
use crate::understand::Frame;
use crate::vocabulary::{Population, Route, Section};
use crate::wording::{lookup as say, turn};

const LIMITS: [Section; 3] = [Section::Contraindications, Section::Precautions, Section::Dosage];
const MOST_CARES: usize = 4;

/// What forbids the drug for this patient, and what only asks for care. The dosing section speaks for itself.
pub fn cautions(formulary: &Formulary, drug: &Drug, frame: &Frame) -> Result<(Vec<Caution>, Vec<Caution>), PackError> {
    if frame.patient.is_unknown() {
        return Ok(Default::default());
    }
    let mut all = cautions::for_patient(formulary, drug, &frame.patient)?;
    all.retain(|caution| !frame.asks_a_dose() || caution.passage.section != Section::Dosage);
    let is_a_ban = |caution: &Caution| matches!(caution.kind, FindingKind::Allergy | FindingKind::Contraindication);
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

/// Quotes what forbids the drug for this patient, if anything does.
pub fn warn(draft: &mut Draft, formulary: &Formulary, drug: &Drug, frame: &Frame) -> Result<(), PackError> {
    let (bans, _) = cautions(formulary, drug, frame)?;
    if !bans.is_empty() {
        draft.heading(say::heading(&drug.named, say::FOR_THIS_PATIENT));
        quote_cautions(draft, drug, &bans);
    }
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
    if !cares.is_empty() {
        if bans.is_empty() || !own_sections.is_empty() {
            draft.heading(say::heading(&drug.named, say::FOR_THIS_PATIENT));
        }
        quote_cautions(draft, drug, &cares);
    }
    let mut hits = on_the_topic(search);
    hits.extend(on_the_age_group(search));
    search.quote(draft, &hits)?;

    let subject = [turn::describe(patient), subject(frame)].into_iter().find(|subject| !subject.is_empty());
    if let Some(subject) = subject.as_ref().filter(|_| draft.citations.len() == before) {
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
    let stage = frame.patient.pregnancy_weeks.map_or(frame.topic.as_str(), |weeks| say::trimester(weeks));
    if drug.section(section).map(|passage| passage.text.len()).sum::<usize>() > 700 {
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
    Search { query: &query, ..*search }.best_where(&likely, is_wanted)
}

/// What the book says of children or the elderly as such, when no age narrows it.
fn on_the_age_group(search: &Search) -> Vec<Hit> {
    let groups =
        search.frame.patient.populations().into_iter().filter(|it| it.is_age_group() && *it != Population::Adult);
    let Some(group) = groups.max() else { return Vec::new() };
    let query = Query::new(group.title());
    let is_wanted = |hit: &Hit| {
        let sentence = &hit.passage.text[hit.words.clone()];
        let is_a_rule =
            hit.passage.section == Section::Dosage && sentence.contains(|letter: char| letter.is_ascii_digit());
        LIMITS.contains(&hit.passage.section)
            && !is_a_rule
            && crate::text::fold(sentence).contains(&crate::text::fold(group.title()))
    };
    Search { query: &query, ..*search }.best_where(&LIMITS, is_wanted)
}
