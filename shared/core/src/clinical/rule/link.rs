//! Hands a rule what the sentences beside it add: a maximum, a division, or the adult's dose as its limit.

use super::read::Part;
use super::{Amount, Cap, Doubt, Kind, Over, Reach, Rule, Stage};
use crate::formulary::{Passage, Scope};
use crate::quantity::{DAY, Unit};
use crate::vocabulary::Population;

/// How many parts back a maximum reaches. A count of doses may close a whole list of age bands.
const REACH: usize = 4;
const REACH_OF_A_COUNT: usize = 16;

/// A bare amount beside daily ones may be daily too, and to call it one dose would multiply it.
pub(super) fn bases(parts: &mut [Part], passages: &[Passage]) {
    let places: Vec<_> =
        parts.iter().enumerate().flat_map(|(at, p)| (0..p.rules.len()).map(move |n| (at, n))).collect();
    for (place, &(at, n)) in places.iter().enumerate() {
        let (part, rule) = (&parts[at], &parts[at].rules[n]);
        if !rule.bare || rule.doubt.is_some() || rule.is_maximum() {
            continue;
        }
        let neighbour = |place: Option<usize>| {
            let &(other, n) = places.get(place?)?;
            let same_use = passages[parts[other].passage].scope.indications == passages[part.passage].scope.indications;
            Some(&parts[other].rules[n])
                .filter(|o| o.amount.body == rule.amount.body)
                .map(|o| (o, other.abs_diff(at), same_use))
        };
        let (before, after) = (neighbour(place.checked_sub(1)), neighbour(Some(place + 1)));
        let by_period =
            |other: &Rule| other.doubt.is_none() && matches!(other.amount.over, Over::Period(p) if p >= DAY);
        let is_raised = rule.kind == Kind::UpTo || rule.stage == Some(Stage::Raised);
        let follows =
            before.filter(|(other, apart, same_use)| by_period(other) && *apart <= 1 && (*same_use || is_raised));
        let precedes = after.is_some_and(|(other, apart, _)| {
            let is_next_stage = matches!(other.stage, Some(Stage::Then | Stage::Maintenance));
            by_period(other) && apart == 0 && !is_next_stage && !other.is_maximum()
        });
        let is_threshold = |side: Option<(&Rule, usize, bool)>| {
            side.is_some_and(|(other, apart, _)| apart == 1 && other.doubt == Some(Doubt::Mention))
        };
        let is_divided = parts.get(at + 1).is_some_and(|next| next.divides && !next.labelled);
        let (over, doubt) = match follows {
            Some((other, ..)) if is_raised => (other.amount.over, None),
            Some(_) if rule.stage != Some(Stage::Initial) => (Over::Dose, Some(Doubt::Basis)),
            _ if precedes || is_divided => (Over::Dose, Some(Doubt::Basis)),
            // The middle one of "liều thấp: dưới …; liều vừa: …; liều cao: trên …".
            _ if is_threshold(before) && is_threshold(after) => (Over::Dose, Some(Doubt::Mention)),
            _ => continue,
        };
        let rule = &mut parts[at].rules[n];
        rule.caps.iter_mut().filter(|cap| cap.implied).for_each(|cap| cap.amount.over = over);
        (rule.amount.over, rule.doubt, rule.bare) = (over, doubt, over == Over::Dose);
    }
}

pub(super) fn maxima(parts: &mut [Part], passages: &[Passage]) {
    for place in 0..parts.len() {
        let (before, rest) = parts.split_at_mut(place);
        let part = &mut rest[0];
        let passage = &passages[part.passage];
        for rule in &mut part.rules {
            let is_free = rule.kind == Kind::Maximum(Reach::Free) && rule.doubt != Some(Doubt::Mention);
            if is_free && hand_back(rule, passage, part.opens_sentence, before, passages) {
                rule.kind = Kind::Maximum(Reach::Linked);
            }
            // What caps the raised dose caps the usual one too.
            let is_raised = rule.doubt.is_none() && (rule.kind == Kind::UpTo || rule.stage == Some(Stage::Raised));
            for cap in rule.caps.iter().filter(|cap| is_raised && !cap.unsure && cap.amount.body.is_none()) {
                let maximum = Rule { amount: cap.amount, bare: false, ..rule.clone() };
                hand_back(&maximum, passage, part.opens_sentence, before, passages);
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

fn hand_back(
    maximum: &Rule,
    source: &Passage,
    opens_sentence: bool,
    before: &mut [Part],
    passages: &[Passage],
) -> bool {
    let is_count = maximum.amount.unit == Unit::Times;
    let alike = |other: &Amount| {
        (other.body, other.over, other.unit.base())
            == (maximum.amount.body, maximum.amount.over, maximum.amount.unit.base())
    };
    let (mut linked, mut same_sentence) = (false, !opens_sentence);
    for part in before.iter_mut().rev().take(if is_count { REACH_OF_A_COUNT } else { REACH }) {
        let passage = &passages[part.passage];
        let closed = |rule: &Rule| {
            (rule.is_maximum() && alike(&rule.amount))
                || rule.caps.iter().any(|cap| cap.scopes.is_empty() && alike(&cap.amount))
        };
        let restricted = maximum.scope.is_some() && !is_count;
        let ages = source.scope.ages().zip(passage.scope.ages());
        if !is_count && ages.is_some_and(|(own, other)| !own.overlaps(&other)) {
            break;
        }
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
            let stated = !maximum.bare;
            let is_met = |scope: &Scope| [&passage.scope].into_iter().chain(&rule.scope).any(|own| implies(own, scope));
            let scopes =
                [&source.scope].into_iter().chain(&maximum.scope).filter(|scope| !is_met(scope)).cloned().collect();
            rule.caps.push(Cap {
                amount: Amount { over: if stated { maximum.amount.over } else { rule.amount.over }, ..maximum.amount },
                unsure: !stated && rule.repeats(),
                from: (source.id != passage.id).then(|| source.id.clone()),
                implied: !stated,
                scopes,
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

/// Whoever meets the first scope meets the second.
fn implies(narrow: &Scope, wide: &Scope) -> bool {
    let bands = |scope: &Scope| [scope.age, scope.weight, scope.clearance, scope.gestation];
    let same_bands = bands(wide).into_iter().zip(bands(narrow)).all(|(wide, narrow)| wide.is_none() || wide == narrow);
    let same_groups = wide.populations.is_empty() || wide.populations == narrow.populations;
    same_bands && same_groups && (narrow.dialysis || !wide.dialysis)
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
    found.next().is_none().then_some(Cap {
        amount: adult.amount,
        unsure: false,
        implied: false,
        from,
        scopes: Vec::new(),
    })
}
