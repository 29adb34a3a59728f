//! How a chat model is asked, whichever provider serves it.

#[derive(Debug, Clone, Default, clap::Args)]
pub struct ModelOptions {
    /// How the model is held to JSON [default: prompt on Bedrock, schema elsewhere]
    #[arg(id = "model_json", long = "model-json", env = "DUOCTHU_MODEL_JSON", value_name = "WAY")]
    pub json: Option<JsonWay>,
    /// How long the model may reason; `none` sends no effort [default: low on Bedrock for a Claude that takes it]
    #[arg(long = "model-effort", env = "DUOCTHU_MODEL_EFFORT", value_parser = ["none", "low", "medium", "high"])]
    pub effort: Option<String>,
    /// Ask Bedrock to cache each task's fixed prompt [default: true for Claude 4 and later]
    #[arg(long = "model-cache", env = "DUOCTHU_MODEL_CACHE", value_name = "BOOL")]
    pub cache: Option<bool>,
}

/// The output is validated whichever is chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum JsonWay {
    /// The provider enforces the schema. Not every model has this
    Schema,
    /// The model must call a tool that takes the schema
    Tool,
    /// The schema is in the prompt. Every model takes this
    Prompt,
}

impl JsonWay {
    /// The system prompt, which carries the schema when nothing else does.
    pub fn system(self, prompt: &duocthu_core::ports::Prompt) -> String {
        match self {
            Self::Prompt => format!("{}\nIt must fit this JSON Schema: {}", prompt.system, prompt.schema),
            Self::Schema | Self::Tool => prompt.system.to_owned(),
        }
    }
}
