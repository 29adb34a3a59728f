//! The store for a single process.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use async_trait::async_trait;

use crate::ports::{ConversationStore, StoreError, Stored};

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
/// For conversations, and as much again for replies. Past it, the longest unused is dropped.
const MOST_BYTES: usize = 8 << 20;
/// What an entry costs beside its text.
const ENTRY_BYTES: usize = 256;

pub struct MemoryStore {
    lifetime: Duration,
    contents: Mutex<Contents>,
}

#[derive(Default)]
struct Contents {
    conversations: Shelf<u64>,
    /// Each with its conversation's id.
    replies: Shelf<String>,
    day: u64,
    model_turns: HashMap<String, u32>,
}

/// A caller and an id.
type Key = (String, String);

fn key(caller: &str, id: &str) -> Key {
    (caller.to_owned(), id.to_owned())
}

#[derive(Default)]
struct Shelf<T> {
    entries: HashMap<Key, Entry<T>>,
    by_age: BTreeMap<u64, Key>,
    writes: u64,
    bytes: usize,
}

struct Entry<T> {
    tag: T,
    text: String,
    written: Instant,
    order: u64,
}

impl<T> Shelf<T> {
    fn get(&self, key: &Key, lifetime: Duration) -> Option<&Entry<T>> {
        self.entries.get(key).filter(|entry| entry.written.elapsed() < lifetime)
    }

    fn put(&mut self, key: Key, tag: T, text: &str, lifetime: Duration) {
        self.remove(&key);
        while let Some(oldest) = self.by_age.values().next() {
            if self.bytes <= MOST_BYTES && self.get(oldest, lifetime).is_some() {
                break;
            }
            self.remove(&oldest.clone());
        }
        self.writes += 1;
        self.bytes += text.len() + ENTRY_BYTES;
        self.by_age.insert(self.writes, key.clone());
        self.entries.insert(key, Entry { tag, text: text.to_owned(), written: Instant::now(), order: self.writes });
    }

    fn remove(&mut self, key: &Key) {
        if let Some(entry) = self.entries.remove(key) {
            self.by_age.remove(&entry.order);
            self.bytes -= entry.text.len() + ENTRY_BYTES;
        }
    }
}

impl Default for MemoryStore {
    fn default() -> Self {
        Self::with_ttl(DAY)
    }
}

impl MemoryStore {
    pub fn with_ttl(lifetime: Duration) -> Self {
        Self { lifetime, contents: Mutex::default() }
    }

    fn contents(&self) -> MutexGuard<'_, Contents> {
        self.contents.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[async_trait]
impl ConversationStore for MemoryStore {
    async fn load(&self, caller: &str, conversation_id: &str) -> Result<Option<Stored>, StoreError> {
        let contents = self.contents();
        let entry = contents.conversations.get(&key(caller, conversation_id), self.lifetime);
        Ok(entry.map(|entry| Stored { version: entry.tag, state: entry.text.clone() }))
    }

    async fn save(&self, caller: &str, conversation_id: &str, next: &Stored) -> Result<(), StoreError> {
        let (key, shelf) = (key(caller, conversation_id), &mut self.contents().conversations);
        if shelf.get(&key, self.lifetime).map_or(0, |entry| entry.tag) + 1 != next.version {
            return Err(StoreError::Conflict);
        }
        shelf.put(key, next.version, &next.state, self.lifetime);
        Ok(())
    }

    async fn delete(&self, caller: &str, conversation_id: &str) -> Result<(), StoreError> {
        let mut contents = self.contents();
        contents.conversations.remove(&key(caller, conversation_id));
        let replies = contents.replies.entries.iter();
        let its_own = replies.filter(|((owner, _), entry)| owner == caller && entry.tag == conversation_id);
        for key in its_own.map(|(key, _)| key.clone()).collect::<Vec<_>>() {
            contents.replies.remove(&key);
        }
        Ok(())
    }

    async fn load_reply(&self, caller: &str, request_id: &str) -> Result<Option<String>, StoreError> {
        Ok(self.contents().replies.get(&key(caller, request_id), self.lifetime).map(|entry| entry.text.clone()))
    }

    async fn save_reply(
        &self,
        caller: &str,
        conversation_id: &str,
        request_id: &str,
        reply: &str,
    ) -> Result<(), StoreError> {
        self.contents().replies.put(key(caller, request_id), conversation_id.to_owned(), reply, self.lifetime);
        Ok(())
    }

    async fn count_model_turn(&self, caller: &str) -> Result<u32, StoreError> {
        let today = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs() / DAY.as_secs();
        let mut contents = self.contents();
        if std::mem::replace(&mut contents.day, today) != today {
            contents.model_turns.clear();
        }
        let count = contents.model_turns.entry(caller.to_owned()).or_default();
        *count = count.saturating_add(1);
        Ok(*count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_full_store_drops_the_longest_unused_conversation() {
        let (store, state) = (MemoryStore::default(), "x".repeat(MOST_BYTES / 3));
        for (id, version) in [("a", 1), ("b", 1), ("a", 2), ("c", 1), ("d", 1)] {
            store.save("me", id, &Stored { version, state: state.clone() }).await.unwrap();
        }
        assert!(store.load("me", "b").await.unwrap().is_none());
        assert!(store.load("me", "a").await.unwrap().is_some());
    }
}
