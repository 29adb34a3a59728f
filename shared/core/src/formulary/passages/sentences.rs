//! Where sentences end.

use std::ops::Range;

/// The bytes of each sentence of `text`, without the spaces between them.
pub fn sentences(text: &str) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let stops = text.match_indices(['.', '\n']).map(|(at, _)| at + 1).filter(|&end| ends_sentence(text, end));
    for end in stops.chain([text.len()]) {
        let sentence = text[start..end].trim_start();
        if !sentence.is_empty() {
            found.push(end - sentence.len()..end - sentence.len() + sentence.trim_end().len());
        }
        start = end;
    }
    found
}

fn ends_sentence(text: &str, end: usize) -> bool {
    let rest = &text[end..];
    text[..end].ends_with('\n')
        || (rest.starts_with(char::is_whitespace) && !rest.trim_start().starts_with(char::is_lowercase))
}
