//! The strength of the product that a turn asks about.

use std::ops::Range;

use super::measures::{Measure, Measured};
use super::pieces::{Kind, Parsed};
use super::{Frame, Strength, StrengthBasis};
use crate::formulary::Named;
use crate::quantity::Unit;

const PIECES: [&str; 8] = ["vien", "goi", "loai", "luong", "dan", "nen", "nang", "sui"];

/// A frame has one strength, so it has none when several drugs are asked about.
pub fn find(parsed: &Parsed, frame: &Frame) -> Option<Strength> {
    let its_own = parsed.measures.iter().filter_map(|figure| Some((figure, as_a_strength(parsed, figure)?)));
    let mut its_own = its_own.filter(|(figure, _)| is_of_the_asked(parsed, frame, figure.at.start));
    its_own.next().map(|(_, strength)| strength).filter(|_| frame.asks_of_one_drug())
}

/// The figure at token `at` is no other medicine's.
pub(super) fn is_of_the_asked(parsed: &Parsed, frame: &Frame, at: usize) -> bool {
    owner(parsed, at).is_none_or(|name| {
        parsed.pieces.iter().any(|piece| match &piece.kind {
            Kind::Name { .. } if piece.at != *name => false,
            Kind::Name { named: Named::Drug(drug), .. } => frame.is_asked(&drug.id),
            Kind::Name { .. } => frame.is_asked(parsed.words(name)),
            _ => false,
        })
    })
}

fn as_a_strength(parsed: &Parsed, figure: &Measured) -> Option<Strength> {
    match figure.measure {
        Measure::Concentration(strength) => Some(strength),
        // A product's name leaves out the unit: "Hapacol 150".
        Measure::Amount(mg, unit @ (Unit::Milligram | Unit::Bare)) if unit != Unit::Bare || mg >= 50.into() => {
            let start = figure.at.start;
            let is_named = parsed.medicines.iter().any(|name| (name.start..=name.end).contains(&start));
            let is_a_piece = start > 0 && parsed.tokens[start - 1].is_any(&PIECES);
            (is_named || is_a_piece).then_some(Strength { mg, per: StrengthBasis::Piece })
        }
        _ => None,
    }
}

/// The medicine before the figure in its clause, else the one after it there, else the nearest before or after.
fn owner<'p>(parsed: &'p Parsed, start: usize) -> Option<&'p Range<usize>> {
    let clause = parsed.clause_of(start);
    let before = parsed.medicines.iter().filter(|name| name.start <= start).max_by_key(|name| name.start);
    let after = parsed.medicines.iter().filter(|name| name.start > start).min_by_key(|name| name.start);
    let is_near = |name: &&Range<usize>| clause.contains(&name.start);
    before.filter(is_near).or(after.filter(is_near)).or(before).or(after)
}
