//! Sets a dose that the user typed against the book's, by the checks of a prescription review.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Draft, sections};
use crate::clinical::calculate::{DoseCheck, Prescribed, check_dose, highest_dose, is_a_child_by_weight};
use crate::clinical::{cautions, dose, kidney, review};
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::patient::Patient;
use crate::reply::{BlockKind, Finding, FindingKind};
use crate::understand::{DoseFocus, Frame};
use crate::vocabulary::{Population, Section};
use crate::wording::{dose_check, review as say_review, typed_dose as say};

/// A band's 240 mg is given as 250 mg, and its 120 mg as 150 mg.
const ROUNDING: Decimal = Decimal::from_parts(125, 0, 0, false, 2);

pub struct Comparison<'a> {
    drug: &'a Drug,
    frame: &'a Frame,
    /// None when the words give no amount of the drug.
    prescribed: Option<Prescribed>,
    checks: Vec<DoseCheck>,
    /// What it was held to, when nothing was found.
    highest: Option<(String, Vec<Arc<Passage>>)>,
    /// It is above that by no more than rounding to a product explains.
    is_rounded: bool,
}

impl<'a> Comparison<'a> {
    /// None when no dose was typed for this drug.
    pub fn of(drug: &'a Drug, frame: &'a Frame) -> Option<Self> {
        if frame.regimen.is_empty() || frame.survey || !frame.asks_of_one_drug() || !frame.is_asked(&drug.named.id) {
            return None;
        }
        let mut prescribed = review::prescribed(&say::as_a_line(&frame.regimen), frame.patient.weight_kg);
        if let Some(prescribed) = prescribed.as_mut().filter(|_| !frame.routes.is_empty()) {
            prescribed.routes.clone_from(&frame.routes);
        }
        let mut comparison = Self { drug, frame, prescribed, checks: Vec::new(), highest: None, is_rounded: false };
        comparison.check();
        Some(comparison)
    }

    /// By the rules of the disease asked about, and by all the rules where those find nothing grave.
    fn check(&mut self) {
        let Some(prescribed) = &self.prescribed else { return };
        let (patient, own) = (patient_of(self.frame), dose::narrowed(self.drug, self.frame));
        let check = |drug, dose: &Prescribed| check_dose(drug, &patient, dose);
        let (mut by_own, by_all) = (check(&own, prescribed), check(self.drug, prescribed));
        let is_too_much = |check: &DoseCheck| check.kind == FindingKind::AboveMaximum;
        if !by_all.iter().any(is_grave) {
            self.is_rounded =
                by_own.iter().any(is_too_much) && !check(&own, &unrounded(prescribed)).iter().any(is_grave);
            by_own.retain(|_| !self.is_rounded);
        } else if !by_own.iter().any(is_grave) {
            // The limit to name is still the one of the rules asked about, and not a spinal injection's.
            match by_own.iter_mut().find(|check| !check.passages.is_empty() && by_all.iter().all(is_too_much)) {
                Some(above) => above.kind = FindingKind::AboveMaximum,
                None => by_own = by_all,
            }
        }
        // Being within this route's doses is no comfort to a patient whom the book limits by another.
        let is_by_another_route = |limit: &Arc<Passage>| {
            let (named, given) = (&limit.scope.routes, &prescribed.routes);
            !named.is_empty() && !given.is_empty() && !named.iter().any(|route| given.contains(route))
        };
        let is_limited = dose::disease_limits(self.drug, &patient).any(is_by_another_route);
        self.highest = (by_own.is_empty() && !is_limited).then(|| highest_dose(&own, &patient, prescribed)).flatten();
        // One who asks when the next dose may be given has no daily count to tell.
        if self.frame.dose_focus.contains(&DoseFocus::Schedule) {
            let no_count = dose_check::unchecked(&self.drug.named.name, dose_check::Unchecked::NoFrequency);
            by_own.retain(|check| check.text != no_count);
        }
        self.checks = by_own;
    }

    /// It is too much, or too often.
    pub fn is_grave(&self) -> bool {
        self.checks.iter().any(is_grave)
    }

    pub fn is_once_a_day(&self) -> bool {
        self.prescribed.as_ref().is_some_and(|dose| dose.single.is_some() && dose.single == dose.daily)
    }

