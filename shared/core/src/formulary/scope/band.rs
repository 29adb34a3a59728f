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

impl Band {
    pub fn holds(&self, value: Decimal) -> bool {
        self.low.is_none_or(|low| value > low.value || (low.inclusive && value == low.value))
            && self.high.is_none_or(|high| value < high.value || (high.inclusive && value == high.value))
    }
}
