//! Tables without upright rules, which show by the wide gaps in their lines.

use std::ops::Range;

use duocthu_ingest::Table;
use hayro::kurbo::Rect;

use super::lines::{self, Line};
use super::{Content, Item};
use crate::ink::Word;

/// How many lines of a wrapped cell may stand between two lines with gaps.
const MOST_WRAPPED: usize = 12;
const MOST_COLUMNS: usize = 30;

/// Takes their lines away.
pub fn take(lines: &mut Vec<Line>, rules: &[Rect]) -> Vec<Item> {
    let gapped: Vec<usize> = (0..lines.len()).filter(|&number| cells(&lines[number]).len() > 1).collect();
    let same_table = |&above: &usize, &below: &usize| {
        below - above <= MOST_WRAPPED + 1
            && (above + 1..=below).all(|number| {
                let line = &lines[number];
                let near = line.baseline - lines[number - 1].baseline < 3.0 * line.size;
                near && (number == below || is_in_one_cell(line, &lines[above]))
            })
    };
    let mut runs: Vec<Range<usize>> = gapped.chunk_by(same_table).map(|run| run[0]..run[run.len() - 1] + 1).collect();
    let mut tables = Vec::new();
    while let Some(run) = runs.pop() {
        let (wide, ruled) = widen(lines, run.clone(), runs.last().map_or(0, |above| above.end), rules);
        // One such line is a row only between rules, or where a column's end may have cut it from the others.
        let alone_at_edge = lines.len() > 1 && (wide.start == 0 || wide.end == lines.len());
        if run.len() > 1 || ruled || (alone_at_edge && has_void(&lines[run.start])) {
            tables.extend(table(lines.drain(wide).collect(), rules));
        }
    }
    tables
}

/// A justified line has wide gaps too, but even ones.
fn cells(line: &Line) -> Vec<&[Word]> {
    let gap = |a: &Word, b: &Word| (b.left - a.right) / line.size;
    let spaces = line.words.windows(2).map(|pair| gap(&pair[0], &pair[1])).filter(|&gap| gap > 0.15);
    let wide = (2.5 * spaces.fold(f64::MAX, f64::min)).clamp(0.9, 2.0);
    let is_bullet = |word: &Word| {
        word.left == line.rect.x0
            && word.text.chars().count() <= 3
            && (word.text.ends_with(['.', ')']) || "-–+•*".contains(&*word.text))
    };
    line.words.chunk_by(|a, b| gap(a, b) < wide || is_bullet(a)).collect()
}

fn has_void(line: &Line) -> bool {
    line.words.windows(2).any(|pair| pair[1].left - pair[0].right > 2.0 * line.size)
}

fn is_in_one_cell(line: &Line, row: &Line) -> bool {
    let cells = cells(row);
    cells.iter().filter(|cell| cell[0].left < line.rect.x1 && line.rect.x0 < cell[cell.len() - 1].right).count() <= 1
}

/// The heights of the rules that run along this much of a table.
fn rules_across(rules: &[Rect], rect: Rect) -> Vec<f64> {
    let across = |rule: &&Rect| rule.x1.min(rect.x1) - rule.x0.max(rect.x0) > 0.8 * rect.width();
    let mut heights: Vec<f64> = rules.iter().filter(across).map(|rule| rule.y0).collect();
    heights.sort_by(f64::total_cmp);
    heights
}

