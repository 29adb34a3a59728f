//! How a turn stands to the question before it.
//!
//! A wrongly inherited drug is a wrong answer, and a missed one only a question back. So every doubt is `Alone`.

use super::Conversation;
use crate::reply::Reason;
use crate::understand::{Cue, Emergency, Frame, Reading, UnknownDrug};
use crate::vocabulary::TurnType;

/// The most words in a turn that is only a yes or a no, only a follow-up, or only details.
const CURT: usize = 6;
const SHORT: usize = 12;
const DETAILS: usize = 25;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Link {
    #[default]
    Alone,
    /// Small talk, or out of scope: the focus stays as it is.
    Aside,
    /// A yes or a no, with nothing pending.
    Stray,
    /// It accepts the first name offered for the focus's unknown drug at this position.
    Confirms(usize),
    /// It turns those names down.
    Declines(usize),
    /// It gives the right name for that unknown drug.
    Renames(usize),
    /// It answers the question back, or asks for the same again.
    Fills,
    /// It asks more about the same drugs.
    Follows,
    /// It only tells more about the patient: a drug in use, a disease, a result.
    Tells,
    /// It asks the same about other drugs.
    Swaps,
    /// It pairs a drug with the focus's.
    Adds,
}

impl Reading {
    /// It says what it wants to know, and not just about which drug or for whom.
    pub(super) fn has_its_own_question(&self) -> bool {
        let said = &self.frame;
        !said.sections.is_empty()
            || !said.hints.is_empty()
            || said.suitability
            || said.together
            || said.compare
            || self.asks_a_point
            || self.cues.has(Cue::Overview)
    }

    fn is_curt(&self, cue: Cue) -> bool {
        let asks = self.cues.any(&[Cue::Can, Cue::HowMuch, Cue::WhichDrug, Cue::FollowUp, Cue::Survey, Cue::DontKnow]);
        self.cues.has(cue) && self.words <= CURT && !asks && !self.has_its_own_question() && self.frame.topic.is_empty()
    }
}

impl Conversation {
    pub(super) fn link(&self, reading: &Reading) -> Link {
        let said = &reading.frame;
        if said.turn_type == Some(TurnType::OutOfScope) {
            return Link::Aside;
        }
        if reading.asks_again {
            return Link::Fills;
        }
        if reading.complains_of_the_focus {
            return Link::Follows;
        }
        if let Some(link) = self.link_to_offered_names(reading).or_else(|| self.link_to_a_strange_name(reading)) {
            return link;
        }
        let is_yes_or_no = (reading.is_curt(Cue::Yes) || reading.is_curt(Cue::No)) && said.is_blank();
        match said.emergency {
            _ if said.turn_type == Some(TurnType::Smalltalk) => Link::Aside,
            _ if is_yes_or_no && self.open.is_none() && reading.bare_number.is_none() => Link::Stray,
            Some(Emergency::Overdose) if !said.names_a_drug() && self.may_mean_the_focus(reading) => Link::Follows,
            Some(_) => Link::Alone,
            None if said.names_a_drug() => self.link_with_a_name(reading),
            None if reading.cues.has(Cue::Source) && said.is_blank() => Link::Fills,
            None if self.is_answered_by(reading) => Link::Fills,
            // Stray words beside a fact must not become the topic.
            None if !said.topic.is_empty() && !reading.names_a_complaint && self.is_told_more(reading) => Link::Tells,
            None if self.is_followed_by(reading) => Link::Follows,
            None if self.is_told_more(reading) => Link::Tells,
            None => Link::Alone,
        }
    }

    fn link_to_offered_names(&self, reading: &Reading) -> Option<Link> {
        let said = &reading.frame;
        let at = self.focus.unknown_drugs.iter().position(|unknown| !unknown.candidates.is_empty())?;
        let unknown = &self.focus.unknown_drugs[at];
        let was_offered = |name: &String| unknown.candidates.iter().any(|offered| offered.eq_ignore_ascii_case(name));
        if said.names() == 1 && !reading.has_its_own_question() && said.emergency.is_none() {
            let mut names = said.drugs.iter().flat_map(|drug| std::iter::once(&drug.name).chain(&drug.brand));
            let is_asked_for = self.open.is_some() || names.any(was_offered) || reading.cues.has(Cue::Correction);
            is_asked_for.then_some(Link::Renames(at))
        } else if said.names_a_drug() {
            None
        } else if reading.is_curt(Cue::No) {
            Some(Link::Declines(at))
        } else {
            (reading.is_curt(Cue::Yes) && !unknown.ambiguous).then_some(Link::Confirms(at))
        }
    }

    /// Only names, after a pair whose other drug was not known: they are its ingredients.
    fn link_to_a_strange_name(&self, reading: &Reading) -> Option<Link> {
        let (said, focus) = (&reading.frame, &self.focus);
        let at = focus.unknown_drugs.iter().position(UnknownDrug::may_be_a_brand)?;
        let is_only_names = said.names_a_drug()
            && reading.words <= CURT
            && reading.unexplained <= 2
            && said.sections.is_empty()
            && said.patient.is_unknown()
            && !reading.adds_a_drug
            && !reading.names_a_complaint
            && !reading.cues.any(&[Cue::FollowUp, Cue::Can, Cue::Overview])
            && said.drugs.iter().all(|new| focus.drugs.iter().all(|old| old.id != new.id));
        let was_a_pair = focus.names() > 1 && !focus.compare && focus.emergency.is_none();
        (was_a_pair && is_only_names && said.emergency.is_none()).then_some(Link::Renames(at))
    }

