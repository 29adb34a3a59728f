//! How much of a passage to quote for some of its sentences.

use std::ops::Range;

use super::{Draft, restriction};
use crate::formulary::Passage;
use crate::formulary::passages::sentences;
use crate::vocabulary::Section;

/// In bytes: a passage that is quoted whole, and a sentence together with the next.
const WHOLE: usize = 380;
/// A dose keeps its maximum and its conditions, which are often a sentence or two away.
const WHOLE_DOSE: usize = 900;
const WITH_THE_NEXT: usize = 520;
const LONGEST_LABEL: usize = 160;
const GAP: &str = " … ";

/// The sentences in the book's order, each with the next where that is short, and with what restricts a way of giving.
pub fn around(passage: &Passage, wanted: &[Range<usize>]) -> String {
    let text = &passage.text;
    let is_a_dose = passage.section == Section::Dosage && passage.scope.amount;
    if text.len() <= if is_a_dose { WHOLE_DOSE } else { WHOLE } {
        return text.clone();
    }
    let all = sentences(text);
    let is_wanted =
        |sentence: &Range<usize>| wanted.iter().any(|it| it.start < sentence.end && sentence.start < it.end);
    let first = all.iter().position(is_wanted).filter(|_| restriction::is_on_giving(passage));
    let restricted = first.and_then(|first| {
        Some(first..=all.iter().rposition(|sentence| restriction::restricts(&text[sentence.clone()]))?)
    });
    let is_kept = |n: usize| {
        is_wanted(&all[n])
            || restricted.as_ref().is_some_and(|run| run.contains(&n))
            || (n > 0 && is_wanted(&all[n - 1]) && all[n].end - all[n - 1].start <= WITH_THE_NEXT)
    };
    // A label that opens the passage governs its later sentences too.
    let label = all.first().filter(|_| !is_kept(0)).and_then(|first| text[first.clone()].split_once(':'));
    let mut words = label
        .filter(|(label, _)| label.len() <= LONGEST_LABEL)
        .map_or_else(String::new, |(label, _)| format!("{label}:"));
    for n in (0..all.len()).filter(|n| is_kept(*n)) {
        if !words.is_empty() {
            words.push_str(if n > 0 && is_kept(n - 1) { &text[all[n - 1].end..all[n].start] } else { GAP });
        }
        words.push_str(&text[all[n].clone()]);
    }
    words
}

/// What the draft does not show of a passage yet. Only a list or advice can be read with a sentence left out.
pub fn unshown(draft: &Draft, passage: &Passage) -> Option<String> {
    let text = &passage.text;
    if draft.shows(passage, text) {
        return None;
    }
    if !matches!(passage.section, Section::Contraindications | Section::Pregnancy | Section::Breastfeeding) {
        return Some(text.clone());
    }
    let mut all = sentences(text);
    let count = all.len();
    all.retain(|at| text[at.clone()].contains(':') || !draft.shows(passage, &text[at.clone()]));
    if all.len() == count {
        return Some(text.clone());
    }
    let runs = all.chunk_by(|one, next| text[one.end..next.start].trim().is_empty());
    let runs: Vec<_> = runs.map(|run| &text[run[0].start..run[run.len() - 1].end]).collect();
    (!runs.is_empty()).then(|| runs.join(GAP))
}
