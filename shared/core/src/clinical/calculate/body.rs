//! The patient's size, as a rule counts it.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use crate::clinical::rule::Amount;
use crate::patient::Patient;
use crate::quantity::{Body, Span, Unit};
use crate::wording::calculation as words;

/// In kg or m². None when a measure is missing.
pub(super) fn size(body: Body, patient: &Patient) -> Option<Decimal> {
    let weight = patient.weight_kg.filter(|kg| *kg > Decimal::ZERO)?;
    match body {
        Body::Kilogram => Some(weight),
        Body::SquareMetre => mosteller(patient.height_cm?, weight),
    }
}

/// An amount for this patient, in `unit`.
pub(super) fn sized(amount: &Amount, unit: Unit, patient: &Patient) -> Option<Span> {
    let size = amount.body.map_or(Some(Decimal::ONE), |body| size(body, patient))?;
    amount.unit.convert(amount.value, unit)?.times(Span::of(size))
}

pub(super) fn surface_working(patient: &Patient) -> Option<String> {
    Some(words::mosteller(patient.height_cm?, patient.weight_kg?, size(Body::SquareMetre, patient)?))
}

/// √(cm × kg ÷ 3 600), to two decimals.
fn mosteller(height: Decimal, weight: Decimal) -> Option<Decimal> {
    let square_in_millionths = height.checked_mul(weight)?.checked_mul(1_000_000.into())? / Decimal::from(3600);
    let hundredths = (square_in_millionths.to_u64()?.isqrt() + 5) / 10;
    (hundredths > 0).then(|| Decimal::from(hundredths) / Decimal::ONE_HUNDRED)
}
