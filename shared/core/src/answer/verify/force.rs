//! Whether a claim binds as firmly as its passage: "phải" is not "nên", and neither is "có thể".

use std::ops::{Range, RangeInclusive};
use std::sync::LazyLock;

use smol_str::SmolStr;

use super::cue::{Cue, Link};
use super::sentence::{Sentence, Word};
use super::words::{Piece, Source};
use crate::text::{Phrases, Token};
use crate::vocabulary::Section;

/// How many words after a modal tell what it is said of.
const GOVERNED_WORDS: usize = 4;
/// Two modals are said of one thing only if they share one of their first words.
const OPENING_WORDS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Force {
    Open,
    Advised,
    Binding,
}

/// A word that obliges, advises or leaves open, for or against.
#[derive(Debug, Clone)]
pub(super) struct Modal {
    written: SmolStr,
    /// "Cần" and "tránh" may mean either advice or an order.
    force: RangeInclusive<Force>,
    governs: Range<usize>,
}

/// None for a look-alike.
static WORDS: LazyLock<Phrases<Option<RangeInclusive<Force>>>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/claim_words.txt"), |key| {
        Some(match key.strip_prefix("force ")? {
            "binding" => Some(Force::Binding..=Force::Binding),
            "firm" => Some(Force::Advised..=Force::Binding),
            "advised" => Some(Force::Advised..=Force::Advised),
            "open" => Some(Force::Open..=Force::Open),
            _ => None,
        })
    })
});

pub(super) fn find(tokens: &[Token], cues: &[(Range<usize>, Cue)]) -> Vec<Modal> {
    let all: Vec<_> = WORDS.scan(tokens).filter_map(|found| Some((found.at, found.meaning.clone()?))).collect();
    let modal = |run: &[(Range<usize>, RangeInclusive<Force>)]| {
        // In "có thể phải" and "nên tránh" the first sets the force. A "nên" before any other modal is "therefore".
        let is_therefore =
            |at: &Range<usize>| tokens[at.start].is("nen") && !tokens.get(at.end).is_some_and(|it| it.is("tranh"));
        let (first, force) = run.iter().find(|(at, _)| !is_therefore(at)).or(run.first())?;
        let start = run.last()?.0.end;
        let next = all.get(all.partition_point(|(at, _)| at.start < start)).map(|(at, _)| at.start);
        let later = &cues[cues.partition_point(|(at, _)| at.start < start)..];
        let turn = later.iter().find(|(_, cue)| matches!(cue, Cue::Link(link) if *link >= Link::Turn));
        let end = next.into_iter().chain(turn.map(|(at, _)| at.start)).min().unwrap_or(tokens.len());
        let written = tokens[first.start..start].iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
        Some(Modal { written: written.into(), force: force.clone(), governs: start..end })
    };
    all.chunk_by(|one, next| one.0.end == next.0.start).filter_map(modal).collect()
}

/// Why the piece is firmer or looser than its sources, if it is.
pub(super) fn changed(piece: &Piece, sources: &[Source], core: &[&Sentence]) -> Option<String> {
    let is_subject = |word: &Word| sources.iter().any(|source| source.rule.is_about(word));
    let theirs: Vec<_> =
        core.iter().flat_map(|it| it.modals.iter().map(|modal| (modal, governed(it, modal, &is_subject)))).collect();
    let is_ban = sources.iter().all(|source| source.rule.evidence.passage.section == Section::Contraindications);
    for mine in piece.sentence.modals.iter().filter(|modal| piece.within.contains(&(modal.governs.start - 1))) {
        let said = governed(piece.sentence, mine, &is_subject);
        let scored: Vec<_> =
            theirs.iter().filter_map(|(modal, words)| Some((likeness(&said, words)?, *modal))).collect();
        let best = scored.iter().map(|(score, _)| *score).max();
        let nearest: Vec<_> =
            scored.iter().filter(|(score, _)| Some(*score) == best).map(|(_, modal)| *modal).collect();
        match nearest.first() {
            Some(other) if !nearest.iter().any(|it| it.allows(mine)) => {
                return Some(format!("it says \"{}\" where the passage says \"{}\"", mine.written, other.written));
            }
            // A list of contraindications binds without a word of its own.
            None if is_ban
                && mine.force == (Force::Advised..=Force::Advised)
                && !theirs.iter().any(|(it, _)| it.allows(mine)) =>
            {
                return Some(format!("it says \"{}\" of a contraindication", mine.written));
            }
            _ => {}
        }
    }
    None
}

impl Modal {
    fn allows(&self, other: &Modal) -> bool {
        self.force.start() <= other.force.end() && other.force.start() <= self.force.end()
    }
}

fn governed<'s>(sentence: &'s Sentence, modal: &Modal, is_subject: &dyn Fn(&Word) -> bool) -> Vec<&'s Word> {
    let words = sentence.words.iter().filter(|word| modal.governs.contains(&word.at) && !is_subject(word));
    words.take(GOVERNED_WORDS).collect()
}

/// How many words two modals share. None if they are said of different things.
fn likeness(one: &[&Word], other: &[&Word]) -> Option<usize> {
    let shared =
        |most: usize| one.iter().take(most).filter(|word| other.iter().take(most).any(|it| it.means(word))).count();
    (shared(OPENING_WORDS) > 0 || (one.is_empty() && other.is_empty())).then(|| shared(GOVERNED_WORDS))
}
