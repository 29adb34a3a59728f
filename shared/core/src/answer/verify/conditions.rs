//! Whether a claim gives a rule to the patients, and by the route, that its passage does.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::cue::{CHANGE, FIRST, Link, STAGE};
use super::equal::{is_unmarked_band, same_band};
use super::fact::{Fact, Kind, What};
use super::rule::{At, Rule};
use super::stance::Stance;
use super::{Miss, Section};
use crate::quantity::{Bound, Unit};
use crate::vocabulary::{Population, Route};

const ADULT_YEARS: u32 = 18;

/// Each condition that governs the claim's branch also governs the rule's.
pub(super) fn hold(claim: At, at: At, rule: &Rule, section: &Section) -> Result<(), Miss> {
    let kinds = Kind::BANDS.into_iter().chain([Kind::Group, Kind::State, Kind::Route]);
    let claimed = kinds.flat_map(|kind| claim.governing(kind).0);
    if let Some(stray) = claimed.into_iter().find(|fact| !governs(fact, claim, at, rule, section)) {
        return Err(Miss::number(3, format!("the passage does not give these figures for \"{}\"", stray.written)));
    }
    let axes: BTreeSet<_> = claim.branch().facts.iter().filter_map(Fact::side).map(|side| side.axis).collect();
    for axis in axes.into_iter().filter(|axis| *axis != CHANGE) {
        let sides = |at: At| at.governing(Kind::Axis(axis)).0.iter().filter_map(|it| it.side()).collect::<Vec<_>>();
        let (mine, theirs) = (sides(claim), sides(at));
        let is_opposed = !theirs.is_empty() && !mine.iter().any(|side| theirs.contains(side));
        let is_invented = mine == [FIRST] && theirs.is_empty() && at.branch().has(Kind::is_amount) && !is_first(at);
        if is_opposed || is_invented {
            return Err(Miss::number(4, format!("the passage gives these figures for another {axis}")));
        }
    }
    Ok(())
}

/// It is a starting dose, though it is not called one: the passage goes on to the next step.
fn is_first(at: At) -> bool {
    let goes_on = |next: At| next.branch().link == Some(Link::Then) || next.branch().has(|it| it == Kind::Axis(CHANGE));
    let is_dose = |it: At| it.branch().has(|kind| matches!(kind, Kind::Dose(_)));
    !at.text.branches().any(|it| it.place < at.place && is_dose(it)) && at.text.branches().skip(at.place).any(goes_on)
}

fn governs(fact: &Fact, claim: At, at: At, rule: &Rule, section: &Section) -> bool {
    let given = at.governing(fact.kind()).0;
    match fact.what {
        What::Band(..) => {
            // A band may be written without the words that mark it as one.
            let unmarked = at.branch().facts.iter().filter(|it| matches!(it.kind(), Kind::Measure(_)));
            given.into_iter().chain(unmarked).any(|band| same_band(fact, band))
        }
        What::Who(group) if group.is_age_group() => is_for(group, claim, at, rule),
        What::Who(Population::Renal) if !at.governing(Kind::Clearance).0.is_empty() => true,
        What::Who(Population::Renal) if given.iter().any(|it| matches!(it.what, What::Dialysis)) => true,
        What::Who(_) | What::Dialysis => {
            let labels = at.text.branches().filter(|it| it.is_label()).flat_map(|it| it.branch().of(Kind::State));
            let is_the_section_s = fact.who().is_some_and(|who| section.implies(who));
            is_the_section_s || given.into_iter().chain(labels).any(|it| it.who() == fact.who())
        }
        // A bare "tiêm" is as often part of a product's name as it is a route.
        What::Route(routes) if routes.len() > 1 && (given.is_empty() || given.iter().any(|it| is_injection(it))) => {
            true
        }
        What::Route(routes) => routes.iter().any(|route| is_by(*route, at, rule, section)),
        What::Side(_) | What::Figure(..) => true,
    }
}

/// The age groups that a branch is for. None is named in an adult's rule.
fn groups(at: At, rule: &Rule) -> Vec<Population> {
    let mut named: Vec<_> = at.governing(Kind::Group).0.iter().filter_map(|fact| fact.who()).collect();
    if named.is_empty() {
        named.extend(rule.evidence.passage.scope.populations.iter().filter(|it| it.is_age_group() && at.place > 0));
    }
    if named.is_empty() && at.governing(Kind::Age).0.iter().any(|age| is_childhood(age)) {
        named.push(Population::Child);
    }
    named
}

fn is_injection(route: &Fact) -> bool {
    route.routes().len() > 1 || route.written.to_lowercase().contains("tiêm")
}

fn is_childhood(age: &Fact) -> bool {
    age.quantity().is_some_and(|age| {
        let is_open = matches!(age.bound, Bound::Above | Bound::Minimum);
        !is_open && age.value_in(Unit::Year).is_some_and(|years| years.high <= Decimal::from(ADULT_YEARS))
    })
}

