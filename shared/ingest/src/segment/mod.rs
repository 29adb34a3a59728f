//! Cuts a document into monographs, whichever reader it came from.
//!
//! `headings` finds all that could be a section heading, `titles` what could be a title, `spans` where monographs
//! begin and end, and `sections` which headings to believe. `joins` mends broken paragraphs, `formulas` finds those
//! that lost their shape, and `tables` reads tables by row.

mod formulas;
mod headings;
mod joins;
mod sections;
mod spans;
mod tables;
mod titles;

use std::collections::BTreeSet;

use duocthu_core::formulary::Pages;
use duocthu_core::formulary::source::SourceMonograph;
use duocthu_core::vocabulary::Section;
use headings::Line;
pub(crate) use headings::could_be_heading;
pub(crate) use titles::opens_with_title;

use crate::limits::is_oversized;
use crate::note::opening;
use crate::{Document, Note, Remark};

/// A general chapter or an appendix may use a heading or two of a monograph's.
const FEWEST_SECTIONS_IN_BOOK: usize = 3;

pub struct Segmented {
    pub monographs: Vec<SourceMonograph>,
    pub notes: Vec<Note>,
}

pub fn segment(document: Document) -> Segmented {
    let Document { path, pieces, mut notes, whole_book, .. } = document;
    let lines: Vec<Line> = pieces.into_iter().flat_map(headings::split).collect();
    let mut monographs = Vec::new();
    let mut done = 0;
    // The general chapters come before the first monograph, which has its international name as all do.
    let first_named = lines.iter().position(|line| line.cue.is_some_and(|cue| cue.section == Section::Inn));
    for span in spans::find(&lines, whole_book, &mut notes) {
        notes.extend(skipped(&lines[done..span.start]));
        done = span.body.end;
        let blocks = sections::blocks(&span, &lines, &mut notes);
        let sections: BTreeSet<_> = blocks.iter().map(|block| block.section).collect();
        let in_book = whole_book || first_named.is_some_and(|line| span.body.end <= line);
        if sections.len() < if in_book { FEWEST_SECTIONS_IN_BOOK } else { 1 } {
            notes.push(Remark::NotAMonograph(span.title).on(lines[span.start].piece.pages()));
            continue;
        }
        if is_oversized(&blocks) {
            notes.push(Remark::Oversized(span.title).on(lines[span.start].piece.pages()));
            continue;
        }
        if blocks.iter().any(|block| block.places.is_empty()) {
            notes.push(Remark::Unpaged(span.title.clone()).on(None));
        }
        monographs.push(SourceMonograph { title: span.title, blocks });
    }
    notes.extend(skipped(&lines[done..]));
    notes.iter_mut().for_each(|note| note.file.clone_from(&path));
    Segmented { monographs, notes }
}

fn skipped(lines: &[Line]) -> Option<Note> {
    let (first, _) = lines.iter().find_map(Line::text)?;
    let paragraphs = lines.iter().filter_map(Line::text).count();
    let pages = lines.iter().filter_map(|line| line.piece.pages()).reduce(Pages::union);
    Some(Note { pages, ..Remark::Outside { paragraphs, opening: opening(first.as_str()) }.about(first) })
}
