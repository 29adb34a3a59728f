//! A chat model on Amazon Bedrock, through Converse.

use async_trait::async_trait;
use aws_sdk_bedrockruntime::config::retry::RetryConfig;
use aws_sdk_bedrockruntime::config::timeout::TimeoutConfig;
use aws_sdk_bedrockruntime::error::BuildError;
use aws_sdk_bedrockruntime::operation::converse::ConverseOutput;
use aws_sdk_bedrockruntime::operation::converse::builders::ConverseFluentBuilder;
use aws_sdk_bedrockruntime::types::{
    CachePointBlock, CachePointType, ContentBlock, ConversationRole, InferenceConfiguration, JsonSchemaDefinition,
    Message, OutputConfig, OutputFormat, OutputFormatStructure, OutputFormatType, SpecificToolChoice, StopReason,
    SystemContentBlock, Tool, ToolChoice, ToolConfiguration, ToolInputSchema, ToolSpecification,
};
use aws_sdk_bedrockruntime::{Client, Config};
use aws_smithy_types::{Document, Number};
use duocthu_core::ports::{Completion, LanguageModel, ModelError, Prompt};
use serde_json::Value;

use crate::model_faults::of_bedrock;
use crate::model_options::{JsonWay, ModelOptions};

pub struct BedrockModel {
    client: Client,
    model_id: String,
    json: JsonWay,
    effort: Option<String>,
    cache: bool,
}

impl BedrockModel {
    pub fn new(client: Client, model_id: &str, options: ModelOptions) -> Self {
        let effort = options.effort.or_else(|| takes_effort(model_id).then(|| "low".to_owned()));
        Self {
            client,
            model_id: model_id.to_owned(),
            // Several models, the default one among them, are reported to refuse a request that holds a schema.
            json: options.json.unwrap_or(JsonWay::Prompt),
            effort: effort.filter(|effort| effort != "none"),
            cache: options.cache.unwrap_or_else(|| takes_cache(model_id)),
        }
    }

    /// No temperature is sent, since the default model takes none.
    fn request(&self, prompt: &Prompt) -> Result<ConverseFluentBuilder, BuildError> {
        let text = ContentBlock::Text(prompt.user.clone());
        let max_tokens = i32::try_from(prompt.max_tokens).unwrap_or(i32::MAX);
        let mut request = (self.client.converse().model_id(&self.model_id))
            .system(SystemContentBlock::Text(self.json.system(prompt)))
            .messages(Message::builder().role(ConversationRole::User).content(text).build()?)
            .inference_config(InferenceConfiguration::builder().max_tokens(max_tokens).build());
        if self.cache {
            let point = CachePointBlock::builder().r#type(CachePointType::Default).build()?;
            request = request.system(SystemContentBlock::CachePoint(point));
        }
        let format = (self.json == JsonWay::Schema).then(|| text_format(prompt)).transpose()?;
        if format.is_some() || self.effort.is_some() {
            let output = OutputConfig::builder().set_text_format(format).set_effort(self.effort.clone());
            request = request.output_config(output.build());
        }
        Ok(request.set_tool_config((self.json == JsonWay::Tool).then(|| forced_tool(prompt)).transpose()?))
    }
}

#[async_trait]
impl LanguageModel for BedrockModel {
    async fn complete(&self, prompt: &Prompt) -> Result<Completion, ModelError> {
        let request = self.request(prompt).map_err(|error| ModelError::Refused(error.to_string()))?;
        // The SDK's own retries would spend calls that the turn's budget never sees.
        let one_attempt = Config::builder()
            .retry_config(RetryConfig::disabled())
            .timeout_config(TimeoutConfig::builder().operation_timeout(prompt.timeout).build());
        completion(&request.customize().config_override(one_attempt).send().await.map_err(of_bedrock)?)
    }
}

/// Bedrock refuses the whole request if a model has no prompt cache, as Claude 3 has none.
fn takes_cache(model_id: &str) -> bool {
    model_id.contains("anthropic.") && !model_id.contains("claude-3")
}

