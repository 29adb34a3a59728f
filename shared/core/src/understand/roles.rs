//! What each name in a turn is: asked about, already taken, an allergy, or no drug at all.

use std::ops::Range;

use super::cues::{Cue, Cues};
use super::pieces::{Kind, Parsed, Piece};
use super::{Frame, UnknownDrug};
use crate::clinical::classes;
use crate::formulary::Named;
use crate::formulary::search::terms::TermKind;
use crate::vocabulary::Section;

/// Words that may stand between "dị ứng" and what it is to.
const BEFORE_AN_ALLERGEN: [&str; 13] =
    ["voi", "thuoc", "nhom", "khang", "sinh", "ho", "cac", "nang", ":", "do", "ca", "loai", "("];
const JOINERS: [&str; 8] = ["va", "hoac", "/", "+", "lan", "&", "hay", ","];
/// In pieces. It bounds the work on a page of names.
const LONGEST_LIST: usize = 30;

#[derive(Debug, Default)]
pub struct Roles {
    /// The drugs that the patient is allergic to. With no other in sight, the question is about them.
    pub allergens: Frame,
    pub allergies: Vec<String>,
    /// The turn speaks of a medicine that it does not name, or has a word that may be a name.
    pub other_medicine: bool,
}

/// Puts the drugs in the frame. A piece that keeps no role as a name becomes part of the topic, or filler.
pub fn assign(parsed: &mut Parsed, frame: &mut Frame) -> Roles {
    let mut roles = Roles::default();
    take_allergies(parsed, &mut roles);
    for index in 0..parsed.pieces.len() {
        let Kind::Name { named, .. } = parsed.pieces[index].kind.clone() else { continue };
        let at = parsed.pieces[index].at.clone();
        if !is_a_drug(parsed, index) {
            roles.other_medicine |= named == Named::Foreign;
            parsed.pieces[index].kind = Kind::Word;
        } else if !is_withdrawn(parsed, index) {
            if is_taken(parsed, index) {
                frame.taken.push(if let Named::Drug(drug) = &named {
                    drug.id.clone()
                } else {
                    parsed.words(&at).into()
                });
            }
            frame.add(named, parsed.words(&at));
        }
    }
    roles.other_medicine |= parsed.cues.has(Cue::Medicine) || speaks_of_a_kind_of_drug(parsed);
    roles
}

impl Frame {
    /// Adds a drug, unless it is there already.
    pub fn add(&mut self, named: Named, typed: &str) {
        let unknown = match named {
            Named::Drug(drug) => match self.drugs.iter_mut().find(|listed| listed.is_same_drug(&drug)) {
                Some(listed) => return listed.brand = listed.brand.take().or(drug.brand),
                None => return self.drugs.push(drug),
            },
            Named::Unknown(unknown) => unknown,
            Named::Foreign => UnknownDrug { typed: typed.to_owned(), ..UnknownDrug::default() },
        };
        if !self.unknown_drugs.iter().any(|listed| listed.typed.eq_ignore_ascii_case(&unknown.typed)) {
            self.unknown_drugs.push(unknown);
        }
    }
}

fn is_name(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Name { .. })
}

fn is_sure_name(piece: &Piece) -> bool {
    matches!(&piece.kind, Kind::Name { named, ordinary: false } if *named != Named::Foreign)
}

