//! The book: its source text, the passages derived from it, and the names that lead to them.

mod book;
mod drug;
mod monograph;
pub mod names;
mod open;
pub mod pack;
pub mod passages;
pub mod scope;
pub mod search;
pub mod source;

pub use book::{Alias, Book, BrandRow, HospitalNotice, OfficialList, OfficialRow};
pub use drug::{Drug, DrugRef};
pub use monograph::{LABEL_SEPARATOR, Monograph, Passage, Quarantine};
pub use names::{Mention, NameKind, Named, Suggestion};
pub use open::Formulary;
pub use pack::{BuildError, PackError};
pub use scope::{Band, Fit, Scope};
pub use source::Pages;
