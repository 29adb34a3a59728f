//! The book's text as a reader of Markdown or PDF hands it over. A pack keeps it, so that all else can be rebuilt.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::vocabulary::Section;

/// The narrowest range of printed pages that is certain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pages {
    pub first: u32,
    pub last: u32,
}

impl Pages {
    pub fn union(self, other: Pages) -> Pages {
        Pages { first: self.first.min(other.first), last: self.last.max(other.last) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceMonograph {
    /// As printed, with any bracket: "PARACETAMOL (Acetaminophen)".
    pub title: String,
    /// In reading order.
    pub blocks: Vec<SourceBlock>,
}

/// A paragraph, sub-heading or table row. Paragraphs that the converter broke in mid-sentence are whole again.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SourceBlock {
    pub section: Section,
    /// The member of a group monograph whose sub-title it stands under, in lower case.
    pub member: Option<String>,
    pub kind: BlockKind,
    /// Plain NFC text, without markup or running heads.
    pub text: String,
    /// The bytes of `text` in italics or bold, which is how the book marks many of its labels.
    pub emphasis: Vec<Range<usize>>,
    /// Where each stretch of `text` is printed, in order. Empty when no page is known.
    pub places: Vec<Place>,
    pub correction: Option<Correction>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum BlockKind {
    Paragraph,
    /// A heading inside a section, such as "Cách dùng".
    Heading,
    /// A row of a table that reads cleanly, as `first cell: header: cell; header: cell`.
    Row,
    /// The cells of a table that does not.
    BrokenTable,
    /// A formula or a figure, with whatever text it has.
    Figure,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Place {
    /// The stretch ends at this byte of the block's text, and starts where the one before it ends.
    pub end: usize,
    pub pages: Pages,
    pub origin: Option<Origin>,
}

/// Where text stands in the PDF.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Origin {
    /// From 1.
    pub physical_page: u32,
    pub block_id: String,
    /// Left, top, right and bottom, in points from the page's top left corner.
    pub bbox: [f32; 4],
}

/// What the operator's corrections file did to a block.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// The bytes of the text that the operator wrote in place of the source's.
    pub mended: Vec<Range<usize>>,
    /// The bytes that the operator checked against the page, which are never quarantined.
    pub released: Vec<Range<usize>>,
}
