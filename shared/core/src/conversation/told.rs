//! A turn that only tells facts about the patient, which bear on the drug under discussion.

use super::inherit::{LONGEST_TOPIC, add_names, take_details};
use super::{Conversation, Link};
use crate::formulary::Named;
use crate::understand::{Cue, Frame, Reading};
use crate::vocabulary::Section;

const MOST_WORDS: usize = 40;
const MOST_UNEXPLAINED: usize = 5;

impl Conversation {
    pub(super) fn is_told_more(&self, reading: &Reading) -> bool {
        let (said, focus, patient) = (&reading.frame, &self.focus, &reading.frame.patient);
        let is_new = |id: &String| focus.drugs.iter().all(|drug| drug.id != *id);
        let taken = taken(reading);
        let tells = match said.names_a_drug() {
            true => taken.len() >= said.names() && taken.iter().any(is_new),
            false => self.is_told_a_fact(reading) && !reading.cues.has(Cue::FollowUp),
        };
        tells
            && reading.asks_nothing
            && focus.names_a_drug()
            && focus.emergency.is_none()
            && reading.words <= MOST_WORDS
            && reading.unexplained <= MOST_UNEXPLAINED
            && !self.is_someone_else(patient, reading, Link::Tells)
    }

    fn is_told_a_fact(&self, reading: &Reading) -> bool {
        let patient = &reading.frame.patient;
        !patient.conditions.is_empty()
            || !patient.allergies.is_empty()
            || patient.populations().iter().any(|it| !it.is_age_group())
            || patient.creatinine.is_some()
            || patient.clearance.is_some()
            || !reading.cleared.is_empty()
            || (self.focus.suitability && reading.names_a_disease)
    }

    /// Beside facts about the patient, a name with no monograph is a drug in use. As a question of its own it would
    /// get no answer, and the last one would stand unchecked.
    pub(super) fn as_taking_the_unknown(&self, reading: &Reading) -> Option<Reading> {
        let said = &reading.frame;
        let tells = self.is_told_a_fact(reading) || (self.open.is_some() && said.patient.has_figures());
        let swaps = reading.cues.any(&[Cue::FollowUp, Cue::Correction]) && !reading.names_a_drug_as_given;
        if said.unknown_drugs.is_empty()
            || self.focus.drugs.is_empty()
            || said.emergency.is_some()
            || reading.stopped.names_a_drug()
            || !tells
            || !reading.is_about_the_patient
            || swaps
        {
            return None;
        }
        let mut telling = reading.clone();
        for unknown in said.unknown_drugs.iter().filter(|it| !said.taken.contains(&it.typed)) {
            telling.frame.taken.push(unknown.typed.clone());
            telling.in_use.add(Named::Unknown(unknown.clone()), "");
        }
        self.is_told_more(&telling).then_some(telling)
    }

    /// "BN 70 tuổi uống X" gets X's dose, but may as well mean that X is taken with the drug under discussion.
    pub(super) fn may_tell_of_a_drug_in_use(&self, reading: &Reading) -> bool {
        reading.asks_nothing
            && reading.in_use.names_a_drug()
            && !reading.stopped.names_a_drug()
            && !reading.allergens.names_a_drug()
            && self.focus.emergency.is_none()
            && !self.is_someone_else(&reading.frame.patient, reading, Link::Tells)
    }

    /// A dose or a pair is answered again. After any other question, the facts ask whether the drug may be used.
    pub(super) fn told(&self, reading: &Reading) -> Frame {
        let (said, focus) = (&reading.frame, &self.focus);
        let is_a_pair =
            focus.names() > 1 && !focus.compare && focus.sections.iter().all(|it| *it == Section::Interactions);
        let mut frame = if focus.asks_a_dose() || is_a_pair {
            Frame { turn_type: None, survey: false, ..focus.clone() }
        } else {
            let mut frame = Frame { suitability: true, taken: focus.taken.clone(), ..Frame::default() };
            add_names(&mut frame, focus);
            frame.compare = focus.names() > 1;
            frame
        };
        // A route or a strength beside another drug is that drug's.
        if said.names_a_drug() {
            let is_asked = |key: &&String| focus.drugs.iter().any(|drug| drug.id == **key);
            frame.taken.extend(taken(reading).iter().filter(|key| !is_asked(key)).cloned());
            frame.compare = false;
            add_names(&mut frame, said);
        } else {
            take_details(&mut frame, said);
            // A medicine with no name can only be looked for by its words.
            if reading.other_medicine && frame.topic.len() < LONGEST_TOPIC {
                frame.topic.extend([if frame.topic.is_empty() { "" } else { ", " }, &said.topic]);
            }
        }
        frame
    }

    /// The drugs that such a turn brought stay in use, and do not become what is asked about.
    pub(super) fn focus_after_telling(&self, frame: &Frame) -> Frame {
        let waits = |key: &String| frame.unknown_drugs.iter().any(|it| it.typed == *key && !it.candidates.is_empty());
        let is_checked_again = frame.asks_a_dose() || frame.suitability;
        let brought =
            frame.taken.iter().filter(|key| is_checked_again && !self.focus.taken.contains(key) && !waits(key));
        Frame { recalled: brought.chain(&frame.recalled).cloned().collect(), ..frame.clone() }.without_the_recalled()
    }
}

/// "BN uống X" tells of a drug in use too, but beside an age or a weight it asks for that drug's dose.
fn taken(reading: &Reading) -> Vec<String> {
    let (said, in_use) = (&reading.frame, &reading.in_use);
    let may_ask = said.patient.age_months.or(said.patient.weight_kg).is_some()
        || reading.cues.any(&[Cue::FollowUp, Cue::Correction]);
    if may_ask || in_use.names() <= said.taken.len() {
        return said.taken.clone();
    }
    let unknown = in_use.unknown_drugs.iter().map(|unknown| &unknown.typed);
    in_use.drugs.iter().map(|drug| &drug.id).chain(unknown).cloned().collect()
}
