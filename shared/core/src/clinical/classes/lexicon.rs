//! The lexicon of classes. Its format is described at the top of `classes.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

use super::words::add_phrase;
use super::{Class, Kinship};
use crate::formulary::names;
use crate::text::{Phrases, lexicon_rows};

const FILE: &str = include_str!("../../../lexicon/classes.txt");
const MARKS: [char; 5] = ['@', '*', '+', '!', '<'];

pub struct Row {
    pub title: &'static str,
    pub kinship: Kinship,
    pub wider: Vec<Class>,
}

#[derive(Default)]
pub struct Lexicon {
    pub rows: Vec<Row>,
    pub atc: Vec<(&'static str, Class)>,
    pub starts: Vec<(String, Class)>,
    pub ends: Vec<(String, Class)>,
    /// By the key of the name.
    pub members: FxHashMap<String, Vec<Class>>,
    pub outsiders: Vec<(String, Class)>,
}

fn rows() -> impl Iterator<Item = (Option<Kinship>, &'static str, Vec<&'static str>)> {
    lexicon_rows(FILE).map(|(key, entries)| {
        let (kind, id) = key.split_once(' ').unwrap_or((key, ""));
        let kinship = match kind {
            "family" => Some(Kinship::Family),
            "kin" => Some(Kinship::Kin),
            "action" => Some(Kinship::Action),
            "group" => Some(Kinship::Group),
            _ => None,
        };
        (kinship, id, entries.collect())
    })
}

pub static LEXICON: LazyLock<Lexicon> = LazyLock::new(|| {
    let ids: FxHashMap<_, _> = rows().enumerate().map(|(number, (_, id, _))| (id, Class(number))).collect();
    let mut lexicon = Lexicon::default();
    for (number, (kinship, _, entries)) in rows().enumerate() {
        let (class, mut wider) = (Class(number), Vec::new());
        for entry in entries.iter().filter(|entry| entry.starts_with(MARKS)) {
            let (mark, words) = entry.split_at(1);
            for word in words.split_whitespace() {
                let key = || names::key(&word.replace('_', " "));
                match mark {
                    "@" => lexicon.atc.push((word, class)),
                    "*" if word.starts_with('-') => lexicon.ends.push((key(), class)),
                    "*" => lexicon.starts.push((key(), class)),
                    "+" => lexicon.members.entry(key()).or_default().push(class),
                    "!" => lexicon.outsiders.push((key(), class)),
                    _ => wider.extend(ids.get(word)),
                }
            }
        }
        let title = entries.first().copied().unwrap_or_default();
        lexicon.rows.push(Row { title, kinship: kinship.unwrap_or(Kinship::Group), wider });
    }
    lexicon
});

/// None for words that only look like a class or a drug.
pub static PHRASES: LazyLock<Phrases<Option<Class>>> = LazyLock::new(|| {
    let mut phrases = Phrases::default();
    for (number, (kinship, _, entries)) in rows().enumerate() {
        for entry in entries.iter().filter(|entry| !entry.starts_with(MARKS)) {
            add_phrase(&mut phrases, entry, &kinship.map(|_| Class(number)));
        }
    }
    phrases
});

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_wider_class_exists_and_none_holds_itself() {
        let ids: Vec<_> = rows().map(|(_, id, _)| id).collect();
        for (number, (_, id, entries)) in rows().enumerate() {
            for wider in entries.iter().filter_map(|entry| entry.strip_prefix('<')).flat_map(str::split_whitespace) {
                assert!(ids.contains(&wider), "{id} is in {wider}, which has no row");
            }
            assert!(!Class(number).is_within(Class(number)), "{id}");
        }
    }
}
