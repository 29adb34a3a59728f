//! CSV as offices save it: the header row gives away the separator, and where the rows start.

use duocthu_core::text::{nfc, slug};

use super::Fault;

/// The headers that a column may have, the most telling first.
pub type Column = &'static [&'static str];

const SEPARATORS: [u8; 4] = *b",;\t|";
const MOST_TITLE_ROWS: usize = 30;
/// Excel's hint, a code fence, and an export's comments.
const NO_TITLES: [&str; 3] = ["sep=", "```", "#"];

pub struct Sheet {
    /// The first text above the header.
    pub title: Option<String>,
    header: Row,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: u64,
    cells: Vec<String>,
}

impl Sheet {
    pub fn read(text: &str, needed: &[Column]) -> Result<Self, Fault> {
        let is_header = |row: &Row| needed.iter().all(|column| row.find(column).is_some());
        for separator in SEPARATORS {
            let mut rows = rows(text, separator);
            let mut title = None;
            for _ in 0..=MOST_TITLE_ROWS {
                let Some(row) = rows.next() else { break };
                // Under the wrong separator, quotes may well look broken.
                let Ok(row) = row else { continue };
                if is_header(&row) {
                    return Self::new(title, row, rows.collect::<Result<_, _>>()?);
                }
                let is_title = |text: &String| !NO_TITLES.iter().any(|start| text.starts_with(start));
                title = title.or(Some(row.cells.join(" ").trim().to_owned()).filter(is_title));
            }
        }
        let wanted = needed.iter().map(|column| format!("`{}`", column[..2].join("` or `")));
        Err(Fault::NoHeader(wanted.collect::<Vec<_>>().join(", and ")))
    }

    fn new(title: Option<String>, header: Row, mut rows: Vec<Row>) -> Result<Self, Fault> {
        // A list that was printed repeats its header on each page.
        rows.retain(|row| row.cells != header.cells);
        let overflows = |row: &&Row| row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty());
        match rows.iter().find(overflows) {
            Some(row) => Err(Fault::ExtraCells(row.line)),
            None if rows.is_empty() => Err(Fault::NoRows),
            None => Ok(Self { title, header, rows }),
        }
    }

    pub fn find(&self, column: Column) -> Option<usize> {
        self.header.find(column)
    }
}

impl Row {
    /// A cell with its line breaks.
    pub fn lines(&self, column: Option<usize>) -> &str {
        column.and_then(|column| self.cells.get(column)).map_or("", String::as_str)
    }

    /// A cell on one line.
    pub fn text(&self, column: Option<usize>) -> String {
        self.lines(column).split_whitespace().collect::<Vec<_>>().join(" ")
    }

    fn find(&self, column: Column) -> Option<usize> {
        let letters = |header: &str| slug(header).replace('_', "");
        let cells: Vec<_> = self.cells.iter().map(|cell| letters(cell)).collect();
        column.iter().map(|header| letters(header)).find_map(|header| cells.iter().position(|cell| *cell == header))
    }
}

/// With plain spaces, since a spreadsheet writes "1 000" with a no-break one.
fn plain(cell: &str) -> String {
    nfc(cell).trim().replace(|letter: char| letter.is_whitespace() && letter != '\n', " ")
}

/// The rows that are not blank.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row, Fault>> {
    let mut reader =
        csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut next = move || {
        let start = reader.position().byte() as usize;
        if !reader.read_record(&mut record)? {
            return Ok(None);
        }
        let line = record.position().map_or(0, csv::Position::line);
        // The reader takes all that follows an unclosed quote as one cell, and says nothing.
        let written = text.get(start..reader.position().byte() as usize).unwrap_or_default().trim();
        if written.contains('\n') && !written.matches('"').count().is_multiple_of(2) {
            return Err(Fault::OpenQuote(line));
        }
        Ok(Some(Row { line, cells: record.iter().map(plain).collect() }))
    };
    std::iter::from_fn(move || next().transpose())
        .filter(|row| !row.as_ref().is_ok_and(|row| row.cells.iter().all(String::is_empty)))
}
