//! `duocthu ingest`.

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_args: Args, _global: &crate::Global) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`ingest` is not built yet")
}
