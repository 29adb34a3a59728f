//! What a question asks when it names no section.

use super::{Frame, StrengthBasis};
use crate::vocabulary::{Population, Section};

/// `frame.patient` holds only what this turn said: an inherited patient does not make a bare name a dose question.
pub fn imply(frame: &mut Frame) {
    let is_stated = !frame.sections.is_empty() || !frame.hints.is_empty();
    if is_stated || frame.emergency.is_some() || !frame.names_a_drug() {
        return;
    }
    if frame.together {
        frame.suitability = false;
        return frame.ask(Section::Interactions);
    }
    if frame.suitability || (frame.names() > 1 && !frame.compare) || frame.asks_a_point() {
        return;
    }
    let patient = &frame.patient;
    let asks_leave =
        patient.is(Population::Pregnant) || patient.is(Population::Breastfeeding) || !patient.allergies.is_empty();
    let is_dosed_by = patient.has_figures() || patient.named.iter().any(|population| population.is_age_group());
    let is_a_liquid = frame.strength.is_some_and(|strength| strength.per != StrengthBasis::Piece);
    let is_a_regimen =
        is_a_liquid || !frame.dose_focus.is_empty() || (!frame.routes.is_empty() && frame.topic.is_empty());
    if !asks_leave && (is_dosed_by || is_a_regimen) {
        frame.ask(Section::Dosage);
    } else {
        frame.suitability = !patient.is_unknown();
    }
}
