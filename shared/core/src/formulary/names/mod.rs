//! The names that lead to a drug.
//!
//! At ingest, `printed` reads each monograph's names and `index` files them, with the operator's lists, under their
//! [`key`]. At a turn, [`scan`] walks that table along the tokens (`lookup`), sees whether the words after a name make
//! it another product (`product`), and judges the words that are left (`guess`).

mod complete;
mod entry;
mod guess;
mod index;
mod lookup;
mod near;
mod printed;
mod product;
mod scan;
mod spelling;
#[cfg(test)]
mod tests;
mod title;
mod words;

use std::ops::Range;

pub(super) use index::index;
pub use near::NearName;
pub(super) use printed::Printed;
pub use scan::{is_a_parity, scan};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use spelling::key;
pub(crate) use spelling::{is_syllable, spell};
pub use title::display_name;

use super::DrugRef;
use crate::understand::UnknownDrug;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Named {
    Drug(DrugRef),
    /// Surely or probably a drug's name, with no one monograph.
    Unknown(UnknownDrug),
    /// Any other word that is neither Vietnamese nor in the book: a brand that we lack, or a disease.
    Foreign,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// Token positions.
    pub at: Range<usize>,
    pub named: Named,
    /// The name is also an ordinary medical word (glucose, albumin, urê), so it may not mean the drug.
    pub ordinary: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    pub label: String,
    pub drug_id: String,
    pub kind: NameKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NameKind {
    Generic,
    Brand,
}

/// What became of the brands at ingest.
#[derive(Debug, Default)]
pub struct BrandReport {
    pub kept: usize,
    pub clashing: Vec<ClashingBrand>,
    /// Rows that are no brand: fragments of sentences, everyday words, other drugs' generic names.
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClashingBrand {
    pub brand: String,
    /// The names of the drugs that claim it.
    pub drugs: Vec<String>,
}
