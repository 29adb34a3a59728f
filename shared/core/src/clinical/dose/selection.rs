//! Picks the dosing passages that a question needs.

use std::sync::Arc;

use super::topic::Topic;
use super::{goes_by, wants};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage, Scope};
use crate::patient::Patient;
use crate::understand::{DoseFocus, Frame};
use crate::vocabulary::{Population, Section};

/// Rules for single diseases are shown beside the general rule while all of them fit in this many bytes.
const SIDE_BY_SIDE: usize = 2_000;

type Passages<'d> = Vec<&'d Arc<Passage>>;

/// What the book does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// No rule for this patient by this route.
    Rule,
    /// The rules shown name no route.
    Route,
    Topic {
        has_general: bool,
    },
    Newborn,
    Maximum,
    Adjustment(Population),
    RenalBand,
}

#[derive(Default)]
pub struct Selection<'d> {
    /// What forbids or limits the drug for this patient.
    pub limits: Passages<'d>,
    /// For this patient's kidneys, liver, pregnancy or old age.
    pub adjustments: Passages<'d>,
    /// The answer first.
    pub rules: Passages<'d>,
    /// The adults' rules that a child's rule points to.
    pub borrowed: Passages<'d>,
    /// What else can apply to this patient, in the book's order.
    pub rest: Passages<'d>,
    pub gaps: Vec<Gap>,
    pub by_topic: bool,
}

pub fn is_rule(passage: &Passage) -> bool {
    let scope = &passage.scope;
    scope.amount || (scope.as_adult && scope.names_children()) || passage.quarantine.is_some()
}

/// An unreadable table with no amounts counts only when it is asked about.
fn is_dose(passage: &Passage) -> bool {
    is_rule(passage) && (passage.scope.amount || passage.scope.as_adult)
}

fn is_general(passage: &Passage) -> bool {
    passage.scope.indications.is_empty()
}

impl<'d> Selection<'d> {
    pub fn of(drug: &'d Drug, frame: &Frame, patient: &Patient) -> Self {
        let section: Passages = drug.section(Section::Dosage).collect();
        let fits = |passage: &&Arc<Passage>| passage.scope.fits(patient) != Fit::No && goes_by(passage, &frame.routes);
        let fitting: Passages = section.iter().copied().filter(fits).collect();
        let topic = Topic::new(drug, &frame.topic);
        let mut selection = Self::default();
        let candidates = selection.candidates(drug, frame, patient, &section, &fitting);
        selection.choose_rules(candidates, frame, &topic);
        if !section.iter().any(|passage| passage.scope.amount) {
            // The section doses in words alone, and is shown as prose.
            selection.gaps.clear();
        }
        selection.spare_newborn(patient);
        selection.put_focus_first(frame);
        selection.borrow_from_adults(&section, frame, patient);
        selection.adjust(&section, &fitting, frame, patient, &topic);
        let shown = selection.shown();
        selection.rest = fitting.into_iter().filter(|passage| !has(shown.iter(), passage)).collect();
        selection
    }

    pub fn shown(&self) -> Vec<Arc<Passage>> {
        let all = self.limits.iter().chain(&self.adjustments).chain(&self.rules).chain(&self.borrowed);
        all.copied().cloned().collect()
    }

