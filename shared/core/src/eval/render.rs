//! A report as text to read.

use std::fmt::{self, Display, Formatter};

use super::report::{Change, Outcome, Report, Tally};

impl Display for Report {
    fn fmt(&self, out: &mut Formatter<'_>) -> fmt::Result {
        let Self { about, total, .. } = self;
        let target = about.target.as_deref().unwrap_or("no model");
        writeln!(out, "{}, pack {}, {target}, {}\n", about.source.edition, about.source.pack, about.started)?;

        let mut faulty: Vec<_> = self.cases.iter().filter(|case| case.outcome != Outcome::Right).collect();
        faulty.sort_by_key(|case| std::cmp::Reverse(case.outcome));
        for case in &faulty {
            let whys: Vec<_> = case.faults.iter().map(|fault| fault.why.as_str()).collect();
            writeln!(out, "{:8} {}: {}", format!("{:?}", case.outcome).to_lowercase(), case.id, whys.join("; "))?;
        }
        if !faulty.is_empty() {
            writeln!(out)?;
        }

        let width = self.topics.keys().map(|topic| topic.chars().count()).fold(5, usize::max);
        writeln!(out, "{:width$}  right  off  withheld  wrong  skipped  median ms   p95 ms  calls    tokens", "topic")?;
        for (topic, tally) in self.topics.iter().map(|(topic, tally)| (topic.as_str(), tally)).chain([("all", total)]) {
            let Tally { right, off, withheld, wrong, skipped, median_ms, p95_ms, model_calls, .. } = tally;
            write!(out, "{topic:width$}  {right:5}  {off:3}  {withheld:8}  {wrong:5}  {skipped:7}")?;
            let tokens = tally.input_tokens + tally.output_tokens;
            writeln!(out, "  {median_ms:9.1}  {p95_ms:7.1}  {model_calls:5}  {tokens:8}")?;
        }
        if let Some(change) = &self.change {
            write_change(out, change, total)?;
        }
        let Tally { cases, right, off, withheld, wrong, skipped, .. } = total;
        writeln!(out, "\nof {cases}: {right} right, {off} off, {withheld} withheld, {wrong} wrong, {skipped} skipped")?;
        if self.passed { write!(out, "PASSED") } else { write!(out, "FAILED: {}", self.failures.join("; ")) }
    }
}

fn write_change(out: &mut Formatter<'_>, change: &Change, now: &Tally) -> fmt::Result {
    let counts = |tally: &Tally| {
        let outcomes = [tally.right, tally.off, tally.withheld, tally.wrong].map(f64::from);
        let cost = [tally.median_ms, tally.model_calls as f64, (tally.input_tokens + tally.output_tokens) as f64];
        outcomes.into_iter().chain(cost.map(f64::round))
    };
    let names = ["right", "off", "withheld", "wrong", "median ms", "calls", "tokens"];
    let steps = counts(now).zip(counts(&change.before)).zip(names);
    let steps: Vec<_> = steps.map(|((now, before), name)| format!("{name} {:+}", now - before)).collect();
    writeln!(out, "\nsince {}: {}", change.since.started, steps.join(", "))?;
    for (way, ids) in [("worse", &change.worse), ("better", &change.better)] {
        if !ids.is_empty() {
            writeln!(out, "{way}: {}", ids.join(", "))?;
        }
    }
    Ok(())
}
