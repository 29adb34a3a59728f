//! Warns when a sum is above a maximum that is not its rule's own, and so did not cut it.

use std::sync::Arc;

use super::{Part, Sum, body, routes_of, rules_for};
use crate::answer::Draft;
use crate::clinical::rule::{Kind, Over, Reach, Rule, Stage};
use crate::formulary::{Drug, Passage};
use crate::patient::Patient;
use crate::reply::{Block, BlockKind};
use crate::vocabulary::Section;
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
}

/// A source is quoted once; a later sum that passes it only points back.
pub(super) fn say(draft: &mut Draft, drug: &Drug, source: &Arc<Passage>, title: &str) {
    let is_quoted = draft.shows(source, &source.text);
    let index = draft.cite(drug, source);
    let is_said = |block: &Block| block.title == title && block.citations == [index];
    if !draft.blocks.iter().any(is_said) {
        let text = if is_quoted { words::QUOTED_ABOVE } else { &source.text };
        draft.push(BlockKind::Warning, title, words::cited(text, index, None), vec![index]);
    } else if title != words::CUT_TO_THE_ADULTS && title != words::CUT_TO_THIS_AGE {
        let sums = draft.blocks.iter().rposition(|block| block.kind == BlockKind::Calculation);
        if let Some(place) = sums.filter(|place| !draft.blocks[*place..].iter().any(is_said)) {
            let (block, line) = (&mut draft.blocks[place], words::cited(words::ALSO_ABOVE, index, None));
            if !block.text.contains(&line) {
                block.text.extend(["\n", &line]);
                block.citations.extend((!block.citations.contains(&index)).then_some(index));
            }
        }
    }
}
