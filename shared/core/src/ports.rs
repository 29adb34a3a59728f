//! The four ways out of the core: a language model, a conversation store, search by meaning, and metrics.

use std::time::Duration;

use async_trait::async_trait;

use crate::reply::{Reason, Reply, Stage};

/// One attempt for each call. Retries are the caller's, since they draw on the turn's budget.
#[async_trait]
pub trait LanguageModel: Send + Sync {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, ModelError>;
}

#[derive(Debug, Clone)]
pub struct Prompt {
    /// Names the task and its schema: `understand`, `write` or `judge`.
    pub task: &'static str,
    /// The same for every call of a task, so that providers can cache it.
    pub system: &'static str,
    /// The JSON Schema of the output; the same for every call of a task.
    pub schema: &'static str,
    pub user: String,
    pub max_tokens: u32,
    pub timeout: Duration,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Completion {
    pub text: String,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    /// Throttling, a timeout, a lost connection or a 5xx: worth another try.
    #[error("the model is unavailable: {0}")]
    Transient(String),
    /// Access or validation: another try would fail the same way.
    #[error("the model refused the request: {0}")]
    Refused(String),
    /// Cut off, filtered, or not in the provider's format.
    #[error("the model's output is unusable: {0}")]
    Malformed(String),
}

/// Keeps text that only the core can read. Every key is private to its caller, and whatever has expired is absent.
#[async_trait]
pub trait ConversationStore: Send + Sync {
    async fn load(&self, caller: &str, conversation_id: &str) -> Result<Option<Stored>, StoreError>;

    /// Writes `next` if the stored version is the one before it. Version 1 needs there to be none.
    async fn save(&self, caller: &str, conversation_id: &str, next: &Stored) -> Result<(), StoreError>;

    /// Forgets the conversation and the replies kept for it.
    async fn delete(&self, caller: &str, conversation_id: &str) -> Result<(), StoreError>;

    async fn load_reply(&self, caller: &str, request_id: &str) -> Result<Option<String>, StoreError>;

    async fn save_reply(
        &self,
        caller: &str,
        conversation_id: &str,
        request_id: &str,
        reply: &str,
    ) -> Result<(), StoreError>;

    /// Adds one to the caller's count for the day (UTC), and returns the new count.
    async fn count_model_turn(&self, caller: &str) -> Result<u32, StoreError>;
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Stored {
    pub version: u64,
    pub state: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum StoreError {
    #[error("another turn saved this conversation first")]
    Conflict,
    #[error("the conversation store is unavailable: {0}")]
    Unavailable(String),
}

#[async_trait]
pub trait SemanticSearch: Send + Sync {
    /// The ids of the nearest passages, best first.
    async fn search(&self, query: &SemanticQuery<'_>) -> Result<Vec<SemanticHit>, SearchError>;
}

#[derive(Debug, Clone)]
pub struct SemanticQuery<'a> {
    pub text: &'a str,
    pub drug_id: Option<&'a str>,
    pub section: Option<crate::vocabulary::Section>,
    pub limit: usize,
}

#[derive(Debug, Clone, PartialEq)]
pub struct SemanticHit {
    pub chunk_id: String,
    /// Cosine similarity.
    pub score: f32,
}

/// The index is down, slow, or built from another pack or with another model.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("search by meaning is unavailable: {0}")]
pub struct SearchError(pub String);

pub trait Metrics: Send + Sync {
    /// Called once a turn, before the reply is sent.
    fn record(&self, turn: &TurnRecord<'_>);
}

#[derive(Debug, Clone)]
pub struct TurnRecord<'a> {
    /// Like the reply's text and context, it stays out of logs unless the operator asks for it.
    pub question: &'a str,
    pub reply: &'a Reply,
    pub trace: &'a Trace,
}

/// What happened inside a turn that its reply does not show.
#[derive(Debug, Clone, Default)]
pub struct Trace {
    pub stages: Vec<(Stage, Duration)>,
    pub rejected_generations: Vec<Reason>,
    pub refinements: u32,
    pub repairs: u32,
    /// The cause of each failure of a model, the store, the search or the pack. None holds the user's text.
    pub faults: Vec<String>,
}
