//! Picks a newborn's band of gestation.

use std::ops::RangeInclusive;

use rust_decimal::Decimal;

use super::selection::Passages;
use crate::formulary::Passage;
use crate::formulary::scope::{Band, Edge};
use crate::patient::{DAYS_IN_MONTH, GESTATION_WEEKS, Patient};
use crate::text::{Token, tokenize};
use crate::vocabulary::Population;

const TERM: RangeInclusive<u32> = 37..=42;

/// The weeks that a newborn may have reached, and the topic without the words that tell them.
///
/// The book counts up to today, and a question may count up to the birth. So the band runs on by the baby's age.
pub fn read(topic: &str, patient: &Patient) -> (Option<Band>, String) {
    if !patient.is(Population::Newborn) {
        return (None, topic.to_owned());
    }
    let tokens = tokenize(topic);
    let told = tokens.windows(2).find_map(|pair| Some((weeks_in(pair)?, pair[0].start..pair[1].end())));
    let mut rest = topic.to_owned();
    if let Some((_, bytes)) = &told {
        rest.replace_range(bytes.clone(), "");
    }
    let days = patient.age_months.unwrap_or(Decimal::ONE) * Decimal::from(DAYS_IN_MONTH);
    let since_birth = (days / Decimal::from(7)).round();
    let weeks = patient.pregnancy_weeks.map(|weeks| (weeks, weeks)).or(told.map(|(weeks, _)| weeks));
    let band = weeks.map(|(low, high)| Band { low: Edge::at(low), high: Edge::at(high + since_birth) });
    (band, rest.trim_matches([',', ' ']).to_owned())
}

fn weeks_in(pair: &[Token]) -> Option<(Decimal, Decimal)> {
    if pair[0].is("du") && pair[1].is("thang") {
        return Some(((*TERM.start()).into(), (*TERM.end()).into()));
    }
    let is_a_gestation =
        |weeks: &Decimal| (Decimal::from(*GESTATION_WEEKS.start())..=(*GESTATION_WEEKS.end()).into()).contains(weeks);
    pair[0].number().filter(|weeks| pair[1].is("tuan") && is_a_gestation(weeks)).map(|weeks| (weeks, weeks))
}

/// It has a band, which holds some of these weeks.
pub fn holds(passage: &Passage, weeks: Band) -> bool {
    let mut ends = [weeks.low, weeks.high].into_iter().flatten();
    passage.scope.gestation.is_some_and(|band| band.overlaps(&weeks) || ends.any(|end| band.holds(end.value)))
}

/// False when some route has no band for this baby. Its bands then stay, or a term baby's larger dose would stand alone.
pub fn keep_own_bands(passages: &mut Passages, weeks: Band) -> bool {
    let own: Passages = passages.iter().copied().filter(|passage| holds(passage, weeks)).collect();
    let is_others = |passage: &Passage| passage.scope.gestation.is_some() && !holds(passage, weeks);
    passages.retain(|passage| !is_others(passage) || own.iter().all(|own| own.scope.routes != passage.scope.routes));
    !passages.iter().any(|passage| is_others(passage))
}
