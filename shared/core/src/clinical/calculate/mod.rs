//! Sums for one patient, in decimals and with their working.
//!
//! `sum` does the arithmetic of one rule, `product` turns it into ml or tablets, `outer` finds the fixed maxima
//! that bound a heavy patient, `limits` warns of those that did not cut it,
//! `show` writes them, `remarks` says what was left out,
//! and `check` holds a prescription against the same rules.

mod body;
mod check;
mod limits;
mod outer;
mod product;
mod remarks;
mod show;
mod sum;
#[cfg(test)]
mod tests;

pub use check::{DoseCheck, Prescribed, Stretch, check_dose, days_in, highest_dose, is_a_child_by_weight};
pub use remarks::{missing_input, remarks};
pub use show::show;
pub use sum::{Outcome, Part, Sum, compute, rounded};

use super::rule::Rule;
use crate::clinical::dose::is_for_another_dialysis;
use crate::formulary::scope::Fit;
use crate::formulary::{Passage, Scope};
use crate::patient::Patient;
use crate::reply::CalculationKind;
use crate::vocabulary::Route;

/// The rules of a passage that may be computed for this patient, by any of these routes.
pub fn rules_for<'a>(
    passage: &'a Passage,
    patient: &'a Patient,
    routes: &'a [Route],
) -> impl Iterator<Item = &'a Rule> {
    let fits = move |scope: &Scope| scope.fits(patient) != Fit::No && by_route(&scope.routes, routes);
    let usable = !passage.rules.is_empty()
        && passage.is_servable()
        && fits(&passage.scope)
        && !is_for_another_dialysis(passage, patient);
    passage.rules.iter().filter(move |rule| usable && rule.doubt.is_none() && rule.scope.as_ref().is_none_or(fits))
}

fn by_route(given: &[Route], wanted: &[Route]) -> bool {
    given.is_empty() || wanted.is_empty() || given.iter().any(|route| wanted.contains(route))
}

/// The routes that a rule is for: its clause's, or else its passage's.
fn routes_of<'a>(rule: &'a Rule, passage: &'a Passage) -> &'a [Route] {
    rule.scope.as_ref().map(|scope| &scope.routes).filter(|own| !own.is_empty()).unwrap_or(&passage.scope.routes)
}

/// One line of a calculation block.
struct Line {
    kind: CalculationKind,
    sum: Sum,
}
