//! JSON logs, and metrics in CloudWatch's Embedded Metric Format.

use std::io::Write;
use std::time::SystemTime;

use duocthu_core::ports::{Metrics, TurnRecord};
use duocthu_core::reply::{NoticeCode, Reason};
use duocthu_core::request::Fact;
use serde_json::{Map, Value, json};
use tracing::Level;
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::fmt::format::debug_fn;
use tracing_subscriber::prelude::*;
use tracing_subscriber::{Layer, Registry};

/// Writes one JSON line an event to standard error.
pub fn log_to_stderr() {
    install(tracing_subscriber::fmt::layer().json().flatten_event(true).with_writer(std::io::stderr), Level::INFO);
}

/// Writes the cause of each fault to standard error, as a plain line. A reply says only that something failed.
pub fn faults_to_stderr() {
    let cause = debug_fn(|line, field, value| match field.name() {
        "cause" => write!(line, "duocthu: {}", format!("{value:?}").replace(char::is_control, " ")),
        _ => Ok(()),
    });
    let lines = tracing_subscriber::fmt::layer().without_time().with_level(false).with_target(false);
    let lines = lines.fmt_fields(cause).with_writer(std::io::stderr);
    install(lines.with_filter(filter_fn(|event| event.fields().field("cause").is_some())), Level::WARN);
}

fn install(lines: impl Layer<Registry> + Send + Sync, level: Level) {
    // The SDKs and the Lambda runtime log whole requests below this level.
    let ours = Targets::new().with_default(Level::ERROR).with_target("duocthu", level);
    // A second call finds the first one's subscriber in place, which is as good.
    let _ = tracing_subscriber::registry().with(lines).with(ours).try_init();
}

/// Logs each turn, and counts it too if it has a namespace.
pub struct Telemetry {
    pub namespace: Option<Namespace>,
    pub log_questions: bool,
}

impl Metrics for Telemetry {
    fn record(&self, turn: &TurnRecord<'_>) {
        let TurnRecord { question, reply, trace } = turn;
        for cause in &trace.faults {
            tracing::warn!(%cause, "fault");
        }
        tracing::info!(
            decision = reply.decision.key(),
            reason = reply.reason.key(),
            turn_type = reply.turn_type.key(),
            model_calls = reply.usage.model_calls,
            input_tokens = reply.usage.input_tokens,
            output_tokens = reply.usage.output_tokens,
            elapsed_ms = reply.usage.elapsed_ms,
            question = self.log_questions.then_some(*question),
            patient = self.log_questions.then(|| json!(reply.context).to_string()),
            "turn"
        );
        if let Some(namespace) = &self.namespace {
            namespace.turn(turn).iter().for_each(emit);
        }
    }
}

#[derive(Debug, Clone)]
pub struct Namespace(pub String);

/// A metric's name, unit and value.
pub type Measure = (String, &'static str, f64);

pub fn count(name: &str, value: impl Into<f64>) -> Measure {
    (name.into(), "Count", value.into())
}

impl Namespace {
    pub fn from_env() -> Self {
        let name = std::env::var("DUOCTHU_METRICS_NAMESPACE").ok().filter(|name| !name.is_empty());
        Self(name.unwrap_or_else(|| "duocthu".into()))
    }

    pub fn line(&self, dimensions: &[(&str, &str)], measures: &[Measure]) -> Value {
        let names: Vec<_> = dimensions.iter().map(|(name, _)| name).collect();
        let metrics: Vec<_> = measures.iter().map(|(name, unit, _)| json!({"Name": name, "Unit": unit})).collect();
        let directive = json!({"Namespace": self.0, "Dimensions": [names], "Metrics": metrics});
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64;
        let mut line = Map::from_iter([("_aws".into(), json!({"Timestamp": now, "CloudWatchMetrics": [directive]}))]);
        line.extend(dimensions.iter().map(|(name, value)| (name.to_string(), json!(value))));
        line.extend(measures.iter().map(|(name, _, value)| (name.clone(), json!(value))));
        line.into()
    }

    fn turn(&self, TurnRecord { reply, trace, .. }: &TurnRecord<'_>) -> Vec<Value> {
        let noticed = |code| reply.notices.iter().any(|notice| notice.code == code);
        let provider_fault = reply.reason.is_fault() && reply.reason != Reason::PackUnreadable;
        let mut totals = vec![
            count("Turns", 1),
            count("InheritedFollowUps", reply.context.inherited.contains(&Fact::Drug)),
            count("Refinements", trace.refinements),
            count("Repairs", trace.repairs),
            count("ModelCalls", reply.usage.model_calls),
            count("InputTokens", reply.usage.input_tokens as f64),
            count("OutputTokens", reply.usage.output_tokens as f64),
            count("ProviderFaults", provider_fault),
            count("PackFaults", reply.reason == Reason::PackUnreadable),
            count("StoreFaults", noticed(NoticeCode::MemoryUnavailable)),
            count("SearchFaults", noticed(NoticeCode::SemanticSearchUnavailable)),
            count("CappedTurns", noticed(NoticeCode::ModelCapReached)),
        ];
        // CloudWatch bills a metric for each hour in which it gets a value, even a zero.
        totals.retain(|(_, _, value)| *value > 0.0);
        totals.push(("TurnTime".into(), "Milliseconds", reply.usage.elapsed_ms as f64));
        for (stage, time) in &trace.stages {
            let (name, millis) = (format!("{stage:?}Time"), time.as_secs_f64() * 1000.0);
            match totals.iter_mut().find(|(other, ..)| *other == name) {
                Some((.., total)) => *total += millis,
                None => totals.push((name, "Milliseconds", millis)),
            }
        }
        let outcome = [("Decision", reply.decision.key()), ("Reason", reply.reason.key())];
        let rejected = |reason: &Reason| self.line(&[("Reason", reason.key())], &[count("RejectedGenerations", 1)]);
        let mut lines = vec![self.line(&[], &totals), self.line(&outcome, &[count("Turns", 1)])];
        lines.extend(trace.rejected_generations.iter().map(rejected));
        lines
    }
}

/// One write, so that no log line can land inside it.
pub fn emit(line: &Value) {
    if let Err(error) = std::io::stdout().lock().write_all(format!("{line}\n").as_bytes()) {
        tracing::warn!(%error, "cannot write a metric");
    }
}
