//! What could be the title of a monograph, or of a member of a group. Heading levels say nothing of either.

use std::ops::Range;

use duocthu_core::text::slug;

use super::headings::{self, Line};
use crate::{Lead, Piece};

const LONGEST_TITLE: usize = 200;
/// The book's own parts, whose titles stand above a monograph's or explain its headings.
const PART_WORDS: [&str; 4] = ["chuyen_luan", "duoc_thu", "khac_biet", "huong_dan"];
const BACK_MATTER: [&str; 4] = ["phu_luc", "cac_phu_luc", "muc_luc", "bang_tra_cuu"];

pub struct Title {
    pub text: String,
    pub lines: Range<usize>,
    pub capitals: bool,
    /// Marked as a heading, or bold, and not in italics as a label is.
    pub set_apart: bool,
}

impl Title {
    pub fn at(lines: &[Line], number: usize) -> Option<Self> {
        let (text, lead) =
            lines[number].text().filter(|(text, _)| text.len() <= LONGEST_TITLE && lines[number].cue.is_none())?;
        let set_apart = (lead == Lead::Heading || text.is_bold()) && !text.is_all(0..text.len(), |style| style.italic);
        let text = text.as_str();
        let capitals = is_capitals(text);
        let fits = text.contains(|c: char| c.is_ascii_alphabetic()) && !text.contains(';');
        let bare = !text.ends_with(['.', ':', ',']) || (capitals && set_apart);
        (fits && bare).then(|| Self {
            text: text.trim_end_matches(['.', ':']).to_owned(),
            lines: number..number + 1,
            capitals,
            set_apart,
        })
    }

    /// The one that ends where `free` does. It may run over lines, or have its bracket on a line of its own.
    pub fn ending(lines: &[Line], free: Range<usize>) -> Option<Self> {
        let mut above = free.rev().map_while(|number| Self::at(lines, number)).take_while(|title| !title.is_of_part());
        let mut title = above.next()?;
        for upper in above.take(3) {
            let in_bracket =
                title.text.starts_with('(') || title.text.matches(')').count() > title.text.matches('(').count();
            let same_type = title.capitals && upper.capitals && title.set_apart == upper.set_apart;
            if !in_bracket && !same_type {
                break;
            }
            title = Self {
                text: format!("{} {}", upper.text, title.text),
                lines: upper.lines.start..title.lines.end,
                ..upper
            };
        }
        (title.capitals || title.set_apart || title.lines.start == 0).then_some(title)
    }

    pub fn is_plain_to_see(&self) -> bool {
        self.capitals && self.set_apart
    }

    fn is_of_part(&self) -> bool {
        let name = slug(&self.text);
        PART_WORDS.iter().any(|words| name.contains(words)) || self.opens_back_matter()
    }

    pub fn opens_back_matter(&self) -> bool {
        self.set_apart && {
            let name = slug(&self.text);
            BACK_MATTER.iter().any(|words| name.starts_with(words))
        }
    }

    /// Without its bracket.
    pub fn name(&self) -> &str {
        self.text.split('(').next().unwrap_or_default().trim()
    }
}

/// Mostly capitals before any bracket, so that "HMG-CoA" passes.
pub fn is_capitals(text: &str) -> bool {
    let count = |test: fn(char) -> bool| {
        text.chars().take(LONGEST_TITLE).take_while(|&c| c != '(').filter(|&c| test(c)).count()
    };
    let capitals = count(char::is_uppercase);
    capitals >= 3 && capitals >= 3 * count(char::is_lowercase)
}

/// A file that does not may go on where another ends.
pub fn opens_with_title(pieces: &[Piece]) -> bool {
    let lines: Vec<Line> = pieces.iter().take(2).cloned().flat_map(headings::split).collect();
    let title = lines.first().and_then(|_| Title::at(&lines, 0));
    title
        .is_some_and(|title| title.capitals || (title.set_apart && lines.get(1).is_some_and(|line| line.cue.is_some())))
}
