//! Tells an emergency that is happening from a question about one.

use rust_decimal::Decimal;

use super::Emergency;
use super::cues::Cue;
use super::measures::Measure;
use super::pieces::{Kind, Parsed, Piece};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::vocabulary::Section;

const INTAKE_VERBS: [&str; 6] = ["uong", "nuot", "an", "noc", "tiem", "dung"];
/// Taken at once, this many tablets or milligrams are an overdose of nearly anything.
const MANY_TABLETS: u32 = 8;
const MANY_MILLIGRAMS: u32 = 6_000;
/// A small child who has had this many needs help too.
const MANY_TABLETS_FOR_A_CHILD: u32 = 4;
const LOWEST_SYSTOLIC: u32 = 90;
const SLOWEST_PULSE: u32 = 45;

pub fn detect(parsed: &Parsed, patient: &Patient) -> Option<Emergency> {
    let cues = parsed.cues;
    if cues.has(Cue::Hypothetical) && !cues.any(&[Cue::Ingested, Cue::Past, Cue::Event]) {
        return None;
    }
    let is_theory = cues.has(Cue::Study);
    let has_a_figure = patient.age_months.is_some() || patient.weight_kg.is_some();
    let is_happening = !is_theory && cues.any(&[Cue::Past, Cue::Event]);
    let has_a_victim = !is_theory && (cues.has(Cue::Person) || has_a_figure);
    let names = |name: &str| {
        let mut its = parsed.terms().filter(|(_, term)| term.name == name);
        its.any(|(at, _)| !parsed.follows(Cue::History, at.start, 3) && !parsed.follows(Cue::Causes, at.start, 1))
    };
    let asks_the_overdose = parsed.sections().any(|section| section == Section::Overdose);

    let is_in_shock = parsed
        .measures
        .iter()
        .any(|it| matches!(it.measure, Measure::Amount(systolic, Unit::MmHg) if systolic < LOWEST_SYSTOLIC.into()));
    let failing = parsed.cued.iter().filter(|cued| cued.cues.has(Cue::Airway)).count() + usize::from(is_in_shock);
    let shows_anaphylaxis = cues.has(Cue::AfterDose) && failing > 0 && failing + usize::from(cues.has(Cue::Rash)) > 1;
    // Asking back who the patient is would cost time that a shock does not leave.
    let wants_the_dose = !is_theory
        && patient.is_unknown()
        && (cues.any(&[Cue::HowMuch, Cue::Manage, Cue::Dose])
            || parsed.sections().any(|section| section == Section::Dosage));
    let is_acute = is_happening || has_a_victim || wants_the_dose || cues.has(Cue::AfterDose);
    if (names("sốc phản vệ") && is_acute && !cues.has(Cue::Can))
        || (shows_anaphylaxis && !is_theory && !cues.has(Cue::History))
    {
        Some(Emergency::Anaphylaxis)
    } else if (asks_the_overdose && (is_happening || has_a_victim) && !cues.has(Cue::History))
        || (!is_theory && (took_too_much(parsed, patient) || shows_poisoning(parsed)))
    {
        Some(Emergency::Overdose)
    } else {
        (names("ngừng tim") && (is_happening || has_a_victim)).then_some(Emergency::CardiacArrest)
    }
}

/// A grave sign, told after a drug that the patient takes. Told before it, the sign is what the drug is wanted for.
fn shows_poisoning(parsed: &Parsed) -> bool {
    let is_taken = |piece: &&Piece| {
        let verb = piece.at.start.checked_sub(1).is_some_and(|at| parsed.tokens[at].is_any(&INTAKE_VERBS));
        matches!(piece.kind, Kind::Name { .. }) && (verb || parsed.follows(Cue::Taking, piece.at.start, 1))
    };
    let Some(drug) = parsed.pieces.iter().find(is_taken) else { return false };
    let signs = parsed.cued.iter().filter(|cued| cued.cues.has(Cue::Grave)).map(|cued| cued.at.start);
    let slow_pulse = parsed.measures.iter().filter(|figure| {
        let is_a_pulse = figure.at.start > 0 && parsed.tokens[figure.at.start - 1].is_any(&["mach", "tim"]);
        is_a_pulse
            && matches!(figure.measure, Measure::Amount(beats, _) if beats < SLOWEST_PULSE.into() && beats > 10.into())
    });
    let is_told = |at: usize| {
        let is_a_use =
            parsed.tokens[at.saturating_sub(2)..at].iter().any(|it| it.is_any(&["tri", "chua", "cho", "phong"]));
        at > drug.at.start && !parsed.is_negated(at) && !is_a_use && !parsed.follows(Cue::History, at, 2)
    };
    let only_asks = parsed.cues.any(&[Cue::Hypothetical, Cue::HowMuch, Cue::Dose])
        || (parsed.cues.has(Cue::Causes) && !parsed.cues.any(&[Cue::Person, Cue::Taking]))
        || parsed.sections().any(|section| section != Section::Overdose);
    !only_asks && signs.chain(slow_pulse.map(|figure| figure.at.start)).any(is_told)
}

fn took_too_much(parsed: &Parsed, patient: &Patient) -> bool {
    let cues = parsed.cues;
    let was_taken =
        |start: usize| parsed.tokens[start.saturating_sub(6)..start].iter().any(|it| it.is_any(&INTAKE_VERBS));
    let is_done = cues.any(&[Cue::Past, Cue::Event]);
    let mut excesses = parsed.cued.iter().filter(|cued| was_taken(cued.at.start));
    let is_excess = excesses.any(|cued| {
        let asks_leave = cues.has(Cue::Can) && !is_done && !cues.has(Cue::Person);
        (cued.cues.has(Cue::WholePack) && !asks_leave) || (cued.cues.has(Cue::Double) && cues.has(Cue::Past))
    });
    let is_child = patient.is(crate::vocabulary::Population::Child);
    let most_tablets = Decimal::from(if is_child && is_done { MANY_TABLETS_FOR_A_CHILD } else { MANY_TABLETS });
    let is_much = parsed.measures.iter().any(|figure| {
        let after = &parsed.tokens[figure.at.end..parsed.tokens.len().min(figure.at.end + 5)];
        let is_a_course = after.iter().any(|token| token.is_any(&["ngay", "tuan", "thang", "chia"])) && !is_done;
        let is_many = match figure.measure {
            Measure::Amount(count, Unit::Tablet | Unit::Sachet | Unit::Ampoule) => count >= most_tablets,
            Measure::Amount(mg, Unit::Milligram) => mg >= MANY_MILLIGRAMS.into() && (is_done || cues.has(Cue::Person)),
            _ => false,
        };
        is_many && was_taken(figure.at.start) && !is_a_course
    });
    // With no one who took it, a large amount is a question about a pack or a course.
    let is_someones = is_done || cues.has(Cue::Person) || !patient.is_unknown() || cues.has(Cue::Manage);
    let names_a_drug = parsed.pieces.iter().any(|piece| matches!(piece.kind, Kind::Name { ordinary: false, .. }));
    let is_the_only_news = !cues.any(&[Cue::Causes, Cue::Can]) && !parsed.tokens.iter().any(|token| token.is("?"));
    cues.has(Cue::Ingested) || ((is_excess || is_much) && (is_someones || names_a_drug || is_the_only_news))
}
