//! Tells this drug's amounts from those of a drug that is given with it.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::sentence::{Cue, Sentence};
use crate::formulary::Passage;
use crate::quantity::Quantity;
use crate::text::{fold, lexicon_rows};
use crate::vocabulary::Section;

/// The book spells one name in several ways: gentamicin, gentamycin.
const SAME_NAME: f64 = 0.85;
/// Germs and diseases end so, and drugs hardly ever.
const LATIN_ENDINGS: [&str; 8] = ["a", "i", "o", "y", "us", "ae", "is", "es"];

static NOT_DRUGS: LazyLock<FxHashSet<&str>> = LazyLock::new(|| {
    lexicon_rows(include_str!("../../../lexicon/not_drug_words.txt")).flat_map(|(_, words)| words).collect()
});

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Whose {
    Own,
    Other,
}

/// The words of a monograph's title, international name and members.
pub(super) struct OwnNames(Vec<String>);

impl OwnNames {
    pub fn of(passages: &[Passage]) -> Self {
        let title = passages.first().map(Passage::drug_id);
        let members = passages.iter().filter_map(|passage| passage.member.as_deref());
        let international = passages.iter().filter(|p| p.section == Section::Inn).map(|p| p.text.as_str());
        let names: FxHashSet<_> = title.into_iter().chain(members).chain(international).collect();
        let words = |name| fold(name).split(|c: char| !c.is_alphabetic()).map(str::to_owned).collect::<Vec<_>>();
        Self(names.into_iter().flat_map(words).collect())
    }

    /// None when the words around the amount name no drug.
    pub fn whose(&self, sentence: &Sentence, amount: &Quantity) -> Option<Whose> {
        let named = |place: usize| self.named_at(sentence, place);
        let is_word = |place: &usize| sentence.tokens.get(*place).is_some_and(|t| is_foreign(&t.folded));
        let after = amount.at.clone().chain((amount.at.end..).take_while(is_word)).find_map(named);
        let near = || sentence.lead_in(amount.at.start, &[",", ":", ";"]).find_map(named);
        let partner = || {
            let mut lead_in = sentence.lead_in(amount.at.start, &[":", ";"]);
            lead_in.find_map(named).filter(|_| sentence.has(lead_in, Cue::With))
        };
        let label = || named(0).filter(|_| sentence.is(1, ":"));
        after.or_else(near).or_else(partner).or_else(label)
    }

    fn named_at(&self, sentence: &Sentence, place: usize) -> Option<Whose> {
        let token = sentence.tokens.get(place).filter(|token| token.is_word() && is_foreign(&token.folded))?;
        let word = token.folded.as_str();
        if NOT_DRUGS.contains(word) {
            return None;
        }
        if self.0.iter().any(|own| strsim::normalized_damerau_levenshtein(own, word) >= SAME_NAME) {
            return Some(Whose::Own);
        }
        let opens = place == 0 || sentence.is(place - 1, ":");
        let is_proper = token.text.starts_with(char::is_uppercase) && !opens;
        let is_latin = LATIN_ENDINGS.iter().any(|ending| word.ends_with(ending)) && !word.ends_with("dopa");
        (!is_proper && !is_latin).then_some(Whose::Other)
    }
}

/// A Vietnamese word has one run of vowels.
fn is_foreign(folded: &str) -> bool {
    folded.split(|letter| !"aeiouy".contains(letter)).filter(|run| !run.is_empty()).count() > 1
}
