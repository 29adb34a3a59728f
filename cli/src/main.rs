//! The `duocthu` command line.

mod commands;
mod input;
mod output;
mod stop;
mod terminal;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use duocthu_adapters::settings::ignoring_empty_variables;
use duocthu_adapters::telemetry;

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
    #[arg(id = "print_json", long = "json", global = true)]
    pub json: bool,
}

impl Global {
    pub fn formulary(&self) -> anyhow::Result<std::sync::Arc<duocthu_core::formulary::Formulary>> {
        Ok(duocthu_ingest::open_or_demo(self.pack.as_deref())?.into())
    }
}

#[derive(Subcommand)]
enum Command {
    /// Serve the web page and the HTTP API
    Serve(commands::serve::Args),
    /// Answer one question
    Ask(commands::ask::Args),
    /// Hold a conversation, one turn for each line of standard input
    Chat(commands::chat::Args),
    /// Suggest drug names
    Complete(commands::complete::Args),
    /// Print a monograph, or one of its sections
    Show(commands::show::Args),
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
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

pub enum Outcome {
    Done,
    CheckFailed,
}

async fn run(Cli { global, command }: Cli) -> anyhow::Result<Outcome> {
    match command {
        Command::Serve(_) => telemetry::log_to_stderr(),
        _ => telemetry::faults_to_stderr(),
    }
    match command {
        Command::Serve(args) => commands::serve::run(args, &global).await,
        Command::Ask(args) => commands::ask::run(args, &global).await,
        Command::Chat(args) => commands::chat::run(args, &global).await,
        Command::Complete(args) => commands::complete::run(&args, &global),
        Command::Show(args) => commands::show::run(&args, &global),
        Command::Review(args) => commands::review::run(args, &global).await,
        Command::Ingest(args) => commands::ingest::run(args, &global).await,
        Command::Index(args) => commands::index::run(args, &global).await,
        Command::Verify(args) => commands::verify::run(args, &global).await,
        Command::Eval(args) => commands::eval::run(args, &global).await,
        Command::Doctor(args) => commands::doctor::run(args, &global).await,
        Command::Completions { shell } => completions(shell),
    }
}

fn completions(shell: clap_complete::Shell) -> anyhow::Result<Outcome> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "duocthu", &mut script);
    output::line(&String::from_utf8(script)?)?;
    Ok(Outcome::Done)
}

#[tokio::main]
async fn main() -> ExitCode {
    let cli = Cli::from_arg_matches(&ignoring_empty_variables(Cli::command()).get_matches());
    match run(cli.unwrap_or_else(|error| error.exit())).await {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::CheckFailed) => ExitCode::from(1),
        Err(error) if output::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            output::note(&format!("duocthu: {error:#}"));
            ExitCode::from(2)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_flags_clash() {
        Cli::command().debug_assert();
    }
}
