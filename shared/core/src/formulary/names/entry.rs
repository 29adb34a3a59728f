//! What the pack's name tables hold.

use serde::{Deserialize, Serialize};

use crate::formulary::DrugRef;

/// One claim on a key. A key's entries are all generic or all brands.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Entry {
    pub label: String,
    pub rank: Rank,
    pub target: Target,
    /// The number that tells it from others of its key: Dextran 40, Dextran 70.
    pub number: Option<String>,
    /// The route or use that does: "thuốc bôi".
    pub qualifier: Option<String>,
    pub ordinary: bool,
}

/// Where a name comes from. Of a key's entries, the first rank wins.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum Rank {
    Operator,
    Title,
    Synonym,
    Member,
    /// A drug that has no monograph.
    Known,
    /// Only a part of a longer name.
    Part,
    Brand,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Target {
    Drug(DrugRef),
    /// A generic without a monograph.
    Absent(String),
    /// The ingredients of a combination without a monograph.
    Combination(Vec<String>),
    /// A name that may be meant, if the user says so.
    Hint(String),
}

/// How the book's text uses a foreign word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Usage {
    pub among_interactions: bool,
    pub among_effects: bool,
    pub in_lower_case: bool,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub(super) struct Synonyms {
    pub names: Vec<String>,
    pub ingredients: Vec<String>,
}

impl Entry {
    pub fn new(label: &str, rank: Rank, target: Target) -> Self {
        Self { label: label.to_owned(), rank, target, number: None, qualifier: None, ordinary: false }
    }

    pub fn drug(&self) -> Option<&DrugRef> {
        match &self.target {
            Target::Drug(drug) => Some(drug),
            Target::Absent(_) | Target::Combination(_) | Target::Hint(_) => None,
        }
    }
}

impl Target {
    pub fn ingredients(&self) -> &[String] {
        match self {
            Self::Combination(ingredients) => ingredients,
            Self::Drug(_) | Self::Absent(_) | Self::Hint(_) => &[],
        }
    }

    pub fn name(&self) -> String {
        match self {
            Self::Drug(drug) => drug.name.clone(),
            Self::Absent(name) | Self::Hint(name) => name.clone(),
            Self::Combination(ingredients) => ingredients.join("/"),
        }
    }
}

impl Usage {
    pub fn add(&mut self, other: Usage) {
        self.among_interactions |= other.among_interactions;
        self.among_effects |= other.among_effects;
        self.in_lower_case |= other.in_lower_case;
    }
}

/// The distinct targets of some entries, in order.
pub(super) fn targets<'e>(entries: impl IntoIterator<Item = &'e Entry>) -> Vec<&'e Target> {
    let mut distinct: Vec<&Target> = Vec::new();
    for entry in entries {
        if distinct.iter().all(|known| known.name() != entry.target.name()) {
            distinct.push(&entry.target);
        }
    }
    distinct
}

/// Keeps the first rank, and in it a plain title over one for a special use.
pub(super) fn keep_likeliest(entries: &mut Vec<Entry>) {
    let order = |entry: &Entry| (entry.rank, entry.qualifier.is_some());
    let first = entries.iter().map(order).min();
    entries.retain(|entry| Some(order(entry)) == first);
}

/// The key of a drug's [`Synonyms`].
pub(super) fn identity(drug: &DrugRef) -> String {
    format!("{} {}", drug.id, drug.member.as_deref().unwrap_or_default())
}
