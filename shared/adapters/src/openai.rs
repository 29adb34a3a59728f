//! A chat model behind an OpenAI-compatible server, such as llama.cpp, Ollama or vLLM.

use async_trait::async_trait;
use duocthu_core::ports::{Completion, LanguageModel, ModelError, Prompt};
use reqwest::{Client, Response};
use serde_json::{Value, json};

use crate::model_faults::{by_status, root_cause};
use crate::model_options::{JsonWay, ModelOptions};

/// Far more than a reply within any task's token limit, reasoning included.
const MOST_BYTES: usize = 1 << 20;
const PATH: &str = "/chat/completions";

pub struct OpenAiModel {
    client: Client,
    url: String,
    model: String,
    api_key: Option<String>,
    json: JsonWay,
    effort: Option<String>,
}

impl OpenAiModel {
    /// `base_url` may be the server alone, its `/v1`, or the whole address of its chat completions.
    pub fn new(client: Client, base_url: &str, model: &str, api_key: Option<&str>, options: ModelOptions) -> Self {
        let base = base_url.trim().trim_end_matches('/').trim_end_matches(PATH);
        let has_path = base.split_once("://").map_or(base, |(_, rest)| rest).contains('/');
        Self {
            client,
            url: format!("{base}{}{PATH}", if has_path { "" } else { "/v1" }),
            model: model.to_owned(),
            api_key: api_key.map(str::to_owned),
            json: options.json.unwrap_or(JsonWay::Schema),
            effort: options.effort.filter(|effort| effort != "none"),
        }
    }

    fn body(&self, prompt: &Prompt) -> serde_json::Result<Value> {
        let schema: Value = serde_json::from_str(prompt.schema)?;
        let mut body = json!({
            "model": self.model,
            "max_tokens": prompt.max_tokens,
            "messages": [
                {"role": "system", "content": self.json.system(prompt)},
                {"role": "user", "content": prompt.user},
            ],
        });
        match self.json {
            JsonWay::Schema => {
                let named = json!({"name": prompt.task, "strict": true, "schema": schema});
                body["response_format"] = json!({"type": "json_schema", "json_schema": named});
            }
            JsonWay::Tool => {
                body["tools"] = json!([{"type": "function", "function": {"name": prompt.task, "parameters": schema}}]);
                body["tool_choice"] = json!("required");
            }
            JsonWay::Prompt => {}
        }
        if let Some(effort) = &self.effort {
            body["reasoning_effort"] = json!(effort);
        }
        Ok(body)
    }
}

#[async_trait]
impl LanguageModel for OpenAiModel {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, ModelError> {
        let body = self.body(prompt).map_err(|error| ModelError::Refused(error.to_string()))?;
        let mut request = self.client.post(&self.url).timeout(prompt.timeout).json(&body);
        if let Some(key) = &self.api_key {
            request = request.bearer_auth(key);
        }
        let response = request.send().await.map_err(fault)?;
        let status = response.status();
        let reply: Value = serde_json::from_slice(&read(response).await?).unwrap_or_default();
        if !status.is_success() {
            // A server's own message may repeat the prompt, so only the error's kind is kept.
            let kind = reply["error"]["type"].as_str().or(reply["error"]["code"].as_str());
            return Err(by_status(status.as_u16(), kind.unwrap_or_default()));
        }
        completion(&reply)
    }
}

async fn read(mut response: Response) -> Result<Vec<u8>, ModelError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(fault)? {
        body.extend_from_slice(&chunk);
        if body.len() > MOST_BYTES {
            return Err(ModelError::Malformed(format!("it is over {MOST_BYTES} bytes")));
        }
    }
    Ok(body)
}

fn completion(reply: &Value) -> Result<Completion, ModelError> {
    let choice = &reply["choices"][0];
    if let Some(why) = choice["finish_reason"].as_str().filter(|why| !matches!(*why, "stop" | "tool_calls")) {
        return Err(ModelError::Malformed(format!("it stopped for {why:.40}")));
    }
    let message = &choice["message"];
    let text = message["tool_calls"][0]["function"]["arguments"].as_str().or(message["content"].as_str());
    let text = text.ok_or_else(|| ModelError::Malformed("it holds no text".to_owned()))?;
    // Some servers leave a model's reasoning in the text.
    let thought = text.trim_start().strip_prefix("<think>").and_then(|rest| rest.split_once("</think>"));
    let tokens = |name: &str| reply["usage"][name].as_u64().unwrap_or(0);
    Ok(Completion {
        text: thought.map_or(text, |(_, answer)| answer).to_owned(),
        input_tokens: tokens("prompt_tokens"),
        output_tokens: tokens("completion_tokens"),
    })
}

fn fault(error: reqwest::Error) -> ModelError {
    let kind = if error.is_builder() { ModelError::Refused } else { ModelError::Transient };
    kind(root_cause(&error.without_url()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_left_in_the_text_is_dropped() {
        let reply = json!({"choices": [{"finish_reason": "stop", "message": {"content": "<think>{x}</think>{}"}}]});
        assert_eq!(completion(&reply).unwrap().text, "{}");
    }
}
