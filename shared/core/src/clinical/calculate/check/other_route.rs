//! A dose by a route that has no rule for this patient, held against the other routes.

use rust_decimal::Decimal;

use super::ceiling::Ceiling;
use super::{Case, DoseCheck, FAR_ABOVE, FAR_ABOVE_THE_START, Prescribed, is_light, unchecked};
use crate::clinical::calculate::routes_of;
use crate::clinical::rule::Stage;
use crate::formulary::scope::INJECTIONS;
use crate::reply::FindingKind;
use crate::vocabulary::Population;
use crate::wording::dose_check as words;

/// One injection gives about as much as another. Other routes differ by what is absorbed.
const FAR_ABOVE_AN_UNLIKE_ROUTE: Decimal = Decimal::from_parts(4, 0, 0, false, 0);

/// The book may limit a light adult's dose by one route only, though the body is the same by any.
pub(super) fn above_for_the_weight(case: &Case) -> Option<DoseCheck> {
    if !is_light(case.patient) || !case.patient.is(Population::Adult) {
        return None;
    }
    let by_any = Prescribed { routes: Vec::new(), ..case.prescribed.clone() };
    let all = Case::new(case.drug, case.patient, &by_any);
    let (over, amount) = *all.amounts().first()?;
    let banded = all.rules.iter().filter(|stated| stated.has_a_weight_band() && stated.is_met_by(case.patient));
    let limit = banded.filter_map(|stated| Ceiling::of(*stated, over, &all)).max_by_key(|ceiling| ceiling.value)?;
    let routes = routes_of(limit.stated.rule, limit.stated.passage);
    (limit.is_stated && amount > limit.value && !routes.is_empty()).then(|| {
        let said = words::prescribed(&case.drug.named.name, amount, by_any.unit, over);
        unchecked(words::above_for_the_weight(&said, &limit.working, routes), limit.passages(case.drug))
    })
}

pub(super) fn far_above(case: &Case) -> Option<DoseCheck> {
    let by_any = Prescribed { routes: Vec::new(), ..case.prescribed.clone() };
    let all = Case::new(case.drug, case.patient, &by_any);
    if all.rules.iter().any(|stated| Ceiling::lacks_a_measure(stated.rule, case.patient)) {
        return None;
    }
    let (over, amount) = *all.amounts().first()?;
    let ceilings = all.rules.iter().filter_map(|stated| Ceiling::of(*stated, over, &all));
    let highest = ceilings.max_by_key(|ceiling| ceiling.value)?;
    let routes = routes_of(highest.stated.rule, highest.stated.passage);
    let is_alike = routes.iter().chain(&case.prescribed.routes).all(|route| INJECTIONS.contains(route));
    let far = match highest.stated.rule.stage {
        _ if !is_alike => FAR_ABOVE_AN_UNLIKE_ROUTE,
        Some(Stage::Initial) => FAR_ABOVE_THE_START,
        _ => FAR_ABOVE,
    };
    if routes.is_empty() || amount <= highest.value.checked_mul(far)? {
        return None;
    }
    let said = words::prescribed(&case.drug.named.name, amount, by_any.unit, over);
    let text = words::above_another_route(&said, &highest.working, routes, &case.prescribed.routes);
    Some(DoseCheck { kind: FindingKind::AboveMaximum, text, passages: highest.passages(case.drug) })
}
