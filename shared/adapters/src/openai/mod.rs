//! An OpenAI-compatible server, such as llama.cpp, Ollama or vLLM.

mod chat;

use std::time::Duration;

use duocthu_core::ports::ModelError;
use serde_json::Value;

pub use chat::OpenAiModel;

use crate::http;
use crate::model_faults::{by_status, root_cause};

pub(crate) struct Route {
    path: &'static str,
    most_bytes: usize,
}

/// Has room for a reply within any task's token limit, reasoning included.
const CHAT: Route = Route { path: "/chat/completions", most_bytes: 1 << 20 };
/// Has room for a full batch of 8,192 dimensions.
pub(crate) const EMBEDDINGS: Route = Route { path: "/embeddings", most_bytes: 32 << 20 };

pub struct Server {
    base_url: String,
    key: Option<String>,
}

impl Server {
    /// `url` may be the server alone, its `/v1`, or the whole address of either route.
    pub fn new(url: &str, key: Option<&str>) -> Self {
        let base = [CHAT, EMBEDDINGS].iter().find_map(|route| url.strip_suffix(route.path));
        let has_path = url.split_once("://").is_some_and(|(_, rest)| rest.contains('/'));
        let base_url = format!("{}{}", base.unwrap_or(url), if has_path { "" } else { "/v1" });
        Self { base_url, key: key.map(str::to_owned) }
    }

    /// One attempt. Returns the body of a success.
    pub(crate) async fn post(&self, route: &Route, body: &Value, timeout: Duration) -> Result<Vec<u8>, ModelError> {
        let request = http::client().map_err(ModelError::Refused)?.post(format!("{}{}", self.base_url, route.path));
        let request = self.key.iter().fold(request, reqwest::RequestBuilder::bearer_auth);
        let mut response = request.timeout(timeout).json(body).send().await.map_err(fault)?;
        let mut reply = Vec::new();
        while let Some(chunk) = response.chunk().await.map_err(fault)? {
            reply.extend_from_slice(&chunk);
            if reply.len() > route.most_bytes {
                return Err(ModelError::Malformed(format!("it is over {} bytes", route.most_bytes)));
            }
        }
        if response.status().is_success() {
            return Ok(reply);
        }
        // A server's own message may repeat the question, so only the error's kind is kept.
        let refusal: Value = serde_json::from_slice(&reply).unwrap_or_default();
        let kind = refusal["error"]["type"].as_str().or(refusal["error"]["code"].as_str());
        Err(by_status(response.status().as_u16(), kind.unwrap_or_default()))
    }
}

fn fault(error: reqwest::Error) -> ModelError {
    let kind = if error.is_builder() { ModelError::Refused } else { ModelError::Transient };
    kind(root_cause(&error.without_url()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_usual_address_of_a_server_leads_to_both_routes() {
        for path in ["", "/v1", "/v1/chat/completions", "/v1/embeddings"] {
            assert_eq!(Server::new(&format!("http://ward:8000{path}"), None).base_url, "http://ward:8000/v1");
        }
        assert_eq!(Server::new("https://ward/llm/api", None).base_url, "https://ward/llm/api");
    }
}
