//! What an operator can set, by flag or by `DUOCTHU_*` variable.

mod values;

use std::time::Duration;

use clap::{Args, CommandFactory, FromArgMatches, Parser, value_parser};
use duocthu_core::model::Vote;

pub use values::{ModelName, share, web_address};
use values::{millis, vote, yes_or_no};

use crate::model_options::ModelOptions;
use crate::telemetry::Namespace;

/// With nothing set there is no model and no network, and conversations live in memory.
#[derive(Clone, Args)]
#[command(about = None, long_about = None, next_help_heading = "Model")]
pub struct Settings {
    /// The model that reads turns and writes answers: bedrock:MODEL_ID or openai:MODEL
    #[arg(long, env = "DUOCTHU_MODEL")]
    pub model: Option<ModelName>,
    /// The address of an OpenAI-compatible server, such as http://127.0.0.1:8000/v1
    #[arg(long, env = "DUOCTHU_MODEL_URL", value_name = "URL", value_parser = web_address)]
    pub model_url: Option<String>,
    /// That server's key
    #[arg(long, env = "DUOCTHU_MODEL_KEY", value_name = "KEY", hide_env_values = true)]
    pub model_key: Option<String>,
    #[command(flatten)]
    pub model_options: ModelOptions,
    /// The model that judges claims [default: the same]
    #[arg(long, env = "DUOCTHU_JUDGE_MODEL", value_name = "MODEL")]
    pub judge_model: Option<ModelName>,
    /// What saves a claim that the judge rejected once: majority or any
    #[arg(long, env = "DUOCTHU_JUDGE_VOTE", value_name = "VOTE", default_value = "majority", value_parser = vote)]
    pub judge_vote: Vote,
    /// Accept Bedrock ids that send questions to other regions
    #[arg(long, env = "DUOCTHU_ALLOW_CROSS_REGION", value_parser = yes_or_no)]
    pub allow_cross_region: bool,
    /// The time that one turn may take
    #[arg(long, env = "DUOCTHU_BUDGET_MS", value_name = "MS", default_value = "40000", value_parser = millis)]
    pub budget_ms: Duration,
    /// The turns a day (UTC) in which one caller may use the model [default: no cap]
    #[arg(long, env = "DUOCTHU_DAILY_MODEL_TURNS", value_name = "N")]
    pub daily_model_turns: Option<u32>,

    /// The DynamoDB table for conversations [default: keep them in memory]
    #[arg(long, env = "DUOCTHU_TABLE", value_name = "NAME", help_heading = "Conversations")]
    pub table: Option<String>,
    /// How long a conversation is kept after its last turn
    #[arg(long, env = "DUOCTHU_TTL_HOURS", value_name = "HOURS", default_value_t = 24, value_parser = value_parser!(u64).range(1..=8760), help_heading = "Conversations")]
    pub ttl_hours: u64,
    /// How long a turn waits for the table before it goes on without
    #[arg(long, env = "DUOCTHU_STORE_TIMEOUT_MS", value_name = "MS", default_value = "1000", value_parser = millis, help_heading = "Conversations")]
    pub store_timeout_ms: Duration,
    /// Log each question and the patient's facts
    #[arg(long, env = "DUOCTHU_LOG_QUESTIONS", value_parser = yes_or_no, help_heading = "Conversations")]
    pub log_questions: bool,

    /// Set by the functions alone: elsewhere, standard output is for results.
    #[arg(skip)]
    pub metrics: Option<Namespace>,

    #[command(flatten)]
    pub search: SearchSettings,
    // Keeps the last heading from taking in a command's own flags.
    #[command(flatten, next_help_heading = None::<&str>)]
    _end: End,
}

