//! Dose rules, read from the book's sentences at ingest, and the quarantine of numbers that look damaged.

use serde::{Deserialize, Serialize};

use crate::formulary::Passage;
use crate::quantity::{Basis, Span, Unit};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub value: Span,
    pub unit: Unit,
    pub basis: Basis,
}

/// Marks the sentences whose numbers look damaged. Each passage is one sentence or row of one monograph.
pub fn quarantine(_sentences: &mut [Passage]) {}

/// Reads the rules of a monograph's dosing passages.
pub fn attach(_passages: &mut [Passage]) {}
