//! Tables written with pipes or in HTML.

use super::inline;
use super::pages::Pager;
use crate::{Lead, Piece, Table};

/// The table that opens at the first line, after any caption, and the number of its lines.
pub fn read(lines: &[&str], pager: &mut Pager) -> Option<(Vec<Piece>, usize)> {
    let first = lines.first()?.trim_start();
    if first.starts_with("<table") {
        let within = |line: &&&str| !line.starts_with('#');
        let length = lines.iter().take_while(within).position(|line| line.contains("</table>"));
        let length = length.map_or_else(|| lines.iter().take_while(within).count(), |last| last + 1);
        let source = lines[..length].join(" ");
        let caption = caption(&source, pager);
        return Some((caption.into_iter().chain([Piece::Table(html(&source, pager))]).collect(), length));
    }
    let ruled = lines.get(1).is_some_and(|line| is_rule(line));
    (first.starts_with('|') || (ruled && first.contains('|'))).then(|| {
        let length = lines.iter().take_while(|line| line.contains('|')).count();
        (vec![Piece::Table(piped(&lines[..length], ruled, pager))], length)
    })
}

fn is_rule(line: &str) -> bool {
    line.contains('|') && line.contains("--") && line.chars().all(|c| c.is_whitespace() || "|-:".contains(c))
}

fn piped(lines: &[&str], ruled: bool, pager: &mut Pager) -> Table {
    let mut table = Table { rows: Vec::new(), irregular: !ruled };
    for line in lines {
        let start = pager.position();
        if !is_rule(line) {
            let inner = line.trim_start();
            pager.pass(&line[..line.len() - inner.len()]);
            let inner = inner.trim_end().replace("\\|", "&#124;");
            let inner = inner.strip_prefix('|').unwrap_or(&inner);
            let cells = inner.strip_suffix('|').unwrap_or(inner).split('|');
            add_row(&mut table, cells, pager);
        }
        pager.go_to(start);
        pager.pass(line);
    }
    table
}

/// It may say whom the table is for.
fn caption(source: &str, pager: &mut Pager) -> Option<Piece> {
    let (caption, _) = source.split_once("<caption")?.1.split_once('>')?.1.split_once("</caption>")?;
    let start = pager.position();
    let text = inline::read(caption, pager).text.tidy();
    pager.go_to(start);
    (!text.is_empty()).then_some(Piece::Text(text, Lead::Fresh))
}

fn html(source: &str, pager: &mut Pager) -> Table {
    let merged = ["colspan", "rowspan"].iter().any(|word| source.contains(word));
    let mut table = Table { rows: Vec::new(), irregular: merged || !source.contains("</table>") };
    let source = source.replace("<thead", "<head").replace("<th", "<td").replace("</th>", "</td>");
    for row in source.split("<tr") {
        let start = pager.position();
        let cells = row.split("<td").skip(1).filter_map(|cell| cell.split_once('>')?.1.split("</t").next());
        add_row(&mut table, cells, pager);
        pager.go_to(start);
        pager.pass(row);
    }
    table
}

fn add_row<'a>(table: &mut Table, cells: impl Iterator<Item = &'a str>, pager: &mut Pager) {
    let cells: Vec<_> = cells.map(|cell| inline::read(cell, pager)).collect();
    table.irregular |= cells.iter().any(|cell| cell.has_formula || cell.has_image);
    if cells.iter().any(|cell| !cell.text.as_str().trim().is_empty()) {
        table.rows.push(cells.into_iter().map(|cell| cell.text).collect());
    } else {
        // Without its header, a table's first row would pass for one.
        table.irregular |= table.rows.is_empty() && !cells.is_empty();
    }
}
