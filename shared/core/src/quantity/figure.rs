//! A quantity as it is written solid: a number or a range, its unit, and what follows a slash.

use std::sync::LazyLock;

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::numeral::{self, Numeral};
use super::{Basis, Body, Bound, Quantity, Role, Span, Unit};
use crate::text::{Phrases, Token};

/// The longest name between a unit and its slash, as in "mg natri clorid/kg".
const MOST_NAME_WORDS: usize = 3;

/// None for words that only name the body again.
static BODY: LazyLock<Phrases<Option<Body>>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/body_bases.txt"), |key| match key {
        "kg" => Some(Some(Body::Kilogram)),
        "m2" => Some(Some(Body::SquareMetre)),
        _ => Some(None),
    })
});

pub(super) fn at(tokens: &[Token], start: usize) -> Option<Quantity> {
    let before = start.checked_sub(1).and_then(|place| tokens.get(place));
    let in_name = before.is_some_and(|word| word.is_word() && tokens[start].glued && !word.is("x"));
    let first = numeral::at(tokens, start).filter(|_| !in_name)?;
    if before.is_some_and(|word| word.is("thu") && word.text.ends_with('ứ')) {
        return (!first.in_words).then(|| plain(start..first.end, first.value, Unit::Bare));
    }
    if let Some(ratio) = ratio(tokens, start, first) {
        return Some(ratio);
    }
    let low = measured(tokens, start, first)?;
    let quantity = range(tokens, &low, first).unwrap_or(low);
    (quantity.unit != Unit::Bare || !first.in_words).then_some(quantity)
}

pub(super) fn plain(at: std::ops::Range<usize>, value: Decimal, unit: Unit) -> Quantity {
    let (basis, bound) = (Basis::default(), Bound::Exact);
    Quantity { at, value: Span::of(value), either: false, unit, basis, bound, role: Role::Amount }
}

fn ratio(tokens: &[Token], start: usize, first: Numeral) -> Option<Quantity> {
    let parts = tokens.get(first.end + 1)?.number().filter(|_| tokens[first.end].is_any(&[":", "/"]))?;
    let end = first.end + 2;
    let is_ratio = first.value == Decimal::ONE && parts >= Decimal::ONE_HUNDRED && Unit::at(tokens, end).is_none();
    let opens_range = tokens.get(end).is_some_and(|next| next.is("-")) && !tokens[end - 1].glued;
    (is_ratio && !opens_range).then(|| plain(start..end, parts, Unit::Ratio))
}

fn measured(tokens: &[Token], start: usize, number: Numeral) -> Option<Quantity> {
    let mut quantity = plain(start..number.end, number.value.checked_mul(number.scale)?, Unit::Bare);
    let Some((unit, mut end)) = Unit::at(tokens, number.end) else { return Some(quantity) };
    let is = |place: usize, word: &str| tokens.get(place).is_some_and(|token| token.is(word));
    if is(end, "ruoi") {
        quantity.value = Span::of(quantity.value.low + Decimal::new(5, 1));
        end += 1;
    }
    if unit.is_time() && (is(end, "tuoi") || is(end - 1, "tuoi")) {
        quantity.role = Role::Age;
        end += usize::from(is(end, "tuoi"));
    }
    if unit.is_dose() {
        end = past_name(tokens, end);
    }
    quantity.unit = unit;
    quantity.at.end = slashes(tokens, end, &mut quantity.basis);
    Some(quantity)
}

fn past_name(tokens: &[Token], start: usize) -> usize {
    let is_name = |place: &usize| {
        tokens.get(*place).is_some_and(Token::is_word)
            && Unit::at(tokens, *place).is_none()
            && numeral::at(tokens, *place).is_none()
    };
    let end = start + (start..start + MOST_NAME_WORDS).take_while(is_name).count();
    let has_basis = tokens.get(end).is_some_and(|t| t.is("/")) && per(tokens, end + 1, &mut Basis::default()).is_some();
    if has_basis { end } else { start }
}

