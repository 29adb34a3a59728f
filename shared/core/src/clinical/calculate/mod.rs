//! Sums for one patient, in decimals and with their working.

mod check;

use std::sync::Arc;

pub use check::{DoseCheck, Prescribed, check_dose};

use crate::answer::{Draft, Question};
use crate::formulary::{Drug, Passage};
use crate::understand::Frame;

/// Asks for what a sum needs and the user has not given.
pub fn missing_input(_shown: &[Arc<Passage>], _frame: &Frame) -> Option<Question> {
    None
}

/// Adds the sums of a passage that has just been quoted.
pub fn show(_draft: &mut Draft, _drug: &Drug, _passage: &Arc<Passage>, _frame: &Frame) {}

/// Says what the sums leave out.
pub fn remarks(_draft: &mut Draft, _drug: &Drug, _shown: &[Arc<Passage>], _frame: &Frame) {}
