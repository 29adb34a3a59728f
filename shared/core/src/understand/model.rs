//! A model's reading of a turn that the rules could not account for.
//!
//! The model only chooses: among candidate drugs, among the vocabularies' keys, and among the user's own words.
//! It can add to the rules' frame, but never takes a drug or a fact out of it.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;
use serde::Deserialize;
use serde_json::{Number, json};

use super::{Frame, UnknownDrug};
use crate::formulary::{DrugRef, Formulary, Named, PackError, names};
use crate::model::Session;
use crate::patient::Patient;
use crate::reply::Reason;
use crate::text::{Token, slug, span_of, tokenize};
use crate::vocabulary::{Population, Route, Section, TurnType, routes_at};
use crate::wording::model::UNDERSTANDING;

const EXCHANGES: usize = 6;
const MOST_NAME_WORDS: usize = 4;
const YEARS: RangeInclusive<u32> = 0..=120;
const KILOGRAMS: RangeInclusive<u32> = 1..=300;

#[derive(Debug, Default, Deserialize)]
struct Reading {
    turn_type: String,
    drugs: Vec<String>,
    sections: Vec<String>,
    #[serde(default)]
    other_drugs: Vec<String>,
    #[serde(default)]
    routes: Vec<String>,
    topic: Option<String>,
    patient_words: Option<String>,
    #[serde(default)]
    populations: Vec<String>,
    age_years: Option<Number>,
    age_months: Option<Number>,
    weight_kg: Option<Number>,
}

/// Adds a model's reading to the frame that the rules made. `history` is oldest first, as (user, assistant).
///
/// A drug in the result that `rules` lacks comes from an earlier turn.
pub async fn refine(
    session: &Session<'_>,
    formulary: &Formulary,
    turn: &str,
    history: &[(String, String)],
    open: Option<&Frame>,
    rules: Frame,
) -> Result<Frame, Reason> {
    let history = &history[history.len().saturating_sub(EXCHANGES)..];
    let candidates = candidates(formulary, history, open, &rules).map_err(|_| Reason::PackUnreadable)?;
    let data = json!({
        "candidates": candidates.iter().map(|drug| json!({"id": id_of(drug), "name": drug.name, "brand": drug.brand}))
            .collect::<Vec<_>>(),
        "history": history.iter().map(|(user, assistant)| json!({"user": user, "assistant": assistant}))
            .collect::<Vec<_>>(),
        "open": open.map(|open| json!({"turn_type": open.turn_type, "sections": open.sections, "topic": open.topic,
            "drugs": open.drugs.iter().map(id_of).collect::<Vec<_>>()})),
        "turn": turn,
    });
    let reading: Reading = session.ask(&UNDERSTANDING, &data).await?;
    let turn = Turn { text: turn, tokens: tokenize(turn) };
    let mut frame = rules;
    add_unknown_drugs(&mut frame, &reading, &turn, formulary).map_err(|_| Reason::PackUnreadable)?;
    add_question(&mut frame, &reading, &turn, &candidates);
    add_patient(&mut frame.patient, &reading, &turn);
    Ok(frame)
}

/// A near miss is no candidate: it stays an unknown drug until the user says yes.
fn candidates(
    formulary: &Formulary,
    history: &[(String, String)],
    open: Option<&Frame>,
    rules: &Frame,
) -> Result<Vec<DrugRef>, PackError> {
    let mut all = rules.drugs.clone();
    let mut earlier = open.map(|open| open.drugs.clone()).unwrap_or_default();
    for (said, _) in history.iter().rev() {
        let mentions = names::scan(formulary, &tokenize(said), &|_| false)?.into_iter();
        earlier.extend(mentions.filter(|mention| !mention.ordinary).filter_map(|mention| match mention.named {
            Named::Drug(drug) => Some(drug),
            Named::Unknown(_) | Named::Foreign => None,
        }));
    }
    for drug in earlier {
        if !all.iter().any(|listed| listed.is_same_drug(&drug)) {
            all.push(drug);
        }
    }
    Ok(all)
}

fn id_of(drug: &DrugRef) -> String {
    drug.member.as_deref().map_or_else(|| drug.id.clone(), slug)
}

struct Turn<'a> {
    text: &'a str,
    tokens: Vec<Token<'a>>,
}

impl Turn<'_> {
    /// The user's own spelling of `words`, if the user typed them.
    fn typed(&self, words: &str) -> Option<&str> {
        let wanted = tokenize(words);
        let same = |run: &&[Token]| run.iter().map(|token| &token.folded).eq(wanted.iter().map(|token| &token.folded));
        self.tokens.windows(wanted.len().max(1)).find(same).map(|run| &self.text[span_of(run)])
    }

    /// The rules read every number that has a unit, so only one that ends a phrase is left for a model to place.
    fn bare_number(&self, value: Option<&Number>, plausible: RangeInclusive<u32>) -> Option<Decimal> {
        let value: Decimal = value?.to_string().parse().ok()?;
        let is_bare = |at: usize| {
            let ends_phrase = self.tokens.get(at + 1).is_none_or(|next| next.is_any(&[",", ".", ";", "?", "\n"]));
            let in_range = at > 0 && self.tokens[at - 1].is_any(&["-", "/", "x"]);
            ends_phrase && !in_range && !self.tokens[at].glued
        };
        let typed = (0..self.tokens.len()).any(|at| self.tokens[at].number() == Some(value) && is_bare(at));
        let (least, most) = plausible.into_inner();
        (typed && value >= least.into() && value <= most.into()).then_some(value)
    }
}

