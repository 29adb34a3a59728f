//! Finds what could be a section heading: marked, bold, misspelt, or run into a paragraph.

use std::sync::LazyLock;

use duocthu_core::text::fold;
use duocthu_core::vocabulary::Section;

use super::titles::is_capitals;
use crate::{Lead, Piece, Styled};

const LONGEST_HEADING_WORDS: usize = 8;

/// The letters of headings cut short, which count only in a heading's type and where that section is due.
const SHORT_FORMS: &[(&str, Section)] = &[
    ("dangthuoc", Section::Forms),
    ("dangbaoche", Section::Forms),
    ("duocly", Section::Pharmacology),
    ("cochetacdung", Section::Pharmacology),
    ("phunucothai", Section::Pregnancy),
    ("phunumangthai", Section::Pregnancy),
    ("phunuchoconbu", Section::Breastfeeding),
    ("tacdungphu", Section::AdverseEffects),
    ("xutriadr", Section::AdverseEffectCare),
    ("huongdancachxutri", Section::AdverseEffectCare),
    ("lieuluong", Section::Dosage),
    ("lieudung", Section::Dosage),
    ("cachdung", Section::Dosage),
    ("lieuluongcachdung", Section::Dosage),
    ("cachdungvalieudung", Section::Dosage),
    ("tuongtac", Section::Interactions),
    ("baoquan", Section::Storage),
    ("doondinh", Section::Storage),
    ("qualieu", Section::Overdose),
    ("xutriqualieu", Section::Overdose),
    ("bietduoc", Section::Brands),
];
const PREGNANCY_AND_BREASTFEEDING: [&str; 3] =
    ["thoikymangthaivachoconbu", "thoikimangthaivachoconbu", "thoikycothaivachoconbu"];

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
    /// The second section of a heading that joins two.
    pub also: Option<Section>,
    /// The bytes of the heading, with its colon.
    pub length: usize,
    /// Set as the book sets its headings. The same words in italics, or run in with the text, may be a mere label.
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
        let cue = cue(text, *lead, start, run.map(|run| run.end));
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
fn cue(text: &Styled, lead: Lead, start: usize, bold_end: Option<usize>) -> Option<Cue> {
    let marked = lead == Lead::Heading && start == 0;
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
        // After a heading mark, even text in lower case may be the section's first words.
        let runs_on =
            marked && !at_edge && !before_capital && heading.ends_with(|c: char| c.is_alphabetic() || c == ')');
        if !(at_edge || before_capital || runs_on) || is_sentence || heading.trim_end_matches(':').contains(':') {
            return None;
        }
        let written = letters(&heading[number..]);
        let italic = text.is_all(start..start + end, |style| style.italic);
        let bold = bold_end.is_some_and(|bold_end| start + end <= bold_end);
        let alone = start == 0 && after.is_empty() && !heading.ends_with(':') && lead != Lead::Glued;
        // In "# Thận trọng Khi lái xe" the heading mark belongs to more than these words.
        let whole = at_edge || !text.is_all(start + end..start + near.len(), |style| !style.italic);
        let (length, strong) =
            (end + usize::from(after.starts_with(':')), (bold || marked || alone) && !italic && whole && !runs_on);
        if PREGNANCY_AND_BREASTFEEDING.contains(&written.as_str()) {
            return Some(Cue { section: Section::Pregnancy, also: Some(Section::Breastfeeding), length, strong });
        }
        let full = section(&written, at_edge && (set_apart || start == 0)).map(|section| (section, strong));
        let short = || SHORT_FORMS.iter().find(|(known, _)| strong && (bold || marked) && *known == written);
        let (section, strong) = full.or_else(|| short().map(|(_, section)| (*section, false)))?;
        Some(Cue { section, also: None, length, strong })
    })
}

/// A section's heading or a monograph's title.
pub fn could_be_heading(text: &str) -> bool {
    is_capitals(text) || section(&letters(text), true).is_some()
}

/// The length of "4. " or "4.1 " before a heading.
fn numbering(text: &str) -> usize {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ')');
    rest.strip_prefix(' ').map_or(0, |rest| text.len() - rest.len())
}

fn section(written: &str, may_be_misspelt: bool) -> Option<Section> {
    let exact = HEADINGS.iter().find(|(known, _)| *known == written);
    let close = || {
        let slips = |known: &str| (known.len() / 9).min(2);
        HEADINGS
            .iter()
            .filter(|(known, _)| may_be_misspelt && known.len().abs_diff(written.len()) <= slips(known))
            .find(|(known, _)| strsim::osa_distance(known, written) <= slips(known))
    };
    exact.or_else(close).map(|(_, section)| *section)
}

fn letters(text: &str) -> String {
    let mut letters = fold(text);
    letters.retain(char::is_alphanumeric);
    letters
}
