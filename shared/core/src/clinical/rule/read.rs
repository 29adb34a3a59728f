//! Turns the clauses of a passage into rules.

use std::ops::Range;

use rust_decimal::prelude::ToPrimitive;

use super::clause::{self, Clause};
use super::names::{OwnNames, Whose};
use super::schedule::{Schedule, Timing};
use super::sentence::{Cue, Sentence};
use super::{Amount, Doubt, Kind, Over, Rule, Stage};
use crate::formulary::passages::sentences;
use crate::formulary::{Passage, Scope};
use crate::quantity::{self, Bound, DAY, Quantity, Role, Span, Unit, WEEK};
use crate::text::{span_of, tokenize};

/// No dosing sentence is this long, and reading one costs more than its length.
const MOST_TOKENS: usize = 600;
/// The words between "nồng độ" or "không dùng" and the amount that it speaks of.
const MENTION_REACH: usize = 7;

/// The rules between two semicolons or full stops.
pub(super) struct Part {
    /// The position of its passage.
    pub passage: usize,
    pub rules: Vec<Rule>,
    pub opens_sentence: bool,
    /// A label of its own parts it from what came before.
    pub labelled: bool,
    /// It has no amount, and divides the one before it.
    pub divides: bool,
}

pub(super) struct Reader<'a> {
    pub sentence: Sentence<'a>,
    /// Where the sentence starts in its passage.
    offset: usize,
    pub names: &'a OwnNames,
    /// The period in a label such as "Liều hàng ngày".
    pub labelled: Option<u32>,
    /// The last drug named and the last patient, which hold until the sentence names another.
    whose: Whose,
    who: Scope,
}

pub(super) fn parts(place: usize, passage: &Passage, names: &OwnNames) -> Vec<Part> {
    let labelled = passage.labels.iter().rev().find_map(|label| period_of(label));
    let mut parts = Vec::new();
    for bytes in sentences(&passage.text) {
        let sentence = Sentence::read(&passage.text[bytes.clone()]);
        if sentence.tokens.len() > MOST_TOKENS {
            continue;
        }
        let mut reader =
            Reader { sentence, offset: bytes.start, names, labelled, whose: Whose::Own, who: Scope::default() };
        for part in reader.sentence.parts() {
            parts.push(reader.part(place, part));
        }
    }
    parts
}

fn period_of(label: &str) -> Option<u32> {
    let tokens = tokenize(label);
    let each = |q: &Quantity| q.role == Role::Interval && q.value == Span::of(1);
    let period = quantity::read(&tokens).into_iter().find(each)?.minutes_apart()?.low.to_u32()?;
    let has = |words: &[&str]| tokens.iter().any(|token| token.is_any(words));
    // "Nhiều liều trong ngày" names a schedule, not a daily amount.
    (period >= DAY && has(&["lieu"]) && !has(&["nhieu", "lan"])).then_some(period)
}

