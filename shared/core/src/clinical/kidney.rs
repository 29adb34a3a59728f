//! Creatinine clearance by Cockcroft-Gault, which holds for adults only.

use std::borrow::Cow;

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use crate::answer::Draft;
use crate::patient::{Creatinine, Patient, Sex};
use crate::reply::{BlockKind, Calculation, CalculationKind};
use crate::vocabulary::Population;
use crate::wording::calculation::{self as words, Input};

/// The µmol/l of creatinine in 1 mg/dl.
pub const MICROMOL_IN_MG: Decimal = Decimal::from_parts(884, 0, 0, false, 1);
const WOMAN: Decimal = Decimal::from_parts(85, 0, 0, false, 2);

/// The clearance that the user typed, or else the estimate, in ml/phút.
pub fn clearance(patient: &Patient) -> Option<Decimal> {
    patient.clearance.or_else(|| Some(estimate(patient)?.0))
}

/// The patient, with the estimate in place of a clearance that was not typed.
pub fn with_clearance(patient: &Patient) -> Cow<'_, Patient> {
    match estimate(patient) {
        Some((value, _)) => Cow::Owned(Patient { clearance: Some(value), ..patient.clone() }),
        None => Cow::Borrowed(patient),
    }
}

/// What the estimate still needs. Empty when none is called for.
pub fn missing(patient: &Patient) -> Vec<Input> {
    let lacks = [
        (patient.age_months.is_none(), Input::Age),
        (patient.weight_kg.is_none(), Input::Weight),
        (sex(patient).is_none(), Input::Sex),
    ];
    let wanted = is_called_for(patient) && !patient.is(Population::Child) && !patient.dialysis;
    lacks.into_iter().filter(|(lacking, _)| wanted && *lacking).map(|(_, input)| input).collect()
}

/// Shows the estimate with its working, or why a typed creatinine gives none. A draft gets it once.
pub fn show(draft: &mut Draft, patient: &Patient) {
    if !is_called_for(patient) || draft.calculations.iter().any(|sum| sum.kind == CalculationKind::Clearance) {
        return;
    }
    let Some((value, working)) = estimate(patient) else {
        let why = words::no_clearance(patient, &missing(patient));
        if draft.blocks.iter().all(|block| block.text != why) {
            draft.note(why);
        }
        return;
    };
    draft.push(BlockKind::Calculation, words::CLEARANCE_TITLE, words::clearance(&working), Vec::new());
    let value = value.to_f64().unwrap_or_default();
    draft.calculations.push(Calculation {
        kind: CalculationKind::Clearance,
        low: value,
        high: value,
        unit: words::CLEARANCE_UNIT.to_owned(),
        per: None,
        capped: false,
        working,
        citation: None,
    });
}

fn is_called_for(patient: &Patient) -> bool {
    patient.creatinine.is_some() && patient.clearance.is_none()
}

fn sex(patient: &Patient) -> Option<Sex> {
    let mother = patient.is(Population::Pregnant) || patient.is(Population::Breastfeeding);
    patient.sex.or(mother.then_some(Sex::Female))
}

fn estimate(patient: &Patient) -> Option<(Decimal, String)> {
    let creatinine = patient.creatinine.filter(|_| is_called_for(patient))?;
    if patient.is(Population::Child) || patient.dialysis {
        return None;
    }
    let (years, weight) = ((patient.age_months? / Decimal::from(12)).floor(), patient.weight_kg?);
    let factor = (sex(patient)? == Sex::Female).then_some(WOMAN);
    let mg = match creatinine {
        Creatinine::MicromolPerLitre(value) => value.checked_div(MICROMOL_IN_MG)?,
        Creatinine::MgPerDecilitre(value) => value,
    };
    // Outside this range the unit was most likely mistyped, and the estimate would be off by a factor of 88.
    if !(Decimal::new(1, 1)..=Decimal::from(30)).contains(&mg) {
        return None;
    }
    let above = (Decimal::from(140) - years).checked_mul(weight)?.checked_mul(factor.unwrap_or(Decimal::ONE))?;
    let value = above.checked_div(mg * Decimal::from(72))?;
    let value = value.round_dp_with_strategy(1, RoundingStrategy::MidpointAwayFromZero);
    (value > Decimal::ZERO).then(|| (value, words::cockcroft_gault(years, weight, creatinine, factor, value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn patient(years: u32, kg: u32, sex: Sex, creatinine: Creatinine) -> Patient {
        let (age_months, weight_kg) = (Some((years * 12).into()), Some(kg.into()));
        Patient { age_months, weight_kg, sex: Some(sex), creatinine: Some(creatinine), ..Patient::default() }
    }

    #[test]
    fn either_unit_and_either_sex_give_the_textbook_value() {
        let man = patient(60, 72, Sex::Male, Creatinine::MicromolPerLitre(Decimal::new(1768, 1)));
        assert_eq!(clearance(&man), Some(40.into()));
        let woman = patient(60, 72, Sex::Female, Creatinine::MgPerDecilitre(2.into()));
        assert_eq!(clearance(&woman), Some(34.into()));
        assert_eq!(clearance(&Patient { clearance: Some(55.into()), ..woman }), Some(55.into()));
    }

    #[test]
    fn no_estimate_for_a_child_on_dialysis_or_from_a_mistyped_unit() {
        let creatinine = Creatinine::MgPerDecilitre(Decimal::ONE);
        assert_eq!(clearance(&patient(10, 30, Sex::Male, creatinine)), None);
        assert_eq!(clearance(&Patient { dialysis: true, ..patient(50, 60, Sex::Male, creatinine) }), None);
        assert_eq!(clearance(&patient(50, 60, Sex::Male, Creatinine::MgPerDecilitre(120.into()))), None);
    }

    #[test]
    fn a_missing_input_is_named_and_never_assumed() {
        let patient = Patient { sex: None, ..patient(50, 60, Sex::Male, Creatinine::MgPerDecilitre(Decimal::ONE)) };
        assert_eq!((clearance(&patient), missing(&patient)), (None, vec![Input::Sex]));
    }
}
