//! Takes the running head and foot off a page, and reads its number from them.

use hayro::kurbo::Rect;

use super::lines::{self, Line};
use crate::ink::Word;

/// The share of the page's height, at the top and at the bottom, in which they can stand.
const MARGIN: f64 = 0.14;
const BOOK: &str = "QGVN";

pub fn take(words: &mut Vec<Word>, page: Rect) -> Option<u32> {
    let near = |test: &dyn Fn(f64) -> bool| {
        lines::gather(words.iter().filter(|word| test(word.baseline / page.height())).cloned().collect())
    };
    let (top, mut bottom) = (near(&|share| share < MARGIN), near(&|share| share > 1.0 - MARGIN));
    bottom.reverse();
    let running: Vec<&Line> = [&top, &bottom]
        .into_iter()
        .filter_map(|edge| edge.first().filter(|line| is_running(line, edge.get(1), page)))
        .collect();
    words.retain(|word| !running.iter().any(|line| (line.rect.y0..line.rect.y1).contains(&word.baseline)));
    let named = running.iter().find(|line| names_book(line)).and_then(|line| number(line));
    named.or_else(|| running.iter().rev().find_map(|line| number(line)))
}

fn names_book(line: &Line) -> bool {
    lines::text(&line.words).as_str().contains(BOOK)
}

/// A line of the text may well open with a number, but it has no wide gap beside it and is as full as the rest.
fn is_running(line: &Line, neighbour: Option<&Line>, page: Rect) -> bool {
    let apart = neighbour.is_none_or(|next| (next.baseline - line.baseline).abs() > 1.7 * line.size);
    let text = lines::text(&line.words);
    let short = line.words.len() <= 14 && !text.as_str().ends_with(['.', ',', ';', ':']);
    let alone_in_middle = line.words.len() == 1 && (line.rect.center().x - page.center().x).abs() < line.size;
    names_book(line) || ((apart || alone_in_middle) && short && number(line).is_some())
}

/// At either end. The "2" of "DTQGVN 2" is the edition.
fn number(line: &Line) -> Option<u32> {
    let text = lines::text(&line.words);
    let words: Vec<&str> = text.as_str().split(' ').filter(|word| !["-", "–", "|", "Trang"].contains(word)).collect();
    let last = match words[..] {
        [.., before, _] if before.ends_with(BOOK) => None,
        _ => words.last(),
    };
    let is_page = |word: &&&str| word.len() <= 5 && word.bytes().all(|byte| byte.is_ascii_digit());
    words.first().into_iter().chain(last).find(is_page)?.parse().ok().filter(|&number| number > 0)
}
