//! Writes a quoted passage's sums into the reply.

use std::sync::Arc;

use rust_decimal::prelude::ToPrimitive;

use super::{Line, Outcome, Part, body, compute, limits, outer, product, remarks, routes_of, rules_for};
use crate::answer::Draft;
use crate::clinical::dose::Topic;
use crate::clinical::kidney;
use crate::clinical::rule::{Kind, Over, Reach, Rule};
use crate::formulary::{Drug, Passage};
use crate::quantity::{Body, DAY, Span};
use crate::reply::{BlockKind, Calculation, CalculationKind, Per};
use crate::understand::Frame;
use crate::wording::calculation as words;

/// Adds the sums of a passage that has just been quoted.
pub fn show(draft: &mut Draft, drug: &Drug, passage: &Arc<Passage>, frame: &Frame) {
    if frame.patient.weight_kg.is_none() && frame.strength.is_none() {
        return;
    }
    let patient = kidney::with_clearance(&frame.patient);
    let (mut lines, mut notes, mut computed) = (Vec::<Line>::new(), Vec::new(), Vec::new());
    let is_shown = |rule: &&Rule| !matches!(rule.kind, Kind::Maximum(Reach::Linked | Reach::Conditional));
    let (topic, mut bounds) = (std::cell::LazyCell::new(|| Topic::new(drug, &frame.topic)), Vec::new());
    for rule in rules_for(passage, &patient, &frame.routes).filter(is_shown) {
        let mut outcome = compute(rule, &patient);
        if let Outcome::Sums(sums) = &outcome
            && rule.amount.body.is_some()
        {
            let mut passed = outer::Outer { drug, passage, rule, patient: &patient, topic: &topic }.bounds();
            passed.retain(|bound| bound.is_passed_by(sums));
            let mut bounded = rule.clone();
            bounded.caps.extend(passed.iter().filter(|bound| bound.cuts).map(outer::Bound::cap));
            outcome = compute(&bounded, &patient);
            if let Outcome::Sums(sums) = &outcome {
                let is_used = |id: &String| sums.iter().any(|sum| sum.cap_from.as_ref() == Some(id));
                passed.retain(|bound| if bound.cuts { is_used(&bound.source.id) } else { bound.is_passed_by(sums) });
                bounds.extend(passed.iter().map(|bound| (Arc::clone(bound.source), bound.cuts, bound.is_adults)));
            }
        }
        let sums = match outcome {
            Outcome::Sums(sums) => sums,
            Outcome::UnsureMaximum => {
                notes.push(words::UNSURE_MAXIMUM.to_owned());
                continue;
            }
            Outcome::Nothing => continue,
        };
        let mut measured = Vec::new();
        if let Some(strength) = frame.strength {
            measured = product::lines(&sums, strength, routes_of(rule, passage));
            if measured.iter().any(product::is_absurd) {
                measured.clear();
                notes.push(words::absurd_count(strength));
            }
        }
        // A fixed dose is the book's own figure, and no sum, unless a maximum by weight cut it.
        let worked = sums.iter().filter(|sum| rule.amount.body.is_some() || sum.capped || sum.by_body);
        let doses = worked.map(|sum| Line { kind: CalculationKind::Dose, sum: sum.clone() });
        for line in doses.chain(measured) {
            lines.retain(|earlier| earlier.sum.working != line.sum.working);
            lines.push(line);
        }
        if rule.amount.body == Some(Body::SquareMetre) {
            notes.extend(body::surface_working(&patient));
        }
        notes.extend(rule.within_adult_dose.then(|| words::WITHIN_ADULT_DOSE.to_owned()));
        computed.push((rule, sums));
    }
    if lines.is_empty() && notes.is_empty() {
        return;
    }
    if !lines.is_empty() && remarks::needs_renal_change(drug, passage, &patient) {
        notes.push(words::NOT_ADJUSTED.to_owned());
    }
    notes.dedup();
    push(draft, drug, passage, lines, notes);
    for (source, cuts, is_adults) in bounds {
        let title = match (cuts, is_adults) {
            (true, true) => words::CUT_TO_THE_ADULTS,
            (true, false) => words::CUT_TO_THIS_AGE,
            (false, _) => words::ABOVE_ADULT_MAXIMUM,
        };
        limits::say(draft, drug, &source, title);
    }
    for (rule, sums) in computed.iter().filter(|(rule, _)| rule.amount.body.is_some()) {
        limits::warn(draft, drug, passage, rule, sums, &patient);
    }
}

fn push(draft: &mut Draft, drug: &Drug, passage: &Arc<Passage>, lines: Vec<Line>, notes: Vec<String>) {
    let citation = draft.cite(drug, passage);
    let (mut text, mut citations) = (Vec::new(), vec![citation]);
    let mut single = None;
    for Line { kind, sum } in lines {
        let source = sum.cap_from.as_ref().and_then(|id| drug.passages().find(|other| other.id == *id));
        let source = source.map(|other| draft.cite(drug, other));
        citations.extend(source.filter(|index| !citations.contains(index)));
        // With one dose a day, the day's total would only repeat the line above.
        let repeats = sum.part == Part::Total && single == Some((kind, sum.value));
        text.extend((!repeats).then(|| words::cited(&sum.working, citation, source)));
        single =
            (sum.part == Part::Single && sum.schedule.doses_in(DAY) == Some(Span::of(1))).then_some((kind, sum.value));
        draft.calculations.push(Calculation {
            kind,
            low: sum.value.low.to_f64().unwrap_or_default(),
            high: sum.value.high.to_f64().unwrap_or_default(),
            unit: words::unit_of_rate(sum.unit, sum.over),
            per: match sum.over {
                Over::Dose => Some(Per::Dose),
                Over::DAY => Some(Per::Day),
                Over::Period(_) | Over::Course => None,
            },
            capped: sum.capped,
            working: sum.working,
            citation: Some(citation),
        });
    }
    draft.push(BlockKind::Calculation, words::DOSE_TITLE, [text, notes].concat().join("\n"), citations);
}
