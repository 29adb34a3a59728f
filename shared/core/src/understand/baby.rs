//! Tells a baby's weeks of gestation from a woman's weeks of pregnancy.

use rust_decimal::Decimal;

use super::cues::Cue;
use super::measures::{Measure, Measured};
use super::pieces::{Kind, Parsed, Piece};
use crate::patient::{GESTATION_WEEKS, HEAVIEST_NEWBORN_KG, LIGHTEST_MOTHER_KG, Patient, YOUNGEST_MOTHER_MONTHS};
use crate::vocabulary::{Population, Section};

/// In tokens, from the word for a newborn to its weeks.
const NEAR: usize = 3;

/// The weeks of a baby that this turn describes. The words that told them then speak of no pregnancy.
pub fn take_gestation(parsed: &mut Parsed) -> Option<Decimal> {
    let (figure, weeks) = gestation(parsed).filter(|(figure, _)| is_a_babys(parsed, figure))?;
    let at = figure.at.clone();
    parsed.measures.retain(|figure| figure.at != at);
    for piece in &mut parsed.pieces {
        if at.contains(&piece.at.start) || names(piece, Population::Pregnant) {
            piece.kind = Kind::Filler;
        }
    }
    Some(weeks)
}

/// Weeks that say nothing of whose they are, and so are the newborn's where one is under discussion.
pub fn loose_weeks(parsed: &Parsed) -> Option<Decimal> {
    let is_brief = !parsed.cues.has(Cue::Can) && parsed.medicines.is_empty();
    let told = gestation(parsed).filter(|(figure, _)| is_brief || is_worded_for_a_baby(parsed, figure));
    // "36 tuần" alone.
    let bare = || {
        let figure = parsed.measures.iter().find(|figure| matches!(figure.measure, Measure::AgeMonths(_)))?;
        let [number, unit] = &parsed.tokens[figure.at.clone()] else { return None };
        number.number().filter(|weeks| unit.is("tuan") && is_viable(*weeks))
    };
    let is_anothers = parsed.cues.has(Cue::NewPatient) || has_a_grown_patient(parsed) || mother_at(parsed).is_some();
    if is_anothers { None } else { told.map(|(_, weeks)| weeks).or_else(bare) }
}

fn is_viable(weeks: Decimal) -> bool {
    weeks >= (*GESTATION_WEEKS.start()).into() && weeks <= (*GESTATION_WEEKS.end()).into()
}

fn gestation<'p>(parsed: &'p Parsed) -> Option<(&'p Measured, Decimal)> {
    parsed.measures.iter().find_map(|figure| match figure.measure {
        Measure::PregnancyWeeks(weeks) | Measure::BornAtWeeks(weeks) if is_viable(weeks) => Some((figure, weeks)),
        _ => None,
    })
}

fn names(piece: &Piece, population: Population) -> bool {
    matches!(piece.kind, Kind::Who(who) if who.population == Some(population))
}

fn is_worded_for_a_baby(parsed: &Parsed, figure: &Measured) -> bool {
    matches!(figure.measure, Measure::BornAtWeeks(_))
        || parsed.tokens[figure.at.clone()].iter().any(|token| token.is("tuoi"))
}

fn is_a_babys(parsed: &Parsed, figure: &Measured) -> bool {
    let first = |population| parsed.pieces.iter().find(|piece| names(piece, population)).map(|piece| &piece.at);
    let measured = |wanted: &dyn Fn(Measure) -> bool| parsed.measures.iter().find(|it| wanted(it.measure));
    let is_newborn = |months| Patient { age_months: Some(months), ..Patient::default() }.is(Population::Newborn);
    let in_days = measured(&|it| matches!(it, Measure::AgeMonths(months) if is_newborn(months)));
    let has_a_figure = measured(&|it| match it {
        Measure::WeightKg(kg) | Measure::BirthWeightKg(kg) => kg <= HEAVIEST_NEWBORN_KG.into(),
        _ => matches!(it, Measure::AgeMonths(months) if months < YOUNGEST_MOTHER_MONTHS.into()),
    })
    .is_some();
    let newborn = first(Population::Newborn).or(in_days.map(|age| &age.at));
    let Some(baby) = newborn.or(first(Population::Child)) else { return false };
    if has_a_grown_patient(parsed) || mother_at(parsed).is_some_and(|at| at < baby.start || newborn.is_none()) {
        return false;
    }
    let is_beside = baby.start <= figure.at.start && figure.at.start <= baby.end + NEAR;
    let is_born = matches!(figure.measure, Measure::BornAtWeeks(_));
    match newborn {
        Some(_) => has_a_figure || is_born || (is_beside && mother_at(parsed).is_none()),
        // "Bé" is also the child in the womb, or its elder.
        None => is_born || (has_a_figure && baby.start < figure.at.start && is_worded_for_a_baby(parsed, figure)),
    }
}

fn has_a_grown_patient(parsed: &Parsed) -> bool {
    let is_grown = |figure: &Measured| match figure.measure {
        Measure::AgeMonths(months) => months >= YOUNGEST_MOTHER_MONTHS.into(),
        Measure::WeightKg(kg) => kg >= LIGHTEST_MOTHER_KG.into(),
        _ => false,
    };
    let is_a_parents = |figure: &Measured| super::measures::is_a_parents(&parsed.tokens, figure.at.start);
    parsed.measures.iter().any(|figure| is_grown(figure) && !is_a_parents(figure))
        || parsed.pieces.iter().any(|piece| names(piece, Population::Breastfeeding))
        || parsed.sections().any(|section| matches!(section, Section::Pregnancy | Section::Breastfeeding))
        || parsed.tokens.windows(2).any(|pair| pair[0].is("cho") && pair[1].is("me"))
}

/// The first word that can only be said of a woman, as "thai" alone is not.
fn mother_at(parsed: &Parsed) -> Option<usize> {
    let tokens = &parsed.tokens;
    (0..tokens.len()).find(|at| {
        let is_before = |words: &[&str]| tokens.get(at + 1).is_some_and(|next| next.is_any(words));
        tokens[*at].is_any(&["me", "bau", "pnct", "pnmt", "vo"]) && tokens[*at].text != "vô"
            || (tokens[*at].is_any(&["mang", "co", "dang"]) && is_before(&["thai"]))
            || (tokens[*at].is_any(&["san", "thai"]) && is_before(&["phu"]))
            || (tokens[*at].is("phu") && is_before(&["nu"]))
            || (tokens[*at].is("doa") && is_before(&["sinh", "de"]))
    })
}
