//! From the operator's files to one book.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use duocthu_core::formulary::source::SourceMonograph;
use duocthu_core::formulary::{Book, Pages};
use duocthu_core::text::slug;

use crate::corrections::Corrections;
use crate::segment::{opens_with_title, segment};
use crate::{Document, IngestError, Note, Piece, Remark, SourceFault, endings, lists, markdown};

const DEFAULT_EDITION: &str = "Dược thư Quốc gia Việt Nam";
const LARGEST_TEXT_MB: u64 = 200;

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
    let brands = sources.brand_lists.iter().map(|path| lists::read_brands(path)).collect::<Result<Vec<_>, _>>()?;
    let official_list = sources.interactions.as_deref().map(lists::read_interactions).transpose()?;
    let corrections = sources.corrections.as_deref().map(Corrections::read).transpose()?;

    let files = files(&sources.paths)?;
    let mut documents = Vec::new();
    for (number, path) in files.iter().enumerate() {
        progress(number, files.len());
        let read = if is_pdf(path) { read_pdf(path) } else { read_text(path).map(|text| markdown::read(path, &text)) };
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
    Ok(Gathered { book, notes })
}

/// A file that was `named` must hold a monograph. One that only lies in a folder, such as a README, is skipped.
/// Also gives the file of each monograph.
pub(crate) fn book_of(
    documents: Vec<Document>,
    named: &dyn Fn(&Path) -> bool,
) -> Result<(Gathered, Vec<PathBuf>), IngestError> {
    let edition = documents.iter().find_map(|document| document.edition.clone());
    let (mut found, mut notes, mut empty) = (Vec::new(), Vec::new(), None);
    for document in run_together(documents) {
        let (path, whole_book) = (document.path.clone(), document.whole_book);
        let paged = document.pieces.iter().any(|piece| piece.pages().is_some());
        let segmented = segment(document);
        if segmented.monographs.is_empty() {
            if named(&path) {
                return Err(SourceFault::NoMonograph.at(&path));
            }
            notes.push(Note { file: path.clone(), ..Remark::NoMonograph.on(None) });
            empty = empty.or(Some(path));
            continue;
        }
        if !paged {
            return Err(if whole_book { SourceFault::NoPageNumbers } else { SourceFault::NoPages }.at(&path));
        }
        notes.extend(segmented.notes);
        found.extend(segmented.monographs.into_iter().map(|monograph| (monograph, path.clone())));
    }
    if let Some(path) = empty.filter(|_| found.is_empty()) {
        return Err(SourceFault::NoMonograph.at(&path));
    }
    let (monographs, homes): (Vec<_>, Vec<_>) = one_of_each(found, &mut notes).into_iter().unzip();
    let edition = edition.unwrap_or_else(|| DEFAULT_EDITION.to_owned());
    Ok((Gathered { book: Book { edition, monographs, ..Book::default() }, notes }, homes))
}

/// In the order of the book. A file that opens in mid-monograph goes on from the one that ends on the page before.
fn run_together(mut documents: Vec<Document>) -> Vec<Document> {
    let first_page = |document: &Document| document.pieces.iter().find_map(Piece::pages).map(|pages| pages.first);
    documents.sort_by_cached_key(first_page);
    let mut joined: Vec<Document> = Vec::new();
    for document in documents {
        let follows = |before: &Document| {
            let last = before.pieces.last().and_then(Piece::pages).map(|pages| pages.last);
            last.zip(first_page(&document)).is_some_and(|(last, first)| first == last || first == last + 1)
        };
        match joined.last_mut() {
            Some(before)
                if before.whole_book == document.whole_book
                    && follows(before)
                    && !opens_with_title(&document.pieces) =>
            {
                before.pieces.extend(document.pieces);
                before.notes.extend(document.notes);
            }
            _ => joined.push(document),
        }
    }
    joined
}

/// Of two monographs with one title the fuller stays, since overlapping extracts cut one of them short.
fn one_of_each(found: Vec<(SourceMonograph, PathBuf)>, notes: &mut Vec<Note>) -> Vec<(SourceMonograph, PathBuf)> {
    let sections = |of: &SourceMonograph| of.blocks.iter().map(|block| block.section).collect::<BTreeSet<_>>().len();
    let mut kept: Vec<(SourceMonograph, PathBuf)> = Vec::new();
    let mut places: BTreeMap<String, usize> = BTreeMap::new();
    for mut one in found {
        let place = *places.entry(slug(&one.0.title)).or_insert(kept.len());
        let Some(other) = kept.get_mut(place) else {
            kept.push(one);
            continue;
        };
        if sections(&one.0) > sections(&other.0) {
            std::mem::swap(&mut one, other);
        }
        let remark = Remark::Second { title: one.0.title.clone(), kept: other.1.clone() };
        notes.push(Note { file: one.1, ..remark.on(pages_of(&one.0)) });
    }
    kept
}

pub(crate) fn pages_of(monograph: &SourceMonograph) -> Option<Pages> {
    monograph.blocks.iter().flat_map(|block| &block.places).map(|place| place.pages).reduce(Pages::union)
}

fn files(paths: &[PathBuf]) -> Result<Vec<PathBuf>, IngestError> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path).map_err(|fault| fault.at(path))?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, SourceFault> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && !path.is_dir() && ["md", "markdown", "pdf"].iter().any(|extension| has_extension(path, extension))
    });
    files.sort();
    if files.is_empty() { Err(SourceFault::EmptyFolder) } else { Ok(files) }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

fn is_pdf(path: &Path) -> bool {
    let mut start = [0; 5];
    has_extension(path, "pdf")
        || (path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == b"%PDF-")
}

pub(crate) fn read_text(path: &Path) -> Result<String, SourceFault> {
    let mut bytes = Vec::new();
    let limit = LARGEST_TEXT_MB << 20;
    let file = File::open(path)?;
    if file.metadata()?.len() > limit || file.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(SourceFault::TooLarge(LARGEST_TEXT_MB));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') { Err(SourceFault::NotText) } else { Ok(text.into_owned()) }
}

/// Replaces the file in one step, so that a failure leaves the old one whole and a running server keeps its copy.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), IngestError> {
    let write = || -> io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Created as any file is, since a temporary file's own mode would hide the pack from a server's user.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause| IngestError::Unwritable { path: path.to_owned(), cause })
}
