//! Whether a claim describes one rule of a passage, and gives it the figure of another.

use super::equal::same_value;
use super::fact::{Fact, Kind};
use super::rule::{At, Rule};
use super::sentence::Word;

/// A word of the claim that points to a branch with another figure of `given`'s kind.
pub(super) fn fits_better(claim: At, at: At, given: &Fact, rule: &Rule) -> Option<String> {
    // In a claim of several rules, the words before the first figure are about them all.
    let has_more =
        |it: At| it.place != claim.place && it.sentence() == claim.sentence() && it.branch().head().is_some();
    let start = claim.branch().head().filter(|_| claim.text.branches().any(has_more)).map_or(0, |head| head.at.start);
    let said: Vec<_> = telling(claim, rule).filter(|word| word.at >= start).collect();
    let is_said = |word: &Word| claim.text.words().any(|it| it.means(word));
    let holds = |branch: At, word: &Word| branch.branch().words.iter().any(|it| it.means(word));
    let is_rival = |it: &At| {
        let mut figures = it.branch().of(given.kind()).peekable();
        !it.is_label() && it.place != at.place && figures.peek().is_some() && !figures.any(|it| same_value(it, given))
    };
    // Patients, routes and stages are compared exactly, and then tell the rules apart.
    let is_exact = |kind: Kind| kind.is_condition() || matches!(kind, Kind::Axis(_));
    let is_pinned = |rival: At| {
        at.branch().facts.iter().map(Fact::kind).any(|kind| {
            is_exact(kind)
                && claim.branch().has(|it| it == kind)
                && (rival.branch().has(|it| it == kind) || rival.place < at.place)
        })
    };
    at.text.branches().filter(is_rival).find_map(|rival| {
        // What opens a sentence is about all its branches; what follows a figure is that figure's.
        let figure = rival.branch().of(given.kind()).next().map_or(0, |fact| fact.at.start);
        let is_the_rival_s = |word: &Word| {
            rival.branch().link.is_some() || rival.branch().words.iter().any(|it| it.at > figure && it.means(word))
        };
        let mut pointing = said.iter().filter(|word| holds(rival, word) && !holds(at, word));
        let own: Vec<_> = telling(at, rule).filter(|word| !holds(rival, word)).collect();
        let own_terms: Vec<_> = telling(at, rule)
            .filter(|word| !(holds(rival, word) && is_the_rival_s(word)))
            .filter_map(Word::medical_term)
            .collect();
        let ignores_own = !own.is_empty() && !own.iter().any(|word| is_said(word));
        let ignores_own_terms = !own_terms.is_empty()
            && !own_terms
                .iter()
                .any(|term| claim.text.words().filter_map(Word::medical_term).any(|it| it.name == term.name));
        let comes_later =
            |word: &Word| !at.text.branches().take(at.place).any(|it| !it.branch().aside && holds(it, word));
        let in_label = |word: &Word| at.text.label_words().flatten().any(|it| it.means(word));
        let found = pointing.find(|word| match word.medical_term() {
            Some(_) if comes_later(word) => true,
            Some(_) if ignores_own_terms && rival.sentence() == at.sentence() && is_the_rival_s(word) => true,
            _ => ignores_own && !is_pinned(rival) && !in_label(word),
        });
        found.map(|word| word.medical_term().map_or(word.written.to_string(), |term| term.name.to_owned()))
    })
}

/// The words of a branch that are neither its drug nor part of a fact.
fn telling<'t>(at: At<'t>, rule: &Rule) -> impl Iterator<Item = &'t Word> {
    let in_fact = move |word: &Word| at.branch().facts.iter().any(|fact| fact.at.contains(&word.at));
    at.branch().words.iter().filter(move |word| !rule.is_about(word) && !in_fact(word))
}
