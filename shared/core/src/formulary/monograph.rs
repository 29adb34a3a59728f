//! A monograph as the agent reads it: labelled passages.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::scope::Scope;
use super::search::SearchCache;
use super::source::{Origin, Pages};
use crate::vocabulary::Section;

/// What stands between two labels when they are shown.
pub const LABEL_SEPARATOR: &str = " › ";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Monograph {
    pub id: String,
    /// The title as a reply writes it: "Paracetamol (Acetaminophen)".
    pub name: String,
    /// The drugs of a group monograph, in lower case.
    pub members: Vec<String>,
    /// In reading order.
    pub passages: Vec<Arc<Passage>>,
    #[serde(skip)]
    pub search: SearchCache,
    #[serde(skip)]
    pub clinical: crate::clinical::reading::ClinicalCache,
}

/// Consecutive sentences of one paragraph, or one table row, that the same labels govern.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Passage {
    /// `{drug_id}__{section}__{n}`, with `n` from 1.
    pub id: String,
    pub section: Section,
    /// The one member of a group monograph that it is about.
    pub member: Option<String>,
    /// The labels that govern it from outside `text`, outermost first.
    pub labels: Vec<String>,
    /// Verbatim, with its own label if it opens with one.
    pub text: String,
    pub pages: Option<Pages>,
    pub origin: Option<Origin>,
    pub scope: Scope,
    pub quarantine: Option<Quarantine>,
    /// The operator corrected its text.
    pub mended: bool,
    /// The amounts that it states, for sums.
    pub rules: Vec<crate::clinical::rule::Rule>,
}

/// Why a passage may not be served.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Quarantine {
    BrokenTable,
    Figure,
    LostDash,
    LostSign,
    OutOfLine,
    AboveAdultMaximum,
}

impl Monograph {
    pub fn section(&self, section: Section) -> impl Iterator<Item = &Arc<Passage>> {
        self.passages.iter().filter(move |passage| passage.section == section)
    }
}

impl Passage {
    pub fn drug_id(&self) -> &str {
        self.id.split_once("__").map_or(&self.id, |(drug_id, _)| drug_id)
    }

    /// Neither quarantined nor without a printed page.
    pub fn is_servable(&self) -> bool {
        self.quarantine.is_none() && self.pages.is_some()
    }

    pub fn label_path(&self) -> String {
        self.labels.join(LABEL_SEPARATOR)
    }
}
