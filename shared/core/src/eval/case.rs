//! A golden set: JSON Lines, one case a line.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::records::{RecordError, read_records};
use crate::reply::{CalculationKind, Context, Decision, FindingKind, OFFICIAL_LIST_SECTION, PairStatus, Per, Reason};
use crate::request::{ChatRequest, ReviewRequest};
use crate::vocabulary::Section;

#[derive(Debug, Clone)]
pub struct Case {
    pub id: String,
    pub topic: String,
    /// Drugs that the pack must have, beyond those that the expectations name.
    pub(super) needs: Vec<String>,
    pub(super) task: Task,
}

#[derive(Debug, Clone)]
pub(super) enum Task {
    Dialogue(Vec<Turn>),
    Review(ReviewRequest, Box<Expect>),
    Statement,
}

#[derive(Deserialize)]
struct Line {
    id: String,
    topic: Option<String>,
    #[serde(default)]
    needs: Vec<String>,
    turns: Option<Vec<Turn>>,
    review: Option<ReviewRequest>,
    expect: Option<Expect>,
    claim: Option<String>,
}

#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Turn {
    pub say: String,
    pub if_asked: Option<String>,
    pub expect: Option<Expect>,
}

/// A misspelt key is refused, or its case would pass without checking anything.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Expect {
    pub decision: Option<Either<Decision>>,
    pub reason: Option<Either<Reason>>,
    pub drugs: Option<Vec<String>>,
    pub with_drugs: Vec<String>,
    pub not_drugs: Vec<String>,
    pub unknown: Vec<String>,
    pub sections: Vec<String>,
    pub has: Vec<String>,
    pub early: Vec<String>,
    pub lacks: Vec<String>,
    /// Like `has`, but an answer without one is wrong: it gives another dose, or none.
    pub doses: Vec<String>,
    pub context: BTreeMap<String, Value>,
    pub calculations: Vec<Sum>,
    pub no_dose: bool,
    pub pairs: Vec<(String, String, Either<PairStatus>)>,
    pub findings: Vec<(Either<FindingKind>, String)>,
    pub not_findings: Vec<FindingKind>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sum {
    pub kind: Option<CalculationKind>,
    pub low: f64,
    pub high: f64,
    pub unit: String,
    /// `"per": null` asks for none, and no key asks for nothing.
    #[serde(default, deserialize_with = "present")]
    pub per: Option<Option<Per>>,
    pub capped: Option<bool>,
}

fn present<'de, D: serde::Deserializer<'de>>(value: D) -> Result<Option<Option<Per>>, D::Error> {
    Option::deserialize(value).map(Some)
}

/// Keys written as `a|b`.
#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(try_from = "String", bound = "T: DeserializeOwned")]
pub(super) struct Either<T> {
    pub written: String,
    pub options: Vec<T>,
}

impl<T: DeserializeOwned> TryFrom<String> for Either<T> {
    type Error = serde_json::Error;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        let options = written.split('|').map(|key| serde_json::from_value(key.trim().into()));
        Ok(Self { options: options.collect::<Result<_, _>>()?, written })
    }
}

pub fn read_cases(text: &str) -> Result<Vec<Case>, RecordError> {
    read_records(text, case_of)
}

fn case_of(value: Value) -> Result<Case, String> {
    if !value.is_object() {
        return Err("write one JSON object for each case".into());
    }
    let line: Line = serde_json::from_value(value).map_err(|error| error.to_string())?;
    let task = match (line.turns, line.review, line.expect, line.claim) {
        (Some(turns), None, None, None) if !turns.is_empty() => Task::Dialogue(turns),
        (None, Some(review), Some(expect), None) => Task::Review(review, Box::new(expect)),
        (None, None, None, Some(_)) => Task::Statement,
        _ => return Err("a case needs `turns`, each with its own `expect`, or else `review` and `expect`".into()),
    };
    let topic = line.topic.unwrap_or_else(|| line.id.split(['-', '_']).next().unwrap_or_default().into());
    let case = Case { id: line.id, topic, needs: line.needs, task };
    case.validate().map(|()| case)
}

