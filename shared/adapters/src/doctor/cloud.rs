//! The checks of the models, the table, the embeddings and Qdrant.

use std::sync::Arc;
use std::time::{Duration, Instant};

use duocthu_core::formulary::Formulary;
use duocthu_core::model::{Role, probe};
use duocthu_core::ports::{ConversationStore, SemanticQuery, SemanticSearch, StoreError, Stored};

use super::{Check, Health};
use crate::Services;
use crate::dynamodb::DynamoStore;
use crate::embed::Purpose;
use crate::qdrant::QdrantSearch;

const PATIENCE: Duration = Duration::from_secs(10);
const SETTINGS_PAGE: &str = "See docs/settings.md";

pub async fn examine(services: &Services<'_>, formulary: Option<Arc<Formulary>>) -> Vec<Check> {
    let (mut checks, table, search) = tokio::join!(models(services), table(services), search(services, formulary));
    checks.push(table);
    checks.extend(search);
    checks
}

fn off(service: &'static str, detail: &str) -> Check {
    Check { status: Health::Off, ..Check::ok(service, detail.into()) }
}

async fn models(services: &Services<'_>) -> Vec<Check> {
    let models = match services.models().await {
        Ok(Some(models)) => models,
        Ok(None) => return vec![off("model", "DUOCTHU_MODEL is not set: answers are quoted")],
        Err(error) => return vec![Check::failed("model", error, SETTINGS_PAGE)],
    };
    let settings = services.settings;
    let mut checks = Vec::new();
    for (service, role, name) in
        [("model", Role::Writer, &settings.model), ("judge", Role::Judge, &settings.judge_model)]
    {
        let Some(name) = name else { continue };
        checks.push(match probe(&models, role, settings.budget_ms).await {
            Ok(time) => Check::ok(service, format!("{name} answered in {} ms", time.as_millis())),
            Err(failure) => Check::failed(service, format!("{name}: {}", failure.cause), failure.mend),
        });
    }
    checks
}

async fn table(services: &Services<'_>) -> Check {
    let Some(name) = &services.settings.table else {
        return off("table", "DUOCTHU_TABLE is not set: conversations live in memory");
    };
    let store = DynamoStore::new(services.aws().await, name, Duration::from_secs(60), PATIENCE);
    let read_time = match round_trip(&store).await {
        Ok(time) => time,
        Err(error) => return Check::failed("table", format!("{name}: {error}"), table_mend(&error.to_string())),
    };
    let detail = format!("{name} was written, read in {} ms, and cleared", read_time.as_millis());
    match store.ttl_attribute().await {
        Ok(Some(attribute)) if attribute == "expires_at" && read_time < services.settings.store_timeout_ms => {
            Check::ok("table", detail)
        }
        Ok(Some(attribute)) if attribute == "expires_at" => {
            Check::warning("table", detail, "That is too slow for a turn: raise DUOCTHU_STORE_TIMEOUT_MS")
        }
        Ok(_) => Check::failed(
            "table",
            format!("{name} never deletes expired conversations"),
            "Turn the table's time to live on, with the attribute `expires_at`",
        ),
        Err(error) => Check::warning(
            "table",
            format!("{detail}, but its time to live can't be read: {error}"),
            "Allow dynamodb:DescribeTimeToLive, or see for yourself that it is on for `expires_at`",
        ),
    }
}

/// Returns the time of the read.
async fn round_trip(store: &DynamoStore) -> Result<Duration, StoreError> {
    let id = getrandom::u64().unwrap_or_default().to_string();
    let stored = Stored { version: 1, state: "{}".into() };
    store.save("doctor", &id, &stored).await?;
    let started = Instant::now();
    let read = store.load("doctor", &id).await?;
    let time = started.elapsed();
    store.count_model_turn("doctor").await?;
    store.delete("doctor", &id).await?;
    if read == Some(stored) { Ok(time) } else { Err(StoreError::Unavailable("an item did not read back".into())) }
}

fn table_mend(cause: &str) -> &'static str {
    match cause {
        _ if cause.contains("ResourceNotFound") => {
            "Check DUOCTHU_TABLE and AWS_REGION, or create the table with the string keys `pk` and `sk`"
        }
        _ if cause.contains("Validation") => "The table's keys must be the strings `pk` and `sk`",
        _ if cause.contains("AccessDenied") => "Allow GetItem, PutItem, UpdateItem, DeleteItem and Query on the table",
        _ => "Check the AWS credentials, AWS_REGION and any AWS_ENDPOINT_URL_DYNAMODB",
    }
}

async fn search(services: &Services<'_>, formulary: Option<Arc<Formulary>>) -> Vec<Check> {
    let Some(formulary) = formulary else { return vec![off("qdrant", "not tried, since an index belongs to a pack")] };
    let search = match services.search(&formulary).await {
        Ok(Some(search)) => search,
        Ok(None) => return vec![off("qdrant", "DUOCTHU_QDRANT_URL is not set: search is by words alone")],
        Err(error) => return vec![Check::failed("embeddings", error, SETTINGS_PAGE)],
    };
    let model = &services.settings.search.embedding_model;
    let embeddings = match search.embedder().embed(&["paracetamol"], Purpose::Question, PATIENCE).await {
        Ok(vectors) => Check::ok("embeddings", format!("{model} gives {} dimensions", vectors.concat().len())),
        Err(error) => Check::failed(
            "embeddings",
            format!("{model}: {error}"),
            "Check DUOCTHU_EMBEDDING_MODEL, and its URL and key or the right to bedrock:InvokeModel on it",
        ),
    };
    let qdrant = qdrant(&search, embeddings.status == Health::Ok).await;
    vec![embeddings, qdrant]
}

async fn qdrant(search: &QdrantSearch, can_embed: bool) -> Check {
    let checked = tokio::time::timeout(PATIENCE, search.check()).await;
    if let Err(cause) = checked.map_or_else(|_| Err("no answer".into()), |checked| checked.map_err(|error| error.0)) {
        return Check::failed("qdrant", &cause, qdrant_mend(&cause));
    }
    let query = SemanticQuery { text: "paracetamol", drug_id: None, section: None, limit: 1 };
    if can_embed && let Err(error) = search.search(&query).await {
        return Check::failed(
            "qdrant",
            error.0,
            "Raise DUOCTHU_QDRANT_TIMEOUT_MS if it is slow; else run `duocthu index`",
        );
    }
    Check::ok("qdrant", "the index is of this pack and this embedding model".into())
}

fn qdrant_mend(cause: &str) -> &'static str {
    match cause {
        _ if cause.contains("secret") => "Check DUOCTHU_QDRANT_KEY_SECRET, and the right to GetSecretValue on it",
        _ if cause.contains("NotFound") || cause.contains("duocthu index") => "Run `duocthu index` with these settings",
        _ if cause.contains("Unauthenticated") || cause.contains("PermissionDenied") => "Check DUOCTHU_QDRANT_KEY",
        _ => "Check that Qdrant is up, and that DUOCTHU_QDRANT_URL has its gRPC port, which is 6334",
    }
}
