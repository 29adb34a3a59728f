//! Understands, routes and answers one message.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use futures_util::future::join_all;
use tokio::sync::OnceCell;

use super::memory::{Held, Memory};
use super::{Agent, Call};
use crate::answer::write::{self, Outcome as Written};
use crate::answer::{self, Answered, Sources};
use crate::conversation::{Conversation, Link, Settled};
use crate::formulary::PackError;
use crate::model::Session;
use crate::ports::{SearchError, SemanticHit, SemanticQuery, Trace};
use crate::reply::{Decision, NoticeCode, QuickReply, Reason, Reply, Stage, Usage};
use crate::request::{ChatRequest, Fact, Style};
use crate::route::{Step, Task, route};
use crate::understand::{self, Cue, Frame, Reading};
use crate::vocabulary::Section;
use crate::wording::{model as say_model, turn as say};

const RELATED_PASSAGES: usize = 20;
/// In bytes. A longer message is mostly not the complaint.
const LONGEST_COMPLAINT: usize = 300;

pub struct Turn<'a> {
    agent: &'a Agent,
    request: &'a ChatRequest,
    call: Call<'a>,
    memory: &'a Memory<'a>,
    is_within_the_cap: OnceCell<bool>,
    log: Mutex<Log>,
}

#[derive(Default)]
struct Log {
    trace: Trace,
    usage: Usage,
    notices: Vec<NoticeCode>,
    stage: Option<(Stage, Instant)>,
}

pub struct Outcome {
    reading: Reading,
    settled: Settled,
    answered: Answered,
}

impl<'a> Turn<'a> {
    pub fn new(agent: &'a Agent, request: &'a ChatRequest, call: Call<'a>, memory: &'a Memory<'a>) -> Self {
        Self { agent, request, call, memory, is_within_the_cap: OnceCell::new(), log: Mutex::default() }
    }

    /// Answers, and records the turn in the conversation. `overtaken` is an answer to the state before another
    /// turn changed it; the budget went on that one, so no model is called again.
    pub async fn respond(&self, conversation: &mut Conversation, overtaken: Option<Outcome>) -> Outcome {
        conversation.forget(&self.request.forget);
        let on_stage = |stage| self.enter(stage);
        let models =
            self.agent.ports.models.as_ref().filter(|_| overtaken.is_none() && self.request.style == Style::Auto);
        let session = models.map(|models| Session::new(models, self.memory.answer_deadline(), &on_stage));
        let mut outcome = match self.work(conversation, session.as_ref(), overtaken).await {
            Ok(outcome) => outcome,
            Err(error) => self.unreadable(&error),
        };
        session.inspect(|session| self.account_for(session));

        if outcome.answered.reason.decision() == Decision::Clarify && !conversation.may_ask(&outcome.settled) {
            outcome.answered =
                Answered::saying(Reason::ClarifyLoopExhausted, &outcome.settled.frame, say::LOOP_EXHAUSTED);
        }
        let (blocks, asks) = (&outcome.answered.draft.blocks, outcome.answered.reason.decision() == Decision::Clarify);
        // A question back follows its warnings, and is what the next turn answers.
        let warnings = blocks.iter().rposition(|block| asks && !block.citations.is_empty()).map_or(0, |last| last + 1);
        let opening = blocks.iter().skip(warnings).take(3).flat_map(|block| [&block.title, &block.text]);
        let opening: Vec<_> = opening.filter(|text| !text.is_empty()).map(String::as_str).collect();
        conversation.record(&self.request.message, &outcome.settled, outcome.answered.reason, &opening.join(" "));
        outcome
    }

