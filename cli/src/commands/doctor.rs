//! `duocthu doctor`.

use std::path::Path;

use clap::CommandFactory;
use console::style;
use duocthu_adapters::Settings;
use duocthu_adapters::doctor::{Check, Health, examine, unknown_variables};
use duocthu_api::ImageFolder;
use duocthu_core::formulary::Formulary;

use super::serve::Address;
use crate::{Cli, Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    address: Address,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let formulary = global.formulary().map_err(|error| format!("{error:#}"));
    let mut checks = examine(formulary.clone(), &args.settings).await;
    checks.extend(formulary.ok().zip(global.pack.as_deref()).and_then(|(formulary, pack)| images(&formulary, pack)));
    checks.extend(address(&args.address).await);
    let set = std::env::vars_os().map(|(name, _)| name.to_string_lossy().into_owned());
    checks.extend(unknown_variables(&Cli::command(), set));
    for check in &checks {
        if global.json { output::json(check)? } else { output::line(&shown(check))? }
    }
    Ok(if checks.iter().any(|check| check.status == Health::Failed) { Outcome::CheckFailed } else { Outcome::Done })
}

/// A pack is easily copied without the folder beside it.
fn images(formulary: &Formulary, pack: &Path) -> Option<Check> {
    let (folder, book) = (ImageFolder::beside(pack), formulary.book().ok()?);
    let mut places = book.monographs.iter().flat_map(|monograph| &monograph.blocks).flat_map(|block| &block.places);
    (!folder.path().is_dir() && places.any(|place| place.origin.is_some())).then(|| {
        let detail = format!("there is no {}, so `serve` can show no printed page", folder.path().display());
        Check::warning("images", detail, "Copy that folder with the pack, or ingest without --no-images")
    })
}

/// It does not listen, since the server may be running.
async fn address(Address { host, port }: &Address) -> Option<Check> {
    match tokio::net::lookup_host((host.as_str(), *port)).await {
        Ok(mut found) => found.any(|address| !address.ip().is_loopback()).then(|| {
            let detail = format!("other machines can reach {host}, and `serve` signs nobody in");
            Check::warning("address", detail, "Keep it on 127.0.0.1, behind a proxy that does: see docs/server.md")
        }),
        Err(error) => {
            let mend = "Set DUOCTHU_HOST to an address alone, such as 127.0.0.1";
            Some(Check::failed("address", format!("{host}: {error}"), mend))
        }
    }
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
