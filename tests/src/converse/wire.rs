//! The two providers' JSON.

use axum::Json;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use serde_json::{Value, json};

use super::Call;

#[derive(Debug, Clone, Copy)]
pub(super) enum Wire {
    Converse,
    OpenAi,
}

impl Wire {
    /// The system prompt and the user message.
    pub fn prompt(self, request: &Value) -> (&str, &str) {
        let messages = &request["messages"];
        let (system, user) = match self {
            Self::Converse => (&request["system"][0]["text"], &messages[0]["content"][0]["text"]),
            Self::OpenAi => (&messages[0]["content"], &messages[1]["content"]),
        };
        (system.as_str().unwrap_or_default(), user.as_str().unwrap_or_default())
    }

    pub fn reply(self, call: &Call, text: &str, cut_off: bool) -> Response {
        // Token counts are made up, from the length.
        let (input, output) = ((call.system.len() + call.data.to_string().len()) / 4, text.len() / 4);
        let wants_tool = call.request.get("toolConfig").or(call.request.get("tools")).is_some();
        let tool_input = serde_json::from_str::<Value>(text).ok().filter(|_| wants_tool);
        let body = match self {
            Self::Converse => {
                let (block, stop) = match tool_input {
                    Some(it) => (json!({"toolUse": {"toolUseId": "1", "name": call.task, "input": it}}), "tool_use"),
                    None => (json!({"text": text}), "end_turn"),
                };
                let reasoning = json!({"reasoningContent": {"reasoningText": {"text": "Reading.", "signature": "s"}}});
                json!({
                    "output": {"message": {"role": "assistant", "content": [reasoning, block]}},
                    "stopReason": if cut_off { "max_tokens" } else { stop },
                    "usage": {"inputTokens": input, "outputTokens": output, "totalTokens": input + output},
                    "metrics": {"latencyMs": 1},
                })
            }
            Self::OpenAi => {
                let (message, stop) = match tool_input {
                    Some(_) => (json!({"tool_calls": [{"function": {"arguments": text}}]}), "tool_calls"),
                    None => (json!({"content": text}), "stop"),
                };
                json!({
                    "choices": [{"message": message, "finish_reason": if cut_off { "length" } else { stop }}],
                    "usage": {"prompt_tokens": input, "completion_tokens": output},
                })
            }
        };
        Json(body).into_response()
    }
}

pub(super) fn garbled() -> Response {
    ([("content-type", "application/json")], "<html>gateway</html>").into_response()
}

pub(super) fn failure(status: u16) -> Response {
    let kind = match status {
        400 => "ValidationException",
        403 => "AccessDeniedException",
        429 => "ThrottlingException",
        503 => "ServiceUnavailableException",
        _ => "InternalServerException",
    };
    let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
    let body = json!({"message": "scripted failure", "error": {"type": kind}});
    (status, [("x-amzn-errortype", kind)], Json(body)).into_response()
}
