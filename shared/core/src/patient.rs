//! What is known about the patient.

use std::collections::BTreeSet;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::{Population, keyed};

/// A month of age, in days.
pub const DAYS_IN_MONTH: u32 = 30;
const NEWBORN_DAYS: u32 = 28;
const ADULT_MONTHS: u32 = 18 * 12;
const ELDERLY_MONTHS: u32 = 65 * 12;

keyed! {
    Sex {
        Male = "nam", "nam";
        Female = "nu", "nữ";
    }
}

/// Serum creatinine, in the unit that the user typed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Creatinine {
    MicromolPerLitre(Decimal),
    MgPerDecilitre(Decimal),
}

/// Only what the user typed; nothing here is assumed.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Patient {
    /// The populations that were named. [`Patient::populations`] adds those that the age implies.
    pub named: BTreeSet<Population>,
    pub age_months: Option<Decimal>,
    pub weight_kg: Option<Decimal>,
    pub height_cm: Option<Decimal>,
    pub sex: Option<Sex>,
    pub creatinine: Option<Creatinine>,
    /// Creatinine clearance or eGFR in ml/phút.
    pub clearance: Option<Decimal>,
    pub dialysis: bool,
    pub pregnancy_weeks: Option<Decimal>,
    /// Drugs or classes, as typed.
    pub allergies: Vec<String>,
    /// Diseases and states, under the book's name for them where the lexicon has one.
    pub conditions: Vec<String>,
}

impl Patient {
    /// A newborn is also a child, and an elderly patient also an adult. An age outranks a named age group.
    pub fn populations(&self) -> BTreeSet<Population> {
        let mut all = self.named.clone();
        if let Some(months) = self.age_months {
            all.retain(|population| !population.is_age_group());
            all.insert(age_group(months));
        }
        if all.contains(&Population::Newborn) {
            all.insert(Population::Child);
        }
        let grown = [Population::Elderly, Population::Pregnant, Population::Breastfeeding];
        if !all.contains(&Population::Child) && grown.iter().any(|population| all.contains(population)) {
            all.insert(Population::Adult);
        }
        all
    }

    pub fn is(&self, population: Population) -> bool {
        self.populations().contains(&population)
    }

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }
}

fn age_group(months: Decimal) -> Population {
    match months {
        _ if (months * Decimal::from(DAYS_IN_MONTH)).round() <= NEWBORN_DAYS.into() => Population::Newborn,
        _ if months < ADULT_MONTHS.into() => Population::Child,
        _ if months < ELDERLY_MONTHS.into() => Population::Adult,
        _ => Population::Elderly,
    }
}