    fn link_with_a_name(&self, reading: &Reading) -> Link {
        let (said, focus, cues) = (&reading.frame, &self.focus, reading.cues);
        let is_same = !said.drugs.is_empty() && said.unknown_drugs.is_empty() && has_the_drugs_of(focus, said);
        let is_bare = !reading.has_its_own_question();
        let is_brief = said.topic.is_empty() && reading.words <= SHORT + 2 && said.names() == 1;
        let only_tells = said.taken.is_empty()
            || (said.patient.is_unknown()
                && said.sections.is_empty()
                && (reading.words <= CURT + 2 || cues.has(Cue::FollowUp)));
        let pairs_up = (reading.adds_a_drug && is_brief && only_tells && !cues.has(Cue::WhichDrug))
            || (cues.has(Cue::Anaphora)
                && said.names() == 1
                && (said.together || said.compare)
                && !reading.other_medicine);
        let fits_the_open = is_bare || (!said.sections.is_empty() && said.sections == focus.sections);
        if self.open.is_some() && fits_the_open && (is_same || self.open == Some(Reason::NoDrug)) {
            Link::Fills
        } else if self.is_told_more(reading)
            && (!pairs_up || focus.asks_a_dose() || focus.suitability || !said.patient.is_unknown())
        {
            Link::Tells
        } else if pairs_up && focus.names_a_drug() && !is_same {
            Link::Adds
        } else if is_bare
            && reading.words <= SHORT
            && (cues.any(&[Cue::FollowUp, Cue::Correction]) || focus.emergency.is_some())
        {
            Link::Swaps
        } else {
            Link::Alone
        }
    }

    fn may_mean_the_focus(&self, reading: &Reading) -> bool {
        let is_elsewhere = reading.other_medicine || reading.cues.any(&[Cue::WhichDrug, Cue::DontKnow]);
        let is_short = reading.words <= SHORT + 2 && reading.unexplained <= 1 && !reading.cues.has(Cue::Anothers);
        !is_elsewhere && (is_short || reading.measures_the_focus())
    }

    /// It gives details, and asks nothing new.
    fn is_answered_by(&self, reading: &Reading) -> bool {
        let said = &reading.frame;
        let is_another_question =
            reading.cues.any(&[Cue::WhichDrug, Cue::Can, Cue::Causes, Cue::Manage, Cue::Overview])
                || reading.other_medicine
                || (reading.is_a_question && (reading.unexplained > 0 || reading.words > SHORT))
                || said.sections.iter().any(|section| !self.focus.sections.contains(section));
        let is_details = reading.words <= if said.patient.is_unknown() { CURT + 2 } else { DETAILS }
            && reading.unexplained <= 5
            && !is_another_question;
        let takes_details = !matches!(self.open, None | Some(Reason::NoIndication | Reason::MissingAttribute));
        let wants_only_a_drug = self.open == Some(Reason::NoDrug) && self.focus.sections.is_empty();
        (takes_details && is_details && !reading.asks_a_point && !wants_only_a_drug)
            || (self.open.is_some() && said.is_blank() && !is_another_question)
    }

    fn is_followed_by(&self, reading: &Reading) -> bool {
        let (said, cues) = (&reading.frame, reading.cues);
        let pairs_with_a_kind = reading.adds_a_drug && said.together && reading.words <= SHORT;
        let seeks_a_drug = cues.has(Cue::WhichDrug) && !said.together;
        if !self.focus.names_a_drug() || seeks_a_drug || (reading.other_medicine && !pairs_with_a_kind) {
            return false;
        }
        let is_understood = reading.unexplained == 0;
        let asks = !said.is_blank() || reading.has_its_own_question() || cues.any(&[Cue::Survey, Cue::Manage]);
        let is_for_a_bare_name = said.patient.has_figures()
            && self.focus.names() == 1
            && Frame { drugs: Vec::new(), ..self.focus.clone() }.is_blank();
        let is_for_the_same_dose = (self.focus.asks_a_dose() || self.focus.emergency.is_some() || is_for_a_bare_name)
            && !reading.is_a_question;
        let has_no_subject = reading.has_its_own_question() && reading.opens_without_a_subject;
        pairs_with_a_kind
            || (cues.has(Cue::Anaphora) && reading.words <= DETAILS && reading.unexplained <= 3)
            || (cues.any(&[Cue::FollowUp, Cue::Correction]) && reading.words <= SHORT && reading.unexplained <= 3)
            || (asks && is_understood && !reading.names_a_complaint && reading.words <= DETAILS)
            || (has_no_subject && reading.words <= SHORT && reading.unexplained <= 3)
            || (is_understood
                && reading.words <= SHORT + 4
                && (said.asks_a_dose() || (said.suitability && reading.speaks_of_use)))
            || (is_for_the_same_dose
                && (said.patient.has_figures() || reading.words <= CURT)
                && reading.unexplained <= 2
                && asks)
            || (self.open == Some(Reason::MissingAttribute) && reading.words <= CURT)
    }
}

fn has_the_drugs_of(frame: &Frame, other: &Frame) -> bool {
    other.drugs.iter().all(|drug| frame.drugs.iter().any(|its| its.is_same_drug(drug)))
}
