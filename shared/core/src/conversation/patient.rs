//! Whether a turn is about the same patient, and what is then known of them.

use rust_decimal::Decimal;

use super::{Conversation, Link};
use crate::clinical::cautions::diseases_in;
use crate::patient::{Creatinine, LIGHTEST_ADULT_KG, PERITONEAL_DIALYSIS, Patient, Sex};
use crate::reply::Reason;
use crate::request::Fact;
use crate::understand::{Cue, Frame, Reading};
use crate::vocabulary::Population;

/// With one of these and no age, the patient is an adult.
const ONLY_OF_ADULTS: [&str; 7] = [
    "nghiện rượu",
    "bệnh phổi tắc nghẽn mạn tính",
    "phì đại tuyến tiền liệt",
    "parkinson",
    "nhồi máu cơ tim",
    "đau thắt ngực",
    "thoái hóa khớp",
];

impl Conversation {
    pub fn forget(&mut self, facts: &[Fact]) {
        for fact in facts {
            self.patient.forget(*fact);
            self.focus.patient.forget(*fact);
            match fact {
                Fact::Drug => (self.focus, self.open, self.in_use) = (Frame::default(), None, Frame::default()),
                Fact::Section => self.focus.sections.clear(),
                Fact::Route => self.focus.routes.clear(),
                Fact::Indication => self.focus.topic.clear(),
                _ => {}
            }
        }
    }

    /// The patient in force after this turn, whether that is one person, and whether it is someone else than before.
    /// Adds the facts that are inherited.
    pub(super) fn patient_after(
        &self,
        reading: &Reading,
        link: Link,
        inherited: &mut Vec<Fact>,
    ) -> (Patient, bool, bool) {
        let mut said = self.with_the_bare_number(reading);
        for disease in diseases_in(if link == Link::Tells { &reading.frame.topic } else { "" }) {
            if !said.conditions.iter().any(|it| it == disease) {
                said.conditions.push(disease.to_owned());
            }
        }
        let is_told = link == Link::Tells
            || (link == Link::Follows
                && reading.asks_nothing
                && reading.cues.has(Cue::Person)
                && !reading.cues.any(&[Cue::FollowUp, Cue::Correction]));
        let is_someone_else = self.is_someone_else(&said, reading, link);
        let mut kept = if is_someone_else { Patient::default() } else { self.patient.clone() };
        kept.conditions.retain(|condition| !reading.cleared.contains(&condition.as_str()));
        if !self.personal && !is_told && link != Link::Fills && (link == Link::Alone || !said.is_unknown()) {
            // "Có thai" in a general question describes no one who is still there in the next.
            let is_still_meant = said.is_unknown() || link != Link::Alone;
            let named = kept.named.iter().copied().filter(|it| it.is_age_group() && is_still_meant).collect();
            kept = Patient { named, ..Patient::default() };
        }
        for denied in &reading.denied {
            kept.forget(Fact::of(*denied));
        }
        let personal = (self.personal && !kept.is_unknown())
            || link == Link::Tells
            || said.has_figures()
            || !said.allergies.is_empty()
            || reading.cues.has(Cue::Person);
        let typed_now = said.facts();
        inherited.extend(kept.facts().into_iter().filter(|fact| !typed_now.contains(fact)));
        let mut patient = kept.updated(said);
        let has_no_age = !patient.populations().iter().any(|it| it.is_age_group());
        let is_grown = patient.conditions.iter().any(|it| ONLY_OF_ADULTS.contains(&it.as_str()));
        if has_no_age && is_grown && patient.weight_kg.is_none_or(|kg| kg >= LIGHTEST_ADULT_KG.into()) {
            patient.named.insert(Population::Adult);
        }
        inherited.retain(|fact| !fact.is_the_patients() || patient.facts().contains(fact));
        (patient, personal, is_someone_else)
    }

    /// "18" answers a question for the one figure that is missing.
    fn with_the_bare_number(&self, reading: &Reading) -> Patient {
        let mut said = reading.frame.patient.clone();
        if self.open == Some(Reason::MissingPediatricAgeOrWeight) {
            match (self.patient.age_months, self.patient.weight_kg) {
                (Some(_), None) => said.weight_kg = said.weight_kg.or(reading.bare_number),
                (None, Some(_)) => {
                    said.age_months = said.age_months.or(reading.bare_number.map(|years| years * Decimal::from(12)))
                }
                _ => {}
            }
        }
        if let Some((number, other)) = reading.bare_number.zip(self.focus.other_creatinine()) {
            let typed = [Creatinine::MicromolPerLitre(number), Creatinine::MgPerDecilitre(number)];
            said.creatinine = typed.into_iter().find(|it| *it == other || Some(*it) == self.patient.creatinine);
        }
        said
    }

