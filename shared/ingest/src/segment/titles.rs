//! Finds where monographs begin and end, and the members of a group. Heading levels say nothing of either.

use std::collections::BTreeSet;
use std::ops::Range;

use duocthu_core::text::slug;
use duocthu_core::vocabulary::Section;

use super::headings::Line;
use crate::{Lead, Note, NoteKind, Piece};

const LONGEST_TITLE: usize = 200;
/// A converter may put the end of the column before between a title and its first heading.
const MOST_STRAY_LINES: usize = 4;
const BACK_MATTER: [&str; 4] = ["phu_luc", "cac_phu_luc", "muc_luc", "bang_tra_cuu"];
const GROUP_WORDS: [&str; 3] = ["cac_", "thuoc_", "nhom_"];

pub struct Span {
    pub title: String,
    /// The line of the title.
    pub start: usize,
    pub body: Range<usize>,
    /// The lines that hold a member's sub-title, in order.
    pub members: Vec<usize>,
}

/// The monograph being read.
struct Open {
    span: Span,
    seen: BTreeSet<Section>,
    section: Option<Section>,
    /// The words of its opening sections, where a group names its members.
    names: BTreeSet<String>,
}

pub fn find(lines: &[Line], whole_book: bool, notes: &mut Vec<Note>) -> Vec<Span> {
    let mut spans = Vec::new();
    let mut open: Option<Open> = None;
    let mut close = |open: Option<Open>, end: usize| {
        spans.extend(open.map(|Open { span, .. }| Span { body: span.body.start.min(end)..end, ..span }));
    };
    // The first line that no heading has claimed yet.
    let mut free = 0;
    for (number, line) in lines.iter().enumerate() {
        let Some((text, lead)) = line.text() else { continue };
        if let Some(cue) = line.cue {
            let above = title_above(lines, free..number);
            let repeats = open.as_ref().is_none_or(|open| open.seen.contains(&cue.section));
            let begins = cue.section <= Section::Class
                && open.as_ref().is_none_or(|open| repeats || open.section > Some(Section::Forms));
            let inn =
                begins && cue.section == Section::Inn && (cue.strong || text.as_str()[..cue.length].ends_with(':'));
            let title = match (above, &mut open) {
                (Some(title), Some(open)) if !inn && repeats && title.set_apart && open.has_member(&title.text) => {
                    open.span.members.push(title.start);
                    None
                }
                (Some(title), _) if inn || (begins && (title.capitals || title.set_apart)) => Some(title),
                (Some(title), open) if repeats && !whole_book && title.set_apart => {
                    let restarts = open.as_ref().is_none_or(|open| Some(cue.section) <= open.section);
                    (restarts && (title.capitals || open.is_none())).then_some(title)
                }
                (None, _) if inn || (begins && cue.strong && repeats && cue.section == Section::Atc && whole_book) => {
                    lost_title(lines, free..number, inn, notes)
                }
                _ => None,
            };
            if let Some(title) = title {
                close(open.take(), title.start);
                let span =
                    Span { title: title.text, start: title.start, body: title.end..title.end, members: Vec::new() };
                open = Some(Open { span, seen: BTreeSet::new(), section: None, names: BTreeSet::new() });
            }
            if let Some(open) = open
                .as_mut()
                .filter(|open| cue.strong || open.section < Some(cue.section) && !repeats || open.section.is_none())
            {
                open.seen.insert(cue.section);
                open.section = Some(cue.section);
            }
            free = number + 1;
        } else if (lead == Lead::Heading || text.is_bold()) && is_capitals(text.as_str()) {
            let name = slug(text.as_str());
            if BACK_MATTER.iter().any(|word| name.starts_with(word)) {
                close(open.take(), number);
                free = number + 1;
            }
        }
        if let Some(open) = open.as_mut().filter(|open| open.section <= Some(Section::Forms)) {
            open.names.extend(slug(text.as_str()).split('_').map(str::to_owned));
        }
    }
    close(open, lines.len());
    spans
}

