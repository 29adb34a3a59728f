//! Joins lines into paragraphs, and gives each paragraph, table and figure its page, block id and box.
//!
//! The book neither indents nor spaces its paragraphs. One ends where a line stops short of the column's edge.

use std::sync::Arc;

use duocthu_core::formulary::Pages;
use duocthu_core::formulary::source::Origin;
use duocthu_ingest::{Document, Lead, Note, Piece, Remark, Spot, Style, Styled};
use hayro::kurbo::Rect;

use crate::layout::{Column, Content, Sheet, TextLine};

/// A column with this many lines has some that are full.
const TELLING_LINES: usize = 12;
/// More turned letters than a watermark or a thumb index has.
const MOST_TURNED: usize = 100;

/// How the book as a whole sets its columns, for those too short to show it.
struct Measure {
    half_width: f64,
    full_width: f64,
    justified: bool,
}

/// What the next line needs to know of the one before it.
#[derive(Clone, Copy)]
struct Ending {
    /// From its end to the column's edge.
    room: f64,
    size: f64,
    bold: bool,
    stopped: bool,
    ends_emphasised: bool,
}

struct Writer {
    document: Document,
    pages: Option<Pages>,
    physical_page: u32,
    blocks: usize,
    ending: Option<Ending>,
}

/// `before` is the number of physical pages in earlier files.
pub fn document(sheets: Vec<Sheet>, printed: &[Option<Pages>], before: u32) -> Document {
    let measure = Measure::of(&sheets);
    let document = Document { whole_book: true, ..Document::default() };
    let mut writer = Writer { document, pages: None, physical_page: before, blocks: 0, ending: None };
    for (sheet, &pages) in sheets.into_iter().zip(printed) {
        writer.turn_to(&sheet, pages);
        sheet.columns.into_iter().for_each(|column| writer.column(column, &measure));
    }
    writer.document
}

