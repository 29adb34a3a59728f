//! One turn's budget of time and calls, and the record of how it was spent.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{Models, Role, Task, Vote, output};
use crate::ports::{ModelError, Prompt, Trace};
use crate::reply::{Reason, Stage, Usage};

const MOST_CALLS: u32 = 8;
/// The pause before each further try of a call that was throttled or lost.
const BACKOFF: [Duration; 2] = [Duration::from_millis(200), Duration::from_millis(600)];
/// A call may take this long, or half of the time left if that is more, so that a hung one leaves time for another.
const PATIENCE: Duration = Duration::from_secs(20);

pub struct Session<'a> {
    models: &'a Models,
    deadline: Instant,
    on_stage: &'a (dyn Fn(Stage) + Send + Sync),
    spent: Mutex<Spent>,
}

#[derive(Default)]
struct Spent {
    usage: Usage,
    trace: Trace,
    slowest_call: Duration,
}

impl<'a> Session<'a> {
    pub fn new(models: &'a Models, deadline: Instant, on_stage: &'a (dyn Fn(Stage) + Send + Sync)) -> Self {
        Self { models, deadline, on_stage, spent: Mutex::default() }
    }

    /// Calls and tokens. The elapsed time is the whole turn's, so the agent adds it.
    pub fn usage(&self) -> Usage {
        self.spent().usage
    }

    /// Rejections, repairs and faults. Stages are timed by whoever hears them.
    pub fn trace(&self) -> Trace {
        self.spent().trace.clone()
    }

    pub fn vote(&self) -> Vote {
        self.models.vote
    }

    pub fn enter(&self, stage: Stage) {
        self.spent().trace.repairs += u32::from(stage == Stage::Repairing);
        (self.on_stage)(stage);
    }

    pub fn reject(&self, reason: Reason) {
        self.spent().trace.rejected_generations.push(reason);
    }

    /// Whether `calls` more would fit, made in `rounds` that are each as slow as the slowest call so far.
    pub fn has_room_for(&self, calls: u32, rounds: u32) -> bool {
        let spent = self.spent();
        spent.usage.model_calls + calls <= MOST_CALLS && spent.slowest_call * rounds < self.time_left()
    }

    /// Sends `data` as JSON, so that no text in it can pass for an instruction's frame, and reads the reply.
    ///
    /// Every try is charged. A transient fault is tried twice more, and unusable output once more.
    pub async fn ask<T: DeserializeOwned>(&self, task: &Task, data: &(impl Serialize + Sync)) -> Result<T, Reason> {
        let user = serde_json::to_string(data).map_err(|_| Reason::MalformedOutput)?;
        let mut prompt = task.prompt(user, Duration::ZERO);
        let mut pauses = BACKOFF.iter();
        let mut was_malformed = false;
        loop {
            prompt.timeout = self.charge()?;
            let error = match self.attempt(task.role, &prompt).await {
                Ok(value) => return Ok(value),
                Err(error) => error,
            };
            self.spent().trace.faults.push(format!("{}: {error}", task.name));
            match (error, pauses.next()) {
                (ModelError::Malformed(_), _) if was_malformed => return Err(Reason::MalformedOutput),
                (ModelError::Malformed(_), _) => was_malformed = true,
                (ModelError::Transient(_), pause) if pause.unwrap_or(&Duration::ZERO) >= &self.time_left() => {
                    return Err(Reason::RequestBudgetExhausted);
                }
                (ModelError::Transient(_), Some(pause)) => tokio::time::sleep(jittered(*pause)).await,
                (ModelError::Transient(_) | ModelError::Refused(_), _) => return Err(Reason::ProviderUnavailable),
            }
        }
    }

    /// Takes one call from the budget, and returns the time that it may take.
    fn charge(&self) -> Result<Duration, Reason> {
        let left = self.time_left();
        let mut spent = self.spent();
        if left.is_zero() || spent.usage.model_calls >= MOST_CALLS {
            return Err(Reason::RequestBudgetExhausted);
        }
        spent.usage.model_calls += 1;
        Ok(left.min(PATIENCE.max(left / 2)))
    }

    async fn attempt<T: DeserializeOwned>(&self, role: Role, prompt: &Prompt) -> Result<T, ModelError> {
        let model = self.models.of(role);
        let started = Instant::now();
        let timed_out = |_| ModelError::Transient(format!("no reply in {} ms", prompt.timeout.as_millis()));
        let completion = tokio::time::timeout(prompt.timeout, model.complete(prompt)).await.map_err(timed_out)??;
        let mut spent = self.spent();
        spent.slowest_call = spent.slowest_call.max(started.elapsed());
        spent.usage.input_tokens = spent.usage.input_tokens.saturating_add(completion.input_tokens);
        spent.usage.output_tokens = spent.usage.output_tokens.saturating_add(completion.output_tokens);
        output::parse(&completion.text).map_err(ModelError::Malformed)
    }

    fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    fn spent(&self) -> MutexGuard<'_, Spent> {
        self.spent.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// From half of `pause` to all of it, so that turns throttled together do not come back together.
fn jittered(pause: Duration) -> Duration {
    pause / 2 + pause / 2 * (getrandom::u32().unwrap_or(0) % 100) / 100
}
