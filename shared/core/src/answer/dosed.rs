//! Orders the answer to a dose question: what forbids the drug, a typed dose against the book's, the rules, and what
//! asks for care.

use super::narrow::Search;
use super::typed_dose::Comparison;
use super::{Draft, Question, sections, suitability};
use crate::clinical::cautions::{self, Caution};
use crate::clinical::{dose, giving};
use crate::formulary::search::Query;
use crate::formulary::{Drug, PackError};
use crate::reply::{BlockKind, Reason};
use crate::understand::{Frame, StrengthBasis};
use crate::vocabulary::{Population, Section};
use crate::wording::lookup as say;

/// A point asked beside the dose waits for no gate, and nor does a typed dose that is too much.
pub fn answer(draft: &mut Draft, search: &Search) -> Result<Result<(), Question>, PackError> {
    let Search { sources, drug, frame, query } = *search;
    let mut hits = if query.asks_a_point() { search.best(&[]) } else { Vec::new() };
    sections::open(draft, sources.formulary, drug, Section::Dosage)?;
    let (bans, cares) = suitability::cautions(sources.formulary, drug, frame)?;
    suitability::quote_cautions(draft, drug, &bans);
    let typed = Comparison::of(drug, frame);
    // A list of contraindications does not say which of this patient's facts it is quoted for.
    if let Some(ban) = bans.iter().find(|ban| ban.passage.section == Section::Contraindications) {
        draft.push(BlockKind::Warning, "", say::before_any_dose(&ban.about), Vec::new());
    }
    typed.iter().for_each(|typed| typed.write(draft, !bans.is_empty()));
    if frame.wants_a_duration && hits.is_empty() {
        hits = search.durations();
        // A disease has its own course, in its own rule.
        if query.term_bits() == 0 {
            search.quote(draft, &hits)?;
            sections::open(draft, sources.formulary, drug, Section::Dosage)?;
        }
    }
    suitability::quote_for_this_clearance(draft, drug, frame);
    let warned: Vec<_> = bans.iter().chain(&cares).collect();
    if let Err(question) = dose::answer(draft, drug, &for_the_rules(drug, frame, typed.as_ref(), &warned)) {
        // Which disease it is for does not change what a typed dose was held to.
        let is_compared =
            typed.as_ref().is_some_and(|typed| typed.is_grave() || question.reason == Reason::NeedsMoreInfo);
        if hits.is_empty() && !is_compared {
            return Ok(Err(question));
        }
        draft.note(question.text);
        question.quick_replies.into_iter().for_each(|quick_reply| draft.offer(quick_reply));
    }
    typed.iter().for_each(|typed| typed.quote_its_rules(draft));
    search.quote(draft, &hits)?;
    suitability::quote_for_this_patient(draft, drug, &cares);
    Ok(Ok(()))
}

/// The question without what picks no rule: its points, the diseases that were warned of, and a typed dose.
fn for_the_rules(drug: &Drug, frame: &Frame, typed: Option<&Comparison>, warned: &[&Caution]) -> Frame {
    let is_warned_of = |disease: &str| {
        warned.iter().any(|caution| caution.about.contains(disease)) && !cautions::is_treated(drug, disease)
    };
    let mut rest = Frame { topic: Query::without_points(&frame.topic), ..frame.clone() };
    if !warned.is_empty() {
        // They pick no rule, but the dosing section may have a limit for them.
        let diseases = cautions::diseases_in(&rest.topic).into_iter().filter(|disease| is_warned_of(disease));
        rest.patient.conditions.extend(diseases.map(str::to_owned));
        rest.topic = cautions::without_diseases(&rest.topic, is_warned_of);
    }
    if let Some(typed) = typed {
        if !dose::names_a_disease(&rest.topic) {
            rest.topic.clear();
        }
        // Beside a ban on the typed route, the disease's dose by the other routes is the way on.
        if !rest.topic.is_empty() && !giving::route_bans(drug, frame).is_empty() {
            rest.routes.clear();
        }
        if typed.is_once_a_day() {
            dose::ask_once_a_day(drug, &mut rest);
        }
        rest.strength = rest.strength.filter(|strength| strength.per != StrengthBasis::Piece);
        rest.patient.named.extend((typed.is_grave() && typed.assumes_an_adult()).then_some(Population::Adult));
    }
    rest
}
