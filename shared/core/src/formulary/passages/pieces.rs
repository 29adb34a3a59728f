//! Cuts a block into pieces: a sentence, or a clause for a patient of its own, with the labels that open it.

use std::ops::Range;

use super::label::{Kind, Label};
use super::sentences::{cut, sentences};
use super::statement::Statement;
use super::words::{Cue, Words};
use crate::formulary::scope::mention::Mention;
use crate::formulary::source::{BlockKind, SourceBlock};
use crate::text::span_of;
use crate::vocabulary::Section;

/// The most words in a label that text follows on its line, in a line that leads into a list, and in a bare title.
const LABEL_WORDS: usize = 24;
const LEAD_IN_WORDS: usize = 60;
const TITLE_WORDS: usize = 12;
/// Outside the dosing section, longer words before a colon are a sentence in their own right.
const SUBJECT_WORDS: usize = 12;

#[derive(Debug, Clone)]
pub struct Piece {
    /// Its place among the monograph's blocks.
    pub block: usize,
    /// In bytes of the block's text, labels included.
    pub range: Range<usize>,
    pub labels: Vec<Label>,
    /// None when it is nothing but labels.
    pub statement: Option<Statement>,
    pub opens_paragraph: bool,
    /// It goes on the sentence of the piece before it.
    pub continues: bool,
    pub in_row: bool,
}

pub fn of(index: usize, block: &SourceBlock, next: Option<&SourceBlock>) -> Vec<Piece> {
    let text = block.text.as_str();
    let piece = |range: Range<usize>, continues| Piece {
        block: index,
        range,
        labels: Vec::new(),
        statement: None,
        opens_paragraph: false,
        continues,
        in_row: block.kind == BlockKind::Row,
    };
    let is_names = matches!(block.section, Section::Inn | Section::Brands | Section::Atc | Section::Class);
    let mut pieces = Vec::new();
    if is_names || matches!(block.kind, BlockKind::BrokenTable | BlockKind::Figure) {
        let whole = cut(text, 0..text.len(), []).into_iter();
        pieces.extend(whole.map(|range| Piece { statement: Some(Statement::default()), ..piece(range, false) }));
    } else {
        let whole = if block.kind == BlockKind::Row { cut(text, 0..text.len(), []) } else { sentences(text) };
        for sentence in whole.into_iter().flat_map(|sentence| at_printed_labels(block, sentence)) {
            let clauses = if block.section == Section::AdverseEffects {
                at_frequencies(text, sentence)
            } else {
                clauses(block, sentence)
            };
            let clauses = clauses.into_iter().enumerate();
            pieces.extend(clauses.map(|(place, range)| piece(range, place > 0)));
        }
        let last = pieces.len().saturating_sub(1);
        for (place, piece) in pieces.iter_mut().enumerate() {
            read(piece, block, (place == last).then_some(next));
        }
    }
    if let Some(first) = pieces.first_mut() {
        first.opens_paragraph = true;
        first.labels.iter_mut().take(1).for_each(|label| label.opens_paragraph = true);
    }
    pieces
}

fn is_emphasised(block: &SourceBlock, range: &Range<usize>) -> bool {
    let shared = |marked: &Range<usize>| marked.end.min(range.end).saturating_sub(marked.start.max(range.start));
    let opens = block.emphasis.iter().any(|marked| marked.start <= range.start + 2 && range.start < marked.end);
    block.kind == BlockKind::Heading || (opens && block.emphasis.iter().map(shared).sum::<usize>() * 4 >= range.len())
}

/// A label in italics starts a new piece even where the full stop before it was lost.
fn at_printed_labels(block: &SourceBlock, sentence: Range<usize>) -> Vec<Range<usize>> {
    let text = block.text.as_str();
    let starts = block.emphasis.iter().filter(|marked| sentence.start < marked.start && marked.end <= sentence.end);
    let starts = starts.filter(|marked| {
        let (Some(before), Some(label)) = (text.get(sentence.start..marked.start), text.get((*marked).clone())) else {
            return false;
        };
        let has_colon = label.trim_end().ends_with(':') || text[marked.end..].starts_with(':');
        // Latin names are in italics too.
        let is_label = has_colon && label.starts_with(char::is_uppercase) && !label.is_ascii();
        is_label && !before.trim_end().ends_with(':') && before.contains(|sign: char| sign.is_ascii_digit())
    });
    cut(text, sentence.clone(), starts.map(|marked| marked.start).collect::<Vec<_>>())
}

