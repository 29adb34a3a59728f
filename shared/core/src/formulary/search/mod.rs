//! Lexical search. A [`Query`] is a question's topic as terms with their synonyms. It can be held against any text,
//! or [`rank`] the sentences of a monograph.

pub(super) mod indications;
mod query;
mod rank;
pub(crate) mod terms;
mod words;

pub use query::Query;
pub use rank::{Hit, SearchCache, rank};
