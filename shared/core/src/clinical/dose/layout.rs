//! Writes a selection out: limits, what the book leaves unsaid, adjustments, rules with their sums, and the way on.

use std::sync::Arc;

use super::selection::{Gap, Selection, has, is_rule};
use super::{Traits, gate};
use crate::answer::Draft;
use crate::clinical::rule::Rule;
use crate::clinical::{calculate, kidney};
use crate::formulary::{Drug, Passage};
use crate::reply::{BlockKind, LookupStatus};
use crate::text::fold;
use crate::understand::{DoseFocus, Frame};
use crate::vocabulary::{Population, Section};
use crate::wording::calculation::NOT_ADJUSTED;
use crate::wording::dose as wording;

/// In bytes: the most prose that stands beside a rule, and the most that follows all of them.
const BESIDE: usize = 450;
const AFTER: usize = 1_800;
/// After more rules than this, their prose is left to the whole section.
const FEW: usize = 4;
const MOST_OFFERS: usize = 6;

pub fn survey(draft: &mut Draft, drug: &Drug) -> LookupStatus {
    let section: Vec<_> = drug.section(Section::Dosage).collect();
    for passage in &section {
        draft.quote(kind_of(passage), drug, passage);
    }
    if section.iter().any(|passage| is_unlabelled(passage)) {
        draft.note(wording::ADULTS_ONLY);
    }
    status(section.into_iter())
}

pub fn write(draft: &mut Draft, drug: &Drug, frame: &Frame, selection: &Selection) -> LookupStatus {
    let mut page = Page { draft, drug, frame, rest: selection.rest.clone(), sums: !selection.is_doubtful };
    for passage in &selection.limits {
        page.draft.quote(BlockKind::Warning, drug, passage);
    }
    if !selection.limits_by_other_routes.is_empty() && !selection.rules.is_empty() {
        page.draft.note(wording::LIMIT_BY_ANOTHER_ROUTE);
        for passage in &selection.limits_by_other_routes {
            page.draft.quote(BlockKind::Warning, drug, passage);
        }
    }
    kidney::show(page.draft, &frame.patient);
    selection.gaps.iter().for_each(|gap| page.gap(*gap, selection));
    if selection.is_doubtful && frame.patient.weight_kg.is_some() && selection.rules.iter().any(|rule| is_by_body(rule))
    {
        page.draft.note(wording::NO_SUMS);
    }
    // Long advice on old age would push the dose that was asked for out of sight.
    let can_wait = |passage: &&Arc<Passage>| {
        let is_advice = !passage.scope.amount && !passage.scope.is_renal() && passage.scope.states().next().is_none();
        is_advice && passage.text.len() > BESIDE && !frame.dose_focus.contains(&DoseFocus::Adjustment)
    };
    let (mut beside, alone): (Vec<_>, Vec<_>) =
        selection.adjustments.iter().copied().partition(|passage| is_for_an_unnamed_drug(drug, passage, frame));
    let (later, first): (Vec<_>, Vec<_>) = alone.into_iter().partition(can_wait);
    if !selection.rules.is_empty() && selection.rules.iter().all(|rule| selection.traits(rule).is_weekly) {
        page.draft.note(wording::WEEKLY);
    }
    // A list of those who need care may name the kidneys and be here for the patient's age.
    let is_for_an_organ = |passage: &&Arc<Passage>| {
        let (scope, patient) = (&passage.scope, &frame.patient);
        let is_ill = patient.is(Population::Renal) || patient.is(Population::Hepatic);
        (scope.is_renal() || scope.has(Population::Hepatic)) && (!scope.either || is_ill)
    };
    let is_adjusted = first.iter().any(is_for_an_organ);
    first.into_iter().for_each(|passage| page.quote(passage));
    if is_adjusted && !selection.rules.is_empty() {
        page.draft.note(wording::UNADJUSTED_FOLLOWS);
    }
    for (place, rule) in selection.rules.iter().enumerate() {
        let is_outgrown = selection.is_sent_to_adults && rule.text.to_lowercase().contains("trẻ nhỏ");
        page.sums = !selection.is_doubtful && !is_outgrown && !is_for_an_unasked_disease(rule, selection, frame);
        page.rule(rule, selection.rules.get(place + 1).copied());
    }
    page.sums = !selection.is_doubtful;
    let is_left = |rule: &&Arc<Passage>| is_by_body(rule) && is_for_an_unasked_disease(rule, selection, frame);
    if page.sums && frame.patient.weight_kg.is_some() && selection.rules.iter().any(is_left) {
        page.draft.note(wording::NAME_THE_DISEASE);
    }
    if !selection.borrowed.is_empty() {
        page.draft.note(wording::ADULT_RULE_FOLLOWS);
        selection.borrowed.iter().for_each(|passage| page.quote(passage));
    }
    later.into_iter().for_each(|passage| page.quote(passage));
    page.prose(selection);
    // Damaged text on a drug that nobody named does not hold up the answer.
    beside.retain(|passage| passage.is_servable());
    if !beside.is_empty() {
        page.draft.note(wording::BESIDE_ANOTHER_DRUG);
        beside.into_iter().for_each(|passage| page.quote(passage));
    }
    let mut shown = selection.shown();
    shown.retain(|passage| passage.is_servable() || !is_for_an_unnamed_drug(drug, passage, frame));
    calculate::remarks(page.draft, drug, &shown, frame);
    let is_anyone = !frame.patient.populations().iter().any(|group| group.is_age_group());
    if is_anyone && shown.iter().any(|passage| is_unlabelled(passage)) {
        page.draft.note(wording::ADULTS_ONLY);
    }
    page.offer_the_rest();
    if selection.rules.is_empty() && !page.cites_section() { LookupStatus::NotFound } else { status(shown.iter()) }
}

