//! A turn, as one JSON body or as a stream of events, and forgetting a conversation.

use std::sync::Arc;
use std::time::Instant;

use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::sse::{Event, KeepAlive, Sse};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use duocthu_core::agent::{Agent, Call};
use duocthu_core::reply::Stage;
use duocthu_core::request::{ChatRequest, MAX_ID_CHARS};
use schemars::JsonSchema;
use serde::Serialize;
use tokio::sync::mpsc;

use crate::input::{JsonBody, Segment, names_media_type};
use crate::output;
use crate::problem::Problem;

pub const EVENT_STREAM: &str = "text/event-stream";
const USUAL_REPLY_BYTES: usize = 16 << 10;

/// Who is asking, as the host's authorizer found. Requests without it share one local caller.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Caller(pub String);

/// When the turn must be over, if the host sets an earlier time than the turn's budget does.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Deadline(pub Instant);

/// The data of a `stage` event.
#[derive(Serialize, JsonSchema)]
pub struct StageEvent {
    stage: Stage,
}

#[derive(Serialize, JsonSchema)]
pub struct Forgotten {
    /// Always true: an unknown id looks the same as one of the caller's.
    forgotten: bool,
}

pub async fn turn(
    State(agent): State<Arc<Agent>>,
    caller: Option<Extension<Caller>>,
    deadline: Option<Extension<Deadline>>,
    headers: HeaderMap,
    JsonBody(request): JsonBody<ChatRequest>,
) -> Result<Response, Problem> {
    request.validate()?;
    let caller = name_of(caller);
    let deadline = deadline.map(|Extension(Deadline(at))| at);
    if names_media_type(&headers, header::ACCEPT, EVENT_STREAM) {
        return Ok(stream(agent, request, caller, deadline));
    }
    // The turn's state is large, and each layer around a handler would copy it.
    let reply = Box::pin(agent.turn(&request, Call { caller: &caller, deadline, on_stage: &|_| () })).await;
    output::json(&reply, USUAL_REPLY_BYTES)
}

/// The turn is a task of its own: if the client goes away it is still saved, and a retry by `request_id` finds it.
fn stream(agent: Arc<Agent>, request: ChatRequest, caller: String, deadline: Option<Instant>) -> Response {
    let (sender, mut events) = mpsc::unbounded_channel();
    tokio::spawn(async move {
        let send = |event| drop(sender.send(event));
        let on_stage = |stage| send(Event::default().event("stage").json_data(StageEvent { stage }));
        let reply = agent.turn(&request, Call { caller: &caller, deadline, on_stage: &on_stage }).await;
        send(Event::default().event("reply").json_data(reply));
    });
    let events = futures_util::stream::poll_fn(move |context| events.poll_recv(context));
    // The header stops nginx from holding the stages back.
    ([("x-accel-buffering", "no")], Sse::new(events).keep_alive(KeepAlive::default())).into_response()
}

/// Answers with a body, since a streaming Lambda function must send one.
pub async fn forget(
    State(agent): State<Arc<Agent>>,
    caller: Option<Extension<Caller>>,
    Segment(id): Segment,
) -> Result<Json<Forgotten>, Problem> {
    if id.chars().count() > MAX_ID_CHARS {
        return Err(Problem::invalid("id", format_args!("is longer than {MAX_ID_CHARS} characters")));
    }
    let forgotten = agent.forget(&name_of(caller), &id).await;
    forgotten.map_err(|error| Problem::unavailable("the conversation store", error))?;
    Ok(Json(Forgotten { forgotten: true }))
}

fn name_of(caller: Option<Extension<Caller>>) -> String {
    caller.map_or_else(|| Call::local().caller.to_owned(), |Extension(Caller(name))| name)
}
