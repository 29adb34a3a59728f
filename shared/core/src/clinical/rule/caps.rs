//! Reads the maxima of a clause: as caps on its dose, or as rules of their own.

use super::clause::Clause;
use super::names::Whose;
use super::read::{Reader, amount};
use super::sentence::Cue;
use super::{Cap, Doubt, Kind, Over, Reach, Rule};
use crate::quantity::{Bound, Quantity, Role};

impl Reader<'_> {
    /// A level in the blood, a lifetime's total or another drug's maximum is no cap.
    fn is_own_cap(&self, cap: &Quantity) -> bool {
        let lead_in = self.sentence.lead_in(cap.at.start, &[",", ":", ";"]);
        let is_level = |at: usize| {
            self.sentence.cue(at) == Some(Cue::Mention) && self.sentence.tokens[at].is_any(&["nong", "tich"])
        };
        !{ lead_in }.any(is_level) && self.names.whose(&self.sentence, cap) != Some(Whose::Other)
    }

    pub fn caps(&self, clause: Option<&Clause>, rule: &Rule) -> Vec<Cap> {
        let Some(clause) = clause else { return Vec::new() };
        let cap = |q: &&Quantity| {
            let stated = self.stated_over(q);
            // "10 mg/kg (tối đa 400 mg), 3 lần/ngày" caps the amount that it stands beside.
            let between = clause.doses.last().map_or(0, |dose| dose.at.end)..q.at.start;
            let timed = |other: &Quantity| between.contains(&other.at.start) && other.role != Role::Amount;
            let unsure = stated.is_none() && rule.repeats() && self.sentence.quantities.iter().any(timed);
            Cap {
                amount: amount(q, stated.unwrap_or(rule.amount.over)),
                implied: stated.is_none(),
                unsure,
                from: None,
                scopes: Vec::new(),
            }
        };
        clause.caps.iter().filter(|cap| self.is_own_cap(cap)).map(cap).collect()
    }

    fn stated_over(&self, cap: &Quantity) -> Option<Over> {
        let sentence = &self.sentence;
        let beside = |q: &&Quantity| {
            (cap.at.end..cap.at.end + 3).contains(&q.at.start)
                && sentence.brackets[q.at.start] == sentence.brackets[cap.at.start]
        };
        let next = sentence.quantities.iter().find(beside).filter(|next| next.bound == Bound::Exact);
        match (cap.basis.period, next.map(|next| next.role)) {
            _ if cap.basis.dose => Some(Over::Dose),
            (Some(period), _) => Some(Over::Period(period)),
            _ if cap.basis.other || sentence.has(sentence.lead_in(cap.at.start, &[",", ";"]), Cue::Total) => {
                Some(Over::Course)
            }
            (None, Some(Role::Frequency | Role::Interval | Role::Once)) => Some(Over::Dose),
            (None, _) => None,
        }
    }

    pub fn maximum(&self, cap: &Quantity, clause: &Clause, names_who: bool) -> Rule {
        let has = |cue| self.sentence.has(clause.places.iter().copied(), cue);
        let mut after = self.sentence.tokens.get(cap.at.end..).unwrap_or_default().windows(3).take(2);
        let names_a_use = after.any(|words| words[0].is("de") && words[1].is("dieu") && words[2].is("tri"));
        let conditional = names_a_use || has(Cue::Hearsay) || has(Cue::With) || (has(Cue::Condition) && !names_who);
        let kind = Kind::Maximum(if conditional { Reach::Conditional } else { Reach::Free });
        let over = self.stated_over(cap).or(self.labelled.map(Over::Period));
        let doubt = (!self.is_own_cap(cap)).then_some(Doubt::Mention);
        Rule { doubt, bare: over.is_none(), ..self.plain(cap, clause, kind, over.unwrap_or(Over::Dose)) }
    }
}
