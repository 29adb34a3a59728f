//! Keeps the loading doses out of the answer to a question about maintenance.

use super::Traits;
use super::selection::Passages;
use crate::clinical::rule::Stage;
use crate::formulary::{Drug, Passage};
use crate::understand::{DoseFocus, Frame};

const LOADING: [&str; 2] = ["tấn công", "liều nạp"];

pub(super) fn leave_loading(drug: &Drug, frame: &Frame, fitting: &mut Passages) {
    if !frame.dose_focus.contains(&DoseFocus::Maintenance) || frame.dose_focus.contains(&DoseFocus::Initial) {
        return;
    }
    let maintains = |passage: &Passage| {
        passage.rules.iter().any(|rule| matches!(rule.stage, Some(Stage::Maintenance | Stage::Then)))
    };
    let loads = |passage: &Passage| {
        let text = passage.text.to_lowercase();
        LOADING.iter().any(|words| text.contains(words))
    };
    let is_needed = |passage: &Passage| maintains(passage) || passage.scope.is_special() || passage.scope.ban;
    let answers =
        |passage: &Passage| passage.scope.amount && Traits::of(drug, passage).speaks_of(DoseFocus::Maintenance);
    let loading: Passages = fitting.iter().copied().filter(|passage| loads(passage) && !is_needed(passage)).collect();
    let is_under_one = |passage: &Passage| {
        let label = passage.labels.last().filter(|_| !is_needed(passage) && !answers(passage));
        label.is_some_and(|label| loading.iter().any(|other| other.text.starts_with(label.as_str())))
    };
    let is_kept = |passage: &Passage| !is_under_one(passage) && loading.iter().all(|other| other.id != passage.id);
    if fitting.iter().any(|passage| is_kept(passage) && answers(passage)) {
        fitting.retain(|passage| is_kept(passage));
    }
}
