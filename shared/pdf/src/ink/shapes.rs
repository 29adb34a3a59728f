//! Tells the rules of tables and fractions from drawings.

use hayro::kurbo::{BezPath, PathEl, PathSeg, Rect, Shape};

use super::Ink;

/// Shapes are compared pair by pair, and no table has more.
pub const MOST_SHAPES: usize = 3_000;
const THICKEST_RULE: f64 = 2.5;

pub fn add(ink: &mut Ink, path: &BezPath, filled: bool, visible: Rect) {
    let mut parts = path.elements();
    while !parts.is_empty() {
        let length =
            parts[1..].iter().position(|part| matches!(part, PathEl::MoveTo(_))).map_or(parts.len(), |at| at + 1);
        let (outline, rest) = parts.split_at(length);
        parts = rest;
        if !matches!(outline, [PathEl::MoveTo(_), _, ..]) {
            continue;
        }
        let bounds = outline.bounding_box();
        if !visible.inflate(1.0, 1.0).contains(bounds.center()) {
            continue;
        }
        if ink.rules.len() >= MOST_SHAPES || ink.drawings.len() >= MOST_SHAPES {
            // So much line work is a picture, and the last shape grows to hold the rest of it.
            let grown = ink.drawings.pop().map_or(bounds, |last| last.union(bounds));
            ink.drawings.push(grown);
        } else if let Some(rule) = rule(bounds) {
            ink.rules.push(rule);
        } else if let Some(sides) = outline.path_segments(0.1).map(side).collect::<Option<Vec<_>>>() {
            // A filled box is shading, which parts no cells.
            ink.rules.extend(sides.into_iter().filter_map(rule).filter(|_| !filled).take(MOST_SHAPES));
        } else {
            ink.drawings.push(bounds);
        }
    }
}

fn side(segment: PathSeg) -> Option<Rect> {
    let PathSeg::Line(line) = segment else { return None };
    Some(Rect::from_points(line.p0, line.p1)).filter(|bounds| bounds.width().min(bounds.height()) < 0.5)
}

fn rule(bounds: Rect) -> Option<Rect> {
    let middle = bounds.center();
    match (bounds.width() > THICKEST_RULE, bounds.height() > THICKEST_RULE) {
        (true, false) => Some(Rect::new(bounds.x0, middle.y, bounds.x1, middle.y)),
        (false, true) => Some(Rect::new(middle.x, bounds.y0, middle.x, bounds.y1)),
        _ => None,
    }
}
