//! Markdown as PDF converters leave it.
//!
//! That is seldom valid CommonMark (`*R-*và`, `**Liều:**5 mg`), and a strict parser would leave its marks in the text
//! or take "2. " for a list and drop the number. So this reader goes line by line, and is lenient.

mod heads;
mod inline;
mod latex;
mod pages;
mod tables;

use std::path::Path;

use duocthu_core::text::nfc;
pub use latex::superscript;
use pages::{PAGE_BREAK, Pager};

use crate::text_file::with_plain_line_ends;
use crate::{Document, Lead, Piece, Styled};

/// What a figure without any text of its own is called.
pub const FIGURE: &str = "[Hình]";
const MOST_FORMULA_LINES: usize = 30;

pub fn read(path: &Path, text: &str) -> Document {
    let text = with_plain_line_ends(&nfc(text)).replace(PAGE_BREAK, "\n");
    // A table is read by its lines, which must hold nothing else.
    let text = text.replace("<table", "\n<table").replace("</table>", "</table>\n");
    // Icelandic eth looks the same as Đ, and typists use it.
    let text = text.replace('Ð', "Đ").replace(|c: char| c.is_control() && !c.is_whitespace(), "");
    let (front, body) = front_matter(&text);
    let field = |name: &str| {
        let mut fields = front.lines().filter_map(|line| line.split_once(':'));
        let (_, value) = fields.find(|(key, _)| key.trim().eq_ignore_ascii_case(name))?;
        Some(value.trim().trim_matches(['"', '\'']))
    };
    let stated = field("pages").or_else(|| field("page")).and_then(pages::range).or_else(|| pages::in_name(path));
    let (body, mut pager, notes) = pages::find(body, stated);
    Document {
        path: path.to_owned(),
        edition: field("edition").filter(|edition| !edition.is_empty()).map(str::to_owned),
        pieces: pieces(&body, &mut pager),
        notes,
        whole_book: false,
    }
}

fn front_matter(text: &str) -> (&str, &str) {
    let split = || {
        let (_, rest) = text.trim_start().split_once('\n').filter(|(first, _)| first.trim() == "---")?;
        let (front, body) = rest.split_once("\n---")?;
        let is_heading = |line: &str| line.starts_with(['#', '*']);
        (front.contains(':') && !front.lines().any(is_heading)).then_some((front, body))
    };
    split().unwrap_or(("", text))
}

fn pieces(body: &str, pager: &mut Pager) -> Vec<Piece> {
    let lines: Vec<&str> =
        body.lines().map(|line| line.trim_matches(|c: char| c.is_whitespace() && c != PAGE_BREAK)).collect();
    let mut pieces = Vec::new();
    let (mut rest, mut lead) = (&lines[..], Lead::Apart);
    while let Some(&line) = rest.first() {
        let mut taken = 1;
        let after_text = std::mem::replace(&mut lead, Lead::Apart);
        if line.chars().all(|c| c.is_whitespace() || "-=*_`#".contains(c)) || line.starts_with("```") {
            pager.pass(line);
        } else if let Some((table, length)) = tables::read(rest, pager) {
            pieces.extend(table);
            taken = length;
        } else if let Some(length) = formula_lines(rest) {
            pieces.push(Piece::Figure(inline::read(&rest[..length].join(" "), pager).text.tidy()));
            taken = length;
        } else {
            let (text, mark) = opening(line, pager);
            let read = inline::read(text, pager);
            let text = read.text.tidy();
            match () {
                () if read.has_formula => pieces.push(Piece::Figure(text)),
                () if text.is_empty() => {}
                () => {
                    pieces.push(Piece::Text(text, mark.unwrap_or(after_text)));
                    lead = if mark == Some(Lead::Heading) { Lead::Apart } else { Lead::Wrapped };
                }
            }
            if read.has_image {
                let mut figure = Styled::default();
                figure.push(FIGURE, Default::default(), pager.spot());
                pieces.push(Piece::Figure(figure));
            }
        }
        rest = &rest[taken..];
    }
    pieces
}

/// The lines of a `$$` formula that opens here and closes further down.
fn formula_lines(lines: &[&str]) -> Option<usize> {
    lines.first().filter(|line| line.starts_with("$$") && line.matches("$$").count() == 1)?;
    Some(lines.iter().skip(1).take(MOST_FORMULA_LINES).position(|line| line.contains("$$"))? + 2)
}

/// The line without its heading mark or bullet. A leading ">" stays: in this book it is a sign, not a quotation.
fn opening<'a>(line: &'a str, pager: &mut Pager) -> (&'a str, Option<Lead>) {
    let text = line.trim_start();
    pager.pass(&line[..line.len() - text.len()]);
    if text.starts_with('#') {
        return (text.trim_matches('#'), Some(Lead::Heading));
    }
    let item = text.strip_prefix(['-', '+', '*', '•']).filter(|rest| rest.starts_with([' ', '\t']));
    let quoted = text.strip_prefix("> ").filter(|rest| rest.starts_with(|c: char| c == '*' || c.is_uppercase()));
    match item {
        // After a paragraph that breaks off at a number, this dash is the middle of a range.
        Some(rest) if text.starts_with('-') && rest.trim_start().starts_with(|c: char| c.is_ascii_digit()) => {
            (text, Some(Lead::Fresh))
        }
        Some(rest) => (rest, Some(Lead::Fresh)),
        None => (quoted.unwrap_or(text), None),
    }
}
