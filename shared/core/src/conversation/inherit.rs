//! Completes a turn's frame with what earlier turns settled.

use super::{Conversation, Link};
use crate::formulary::{Formulary, Named, PackError};
use crate::patient::Patient;
use crate::reply::Reason;
use crate::request::Fact;
use crate::understand::{Cue, Frame, Place, Reading, Remark, imply};
use crate::vocabulary::{Section, TurnType};

/// In bytes. Past it, answers to questions back add no more words.
pub(super) const LONGEST_TOPIC: usize = 500;
const MOST_REMARKS: usize = 12;

/// A question that stands alone.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Settled {
    pub frame: Frame,
    pub link: Link,
    /// Every fact in force. The frame of a survey leaves out those of earlier turns.
    pub patient: Patient,
    pub personal: bool,
    /// The drugs that the patient is said to take.
    pub in_use: Frame,
    pub place: Place,
    pub inherited: Vec<Fact>,
}

impl Conversation {
    pub fn settle(&self, formulary: &Formulary, reading: &Reading) -> Result<Settled, PackError> {
        if let Some((rest, reading)) = self.without_the_stopped(reading) {
            return rest.settle(formulary, &reading);
        }
        let timed = self.as_the_newborns(reading).or_else(|| self.as_the_missed_periods(reading));
        let reading = timed.as_ref().unwrap_or(reading);
        let overdose = self.as_an_overdose(formulary, reading)?;
        let reading = overdose.as_ref().unwrap_or(reading);
        let harm = self.as_the_drugs_harm(formulary, reading)?;
        let reading = harm.as_ref().unwrap_or(reading);
        let telling = self.as_taking_the_unknown(reading);
        let reading = telling.as_ref().unwrap_or(reading);
        let (said, link) = (&reading.frame, self.link(reading));
        if matches!(link, Link::Aside | Link::Stray) {
            let (frame, patient) = (said.clone(), self.patient.clone());
            let (personal, in_use) = (self.personal, self.in_use.clone());
            return Ok(Settled {
                frame,
                link,
                inherited: patient.facts(),
                patient,
                personal,
                in_use,
                place: self.place.clone(),
            });
        }
        let mut frame = match link {
            Link::Confirms(at) | Link::Declines(at) | Link::Renames(at) => {
                self.named_anew(formulary, said, link, at)?
            }
            Link::Fills => self.filled(said),
            Link::Follows => self.followed(reading),
            Link::Tells => self.told(reading),
            Link::Swaps => self.swapped(said),
            Link::Adds => self.paired(said),
            Link::Alone | Link::Aside | Link::Stray => said.clone(),
        };
        if !frame.names_a_drug() && frame.emergency.is_none() {
            self.without_a_drug(&mut frame, reading);
        }
        frame.strength = frame.strength.filter(|_| frame.asks_of_one_drug());
        if link == Link::Alone && self.picks_a_drug_for_the_complaint(reading) {
            frame.topic.clone_from(&self.focus.topic);
            frame.ask(Section::Dosage);
        }
        let mut inherited = inherited_facts(&frame, said, &reading.allergens, link);
        let (patient, personal, is_someone_else) = self.patient_after(reading, link, &mut inherited);
        frame.patient = said.patient.clone();
        imply(&mut frame);
        if !frame.survey {
            frame.patient = patient.clone();
        }
        // A question back showed none of them, so they wait for the answer.
        let waiting =
            self.focus.remarks.iter().filter(|_| self.open.is_some() && link != Link::Alone && !is_someone_else);
        let waiting = waiting.filter(|it| !matches!(it, Remark::OtherCreatinine(_)) && !said.remarks.contains(it));
        frame.remarks = said.remarks.iter().chain(waiting).take(MOST_REMARKS).cloned().collect();
        if inherited.contains(&Fact::Creatinine) {
            frame.remarks.extend(self.focus.other_creatinine().map(Remark::OtherCreatinine));
        }
        (frame.misgiven, frame.inr, frame.signs) = (said.misgiven.clone(), said.inr, said.signs.clone());
        frame.level = reading.level.as_ref().map(|level| level.nanograms_per_ml);
        if let ([only], true) = (frame.drugs.as_slice(), reading.misgives_the_focus) {
            frame.misgiven = Some(only.id.clone());
        }
        frame.place_the_level(formulary)?;
        frame.place_the_antidote(formulary)?;
        let mut in_use = self.in_use_after(reading, is_someone_else);
        if matches!(link, Link::Confirms(_) | Link::Renames(_)) {
            if let Link::Renames(at) = link {
                in_use.unknown_drugs.retain(|it| self.focus.unknown_drugs.get(at) != Some(it));
            }
            let taken = frame.drugs.iter().filter(|drug| frame.taken.contains(&drug.id));
            taken.for_each(|drug| in_use.add(Named::Drug(drug.clone()), ""));
        }
        let place = if is_someone_else { reading.place.clone() } else { self.place.updated(&reading.place) };
        frame.recall(&in_use, link);
        if link == Link::Alone && self.may_tell_of_a_drug_in_use(reading) {
            frame.recall(&self.focus, link);
        }
        Ok(Settled { frame, link, patient, personal, in_use, place, inherited })
    }

