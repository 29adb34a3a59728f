//! A running server or deployment, as the subject of an eval.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use duocthu_core::eval::{BookPassage, Subject, SubjectError};
use duocthu_core::reply::{NoticeCode, Reply, Review, Source};
use duocthu_core::request::{ChatRequest, ReviewRequest};
use reqwest::{Client, RequestBuilder, Response, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::aws::causes;
use crate::http;

/// Longer than the longest turn that the template allows.
const TIMEOUT: Duration = Duration::from_secs(150);
const THROTTLED_RETRIES: u32 = 5;

pub struct Deployment {
    client: Client,
    url: String,
    token: Option<String>,
    monographs: Mutex<HashMap<String, Option<Vec<BookPassage>>>>,
}

impl Deployment {
    /// Fails at once on a wrong address or token, which would otherwise fail every case.
    pub async fn connect(url: &str, token: Option<&str>) -> Result<(Self, Source), SubjectError> {
        #[derive(Deserialize)]
        struct Health {
            source: Source,
        }
        let (client, token) = (http::client().map_err(SubjectError)?, token.map(|token| token.trim().to_owned()));
        let deployment = Self { client, url: url.into(), token, monographs: Mutex::default() };
        let health: Health = read(deployment.get("/v1/health").await?).await?;
        deployment.suggested("a").await?;
        Ok((deployment, health.source))
    }

    async fn get(&self, path: &str) -> Result<Response, SubjectError> {
        self.send(|| self.client.get(format!("{}{path}", self.url))).await
    }

    async fn send(&self, request: impl Fn() -> RequestBuilder) -> Result<Response, SubjectError> {
        let mut waits = (0..THROTTLED_RETRIES).map(|retry| Duration::from_millis(250 << retry));
        loop {
            let request = self.token.iter().fold(request(), RequestBuilder::bearer_auth);
            let response = request.timeout(TIMEOUT).send().await.map_err(|error| SubjectError(causes(&error)))?;
            match waits.next().filter(|_| response.status() == StatusCode::TOO_MANY_REQUESTS) {
                Some(wait) => tokio::time::sleep(wait).await,
                None => return Ok(response),
            }
        }
    }

    async fn suggested(&self, words: &str) -> Result<Vec<String>, SubjectError> {
        #[derive(Deserialize)]
        struct Suggestions {
            suggestions: Vec<Suggestion>,
        }
        #[derive(Deserialize)]
        struct Suggestion {
            drug_id: String,
        }
        let path = format!("/v1/autocomplete?k=50&q={}", words.replace('_', "+"));
        let found: Suggestions = read(self.get(&path).await?).await?;
        Ok(found.suggestions.into_iter().map(|suggestion| suggestion.drug_id).collect())
    }
}

#[async_trait]
impl Subject for Deployment {
    async fn chat(&self, request: &ChatRequest) -> Result<Reply, SubjectError> {
        let send = self.send(|| self.client.post(format!("{}/v1/chat", self.url)).json(request));
        let reply: Reply = read(send.await?).await?;
        // Quotes in place of the model's answers would pass, and prove nothing about the model.
        if reply.notices.iter().any(|notice| notice.code == NoticeCode::ModelCapReached) {
            return Err(SubjectError("this caller is past its daily cap on model turns".into()));
        }
        Ok(reply)
    }

    async fn review(&self, request: &ReviewRequest) -> Result<Review, SubjectError> {
        read(self.send(|| self.client.post(format!("{}/v1/review", self.url)).json(request)).await?).await
    }

    async fn ids_like(&self, words: &str) -> Result<Vec<String>, SubjectError> {
        if words.is_empty() {
            return Ok(Vec::new());
        }
        // A whole id may be no name that anybody types.
        let mut ids = self.suggested(words).await?;
        if ids.is_empty() && self.passages(words).await?.is_some() {
            ids.push(words.into());
        }
        Ok(ids)
    }

    async fn passages(&self, drug_id: &str) -> Result<Option<Vec<BookPassage>>, SubjectError> {
        #[derive(Deserialize)]
        struct Monograph {
            sections: Vec<Section>,
        }
        #[derive(Deserialize)]
        struct Section {
            passages: Vec<BookPassage>,
        }
        let known = || self.monographs.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(passages) = known().get(drug_id) {
            return Ok(passages.clone());
        }
        let response = self.get(&format!("/v1/drugs/{drug_id}")).await?;
        let passages = match response.status() {
            StatusCode::NOT_FOUND => None,
            _ => Some(read::<Monograph>(response).await?.sections.into_iter().flat_map(|s| s.passages).collect()),
        };
        Ok(known().entry(drug_id.into()).or_insert(passages).clone())
    }
}

async fn read<T: DeserializeOwned>(response: Response) -> Result<T, SubjectError> {
    let url = response.url().to_string();
    match response.status() {
        StatusCode::OK => response.json().await.map_err(|error| SubjectError(format!("{url}: {}", causes(&error)))),
        StatusCode::UNAUTHORIZED => Err(SubjectError(format!("{url} needs a fresh access token in DUOCTHU_TOKEN"))),
        _ => Err(SubjectError(format!("{url}: {}", http::refusal(response).await))),
    }
}
