use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use async_trait::async_trait;
use duocthu_core::agent::{Call, Ports};
use duocthu_core::conversation::MemoryStore;
use duocthu_core::ports::{ConversationStore, StoreError, Stored};
use duocthu_core::reply::{NoticeCode, Reason, Reply};
use duocthu_core::request::ChatRequest;

use crate::{PARACETAMOL, after, agent, send, talk_to};

/// It yields before each load returns, so that turns overlap, and its saves can be made to fail.
#[derive(Default)]
struct Unsteady {
    store: MemoryStore,
    refuses_saves: AtomicBool,
}

#[async_trait]
impl ConversationStore for Unsteady {
    async fn load(&self, caller: &str, id: &str) -> Result<Option<Stored>, StoreError> {
        let stored = self.store.load(caller, id).await;
        tokio::task::yield_now().await;
        stored
    }

    async fn save(&self, caller: &str, id: &str, next: &Stored) -> Result<(), StoreError> {
        if self.refuses_saves.load(SeqCst) {
            return Err(StoreError::Unavailable("down".into()));
        }
        self.store.save(caller, id, next).await
    }

    async fn delete(&self, caller: &str, id: &str) -> Result<(), StoreError> {
        self.store.delete(caller, id).await
    }

    async fn load_reply(&self, caller: &str, request: &str) -> Result<Option<String>, StoreError> {
        self.store.load_reply(caller, request).await
    }

    async fn save_reply(&self, caller: &str, id: &str, request: &str, reply: &str) -> Result<(), StoreError> {
        self.store.save_reply(caller, id, request, reply).await
    }

    async fn count_model_turn(&self, caller: &str) -> Result<u32, StoreError> {
        self.store.count_model_turn(caller).await
    }
}

fn has(reply: &Reply, code: NoticeCode) -> bool {
    reply.notices.iter().any(|notice| notice.code == code)
}

#[test]
fn a_failed_save_gives_a_new_id_so_that_an_old_weight_cannot_return() {
    let store = Arc::new(Unsteady::default());
    let agent = agent(Ports { store: store.clone(), ..Ports::default() });
    let first = talk_to(&agent, &["liều uống paracetamol bé 6 tuổi 20 kg"]);
    store.refuses_saves.store(true, SeqCst);
    let corrected = send(&agent, &after(&first, "nhầm, 25 kg"));
    assert!(has(&corrected, NoticeCode::MemoryUnavailable) && corrected.context.weight_kg == Some(25.0));
    store.refuses_saves.store(false, SeqCst);
    assert_eq!(send(&agent, &after(&corrected, "liều ibuprofen")).context.weight_kg, None);
}

#[tokio::test]
async fn racing_turns_both_count() {
    let agent = agent(Ports { store: Arc::new(Unsteady::default()), ..Ports::default() });
    let asked = agent.turn(&ChatRequest::new("liều uống paracetamol cho trẻ em"), Call::local()).await;
    let (age, weight) = (after(&asked, "6 tuổi"), after(&asked, "20 kg"));
    tokio::join!(agent.turn(&age, Call::local()), agent.turn(&weight, Call::local()));
    let context = agent.turn(&after(&asked, "liều ibuprofen"), Call::local()).await.context;
    assert_eq!((context.age_months, context.weight_kg), (Some(72.0), Some(20.0)));
}

#[tokio::test]
async fn another_callers_id_starts_a_new_conversation() {
    let agent = agent(Ports::default());
    let mine = agent.turn(&ChatRequest::new("chỉ định warfarin"), Call::local()).await;
    let theirs = agent.turn(&after(&mine, "còn tác dụng phụ?"), Call { caller: "other", ..Call::local() }).await;
    assert!(has(&theirs, NoticeCode::ConversationReset) && theirs.reason == Reason::NoDrug);
    assert_ne!(theirs.conversation_id, mine.conversation_id);
}

#[test]
fn a_repeated_request_gets_the_stored_reply() {
    let agent = agent(Ports::default());
    let request = ChatRequest { request_id: Some("once".into()), ..ChatRequest::new("chỉ định warfarin") };
    assert_eq!(send(&agent, &request), send(&agent, &request));
}

#[tokio::test]
async fn a_conversation_in_format_1_goes_on() {
    let store = Arc::new(MemoryStore::default());
    let state = include_str!("../../fixtures/conversation-1.json").to_owned();
    store.save("local", "stored", &Stored { version: 1, state }).await.unwrap();
    let request = ChatRequest { conversation_id: Some("stored".into()), ..ChatRequest::new("20 kg") };
    let reply = agent(Ports { store, ..Ports::default() }).turn(&request, Call::local()).await;
    assert_eq!((reply.context.age_months, reply.context.allergies), (Some(72.0), vec!["amoxicilin".to_owned()]));
    assert!(reply.drugs == [PARACETAMOL] && reply.answer.is_some());
}
