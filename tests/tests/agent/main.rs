//! Whole turns, on the demo formulary, with no model.
#![cfg(test)]

mod answers;
mod complaints;
mod echoed_bans;
mod emergencies;
mod fitting_rules;
mod inheritance;
mod limits_first;
mod memory;
mod own_rules;
mod patient_facts;
mod public_questions;
mod reading;
mod routing;
mod told_facts;
mod unsaid;
mod ward_doses;
mod whole_rules;

use std::sync::{Arc, LazyLock};

use duocthu_core::agent::{Agent, Call, Ports, Settings};
use duocthu_core::formulary::Formulary;
use duocthu_core::reply::{BlockKind, Reply};
use duocthu_core::request::ChatRequest;

static DEMO: LazyLock<Arc<Formulary>> = LazyLock::new(|| Arc::new(duocthu_ingest::demo().unwrap()));

const PARACETAMOL: &str = "paracetamol_acetaminophen";

fn agent(ports: Ports) -> Agent {
    Agent::new(Arc::clone(&DEMO), ports, Settings::default())
}

fn send(agent: &Agent, request: &ChatRequest) -> Reply {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().build().unwrap();
    runtime.block_on(agent.turn(request, Call::local()))
}

fn after(reply: &Reply, message: &str) -> ChatRequest {
    ChatRequest { conversation_id: Some(reply.conversation_id.clone()), ..ChatRequest::new(message) }
}

/// The reply to the last message of a conversation.
fn talk_to(agent: &Agent, messages: &[&str]) -> Reply {
    let first = send(agent, &ChatRequest::new(messages[0]));
    let reply = messages[1..].iter().fold(first, |reply, message| send(agent, &after(&reply, message)));
    let last = reply.blocks.iter().rfind(|block| block.kind != BlockKind::Source);
    assert!(last.is_none_or(|block| block.kind != BlockKind::Heading), "an empty heading ends {}", text(&reply));
    reply
}

fn talk(messages: &[&str]) -> Reply {
    talk_to(&agent(Ports::default()), messages)
}

fn text(reply: &Reply) -> &str {
    reply.answer.as_deref().or(reply.clarification.as_deref()).unwrap()
}

fn cites(reply: &Reply, section: &str) -> bool {
    reply.citations.iter().any(|citation| citation.section == section)
}
