//! The client for each service that the settings name.

use std::sync::Arc;

use aws_config::SdkConfig;
use duocthu_core::formulary::Formulary;
use duocthu_core::model::Models;
use duocthu_core::ports::LanguageModel;
use tokio::sync::OnceCell;

use crate::aws::{self, Signed};
use crate::bedrock::BedrockModel;
use crate::dynamodb::DynamoStore;
use crate::embed::Embedder;
use crate::openai::{OpenAiModel, Server};
use crate::qdrant::{Key, QdrantSearch};
use crate::settings::ModelName;
use crate::{Settings, SettingsError};

/// How Bedrock's cross-region inference profiles begin.
const GEOGRAPHIES: [&str; 9] = ["global", "apac", "us", "us-gov", "eu", "jp", "au", "ca", "in"];

pub struct Services<'a> {
    pub(crate) settings: &'a Settings,
    aws: OnceCell<SdkConfig>,
}

impl<'a> Services<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, aws: OnceCell::new() }
    }

    pub async fn aws(&self) -> &SdkConfig {
        self.aws.get_or_init(aws::config).await
    }

    pub async fn models(&self) -> Result<Option<Models>, SettingsError> {
        let Settings { model, judge_model, judge_vote, .. } = self.settings;
        let Some(name) = model else {
            let alone = SettingsError("DUOCTHU_JUDGE_MODEL needs DUOCTHU_MODEL too".into());
            return if judge_model.is_some() { Err(alone) } else { Ok(None) };
        };
        let writer = self.model(name).await?;
        let judge = match judge_model {
            Some(name) => self.model(name).await?,
            None => Arc::clone(&writer),
        };
        Ok(Some(Models { writer, judge, vote: *judge_vote }))
    }

    async fn model(&self, name: &ModelName) -> Result<Arc<dyn LanguageModel>, SettingsError> {
        let Settings { model_url, model_key, model_options, .. } = self.settings;
        match name {
            ModelName::Bedrock(id) => {
                self.require_in_region(id)?;
                let client = aws_sdk_bedrockruntime::Client::new(self.aws().await);
                Ok(Arc::new(BedrockModel::new(client, id, model_options.clone())))
            }
            ModelName::OpenAi(model) => {
                let url = model_url.as_ref().ok_or_else(|| SettingsError(format!("{name} needs DUOCTHU_MODEL_URL")))?;
                Ok(Arc::new(OpenAiModel::new(Server::new(url, model_key.as_deref()), model, model_options.clone())))
            }
        }
    }

    pub async fn store(&self) -> Result<Option<Arc<DynamoStore>>, SettingsError> {
        let Some(table) = &self.settings.table else { return Ok(None) };
        let store = DynamoStore::new(self.aws().await, table, self.settings.ttl(), self.settings.store_timeout_ms);
        Ok(Some(Arc::new(store)))
    }

    pub async fn search(&self, formulary: &Arc<Formulary>) -> Result<Option<Arc<QdrantSearch>>, SettingsError> {
        let search = &self.settings.search;
        let Some(url) = &search.qdrant_url else { return Ok(None) };
        let key = match (&search.qdrant_key, &search.qdrant_key_secret) {
            (None, Some(secret)) => Key::Secret(Signed::new(self.aws().await), secret.clone()),
            (key, _) => Key::Given(key.clone()),
        };
        Ok(Some(Arc::new(QdrantSearch::new(Arc::clone(formulary), self.embedder().await?, search, url, key))))
    }

    async fn embedder(&self) -> Result<Embedder, SettingsError> {
        let Settings { search, model_url, model_key, .. } = self.settings;
        match &search.embedding_model {
            ModelName::Bedrock(id) if id.contains("cohere.embed") => {
                self.require_in_region(id)?;
                Ok(Embedder::cohere(self.aws().await, id))
            }
            ModelName::Bedrock(id) => {
                Err(SettingsError(format!("on Bedrock, DUOCTHU_EMBEDDING_MODEL must be Cohere Embed, not {id}")))
            }
            ModelName::OpenAi(model) => {
                // The chat server's key goes to no other server.
                let (url, key) = match (&search.embedding_url, model_url) {
                    (Some(url), _) => (url, search.embedding_key.as_ref()),
                    (None, Some(url)) => (url, search.embedding_key.as_ref().or(model_key.as_ref())),
                    (None, None) => return Err(SettingsError(format!("openai:{model} needs DUOCTHU_EMBEDDING_URL"))),
                };
                Ok(Embedder::OpenAi { server: Server::new(url, key.map(String::as_str)), model: model.clone() })
            }
        }
    }

    fn require_in_region(&self, model_id: &str) -> Result<(), SettingsError> {
        if leaves_the_region(model_id) && !self.settings.allow_cross_region {
            return Err(SettingsError(format!(
                "{model_id} may send questions to other regions; \
                 use the plain model id, or set DUOCTHU_ALLOW_CROSS_REGION=true"
            )));
        }
        Ok(())
    }
}

fn leaves_the_region(model_id: &str) -> bool {
    let routed = model_id.contains("inference-profile/") || model_id.contains("prompt-router/");
    routed || model_id.split_once('.').is_some_and(|(first, _)| GEOGRAPHIES.contains(&first))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_plain_model_id_stays_in_its_region() {
        assert!(!leaves_the_region("anthropic.claude-sonnet-5"));
        assert!(!leaves_the_region("zai.glm-4.7"));
        assert!(leaves_the_region("apac.anthropic.claude-sonnet-5"));
        assert!(leaves_the_region("arn:aws:bedrock:ap-southeast-1:123456789012:application-inference-profile/a1"));
    }
}
