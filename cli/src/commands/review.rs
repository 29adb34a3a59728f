//! `duocthu review`.

use std::path::PathBuf;

use duocthu_core::clinical::review;
use duocthu_core::formulary::Pages;
use duocthu_core::reply::{Block, BlockKind, Citation};
use duocthu_core::request::{MAX_PRESCRIPTION_CHARS, ReviewRequest};
use duocthu_core::wording;

use crate::{Global, Outcome, input, output, terminal};

/// Room for the longest prescription in any encoding.
const MOST_BYTES: u64 = 16 * MAX_PRESCRIPTION_CHARS as u64;

#[derive(clap::Args)]
pub struct Args {
    /// The prescription as text, or - for standard input
    file: PathBuf,
    /// Age, weight, kidneys, allergies and conditions, as in "nữ 70 tuổi, Clcr 25, dị ứng penicillin"
    #[arg(long, value_name = "TEXT")]
    patient: Option<String>,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let prescription = input::whole(&args.file, MOST_BYTES)?;
    let (review, mut blocks) =
        review::report(&*global.formulary()?, &ReviewRequest { prescription, patient: args.patient })?;
    if global.json {
        output::json(&review)?;
    } else {
        let sources = review.citations.iter().map(source).chain([review.source.edition.clone()]);
        let text = sources.collect::<Vec<_>>().join("\n");
        blocks.push(Block {
            kind: BlockKind::Source,
            title: wording::lookup::SOURCE.into(),
            text,
            citations: Vec::new(),
        });
        terminal::show_blocks(&blocks)?;
    }
    Ok(Outcome::Done)
}

fn source(citation: &Citation) -> String {
    let pages = citation.printed_page_start.zip(citation.printed_page_end);
    let pages = pages.map(|(first, last)| format!(", {}", wording::pages(Pages { first, last })));
    format!("[{}] {}{}", citation.index, citation.title, pages.unwrap_or_default())
}
