//! What an answer may not leave out: a dose's maximum, and any item of a list of contraindications.

use super::cue::{Cue, Link};
use super::equal::same_value;
use super::fact::Kind;
use super::rule::Text;
use super::sentence::{Sentence, Word};

/// An item may lose one word in this many to rewording.
const WORDS_PER_LOSS: usize = 4;

pub(super) fn gives_a_dose(text: &Text) -> bool {
    text.facts().any(|fact| matches!(fact.kind(), Kind::Dose(_)))
}

/// The first maximum of `source` that no claim states.
pub(super) fn maximum(source: &Text, claims: &[&Text]) -> Option<String> {
    let stated = || claims.iter().flat_map(|claim| claim.facts());
    let mut limits =
        source.facts().filter(|fact| fact.is_capped() && (fact.kind().is_amount() || fact.kind() == Kind::Count));
    limits
        .find(|limit| !stated().any(|fact| same_value(fact, limit)))
        .map(|limit| format!("the maximum of {}", limit.written))
}

/// The first item or band of `source` that no claim states.
pub(super) fn item(source: &Text, claims: &[&Text], is_subject: impl Fn(&Word) -> bool) -> Option<String> {
    let is_stated = |word: &Word| is_subject(word) || claims.iter().any(|claim| claim.words().any(|it| it.means(word)));
    let is_lost = |item: &Vec<&Word>| {
        let lost: Vec<_> = item.iter().filter(|word| !is_stated(word)).collect();
        lost.len() * WORDS_PER_LOSS > item.len()
            || lost.iter().any(|word| word.is_name() || word.medical_term().is_some())
    };
    let item = source.sentences.iter().flat_map(items).find(is_lost);
    let item = item.map(|words| words.iter().map(|word| word.written.as_str()).collect::<Vec<_>>().join(" "));
    let mut bands = source.facts().filter(|fact| fact.kind().is_band());
    let band = bands.find(|band| !claims.iter().any(|claim| claim.facts().any(|fact| same_value(fact, band))));
    item.or(band.map(|band| band.written.to_string())).map(|lost| format!("\"{lost}\""))
}

/// The words of each item, without the brackets and the reasons that explain it.
fn items(sentence: &Sentence) -> Vec<Vec<&Word>> {
    let link_before = |at: usize| sentence.cues.iter().rfind(|(it, cue)| it.start < at && matches!(cue, Cue::Link(_)));
    let is_listed = |word: &&Word| {
        let is_reason = link_before(word.at).is_some_and(|(_, cue)| *cue == Cue::Link(Link::Turn));
        !is_reason && !sentence.brackets.iter().any(|bracket| bracket.contains(&word.at))
    };
    let words: Vec<_> = sentence.words.iter().filter(is_listed).collect();
    words.chunk_by(|one, next| link_before(one.at) == link_before(next.at)).map(<[_]>::to_vec).collect()
}
