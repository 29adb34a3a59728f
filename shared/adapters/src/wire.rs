//! Settings to an agent.

use std::sync::Arc;

use duocthu_core::agent::{self, Agent, Ports};
use duocthu_core::conversation::MemoryStore;
use duocthu_core::formulary::Formulary;
use duocthu_core::model::Models;

use crate::telemetry::Telemetry;
use crate::{Services, Settings, SettingsError};

/// Calls no service, so one that is down can't keep the agent from starting.
pub async fn wire(formulary: Arc<Formulary>, settings: &Settings) -> Result<Agent, SettingsError> {
    Services::new(settings).agent(formulary).await
}

impl Services<'_> {
    pub async fn agent(&self, formulary: Arc<Formulary>) -> Result<Agent, SettingsError> {
        let settings = self.settings;
        let telemetry = Telemetry { namespace: settings.metrics.clone(), log_questions: settings.log_questions };
        let memory = || Arc::new(MemoryStore::with_ttl(settings.ttl())) as _;
        let ports = Ports {
            store: self.store().await?.map_or_else(memory, |store| store as _),
            models: self.models().await?,
            search: self.search(&formulary).await?.map(|search| search as _),
            metrics: Some(Arc::new(telemetry)),
        };
        let limits = agent::Settings {
            budget: settings.budget_ms,
            daily_model_turns: settings.daily_model_turns,
            store_timeout: settings.store_timeout_ms,
        };
        Ok(Agent::new(formulary, ports, limits))
    }
}

impl Settings {
    pub async fn models(&self) -> Result<Option<Models>, SettingsError> {
        Services::new(self).models().await
    }
}