impl Case {
    /// The most chat turns that it can take.
    pub fn most_turns(&self) -> u32 {
        match &self.task {
            Task::Dialogue(turns) => turns.iter().map(|turn| 1 + u32::from(turn.if_asked.is_some())).sum(),
            Task::Review(..) | Task::Statement => 0,
        }
    }

    pub(super) fn expectations(&self) -> Vec<&Expect> {
        match &self.task {
            Task::Dialogue(turns) => turns.iter().filter_map(|turn| turn.expect.as_ref()).collect(),
            Task::Review(_, expect) => vec![expect],
            Task::Statement => Vec::new(),
        }
    }

    fn validate(&self) -> Result<(), String> {
        if self.id.trim().is_empty() {
            return Err("`id` is empty".into());
        }
        let sendable = match &self.task {
            Task::Dialogue(turns) => {
                let mut messages = turns.iter().flat_map(|turn| std::iter::once(&turn.say).chain(&turn.if_asked));
                messages.try_for_each(|message| ChatRequest::new(message).validate())
            }
            Task::Review(request, _) => request.validate(),
            Task::Statement => Ok(()),
        };
        sendable.map_err(|error| error.to_string())?;
        if self.expectations().is_empty() && !matches!(self.task, Task::Statement) {
            return Err("no turn has an `expect`, so the case checks nothing".into());
        }
        self.expectations().into_iter().try_for_each(Expect::validate)
    }
}

impl Expect {
    /// The drugs that the reply must be about.
    pub fn due(&self) -> impl Iterator<Item = &String> {
        self.drugs.iter().flatten().chain(&self.with_drugs)
    }

    fn validate(&self) -> Result<(), String> {
        if *self == Self::default() {
            return Err(r#"`expect` is empty; to ask only for an answer, write {"decision": "answerable"}"#.into());
        }
        let is_section = |key: &&str| Section::from_key(key).is_some() || *key == OFFICIAL_LIST_SECTION;
        if let Some(key) = self.sections.iter().flat_map(|either| either.split('|')).find(|key| !is_section(key)) {
            return Err(format!("`{key}` is no section's key"));
        }
        let facts = serde_json::to_value(Context::default()).unwrap_or_default();
        if let Some(key) = self.context.keys().find(|key| facts.get(key).is_none()) {
            return Err(format!("`{key}` is no part of a reply's context"));
        }
        let mut texts = [&self.has, &self.early, &self.lacks, &self.doses].into_iter().flatten();
        if texts.any(String::is_empty) {
            return Err("a text to look for is empty".into());
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GOOD: &str = r#"{"id": "name-1", "turns": [{"say": "chào", "expect": {"reason": "smalltalk|urgent"}}]}"#;

    #[test]
    fn marks_blank_lines_and_formatting_change_nothing() {
        let spread = GOOD.replace(", ", ",\r\n  ");
        let cases = read_cases(&format!("\u{feff}{GOOD}\r\n\r\n\u{feff}{spread}\r\n")).unwrap();
        assert_eq!(cases.iter().map(|case| case.topic.as_str()).collect::<Vec<_>>(), ["name", "name"]);
        assert_eq!(read_cases(&format!("[{GOOD},\n{spread}]")).unwrap().len(), 2);
    }

    #[test]
    fn a_case_that_would_check_nothing_is_refused_with_its_line() {
        for (from, to, named) in [
            ("reason", "raeson", "raeson"),
            ("urgent", "urgnet", "urgnet"),
            ("expect", "expects", "expects"),
            ("\"reason\": \"smalltalk|urgent\"", "\"sections\": [\"lieu\"]", "lieu"),
            ("\"reason\": \"smalltalk|urgent\"", "\"context\": {\"weight\": 3}", "weight"),
            ("\"reason\": \"smalltalk|urgent\"", "", "`expect` is empty"),
            ("\"reason\": \"smalltalk|urgent\"", "\"has\": []", "`expect` is empty"),
            ("{\"reason\": \"smalltalk|urgent\"}", "null", "checks nothing"),
            ("chào", " ", "empty"),
            ("}]}", "}]", "not JSON"),
        ] {
            let error = read_cases(&format!("{GOOD}\n\n{}\n", GOOD.replace(from, to))).unwrap_err();
            assert!(error.line == 3 && error.problem.contains(named), "{error}");
        }
    }
}
