//! Weights and heights.

use rust_decimal::Decimal;

use super::figure::{Figure, Read};
use super::{Measure, Measured};
use crate::patient::HEAVIEST_NEWBORN_KG;
use crate::quantity::{Unit, numeral};
use crate::text::Token;

impl Figure<'_> {
    pub(super) fn weight(&self) -> Read {
        let weighs = self.led_by("weighs").is_some();
        if self.ending_at(self.start, "change").is_some() {
            return None;
        }
        let (kg, end) = if let Some(end) = self.word(self.end, "kilograms") {
            let (part, end) = self.part_of_a_unit(end);
            (self.value + part, end)
        } else if let Some(end) = self.word(self.end, "tens_of_kilograms") {
            let (part, end) = self.part_of_a_unit(end);
            ((self.value + part) * Decimal::TEN, end)
        } else {
            match self.unit_at(self.end) {
                // No dose is that many grams.
                Some((Unit::Gram, end)) if self.value >= 400.into() => (self.value / Decimal::ONE_THOUSAND, end),
                None if weighs && self.is_bare() && self.tokens.get(self.end).is_none_or(Token::is_symbol) => {
                    (self.value, self.end)
                }
                _ => return None,
            }
        };
        Some((Measure::WeightKg(kg), end))
    }

    /// "Lúc sinh 3,2 kg", "3,2 kg lúc sinh".
    pub(super) fn as_a_birth_weight(&self, found: &Measured) -> Option<Measured> {
        let Measure::WeightKg(kg) = found.measure else { return None };
        // "Sơ sinh nặng 3 kg" is today's weight.
        let before = self.led_by("at_birth").filter(|at| *at == 0 || !self.tokens[at - 1].is("so"));
        let leads_another = |end: &usize| {
            self.tokens[*end..].iter().take(2).take_while(|it| !it.is(",")).any(|it| it.number().is_some())
        };
        let after = self.word(found.at.end, "at_birth").filter(|_| self.tokens[found.at.end].is_any(&["luc", "khi"]));
        let at = match (before, after.filter(|end| !leads_another(end))) {
            (Some(start), _) => start.min(found.at.start)..found.at.end,
            (None, end) => found.at.start..end?,
        };
        (kg <= HEAVIEST_NEWBORN_KG.into()).then_some(Measured { at, measure: Measure::BirthWeightKg(kg) })
    }

    /// What follows the unit in "3 ký rưỡi", "3kg2", "3kg250" and "3 cân 2 lạng".
    fn part_of_a_unit(&self, at: usize) -> (Decimal, usize) {
        if let Some(end) = self.word(at, "half") {
            return (Decimal::new(5, 1), end);
        }
        let part = numeral::at(self.tokens, at).filter(|_| self.value.is_integer()).and_then(|part| {
            let token = &self.tokens[at];
            let tenths = self.word(part.end, "tenths_of_kilograms");
            let digits = if token.is_word() { 1 } else { token.text.len() };
            let goes_on = self.tokens.get(part.end).is_some_and(|next| next.is_any(&["-", "/", "x"]));
            // The next word is the digit's unit in "16 kg 4 tuổi" and "16kg4t", but not in "3kg2 ngày mấy lần".
            let next = self.tokens.get(part.end).filter(|next| next.glued || !token.glued);
            let is_part = (token.glued || digits == 1) && (next.is_none() || !self.has_unit_at(part.end)) && !goes_on;
            let fits = part.value.is_integer() && digits <= 3 && (!token.is_word() || part.value < Decimal::TEN);
            let value = part.value / Decimal::from(10_u32.pow(u32::try_from(digits.min(3)).ok()?));
            (fits && (tenths.is_some() || is_part)).then_some((value, tenths.unwrap_or(part.end)))
        });
        part.unwrap_or((Decimal::ZERO, at))
    }

    pub(super) fn height(&self) -> Read {
        let unit = self.tokens.get(self.end)?;
        if unit.is("cm") && self.value >= 30.into() {
            return Some((Measure::HeightCm(self.value), self.end + 1));
        }
        let rest = self.tokens.get(self.end + 1).filter(|rest| rest.glued && rest.text.len() <= 2);
        let centimetres =
            rest.and_then(|rest| Some(rest.number()? * Decimal::from(if rest.text.len() == 1 { 10 } else { 1 })));
        let is_height = unit.is_any(&["m", "met"]) && self.value <= Decimal::new(23, 1);
        // "1,5 m2" is a body surface.
        let is_area = centimetres.is_some() && !self.value.is_integer();
        let cm = self.value * Decimal::ONE_HUNDRED + centimetres.unwrap_or_default();
        (is_height && !is_area).then_some((Measure::HeightCm(cm), self.end + 1 + usize::from(centimetres.is_some())))
    }
}