/// The tokens of a frequency that starts at `at` with its bounds: "Ít gặp, 1/1 000 < ADR < 1/100".
fn frequency_at(words: &Words, at: usize) -> Option<Range<usize>> {
    let named = words.cue_at(at, Cue::Frequency).filter(|_| words.tokens[at].text.starts_with(char::is_uppercase))?;
    let bounds = words.tokens[named..].iter().take_while(|token| !token.is_word() || token.is("adr")).count();
    let last = words.tokens[named..named + bounds]
        .iter()
        .rposition(|token| token.number().is_some() || token.is_any(&["%", ")", ":"]))?;
    words.tokens[named..=named + last]
        .iter()
        .any(|token| token.is_any(&["<", ">", "≤", "≥", "adr"]))
        .then_some(at..named + last + 1)
}

/// Converters run a frequency into the side effects before or after it.
fn at_frequencies(text: &str, sentence: Range<usize>) -> Vec<Range<usize>> {
    let part = &text[sentence.clone()];
    if !part.contains(['<', '>', '≤', '≥']) {
        return vec![sentence];
    }
    let words = Words::of(part);
    let found = words.outside_brackets().filter_map(|at| frequency_at(&words, at)).map(|at| span_of(&words.tokens[at]));
    let stops: Vec<usize> = found.flat_map(|span| [sentence.start + span.start, sentence.start + span.end]).collect();
    let parts = cut(text, sentence, stops).into_iter();
    parts.filter(|part| text[part.clone()].contains(char::is_alphanumeric)).collect()
}

/// Parts a sentence where it turns to another patient.
fn clauses(block: &SourceBlock, sentence: Range<usize>) -> Vec<Range<usize>> {
    let text = &block.text[sentence.clone()];
    if !matches!(block.section, Section::Dosage | Section::Overdose) || !text.contains([';', ',']) {
        return vec![sentence];
    }
    let words = Words::of(text);
    let amounts: Vec<usize> = words.amounts().map(|amount| amount.at.start).collect();
    let signs: Vec<usize> = words.outside_brackets().filter(|at| words.tokens[*at].is_any(&[";", ","])).collect();
    let (mut stops, mut start) = (Vec::new(), 0);
    for (place, &at) in signs.iter().enumerate() {
        let is_semicolon = words.tokens[at].is(";");
        let ends = signs[place + 1..].iter().find(|next| !is_semicolon || words.tokens[**next].is(";"));
        let end = ends.copied().unwrap_or(words.tokens.len());
        let Some(clause) = words.tokens.get(at + 1..end).filter(|clause| !clause.is_empty()) else { continue };
        let next = Words::of(&text[span_of(clause)]);
        let someone = next.mentions.iter().find(|mention| mention.what.is_someone());
        let follows_amount = amounts.iter().any(|amount| (start..at).contains(amount));
        let has_amount = next.amounts().next().is_some();
        let colon = next.tokens.iter().position(|token| token.is(":"));
        let opens_label =
            next.mentions.first().zip(colon).is_some_and(|(first, colon)| first.at.end <= colon && next.opens(first));
        let turns = if is_semicolon {
            let named_before = words.mentions.iter().any(|m| m.what.is_someone() && (start..at).contains(&m.at.start));
            opens_label
                || someone.is_some_and(|first| next.opens(first) || (has_amount && (follows_amount || named_before)))
        } else {
            let leads = |first: &Mention| next.amounts().all(|amount| first.at.start < amount.at.start);
            follows_amount
                && someone.is_some_and(|first| next.opens(first) && (opens_label || (has_amount && leads(first))))
        };
        if turns {
            stops.push(sentence.start + words.tokens[at].end());
            start = at;
        }
    }
    cut(&block.text, sentence, stops)
}

