//! `duocthu doctor`.

use clap::CommandFactory;
use console::style;
use duocthu_adapters::Settings;
use duocthu_adapters::doctor::{Check, Health, examine, unknown_variables};

use crate::{Cli, Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let mut checks = examine(global.formulary().map_err(|error| format!("{error:#}")), &args.settings).await;
    let set = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    checks.extend(unknown_variables(&Cli::command(), set));
    for check in &checks {
        if global.json { output::json(check)? } else { output::line(&shown(check))? }
    }
    Ok(if checks.iter().any(|check| check.status == Health::Failed) { Outcome::CheckFailed } else { Outcome::Done })
}

fn shown(Check { service, status, detail, mend }: &Check) -> String {
    let status = match status {
        Health::Ok => style("ok     ").green(),
        Health::Off => style("off    ").dim(),
        Health::Warning => style("warning").yellow(),
        Health::Failed => style("FAILED ").red(),
    };
    let mend = mend.map(|mend| format!("\n{:19}{mend}.", "")).unwrap_or_default();
    format!("{status} {service:10} {detail}{mend}")
}
