//! Printed pages, from a stated range, `<!-- page N -->` marks and running heads.

use std::path::Path;
use std::sync::Arc;

use duocthu_core::formulary::Pages;

use super::heads;
use crate::{Note, Remark, Spot};

/// Stands in the text wherever a page begins.
pub const PAGE_BREAK: char = '\u{c}';
/// A full page of the book has about this many characters, and a sparse one half as many.
const FULL_PAGE: usize = 8_000;

/// The pages of each stretch between two breaks, handed out as the text is read.
pub struct Pager {
    spots: Vec<Option<Arc<Spot>>>,
    at: usize,
}

impl Pager {
    pub fn spot(&self) -> Option<&Arc<Spot>> {
        self.spots.get(self.at)?.as_ref()
    }

    pub fn position(&self) -> usize {
        self.at
    }

    pub fn go_to(&mut self, position: usize) {
        self.at = position;
    }

    /// Turns a page for each break in the text.
    pub fn pass(&mut self, text: &str) {
        self.at += text.matches(PAGE_BREAK).count();
    }
}

/// Where a page begins.
#[derive(Debug, Clone, Copy)]
struct Turn {
    page: Option<Pages>,
    marked: bool,
}

/// "1118-1122", "[1118, 1122]" or "1118".
pub fn range(text: &str) -> Option<Pages> {
    let numbers = text.split(|c: char| !c.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let numbers: Vec<u32> = numbers.map(|digits| digits.parse().ok()).collect::<Option<_>>()?;
    let (first, last) = (*numbers.first()?, *numbers.last()?);
    (0 < first && first <= last && last < 100_000).then_some(Pages { first, last })
}

pub fn in_name(path: &Path) -> Option<Pages> {
    let name = path.file_stem()?.to_str()?.to_lowercase();
    let rest = ["pages", "page", "trang"].into_iter().find_map(|word| Some(name.rsplit_once(word)?.1))?;
    // What follows the numbers, such as " (1)" on a copy, is no page.
    range(rest.split(|c: char| !c.is_ascii_digit() && !"_-–".contains(c)).next()?)
}

/// The text with a [`PAGE_BREAK`] for each mark and running head, and without its comments.
pub fn find(text: &str, stated: Option<Pages>) -> (String, Pager, Vec<Note>) {
    let (mut body, mut turns) = (String::with_capacity(text.len()), Vec::new());
    let mut rest = text;
    while let Some((before, (comment, after))) =
        rest.split_once("<!--").and_then(|(before, open)| Some((before, open.split_once("-->")?)))
    {
        strip_heads(before, &mut body, &mut turns);
        let comment = comment.trim().to_lowercase();
        let number = ["page", "trang"].into_iter().find_map(|word| comment.strip_prefix(word));
        if let Some(page) = number.filter(|number| !number.contains(char::is_alphabetic)).and_then(range) {
            body.push(PAGE_BREAK);
            turns.push(Turn { page: Some(page), marked: true });
        } else if comment == "image" || comment.starts_with("formula") {
            body.push_str("![]()");
        }
        rest = after;
    }
    strip_heads(rest, &mut body, &mut turns);

    let lengths: Vec<usize> = body.split(PAGE_BREAK).map(|part| part.trim().chars().count()).collect();
    let mut notes = Vec::new();
    let pages = match turns.iter().any(|turn| turn.marked) {
        true => by_marks(&turns, &lengths, stated),
        false => by_heads(&turns, &lengths, stated, &mut notes),
    };
    let spots = pages.into_iter().map(|pages| Some(Arc::new(Spot { pages: pages?, origin: None }))).collect();
    (body, Pager { spots, at: 0 }, notes)
}

fn strip_heads(text: &str, body: &mut String, turns: &mut Vec<Turn>) {
    for line in text.split_inclusive('\n') {
        let mut done = 0;
        for head in heads::find(line) {
            body.push_str(&line[done..head.range.start]);
            body.extend([' ', PAGE_BREAK, ' ']);
            done = head.range.end;
            turns.push(Turn { page: head.page, marked: false });
        }
        body.push_str(&line[done..]);
    }
}

/// How many pages beyond its first a stretch of text can reach.
fn reach(length: usize) -> u32 {
    if length <= FULL_PAGE { 0 } else { u32::try_from(length * 2 / FULL_PAGE).unwrap_or(100_000) }
}

/// A mark is the operator's word. Only text too long for one page runs on towards the next mark.
fn by_marks(turns: &[Turn], lengths: &[usize], stated: Option<Pages>) -> Vec<Option<Pages>> {
    let marks: Vec<(usize, Pages)> = turns
        .iter()
        .zip(1..)
        .filter_map(|(turn, stretch)| Some((stretch, turn.page.filter(|_| turn.marked)?)))
        .collect();
    let opening = stated.zip(marks.first()).map(|(stated, (_, mark))| Pages {
        first: stated.first,
        last: (mark.first - 1).clamp(stated.first, stated.last),
    });
    let mut pages = vec![opening; marks.first().map_or(0, |(stretch, _)| *stretch)];
    for (number, &(start, mark)) in marks.iter().enumerate() {
        let next = marks.get(number + 1);
        let end = next.map_or(lengths.len(), |(stretch, _)| *stretch);
        let limit = next.map(|(_, next)| next.first - 1).or(stated.map(|stated| stated.last)).unwrap_or(u32::MAX);
        let last = (mark.last + reach(lengths[start..end].iter().sum())).min(limit).max(mark.last);
        pages.resize(end, Some(Pages { first: mark.first, last }));
    }
    pages
}

/// A head opens its page, and heads get lost. So text lies from the head before it to the page before the next.
fn by_heads(turns: &[Turn], lengths: &[usize], stated: Option<Pages>, notes: &mut Vec<Note>) -> Vec<Option<Pages>> {
    let numbered: Vec<(usize, Pages)> =
        turns.iter().zip(1..).filter_map(|(turn, stretch)| Some((stretch, turn.page?))).collect();
    // Each head that is believed: the stretch that it opens, and the least and the greatest page that it can be.
    let mut heads: Vec<(usize, Pages)> = Vec::new();
    let mut floor = stated.map_or(1, |stated| stated.first + u32::from(lengths[0] > 0));
    for (number, &(stretch, head)) in numbered.iter().enumerate() {
        let later = &numbered[number + 1..numbered.len().min(number + 3)];
        let leaps = later.len() == 2 && later.iter().all(|(_, next)| floor <= next.last && next.last < head.first);
        let page = Pages { first: head.first.max(floor), last: head.last.min(stated.map_or(u32::MAX, |all| all.last)) };
        if page.first <= page.last && !leaps {
            floor = page.first + u32::from(lengths[stretch] > 0);
            heads.push((stretch, page));
        } else if lengths[stretch] > 0 && head.last + 1 != floor {
            notes.push(Remark::OddHead(head.first).on(stated));
        }
    }
    for number in (1..heads.len()).rev() {
        let (next, page) = (heads[number].1, &mut heads[number - 1].1);
        page.last = page.last.min(next.last - 1).max(page.first);
    }

    let (Some(&(start, first)), Some(&(end, last))) = (heads.first(), heads.last()) else {
        return vec![stated; lengths.len()];
    };
    let earliest = first.first.saturating_sub(1 + reach(lengths[..start].iter().sum())).max(1);
    let all = stated.unwrap_or(Pages { first: earliest, last: last.last + reach(lengths[end..].iter().sum()) });
    let mut pages = Vec::new();
    let mut from = all.first;
    for (stretch, head) in heads {
        pages.resize(stretch, Some(Pages { first: from, last: (head.last - 1).max(from) }));
        from = head.first;
    }
    pages.resize(lengths.len(), Some(Pages { first: from, last: all.last.max(from) }));
    pages
}
