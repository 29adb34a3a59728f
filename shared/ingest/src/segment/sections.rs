//! Decides which headings of one monograph are real, and gives each block its section.

use std::collections::BTreeSet;

use duocthu_core::formulary::source::{BlockKind, SourceBlock};
use duocthu_core::vocabulary::Section;

use super::headings::{Cue, Line};
use super::titles::Span;
use super::{joins, skipped, tables};
use crate::{Lead, Note, NoteKind, Piece, Style, Styled};

/// The book uses these as sub-headings too, as in a list of the pairs that are contraindicated.
const ALSO_LABELS: [Section; 5] = [
    Section::Indications,
    Section::Contraindications,
    Section::Precautions,
    Section::Pregnancy,
    Section::Breastfeeding,
];

pub fn blocks(span: &Span, lines: &[Line], notes: &mut Vec<Note>) -> Vec<SourceBlock> {
    let mut blocks: Vec<SourceBlock> = Vec::new();
    let starts = [span.body.start].into_iter().chain(span.members.iter().map(|title| title + 1));
    let ends = span.members.iter().copied().chain([span.body.end]);
    for (start, end) in starts.zip(ends).filter(|(start, end)| start <= end) {
        let title = lines[..start].last().and_then(Line::text).filter(|_| start > span.body.start);
        let member = title.map(|(text, _)| {
            text.as_str().split('(').next().unwrap_or_default().trim_end_matches([' ', ':', '.']).to_lowercase()
        });
        // A heading just above a member introduces the members, and is no part of the section before.
        blocks.pop_if(|block| block.kind == BlockKind::Heading);
        for (section, pieces) in sections(&span.title, &lines[start..end], notes) {
            blocks.extend(read(pieces).into_iter().map(|(kind, text)| SourceBlock {
                section,
                member: member.clone(),
                kind,
                emphasis: text.stretches(|style| style != Style::default()),
                places: text.places(),
                text: text.as_str().to_owned(),
                correction: None,
            }));
        }
    }
    blocks
}

fn sections(title: &str, lines: &[Line], notes: &mut Vec<Note>) -> Vec<(Section, Vec<Piece>)> {
    let cues = || lines.iter().filter_map(|line| line.cue);
    let strong: BTreeSet<Section> = cues().filter(|cue| cue.strong).map(|cue| cue.section).collect();
    let mut sections: Vec<(Section, Vec<Piece>)> = Vec::new();
    let mut seen = BTreeSet::new();
    for (number, line) in lines.iter().enumerate() {
        let current = sections.last().map(|(section, _)| *section);
        let believed = |cue: &Cue| match (cue.strong, seen.contains(&cue.section)) {
            (true, true) => !(ALSO_LABELS.contains(&cue.section) && current >= Some(Section::Dosage)),
            (true, false) => true,
            (false, seen) => {
                !seen && !strong.contains(&cue.section) && is_in_order(line, cue, current, &lines[number + 1..])
            }
        };
        match (line.cue.filter(believed), line.text(), sections.last_mut()) {
            (Some(cue), Some((text, _)), _) => {
                if !seen.insert(cue.section) && current != Some(cue.section) {
                    let message =
                        format!("{title} has \"{}\" twice; a title may be lost above it", cue.section.title());
                    notes.push(Note::new(NoteKind::Doubtful, message).about(text));
                }
                if current.is_none() {
                    notes.extend(skipped(&lines[..number]));
                }
                let rest = text.slice(cue.length..text.len());
                let rest = rest.as_str().contains(char::is_alphanumeric).then_some(Piece::Text(rest, Lead::Fresh));
                sections.push((cue.section, rest.into_iter().collect()));
            }
            (_, _, Some((_, pieces))) => pieces.push(line.piece.clone()),
            _ => {}
        }
    }
    sections
}

/// Plain words are a heading only where that section is due: after the current one, and before the next sure one.
fn is_in_order(line: &Line, cue: &Cue, current: Option<Section>, later: &[Line]) -> bool {
    let alone = line
        .text()
        .is_some_and(|(text, lead)| lead != Lead::Glued && text.len() == cue.length && !text.as_str().ends_with(':'));
    let next = later.iter().take(200).filter_map(|line| line.cue).find(|next| next.strong).map(|next| next.section);
    // The book prints its last sections in no fixed order.
    let rank = |section: Section| section.min(Section::Storage);
    let follows = current.is_none_or(|current| rank(current) <= rank(cue.section));
    (follows && next.is_none_or(|next| rank(cue.section) <= rank(next)))
        || (alone && !ALSO_LABELS.contains(&cue.section))
}

fn read(pieces: Vec<Piece>) -> Vec<(BlockKind, Styled)> {
    let mut blocks = Vec::new();
    let mut pieces = joins::mend(pieces).into_iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Text(text, lead) if lead == Lead::Heading || text.is_bold() => {
                blocks.push((BlockKind::Heading, text))
            }
            Piece::Text(text, _) => blocks.push((BlockKind::Paragraph, text)),
            Piece::Figure(text) => blocks.push((BlockKind::Figure, text)),
            Piece::Table(first) => {
                let mut parts = vec![first];
                while let Some(Piece::Table(next)) = pieces.next_if(|next| matches!(next, Piece::Table(_))) {
                    parts.push(next);
                }
                blocks.extend(tables::read(&parts));
            }
        }
    }
    blocks.retain(|(_, text)| !text.is_empty());
    blocks
}
