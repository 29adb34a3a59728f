//! What is remembered between turns, and what a turn inherits from it.

mod complaint;
mod danger;
mod inherit;
mod link;
mod loose_time;
mod medicines;
mod patient;
mod stopped;
mod store;
mod told;

use serde::{Deserialize, Serialize};

pub use inherit::Settled;
pub use link::Link;
pub use store::MemoryStore;

use crate::formulary::search::Query;
use crate::patient::Patient;
use crate::reply::{Decision, Reason};
use crate::understand::{Frame, Place};
use crate::wording;

/// The version of the stored state. A field added later needs a default, and no new version.
const FORMAT: u32 = 1;
const EXCHANGES: usize = 6;
const REPLY_CHARS: usize = 300;
const SUMMARY_LINES: usize = 12;
/// The breaker: questions back that brought nothing new, and questions back of any kind.
const MOST_FRUITLESS: u32 = 4;
const MOST_IN_A_ROW: u32 = 8;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Conversation {
    /// Oldest first.
    exchanges: Vec<Exchange>,
    /// What the turns before those were about.
    summary: Vec<String>,
    /// The last question, as far as it was settled.
    focus: Frame,
    patient: Patient,
    /// The patient is one person, and not just a population that a question was about.
    personal: bool,
    /// The drugs that this patient is said to take.
    in_use: Frame,
    place: Place,
    /// Why the focus was met with a question back.
    open: Option<Reason>,
    fruitless: u32,
    in_a_row: u32,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct Exchange {
    user: String,
    assistant: String,
    gist: String,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u32,
    conversation: T,
}

impl Conversation {
    /// None for a state that is damaged, or from a later format.
    pub fn read(state: &str) -> Option<Self> {
        let stored: Versioned<Self> = serde_json::from_str(state).ok()?;
        (stored.format <= FORMAT).then_some(stored.conversation)
    }

    pub fn write(&self) -> String {
        serde_json::to_string(&Versioned { format: FORMAT, conversation: self }).unwrap_or_default()
    }

    pub fn open_frame(&self) -> Option<&Frame> {
        self.open.map(|_| &self.focus)
    }

    /// Oldest first, as (user, assistant). The summary stands before the first.
    pub fn history(&self) -> Vec<(String, String)> {
        let mut history: Vec<_> = self.exchanges.iter().map(|it| (it.user.clone(), it.assistant.clone())).collect();
        if let Some((user, _)) = history.first_mut().filter(|_| !self.summary.is_empty()) {
            *user = wording::turn::after_summary(&self.summary, user);
        }
        history
    }

    /// Counts a question back. False when it is one too many.
    pub fn may_ask(&mut self, settled: &Settled) -> bool {
        // Words that name no disease and no point are no fact.
        let facts = |frame: &Frame| {
            let query = Query::new(&frame.topic);
            (
                (query.term_bits() | query.point_bits()).count_ones(),
                Frame { topic: String::new(), turn_type: None, ..frame.without_the_recalled() },
            )
        };
        let added_a_fact = settled.link != Link::Stray
            && (facts(&settled.frame) != facts(&self.focus) || settled.patient != self.patient);
        self.fruitless = if added_a_fact { 1 } else { self.fruitless + 1 };
        self.in_a_row += 1;
        self.fruitless < MOST_FRUITLESS && self.in_a_row < MOST_IN_A_ROW
    }

    pub fn record(&mut self, message: &str, settled: &Settled, reason: Reason, reply: &str) {
        let assistant = reply.chars().take(REPLY_CHARS).collect();
        self.exchanges.push(Exchange {
            user: message.to_owned(),
            assistant,
            gist: wording::turn::gist(&settled.frame),
        });
        if self.exchanges.len() > EXCHANGES {
            let gist = self.exchanges.remove(0).gist;
            self.summary.retain(|line| *line != gist);
            self.summary.extend((!gist.is_empty()).then_some(gist));
            self.summary.drain(..self.summary.len().saturating_sub(SUMMARY_LINES));
        }
        let asked = reason.decision() == Decision::Clarify;
        if !asked {
            (self.fruitless, self.in_a_row) = (0, 0);
        }
        if reason == Reason::ClarifyLoopExhausted {
            (self.focus, self.open) = (Frame::default(), None);
        } else if !matches!(settled.link, Link::Aside | Link::Stray) {
            self.focus = match settled.link {
                Link::Tells => self.focus_after_telling(&settled.frame),
                _ => settled.frame.without_the_recalled(),
            };
            (self.open, self.place) = (asked.then_some(reason), settled.place.clone());
            self.in_use = settled.in_use.clone();
            (self.patient, self.personal) = (settled.patient.clone(), settled.personal);
        }
    }
}