fn status<'p>(mut shown: impl Iterator<Item = &'p Arc<Passage>>) -> LookupStatus {
    if shown.any(|passage| passage.quarantine.is_some()) { LookupStatus::Quarantined } else { LookupStatus::Answered }
}

fn kind_of(passage: &Passage) -> BlockKind {
    if passage.scope.amount && !passage.scope.giving { BlockKind::Dose } else { BlockKind::Quote }
}

fn is_by_body(passage: &Passage) -> bool {
    passage.rules.iter().any(|rule| rule.amount.body.is_some())
}

/// Beside a general rule by body size, a disease's own dose is computed only when the question names the disease.
fn is_for_an_unasked_disease(rule: &Passage, selection: &Selection, frame: &Frame) -> bool {
    let Some(disease) = rule.scope.indications.last().filter(|_| !selection.by_topic) else { return false };
    let is_usual = |other: &&&Arc<Passage>| {
        (other.scope.indications.is_empty() || selection.traits(other).calls_itself_usual())
            && is_by_body(other)
            && super::goes_by(other, &rule.scope.routes)
    };
    let Some(usual) = selection.rules.iter().find(is_usual) else { return false };
    // The use that the book lists first is the drug's ordinary one.
    let first = selection.rules.iter().map(|other| &other.scope.indications).find(|uses| !uses.is_empty());
    first != Some(&rule.scope.indications)
        && usual.scope.indications != rule.scope.indications
        && !super::is_for_the_use(usual, disease)
        && !usual.scope.indications.last().is_some_and(|own| super::is_for_the_use(rule, own))
        && super::names_a_disease(disease)
        && !frame.patient.conditions.iter().any(|own| fold(disease).contains(&fold(own)))
}

/// It holds only beside a drug that the question does not name.
fn is_for_an_unnamed_drug(drug: &Drug, passage: &Passage, frame: &Frame) -> bool {
    let others = frame.drugs.iter().filter(|other| other.id != drug.named.id).map(|other| &other.name);
    let mut names = others.chain(frame.unknown_drugs.iter().map(|unknown| &unknown.typed));
    Traits::of(drug, passage).is_beside_a_drug && !names.any(|name| fold(&passage.label_path()).contains(&fold(name)))
}

