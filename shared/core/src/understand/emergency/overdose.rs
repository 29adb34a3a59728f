//! Too much of a drug, or one given the wrong way.

use rust_decimal::Decimal;

use super::container::{self, Emptied};
use super::{INTAKE_VERBS, Intake};
use crate::formulary::Named;
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::understand::cues::Cue;
use crate::understand::measures::Measure;
use crate::understand::pieces::{Kind, Parsed, Piece};
use crate::vocabulary::{Route, Section};

/// Taken at once, this many tablets or milligrams are an overdose of nearly anything.
const MANY_TABLETS: u32 = 8;
const MANY_MILLIGRAMS: u32 = 6_000;
/// A small child who has had this many needs help too.
const MANY_TABLETS_FOR_A_CHILD: u32 = 4;
const SLOWEST_PULSE: u32 = 45;

/// A grave sign, told after a drug that the patient takes. Told before it, the sign is what the drug is wanted for.
pub fn shows_poisoning(parsed: &Parsed) -> bool {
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

pub fn took_too_much(parsed: &Parsed, patient: &Patient) -> bool {
    let cues = parsed.cues;
    let was_taken =
        |start: usize| parsed.tokens[start.saturating_sub(6)..start].iter().any(|it| it.is_any(&INTAKE_VERBS));
    let is_done = cues.any(&[Cue::Past, Cue::Event]);
    let emptied = container::emptied(parsed);
    let is_used_up = |last: usize| emptied == Some(Emptied::OverACourse) && container::is_one(&parsed.tokens[last]);
    let mut excesses = parsed.cued.iter().filter(|cued| was_taken(cued.at.start));
    let is_excess = excesses.any(|cued| {
        let asks_leave = cues.has(Cue::Can) && !is_done && !cues.has(Cue::Person);
        (cued.cues.has(Cue::WholePack) && !asks_leave && !is_used_up(cued.at.end - 1))
            || (cued.cues.has(Cue::Double) && cues.has(Cue::Past))
    });
    let is_child = patient.is(crate::vocabulary::Population::Child);
    let most_tablets = Decimal::from(if is_child && is_done { MANY_TABLETS_FOR_A_CHILD } else { MANY_TABLETS });
    // A child's one count is held against the book once the drug and the weight are settled.
    let counts = parsed
        .measures
        .iter()
        .filter(|it| matches!(it.measure, Measure::Amount(_, Unit::Tablet | Unit::Sachet | Unit::Ampoule)));
    let is_judged_later = is_child && counts.count() == 1 && Intake::read(parsed).is_some_and(|it| it.is_a_handful());
    let is_much = parsed.measures.iter().any(|figure| {
        let after = &parsed.tokens[figure.at.end..parsed.tokens.len().min(figure.at.end + 5)];
        let is_a_course = after.iter().any(|token| token.is_any(&["ngay", "tuan", "thang", "chia"])) && !is_done;
        let is_many = match figure.measure {
            Measure::Amount(count, Unit::Tablet | Unit::Sachet | Unit::Ampoule) => {
                count >= most_tablets && !is_judged_later
            }
            Measure::Amount(mg, Unit::Milligram) => mg >= MANY_MILLIGRAMS.into() && (is_done || cues.has(Cue::Person)),
            _ => false,
        };
        is_many && was_taken(figure.at.start) && !is_a_course
    });
    // With no one who took it, a large amount is a question about a pack or a course.
    let is_someones = is_done || cues.has(Cue::Person) || !patient.is_unknown() || cues.has(Cue::Manage);
    let names_a_drug = parsed.pieces.iter().any(|piece| matches!(piece.kind, Kind::Name { ordinary: false, .. }));
    let is_the_only_news = !cues.any(&[Cue::Causes, Cue::Can]) && !parsed.tokens.iter().any(|token| token.is("?"));
    cues.has(Cue::Ingested)
        || emptied == Some(Emptied::AtOnce)
        || ((is_excess || is_much) && (is_someones || names_a_drug || is_the_only_news))
}

/// A drug went into a vein by mistake, or undiluted.
pub fn is_misgiven(parsed: &Parsed) -> bool {
    let cues = parsed.cues;
    let is_by_vein = parsed.pieces.iter().any(|piece| matches!(piece.kind, Kind::Routes([Route::Intravenous])))
        || parsed.tokens.iter().any(|token| token.is_any(&["tm", "iv", "bolus"]))
        || parsed.tokens.windows(2).any(|pair| pair[0].is("tinh") && pair[1].is("mach"));
    let is_injected = is_by_vein || parsed.tokens.iter().any(|token| token.is_any(&["tiem", "chich", "bom"]));
    // A bare "nhầm" may correct the last turn.
    let is_a_slip = parsed.cued.iter().any(|cued| {
        cued.cues.has(Cue::Mishap)
            && (cued.cues.any(&[Cue::Past, Cue::Ingested]) || (cued.at.start > 1 && cues.has(Cue::Undiluted)))
    });
    let is_told = is_by_vein
        && cues.has(Cue::Undiluted)
        && cues.has(Cue::Past)
        && !cues.any(&[Cue::HowMuch, Cue::Dose, Cue::Can]);
    !cues.has(Cue::Study) && (is_told || (is_a_slip && (is_by_vein || (is_injected && cues.has(Cue::Undiluted)))))
}

/// That drug's id.
pub fn misgiven(parsed: &Parsed) -> Option<String> {
    let slip =
        parsed.each(Cue::Mishap).chain(parsed.each(Cue::Undiluted)).next().filter(|_| is_misgiven(parsed))?.start;
    let clause = parsed.clause_of(slip);
    let names = parsed.pieces.iter().filter(|piece| matches!(piece.kind, Kind::Name { .. }));
    // A drug named in a later clause may be the treatment that is asked for.
    let told = names.filter(|piece| piece.at.start < clause.end).min_by_key(|piece| piece.at.start.abs_diff(slip))?;
    if let Kind::Name { named: Named::Drug(drug), .. } = &told.kind { Some(drug.id.clone()) } else { None }
}
