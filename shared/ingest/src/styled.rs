//! Text that keeps its type style and its place in the book while it is cut and joined.

use std::ops::Range;
use std::sync::Arc;

use duocthu_core::formulary::Pages;
use duocthu_core::formulary::source::{Origin, Place};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Style {
    pub bold: bool,
    pub italic: bool,
}

/// Where text is printed.
#[derive(Debug, Clone, PartialEq)]
pub struct Spot {
    pub pages: Pages,
    pub origin: Option<Origin>,
}

#[derive(Debug, Clone, Default)]
pub struct Styled {
    text: String,
    runs: Vec<Run>,
}

#[derive(Debug, Clone)]
struct Run {
    end: usize,
    style: Style,
    spot: Option<Arc<Spot>>,
}

impl Styled {
    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn push(&mut self, text: &str, style: Style, spot: Option<&Arc<Spot>>) {
        if text.is_empty() {
            return;
        }
        self.text.push_str(text);
        let end = self.text.len();
        match self.runs.last_mut() {
            Some(run) if run.style == style && run.spot.as_ref() == spot => run.end = end,
            _ => self.runs.push(Run { end, style, spot: spot.cloned() }),
        }
    }

    /// Adds to the last run. Empty text stays empty, so a separator never comes first.
    pub fn separate(&mut self, separator: &str) {
        if let Some(run) = self.runs.last_mut() {
            self.text.push_str(separator);
            run.end = self.text.len();
        }
    }

    pub fn append(&mut self, other: &Styled) {
        self.append_part(other, 0..other.len());
    }

    /// Adds the next line of a paragraph. A line may break inside "mg/kg" or "beta-lactam", and no space is added there.
    pub fn run_on(&mut self, next: &Styled) {
        let in_word = self.text.strip_suffix(['/', '-', '–']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        self.separate(if in_word || next.text.starts_with('/') { "" } else { " " });
        self.append(next);
    }

    /// Says where all of it is printed.
    pub fn place(&mut self, spot: Option<&Arc<Spot>>) {
        self.runs.iter_mut().for_each(|run| run.spot = spot.cloned());
    }

    fn append_part(&mut self, other: &Styled, part: Range<usize>) {
        for (range, run) in other.runs_in(part) {
            self.push(&other.text[range], run.style, run.spot.as_ref());
        }
    }

    /// Without the white space at its ends.
    pub fn slice(&self, part: Range<usize>) -> Styled {
        let mut slice = Styled::default();
        slice.append_part(self, self.trimmed(part));
        slice
    }

    /// One plain space between words, and none where a converter split a unit or loosened a stop.
    pub fn tidy(&self) -> Styled {
        let mut tidy = Styled::default();
        let mut words = self.text.split_whitespace().peekable();
        while let Some(word) = words.next() {
            let start = word.as_ptr() as usize - self.text.as_ptr() as usize;
            if !closes_up(&tidy.text, word) {
                tidy.separate(" ");
            }
            let is_degree = word == "o"
                && tidy.text.trim_end().ends_with(|c: char| c.is_ascii_digit())
                && words.peek().is_some_and(|next| next.trim_end_matches(|c: char| c.is_ascii_punctuation()) == "C");
            // A converter sets the raised ring of "25 °C" level, as a letter.
            if is_degree { tidy.separate("°") } else { tidy.append_part(self, start..start + word.len()) }
        }
        tidy
    }

    /// The longest stretches whose style passes the test.
    pub fn stretches(&self, test: impl Fn(Style) -> bool) -> Vec<Range<usize>> {
        let mut stretches: Vec<Range<usize>> = Vec::new();
        for (range, _) in self.runs_in(0..self.len()).filter(|(_, run)| test(run.style)) {
            let range = self.trimmed(range);
            match stretches.last_mut() {
                _ if range.is_empty() => {}
                Some(last) if self.text[last.end..range.start].trim_start().is_empty() => last.end = range.end,
                _ => stretches.push(range),
            }
        }
        stretches
    }

    /// Whether every letter of the part has such a style.
    pub fn is_all(&self, part: Range<usize>, test: impl Fn(Style) -> bool) -> bool {
        self.runs_in(part).all(|(range, run)| test(run.style) || !self.text[range].contains(char::is_alphabetic))
    }

    pub fn is_bold(&self) -> bool {
        self.text.contains(char::is_alphabetic) && self.is_all(0..self.len(), |style| style.bold)
    }

    pub fn is_emphasised(&self) -> bool {
        self.text.contains(char::is_alphabetic) && self.is_all(0..self.len(), |style| style != Style::default())
    }

    pub fn places(&self) -> Vec<Place> {
        let mut places: Vec<Place> = Vec::new();
        for run in &self.runs {
            let Some(spot) = &run.spot else { return Vec::new() };
            match places.last_mut() {
                Some(place) if place.pages == spot.pages && place.origin == spot.origin => place.end = run.end,
                _ => places.push(Place { end: run.end, pages: spot.pages, origin: spot.origin.clone() }),
            }
        }
        places
    }

    pub fn pages(&self) -> Option<Pages> {
        self.spots().map(|spot| spot.pages).reduce(Pages::union)
    }

    pub fn origin(&self) -> Option<&Origin> {
        self.spots().find_map(|spot| spot.origin.as_ref())
    }

    pub fn last_spot(&self) -> Option<&Arc<Spot>> {
        self.runs.last()?.spot.as_ref()
    }

    pub fn spots(&self) -> impl Iterator<Item = &Arc<Spot>> {
        self.runs.iter().filter_map(|run| run.spot.as_ref())
    }

    fn trimmed(&self, part: Range<usize>) -> Range<usize> {
        let rest = self.text[part.clone()].trim_start();
        let start = part.end - rest.len();
        start..start + rest.trim_end().len()
    }

    fn runs_in(&self, part: Range<usize>) -> impl Iterator<Item = (Range<usize>, &Run)> {
        let first = self.runs.partition_point(|run| run.end <= part.start);
        self.runs[first..].iter().scan(part.start, move |start, run| {
            let range = *start..run.end.min(part.end);
            *start = run.end;
            (!range.is_empty()).then_some((range, run))
        })
    }
}

/// "mg/ kg", "m2 /ngày" and "m2 ;" lose their space. Nothing that could fuse two numbers does.
fn closes_up(before: &str, word: &str) -> bool {
    let after_slash = before.strip_suffix('/').is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
    let before_slash = word.strip_prefix('/').is_some_and(|rest| rest.starts_with(char::is_alphabetic));
    (after_slash && word.starts_with(char::is_alphabetic))
        || (before_slash && before.ends_with(char::is_alphanumeric))
        || matches!(word, "." | "," | ";" | ":" | ")" | ")." | "),")
        || (before.ends_with('°') && word.starts_with('C'))
}
