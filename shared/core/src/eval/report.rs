//! The scores of one run, as they are stored.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::case::Case;
use crate::reply::Source;

const FORMAT: u32 = 1;

/// From best to worst.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Skipped,
    #[default]
    Right,
    /// It did no harm, but missed something.
    Off,
    /// It asked or abstained where an answer was due.
    Withheld,
    Wrong,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub outcome: Outcome,
    pub why: String,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub topic: String,
    pub outcome: Outcome,
    pub faults: Vec<Fault>,
    /// The text of the faulty reply, which a model might never give again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reply: Option<String>,
    pub turn_micros: Vec<u64>,
    pub model_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u32,
    pub right: u32,
    pub off: u32,
    pub withheld: u32,
    pub wrong: u32,
    pub skipped: u32,
    pub turns: u32,
    pub median_ms: f64,
    pub p95_ms: f64,
    pub model_calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
}

/// What was tested, and when.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct About {
    /// In RFC 3339.
    pub started: String,
    pub source: Source,
    /// The model in process, or the address of a deployment.
    pub target: Option<String>,
}

/// Since the run before.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub since: About,
    pub before: Tally,
    /// Among the cases that both runs played.
    pub worse: Vec<String>,
    pub better: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Report {
    format: u32,
    #[serde(flatten)]
    pub about: About,
    pub passed: bool,
    /// Why it did not pass.
    pub failures: Vec<String>,
    pub total: Tally,
    pub topics: BTreeMap<String, Tally>,
    pub change: Option<Change>,
    pub cases: Vec<CaseResult>,
}

#[derive(Debug, thiserror::Error)]
pub enum ReportError {
    #[error("this is not a report of `duocthu eval`: {0}")]
    Foreign(serde_json::Error),
    #[error("the report has format {0}, and this release reads format {FORMAT}; update duocthu")]
    Newer(u32),
}

impl Fault {
    pub(super) fn wrong(why: String) -> Self {
        Self { outcome: Outcome::Wrong, why }
    }

    pub(super) fn skipped(why: String) -> Self {
        Self { outcome: Outcome::Skipped, why }
    }
}

impl CaseResult {
    pub fn of(case: &Case) -> Self {
        Self { id: case.id.clone(), topic: case.topic.clone(), ..Self::default() }
    }
}

impl Tally {
    fn of(results: &[&CaseResult]) -> Self {
        let count = |outcome| results.iter().filter(|result| result.outcome == outcome).count() as u32;
        let mut times: Vec<u64> = results.iter().flat_map(|result| result.turn_micros.iter().copied()).collect();
        times.sort_unstable();
        let rank = |percent: usize| (times.len() * percent).div_ceil(100).saturating_sub(1);
        let millis = |percent| times.get(rank(percent)).map_or(0.0, |&micros| micros as f64 / 1000.0);
        Self {
            cases: results.len() as u32,
            right: count(Outcome::Right),
            off: count(Outcome::Off),
            withheld: count(Outcome::Withheld),
            wrong: count(Outcome::Wrong),
            skipped: count(Outcome::Skipped),
            turns: times.len() as u32,
            median_ms: millis(50),
            p95_ms: millis(95),
            model_calls: results.iter().map(|result| result.model_calls).sum(),
            input_tokens: results.iter().map(|result| result.input_tokens).sum(),
            output_tokens: results.iter().map(|result| result.output_tokens).sum(),
        }
    }

    fn failures(&self, min_right: f64) -> Vec<String> {
        let (played, least) = (self.cases.saturating_sub(self.skipped), min_right * 100.0);
        let checks = [
            (self.cases == 0, "there are no cases".to_owned()),
            (self.wrong > 0, format!("{} wrong", self.wrong)),
            (self.skipped * 2 > self.cases, format!("over half skipped ({} of {})", self.skipped, self.cases)),
            (
                played > 0 && f64::from(self.right) / f64::from(played) < min_right,
                format!("{} of {played} right, under {least:.0}%", self.right),
            ),
        ];
        checks.into_iter().filter_map(|(failed, why)| failed.then_some(why)).collect()
    }
}

