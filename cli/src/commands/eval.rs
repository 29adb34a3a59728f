//! `duocthu eval`.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::Context;
use duocthu_adapters::golden::{self, GoldenSet};
use duocthu_adapters::{Settings, settings, wire};
use duocthu_core::eval::{About, Report, Subject, run_case};
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;

use crate::{Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// Files of cases, or folders of them [default: the built-in golden set]
    cases: Vec<PathBuf>,
    /// Run the built-in set as well as the files
    #[arg(long)]
    built_in: bool,
    /// Test the server or deployment at this address, with its own pack and model
    #[arg(long, value_parser = settings::web_address)]
    url: Option<String>,
    /// The bearer token for --url
    #[arg(long, env = "DUOCTHU_TOKEN", hide_env_values = true)]
    token: Option<String>,
    /// Keep the JSON report in this file, and show the change since the one that is there
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Run only the cases whose id starts with this
    #[arg(long, value_name = "PREFIX")]
    only: Option<String>,
    /// The share of cases that must be right; none may be wrong
    #[arg(long, env = "DUOCTHU_EVAL_MIN_RIGHT", value_name = "SHARE", default_value = "1", value_parser = settings::share)]
    min_right: f64,
    /// How many cases run at once
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u8).range(1..=64))]
    jobs: u8,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let mut cases = GoldenSet::read(args.built_in || args.cases.is_empty(), &args.cases)?.cases;
    if let Some(prefix) = &args.only {
        cases.retain(|case| case.id.starts_with(prefix));
        anyhow::ensure!(!cases.is_empty(), "no case's id starts with `{prefix}`");
    }
    let last = args.report.as_deref().map(last_report).transpose()?.flatten();
    let (subject, about) = match &args.url {
        Some(url) => deployment(url, args.token.as_deref()).await?,
        None => in_process(args.settings, global).await?,
    };

    let bar = ProgressBar::new(cases.len() as u64);
    let results = stream::iter(&cases).map(|case| run_case(case, subject.as_ref())).buffered(args.jobs.into());
    let results = results.inspect(|_| bar.inc(1)).collect().await;
    bar.finish_and_clear();

    let report = Report::new(about, results, args.min_right, last.as_ref());
    // A paid run's scores are shown even if they can't be kept, and kept even if they can't be shown.
    let shown = if global.json { output::json(&report) } else { output::line(&report.to_string()) };
    if let Some(path) = &args.report {
        duocthu_ingest::write_whole(path, &serde_json::to_vec(&report)?)?;
    }
    if report.passed { Ok(shown.map(|()| Outcome::Done)?) } else { Ok(Outcome::CheckFailed) }
}

/// A file that is no report is refused before the run, and so never overwritten.
fn last_report(path: &Path) -> anyhow::Result<Option<Report>> {
    let context = || format!("cannot use {} for the report", path.display());
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Ok(bytes) if bytes.is_empty() => Ok(None),
        read => Ok(Some(Report::read(&read.with_context(context)?).with_context(context)?)),
    }
}

async fn in_process(mut settings: Settings, global: &Global) -> anyhow::Result<(Box<dyn Subject>, About)> {
    // Under a cap, it would test quotes in place of the model.
    settings.daily_model_turns = None;
    let agent = wire(global.formulary()?, &settings).await?;
    let about = golden::about(agent.formulary().source(), settings.model.map(|model| model.to_string()));
    Ok((Box::new(agent), about))
}

#[cfg(feature = "cloud")]
async fn deployment(url: &str, token: Option<&str>) -> anyhow::Result<(Box<dyn Subject>, About)> {
    let (deployment, source) = duocthu_adapters::deployment::Deployment::connect(url, token).await?;
    Ok((Box::new(deployment), golden::about(source, Some(url.into()))))
}

#[cfg(not(feature = "cloud"))]
async fn deployment(_: &str, _: Option<&str>) -> anyhow::Result<(Box<dyn Subject>, About)> {
    anyhow::bail!("--url needs a build with the `cloud` feature")
}
