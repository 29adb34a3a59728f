//! The number of a bed or a room, which names a patient and measures nothing.

use super::figure::word;
use super::{Measure, Measured};
use crate::quantity::Unit;
use crate::text::Token;

pub(super) fn at(tokens: &[Token], start: usize) -> Option<Measured> {
    let (kind, number) =
        ["bed", "room"].into_iter().enumerate().find_map(|(kind, key)| Some((kind, word(tokens, start, key)?)))?;
    let is_a_letter = |it: &Token| it.is_word() && it.text.len() == 1;
    let digits = number + usize::from(is_a_letter(tokens.get(number)?));
    tokens.get(digits)?.number()?;
    let end = digits + 1 + usize::from(tokens.get(digits + 1).is_some_and(|it| it.glued && is_a_letter(it)));
    // "Dự phòng 5 mg", "nằm giường 3 tháng".
    let is_prevention = start > 0 && tokens[start - 1].is_any(&["du", "de"]);
    let is_measured = !tokens.get(digits + 1).is_some_and(|it| it.is_any(&["ong", "lieu", "nam"]))
        && (Unit::at(tokens, digits + 1).is_some()
            || ["years", "months", "kilograms"].iter().any(|key| word(tokens, digits + 1, key).is_some()));
    (!is_prevention && !is_measured).then_some(Measured { at: start..end, measure: Measure::Place { kind, number } })
}
