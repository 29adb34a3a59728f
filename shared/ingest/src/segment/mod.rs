//! Cuts a document into monographs, whichever reader it came from.
//!
//! [`headings`] finds all that could be a section heading, [`titles`] where monographs begin and end, and
//! [`sections`] which headings to believe. [`joins`] mends broken paragraphs, and [`tables`] reads tables by row.

mod headings;
mod joins;
mod sections;
mod tables;
mod titles;

use duocthu_core::formulary::Pages;
use duocthu_core::formulary::source::SourceMonograph;
use headings::Line;
pub use titles::opens_with_title;

use crate::{Document, Note, NoteKind, Piece};

pub struct Segmented {
    pub monographs: Vec<SourceMonograph>,
    pub notes: Vec<Note>,
}

pub fn segment(document: Document) -> Segmented {
    let Document { path, pieces, mut notes, whole_book, .. } = document;
    let lines: Vec<Line> = pieces.into_iter().flat_map(headings::split).collect();
    let mut monographs = Vec::new();
    let mut done = 0;
    for span in titles::find(&lines, whole_book, &mut notes) {
        notes.extend(skipped(&lines[done..span.start]));
        done = span.body.end;
        let blocks = sections::blocks(&span, &lines, &mut notes);
        if blocks.is_empty() {
            let note = Note::new(NoteKind::Skipped, format!("\"{}\" has no text under its headings", span.title));
            notes.push(Note { pages: lines[span.start].piece.pages(), ..note });
        } else {
            monographs.push(SourceMonograph { title: span.title, blocks });
        }
    }
    notes.extend(skipped(&lines[done..]));
    notes.iter_mut().for_each(|note| note.file.clone_from(&path));
    Segmented { monographs, notes }
}

fn skipped(lines: &[Line]) -> Option<Note> {
    lines.first()?;
    let opening = lines.iter().find_map(|line| match &line.piece {
        Piece::Text(text, _) => Some(text),
        _ => None,
    });
    let words: String = opening.map(|text| text.as_str().chars().take(60).collect()).unwrap_or_default();
    let message = format!("{} paragraphs outside any monograph's sections, from \"{words}\"", lines.len());
    Some(Note {
        pages: lines.iter().filter_map(|line| line.piece.pages()).reduce(Pages::union),
        origin: opening.and_then(|text| text.origin().cloned()),
        ..Note::new(NoteKind::Skipped, message)
    })
}
