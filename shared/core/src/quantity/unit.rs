//! Units, and values that may be ranges.

use std::fmt;
use std::sync::LazyLock;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

use crate::text::{Phrases, Token, show_number};

/// One value when `low` equals `high`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub low: Decimal,
    pub high: Decimal,
}

impl Span {
    pub fn of(value: impl Into<Decimal>) -> Self {
        let value = value.into();
        Self { low: value, high: value }
    }

    pub fn is_range(self) -> bool {
        self.low != self.high
    }

    pub fn contains(self, other: Span) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    pub fn times(self, factor: Span) -> Option<Span> {
        Some(Span { low: self.low.checked_mul(factor.low)?, high: self.high.checked_mul(factor.high)? })
    }

    /// The widest result: the least over the most, to the most over the least.
    pub fn over(self, divisor: Span) -> Option<Span> {
        Some(Span { low: self.low.checked_div(divisor.high)?, high: self.high.checked_div(divisor.low)? })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&show_number(self.low))?;
        if self.is_range() { write!(out, " - {}", show_number(self.high)) } else { Ok(()) }
    }
}

/// Declares each unit with its symbol, the unit that it is measured in, and its size in that unit.
macro_rules! units {
    ($($(#[$doc:meta])* $unit:ident = $symbol:literal, $base:ident * $digits:literal / $places:literal;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        pub enum Unit { $($(#[$doc])* $unit,)+ }

        impl Unit {
            const ALL: &[Self] = &[$(Self::$unit),+];

            pub fn symbol(self) -> &'static str {
                match self { $(Self::$unit => $symbol),+ }
            }

            /// Units with the same base convert into each other.
            pub fn base(self) -> Self {
                match self { $(Self::$unit => Self::$base),+ }
            }

            fn size(self) -> Decimal {
                match self { $(Self::$unit => Decimal::new($digits, $places)),+ }
            }
        }
    };
}

units! {
    /// A body's weight, never a drug's.
    Kilogram = "kg", Kilogram * 1 / 0;
    Gram = "g", Milligram * 1000 / 0;
    Milligram = "mg", Milligram * 1 / 0;
    Microgram = "microgam", Milligram * 1 / 3;
    Nanogram = "nanogam", Milligram * 1 / 6;
    Litre = "lít", Millilitre * 1000 / 0;
    Decilitre = "dl", Millilitre * 100 / 0;
    Millilitre = "ml", Millilitre * 1 / 0;
    International = "đơn vị", International * 1 / 0;
    Mole = "mol", Millimole * 1000 / 0;
    Millimole = "mmol", Millimole * 1 / 0;
    Micromole = "micromol", Millimole * 1 / 3;
    Nanomole = "nanomol", Millimole * 1 / 6;
    Milliequivalent = "mEq", Milliequivalent * 1 / 0;
    Drop = "giọt", Drop * 1 / 0;
    Tablet = "viên", Tablet * 1 / 0;
    Sachet = "gói", Sachet * 1 / 0;
    Ampoule = "ống", Ampoule * 1 / 0;
    Vial = "lọ", Vial * 1 / 0;
    Puff = "nhát xịt", Puff * 1 / 0;
    Percent = "%", Percent * 1 / 0;
    Celsius = "°C", Celsius * 1 / 0;
    MmHg = "mmHg", MmHg * 1 / 0;
    Centimetre = "cm", Centimetre * 1 / 0;
    /// A dilution: the value of `1:1 000` is 1 000.
    Ratio = "1:", Ratio * 1 / 0;
    /// Times or doses.
    Times = "lần", Times * 1 / 0;
    Second = "giây", Second * 1 / 0;
    Minute = "phút", Minute * 1 / 0;
    Hour = "giờ", Minute * 60 / 0;
    Day = "ngày", Minute * 1440 / 0;
    Week = "tuần", Minute * 10080 / 0;
    Month = "tháng", Minute * 43200 / 0;
    Year = "năm", Minute * 518400 / 0;
    /// A number with no unit that we know.
    Bare = "", Bare * 1 / 0;
}

static WORDS: LazyLock<Phrases<Unit>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/units.txt"), |symbol| {
        Unit::ALL.iter().copied().find(|unit| unit.symbol() == symbol)
    })
});

impl Unit {
    /// The unit whose words start at token `start`, and the position after them.
    pub fn at(tokens: &[Token], start: usize) -> Option<(Unit, usize)> {
        WORDS.longest_at(tokens, start).map(|found| (*found.meaning, found.at.end))
    }

    pub fn is_time(self) -> bool {
        matches!(self.base(), Self::Minute | Self::Second)
    }

    /// A drug can be measured in it.
    pub fn is_dose(self) -> bool {
        use Unit::*;
        let measured = matches!(self.base(), Milligram | Millilitre | International | Millimole | Milliequivalent);
        measured || matches!(self, Drop | Tablet | Sachet | Ampoule | Vial | Puff)
    }

    /// None when the units measure different things.
    pub fn convert(self, value: Span, to: Unit) -> Option<Span> {
        (self.base() == to.base()).then(|| value.times(Span::of(self.size()))?.over(Span::of(to.size())))?
    }
}
