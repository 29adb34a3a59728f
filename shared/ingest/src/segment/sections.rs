//! Decides which headings of one monograph are real, and gives each block its section.

use std::collections::BTreeSet;

use duocthu_core::formulary::source::{BlockKind, SourceBlock};
use duocthu_core::vocabulary::Section;

use super::headings::{Cue, Line};
use super::spans::Span;
use super::titles::Title;
use super::{formulas, joins, skipped, tables};
use crate::note::opening;
use crate::{Lead, Note, Piece, Remark, Style, Styled};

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
    let own = [(span.body.start, None)].into_iter();
    let parts = own.chain(span.members.iter().map(|title| (title.lines.end, Some(title.name().to_lowercase()))));
    let ends = span.members.iter().map(|title| title.lines.start).chain([span.body.end]);
    for ((start, member), end) in parts.zip(ends).filter(|((start, _), end)| start <= end) {
        // A heading just above a member introduces the members, and is no part of the section before.
        blocks.pop_if(|block| block.kind == BlockKind::Heading);
        for (cue, pieces) in sections(&span.title, &lines[start..end], notes) {
            let read = read(pieces);
            if matches!(cue.section, Section::Dosage | Section::Contraindications) {
                notes.extend(read.windows(2).filter_map(|pair| out_of_order(&span.title, &pair[0], &pair[1])));
            }
            let block = |section: Section, (kind, text): &(BlockKind, Styled)| SourceBlock {
                section,
                member: member.clone(),
                kind: *kind,
                text: text.as_str().to_owned(),
                emphasis: text.stretches(|style| style != Style::default()),
                places: text.places(),
                correction: None,
            };
            for section in [cue.section].into_iter().chain(cue.also) {
                blocks.extend(read.iter().map(|read| block(section, read)));
            }
        }
    }
    blocks
}

fn out_of_order(title: &str, (_, before): &(BlockKind, Styled), (kind, text): &(BlockKind, Styled)) -> Option<Note> {
    (*kind == BlockKind::Paragraph && before.as_str().ends_with('.') && joins::starts_in_sentence(text.as_str()))
        .then(|| Remark::OpensInSentence { title: title.to_owned(), opening: opening(text.as_str()) }.about(text))
}

fn sections(title: &str, lines: &[Line], notes: &mut Vec<Note>) -> Vec<(Cue, Vec<Piece>)> {
    let cues = || lines.iter().filter_map(|line| line.cue);
    let strong: BTreeSet<Section> = cues().filter(|cue| cue.strong).map(|cue| cue.section).collect();
    let mut sections: Vec<(Cue, Vec<Piece>)> = Vec::new();
    let mut seen = BTreeSet::new();
    for (number, line) in lines.iter().enumerate() {
        let current = sections.last().map(|(cue, _)| cue.section);
        // Nothing follows the brands, so a title among them opens something that is no monograph.
        if current == Some(Section::Brands) && Title::at(lines, number).is_some_and(|title| title.is_plain_to_see()) {
            notes.extend(skipped(&lines[number..]));
            break;
        }
        let believed = |cue: &Cue| match (cue.strong, seen.contains(&cue.section)) {
            (true, true) => !(ALSO_LABELS.contains(&cue.section) && current >= Some(Section::Dosage)),
            (true, false) => true,
            (false, seen) => !seen && !strong.contains(&cue.section) && is_in_order(cue, current, &lines[number + 1..]),
        };
        match (line.cue.filter(believed), line.text(), sections.last_mut()) {
            (Some(cue), Some((text, _)), _) => {
                if !seen.insert(cue.section) && current != Some(cue.section) {
                    notes.push(Remark::SectionTwice { title: title.to_owned(), section: cue.section }.about(text));
                }
                if current.is_none() {
                    notes.extend(skipped(&lines[..number]));
                }
                let rest = text.slice(cue.length..text.len());
                let rest = rest.as_str().contains(char::is_alphanumeric).then_some(Piece::Text(rest, Lead::Fresh));
                sections.push((cue, rest.into_iter().collect()));
            }
            (_, _, Some((_, pieces))) => pieces.push(line.piece.clone()),
            _ => {}
        }
    }
    sections
}

/// Plain words are a heading only where that section is due: after the current one, and before the next sure one.
fn is_in_order(cue: &Cue, current: Option<Section>, later: &[Line]) -> bool {
    let next = later.iter().take(200).filter_map(|line| line.cue).find(|next| next.strong).map(|next| next.section);
    // The book prints its last sections in no fixed order.
    let rank = |section: Section| section.min(Section::Storage);
    let follows = current.is_none_or(|current| rank(current) <= rank(cue.section));
    follows && next.is_none_or(|next| rank(cue.section) <= rank(next))
}

fn read(pieces: Vec<Piece>) -> Vec<(BlockKind, Styled)> {
    let mut blocks = Vec::new();
    let mut pieces = joins::mend(formulas::quarantine(pieces)).into_iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Text(text, lead) if lead == Lead::Heading || text.is_bold() => {
                blocks.push((BlockKind::Heading, text))
            }
            Piece::Text(text, _) => blocks.push((BlockKind::Paragraph, text)),
            Piece::Figure(text) => blocks.push((BlockKind::Figure, text)),
            Piece::Gap => {}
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
