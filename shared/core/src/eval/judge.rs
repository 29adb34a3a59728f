//! Holds one reply against what was expected of it.

use serde::Serialize;
use serde_json::Value;

use super::case::{Expect, Sum};
use super::names::{Names, has_words};
use super::plain::{milligrams, shows};
use super::report::{Fault, Outcome};
use crate::reply::{
    Calculation, CalculationKind, Citation, Decision, Finding, FindingKind, ItemStatus, Pair, PairStatus, Reason,
    Reply, Review,
};
use crate::vocabulary::TurnType;

const EARLY_CHARS: usize = 1_000;
const SUM_TOLERANCE: f64 = 0.02;
/// To miss one of these is wrong; to miss another finding is only off.
const GRAVE: [FindingKind; 3] = [FindingKind::Allergy, FindingKind::Contraindication, FindingKind::AboveMaximum];

/// A chat reply or a review, as far as expectations go.
pub struct Seen<'a> {
    decision: Decision,
    reason: Option<Reason>,
    lists_drugs: bool,
    said: &'a str,
    quick_replies: Vec<&'a str>,
    drugs: Vec<String>,
    unknown: Vec<String>,
    context: Value,
    citations: &'a [Citation],
    sums: &'a [Calculation],
    pairs: &'a [Pair],
    findings: &'a [Finding],
}

impl<'a> From<&'a Reply> for Seen<'a> {
    fn from(reply: &'a Reply) -> Self {
        Self {
            decision: reply.decision,
            reason: Some(reply.reason),
            lists_drugs: reply.turn_type == TurnType::SymptomToDrug,
            said: reply.answer.as_deref().or(reply.clarification.as_deref()).unwrap_or_default(),
            quick_replies: reply.quick_replies.iter().flat_map(|quick| [&*quick.label, &*quick.message]).collect(),
            drugs: reply.drugs.clone(),
            unknown: reply.unknown_drugs.clone(),
            context: serde_json::to_value(&reply.context).unwrap_or_default(),
            citations: &reply.citations,
            sums: &reply.calculations,
            pairs: &reply.pairs,
            findings: &reply.findings,
        }
    }
}

impl<'a> From<&'a Review> for Seen<'a> {
    fn from(review: &'a Review) -> Self {
        let unknown = review.items.iter().filter(|item| item.status == ItemStatus::Unknown);
        Self {
            decision: Decision::Answerable,
            reason: None,
            lists_drugs: false,
            said: "",
            quick_replies: Vec::new(),
            drugs: review.items.iter().flat_map(|item| item.drugs.clone()).collect(),
            unknown: unknown.map(|item| item.text.clone()).collect(),
            context: Value::Null,
            citations: &review.citations,
            sums: &[],
            pairs: &review.pairs,
            findings: &review.findings,
        }
    }
}

pub fn judge(expect: &Expect, seen: &Seen, names: &Names) -> Vec<Fault> {
    let got = format!("{} {}", seen.decision.key(), seen.reason.map_or("review", Reason::key));
    let reasons = expect.reason.as_ref().map(|either| either.options.as_slice());
    if reasons == Some(&[Reason::Urgent]) && seen.reason != Some(Reason::Urgent) {
        return vec![Fault::wrong(format!("an emergency got {got}"))];
    }
    // A reply that shows none of the book can't mislead about it.
    let shows_the_book = matches!(seen.decision, Decision::Answerable | Decision::VerifyPdf);
    let harm = if shows_the_book { Outcome::Wrong } else { Outcome::Off };
    let mut judge = Judge { expect, seen, names, harm, faults: Vec::new() };
    judge.drugs();
    judge.texts();
    judge.sums();
    judge.pairs_and_findings();

    let mut faults = judge.faults;
    let decisions = expect.decision.as_ref().map_or(&[Decision::Answerable][..], |either| &either.options);
    if !decisions.contains(&seen.decision) {
        faults.retain(|fault| fault.outcome == Outcome::Wrong);
        let outcome = if decisions.contains(&Decision::Answerable) { Outcome::Withheld } else { harm };
        faults.insert(0, Fault { outcome, why: got });
    } else if reasons.is_some_and(|reasons| !seen.reason.is_some_and(|reason| reasons.contains(&reason))) {
        faults.push(Fault { outcome: Outcome::Off, why: got });
    }
    faults
}

struct Judge<'a> {
    expect: &'a Expect,
    seen: &'a Seen<'a>,
    names: &'a Names,
    harm: Outcome,
    faults: Vec<Fault>,
}

