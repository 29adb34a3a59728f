//! Cleans a brand as lists give it: with its strength, its form, and at times the next heading.

use crate::formulary::names::spelling::{is_foreign, is_syllable, significant, strength_in};
use crate::formulary::names::words::Role;
use crate::text::{Token, span_of, tokenize};

const MOST_WORDS: usize = 8;

pub struct Label {
    pub text: String,
    pub number: Option<String>,
}

/// The brands in one cell. A converter may run two together, or end one with the next monograph's title.
pub fn pieces(cell: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, _) in cell.match_indices(". ") {
        let word = cell[start..at].rsplit(' ').next().unwrap_or_default();
        if word.len() > 4 || is_heading(&cell[at + 2..]) {
            pieces.push(&cell[start..at]);
            start = at + 2;
            if is_heading(&cell[start..]) {
                start = cell.len();
                break;
            }
        }
    }
    pieces.push(&cell[start..]);
    let unlabelled = pieces.into_iter().map(|piece| piece.rsplit(": ").next().unwrap_or(piece).trim());
    unlabelled.filter(|piece| !piece.is_empty()).collect()
}

fn is_heading(text: &str) -> bool {
    text.len() > 6 && !text.chars().any(char::is_lowercase)
}

fn is_vietnamese(token: &Token) -> bool {
    !token.marks.is_empty() && is_syllable(&token.folded)
}

/// None for what is no brand. A single drug's Vietnamese words ("viên sủi", "trẻ em") belong to the question.
pub fn read(listed: &str, is_single: bool) -> Option<Label> {
    let all = tokenize(listed);
    let is_lower = |token: &Token| token.text.starts_with(char::is_lowercase);
    let is_fragment = all.first().is_none_or(|first| is_vietnamese(first) && is_lower(first))
        || all.iter().filter(|token| token.is_word()).count() > MOST_WORDS
        || listed.matches('(').count() != listed.matches(')').count();
    if is_fragment {
        return None;
    }
    let start = (0..all.len()).find(|&at| !all[at].is_symbol() && !Role::Form.is_at(&all, at))?;
    let start = if all.get(start).is_some_and(is_foreign) && !all[start].glued { start } else { 0 };
    let mut tokens = &all[start..];
    if is_single && tokens.first().is_some_and(is_foreign) {
        tokens = &tokens[..tokens.iter().position(is_vietnamese).unwrap_or(tokens.len())];
    }
    let words: Vec<_> = significant(tokens).collect();
    let is_own = |&at: &usize| {
        let common = [Role::Never, Role::Form, Role::Modifier].iter().any(|role| role.is_at(tokens, at));
        is_foreign(&tokens[at]) && !common
    };
    let is_code =
        words.len() > 1 && words.iter().all(|&at| tokens[at].marks.is_empty() && (at == 0 || tokens[at].glued));
    // A herbal product's name is all Vietnamese, but "thuốc ho trẻ em" is what anyone might ask for.
    let is_herbal = !is_single && words.len() >= 3 && !Role::Use.is_at(tokens, 0) && tokens.iter().any(is_vietnamese);
    let letters: usize = words.iter().map(|&at| tokens[at].folded.len()).sum();
    if !(words.iter().any(is_own) || is_code && letters >= 4 || is_herbal) {
        return None;
    }
    let mut text = String::new();
    for (place, &at) in words.iter().enumerate() {
        match place.checked_sub(1).map(|before| words[before]) {
            Some(before) if tokens[before + 1..at].iter().all(|token| token.is_any(&["-", ".", "'", "’"])) => {
                text += &listed[tokens[before].end()..tokens[at].start];
            }
            Some(_) => text.push(' '),
            None => {}
        }
        text += tokens[at].text;
    }
    Some(Label { text, number: strength_in(tokens).map(str::to_owned) })
}

/// The first word of a longer brand, if it could stand for it.
pub fn first_word(label: &str) -> Option<&str> {
    let tokens = tokenize(label);
    let common = [Role::Never, Role::Form, Role::Modifier, Role::Salt, Role::Mineral];
    let first = tokens.first().filter(|first| tokens.len() > 1 && first.folded.len() >= 4 && is_foreign(first))?;
    common.iter().all(|role| !role.is_at(&tokens, 0)).then(|| &label[span_of(std::slice::from_ref(first))])
}
