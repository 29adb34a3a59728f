//! One turn, from the request to the reply.

mod memory;
mod turn;

use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::clinical::classes::{Identity, Line};
use crate::conversation::MemoryStore;
use crate::formulary::{Formulary, Scope};
use crate::model::Models;
use crate::ports::{ConversationStore, Metrics, SemanticSearch, StoreError, TurnRecord};
use crate::reply::{Reply, Stage};
use crate::request::ChatRequest;
use crate::understand;
use memory::{Memory, Saved};
use turn::Turn;

/// Kept out of the budget, since a busy server takes time to accept a request and to send its reply.
const FOR_SENDING: Duration = Duration::from_millis(500);

#[derive(Clone)]
pub struct Ports {
    pub store: Arc<dyn ConversationStore>,
    pub models: Option<Models>,
    pub search: Option<Arc<dyn SemanticSearch>>,
    pub metrics: Option<Arc<dyn Metrics>>,
}

/// No model and no network; conversations live in memory.
impl Default for Ports {
    fn default() -> Self {
        Self { store: Arc::new(MemoryStore::default()), models: None, search: None, metrics: None }
    }
}

#[derive(Debug, Clone)]
pub struct Settings {
    /// For the whole turn.
    pub budget: Duration,
    /// For each caller.
    pub daily_model_turns: Option<u32>,
    /// For each call to the store.
    pub store_timeout: Duration,
}

impl Default for Settings {
    fn default() -> Self {
        Self { budget: Duration::from_secs(40), daily_model_turns: None, store_timeout: Duration::from_secs(1) }
    }
}

/// Who asks, and how long they can wait.
#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub caller: &'a str,
    /// The reply is due by then, even if the budget would last longer.
    pub deadline: Option<Instant>,
    pub on_stage: &'a (dyn Fn(Stage) + Send + Sync),
}

impl Call<'static> {
    pub fn local() -> Self {
        Self { caller: "local", deadline: None, on_stage: &|_| () }
    }
}

pub struct Agent {
    formulary: Arc<Formulary>,
    ports: Ports,
    settings: Settings,
}

impl Agent {
    pub fn new(formulary: Arc<Formulary>, ports: Ports, settings: Settings) -> Self {
        Self { formulary, ports, settings }
    }

    pub fn formulary(&self) -> &Arc<Formulary> {
        &self.formulary
    }

    /// Answers one turn. Never fails: a fault becomes an abstention that names it.
    pub async fn turn(&self, request: &ChatRequest, call: Call<'_>) -> Reply {
        let started = Instant::now();
        let budget_end = started + self.settings.budget - (self.settings.budget / 10).min(FOR_SENDING);
        let deadline = call.deadline.map_or(budget_end, |due| due.min(budget_end));
        let memory = Memory::new(self, call.caller, deadline);
        let (repeated, mut held) = tokio::join!(memory.repeated(request), memory.load(request));
        if let Some(reply) = repeated {
            return reply;
        }

        let turn = Turn::new(self, request, call, &memory);
        let mut outcome = turn.respond(&mut held.conversation, None).await;
        let mut saves = 1;
        while memory.save(&mut held, saves).await == Saved::Overtaken {
            outcome = turn.respond(&mut held.conversation, Some(outcome)).await;
            saves += 1;
        }

        let (mut reply, mut trace) = turn.finish(outcome, held);
        reply.usage.elapsed_ms = u64::try_from(started.elapsed().as_millis()).unwrap_or(u64::MAX);
        memory.keep_reply(request, &reply).await;
        trace.faults.extend(memory.faults());
        if let Some(metrics) = &self.ports.metrics {
            metrics.record(&TurnRecord { question: &request.message, reply: &reply, trace: &trace });
        }
        reply
    }

    pub async fn forget(&self, caller: &str, conversation_id: &str) -> Result<(), StoreError> {
        Memory::new(self, caller, Instant::now() + self.settings.budget).delete(conversation_id).await
    }
}

/// Builds the lexicons that a first turn would wait for, those that every turn needs first. It is for a spare thread,
/// while a start does its other work.
pub fn warm_up(formulary: &Formulary) {
    const SAMPLE: &str = "Bé 4 tuổi 16 kg, liều uống tối đa của zorvatinib khi sốt?";
    // A damaged pack is the first turn's to report.
    drop(understand::read(formulary, SAMPLE));
    drop((Scope::read(SAMPLE), Line::read(SAMPLE), Identity::named(["zorvatinib"])));
}