    async fn work(
        &self,
        conversation: &Conversation,
        session: Option<&Session<'_>>,
        overtaken: Option<Outcome>,
    ) -> Result<Outcome, PackError> {
        let (formulary, message) = (self.agent.formulary.as_ref(), self.request.message.as_str());
        self.enter(Stage::Understanding);
        let mut reading = match &overtaken {
            Some(earlier) => earlier.reading.clone(),
            None => understand::read(formulary, message)?,
        };
        let mut settled = conversation.settle(formulary, &reading)?;
        if let Some(earlier) = overtaken.filter(|earlier| earlier.settled.frame == settled.frame) {
            return Ok(Outcome { settled, ..earlier });
        }
        let mut step = route(formulary, message, &reading, &settled)?;

        let session = session.filter(|_| !reading.cues.has(Cue::Source));
        if let Some(session) = session
            && is_a_guess(&step, &reading, &settled.frame)
            && self.may_use_a_model().await
        {
            let (history, named) = (conversation.history(), reading.frame.drugs.len());
            match understand::model::refine(
                session,
                formulary,
                message,
                &history,
                conversation.open_frame(),
                reading.frame.clone(),
            )
            .await
            {
                Ok(frame) => reading.frame = frame,
                Err(reason) => {
                    let answered = refused(reason, &settled.frame);
                    return Ok(Outcome { reading, settled, answered });
                }
            }
            settled = conversation.settle(formulary, &reading)?;
            if reading.frame.drugs.len() > named && !settled.inherited.contains(&Fact::Drug) {
                settled.inherited.insert(0, Fact::Drug);
            }
            step = route(formulary, message, &reading, &settled)?;
        }

        let answered = match step {
            Step::Ask(question) => Answered::asking(question, &settled.frame),
            Step::Refuse(reason, text) => Answered::saying(reason, &settled.frame, text),
            Step::Smalltalk if reading.cues.has(Cue::Thanks) => {
                Answered::saying(Reason::Smalltalk, &settled.frame, say::WELCOME)
            }
            Step::Smalltalk => Answered::saying(Reason::Smalltalk, &settled.frame, say::GREETING),
            Step::Answer(task) => self.answer(task, &settled, session).await?,
        };
        Ok(Outcome { reading, settled, answered })
    }

    async fn answer(
        &self,
        task: Task,
        settled: &Settled,
        session: Option<&Session<'_>>,
    ) -> Result<Answered, PackError> {
        let (formulary, message, frame) =
            (self.agent.formulary.as_ref(), self.request.message.as_str(), &settled.frame);
        self.enter(Stage::Retrieving);
        let related = self.related(task, frame).await;
        let mut answered = answer::carry_out(task, Sources { formulary, related: &related }, message, frame)?;
        answer::warnings::add(&mut answered, formulary, task, settled)?;
        if task == Task::Pairs && answered.reason.decision() != Decision::Clarify {
            let strange =
                frame.unknown_drugs.iter().find(|it| it.may_be_a_brand() && !frame.recalled.contains(&it.typed));
            strange.inspect(|it| answered.draft.note(say::ingredient_for_the_pair(&it.typed)));
        }
        self.log().trace.refinements += u32::from(answered.refined);

        let may_be_phrased = matches!(answered.reason, Reason::Quoted | Reason::Calculated) && task != Task::Review;
        let Some(session) = session.filter(|_| may_be_phrased) else { return Ok(answered) };
        if !self.may_use_a_model().await {
            return Ok(answered);
        }
        let question = if settled.inherited.is_empty() { message.to_owned() } else { say::standalone(message, frame) };
        match write::rewrite(session, formulary, &question, frame, &answered.draft).await {
            Written::Written(draft) if answered.reason == Reason::Quoted => {
                (answered.draft, answered.reason) = (draft, Reason::Grounded)
            }
            Written::Written(draft) => answered.draft = draft,
            Written::Unchanged => {}
            Written::Ask(question) => answered = Answered::asking(question, frame),
            Written::Refused(reason) => answered = refused(reason, frame),
        }
        Ok(answered)
    }

