//! What a reader makes of one file, before anything is known of monographs.

use std::path::PathBuf;

use duocthu_core::formulary::Pages;

use crate::{Note, Styled};

#[derive(Debug, Default)]
pub struct Document {
    pub path: PathBuf,
    pub edition: Option<String>,
    /// In reading order.
    pub pieces: Vec<Piece>,
    pub notes: Vec<Note>,
    /// It holds more than monographs, so only a title above "Tên chung quốc tế" or the like opens one.
    pub whole_book: bool,
}

#[derive(Debug, Clone)]
pub enum Piece {
    Text(Styled, Lead),
    Table(Table),
    /// A formula or a figure, with whatever text it has.
    Figure(Styled),
    /// Pages are missing here, so what follows may belong to another drug.
    Gap,
}

/// How a piece of text stands to the one before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lead {
    /// Marked as a heading.
    Heading,
    /// Certainly a new paragraph, such as an item of a list.
    Fresh,
    /// Set apart, though its sentence may have begun before.
    Apart,
    /// The next line of what looks like one paragraph.
    Wrapped,
    /// Certainly the same paragraph.
    Glued,
}

#[derive(Debug, Clone, Default)]
pub struct Table {
    /// The header first. A cell keeps its line breaks.
    pub rows: Vec<Vec<Styled>>,
    /// The reader saw merged cells, or could not tell where cells part.
    pub irregular: bool,
}

impl Piece {
    pub fn pages(&self) -> Option<Pages> {
        match self {
            Self::Text(text, _) | Self::Figure(text) => text.pages(),
            Self::Gap => None,
            Self::Table(table) => table.rows.iter().flatten().filter_map(Styled::pages).reduce(Pages::union),
        }
    }
}
