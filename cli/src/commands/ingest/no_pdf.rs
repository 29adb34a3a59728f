//! Takes the place of the PDF reader in a build without it.

use std::path::Path;

use duocthu_core::formulary::Book;
use duocthu_ingest::report::Report;
use duocthu_ingest::{Document, SourceFault};

type Progress<'a> = &'a dyn Fn(usize, usize);

#[derive(Default)]
pub struct Reader {}

pub enum Rendered {}

impl Reader {
    pub fn read(&mut self, path: &Path, _: Progress) -> Result<Document, SourceFault> {
        duocthu_ingest::no_pdf(path)
    }

    pub fn render(&self, _: &Book, _: &Report, _: &Path, _: Progress) -> anyhow::Result<Option<Rendered>> {
        Ok(None)
    }
}

/// A pack without a PDF's text points at no image.
pub fn replace_images(_: &Path, _: Option<Rendered>) -> anyhow::Result<()> {
    Ok(())
}