impl Open {
    fn has_member(&self, name: &str) -> bool {
        let (name, title) = (slug(name.split('(').next().unwrap_or(name)), slug(&self.span.title));
        let named = name != title && name.split('_').all(|word| self.names.contains(word));
        self.section > Some(Section::Forms)
            && (named
                || !self.span.members.is_empty() && name.len() < 30
                || GROUP_WORDS.iter().any(|word| title.starts_with(word)))
    }
}

struct Title {
    text: String,
    start: usize,
    end: usize,
    capitals: bool,
    /// Marked as a heading, or bold.
    set_apart: bool,
}

fn title_at(lines: &[Line], number: usize) -> Option<Title> {
    let (text, lead) = lines[number].text()?;
    let set_apart = lead == Lead::Heading || text.is_bold();
    let text = text.as_str();
    let capitals = is_capitals(text);
    let fits = text.len() <= LONGEST_TITLE && text.contains(char::is_alphabetic) && !text.contains(';');
    let bare = !text.ends_with(['.', ':', ',']) || (capitals && set_apart);
    let text = text.trim_end_matches(['.', ':']).to_owned();
    (fits && bare).then_some(Title { text, start: number, end: number + 1, capitals, set_apart })
}

/// The title that ends just above a heading. It may run over lines, or have its bracket on a line of its own.
fn title_above(lines: &[Line], free: Range<usize>) -> Option<Title> {
    let mut above = free.rev().map_while(|number| title_at(lines, number));
    let mut title = above.next()?;
    for upper in above.take(2) {
        let runs_on = title.text.starts_with('(')
            || title.text.matches(')').count() > title.text.matches('(').count()
            || (title.capitals && title.set_apart == upper.set_apart && !is_part_title(&upper.text));
        if !runs_on || !(upper.capitals || title.text.starts_with('(')) {
            break;
        }
        title = Title { text: format!("{} {}", upper.text, title.text), end: title.end, ..upper };
    }
    (title.capitals || title.set_apart || title.start == 0).then_some(title)
}

/// "CÁC CHUYÊN LUẬN THUỐC" stands above the first title, and a letter of the alphabet may stand above others.
fn is_part_title(text: &str) -> bool {
    let name = slug(text);
    ["chuyen_luan", "duoc_thu", "khac_biet"].iter().any(|words| name.contains(words))
}

/// A monograph must never run into the one before it, so without a title it takes its international name.
fn lost_title(lines: &[Line], free: Range<usize>, inn: bool, notes: &mut Vec<Note>) -> Option<Title> {
    let number = free.end;
    let (text, _) = lines[number].text()?;
    let mut near = free.rev().take(MOST_STRAY_LINES).filter_map(|number| title_at(lines, number));
    if let Some(title) = near.find(|title| title.capitals && title.set_apart) {
        return Some(title);
    }
    let next = || lines.get(number + 1)?.text().map(|(text, _)| text.as_str());
    let name = Some(text.as_str()[lines[number].cue?.length..].trim()).filter(|name| !name.is_empty()).or_else(next)?;
    let name: String = name.split(['.', ';']).next()?.chars().take(80).collect::<String>().to_uppercase();
    if !inn || slug(&name).is_empty() {
        return None;
    }
    let message = format!("a monograph has no title above it, and is named \"{name}\" after its international name");
    notes.push(Note::new(NoteKind::Doubtful, message).about(text));
    Some(Title { text: name, start: number, end: number, capitals: true, set_apart: true })
}

/// Mostly capitals before any bracket, so that "HMG-CoA" passes.
pub fn is_capitals(text: &str) -> bool {
    let name = text.split('(').next().unwrap_or(text);
    let count = |test: fn(char) -> bool| name.chars().take(LONGEST_TITLE).filter(|&c| test(c)).count();
    let capitals = count(char::is_uppercase);
    capitals >= 3 && capitals >= 3 * count(char::is_lowercase)
}

/// A file that does not may go on where another ends.
pub fn opens_with_title(pieces: &[Piece]) -> bool {
    matches!(pieces.first(), Some(Piece::Text(text, _)) if is_capitals(text.as_str()))
}
