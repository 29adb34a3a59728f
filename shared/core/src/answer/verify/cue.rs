//! The verifier's word list.

use std::sync::LazyLock;

use crate::text::{Found, Phrases, Token, lexicon_rows};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cue {
    Forbid,
    Not,
    Act,
    /// A prohibition denied: "không chống chỉ định".
    Allow,
    May,
    Modal,
    If,
    Link(Link),
    Side(Side),
    Strict,
    Cap,
    Effect,
    By,
    Word,
    /// With the first phrase of its row.
    Same(&'static str),
    Skip,
}

/// What joins two parts of a sentence, the weakest break first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Link {
    Comma,
    And,
    Or,
    Turn,
    Then,
    Semicolon,
}

/// One of a set of opposites.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Side {
    pub axis: &'static str,
    pub side: &'static str,
}

pub(super) const STAGE: &str = "stage";
pub(super) const CHANGE: &str = "change";
pub(super) const DEGREE: &str = "degree";
pub(super) const FIRST: Side = Side { axis: STAGE, side: "first" };
pub(super) const LATER: Side = Side { axis: STAGE, side: "later" };

static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    let mut all = Phrases::default();
    for (key, phrases) in lexicon_rows(include_str!("../../../lexicon/claim_words.txt")) {
        let phrases: Vec<_> = phrases.collect();
        if let Some(cue) = cue_of(key, phrases.first().copied().unwrap_or_default()) {
            phrases.iter().for_each(|phrase| all.add(phrase, cue));
        }
    }
    for (symbol, link) in [(",", Link::Comma), (";", Link::Semicolon), (".", Link::Semicolon), ("|", Link::Semicolon)] {
        all.add(symbol, Cue::Link(link));
    }
    all
});

fn cue_of(key: &'static str, first_phrase: &'static str) -> Option<Cue> {
    Some(match *key.split(' ').collect::<Vec<_>>() {
        ["forbid"] => Cue::Forbid,
        ["not"] => Cue::Not,
        ["act"] => Cue::Act,
        ["allow"] => Cue::Allow,
        ["may"] => Cue::May,
        ["modal"] => Cue::Modal,
        ["if"] => Cue::If,
        ["turn"] => Cue::Link(Link::Turn),
        ["then"] => Cue::Link(Link::Then),
        ["or"] => Cue::Link(Link::Or),
        ["and"] => Cue::Link(Link::And),
        ["side", axis, side] => Cue::Side(Side { axis, side }),
        ["strict"] => Cue::Strict,
        ["cap"] => Cue::Cap,
        ["effect"] => Cue::Effect,
        ["by"] => Cue::By,
        ["word"] => Cue::Word,
        ["same"] => Cue::Same(first_phrase),
        ["skip"] => Cue::Skip,
        _ => return None,
    })
}

pub(super) fn at(tokens: &[Token], start: usize) -> Option<Found<'static, Cue>> {
    CUES.longest_at(tokens, start)
}

/// The synonyms' name and the position after the phrase, which may also be listed as another cue.
pub(super) fn same_at(tokens: &[Token], start: usize) -> Option<(&'static str, usize)> {
    CUES.all_at(tokens, start).find_map(|found| match found.meaning {
        Cue::Same(name) => Some((*name, found.at.end)),
        _ => None,
    })
}

pub(super) fn opens_with_cap(tokens: &[Token]) -> bool {
    at(tokens, 0).is_some_and(|found| *found.meaning == Cue::Cap)
}