fn add_unknown_drugs(
    frame: &mut Frame,
    reading: &Reading,
    turn: &Turn,
    formulary: &Formulary,
) -> Result<(), PackError> {
    for typed in reading.other_drugs.iter().chain(&reading.drugs).filter_map(|name| turn.typed(name)) {
        let words = tokenize(typed);
        let overlaps = |known: &str| tokenize(known).iter().any(|word| words.iter().any(|it| it.folded == word.folded));
        let mut listed = frame.unknown_drugs.iter().map(|drug| &drug.typed).chain(&frame.patient.allergies);
        let is_listed = listed.any(|name| overlaps(name));
        let mentions = names::scan(formulary, &words, &|_| false)?;
        let is_known = mentions.iter().any(|mention| matches!(mention.named, Named::Drug(_)));
        if words.len() <= MOST_NAME_WORDS && words[0].is_word() && !is_listed && !is_known {
            frame.unknown_drugs.push(UnknownDrug { typed: typed.to_owned(), ..UnknownDrug::default() });
        }
    }
    Ok(())
}

fn add_question(frame: &mut Frame, reading: &Reading, turn: &Turn, candidates: &[DrugRef]) {
    let read_type = TurnType::from_key(&reading.turn_type);
    let names_a_drug = !frame.drugs.is_empty() || !frame.unknown_drugs.is_empty();
    // A turn that names a drug takes another from earlier turns only to pair them, and an unknown name never does.
    if frame.unknown_drugs.is_empty() && (!names_a_drug || read_type == Some(TurnType::Interaction)) {
        let picked = |drug: &&DrugRef| reading.drugs.iter().any(|id| slug(id) == id_of(drug));
        let earlier: Vec<_> = candidates.iter().filter(picked).filter(|drug| !frame.drugs.contains(drug)).collect();
        frame.drugs.extend(earlier.into_iter().cloned());
    }
    for section in reading.sections.iter().filter_map(|key| Section::from_key(key)) {
        if !frame.sections.contains(&section) {
            frame.sections.push(section);
        }
    }
    // The rules know when route words are in the turn and mean something else.
    if frame.routes.is_empty() && (0..turn.tokens.len()).all(|at| routes_at(&turn.tokens, at).is_none()) {
        frame.routes.extend(reading.routes.iter().filter_map(|key| Route::from_key(key)).take(1));
    }
    let topic = reading.topic.iter().flat_map(|topic| topic.split(',')).filter_map(|words| turn.typed(words));
    let topic = topic.collect::<Vec<_>>().join(", ");
    if !topic.is_empty() {
        frame.topic = topic;
    }
    frame.turn_type = match read_type {
        Some(TurnType::Urgent) if frame.turn_type != Some(TurnType::OutOfScope) => read_type,
        Some(TurnType::Smalltalk | TurnType::SymptomToDrug) if names_a_drug => frame.turn_type,
        _ => frame.turn_type.or(read_type),
    };
}

fn add_patient(patient: &mut Patient, reading: &Reading, turn: &Turn) {
    let Some(words) = reading.patient_words.as_deref().and_then(|words| turn.typed(words)) else { return };
    let words = Turn { text: words, tokens: tokenize(words) };
    let has_age_group = patient.populations().iter().any(|population| population.is_age_group());
    let read = reading.populations.iter().filter_map(|key| Population::from_key(key));
    patient.named.extend(read.filter(|population| !(has_age_group && population.is_age_group())));

    let number = |value: &Option<Number>, plausible: RangeInclusive<u32>| {
        words.bare_number(value.as_ref(), plausible.clone()).and(turn.bare_number(value.as_ref(), plausible))
    };
    let (years, weight) = (number(&reading.age_years, YEARS), number(&reading.weight_kg, KILOGRAMS));
    let months = number(&reading.age_months, YEARS);
    // One number is one fact.
    let is_free = |value: &Decimal| {
        let known = [patient.clearance, patient.height_cm, patient.pregnancy_weeks, patient.weight_kg];
        !known.contains(&Some(*value)) && [years, months, weight].iter().filter(|it| **it == Some(*value)).count() == 1
    };
    let age = years.filter(is_free).map(|years| years * Decimal::from(12)).or(months.filter(is_free));
    let weight = weight.filter(is_free);
    patient.age_months = patient.age_months.or(age);
    patient.weight_kg = patient.weight_kg.or(weight);
}
