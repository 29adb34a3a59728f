//! Finds the monographs whose source was cut short. What was lost may be a maximum.

use duocthu_core::formulary::passages::sentences;
use duocthu_core::formulary::source::{BlockKind, SourceBlock, SourceMonograph};
use duocthu_core::quantity;
use duocthu_core::text::tokenize;
use duocthu_core::vocabulary::Section;

use crate::note::opening;
use crate::{Note, Remark};

/// The sign for what could not be read, which quarantines its sentence. With the sentence taken out instead, an answer
/// would say that the book has no such dose, and show others.
pub const LOST_TEXT: &str = " \u{fffd}";

/// Marks a last sentence that breaks off in a dose, and says so.
pub fn check(monograph: &mut SourceMonograph) -> Option<Note> {
    let title = monograph.title.clone();
    let last = monograph.blocks.last_mut()?;
    let pages = last.places.last().map(|place| place.pages);
    let Some(start) = stump(last) else {
        return (last.section == Section::Dosage).then(|| Remark::EndsInDosing(title).on(pages));
    };
    let remark = Remark::CutShort { title, opening: opening(&last.text[start..]) };
    last.text.push_str(LOST_TEXT);
    let end = last.text.len();
    last.places.iter_mut().rev().take(1).for_each(|place| place.end = end);
    Some(remark.on(pages))
}

/// Where the unfinished sentence starts, unless the operator released it.
fn stump(block: &SourceBlock) -> Option<usize> {
    let is_names = matches!(block.section, Section::Inn | Section::Brands | Section::Atc | Section::Class);
    let is_finished = block.text.trim_end_matches([')', '"', '”', ' ']).ends_with(['.', '!', '?', '…']);
    if block.kind != BlockKind::Paragraph || is_names || is_finished {
        return None;
    }
    let start = sentences(&block.text).pop()?.start;
    let is_released = block.correction.iter().flat_map(|done| &done.released).any(|range| range.end > start);
    let has_dose = quantity::read(&tokenize(&block.text[start..])).iter().any(|amount| amount.unit.is_dose());
    (!is_released && (has_dose || block.section == Section::Dosage)).then_some(start)
}
