//! Whether a claim's words are its passage's: its names, its terms, its negations and its directions.

use std::ops::Range;

use super::cue::{CHANGE, Cue, Side};
use super::equal::same_band;
use super::fact::{Fact, Kind, What};
use super::rule::Rule;
use super::sentence::{Class, Sentence, Word};
use super::stance::{self, Stance};
use super::{Miss, Section};
use super::{compare, force};
use crate::formulary::search::terms::TermKind;
use crate::vocabulary::{self, Population, Route};

/// The share of a claim's words that its source must hold, in percent. Matching figures vouch for more of it.
const LEAST_SHARED: usize = 60;
const LEAST_SHARED_WITH_FIGURES: usize = 40;
/// How many words after "tăng" or "giảm" name what changes.
const CHANGED_WORDS: usize = 2;

/// Part of a sentence of a claim.
pub(super) struct Piece<'c> {
    pub sentence: &'c Sentence,
    pub within: Range<usize>,
    /// Names from the rest of the sentence that the piece is also about.
    pub carried: Vec<&'c Word>,
    pub has_figures: bool,
}

/// The sentences that a piece is held against.
pub(super) struct Source<'r> {
    pub rule: &'r Rule<'r>,
    pub section: &'r Section,
    pub sentences: Vec<usize>,
}

impl<'c> Piece<'c> {
    pub fn words(&self) -> impl Iterator<Item = &'c Word> {
        self.sentence.words.iter().filter(|word| self.within.contains(&word.at))
    }

    fn facts(&self) -> impl Iterator<Item = &'c Fact> {
        self.sentence.facts().filter(|fact| self.within.contains(&fact.at.start))
    }
}

impl<'r> Source<'r> {
    pub fn core(&self) -> impl Iterator<Item = &'r Sentence> {
        self.sentences.iter().map(|place| &self.rule.text.sentences[*place])
    }

    /// With its labels, and the passage's first sentence when that opens with one.
    fn labelled(&self) -> impl Iterator<Item = &'r Word> {
        self.core().flat_map(|sentence| &sentence.words).chain(self.rule.text.label_words().flatten())
    }

    /// How many of the piece's words its own sentences and labels hold.
    pub fn overlap(&self, piece: &Piece) -> usize {
        piece.words().filter(|word| !self.rule.is_about(word) && self.labelled().any(|it| it.means(word))).count()
    }

    /// A name counts from an earlier sentence only if this one names nothing else that it could be about.
    fn names(&self, name: &Word) -> bool {
        let text = &self.rule.text;
        let is_dosing = self.rule.evidence.passage.section == vocabulary::Section::Dosage;
        let others = self.core().flat_map(|it| &it.words).any(|word| word.is_name() && !self.rule.is_about(word));
        let last = self.sentences.iter().copied().max().unwrap_or(0);
        let earlier = &text.sentences[if is_dosing { 0 } else { last.saturating_sub(1) }..last];
        self.rule.is_about(name)
            || self.labelled().any(|word| word.means(name))
            || ((is_dosing || !others) && earlier.iter().flat_map(|it| &it.words).any(|word| word.means(name)))
    }

    /// Its sentences, and those before them in the passage, which set the scene.
    fn scene(&self) -> impl Iterator<Item = &'r Sentence> {
        self.rule.text.sentences.iter().take(self.sentences.iter().max().map_or(0, |last| last + 1))
    }
}

pub(super) fn agree(piece: &Piece, sources: &[Source]) -> Result<(), Miss> {
    let mut names = piece.words().filter(|word| word.is_name()).chain(piece.carried.iter().copied());
    if let Some(name) = names.find(|name| !sources.iter().any(|source| source.names(name))) {
        return Err(Miss::wording(6, format!("the passage does not say this of \"{}\"", name.written)));
    }
    are_held(piece, sources).map_err(|why| Miss::wording(7, why))?;
    if !piece.has_figures {
        conditions_are_held(piece, sources).map_err(|why| Miss::wording(8, why))?;
    }
    let labels = sources.iter().flat_map(|source| &source.rule.text.sentences[..source.rule.text.labels]);
    let core: Vec<_> = sources.iter().flat_map(Source::core).collect();
    let all: Vec<_> = core.iter().copied().chain(labels).collect();
    // "Nếu không đáp ứng" may stand in an earlier sentence than the dose that it leads to.
    let sets_condition = |sentence: &&Sentence| sentence.negations.iter().any(|negation| negation.is_condition);
    let earlier =
        sources.iter().flat_map(Source::scene).filter(|_| piece.has_figures && sets_condition(&piece.sentence));
    let negated: Vec<_> = all.iter().copied().chain(earlier.filter(sets_condition)).collect();
    let forbidden = sources.iter().all(|source| source.rule.forbids());
    let turned = stance::flip(piece.sentence, &piece.within, &negated, forbidden)
        .or_else(|| permits(piece, sources, &core).then(|| "it allows what the passage forbids".to_owned()))
        .or_else(|| force::changed(piece, sources, &core))
        .or_else(|| opposite(piece, &core, &all))
        .or_else(|| swapped(piece, &core))
        .or_else(|| compare::reversed(piece, &core));
    turned.map_or(Ok(()), |why| Err(Miss::wording(9, why)))
}

