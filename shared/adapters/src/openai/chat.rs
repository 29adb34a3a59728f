//! Chat completions.

use async_trait::async_trait;
use duocthu_core::ports::{Completion, LanguageModel, ModelError, Prompt};
use serde_json::{Value, json};

use super::{CHAT, Server};
use crate::model_options::{JsonWay, ModelOptions};

pub struct OpenAiModel {
    server: Server,
    model: String,
    json: JsonWay,
    effort: Option<String>,
}

impl OpenAiModel {
    pub fn new(server: Server, model: &str, options: ModelOptions) -> Self {
        Self {
            server,
            model: model.to_owned(),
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
        let reply = self.server.post(&CHAT, &body, prompt.timeout).await?;
        completion(&serde_json::from_slice(&reply).unwrap_or_default())
    }
}

fn completion(reply: &Value) -> Result<Completion, ModelError> {
    let choice = &reply["choices"][0];
    if let Some(why) = choice["finish_reason"].as_str().filter(|why| !matches!(*why, "stop" | "tool_calls")) {
        return Err(ModelError::Malformed(format!("it stopped for {why:.40}")));
    }
    let message = &choice["message"];
    let text = message["tool_calls"][0]["function"]["arguments"].as_str().or(message["content"].as_str());
    let text = text.ok_or_else(|| ModelError::Malformed("it holds no text".to_owned()))?;
    let tokens = |name: &str| reply["usage"][name].as_u64().unwrap_or(0);
    Ok(Completion {
        text: without_reasoning(text).to_owned(),
        input_tokens: tokens("prompt_tokens"),
        output_tokens: tokens("completion_tokens"),
    })
}

/// Some servers leave a model's reasoning in the text. A chat template may have written the opening tag itself.
fn without_reasoning(text: &str) -> &str {
    let is_json = serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok();
    text.split_once("</think>").filter(|_| !is_json).map_or(text, |(_, answer)| answer)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reasoning_left_in_the_text_is_dropped_with_or_without_its_opening_tag() {
        let quoting = r#"{"topic": "</think>{}"}"#;
        for (content, answer) in [("<think>{x}</think>{}", "{}"), ("Let me see.</think>{}", "{}"), (quoting, quoting)] {
            let reply = json!({"choices": [{"finish_reason": "stop", "message": {"content": content}}]});
            assert_eq!(completion(&reply).unwrap().text, answer);
        }
    }
}
