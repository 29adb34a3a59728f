//! `duocthu index`.

use duocthu_adapters::Settings;

use crate::{Global, Outcome};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
}

#[cfg(feature = "cloud")]
pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    use anyhow::{Context, anyhow};
    use indicatif::{ProgressBar, ProgressStyle};

    use crate::output;

    let search = duocthu_adapters::Services::new(&args.settings).search(&global.formulary()?).await?;
    let search = search.context("say where Qdrant is, with --qdrant-url or DUOCTHU_QDRANT_URL")?;
    let bar = ProgressBar::no_length().with_style(ProgressStyle::with_template("{wide_bar} {pos}/{len}, {eta} left")?);
    let progress = |done: usize, all: usize| {
        bar.set_length(all as u64);
        bar.set_position(done as u64);
        if bar.is_hidden() {
            output::note(&format!("{done} of {all} points"));
        }
    };
    let indexed = search.index(&progress).await;
    bar.finish_and_clear();
    let indexed = indexed.map_err(|error| anyhow!("{}\nWhat was embedded is kept: run it again to go on.", error.0))?;
    if global.json {
        output::json(&indexed)?;
    } else {
        let duocthu_adapters::qdrant::Indexed { alias, collection, points, embedded, replaced } = indexed;
        let replaced = replaced.map(|old| format!(" {old} is deleted.")).unwrap_or_default();
        output::line(&format!(
            "{alias} now leads to {collection}: {points} points, {embedded} of them new.{replaced}"
        ))?;
    }
    Ok(Outcome::Done)
}

#[cfg(not(feature = "cloud"))]
pub async fn run(_: Args, _: &Global) -> anyhow::Result<Outcome> {
    anyhow::bail!("`index` needs a build with the `cloud` feature")
}