    /// The ordinary rules for this patient and route.
    fn candidates(
        &mut self,
        drug: &Drug,
        frame: &Frame,
        patient: &Patient,
        section: &Passages<'d>,
        fitting: &Passages<'d>,
    ) -> Passages<'d> {
        // Some monographs keep their doses under "Cách dùng".
        let has_own_part = section.iter().any(|passage| passage.scope.amount && !passage.scope.giving);
        let counts = |passage: &&Arc<Passage>| {
            let scope = &passage.scope;
            let is_limit = !frame.routes.is_empty() && !scope.routes.is_empty() && scope.age_groups().next().is_some();
            let as_dose = || Scope { giving: false, ..scope.clone() }.fits(patient) != Fit::No;
            is_rule(passage) && !scope.is_special() && (!scope.giving || ((is_limit || !has_own_part) && as_dose()))
        };
        let mut rules: Passages = fitting.iter().copied().filter(counts).collect();
        rules.sort_by_key(|passage| passage.scope.giving);
        let is_routed = |passage: &&Arc<Passage>| !passage.scope.routes.is_empty();
        if !frame.routes.is_empty() && !rules.iter().all(is_routed) && !wants::is_ordinary(drug, &frame.routes) {
            let has_routed =
                section.iter().any(|p| is_routed(p) && goes_by(p, &frame.routes) && is_dose(p) && !p.scope.giving);
            if has_routed || !wants::is_named(drug, &frame.routes) {
                rules.retain(is_routed);
            } else {
                self.gaps.push(Gap::Route);
            }
        }
        rules
    }

    fn choose_rules(&mut self, candidates: Passages<'d>, frame: &Frame, topic: &Topic) {
        let matched = topic.best(&candidates);
        let doses: Passages = candidates.into_iter().filter(|passage| is_dose(passage)).collect();
        let is_usual = |passage: &Passage| is_general(passage) && !passage.scope.giving && !passage.scope.ban;
        let has_general = doses.iter().any(|passage| is_usual(passage));
        self.by_topic = !matched.is_empty();
        if self.by_topic {
            // The rest of a matching rule, and the general rule's maximum.
            let belongs = |passage: &Passage| {
                let own = &passage.scope;
                let is_part = |other: &&Arc<Passage>| {
                    let is_named = own.indications.iter().any(|use_| !other.labels.contains(use_));
                    other.scope.indications == own.indications
                        && (other.labels == passage.labels || is_named || wants::speaks_of(passage, DoseFocus::Maximum))
                };
                let shares_route = || matched.iter().any(|other| goes_by(passage, &other.scope.routes));
                matched.iter().any(is_part)
                    || (is_general(passage) && shares_route() && wants::speaks_of(passage, DoseFocus::Maximum))
            };
            let more: Passages = doses.into_iter().filter(|p| !has(matched.iter().copied(), p) && belongs(p)).collect();
            self.rules = matched.into_iter().chain(more).collect();
            return;
        }
        if doses.is_empty() {
            self.gaps = vec![Gap::Rule];
            return;
        }
        if !topic.is_empty() {
            self.gaps.push(Gap::Topic { has_general });
        }
        let is_short = doses.iter().map(|passage| passage.text.len()).sum::<usize>() <= SIDE_BY_SIDE;
        let wants_all = topic.is_empty() && !frame.dose_focus.contains(&DoseFocus::Usual);
        let answers = |passage: &Passage| frame.dose_focus.iter().any(|focus| wants::speaks_of(passage, *focus));
        self.rules = doses
            .into_iter()
            .filter(|p| !has_general || is_general(p) || (wants_all && (is_short || answers(p))))
            .collect();
        self.rules.sort_by_key(|passage| (passage.scope.giving, !is_general(passage)));
    }

    /// "Trẻ em" with no age is not written with newborns in mind.
    fn spare_newborn(&mut self, patient: &Patient) {
        let is_theirs = |passage: &&Arc<Passage>| passage.scope.has(Population::Newborn) || passage.scope.age.is_some();
        if !patient.is(Population::Newborn) || self.rules.is_empty() {
            return;
        }
        if self.rules.iter().any(is_theirs) {
            self.rules.retain(is_theirs);
        } else {
            self.gaps.push(Gap::Newborn);
        }
    }

    fn put_focus_first(&mut self, frame: &Frame) {
        let misses =
            |passage: &Passage| frame.dose_focus.iter().filter(|focus| !wants::speaks_of(passage, **focus)).count();
        self.rules.sort_by_cached_key(|passage| (passage.scope.giving, misses(passage)));
        let has_maximum = || self.rules.iter().any(|passage| wants::speaks_of(passage, DoseFocus::Maximum));
        if frame.dose_focus.contains(&DoseFocus::Maximum) && !self.rules.is_empty() && !has_maximum() {
            self.gaps.push(Gap::Maximum);
        }
    }

    fn borrow_from_adults(&mut self, section: &Passages<'d>, frame: &Frame, patient: &Patient) {
        let adult = Patient { named: [Population::Adult].into(), weight_kg: patient.weight_kg, ..Patient::default() };
        // A pointer that holds other children's amounts too is too tangled to follow.
        let pointers =
            self.rules.iter().filter(|p| p.scope.as_adult && !p.scope.amount && patient.is(Population::Child));
        for pointer in pointers {
            let is_adults = |passage: &&Arc<Passage>| {
                let scope = &passage.scope;
                scope.amount
                    && !scope.giving
                    && !scope.is_special()
                    && scope.fits(&adult) != Fit::No
                    && goes_by(passage, &pointer.scope.routes)
                    && goes_by(passage, &frame.routes)
            };
            let adults: Passages = section.iter().copied().filter(is_adults).collect();
            let same_use = |passage: &&Arc<Passage>| passage.scope.indications == pointer.scope.indications;
            let has_same = adults.iter().any(same_use);
            for passage in
                adults.into_iter().filter(|p| if has_same { same_use(p) } else { is_general(p) || is_general(pointer) })
            {
                if !has(self.borrowed.iter().chain(&self.rules).copied(), passage) {
                    self.borrowed.push(passage);
                }
            }
        }
    }

    fn adjust(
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
            if scope.ban && is_for_patient && (is_beside || scope.is_special()) {
                limits.push(passage);
            } else if scope.is_special() && (is_for_patient || wants_all || (topic.names(passage) && !self.by_topic)) {
                adjustments.push(passage);
            }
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
        let shown = || limits.iter().chain(&adjustments);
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
                    .any(|p| p.scope.clearance.zip(patient.clearance).is_some_and(|(band, value)| band.holds(value)));
            if is_outside {
                self.gaps.push(Gap::RenalBand);
            } else if has_it && !covers {
                self.gaps.push(Gap::Adjustment(state));
            }
        }
        if adjustments.iter().any(|passage| topic.names(passage)) {
            self.gaps.retain(|gap| !matches!(gap, Gap::Topic { .. }));
        }
        if adjustments.iter().any(|passage| passage.scope.amount) {
            self.gaps.retain(|gap| *gap != Gap::Rule);
        }
        (self.limits, self.adjustments) = (limits, adjustments);
    }
}

pub fn has<'p>(mut passages: impl Iterator<Item = &'p Arc<Passage>>, passage: &Arc<Passage>) -> bool {
    passages.any(|other| Arc::ptr_eq(other, passage))
}
