//! Sums, pairs and prescription reviews, as a client sees them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Citation, Notice, Source};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calculation {
    pub kind: CalculationKind,
    pub low: f64,
    pub high: f64,
    pub unit: String,
    pub per: Option<Per>,
    /// The book's maximum cut the result.
    pub capped: bool,
    pub working: String,
    /// The citation of the rule.
    pub citation: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CalculationKind {
    Dose,
    Volume,
    Tablets,
    Clearance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Per {
    Dose,
    Day,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pair {
    /// A drug id, or the typed name of an unknown drug.
    pub a: String,
    pub b: String,
    /// The names to show for `a` and `b`.
    #[serde(default)]
    pub names: [String; 2],
    /// The group member in the pair; with two of them, `a`'s.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    pub status: PairStatus,
    /// No quote names the other drug itself, only its class.
    pub by_class: bool,
    /// A quote forbids the pair or says to avoid it.
    #[serde(default)]
    pub advised_against: bool,
    /// Why it was not checked, or checked on one side only.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub why: Option<String>,
    pub citations: Vec<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PairStatus {
    Mentioned,
    NotMentioned,
    NotChecked,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Review {
    pub items: Vec<ReviewItem>,
    pub pairs: Vec<Pair>,
    pub findings: Vec<Finding>,
    pub citations: Vec<Citation>,
    #[serde(default)]
    pub notices: Vec<Notice>,
    pub source: Source,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ReviewItem {
    pub text: String,
    pub drugs: Vec<String>,
    /// The names to show for the line's ingredients, known or not, as its pairs name them.
    #[serde(default)]
    pub names: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    pub status: ItemStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ItemStatus {
    Recognised,
    Unknown,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: FindingKind,
    /// The kind, in Vietnamese.
    #[serde(default)]
    pub title: String,
    pub drugs: Vec<String>,
    pub text: String,
    pub citations: Vec<usize>,
}

/// The gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum FindingKind {
    Allergy,
    Contraindication,
    AboveMaximum,
    WrongFrequency,
    DuplicateIngredient,
    DuplicateClass,
    Pregnancy,
    Breastfeeding,
    Renal,
    Precaution,
    DoseNotChecked,
}
