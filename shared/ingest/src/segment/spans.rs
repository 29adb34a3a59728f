//! Finds where monographs begin and end, and the members of a group.
//!
//! The gravest fault here is to let one drug's text run on under another's name. In doubt, text is left out and reported.

use std::collections::BTreeSet;
use std::ops::Range;

use duocthu_core::text::slug;
use duocthu_core::vocabulary::Section;

use super::headings::{Cue, Line};
use super::titles::Title;
use crate::{Note, Piece, Remark, Styled};

/// A converter may put the end of the column before between a title and its first heading.
const MOST_STRAY_LINES: usize = 6;
const GROUP_WORDS: [&str; 3] = ["cac_", "thuoc_", "nhom_"];

pub struct Span {
    pub title: String,
    /// The first line of the title.
    pub start: usize,
    pub body: Range<usize>,
    /// The sub-titles of a group's members, in order.
    pub members: Vec<Title>,
}

/// The monograph being read.
struct Open {
    span: Span,
    seen: BTreeSet<Section>,
    section: Option<Section>,
    /// The words of its opening sections, where a group names its members.
    names: BTreeSet<String>,
}

/// What a heading shows to have happened above it.
enum Turn {
    Monograph(Title),
    Member(Title),
    /// The sections start again, and no title says for which drug.
    Nameless,
}

pub fn find(lines: &[Line], whole_book: bool, notes: &mut Vec<Note>) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut open: Option<Open> = None;
    let mut close = |open: Option<Open>, end: usize| {
        spans.extend(open.map(|Open { span, .. }| Span { body: span.body.start.min(end)..end, ..span }));
    };
    // The first line that no heading has claimed yet.
    let mut free = 0;
    let mut in_back_matter = false;
    for (number, line) in lines.iter().enumerate() {
        let back_matter = Title::at(lines, number).is_some_and(|title| title.opens_back_matter());
        if back_matter || matches!(line.piece, Piece::Gap) {
            in_back_matter |= back_matter && open.is_some();
            close(open.take(), number);
            free = number + 1;
        }
        let Some((text, _)) = line.text() else { continue };
        if let Some(cue) = line.cue {
            let heading = Heading { lines, free: free..number, text, cue };
            let turn = match &open {
                Some(open) => heading.inside(open, whole_book, notes),
                None if in_back_matter && cue.section != Section::Inn => None,
                None => heading.outside(whole_book || in_back_matter || free > 0, notes),
            };
            match (turn, &mut open) {
                (Some(Turn::Monograph(title)), _) => close(open.replace(Open::new(&title)), title.lines.start),
                (Some(Turn::Member(title)), Some(open)) => open.span.members.push(title),
                (Some(Turn::Nameless), _) => close(open.take(), number),
                _ => {}
            }
            open.iter_mut().for_each(|open| open.enter(cue));
            free = number + 1;
        }
        if let Some(open) = open.as_mut().filter(|open| open.section <= Some(Section::Forms)) {
            open.names.extend(slug(text.as_str()).split('_').map(str::to_owned));
        }
    }
    close(open, lines.len());
    spans
}

impl Open {
    fn new(title: &Title) -> Self {
        let body = title.lines.end..title.lines.end;
        let span = Span { title: title.text.clone(), start: title.lines.start, body, members: Vec::new() };
        Self { span, seen: BTreeSet::new(), section: None, names: BTreeSet::new() }
    }

    fn enter(&mut self, cue: Cue) {
        // Words in plain type are trusted this far only in the opening sections, which the book runs in with their text.
        if cue.strong
            || self.section.is_none()
            || (self.section < Some(cue.section) && self.section < Some(Section::Pharmacology))
        {
            self.seen.insert(cue.section);
            self.section = Some(cue.section);
        }
    }

