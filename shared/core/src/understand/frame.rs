//! What a turn asks.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::clinical::classes;
use crate::formulary::DrugRef;
use crate::formulary::search::Query;
use crate::patient::{Creatinine, Patient};
use crate::vocabulary::{Population, Route, Section, TurnType};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    /// None until the words, a model or the router settle it.
    pub turn_type: Option<TurnType>,
    /// The drugs asked about or already taken. A drug that the patient is allergic to is in `patient`.
    pub drugs: Vec<DrugRef>,
    pub unknown_drugs: Vec<UnknownDrug>,
    pub sections: Vec<Section>,
    /// Any of these; "tiêm" alone means all three kinds of injection.
    pub routes: Vec<Route>,
    /// The words that narrow the question, as typed: the disease, the symptom or the point asked about.
    /// A comma parts words that did not stand together.
    pub topic: String,
    pub dose_focus: Vec<DoseFocus>,
    pub strength: Option<Strength>,
    /// The dose that the user typed for the drug asked about, as a prescription's line has it.
    pub regimen: String,
    pub patient: Patient,
    /// Every branch of the section is wanted.
    pub survey: bool,
    /// It asks whether this patient can take the drug.
    pub suitability: bool,
    /// Sections that the wording points to without naming them.
    pub hints: Vec<Section>,
    /// The drugs that the patient already takes: ids, or the typed names of unknown ones.
    pub taken: Vec<String>,
    pub emergency: Option<Emergency>,
    /// The drug that was injected by mistake in a way that is an emergency.
    pub misgiven: Option<String>,
    pub inr: Option<Decimal>,
    /// A drug's level in the blood, in nanogam/ml.
    pub level: Option<Decimal>,
    /// The grave signs that the turn tells, as typed.
    pub signs: Vec<String>,
    /// What the turn told of the patient beyond the facts that a dose goes by.
    pub remarks: Vec<Remark>,
    /// The ids or typed names of the drugs that are here only because an earlier turn said that the patient takes them.
    pub recalled: Vec<String>,
    /// It asks about using drugs together.
    pub together: bool,
    /// It sets its drugs side by side, and does not pair them.
    pub compare: bool,
    /// It asks how much or how long.
    pub wants_a_figure: bool,
    /// It asks how long a course lasts.
    pub wants_a_duration: bool,
}

impl Frame {
    pub fn names_a_drug(&self) -> bool {
        !self.drugs.is_empty() || !self.unknown_drugs.is_empty()
    }

    pub fn names(&self) -> usize {
        self.drugs.len() + self.unknown_drugs.len()
    }

    /// The drug of this id or typed name is not one that the patient already takes, unless they all are.
    pub fn is_asked(&self, drug: &str) -> bool {
        self.taken.len() >= self.names() || !self.taken.iter().any(|taken| taken == drug)
    }

    /// Or of none yet.
    pub fn asks_of_one_drug(&self) -> bool {
        let unknown = self.unknown_drugs.iter().map(|unknown| &unknown.typed);
        self.drugs.iter().map(|drug| &drug.id).chain(unknown).filter(|drug| self.is_asked(drug)).count() <= 1
    }

    pub fn ask(&mut self, section: Section) {
        if !self.sections.contains(&section) {
            self.sections.push(section);
        }
    }

    /// The topic holds a point such as dilution or half-life, and not just a disease.
    pub fn asks_a_point(&self) -> bool {
        Query::new(&self.topic).asks_a_point()
    }

    pub fn asks_a_dose(&self) -> bool {
        self.sections.contains(&Section::Dosage)
    }

    /// The disease to find drugs for. With no other, failing kidneys or a failing liver are the disease.
    pub fn complaint(&self) -> String {
        let organs = [Population::Renal, Population::Hepatic].into_iter().filter(|it| self.patient.named.contains(it));
        if self.topic.is_empty() {
            organs.map(Population::title).collect::<Vec<_>>().join(", ")
        } else {
            self.topic.clone()
        }
    }

    /// A second result, which may be later than the patient's.
    pub fn other_creatinine(&self) -> Option<Creatinine> {
        self.remarks.iter().find_map(|it| if let Remark::OtherCreatinine(other) = it { Some(*other) } else { None })
    }

    /// It names no drug, section, topic or patient.
    pub fn is_blank(&self) -> bool {
        !self.names_a_drug()
            && self.sections.is_empty()
            && self.topic.is_empty()
            && self.routes.is_empty()
            && self.dose_focus.is_empty()
            && self.strength.is_none()
            && self.patient.is_unknown()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Emergency {
    Overdose,
    Anaphylaxis,
    CardiacArrest,
}

/// A figure that the reply accounts for, so that none is dropped in silence.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Remark {
    EarlierCreatinine(Creatinine),
    /// The turn does not say whether this result or the patient's is the later.
    OtherCreatinine(Creatinine),
    BirthWeight(Decimal),
    BirthYear(u32),
    /// As typed.
    ParentsFigure(String),
    /// As typed.
    Count(String),
    /// The sign, as typed.
    MayBePregnant(String),
    /// The drug that the patient no longer takes.
    Stopped(String),
    FathersDrug,
}

/// Which part of a regimen a dose question is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DoseFocus {
    Maximum,
    /// The starting or loading dose.
    Initial,
    Maintenance,
    /// The general rule, for no disease in particular.
    Usual,
    /// How often, or for how long.
    Schedule,
    /// The change for kidneys, liver or age.
    Adjustment,
}

/// The strength of the product at hand.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Strength {
    pub mg: Decimal,
    pub per: StrengthBasis,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StrengthBasis {
    Millilitres(Decimal),
    /// A tablet, capsule, sachet or suppository.
    Piece,
}

/// A name that leads to no one monograph.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct UnknownDrug {
    pub typed: String,
    /// Names that it may be a slip for, or that all claim it. Each needs the user's yes.
    pub candidates: Vec<String>,
    /// It is a real name of every candidate, not a near miss.
    pub ambiguous: bool,
    /// The generic of a known brand, when that has no monograph.
    pub generic: Option<String>,
    /// The names of a combination's ingredients.
    pub ingredients: Vec<String>,
}

impl UnknownDrug {
    /// Nothing is known of it, not even a class.
    pub fn may_be_a_brand(&self) -> bool {
        self.candidates.is_empty()
            && self.generic.is_none()
            && self.ingredients.is_empty()
            && !classes::is_member(&self.typed)
            && classes::named_in(&self.typed).is_empty()
    }
}