    pub(super) fn is_someone_else(&self, said: &Patient, reading: &Reading, link: Link) -> bool {
        let (old, cues) = (&self.patient, reading.cues);
        let corrects =
            cues.has(Cue::Correction) || (link == Link::Fills && self.open == Some(Reason::ImplausiblePatient));
        let differ = |old: Option<Decimal>, new: Option<Decimal>| old.zip(new).is_some_and(|(old, new)| old != new);
        let (was, is) = (old.populations(), said.populations());
        let crosses =
            |one, other| (was.contains(&one) && is.contains(&other)) || (was.contains(&other) && is.contains(&one));
        let is_outside = |group| is.contains(&group) && old.age_months.is_some() && !was.contains(&group);
        let is_a_mother = is.contains(&Population::Pregnant) || is.contains(&Population::Breastfeeding);
        let was_a_mother = was.contains(&Population::Pregnant) || was.contains(&Population::Breastfeeding);
        let sex = |patient: &Patient, is_a_mother: bool| patient.sex.or(is_a_mother.then_some(Sex::Female));
        let changes_sex = sex(old, was_a_mother).zip(sex(said, is_a_mother)).is_some_and(|(old, new)| old != new);
        // A weight with no age, then an age group that it can't belong to.
        let no_longer_fits = said.weight_kg.is_none()
            && !corrects
            && link != Link::Fills
            && !old.clone().updated(said.clone()).is_plausible();
        let is_introduced = cues.any(&[Cue::Person, Cue::FollowUp]) || link == Link::Alone;
        let is_described_anew = link == Link::Alone && said.age_months.is_some() && old.age_months.is_none();
        let differs = changes_sex
            || is_outside(Population::Newborn)
            || is_outside(Population::Elderly)
            || (is_a_mother && was.contains(&Population::Elderly))
            || differ(old.age_months, said.age_months)
            || (differ(old.weight_kg, said.weight_kg) && is_introduced)
            || is_described_anew
            || no_longer_fits;
        let keeps_the_figures = corrects && said.age_months.is_some();
        (cues.has(Cue::NewPatient) && !self.place.is_the_bed_of(&reading.place))
            || (self.place.differs_from(&reading.place) && !corrects)
            || (crosses(Population::Child, Population::Adult) && !keeps_the_figures)
            || (differs && !corrects)
    }
}

impl Patient {
    /// What `said` states replaces or adds to what was known.
    fn updated(mut self, said: Patient) -> Patient {
        if said.age_months.is_some() || said.named.iter().any(|population| population.is_age_group()) {
            let says_only_child = said.age_months.is_none() && said.named.contains(&Population::Child);
            self.named.retain(|population| {
                !population.is_age_group() || (says_only_child && *population == Population::Child)
            });
        }
        if said.is(Population::Newborn) && self.named.remove(&Population::Pregnant) {
            self.pregnancy_weeks = None;
        }
        // One measure of the kidneys outdates the other.
        if said.creatinine.is_some() || said.clearance.is_some() {
            (self.creatinine, self.clearance) = (said.creatinine, said.clearance);
        }
        self.named.extend(said.named);
        for (known, added) in [(&mut self.allergies, said.allergies), (&mut self.conditions, said.conditions)] {
            known.retain(|fact| !added.contains(fact));
            known.extend(added);
            known.drain(..known.len().saturating_sub(MOST_LISTED));
        }
        Patient {
            age_months: said.age_months.or(self.age_months),
            weight_kg: said.weight_kg.or(self.weight_kg),
            height_cm: said.height_cm.or(self.height_cm),
            sex: said.sex.or(self.sex),
            dialysis: said.dialysis || self.dialysis,
            pregnancy_weeks: said.pregnancy_weeks.or(self.pregnancy_weeks),
            ..self
        }
    }

    /// The facts that are known.
    pub fn facts(&self) -> Vec<Fact> {
        let facts = [
            (Fact::Populations, !self.named.is_empty()),
            (Fact::Age, self.age_months.is_some()),
            (Fact::Weight, self.weight_kg.is_some()),
            (Fact::Height, self.height_cm.is_some()),
            (Fact::Sex, self.sex.is_some()),
            (Fact::Creatinine, self.creatinine.is_some()),
            (Fact::Clearance, self.clearance.is_some()),
            (Fact::Dialysis, self.dialysis),
            (Fact::PregnancyWeeks, self.pregnancy_weeks.is_some()),
            (Fact::Allergies, !self.allergies.is_empty()),
            (Fact::Conditions, !self.conditions.is_empty()),
        ];
        facts.into_iter().filter(|(_, is_known)| *is_known).map(|(fact, _)| fact).collect()
    }

    fn forget(&mut self, fact: Fact) {
        self.named.retain(|population| fact != Fact::Populations && fact != Fact::of(*population));
        match fact {
            Fact::Age => self.age_months = None,
            Fact::Weight => self.weight_kg = None,
            Fact::Height => self.height_cm = None,
            Fact::Sex => self.sex = None,
            Fact::Creatinine => self.creatinine = None,
            Fact::Clearance => self.clearance = None,
            Fact::Dialysis => self.dialysis = false,
            Fact::Renal => (self.creatinine, self.clearance, self.dialysis) = (None, None, false),
            Fact::PregnancyWeeks | Fact::Pregnant => self.pregnancy_weeks = None,
            Fact::Allergies => self.allergies.clear(),
            Fact::Conditions => self.conditions.clear(),
            _ => {}
        }
        if !self.dialysis {
            self.conditions.retain(|condition| condition != PERITONEAL_DIALYSIS);
        }
    }
}

/// Allergies or conditions. It bounds the stored state.
const MOST_LISTED: usize = 40;
