//! The contract that every conversation store keeps. DynamoDB is dynalite, whose conditional writes are atomic.
#![cfg(test)]

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::config::{Credentials, SharedCredentialsProvider};
use aws_sdk_dynamodb::types::{
    AttributeDefinition, AttributeValue, BillingMode, KeySchemaElement, KeyType, TableStatus,
};
use duocthu_adapters::dynamodb::DynamoStore;
use duocthu_core::conversation::MemoryStore;
use duocthu_core::ports::{ConversationStore, StoreError, Stored};
use futures_util::future::join_all;

const DAY: Duration = Duration::from_secs(24 * 3600);
const PATIENCE: Duration = Duration::from_secs(30);
const TABLE: &str = "conversations";

type Store<'a> = &'a dyn ConversationStore;

fn stored(version: u64, state: &str) -> Stored {
    Stored { version, state: state.into() }
}

/// `fleeting` is a store whose items expire at once.
async fn keeps_the_contract(store: Store<'_>, fleeting: Store<'_>) {
    only_the_next_version_is_saved(store).await;
    one_of_many_racing_saves_wins(store).await;
    every_key_is_private_to_its_caller(store).await;
    deleting_takes_the_conversations_replies_and_no_others(store).await;
    racing_counts_are_all_counted(store).await;
    whatever_has_expired_is_absent(fleeting).await;
}

async fn only_the_next_version_is_saved(store: Store<'_>) {
    assert_eq!(store.load("an", "versions").await, Ok(None));
    assert_eq!(store.save("an", "versions", &stored(2, "early")).await, Err(StoreError::Conflict));
    store.save("an", "versions", &stored(1, "một")).await.unwrap();
    store.save("an", "versions", &stored(2, "hai")).await.unwrap();
    for version in [1, 2, 4] {
        assert_eq!(store.save("an", "versions", &stored(version, "stale")).await, Err(StoreError::Conflict));
    }
    assert_eq!(store.load("an", "versions").await, Ok(Some(stored(2, "hai"))));
}

async fn one_of_many_racing_saves_wins(store: Store<'_>) {
    for version in 1..=3 {
        let next = stored(version, "the same for all");
        let outcomes = join_all((0..8).map(|_| store.save("an", "race", &next))).await;
        assert_eq!(outcomes.iter().filter(|outcome| outcome.is_ok()).count(), 1);
        assert_eq!(outcomes.iter().filter(|outcome| **outcome == Err(StoreError::Conflict)).count(), 7);
    }
}

async fn every_key_is_private_to_its_caller(store: Store<'_>) {
    store.save("a#b", "c", &stored(1, "private")).await.unwrap();
    store.save_reply("a#b", "c", "c", "reply").await.unwrap();
    for (caller, id) in [("other", "c"), ("a", "b#c"), ("a%23b", "c")] {
        assert_eq!(store.load(caller, id).await, Ok(None));
        assert_eq!(store.load_reply(caller, id).await, Ok(None));
        store.delete(caller, id).await.unwrap();
    }
    assert_eq!(store.load("a#b", "c").await, Ok(Some(stored(1, "private"))));
    assert_eq!(store.load_reply("a#b", "c").await, Ok(Some("reply".into())));
}

async fn deleting_takes_the_conversations_replies_and_no_others(store: Store<'_>) {
    for id in ["gone", "gone2"] {
        store.save("an", id, &stored(1, id)).await.unwrap();
        store.save_reply("an", id, &format!("{id}-request"), id).await.unwrap();
    }
    store.delete("an", "gone").await.unwrap();
    assert_eq!(store.load("an", "gone").await, Ok(None));
    assert_eq!(store.load_reply("an", "gone-request").await, Ok(None));
    assert_eq!(store.load_reply("an", "gone2-request").await, Ok(Some("gone2".into())));
    // A turn that was under way must not bring it back.
    assert_eq!(store.save("an", "gone", &stored(2, "late")).await, Err(StoreError::Conflict));
}

async fn racing_counts_are_all_counted(store: Store<'_>) {
    let counts = join_all((0..8).map(|_| store.count_model_turn("busy"))).await;
    let mut counts: Vec<u32> = counts.into_iter().map(Result::unwrap).collect();
    counts.sort_unstable();
    assert_eq!(counts, Vec::from_iter(1..=8));
    assert_eq!(store.count_model_turn("idle").await, Ok(1));
}

