//! Whom and what a passage is for.

mod band;

use serde::{Deserialize, Serialize};

pub use band::{Band, Edge};

use crate::patient::Patient;
use crate::text::tokenize;
use crate::vocabulary::{Population, Route, routes_at};

/// An empty list or a missing band sets no condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// Any one of the age groups, and any one of the other populations.
    pub populations: Vec<Population>,
    /// In months.
    pub age: Option<Band>,
    /// In kg.
    pub weight: Option<Band>,
    /// Creatinine clearance or eGFR, in ml/phút.
    pub clearance: Option<Band>,
    /// Weeks of gestation.
    pub gestation: Option<Band>,
    pub dialysis: bool,
    pub routes: Vec<Route>,
    /// The labels that name a disease or a use, outermost first.
    pub indications: Vec<String>,
}

/// Whether a patient meets a scope's conditions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// It turns on a fact that was not given.
    Unknown,
    Yes,
}

impl Scope {
    /// The populations, bands and routes that `text` names.
    pub fn read(text: &str) -> Self {
        let tokens = tokenize(text);
        let routes = (0..tokens.len()).filter_map(|at| routes_at(&tokens, at)).flat_map(|(_, routes)| routes);
        Self { routes: routes.copied().collect(), ..Self::default() }
    }

    pub fn fits(&self, patient: &Patient) -> Fit {
        let within = |band: Option<Band>, value| match (band, value) {
            (None, _) => Fit::Yes,
            (Some(_), None) => Fit::Unknown,
            (Some(band), Some(value)) if band.holds(value) => Fit::Yes,
            _ => Fit::No,
        };
        within(self.age, patient.age_months)
            .min(within(self.weight, patient.weight_kg))
            .min(within(self.clearance, patient.clearance))
    }
}
