//! Plays one case.

use std::time::Instant;

use super::case::{Case, Task, Turn};
use super::judge::judge;
use super::names::Names;
use super::report::{CaseResult, Fault, Outcome};
use super::sources::Cited;
use super::subject::{Subject, SubjectError};
use crate::reply::{Decision, Reply};
use crate::request::ChatRequest;

/// Never fails: a subject that can't be reached makes the case `off`.
pub async fn run_case(case: &Case, subject: &dyn Subject) -> CaseResult {
    let mut player = Player { subject, result: CaseResult::of(case), typed: Vec::new(), conversation_id: None };
    if let Err(error) = player.play(case).await {
        player.result.faults.push(Fault { outcome: Outcome::Off, why: format!("no usable reply: {error}") });
    }
    let mut result = player.result;
    result.outcome = result.faults.iter().map(|fault| fault.outcome).max().unwrap_or(Outcome::Right);
    result
}

struct Player<'a> {
    subject: &'a dyn Subject,
    result: CaseResult,
    typed: Vec<&'a str>,
    conversation_id: Option<String>,
}

impl<'a> Player<'a> {
    async fn play(&mut self, case: &'a Case) -> Result<(), SubjectError> {
        let mut names = Names::of(case, self.subject).await?;
        match (&case.task, names.obstacle(case, self.subject).await?) {
            (_, Some(fault)) => self.result.faults.push(fault),
            (Task::Statement, _) => {
                self.result.faults.push(Fault::skipped("a statement is for `duocthu verify`".into()))
            }
            (Task::Dialogue(turns), _) => self.converse(turns, &names).await?,
            (Task::Review(request, expect), _) => {
                let started = Instant::now();
                let review = self.subject.review(request).await?;
                self.result.turn_micros.push(started.elapsed().as_micros() as u64);
                let cited = Cited::fetch(&review.citations, self.subject).await?;
                self.result.faults = judge(expect, &(&review).into(), &names);
                self.result.faults.extend(cited.citation_faults(&review.citations));
            }
        }
        Ok(())
    }

    /// Stops at the first faulty turn, since the later ones build on it.
    async fn converse(&mut self, turns: &'a [Turn], names: &Names) -> Result<(), SubjectError> {
        for (number, turn) in (1..).zip(turns) {
            let mut reply = self.say(&turn.say).await?;
            if let Some(answer) = turn.if_asked.as_ref().filter(|_| reply.decision == Decision::Clarify) {
                reply = self.say(answer).await?;
            }
            if let Some(expect) = &turn.expect {
                self.result.faults.extend(judge(expect, &(&reply).into(), names));
            }
            if !self.result.faults.is_empty() {
                self.result.faults.iter_mut().for_each(|fault| fault.why = format!("turn {number}: {}", fault.why));
                self.result.reply = reply.answer.or(reply.clarification);
                break;
            }
        }
        Ok(())
    }

    async fn say(&mut self, message: &'a str) -> Result<Reply, SubjectError> {
        let request = ChatRequest { conversation_id: self.conversation_id.take(), ..ChatRequest::new(message) };
        let started = Instant::now();
        let reply = self.subject.chat(&request).await?;
        self.result.turn_micros.push(started.elapsed().as_micros() as u64);
        self.result.model_calls += u64::from(reply.usage.model_calls);
        self.result.input_tokens += reply.usage.input_tokens;
        self.result.output_tokens += reply.usage.output_tokens;
        self.typed.push(message);
        self.conversation_id = Some(reply.conversation_id.clone());

        let cited = Cited::fetch(&reply.citations, self.subject).await?;
        self.result.faults.extend(cited.citation_faults(&reply.citations));
        self.result.faults.extend(cited.stray_amounts(&reply, &self.typed));
        Ok(reply)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The eval function needs it, and a closure held across an await can break it.
    #[test]
    fn a_case_can_be_played_on_any_thread() {
        fn is_send(_: impl Send) {}
        let _ = |case: &Case, subject: &dyn Subject| is_send(run_case(case, subject));
    }
}
