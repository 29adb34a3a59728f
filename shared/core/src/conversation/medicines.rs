//! The drugs that the patient is said to take, which later questions are checked against.

use super::{Conversation, Link};
use crate::formulary::Named;
use crate::understand::{Cue, Frame, Reading};
use crate::vocabulary::{Population, Section};

/// It bounds the stored state, and the pairs of a turn.
const MOST_IN_USE: usize = 8;

impl Conversation {
    pub(super) fn in_use_after(&self, reading: &Reading, is_someone_else: bool) -> Frame {
        let mut all = Frame::default();
        // A first age may only describe the same patient better, and a needless check costs less than a missed one.
        let may_be_the_same = !self.patient.has_figures()
            && self.patient.sex.is_none()
            && self.patient.named.is_empty()
            && !reading.cues.has(Cue::NewPatient)
            && !reading.frame.patient.is(Population::Child);
        let earlier = each(&self.in_use).filter(|_| !is_someone_else || may_be_the_same);
        for (key, named) in each(&reading.in_use).chain(earlier) {
            let is_dropped = holds(&reading.stopped, key) || holds(&reading.allergens, key);
            if !is_dropped && all.names() < MOST_IN_USE {
                all.add(named, key);
            }
        }
        all
    }
}

impl Frame {
    /// Before a dose or leave to take a drug, adds those that the patient takes already.
    pub(super) fn recall(&mut self, in_use: &Frame, link: Link) {
        let asks_of_another = self.drugs.iter().any(|drug| !holds(in_use, &drug.id));
        // "Còn ibuprofen thì sao?"
        let is_proposed =
            link == Link::Swaps && self.sections.is_empty() && self.hints.is_empty() && !self.asks_a_point();
        let is_for_the_patient =
            (self.asks_a_dose() || self.suitability || is_proposed) && !self.survey && !self.compare;
        if !asks_of_another || !is_for_the_patient || self.emergency.is_some() {
            return;
        }
        for (key, named) in each(in_use) {
            if !holds(self, key) {
                self.add(named, key);
                self.recalled.push(key.to_owned());
            }
            if !self.taken.iter().any(|taken| taken == key) {
                self.taken.push(key.to_owned());
            }
        }
        // The pair must not take the place of what the monograph says of this patient. For a mother, or beside a
        // drug that this turn names as taken, the pair's own answer warns of every drug.
        let names_one_taken =
            self.drugs.iter().any(|drug| holds(in_use, &drug.id) && !self.recalled.contains(&drug.id))
                || self
                    .unknown_drugs
                    .iter()
                    .any(|it| it.may_be_a_brand() && holds(in_use, &it.typed) && !self.recalled.contains(&it.typed));
        let warns_of_all =
            names_one_taken || self.patient.is(Population::Pregnant) || self.patient.is(Population::Breastfeeding);
        if !warns_of_all
            && self.suitability
            && self.sections.is_empty()
            && !self.together
            && !self.asks_a_point()
            && in_use.names_a_drug()
        {
            self.ask(Section::Contraindications);
        }
    }

    /// They were not asked about, so "thuốc này" in the next turn does not mean them.
    pub(super) fn without_the_recalled(&self) -> Frame {
        let mut frame = Frame { recalled: Vec::new(), ..self.clone() };
        frame.drugs.retain(|drug| !self.recalled.contains(&drug.id));
        frame.unknown_drugs.retain(|unknown| !self.recalled.contains(&unknown.typed));
        if self.suitability && !self.taken.is_empty() && self.sections == [Section::Contraindications] {
            frame.sections.clear();
        }
        frame.taken.retain(|taken| !self.recalled.contains(taken));
        frame
    }
}

/// Each drug with its id or typed name. One that still waits for a yes is not remembered.
fn each(frame: &Frame) -> impl Iterator<Item = (&str, Named)> {
    let known = frame.drugs.iter().map(|drug| (drug.id.as_str(), Named::Drug(drug.clone())));
    let unknown = frame.unknown_drugs.iter().filter(|unknown| unknown.candidates.is_empty());
    known.chain(unknown.map(|unknown| (unknown.typed.as_str(), Named::Unknown(unknown.clone()))))
}

fn holds(frame: &Frame, key: &str) -> bool {
    frame.drugs.iter().any(|drug| drug.id == key)
        || frame.unknown_drugs.iter().any(|it| it.typed.eq_ignore_ascii_case(key))
}