/// It gives the route of the rules under it.
fn leads(passage: &Passage, rule: &Passage) -> bool {
    !passage.scope.routes.is_empty()
        && rule.labels.len() > passage.labels.len()
        && rule.labels.starts_with(&passage.labels)
}

/// Shown without its own rules, it would be read as the way to give the rule above it.
fn opens_a_regimen(drug: &Drug, passage: &Arc<Passage>) -> bool {
    let next = || drug.section(Section::Dosage).skip_while(|other| !Arc::ptr_eq(other, passage)).nth(1);
    !passage.scope.routes.is_empty() && next().is_some_and(|next| is_rule(next) && leads(passage, next))
}

fn is_unlabelled(passage: &Passage) -> bool {
    kind_of(passage) == BlockKind::Dose && passage.scope.age_groups().next().is_none()
}

struct Page<'a, 'd> {
    draft: &'a mut Draft,
    drug: &'d Drug,
    frame: &'a Frame,
    /// What can apply to the patient and is not yet written.
    rest: Vec<&'d Arc<Passage>>,
    sums: bool,
}

impl<'d> Page<'_, 'd> {
    fn quote(&mut self, passage: &Arc<Passage>) {
        self.rest.retain(|other| !Arc::ptr_eq(other, passage));
        let is_quoted = passage.is_servable() && self.draft.shows(passage, &passage.text);
        if is_quoted && !is_by_body(passage) && (self.frame.strength.is_none() || passage.rules.is_empty()) {
            return;
        }
        self.draft.quote(kind_of(passage), self.drug, passage);
        if self.sums {
            let first = self.draft.blocks.len();
            calculate::show(self.draft, self.drug, passage, self.frame);
            // A sum for sound kidneys says so before its figures.
            for block in self.draft.blocks.iter_mut().skip(first).filter(|block| block.text.contains(NOT_ADJUSTED)) {
                wording::UNADJUSTED_SUM.clone_into(&mut block.title);
            }
        }
    }

    fn cites_section(&self) -> bool {
        self.draft.evidence.iter().flatten().any(|p| p.section == Section::Dosage && p.drug_id() == self.drug.named.id)
    }

    fn gap(&mut self, gap: Gap, selection: &Selection) {
        let frame = self.frame;
        self.draft.note(match gap {
            Gap::Rule => wording::no_rule(&self.drug.named.name, &frame.patient, &frame.routes),
            Gap::RuleForTopic => {
                let disease = selection.dosed_disease.map_or(frame.topic.as_str(), gate::short);
                wording::no_rule_for_topic(&self.drug.named.name, &frame.patient, disease)
            }
            Gap::Route => wording::route_unstated(&frame.routes),
            Gap::Topic { has_general } => wording::no_topic_rule(&frame.topic, has_general),
            Gap::Newborn => wording::NO_NEWBORN_RULE.to_owned(),
            Gap::Maximum => wording::NO_MAXIMUM.to_owned(),
            Gap::Adjustment(state) => wording::no_adjustment(state),
            Gap::Gestation => wording::NO_GESTATION_BAND.to_owned(),
            Gap::Regimen => wording::ADJUSTS_ANOTHER_REGIMEN.to_owned(),
            Gap::Peritoneal => wording::NO_PERITONEAL_RULE.to_owned(),
            Gap::RenalBand => wording::NO_RENAL_BAND.to_owned(),
        });
    }

    /// A rule, with the short sentences around it that say how it is given and for how long.
    fn rule(&mut self, rule: &Arc<Passage>, next: Option<&Arc<Passage>>) {
        let all = &self.drug.monograph.passages;
        let Some(at) = all.iter().position(|passage| Arc::ptr_eq(passage, rule)) else { return };
        let is_beside = |other: &&'d Arc<Passage>| {
            let is_prose = !is_rule(other) && !other.scope.is_special() && other.text.len() <= BESIDE;
            is_prose && other.scope.indications == rule.scope.indications && has(self.rest.iter().copied(), other)
        };
        let before = all[..at].iter().rfind(|other| other.labels != rule.labels);
        let before = before.filter(is_beside).filter(|other| leads(other, rule));
        let lead_in = all[..at].last().filter(is_beside).filter(|other| super::topic::names_the_use_of(other, rule));
        let after = all.get(at + 1).filter(is_beside).filter(|other| {
            other.scope.giving == rule.scope.giving
                && !opens_a_regimen(self.drug, other)
                && (other.labels.starts_with(&rule.labels) || !other.scope.indications.is_empty())
        });
        before.into_iter().chain(lead_in).chain([rule]).chain(after).for_each(|passage| self.quote(passage));
        if rule.scope.has_body_band() {
            self.close_list(rule, &all[at + 1..], next);
        }
    }

    /// A list of bands gives its interval and its maximum once, after its last band.
    fn close_list(&mut self, band: &Passage, later: &[Arc<Passage>], next: Option<&Arc<Passage>>) {
        for other in later {
            let is_in_list = other.section == band.section
                && other.scope.indications == band.scope.indications
                && other.scope.routes == band.scope.routes
                && !other.scope.is_special();
            let is_next_band = other.scope.has_body_band() && next.is_some_and(|next| Arc::ptr_eq(next, other));
            let is_other_rule =
                is_rule(other) && !other.scope.has_body_band() && !other.rules.iter().all(Rule::is_maximum);
            if !is_in_list || is_next_band || is_other_rule {
                break;
            }
            if !is_rule(other) && has(self.rest.iter().copied(), other) && Traits::of(self.drug, other).paces_doses {
                self.quote(other);
            }
        }
    }

    /// The advice that stands under the rules' own labels, or all that there is for this patient when no rule does.
    fn prose(&mut self, selection: &Selection) {
        let is_child = self.frame.patient.is(Population::Child);
        let is_narrow = selection.by_topic || selection.rules.len() <= FEW;
        let has_no_amounts = !self.drug.section(Section::Dosage).any(|passage| passage.scope.amount);
        let bears = |passage: &&Arc<Passage>| {
            let scope = &passage.scope;
            let is_named = !scope.indications.is_empty() || scope.is_for_children_only() && is_child;
            let is_under_rule = selection.rules.iter().any(|rule| rule.scope.indications == scope.indications);
            let is_for_child =
                is_child && scope.is_for_children_only() && scope.routes.is_empty() && scope.indications.is_empty();
            let is_by_route =
                scope.routes.iter().any(|route| self.frame.routes.contains(route)) && scope.routes.len() < 3;
            let is_all = selection.rules.is_empty() && (is_for_child || is_by_route || has_no_amounts);
            !is_rule(passage)
                && !scope.is_special()
                && (is_all
                    || (is_narrow
                        && is_named
                        && is_under_rule
                        && !scope.giving
                        && !opens_a_regimen(self.drug, passage)))
        };
        let mut room = AFTER;
        for passage in self.rest.iter().copied().filter(bears).collect::<Vec<_>>() {
            if passage.text.len() <= room || selection.rules.is_empty() {
                room = room.saturating_sub(passage.text.len());
                self.quote(passage);
            }
        }
    }

    fn offer_the_rest(&mut self) {
        let rest = &self.rest;
        let is_left = |state: &Population| {
            rest.iter().any(|p| {
                p.scope.is_special() && (p.scope.has(*state) || *state == Population::Renal && p.scope.is_renal())
            })
        };
        let is_known = |state: &Population| {
            self.frame.patient.is(*state)
                || *state == Population::Renal && kidney::clearance(&self.frame.patient).is_some()
        };
        let states = [Population::Renal, Population::Hepatic, Population::Elderly];
        let states: Vec<&str> =
            states.into_iter().filter(|state| is_left(state) && !is_known(state)).map(Population::title).collect();
        if !states.is_empty() {
            self.draft.note(wording::also_covers(&states));
        }
        let ordinary: Vec<_> =
            rest.iter().copied().filter(|passage| !passage.scope.is_special() && !passage.scope.giving).collect();
        let offers = states.into_iter().map(wording::choice).chain(gate::uses(&ordinary));
        offers.take(MOST_OFFERS).for_each(|offer| self.draft.offer(offer));
        self.draft.offer(wording::whole_section());
    }
}
