//! `duocthu ingest`.

use std::path::PathBuf;

use duocthu_core::formulary::pack;
use duocthu_ingest::{Gathered, Sources};

use crate::{Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// Markdown files, PDFs, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present = "demo")]
    sources: Vec<PathBuf>,
    /// Where to write the pack
    #[arg(long, value_name = "PACK")]
    out: PathBuf,
    /// The edition that replies name
    #[arg(long, value_name = "TEXT")]
    edition: Option<String>,
    /// A list of brands or a product registry; may be repeated
    #[arg(long, value_name = "CSV")]
    brands: Vec<PathBuf>,
    /// An official list of interactions
    #[arg(long, value_name = "CSV")]
    interactions: Option<PathBuf>,
    /// Write the built-in demo formulary as a pack
    #[arg(long, conflicts_with_all = ["sources", "edition", "brands", "interactions"])]
    demo: bool,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let sources = Sources {
        paths: args.sources,
        edition: args.edition,
        brand_lists: args.brands,
        interactions: args.interactions,
    };
    let Gathered { book, notes } = match args.demo {
        true => Gathered { book: duocthu_ingest::demo_book()?, notes: Vec::new() },
        false => duocthu_ingest::gather(&sources, &mut duocthu_ingest::no_pdf, &|_, _| ())?,
    };
    let built = pack::build(&book, &|| ())?;
    duocthu_ingest::write_whole(&args.out, &built.bytes)?;
    let (monographs, passages) = (built.report.monographs, built.report.passages);
    if global.json {
        output::json(&serde_json::json!({"monographs": monographs, "passages": passages, "notes": notes}))?;
    } else {
        output::line(&format!("{monographs} monographs and {passages} passages in {}", args.out.display()))?;
        notes.iter().try_for_each(|note| output::line(&format!("{}: {}", note.file.display(), note.message)))?;
    }
    Ok(Outcome::Done)
}