    fn has_member(&self, title: &Title, repeats: bool) -> bool {
        let (name, own) = (slug(title.name()), slug(&self.span.title));
        let named = !own.starts_with(&name) && name.split('_').all(|word| self.names.contains(word));
        let is_group = !self.span.members.is_empty() || GROUP_WORDS.iter().any(|word| own.starts_with(word));
        let marked = title.capitals || title.set_apart;
        self.section > Some(Section::Forms)
            && ((named && marked && (repeats || is_group)) || (is_group && repeats && title.is_plain_to_see()))
    }
}

struct Heading<'a> {
    lines: &'a [Line],
    /// The lines between the heading before and this one.
    free: Range<usize>,
    text: &'a Styled,
    cue: Cue,
}

impl Heading<'_> {
    /// Every monograph opens with this, and nothing else has it.
    fn is_inn(&self) -> bool {
        self.cue.section == Section::Inn && (self.cue.strong || self.text.as_str()[..self.cue.length].ends_with(':'))
    }

    /// With no monograph open. After other text, a title must be plainer to see than at the top of a file.
    fn outside(&self, wary: bool, notes: &mut Vec<Note>) -> Option<Turn> {
        let opens = self.cue.section <= Section::Class;
        let title = Title::ending(self.lines, self.free.clone());
        let title = title.filter(|title| self.is_inn() || ((opens || !wary) && (title.capitals || title.set_apart)));
        let lost = || self.stray_title().or_else(|| if wary { None } else { self.named_by_inn(notes) });
        title.or_else(|| self.is_inn().then(lost).flatten()).map(Turn::Monograph)
    }

    fn inside(&self, open: &Open, whole_book: bool, notes: &mut Vec<Note>) -> Option<Turn> {
        let section = self.cue.section;
        let repeats = open.seen.contains(&section);
        let opens = section <= Section::Class && (repeats || open.section > Some(Section::Forms));
        let title = Title::ending(self.lines, self.free.clone());
        if opens && self.is_inn() {
            return title.or_else(|| self.stray_title()).or_else(|| self.named_by_inn(notes)).map(Turn::Monograph);
        }
        let restarts = self.cue.strong && repeats && Some(section) <= open.section;
        // After its last sections, a monograph does not go back to its first.
        let starts_over = restarts && section <= Section::Indications && open.section >= Some(Section::Dosage);
        match title {
            Some(title) if open.has_member(&title, repeats) => Some(Turn::Member(title)),
            Some(title) if opens && (title.capitals || title.set_apart) => Some(Turn::Monograph(title)),
            Some(title) if starts_over && (title.capitals || title.set_apart) => Some(Turn::Monograph(title)),
            Some(title) if restarts && !whole_book && title.is_plain_to_see() => Some(Turn::Monograph(title)),
            _ if !restarts => None,
            _ => match self.stray_title() {
                Some(title) if open.has_member(&title, repeats) => Some(Turn::Member(title)),
                Some(title) if starts_over => Some(Turn::Monograph(title)),
                _ => (starts_over && section < Section::Indications).then_some(Turn::Nameless),
            },
        }
    }

    fn stray_title(&self) -> Option<Title> {
        let near = self.free.clone().rev().take(MOST_STRAY_LINES);
        near.filter_map(|number| Title::ending(self.lines, self.free.start..number + 1)).find(Title::is_plain_to_see)
    }

    fn named_by_inn(&self, notes: &mut Vec<Note>) -> Option<Title> {
        let number = self.free.end;
        let next = || self.lines.get(number + 1)?.text().map(|(text, _)| text.as_str());
        let name = Some(self.text.as_str()[self.cue.length..].trim()).filter(|name| !name.is_empty()).or_else(next)?;
        let name = name.split(['.', ';']).next()?.chars().take(80).collect::<String>().to_uppercase();
        let name = if slug(&name).is_empty() { format!("KHÔNG TÊN {number}") } else { name };
        notes.push(Remark::LostTitle(name.clone()).about(self.text));
        Some(Title { text: name, lines: number..number, capitals: true, set_apart: true })
    }
}
