//! Creatinine and its clearance.

use rust_decimal::Decimal;

use super::Measure;
use super::figure::{Figure, Read};
use crate::patient::Creatinine;
use crate::quantity::Unit;

impl Figure<'_> {
    pub(super) fn creatinine(&self) -> Read {
        let (micromol, mg) = (Creatinine::MicromolPerLitre, Creatinine::MgPerDecilitre);
        let ratio = self.ratio().filter(|_| !self.is_dated());
        let creatinine = match ratio {
            Some((Unit::Micromole, ..)) => micromol(self.value),
            Some((Unit::Millimole, ..)) if self.value < 3.into() => micromol(self.value * Decimal::ONE_THOUSAND),
            Some((Unit::Milligram, Some((_, Unit::Litre)), _)) => mg(self.value / Decimal::TEN),
            Some((Unit::Milligram, ..)) => mg(self.value),
            // No patient has a level that would be possible in both units.
            None | Some((Unit::Millimole, ..)) if self.value >= 25.into() => micromol(self.value),
            None if (self.is_bare() || self.is_dated()) && self.value <= 15.into() => mg(self.value),
            _ => return None,
        };
        (!self.value.is_zero()).then_some((Measure::Creatinine(creatinine), ratio.map_or(self.end, |ratio| ratio.2)))
    }

    pub(super) fn clearance(&self) -> Read {
        let mut end = match self.ratio() {
            Some((Unit::Millilitre, _, end)) => end,
            Some((Unit::Day, None, _)) => self.end,
            None if self.is_bare() => self.end,
            _ => return None,
        };
        if self.tokens.get(end + 1).is_some_and(|area| area.is_any(&["1,73", "1.73"])) {
            end += 2 + self.tokens[end + 2..].iter().take(2).take_while(|it| it.is_any(&["m", "2", "²"])).count();
        }
        Some((Measure::Clearance(self.value), end))
    }
}
