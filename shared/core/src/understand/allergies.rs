//! The drugs that a turn says the patient is allergic to.

use std::ops::Range;

use super::cues::{Cue, Cues};
use super::pieces::{Kind, Parsed, Piece};
use super::roles::{JOINERS, LONGEST_LIST, Roles, is_name, is_sure_name};
use crate::clinical::classes;
use crate::formulary::Named;
use crate::formulary::names::is_syllable;
use crate::formulary::search::terms::TermKind;

/// Words that may stand between "dị ứng" and what it is to.
const BEFORE_AN_ALLERGEN: [&str; 13] =
    ["voi", "thuoc", "nhom", "khang", "sinh", "ho", "cac", "nang", ":", "do", "ca", "loai", "("];
/// In tokens, between a drug and the reaction to it.
const FARTHEST_REACTION: usize = 6;

pub fn take(parsed: &mut Parsed, roles: &mut Roles) {
    take_stated(parsed, roles);
    take_reactions(parsed, roles);
}

fn take_stated(parsed: &mut Parsed, roles: &mut Roles) {
    let cues = parsed.cued.iter().filter(|cued| cued.cues.has(Cue::Allergy));
    for cue in cues.map(|cued| cued.at.clone()).collect::<Vec<_>>() {
        let is_denied = parsed.is_negated(cue.start);
        let mut next = allergen_before(parsed, &cue).or_else(|| allergen_from(parsed, cue.end));
        let antibiotic = unnamed_antibiotic(parsed, &cue).filter(|_| next.is_none() && !is_denied);
        next = next.or_else(|| later_item(parsed, cue.end));
        if let Some(at) = antibiotic {
            roles.allergies.push(parsed.words(&at).to_owned());
            let own = parsed.pieces.iter_mut().filter(|piece| (cue.start..at.end).contains(&piece.at.start));
            own.for_each(|piece| piece.kind = Kind::Filler);
            parsed.drop_cues(Cue::Medicine, &at);
        } else if next.is_none() && !is_denied {
            // With nothing that it is to, the allergy is what the question is about.
            let own = parsed.pieces.iter_mut().filter(|piece| cue.contains(&piece.at.start));
            own.for_each(|piece| piece.kind = Kind::Word);
        }
        while let Some(index) = next {
            let (more, at) = allergen_at(parsed, index);
            if !is_denied {
                note(parsed, roles, index, &at);
            }
            parsed.pieces[index..=index + more].iter_mut().for_each(|piece| piece.kind = Kind::Filler);
            // In "dị ứng A, B dùng được không" the last name is the one asked about.
            let joiner = parsed.tokens.get(at.end).filter(|token| token.is_any(&JOINERS));
            let names_left = parsed.pieces[index..].iter().filter(|piece| is_name(piece)).count();
            let has_subject = names_left > usize::from(parsed.pieces.get(index + more + 2).is_some_and(is_name))
                || parsed.pieces[..index].iter().any(is_sure_name);
            let more_follow =
                joiner.is_some_and(|joiner| !joiner.is(",") || has_subject || parsed.tokens.len() <= at.end + 2);
            let is_asked_about = |piece: &Piece| {
                let verb = parsed.tokens.get(piece.at.end);
                joiner.is_some_and(|joiner| joiner.is(","))
                    && verb.is_some_and(|it| it.is_any(&["dung", "uong", "co", "lieu", "thi", "tiem"]))
            };
            let is_another = |next: &usize| names_an_allergen(parsed, *next) && !is_asked_about(&parsed.pieces[*next]);
            next = allergen_from(parsed, at.end + 1).filter(|next| more_follow && is_another(next));
            next = next.or_else(|| later_item(parsed, at.end));
        }
    }
}

/// How many more pieces the allergen that starts at this one takes, and its tokens.
fn allergen_at(parsed: &Parsed, index: usize) -> (usize, Range<usize>) {
    let goes_on = |piece: &&Piece| matches!(piece.kind, Kind::Word) || parsed.tokens[piece.at.start].is("-");
    let words = parsed.pieces[index + 1..].iter().take(2).take_while(goes_on).count();
    let more = if is_sure_name(&parsed.pieces[index]) { 0 } else { words.max(class_at(parsed, index).unwrap_or(0)) };
    (more, parsed.pieces[index].at.start..parsed.pieces[index + more].at.end)
}

