//! Why a pack can't be read or built.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum PackError {
    #[error("cannot read the pack {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("this is not a duocthu pack; build one with `duocthu ingest`")]
    Foreign,
    #[error("the pack is cut short: it has {found} bytes and needs {expected}; copy or build it again")]
    Cut { found: u64, expected: u64 },
    #[error("the pack has format {found}, and this release reads up to format {known}; update duocthu")]
    Newer { found: u32, known: u32 },
    #[error("the pack is damaged ({0}); copy or build it again")]
    Damaged(String),
    #[error("the pack has no monograph `{0}`")]
    NoSuchDrug(String),
    #[error("the pack comes from another release, and rebuilding it failed: {0}")]
    Rebuild(BuildError),
}

// Not `#[from]`, which would make the cause a source too, and print it twice.
impl From<BuildError> for PackError {
    fn from(cause: BuildError) -> Self {
        Self::Rebuild(cause)
    }
}

impl PackError {
    pub(in crate::formulary) fn damaged(cause: impl ToString) -> Self {
        Self::Damaged(cause.to_string())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error("there is no monograph to pack")]
    Empty,
    #[error("the title `{0}` has no letter or digit to make an id from")]
    Untitled(String),
    #[error("two monographs have the id `{0}`; remove one, or give them different titles")]
    SameId(String),
    #[error("the alias `{name}` is for `{drug}`, which is no one drug of this book")]
    AliasWithoutDrug { name: String, drug: String },
    #[error(
        "the alias `{name}` already names {owner}; choose another, or if it is a wrong brand, add a [[drop_brand]]"
    )]
    AliasTaken { name: String, owner: String },
    #[error("cannot encode the pack: {0}")]
    Encoding(String),
}

impl BuildError {
    pub(in crate::formulary) fn encoding(cause: impl ToString) -> Self {
        Self::Encoding(cause.to_string())
    }
}
