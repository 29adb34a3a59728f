//! Reads what the book says of giving a drug: the routes that it bans, and the words for fluids.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use smol_str::SmolStr;

use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Fit, Monograph, Passage, Scope};
use crate::text::{Phrases, Token, fold, lexicon_rows, tokenize};
use crate::understand::Frame;
use crate::vocabulary::{Route, Section, routes_at};

/// Every ban has one of these, so other text need not be read.
const BAN_STEMS: [&str; 5] = ["hông ", "ấm ", "ránh ", "hống chỉ", "KHÔNG"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Word {
    Ban,
    Aside,
    Turn,
    Mixing,
    Fluid(&'static str),
}

static WORDS: LazyLock<Phrases<Word>> = LazyLock::new(|| {
    let mut words = Phrases::default();
    for (key, phrases) in lexicon_rows(include_str!("../../lexicon/giving.txt")) {
        let word = match key {
            "ban" => Word::Ban,
            "aside" => Word::Aside,
            "turn" => Word::Turn,
            "mixing" => Word::Mixing,
            fluid => Word::Fluid(fluid),
        };
        phrases.for_each(|phrase| words.add(phrase, word));
    }
    words
});

pub fn words_in(text: &str) -> Vec<Word> {
    WORDS.scan(&tokenize(text)).map(|found| *found.meaning).collect()
}

/// A sentence that bans some routes.
#[derive(Debug)]
pub(super) struct RouteBan {
    passage: Arc<Passage>,
    at: Range<usize>,
    /// Each with its last word, since the rare routes differ only in their words.
    routes: Vec<(Route, SmolStr)>,
}

/// The bans on the routes asked about, each once, though the book may print it in two sections.
pub fn route_bans<'d>(drug: &'d Drug, frame: &Frame) -> Vec<(&'d Arc<Passage>, Range<usize>)> {
    let mut found: Vec<(&Arc<Passage>, Range<usize>)> = Vec::new();
    if frame.routes.is_empty() {
        return found;
    }
    let is_asked = |(route, word): &(Route, SmolStr)| {
        frame.routes.contains(route) && (*route != Route::Other || fold(&frame.topic).contains(word.as_str()))
    };
    for RouteBan { passage, at, routes } in drug.monograph.clinical.route_bans.get_or_init(|| read(&drug.monograph)) {
        let text = &passage.text[at.clone()];
        if drug.owns(passage) && routes.iter().any(is_asked) && is_for_this_patient(text, frame) {
            let is_new = found.iter().all(|(other, its)| other.text[its.clone()] != *text);
            found.extend(is_new.then(|| (passage, at.clone())));
        }
    }
    found
}

fn is_for_this_patient(sentence: &str, frame: &Frame) -> bool {
    let scope = Scope::read(sentence);
    match scope.fits(&frame.patient) {
        Fit::Unknown => scope.states().next().is_none() || !frame.asks_a_dose(),
        fit => fit == Fit::Yes,
    }
}

fn read(monograph: &Monograph) -> Vec<RouteBan> {
    let may_ban = |text: &str| BAN_STEMS.iter().any(|stem| text.contains(stem));
    let is_read = |passage: &&Arc<Passage>| {
        !matches!(passage.section, Section::Overdose | Section::Pregnancy | Section::Breastfeeding)
            && passage.is_servable()
            && may_ban(&passage.text)
    };
    let mut bans = Vec::new();
    for passage in monograph.passages.iter().filter(is_read) {
        for at in sentences(&passage.text).into_iter().filter(|at| may_ban(&passage.text[at.clone()])) {
            let routes = banned_in(&tokenize(&passage.text[at.clone()]));
            bans.extend((!routes.is_empty()).then(|| RouteBan { passage: Arc::clone(passage), at, routes }));
        }
    }
    bans
}

fn banned_in(tokens: &[Token]) -> Vec<(Route, SmolStr)> {
    let word = |at: usize| WORDS.longest_at(tokens, at).map(|found| *found.meaning);
    let opens = |at: &usize| {
        let is_bare = tokens[*at].is("khong") && routes_at(tokens, at + 1).is_some();
        (word(*at) == Some(Word::Ban) || is_bare) && at.checked_sub(1).and_then(word) != Some(Word::Aside)
    };
    let mut banned = Vec::new();
    for start in (0..tokens.len().saturating_sub(1)).filter(opens) {
        let ends = |at: &usize| {
            tokens[*at].is_any(&[";", ":"]) || (*at > start + 1 && word(*at) == Some(Word::Turn)) || {
                tokens[*at].is(",") && tokens.get(at + 1).is_some_and(|next| next.is_any(&["nen", "can", "co"]))
            }
        };
        let end = (start..tokens.len()).find(ends).unwrap_or(tokens.len());
        if (start..end).any(|at| word(at) == Some(Word::Aside)) {
            continue;
        }
        let (mut at, mut has_a_route) = (start, false);
        // In "không tiêm tĩnh mạch dung dịch tiêm bắp", the second route only names the product.
        while at < end && !(has_a_route && tokens[at].is_any(&["dich", "dang"])) {
            let (length, routes) = routes_at(tokens, at).unwrap_or((1, &[]));
            at += length;
            if let [route] = routes {
                has_a_route = true;
                // "Uống" is as often just the verb.
                banned.extend((*route != Route::Oral || length > 1).then(|| (*route, tokens[at - 1].folded.clone())));
            }
        }
    }
    banned
}
