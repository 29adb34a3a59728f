//! Takes a printed name apart: its brackets, its salt and its ingredients.

use super::spelling::{is_and, is_foreign, key, significant};
use super::words::{Role, cased};
use crate::text::{Token, span_of, tokenize};

/// A title without its brackets, and what they held.
#[derive(Debug, Default)]
pub(super) struct Title {
    pub name: String,
    pub synonyms: Vec<String>,
    pub qualifier: Option<String>,
}

impl Title {
    pub fn read(printed: &str) -> Self {
        let mut title = Self::default();
        let mut outside = Vec::new();
        for (place, piece) in printed.split(['(', ')']).map(str::trim).enumerate() {
            if place % 2 == 0 {
                outside.extend(piece.split_whitespace());
            } else if is_qualifier(piece) {
                title.qualifier = Some(piece.to_lowercase());
            } else {
                let names = piece.split([',', ';']).map(str::trim).filter(|name| is_synonym(name));
                title.synonyms.extend(names.map(str::to_owned));
            }
        }
        title.name = outside.join(" ");
        title
    }
}

fn is_qualifier(bracket: &str) -> bool {
    let tokens = tokenize(bracket);
    let all_vietnamese = tokens.iter().any(|token| !token.marks.is_empty()) && !tokens.iter().any(is_foreign);
    Role::Use.occurs_in(&tokens) || all_vietnamese && !key(bracket).starts_with("vacxin")
}

/// Not a valence, nor a list of salts.
fn is_synonym(name: &str) -> bool {
    let tokens = tokenize(name);
    key(name).len() > 3 && significant(&tokens).any(|at| !Role::Salt.is_at(&tokens, at))
}

/// A title in capitals as a reply writes it: "Epinephrin (Adrenalin)", "Vắc xin BCG", "Tretinoin (thuốc bôi)".
pub fn display_name(title: &str) -> String {
    let title = title.split_whitespace().collect::<Vec<_>>().join(" ");
    let (mut name, mut written, mut opens) = (String::new(), 0, true);
    for token in tokenize(&title) {
        name += &title[written..token.start];
        written = token.end();
        if !token.is_word() {
            name += token.text;
            opens = token.is("(") && !is_qualifier(title[written..].split(')').next().unwrap_or_default());
            continue;
        }
        let keeps_its_case = token.text.chars().any(char::is_lowercase) || token.text.len() == 1;
        let word = cased(token.text).map(str::to_owned);
        let word = word.unwrap_or_else(|| if keeps_its_case { token.text.into() } else { token.text.to_lowercase() });
        name += &if std::mem::take(&mut opens) { capitalized(&word) } else { word };
    }
    name
}

pub(super) fn capitalized(name: &str) -> String {
    let mut letters = name.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// The name without its salt, unless the salt is the drug: "morphin" of morphin sulfat, nothing of calci clorid.
pub(super) fn without_salt(name: &str) -> Option<String> {
    let tokens = tokenize(name);
    let is_cation = |at: usize| Role::Mineral.is_at(&tokens, at) && tokens[at].marks.is_empty();
    let mut kept: Vec<&Token> = Vec::new();
    let mut at = 0;
    while let Some(token) = tokens.get(at) {
        // A leading mineral is the drug itself in calci gluconat, but not in natri valproat or acid folic.
        let is_dropped = if at == 0 { token.is("acid") } else { is_cation(at) };
        match Role::Salt.end_at(&tokens, at).or(is_dropped.then_some(at + 1)) {
            Some(end) => at = end,
            None => {
                kept.push(token);
                at += 1;
            }
        }
    }
    let words =
        kept.iter().enumerate().flat_map(|(at, token)| [if at == 0 || token.glued { "" } else { " " }, token.text]);
    let bare: String = words.collect();
    let left = tokenize(&bare);
    let names_a_drug =
        significant(&left).any(|at| (at > 1 || is_foreign(&left[at])) && !Role::Mineral.is_at(&left, at));
    (kept.len() < tokens.len() && names_a_drug).then_some(bare)
}

/// The ingredients of a name that joins several, else nothing.
pub(super) fn ingredients(name: &str) -> Vec<String> {
    let tokens = tokenize(name);
    let joins = |token: &Token| is_and(token) || token.is_any(&["+", "/"]) || token.is("-") && !token.glued;
    let parts: Vec<_> = tokens.split(joins).collect();
    let is_name = |part: &&[Token]| part.first().is_some_and(is_foreign);
    if parts.len() < 2 || !parts.iter().all(is_name) {
        return Vec::new();
    }
    parts.into_iter().map(|part| name[span_of(part)].to_owned()).collect()
}

/// The keys of a name in each order that people write it: acid folic and folic acid.
pub(super) fn keys(name: &str) -> Vec<String> {
    let tokens = tokenize(name);
    let mut keys = vec![key(name)];
    if let [first, second] = ingredients(name).as_slice() {
        for (first, second) in
            self::keys(first).iter().flat_map(|a| self::keys(second).into_iter().map(move |b| (a, b)))
        {
            keys.extend([format!("{first}{second}"), format!("{second}{first}")]);
        }
    } else if let [first, rest @ ..] = tokens.as_slice() {
        let last = tokens.len() - 1;
        if last > 0 && (Role::Mineral.is_at(&tokens, 0) || last == 1 && Role::Mineral.is_at(&tokens, last)) {
            keys.push(key(&name[span_of(rest)]) + &key(first.text));
        }
    }
    keys.sort();
    keys.dedup();
    keys
}