#[derive(Clone, Args)]
#[command(about = None, long_about = None, next_help_heading = "Search by meaning")]
pub struct SearchSettings {
    /// Qdrant's gRPC address, such as http://127.0.0.1:6334
    #[arg(long, env = "DUOCTHU_QDRANT_URL", value_name = "URL", value_parser = web_address)]
    pub qdrant_url: Option<String>,
    /// Qdrant's API key
    #[arg(long, env = "DUOCTHU_QDRANT_KEY", value_name = "KEY", hide_env_values = true)]
    pub qdrant_key: Option<String>,
    /// The name or ARN of the Secrets Manager secret that holds that key
    #[arg(long, env = "DUOCTHU_QDRANT_KEY_SECRET", value_name = "SECRET")]
    pub qdrant_key_secret: Option<String>,
    /// The alias that `index` switches and questions search
    #[arg(long, env = "DUOCTHU_QDRANT_ALIAS", value_name = "NAME", default_value = "duocthu")]
    pub qdrant_alias: String,
    /// How long a turn waits for an embedding and its search together
    #[arg(long, env = "DUOCTHU_QDRANT_TIMEOUT_MS", value_name = "MS", default_value = "2000", value_parser = millis)]
    pub qdrant_timeout_ms: Duration,
    /// The least cosine similarity of a hit
    #[arg(long, env = "DUOCTHU_MIN_SIMILARITY", value_name = "SHARE", default_value = "0.5", value_parser = share)]
    pub min_similarity: f64,
    /// The embedding model: bedrock:COHERE_MODEL_ID or openai:MODEL
    #[arg(
        long,
        env = "DUOCTHU_EMBEDDING_MODEL",
        value_name = "MODEL",
        default_value = "bedrock:cohere.embed-multilingual-v3"
    )]
    pub embedding_model: ModelName,
    /// The OpenAI-compatible server for embeddings [default: the model's]
    #[arg(long, env = "DUOCTHU_EMBEDDING_URL", value_name = "URL", value_parser = web_address)]
    pub embedding_url: Option<String>,
    /// That server's key
    #[arg(long, env = "DUOCTHU_EMBEDDING_KEY", value_name = "KEY", hide_env_values = true)]
    pub embedding_key: Option<String>,
}

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct SettingsError(pub String);

#[derive(Clone, Args)]
struct End {}

#[derive(Parser)]
struct Alone {
    #[command(flatten)]
    settings: Settings,
}

impl Settings {
    pub fn from_env() -> Result<Self, SettingsError> {
        Self::from_flags([""; 0])
    }

    /// The variables fill in whatever the flags leave out.
    pub fn from_flags(flags: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, SettingsError> {
        let command = ignoring_empty_variables(Alone::command()).no_binary_name(true);
        let matches = command.try_get_matches_from(flags.into_iter().map(Into::into));
        let parsed = matches.and_then(|matches| Alone::from_arg_matches(&matches));
        parsed.map(|alone| alone.settings).map_err(|error| SettingsError(error.to_string()))
    }

    pub fn ttl(&self) -> Duration {
        Duration::from_secs(self.ttl_hours * 3600)
    }
}

/// `DUOCTHU_MODEL=` means no model, as it does in a shell or a container's settings.
pub fn ignoring_empty_variables(command: clap::Command) -> clap::Command {
    let is_empty = |arg: &clap::Arg| arg.get_env().and_then(std::env::var_os).is_some_and(|value| value.is_empty());
    command.mut_args(|arg| if is_empty(&arg) { arg.env(None) } else { arg }).mut_subcommands(ignoring_empty_variables)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_model_id_keeps_its_own_colons() {
        let name: ModelName = "bedrock:amazon.nova-lite-v1:0".parse().unwrap();
        assert_eq!(name, ModelName::Bedrock("amazon.nova-lite-v1:0".into()));
        assert_eq!(name.to_string(), "bedrock:amazon.nova-lite-v1:0");
    }

    #[test]
    fn a_bad_value_is_refused_with_its_name_and_form() {
        for (flag, value, advice) in [
            ("--model", "claude", "bedrock:MODEL_ID"),
            ("--budget-ms", "40s", "whole milliseconds"),
            ("--qdrant-url", "localhost:6334", "http://"),
            ("--min-similarity", "50", "from 0 to 1"),
        ] {
            let error = Settings::from_flags([flag, value]).err().unwrap().to_string();
            assert!(error.contains(flag) && error.contains(advice), "{error}");
        }
    }
}
