//! How much of a passage to quote for one of its sentences.

use std::ops::Range;

use crate::formulary::Passage;
use crate::formulary::passages::sentences;
use crate::vocabulary::Section;

/// In bytes: a passage that is quoted whole, and a sentence together with the next.
const WHOLE: usize = 380;
/// A dose keeps its maximum and its conditions, which are often a sentence or two away.
const WHOLE_DOSE: usize = 900;
const WITH_THE_NEXT: usize = 520;
const LONGEST_LABEL: usize = 160;

pub fn around(passage: &Passage, sentence: &Range<usize>) -> String {
    let text = &passage.text;
    if text.len() <= if passage.section == Section::Dosage { WHOLE_DOSE } else { WHOLE } {
        return text.clone();
    }
    let all = sentences(text);
    let next =
        all.iter().find(|next| next.start >= sentence.end).filter(|next| next.end - sentence.start <= WITH_THE_NEXT);
    let words = &text[sentence.start..next.map_or(sentence.end, |next| next.end)];
    // A label that opens the passage governs its later sentences too.
    let opening = all.first().filter(|first| first.end <= sentence.start).map(|first| &text[first.clone()]);
    match opening.and_then(|first| first.split_once(':')).filter(|(label, _)| label.len() <= LONGEST_LABEL) {
        Some((label, _)) => format!("{label}: … {words}"),
        None => words.to_owned(),
    }
}
