//! Serves a table row by row only when every cell certainly belongs to one row and one header.

use duocthu_core::formulary::source::BlockKind;

use super::joins::{breaks_off, starts_in_sentence};
use crate::{Styled, Table};

/// Each row repeats the header, so a larger one would cost more than its size.
const LONGEST_HEADER: usize = 1_000;

/// Tables with nothing between them are one that a page or a column cut, and its rest may have no header.
pub fn read(parts: &[Table]) -> Vec<(BlockKind, Styled)> {
    let header = |table: &Table| -> Vec<String> {
        table.rows.first().into_iter().flatten().map(|cell| cell.tidy().as_str().to_owned()).collect()
    };
    let has_figures = |table| header(table).iter().any(|cell| cell.contains(|c: char| c.is_ascii_digit()));
    let headed = parts.windows(2).all(|pair| {
        let (above, below) = (header(&pair[0]), header(&pair[1]));
        above == below || (above.len() != below.len() && !has_figures(&pair[1]))
    });
    if headed && parts.iter().all(is_clean) {
        let rows = parts.iter().flat_map(|table| table.rows[1..].iter().map(|cells| row(&table.rows[0], cells)));
        return rows.map(|text| (BlockKind::Row, text)).collect();
    }
    parts.iter().map(|table| (BlockKind::BrokenTable, cells(table))).collect()
}

fn is_clean(table: &Table) -> bool {
    let [header, body @ ..] = &table.rows[..] else { return false };
    let blank = |cell: &Styled| cell.as_str().trim().is_empty();
    let opens_lower = |row: &Vec<Styled>| starts_in_sentence(row[0].as_str().trim());
    !table.irregular
        && header.len() >= 2
        && header.iter().map(Styled::len).sum::<usize>() <= LONGEST_HEADER
        && !body.is_empty()
        && !header[1..].iter().any(blank)
        && !header.iter().all(|cell| cell.as_str().contains(|c: char| c.is_ascii_digit()))
        && !header[1..].iter().all(|cell| is_amount(cell.as_str()))
        && !is_second_header(body)
        && body.iter().all(|row| row.len() == header.len() && !row.iter().any(blank))
        && (body.iter().all(opens_lower) || !body.iter().any(opens_lower))
        && table.rows.iter().flatten().all(|cell| is_whole(cell.as_str().trim()))
}

/// A row of words above rows of figures says what the columns hold, and each row would need it.
fn is_second_header(body: &[Vec<Styled>]) -> bool {
    let has_figure = |cell: &Styled| cell.as_str().contains(|c: char| c.is_ascii_digit());
    matches!(body, [first, second, ..] if !first.iter().any(has_figure) && second.iter().all(has_figure))
}

/// A "header" of such cells is the first row of a table that lost its header.
fn is_amount(cell: &str) -> bool {
    let mut words = cell.split([' ', '/']);
    cell.trim_start().starts_with(|c: char| c.is_ascii_digit())
        && words.any(|word| ["mg", "g", "microgam"].contains(&word))
}

/// Not a part of a cell that runs on in the next row, nor several rows' cells stacked in one.
fn is_whole(cell: &str) -> bool {
    let opens_figure = |line: &str| line.trim_start().starts_with(|c: char| c.is_ascii_digit() || "<>≤≥".contains(c));
    let lines: Vec<&str> = cell.lines().map(str::trim).collect();
    let stacked = lines
        .windows(2)
        .any(|pair| pair[0].contains(|c: char| c.is_ascii_digit()) && opens_figure(pair[1]) && !breaks_off(pair[0]));
    let is_sign = !cell.contains(char::is_alphanumeric) || cell == "x";
    !stacked && (is_sign || !breaks_off(cell)) && cell.matches('(').count() == cell.matches(')').count()
}

fn row(header: &[Styled], cells: &[Styled]) -> Styled {
    let bare = |cell: &Styled| {
        let cell = cell.tidy();
        cell.slice(0..cell.as_str().trim_end_matches([':', ';']).len())
    };
    let first = bare(&cells[0]);
    let mut text = Styled::default();
    // The header may be printed a page before, and the row is what a citation points at.
    let spot = first.spots().next();
    // "30 - 50" means nothing without "Clcr (ml/phút)".
    let opening = first.as_str().split(' ').next().unwrap_or_default().to_lowercase();
    if !opening.starts_with(char::is_alphabetic) || ["dưới", "trên", "từ"].contains(&opening.as_str()) {
        text.push(bare(&header[0]).as_str(), Default::default(), spot);
        text.separate(" ");
    }
    text.push(first.as_str(), Default::default(), spot);
    for (number, (name, cell)) in header.iter().zip(cells).enumerate().skip(1) {
        text.separate(if number == 1 { ": " } else { "; " });
        text.separate(&format!("{}: {}", bare(name).as_str(), bare(cell).as_str()));
    }
    text
}

fn cells(table: &Table) -> Styled {
    let mut text = Styled::default();
    for cell in table.rows.iter().flatten().map(Styled::tidy).filter(|cell| !cell.is_empty()) {
        text.separate(" | ");
        text.append(&cell);
    }
    text
}
