//! Holds a prescribed dose against the book's limits.

use std::sync::Arc;

use rust_decimal::Decimal;

use crate::formulary::{Drug, Passage};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::reply::FindingKind;
use crate::vocabulary::Route;

/// What a prescription gives of one ingredient.
#[derive(Debug, Clone, PartialEq)]
pub struct Prescribed {
    pub unit: Unit,
    /// The largest single dose.
    pub single: Option<Decimal>,
    /// The total on a day that it is taken.
    pub daily: Option<Decimal>,
    /// 7 for a daily dose and 1 for a weekly one; none when the prescription does not say.
    pub days_a_week: Option<Decimal>,
    /// Empty when the prescription does not say.
    pub routes: Vec<Route>,
}

impl Default for Prescribed {
    fn default() -> Self {
        Self { unit: Unit::Milligram, single: None, daily: None, days_a_week: None, routes: Vec::new() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct DoseCheck {
    pub kind: FindingKind,
    pub text: String,
    pub passages: Vec<Arc<Passage>>,
}

/// Empty when the dose was checked and is within the book's limits.
pub fn check_dose(_drug: &Drug, _patient: &Patient, _prescribed: &Prescribed) -> Vec<DoseCheck> {
    vec![DoseCheck {
        kind: FindingKind::DoseNotChecked,
        text: "Chưa đối chiếu được liều.".into(),
        passages: Vec::new(),
    }]
}
