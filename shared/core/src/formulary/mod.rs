//! The book: its source text, the passages derived from it, and the names that lead to them.

mod drug;
mod monograph;
pub mod passages;
pub mod scope;
pub mod search;
pub mod source;

pub use drug::{Drug, DrugRef};
pub use monograph::{LABEL_SEPARATOR, Monograph, Passage, Quarantine};
pub use scope::{Band, Fit, Scope};
pub use source::Pages;
