//! `duocthu index`.

#[derive(clap::Args)]
pub struct Args {}

pub async fn run(_args: Args, _global: &crate::Global) -> anyhow::Result<crate::Outcome> {
    anyhow::bail!("`index` is not built yet")
}