/// So it does if a model has no effort: Haiku, and any Claude before 4.6.
fn takes_effort(model_id: &str) -> bool {
    takes_cache(model_id) && !["haiku", "-4-2025", "-4-1-", "-4-5"].iter().any(|older| model_id.contains(older))
}

fn text_format(prompt: &Prompt) -> Result<OutputFormat, BuildError> {
    let schema = JsonSchemaDefinition::builder().name(prompt.task).schema(prompt.schema).build()?;
    OutputFormat::builder()
        .r#type(OutputFormatType::JsonSchema)
        .structure(OutputFormatStructure::JsonSchema(schema))
        .build()
}

fn forced_tool(prompt: &Prompt) -> Result<ToolConfiguration, BuildError> {
    let schema = document(serde_json::from_str(prompt.schema).map_err(BuildError::other)?);
    let tool = ToolSpecification::builder().name(prompt.task).input_schema(ToolInputSchema::Json(schema)).build()?;
    let choice = ToolChoice::Tool(SpecificToolChoice::builder().name(prompt.task).build()?);
    ToolConfiguration::builder().tools(Tool::ToolSpec(tool)).tool_choice(choice).build()
}

fn completion(output: &ConverseOutput) -> Result<Completion, ModelError> {
    if !matches!(output.stop_reason(), StopReason::EndTurn | StopReason::ToolUse) {
        return Err(ModelError::Malformed(format!("it stopped for {}", output.stop_reason())));
    }
    let message = output.output().and_then(|output| output.as_message().ok());
    let blocks = message.map(Message::content).unwrap_or_default();
    // Reasoning blocks may come first.
    let tool_input = blocks.iter().find_map(|block| block.as_tool_use().ok()).map(|call| json(call.input()));
    let text = tool_input.map(|input| input.to_string());
    let text = text.or_else(|| blocks.iter().find_map(|block| block.as_text().ok()).cloned());
    let count = |tokens: i32| u64::try_from(tokens).unwrap_or(0);
    let (input_tokens, output_tokens) = output.usage().map_or((0, 0), |usage| {
        let cached = [usage.cache_read_input_tokens, usage.cache_write_input_tokens].into_iter().flatten();
        (cached.chain([usage.input_tokens]).map(count).sum(), count(usage.output_tokens))
    });
    let text = text.ok_or_else(|| ModelError::Malformed("it holds no text".to_owned()))?;
    Ok(Completion { text, input_tokens, output_tokens })
}

fn document(value: Value) -> Document {
    match value {
        Value::Null => Document::Null,
        Value::Bool(truth) => truth.into(),
        Value::Number(number) => Document::Number(Number::Float(number.as_f64().unwrap_or_default())),
        Value::String(text) => text.into(),
        Value::Array(items) => Document::Array(items.into_iter().map(document).collect()),
        Value::Object(fields) => Document::Object(fields.into_iter().map(|(key, it)| (key, document(it))).collect()),
    }
}

fn json(document: &Document) -> Value {
    match document {
        Document::Null => Value::Null,
        Document::Bool(truth) => (*truth).into(),
        Document::Number(Number::PosInt(number)) => (*number).into(),
        Document::Number(Number::NegInt(number)) => (*number).into(),
        Document::Number(Number::Float(number)) => (*number).into(),
        Document::String(text) => text.as_str().into(),
        Document::Array(items) => items.iter().map(json).collect(),
        Document::Object(fields) => Value::Object(fields.iter().map(|(key, it)| (key.clone(), json(it))).collect()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_is_sent_only_the_options_that_it_takes() {
        for (model_id, effort, cache) in [
            ("anthropic.claude-sonnet-5", true, true),
            ("global.anthropic.claude-sonnet-4-6", true, true),
            ("global.anthropic.claude-haiku-4-5-20251001-v1:0", false, true),
            ("apac.anthropic.claude-sonnet-4-20250514-v1:0", false, true),
            ("jp.anthropic.claude-sonnet-4-5-20250929-v1:0", false, true),
            ("anthropic.claude-3-5-sonnet-20240620-v1:0", false, false),
            ("amazon.nova-lite-v1:0", false, false),
        ] {
            assert_eq!((takes_effort(model_id), takes_cache(model_id)), (effort, cache), "{model_id}");
        }
    }
}
