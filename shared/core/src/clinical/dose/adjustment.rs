//! Picks what limits or changes the dose for this patient's age, kidneys, liver or pregnancy.

use std::sync::Arc;

use super::goes_by;
use super::selection::{Gap, Passages, Selection, has, is_general};
use super::topic::Topic;
use crate::clinical::cautions;
use crate::clinical::rule::Rule;
use crate::formulary::search::Query;
use crate::formulary::{Drug, Fit, Passage, Scope};
use crate::patient::Patient;
use crate::understand::{DoseFocus, Frame};
use crate::vocabulary::{Population, Section};

impl<'d> Selection<'d> {
    pub(super) fn adjust(
        &mut self,
        section: &Passages<'d>,
        fitting: &Passages<'d>,
        frame: &Frame,
        patient: &Patient,
        topic: &Topic,
    ) {
        let groups = patient.populations();
        let is_renal = Scope { populations: vec![Population::Renal], ..Scope::default() }.fits(patient) == Fit::Yes;
        let has_state = is_renal || groups.iter().any(|group| !group.is_age_group() || *group == Population::Elderly);
        let wants_all = !has_state && patient.clearance.is_none() && frame.dose_focus.contains(&DoseFocus::Adjustment);
        let is_off_topic = |passage: &Passage| {
            let is_beside_rule =
                self.rules.iter().any(|rule| rule.scope.indications.first() == passage.scope.indications.first());
            self.by_topic && !is_general(passage) && !is_beside_rule && !topic.names(passage) && passage.scope.amount
        };
        let applies = |passage: &Passage| {
            let scope = &passage.scope;
            let is_of_age = scope.fits_age_of(patient) == Fit::Yes || !scope.has(Population::Elderly) || scope.either;
            let has_it = scope.states().any(|state| groups.contains(&state)) || (scope.is_renal() && is_renal);
            let is_other_treatment = scope.dialysis && !patient.dialysis && patient.clearance.is_some();
            let in_band = scope.clearance.is_some() && patient.clearance.is_some();
            scope.fits(patient) == Fit::Yes || (is_of_age && (has_it || in_band) && !is_other_treatment)
        };
        let (mut limits, mut adjustments) = (Vec::new(), Vec::new());
        for passage in fitting.iter().copied().filter(|passage| !is_off_topic(passage)) {
            let scope = &passage.scope;
            let is_for_patient = (scope.is_special() || scope.is_for_children_only()) && applies(passage);
            let is_beside = is_general(passage)
                || self.rules.is_empty()
                || self.rules.iter().any(|rule| rule.scope.indications == scope.indications);
            let is_asked = topic.names_a_disease() && topic.names(passage) && !self.by_topic;
            if (scope.ban && is_for_patient && (is_beside || scope.is_special()))
                || caps_a_disease(self.drug, passage, patient)
            {
                limits.push(passage);
            } else if scope.is_special() && (is_for_patient || wants_all || is_asked) {
                adjustments.push(passage);
            }
        }
        if !limits.iter().any(|limit| caps_a_disease(self.drug, limit, patient)) {
            // The book may print a disease's limit under one route alone.
            let is_elsewhere = |passage: &&Arc<Passage>| !goes_by(passage, &frame.routes) && !is_off_topic(passage);
            self.limits_by_other_routes = disease_limits(self.drug, patient).filter(is_elsewhere).collect();
        }
        let is_exact = |scope: &Scope| (scope.clearance.is_some() || scope.dialysis) && scope.fits(patient) == Fit::Yes;
        adjustments.sort_by_key(|p| {
            (
                !(p.scope.dialysis && patient.dialysis),
                !is_exact(&p.scope),
                !p.scope.is_renal() && p.scope.states().next().is_none(),
            )
        });
        self.rules.retain(|rule| !has(limits.iter().copied(), rule));
        let is_alone = |passage: &&&Arc<Passage>| !self.traits(passage).is_beside_a_drug;
        let shown = || limits.iter().chain(&adjustments).filter(is_alone);
        let mut gaps = Vec::new();
        for state in [Population::Renal, Population::Hepatic] {
            let (has_it, covers) = match state {
                Population::Renal => (is_renal, shown().any(|passage| passage.scope.is_renal())),
                _ => (groups.contains(&state), shown().any(|passage| passage.scope.has(state))),
            };
            let has_bands = state == Population::Renal
                && patient.clearance.is_some()
                && section.iter().any(|p| p.scope.clearance.is_some());
            let is_outside = has_bands
                && !section
                    .iter()
                    .filter(is_alone)
                    .any(|p| p.scope.clearance.zip(patient.clearance).is_some_and(|(band, value)| band.holds(value)));
            if is_outside {
                gaps.push(Gap::RenalBand);
            } else if has_it && !covers {
                gaps.push(Gap::Adjustment(state));
            }
        }
        self.gaps.extend(gaps);
        if adjustments.iter().any(|passage| topic.names(passage)) {
            self.gaps.retain(|gap| !matches!(gap, Gap::Topic { .. }));
        }
        if adjustments.iter().any(|passage| passage.scope.amount) {
            self.gaps.retain(|gap| *gap != Gap::Rule);
        }
        (self.limits, self.adjustments) = (limits, adjustments);
    }
}

/// The maxima, by any route, for the diseases that the patient has beside the one being treated.
pub fn disease_limits<'d>(drug: &'d Drug, patient: &Patient) -> impl Iterator<Item = &'d Arc<Passage>> {
    drug.section(Section::Dosage)
        .filter(move |passage| caps_a_disease(drug, passage, patient) && passage.scope.fits(patient) != Fit::No)
}

/// It is nothing but such a maximum.
fn caps_a_disease(drug: &Drug, passage: &Passage, patient: &Patient) -> bool {
    let names = |disease: &String| Query::new(disease).phrase_in(&passage.text) && !cautions::is_treated(drug, disease);
    !passage.rules.is_empty() && passage.rules.iter().all(Rule::is_maximum) && patient.conditions.iter().any(names)
}
