//! The patient that a turn describes.

use std::collections::BTreeSet;
use std::ops::Range;

use super::cues::Cue;
use super::measures::Measure;
use super::pieces::{Kind, Parsed, Piece, Who};
use super::{Remark, baby, figures, telling};
use crate::formulary::Named;
use crate::formulary::search::terms::TermKind;
use crate::patient::{PERITONEAL_DIALYSIS, Patient};
use crate::text::Token;
use crate::vocabulary::{Population, Section};

/// More than any header lists; it bounds the work.
const MOST_UNLISTED: usize = 24;
/// A child told only by its gestation is a newborn up to this weight.
const HEAVIEST_AT_BIRTH_KG: u32 = 4;

#[derive(Debug, Default)]
pub struct Described {
    pub patient: Patient,
    /// The populations that the patient is said not to be in.
    pub denied: BTreeSet<Population>,
    /// It gives two ages or two weights, and neither corrects the other.
    pub several: bool,
    pub remarks: Vec<Remark>,
    /// The conditions that a normal blood count rules out.
    pub cleared: Vec<&'static str>,
}

/// With `only_a_patient`, the text asks nothing, so every disease in it is the patient's.
pub fn describe(parsed: &mut Parsed, only_a_patient: bool) -> Described {
    let mut described = Described::default();
    described.patient.pregnancy_weeks = baby::take_gestation(parsed);
    let clauses = if only_a_patient { clauses_of_disease(parsed) } else { Vec::new() };
    for index in 0..parsed.pieces.len() {
        let at = parsed.pieces[index].at.clone();
        let is_effect = parsed.follows(Cue::Causes, at.start, 1);
        match parsed.pieces[index].kind {
            Kind::Who(who) if who.is_a_sign => {
                let is_asked_of = is_effect || parsed.cues.any(&[Cue::Causes, Cue::Treats, Cue::WhichDrug]);
                if is_asked_of {
                    parsed.pieces[index].kind = Kind::Word;
                } else if !parsed.is_negated(at.start) {
                    described.patient.named.extend(who.population);
                    described.remarks.push(Remark::MayBePregnant(parsed.words(&at).to_owned()));
                }
            }
            Kind::Who(who) if parsed.is_negated(at.start) => described.denied.extend(who.population),
            Kind::Who(who) if is_effect && who.is_a_disease() => parsed.pieces[index].kind = Kind::Word,
            Kind::Who(who) if who.dialysis => {
                let is_on_it = only_a_patient || is_the_patients(parsed, index);
                described.patient.dialysis |= is_on_it;
                let conditions = &mut described.patient.conditions;
                let is_peritoneal = parsed.tokens[at.end - 1].is_any(&["bung", "mac"]);
                if is_on_it && is_peritoneal && !conditions.iter().any(|it| it == PERITONEAL_DIALYSIS) {
                    conditions.push(PERITONEAL_DIALYSIS.to_owned());
                }
                parsed.pieces[index].kind = Kind::Word;
            }
            Kind::Who(who) => {
                described.patient.named.extend(who.population);
                // Without accents "nam" is also a year and a fungus.
                let is_sure = who.population.is_some() || only_a_patient || is_beside_a_person(parsed, index);
                described.patient.sex = who.sex.filter(|_| is_sure).or(described.patient.sex);
            }
            // In "suy thận nặng", "nặng" says nothing of the disease being treated.
            Kind::Term(term) if term.kind == TermKind::Weak && follows_an_organ(parsed, index) => {
                parsed.pieces[index].kind = Kind::Filler;
            }
            Kind::Term(term) if term.kind == TermKind::Condition && parsed.is_negated(at.start) => {
                parsed.pieces[index].kind = Kind::Filler;
            }
            Kind::Term(term) if term.kind == TermKind::Condition && !is_effect => {
                let conditions = &mut described.patient.conditions;
                if (only_a_patient || is_the_patients(parsed, index)) && !conditions.iter().any(|it| it == term.name) {
                    conditions.push(term.name.to_owned());
                }
            }
            _ => {}
        }
    }
    add_unlisted_conditions(parsed, clauses, &mut described.patient);
    let is_a_baby = described.patient.pregnancy_weeks.is_some();
    figures::add(parsed, &mut described);
    let patient = &mut described.patient;
    if is_a_baby && patient.age_months.is_none() && patient.weight_kg.is_none_or(|kg| kg <= HEAVIEST_AT_BIRTH_KG.into())
    {
        patient.named.retain(|population| !population.is_age_group());
        patient.named.insert(Population::Newborn);
    }
    if described.remarks.iter().any(|remark| matches!(remark, Remark::ParentsFigure(_))) {
        let is_kin = |piece: &&mut Piece| parsed.tokens[piece.at.start].is_any(&["me", "bo", "ba", "cha", "con"]);
        let words = parsed.pieces.iter_mut().filter(|piece| matches!(piece.kind, Kind::Word));
        words.filter(is_kin).for_each(|piece| piece.kind = Kind::Filler);
    }
    described
}

impl Who {
    fn is_a_disease(self) -> bool {
        self.dialysis || matches!(self.population, Some(Population::Renal | Population::Hepatic))
    }
}

