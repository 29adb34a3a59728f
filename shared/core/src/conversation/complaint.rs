//! Sets a complaint that came with a drug against its monograph: a poisoning, a side effect, or neither.

use super::Conversation;
use crate::clinical::calculate::{Prescribed, check_dose};
use crate::clinical::{cautions, review};
use crate::formulary::passages::sentences;
use crate::formulary::search::Query;
use crate::formulary::search::terms::term_at;
use crate::formulary::{Drug, Formulary, Named, PackError};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::text::tokenize;
use crate::understand::{Course, Cue, Emergency, Reading};
use crate::vocabulary::{Section, TurnType};
use crate::wording::turn::harm_to;
use crate::wording::typed_dose::as_a_line;

/// Within a day and with no strength told, this many are too much of nearly anything.
const MANY_PIECES: u32 = 8;
const EFFECTS: [Section; 3] = [Section::AdverseEffects, Section::AdverseEffectCare, Section::Precautions];

impl Conversation {
    pub(super) fn as_the_drugs_harm(
        &self,
        formulary: &Formulary,
        reading: &Reading,
    ) -> Result<Option<Reading>, PackError> {
        let said = &reading.frame;
        let Some(course) = reading.course.as_ref().filter(|_| said.emergency.is_none()) else { return Ok(None) };
        let is_of_the_focus = !said.names_a_drug();
        let named = if is_of_the_focus { &self.focus } else { said };
        let (patient, _, is_someone_else) = self.patient_after(reading, self.link(reading), &mut Vec::new());
        let is_in_use = self.focus.drugs.iter().any(|drug| self.in_use.drugs.iter().any(|it| it.id == drug.id));
        let goes_on = (course.is_news || is_in_use || course.pieces.is_some())
            && !is_someone_else
            && !reading.other_medicine
            && self.focus.emergency.is_none();
        if is_of_the_focus && !goes_on {
            return Ok(None);
        }
        let mut drugs = named.drugs.clone();
        // A name that waits for a yes still waits; its monograph only tells what kind of complaint this is.
        if let Some(name) = named.unknown_drugs.first().and_then(|it| it.candidates.first())
            && let Some(Named::Drug(drug)) = formulary.resolve(name)?
        {
            drugs.push(drug);
        }
        let regimen = if said.regimen.is_empty() { &named.regimen } else { &said.regimen };
        let mut read = Reading { complains_of_the_focus: is_of_the_focus, ..reading.clone() };
        for its in drugs.iter().take(1) {
            let drug = formulary.drug(its)?;
            let mut signs: Vec<_> = course.complaints.iter().map(String::as_str).collect();
            signs.retain(|words| !cautions::is_treated(&drug, words));
            let is_too_much = (named.names() == 1).then(|| is_too_much(&drug, &patient, regimen, course)).flatten();
            if is_poisoning(&drug, &signs, is_too_much, course) {
                (read.frame.emergency, read.frame.turn_type) = (Some(Emergency::Overdose), Some(TurnType::Urgent));
                return Ok(Some(read));
            }
            let signs: Vec<_> = signs.iter().filter_map(|words| as_an_effect(&drug, words, course)).collect();
            let is_a_report = course.only_tells
                && named.names() == 1
                && said.hints.is_empty()
                && (said.sections.is_empty() || course.is_news)
                && (!reading.is_a_question || reading.cues.has(Cue::Manage))
                && (said.patient.conditions.is_empty() || (course.is_news && !is_of_the_focus))
                && !(is_of_the_focus && (said.patient.has_figures() || reading.cues.has(Cue::FollowUp)));
            if is_a_report && !signs.is_empty() {
                (read.frame.topic, read.frame.hints) = (signs.join(", "), EFFECTS.to_vec());
                read.frame.sections.clear();
                read.asks_nothing = false;
                return Ok(Some(read));
            }
        }
        Ok(None)
    }
}

/// The words to look a complaint up by. The book may name only the harm to its organ: "độc tai" for "ù tai".
fn as_an_effect(drug: &Drug, words: &str, course: &Course) -> Option<String> {
    if is_named_in(drug, &EFFECTS, words) {
        return Some(words.to_owned());
    }
    let of_the_organ = harm_to(words.rsplit(' ').next()?);
    if term_at(&tokenize(&of_the_organ), 0).is_some_and(|it| it.at.len() == 2)
        && is_named_in(drug, &EFFECTS, &of_the_organ)
    {
        return Some(of_the_organ);
    }
    // "Đau răng" is what a drug for "đau" is for.
    let is_of_a_kind_treated = cautions::is_treated(drug, words.split(' ').next()?);
    (course.is_reported && !is_of_a_kind_treated && Query::new(words).term_bits() != 0).then(|| words.to_owned())
}

fn is_named_in(drug: &Drug, sections: &[Section], words: &str) -> bool {
    let query = Query::new(words);
    sections.iter().flat_map(|section| drug.section(*section)).any(|passage| query.phrase_in(&passage.text))
}

/// None when no amount was told, or the book has no rule to hold it to.
fn is_too_much(drug: &Drug, patient: &Patient, regimen: &str, course: &Course) -> Option<bool> {
    let typed = (!regimen.is_empty()).then(|| review::prescribed(&as_a_line(regimen), patient.weight_kg)).flatten();
    let so_far = course.milligrams.map(|mg| Prescribed { daily: Some(mg), ..Prescribed::default() });
    let verdicts = typed.iter().chain(&so_far).filter_map(|dose| {
        let checks = check_dose(drug, patient, dose);
        let is_grave =
            checks.iter().any(|it| matches!(it.kind, FindingKind::AboveMaximum | FindingKind::WrongFrequency));
        (is_grave || checks.is_empty()).then_some(is_grave)
    });
    let is_a_heap = course.milligrams.is_none() && course.pieces.is_some_and(|count| count >= MANY_PIECES.into());
    verdicts.chain(is_a_heap.then_some(true)).max()
}

/// Most signs of an overdose are common side effects too, so a sign alone is seldom enough.
fn is_poisoning(drug: &Drug, signs: &[&str], is_too_much: Option<bool>, course: &Course) -> bool {
    let listed: Vec<_> = signs.iter().filter(|words| is_named_in(drug, &[Section::Overdose], words)).collect();
    // Many overdose sections give only the treatment.
    if is_too_much == Some(true) {
        return !listed.is_empty() || signs.iter().any(|words| is_named_in(drug, &EFFECTS[..2], words));
    }
    if listed.is_empty() {
        return false;
    }
    let passages = drug.section(Section::Overdose);
    let all: Vec<_> =
        passages.flat_map(|it| sentences(&it.text).into_iter().map(|at| it.text[at].to_lowercase())).collect();
    let mut warnings = all.iter().filter(|it| it.contains("dấu hiệu") && it.contains("độc"));
    let is_its_warning = warnings.any(|it| listed.iter().any(|words| Query::new(words).phrase_in(it)));
    let can_kill = all.iter().any(|it| it.contains("tử vong"));
    is_its_warning || (can_kill && course.is_severe && (listed.len() > 1 || course.is_hourly) && is_too_much.is_none())
}
