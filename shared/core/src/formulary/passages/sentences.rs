//! Where sentences end.

use std::ops::Range;

/// Their full stop ends no sentence.
const ABBREVIATIONS: [&str; 6] = ["St", "Dr", "TS", "vd", "VD", "tr"];

/// The bytes of each sentence of `text`, without the spaces between them.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let stops = text.match_indices(['.', '\n']).map(|(at, _)| at + 1).filter(|&end| ends_sentence(text, end));
    cut(text, 0..text.len(), stops)
}

/// Cuts `whole` at each of `stops`, and trims the parts.
pub(super) fn cut(text: &str, whole: Range<usize>, stops: impl IntoIterator<Item = usize>) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = whole.start;
    for end in stops.into_iter().chain([whole.end]) {
        let part = text.get(start..end).unwrap_or_default().trim_start();
        if !part.is_empty() {
            found.push(end - part.len()..end - part.len() + part.trim_end().len());
        }
        start = start.max(end);
    }
    found
}

fn ends_sentence(text: &str, end: usize) -> bool {
    let (before, rest) = text.split_at(end);
    let Some(before) = before.strip_suffix('.') else { return true };
    let word = before.rsplit(|letter: char| !letter.is_alphanumeric()).next().unwrap_or_default();
    let is_numbering = before.len() <= 2 && word.len() == before.len();
    let is_caption =
        before.strip_suffix(word).is_some_and(|start| start.ends_with("Bảng ") || start.ends_with("Hình "));
    let is_short_form = ABBREVIATIONS.contains(&word) || is_numbering || (is_caption && before.len() < 12);
    rest.starts_with(char::is_whitespace) && !rest.trim_start().starts_with(char::is_lowercase) && !is_short_form
}
