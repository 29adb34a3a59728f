//! What the operator should know of: text that is not in the pack, or is worth a look.

use std::path::PathBuf;

use duocthu_core::formulary::Pages;
use duocthu_core::formulary::source::Origin;
use duocthu_core::vocabulary::Section;

use crate::Styled;
use crate::limits::{MONOGRAPH_KB, PARAGRAPH_KB};

#[derive(Debug, Clone, PartialEq)]
pub struct Note {
    pub remark: Remark,
    pub file: PathBuf,
    pub pages: Option<Pages>,
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum Remark {
    #[error("the file holds no monograph")]
    NoMonograph,
    #[error("text outside any monograph's sections ({paragraphs} paragraphs), from \"{opening}\"")]
    Outside { paragraphs: usize, opening: String },
    #[error("\"{0}\" has too few sections to be a monograph")]
    NotAMonograph(String),
    #[error(
        "{0} is past the limit of {MONOGRAPH_KB} KB for a monograph, or {PARAGRAPH_KB} KB for a paragraph or table"
    )]
    Oversized(String),
    #[error("{rows} row(s) with a brand but no ingredient, or the reverse, the first on line {line}")]
    HalfRows { rows: usize, line: u64 },
    #[error("a second {title}; the one in {} is kept", kept.display())]
    Second { title: String, kept: PathBuf },
    #[error("the printed pages jump from {from} to {to}")]
    PagesJump { from: u32, to: u32 },
    #[error("the page is a picture, with no text layer")]
    Scanned,
    #[error("the page has too many words to be text, and its end is not read")]
    Overfull,
    #[error("the running head of page {0} does not fit the pages around it")]
    OddHead(u32),
    #[error("a monograph has no title above it, and is named \"{0}\" after its international name")]
    LostTitle(String),
    #[error("{title} has \"{}\" twice; a title may be lost above it", section.title())]
    SectionTwice { title: String, section: Section },
    #[error("a paragraph of {title} opens in mid-sentence, so text may be lost or out of order: \"{opening}\"")]
    OpensInSentence { title: String, opening: String },
    #[error("part of {0} has no printed page, and cannot be cited")]
    Unpaged(String),
    #[error("{title} breaks off in mid-sentence, so the source may be cut short; held back: \"{opening}\"")]
    CutShort { title: String, opening: String },
    #[error("{0} ends inside its dosing section, so the source may be cut short")]
    EndsInDosing(String),
}

impl Remark {
    /// The text is not in the pack. Otherwise it is, and is doubtful.
    pub fn is_skip(&self) -> bool {
        !matches!(
            self,
            Self::OddHead(_)
                | Self::LostTitle(_)
                | Self::SectionTwice { .. }
                | Self::OpensInSentence { .. }
                | Self::Unpaged(_)
                | Self::EndsInDosing(_)
        )
    }

    pub fn on(self, pages: Option<Pages>) -> Note {
        Note { remark: self, file: PathBuf::new(), pages, origin: None }
    }

    pub fn about(self, text: &Styled) -> Note {
        Note { origin: text.origin().cloned(), ..self.on(text.pages()) }
    }
}

/// Enough of a text to find it by.
pub(crate) fn opening(text: &str) -> String {
    text.chars().take(60).collect()
}
