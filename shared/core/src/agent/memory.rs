//! One turn's dealings with the conversation store. A store that fails never fails the turn.

use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use super::Agent;
use crate::conversation::Conversation;
use crate::ports::{ConversationStore, StoreError, Stored};
use crate::reply::{NoticeCode, Reply};
use crate::request::ChatRequest;

/// Each lost race means that another turn got through, so this many turns of one conversation can race.
const MOST_SAVES: u32 = 16;

pub struct Memory<'a> {
    store: &'a dyn ConversationStore,
    caller: &'a str,
    timeout: Duration,
    deadline: Instant,
    faults: Mutex<Vec<String>>,
}

/// A conversation, as this turn holds it.
pub struct Held {
    pub id: String,
    pub conversation: Conversation,
    /// What went wrong with remembering.
    pub notice: Option<NoticeCode>,
    version: u64,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    /// Stored, or given up with a notice.
    Done,
    /// Another turn saved first. The conversation is now as that turn left it.
    Overtaken,
}

impl Held {
    fn new(notice: Option<NoticeCode>) -> Self {
        Self { id: new_id(), conversation: Conversation::default(), notice, version: 0 }
    }
}

/// 128 random bits. Should the system have none to give, the hasher's own random keys stand in.
fn new_id() -> String {
    use std::hash::{BuildHasher, RandomState};
    let mut bytes = [0; 16];
    let bits = match getrandom::fill(&mut bytes) {
        Ok(()) => u128::from_le_bytes(bytes),
        Err(_) => u128::from(RandomState::new().hash_one(0)) << 64 | u128::from(RandomState::new().hash_one(1)),
    };
    format!("{bits:032x}")
}

impl<'a> Memory<'a> {
    pub fn new(agent: &'a Agent, caller: &'a str, deadline: Instant) -> Self {
        // A store that hangs may take only its share of a short budget.
        let timeout = agent.settings.store_timeout.min(deadline.saturating_duration_since(Instant::now()) / 8);
        Self { store: agent.ports.store.as_ref(), caller, timeout, deadline, faults: Mutex::default() }
    }

    /// When the answer must be ready, to leave time for saving it.
    pub fn answer_deadline(&self) -> Instant {
        self.deadline.checked_sub(self.timeout * 3 / 2).unwrap_or(self.deadline)
    }

    pub fn faults(&self) -> Vec<String> {
        std::mem::take(&mut self.faults.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// The reply that this request already got.
    pub async fn repeated(&self, request: &ChatRequest) -> Option<Reply> {
        let stored = self.attempt(self.store.load_reply(self.caller, request.request_id.as_ref()?)).await;
        serde_json::from_str(&stored.ok()??).ok()
    }

    pub async fn keep_reply(&self, request: &ChatRequest, reply: &Reply) {
        // A retry after an outage deserves a new try.
        let Some(request_id) = request.request_id.as_ref().filter(|_| !reply.reason.is_fault()) else { return };
        if let Ok(text) = serde_json::to_string(reply) {
            self.attempt(self.store.save_reply(self.caller, &reply.conversation_id, request_id, &text)).await.ok();
        }
    }

    pub async fn load(&self, request: &ChatRequest) -> Held {
        match request.conversation_id.as_deref().filter(|id| !id.is_empty()) {
            Some(id) => self.load_by_id(id).await,
            None => Held::new(None),
        }
    }

    async fn load_by_id(&self, id: &str) -> Held {
        let Ok(stored) = self.attempt(self.store.load(self.caller, id)).await else {
            return Held::new(Some(NoticeCode::MemoryUnavailable));
        };
        let held = stored.and_then(|Stored { version, state }| {
            Some(Held { id: id.to_owned(), conversation: Conversation::read(&state)?, notice: None, version })
        });
        held.unwrap_or_else(|| Held::new(Some(NoticeCode::ConversationReset)))
    }

    pub async fn save(&self, held: &mut Held, attempt: u32) -> Saved {
        let next = Stored { version: held.version + 1, state: held.conversation.write() };
        match self.attempt(self.store.save(self.caller, &held.id, &next)).await {
            Ok(()) => Saved::Done,
            Err(StoreError::Conflict) if attempt < MOST_SAVES => {
                *held = self.load_by_id(&held.id).await;
                Saved::Overtaken
            }
            Err(_) => {
                // Under the old id, the next turn would fall back to facts that this one corrected.
                held.id = new_id();
                held.notice = Some(NoticeCode::MemoryUnavailable);
                Saved::Done
            }
        }
    }

    pub async fn delete(&self, conversation_id: &str) -> Result<(), StoreError> {
        self.attempt(self.store.delete(self.caller, conversation_id)).await
    }

    /// Counts this turn. A count that can't be read is taken to be over the cap.
    pub async fn is_within(&self, daily_model_turns: u32) -> bool {
        self.attempt(self.store.count_model_turn(self.caller)).await.is_ok_and(|count| count <= daily_model_turns)
    }

    async fn attempt<T>(&self, call: impl Future<Output = Result<T, StoreError>>) -> Result<T, StoreError> {
        let patience = self.timeout.min(self.deadline.saturating_duration_since(Instant::now()));
        let timed_out = |_| Err(StoreError::Unavailable(format!("no reply in {} ms", patience.as_millis())));
        let result = tokio::time::timeout(patience, call).await.unwrap_or_else(timed_out);
        if let Err(error @ StoreError::Unavailable(_)) = &result {
            self.faults.lock().unwrap_or_else(PoisonError::into_inner).push(error.to_string());
        }
        result
    }
}
