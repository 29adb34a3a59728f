//! Cuts a passage down to the words that bear on a pair.

use crate::clinical::classes::Reference;
use crate::clinical::reading::Sentence;

const GAP: &str = "…";
/// A shorter list is read at a glance.
const LONG_LIST: usize = 10;
/// A longer last item may hold the sentence's verb or its advice.
const ITEM_WORDS: usize = 5;

/// The sentence, but of a long list after a colon only the items that refer to the drug.
pub fn shortened(sentence: &Sentence, references: &[Reference]) -> String {
    let (text, line) = (sentence.text(), &sentence.line);
    let Some(colon) = line.words.iter().position(|word| word == ":") else { return text.to_owned() };
    let (mut cuts, mut depth) = (vec![colon], 0_usize);
    for (at, word) in line.words.iter().enumerate().skip(colon) {
        match word.as_str() {
            "(" => depth += 1,
            ")" => depth = depth.saturating_sub(1),
            "," | ";" if depth == 0 => cuts.push(at),
            _ => {}
        }
    }
    let is_list = cuts.len() >= LONG_LIST && line.words.len() - colon <= cuts.len() * (ITEM_WORDS + 1);
    if !is_list || references.is_empty() || references.iter().any(|reference| reference.at.start < colon) {
        return text.to_owned();
    }
    cuts.push(line.words.len());
    let byte = |at: usize| line.starts.get(at).copied().unwrap_or(text.len());
    let mut kept = Vec::new();
    for item in cuts.windows(2) {
        let refers = references.iter().any(|reference| (item[0]..item[1]).contains(&reference.at.start));
        let closes = item[1] == line.words.len() && item[1] - item[0] > ITEM_WORDS + 2;
        let words = if refers || closes { text[byte(item[0]) + 1..byte(item[1])].trim() } else { GAP };
        if kept.last() != Some(&words) {
            kept.push(words);
        }
    }
    format!("{} {}", &text[..=byte(colon)], kept.join(", "))
}

/// The chosen sentences of a passage, by their places, after the passage's own label if they lack it.
pub fn joined(first: &Sentence, parts: &[(usize, String)]) -> String {
    let mut words = String::new();
    if let Some(colon) = first.line.words.iter().take(12).position(|word| word == ":")
        && parts.first().is_some_and(|(place, _)| *place > 0)
    {
        words.push_str(&first.text()[..=first.line.starts[colon]]);
    }
    let mut expected = 0;
    for (place, part) in parts {
        if !words.is_empty() {
            words.push_str(&if *place == expected { " ".to_owned() } else { format!(" {GAP} ") });
        }
        words.push_str(part);
        expected = place + 1;
    }
    words
}
