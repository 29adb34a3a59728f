//! Makes whole the paragraphs that a page, a column or a converter broke in mid-sentence.

use crate::{Lead, Piece, Styled};

/// No sentence ends with one of these.
const UNFINISHED: &[&str] = &[
    "và", "hoặc", "hay", "của", "với", "là", "từ", "đến", "tới", "mỗi", "các", "những", "bằng", "như", "khi", "nếu",
    "cho", "do", "gồm", "quá", "khoảng", "cách", "chia", "x", "×", "-", "–", "+", "<", ">", "≤", "≥", "=",
];
/// A shorter line without a stop is a label or an item of a list.
const SHORTEST_BROKEN_LINE: usize = 60;

pub fn mend(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut mended: Vec<Piece> = Vec::new();
    let mut last_is_label = false;
    for piece in pieces {
        let Piece::Text(mut text, lead) = piece else {
            mended.push(piece);
            continue;
        };
        let is_label = text.is_emphasised();
        match mended.last_mut() {
            Some(Piece::Text(before, before_lead))
                if continues(before, last_is_label || *before_lead == Lead::Heading, &text, lead) =>
            {
                before.run_on(&text);
                last_is_label &= is_label;
            }
            _ => {
                if lead == Lead::Fresh && text.as_str().starts_with("- ") {
                    text = text.slice(1..text.len());
                }
                last_is_label = is_label;
                mended.push(Piece::Text(text, lead));
            }
        }
    }
    mended
}

pub fn breaks_off(text: &str) -> bool {
    let last = text.rsplit(' ').next().unwrap_or_default();
    text.ends_with([',', '/', '(', '-']) || UNFINISHED.contains(&last)
}

/// "pH" and the "a)" of a list open a paragraph well enough.
pub fn starts_in_sentence(text: &str) -> bool {
    let mut letters = text.chars();
    let (first, second) = (letters.next(), letters.next());
    first.is_some_and(|c| (c.is_lowercase() && !('α'..='ω').contains(&c)) || ",;)/%".contains(c))
        && !second.is_some_and(|c| c.is_uppercase() || c == ')' || c == '.')
}

fn continues(before: &Styled, is_label: bool, next: &Styled, lead: Lead) -> bool {
    let (whole, start) = (before.as_str(), next.as_str());
    let end = &whole[whole.floor_char_boundary(whole.len().saturating_sub(400))..];
    let stopped = end.trim_end_matches([')', '"', '”']).ends_with(['.', ':', ';', '!', '?']);
    let labelled = start.chars().take(50).take_while(|&c| c != '.').any(|c| c == ':');
    let long = end.chars().count() >= SHORTEST_BROKEN_LINE;
    let page_turned = before.last_spot().map(|spot| spot.pages) != next.spots().next().map(|spot| spot.pages);
    let in_bracket = end.rfind('(') > end.rfind(')') && start.find(')').is_some_and(|at| !start[..at].contains('('));
    match lead {
        Lead::Glued => true,
        Lead::Heading => false,
        // "10" and "- 20 mg" are one range, not a paragraph and an item.
        Lead::Fresh => {
            start.starts_with("- ")
                && end.ends_with(|c: char| c.is_ascii_digit())
                && !is_label
                && ends_in_bare_number(end)
        }
        _ if is_label => !stopped && next.is_emphasised() && (starts_in_sentence(start) || breaks_off(end)),
        _ if starts_in_sentence(start) => !stopped || end.ends_with(';') || in_bracket || lead == Lead::Wrapped,
        _ if stopped => lead == Lead::Wrapped && long && !labelled && !next.is_emphasised() && !end.ends_with(':'),
        _ if in_bracket => true,
        _ if breaks_off(end) => !(labelled && end.ends_with(',') && start.starts_with(char::is_uppercase)),
        _ if labelled || next.is_emphasised() => false,
        _ if start.starts_with(char::is_uppercase) => {
            long && (lead == Lead::Wrapped || page_turned || is_initial(start))
        }
        _ => long || page_turned || lead == Lead::Wrapped,
    }
}

/// Not the "2" of "m2", nor the "100" of "1/100".
fn ends_in_bare_number(text: &str) -> bool {
    text.trim_end_matches(|c: char| c.is_ascii_digit() || c == ',').ends_with(' ')
}

/// The "C" of "protein C", or the "K1" of "vitamin K1".
fn is_initial(text: &str) -> bool {
    let mut word = text.split([' ', ',', '.']).next().unwrap_or_default().chars();
    word.next().is_some_and(|c| c.is_ascii_uppercase()) && word.all(|c| c.is_ascii_digit())
}
