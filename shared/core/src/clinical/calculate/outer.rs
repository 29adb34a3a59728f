//! The fixed amounts, from outside a rule by body size, that bound it for a heavy patient.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::{Sum, body, routes_of, rules_for, sum};
use crate::clinical::dose::{Topic, is_for_the_use};
use crate::clinical::rule::{Amount, Cap, Kind, Over, Reach, Rule, Stage};
use crate::formulary::{Drug, Fit, Passage};
use crate::patient::Patient;
use crate::quantity::{DAY, Span};
use crate::vocabulary::{Population, Section};

/// A rule that passes a wider maximum even for a child of this size is meant to pass it.
const SMALL_KG: u32 = 20;
const SMALL_CM: u32 = 115;

#[derive(Clone, Copy)]
pub(super) struct Bound<'a> {
    pub source: &'a Arc<Passage>,
    rule: &'a Rule,
    amount: Amount,
    /// For this patient, in the unit of the rule that it bounds.
    value: Decimal,
    /// The book calls it a maximum, so it cuts. The top of an adult's dose only warns.
    pub cuts: bool,
    pub is_adults: bool,
}

impl Bound<'_> {
    pub fn cap(&self) -> Cap {
        let amount = Amount { value: Span::of(self.amount.value.high), ..self.amount };
        Cap { amount, implied: false, unsure: false, from: Some(self.source.id.clone()), scopes: Vec::new() }
    }

    pub fn is_passed_by(&self, sums: &[Sum]) -> bool {
        let in_a_day = |sum: &Sum| {
            let count = sum.schedule.doses_in(DAY).filter(|_| self.amount.over == Over::DAY && sum.over == Over::Dose);
            sum.value.high.saturating_mul(count.map_or(Decimal::ONE, |count| count.low.max(Decimal::ONE)))
        };
        sums.iter().any(|sum| (sum.over == self.amount.over || sum.over == Over::Dose) && in_a_day(sum) > self.value)
    }
}

pub(super) struct Outer<'a> {
    pub drug: &'a Drug,
    pub passage: &'a Passage,
    pub rule: &'a Rule,
    pub patient: &'a Patient,
    pub topic: &'a Topic,
}

