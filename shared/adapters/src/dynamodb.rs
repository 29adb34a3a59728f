//! Conversations in DynamoDB.
//!
//! | `pk`                           | `sk`                 | holds                                  |
//! |--------------------------------|----------------------|----------------------------------------|
//! | `conversation#{caller}#{id}`   | `state`              | `version`, `writer`, and `text`        |
//! | `conversation#{caller}#{id}`   | `reply#{request id}` | the reply, as `text`                   |
//! | `request#{caller}#{request id}`| `conversation`       | the id of its conversation, as `text`  |
//! | `usage#{caller}#{day}`         | `model_turns`        | `turns`                                |
//!
//! Every item also has `format` and `expires_at`. Replies share their conversation's partition, so that one query
//! finds all that a deletion must remove.

use std::collections::HashMap;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use aws_config::SdkConfig;
use aws_config::retry::RetryConfig;
use aws_config::timeout::TimeoutConfig;
use aws_sdk_dynamodb::Client;
use aws_sdk_dynamodb::operation::put_item::builders::PutItemFluentBuilder;
use aws_sdk_dynamodb::types::{AttributeValue, ReturnValue};
use duocthu_core::ports::{ConversationStore, StoreError, Stored};
use futures_util::{StreamExt, TryStreamExt, stream};

use crate::aws::causes;

const FORMAT: u64 = 1;
const DAY: u64 = 24 * 3600;
const STATE: &str = "state";
const DELETES_AT_ONCE: usize = 16;

type Item = HashMap<String, AttributeValue>;

pub struct DynamoStore {
    client: Client,
    table: String,
    ttl: Duration,
}

impl DynamoStore {
    pub fn new(config: &SdkConfig, table: &str, ttl: Duration, timeout: Duration) -> Self {
        // A connection may have died while the function was frozen, so one quick retry is worth having.
        let retries = RetryConfig::standard().with_max_attempts(2).with_initial_backoff(Duration::from_millis(20));
        let timeouts = TimeoutConfig::builder().operation_timeout(timeout).build();
        let config = aws_sdk_dynamodb::config::Builder::from(config).retry_config(retries).timeout_config(timeouts);
        Self { client: Client::from_conf(config.build()), table: table.into(), ttl }
    }

    /// The attribute that DynamoDB deletes items by, if that is turned on.
    pub async fn ttl_attribute(&self) -> Result<Option<String>, StoreError> {
        let described =
            self.client.describe_time_to_live().table_name(&self.table).send().await.map_err(unavailable)?;
        let is_on = |status: &str| status.starts_with("ENABL");
        let ttl = described.time_to_live_description;
        Ok(ttl
            .filter(|ttl| ttl.time_to_live_status().is_some_and(|s| is_on(s.as_str())))
            .and_then(|t| t.attribute_name))
    }

    async fn get(&self, pk: String, sk: &str) -> Result<Option<Item>, StoreError> {
        let get = self.client.get_item().table_name(&self.table).set_key(Some(key(pk, sk))).consistent_read(true);
        let Some(item) = get.send().await.map_err(unavailable)?.item else { return Ok(None) };
        // DynamoDB serves an expired item for days.
        if read_number(&item, "expires_at")? <= now() {
            return Ok(None);
        }
        match read_number(&item, "format")? {
            FORMAT => Ok(Some(item)),
            other => Err(StoreError::Unavailable(format!("an item has format {other}; this release reads {FORMAT}"))),
        }
    }

    fn put(&self, pk: String, sk: &str, text: &str) -> PutItemFluentBuilder {
        let put = self.client.put_item().table_name(&self.table).set_item(Some(key(pk, sk)));
        put.item("format", number(FORMAT))
            .item("expires_at", number(now() + self.ttl.as_secs()))
            .item("text", string(text))
    }

    async fn remove(&self, key: Item) -> Result<(), StoreError> {
        self.client.delete_item().table_name(&self.table).set_key(Some(key)).send().await.map(drop).map_err(unavailable)
    }
}

#[async_trait]
impl ConversationStore for DynamoStore {
    async fn load(&self, caller: &str, conversation_id: &str) -> Result<Option<Stored>, StoreError> {
        let Some(item) = self.get(partition("conversation", caller, conversation_id), STATE).await? else {
            return Ok(None);
        };
        Ok(Some(Stored { version: read_number(&item, "version")?, state: read_text(&item)? }))
    }

