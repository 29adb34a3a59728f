//! Sources to a pack.
//!
//! A reader ([`markdown`], or the PDF crate's) turns a file into a [`Document`]: styled paragraphs and tables that
//! know their pages. `segment` cuts documents into monographs and sections. [`gather`] does both for all the
//! [`Sources`], adds the [`lists`] and the corrections, and hands over the book that a pack is built from.
//! [`report`] says how it went.

mod assemble;
mod corrections;
mod document;
mod endings;
mod error;
mod files;
mod gather;
mod limits;
pub mod lists;
pub mod markdown;
mod note;
pub mod report;
mod segment;
mod styled;
#[cfg(test)]
mod tests;
pub mod text_file;

use std::path::{Path, PathBuf};

pub use document::{Document, Lead, Piece, Table};
use duocthu_core::formulary::{Book, Formulary, pack};
pub use error::{IngestError, SourceFault};
pub use files::write_whole;
pub use gather::{Gathered, Sources, gather, no_pdf};
pub use note::{Note, Remark};
pub use styled::{Spot, Style, Styled};

/// The built-in demo formulary, as Markdown.
pub const DEMO: &str = include_str!("../demo/formulary.md");

pub fn demo_book() -> Result<Book, IngestError> {
    Ok(Book { demo: true, ..book_from_markdown(DEMO)? })
}

pub fn demo() -> Result<Formulary, IngestError> {
    open(&demo_book()?)
}

pub fn open_or_demo(pack: Option<&Path>) -> Result<Formulary, IngestError> {
    pack.map_or_else(demo, |path| Ok(Formulary::open(path)?))
}

/// The text needs pages, as every source does: `<!-- page 1 -->` is enough.
pub fn from_markdown(text: &str) -> Result<Formulary, IngestError> {
    open(&book_from_markdown(text)?)
}

/// Markdown files and folders, with lists, straight to an open formulary.
pub fn from_paths(
    sources: &[PathBuf],
    brand_lists: &[PathBuf],
    interactions: Option<&Path>,
) -> Result<Formulary, IngestError> {
    let sources = Sources {
        paths: sources.to_vec(),
        brand_lists: brand_lists.to_vec(),
        interactions: interactions.map(Path::to_owned),
        ..Sources::default()
    };
    open(&gather(&sources, &mut no_pdf, &|_, _| ())?.book)
}

fn book_from_markdown(text: &str) -> Result<Book, IngestError> {
    Ok(assemble::book_of(vec![markdown::read(Path::new("text"), text)], &|_| true)?.0.book)
}

fn open(book: &Book) -> Result<Formulary, IngestError> {
    Ok(Formulary::from_bytes(pack::build(book, &|| ())?.bytes)?)
}
