//! Doses that come closer together than the patient's kidneys allow.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Case, DoseCheck, by_route};
use crate::formulary::Passage;
use crate::formulary::scope::Fit;
use crate::quantity::{self, DAY, Quantity, Unit};
use crate::reply::FindingKind;
use crate::text::tokenize;
use crate::vocabulary::Section;
use crate::wording::dose_check as words;

/// The shortest interval that any of the patient's bands of clearance allows counts.
pub(super) fn too_often(case: &Case) -> Option<DoseCheck> {
    let times = case.prescribed.daily?.checked_div(case.prescribed.single?)?.round();
    let is_theirs = |passage: &&Arc<Passage>| {
        let scope = &passage.scope;
        scope.clearance.is_some()
            && scope.fits(case.patient) == Fit::Yes
            && by_route(&scope.routes, &case.prescribed.routes)
    };
    let bands = case.drug.section(Section::Dosage).filter(is_theirs);
    let intervals = bands.map(|band| Some((minutes_apart(band)?, band))).collect::<Option<Vec<_>>>()?;
    let (minutes, band) = intervals.into_iter().min_by_key(|(minutes, _)| *minutes)?;
    (times > Decimal::ONE && times.checked_mul(minutes)? > DAY.into()).then(|| DoseCheck {
        kind: FindingKind::WrongFrequency,
        text: words::too_often(&case.drug.named.name, times, minutes),
        passages: vec![Arc::clone(band)],
    })
}

/// None for a band that sets no interval, or that lets a smaller dose stand in for it.
fn minutes_apart(band: &Passage) -> Option<Decimal> {
    let tokens = tokenize(&band.text);
    let quantities = quantity::read(&tokens);
    let has_another_way =
        tokens.iter().any(|token| token.is("hoac")) || quantities.iter().any(|q| q.unit == Unit::Percent);
    let shortest = quantities.iter().filter_map(Quantity::minutes_apart).map(|apart| apart.low).min();
    shortest.filter(|_| band.is_servable() && !has_another_way)
}
