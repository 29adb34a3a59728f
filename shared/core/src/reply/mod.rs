//! What a client receives. Fields are only ever added.

mod citation;
mod clinical;
mod reason;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use citation::{Citation, OFFICIAL_LIST_SECTION};
pub use clinical::{
    Calculation, CalculationKind, Finding, FindingKind, ItemStatus, Pair, PairStatus, Per, Review, ReviewItem,
};
pub use reason::{Decision, Reason};

use crate::patient::Sex;
use crate::request::{Fact, Style};
use crate::vocabulary::{Population, Route, Section, TurnType};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Reply {
    pub conversation_id: String,
    pub decision: Decision,
    pub reason: Reason,
    pub turn_type: TurnType,
    /// The whole reply as plain text. Null on `clarify`.
    pub answer: Option<String>,
    /// The question back.
    pub clarification: Option<String>,
    pub quick_replies: Vec<QuickReply>,
    pub drugs: Vec<String>,
    pub unknown_drugs: Vec<String>,
    pub context: Context,
    /// A model wrote some of the words.
    pub generated: bool,
    pub answer_mode: AnswerMode,
    /// The answer in parts.
    pub blocks: Vec<Block>,
    pub plan: Plan,
    pub citations: Vec<Citation>,
    pub calculations: Vec<Calculation>,
    pub pairs: Vec<Pair>,
    /// The findings on a prescription pasted into the chat.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub findings: Vec<Finding>,
    pub notices: Vec<Notice>,
    pub source: Source,
    pub usage: Usage,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct QuickReply {
    /// What to show.
    pub label: String,
    /// What to send.
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub style: Option<Style>,
}

impl QuickReply {
    pub fn new(label: impl Into<String>, message: impl Into<String>) -> Self {
        Self { label: label.into(), message: message.into(), style: None }
    }

    /// Sends its own label.
    pub fn saying(words: impl Into<String>) -> Self {
        let words = words.into();
        Self::new(words.clone(), words)
    }

    pub fn quoted(self) -> Self {
        Self { style: Some(Style::Quote), ..self }
    }
}

/// Every patient fact in force.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Context {
    pub populations: Vec<Population>,
    pub age_months: Option<f64>,
    pub weight_kg: Option<f64>,
    pub height_cm: Option<f64>,
    pub sex: Option<Sex>,
    /// With its unit, as in "177 µmol/l".
    pub creatinine: Option<String>,
    pub clcr_ml_min: Option<f64>,
    pub dialysis: bool,
    pub pregnancy_weeks: Option<f64>,
    pub allergies: Vec<String>,
    pub conditions: Vec<String>,
    pub route: Option<Route>,
    /// The facts that came from an earlier turn.
    pub inherited: Vec<Fact>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum AnswerMode {
    #[default]
    Concise,
    Overview,
    List,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Block {
    pub kind: BlockKind,
    /// May be empty. For a quote, the labels that govern it.
    pub title: String,
    /// Plain text. Each quoted line ends with its citation in square brackets.
    pub text: String,
    pub citations: Vec<usize>,
}

impl Block {
    /// A blank line parts them. Without one, a quote with no label would read as under the label before it.
    pub fn stands_apart_from(&self, before: &Block) -> bool {
        let is_labelled = !before.title.is_empty() && !before.text.is_empty();
        matches!(self.kind, BlockKind::Heading | BlockKind::Source)
            || (is_labelled && self.title.is_empty() && !self.citations.is_empty())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum BlockKind {
    /// Names the drug and the section that the next blocks are about.
    Heading,
    /// The book's words.
    Quote,
    /// The book's words for a dose.
    Dose,
    /// A sum done by code, with its working.
    Calculation,
    /// A limit or a contraindication for this patient, in the book's words.
    Warning,
    Urgent,
    /// Text that was held back as damaged, and the page to check.
    Quarantine,
    /// A model's words, verified.
    Claim,
    /// The assistant's own remark.
    Note,
    /// The hospital's own dated notice.
    HospitalNotice,
    /// The edition.
    Source,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Plan {
    pub lookups: Vec<Lookup>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Lookup {
    /// A drug id, or the typed name of an unknown drug.
    pub drug_id: String,
    pub section: Option<Section>,
    pub status: LookupStatus,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LookupStatus {
    Answered,
    /// The section is there, but nothing in it fits the question.
    NotFound,
    SectionMissing,
    UnknownDrug,
    Quarantined,
    NotChecked,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    pub code: NoticeCode,
    pub text: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NoticeCode {
    DemoFormulary,
    MemoryUnavailable,
    ConversationReset,
    ModelCapReached,
    SemanticSearchUnavailable,
    /// Silence in the book is not safety.
    SilenceIsNotSafety,
    /// How the patient or a line of a prescription was read, or that it could not be.
    Reading,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Source {
    pub edition: String,
    /// The pack's content hash.
    pub pack: String,
    pub demo: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Usage {
    pub model_calls: u32,
    pub input_tokens: u64,
    pub output_tokens: u64,
    pub elapsed_ms: u64,
}

/// What a turn is doing, for a client that waits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stage {
    Understanding,
    Retrieving,
    Writing,
    Verifying,
    Repairing,
}
