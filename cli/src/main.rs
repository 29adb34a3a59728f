//! The `duocthu` command line.

mod commands;
mod output;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Answers questions from the Vietnamese national drug formulary, and cites the printed page.
#[derive(Parser)]
#[command(name = "duocthu", version)]
struct Cli {
    #[command(flatten)]
    global: Global,
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Args)]
pub struct Global {
    /// The pack to answer from [default: the built-in demo formulary]
    #[arg(long, global = true, env = "DUOCTHU_PACK", value_name = "PATH")]
    pub pack: Option<PathBuf>,
    /// Print one JSON value for each result, and nothing else, on standard output
    #[arg(long, global = true)]
    pub json: bool,
}

impl Global {
    pub fn formulary(&self) -> anyhow::Result<std::sync::Arc<duocthu_core::formulary::Formulary>> {
        Ok(duocthu_ingest::open_or_demo(self.pack.as_deref())?.into())
    }
}

#[derive(Subcommand)]
enum Command {
    /// Review a prescription
    Review(commands::review::Args),
    /// Build a pack from Markdown files, folders or PDFs
    Ingest(commands::ingest::Args),
    /// Embed the pack's passages into Qdrant
    Index(commands::index::Args),
    /// Check statements against the pack
    Verify(commands::verify::Args),
    /// Run a golden set, in process or against a deployment
    Eval(commands::eval::Args),
    /// Try each configured service, and say how to mend what is wrong
    Doctor(commands::doctor::Args),
}

pub enum Outcome {
    Done,
    CheckFailed,
}

async fn run(Cli { global, command }: Cli) -> anyhow::Result<Outcome> {
    match command {
        Command::Review(args) => commands::review::run(args, &global).await,
        Command::Ingest(args) => commands::ingest::run(args, &global).await,
        Command::Index(args) => commands::index::run(args, &global).await,
        Command::Verify(args) => commands::verify::run(args, &global).await,
        Command::Eval(args) => commands::eval::run(args, &global).await,
        Command::Doctor(args) => commands::doctor::run(args, &global).await,
    }
}

#[tokio::main]
async fn main() -> ExitCode {
    match run(Cli::parse()).await {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(&format!("duocthu: {error:#}"));
            ExitCode::from(2)
        }
    }
}