impl Reader<'_> {
    fn part(&mut self, passage: usize, part: Range<usize>) -> Part {
        let sentence = &self.sentence;
        let clauses = clause::split(sentence, part.clone());
        let timings: Vec<_> = clauses.iter().map(|clause| Timing::of(sentence, clause)).collect();
        let mut rules: Vec<Rule> = Vec::new();
        // The rules from here on are alternatives or steps of one regimen, and share a maximum.
        let mut regimen = 0;
        for (place, clause) in clauses.iter().enumerate().filter(|(_, c)| !c.doses.is_empty() || !c.caps.is_empty()) {
            let own = self.scope_of(clause);
            let names_who = who_of(&own) != Scope::default();
            if names_who {
                self.who = who_of(&own);
            }
            if names_who || sentence.has(clause.places.first().copied(), Cue::Then) {
                regimen = rules.len();
            }
            let scope = Some(Scope { routes: own.routes, ..self.who.clone() }).filter(|s| *s != Scope::default());
            let outer = clause.outer.filter(|_| timings[place].is_silent());
            let timing = &timings[outer.unwrap_or(place)];
            let divided_later = clauses
                .iter()
                .zip(&timings)
                .skip(place + 1)
                .take_while(|(later, _)| !sentence.has(later.places.first().copied(), Cue::Then));
            let unclear = timing.is_silent() && { divided_later }.any(|(_, timing)| timing.divided);

            let start = rules.len();
            let ways = timing.alternatives();
            for (dose, timing) in clause.doses.iter().flat_map(|dose| ways.iter().map(move |way| (dose, way))) {
                self.whose = self.names.whose(sentence, dose).unwrap_or(self.whose);
                let mut rule = self.rule(dose, clause, timing, unclear);
                rule.caps = self.caps(clause.outer.map(|outer| &clauses[outer]), &rule);
                rules.push(Rule { scope: scope.clone(), ..rule });
            }
            // The maximum that a step leads up to is the maximum of the dose before it.
            if rules[start..].iter().all(|rule| rule.doubt == Some(Doubt::Step)) {
                let maxima = clause.caps.iter().map(|cap| self.maximum(cap, clause, names_who));
                rules.extend(maxima.map(|rule| Rule { scope: scope.clone(), ..rule }));
            }
            if !clause.doses.is_empty() && self.whose == Whose::Own {
                for (at, rule) in rules.iter_mut().enumerate().skip(regimen).filter(|(_, rule)| !rule.is_maximum()) {
                    if at >= start || rule.caps.is_empty() {
                        let caps = self.caps(Some(clause), rule);
                        rule.caps.splice(0..0, caps);
                    }
                }
            }
        }
        let is_label = |at: usize| sentence.is(at, ":") && !(at > 0 && sentence.is(at - 1, "da"));
        let divides = rules.is_empty() && sentence.has(part.clone(), Cue::Divided);
        Part { passage, rules, opens_sentence: part.start == 0, labelled: { part }.any(is_label), divides }
    }

    fn bytes(&self, clause: &Clause) -> Range<usize> {
        let (Some(first), Some(last)) = (clause.places.first(), clause.places.last()) else { return 0..0 };
        span_of(&self.sentence.tokens[*first..=*last])
    }

    fn scope_of(&self, clause: &Clause) -> Scope {
        // The adult of "không vượt liều người lớn" is not the patient.
        let kept: Vec<_> = clause.places.iter().filter(|at| self.sentence.cue(**at) != Some(Cue::AdultLimit)).collect();
        let run = |run: &[&usize]| &self.sentence.text[span_of(&self.sentence.tokens[*run[0]..=*run[run.len() - 1]])];
        Scope::read(&kept.chunk_by(|a, b| **a + 1 == **b).map(run).collect::<Vec<_>>().join(" "))
    }

    pub fn plain(&self, q: &Quantity, clause: &Clause, kind: Kind, over: Over) -> Rule {
        let bytes = self.bytes(clause);
        Rule {
            kind,
            amount: amount(q, over),
            stage: None,
            schedule: Schedule::Unstated,
            irregular: false,
            bare: false,
            in_courses: self.sentence.cues.contains(&Some(Cue::Course)),
            caps: Vec::new(),
            within_adult_dose: false,
            scope: None,
            doubt: None,
            words: self.offset + bytes.start..self.offset + bytes.end,
        }
    }

    fn rule(&self, dose: &Quantity, clause: &Clause, timing: &Timing, divided_later: bool) -> Rule {
        let sentence = &self.sentence;
        let settled = timing.settle(dose, self.labelled);
        let (over, schedule) = settled.unwrap_or((Over::Dose, Schedule::Unstated));
        // A closed bracket is an aside, which may speak of another stage.
        let is_aside = |at: usize| {
            sentence.brackets[at].is_some_and(|open| sentence.brackets[dose.at.start].is_none_or(|own| own < open))
        };
        let before = clause.places.iter().rev().filter(|at| **at < dose.at.start);
        let (asides, before): (Vec<&usize>, Vec<&usize>) = before.partition(|at| is_aside(**at));
        let stage = before.into_iter().chain(asides).filter_map(|at| sentence.cue(*at)).find_map(|cue| match cue {
            Cue::Initial => Some(Stage::Initial),
            Cue::Then => Some(Stage::Then),
            Cue::Maintenance => Some(Stage::Maintenance),
            Cue::Raise => Some(Stage::Raised),
            _ => None,
        });
        let kind = if dose.bound == Bound::UpTo { Kind::UpTo } else { Kind::Dose };
        let rule = Rule {
            stage,
            schedule,
            irregular: timing.irregular && !(stage == Some(Stage::Raised) && matches!(schedule, Schedule::Times(..))),
            within_adult_dose: sentence.has(clause.places.iter().copied(), Cue::AdultLimit),
            ..self.plain(dose, clause, kind, over)
        };
        let unstated = !dose.basis.dose && dose.basis.period.is_none();
        let unclear = settled.is_none()
            || dose.basis.other
            || dose.value.low > dose.value.high
            || dose.value.low.is_zero()
            || (unstated && divided_later)
            || self.may_be_weekly(&rule);
        let doubt = if self.is_mention(dose, clause) {
            Some(Doubt::Mention)
        } else if self.is_step(dose) {
            Some(Doubt::Step)
        } else if self.whose == Whose::Other {
            Some(Doubt::OtherDrug)
        } else {
            unclear.then_some(Doubt::Basis)
        };
        Rule { doubt, bare: unstated && over == Over::Dose && timing.is_silent(), ..rule }
    }

    /// The sentence doses by the week, and nothing says that this amount is an exception.
    fn may_be_weekly(&self, rule: &Rule) -> bool {
        let is_weekly = |q: &Quantity| q.basis.period == Some(WEEK);
        let within_days =
            rule.schedule.cycle().is_none_or(|cycle| cycle < DAY.into()) && rule.schedule != Schedule::Once;
        let weekly = self.labelled == Some(WEEK) || self.sentence.quantities.iter().any(is_weekly);
        weekly && within_days && !matches!(rule.amount.over, Over::Period(_))
    }

    fn is_mention(&self, q: &Quantity, clause: &Clause) -> bool {
        let sentence = &self.sentence;
        let ends_here = |count: &&Quantity| count.at.end == q.at.start && count.unit.is_dose();
        let packs = sentence.quantities.iter().find(ends_here).is_some_and(|count| count.value != Span::of(1));
        let glosses = |first: &&Quantity| {
            sentence.brackets[first.at.start] != sentence.brackets[q.at.start]
                && first.basis.body.is_some()
                && q.basis.body.is_none()
        };
        matches!(q.bound, Bound::Below | Bound::Above | Bound::Minimum)
            || packs
            || clause.doses.first().is_some_and(glosses)
            || sentence.has(q.at.start.checked_sub(1), Cue::Pack)
            || sentence.has([q.at.end], Cue::Consequence)
            || sentence.has(sentence.lead_in(q.at.start, &[",", ":", ";"]).take(MENTION_REACH), Cue::Mention)
    }

    fn is_step(&self, dose: &Quantity) -> bool {
        let passed = ["lieu", "khoang", "moi", "lan", "ngay", "tuan", "tu"];
        let word = (0..dose.at.start).rfind(|at| !self.sentence.tokens[*at].is_any(&passed));
        word.is_some_and(|at| {
            self.sentence.cue(at) == Some(Cue::Step) || self.sentence.tokens[at].is_any(&["tang", "them"])
        })
    }
}

pub(super) fn amount(q: &Quantity, over: Over) -> Amount {
    let body = q.basis.body.filter(|_| q.unit != Unit::Times);
    Amount { value: q.value, unit: q.unit, body, over }
}

fn who_of(scope: &Scope) -> Scope {
    Scope { routes: Vec::new(), indications: Vec::new(), as_adult: false, ..scope.clone() }
}
