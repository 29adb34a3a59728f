//! The book's running heads, as they land in converted text: "102 **Name** DTQGVN 2", "DTQGVN 2 Name 103", or both.

use std::ops::Range;
use std::sync::LazyLock;

use duocthu_core::formulary::Pages;
use regex::Regex;

static BOOK: LazyLock<Option<Regex>> =
    LazyLock::new(|| Regex::new(r"\*{0,2}D[TƯ]QGVN(?: ?2\b)?(?:\*\*)?(?: +D[TƯ]QGVN ?2\b)?").ok());
const LONGEST_NAME_WORDS: usize = 12;
/// In bytes, with room for a second name. Nothing further along the line is looked at.
const LONGEST_HALF: usize = 600;

pub struct Head {
    pub range: Range<usize>,
    /// A pair of facing heads leaves two pages possible.
    pub page: Option<Pages>,
}

/// A left-hand page is even and a right-hand one odd. Any other number near a head is the sentence's own, and stays.
pub fn find(line: &str) -> Vec<Head> {
    let mut heads: Vec<Head> = Vec::new();
    let books = BOOK.as_ref().filter(|_| line.contains("QGVN")).into_iter().flat_map(|book| book.find_iter(line));
    for book in books {
        let done = heads.last().map_or(0, |head| head.range.end);
        if book.start() < done {
            continue;
        }
        let (before, after) = (&line[done..book.start()], &line[book.end()..]);
        let after = &after[..after.floor_char_boundary(LONGEST_HALF)];
        let right = right_half(after).filter(|(page, _)| page % 2 == 1);
        let left = left_half(before).filter(|(page, _)| page % 2 == 0);
        let (left, right) = match (left, right) {
            (Some((even, _)), Some((odd, length))) if odd != even + 1 => match after[length..].trim().is_empty() {
                true => (None, right),
                false => (left, None),
            },
            both => both,
        };
        // The other drug on the page may be named too, without a number.
        let start = left.map_or_else(|| if is_bold_name(before) { 0 } else { before.len() }, |(_, start)| start);
        let end = right.map_or(0, |(_, length)| length);
        let end = if is_bold_name(&after[end..]) { after.trim_end().len() } else { end };
        let page = left.or(right).zip(right.or(left)).map(|((first, _), (last, _))| Pages { first, last });
        heads.push(Head { range: done + start..book.end() + end, page });
    }
    heads
}

fn offset(word: &str, text: &str) -> usize {
    word.as_ptr() as usize - text.as_ptr() as usize
}

fn page_number(word: &str) -> Option<u32> {
    let digits = word.trim_matches('*');
    digits.parse().ok().filter(|&page| page > 0 && digits.len() <= 4 && !digits.starts_with('+'))
}

fn is_name(text: &str) -> bool {
    let name = text.trim_matches(['*', ' ']);
    name.starts_with(char::is_uppercase) && !name.contains(['.', ';', ':', '|', '*'])
}

/// All of it, so that a heading or a label beside a head is never taken along.
fn is_bold_name(text: &str) -> bool {
    let text = text.trim_start_matches(['#', ' ']).trim_end();
    text.len() < 200
        && text.starts_with("**")
        && text.ends_with("**")
        && is_name(text)
        && !crate::segment::could_be_heading(text.trim_matches('*'))
}

/// The page of "102 Name" at the end of the text, and where that starts.
fn left_half(before: &str) -> Option<(u32, usize)> {
    let mut words = before.split_whitespace().rev().take(LONGEST_NAME_WORDS);
    let (word, page) = words.find_map(|word| Some((word, page_number(word).filter(|&page| page > 9)?)))?;
    let start = offset(word, before);
    let name = before[start + word.len()..].trim();
    (is_name(name) || before.trim() == word).then_some((page, start))
}

/// The page of "Name 103" at the start of the text, and its length.
fn right_half(after: &str) -> Option<(u32, usize)> {
    let mut words = after.split_whitespace().take(LONGEST_NAME_WORDS);
    let (word, page) = words.find_map(|word| Some((word, page_number(word).filter(|&page| page > 9)?)))?;
    let start = offset(word, after);
    (is_name(&after[..start]) || after.trim() == word).then_some((page, start + word.len()))
}
