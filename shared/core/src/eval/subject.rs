//! What a golden set is run against.

use async_trait::async_trait;
use serde::Deserialize;

use crate::agent::{Agent, Call};
use crate::clinical::review::review;
use crate::formulary::Passage;
use crate::reply::{Reply, Review};
use crate::request::{ChatRequest, ReviewRequest};

#[async_trait]
pub trait Subject: Send + Sync {
    async fn chat(&self, request: &ChatRequest) -> Result<Reply, SubjectError>;

    async fn review(&self, request: &ReviewRequest) -> Result<Review, SubjectError>;

    /// At least the drug ids that hold these words, which are joined by `_`.
    async fn ids_like(&self, words: &str) -> Result<Vec<String>, SubjectError>;

    /// `None` if there is no such monograph.
    async fn passages(&self, drug_id: &str) -> Result<Option<Vec<BookPassage>>, SubjectError>;
}

/// What a citation is checked against.
#[derive(Debug, Clone, Deserialize)]
pub struct BookPassage {
    pub chunk_id: String,
    pub text: String,
    #[serde(default)]
    pub labels: Vec<String>,
    pub printed_page_start: Option<u32>,
    pub printed_page_end: Option<u32>,
}

#[derive(Debug, Clone, thiserror::Error)]
#[error("{0}")]
pub struct SubjectError(pub String);

fn failed(error: impl ToString) -> SubjectError {
    SubjectError(error.to_string())
}

#[async_trait]
impl Subject for Agent {
    async fn chat(&self, request: &ChatRequest) -> Result<Reply, SubjectError> {
        Ok(self.turn(request, Call::local()).await)
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, SubjectError> {
        review(self.formulary(), request).map_err(failed)
    }

    async fn ids_like(&self, words: &str) -> Result<Vec<String>, SubjectError> {
        Ok(self.formulary().ids().map_err(failed)?.into_iter().filter(|id| id.contains(words)).collect())
    }

    async fn passages(&self, drug_id: &str) -> Result<Option<Vec<BookPassage>>, SubjectError> {
        let printed = |passage: &Passage| BookPassage {
            chunk_id: passage.id.clone(),
            text: passage.text.clone(),
            labels: passage.labels.clone(),
            printed_page_start: passage.pages.map(|pages| pages.first),
            printed_page_end: passage.pages.map(|pages| pages.last),
        };
        let monograph = self.formulary().monograph(drug_id).map_err(failed)?;
        Ok(monograph.map(|monograph| monograph.passages.iter().map(|passage| printed(passage)).collect()))
    }
}