async fn whatever_has_expired_is_absent(store: Store<'_>) {
    store.save("an", "old", &stored(1, "old")).await.unwrap();
    store.save_reply("an", "old", "old-request", "old").await.unwrap();
    assert_eq!(store.load("an", "old").await, Ok(None));
    assert_eq!(store.load_reply("an", "old-request").await, Ok(None));
    assert_eq!(store.save("an", "old", &stored(2, "late")).await, Err(StoreError::Conflict));
    assert_eq!(store.save("an", "old", &stored(1, "anew")).await, Ok(()));
}

#[tokio::test]
async fn the_memory_store_keeps_the_contract() {
    keeps_the_contract(&MemoryStore::default(), &MemoryStore::with_ttl(Duration::ZERO)).await;
}

#[tokio::test]
async fn dynamodb_keeps_the_contract() {
    let server = Dynalite::start().await;
    let store = |ttl| DynamoStore::new(&server.config, TABLE, ttl, PATIENCE);
    keeps_the_contract(&store(DAY), &store(Duration::ZERO)).await;
}

#[tokio::test]
async fn items_of_format_1_still_open_and_newer_ones_are_refused() {
    let server = Dynalite::start().await;
    let items: Vec<serde_json::Map<_, _>> = serde_json::from_str(include_str!("items-1.json")).unwrap();
    let attribute = |value: serde_json::Value| match value.as_str() {
        Some(text) => AttributeValue::S(text.into()),
        None => AttributeValue::N(value.to_string()),
    };
    for item in items {
        let item = item.into_iter().map(|(name, value)| (name, attribute(value))).collect();
        Client::new(&server.config).put_item().table_name(TABLE).set_item(Some(item)).send().await.unwrap();
    }
    let store = DynamoStore::new(&server.config, TABLE, DAY, PATIENCE);
    assert_eq!(store.load("an", "c1").await, Ok(Some(stored(3, "the state"))));
    assert_eq!(store.load_reply("an", "r1").await, Ok(Some("the reply".into())));
    assert!(store.load("an", "newer").await.unwrap_err().to_string().contains("format 2"));
}

#[tokio::test]
async fn a_table_that_hangs_is_given_up_on() {
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    let config = config(silent.local_addr().unwrap().port());
    let store = DynamoStore::new(&config, TABLE, DAY, Duration::from_millis(50));
    let error = store.load("an", "c1").await.unwrap_err();
    assert!(matches!(&error, StoreError::Unavailable(cause) if cause.contains("timeout")), "{error}");
}

fn config(port: u16) -> SdkConfig {
    SdkConfig::builder()
        .behavior_version(BehaviorVersion::latest())
        .region(Region::new("ap-southeast-1"))
        .credentials_provider(SharedCredentialsProvider::new(Credentials::new(
            "testing", "testing", None, None, "test",
        )))
        .http_client(aws_smithy_http_client::Builder::new().build_http())
        .endpoint_url(format!("http://127.0.0.1:{port}"))
        .build()
}

struct Dynalite {
    process: Child,
    config: SdkConfig,
}

impl Dynalite {
    async fn start() -> Self {
        let tools =
            std::env::var("DUOCTHU_TOOLS").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../../.tools").into());
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let process = Command::new(PathBuf::from(tools).join("cloud/node_modules/.bin/dynalite"))
            .args(["--host", "127.0.0.1", "--port", &port.to_string(), "--createTableMs", "0"])
            .stdout(Stdio::piped())
            .spawn()
            .expect("dynalite is missing: run tests/cloud/install");
        let mut server = Self { process, config: config(port) };
        // It prints one line once it listens.
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();

        let client = Client::new(&server.config);
        let mut create = client.create_table().table_name(TABLE).billing_mode(BillingMode::PayPerRequest);
        for (name, role) in [("pk", KeyType::Hash), ("sk", KeyType::Range)] {
            let attribute = AttributeDefinition::builder().attribute_name(name).attribute_type("S".into());
            let key = KeySchemaElement::builder().attribute_name(name).key_type(role);
            create = create.attribute_definitions(attribute.build().unwrap()).key_schema(key.build().unwrap());
        }
        create.send().await.unwrap();
        let started = Instant::now();
        let status = async || client.describe_table().table_name(TABLE).send().await.unwrap().table?.table_status;
        while status().await != Some(TableStatus::Active) {
            assert!(started.elapsed() < PATIENCE, "the table never became active");
        }
        server
    }
}

impl Drop for Dynalite {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