    /// The last turn gave one patient and a disease, and this one only a drug or its dose. The disease picks the rule.
    fn picks_a_drug_for_the_complaint(&self, reading: &Reading) -> bool {
        let (said, focus) = (&reading.frame, &self.focus);
        let asks_no_more = !reading.has_its_own_question() || said.sections == [Section::Dosage];
        focus.turn_type == Some(TurnType::SymptomToDrug)
            && focus.patient.has_figures()
            && said.drugs.len() == 1
            && said.topic.is_empty()
            && said.patient.is_unknown()
            && said.taken.is_empty()
            && said.emergency.is_none()
            && asks_no_more
            && !said.survey
            && !reading.cues.has(Cue::NewPatient)
    }

    fn named_anew(&self, formulary: &Formulary, said: &Frame, link: Link, at: usize) -> Result<Frame, PackError> {
        let mut frame = self.filled(&Frame { drugs: Vec::new(), unknown_drugs: Vec::new(), ..said.clone() });
        let mut unknown = frame.unknown_drugs.remove(at);
        let offered = std::mem::take(&mut unknown.candidates);
        let accepted = match (link, offered.first()) {
            (Link::Confirms(_), Some(name)) => formulary.resolve(name)?,
            _ => None,
        };
        // The right name of a drug in use is in use too.
        let meant = if let Some(Named::Drug(drug)) = &accepted { Some(drug) } else { said.drugs.first() };
        if let Some((taken, drug)) = frame.taken.iter_mut().find(|it| **it == unknown.typed).zip(meant) {
            taken.clone_from(&drug.id);
        }
        match (link, accepted) {
            (Link::Renames(_), _) => add_names(&mut frame, said),
            (_, Some(named)) => frame.add(named, &unknown.typed),
            (_, None) => frame.add(Named::Unknown(unknown), ""),
        }
        Ok(frame)
    }

    /// The open question, with the details that this turn adds.
    fn filled(&self, said: &Frame) -> Frame {
        let mut frame = self.focus.clone();
        if self.open == Some(Reason::NoDrug) && said.names_a_drug() {
            frame.turn_type = None;
            // Words that asked nothing were no topic.
            if frame.sections.is_empty() && frame.hints.is_empty() && !frame.asks_a_point() {
                frame.topic.clear();
            }
        }
        add_names(&mut frame, said);
        if !frame.topic.contains(&said.topic) && frame.topic.len() < LONGEST_TOPIC {
            frame.topic.extend([if frame.topic.is_empty() { "" } else { ", " }, &said.topic]);
        }
        take_details(&mut frame, said);
        frame.survey = said.survey || (frame.survey && !said.patient.has_figures());
        frame
    }

    fn followed(&self, reading: &Reading) -> Frame {
        let (said, focus) = (&reading.frame, &self.focus);
        let is_about_the_emergency = said.sections.iter().all(|it| matches!(it, Section::Dosage | Section::Overdose))
            && !said.suitability
            && !said.together
            && !reading.cues.has(Cue::NewPatient);
        let is_the_same_dose = focus.asks_a_dose() && said.sections == [Section::Dosage] && !said.survey;
        // "Còn phụ nữ có thai?" carries on a dose or a point, but after any other section it asks about that patient.
        let is_carried_on = said.patient.is_unknown()
            || focus.asks_a_dose()
            || focus.together
            || (focus.sections.is_empty() && focus.hints.is_empty() && !focus.suitability)
            || focus.asks_a_point();
        let mut frame = if is_the_same_dose || (!reading.has_its_own_question() && is_carried_on) {
            // Stray words beside a patient's figures must not push out the disease, which picks the rule.
            let is_stray =
                !reading.names_a_complaint && (said.patient.has_figures() || reading.cues.has(Cue::Correction));
            let topic =
                if said.topic.is_empty() || (is_stray && !focus.topic.is_empty()) { &focus.topic } else { &said.topic }
                    .clone();
            // A disease that the patient also has does not take the place of the one being treated.
            let is_beside = !said.patient.conditions.is_empty() && !focus.topic.is_empty() && topic != focus.topic;
            let topic = if is_beside && focus.topic.len() < LONGEST_TOPIC {
                format!("{}, {topic}", focus.topic)
            } else {
                topic
            };
            let dose_focus = if is_the_same_dose { Vec::new() } else { focus.dose_focus.clone() };
            Frame {
                topic,
                dose_focus,
                wants_a_duration: focus.wants_a_duration && !is_the_same_dose,
                survey: said.survey,
                turn_type: None,
                ..focus.clone()
            }
        } else {
            Frame {
                suitability: said.suitability || (focus.suitability && !reading.has_its_own_question()),
                ..said.clone()
            }
        };
        (frame.drugs, frame.unknown_drugs) = (focus.drugs.clone(), focus.unknown_drugs.clone());
        if reading.cues.has(Cue::Manage) && frame.sections == [Section::AdverseEffects] && said.sections.is_empty() {
            frame.sections = vec![Section::AdverseEffectCare];
        }
        frame.compare |= !frame.together;
        take_details(&mut frame, said);
        frame.emergency = said.emergency.or(focus.emergency.filter(|_| is_about_the_emergency));
        frame
    }

