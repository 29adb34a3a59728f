//! Says whom a passage's amounts are for.

use crate::formulary::Passage;
use crate::quantity::{self, Role};
use crate::text::tokenize;
use crate::vocabulary::{Population, Section};
use crate::wording::dose as wording;

/// Whom a passage's amounts are for, in words. None when it states no amount.
pub fn audience(passage: &Passage) -> Option<String> {
    let states_amount = passage.scope.amount || (passage.section != Section::Dosage && has_amount(&passage.text));
    if !states_amount {
        return None;
    }
    let scope = &passage.scope;
    let mut groups: Vec<&str> = scope.age_groups().map(Population::title).collect();
    if groups.is_empty() {
        // An antidote's amount per kg may well be for any age.
        groups.push(if passage.section == Section::Dosage {
            wording::UNLABELLED_AUDIENCE
        } else {
            wording::NO_AUDIENCE
        });
    }
    let states = scope.states().map(Population::title).chain(scope.dialysis.then_some(wording::DIALYSIS));
    Some(groups.into_iter().chain(states).collect::<Vec<_>>().join(", "))
}

fn has_amount(text: &str) -> bool {
    let is_amount = |found: &quantity::Quantity| {
        found.unit.is_dose() && found.role == Role::Amount && found.basis.millilitres.is_none()
    };
    quantity::read(&tokenize(text)).iter().any(is_amount)
}
