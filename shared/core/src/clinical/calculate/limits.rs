//! Warns when a sum is above a maximum that is not its rule's own, and so did not cut it.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Part, Sum, body, routes_of, rules_for};
use crate::answer::Draft;
use crate::clinical::rule::{Kind, Over, Reach, Rule, Stage};
use crate::formulary::{Drug, Passage};
use crate::patient::Patient;
use crate::reply::BlockKind;
use crate::vocabulary::{Population, Section};
use crate::wording::calculation as words;

pub(super) fn warn(draft: &mut Draft, drug: &Drug, passage: &Passage, rule: &Rule, sums: &[Sum], patient: &Patient) {
    let routes = routes_of(rule, passage);
    let highest = |over: Over| {
        let counts = |sum: &&Sum| sum.part != Part::Most && (sum.over == over || sum.over == Over::Dose);
        sums.iter().filter(counts).map(|sum| sum.value.high).max()
    };
    for other in drug.section(Section::Dosage).filter(|other| other.rules.iter().any(Rule::is_maximum)) {
        let is_general = passage.scope.indications.starts_with(&other.scope.indications);
        let is_passed = |maximum: &Rule| {
            let is_others = maximum.kind == Kind::Maximum(Reach::Linked) && rule.stage == Some(Stage::Initial);
            let most = body::sized(&maximum.amount, rule.amount.unit, patient).filter(|_| maximum.is_maximum());
            !is_others && most.zip(highest(maximum.amount.over)).is_some_and(|(most, sum)| sum > most.high)
        };
        if is_general && rules_for(other, patient, routes).any(is_passed) {
            say(draft, drug, other, words::ABOVE_ANOTHER_MAXIMUM);
        }
    }
    if patient.is(Population::Child)
        && let Some((most, source)) = adult_maximum(drug, rule, passage, patient)
        && highest(Over::DAY).is_some_and(|sum| sum > most)
    {
        say(draft, drug, source, words::ABOVE_ADULT_MAXIMUM);
    }
}

/// The highest fixed daily amount for an adult by this route, if the book states a maximum at all.
fn adult_maximum<'a>(
    drug: &'a Drug,
    rule: &Rule,
    own: &Passage,
    child: &Patient,
) -> Option<(Decimal, &'a Arc<Passage>)> {
    let adult = Patient { named: [Population::Adult].into(), ..Patient::default() };
    let (mut highest, mut is_stated) = (None, false);
    for passage in drug.section(Section::Dosage) {
        for other in rules_for(passage, &adult, routes_of(rule, own)) {
            let caps = other.caps.iter().filter(|cap| cap.from.is_none()).map(|cap| (&cap.amount, true));
            for (amount, is_limit) in caps.chain([(&other.amount, other.kind != Kind::Dose)]) {
                let is_fixed = amount.over == Over::DAY && amount.body.is_none();
                let Some(value) = body::sized(amount, rule.amount.unit, child).filter(|_| is_fixed) else { continue };
                is_stated |= is_limit;
                if highest.is_none_or(|(most, _)| value.high > most) {
                    highest = Some((value.high, passage));
                }
            }
        }
    }
    highest.filter(|_| is_stated)
}

fn say(draft: &mut Draft, drug: &Drug, source: &Arc<Passage>, title: &str) {
    let index = draft.cite(drug, source);
    let is_said = |block: &crate::reply::Block| block.title == title && block.citations == [index];
    if !draft.blocks.last().is_some_and(is_said) {
        draft.push(BlockKind::Warning, title, words::cited(&source.text, index, None), vec![index]);
    }
}
