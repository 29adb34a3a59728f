//! Puts one page in reading order, by geometry alone: the order of the PDF's own text says nothing.

mod columns;
mod figures;
mod grids;
mod heads;
mod lines;
mod loose_tables;
#[cfg(test)]
mod tests;

use duocthu_ingest::{Styled, Table};
use hayro::kurbo::Rect;
use lines::Line;

use crate::ink::{Ink, Tally, Word};

/// A page with fewer words than this over a large picture is a scan.
const FEWEST_WORDS: usize = 20;

pub struct Sheet {
    pub page: Rect,
    /// What its running head or foot gives as its number.
    pub number: Option<u32>,
    pub columns: Vec<Column>,
    pub scanned: bool,
    pub tally: Tally,
}

pub struct Column {
    pub items: Vec<Item>,
    /// It has a neighbour, or room for one.
    pub half: bool,
}

pub struct Item {
    pub rect: Rect,
    pub content: Content,
}

pub enum Content {
    Line(TextLine),
    Table(Table),
    Figure(Styled),
}

pub struct TextLine {
    pub text: Styled,
    pub size: f64,
    /// The width of its first word, which tells whether the line above had room for it.
    pub opening: f64,
}

pub fn arrange(ink: Ink) -> Sheet {
    let Ink { page, mut words, rules, drawings, images, tally } = ink;
    let covered = images.iter().map(Rect::area).sum::<f64>() > 0.6 * page.area();
    let scanned = covered && words.len() < FEWEST_WORDS;
    let number = heads::take(&mut words, page);
    if scanned {
        return Sheet { page, number, columns: Vec::new(), scanned, tally };
    }
    let mut rules = figures::with_typed_rules(rules, &mut words);
    let mut blocks = figures::take(&mut words, &mut rules, images, drawings, page);
    blocks.extend(grids::take(&mut words, &mut rules, page));
    let columns = columns::split(words, blocks, page).into_iter().map(|part| {
        let mut lines = lines::gather(part.words);
        let mut items = part.blocks;
        items.extend(loose_tables::take(&mut lines, &rules));
        items.extend(figures::take_fractions(&mut lines, &rules));
        items.extend(lines.iter().map(Line::item));
        items.sort_by(|a, b| a.rect.y0.total_cmp(&b.rect.y0));
        Column { items, half: part.half }
    });
    Sheet { page, number, columns: columns.collect(), scanned, tally }
}

fn take_inside(words: &mut Vec<Word>, area: Rect) -> Vec<Word> {
    words.extract_if(.., |word| area.contains(word.rect().center())).collect()
}

/// Groups of shapes that touch, or come within `reach` of each other.
fn clusters(mut shapes: Vec<Rect>, reach: f64) -> Vec<(Rect, Vec<Rect>)> {
    let mut clusters = Vec::new();
    while let Some(first) = shapes.pop() {
        let (mut members, mut done) = (vec![first], 0);
        while let Some(near) = members.get(done).map(|member| member.inflate(reach, reach)) {
            members.extend(shapes.extract_if(.., |shape| shape.overlaps(near)));
            done += 1;
        }
        clusters.push((members.iter().fold(first, |all, member| all.union(*member)), members));
    }
    clusters
}
