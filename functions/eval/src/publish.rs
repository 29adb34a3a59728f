//! A finished run's metrics and reports.

use duocthu_adapters::aws::Expect;
use duocthu_adapters::telemetry::{Measure, count, emit};
use duocthu_core::eval::Report;
use lambda_runtime::Error;

use crate::progress::Progress;
use crate::run::{Evaluator, Status};

const LATEST: &str = "reports/latest";

impl Evaluator {
    pub async fn publish(&self, progress: &Progress) -> Result<Status, Error> {
        let last = self.bucket.get(&format!("{LATEST}.json")).await?.and_then(|object| {
            Report::read(&object.bytes).inspect_err(|error| tracing::warn!(%error, "no change is reported")).ok()
        });
        let report = Report::new(progress.about.clone(), progress.results.clone(), self.min_right, last.as_ref());
        // First, so that a wrong answer raises its alarm even if the bucket fails.
        emit(&self.namespace.line(&[], &measures(&report)));

        let dated = format!("reports/{}", report.about.started.replace(':', ""));
        let forms = [
            ("json", "application/json", serde_json::to_vec(&report)?),
            ("txt", "text/plain; charset=utf-8", format!("{report}\n").into_bytes()),
        ];
        for stem in [dated.as_str(), LATEST] {
            for (extension, content_type, body) in &forms {
                self.bucket.put(&format!("{stem}.{extension}"), content_type, body, Expect::Anything).await?;
            }
        }
        let Report { passed, failures, total, .. } = report;
        Ok(Status::Finished { passed, failures, total, report: format!("{dated}.json") })
    }
}

fn measures(report: &Report) -> Vec<Measure> {
    let total = &report.total;
    vec![
        count("EvalRuns", 1),
        count("EvalFailed", !report.passed),
        count("EvalRight", total.right),
        count("EvalOff", total.off),
        count("EvalWithheld", total.withheld),
        count("EvalWrong", total.wrong),
        count("EvalSkipped", total.skipped),
        count("EvalModelCalls", total.model_calls as f64),
        count("EvalTokens", (total.input_tokens + total.output_tokens) as f64),
        ("EvalTurnTime".into(), "Milliseconds", total.median_ms),
    ]
}
