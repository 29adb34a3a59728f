//! `duocthu ingest`.

#[cfg_attr(not(feature = "pdf"), path = "no_pdf.rs")]
mod pdf;

use std::path::{Path, PathBuf};

use anyhow::ensure;
use duocthu_core::formulary::{Formulary, PackError, pack};
use duocthu_ingest::report::Report;
use duocthu_ingest::{Gathered, Sources, write_whole};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::{Global, Outcome, output};

#[derive(clap::Args)]
pub struct Args {
    /// Markdown files, PDFs, or folders of them
    #[arg(value_name = "SOURCE", required_unless_present = "demo")]
    sources: Vec<PathBuf>,
    /// Where to write the pack; its report and page images go beside it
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
    /// A TOML file that mends or releases text, drops brands, and adds aliases and notices
    #[arg(long, value_name = "FILE")]
    corrections: Option<PathBuf>,
    /// Skip a PDF's page images and crops, which take most of the time
    #[arg(long)]
    no_images: bool,
    /// Also write every paragraph as it was read, with its pages and box, to PACK.source.json
    #[arg(long)]
    dump: bool,
    /// Write the built-in demo formulary as a pack
    #[arg(long, conflicts_with_all = ["sources", "edition", "brands", "interactions", "corrections"])]
    demo: bool,
}

pub async fn run(args: Args, global: &Global) -> anyhow::Result<Outcome> {
    let Args { sources, out, edition, brands, interactions, corrections, no_images, dump, demo } = args;
    check_replaceable(&out)?;
    let progress = Progress::new()?;
    let mut pdfs = pdf::Reader::default();
    let Gathered { book, notes } = if demo {
        Gathered { book: duocthu_ingest::demo_book()?, notes: Vec::new() }
    } else {
        let sources = Sources { paths: sources, edition, brand_lists: brands, interactions, corrections };
        let mut read_pdf = |path: &Path| pdfs.read(path, &progress.of("Reading pages"));
        duocthu_ingest::gather(&sources, &mut read_pdf, &progress.of("Reading files"))?
    };
    progress.of("Packing monographs")(0, book.monographs.len());
    let built = pack::build(&book, &|| progress.0.inc(1))?;
    let report = Report::new(&book, notes, built.report);

    // Everything that can fail comes before the old pack is replaced.
    let folder = out.with_added_extension("images");
    let rendered = if no_images { None } else { pdfs.render(&book, &report, &out, &progress.of("Drawing pages"))? };
    let page = out.with_added_extension("report.html");
    let images = rendered.as_ref().and(folder.file_name()).map(|name| name.to_string_lossy());
    write_whole(&page, report.page(images.as_deref()).as_bytes())?;
    if dump {
        write_whole(&out.with_added_extension("source.json"), &serde_json::to_vec(&book.monographs)?)?;
    }
    write_whole(&out, &built.bytes)?;
    pdf::replace_images(&folder, rendered)?;
    drop(progress);

    if global.json {
        output::json(&report)?;
    } else {
        output::line(&report.summary())?;
        output::line(&format!("\nPack:   {}\nReport: {}", out.display(), page.display()))?;
        images.iter().try_for_each(|_| output::line(&format!("Images: {}", folder.display())))?;
    }
    Ok(Outcome::Done)
}

/// A slip such as `--out book.pdf` must not destroy a source.
fn check_replaceable(out: &Path) -> anyhow::Result<()> {
    let name = out.display();
    let is_folder = out.is_dir() || out.as_os_str().as_encoded_bytes().ends_with(b"/");
    ensure!(!is_folder, "--out {name} is a folder; name the pack itself, such as book.pack");
    let Ok(old) = out.metadata() else { return Ok(()) };
    let foreign = !old.is_file() || (old.len() > 0 && matches!(Formulary::open(out), Err(PackError::Foreign)));
    ensure!(!foreign, "--out {name} exists and is not a pack, so it is left alone; choose another name");
    Ok(())
}

/// A bar on standard error, shown only in a terminal.
struct Progress(ProgressBar);

impl Progress {
    fn new() -> anyhow::Result<Self> {
        let style = ProgressStyle::with_template("{msg:18} {bar:32} {pos}/{len}")?;
        Ok(Self(ProgressBar::new(0).with_style(style).with_finish(ProgressFinish::AndClear)))
    }

    fn of(&self, stage: &'static str) -> impl Fn(usize, usize) + Sync {
        move |done, all| {
            self.0.update(|state| {
                state.set_len(all as u64);
                state.set_pos(done as u64);
            });
            self.0.set_message(stage);
        }
    }
}