fn are_held(piece: &Piece, sources: &[Source]) -> Result<(), String> {
    let source_words = |source: &Source<'_>, word: &Word| match piece.has_figures {
        true => source.rule.text.words().any(|it| it.means(word)),
        false => source.scene().flat_map(|it| &it.words).any(|it| it.means(word)),
    };
    let in_heading = |source: &Source, word: &Word| {
        let title = source.rule.evidence.passage.section.title().to_lowercase();
        title.split(' ').any(|it| it == word.written.to_lowercase())
    };
    // A figure's routes, patients and stage have been compared already, and exactly.
    let is_settled = |word: &Word| {
        let exact = |fact: &&Fact| fact.kind().is_condition() && !fact.routes().contains(&Route::Other);
        let compared = piece.sentence.branches.iter().filter(|it| it.head().is_some()).flat_map(|it| &it.facts);
        piece.has_figures && compared.filter(exact).any(|fact| fact.at.contains(&word.at))
    };
    let is_held = |word: &Word| sources.iter().any(|it| source_words(it, word) || in_heading(it, word));
    let said: Vec<_> =
        piece.words().filter(|word| !sources.iter().any(|it| it.rule.is_about(word)) && !is_settled(word)).collect();
    let missing: Vec<_> = said.iter().copied().filter(|word| !is_held(word)).collect();
    let is_grave = |word: &&&Word| {
        let in_other_route =
            piece.facts().any(|fact| fact.routes().contains(&Route::Other) && fact.at.end == word.at + 1);
        let is_term = word.medical_term().is_some_and(|term| {
            !piece.has_figures || term.kind == TermKind::Condition || sources.iter().any(|it| it.section.has_term(word))
        });
        word.class == Class::Strict || in_other_route || is_term
    };
    if let Some(word) = missing.iter().find(is_grave) {
        return Err(format!(
            "the passage does not have \"{}\"",
            word.medical_term().map_or(&*word.written, |it| it.name)
        ));
    }
    for two in said.windows(2).filter(|two| two[0].at + 1 == two[1].at && !is_held(two[0]) && !is_held(two[1])) {
        // Two new words may be a class of drugs, which in an interaction is as grave as a new name.
        let is_interaction = |it: &Source| it.rule.evidence.passage.section == vocabulary::Section::Interactions;
        let is_a_class = piece.sentence.follows(two[0].at, &["thuoc", "chat", "nhom", "cac", "voi"]) || two[0].at == 0;
        let is_borrowed = |it: &Source| it.section.has_pair(two[0], two[1], piece.has_figures || !is_interaction(it));
        if sources.iter().any(|source| is_borrowed(source) || (is_interaction(source) && is_a_class)) {
            return Err(format!("\"{} {}\" is not in the sentence that says this", two[0].written, two[1].written));
        }
    }
    let least = if piece.has_figures { LEAST_SHARED_WITH_FIGURES } else { LEAST_SHARED };
    let held = said.len() - missing.len();
    let is_as_bare = sources.iter().all(|it| it.core().flat_map(|core| &core.words).all(|word| it.rule.is_about(word)));
    let is_vouched = piece.has_figures && missing.len() <= 3;
    if !is_vouched
        && (held * 100 < said.len() * least
            || (held == 0 && !is_as_bare && !piece.facts().any(|it| it.kind().is_condition())))
    {
        let words: Vec<_> = missing.iter().map(|word| word.written.as_str()).collect();
        return Err(format!("too little of it is in the passage, which lacks \"{}\"", words.join(" ")));
    }
    Ok(())
}

/// For a piece with no figure of its own to tie them to.
fn conditions_are_held(piece: &Piece, sources: &[Source]) -> Result<(), String> {
    let of = |source: &Source<'_>, fact: &Fact, test: &dyn Fn(&Fact) -> bool| {
        let at = source.rule.text.branches().find(|at| source.sentences.contains(&at.sentence()));
        let own: Vec<_> = source.core().flat_map(Sentence::facts).filter(|it| it.kind() == fact.kind()).collect();
        let labels = source.rule.text.branches().filter(|at| at.is_label()).flat_map(|at| at.branch().of(fact.kind()));
        let given = if own.is_empty() { at.map(|at| at.governing(fact.kind()).0).unwrap_or_default() } else { own };
        let given: Vec<_> = given.into_iter().chain(labels.filter(|_| fact.kind() == Kind::State)).collect();
        (!given.is_empty()).then(|| given.into_iter().any(test))
    };
    let holds = |source: &Source, fact: &Fact| match fact.what {
        What::Band(..) => of(source, fact, &|band| same_band(fact, band)) == Some(true),
        What::Who(who) if source.section.implies(who) => true,
        What::Who(Population::Renal)
            if source.scene().flat_map(Sentence::facts).any(|it| it.kind() == Kind::Clearance) =>
        {
            true
        }
        What::Who(who) => of(source, fact, &|it| it.who() == Some(who)).unwrap_or(who == Population::Adult),
        What::Route(routes) => {
            let shares = |it: &Fact| it.routes().iter().any(|route| routes.contains(route));
            of(source, fact, &shares).unwrap_or(routes.len() > 1 || routes == [Route::Oral])
        }
        _ => true,
    };
    let stray = piece.facts().find(|fact| !sources.iter().any(|source| holds(source, fact)));
    stray.map_or(Ok(()), |fact| Err(format!("the passage does not say this of \"{}\"", fact.written)))
}

