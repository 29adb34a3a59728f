//! A scripted model on loopback. It speaks Bedrock's Converse and OpenAI's chat completions.
//!
//! It tests the code around a model, and says nothing of any real model's quality.

mod script;
mod wire;
pub mod writer;

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use axum::extract::State;
use axum::response::Response;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tokio::task::JoinHandle;

pub use script::Script;
use wire::Wire;

/// A soak test makes more calls than are worth keeping.
const MOST_KEPT: usize = 2_000;

#[derive(Debug, Clone)]
pub struct Call {
    /// `understand`, `write` or `judge`.
    pub task: &'static str,
    pub system: String,
    /// The user message, parsed.
    pub data: Value,
    /// The whole request body.
    pub request: Value,
    /// How many of the kept calls before it had the same task.
    pub earlier: usize,
}

/// What the model does with one call.
#[derive(Debug, Clone)]
pub enum Move {
    Say(Value),
    /// Text that need not be JSON.
    Babble(String),
    /// Whole and right output, but with the stop reason of a token limit.
    CutOff(Value),
    /// A body that is not in the provider's format.
    Garble,
    Fail(u16),
    After(Duration, Box<Move>),
    Hang,
}

struct Shared {
    play: Box<dyn Fn(&Call) -> Move + Send + Sync>,
    calls: Mutex<Vec<Call>>,
}

/// It stops taking connections when dropped.
pub struct Server {
    address: SocketAddr,
    shared: Arc<Shared>,
    serving: JoinHandle<io::Result<()>>,
}

impl Server {
    pub async fn start(script: Script) -> io::Result<Self> {
        Self::playing(move |call| script.play(call)).await
    }

    pub async fn playing(play: impl Fn(&Call) -> Move + Send + Sync + 'static) -> io::Result<Self> {
        let shared = Arc::new(Shared { play: Box::new(play), calls: Mutex::default() });
        let routes = Router::new()
            .route("/model/{id}/converse", post(|shared, body| answer(Wire::Converse, shared, body)))
            .route("/v1/chat/completions", post(|shared, body| answer(Wire::OpenAi, shared, body)))
            .route("/calls", get(sizes))
            .with_state(Arc::clone(&shared));
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
        let address = listener.local_addr()?;
        Ok(Self { address, shared, serving: tokio::spawn(axum::serve(listener, routes).into_future()) })
    }

    /// The value for `AWS_ENDPOINT_URL_BEDROCK_RUNTIME` or `DUOCTHU_MODEL_URL`.
    pub fn url(&self) -> String {
        format!("http://{}", self.address)
    }

    pub fn calls(&self) -> Vec<Call> {
        self.shared.calls().clone()
    }

    pub fn tasks(&self) -> Vec<&'static str> {
        self.shared.calls().iter().map(|call| call.task).collect()
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.serving.abort();
    }
}

impl Shared {
    fn calls(&self) -> MutexGuard<'_, Vec<Call>> {
        self.calls.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn record(&self, wire: Wire, request: Value) -> Call {
        let (system, user) = wire.prompt(&request);
        let data: Value = serde_json::from_str(user).unwrap_or_default();
        let task = match (data.get("turn"), data.get("question")) {
            (Some(_), _) => "understand",
            (None, Some(_)) => "write",
            (None, None) => "judge",
        };
        let mut calls = self.calls();
        let earlier = calls.iter().filter(|call| call.task == task).count();
        let call = Call { task, system: system.to_owned(), data, request, earlier };
        if calls.len() < MOST_KEPT {
            calls.push(call.clone());
        }
        call
    }
}

async fn answer(wire: Wire, State(shared): State<Arc<Shared>>, Json(request): Json<Value>) -> Response {
    let call = shared.record(wire, request);
    let mut next = (shared.play)(&call);
    loop {
        match next {
            Move::Say(output) => return wire.reply(&call, &output.to_string(), false),
            Move::Babble(text) => return wire.reply(&call, &text, false),
            Move::CutOff(output) => return wire.reply(&call, &output.to_string(), true),
            Move::Garble => return wire::garbled(),
            Move::Fail(status) => return wire::failure(status),
            Move::Hang => std::future::pending().await,
            Move::After(pause, then) => {
                tokio::time::sleep(pause).await;
                next = *then;
            }
        }
    }
}

/// The size in characters of each kept call's fixed and varying parts.
async fn sizes(State(shared): State<Arc<Shared>>) -> Json<Value> {
    let size = |call: &Call| {
        let (fixed, varying) = (call.system.chars().count(), call.data.to_string().chars().count());
        json!({"task": call.task, "fixed": fixed, "varying": varying})
    };
    Json(shared.calls().iter().map(size).collect())
}
