//! Finds what could be a section heading: marked, bold, misspelt, or run into a paragraph.

use std::sync::LazyLock;

use duocthu_core::text::fold;
use duocthu_core::vocabulary::Section;

use super::titles::is_capitals;
use crate::{Lead, Piece, Styled};

const LONGEST_HEADING_WORDS: usize = 8;

/// Each heading's letters, unaccented.
static HEADINGS: LazyLock<Vec<(String, Section)>> = LazyLock::new(|| {
    Section::ALL
        .iter()
        .flat_map(|&section| section.headings().map(move |heading| (letters(heading), section)))
        .collect()
});

/// A piece, cut so that a heading can only be at its start.
pub struct Line {
    pub piece: Piece,
    pub cue: Option<Cue>,
}

#[derive(Debug, Clone, Copy)]
pub struct Cue {
    pub section: Section,
    /// The bytes of the heading, with its colon.
    pub length: usize,
    /// Set as the book sets its headings. The same words in plain or italic type may be a mere label.
    pub strong: bool,
}

impl Line {
    pub fn text(&self) -> Option<(&Styled, Lead)> {
        match &self.piece {
            Piece::Text(text, lead) => Some((text, *lead)),
            _ => None,
        }
    }
}

pub fn split(piece: Piece) -> Vec<Line> {
    let Piece::Text(text, lead) = &piece else { return vec![Line { piece, cue: None }] };
    let bold = text.stretches(|style| style.bold);
    let stops = text.as_str().match_indices(". ").map(|(at, _)| at + 2);
    let mut starts: Vec<usize> = [0].into_iter().chain(stops).chain(bold.iter().map(|run| run.start)).collect();
    // Bold runs on from a title or a heading into the next heading.
    for run in &bold {
        starts.extend(text.as_str()[run.clone()].match_indices(" Tên ").map(|(at, _)| run.start + at + 1));
    }
    starts.sort_unstable();
    starts.dedup();

    let mut cuts: Vec<(usize, Option<Cue>)> = vec![(0, None)];
    for start in starts {
        let (last, last_cue) = cuts[cuts.len() - 1];
        if start < last + last_cue.map_or(0, |cue| cue.length) {
            continue;
        }
        let before = text.as_str()[..start].trim_end();
        let run = bold.get(bold.partition_point(|run| run.end <= start)).filter(|run| run.start <= start);
        let cue = cue(text, start, run.map(|run| run.end), *lead == Lead::Heading && start == 0);
        // "xem mục **Thận trọng**" points at a section, and does not open it.
        let pointed_at = ["mục", "phần", "xem", "Xem", "thêm", "(", "\"", "“", " và", " ở", ","]
            .iter()
            .any(|word| before.trim_end_matches(':').ends_with(word));
        let title = run
            .is_some_and(|run| run.start == start && before.ends_with('.') && is_capitals(&text.as_str()[run.clone()]));
        match cue {
            Some(_) if start == 0 => cuts[0].1 = cue,
            Some(_) if !pointed_at => cuts.push((start, cue)),
            None if title => cuts.push((start, None)),
            _ => {}
        }
    }
    if let [(_, cue)] = cuts[..] {
        return vec![Line { piece, cue }];
    }
    let ends = cuts.iter().skip(1).map(|(start, _)| *start).chain([text.len()]);
    let lines = cuts.iter().zip(ends).map(|(&(start, cue), end)| {
        let part = text.slice(start..end);
        let cue = cue.map(|cue| Cue { length: cue.length.min(part.len()), ..cue });
        Line { piece: Piece::Text(part, if start == 0 { *lead } else { Lead::Glued }), cue }
    });
    lines.collect()
}

/// The longest heading at `start` that ends as a heading does: at a colon, a change of type, or a capital.
fn cue(text: &Styled, start: usize, bold_end: Option<usize>, marked: bool) -> Option<Cue> {
    let rest = &text.as_str()[start..];
    let number = if start == 0 { numbering(rest) } else { 0 };
    if !rest[number..].starts_with(|c: char| c.is_uppercase()) {
        return None;
    }
    let near = &rest[..rest.floor_char_boundary(100)];
    let set_apart = marked || bold_end.is_some() || (start == 0 && near.len() == rest.len());
    let ends = near.match_indices([' ', ':']).map(|(at, _)| at).take(LONGEST_HEADING_WORDS);
    let mut ends: Vec<usize> = ends.chain((near.len() == rest.len()).then_some(rest.len())).collect();
    ends.extend(bold_end.map(|end| end - start).filter(|&end| end <= near.len()));
    ends.sort_unstable();
    ends.into_iter().rev().filter(|&end| end > number).find_map(|end| {
        let (heading, after) = rest.split_at(end);
        let at_edge = after.is_empty() || after.starts_with(':') || bold_end == Some(start + end);
        let before_capital = after.trim_start().starts_with(char::is_uppercase) && !heading.ends_with([',', '.']);
        let is_sentence = heading.ends_with('.') && !marked && bold_end.is_none();
        if !(at_edge || before_capital) || is_sentence || heading.trim_end_matches(':').contains(':') {
            return None;
        }
        let section = section(&heading[number..], at_edge && (set_apart || start == 0))?;
        let italic = text.is_all(start..start + end, |style| style.italic);
        let bold = bold_end.is_some_and(|bold_end| start + end <= bold_end);
        // In "# Thận trọng Khi lái xe" the heading mark belongs to more than these words.
        let whole = at_edge || !text.is_all(start + end..start + near.len(), |style| !style.italic);
        let length = end + usize::from(after.starts_with(':'));
        Some(Cue { section, length, strong: (bold || marked) && !italic && whole })
    })
}

/// The length of "4. " or "4.1 " before a heading.
fn numbering(text: &str) -> usize {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ')');
    rest.strip_prefix(' ').map_or(0, |rest| text.len() - rest.len())
}

fn section(heading: &str, may_be_misspelt: bool) -> Option<Section> {
    let written = letters(heading);
    let exact = HEADINGS.iter().find(|(known, _)| *known == written);
    let close = || {
        let slips = |known: &str| (known.len() / 10).min(2);
        HEADINGS
            .iter()
            .filter(|(known, _)| may_be_misspelt && known.len().abs_diff(written.len()) <= slips(known))
            .find(|(known, _)| strsim::osa_distance(known, &written) <= slips(known))
    };
    exact.or_else(close).map(|(_, section)| *section)
}

fn letters(text: &str) -> String {
    let mut letters = fold(text);
    letters.retain(char::is_alphanumeric);
    letters
}
