//! Asks for what the choice of a dose turns on.

use std::sync::Arc;

use super::selection::Selection;
use crate::answer::Question;
use crate::formulary::{Drug, Passage};
use crate::reply::{QuickReply, Reason};
use crate::understand::Frame;
use crate::vocabulary::Population;
use crate::wording::dose as wording;

/// Past both of these, the rules are too many to show side by side.
const MOST_USES: usize = 6;
const MOST_BYTES: usize = 3_000;
const MOST_CHOICES: usize = 12;
/// A longer label is cut at a comma or a bracket, to serve as a quick reply.
const CHOICE_BYTES: usize = 70;

pub fn question(drug: &Drug, frame: &Frame, selection: &Selection) -> Option<Question> {
    let (patient, name) = (&frame.patient, drug.named.name.as_str());
    let groups = patient.populations();
    let rules = || {
        selection
            .rules
            .iter()
            .chain(&selection.adjustments)
            .filter(|passage| passage.scope.amount || passage.scope.as_adult)
    };
    let ask = |reason, text, quick_replies| Some(Question { reason, text, quick_replies });
    if !groups.iter().any(|group| group.is_age_group()) {
        let is_childs = |passage: &&&Arc<Passage>| {
            passage.scope.is_for_children_only() || (passage.scope.names_children() && passage.scope.age.is_some())
        };
        // With no disease named, the children's rules may all be for single diseases and so be out of sight.
        let unseen = selection
            .rest
            .iter()
            .filter(|passage| !selection.by_topic && passage.scope.amount && !passage.scope.giving);
        let has_childs = rules().chain(unseen).any(|passage| is_childs(&passage));
        let has_adults = rules().any(|passage| !passage.scope.is_for_children_only())
            || selection.rest.iter().any(|passage| {
                passage.scope.amount
                    && passage.scope.indications.is_empty()
                    && !passage.scope.names_children()
                    && !passage.scope.giving
            });
        if has_childs && has_adults {
            let choices = [Population::Adult, Population::Child].map(|group| wording::choice(group.title()));
            return ask(Reason::MissingPopulation, wording::ask_population(name), choices.into());
        }
    }
    let has_age = patient.age_months.is_some() || groups.contains(&Population::Newborn);
    if groups.contains(&Population::Child) && !(has_age && patient.weight_kg.is_some()) && rules().next().is_some() {
        return ask(Reason::MissingPediatricAgeOrWeight, wording::ask_child(name, patient), Vec::new());
    }
    let is_narrowed = !frame.topic.is_empty() || !frame.dose_focus.is_empty() || !selection.adjustments.is_empty();
    if !is_narrowed && is_too_many(&selection.rules) {
        return ask(Reason::NeedsMoreInfo, wording::ask_indication(name), uses(&selection.rules));
    }
    None
}

pub fn is_too_many(rules: &[&Arc<Passage>]) -> bool {
    rules.iter().map(|passage| passage.text.len()).sum::<usize>() > MOST_BYTES && uses(rules).len() > MOST_USES
}

pub fn short(label: &str) -> &str {
    if label.len() > CHOICE_BYTES { label.split([',', '(']).next().unwrap_or(label).trim() } else { label }
}

/// The uses that these passages give a dose for, as quick replies.
pub fn uses(passages: &[&Arc<Passage>]) -> Vec<QuickReply> {
    let mut choices = Vec::new();
    for label in
        passages.iter().filter(|passage| passage.scope.amount).filter_map(|passage| passage.scope.indications.first())
    {
        let short = short(label);
        let choice = wording::choice(short);
        if !choices.contains(&choice) && choices.len() < MOST_CHOICES && short.len() <= 2 * CHOICE_BYTES {
            choices.push(choice);
        }
    }
    choices
}
