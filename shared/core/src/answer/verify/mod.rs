//! Checks claims against the passages that they cite.
//!
//! A model's words arrive as a [`Claim`], whose text nothing outside this module can read. The [`Verifier`] turns it
//! into a [`Checked`] claim by code alone, and the [`Judge`] turns that into a [`Verified`] one, the only kind that a
//! draft accepts.
//!
//! Claim and passage are read alike (`sentence`), and cut into branches that each hold one rule (`branch`). A claim's
//! figures must all come from one rule (`figures`) and say the same (`equal`, `basis`), for the same patients and
//! route (`conditions`). Its other words must agree with that rule's (`words`, `stance`, `force`, `compare`).

mod basis;
mod branch;
mod check;
mod compare;
mod conditions;
mod cue;
mod equal;
mod fact;
mod figures;
mod force;
mod judge;
mod omission;
mod reader;
mod regimen;
mod rivals;
mod rule;
mod section;
mod sentence;
mod stance;
mod statement;
mod verifier;
mod words;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

pub use judge::Judge;
use section::Section;
pub use statement::{Statement, Verdict};
pub use verifier::{MOST_CLAIM_CHARS, Verifier};

use crate::formulary::{Drug, Passage};
use crate::reply::Reason;

/// Words that nobody has checked, and the numbers, from 1, of the passages that they cite.
#[derive(Clone, Deserialize)]
pub struct Claim {
    text: String,
    #[serde(default)]
    passages: Vec<usize>,
}

/// A claim that passed the code's checks.
pub struct Checked {
    text: String,
    /// Places in the evidence.
    cited: Vec<usize>,
    heading: String,
    /// It is whole sentences of the book under their own labels, so it needs no judge.
    is_quote: bool,
}

/// A model's words that may be shown.
#[derive(Debug)]
pub struct Verified {
    text: String,
    cited: Vec<usize>,
}

/// A passage that claims may cite.
#[derive(Debug, Clone)]
pub struct Evidence {
    pub drug: Drug,
    pub passage: Arc<Passage>,
    /// The reader sees its section and its labels above a claim that cites it.
    under_heading: bool,
}

/// Why a claim or an answer is refused. It may hold a model's words, so it goes into no reply.
#[derive(Debug, Clone, Serialize)]
pub struct Rejection {
    claim: String,
    pub reason: Reason,
    pub why: String,
}

impl Claim {
    pub fn new(text: impl Into<String>, passages: Vec<usize>) -> Self {
        Self { text: text.into(), passages }
    }
}

impl Checked {
    /// The places in the evidence of the passages that it cites.
    pub fn cited(&self) -> &[usize] {
        &self.cited
    }
}

impl Verified {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The places in the evidence of the passages that it cites.
    pub fn cited(&self) -> &[usize] {
        &self.cited
    }
}

impl Evidence {
    /// For a claim that must make sense alone.
    pub fn bare(drug: Drug, passage: Arc<Passage>) -> Self {
        Self { drug, passage, under_heading: false }
    }

    /// For a claim that is shown under the passage's section and all its [`Evidence::labels`].
    pub fn labelled(drug: Drug, passage: Arc<Passage>) -> Self {
        Self { drug, passage, under_heading: true }
    }

    /// Under a whole group's name, a member's passage is labelled with whose it is.
    pub fn labels(&self) -> Vec<&str> {
        let member = self.passage.member.as_deref().filter(|_| self.drug.named.member.is_none());
        member.into_iter().chain(self.passage.labels.iter().map(String::as_str)).collect()
    }

    pub(super) fn for_prompt(&self, number: usize, text: &str) -> Value {
        let (drug, section) = (&self.drug.named.name, self.passage.section.title());
        json!({"n": number, "drug": drug, "section": section, "labels": self.labels(), "text": text})
    }
}

impl Rejection {
    fn of(claim: &str, reason: Reason, why: impl Into<String>) -> Self {
        Self { claim: claim.chars().take(MOST_CLAIM_CHARS).collect(), reason, why: why.into() }
    }

    pub fn incomplete(what: &str, passage: usize) -> Self {
        Self::of("", Reason::IncompleteAnswer, format!("the answer leaves out {what} of passage {}", passage + 1))
    }
}

/// How one attempt to match a claim failed. The attempt that got furthest explains the refusal.
#[derive(Debug, Clone)]
struct Miss {
    depth: u8,
    reason: Reason,
    why: String,
}

impl Miss {
    fn number(depth: u8, why: String) -> Self {
        Self { depth, reason: Reason::UngroundedNumber, why }
    }

    fn wording(depth: u8, why: String) -> Self {
        Self { depth, reason: Reason::UnsupportedClaim, why }
    }

    fn or(self, other: Self) -> Self {
        if other.depth > self.depth { other } else { self }
    }
}
