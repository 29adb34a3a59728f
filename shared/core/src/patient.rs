//! What is known about the patient.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::{Population, keyed};

/// The condition of a patient whose dialysis is peritoneal.
pub const PERITONEAL_DIALYSIS: &str = "thẩm phân màng bụng";
/// That condition, under the bare term, which the book words in many ways.
pub const RAISED_LIVER_ENZYMES: &str = "men gan";
/// A month of age, in days.
pub const DAYS_IN_MONTH: u32 = 30;
/// The weeks that a baby can be born at.
pub const GESTATION_WEEKS: RangeInclusive<u32> = 22..=45;
const NEWBORN_DAYS: u32 = 28;
const ADULT_MONTHS: u32 = 18 * 12;
const ELDERLY_MONTHS: u32 = 65 * 12;
/// In ml/phút. Few monographs change a dose above it.
pub const IMPAIRED_CLEARANCE: u32 = 60;
/// Someone of no stated age who weighs less is not taken for an adult.
pub const LIGHTEST_ADULT_KG: u32 = 40;
/// An age or a weight under these is the baby's, in a turn that tells of both.
pub const YOUNGEST_MOTHER_MONTHS: u32 = 12 * 12;
pub const LIGHTEST_MOTHER_KG: u32 = 30;
pub const HEAVIEST_NEWBORN_KG: u32 = 7;
const HEAVIEST_KG: u32 = 350;
/// Up to each age in months, the lightest and the heaviest in kg. They are wide: they catch slips, not outliers.
const WEIGHTS: [(u32, u32, u32); 11] = [
    (1, 0, 7),
    (3, 0, 10),
    (6, 1, 14),
    (12, 3, 18),
    (24, 5, 25),
    (48, 6, 38),
    (72, 8, 55),
    (120, 11, 95),
    (168, 15, 160),
    (215, 18, 250),
    (1_500, 22, HEAVIEST_KG),
];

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

impl Creatinine {
    pub fn micromol_per_litre(self) -> Decimal {
        match self {
            Self::MicromolPerLitre(value) => value,
            Self::MgPerDecilitre(value) => value * Decimal::new(884, 1),
        }
    }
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
    /// A woman's weeks of pregnancy, or a baby's of gestation.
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
        if self.dialysis || self.clearance.is_some_and(|clearance| clearance < IMPAIRED_CLEARANCE.into()) {
            all.insert(Population::Renal);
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

    /// None for a baby, whose weeks are no pregnancy.
    pub fn weeks_pregnant(&self) -> Option<Decimal> {
        self.pregnancy_weeks.filter(|_| self.named.contains(&Population::Pregnant) || !self.is(Population::Child))
    }

    pub fn is_on_peritoneal_dialysis(&self) -> bool {
        self.dialysis && self.conditions.iter().any(|it| it == PERITONEAL_DIALYSIS)
    }

    pub fn is_unknown(&self) -> bool {
        *self == Self::default()
    }

    /// It is one person, and not just a population.
    pub fn has_figures(&self) -> bool {
        [self.age_months, self.weight_kg, self.height_cm, self.clearance, self.pregnancy_weeks]
            .iter()
            .any(Option::is_some)
            || self.creatinine.is_some()
    }

    /// Someone could have this age and this weight.
    pub fn is_plausible(&self) -> bool {
        let months = self.age_months.or(match self.populations() {
            all if all.contains(&Population::Newborn) => Some(Decimal::ZERO),
            all if all.contains(&Population::Adult) => Some(ADULT_MONTHS.into()),
            _ => None,
        });
        let (lightest, heaviest) = match months {
            Some(months) => match WEIGHTS.iter().find(|(up_to, ..)| months <= (*up_to).into()) {
                Some((_, lightest, heaviest)) => (*lightest, *heaviest),
                None => return false,
            },
            None => (0, HEAVIEST_KG),
        };
        let lightest = Decimal::from(lightest).max(Decimal::new(3, 1));
        self.weight_kg.is_none_or(|kg| lightest <= kg && kg <= heaviest.into())
            && self.height_cm.is_none_or(|cm| cm >= 20.into() && cm <= 250.into())
            && self.clearance.is_none_or(|clearance| clearance <= 300.into())
            && self.pregnancy_weeks.is_none_or(|weeks| weeks <= 45.into())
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
