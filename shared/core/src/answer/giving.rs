//! What opens a reply on how a drug is given: the book's ban on the route, and its sentences on the fluid asked about.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use super::{Draft, excerpt};
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Fit, Formulary, PackError, Passage, Scope};
use crate::reply::BlockKind;
use crate::text::{Phrases, Token, fold, lexicon_rows, tokenize};
use crate::understand::Frame;
use crate::vocabulary::{Route, Section, routes_at};
use crate::wording::lookup as say;

const ON_MIXING: [Section; 4] = [Section::Incompatibilities, Section::Forms, Section::Dosage, Section::Storage];
const MOST_ON_A_FLUID: usize = 4;
/// Every ban has one of these, so other text need not be read.
const BAN_STEMS: [&str; 5] = ["hông ", "ấm ", "ránh ", "hống chỉ", "KHÔNG"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Word {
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

type Sentence<'d> = (&'d Arc<Passage>, Range<usize>);

pub fn open(draft: &mut Draft, formulary: &Formulary, message: &str, frame: &Frame) -> Result<(), PackError> {
    let fluids = fluids_in(message);
    if frame.routes.is_empty() && fluids.is_empty() {
        return Ok(());
    }
    for named in frame.drugs.iter().filter(|named| !frame.taken.contains(&named.id) || frame.drugs.len() == 1) {
        let drug = formulary.drug(named)?;
        let bans = route_bans(&drug, frame);
        if !bans.is_empty() {
            draft.heading(say::heading(named, say::ON_THIS_ROUTE));
        }
        for (passage, at) in bans {
            draft.quote_from(BlockKind::Warning, &drug, passage, &passage.text[at]);
        }
        for fluid in fluids.iter().filter(|fluid| !fold(&named.name).contains(&fold(fluid))) {
            quote_on_fluid(draft, &drug, fluid, &frame.routes);
        }
    }
    Ok(())
}

/// Each once, though the book may print it in two sections.
pub fn route_bans<'d>(drug: &'d Drug, frame: &Frame) -> Vec<Sentence<'d>> {
    let may_ban = |text: &str| BAN_STEMS.iter().any(|stem| text.contains(stem));
    let is_read = |passage: &&Arc<Passage>| {
        !frame.routes.is_empty()
            && !matches!(passage.section, Section::Overdose | Section::Pregnancy | Section::Breastfeeding)
            && passage.is_servable()
            && may_ban(&passage.text)
    };
    let mut found: Vec<Sentence> = Vec::new();
    for passage in drug.passages().filter(is_read) {
        for at in sentences(&passage.text) {
            let text = &passage.text[at.clone()];
            if may_ban(text) && bans(&tokenize(text), frame) && is_for_this_patient(text, frame) {
                let is_new = found.iter().all(|(other, its)| other.text[its.clone()] != *text);
                found.extend(is_new.then_some((passage, at)));
            }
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

fn bans(tokens: &[Token], frame: &Frame) -> bool {
    let word = |at: usize| WORDS.longest_at(tokens, at).map(|found| *found.meaning);
    let opens = |at: &usize| {
        let is_bare = tokens[*at].is("khong") && routes_at(tokens, at + 1).is_some();
        (word(*at) == Some(Word::Ban) || is_bare) && at.checked_sub(1).and_then(word) != Some(Word::Aside)
    };
    (0..tokens.len().saturating_sub(1)).filter(opens).any(|start| {
        let ends = |at: &usize| {
            tokens[*at].is_any(&[";", ":"]) || (*at > start + 1 && word(*at) == Some(Word::Turn)) || {
                tokens[*at].is(",") && tokens.get(at + 1).is_some_and(|next| next.is_any(&["nen", "can", "co"]))
            }
        };
        let end = (start..tokens.len()).find(ends).unwrap_or(tokens.len());
        let (mut at, mut has_a_route) = (start, false);
        while at < end && !(start..end).any(|at| word(at) == Some(Word::Aside)) {
            let (length, routes) = routes_at(tokens, at).unwrap_or((1, &[]));
            // In "không tiêm tĩnh mạch dung dịch tiêm bắp", the second route only names the product.
            if has_a_route && tokens[at].is_any(&["dich", "dang"]) {
                break;
            }
            if let [route] = routes {
                has_a_route = true;
                let is_meant = match route {
                    // "Uống" is as often just the verb, and the rare routes differ only in their words.
                    Route::Oral => length > 1,
                    Route::Other => fold(&frame.topic).contains(tokens[at + length - 1].folded.as_str()),
                    _ => true,
                };
                if is_meant && frame.routes.contains(route) {
                    return true;
                }
            }
            at += length;
        }
        false
    })
}

fn words_in(text: &str) -> Vec<Word> {
    WORDS.scan(&tokenize(text)).map(|found| *found.meaning).collect()
}

/// The fluids that a question on mixing names.
fn fluids_in(message: &str) -> Vec<&'static str> {
    let (words, mut fluids) = (words_in(message), Vec::new());
    for word in &words {
        match word {
            Word::Fluid(fluid) if words.contains(&Word::Mixing) && !fluids.contains(fluid) => fluids.push(*fluid),
            _ => {}
        }
    }
    fluids
}

fn quote_on_fluid(draft: &mut Draft, drug: &Drug, fluid: &'static str, asked: &[Route]) {
    let (mut found, mut routes, mut is_for_any_route) = (Vec::new(), Vec::new(), false);
    for passage in ON_MIXING.into_iter().flat_map(|section| drug.section(section)).filter(|it| it.is_servable()) {
        let (mut places, mut forbids) = (Vec::new(), false);
        for at in sentences(&passage.text) {
            let words = words_in(&passage.text[at.clone()]);
            if words.contains(&Word::Fluid(fluid)) {
                let own = Scope::read(&passage.text[at.clone()]).routes;
                let its = if own.is_empty() { passage.scope.routes.clone() } else { own };
                is_for_any_route |= its.is_empty();
                routes.extend(its);
                forbids |= words.contains(&Word::Ban);
                places.push(at);
            }
        }
        found.extend((!places.is_empty()).then_some((passage, places, forbids)));
    }
    draft.heading(say::heading(&drug.named, &say::mixed_with(fluid)));
    if found.is_empty() {
        return draft.note(say::fluid_not_named(fluid));
    }
    if !asked.is_empty() && !is_for_any_route && !asked.iter().any(|route| routes.contains(route)) {
        routes.sort();
        routes.dedup();
        draft.push(BlockKind::Warning, "", say::fluid_for_other_routes(fluid, &routes, asked), Vec::new());
    }
    found.sort_by_key(|(_, _, forbids)| !forbids);
    for (passage, places, forbids) in found.into_iter().take(MOST_ON_A_FLUID) {
        let words = excerpt::around(passage, &places);
        if !draft.shows(passage, &words) {
            draft.quote_from(if forbids { BlockKind::Warning } else { BlockKind::Quote }, drug, passage, &words);
        }
    }
}