    /// A route and a strength belong to the product, so they don't carry over to another drug.
    fn swapped(&self, said: &Frame) -> Frame {
        let focus = &self.focus;
        let mut frame = Frame {
            routes: Vec::new(),
            strength: None,
            regimen: String::new(),
            taken: Vec::new(),
            turn_type: None,
            ..focus.clone()
        };
        let is_a_pair = focus.names() > 1 && !focus.compare && (focus.together || focus.sections.is_empty());
        // One member of a group takes another's place; any other drug takes the second's.
        frame.drugs.retain(|kept| said.drugs.iter().all(|new| new.id != kept.id));
        frame.drugs.truncate(usize::from(is_a_pair && said.names() == 1));
        frame.unknown_drugs.clear();
        add_names(&mut frame, said);
        if !said.topic.is_empty() {
            frame.topic = said.topic.clone();
        }
        take_details(&mut frame, said);
        frame
    }

    fn paired(&self, said: &Frame) -> Frame {
        let (drugs, unknown_drugs) = (self.focus.drugs.clone(), self.focus.unknown_drugs.clone());
        let mut frame = Frame { drugs, unknown_drugs, together: !said.compare, strength: None, ..said.clone() };
        add_names(&mut frame, said);
        frame
    }

    /// With no drug named, the turn seeks one, or is about the one that caused an allergy.
    fn without_a_drug(&self, frame: &mut Frame, reading: &Reading) {
        let seeks_a_drug = reading.cues.has(Cue::WhichDrug) && !frame.together;
        let only_complains = reading.names_a_complaint
            && frame.sections.is_empty()
            && !reading.asks_a_point
            && !frame.suitability
            && frame.hints.is_empty();
        let answers_the_question = self.open == Some(Reason::NoIndication) && !reading.has_its_own_question();
        if reading.allergens.names_a_drug() && (!seeks_a_drug || frame.topic.is_empty()) {
            add_names(frame, &reading.allergens);
            frame.suitability = frame.sections.is_empty();
        } else if seeks_a_drug || only_complains || answers_the_question {
            frame.turn_type = Some(TurnType::SymptomToDrug);
        }
    }
}

pub(super) fn add_names(frame: &mut Frame, from: &Frame) {
    from.drugs.iter().for_each(|drug| frame.add(Named::Drug(drug.clone()), ""));
    from.unknown_drugs.iter().for_each(|unknown| frame.add(Named::Unknown(unknown.clone()), ""));
}

pub(super) fn take_details(frame: &mut Frame, said: &Frame) {
    if !said.routes.is_empty() {
        // A product for one route is none for another.
        frame.strength = frame.strength.filter(|_| frame.routes.is_empty() || frame.routes == said.routes);
        frame.routes = said.routes.clone();
    }
    if !said.dose_focus.is_empty() {
        frame.dose_focus = said.dose_focus.clone();
    }
    frame.wants_a_duration |= said.wants_a_duration;
    frame.strength = said.strength.or(frame.strength);
    if said.strength.is_some() || !said.regimen.is_empty() {
        frame.regimen = said.regimen.clone();
    }
}

fn inherited_facts(frame: &Frame, said: &Frame, allergens: &Frame, link: Link) -> Vec<Fact> {
    let is_named_now = matches!(link, Link::Confirms(_) | Link::Declines(_)) && frame.names() == 1;
    let facts = [
        (
            Fact::Drug,
            frame.names() > said.names() && !is_named_now && (link != Link::Alone || !allergens.names_a_drug()),
        ),
        (Fact::Section, frame.sections.iter().any(|section| !said.sections.contains(section))),
        (Fact::Route, !frame.routes.is_empty() && frame.routes != said.routes),
        (Fact::Indication, !frame.topic.is_empty() && frame.topic != said.topic),
    ];
    facts.into_iter().filter(|(_, is_inherited)| *is_inherited).map(|(fact, _)| fact).collect()
}