/// In a list of what is forbidden the "không" is often unwritten, so a claim must not read as a permission.
fn permits(piece: &Piece, sources: &[Source], core: &[&Sentence]) -> bool {
    let claim = piece.sentence;
    let has = |sentence: &Sentence, wanted: Cue| {
        let is_negated = |at: &Range<usize>| sentence.negations.iter().any(|it| it.denied.contains(&at.start));
        sentence.cues.iter().any(|(at, cue)| *cue == wanted && !is_negated(at))
    };
    let adds = |cue: Cue| has(claim, cue) && !core.iter().any(|sentence| has(sentence, cue));
    let forbids = claim.negations.iter().any(|negation| negation.forbids);
    let is_listed = sources.iter().all(|source| source.rule.forbids());
    let is_headed = sources.iter().all(|source| source.rule.evidence.under_heading);
    let is_exception = core.iter().any(|sentence| has(sentence, Cue::May) || has(sentence, Cue::Allow));
    // That the book names two drugs together is no leave to combine them.
    let is_interaction = sources.iter().any(|it| it.rule.evidence.passage.section == vocabulary::Section::Interactions);
    let only_permits = is_interaction && !forbids && !piece.has_figures && claim.sides().next().is_none();
    adds(Cue::Allow)
        || (only_permits && adds(Cue::May))
        || (is_listed && !forbids && (adds(Cue::May) || !(is_headed || is_exception)))
}

fn opposite(piece: &Piece, core: &[&Sentence], all: &[&Sentence]) -> Option<String> {
    let sides = |sentences: &[&Sentence], axis: &str| -> Vec<Side> {
        sentences.iter().flat_map(|it| it.sides()).map(|(_, side)| side).filter(|side| side.axis == axis).collect()
    };
    for (at, side) in piece.sentence.sides().filter(|(at, _)| piece.within.contains(&at.start)) {
        let (near, far) = (sides(core, side.axis), sides(all, side.axis));
        let theirs = if near.is_empty() || side.axis != CHANGE { far } else { near };
        let is_opposite = !theirs.is_empty() && !theirs.contains(&side);
        let subject = changed(piece.sentence, at);
        let is_about_the_same = |(other, _): &(&Range<usize>, Side), sentence: &Sentence| {
            let theirs = changed(sentence, other);
            !subject.is_empty() && subject.iter().all(|word| theirs.iter().any(|it| it.means(word)))
        };
        let alike = core.iter().flat_map(|it| it.sides().filter(|other| is_about_the_same(other, it)));
        let alike: Vec<_> = alike.map(|(_, other)| other).filter(|other| other.axis == side.axis).collect();
        let is_turned = side.axis == CHANGE && !alike.is_empty() && !alike.contains(&side);
        if (is_opposite && (!piece.has_figures || side.axis == CHANGE)) || is_turned {
            return Some(format!("it takes the opposite {} to the passage's", side.axis));
        }
    }
    None
}

/// The words that name what "tăng" or "giảm" at `at` is said of.
fn changed<'s>(sentence: &'s Sentence, at: &Range<usize>) -> Vec<&'s Word> {
    let end = sentence.links().map(|(place, _)| place).find(|place| *place >= at.end).unwrap_or(usize::MAX);
    let after = sentence.words.iter().filter(|word| (at.end..end).contains(&word.at) && word.stance != Stance::Denied);
    after.take(CHANGED_WORDS).collect()
}

/// "A làm tăng nồng độ B" is not "B làm tăng nồng độ A".
fn swapped(piece: &Piece, core: &[&Sentence]) -> Option<String> {
    let is_affected = |name: &Word| {
        core.iter().any(|sentence| {
            // The names after "nồng độ" are its list, up to the next verb or "bởi".
            let marks = |cue: &Cue| matches!(cue, Cue::Effect | Cue::Modal | Cue::May | Cue::If | Cue::By);
            let mark = |word: &Word| sentence.cues.iter().rfind(|(at, cue)| at.start < word.at && marks(cue));
            sentence.words.iter().any(|word| word.means(name) && mark(word).is_some_and(|(_, cue)| *cue == Cue::Effect))
        })
    };
    let is_named = |name: &Word| core.iter().flat_map(|it| &it.words).any(|word| word.means(name));
    let has_other = core.iter().any(|sentence| sentence.affected().next().is_some());
    let mut affected = piece.sentence.affected().filter(|name| piece.within.contains(&name.at));
    let is_agent = |name: &&Word| has_other && !is_affected(name) && (is_named(name) || name.class == Class::Drug);
    affected.find(is_agent).map(|name| format!("in the passage \"{}\" is not the drug that is affected", name.written))
}
