//! A passage with its labels, or a claim, as a run of branches in which conditions carry forward.

use smol_str::SmolStr;

use super::Evidence;
use super::branch::Branch;
use super::cue::{self, CHANGE, Cue, STAGE};
use super::fact::{Fact, Kind};
use super::sentence::{Sentence, Word, drug_key};
use super::stance::Stance;
use crate::formulary::passages::sentences;
use crate::formulary::{Formulary, PackError};
use crate::text::tokenize;
use crate::vocabulary::Section;

#[derive(Debug)]
pub(super) struct Text {
    /// Its labels, outermost first, then its sentences.
    pub sentences: Vec<Sentence>,
    pub labels: usize,
    /// Each branch's sentence, and its place in that.
    order: Vec<(usize, usize)>,
}

impl Text {
    pub fn read(formulary: &Formulary, labels: &[&str], text: &str, is_claim: bool) -> Result<Self, PackError> {
        let parts = labels.iter().copied().chain(sentences(text).into_iter().map(|at| &text[at]));
        let is_capped = labels.last().is_some_and(|label| cue::opens_with_cap(&tokenize(label)));
        let read = |(place, part)| Sentence::read(formulary, part, is_claim, is_capped && place == labels.len());
        let sentences = parts.enumerate().map(read).collect::<Result<Vec<_>, _>>()?;
        let places = |(sentence, it): (usize, &Sentence)| (0..it.branches.len()).map(move |place| (sentence, place));
        let order = sentences.iter().enumerate().flat_map(places).collect();
        Ok(Self { sentences, labels: labels.len(), order })
    }

    pub fn branches(&self) -> impl DoubleEndedIterator<Item = At<'_>> + Clone {
        (0..self.order.len()).map(|place| At { text: self, place })
    }

    pub fn words(&self) -> impl Iterator<Item = &Word> + Clone {
        self.sentences.iter().flat_map(|sentence| &sentence.words)
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.sentences.iter().flat_map(Sentence::facts)
    }

    /// The words of its labels, and of the label that its first sentence opens with.
    pub fn label_words(&self) -> impl Iterator<Item = &[Word]> {
        self.sentences.iter().take(self.labels + 1).enumerate().map(|(place, sentence)| {
            let end = if place < self.labels { usize::MAX } else { sentence.colon.unwrap_or(0) };
            &sentence.words[..sentence.words.partition_point(|word| word.at < end)]
        })
    }
}

/// One branch of a text.
#[derive(Debug, Clone, Copy)]
pub(super) struct At<'t> {
    pub text: &'t Text,
    pub place: usize,
}

impl<'t> At<'t> {
    pub fn sentence(self) -> usize {
        self.text.order[self.place].0
    }

    pub fn branch(self) -> &'t Branch {
        let (sentence, place) = self.text.order[self.place];
        &self.text.sentences[sentence].branches[place]
    }

    pub fn is_label(self) -> bool {
        self.sentence() < self.text.labels
    }

    /// Itself, then the branches before it, nearest first.
    fn and_before(self) -> impl Iterator<Item = At<'t>> {
        let before = self.text.branches().rev().filter(move |at| at.place < self.place && !at.branch().aside);
        [self].into_iter().chain(before)
    }

    /// Its facts of a kind, less those that it denies: "không uống được" names no route.
    fn stated(self, kind: Kind) -> Vec<&'t Fact> {
        let is_prohibition = self.branch().head().is_none_or(|head| head.stance == Stance::Denied);
        let forbids = || self.text.sentences[self.sentence()].negations.iter().any(|negation| negation.forbids);
        let counts = |fact: &&Fact| fact.stance != Stance::Denied || kind.is_band() || (is_prohibition && forbids());
        self.branch().of(kind).filter(counts).collect()
    }

    /// The facts of a kind that govern it, and the sentence that states them: its own, or the nearest before.
    pub fn governing(self, kind: Kind) -> (Vec<&'t Fact>, usize) {
        for at in self.and_before() {
            let carries = match kind {
                // "Khởi đầu 5 mg, tăng lên 10 mg": the second is no starting dose.
                Kind::Axis(STAGE) if at.place != self.place && self.branch().has(|it| it == Kind::Axis(CHANGE)) => {
                    at.is_label()
                }
                Kind::Axis(_) => at.sentence() == self.sentence() || at.is_label() || at.opens_with_label(kind),
                _ => true,
            };
            let stated = at.stated(kind);
            let is_passing = at.place != self.place && stated.iter().all(|fact| fact.stance == Stance::Denied);
            if carries && !stated.is_empty() && !is_passing {
                return (stated, at.sentence());
            }
            if matches!(kind, Kind::Age | Kind::Gestation | Kind::Weight) && at.changes_group() {
                break;
            }
        }
        (Vec::new(), self.sentence())
    }

    fn opens_with_label(self, kind: Kind) -> bool {
        let colon = self.text.sentences[self.sentence()].colon.filter(|_| self.sentence() == self.text.labels);
        self.branch().of(kind).all(|fact| Some(fact.at.start) < colon)
    }

    /// An adult's rule takes no band from the child's rule before it.
    fn changes_group(self) -> bool {
        let groups = |at: At<'t>| at.stated(Kind::Group).iter().filter_map(|fact| fact.who()).collect::<Vec<_>>();
        let before = self.and_before().skip(1).map(groups).find(|groups| !groups.is_empty());
        let own = groups(self);
        !own.is_empty() && before.is_some_and(|before| !own.iter().any(|group| before.contains(group)))
    }
}

/// A cited passage, read.
pub(super) struct Rule<'e> {
    pub evidence: &'e Evidence,
    pub text: Text,
    /// The keys of the drug that it is about.
    subject: Vec<SmolStr>,
}

impl<'e> Rule<'e> {
    pub fn read(formulary: &Formulary, evidence: &'e Evidence) -> Result<Self, PackError> {
        let Evidence { drug, passage, .. } = evidence;
        let member = passage.member.as_deref().or(drug.named.member.as_deref());
        Ok(Self {
            evidence,
            text: Text::read(formulary, &evidence.labels(), &passage.text, false)?,
            subject: vec![drug_key(&drug.named.id, None), drug_key(&drug.named.id, member)],
        })
    }

    pub fn is_about(&self, word: &Word) -> bool {
        let in_title =
            || self.evidence.drug.monograph.name.split([' ', '(', ')']).any(|it| drug_key("", Some(it)) == word.key);
        word.is_name() && (self.subject.contains(&word.key) || in_title())
    }

    /// It lists what must not be done.
    pub fn forbids(&self) -> bool {
        // An inner label that only advises care overrides an outer one that forbids.
        let labels = self.text.sentences[..self.text.labels].iter().rev();
        let mut labels = labels.take_while(|label| label.cues.iter().all(|(_, cue)| *cue != Cue::Strict));
        self.evidence.passage.section == Section::Contraindications
            || labels.any(|label| label.negations.iter().any(|negation| negation.forbids))
    }
}
