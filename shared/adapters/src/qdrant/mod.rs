//! Search by meaning. [`QdrantSearch::index`] fills a collection and switches an alias to it; questions search the alias.
//!
//! Every point carries a stamp of its pack and embedding model, so that a foreign index is noticed in the very call
//! that searches it.

mod index;
mod pieces;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use async_trait::async_trait;
use duocthu_core::formulary::Formulary;
use duocthu_core::ports::{SearchError, SemanticHit, SemanticQuery, SemanticSearch};
use qdrant_client::qdrant::{Condition, Filter, QueryPointsBuilder, ScrollPointsBuilder, Value};
use qdrant_client::{Qdrant, QdrantError};

pub use index::Indexed;

use crate::aws::Signed;
use crate::embed::{Embedder, Purpose};
use crate::settings::SearchSettings;

const FORMAT: u32 = 1;
/// A passage may have several points, so more are fetched than passages are wanted.
const POINTS_FOR_A_HIT: usize = 3;
/// For indexing. A question has its own, shorter, limit.
const CALL_TIMEOUT: Duration = Duration::from_secs(60);

pub enum Key {
    Given(Option<String>),
    Secret(Signed, String),
}

pub struct QdrantSearch {
    formulary: Arc<Formulary>,
    embedder: Embedder,
    settings: SearchSettings,
    url: String,
    key: Key,
    /// Made on first use, so that a cold start doesn't wait for the secret. A failed search drops it: the key may have
    /// been changed, or the connection may have died in silence while the function was frozen.
    client: Mutex<Option<Qdrant>>,
}

impl QdrantSearch {
    pub fn new(formulary: Arc<Formulary>, embedder: Embedder, settings: &SearchSettings, url: &str, key: Key) -> Self {
        Self { formulary, embedder, settings: settings.clone(), url: url.into(), key, client: Mutex::default() }
    }

    pub fn embedder(&self) -> &Embedder {
        &self.embedder
    }

    /// Checks that the alias leads to an index of this pack, made with this model.
    pub async fn check(&self) -> Result<(), SearchError> {
        let any = ScrollPointsBuilder::new(&self.settings.qdrant_alias).limit(1).with_payload(true);
        let found = self.client().await?.scroll(any).await.map_err(failure)?.result;
        let point = found.first().ok_or_else(|| SearchError("the index is empty; run `duocthu index`".into()))?;
        self.passage_of(&point.payload).map(drop)
    }

    async fn client(&self) -> Result<Qdrant, SearchError> {
        if let Some(client) = self.kept_client().clone() {
            return Ok(client);
        }
        let key = match &self.key {
            Key::Given(key) => key.clone(),
            Key::Secret(aws, name) => Some(aws.secret(name).await.map_err(|error| SearchError(error.0))?),
        };
        // The version check blocks, and prints to standard output.
        let mut config = Qdrant::from_url(&self.url).skip_compatibility_check().api_key(key).timeout(CALL_TIMEOUT);
        config.set_pool_size(1);
        let client = config.build().map_err(failure)?;
        Ok(self.kept_client().get_or_insert(client).clone())
    }

    fn kept_client(&self) -> MutexGuard<'_, Option<Qdrant>> {
        self.client.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stamp(&self) -> String {
        format!("format {FORMAT}, pack {}, {}", self.formulary.source().pack, self.settings.embedding_model)
    }

    /// The id of a point's passage, if the point was made from that passage as this pack has it.
    fn passage_of(&self, payload: &HashMap<String, Value>) -> Result<String, SearchError> {
        let field = |name: &str| payload.get(name).and_then(Value::as_str).map_or("none", String::as_str);
        let (found, wanted) = (field("stamp"), self.stamp());
        if found != wanted {
            return Err(SearchError(format!("the index is for ({found}), not ({wanted}); run `duocthu index`")));
        }
        // Another release may cut the same pack into other passages.
        match self.formulary.passage(field("chunk_id")).map_err(|error| SearchError(error.to_string()))? {
            Some(passage) if pieces::digest([passage.text.as_str()]) == field("digest") => Ok(passage.id.clone()),
            _ => Err(SearchError("the index holds another release's passages; run `duocthu index`".into())),
        }
    }

    async fn nearest(&self, query: &SemanticQuery<'_>) -> Result<Vec<SemanticHit>, SearchError> {
        let embedding = self.embedder.embed(std::slice::from_ref(&query.text), Purpose::Question, CALL_TIMEOUT);
        let (vectors, client) = tokio::join!(embedding, self.client());
        let vector = vectors.map_err(|error| SearchError(error.to_string()))?.concat();
        let narrowing = [("drug_id", query.drug_id), ("section", query.section.map(|section| section.key()))];
        let must =
            narrowing.into_iter().filter_map(|(field, value)| Some(Condition::matches(field, value?.to_owned())));
        let request = QueryPointsBuilder::new(&self.settings.qdrant_alias)
            .query(vector)
            .filter(Filter::must(must))
            .limit((query.limit * POINTS_FOR_A_HIT).clamp(1, 100) as u64)
            .with_payload(true);
        let points = client?.query(request).await.map_err(failure)?.result;
        if points.is_empty() {
            self.check().await?;
        }
        let mut hits: Vec<SemanticHit> = Vec::new();
        for point in points {
            let chunk_id = self.passage_of(&point.payload)?;
            if hits.len() == query.limit || f64::from(point.score) < self.settings.min_similarity {
                break;
            }
            if hits.iter().all(|hit| hit.chunk_id != chunk_id) {
                hits.push(SemanticHit { chunk_id, score: point.score });
            }
        }
        Ok(hits)
    }
}

#[async_trait]
impl SemanticSearch for QdrantSearch {
    async fn search(&self, query: &SemanticQuery<'_>) -> Result<Vec<SemanticHit>, SearchError> {
        let timeout = self.settings.qdrant_timeout_ms;
        let late = |_| SearchError(format!("no answer within {} ms", timeout.as_millis()));
        let hits = tokio::time::timeout(timeout, self.nearest(query)).await.map_err(late).flatten();
        hits.inspect_err(|_| *self.kept_client() = None)
    }
}

fn failure(error: QdrantError) -> SearchError {
    SearchError(match error {
        QdrantError::ResponseError { status } => format!("Qdrant: {:?}: {}", status.code(), status.message()),
        other => format!("Qdrant: {other}"),
    })
}
