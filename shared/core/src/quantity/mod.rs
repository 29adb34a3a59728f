//! Reads quantities as a pharmacist does, for the verifier and the dose calculator alike.
//!
//! `figure` reads what is written solid (`20 - 30 mg/kg/ngày`), `line` sets it among its cue words, and `context` adds
//! what those say (`tối đa`, `mỗi ngày`, `cách ... một lần`).

mod context;
mod cue;
mod figure;
mod line;
pub(crate) mod numeral;
#[cfg(test)]
mod tests;
mod unit;

use std::ops::Range;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use context::read;
pub use unit::{Span, Unit};

/// Periods, in minutes.
pub const HOUR: u32 = 60;
pub const DAY: u32 = 24 * HOUR;
pub const WEEK: u32 = 7 * DAY;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Quantity {
    /// The token positions of the number, its unit and any `/basis`.
    pub at: Range<usize>,
    pub value: Span,
    /// The value is `low` or `high`, and nothing between: "10 hoặc 20 mg".
    pub either: bool,
    pub unit: Unit,
    pub basis: Basis,
    pub bound: Bound,
    pub role: Role,
}

/// What a quantity is counted per.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Basis {
    pub body: Option<Body>,
    pub dose: bool,
    /// In minutes: `/ngày` and `/24 giờ` are both [`DAY`].
    pub period: Option<u32>,
    /// A concentration: per this many ml.
    pub millilitres: Option<Decimal>,
    /// Per something else: `/đợt`, `/viên`, `/mm3`.
    pub other: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Body {
    Kilogram,
    SquareMetre,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Bound {
    #[default]
    Exact,
    /// "tối đa", "không quá", "≤", "trở xuống".
    Maximum,
    /// "tới", "đến": as much as, which need not be a limit.
    UpTo,
    Below,
    Above,
    /// "ít nhất", "≥", "trở lên".
    Minimum,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Anything that is not one of the others, a bare "3 tháng" or "2 lần" included.
    Amount,
    /// A time followed by "tuổi".
    Age,
    /// The time between doses: "cách 8 giờ/lần", "mỗi 8 giờ", "8 giờ một lần", "cách ngày".
    Interval,
    /// Times in `basis.period`: "ngày 2 lần", "4 liều/24 giờ", "mỗi tuần 1 lần".
    Frequency,
    /// The doses that an amount is divided into: "chia 3 lần".
    Division,
    /// "liều duy nhất".
    Once,
    /// "trong 7 ngày".
    Duration,
}

impl Quantity {
    pub fn value_in(&self, unit: Unit) -> Option<Span> {
        self.unit.convert(self.value, unit)
    }

    /// The value in its unit's base, so that 1 g equals 1 000 mg.
    pub fn base_value(&self) -> Option<Span> {
        self.value_in(self.unit.base())
    }

    /// The minutes between doses, which is the same for "cách 12 giờ" and "ngày 2 lần".
    pub fn minutes_apart(&self) -> Option<Span> {
        match self.role {
            Role::Interval => self.value_in(Unit::Minute),
            Role::Frequency | Role::Division => Span::of(self.basis.period?).over(self.value),
            Role::Amount | Role::Age | Role::Once | Role::Duration => None,
        }
    }
}