fn take_allergies(parsed: &mut Parsed, roles: &mut Roles) {
    let cues = parsed.cued.iter().filter(|cued| cued.cues.has(Cue::Allergy));
    for cue in cues.map(|cued| cued.at.clone()).collect::<Vec<_>>() {
        let is_denied = parsed.is_negated(cue.start);
        let mut next = allergen_from(parsed, cue.end).or_else(|| later_item(parsed, cue.end));
        if next.is_none() && !is_denied {
            // With nothing that it is to, the allergy is what the question is about.
            let own = parsed.pieces.iter_mut().filter(|piece| cue.contains(&piece.at.start));
            own.for_each(|piece| piece.kind = Kind::Word);
        }
        while let Some(index) = next {
            let is_known = is_sure_name(&parsed.pieces[index]);
            let (more, at) = allergen_at(parsed, index);
            if !is_denied {
                roles.allergies.push(parsed.words(&at).to_owned());
                if let (true, Kind::Name { named, .. }) = (is_known, &parsed.pieces[index].kind) {
                    roles.allergens.add(named.clone(), parsed.words(&at));
                }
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

fn is_a_drug(parsed: &Parsed, index: usize) -> bool {
    let piece = &parsed.pieces[index];
    let Kind::Name { named, ordinary } = &piece.kind else { return false };
    let start = piece.at.start;
    let others = || parsed.pieces.iter().enumerate().filter(|(at, other)| *at != index && is_sure_name(other));
    let beside_another = others().next().is_some();
    let is_paired = parsed.follows(Cue::Together, start, 2)
        || parsed.follows(Cue::Taking, start, 1)
        || others().any(|(other, _)| are_joined(parsed, index.min(other), index.max(other)));
    let leads_a_pair = parsed
        .cued
        .iter()
        .any(|it| it.cues.has(Cue::Together) && (piece.at.end..piece.at.end + 3).contains(&it.at.start));
    let is_paired = is_paired || (leads_a_pair && others().all(|(other, _)| other > index));
    let is_disease = parsed.follows(Cue::Has, start, 1) || follows_a_term(parsed, index);
    if *named == Named::Foreign {
        let seeks_a_drug = parsed.cues.has(Cue::WhichDrug) && !parsed.cues.has(Cue::Together);
        return if beside_another {
            !is_disease && (is_paired || (parsed.follows(Cue::With, start, 1) && asks_about_a_pair(parsed)))
        } else {
            !is_disease && !seeks_a_drug
        };
    }
    let follows_a_name = others().any(|(other, _)| other < index);
    let is_diluent = parsed.terms().any(|(at, term)| term.name == "pha loãng" && at.end <= start) && follows_a_name;
    let is_level = parsed.follows(Cue::Level, start, 0) && follows_a_name && !is_paired;
    match ordinary {
        _ if is_diluent && !parsed.cues.has(Cue::Together) => false,
        false => !is_level,
        true if parsed.follows(Cue::Level, start, 0) || is_disease => false,
        true if beside_another => is_paired || (parsed.follows(Cue::With, start, 1) && asks_about_a_pair(parsed)),
        true => !parsed.cues.has(Cue::WhichDrug),
    }
}

pub fn asks_about_a_pair(parsed: &Parsed) -> bool {
    parsed.cues.has(Cue::Together)
        || parsed.sections().any(|it| matches!(it, Section::Interactions | Section::Incompatibilities))
}

fn follows_a_term(parsed: &Parsed, index: usize) -> bool {
    let before = index.checked_sub(1).map(|before| &parsed.pieces[before]);
    before.is_some_and(|piece| {
        let last = &parsed.tokens[piece.at.end - 1];
        last.is_any(&["nhiem", "benh", "chung", "viem", "virus", "khuan", "do"])
            && !parsed.follows(Cue::Together, piece.at.end, 0)
    })
}

/// Nothing parts the two but "và", "với", a comma or a strength.
fn are_joined(parsed: &Parsed, first: usize, second: usize) -> bool {
    let between = &parsed.pieces[first + 1..second];
    let joins = |piece: &Piece| {
        parsed.tokens[piece.at.start].is_any(&JOINERS) || parsed.tokens[piece.at.start].is_any(&["voi", "cung", "cua"])
    };
    between.len() <= LONGEST_LIST
        && between.iter().any(joins)
        && between.iter().all(|piece| joins(piece) || is_name(piece) || matches!(piece.kind, Kind::Figure))
}

/// "Không phải A, ý tôi là B".
fn is_withdrawn(parsed: &Parsed, index: usize) -> bool {
    let start = parsed.pieces[index].at.start;
    let is_denied = start >= 2 && parsed.tokens[start - 2].is("khong") && parsed.tokens[start - 1].is("phai");
    is_denied && parsed.pieces.iter().filter(|piece| is_name(piece)).count() > 1
}

fn is_taken(parsed: &Parsed, index: usize) -> bool {
    let listed_with =
        |first: &usize| *first == index || (is_name(&parsed.pieces[*first]) && are_joined(parsed, *first, index));
    (0..=index).filter(listed_with).any(|first| parsed.follows(Cue::Taking, parsed.pieces[first].at.start, 1))
}

/// "Thuốc ho", "thuốc tránh thai".
fn speaks_of_a_kind_of_drug(parsed: &Parsed) -> bool {
    parsed.pieces.windows(2).any(|pair| {
        let is_a_kind = match pair[1].kind {
            Kind::Term(term) => term.kind != TermKind::Point,
            Kind::Word | Kind::Routes(_) => true,
            _ => false,
        };
        is_a_kind && parsed.tokens[pair[0].at.end - 1].is("thuoc")
    })
}
