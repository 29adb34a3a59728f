//! Why an ingest stops.

use std::io;
use std::path::{Path, PathBuf};

use duocthu_core::formulary::{BuildError, PackError};

use crate::lists::ListError;
use crate::text_file;

#[derive(Debug, thiserror::Error)]
pub enum IngestError {
    #[error("{}: {fault}", path.display())]
    Source { path: PathBuf, fault: SourceFault },
    #[error("cannot write {}: {cause}", path.display())]
    Unwritable { path: PathBuf, cause: io::Error },
    #[error(transparent)]
    List(#[from] ListError),
    #[error(transparent)]
    Build(#[from] BuildError),
    #[error(transparent)]
    Pack(#[from] PackError),
}

#[derive(Debug, thiserror::Error)]
pub enum SourceFault {
    #[error(transparent)]
    Text(#[from] text_file::Fault),
    #[error("the folder holds no .md or .pdf file")]
    EmptyFolder,
    #[error(
        "no monograph was found in it, so it does not look like the formulary; a monograph opens with its title, \
         then \"Tên chung quốc tế\" and the other section headings"
    )]
    NoMonograph,
    #[error(
        "it gives no printed pages, so nothing in it could be cited; add front matter (`pages: 1118-1122`) or \
         marks (`<!-- page 1119 -->`), or name the file like page_1118_1122.md"
    )]
    NoPages,
    #[error("no page of it has its number at the head or the foot, so nothing in it could be cited")]
    NoPageNumbers,
    #[error("this build cannot read PDFs; build it with the `pdf` feature")]
    NoPdfReader,
    /// What the PDF reader or the corrections file has to say.
    #[error("{0}")]
    Other(String),
}

impl SourceFault {
    pub fn at(self, path: &Path) -> IngestError {
        IngestError::Source { path: path.to_owned(), fault: self }
    }
}

impl From<io::Error> for SourceFault {
    fn from(cause: io::Error) -> Self {
        Self::Text(cause.into())
    }
}
