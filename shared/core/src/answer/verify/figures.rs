//! Whether the figures of one branch of a claim are all given by one rule of a passage.

use super::cue::Link;
use super::equal::{same_figure, same_value};
use super::fact::{Fact, Kind};
use super::rule::{At, Rule};
use super::{Miss, Section};
use super::{basis, conditions, regimen, rivals};

/// The sentences of `rule` that give the claim's figures, for each way that they do. Else the nearest miss.
pub(super) fn find(claim: At, rule: &Rule, section: &Section) -> Result<Vec<Vec<usize>>, Miss> {
    let Some(head) = claim.branch().head() else { return Ok(Vec::new()) };
    let mut nearest = Miss::number(0, format!("\"{}\" is not in the passage", head.written));
    let mut ways = Vec::new();
    for at in rule.text.branches() {
        for given in at.branch().facts.iter().filter(|given| same_value(head, given)) {
            match from_one_rule(claim, head, at, given, rule, section) {
                Ok(sentences) => ways.push(sentences),
                Err(miss) => nearest = nearest.or(miss),
            }
        }
    }
    if ways.is_empty() { Err(nearest) } else { Ok(ways) }
}

fn from_one_rule(
    claim: At,
    head: &Fact,
    at: At,
    given: &Fact,
    rule: &Rule,
    section: &Section,
) -> Result<Vec<usize>, Miss> {
    same_figure(claim, head, at, given, rule)?;
    conditions::hold(claim, at, rule, section)?;
    conditions::are_kept(claim, head, at, rule)?;
    regimen::is_kept(claim, head, at, given)?;
    if let Some(word) = rivals::fits_better(claim, at, given, rule) {
        return Err(Miss::number(4, format!("the passage gives other figures for \"{word}\"")));
    }
    let mut sentences = vec![at.sentence()];
    for figure in claim.branch().facts.iter().filter(|fact| fact.kind().is_given() && fact.at != head.at) {
        // A rule with a maximum of its own takes none of the same kind from the next rule.
        let basis = |fact: &Fact| fact.quantity().map(|it| (it.basis.body, it.basis.period));
        let is_own = |other: At| {
            other.place >= at.place
                && at.text.branches().skip(at.place + 1).take(other.place - at.place).all(|it| it.branch().aside)
        };
        let mut own = rule.text.branches().filter(|it| is_own(*it)).flat_map(|it| it.branch().of(figure.kind()));
        let has_own_limit =
            matches!(figure.kind(), Kind::Limit(_)) && own.any(|it| it.at != given.at && basis(it) == basis(figure));
        let mut reachable = rule.text.branches().filter(|other| {
            if has_own_limit { is_own(*other) } else { reaches(at, given.kind(), *other, figure.kind()) }
        });
        let leads_in =
            |other: At| other.place < at.place && (other.is_label() || !other.branch().has(|it| it == given.kind()));
        let gives_it = |other: &At| {
            let mut equal = other.branch().facts.iter().filter(|it| same_value(figure, it));
            equal.any(|it| same_figure(claim, figure, *other, it, rule).is_ok())
                && (other.place == at.place
                    || leads_in(*other)
                    || conditions::hold(claim, *other, rule, section).is_ok())
        };
        match reachable.find(gives_it) {
            Some(other) => sentences.push(other.sentence()),
            None if basis::restates_period(figure, head, at, given) => {}
            None => {
                let (figure, head) = (&figure.written, &head.written);
                return Err(Miss::number(5, format!("the passage does not give \"{figure}\" with \"{head}\"")));
            }
        }
    }
    Ok(sentences)
}

/// Whether a figure of kind `wanted` in `other` belongs with the one of kind `head` in `at`.
pub(super) fn reaches(at: At, head: Kind, other: At, wanted: Kind) -> bool {
    let is_like = |kind: Kind| kind == wanted || (kind.is_schedule() && wanted.is_schedule());
    let has_own = at.branch().facts.iter().any(|fact| is_like(fact.kind()) && !fact.is_capped());
    let is_rival = other.branch().has(|kind| kind == head);
    let same_sentence = other.sentence() == at.sentence();
    // A clause with no figure of the head's kind belongs to the last rule before it.
    let is_nearer = |it: At| {
        (other.place < at.place || it.place > at.place) && !it.is_label() && it.branch().has(|kind| kind == head)
    };
    if other.place == at.place || other.is_label() {
        true
    } else if is_rival {
        // "250 mg hoặc 500 mg mỗi 8 giờ" names its schedule once.
        let (first, last) = (at.place.min(other.place), at.place.max(other.place));
        let mut between = at.text.branches().filter(|it| it.place > first && it.place <= last);
        let are_alternatives = between.all(|it| it.branch().link.is_some_and(|link| link < Link::Then));
        let is_shared_limit = matches!(wanted, Kind::Limit(_)) && other.place > at.place;
        !has_own && !matches!(wanted, Kind::Dose(_)) && (are_alternatives || is_shared_limit)
    } else if has_own && at.text.branches().take(other.place).any(is_nearer) {
        false
    } else if has_own && wanted.is_schedule() {
        let only_capped = other.branch().facts.iter().filter(|fact| is_like(fact.kind())).all(Fact::is_capped);
        only_capped || (same_sentence && !other.branch().has(Kind::is_amount))
    } else {
        !has_own || !matches!(wanted, Kind::Measure(_)) || !other.branch().has(|kind| kind.is_given() && kind != wanted)
    }
}
