//! Tables whose cells are parted by rules.

use duocthu_ingest::Table;
use hayro::kurbo::{Point, Rect};

use super::{Content, Item, clusters, lines, take_inside};
use crate::ink::Word;

/// Rules this close, in points, meet or are one.
const NEAR: f64 = 3.0;
const MOST_CELLS: usize = 2_000;

/// Takes their words and their rules away.
pub fn take(words: &mut Vec<Word>, rules: &mut Vec<Rect>, page: Rect) -> Vec<Item> {
    let mut tables = Vec::new();
    for (rect, members) in clusters(std::mem::take(rules), NEAR) {
        let (level, upright): (Vec<Rect>, Vec<Rect>) = members.iter().partition(|rule| rule.width() > 0.0);
        let xs = edges(upright.iter().map(|rule| rule.x0), rect.x0, rect.x1);
        let ys = edges(level.iter().map(|rule| rule.y0), rect.y0, rect.y1);
        // The rule under a running head may meet one between the columns.
        let frames_page = xs.len() == 3 && ys.len() <= 3 && rect.area() > 0.5 * page.area();
        if xs.len() < 3 || level.len() < 2 || frames_page {
            // A table draws each cell's edge apart, and those in line are one rule.
            rules.extend(clusters(level, 1.0).into_iter().map(|(rule, _)| rule).filter(|rule| rule.height() < NEAR));
            continue;
        }
        let inside = take_inside(words, rect);
        if !inside.is_empty() {
            tables.push(Item { rect, content: Content::Table(table(inside, &xs, &ys, &members)) });
        }
    }
    tables
}

fn edges(places: impl Iterator<Item = f64>, first: f64, last: f64) -> Vec<f64> {
    let mut edges: Vec<f64> = places.chain([first, last]).collect();
    edges.sort_by(f64::total_cmp);
    edges.dedup_by(|next, kept| *next - *kept < NEAR);
    edges
}

fn table(words: Vec<Word>, xs: &[f64], ys: &[f64], rules: &[Rect]) -> Table {
    if xs.len() * ys.len() > MOST_CELLS || ys.len() < 2 {
        return Table { rows: vec![vec![lines::block_text(words)]], irregular: true };
    }
    let ruled = |x: f64, y: f64| rules.iter().any(|rule| rule.inflate(NEAR, NEAR).contains(Point::new(x, y)));
    let middles = |edges: &[f64]| edges.windows(2).map(|pair| pair[0].midpoint(pair[1])).collect::<Vec<_>>();
    let (inner_xs, inner_ys) = (&xs[1..xs.len() - 1], &ys[1..ys.len() - 1]);
    let parted = inner_xs.iter().all(|&x| middles(ys).into_iter().all(|y| ruled(x, y)))
        && inner_ys.iter().all(|&y| middles(xs).into_iter().all(|x| ruled(x, y)));
    let crossed = words.iter().any(|word| inner_xs.iter().any(|&x| word.left < x - 1.0 && word.right > x + 1.0));

    let mut cells = vec![vec![Vec::new(); xs.len() - 1]; ys.len() - 1];
    for word in words {
        let middle = word.rect().center();
        cells[inner_ys.partition_point(|&y| y < middle.y)][inner_xs.partition_point(|&x| x < middle.x)].push(word);
    }
    cells.retain(|row| row.iter().any(|cell| !cell.is_empty()));
    let rows: Vec<Vec<_>> = cells.into_iter().map(|row| row.into_iter().map(lines::block_text).collect()).collect();
    // With no rules between its rows, a body would read as one row of tall cells.
    let unparted = matches!(&rows[..], [_, body] if body.iter().all(|cell| cell.as_str().contains('\n')));
    Table { rows, irregular: !parted || crossed || unparted }
}
