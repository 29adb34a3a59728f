//! Golden sets and their scores.
//!
//! [`read_cases`] reads a set. [`run_case`] puts one [`Case`] to a [`Subject`], in process or over HTTP, and judges
//! the replies. A [`Report`] sums the results up, and says whether the run passed.

mod case;
mod judge;
mod names;
mod plain;
mod records;
mod render;
mod report;
mod run;
mod sources;
mod subject;

pub use case::{Case, read_cases};
pub use records::{RecordError, read_records};
pub use report::{About, CaseResult, Change, Fault, Outcome, Report, ReportError, Tally};
pub use run::run_case;
pub use subject::{BookPassage, Subject, SubjectError};
