//! Calls to a language model, inside one turn's budget.

mod output;
mod probe;
mod session;

use std::sync::Arc;
use std::time::Duration;

pub use probe::{ProbeFailure, probe};
pub use session::Session;

use crate::ports::{LanguageModel, Prompt};

#[derive(Clone)]
pub struct Models {
    /// Reads turns and writes claims.
    pub writer: Arc<dyn LanguageModel>,
    pub judge: Arc<dyn LanguageModel>,
    pub vote: Vote,
}

impl Models {
    fn of(&self, role: Role) -> &dyn LanguageModel {
        match role {
            Role::Writer => &*self.writer,
            Role::Judge => &*self.judge,
        }
    }
}

/// What saves a claim that the judge rejected once and was asked about twice more.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Vote {
    /// Two of the three verdicts accept it.
    #[default]
    Majority,
    /// One of the three accepts it.
    Any,
}

/// One kind of call. All but the user's part is constant, so that providers can cache it.
#[derive(Debug, Clone, Copy)]
pub struct Task {
    pub name: &'static str,
    pub role: Role,
    pub system: &'static str,
    pub schema: &'static str,
    pub max_tokens: u32,
}

impl Task {
    fn prompt(&self, user: String, timeout: Duration) -> Prompt {
        let Self { name, system, schema, max_tokens, .. } = *self;
        Prompt { task: name, system, schema, user, max_tokens, timeout }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Writer,
    Judge,
}