impl<'a> Outer<'a> {
    pub fn bounds(&self) -> Vec<Bound<'a>> {
        let rule = self.rule;
        if rule.amount.body.is_none() || rule.is_weekly() || !matches!(rule.amount.over, Over::Dose | Over::DAY) {
            return Vec::new();
        }
        let mut found = Vec::new();
        let own = self.amounts_for(self.patient, false);
        let adult = Patient { named: [Population::Adult].into(), ..Patient::default() };
        let adults = if self.patient.is(Population::Child) { self.amounts_for(&adult, true) } else { Vec::new() };
        for over in [Over::DAY, Over::Dose] {
            found.extend(self.for_this_age(&own, over));
            found.extend(self.for_an_adult(&adults, over));
        }
        found
    }

    /// Every dose and maximum for these patients by the rule's route, and each steady dose's daily total.
    fn amounts_for(&self, whom: &Patient, is_adults: bool) -> Vec<Bound<'a>> {
        let (mut all, routes) = (Vec::new(), routes_of(self.rule, self.passage));
        for source in self.drug.section(Section::Dosage).filter(|source| !source.scope.is_special()) {
            let is_sure = is_adults || source.scope.fits(whom) == Fit::Yes;
            // The most that one injection may hold says nothing of a dose that names no route.
            if !is_sure || (source.scope.giving && routes.is_empty()) {
                continue;
            }
            let usable: Vec<*const Rule> = rules_for(source, whom, routes).map(std::ptr::from_ref).collect();
            for rule in source.rules.iter().filter(|rule| usable.contains(&std::ptr::from_ref(rule))) {
                let is_special = rule.scope.as_ref().is_some_and(|scope| scope.is_special());
                if is_special || rule.is_weekly() || rule.kind == Kind::Maximum(Reach::Conditional) {
                    continue;
                }
                let caps = rule.caps.iter().filter(|cap| cap.from.is_none() && !cap.unsure);
                let count = rule.schedule.doses_in(DAY).filter(|_| rule.amount.over == Over::Dose);
                let total = count
                    .filter(|_| !rule.caps.iter().any(|cap| cap.amount.over == Over::DAY))
                    .and_then(|count| rule.amount.value.times(count))
                    .map(|value| (Amount { value, over: Over::DAY, ..rule.amount }, false));
                let is_limit = rule.kind != Kind::Dose;
                // "Mỗi ngày 1 - 2 g; có thể tới 4 g" and a bare maximum bound the day at the least.
                let over = if is_limit && rule.bare { Over::DAY } else { rule.amount.over };
                let own = (Amount { over, ..rule.amount }, is_limit && !rule.bare);
                for (amount, cuts) in caps.map(|cap| (cap.amount, true)).chain([own]).chain(total) {
                    let value = body::sized(&amount, self.rule.amount.unit, self.patient);
                    all.extend(value.map(|value| Bound { source, rule, amount, value: value.high, cuts, is_adults }));
                }
            }
        }
        all
    }

    /// The maximum for this age and use, or the general one. A rule for no one use is held to the highest of an age band
    /// whose every use has one.
    fn for_this_age(&self, all: &[Bound<'a>], over: Over) -> Option<Bound<'a>> {
        let is_fixed = |it: &Bound| it.cuts && it.amount.body.is_none() && it.amount.over == over;
        let maxima = || all.iter().filter(|it| is_fixed(it) && it.source.id != self.passage.id);
        let general = highest(maxima().filter(|it| uses(it).is_empty() && it.rule.kind != Kind::UpTo));
        let is_capped = |it: &Bound| uses(it).is_empty() || maxima().any(|maximum| uses(maximum) == uses(it));
        let is_banded = self.passage.scope.indications.is_empty() && over == Over::DAY && all.iter().all(is_capped);
        let banded = highest(maxima()).filter(|it| is_banded && it.source.scope.age.is_some());
        let names_it = |it: &&Bound| uses(it).last().is_some_and(|label| is_for_the_use(self.passage, label));
        let same_use =
            highest(maxima().filter(|it| it.source.scope.age.is_some() && over == Over::DAY).filter(names_it));
        same_use.or(general).or(banded).filter(|it| self.yields_to(it))
    }

    /// The adult's maximum for this use, or else the highest that the book gives an adult more widely.
    fn for_an_adult(&self, all: &[Bound<'a>], over: Over) -> Option<Bound<'a>> {
        let own = &self.passage.scope.indications;
        let among = |is_in: &dyn Fn(&Bound) -> bool| -> Vec<Bound<'a>> {
            all.iter().filter(|it| it.amount.over == over && is_in(it)).copied().collect()
        };
        let before = self.drug.section(Section::Dosage).take_while(|other| other.id != self.passage.id).last();
        let is_twin = |it: &Bound| {
            self.rule.is_maximum()
                && before.is_some_and(|other| other.id == it.source.id && other.labels == self.passage.labels)
        };
        let is_asked = |it: &Bound| (own.is_empty() || self.topic.names(self.passage)) && self.topic.names(it.source);
        let is_same_use = |it: &Bound| !uses(it).is_empty() && own.starts_with(uses(it));
        let near = [among(&is_twin), among(&is_same_use), among(&is_asked)].into_iter().find(|it| !it.is_empty());
        let near = highest(near.iter().flatten());
        if let Some(near) = near.filter(|it| it.cuts || it.amount.body.is_some()) {
            return near.amount.body.is_none().then_some(near);
        }
        // A dose with no schedule can't be held to a daily maximum, but to the single dose that goes with it.
        let has_maximum = |it: &Bound| it.rule.caps.iter().any(|cap| cap.amount.over == Over::DAY);
        if let Some(near) = near.filter(|it| over == Over::Dose && self.rule.bare && has_maximum(it)) {
            return Some(Bound { cuts: true, ..near });
        }
        let general = among(&|it| uses(it).is_empty() && (it.cuts || over == Over::DAY));
        let every = among(&|_| over == Over::DAY);
        let wide = [general, every].into_iter().filter_map(|tier| highest(tier.iter().chain(&near)));
        let wide: Vec<_> = wide.collect();
        if wide.iter().any(|it| it.amount.body.is_some()) && near.is_none() {
            return None;
        }
        let cutting = wide.iter().find(|it| it.cuts && it.amount.body.is_none() && self.yields_to(it)).copied();
        // One disease's high dose must not hide that weight alone took the sum past the adult's usual one.
        let usual = wide.first().filter(|it| self.for_a_small_child().is_some_and(|dose| dose.high <= it.value));
        let warning = near.or(usual.or(wide.last()).copied()).filter(|_| over == Over::DAY && !self.has_a_fixed_cap());
        // Where the adult's first dose names no period, the child's first day is still held against it.
        let starts = |it: &&Bound| it.rule.stage == Some(Stage::Initial) && it.rule.bare && it.amount.body.is_none();
        let is_a_start = wide.is_empty() && over == Over::DAY && self.rule.stage == Some(Stage::Initial);
        let start = highest(all.iter().filter(starts).filter(|_| is_a_start));
        let start = start.map(|it| Bound { amount: Amount { over, ..it.amount }, ..it });
        let single = near.filter(|_| over == Over::Dose && self.rule.bare && !self.has_a_fixed_cap());
        cutting.or(warning.or(start).or(single).map(|it| Bound { cuts: false, ..it }))
    }

    fn has_a_fixed_cap(&self) -> bool {
        self.rule.caps.iter().any(|cap| cap.amount.body.is_none() && sum::binds(cap, self.rule, self.patient))
    }

    /// A maximum for a wider use gives way to the rule's own, to a loading dose, and to a dose that is high by design.
    fn yields_to(&self, bound: &Bound) -> bool {
        !self.has_a_fixed_cap()
            && (self.rule.stage != Some(Stage::Initial) || self.rule.amount.over == Over::DAY)
            && self.for_a_small_child().is_some_and(|dose| dose.low <= bound.value)
    }

    fn for_a_small_child(&self) -> Option<Span> {
        let small =
            Patient { weight_kg: Some(SMALL_KG.into()), height_cm: Some(SMALL_CM.into()), ..Patient::default() };
        body::sized(&self.rule.amount, self.rule.amount.unit, &small)
    }
}

fn uses<'a>(bound: &Bound<'a>) -> &'a [String] {
    &bound.source.scope.indications
}

fn highest<'a: 'b, 'b>(bounds: impl Iterator<Item = &'b Bound<'a>>) -> Option<Bound<'a>> {
    // Of equals, the first in the book is the ordinary one.
    bounds.min_by_key(|bound| std::cmp::Reverse((bound.value, bound.cuts))).copied()
}
