//! Cuts a sentence into branches, each of them one rule: "250 mg cách 8 giờ | hoặc 500 mg cách 12 giờ".

use std::ops::Range;

use super::cue::{Cue, Link};
use super::fact::{Fact, Kind};
use super::sentence::{Class, Word};

/// How many tokens may stand between an amount and the name of the drug that it measures.
const OWNER_REACH: usize = 1;

#[derive(Debug, Clone)]
pub(super) struct Branch {
    pub facts: Vec<Fact>,
    pub words: Vec<Word>,
    /// What joins it to the branch before. None opens a sentence.
    pub link: Option<Link>,
    /// It is a bracket that gives another figure for the branch before it.
    pub aside: bool,
}

impl Branch {
    pub fn of(&self, kind: Kind) -> impl Iterator<Item = &Fact> {
        self.facts.iter().filter(move |fact| fact.kind() == kind)
    }

    pub fn has(&self, test: impl Fn(Kind) -> bool) -> bool {
        self.facts.iter().any(|fact| test(fact.kind()))
    }

    /// The figure that its other facts are about.
    pub fn head(&self) -> Option<&Fact> {
        let first = |test: fn(Kind) -> bool| self.facts.iter().find(|fact| test(fact.kind()));
        first(|kind| matches!(kind, Kind::Dose(_))).or_else(|| first(Kind::is_amount)).or_else(|| first(Kind::is_given))
    }

    pub fn drugs(&self) -> impl Iterator<Item = &Word> {
        self.words.iter().filter(|word| word.class == Class::Drug)
    }

    /// The drug whose name stands right beside an amount.
    pub fn owner(&self, amount: &Fact) -> Option<&Word> {
        let after = self.drugs().find(|drug| (amount.at.start..=amount.at.end).contains(&drug.at));
        after.or_else(|| self.drugs().find(|drug| drug.at + OWNER_REACH == amount.at.start))
    }
}

pub(super) fn links(cues: &[(Range<usize>, Cue)]) -> impl Iterator<Item = (usize, Link)> {
    cues.iter().filter_map(|(at, cue)| if let Cue::Link(link) = cue { Some((at.start, *link)) } else { None })
}

pub(super) fn split(
    facts: Vec<Fact>,
    words: &[Word],
    cues: &[(Range<usize>, Cue)],
    brackets: &[Range<usize>],
    is_claim: bool,
) -> Vec<Branch> {
    let in_any = |spans: &[Range<usize>], at: usize| spans.iter().any(|span| span.contains(&at));
    let repeats_outside = |bracket: &&Range<usize>| {
        let mut inside = facts.iter().filter(|fact| bracket.contains(&fact.at.start) && fact.kind().is_given());
        inside.any(|fact| facts.iter().any(|it| it.kind() == fact.kind() && !in_any(brackets, it.at.start)))
    };
    let asides: Vec<_> = brackets.iter().filter(repeats_outside).cloned().collect();
    let mut branches = Vec::new();
    let mut add = |holds: &dyn Fn(usize) -> bool, link, aside| {
        let facts = facts.iter().filter(|fact| holds(fact.at.start)).cloned().collect();
        let words = words.iter().filter(|word| holds(word.at)).cloned().collect();
        branches.push(Branch { facts, words, link, aside });
    };
    let parts = |holds: &dyn Fn(usize) -> bool| {
        let facts: Vec<_> = facts.iter().filter(|fact| holds(fact.at.start)).collect();
        parts(&facts, &links(cues).filter(|(at, _)| holds(*at)).collect::<Vec<_>>(), is_claim)
    };
    for (part, link) in parts(&|at| !in_any(&asides, at)) {
        add(&|at| part.contains(&at) && !in_any(&asides, at), link, false);
        for aside in asides.iter().filter(|aside| part.contains(&aside.start)) {
            for (part, _) in parts(&|at| aside.contains(&at)) {
                // In "amikacin (20 mg/kg)" the name before the bracket is what it measures.
                let is_its_drug =
                    |at: usize| at + 1 == aside.start && words.iter().any(|it| it.at == at && it.class == Class::Drug);
                add(&|at| (part.contains(&at) && aside.contains(&at)) || is_its_drug(at), Some(Link::Or), true);
            }
        }
    }
    branches
}

/// A new part starts wherever a kind of figure comes again.
fn parts(facts: &[&Fact], links: &[(usize, Link)], is_claim: bool) -> Vec<(Range<usize>, Option<Link>)> {
    let last_figure = facts.iter().filter(|fact| fact.kind().is_given()).map(|fact| fact.at.start).max();
    let always = links.iter().filter(|(at, link)| match is_claim {
        true => *link == Link::Then && last_figure.is_some_and(|figure| figure < *at),
        false => *link >= Link::Then,
    });
    let mut cuts: Vec<(usize, Link)> = always.copied().collect();
    for (place, fact) in facts.iter().enumerate() {
        let start = cuts.iter().map(|(at, _)| *at).filter(|at| *at <= fact.at.start).max().unwrap_or(0);
        let open = &facts[facts.partition_point(|it| it.at.start < start).min(place)..place];
        let kind = fact.kind();
        let Some(last) = open.iter().rfind(|it| it.kind() == kind) else { continue };
        let between = |at: usize| (last.at.end..=fact.at.start).contains(&at);
        let crossed: Vec<_> = links.iter().filter(|(at, _)| between(*at)).collect();
        let strongest = crossed.iter().map(|(_, link)| *link).max();
        let opens_another_band = kind.is_band() && strongest == Some(Link::Comma);
        if !kind.is_given() && !opens_another_band {
            continue;
        }
        let is_repeat =
            |it: &&&Fact| open.iter().any(|first| first.at.start < it.at.start && first.kind() == it.kind());
        let condition = open.iter().filter(|it| it.kind().is_condition() && between(it.at.start)).find(is_repeat);
        let candidates = || crossed.iter().filter(|(_, link)| Some(*link) == strongest);
        let before_condition = candidates().rfind(|(at, _)| condition.is_some_and(|it| *at < it.at.start));
        let cut = before_condition.or_else(|| candidates().next_back()).map(|cut| **cut);
        cuts.extend(cut.or(condition.map(|it| (it.at.start, Link::Comma))));
    }
    cuts.sort_unstable();
    cuts.dedup_by_key(|(at, _)| *at);
    cuts.retain(|(at, _)| *at > 0);
    let starts = [(0, None)].into_iter().chain(cuts.iter().map(|(at, link)| (*at, Some(*link))));
    let ends = cuts.iter().map(|(at, _)| *at).chain([usize::MAX]);
    starts.zip(ends).map(|((start, link), end)| (start..end, link)).collect()
}
