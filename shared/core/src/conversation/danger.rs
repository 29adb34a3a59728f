//! The emergencies that show only once a turn's patient and drug are settled.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::Conversation;
use crate::answer::Draft;
use crate::clinical::calculate::{self, Prescribed, check_dose};
use crate::clinical::{cautions, dose};
use crate::formulary::search::Query;
use crate::formulary::search::terms::term_at;
use crate::formulary::{Formulary, PackError};
use crate::patient::Patient;
use crate::reply::{Calculation, Per};
use crate::text::tokenize;
use crate::understand::{Cue, Emergency, Frame, Reading, toxic_limit};
use crate::vocabulary::{Population, Route, Section, TurnType};
use crate::wording::turn::LEVELS;

impl Conversation {
    /// The reading as an overdose, if its amount is one for this child or its level is toxic for this drug.
    pub(super) fn as_an_overdose(
        &self,
        formulary: &Formulary,
        reading: &Reading,
    ) -> Result<Option<Reading>, PackError> {
        let said = &reading.frame;
        if said.emergency.is_some() || reading.is_about_an_animal() {
            return Ok(None);
        }
        let mut is_overdose = false;
        if let Some(intake) = reading.intake {
            let (patient, ..) = self.patient_after(reading, self.link(reading), &mut Vec::new());
            let strength = self.focus.strength.filter(|_| !said.names_a_drug());
            is_overdose = intake.endangers(&patient, strength);
            if !is_overdose && intake.is_a_handful() && patient.is(Population::Child) {
                let named = if said.names_a_drug() || !intake.may_be_of_the_focus { said } else { &self.focus };
                let total =
                    intake.total_milligrams(strength).filter(|_| said.signs.is_empty() && !reading.other_medicine);
                is_overdose = !is_a_dose_of_the_book(formulary, named, &patient, total)?
                    || tells_a_sign(formulary, named, reading)?;
            }
        }
        if let Some(level) = &reading.level {
            let drugs = if said.names_a_drug() { &said.drugs } else { &self.focus.drugs };
            for drug in drugs.iter().filter(|drug| level.drug.as_ref().is_none_or(|id| *id == drug.id)) {
                is_overdose |= toxic_limit(&formulary.drug(drug)?, level.nanograms_per_ml).is_some();
            }
        }
        Ok(is_overdose.then(|| {
            let mut urgent = reading.clone();
            (urgent.frame.emergency, urgent.frame.turn_type) = (Some(Emergency::Overdose), Some(TurnType::Urgent));
            urgent
        }))
    }
}

/// False wherever it can't be known. It is checked as a daily dose, so that a loading dose excuses nothing.
fn is_a_dose_of_the_book(
    formulary: &Formulary,
    named: &Frame,
    patient: &Patient,
    milligrams: Option<Decimal>,
) -> Result<bool, PackError> {
    let ([drug], [], Some(_)) = (named.drugs.as_slice(), named.unknown_drugs.as_slice(), milligrams) else {
        return Ok(false);
    };
    let taken = Prescribed {
        single: milligrams,
        daily: milligrams,
        days_a_week: Some(7.into()),
        routes: vec![Route::Oral],
        ..Prescribed::default()
    };
    let drug = formulary.drug(drug)?;
    // A day's amount is not for one swallow, so some rule must give this much at once.
    let frame = Frame { patient: patient.clone(), routes: taken.routes.clone(), ..Frame::default() };
    let mut sums = Draft::default();
    for passage in dose::fitting(&drug, patient, &frame.routes) {
        calculate::show(&mut sums, &drug, &passage, &frame);
    }
    let covers = |sum: &Calculation| {
        sum.per == Some(Per::Dose)
            && sum.unit == taken.unit.symbol()
            && milligrams.and_then(|mg| mg.to_f64()).is_some_and(|mg| mg <= sum.high)
    };
    Ok(sums.calculations.iter().any(covers) && check_dose(&drug, patient, &taken).is_empty())
}

/// A complaint that the drug is not taken for may be its harm.
fn tells_a_sign(formulary: &Formulary, named: &Frame, reading: &Reading) -> Result<bool, PackError> {
    let Some(drug) = named.drugs.first() else { return Ok(false) };
    let drug = formulary.drug(drug)?;
    let mut phrases = reading.frame.topic.split(',').map(str::trim).filter(|words| !words.is_empty());
    Ok(phrases.any(|words| !cautions::is_treated(&drug, words)))
}

impl Reading {
    /// Its amount, level or slip can only be of the drug under discussion, however long the turn is.
    pub(super) fn measures_the_focus(&self) -> bool {
        let is_of_it = self.level.is_some()
            || self.misgives_the_focus
            || self.intake.is_some_and(|intake| intake.may_be_of_the_focus);
        is_of_it && !self.cues.has(Cue::NewPatient)
    }
}

impl Frame {
    /// The dose of a drug's antidote is in its overdose section. A drug that is itself an antidote keeps its own doses.
    pub(super) fn place_the_antidote(&mut self, formulary: &Formulary) -> Result<(), PackError> {
        let ([only], true) = (self.drugs.as_slice(), self.asks_a_dose() && !self.topic.is_empty()) else {
            return Ok(());
        };
        let tokens = tokenize(&self.topic);
        if !(0..tokens.len()).any(|at| term_at(&tokens, at).is_some_and(|term| term.meaning.name == "giải độc")) {
            return Ok(());
        }
        let drug = formulary.drug(only)?;
        let names_a_poisoning = |text: String| ["quá liều", "ngộ độc", "giải độc"].iter().any(|it| text.contains(it));
        if !drug.section(Section::Indications).any(|passage| names_a_poisoning(passage.text.to_lowercase())) {
            self.topic.clear();
            self.sections.retain(|section| *section != Section::Dosage);
            self.ask(Section::Overdose);
        }
        Ok(())
    }

    /// A level that the monograph gives no range for may be a poisoning, so the overdose section answers.
    pub(super) fn place_the_level(&mut self, formulary: &Formulary) -> Result<(), PackError> {
        let is_all_it_asks = self.level.is_some() && self.emergency.is_none() && self.sections.is_empty();
        let ([only], true) = (self.drugs.as_slice(), is_all_it_asks && self.topic.contains(LEVELS)) else {
            return Ok(());
        };
        let (drug, range) = (formulary.drug(only)?, Query::new(LEVELS));
        let mut passages = drug.section(Section::Pharmacology).chain(drug.section(Section::Dosage));
        if !passages.any(|passage| passage.text.contains("/ml") && range.phrase_in(&passage.text)) {
            self.topic.clear();
            self.ask(Section::Overdose);
        }
        Ok(())
    }
}
