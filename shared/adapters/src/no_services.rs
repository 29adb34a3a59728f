//! A build without the `cloud` feature refuses every setting that names a service.

use std::sync::Arc;

use duocthu_core::formulary::Formulary;
use duocthu_core::model::Models;
use duocthu_core::ports::{ConversationStore, SemanticSearch};

use crate::{Settings, SettingsError};

pub struct Services<'a> {
    pub(crate) settings: &'a Settings,
}

impl<'a> Services<'a> {
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings }
    }

    pub async fn models(&self) -> Result<Option<Models>, SettingsError> {
        refuse("DUOCTHU_MODEL", self.settings.model.is_some())
    }

    pub async fn store(&self) -> Result<Option<Arc<dyn ConversationStore>>, SettingsError> {
        refuse("DUOCTHU_TABLE", self.settings.table.is_some())
    }

    pub async fn search(&self, _: &Arc<Formulary>) -> Result<Option<Arc<dyn SemanticSearch>>, SettingsError> {
        refuse("DUOCTHU_QDRANT_URL", self.settings.search.qdrant_url.is_some())
    }
}

fn refuse<T>(setting: &str, is_set: bool) -> Result<Option<T>, SettingsError> {
    if is_set {
        return Err(SettingsError(format!("{setting} needs a build with the `cloud` feature")));
    }
    Ok(None)
}
