//! `duocthu review`.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use duocthu_core::clinical::review;
use duocthu_core::formulary::Pages;
use duocthu_core::reply::{Block, BlockKind, Citation};
use duocthu_core::request::{MAX_PRESCRIPTION_CHARS, ReviewRequest};
use duocthu_core::wording;

use crate::{Global, Outcome, output};

/// Room for the longest prescription in any encoding.
const MOST_BYTES: usize = 16 * MAX_PRESCRIPTION_CHARS;

#[derive(clap::Args)]
pub struct Args {
    /// The prescription as text, or - for standard input
    file: PathBuf,
    /// Age, weight, kidneys, allergies and conditions, as in "nữ 70 tuổi, Clcr 25, dị ứng penicillin"
    #[arg(long, value_name = "TEXT")]
    patient: Option<String>,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let prescription = read(&args.file).with_context(|| args.file.display().to_string())?;
    let (review, blocks) =
        review::report(&*global.formulary()?, &ReviewRequest { prescription, patient: args.patient })?;
    if global.json {
        output::json(&review)?;
    } else {
        let sources = review.citations.iter().map(source).chain([review.source.edition.clone()]);
        let parts = blocks.iter().map(paragraph).chain([sources.collect::<Vec<_>>().join("\n")]);
        let text = parts.collect::<Vec<_>>().join("\n\n");
        output::line(&text.replace(|letter: char| letter.is_control() && letter != '\n', " "))?;
    }
    Ok(Outcome::Done)
}

fn read(path: &Path) -> anyhow::Result<String> {
    let source: Box<dyn Read> =
        if path == Path::new("-") { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    ensure!(bytes.len() <= MOST_BYTES, "the prescription is longer than {MAX_PRESCRIPTION_CHARS} characters");
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    ensure!(!malformed && !text.contains('\0'), "it is not text: save the prescription as UTF-8");
    Ok(text.into_owned())
}

fn paragraph(block: &Block) -> String {
    match block.kind {
        BlockKind::Heading => block.title.clone(),
        _ if block.title.is_empty() => block.text.clone(),
        _ => format!("{}:\n{}", block.title, block.text),
    }
}

fn source(citation: &Citation) -> String {
    let pages = citation.printed_page_start.zip(citation.printed_page_end);
    let pages = pages.map(|(first, last)| format!(", {}", wording::pages(Pages { first, last })));
    format!("[{}] {}{}", citation.index, citation.title, pages.unwrap_or_default())
}
