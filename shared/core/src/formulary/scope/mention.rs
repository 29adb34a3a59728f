//! Finds where a text names a group of patients, a band or a route.

use std::ops::Range;
use std::sync::LazyLock;

use rust_decimal::Decimal;

use super::{ADULT_MONTHS, Band, Edge};
use crate::quantity::{Basis, Bound, Quantity, Role, Span, Unit};
use crate::text::{Phrases, Token};
use crate::vocabulary::{Population, Route, routes_at};

/// How far, in tokens, a cue may stand from what it is about.
const REACH: usize = 7;
const GESTATION_WEEKS: Range<u32> = 20..50;

#[derive(Debug, Clone, PartialEq)]
pub struct Mention {
    /// Token positions.
    pub at: Range<usize>,
    pub what: What,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum What {
    Group(Population),
    Infant,
    Teenager,
    /// Children past the band named just before.
    Bigger,
    /// Both liver and kidneys.
    Organs,
    Dialysis,
    /// With its slack.
    Age(Band, Decimal),
    Weight(Band),
    Clearance(Band),
    Gestation(Band),
    Routes(&'static [Route]),
    AsAdult,
}

impl What {
    pub fn is_someone(self) -> bool {
        !matches!(self, Self::Routes(_) | Self::AsAdult)
    }

    pub fn is_band(self) -> bool {
        matches!(self, Self::Age(..) | Self::Weight(_) | Self::Clearance(_) | Self::Gestation(_))
    }

    fn is_young(self) -> bool {
        matches!(self, Self::Group(Population::Child | Population::Newborn) | Self::Infant | Self::Teenager)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cue {
    Like,
    Unlike,
    Kidney,
    Gestation,
    Weighs,
    Link,
}

const LEXICON: &str = include_str!("../../../lexicon/audiences.txt");

static GROUPS: LazyLock<Phrases<Option<What>>> = LazyLock::new(|| {
    Phrases::from_lexicon(LEXICON, |key| match key {
        "infant" => Some(Some(What::Infant)),
        "teenager" => Some(Some(What::Teenager)),
        "bigger" => Some(Some(What::Bigger)),
        "organs" => Some(Some(What::Organs)),
        "dialysis" => Some(Some(What::Dialysis)),
        "none" => Some(None),
        _ => Population::from_key(key).map(|population| Some(What::Group(population))),
    })
});

static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    Phrases::from_lexicon(LEXICON, |key| match key {
        "like" => Some(Cue::Like),
        "unlike" => Some(Cue::Unlike),
        "kidney" => Some(Cue::Kidney),
        "gestation" => Some(Cue::Gestation),
        "weighs" => Some(Cue::Weighs),
        "link" => Some(Cue::Link),
        _ => None,
    })
});

/// In reading order.
pub fn find(tokens: &[Token], quantities: &[Quantity]) -> Vec<Mention> {
    let mut found = words(tokens);
    let mut previous: Option<&Quantity> = None;
    for quantity in quantities {
        if let Some(what) = band(tokens, quantity, previous, &found) {
            add_band(&mut found, Mention { at: quantity.at.clone(), what });
        }
        previous = Some(quantity);
    }
    found.sort_by_key(|mention| mention.at.start);
    found
}

fn words(tokens: &[Token]) -> Vec<Mention> {
    let (mut found, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let (length, what) = if let Some(group) = GROUPS.longest_at(tokens, at) {
            let is_banded = tokens.get(group.at.end).is_some_and(|next| next.number().is_some());
            let what = group.meaning.map(|what| match what {
                What::Bigger if is_banded => What::Group(Population::Child),
                what => what,
            });
            (group.at.len(), what.and_then(|what| unless_yardstick(tokens, at, what)))
        } else if let Some((length, routes)) = routes_at(tokens, at) {
            (length, (!routes.is_empty()).then_some(What::Routes(routes)))
        } else {
            (1, None)
        };
        found.extend(what.map(|what| Mention { at: at..at + length, what }));
        at += length;
    }
    found
}

/// "Như người lớn" and "1/2 liều người lớn" speak of someone else's dose.
fn unless_yardstick(tokens: &[Token], at: usize, what: What) -> Option<What> {
    let clause =
        (at.saturating_sub(REACH)..at).rev().take_while(|place| !tokens[*place].is_any(&[",", ";", ":", "(", "."]));
    let mut passed_dose = false;
    for place in clause {
        let is_share = tokens[place].is_any(&["%", "nua"])
            || (place > 1 && tokens[place - 1].is("/") && tokens[place - 2].number().is_some());
        let is_adult = what == What::Group(Population::Adult);
        if tokens[place].number().is_some() || is_share {
            return if is_adult && passed_dose && is_share { Some(What::AsAdult) } else { Some(what) };
        }
        passed_dose |= tokens[place].is("lieu");
        let cue = CUES.all_at(tokens, place).find(|cue| matches!(cue.meaning, Cue::Like | Cue::Unlike));
        match cue.map(|cue| (*cue.meaning, cue.at)) {
            Some((Cue::Like, cue)) if is_adult && (cue.start > 0 || !tokens[0].is("lieu")) => {
                return Some(What::AsAdult);
            }
            Some((Cue::Unlike, cue)) if is_adult || (cue.end == at && !tokens[place].is("hon")) => return None,
            _ => {}
        }
    }
    Some(what)
}

fn has_cue(tokens: &[Token], places: Range<usize>, cue: Cue) -> bool {
    places.into_iter().any(|place| CUES.all_at(tokens, place).any(|found| *found.meaning == cue))
}

/// Only linking words and signs stand in `places`.
fn is_linked(tokens: &[Token], places: Range<usize>) -> bool {
    let mut at = places.start;
    while at < places.end {
        match CUES.all_at(tokens, at).find(|cue| *cue.meaning == Cue::Link) {
            Some(link) => at = link.at.end,
            None if tokens[at].is_symbol() => at += 1,
            None => return false,
        }
    }
    places.start <= places.end
}

fn band(tokens: &[Token], quantity: &Quantity, previous: Option<&Quantity>, found: &[Mention]) -> Option<What> {
    let Range { start, end } = quantity.at;
    let near = start.saturating_sub(REACH)..start;
    let after_child = found.iter().any(|m| {
        m.what.is_young() && is_linked(tokens, m.at.end..start) && !tokens[m.at.end..start].iter().any(|t| t.is(":"))
    });
    let is_whole_label = || {
        let opens = (0..start).rev().find(|place| tokens[*place].is_any(&[":", ";"])).map_or(0, |place| place + 1);
        let closes = tokens[end..].iter().find(|token| !token.is(")")).is_none_or(|token| token.is(":"));
        is_linked(tokens, opens..start) && closes
    };
    let edges = |unit| Some(edges(tokens, quantity, quantity.value_in(unit)?, previous));
    match quantity.unit {
        Unit::Kilogram if quantity.basis == Basis::default() => edges(Unit::Kilogram).map(What::Weight),
        Unit::Gram
            if quantity.value.low >= 400.into() && (after_child || has_cue(tokens, near.clone(), Cue::Weighs)) =>
        {
            let kilograms = quantity.value.over(Span::of(1000))?;
            Some(What::Weight(self::edges(tokens, quantity, kilograms, None)))
        }
        Unit::Millilitre if quantity.basis.period == Some(1) && quantity.basis.body.is_none() => {
            (has_cue(tokens, 0..start, Cue::Kidney) || is_whole_label())
                .then(|| edges(Unit::Millilitre).map(What::Clearance))?
        }
        // "Clcr < 60", and a table's "Clcr (ml/phút): 10 - 30".
        Unit::Bare
            if has_cue(tokens, near.clone(), Cue::Kidney)
                && (quantity.bound != Bound::Exact || quantity.value.is_range()) =>
        {
            let is_serum = tokens[near.clone()].iter().any(|t| t.is_any(&["huyet", "mg", "micromol"]));
            let goes_on = tokens.get(end).is_some_and(|next| next.is_any(&["<", "≤", "%"]));
            (!is_serum && !goes_on && quantity.value.high >= 5.into())
                .then(|| edges(Unit::Bare).map(What::Clearance))?
        }
        unit if unit.is_time() && quantity.value_in(Unit::Day).is_some() && unit != Unit::Minute => {
            let weeks = quantity.value_in(Unit::Week)?;
            let is_term = unit == Unit::Week
                && weeks.low >= GESTATION_WEEKS.start.into()
                && weeks.high < GESTATION_WEEKS.end.into();
            let after_newborn = after_child && found.iter().any(|m| m.what == What::Group(Population::Newborn));
            if is_term && (after_newborn || has_cue(tokens, near.start..end + 4, Cue::Gestation)) {
                return edges(Unit::Week).map(What::Gestation);
            }
            let is_bare = quantity.role == Role::Amount && unit != Unit::Hour;
            let is_listed = is_whole_label()
                && unit != Unit::Week
                && end < tokens.len() + usize::from(start > 0 || quantity.value.is_range());
            (quantity.role == Role::Age || (is_bare && (after_child || is_listed))).then(|| age(tokens, quantity))?
        }
        _ => None,
    }
}

fn age(tokens: &[Token], quantity: &Quantity) -> Option<What> {
    let months = quantity.value_in(Unit::Month)?;
    let months = Span { low: months.low.round_dp(6), high: months.high.round_dp(6) };
    let mut band = edges(tokens, quantity, months, None);
    // Whoever is said to be 12 is past the twelfth birthday. Days are counted exactly.
    if let Some(low) = band.low.as_mut().filter(|low| low.value >= Decimal::ONE) {
        low.inclusive = true;
    }
    // "Từ sơ sinh đến 12 tuổi" and "sơ sinh - 3 tháng" give one number for a range.
    let before = &tokens[..quantity.at.start];
    if matches!(before, [.., birth, link] if birth.is("sinh") && link.is_any(&["-", "den", "toi"])) {
        band = Band { low: None, high: Edge::at(months.high) };
    }
    let written = &tokens[quantity.at.clone()];
    let last_number = written.iter().rposition(|token| token.number().is_some()).unwrap_or(0);
    let unit =
        (last_number..written.len()).find_map(|at| Unit::at(written, at)).map_or(quantity.unit, |(unit, _)| unit);
    let is_open = band.high.is_some_and(|high| high.inclusive && high.value != ADULT_MONTHS.into());
    let slack = if is_open { unit.convert(Span::of(1), Unit::Month)?.low.round_dp(6) } else { Decimal::ZERO };
    Some(What::Age(band, slack))
}

fn edges(tokens: &[Token], quantity: &Quantity, value: Span, previous: Option<&Quantity>) -> Band {
    let before = &tokens[..quantity.at.start];
    if value.is_range() {
        let is_open = tokens[quantity.at.clone()].iter().any(|token| token.is_any(&["<", "duoi"]));
        let low = Some(Edge { value: value.low, inclusive: quantity.bound != Bound::Above });
        return Band { low, high: Some(Edge { value: value.high, inclusive: !is_open }) };
    }
    // The first number of "10 < Clcr < 30 ml/phút" and "> 10 và ≤ 30 ml/phút" has no unit of its own.
    let floor = previous.filter(|first| first.unit == Unit::Bare && first.at.end + 4 >= quantity.at.start);
    let low = floor.filter(|first| first.value.high < value.low).and_then(|first| Edge::at(first.value.low));
    let is_exceeded = before.last().is_some_and(|word| word.is_any(&["qua", "hon"]));
    match quantity.bound {
        Bound::Below => Band { low, high: Edge::short_of(value.low) },
        Bound::Maximum | Bound::UpTo => Band { low, high: Edge::at(value.low) },
        Bound::Above => Band { low: Edge::short_of(value.low), high: None },
        Bound::Minimum => Band { low: Edge::at(value.low), high: None },
        Bound::Exact if before.last().is_some_and(|word| word.is("truoc")) => {
            Band { low, high: Edge::short_of(value.low) }
        }
        Bound::Exact if is_exceeded => Band { low: Edge::short_of(value.low), high: None },
        Bound::Exact if before.last().is_some_and(|word| word.is("tu")) => {
            Band { low: Edge::at(value.low), high: None }
        }
        Bound::Exact => Band { low: Edge::at(value.low), high: Edge::at(value.low) },
    }
}

/// "Trên 1 tháng và dưới 12 tuổi" is one band.
fn add_band(found: &mut Vec<Mention>, next: Mention) {
    let joined = |first: Band, second: Band| {
        let fits = first.high.is_none() && second.low.is_none() && first.overlaps(&second);
        fits.then_some(Band { low: first.low, high: second.high })
    };
    if let Some(last) = found.last_mut().filter(|last| last.at.end <= next.at.start && next.at.start - last.at.end <= 4)
    {
        let what = match (last.what, next.what) {
            (What::Age(first, _), What::Age(second, slack)) => joined(first, second).map(|band| What::Age(band, slack)),
            (What::Weight(first), What::Weight(second)) => joined(first, second).map(What::Weight),
            (What::Clearance(first), What::Clearance(second)) => joined(first, second).map(What::Clearance),
            _ => None,
        };
        if let Some(what) = what {
            *last = Mention { at: last.at.start..next.at.end, what };
            return;
        }
    }
    found.push(next);
}