/// How many more pieces it takes to name a class: "β-lactam", "kháng viêm NSAID".
fn class_at(parsed: &Parsed, index: usize) -> Option<usize> {
    let is_part = |piece: &&Piece| match piece.kind {
        Kind::Word | Kind::Term(_) | Kind::Figure => true,
        Kind::Name { named: Named::Drug(_), .. } => parsed.tokens[piece.at.start].glued,
        Kind::Name { .. } => true,
        _ => parsed.tokens[piece.at.start].is("-"),
    };
    let start = parsed.pieces[index].at.start;
    let mut parts = parsed.pieces[index..].iter().take(3).take_while(is_part);
    parts.position(|last| !classes::named_in(parsed.words(&(start..last.at.end))).is_empty())
}

fn names_an_allergen(parsed: &Parsed, index: usize) -> bool {
    is_name(&parsed.pieces[index]) || class_at(parsed, index).is_some()
}

/// Where nothing is asked, a list runs on past what is no drug: "dị ứng tôm, aspirin, sulfa".
fn later_item(parsed: &Parsed, from: usize) -> Option<usize> {
    let asks = parsed.cues.any(&[Cue::Can, Cue::Dose, Cue::HowMuch, Cue::Causes, Cue::WhichDrug, Cue::Compare])
        || parsed.tokens.last().is_some_and(|last| last.is("?"))
        || parsed.sections().next().is_some();
    if asks {
        return None;
    }
    let ends_the_list = |at: usize| {
        let turns = |cues: Cues| cues.any(&[Cue::Taking, Cue::Together, Cue::Allergy, Cue::Absent, Cue::Has]);
        parsed.tokens.get(at).is_none_or(|token| token.is_any(&[".", ";", "\n", "dung", "uong", "tiem", "ke", "don"]))
            || parsed.cued.iter().any(|cued| cued.at.start == at && turns(cued.cues) && !parsed.tokens[at].is("+"))
    };
    let is_whole_item = |index: &usize| {
        let end = allergen_at(parsed, *index).1.end;
        let is_a_drug = is_sure_name(&parsed.pieces[*index]) || class_at(parsed, *index).is_some();
        is_a_drug && parsed.tokens.get(end).is_none_or(|next| next.is_symbol() || next.is_any(&JOINERS))
    };
    let joiners = (from..from + LONGEST_LIST).take_while(|at| !ends_the_list(*at));
    let mut items =
        joiners.filter(|at| parsed.tokens[*at].is_any(&JOINERS)).filter_map(|at| allergen_from(parsed, at + 1));
    items.find(is_whole_item)
}

fn allergen_from(parsed: &Parsed, start: usize) -> Option<usize> {
    let skipped = parsed.tokens.get(start..)?.iter().take_while(|token| token.is_any(&BEFORE_AN_ALLERGEN)).count();
    let index = parsed.pieces.iter().position(|piece| piece.at.contains(&(start + skipped)))?;
    let names_a_kind =
        parsed.tokens[start..start + skipped].iter().any(|token| token.is_any(&["nhom", "thuoc", "sinh"]));
    let first = &parsed.tokens[start + skipped];
    let looks_foreign = first.marks.is_empty() && first.text.len() >= 4;
    match parsed.pieces[index].kind {
        Kind::Name { .. } => Some(index),
        _ if class_at(parsed, index).is_some() => Some(index),
        Kind::Word => (names_a_kind || looks_foreign).then_some(index),
        Kind::Term(term) => (term.kind == TermKind::Plain && (names_a_kind || looks_foreign)).then_some(index),
        _ => None,
    }
}

/// "Penicillin allergy".
fn allergen_before(parsed: &Parsed, cue: &Range<usize>) -> Option<usize> {
    let index = parsed.pieces.iter().position(|piece| piece.at.end == cue.start)?;
    (cue.len() == 1 && names_an_allergen(parsed, index)).then_some(index)
}

/// The patient is allergic to an antibiotic that the turn does not name.
fn unnamed_antibiotic(parsed: &Parsed, cue: &Range<usize>) -> Option<Range<usize>> {
    let skipped = parsed.tokens[cue.end..].iter().take_while(|token| token.is_any(&BEFORE_AN_ALLERGEN)).count();
    let at =
        (cue.end..cue.end + skipped).find(|at| parsed.tokens[*at].is("sinh") && parsed.tokens[at - 1].is("khang"))?;
    let is_asked_about = parsed.cues.any(&[Cue::Manage, Cue::Treats]) || parsed.follows(Cue::Causes, cue.start, 1);
    (!is_asked_about).then_some(at - 1..at + 1)
}