    /// What search by meaning finds for a symptom, or inside each monograph for a question that names no section.
    async fn related(&self, task: Task, frame: &Frame) -> Vec<SemanticHit> {
        let Some(search) = &self.agent.ports.search else { return Vec::new() };
        let is_narrow = task == Task::Lookup
            && frame.sections.is_empty()
            && !frame.suitability
            && !frame.topic.is_empty()
            && !frame.asks_a_point();
        // A model of meaning reads the user's own sentence better than the words left of it.
        let complaint = frame.complaint();
        let text = if task == Task::Symptom && self.request.message.len() < LONGEST_COMPLAINT {
            &self.request.message
        } else {
            &complaint
        };
        let query = SemanticQuery { text, drug_id: None, section: None, limit: RELATED_PASSAGES };
        let queries = match task {
            Task::Symptom => vec![SemanticQuery { section: Some(Section::Indications), ..query }],
            _ if is_narrow => {
                frame.drugs.iter().map(|drug| SemanticQuery { drug_id: Some(&drug.id), ..query.clone() }).collect()
            }
            _ => return Vec::new(),
        };
        let patience = self.memory.answer_deadline().saturating_duration_since(Instant::now()) / 4;
        let searches = tokio::time::timeout(patience, join_all(queries.iter().map(|query| search.search(query)))).await;
        let found = searches
            .map_err(|_| SearchError("no reply in time".into()))
            .and_then(|all| all.into_iter().collect::<Result<Vec<_>, _>>());
        found.map(|found| found.concat()).unwrap_or_else(|error| {
            let mut log = self.log();
            log.trace.faults.push(error.to_string());
            log.notices.push(NoticeCode::SemanticSearchUnavailable);
            Vec::new()
        })
    }

    /// Only a turn that needs a model counts toward the caller's cap, and once.
    async fn may_use_a_model(&self) -> bool {
        let Some(cap) = self.agent.settings.daily_model_turns else { return true };
        *self.is_within_the_cap.get_or_init(|| self.memory.is_within(cap)).await
    }

    fn unreadable(&self, error: &PackError) -> Outcome {
        self.log().trace.faults.push(error.to_string());
        let settled = Settled { link: Link::Aside, ..Settled::default() };
        let answered = Answered::saying(Reason::PackUnreadable, &settled.frame, say::PACK_UNREADABLE);
        Outcome { reading: Reading::default(), settled, answered }
    }

    fn account_for(&self, session: &Session) {
        let (spent, mut log) = (session.trace(), self.log());
        log.usage = session.usage();
        log.trace.rejected_generations = spent.rejected_generations;
        log.trace.refinements += spent.refinements;
        log.trace.repairs = spent.repairs;
        log.trace.faults.extend(spent.faults);
    }

    fn enter(&self, stage: Stage) {
        self.end_the_stage().stage = Some((stage, Instant::now()));
        (self.call.on_stage)(stage);
    }

    fn end_the_stage(&self) -> MutexGuard<'_, Log> {
        let mut log = self.log();
        let ended = log.stage.take().map(|(stage, since)| (stage, since.elapsed()));
        log.trace.stages.extend(ended);
        log
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.log.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn finish(self, outcome: Outcome, held: Held) -> (Reply, Trace) {
        let mut log = std::mem::take(&mut *self.end_the_stage());
        log.notices.extend(held.notice);
        log.notices.extend((self.is_within_the_cap.get() == Some(&false)).then_some(NoticeCode::ModelCapReached));
        log.notices.dedup();
        let reply = answer::compose(outcome.answered, &outcome.settled, self.agent.formulary.source(), &log.notices);
        (Reply { conversation_id: held.id, usage: log.usage, ..reply }, log.trace)
    }
}

/// The rules left words over, and those words could change what is asked.
fn is_a_guess(step: &Step, reading: &Reading, frame: &Frame) -> bool {
    let is_undirected =
        frame.sections.is_empty() && frame.hints.is_empty() && !frame.suitability && !frame.asks_a_point();
    reading.unexplained > 0
        && match step {
            Step::Ask(question) => question.reason == Reason::NoDrug,
            Step::Answer(Task::Symptom) => !reading.cues.has(Cue::WhichDrug),
            Step::Answer(Task::Lookup) => is_undirected,
            _ => false,
        }
}

/// The source is offered, and never passed off as the answer.
fn refused(reason: Reason, frame: &Frame) -> Answered {
    let mut answered = Answered::saying(reason, frame, say_model::refusal(reason));
    answered.draft.offer(QuickReply::saying(say_model::SEE_THE_SOURCE).quoted());
    answered
}
