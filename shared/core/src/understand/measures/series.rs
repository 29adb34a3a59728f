//! Several results of one creatinine test: "creatinin hôm qua 110, hôm nay 240".

use super::figure::{Figure, word};
use super::{Measure, Measured};
use crate::patient::Creatinine;
use crate::text::Token;

/// In tokens. It bounds the work.
const LONGEST: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Item {
    Result(Creatinine),
    /// Whether the time is the latest.
    Time(bool),
    Stop,
}

/// The results that follow the test's name at token `start`, if there are several.
pub fn creatinines(tokens: &[Token], start: usize) -> Option<Measured> {
    let time_at = |at: usize| {
        let ends =
            [("earlier", false), ("latest", true)].map(|(key, is_latest)| Some((word(tokens, at, key)?, is_latest)));
        ends.into_iter().flatten().max()
    };
    // "Hôm qua creatinin 110".
    word(tokens, time_at(start).map_or(start, |(end, _)| end), "creatinine")?;
    if start > 0 && tokens[start - 1].is("thai") {
        return None;
    }
    let (mut items, mut at, mut end) = (Vec::new(), start, start);
    while at < tokens.len().min(start + LONGEST) {
        if let Some((after, is_latest)) = time_at(at) {
            items.push(Item::Time(is_latest));
            at = after;
        } else if let Some(after) = word(tokens, at, "creatinine").or_else(|| word(tokens, at, "between")) {
            items.extend(tokens[at].is_any(&[",", ";", "("]).then_some(Item::Stop));
            at = after;
        } else if let Some((result, after)) = result_at(tokens, at, &items) {
            items.push(Item::Result(result));
            (at, end) = (after, time_at(after).map_or(after, |(end, _)| end));
        } else {
            break;
        }
    }
    let dated = dated(&items);
    let only = |wanted: &dyn Fn(Option<bool>) -> bool| {
        let mut fitting = dated.iter().filter(|(_, time)| wanted(*time));
        fitting.next().filter(|_| fitting.next().is_none())
    };
    let last = dated.last().filter(|(_, time)| *time == Some(true));
    let sure = last.or(only(&|time| time == Some(true))).or(only(&|time| time != Some(false)));
    let (latest, _) = *sure.or(dated.iter().max_by_key(|(result, _)| result.micromol_per_litre()))?;
    let (other, _) = *dated.iter().find(|(result, _)| *result != latest)?;
    Some(Measured { at: start..end, measure: Measure::Creatinines { latest, other, is_sure: sure.is_some() } })
}

fn result_at(tokens: &[Token], at: usize, before: &[Item]) -> Option<(Creatinine, usize)> {
    let figure = Figure::at(tokens, at, None).filter(|it| tokens[at].number().is_some() && !it.is_range)?;
    let (Measure::Creatinine(result), end) = figure.creatinine()? else { return None };
    let has_its_unit = end > figure.end;
    let is_like =
        |item: &Item| matches!(item, Item::Result(it) if std::mem::discriminant(it) != std::mem::discriminant(&result));
    // In "creatinin 160, 58" the second may be anything.
    let is_adrift = at > 0 && tokens[at - 1].is(",") && !figure.is_dated();
    (has_its_unit || ((figure.is_bare() || figure.is_dated()) && !is_adrift && !before.iter().any(is_like)))
        .then_some((result, end))
}

/// Each result with its time. The times all stand before their results, or all after.
fn dated(items: &[Item]) -> Vec<(Creatinine, Option<bool>)> {
    let time = |at: usize| if let Some(Item::Time(is_latest)) = items.get(at) { Some(*is_latest) } else { None };
    let results = || {
        let all = items.iter().enumerate();
        all.filter_map(|(at, item)| if let Item::Result(result) = item { Some((at, *result)) } else { None })
    };
    let leads_none = |at: usize| time(at).is_some() && matches!(items.get(at + 1), None | Some(Item::Stop));
    let opens_with_a_time = results().next().is_some_and(|(at, _)| time(at.wrapping_sub(1)).is_some());
    let stand_after = !opens_with_a_time && results().any(|(at, _)| leads_none(at + 1));
    let before = |at: usize| time(at.wrapping_sub(1));
    let is_free = |at: usize| at < 2 || !matches!(items[at - 2], Item::Result(_));
    let of = |at: usize| if stand_after { time(at + 1).or(before(at).filter(|_| is_free(at))) } else { before(at) };
    results().map(|(at, result)| (result, of(at))).collect()
}
