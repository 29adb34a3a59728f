//! Keeps a single daily dose and divided doses apart, where the book has rules for both.

use super::selection::{Gap, Selection};
use super::wants::Regimen;
use super::{Traits, goes_by};
use crate::clinical::{cautions, kidney};
use crate::formulary::search::terms::term_at;
use crate::formulary::{Drug, Fit, Passage};
use crate::text::tokenize;
use crate::understand::Frame;
use crate::vocabulary::Section;

/// As `lexicon/terms.txt` names them.
const ONCE: &str = "1 liều/ngày";
const DIVIDED: &str = "nhiều liều trong ngày";

fn asked(topic: &str) -> Option<Regimen> {
    let tokens = tokenize(topic);
    let names = |name| (0..tokens.len()).any(|at| term_at(&tokens, at).is_some_and(|term| term.meaning.name == name));
    match (names(ONCE), names(DIVIDED)) {
        (true, false) => Some(Regimen::Once),
        (false, true) => Some(Regimen::Divided),
        _ => None,
    }
}

/// A dose typed as once a day asks about that regimen, if the book has one for this patient.
pub fn ask_once_a_day(drug: &Drug, frame: &mut Frame) {
    let is_once = |passage: &Passage| {
        passage.scope.amount
            && passage.scope.fits(&frame.patient) != Fit::No
            && goes_by(passage, &frame.routes)
            && Traits::of(drug, passage).regimen == Some(Regimen::Once)
    };
    // Weak kidneys stretch divided doses to one a day too.
    let is_stretched = cautions::has_weak_kidneys(&kidney::with_clearance(&frame.patient));
    if frame.topic.is_empty() && !is_stretched && drug.section(Section::Dosage).any(|passage| is_once(passage)) {
        ONCE.clone_into(&mut frame.topic);
    }
}

impl Selection<'_> {
    pub(super) fn keep_regimen(&mut self, topic: &str) {
        let drug = self.drug;
        let of = |passage: &Passage| Traits::of(drug, passage).regimen;
        let Some(asked) = asked(topic).filter(|asked| self.rules.iter().any(|rule| of(rule) == Some(*asked))) else {
            return;
        };
        self.rules.retain(|rule| of(rule).is_none_or(|own| own == asked));
        self.adjustments.sort_by_key(|passage| of(passage).map_or(1, |own| if own == asked { 0 } else { 2 }));
        if asked == Regimen::Once && self.adjustments.iter().any(|it| Traits::of(drug, it).is_labelled_usual()) {
            self.gaps.push(Gap::Regimen);
        }
    }
}
