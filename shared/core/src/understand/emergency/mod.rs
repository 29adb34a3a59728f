//! Tells an emergency that is happening from a question about one.
//!
//! An [`Intake`] and a [`Level`] are only read here. They are judged once the patient and the drug are settled.

mod anaphylaxis;
mod container;
mod intake;
mod level;
mod overdose;

pub use intake::Intake;
pub use level::{Level, toxic_limit};
pub use overdose::{is_misgiven, misgiven};

use super::cues::Cue;
use super::pieces::Parsed;
use super::{Emergency, Frame};
use crate::vocabulary::Section;

const INTAKE_VERBS: [&str; 6] = ["uong", "nuot", "an", "noc", "tiem", "dung"];

pub fn detect(parsed: &Parsed, frame: &Frame) -> Option<Emergency> {
    let (cues, patient) = (parsed.cues, &frame.patient);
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

    // Asking back who the patient is would cost time that a shock does not leave.
    let wants_the_dose = !is_theory
        && patient.is_unknown()
        && (cues.any(&[Cue::HowMuch, Cue::Manage, Cue::Dose])
            || parsed.sections().any(|section| section == Section::Dosage));
    let is_in_it_now =
        parsed.terms().any(|(at, term)| term.name == "sốc phản vệ" && parsed.follows(Cue::Event, at.start, 1));
    let is_acute = is_happening || has_a_victim || wants_the_dose || cues.has(Cue::AfterDose);
    if (names("sốc phản vệ") && is_acute && (!cues.has(Cue::Can) || is_in_it_now))
        || (!is_theory && anaphylaxis::is_shown(parsed))
    {
        Some(Emergency::Anaphylaxis)
    } else if (asks_the_overdose && (is_happening || has_a_victim) && !cues.has(Cue::History))
        || (!is_theory && (overdose::took_too_much(parsed, patient) || overdose::shows_poisoning(parsed)))
    {
        Some(Emergency::Overdose)
    } else if names("ngừng tim") && (is_happening || has_a_victim) {
        Some(Emergency::CardiacArrest)
    } else {
        is_misgiven(parsed).then_some(Emergency::Overdose)
    }
}