fn lines(column: &Column) -> impl Iterator<Item = Rect> {
    column.items.iter().filter(|item| matches!(item.content, Content::Line(_))).map(|item| item.rect)
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> Option<f64> {
    let mut values: Vec<f64> = values.collect();
    values.sort_by(f64::total_cmp);
    values.get((values.len() as f64 * share) as usize).copied()
}

/// Punctuation may hang past the edge, so the very longest lines do not count.
fn edges(column: &Column) -> Option<(f64, f64)> {
    let longest = lines(column).map(|line| line.x1).reduce(f64::max)?;
    let full = lines(column).map(|line| line.x1).filter(|&end| end > longest - 3.0);
    Some((lines(column).map(|line| line.x0).reduce(f64::min)?, quantile(full, 0.3)?))
}

impl Measure {
    fn of(sheets: &[Sheet]) -> Self {
        let columns =
            || sheets.iter().flat_map(|sheet| &sheet.columns).filter(|column| lines(column).count() >= TELLING_LINES);
        let width = |half: bool| {
            let widths =
                columns().filter(|column| column.half == half).filter_map(edges).map(|(left, right)| right - left);
            quantile(widths, 0.5).unwrap_or(0.0)
        };
        let rooms = columns()
            .filter_map(|column| Some((column, edges(column)?.1)))
            .flat_map(|(column, right)| lines(column).map(move |line| right - line.x1));
        // Of the lines that nearly fill their column, justified text has most exactly at the edge.
        let justified = quantile(rooms.filter(|&room| room < 25.0), 0.6).is_some_and(|room| room < 1.0);
        Self { half_width: width(true), full_width: width(false), justified }
    }
}

impl Writer {
    fn turn_to(&mut self, sheet: &Sheet, pages: Option<Pages>) {
        let jump = self.pages.zip(pages).filter(|(before, now)| now.first > before.last + 1 || now.last < before.first);
        (self.pages, self.physical_page, self.blocks) = (pages, self.physical_page + 1, 0);
        let jump = jump.map(|(before, now)| Remark::PagesJump { from: before.last, to: now.first }.on(pages));
        let unread = [(sheet.scanned, Remark::Scanned), (sheet.tally.overflowed, Remark::Overfull)];
        let origin = Some(self.origin(sheet.page));
        let unread =
            unread.into_iter().filter(|(is, _)| *is).map(|(_, why)| Note { origin: origin.clone(), ..why.on(pages) });
        for note in jump.into_iter().chain(unread) {
            self.document.notes.push(note);
            self.interrupt(Piece::Gap);
        }
        // A table printed sideways is kept as a picture of its page.
        if sheet.tally.turned > MOST_TURNED {
            let mut text = Styled::default();
            text.push(duocthu_ingest::markdown::FIGURE, Style::default(), self.spot(sheet.page).as_ref());
            self.document.pieces.push(Piece::Figure(text));
        }
    }

    fn origin(&self, rect: Rect) -> Origin {
        Origin {
            physical_page: self.physical_page,
            block_id: format!("p{}-b{}", self.physical_page, self.blocks),
            bbox: [rect.x0, rect.y0, rect.x1, rect.y1].map(|side| (side as f32 * 10.0).round() / 10.0),
        }
    }

    fn spot(&mut self, rect: Rect) -> Option<Arc<Spot>> {
        self.blocks += 1;
        Some(Arc::new(Spot { pages: self.pages?, origin: Some(self.origin(rect)) }))
    }

    fn column(&mut self, column: Column, measure: &Measure) {
        let (left, right) = edges(&column).unwrap_or_default();
        let usual = if column.half { measure.half_width } else { measure.full_width };
        let right = if right - left < usual - 3.0 { left + usual } else { right };
        let steps = lines(&column).zip(lines(&column).skip(1)).map(|(above, below)| below.y1 - above.y1);
        let leading = quantile(steps, 0.2).unwrap_or(f64::MAX);

        let mut open: Option<(Styled, Rect, Lead)> = None;
        for item in column.items {
            let line = match item.content {
                Content::Line(line) => line,
                Content::Table(mut table) => {
                    self.close(open.take());
                    let spot = self.spot(item.rect);
                    table.rows.iter_mut().flatten().for_each(|cell| cell.place(spot.as_ref()));
                    self.interrupt(Piece::Table(table));
                    continue;
                }
                Content::Figure(mut text) => {
                    self.close(open.take());
                    text.place(self.spot(item.rect).as_ref());
                    self.interrupt(Piece::Figure(text));
                    continue;
                }
            };
            let goes_on =
                self.ending.is_some_and(|ending| ending.runs_into(&line, right - item.rect.x1, measure.justified));
            let close_under = |above: &Rect| item.rect.y1 - above.y1 < (leading + 0.3 * line.size).min(2.2 * line.size);
            self.ending = Some(Ending::of(&line, right - item.rect.x1));
            match &mut open {
                Some((text, rect, _)) if goes_on && close_under(rect) => {
                    text.run_on(&line.text);
                    *rect = rect.union(item.rect);
                }
                _ => {
                    let lead = if goes_on && open.is_none() { Lead::Glued } else { Lead::Apart };
                    self.close(open.replace((line.text, item.rect, lead)));
                }
            }
        }
        self.close(open);
    }

    fn interrupt(&mut self, piece: Piece) {
        self.document.pieces.push(piece);
        self.ending = None;
    }

    fn close(&mut self, paragraph: Option<(Styled, Rect, Lead)>) {
        let Some((text, rect, lead)) = paragraph else { return };
        let bullet =
            ["• ", "+ ", "•"].into_iter().find(|bullet| lead != Lead::Glued && text.as_str().starts_with(bullet));
        let is_item = bullet.is_some() || (lead != Lead::Glued && text.as_str().starts_with("- "));
        let mut text = text.slice(bullet.map_or(0, str::len)..text.len()).tidy();
        text.place(self.spot(rect).as_ref());
        if !text.is_empty() {
            self.document.pieces.push(Piece::Text(text, if is_item { Lead::Fresh } else { lead }));
        }
    }
}

impl Ending {
    fn of(line: &TextLine, room: f64) -> Self {
        let text = line.text.as_str();
        let last = text.rfind(' ').unwrap_or(0)..text.len();
        let ends_emphasised = line.text.is_all(last.clone(), is_emphasis) && text[last].contains(char::is_alphabetic);
        Self { room, size: line.size, bold: line.text.is_bold(), stopped: text.ends_with(['.', ':']), ends_emphasised }
    }

    /// A paragraph's last line may fill the column by chance. Then only what the next line opens with can tell.
    fn runs_into(self, next: &TextLine, next_room: f64, justified: bool) -> bool {
        let text = next.text.as_str();
        let full = self.room < if justified { 0.15 * self.size } else { next.opening + 0.35 * self.size };
        let same_type = (next.size - self.size).abs() < 0.15 * self.size && self.bold == next.text.is_bold();
        let capital = text.starts_with(char::is_uppercase);
        let label_opens = capital && next.text.is_all(0..text.find(' ').unwrap_or(text.len()), is_emphasis);
        let only_label = capital && next_room > 4.0 * self.size && !text.ends_with(['.', ';', ',']);
        let opens = match self.stopped {
            true => label_opens || only_label || text.starts_with(['•', '+']) || text.starts_with("- "),
            false => only_label && next.text.is_emphasised() && !self.ends_emphasised,
        };
        full && same_type && !opens
    }
}

fn is_emphasis(style: Style) -> bool {
    style != Style::default()
}
