//! Shares out the words of a sentence among its amounts.

use std::ops::Range;

use super::sentence::{Cue, Sentence};
use crate::quantity::Quantity;

/// The words of one regimen.
#[derive(Default)]
pub(super) struct Clause<'s> {
    /// Its dose, and any other way of stating it: "2 mg/kg hoặc 60 mg/m2".
    pub doses: Vec<&'s Quantity>,
    pub caps: Vec<&'s Quantity>,
    /// Token positions, in order. Those of a bracket with a regimen of its own are left out.
    pub places: Vec<usize>,
    /// The clause whose bracket it stands in.
    pub outer: Option<usize>,
    bracket: Option<usize>,
}

impl Clause<'_> {
    pub fn holds(&self, quantity: &Quantity) -> bool {
        self.places.binary_search(&quantity.at.start).is_ok()
    }
}

/// The first clause is the outermost, and may have no dose.
pub(super) fn split<'s>(sentence: &'s Sentence, part: Range<usize>) -> Vec<Clause<'s>> {
    let mut clauses = vec![Clause { places: part.clone().collect(), ..Clause::default() }];
    for dose in sentence.amounts(part.clone()).filter(|amount| !sentence.is_cap(amount)) {
        let Some(owner) = clauses.iter().position(|clause| clause.holds(dose)) else { continue };
        let bracket = sentence.brackets[dose.at.start];
        let clause = &mut clauses[owner];
        let last = clause.doses.last().map(|last| last.at.end);
        let restates = last.is_some_and(|end| only_restates(sentence, end..dose.at.start));
        let (taken, outer) = match (last, bracket) {
            _ if restates || (last.is_none() && bracket == clause.bracket) => {
                clause.doses.push(dose);
                continue;
            }
            (_, Some(open)) if bracket != clause.bracket => {
                let close = (open..part.end).rfind(|at| sentence.brackets[*at] == bracket).unwrap_or(open);
                (open..close + 1, Some(owner))
            }
            _ => {
                let after = sentence.amounts(part.start..dose.at.start).last().map_or(part.start, |q| q.at.end);
                (boundary(sentence, after..dose.at.start, dose)..part.end, clause.outer)
            }
        };
        let places = clause.places.extract_if(.., |place| taken.contains(place)).collect();
        clauses.push(Clause { doses: vec![dose], caps: Vec::new(), places, outer, bracket });
    }
    for cap in sentence.amounts(part).filter(|amount| sentence.is_cap(amount)) {
        if let Some(clause) = clauses.iter_mut().find(|clause| clause.holds(cap)) {
            clause.caps.push(cap);
        }
    }
    clauses
}

fn only_restates(sentence: &Sentence, mut gap: Range<usize>) -> bool {
    !gap.is_empty() && gap.all(|at| sentence.is(at, "(") || matches!(sentence.cue(at), Some(Cue::Or | Cue::Gloss)))
}

/// Where, in the words between two amounts, those of the second begin.
fn boundary(sentence: &Sentence, gap: Range<usize>, dose: &Quantity) -> usize {
    let level = sentence.brackets[dose.at.start];
    let end = gap.clone().find(|at| sentence.is(*at, ":")).unwrap_or(gap.end);
    let places = || (gap.start..end).filter(|at| sentence.brackets[*at] == level);
    let is_joint = |at: &usize| sentence.is(*at, ",") || matches!(sentence.cue(*at), Some(Cue::Or | Cue::And));
    let opens_a_case = |at: &usize| {
        let word = (at + 1..end).find(|next| sentence.cue(*next) != Some(Cue::Condition));
        is_joint(at) && word.is_some_and(|word| sentence.cue(word) == Some(Cue::Who))
    };
    let turn = places().find(|at| sentence.is(*at, ";") || sentence.cue(*at) == Some(Cue::Then) || opens_a_case(at));
    // In "hoặc ngày 2 lần, mỗi lần 5 mg" the count stands before its dose.
    let counted_first = dose.basis.dose && sentence.lead_in(dose.at.start, &[","]).any(|at| sentence.is(at, "moi"));
    let or = places().rfind(|at| counted_first && sentence.cue(*at) == Some(Cue::Or));
    let change = || places().find(|at| matches!(sentence.cue(*at), Some(Cue::Raise | Cue::With)));
    let joint_before = |limit: usize| places().rfind(|at| *at < limit && is_joint(at));
    turn.or(or)
        .or_else(|| change().map(|at| joint_before(at).filter(|joint| at - joint < 8).unwrap_or(at)))
        .or_else(|| joint_before(end))
        .unwrap_or(if end < gap.end && !sentence.has(places(), Cue::Divided) { gap.start } else { end })
}
