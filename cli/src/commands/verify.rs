//! `duocthu verify`.

use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, ensure};
use duocthu_adapters::Settings;
use duocthu_core::answer::verify::{Statement, Verdict};
use duocthu_core::eval::read_records;
use duocthu_core::model::Session;
use futures_util::{StreamExt, stream};
use serde::Serialize;
use serde_json::Value;

use crate::{Global, Outcome, input, output};

const MOST_BYTES: u64 = 16 << 20;
const JUDGED_AT_ONCE: usize = 4;
const PROSE_NOT_JUDGED: &str = "No model is set, so prose was not judged. Code compares figures, names, negations and \
    some opposites; a false statement in the book's own words can pass. Read the page, or set --model.";

#[derive(clap::Args)]
pub struct Args {
    /// JSON Lines of {"id", "drug", "section", "claim"}, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Line<'a> {
    id: &'a Value,
    #[serde(flatten)]
    verdict: &'a Verdict,
    /// False with no model set: then nothing has read the statement's prose for its meaning.
    with_judge: bool,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let statements = parse(&input::whole(&args.file, MOST_BYTES)?).with_context(|| args.file.display().to_string())?;
    let (formulary, models) = (global.formulary()?, args.settings.models().await?);
    let (mut supported, with_judge) = (0, models.is_some());
    let checks = stream::iter(&statements).map(async |(id, statement)| {
        let deadline = Instant::now() + args.settings.budget_ms;
        let session = models.as_ref().map(|models| Session::new(models, deadline, &|_| ()));
        let verdict = statement.verify(&formulary, session.as_ref()).await;
        (id, verdict, session.map(|session| session.trace().faults).unwrap_or_default())
    });
    let mut checks = checks.buffered(JUDGED_AT_ONCE);
    while let Some((id, verdict, faults)) = checks.next().await {
        let verdict = verdict?;
        supported += usize::from(verdict.supported);
        if global.json {
            output::json(&Line { id, verdict: &verdict, with_judge })?;
        } else {
            output::line(&describe(id, &verdict, with_judge))?;
        }
        faults.iter().for_each(|fault| output::note(fault));
    }
    let by = if with_judge { "code and the judge" } else { "code alone" };
    output::note(&format!("{supported} of {} supported, checked by {by}", statements.len()));
    if !with_judge {
        output::note(PROSE_NOT_JUDGED);
    }
    Ok(if supported == statements.len() { Outcome::Done } else { Outcome::CheckFailed })
}

fn describe(id: &Value, verdict: &Verdict, with_judge: bool) -> String {
    let id = id.as_str().map_or_else(|| id.to_string(), |id| id.replace(char::is_control, " "));
    match verdict.supported {
        true if with_judge => format!("supported  {id}"),
        true => format!("supported  {id} (by code; prose not judged)"),
        false => format!("REFUSED    {id}: {} ({})", verdict.detail, verdict.reason.key()),
    }
}

/// Every statement is read before any is checked. One without an id gets its number.
fn parse(text: &str) -> anyhow::Result<Vec<(Value, Statement)>> {
    let mut number = 0;
    let statements = read_records(text, |item| {
        number += 1;
        let statement = statement(&item).map_err(|error| error.to_string())?;
        Ok((item.get("id").cloned().unwrap_or(number.into()), statement))
    })?;
    ensure!(!statements.is_empty(), "it holds no statement");
    Ok(statements)
}

fn statement(item: &Value) -> anyhow::Result<Statement> {
    let field = |name: &str| item[name].as_str().map(str::trim).with_context(|| format!("\"{name}\" must be text"));
    let (drug, section, claim) = (field("drug")?, field("section")?, field("claim")?);
    Ok(Statement { drug: drug.to_owned(), section: input::section(section)?, claim: claim.to_owned() })
}
