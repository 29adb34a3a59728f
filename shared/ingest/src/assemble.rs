//! Puts the documents of all the sources together, as one book with one monograph for each title.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use duocthu_core::formulary::source::SourceMonograph;
use duocthu_core::formulary::{Book, Pages};
use duocthu_core::text::slug;

use crate::segment::{opens_with_title, segment};
use crate::{Document, Gathered, IngestError, Note, Piece, Remark, SourceFault};

const DEFAULT_EDITION: &str = "Dược thư Quốc gia Việt Nam";

/// A file that was `named` must hold a monograph. One that only lies in a folder, such as a README, is skipped.
/// Also gives the file of each monograph.
pub fn book_of(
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
            if let Some(note) = segmented.notes.iter().find(|note| matches!(note.remark, Remark::Oversized(_))) {
                return Err(SourceFault::Other(note.remark.to_string()).at(&path));
            }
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

pub fn pages_of(monograph: &SourceMonograph) -> Option<Pages> {
    monograph.blocks.iter().flat_map(|block| &block.places).map(|place| place.pages).reduce(Pages::union)
}
