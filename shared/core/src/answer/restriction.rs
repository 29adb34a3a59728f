//! The sentences that restrict a way of giving a drug. Quoted without them, the way reads as open to any dose.

use std::sync::{Arc, LazyLock};

use crate::formulary::{Drug, Passage};
use crate::text::{Phrases, tokenize};
use crate::vocabulary::Section;

/// How many passages later a restriction may stand.
const REACH: usize = 4;

static WORDS: LazyLock<Phrases<bool>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/restrictions.txt"), |key| Some(key == "restricts"))
});

pub fn is_on_giving(passage: &Passage) -> bool {
    passage.section == Section::Dosage && (passage.scope.giving || !passage.scope.routes.is_empty())
}

pub fn restricts(text: &str) -> bool {
    WORDS.scan(&tokenize(text)).any(|found| *found.meaning)
}

/// What follows `first` under its labels, up to the last restriction: one may lean on the sentence before it.
pub fn after<'d>(drug: &'d Drug, first: &Passage, is_wanted: impl Fn(&Arc<Passage>) -> bool) -> Vec<&'d Arc<Passage>> {
    if !is_on_giving(first) {
        return Vec::new();
    }
    let goes_on = |next: &&Arc<Passage>| {
        let is_under_it = next.labels.strip_prefix(first.labels.as_slice()).is_some_and(|more| match more {
            // Beside it, a colon opens another patient's or another use's rule.
            [] => !next.text.contains(':'),
            more => more.iter().all(|label| first.text.contains(label.as_str())),
        });
        is_under_it && next.is_servable() && next.scope.indications == first.scope.indications
    };
    let later = drug.section(first.section).skip_while(|passage| passage.id != first.id).skip(1);
    let mut run: Vec<_> = later.take(REACH).take_while(goes_on).filter(|next| is_wanted(next)).collect();
    run.truncate(run.iter().rposition(|next| restricts(&next.text)).map_or(0, |last| last + 1));
    run
}
