//! A turn that takes one drug away, and so asks the last question again without it.

use super::Conversation;
use crate::understand::{Frame, Reading, Remark};
use crate::vocabulary::Section;

impl Conversation {
    /// The conversation without that drug, and the turn without its name.
    pub(super) fn without_the_stopped(&self, reading: &Reading) -> Option<(Self, Reading)> {
        let said = &reading.frame;
        if !reading.only_stops_a_drug || said.names() != 1 || said.emergency.is_some() || self.focus.emergency.is_some()
        {
            return None;
        }
        // A short form needs no yes when it is of a drug that the patient was said to take.
        let offered = || said.unknown_drugs.iter().flat_map(|it| &it.candidates);
        let stopped = self.in_use.drugs.iter().chain(&self.focus.drugs).find(|drug| {
            said.drugs.iter().any(|it| it.is_same_drug(drug))
                || offered().any(|name| name.eq_ignore_ascii_case(&drug.name))
        })?;
        let mut rest = self.clone();
        for frame in [&mut rest.focus, &mut rest.in_use] {
            frame.drugs.retain(|drug| !drug.is_same_drug(stopped));
            frame.taken.retain(|id| *id != stopped.id);
        }
        let focus = &mut rest.focus;
        if focus.drugs.is_empty() {
            return None;
        }
        if focus.names() == 1 && self.focus.names() > 1 {
            focus.sections.retain(|section| *section != Section::Interactions);
            (focus.together, focus.suitability) = (false, focus.sections.is_empty());
        }
        let remarks = said.remarks.iter().cloned().chain([Remark::Stopped(stopped.name.clone())]).collect();
        let frame = Frame { patient: said.patient.clone(), remarks, ..Frame::default() };
        Some((rest, Reading { frame, asks_again: true, cues: reading.cues, ..Reading::default() }))
    }
}
