//! Hands a rule what the sentences beside it add: a maximum, a division, or the adult's dose as its limit.

use super::read::Part;
use super::{Amount, Cap, Doubt, Kind, Over, Reach, Rule, Schedule, Stage};
use crate::formulary::{Passage, Scope};
use crate::quantity::Unit;
use crate::vocabulary::Population;

/// How many parts back a maximum reaches. A count of doses may close a whole list of age bands.
const REACH: usize = 4;
const REACH_OF_A_COUNT: usize = 16;

pub(super) fn maxima(parts: &mut [Part], passages: &[Passage]) {
    for place in 0..parts.len() {
        let (before, rest) = parts.split_at_mut(place);
        let part = &mut rest[0];
        let passage = &passages[part.passage];
        if let Some(last) = before.last_mut().filter(|last| part.divides && last.passage == part.passage) {
            let bare = |rule: &&mut Rule| rule.amount.over == Over::Dose && rule.schedule == Schedule::Unstated;
            last.rules.iter_mut().filter(bare).for_each(|rule| rule.doubt = rule.doubt.or(Some(Doubt::Basis)));
        }
        for rule in &mut part.rules {
            let is_free = rule.kind == Kind::Maximum(Reach::Free) && rule.doubt != Some(Doubt::Mention);
            if is_free && hand_back(rule, passage, part.opens_sentence, before, passages) {
                rule.kind = Kind::Maximum(Reach::Linked);
            }
            if rule.within_adult_dose
                && let Some(cap) = adult_dose(rule, passage, before, passages)
            {
                rule.caps.push(cap);
                rule.within_adult_dose = false;
            }
        }
    }
}

fn hand_back(maximum: &Rule, source: &Passage, opens_sentence: bool, before: &mut [Part], passages: &[Passage]) -> bool {
    let is_count = maximum.amount.unit == Unit::Times;
    let alike = |other: &Amount| {
        (other.body, other.over, other.unit.base()) == (maximum.amount.body, maximum.amount.over, maximum.amount.unit.base())
    };
    let (mut linked, mut same_sentence) = (false, !opens_sentence);
    for part in before.iter_mut().rev().take(if is_count { REACH_OF_A_COUNT } else { REACH }) {
        let passage = &passages[part.passage];
        let closed = |rule: &Rule| {
            (rule.is_maximum() && alike(&rule.amount)) || rule.caps.iter().any(|cap| cap.scopes.is_empty() && alike(&cap.amount))
        };
        let restricted = maximum.scope.is_some() && !is_count;
        if !governs(source, passage) || (!restricted && part.rules.iter().any(closed)) {
            break;
        }
        for rule in part.rules.iter_mut().rev().filter(|rule| !rule.is_maximum() && rule.doubt.is_none()) {
            // The maximum of the doses that follow a loading dose is not the loading dose's.
            if linked && rule.stage == Some(Stage::Initial) && !same_sentence {
                continue;
            }
            linked = true;
            if source.quarantine.is_some() && passage.quarantine.is_none() {
                rule.doubt = Some(Doubt::DamagedMaximum);
                continue;
            }
            let stated = maximum.doubt.is_none();
            let wider = Some(&source.scope).filter(|scope| **scope != passage.scope);
            let own = maximum.scope.as_ref().filter(|scope| Some(*scope) != rule.scope.as_ref());
            rule.caps.push(Cap {
                amount: Amount { over: if stated { maximum.amount.over } else { rule.amount.over }, ..maximum.amount },
                unsure: !stated && rule.repeats(),
                from: (source.id != passage.id).then(|| source.id.clone()),
                scopes: wider.into_iter().chain(own).cloned().collect(),
            });
        }
        same_sentence &= !part.opens_sentence;
        if part.labelled && !is_count && source.scope.indications.len() >= passage.scope.indications.len() {
            break;
        }
    }
    linked
}

/// The first is about the same drug, disease and route as the second, or about all of them.
fn governs(general: &Passage, special: &Passage) -> bool {
    let (wide, narrow) = (&general.scope, &special.scope);
    general.member == special.member && narrow.indications.starts_with(&wide.indications) && share_a_route(wide, narrow)
}

fn share_a_route(one: &Scope, other: &Scope) -> bool {
    one.routes.is_empty() || other.routes.is_empty() || one.routes.iter().any(|route| other.routes.contains(route))
}

/// The one fixed dose that the sentences just before give an adult for the same use.
fn adult_dose(child: &Rule, passage: &Passage, before: &[Part], passages: &[Passage]) -> Option<Cap> {
    let mut found = before.iter().rev().take(REACH).flat_map(|part| {
        let source = &passages[part.passage];
        let same_use = governs(source, passage) && source.scope.indications == passage.scope.indications;
        let fits = same_use && source.quarantine.is_none() && source.scope.populations.contains(&Population::Adult);
        let fixed = |rule: &&Rule| rule.doubt.is_none() && rule.amount.body.is_none();
        part.rules.iter().filter(move |_| fits).filter(fixed).map(move |rule| (source, rule))
    });
    let (source, adult) = found.next().filter(|(_, adult)| adult.amount.over == child.amount.over)?;
    let from = (source.id != passage.id).then(|| source.id.clone());
    found.next().is_none().then_some(Cap { amount: adult.amount, unsure: false, from, scopes: Vec::new() })
}
