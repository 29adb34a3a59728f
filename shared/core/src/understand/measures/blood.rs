//! Blood counts, and a drug's level in the blood.

use rust_decimal::Decimal;

use super::Measure;
use super::figure::{Figure, Read};
use crate::quantity::{Span, Unit};

/// The lexicon's key, the condition, and the count below which it holds, in tenths of G/l (of g/l for haemoglobin).
const COUNTS: [(&str, &str, i64); 4] = [
    ("neutrophils", "giảm bạch cầu", 15),
    ("leukocytes", "giảm bạch cầu", 40),
    ("platelets", "giảm tiểu cầu", 1_500),
    ("haemoglobin", "thiếu máu", 1_100),
];
/// What may follow a count as its unit, the longest first.
const COUNT_UNITS: [&[&str]; 12] = [
    &["x", "10", "^", "9", "/", "l"],
    &["k", "/", "ul"],
    &["/", "mm", "3"],
    &["/", "mm", "³"],
    &["g", "/", "l"],
    &["g", "/", "dl"],
    &["g", "%"],
    &["/", "ul"],
    &["/", "µl"],
    &["nghin"],
    &["k"],
    &["g"],
];

impl Figure<'_> {
    /// With the start of the test's name.
    pub(super) fn count(&self) -> Option<(usize, (Measure, usize))> {
        let (start, (key, condition, lowest)) = COUNTS.into_iter().find_map(|it| Some((self.led_by(it.0)?, it)))?;
        let rest = &self.tokens[self.end..];
        let opens = |unit: &&[&str]| unit.len() <= rest.len() && unit.iter().zip(rest).all(|(word, it)| it.is(word));
        let unit = COUNT_UNITS.into_iter().find(opens);
        let is_a_band = self.is_range || self.led_by("below").or(self.led_by("above")).is_some();
        // "TC" is also the total cholesterol, and a bare "Neu 65" a percentage.
        let is_another_test = unit.is_none()
            && match key {
                "platelets" => self.tokens[start].is("tc") && (self.value < Decimal::TEN || !self.value.is_integer()),
                "neutrophils" => self.tokens[start].text.eq_ignore_ascii_case("neu") && self.value >= 2.into(),
                _ => false,
            };
        if is_a_band || is_another_test || (unit.is_none() && !self.is_bare() && !self.is_dated()) {
            return None;
        }
        // The size tells the unit: g/dl from g/l, and cells per mm3 from G/l.
        let count = match key {
            "haemoglobin" if self.value < 25.into() => self.value * Decimal::TEN,
            "haemoglobin" => self.value,
            _ if unit.is_some_and(|unit| unit[0] != "/") && self.value < 2_000.into() => self.value,
            "platelets" if self.value < 2_000.into() => self.value,
            "leukocytes" | "neutrophils" if self.value < Decimal::ONE_HUNDRED => self.value,
            _ => self.value / Decimal::ONE_THOUSAND,
        };
        let measure = Measure::Count(condition, count < Decimal::new(lowest, 1));
        Some((start, (measure, self.end + unit.map_or(0, <[_]>::len))))
    }

    pub(super) fn level(&self) -> Read {
        let (unit, Some((volume, per)), end) = self.ratio()? else { return None };
        let says = |key| (0..self.tokens.len()).any(|at| self.word(at, key).is_some());
        let is_a_level = match (unit, per) {
            _ if volume != Decimal::ONE => false,
            (Unit::Nanogram, Unit::Millilitre) | (Unit::Microgram, Unit::Litre) => true,
            (Unit::Microgram, Unit::Millilitre) | (Unit::Milligram, Unit::Litre | Unit::Decilitre) => {
                says("in_blood") && !says("in_product")
            }
            _ => false,
        };
        let millilitres = per.convert(Span::of(1), Unit::Millilitre).filter(|_| is_a_level)?;
        Some((Measure::Level(unit.convert(Span::of(self.value), Unit::Nanogram)?.over(millilitres)?.low), end))
    }
}
