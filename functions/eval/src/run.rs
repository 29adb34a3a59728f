//! One invocation: takes the run up where it stands, plays what fits, and finishes it or hands it on.

use std::time::{Duration, SystemTime};

use duocthu_adapters::aws::{Bucket, Signed};
use duocthu_adapters::golden::{self, GoldenSet};
use duocthu_adapters::telemetry::Namespace;
use duocthu_core::agent::Agent;
use duocthu_core::eval::{Case, CaseResult, Fault, Outcome, Tally, run_case};
use futures_util::future::join_all;
use lambda_runtime::{Context, Error, LambdaEvent};
use serde::{Deserialize, Serialize};

use crate::progress::{Progress, Slot};

const CASES_AT_ONCE: usize = 4;
/// Lambda stops a function that has invoked itself about 16 times. The next scheduled event then takes the run up.
const MOST_HOPS: u32 = 14;
/// For saving, publishing and handing on.
const RESERVE: Duration = Duration::from_secs(30);

pub struct Evaluator {
    pub agent: Agent,
    pub model: Option<String>,
    pub longest_turn: Duration,
    pub set: GoldenSet,
    pub min_right: f64,
    pub bucket: Bucket,
    pub aws: Signed,
    pub namespace: Namespace,
}

/// A scheduled event, which has an `id`; the function's own, which has a `hop`; or `{}`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trigger {
    id: Option<String>,
    hop: u32,
}

#[derive(Serialize)]
#[serde(tag = "status", rename_all = "snake_case")]
pub enum Status {
    Finished {
        passed: bool,
        failures: Vec<String>,
        total: Tally,
        report: String,
    },
    Unfinished {
        played: usize,
        of: usize,
        handed_on: bool,
    },
    /// Another invocation has the run.
    Busy,
    /// The event came twice.
    AlreadyFinished,
}

impl Evaluator {
    pub async fn invoke(&self, event: LambdaEvent<Option<Trigger>>) -> Result<Status, Error> {
        let (trigger, context) = (event.payload.unwrap_or_default(), event.context);
        let (mut slot, stored) = Slot::open(&self.bucket).await?;
        let mut progress = match self.take_up(stored, &trigger) {
            Ok(progress) => progress,
            Err(status) => return Ok(status),
        };
        progress.held_by.clone_from(&context.request_id);
        progress.held_until = context.deadline;
        if !slot.save(&progress).await? || !self.play(&mut progress, &mut slot, &context).await? {
            return Ok(Status::Busy);
        }

        let (played, of) = (progress.results.len(), self.set.cases.len());
        (progress.held_until, progress.finished) = (0, played >= of);
        let published = if progress.finished { Some(self.publish(&progress).await?) } else { None };
        slot.save(&progress).await?;
        let handed_on = !progress.finished && trigger.hop < MOST_HOPS;
        if handed_on {
            let next = serde_json::to_value(Trigger { id: None, hop: trigger.hop + 1 })?;
            self.aws.invoke_later(&context.env_config.function_name, &next).await?;
        }
        Ok(published.unwrap_or(Status::Unfinished { played, of, handed_on }))
    }

    fn take_up(&self, stored: Option<Progress>, trigger: &Trigger) -> Result<Progress, Status> {
        let about = golden::about(self.agent.formulary().source(), self.model.clone());
        let is_repeat = |old: &Progress| trigger.hop > 0 || (trigger.id.is_some() && trigger.id == old.trigger);
        let is_same_run = |old: &Progress| {
            (&old.set, &old.about.source, &old.about.target) == (&self.set.digest, &about.source, &about.target)
        };
        let mut progress = match stored {
            Some(old) if SystemTime::UNIX_EPOCH + Duration::from_millis(old.held_until) > SystemTime::now() => {
                return Err(Status::Busy);
            }
            Some(old) if old.finished && is_repeat(&old) => return Err(Status::AlreadyFinished),
            Some(old) if !old.finished && is_same_run(&old) => old,
            _ => Progress::new(&self.set.digest, about),
        };
        progress.trigger = trigger.id.clone().or(progress.trigger);
        Ok(progress)
    }

    /// Starts no case that might be cut short, so that none is paid for twice. False if the run was taken over.
    async fn play(&self, progress: &mut Progress, slot: &mut Slot<'_>, context: &Context) -> Result<bool, Error> {
        let left = || context.deadline().duration_since(SystemTime::now()).unwrap_or_default();
        let reserve = RESERVE.min(left() / 4);
        let rest = self.set.cases.get(progress.results.len()..).unwrap_or_default();
        for (number, batch) in rest.chunks(CASES_AT_ONCE).enumerate() {
            let longest = self.longest_turn * batch.iter().map(Case::most_turns).max().unwrap_or_default();
            // The first batch always starts, or a long case would hold the run up for ever.
            if number > 0 && left() < longest + reserve {
                break;
            }
            let time = left().saturating_sub(reserve / 2);
            progress.results.extend(join_all(batch.iter().map(|case| self.play_within(case, time))).await);
            if !slot.save(progress).await? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    async fn play_within(&self, case: &Case, time: Duration) -> CaseResult {
        tokio::time::timeout(time, run_case(case, &self.agent)).await.unwrap_or_else(|_| {
            let fault = Fault { outcome: Outcome::Off, why: "it takes longer than a whole invocation".into() };
            CaseResult { outcome: fault.outcome, faults: vec![fault], ..CaseResult::of(case) }
        })
    }
}
