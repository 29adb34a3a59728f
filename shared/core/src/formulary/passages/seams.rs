//! Makes the bands of one list meet, so that no patient falls between two of them or far into both.

use rust_decimal::Decimal;

use super::governed::LIST_REACH;
use crate::formulary::scope::{Band, Edge};
use crate::formulary::{Passage, Scope};

pub fn close(sentences: &mut [Passage]) {
    let before: Vec<Scope> = sentences.iter().map(|sentence| sentence.scope.clone()).collect();
    for (at, sentence) in sentences.iter_mut().enumerate() {
        let scope = &mut sentence.scope;
        let near = &before[at.saturating_sub(LIST_REACH)..before.len().min(at + LIST_REACH)];
        let own = &before[at];
        let siblings =
            || near.iter().filter(|other| other.indications == own.indications && other.routes == own.routes);
        let last_age = scope.age.and_then(|age| age.high).map(|high| high.value);
        if siblings().any(|other| other.age.and_then(|age| age.low).is_some_and(|low| Some(low.value) == last_age)) {
            scope.age_slack = Decimal::ZERO;
        }
        scope.weight =
            scope.weight.map(|band| meet(band, &siblings().filter_map(|other| other.weight).collect::<Vec<_>>()));
        scope.clearance =
            scope.clearance.map(|band| meet(band, &siblings().filter_map(|other| other.clearance).collect::<Vec<_>>()));
    }
}

/// "Dưới 50" and "trên 50" both take 50, and "10 - 34" before "35 - 50" takes 34,5.
fn meet(mut band: Band, list: &[Band]) -> Band {
    let is_orphan = |value| !list.iter().any(|other| other.holds(value));
    if let Some(low) = band.low.filter(|low| is_orphan(low.value))
        && list.iter().any(|other| other.high.is_some_and(|high| high.value == low.value))
    {
        band.low = Edge::at(low.value);
    }
    if let Some(high) = band.high {
        let next =
            list.iter().filter_map(|other| other.low).filter(|low| low.value >= high.value).min_by_key(|low| low.value);
        match next {
            Some(next) if next.value == high.value && is_orphan(high.value) => band.high = Edge::at(high.value),
            Some(next)
                if next.value > high.value && next.value - high.value <= Decimal::ONE && high.value >= 5.into() =>
            {
                band.high = Some(Edge { value: next.value, inclusive: !next.inclusive });
            }
            _ => {}
        }
    }
    band
}
