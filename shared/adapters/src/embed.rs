//! Text to vectors, by Cohere's models on Bedrock or by an OpenAI-compatible server.

use std::time::Duration;

use aws_config::SdkConfig;
use aws_config::retry::RetryConfig;
use duocthu_core::ports::ModelError;
use serde::Deserialize;
use serde_json::json;

use crate::model_faults::of_bedrock;
use crate::openai::{EMBEDDINGS, Server};

/// Cohere's limits on Bedrock, which refuses a longer text in spite of `truncate`.
pub const MOST_TEXTS: usize = 96;
const MOST_CHARS: usize = 2_048;

pub enum Embedder {
    Cohere { client: aws_sdk_bedrockruntime::Client, model_id: String },
    OpenAi { server: Server, model: String },
}

#[derive(Debug, Clone, Copy)]
pub enum Purpose {
    Passage,
    Question,
}

type Vectors = Vec<Vec<f32>>;

impl Embedder {
    pub fn cohere(config: &SdkConfig, model_id: &str) -> Self {
        let config = aws_sdk_bedrockruntime::config::Builder::from(config).retry_config(RetryConfig::disabled());
        Self::Cohere { client: aws_sdk_bedrockruntime::Client::from_conf(config.build()), model_id: model_id.into() }
    }

    /// One attempt, for up to [`MOST_TEXTS`] texts. The vectors come in the texts' order.
    pub async fn embed(&self, texts: &[&str], purpose: Purpose, timeout: Duration) -> Result<Vectors, ModelError> {
        let texts: Vec<&str> = texts.iter().map(|text| shortened(text)).collect();
        let call = async {
            match self {
                Self::Cohere { client, model_id } => cohere(client, model_id, &texts, purpose).await,
                Self::OpenAi { server, model } => openai(server, model, &texts, timeout).await,
            }
        };
        let late = |_| ModelError::Transient(format!("no embedding within {} ms", timeout.as_millis()));
        let vectors = tokio::time::timeout(timeout, call).await.map_err(late)??;
        let width = vectors.first().map_or(0, Vec::len);
        if vectors.len() != texts.len() || width == 0 || vectors.iter().any(|vector| vector.len() != width) {
            return Err(ModelError::Malformed(format!("{} texts did not get one vector each", texts.len())));
        }
        Ok(vectors)
    }
}

fn shortened(text: &str) -> &str {
    text.char_indices().nth(MOST_CHARS).map_or(text, |(end, _)| &text[..end])
}

async fn cohere(
    client: &aws_sdk_bedrockruntime::Client,
    model_id: &str,
    texts: &[&str],
    purpose: Purpose,
) -> Result<Vectors, ModelError> {
    #[derive(Deserialize)]
    struct Answer {
        embeddings: Embeddings,
    }
    #[derive(Deserialize)]
    #[serde(untagged)]
    enum Embeddings {
        Floats(Vectors),
        ByType { float: Vectors },
    }

    let input_type = match purpose {
        Purpose::Passage => "search_document",
        Purpose::Question => "search_query",
    };
    // Version 4 has another word for cutting the end.
    let truncate = if model_id.contains("-v3") { "END" } else { "RIGHT" };
    let body = json!({"texts": texts, "input_type": input_type, "truncate": truncate}).to_string();
    let call = client.invoke_model().model_id(model_id).content_type("application/json").accept("application/json");
    let output = call.body(body.into_bytes().into()).send().await.map_err(of_bedrock)?;
    let answer: Answer = serde_json::from_slice(output.body.as_ref()).map_err(malformed)?;
    let (Embeddings::Floats(vectors) | Embeddings::ByType { float: vectors }) = answer.embeddings;
    Ok(vectors)
}

async fn openai(server: &Server, model: &str, texts: &[&str], timeout: Duration) -> Result<Vectors, ModelError> {
    #[derive(Deserialize)]
    struct Answer {
        data: Vec<Row>,
    }
    #[derive(Deserialize)]
    struct Row {
        #[serde(default)]
        index: usize,
        embedding: Vec<f32>,
    }

    let reply = server.post(&EMBEDDINGS, &json!({"model": model, "input": texts}), timeout).await?;
    let mut answer: Answer = serde_json::from_slice(&reply).map_err(malformed)?;
    answer.data.sort_by_key(|row| row.index);
    Ok(answer.data.into_iter().map(|row| row.embedding).collect())
}

fn malformed(error: serde_json::Error) -> ModelError {
    ModelError::Malformed(format!("the answer holds no embeddings ({:?})", error.classify()))
}
