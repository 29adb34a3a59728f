//! Anaphylaxis that a turn shows by its signs, without naming it.

use std::ops::Range;

use crate::quantity::Unit;
use crate::understand::cues::Cue;
use crate::understand::measures::Measure;
use crate::understand::pieces::Parsed;

const LOWEST_SYSTOLIC: u32 = 90;
const GIVING_VERBS: [&str; 7] = ["uong", "tiem", "chich", "truyen", "dung", "test", "bom"];

/// Failing breath or circulation with a second sign after a drug, or with a rash in someone who is there.
pub fn is_shown(parsed: &Parsed) -> bool {
    let cues = parsed.cues;
    let low_pressures = parsed
        .measures
        .iter()
        .filter(|it| matches!(it.measure, Measure::Amount(systolic, Unit::MmHg) if systolic < LOWEST_SYSTOLIC.into()));
    let is_present = |at: &&Range<usize>| !parsed.is_negated(at.start) && !is_past(parsed, at.start);
    let mut failing: Vec<_> =
        parsed.each(Cue::Airway).chain(low_pressures.map(|it| &it.at)).filter(is_present).collect();
    let Some(last) = failing.iter().map(|at| at.start).max() else { return false };
    // A sign that is told twice is one sign.
    failing.sort_by_key(|at| parsed.words(at));
    failing.dedup_by_key(|at| parsed.words(at));
    let has_a_rash = parsed.each(Cue::Rash).any(|at| is_present(&at));
    let was_given = |name: &Range<usize>| {
        let has_a_verb =
            parsed.tokens[name.start.saturating_sub(3)..name.start].iter().any(|it| it.is_any(&GIVING_VERBS));
        // Without a rash, two signs may be the disease that the drug is for.
        let is_a_use = || parsed.tokens[name.end..last].iter().any(|it| it.is_any(&["cho", "tri", "chua", "vi"]));
        name.end <= last && has_a_verb && (has_a_rash || !(parsed.follows(Cue::Taking, name.start, 1) || is_a_use()))
    };
    let is_someones = cues.any(&[Cue::Person, Cue::Past, Cue::Event, Cue::Manage]);
    let only_asks = !is_someones
        && (parsed.sections().next().is_some()
            || parsed
                .each(Cue::Causes)
                .any(|at| parsed.tokens[at.clone()].iter().any(|it| it.is_any(&["co", "gay", "hay", "de"]))));
    let is_after_a_drug = cues.has(Cue::AfterDose) || (!only_asks && parsed.medicines.iter().any(was_given));
    let is_plain = has_a_rash && !only_asks && (is_someones || failing.len() > 1);
    (is_after_a_drug && failing.len() + usize::from(has_a_rash) > 1) || is_plain
}

/// The sign belongs to a history. "Tiền sử hen, vừa tiêm xong khó thở" has come back to the present.
fn is_past(parsed: &Parsed, sign: usize) -> bool {
    let clause = parsed.clause_of(sign);
    parsed.each(Cue::History).any(|history| {
        let after = parsed.clause_of(history.start).end;
        let is_now = |at: &Range<usize>| (after..clause.end).contains(&at.start);
        let is_left = parsed.each(Cue::Past).chain(parsed.each(Cue::Event)).any(is_now)
            || (parsed.each(Cue::AfterDose).any(is_now) && !parsed.cues.has(Cue::Can));
        let dates_it = !parsed.tokens[history.start].is_any(&["tien", "co"]) && clause.contains(&history.start);
        if history.start < sign { !is_left } else { dates_it }
    })
}