fn is_for(group: Population, claim: At, at: At, rule: &Rule) -> bool {
    let theirs = groups(at, rule);
    let has_age = [Kind::Age, Kind::Gestation].into_iter().any(|kind| !claim.governing(kind).0.is_empty());
    let is_dose = at.branch().has(|kind| kind.is_amount() || kind.is_schedule());
    theirs.contains(&group)
        || match group {
            Population::Adult => theirs.is_empty() || (has_age && theirs == [Population::Elderly]),
            Population::Elderly => has_age && !theirs.contains(&Population::Child),
            Population::Child if theirs.contains(&Population::Newborn) => {
                has_age || claim.governing(Kind::Group).0.iter().any(|it| it.who() == Some(Population::Newborn))
            }
            _ => theirs.is_empty() && (has_age || (!is_dose && at.text.facts().any(|it| it.who() == Some(group)))),
        }
}

fn is_by(route: Route, at: At, rule: &Rule, section: &Section) -> bool {
    let routes = |facts: Vec<&Fact>| facts.iter().flat_map(|fact| fact.routes()).copied().collect::<Vec<_>>();
    let named = at.governing(Kind::Route).0;
    // A bare "tiêm" means the kind of injection that was last named.
    let is_bare = !named.is_empty() && named.iter().all(|fact| fact.routes().len() > 1);
    let specific = |it: At| {
        let stated =
            it.branch().of(Kind::Route).filter(|fact| fact.routes().len() == 1 && fact.stance != Stance::Denied);
        Some(routes(stated.collect())).filter(|routes| !routes.is_empty())
    };
    let mut any = routes(named.into_iter().filter(|fact| is_bare || fact.routes().len() == 1).collect());
    // "Tiêm bắp trong 1 phút hoặc truyền trong 30 phút, 5 mg" gives one dose for both.
    let before = at.text.branches().find(|it| it.place + 1 == at.place && at.branch().link == Some(Link::Or));
    any.extend(
        before
            .filter(|it| !it.branch().has(Kind::is_amount) && at.branch().has(Kind::is_amount))
            .and_then(specific)
            .unwrap_or_default(),
    );
    let narrowed = at.text.branches().rev().filter(|it| is_bare && it.place < at.place).find_map(specific);
    match narrowed.filter(|routes| routes.iter().any(|route| any.contains(route))) {
        Some(routes) => routes.contains(&route),
        None if is_bare => any.contains(&route) && section.allows(route),
        None if !any.is_empty() => any.contains(&route),
        None if !rule.evidence.passage.scope.routes.is_empty() => rule.evidence.passage.scope.routes.contains(&route),
        None => section.is_default(route, &rule.evidence.passage),
    }
}

/// The claim keeps the conditions that narrow the rule, unless they are shown above it as labels.
pub(super) fn are_kept(claim: At, head: &Fact, at: At, rule: &Rule) -> Result<(), Miss> {
    if !head.kind().is_amount() && !head.kind().is_schedule() {
        return Ok(());
    }
    let states = |kind: Kind| !claim.governing(kind).0.is_empty();
    let hidden = |kind: Kind| {
        let (facts, sentence) = at.governing(kind);
        if rule.evidence.under_heading && sentence < at.text.labels { Vec::new() } else { facts }
    };
    let is_young = |fact: &&Fact| matches!(fact.who(), Some(Population::Child | Population::Newborn));
    let is_for_adults = groups(at, rule).contains(&Population::Adult);
    let has_body_band = states(Kind::Age) || states(Kind::Gestation) || states(Kind::Weight);
    let (group, age, weight) = (hidden(Kind::Group), hidden(Kind::Age), hidden(Kind::Weight));
    let is_loading = |fact: &&Fact| ["tấn công", "nạp"].iter().any(|word| fact.written.ends_with(word));
    let loading = hidden(Kind::Axis(STAGE)).into_iter().find(is_loading).filter(|_| head.kind().is_amount());
    let dropped = [
        group.iter().copied().find(is_young).filter(|_| !is_for_adults && !states(Kind::Group) && !has_body_band),
        age.first().copied().filter(|_| !has_body_band && !is_for_adults),
        weight.first().copied().filter(|_| !has_body_band),
        hidden(Kind::Gestation).first().copied().filter(|_| !states(Kind::Gestation)),
        loading.filter(|_| !states(Kind::Axis(STAGE))),
        hidden(Kind::Clearance).first().copied().filter(|_| !states(Kind::Clearance)),
        hidden(Kind::State)
            .first()
            .copied()
            .filter(|_| !states(Kind::State) && !states(Kind::Clearance) && !is_in_passing(at)),
    ];
    let is_stated = |band: &Fact| claim.branch().facts.iter().any(|fact| is_unmarked_band(fact, band));
    dropped.into_iter().flatten().find(|fact| !is_stated(fact)).map_or(Ok(()), |fact| {
        Err(Miss::number(4, format!("the passage gives \"{}\" only for \"{}\"", head.written, fact.written)))
    })
}

/// A state that is named in an earlier sentence, and is no label, narrows nothing here.
fn is_in_passing(at: At) -> bool {
    let (facts, sentence) = at.governing(Kind::State);
    let colon = at.text.sentences[sentence].colon;
    let is_label =
        sentence < at.text.labels || facts.iter().any(|fact| colon.is_some_and(|colon| fact.at.start < colon));
    sentence != at.sentence() && !is_label
}
