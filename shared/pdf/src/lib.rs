//! Reads the book's PDF into a [`Document`] for the segmenter, and renders its pages.
//!
//! [`ink`] lists the words, rules and pictures on a page, and [`layout`] puts them in reading order. [`numbers`] settles
//! the printed pages, [`paragraphs`] joins the lines, and [`images`] writes what a citation shows.

mod error;
mod images;
mod ink;
mod layout;
mod numbers;
mod paragraphs;

use std::fs;
use std::path::Path;

use duocthu_core::formulary::source::Origin;
use duocthu_core::parallel;
use duocthu_ingest::Document;
pub use error::PdfError;
use hayro::hayro_syntax::{DecryptionError, LoadPdfError, Pdf};
use layout::Sheet;

const LARGEST_FILE_MB: u64 = 1_000;
const MOST_PAGES: usize = 20_000;
/// Over a metre, in points.
const LONGEST_SIDE: f32 = 3_000.0;

/// Hears how many pages are done, and of how many, from any thread.
pub type Progress<'a> = &'a (dyn Fn(usize, usize) + Sync);

/// The PDFs of one ingest. Their physical pages are counted on from one file to the next.
#[derive(Default)]
pub struct Shelf {
    volumes: Vec<Pdf>,
}

impl Shelf {
    pub fn read(&mut self, path: &Path, progress: Progress) -> Result<Document, PdfError> {
        let pdf = open(path)?;
        let pages = pdf.pages();
        let sheets = parallel::map(pages.len(), ink::Reader::default, |reader, number| {
            progress(number, pages.len());
            layout::arrange(reader.read(&pages[number]))
        });
        let sheets = sheets.map_err(|_| PdfError::Damaged)?;
        check_text_layer(&sheets)?;
        let before: usize = self.volumes.iter().map(|volume| volume.pages().len()).sum();
        let printed = numbers::printed(&sheets.iter().map(|sheet| sheet.number).collect::<Vec<_>>());
        let document = paragraphs::document(sheets, &printed, before as u32);
        self.volumes.push(pdf);
        Ok(Document { path: path.to_owned(), ..document })
    }

    /// Writes `pages/{physical page}.png` for each of `pages`, and `crops/{block id}.png` for each of `crops`.
    pub fn render(&self, pages: &[u32], crops: &[&Origin], folder: &Path, progress: Progress) -> Result<(), PdfError> {
        let all: Vec<_> =
            self.volumes.iter().flat_map(|volume| volume.pages().iter().map(move |page| (volume, page))).collect();
        images::write(&all, pages, crops, folder, progress)
    }
}

fn open(path: &Path) -> Result<Pdf, PdfError> {
    if fs::metadata(path).map_err(PdfError::Unreadable)?.len() > LARGEST_FILE_MB << 20 {
        return Err(PdfError::TooLarge(format!("{LARGEST_FILE_MB} MB")));
    }
    let bytes = fs::read(path).map_err(PdfError::Unreadable)?;
    let holds = |part: &[u8], mark: &[u8; 5]| part.windows(mark.len()).any(|window| window == mark);
    if !holds(&bytes[..bytes.len().min(1024)], b"%PDF-") {
        return Err(PdfError::Foreign);
    }
    // The library would open what is left of a cut file, and the book would lose its end in silence.
    let end = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    if !holds(&bytes[end.saturating_sub(2048)..end], b"%%EOF") {
        return Err(PdfError::Cut);
    }
    let pdf =
        std::panic::catch_unwind(|| Pdf::new(bytes)).map_err(|_| PdfError::Damaged)?.map_err(|error| match error {
            LoadPdfError::Decryption(DecryptionError::PasswordProtected | DecryptionError::UnsupportedAlgorithm) => {
                PdfError::Locked
            }
            _ => PdfError::Damaged,
        })?;
    if pdf.pages().len() > MOST_PAGES {
        return Err(PdfError::TooLarge(format!("{MOST_PAGES} pages")));
    }
    if pdf.pages().iter().map(|page| page.render_dimensions()).any(|(width, height)| width.max(height) > LONGEST_SIDE) {
        return Err(PdfError::TooLarge(format!("{LONGEST_SIDE} points along a page's side")));
    }
    if pdf.pages().is_empty() { Err(PdfError::Damaged) } else { Ok(pdf) }
}

fn check_text_layer(sheets: &[Sheet]) -> Result<(), PdfError> {
    let sum = |count: fn(&Sheet) -> usize| sheets.iter().map(count).sum::<usize>();
    let letters = sum(|sheet| sheet.tally.letters);
    let scanned = 2 * sum(|sheet| usize::from(sheet.scanned)) > sheets.len();
    if sum(|sheet| sheet.tally.hidden) > letters {
        Err(PdfError::Recognised)
    } else if letters == 0 || scanned {
        Err(PdfError::NoTextLayer)
    } else if 25 * sum(|sheet| sheet.tally.unreadable) > letters {
        Err(PdfError::UnmappedFonts)
    } else {
        Ok(())
    }
}