impl Report {
    /// It passes with none wrong, at most half skipped, and the share `min_right` of the rest right.
    pub fn new(about: About, cases: Vec<CaseResult>, min_right: f64, last: Option<&Report>) -> Self {
        let mut topics = BTreeMap::<&String, Vec<_>>::new();
        for result in &cases {
            topics.entry(&result.topic).or_default().push(result);
        }
        let topics = topics.into_iter().map(|(topic, results)| (topic.clone(), Tally::of(&results))).collect();
        let total = Tally::of(&cases.iter().collect::<Vec<_>>());
        let (failures, change) = (total.failures(min_right), last.map(|last| last.change_to(&cases)));
        Self { format: FORMAT, about, passed: failures.is_empty(), failures, total, topics, change, cases }
    }

    pub fn read(json: &[u8]) -> Result<Self, ReportError> {
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        match serde_json::from_slice::<Versioned>(json).map_err(ReportError::Foreign)?.format {
            ..=FORMAT => serde_json::from_slice(json).map_err(ReportError::Foreign),
            newer => Err(ReportError::Newer(newer)),
        }
    }

    fn change_to(&self, now: &[CaseResult]) -> Change {
        let was_played = |result: &&CaseResult| result.outcome != Outcome::Skipped;
        let before: BTreeMap<_, _> = self.cases.iter().filter(was_played).map(|old| (&old.id, old.outcome)).collect();
        let moved = |way| {
            let has_moved = |new: &&CaseResult| before.get(&new.id).is_some_and(|old| new.outcome.cmp(old) == way);
            now.iter().filter(was_played).filter(has_moved).map(|result| result.id.clone()).collect()
        };
        let (worse, better) = (moved(std::cmp::Ordering::Greater), moved(std::cmp::Ordering::Less));
        Change { since: self.about.clone(), before: self.total.clone(), worse, better }
    }
}

#[cfg(test)]
mod tests {
    use super::Outcome::*;
    use super::*;

    fn report(outcomes: &[Outcome], min_right: f64, last: Option<&Report>) -> Report {
        let result = |(n, &outcome): (usize, _)| CaseResult { id: n.to_string(), outcome, ..CaseResult::default() };
        Report::new(About::default(), outcomes.iter().enumerate().map(result).collect(), min_right, last)
    }

    #[test]
    fn one_wrong_too_few_right_or_over_half_skipped_fails_a_run() {
        assert!(report(&[Right, Off, Skipped, Skipped], 0.5, None).passed);
        assert_eq!(report(&[Right, Right, Wrong], 0.5, None).failures, ["1 wrong"]);
        assert_eq!(report(&[Right, Withheld], 0.9, None).failures, ["1 of 2 right, under 90%"]);
        assert_eq!(report(&[Right, Skipped, Skipped], 1.0, None).failures, ["over half skipped (2 of 3)"]);
        assert!(!report(&[], 0.0, None).passed);
    }

    #[test]
    fn a_change_counts_only_cases_that_both_runs_played() {
        let last = report(&[Right, Wrong, Skipped, Off], 1.0, None);
        let change = report(&[Off, Right, Wrong, Skipped, Wrong], 1.0, Some(&last)).change.unwrap();
        assert_eq!((change.worse, change.better), (vec!["0".to_owned()], vec!["1".to_owned()]));
    }

    #[test]
    fn a_report_of_format_1_still_opens_and_a_newer_one_is_refused() {
        let stored = include_str!("report-1.json");
        let report = Report::read(stored.as_bytes()).unwrap();
        assert_eq!((report.total.wrong, report.cases[1].outcome), (1, Wrong));
        assert!(report.to_string().contains("wrong    dose-2: turn 1: does not give the dose"), "{report}");
        let newer = stored.replace("\"format\": 1", "\"format\": 2");
        assert!(matches!(Report::read(newer.as_bytes()), Err(ReportError::Newer(2))));
    }

    #[test]
    fn a_foreign_file_gives_its_cause_once() {
        let error = Report::read(b"{}").err().unwrap();
        assert!(error.to_string().contains("missing field") && std::error::Error::source(&error).is_none());
    }
}