/// Adds the wrapped lines of the header and of the last row, which would otherwise pass for paragraphs. Also says
/// whether rules close the table above and below.
fn widen(lines: &[Line], run: Range<usize>, floor: usize, rules: &[Rect]) -> (Range<usize>, bool) {
    let (first, last) = (&lines[run.start], &lines[run.end - 1]);
    let heights = rules_across(rules, first.rect.union(last.rect));
    // The number of lines from `row` to the next rule, if no line of prose lies between.
    let to_rule = |row: &Line, beyond: &mut dyn Iterator<Item = &Line>, way: f64| {
        let mut edge = row;
        for (passed, next) in beyond.map(Some).chain([None]).take(MOST_WRAPPED + 1).enumerate() {
            let step = next.map_or(f64::MAX, |next| way * (next.baseline - edge.baseline));
            if heights.iter().any(|y| (0.0..step.min(2.5 * row.size)).contains(&(way * (y - edge.baseline)))) {
                return Some(passed);
            }
            edge = next.filter(|next| step < 3.0 * row.size && is_in_one_cell(next, row))?;
        }
        None
    };
    let above = to_rule(first, &mut lines[floor..run.start].iter().rev(), -1.0);
    let below = to_rule(last, &mut lines[run.end..].iter(), 1.0);
    let wrapped = lines[run.end..].iter().zip(&lines[run.end - 1..]).take_while(|(line, before)| {
        let goes_on = line.rect.x0 > last.rect.x0 + 2.0 * last.size || opens_lower(&line.words[0]);
        goes_on && is_in_one_cell(line, last) && line.baseline - before.baseline < 1.6 * last.size
    });
    let end = run.end + below.unwrap_or_else(|| wrapped.count());
    (run.start - above.unwrap_or(0)..end, above.is_some() && below.is_some())
}

fn opens_lower(word: &Word) -> bool {
    word.text.starts_with(|c: char| c.is_lowercase() || c == '(')
}

fn table(lines: Vec<Line>, rules: &[Rect]) -> Option<Item> {
    let rect = lines.iter().map(|line| line.rect).reduce(|all, rect| all.union(rect))?;
    let spans = columns(&lines);
    if spans.len() > MOST_COLUMNS || lines.iter().any(|line| cells(line).len() > spans.len()) {
        let rows = vec![lines.iter().map(|line| lines::text(&line.words)).collect()];
        return Some(Item { rect, content: Content::Table(Table { rows, irregular: true }) });
    }

    // A line is a row, unless rules or closer spacing show that it goes on from the line above.
    let heights = rules_across(rules, rect);
    let band = |line: &Line| heights.partition_point(|&y| y < line.baseline);
    let bands = lines.chunk_by(|a, b| band(a) == band(b)).count();
    let steps = lines.windows(2).filter(|pair| band(&pair[0]) == band(&pair[1]));
    let widest = steps.map(|pair| pair[1].baseline - pair[0].baseline).fold(0.0, f64::max);
    let same_row = |a: &Line, b: &Line| {
        let in_header = bands == 2 && band(a) == band(&lines[0]);
        band(a) == band(b) && (bands > 2 || in_header || b.baseline - a.baseline < widest - 0.25 * a.size)
    };
    let could_be_row = |line: &Line| line.rect.x0 < spans[0].1 && !opens_lower(&line.words[0]) && cells(line).len() > 1;
    let irregular = lines.chunk_by(same_row).any(|row| row[1..].iter().any(could_be_row));
    let rows = lines.chunk_by(same_row).map(|row| {
        let words = || row.iter().flat_map(|line| &line.words);
        let cell =
            |&(left, right): &(f64, f64)| words().filter(|word| (left..=right).contains(&word.left)).cloned().collect();
        spans.iter().map(cell).map(lines::block_text).collect()
    });
    Some(Item { rect, content: Content::Table(Table { rows: rows.collect(), irregular }) })
}

/// The left and right of each stretch that cells cover. No line crosses what lies between them.
fn columns(lines: &[Line]) -> Vec<(f64, f64)> {
    let mut spans: Vec<(f64, f64)> =
        lines.iter().flat_map(cells).map(|cell| (cell[0].left, cell[cell.len() - 1].right)).collect();
    spans.sort_by(|a, b| a.0.total_cmp(&b.0));
    spans.dedup_by(|next, column| {
        let overlaps = next.0 <= column.1;
        column.1 = if overlaps { column.1.max(next.1) } else { column.1 };
        overlaps
    });
    spans
}