/// Reads each `/basis` from `start` on, and returns the position after the last.
pub(super) fn slashes(tokens: &[Token], start: usize, basis: &mut Basis) -> usize {
    let mut end = start;
    while tokens.get(end).is_some_and(|token| token.is("/")) {
        let next = end + 1 + usize::from(tokens.get(end + 1).is_some_and(|token| token.is("\n")));
        let Some(after) = per(tokens, next, basis) else {
            basis.other = true;
            break;
        };
        end = after;
    }
    end
}

fn per(tokens: &[Token], start: usize, basis: &mut Basis) -> Option<usize> {
    let count = numeral::at(tokens, start);
    let (many, start) = count.map_or((Decimal::ONE, start), |count| (count.value, count.end));
    // "năm" alone is the unit, not the number.
    let (many, start) = match count {
        Some(count) if count.in_words && Unit::at(tokens, start).is_none() => (Decimal::ONE, start - 1),
        _ => (many, start),
    };
    if let Some(body) = BODY.longest_at(tokens, start).filter(|found| found.meaning.is_some()) {
        // A clearance per 1,73 m2 is not scaled by the patient's own surface.
        if many == Decimal::ONE {
            basis.body = *body.meaning;
        } else {
            basis.other |= basis.period != Some(1);
        }
        let again = BODY.longest_at(tokens, body.at.end).filter(|found| found.meaning.is_none());
        return Some(again.unwrap_or(body).at.end);
    }
    let (unit, end) = Unit::at(tokens, start)?;
    let in_base = unit.convert(Span::of(many), unit.base())?.low;
    match unit.base() {
        Unit::Times if many == Decimal::ONE => basis.dose = true,
        Unit::Minute if basis.period.is_none() => basis.period = Some(in_base.to_u32().filter(|minutes| *minutes > 0)?),
        Unit::Millilitre => basis.millilitres = Some(in_base),
        _ => return None,
    }
    Some(end)
}

/// Joins `low` with the number after its dash, "đến" or "hoặc".
fn range(tokens: &[Token], low: &Quantity, first: Numeral) -> Option<Quantity> {
    let link = tokens.get(low.at.end)?;
    let either = link.is_any(&["hoac", "hay"]);
    let is_link = link.is_any(&["-", "~", "den"]) || (link.is("toi") && link.text != "tối");
    if !(is_link || (either && matches!(low.unit, Unit::Bare | Unit::Times) && low.basis == Basis::default())) {
        return None;
    }
    // In "ngày 1 lần hoặc 3 lần/tuần" each count has its own period.
    let mut before = tokens[..low.at.start].iter().rev().take(2);
    let has_period = either && low.unit == Unit::Times && before.any(|word| word.is_any(&["ngay", "tuan", "thang"]));
    let open_end = tokens.get(low.at.end + 1).is_some_and(|token| token.is_any(&["<", "≤", "duoi"]));
    let start = low.at.end + 1 + usize::from(open_end);
    let second = numeral::at(tokens, start)?;
    let high = measured(tokens, start, second).filter(|high| high.unit != Unit::Bare || !second.in_words)?;
    if has_period && high.basis.period.is_some() {
        return None;
    }
    let at = low.at.start..high.at.end;
    if low.unit == Unit::Bare {
        let shares_scale = first.scale == Decimal::ONE && first.value < second.value;
        let least = if shares_scale { first.value.checked_mul(second.scale)? } else { low.value.low };
        return Some(Quantity { at, value: Span { low: least, high: high.value.high }, either, ..high });
    }
    let value = Span { low: low.value.low, high: high.value_in(low.unit)?.high };
    let same_basis = low.basis == high.basis || low.basis == Basis::default() || extends(high.basis, low.basis);
    let role = if low.role == Role::Age { low.role } else { high.role };
    (same_basis && value.low < value.high).then_some(Quantity { at, value, either, unit: low.unit, role, ..high })
}

/// "5 mg/kg - 10 mg/kg/ngày" names its period once.
fn extends(long: Basis, short: Basis) -> bool {
    short == Basis { body: long.body, ..Basis::default() }
}