    /// The dose was held to an adult's limits, for want of an age.
    pub fn assumes_an_adult(&self) -> bool {
        !patient_of(self.frame).populations().iter().any(|group| group.is_age_group())
    }

    /// `is_forbidden` says that the reply has quoted a ban on the drug for this patient.
    pub fn write(&self, draft: &mut Draft, is_forbidden: bool) {
        let Some(prescribed) = &self.prescribed else { return draft.note(say::unread(&self.frame.regimen)) };
        draft.push(BlockKind::Note, say::TITLE, say::reading(&self.frame.regimen, prescribed), Vec::new());
        // A dose within the ordinary limits is no comfort to a patient for whom those don't hold.
        let patient = kidney::with_clearance(&self.frame.patient);
        let is_ill = cautions::has_weak_kidneys(&patient) || patient.is(Population::Hepatic);
        if !self.is_grave() && (is_forbidden || is_ill) {
            draft.push(BlockKind::Warning, "", if is_forbidden { say::FORBIDDEN } else { say::UNADJUSTED }, Vec::new());
        } else if let Some((highest, passages)) = &self.highest {
            let (marks, citations) = self.cite(draft, passages);
            draft.push(
                BlockKind::Note,
                "",
                say::beside_the_highest(&format!("{highest}{marks}"), self.is_rounded, self.assumes_an_adult()),
                citations,
            );
        }
        for DoseCheck { kind, text, passages } in &self.checks {
            let (marks, citations) = self.cite(draft, passages);
            let block = if passages.is_empty() { BlockKind::Note } else { BlockKind::Warning };
            draft.push(block, say_review::kind(*kind), format!("{text}{marks}"), citations.clone());
            let drugs = vec![self.drug.named.id.clone()];
            draft.findings.push(Finding {
                kind: *kind,
                title: say_review::kind(*kind).to_owned(),
                drugs,
                text: text.clone(),
                citations,
            });
        }
    }

    fn cite(&self, draft: &mut Draft, passages: &[Arc<Passage>]) -> (String, Vec<usize>) {
        let citations: Vec<_> = passages.iter().map(|passage| draft.cite(self.drug, passage)).collect();
        (citations.iter().map(|index| format!(" [{index}]")).collect(), citations)
    }

    /// Quotes the rules that the dose was held to, if the reply has not yet.
    pub fn quote_its_rules(&self, draft: &mut Draft) {
        let highest = self.highest.iter().flat_map(|(_, passages)| passages);
        for passage in self.checks.iter().flat_map(|check| &check.passages).chain(highest) {
            let is_cited = draft.citations.iter().any(|citation| citation.chunk_id == passage.id);
            if is_cited && !draft.shows(passage, &passage.text) {
                draft.quote(BlockKind::Dose, self.drug, passage);
            }
        }
    }
}

fn unrounded(dose: &Prescribed) -> Prescribed {
    let less = |amount: Option<Decimal>| amount?.checked_div(ROUNDING);
    Prescribed { single: less(dose.single), daily: less(dose.daily), ..dose.clone() }
}

fn is_grave(check: &DoseCheck) -> bool {
    check.kind != FindingKind::DoseNotChecked
}

/// The check picks rules by the patient's diseases, and the one being treated may stand only in the topic.
fn patient_of(frame: &Frame) -> Patient {
    let mut patient = frame.patient.clone();
    patient.conditions.extend(cautions::diseases_in(&frame.topic).into_iter().map(str::to_owned));
    if is_a_child_by_weight(&patient) {
        patient.named.insert(Population::Child);
    }
    patient
}

/// A question about something else still opens with a dose that is too much or too often.
pub fn warn_in_passing(draft: &mut Draft, formulary: &Formulary, frame: &Frame) -> Result<(), PackError> {
    for named in frame.drugs.iter().filter(|_| !frame.regimen.is_empty() && !frame.asks_a_dose()) {
        let drug = formulary.drug(named)?;
        if let Some(comparison) = Comparison::of(&drug, frame).filter(Comparison::is_grave) {
            sections::open(draft, formulary, &drug, Section::Dosage)?;
            comparison.write(draft, false);
            comparison.quote_its_rules(draft);
        }
    }
    Ok(())
}