/// Hives or anaphylaxis after a drug is an allergy to it, when it is in the past or another drug is asked about.
fn take_reactions(parsed: &mut Parsed, roles: &mut Roles) {
    let shocks = parsed.terms().filter(|(_, term)| term.name == "sốc phản vệ").map(|(at, _)| at);
    let reactions: Vec<_> = parsed.each(Cue::Rash).chain(shocks).take(LONGEST_LIST).cloned().collect();
    for reaction in reactions.iter().filter(|_| !parsed.cues.has(Cue::Hypothetical)).cloned().collect::<Vec<_>>() {
        let Some(index) = (0..parsed.pieces.len()).find(|index| is_the_cause(parsed, *index, &reaction)) else {
            continue;
        };
        let (more, at) = allergen_at(parsed, index);
        let told = at.start.min(reaction.start)..at.end.max(reaction.end);
        let clauses = parsed.clause_of(told.start).start..parsed.clause_of(told.end - 1).end;
        let is_past = parsed.each(Cue::History).any(|history| clauses.contains(&history.start));
        let asks_of_another = parsed.pieces.iter().any(|piece| {
            is_sure_name(piece) && piece.at.start >= told.end && !parsed.follows(Cue::With, piece.at.start, 0)
        }) && !parsed.cues.has(Cue::Manage);
        let is_denied =
            (told.start.saturating_sub(2)..=told.start).chain([reaction.start]).any(|at| parsed.is_negated(at));
        if (is_past || asks_of_another) && !is_denied {
            note(parsed, roles, index, &at);
            parsed.pieces[index..=index + more].iter_mut().for_each(|piece| piece.kind = Kind::Filler);
            // The signs of a reaction that is going on are still needed.
            let own = parsed
                .pieces
                .iter_mut()
                .filter(|piece| is_past && (told.start.saturating_sub(1)..told.end).contains(&piece.at.start));
            own.filter(|piece| matches!(piece.kind, Kind::Term(_) | Kind::Word | Kind::Routes(_)))
                .for_each(|piece| piece.kind = Kind::Filler);
        }
    }
}

/// "Mày đay khi uống X", or "uống X bị mày đay".
fn is_the_cause(parsed: &Parsed, index: usize, reaction: &Range<usize>) -> bool {
    let name = &parsed.pieces[index].at;
    let is_after = name.start >= reaction.end;
    let gap = if is_after { reaction.end..name.start } else { name.end..reaction.start };
    let Some(between) = parsed.tokens.get(gap.clone()).filter(|it| it.len() <= FARTHEST_REACTION) else { return false };
    let has = |words: &[&str]| between.iter().any(|token| token.is_any(words));
    let is_linked = if is_after {
        has(&["khi", "sau", "do", "voi", "vi"]) && !has(&[",", "nay", "gio"])
    } else {
        let is_the_patients = parsed.each(Cue::Person).any(|person| gap.contains(&person.start))
            || parsed.each(Cue::History).any(|history| {
                gap.contains(&history.start)
                    && history.len() > 1
                    && !parsed.tokens[history.start].is_any(&["tung", "da"])
            });
        (between.is_empty() || has(&["bi", "thi", "noi", "xong", "la"]))
            && !has(&["co", "gay", "cho", "tri", "chua", "khong", "nguoi", "khi"])
            && !is_the_patients
    };
    let is_an_unlisted_drug = matches!(parsed.pieces[index].kind, Kind::Name { ordinary: false, .. })
        && parsed.tokens[..name.start]
            .last()
            .is_some_and(|verb| verb.is_any(&["uong", "tiem", "chich", "truyen", "dung", "thuoc"]));
    let is_nearest = !parsed.pieces.iter().any(|piece| is_sure_name(piece) && gap.contains(&piece.at.start));
    is_linked
        && is_nearest
        && !has(&[".", ";", "?", "\n"])
        && (is_sure_name(&parsed.pieces[index]) || is_an_unlisted_drug || class_at(parsed, index).is_some())
}

fn note(parsed: &Parsed, roles: &mut Roles, index: usize, at: &Range<usize>) {
    let piece = &parsed.pieces[index];
    // "Cảm" is an allergen only as "thuốc cảm".
    let is_a_kind = at.start > 0
        && parsed.tokens[at.start - 1].is("thuoc")
        && !is_name(piece)
        && is_syllable(&parsed.tokens[at.start].folded)
        && classes::named_in(parsed.words(at)).is_empty();
    roles.allergies.push(parsed.words(&(at.start - usize::from(is_a_kind)..at.end)).to_owned());
    if let (true, Kind::Name { named, .. }) = (is_sure_name(piece), &piece.kind) {
        roles.allergens.add(named.clone(), parsed.words(at));
    }
}
