//! The stretch of a treatment that an amount is for, in the book or in a prescription.

use std::sync::LazyLock;

use rust_decimal::Decimal;

use crate::quantity::{DAY, Quantity, Unit};
use crate::text::{Phrases, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stretch {
    Loading,
    FirstDay,
    /// "Trong 24 giờ", which may be any day's or the first's.
    OneDay,
    Course,
    Other,
}

static WORDS: LazyLock<Phrases<Stretch>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../../lexicon/dose_spans.txt"), |key| {
        Some(match key {
            "loading" => Stretch::Loading,
            "first_day" => Stretch::FirstDay,
            "one_day" => Stretch::OneDay,
            "course" => Stretch::Course,
            _ => Stretch::Other,
        })
    })
});

impl Stretch {
    pub fn is_in(self, tokens: &[Token]) -> bool {
        WORDS.scan(tokens).any(|found| *found.meaning == self)
    }
}

/// The most days that a length of time comes to.
pub fn days_in(time: &Quantity) -> Option<Decimal> {
    time.unit.convert(time.value, Unit::Minute)?.high.checked_div(DAY.into())
}