    async fn save(&self, caller: &str, conversation_id: &str, next: &Stored) -> Result<(), StoreError> {
        // Lets the retry of a write that did land pass its own condition.
        let writer = number(getrandom::u64().map_err(|error| StoreError::Unavailable(error.to_string()))?);
        let put = self
            .put(partition("conversation", caller, conversation_id), STATE, &next.state)
            .item("version", number(next.version))
            .item("writer", writer.clone())
            .expression_attribute_names("#writer", "writer")
            .expression_attribute_values(":writer", writer)
            .expression_attribute_values(":now", number(now()));
        let put = match next.version {
            0 => return Err(StoreError::Conflict),
            1 => put.condition_expression("attribute_not_exists(pk) OR expires_at <= :now OR #writer = :writer"),
            version => put
                .condition_expression("(#version = :before AND expires_at > :now) OR #writer = :writer")
                .expression_attribute_names("#version", "version")
                .expression_attribute_values(":before", number(version - 1)),
        };
        put.send().await.map(drop).map_err(|error| match error.as_service_error() {
            Some(refusal) if refusal.is_conditional_check_failed_exception() => StoreError::Conflict,
            _ => unavailable(error),
        })
    }

    async fn delete(&self, caller: &str, conversation_id: &str) -> Result<(), StoreError> {
        let query = self.client.query().table_name(&self.table).consistent_read(true);
        let query = query
            .key_condition_expression("pk = :pk")
            .expression_attribute_values(":pk", AttributeValue::S(partition("conversation", caller, conversation_id)))
            .projection_expression("pk, sk");
        let keys = query.into_paginator().items().send().try_collect().await.map_err(unavailable)?;
        stream::iter(keys).map(|key| self.remove(key)).buffer_unordered(DELETES_AT_ONCE).try_collect().await
    }

    async fn load_reply(&self, caller: &str, request_id: &str) -> Result<Option<String>, StoreError> {
        let Some(pointer) = self.get(partition("request", caller, request_id), "conversation").await? else {
            return Ok(None);
        };
        let conversation = partition("conversation", caller, &read_text(&pointer)?);
        self.get(conversation, &format!("reply#{request_id}")).await?.as_ref().map(read_text).transpose()
    }

    async fn save_reply(
        &self,
        caller: &str,
        conversation_id: &str,
        request_id: &str,
        reply: &str,
    ) -> Result<(), StoreError> {
        let reply = self.put(partition("conversation", caller, conversation_id), &format!("reply#{request_id}"), reply);
        let pointer = self.put(partition("request", caller, request_id), "conversation", conversation_id);
        tokio::try_join!(reply.send(), pointer.send()).map(drop).map_err(unavailable)
    }

    async fn count_model_turn(&self, caller: &str) -> Result<u32, StoreError> {
        let day = now() / DAY;
        let update = self.client.update_item().table_name(&self.table);
        let update = update
            .set_key(Some(key(partition("usage", caller, &day.to_string()), "model_turns")))
            .update_expression("SET expires_at = :expiry, #format = :format ADD turns :one")
            .expression_attribute_names("#format", "format")
            .expression_attribute_values(":format", number(FORMAT))
            .expression_attribute_values(":expiry", number((day + 2) * DAY))
            .expression_attribute_values(":one", number(1))
            .return_values(ReturnValue::AllNew);
        let item = update.send().await.map_err(unavailable)?.attributes.unwrap_or_default();
        Ok(read_number(&item, "turns")?.try_into().unwrap_or(u32::MAX))
    }
}

/// The caller is escaped, so that no id can reach into another caller's keys.
fn partition(kind: &str, caller: &str, id: &str) -> String {
    format!("{kind}#{}#{id}", caller.replace('%', "%25").replace('#', "%23"))
}

fn key(pk: String, sk: &str) -> Item {
    Item::from([("pk".into(), AttributeValue::S(pk)), ("sk".into(), string(sk))])
}

fn string(text: &str) -> AttributeValue {
    AttributeValue::S(text.into())
}

fn number(value: u64) -> AttributeValue {
    AttributeValue::N(value.to_string())
}

fn read_number(item: &Item, name: &str) -> Result<u64, StoreError> {
    item.get(name).and_then(|value| value.as_n().ok()?.parse().ok()).ok_or_else(|| lacking(name))
}

fn read_text(item: &Item) -> Result<String, StoreError> {
    item.get("text").and_then(|value| value.as_s().ok()).cloned().ok_or_else(|| lacking("text"))
}

fn lacking(name: &str) -> StoreError {
    StoreError::Unavailable(format!("an item has no usable `{name}`"))
}

fn unavailable(error: impl std::error::Error + 'static) -> StoreError {
    StoreError::Unavailable(causes(&error))
}

fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}
