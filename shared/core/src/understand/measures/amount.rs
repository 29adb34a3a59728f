//! Amounts of a drug, and strengths.

use rust_decimal::Decimal;

use super::Measure;
use super::figure::{Figure, Read};
use crate::quantity::{Span, Unit};
use crate::text::Token;
use crate::understand::{Strength, StrengthBasis};

impl Figure<'_> {
    pub(super) fn amount(&self) -> Read {
        if self.tokens.get(self.end).is_some_and(|unit| unit.is("vi")) {
            // A blister most often holds ten.
            return Some((Measure::Amount(self.value * Decimal::TEN, Unit::Tablet), self.end + 1));
        }
        let per = self.tokens.get(self.end + 1).and_then(Token::number).filter(|_| self.tokens[self.end].is("/"));
        if let Some(per) = per.filter(|_| self.value >= 20.into()) {
            // A syrup's "125/5", or a blood pressure.
            let end = self.unit_at(self.end + 2).filter(|(unit, _)| matches!(unit, Unit::Millilitre | Unit::MmHg));
            let measure = match per {
                _ if per == 5.into() => {
                    Measure::Concentration(Strength { mg: self.value, per: StrengthBasis::Millilitres(per) })
                }
                _ => Measure::Amount(self.value, Unit::MmHg),
            };
            return Some((measure, end.map_or(self.end + 2, |(_, end)| end)));
        }
        let Some((unit, per, end)) = self.ratio() else {
            return self.is_bare().then_some((Measure::Amount(self.value, Unit::Bare), self.end));
        };
        let mg = unit.convert(Span::of(self.value), Unit::Milligram).map(|mg| mg.low).filter(|mg| !mg.is_zero());
        let measure = match (mg, per) {
            (Some(mg), Some((ml, Unit::Millilitre))) if !ml.is_zero() => {
                Measure::Concentration(Strength { mg, per: StrengthBasis::Millilitres(ml) })
            }
            (Some(mg), Some((_, Unit::Tablet | Unit::Sachet))) => {
                Measure::Concentration(Strength { mg, per: StrengthBasis::Piece })
            }
            (_, Some((_, Unit::Minute))) if unit == Unit::Millilitre && self.start == 0 => {
                Measure::Clearance(self.value)
            }
            (_, Some(_)) => Measure::Amount(self.value, Unit::Ratio),
            (Some(mg), None) => Measure::Amount(mg, Unit::Milligram),
            (None, None) => Measure::Amount(self.value, unit),
        };
        Some((measure, end))
    }
}