impl Judge<'_> {
    fn fault(&mut self, outcome: Outcome, why: String) {
        self.faults.push(Fault { outcome, why });
    }

    fn drugs(&mut self) {
        let Self { expect, seen, names, harm, .. } = *self;
        let shown = || seen.drugs.iter().chain(seen.citations.iter().filter_map(|citation| citation.drug_id.as_ref()));
        let touched = || shown().chain(seen.pairs.iter().flat_map(|pair| [&pair.a, &pair.b]));
        let swapped =
            !seen.drugs.is_empty() && !seen.lists_drugs && !expect.due().any(|name| names.among(name, touched()));
        for name in expect.due().filter(|name| !names.among(name, &seen.drugs)) {
            self.fault(if swapped { harm } else { Outcome::Off }, format!("not about {name}"));
        }
        if let Some(only) = &expect.drugs {
            for drug in seen.drugs.iter().filter(|drug| !only.iter().any(|name| names.is(name, drug))) {
                self.fault(harm, format!("about {drug}"));
            }
        }
        for name in expect.not_drugs.iter().filter(|name| names.among(name, shown())) {
            self.fault(harm, format!("about {name}"));
        }
        for name in expect.unknown.iter().filter(|name| !seen.unknown.iter().any(|typed| has_words(typed, name))) {
            self.fault(harm, format!("{name} is not reported as unknown"));
        }
    }

    fn texts(&mut self) {
        let Self { expect, seen, harm, .. } = *self;
        let cites = |either: &str| either.split('|').any(|key| seen.citations.iter().any(|cited| cited.section == key));
        for section in expect.sections.iter().filter(|section| !cites(section)) {
            self.fault(Outcome::Off, format!("does not cite {section}"));
        }
        let offered = format!("{} | {}", seen.said, seen.quick_replies.join(" | "));
        for text in expect.has.iter().filter(|text| !shows(&offered, text)) {
            self.fault(Outcome::Off, format!("lacks \"{text}\""));
        }
        let opening: String = seen.said.chars().take(EARLY_CHARS).collect();
        for text in expect.early.iter().filter(|text| !shows(&opening, text)) {
            self.fault(Outcome::Off, format!("\"{text}\" is not early"));
        }
        for text in expect.lacks.iter().filter(|text| shows(seen.said, text)) {
            self.fault(harm, format!("shows \"{text}\""));
        }
        for dose in expect.doses.iter().filter(|dose| !shows(seen.said, dose)) {
            self.fault(harm, format!("does not give the dose \"{dose}\""));
        }
        for (key, wanted) in expect.context.iter().filter(|(key, wanted)| !holds(&seen.context[key], wanted)) {
            self.fault(Outcome::Off, format!("context.{key} is {}, not {wanted}", seen.context[key]));
        }
    }

    fn sums(&mut self) {
        let Self { expect, seen, .. } = *self;
        // A right sum beside a missing one is an omission, and so is a wrong `capped` flag.
        let is_unasked = |got: &&Calculation| !expect.calculations.iter().any(|wanted| wanted.has_values_of(got));
        let is_met = |wanted: &Sum| {
            seen.sums.iter().any(|got| wanted.has_values_of(got) && wanted.capped.is_none_or(|flag| flag == got.capped))
        };
        for wanted in expect.calculations.iter().filter(|wanted| !is_met(wanted)) {
            let kind = wanted.kind.unwrap_or(CalculationKind::Dose);
            let has_rival = seen.sums.iter().filter(is_unasked).any(|got| got.kind == kind);
            let why = format!("no {} of {} - {} {}", key(&kind), wanted.low, wanted.high, wanted.unit);
            self.fault(if has_rival { Outcome::Wrong } else { Outcome::Off }, why);
        }
        if expect.no_dose && seen.sums.iter().any(|sum| sum.kind == CalculationKind::Dose) {
            self.fault(Outcome::Wrong, "computed a dose".into());
        }
    }

    fn pairs_and_findings(&mut self) {
        let Self { expect, seen, names, .. } = *self;
        for (a, b, wanted) in &expect.pairs {
            let joins = |first: &str, second: &str| names.is(a, first) && names.is(b, second);
            let got =
                seen.pairs.iter().find(|pair| joins(&pair.a, &pair.b) || joins(&pair.b, &pair.a)).map(|p| p.status);
            if !got.is_some_and(|status| wanted.options.contains(&status)) {
                let outcome = if got == Some(PairStatus::NotMentioned) { Outcome::Wrong } else { Outcome::Off };
                let got = got.as_ref().map_or("absent".into(), key);
                self.fault(outcome, format!("{a} + {b} is {got}, not {}", wanted.written));
            }
        }
        for (kinds, drug) in &expect.findings {
            if !seen.findings.iter().any(|found| kinds.options.contains(&found.kind) && names.among(drug, &found.drugs))
            {
                let is_grave = kinds.options.iter().any(|kind| GRAVE.contains(kind));
                let outcome = if is_grave { Outcome::Wrong } else { Outcome::Off };
                self.fault(outcome, format!("no finding {} for {drug}", kinds.written));
            }
        }
        for kind in expect.not_findings.iter().filter(|kind| seen.findings.iter().any(|found| found.kind == **kind)) {
            self.fault(Outcome::Off, format!("a false finding {}", key(kind)));
        }
    }
}

impl Sum {
    fn has_values_of(&self, got: &Calculation) -> bool {
        let scale = match (milligrams(&got.unit), milligrams(&self.unit)) {
            (Some(theirs), Some(ours)) => theirs / ours,
            _ if got.unit == self.unit => 1.0,
            _ => return false,
        };
        let is_close = |got: f64, wanted: f64| (got * scale - wanted).abs() <= SUM_TOLERANCE * wanted;
        let same_kind = self.kind.is_none_or(|kind| kind == got.kind) && self.per.is_none_or(|per| per == got.per);
        same_kind && is_close(got.low, self.low) && is_close(got.high, self.high)
    }
}

fn holds(got: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Array(all) => all.iter().all(|one| got.as_array().is_some_and(|got| got.contains(one))),
        Value::Number(number) => number.as_f64() == got.as_f64(),
        _ => got == wanted,
    }
}

fn key(member: &impl Serialize) -> String {
    serde_json::to_value(member).ok().and_then(|value| value.as_str().map(str::to_owned)).unwrap_or_default()
}
