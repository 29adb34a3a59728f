//! What each name in a turn is: asked about, already taken, an allergy, or no drug at all.

use super::cues::Cue;
use super::pieces::{Kind, Parsed, Piece};
use super::{Frame, UnknownDrug, allergies};
use crate::clinical::classes;
use crate::formulary::Named;
use crate::formulary::search::terms::TermKind;
use crate::vocabulary::Section;

pub(super) const JOINERS: [&str; 8] = ["va", "hoac", "/", "+", "lan", "&", "hay", ","];
/// In pieces. It bounds the work on a page of names.
pub(super) const LONGEST_LIST: usize = 30;

#[derive(Debug, Default)]
pub struct Roles {
    /// The drugs that the patient is allergic to. With no other in sight, the question is about them.
    pub allergens: Frame,
    pub allergies: Vec<String>,
    /// The drugs that the patient is said to take, and to have stopped.
    pub in_use: Frame,
    pub stopped: Frame,
    /// The turn speaks of a medicine that it does not name, or has a word that may be a name.
    pub other_medicine: bool,
}

/// Puts the drugs in the frame. A piece that keeps no role as a name becomes part of the topic, or filler.
pub fn assign(parsed: &mut Parsed, frame: &mut Frame) -> Roles {
    let mut roles = Roles::default();
    allergies::take(parsed, &mut roles);
    name_the_classes_taken(parsed);
    for index in 0..parsed.pieces.len() {
        let Kind::Name { named, .. } = parsed.pieces[index].kind.clone() else { continue };
        let at = parsed.pieces[index].at.clone();
        if !is_a_drug(parsed, index) {
            roles.other_medicine |= named == Named::Foreign;
            parsed.pieces[index].kind = Kind::Word;
        } else if !is_withdrawn(parsed, index) {
            if parsed.follows(Cue::Stopped, at.start, 1) {
                if !parsed.cues.has(Cue::Hypothetical) && !is_in_a_question(parsed, at.start) {
                    roles.stopped.add(named.clone(), parsed.words(&at));
                }
            } else if is_taken(parsed, index) || is_told_as_used(parsed, at.start) {
                roles.in_use.add(named.clone(), parsed.words(&at));
            }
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

pub(super) fn is_name(piece: &Piece) -> bool {
    matches!(piece.kind, Kind::Name { .. })
}

pub(super) fn is_sure_name(piece: &Piece) -> bool {
    matches!(&piece.kind, Kind::Name { named, ordinary: false } if *named != Named::Foreign)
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

/// "BN rung nhĩ uống warfarin", in a clause that asks nothing.
fn is_told_as_used(parsed: &Parsed, start: usize) -> bool {
    let clause = parsed.clause_of(start);
    start > 0
        && parsed.tokens[start - 1].is_any(&["uong", "dung", "xai"])
        && parsed.each(Cue::Person).any(|person| person.start < start)
        && !parsed.each(Cue::History).any(|history| clause.contains(&history.start))
        && !parsed.cues.any(&[Cue::Ingested, Cue::Hypothetical])
        && !is_in_a_question(parsed, start)
}

/// What is asked from this clause on may be about the name at token `start`: no other name comes between.
fn is_in_a_question(parsed: &Parsed, start: usize) -> bool {
    let clause = parsed.clause_of(start);
    let names_another = parsed.pieces.iter().any(|piece| is_sure_name(piece) && piece.at.start >= clause.end);
    let reach = clause.start..if names_another { clause.end } else { parsed.tokens.len() };
    let asks = [Cue::Can, Cue::HowMuch, Cue::Dose, Cue::Schedule, Cue::InWhichCase];
    parsed.cued.iter().any(|cued| cued.cues.any(&asks) && reach.contains(&cued.at.start))
        || parsed.pieces.iter().any(|piece| matches!(piece.kind, Kind::Section(_)) && reach.contains(&piece.at.start))
        || parsed.tokens[reach].last().is_some_and(|last| last.is_any(&["?", "khong"]))
}

/// In "đang uống thuốc chống đông" the class stands for a drug, and is checked against the one asked about.
fn name_the_classes_taken(parsed: &mut Parsed) {
    const MOST_PIECES: usize = 6;
    let only_tells = || !parsed.cues.any(&[Cue::WhichDrug, Cue::Causes, Cue::Manage]) && !is_in_a_question(parsed, 0);
    if !parsed.cues.has(Cue::Taking) || !(parsed.pieces.iter().any(is_sure_name) || only_tells()) {
        return;
    }
    for start in parsed.each(Cue::Taking).map(|at| at.end).take(LONGEST_LIST).collect::<Vec<_>>() {
        let Some(first) = parsed.pieces.iter().position(|piece| piece.at.start == start) else { continue };
        let is_part = |piece: &&Piece| !is_sure_name(piece) && !matches!(piece.kind, Kind::Symbol | Kind::Figure);
        let parts = parsed.pieces[first..].iter().take(MOST_PIECES).take_while(is_part);
        let named: Vec<_> = parts.map(|last| classes::named_in(parsed.words(&(start..last.at.end)))).collect();
        // The fewest words that name the narrowest class: "kháng đông", but "kháng sinh nhóm macrolid".
        let Some(class) = named.last().filter(|classes| classes.len() == 1) else { continue };
        let last = first + named.iter().position(|it| it == class).unwrap_or_default();
        // "Kháng sinh amoxicilin" is one drug.
        if parsed.pieces[last + 1..]
            .iter()
            .find(|it| !parsed.tokens[it.at.start].is_any(&["(", "la", ":"]))
            .is_some_and(is_name)
        {
            continue;
        }
        let at = start..parsed.pieces[last].at.end;
        let named = Named::Unknown(UnknownDrug { typed: parsed.words(&at).to_owned(), ..UnknownDrug::default() });
        parsed.drop_cues(Cue::Medicine, &at);
        parsed.medicines.push(at.clone());
        parsed.pieces.splice(first..=last, [Piece { at, kind: Kind::Name { named, ordinary: false } }]);
    }
}
