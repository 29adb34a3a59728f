//! What the lines of a prescription give of one ingredient.

use rust_decimal::Decimal;

use super::regimen::{Amount, Portion, Regimen};
use crate::clinical::calculate::Prescribed;
use crate::quantity::Unit;
use crate::text::show_number;

/// One line's share, with the sum that gives its day.
#[derive(Debug)]
pub struct Share {
    pub prescribed: Prescribed,
    pub working: String,
}

/// None when the line does not say how much, or needs a strength or a weight that is missing.
pub fn share(regimen: &Regimen, strength: Option<Amount>, weight_kg: Option<Decimal>) -> Option<Share> {
    let amount = |portion: Portion| {
        let (amount, factor) = match portion {
            // A strength for each millilitre does not say what an ampoule holds.
            Portion::Pieces(count) => (strength.filter(|_| regimen.per_millilitres != Some(Decimal::ONE))?, count),
            Portion::Millilitres(volume) => (strength?, volume.checked_div(regimen.per_millilitres?)?),
            Portion::Of(amount) => (amount, Decimal::ONE),
            Portion::PerKilogram(amount) => (amount, weight_kg?),
        };
        Some(Amount { value: amount.value.checked_mul(factor)?, ..amount })
    };
    let is_solid = regimen.per_millilitres.is_none() || regimen.routes.iter().any(|route| *route != crate::vocabulary::Route::Oral);
    let one_piece = Some(Portion::Pieces(Decimal::ONE)).filter(|_| is_solid && !regimen.unread);
    let (unit, single, daily, working);
    if !regimen.by_time.is_empty() {
        let doses = regimen.by_time.iter().map(|&portion| amount(portion)).collect::<Option<Vec<_>>>()?;
        let values = || doses.iter().map(|dose| dose.value);
        (unit, single) = (doses.first()?.unit, values().max());
        // "Ngày 3 lần, sáng 1 viên…" may name fewer times than it counts.
        let by_count = regimen.times.filter(|times| *times > doses.len().into()).and_then(|times| times.checked_mul(single?));
        let stated = regimen.daily.and_then(amount).map(|daily| daily.value);
        let sum = values().try_fold(Decimal::ZERO, Decimal::checked_add);
        daily = sum.max(by_count).max(stated);
        working = if daily == sum { values().map(show_number).collect::<Vec<_>>().join(" + ") } else { String::new() };
    } else if let (Some(day), None) = (regimen.daily, regimen.each) {
        let day = amount(day)?;
        (unit, daily, working) = (day.unit, Some(day.value), String::new());
        single = regimen.times.and_then(|times| day.value.checked_div(times)).map(|dose| dose.round_dp(3));
    } else {
        let dose = amount(regimen.each.or(one_piece)?)?;
        let by_count = regimen.times.and_then(|times| dose.value.checked_mul(times));
        (unit, single) = (dose.unit, Some(dose.value));
        daily = by_count.max(regimen.daily.and_then(amount).map(|day| day.value));
        let times = regimen.times.filter(|_| daily == by_count);
        working = times.map(|times| format!("{} × {}", show_number(dose.value), show_number(times))).unwrap_or_default();
    }
    let limit = regimen.at_most.and_then(amount).map(|limit| limit.value).filter(|&limit| daily.is_none_or(|day| limit < day));
    let working = if limit.is_some() { String::new() } else { working };
    let (days_a_week, routes) = (regimen.days_a_week, regimen.routes.clone());
    Some(Share { prescribed: Prescribed { unit, single, daily: limit.or(daily), days_a_week, routes }, working })
}

/// The lines of one ingredient together. A line with no schedule counts once a day. None if their units differ.
pub fn sum(shares: &[Share]) -> Option<Share> {
    let (first, all) = (&shares.first()?.prescribed, || shares.iter().map(|share| &share.prescribed));
    if let [only] = shares {
        return Some(Share { prescribed: only.prescribed.clone(), working: only.working.clone() });
    }
    let unit: Unit = all().all(|line| line.unit == first.unit).then_some(first.unit)?;
    let days: Vec<_> = all().filter_map(|line| line.daily.or(line.single)).collect();
    let is_one_route = all().all(|line| line.routes == first.routes);
    let prescribed = Prescribed {
        unit,
        single: all().filter_map(|line| line.single).max(),
        daily: days.iter().copied().try_fold(Decimal::ZERO, Decimal::checked_add),
        days_a_week: all().filter_map(|line| line.days_a_week).max(),
        routes: if is_one_route { first.routes.clone() } else { Vec::new() },
    };
    Some(Share { prescribed, working: days.into_iter().map(show_number).collect::<Vec<_>>().join(" + ") })
}
