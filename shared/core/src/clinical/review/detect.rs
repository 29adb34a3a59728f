//! Tells a pasted prescription from a question.

use super::cues::{self, Cue};
use super::regimen::Regimen;
use super::sheet::{self, Sheet};
use crate::formulary::{Formulary, Named};
use crate::text::{nfc, tokenize};

/// Whether a chat message is a pasted prescription, and no question about drugs.
pub fn looks_like_prescription(formulary: &Formulary, text: &str) -> bool {
    let text = text.trim();
    let tokens = tokenize(text);
    let cues = cues::scan(&tokens);
    let has = |wanted: Cue| cues.iter().any(|cue| *cue.meaning == wanted);
    let (is_named, asks) = (has(Cue::Request), has(Cue::Question));
    let numbers = tokens.iter().filter(|token| token.number().is_some()).count();
    if !is_named && !text.contains('\n') && (asks || numbers < 2) {
        return false;
    }
    let Ok(sheet) = Sheet::read(formulary, &nfc(text)) else { return false };
    let is_a_drug = |entry: &&sheet::Entry| entry.names.iter().any(|(_, named)| *named != Named::Foreign);
    let drugs: Vec<_> = sheet
        .entries
        .iter()
        .filter(|entry| !entry.is_history)
        .filter(is_a_drug)
        .map(|entry| (entry, Regimen::read(&entry.text)))
        .collect();
    let is_dosed = |regimen: &Regimen| !regimen.strengths.is_empty() || regimen.has_schedule();
    let is_a_question = |entry: &sheet::Entry, regimen: &Regimen| {
        entry.text.contains('?') || !regimen.has_schedule() && cues::occurs(Cue::Question, &tokenize(&entry.text))
    };
    let is_a_line = |(entry, regimen): &&(&sheet::Entry, Regimen)| {
        entry.leads && !is_a_question(entry, regimen) && (is_dosed(regimen) || entry.text.split(' ').count() <= 3)
    };
    let lines = drugs.iter().filter(is_a_line).count();
    match drugs.as_slice() {
        [] => false,
        [(entry, regimen)] if sheet.entries.len() == 1 => {
            regimen.has_schedule() && (is_named || entry.numbered && lines == 1 && !asks)
        }
        _ => is_named || lines >= 2 || !asks && drugs.iter().all(|(_, regimen)| is_dosed(regimen)),
    }
}
