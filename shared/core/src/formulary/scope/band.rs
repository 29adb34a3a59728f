//! A stretch of ages, weights or clearances.

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

/// With neither edge, it holds every value.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Band {
    pub low: Option<Edge>,
    pub high: Option<Edge>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edge {
    pub value: Decimal,
    pub inclusive: bool,
}

impl Edge {
    pub fn at(value: impl Into<Decimal>) -> Option<Self> {
        Some(Self { value: value.into(), inclusive: true })
    }

    pub fn short_of(value: impl Into<Decimal>) -> Option<Self> {
        Some(Self { value: value.into(), inclusive: false })
    }
}

impl Band {
    pub fn holds(&self, value: Decimal) -> bool {
        self.low.is_none_or(|low| value > low.value || (low.inclusive && value == low.value))
            && self.high.is_none_or(|high| value < high.value || (high.inclusive && value == high.value))
    }

    /// The least band that holds both.
    pub fn hull(self, other: Band) -> Band {
        let low = self
            .low
            .zip(other.low)
            .map(|(a, b)| if (a.value, !a.inclusive) <= (b.value, !b.inclusive) { a } else { b });
        let high = self
            .high
            .zip(other.high)
            .map(|(a, b)| if (a.value, a.inclusive) >= (b.value, b.inclusive) { a } else { b });
        Band { low, high }
    }

    pub fn contains(&self, other: &Band) -> bool {
        self.hull(*other) == *self
    }

    /// They share more than a boundary.
    pub fn overlaps(&self, other: &Band) -> bool {
        let below = |a: &Band, b: &Band| a.high.zip(b.low).is_some_and(|(high, low)| high.value <= low.value);
        !below(self, other) && !below(other, self)
    }

    /// Everything past its upper edge.
    pub fn above(&self) -> Option<Band> {
        self.high.map(|high| Band { low: Edge::at(high.value), high: None })
    }
}
