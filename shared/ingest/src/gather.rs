//! From the operator's files to one book.

use std::path::{Path, PathBuf};

use duocthu_core::formulary::Book;

use crate::assemble::book_of;
use crate::corrections::Corrections;
use crate::text_file::{self, MB};
use crate::{Document, IngestError, Note, SourceFault, endings, files, lists, markdown};

const LARGEST_SOURCE: u64 = 200 * MB;

#[derive(Debug, Default)]
pub struct Sources {
    /// Markdown files, PDFs, and folders of them.
    pub paths: Vec<PathBuf>,
    pub edition: Option<String>,
    pub brand_lists: Vec<PathBuf>,
    pub interactions: Option<PathBuf>,
    pub corrections: Option<PathBuf>,
}

pub struct Gathered {
    pub book: Book,
    pub notes: Vec<Note>,
}

/// The PDF reader of a caller that has none.
pub fn no_pdf(_: &Path) -> Result<Document, SourceFault> {
    Err(SourceFault::NoPdfReader)
}

/// `progress` hears how many files are read, and of how many.
pub fn gather(
    sources: &Sources,
    read_pdf: &mut dyn FnMut(&Path) -> Result<Document, SourceFault>,
    progress: &dyn Fn(usize, usize),
) -> Result<Gathered, IngestError> {
    // The lists are quick to read, so a fault in one shows before the wait.
    let brands = sources.brand_lists.iter().map(|path| lists::read_brands_noting(path));
    let (brands, left_out): (Vec<_>, Vec<_>) = brands.collect::<Result<_, _>>()?;
    let official_list = sources.interactions.as_deref().map(lists::read_interactions).transpose()?;
    let corrections = sources.corrections.as_deref().map(Corrections::read).transpose()?;

    let files = files::list(&sources.paths)?;
    let mut documents = Vec::new();
    for (number, path) in files.iter().enumerate() {
        progress(number, files.len());
        let read = if files::is_pdf(path) { read_pdf(path) } else { read_markdown(path) };
        documents.push(read.map_err(|fault| fault.at(path))?);
    }
    let (Gathered { book, mut notes }, homes) =
        book_of(documents, &|path| sources.paths.iter().any(|named| named == path))?;
    let edition = sources.edition.clone().unwrap_or(book.edition);
    let mut book = Book { edition, brands: brands.concat(), official_list, ..book };
    if let Some((corrections, path)) = corrections.zip(sources.corrections.as_deref()) {
        corrections.apply(&mut book).map_err(|why| SourceFault::Other(why).at(path))?;
    }
    // After the corrections, which may finish or release a last sentence.
    for (monograph, file) in book.monographs.iter_mut().zip(homes) {
        notes.extend(endings::check(monograph).map(|note| Note { file, ..note }));
    }
    notes.extend(left_out.into_iter().flatten());
    Ok(Gathered { book, notes })
}

fn read_markdown(path: &Path) -> Result<Document, SourceFault> {
    Ok(markdown::read(path, &text_file::open(path, LARGEST_SOURCE)?))
}
