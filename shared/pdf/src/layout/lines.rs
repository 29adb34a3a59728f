//! Words into lines, and lines into text.

use duocthu_core::text::nfc;
use duocthu_ingest::Styled;
use duocthu_ingest::markdown::superscript;
use hayro::kurbo::Rect;

use super::{Content, Item, TextLine};
use crate::ink::Word;

/// The narrowest gap, in ems, that is a space.
const SPACE: f64 = 0.12;

pub struct Line {
    /// From left to right. Never empty.
    pub words: Vec<Word>,
    pub rect: Rect,
    pub baseline: f64,
    pub size: f64,
}

/// From top to bottom.
pub fn gather(mut words: Vec<Word>) -> Vec<Line> {
    words.sort_by(|a, b| a.baseline.total_cmp(&b.baseline));
    let mut rows: Vec<Vec<Word>> = Vec::new();
    for word in words {
        match rows.last_mut() {
            Some(row) if word.baseline - row[0].baseline < 0.45 * word.size.max(row[0].size) => row.push(word),
            _ => rows.push(vec![word]),
        }
    }
    rows.into_iter().filter_map(Line::new).collect()
}

impl Line {
    fn new(mut words: Vec<Word>) -> Option<Self> {
        let middle = words.get(words.len() / 2)?;
        let (baseline, size) = (middle.baseline, middle.size);
        words.sort_by(|a, b| a.left.total_cmp(&b.left));
        // Printing a word twice, a hair apart, is one way to make it bold.
        words.dedup_by(|again, first| {
            let twice =
                again.text == first.text && again.left - first.left < 0.3 * (first.right - first.left).min(first.size);
            first.style.bold |= twice && (again.style.bold || again.left - first.left > 0.05);
            twice
        });
        words.iter_mut().for_each(|word| word.raised |= baseline - word.baseline > 0.2 * size && word.size < size);
        let rect = words.iter().map(Word::rect).reduce(|all, rect| all.union(rect))?;
        Some(Self { words, rect, baseline, size })
    }

    pub fn item(&self) -> Item {
        let first = self.words.chunk_by(|a, b| !is_spaced(a, b)).next().and_then(<[Word]>::last);
        let opening = first.map_or(0.0, |word| word.right - self.rect.x0);
        Item { rect: self.rect, content: Content::Line(TextLine { text: text(&self.words), size: self.size, opening }) }
    }
}

fn is_spaced(before: &Word, word: &Word) -> bool {
    let gap = (word.left - before.right) / word.size;
    gap > SPACE || (word.spaced && gap > 0.02)
}

pub fn text(words: &[Word]) -> Styled {
    let mut text = Styled::default();
    for (number, word) in words.iter().enumerate() {
        if number > 0 && is_spaced(&words[number - 1], word) {
            text.separate(" ");
        }
        let after = words.get(number + 1).map_or("", |next| &next.text);
        // A soft hyphen that was drawn is a hyphen on the page, and may be the dash of a range.
        let written = if word.text.is_ascii() { word.text.to_string() } else { nfc(&word.text.replace('\u{ad}', "-")) };
        let written = if word.raised { superscript(text.as_str(), &written, after) } else { written };
        text.push(&written, word.style, None);
    }
    text
}

/// With a line break between lines.
pub fn block_text(words: Vec<Word>) -> Styled {
    let mut block = Styled::default();
    for line in gather(words) {
        block.separate("\n");
        block.append(&text(&line.words));
    }
    block
}
