//! Reads PDFs for an ingest, and puts their images beside the pack.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use duocthu_core::formulary::Book;
use duocthu_ingest::report::Report;
use duocthu_ingest::{Document, SourceFault};
use duocthu_pdf::{Progress, Shelf};

#[derive(Default)]
pub struct Reader(Shelf);

/// A folder of new images, which is removed unless it takes the old one's place.
pub struct Rendered(PathBuf);

impl Drop for Rendered {
    fn drop(&mut self) {
        // It is gone already if all went well, and otherwise the first error is the one to report.
        let _ = fs::remove_dir_all(&self.0);
    }
}

impl Reader {
    pub fn read(&mut self, path: &Path, progress: Progress) -> Result<Document, SourceFault> {
        self.0.read(path, progress).map_err(|error| SourceFault::Other(error.to_string()))
    }

    /// Every page that can be cited, and every crop. Nothing, if no text came from a PDF.
    pub fn render(
        &self,
        book: &Book,
        report: &Report,
        pack: &Path,
        progress: Progress,
    ) -> anyhow::Result<Option<Rendered>> {
        let places = book.monographs.iter().flat_map(|monograph| &monograph.blocks).flat_map(|block| &block.places);
        let pages: BTreeSet<u32> = places.filter_map(|place| Some(place.origin.as_ref()?.physical_page)).collect();
        if pages.is_empty() {
            return Ok(None);
        }
        let folder = pack.with_added_extension("images.partial");
        // An ingest that was stopped leaves this folder behind.
        drop(Rendered(folder.clone()));
        let rendered = Rendered(folder);
        self.0.render(&Vec::from_iter(pages), &report.crops(), &rendered.0, progress)?;
        Ok(Some(rendered))
    }
}

/// The images of the pack before must go even when there are no new ones, or a citation could show the wrong page.
pub fn replace_images(folder: &Path, rendered: Option<Rendered>) -> anyhow::Result<()> {
    let replace = || {
        for part in ["pages", "crops"] {
            if folder.join(part).exists() {
                fs::remove_dir_all(folder.join(part))?;
            }
            if let Some(Rendered(new)) = &rendered {
                fs::create_dir_all(folder)?;
                fs::rename(new.join(part), folder.join(part))?;
            }
        }
        std::io::Result::Ok(())
    };
    replace().with_context(|| format!("the pack is written, but its images cannot be put in {}", folder.display()))
}
