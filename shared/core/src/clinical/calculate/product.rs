//! A dose as ml or tablets of the product at hand.

use rust_decimal::{Decimal, RoundingStrategy};

use super::{Line, Part, Sum};
use crate::clinical::rule::Over;
use crate::quantity::{Span, Unit};
use crate::reply::CalculationKind;
use crate::understand::{Strength, StrengthBasis};
use crate::vocabulary::Route;
use crate::wording::calculation as words;

/// More than this at once means that the strength is mistyped, or is another drug's.
const MOST_TABLETS: u32 = 20;
const MOST_MILLILITRES: u32 = 500;

/// Nobody could be given this many tablets or this volume.
pub(super) fn is_absurd(line: &Line) -> bool {
    let most = if line.kind == CalculationKind::Tablets { MOST_TABLETS } else { MOST_MILLILITRES };
    line.sum.value.high > most.into()
}

/// For each single dose, or for the total where the rule gives no division.
pub(super) fn lines(sums: &[Sum], strength: Strength, routes: &[Route]) -> Vec<Line> {
    let suits = |route: &Route| match strength.per {
        StrengthBasis::Piece => matches!(route, Route::Oral | Route::Rectal | Route::Other),
        StrengthBasis::Millilitres(_) => true,
    };
    if !routes.is_empty() && !routes.iter().any(suits) {
        return Vec::new();
    }
    let part = if sums.iter().any(|sum| sum.part == Part::Single) { Part::Single } else { Part::Total };
    sums.iter().filter(|sum| sum.part == part).filter_map(|sum| line(sum, strength)).collect()
}

fn line(sum: &Sum, strength: Strength) -> Option<Line> {
    let (kind, unit, measure) = match strength.per {
        StrengthBasis::Millilitres(ml) => (CalculationKind::Volume, Unit::Millilitre, ml),
        StrengthBasis::Piece => (CalculationKind::Tablets, Unit::Tablet, Decimal::ONE),
    };
    let mg = sum.unit.convert(sum.value, Unit::Milligram)?;
    let exact = mg.times(Span::of(measure))?.over(Span::of(strength.mg))?;
    let strategy = if sum.capped { RoundingStrategy::ToZero } else { RoundingStrategy::MidpointAwayFromZero };
    let round = |value: Decimal| match value < Decimal::ONE {
        true => value.round_sf_with_strategy(3, strategy).unwrap_or(value).normalize(),
        false => value.round_dp_with_strategy(2, strategy).normalize(),
    };
    let value = Some(Span { low: round(exact.low), high: round(exact.high) }).filter(|v| v.low > Decimal::ZERO)?;
    let in_halves = exact.times(Span::of(2))?;
    let awkward = unit == Unit::Tablet && sum.over == Over::Dose && in_halves.low.ceil() > in_halves.high;
    let working = words::measured(sum, mg, strength, value, value == exact, awkward);
    Some(Line { kind, sum: Sum { value, unit, working, ..sum.clone() } })
}
