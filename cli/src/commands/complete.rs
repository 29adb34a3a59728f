//! `duocthu complete`.

use duocthu_api::MAX_SUGGESTIONS;
use duocthu_core::formulary::NameKind;

use crate::{Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// The start of a generic or brand name
    prefix: String,
    /// The most suggestions
    #[arg(short, default_value_t = 8, value_parser = clap::value_parser!(u64).range(1..=MAX_SUGGESTIONS as u64))]
    k: u64,
}

pub fn run(args: &Args, global: &Global) -> anyhow::Result<Outcome> {
    let suggestions = global.formulary()?.complete(&args.prefix, usize::try_from(args.k)?)?;
    if global.json {
        output::json(&serde_json::json!({ "suggestions": suggestions }))?;
        return Ok(Outcome::Done);
    }
    for suggestion in suggestions {
        output::line(&match suggestion.kind {
            NameKind::Generic => suggestion.label,
            NameKind::Brand => format!("{} ({})", suggestion.label, suggestion.drug_id),
        })?;
    }
    Ok(Outcome::Done)
}