/// The clauses that give no other fact: a disease that the lexicon lacks, or the stage or type of one that it has.
fn clauses_of_disease(parsed: &Parsed) -> Vec<Range<usize>> {
    let parts = |piece: &Piece| {
        let token = &parsed.tokens[piece.at.start];
        token.is_any(&[".", ";", "\n", ",", ":", "/", "(", ")", "+"]) || token.is("-") && !token.glued
    };
    let is_another_fact = |piece: &Piece| match &piece.kind {
        Kind::Name { named, .. } => *named != Named::Foreign,
        Kind::Figure => parsed
            .measures
            .iter()
            .any(|it| it.at.contains(&piece.at.start) && !matches!(it.measure, Measure::Amount(..))),
        kind => matches!(kind, Kind::Who(_)),
    };
    let is_unlisted = |piece: &Piece| match piece.kind {
        Kind::Term(term) => !matches!(term.kind, TermKind::Condition | TermKind::Weak),
        _ => !matches!(piece.kind, Kind::Filler | Kind::Symbol),
    };
    let clauses = parsed.pieces.split(parts).filter(|it| it.iter().any(is_unlisted) && !it.iter().any(is_another_fact));
    let is_affirmed = |at: &Range<usize>| {
        let denies = |token: &Token| token.is_any(&["khong", "ko", "chua", "het"]);
        !parsed.tokens[at.clone()].iter().any(denies)
            && !parsed.cued.iter().any(|cued| cued.cues.has(Cue::Allergy) && at.contains(&cued.at.start))
    };
    let is_a_name = |at: &Range<usize>| (2..=10).contains(&at.len()) && parsed.tokens[at.start].is_word();
    clauses.map(span).filter(is_a_name).filter(is_affirmed).take(MOST_UNLISTED).collect()
}

/// Beside those clauses: after "tiền sử" or "mắc", words that the lexicon lacks are a disease all the same.
fn add_unlisted_conditions(parsed: &Parsed, mut found: Vec<Range<usize>>, patient: &mut Patient) {
    let is_part = |piece: &Piece| match piece.kind {
        Kind::Term(term) => term.kind != TermKind::Point,
        _ => matches!(piece.kind, Kind::Word),
    };
    for run in parsed.pieces.chunk_by(|a, b| is_part(a) && is_part(b)).filter(|run| is_part(&run[0])) {
        let at = span(run);
        let is_introduced = [Cue::History, Cue::Comorbid].iter().any(|cue| parsed.follows(*cue, at.start, 1));
        let is_known = found.iter().any(|clause| clause.contains(&at.start))
            || run.iter().any(|piece| matches!(piece.kind, Kind::Term(term) if term.kind == TermKind::Condition));
        if is_introduced && !is_known && (2..=8).contains(&at.len()) && !parsed.is_negated(at.start) {
            found.push(at);
        }
    }
    for words in found.iter().take(MOST_UNLISTED).map(|at| parsed.words(at).to_lowercase()) {
        if !patient.conditions.contains(&words) {
            patient.conditions.push(words);
        }
    }
}

fn span(run: &[Piece]) -> Range<usize> {
    run.first().map_or(0, |first| first.at.start)..run.last().map_or(0, |last| last.at.end)
}

fn follows_an_organ(parsed: &Parsed, index: usize) -> bool {
    index
        .checked_sub(1)
        .is_some_and(|before| matches!(parsed.pieces[before].kind, Kind::Who(who) if who.is_a_disease()))
}

fn is_beside_a_person(parsed: &Parsed, index: usize) -> bool {
    let at = &parsed.pieces[index].at;
    let beside = [index.wrapping_sub(1), index.wrapping_sub(2), index + 1, index + 2];
    let has_a_figure = beside.iter().filter_map(|at| parsed.pieces.get(*at)).any(|it| matches!(it.kind, Kind::Figure));
    let is_counted = at.start > 0 && parsed.tokens[at.start - 1].number().is_some();
    !is_counted && (has_a_figure || parsed.follows(Cue::Person, at.start, 0) || parsed.tokens.len() <= 3)
}

fn is_the_patients(parsed: &Parsed, index: usize) -> bool {
    let start = parsed.pieces[index].at.start;
    let introduced = [Cue::Has, Cue::Person, Cue::Event].iter().any(|cue| parsed.follows(*cue, start, 2));
    let earlier = parsed.pieces[..index].iter().rev().find(|piece| !matches!(piece.kind, Kind::Symbol | Kind::Filler));
    let is_listed = earlier.is_some_and(|piece| match piece.kind {
        Kind::Who(_) | Kind::Figure => true,
        Kind::Term(term) => term.kind == TermKind::Condition && parsed.cues.any(&[Cue::Has, Cue::Person]),
        _ => false,
    });
    let is_for_dialysis = matches!(parsed.pieces[index].kind, Kind::Who(_))
        && (parsed.sections().any(|section| section == Section::Dosage) || parsed.tokens.len() <= 5);
    // "Vàng da, truyền X". Before a drug of the book, the disease may be what its dose is asked for.
    let opens_a_report = index == 0
        && parsed.clause_of(start).end < parsed.tokens.len()
        && telling::names_a_drug_as_given(parsed)
        && !parsed.pieces.iter().any(|it| matches!(it.kind, Kind::Name { named: Named::Drug(_), .. }));
    introduced
        || is_listed
        || opens_a_report
        || is_for_dialysis
        || (parsed.cues.has(Cue::Can) && !parsed.cues.has(Cue::Treats))
}
