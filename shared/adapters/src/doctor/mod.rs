//! Tries each configured service as a turn would use it, and says how to mend what fails.

#[cfg(feature = "cloud")]
mod cloud;
mod settings;

use std::sync::Arc;

use duocthu_core::formulary::{Formulary, PackError};
use serde::Serialize;
pub use settings::unknown_variables;

use crate::{Services, Settings};

#[derive(Debug, Serialize)]
pub struct Check {
    pub service: &'static str,
    pub status: Health,
    pub detail: String,
    pub mend: Option<&'static str>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Ok,
    /// Not configured.
    Off,
    Warning,
    Failed,
}

impl Check {
    fn ok(service: &'static str, detail: String) -> Self {
        Self { service, status: Health::Ok, detail, mend: None }
    }

    pub fn failed(service: &'static str, cause: impl ToString, mend: &'static str) -> Self {
        Self { service, status: Health::Failed, detail: cause.to_string(), mend: Some(mend) }
    }

    pub fn warning(service: &'static str, detail: impl ToString, mend: &'static str) -> Self {
        Self { status: Health::Warning, ..Self::failed(service, detail, mend) }
    }
}

/// A pack that won't open is a finding too, and the services that don't need it are still tried.
pub async fn examine(formulary: Result<Arc<Formulary>, String>, settings: &Settings) -> Vec<Check> {
    let read = formulary.as_ref().map_err(String::clone).and_then(|open| pack(open).map_err(|error| error.to_string()));
    let mend = "Check --pack or DUOCTHU_PACK, or build the pack again with `duocthu ingest`";
    let mut checks = vec![read.unwrap_or_else(|cause| Check::failed("pack", cause, mend))];
    checks.extend(settings::doubts(settings));
    let services = Services::new(settings);
    #[cfg(feature = "cloud")]
    checks.extend(cloud::examine(&services, formulary.ok()).await);
    #[cfg(not(feature = "cloud"))]
    if let Ok(formulary) = formulary {
        let refusal = services.agent(formulary).await.err();
        checks.extend(refusal.map(|error| Check::failed("settings", error, "Build with the default features")));
    }
    checks
}

/// Reads it all, since a server checks a block only when a question needs it.
fn pack(formulary: &Formulary) -> Result<Check, PackError> {
    formulary.check_every_block()?;
    formulary.book()?;
    for id in formulary.ids()? {
        formulary.monograph(&id)?;
    }
    formulary.complete("a", 1)?;
    formulary.official_list()?;
    let source = formulary.source();
    let detail = format!("{}: {} monographs, pack {}", source.edition, formulary.len(), source.pack);
    Ok(if formulary.was_rebuilt() {
        Check::warning("pack", detail, "Another release built it, so every start is slow: run `duocthu ingest` again")
    } else if source.demo {
        Check::warning("pack", detail, "The demo is not for clinical use: name a real pack in DUOCTHU_PACK")
    } else {
        Check::ok("pack", detail)
    })
}
