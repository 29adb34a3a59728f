//! A drug that a user named, and its monograph.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::monograph::{Monograph, Passage};
use crate::vocabulary::Section;

/// What a name resolves to. It is all that a conversation stores of a drug.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct DrugRef {
    pub id: String,
    /// The name to show: the member's for a group member, else the monograph's. It resolves to this drug again.
    pub name: String,
    pub member: Option<String>,
    /// The brand that it was asked for under.
    pub brand: Option<String>,
}

impl DrugRef {
    /// Two members of one group are different drugs; two brands of one generic are not.
    pub fn is_same_drug(&self, other: &DrugRef) -> bool {
        self.id == other.id && self.member == other.member
    }
}

#[derive(Debug, Clone)]
pub struct Drug {
    pub named: DrugRef,
    pub monograph: Arc<Monograph>,
}

impl Drug {
    /// Its passages: for a group member, the group's and its own, but no other member's.
    pub fn passages(&self) -> impl Iterator<Item = &Arc<Passage>> {
        self.monograph.passages.iter().filter(|passage| self.owns(passage))
    }

    pub fn section(&self, section: Section) -> impl Iterator<Item = &Arc<Passage>> {
        self.passages().filter(move |passage| passage.section == section)
    }

    pub fn owns(&self, passage: &Passage) -> bool {
        self.named.member.is_none() || passage.member.is_none() || passage.member == self.named.member
    }
}