/// Reads a piece's labels and what follows them. `closing` holds the next block when the piece ends its own.
fn read(piece: &mut Piece, block: &SourceBlock, closing: Option<Option<&SourceBlock>>) {
    let text = block.text.as_str();
    let mut start = piece.range.start;
    let label = |range: Range<usize>, alone| Label {
        emphasised: is_emphasised(block, &range),
        alone,
        ..Label::read(&text[range], block.section)
    };
    let mut is_also_text = false;
    while let Some(end) = colon(text, start..piece.range.end) {
        let alone = text[end..piece.range.end].trim_matches([' ', ';', '.']).is_empty();
        let words = Words::of(&text[start..end]);
        let is_first_cell = block.kind == BlockKind::Row && start == 0;
        let is_marked = is_emphasised(block, &(start..end));
        let most = match block.section {
            _ if alone || is_marked || is_first_cell => LEAD_IN_WORDS,
            Section::Dosage => LABEL_WORDS,
            _ => SUBJECT_WORDS,
        };
        let has_amount = block.section == Section::Dosage && words.amounts().next().is_some();
        if words.count() > most || (has_amount && !alone) || words.tokens.len() < 2 {
            break;
        }
        // A lead-in with a fact of its own must not be lost if no answer shows what it leads to.
        is_also_text |= has_amount || (block.section != Section::Dosage && words.count() > LABEL_WORDS);
        piece.labels.push(label(start..end, alone));
        start = piece.range.end - text[end..piece.range.end].trim_start().len();
        if block.kind == BlockKind::Row && piece.labels.last().is_some_and(|last| last.kind == Kind::Step) {
            piece.labels.pop();
            break;
        }
    }
    let rest = start..piece.range.end;
    if text[rest.clone()].trim_matches([' ', ';', '.']).is_empty() && !piece.labels.is_empty() {
        if is_also_text {
            piece.statement = Some(Statement::read(block, piece.range.clone()));
            piece.labels.iter_mut().rev().take(1).for_each(|last| last.text.clear());
        }
    } else if closing.is_none() && rest.start == 0 && is_run_in_title(block, &rest) {
        piece.labels.push(label(rest, false));
        return;
    } else if is_frequency(block, &rest)
        || closing.is_some_and(|next| is_title(block, &rest, next, piece.labels.is_empty()))
    {
        piece.labels.push(label(rest, true));
    } else {
        piece.statement = Some(Statement::read(block, rest));
    }
    if piece.statement.is_none() {
        piece.labels.iter_mut().for_each(|label| label.alone = true);
    }
}

/// The end of the first colon that can close a label: not one in a bracket or a ratio, nor the one in "Clcr: 10 - 30".
fn colon(text: &str, range: Range<usize>) -> Option<usize> {
    let part = &text[range.clone()];
    let closes = |at: &usize| {
        let (before, after) = (part[..*at].trim_end(), part[at + 1..].trim_start());
        let before_number = after.starts_with(|sign: char| sign.is_ascii_digit() || "<>≤≥".contains(sign));
        let is_ratio = before_number
            && (before == "1" || before.ends_with(" 1") || before.ends_with("(1"))
            && after.contains("000");
        let is_measure = before_number
            && ["clcr", "creatinin", "gfr", "phút)"].iter().any(|name| before.to_lowercase().ends_with(name));
        let in_bracket = before.matches('(').count() > before.matches(')').count()
            && after.matches(')').count() > after.matches('(').count();
        !(is_ratio || in_bracket || (is_measure && after.contains(':')))
    };
    let colons = part.match_indices(':').map(|(at, _)| at).take(8);
    colons.into_iter().find(closes).map(|at| range.start + at + 1)
}

fn is_frequency(block: &SourceBlock, range: &Range<usize>) -> bool {
    let is_whole = || {
        let words = Words::of(&block.text[range.clone()]);
        let end = frequency_at(&words, 0)
            .map(|at| at.end)
            .or_else(|| words.cue_at(0, Cue::Frequency).filter(|_| range.start == 0));
        end == Some(words.tokens.len())
    };
    block.section == Section::AdverseEffects && range.len() < 100 && is_whole()
}

/// A disease's name that opens its paragraph with a full stop for a colon.
fn is_run_in_title(block: &SourceBlock, range: &Range<usize>) -> bool {
    let is_name = || {
        let words = Words::of(&block.text[range.clone()]);
        let is_bare =
            words.quantities.is_empty() && words.mentions.is_empty() && !words.has_cue(words.all(), Cue::Verb);
        is_bare && words.cue_at(0, Cue::Disease).is_some() && words.outside_brackets().count() <= TITLE_WORDS / 2
    };
    block.section == Section::Dosage && range.len() < 150 && is_name()
}

/// A label without its colon: a heading, a short line in italics, or a few words before another label.
fn is_title(block: &SourceBlock, range: &Range<usize>, next: Option<&SourceBlock>, is_whole_piece: bool) -> bool {
    let text = &block.text[range.clone()];
    let Some(next) = next.filter(|next| next.section == block.section && block.kind != BlockKind::Row) else {
        return false;
    };
    if text.len() > 200 {
        return false;
    }
    let words = Words::of(text);
    if block.kind == BlockKind::Heading {
        return words.amounts().next().is_none();
    }
    let is_short = words.count() <= TITLE_WORDS && words.amounts().next().is_none() && !text.ends_with(['.', ';', ',']);
    let is_marked = block.emphasis.iter().any(|marked| marked.start <= range.start + 1 && range.end <= marked.end + 1);
    let names_only = || !matches!(Label::read(text, block.section).kind, Kind::Topic | Kind::Step | Kind::Aside);
    let leads_on = || block.section == Section::Dosage && !is_whole_piece && next.text.trim_end().ends_with(':');
    is_short && !words.has_cue(words.all(), Cue::Ban) && (is_marked || (is_whole_piece && names_only()) || leads_on())
}
