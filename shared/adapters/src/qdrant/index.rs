//! Fills a collection, batch by batch, and then switches the alias to it.

use std::collections::HashMap;
use std::time::Duration;

use duocthu_core::ports::{ModelError, SearchError};
use qdrant_client::Qdrant;
use qdrant_client::qdrant::{
    CreateAliasBuilder, CreateCollectionBuilder, CreateFieldIndexCollectionBuilder, Distance, FieldType,
    GetPointsBuilder, PointId, PointStruct, UpsertPointsBuilder, Value, VectorParamsBuilder,
};
use serde::Serialize;

use super::pieces::{self, Piece};
use super::{CALL_TIMEOUT, QdrantSearch, failure};
use crate::embed::{MOST_TEXTS, Purpose};

/// The waits add up to over a minute, which is the period of Bedrock's quotas.
const RETRIES: u32 = 8;
const FIRST_WAIT: Duration = Duration::from_millis(250);

#[derive(Debug, Serialize)]
pub struct Indexed {
    pub alias: String,
    pub collection: String,
    pub points: usize,
    /// The rest were there from an earlier run.
    pub embedded: usize,
    /// The collection that the alias led to before, now deleted.
    pub replaced: Option<String>,
}

impl QdrantSearch {
    /// Tells `progress` the points done and their total. A second run takes up where an interrupted one stopped.
    pub async fn index(&self, progress: &(dyn Fn(usize, usize) + Sync)) -> Result<Indexed, SearchError> {
        let pieces = pieces::of(&self.formulary).map_err(|error| SearchError(error.to_string()))?;
        let first = pieces.first().ok_or_else(|| SearchError("the pack has no passage to index".into()))?;
        let (client, alias, stamp) = (&self.client().await?, &self.settings.qdrant_alias, self.stamp());
        // The name follows from the content, so whatever the collection holds already is right.
        let content = pieces.iter().flat_map(|piece| [piece.passage.id.as_str(), &piece.text]);
        let collection = format!("{alias}_{}", pieces::digest(content.chain([stamp.as_str()])));

        if !client.collection_exists(&collection).await.map_err(failure)? {
            let width = self.embed_patiently(&[&first.text], false).await?.concat().len();
            let vectors = VectorParamsBuilder::new(width as u64, Distance::Cosine).on_disk(true);
            let create = CreateCollectionBuilder::new(&collection).vectors_config(vectors);
            client.create_collection(create).await.map_err(failure)?;
        }
        // Qdrant Cloud refuses a filter on a field that has no index.
        for field in ["drug_id", "section"] {
            let index = CreateFieldIndexCollectionBuilder::new(&collection, field, FieldType::Keyword).wait(true);
            client.create_field_index(index).await.map_err(failure)?;
        }
        let mut embedded = 0;
        for (start, batch) in (0..).step_by(MOST_TEXTS).zip(pieces.chunks(MOST_TEXTS)) {
            progress(start, pieces.len());
            embedded += self.fill(client, &collection, start as u64, batch).await?;
        }
        progress(pieces.len(), pieces.len());
        let replaced = switch(client, alias, &collection).await?;
        Ok(Indexed { alias: alias.clone(), collection, points: pieces.len(), embedded, replaced })
    }

    /// Returns how many points it had to embed.
    async fn fill(&self, client: &Qdrant, collection: &str, start: u64, batch: &[Piece]) -> Result<usize, SearchError> {
        let ids: Vec<PointId> = (start..).take(batch.len()).map(PointId::from).collect();
        let present = GetPointsBuilder::new(collection, ids.clone()).with_payload(false).with_vectors(false);
        if client.get_points(present).await.map_err(failure)?.result.len() == batch.len() {
            return Ok(0);
        }
        let texts: Vec<&str> = batch.iter().map(|piece| piece.text.as_str()).collect();
        let vectors = self.embed_patiently(&texts, true).await?;
        let point = |((id, vector), piece)| PointStruct::new(id, vector, self.payload(piece));
        let points: Vec<_> = ids.into_iter().zip(vectors).zip(batch).map(point).collect();
        client.upsert_points(UpsertPointsBuilder::new(collection, points).wait(true)).await.map_err(failure)?;
        Ok(batch.len())
    }

    /// Holds none of the book's text: that stays in the pack.
    fn payload(&self, Piece { passage, .. }: &Piece) -> HashMap<&'static str, Value> {
        HashMap::from([
            ("chunk_id", passage.id.as_str().into()),
            ("drug_id", passage.drug_id().into()),
            ("section", passage.section.key().into()),
            ("digest", pieces::digest([passage.text.as_str()]).into()),
            ("stamp", self.stamp().into()),
        ])
    }

    /// Only a model that has answered before is worth a long wait: a wrong address should fail at once.
    async fn embed_patiently(&self, texts: &[&str], has_answered: bool) -> Result<Vec<Vec<f32>>, SearchError> {
        let mut waits = (0..if has_answered { RETRIES } else { 2 }).map(|retry| FIRST_WAIT * 2u32.pow(retry));
        loop {
            match (self.embedder.embed(texts, Purpose::Passage, CALL_TIMEOUT).await, waits.next()) {
                (Err(ModelError::Transient(_)), Some(wait)) => tokio::time::sleep(wait).await,
                (outcome, _) => return outcome.map_err(|error| SearchError(error.to_string())),
            }
        }
    }
}

/// Creating an alias that exists moves it, in one step.
async fn switch(client: &Qdrant, alias: &str, collection: &str) -> Result<Option<String>, SearchError> {
    let aliases = client.list_aliases().await.map_err(failure)?.aliases;
    let before = aliases.iter().find(|found| found.alias_name == alias).map(|found| found.collection_name.clone());
    client.create_alias(CreateAliasBuilder::new(collection, alias)).await.map_err(failure)?;
    let is_ours_alone = |name: &String| {
        let digest = name.strip_prefix(&format!("{alias}_")).unwrap_or_default();
        let is_ours = digest.len() == 16 && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_ours && aliases.iter().filter(|found| found.collection_name == *name).count() == 1
    };
    let replaced = before.filter(|name| name != collection).filter(is_ours_alone);
    if let Some(old) = &replaced {
        client.delete_collection(old.as_str()).await.map_err(failure)?;
    }
    Ok(replaced)
}
