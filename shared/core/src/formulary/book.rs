//! Everything that a pack is built from. A pack keeps it whole, as JSON: a field added later needs a default.

use serde::{Deserialize, Serialize};

use super::source::SourceMonograph;
use crate::vocabulary::Section;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Book {
    pub edition: String,
    pub demo: bool,
    pub monographs: Vec<SourceMonograph>,
    pub brands: Vec<BrandRow>,
    pub official_list: Option<OfficialList>,
    pub aliases: Vec<Alias>,
    /// Brands that the operator struck out, wherever they are listed.
    pub dropped_brands: Vec<String>,
    pub notices: Vec<HospitalNotice>,
}

/// A product of the operator's brand list.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct BrandRow {
    pub brand: String,
    /// Generic names without strengths. More than one makes it a combination.
    pub ingredients: Vec<String>,
    /// Of each ingredient in turn, as the list writes it. Empty unless the list gives one for each.
    pub strengths: Vec<String>,
}

/// A name that the operator gave a drug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alias {
    pub name: String,
    /// A drug id or a generic name.
    pub drug: String,
}

/// An official list of interactions.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfficialList {
    pub title: String,
    pub rows: Vec<OfficialRow>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OfficialRow {
    pub number: u32,
    /// The two cells as the list writes them.
    pub a: String,
    pub b: String,
    pub mechanism: String,
    pub consequence: String,
    pub management: String,
}

/// The hospital's own words, shown above a section.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct HospitalNotice {
    pub drug_id: String,
    pub section: Section,
    pub date: String,
    pub text: String,
}
