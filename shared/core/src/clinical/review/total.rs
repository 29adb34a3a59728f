//! What the lines of a prescription give of one ingredient.

use rust_decimal::Decimal;

use super::regimen::{Amount, Portion, Regimen};
use crate::clinical::calculate::Prescribed;
use crate::text::show_number;
use crate::vocabulary::Route;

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
            Portion::Pieces(count) => (strength?, count.checked_mul(strengths_in_a_piece(regimen)?)?),
            Portion::Millilitres(volume) => (strength?, volume.checked_div(regimen.per_millilitres?)?),
            Portion::Of(amount) => (amount, Decimal::ONE),
            Portion::PerKilogram(amount) => (amount, weight_kg?),
        };
        Some(Amount { value: amount.value.checked_mul(factor)?, ..amount })
    };
    let is_solid = regimen.per_millilitres.is_none() || is_not_swallowed(regimen);
    let one_piece = Some(Portion::Pieces(Decimal::ONE)).filter(|_| is_solid && !regimen.unread);
    let (unit, single, daily, working);
    if !regimen.by_time.is_empty() {
        let doses = regimen.by_time.iter().map(|&portion| amount(portion)).collect::<Option<Vec<_>>>()?;
        let values = || doses.iter().map(|dose| dose.value);
        (unit, single) = (doses.first()?.unit, values().max());
        // "Ngày 3 lần, sáng 1 viên…" may name fewer times than it counts.
        let by_count =
            regimen.times.filter(|times| *times > doses.len().into()).and_then(|times| times.checked_mul(single?));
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
        working =
            times.map(|times| format!("{} × {}", show_number(dose.value), show_number(times))).unwrap_or_default();
    }
    let limit =
        regimen.at_most.and_then(amount).map(|limit| limit.value).filter(|&limit| daily.is_none_or(|day| limit < day));
    let working = if limit.is_some() { String::new() } else { working };
    let (days_a_week, days, routes) = (regimen.days_a_week, regimen.days, regimen.routes.clone());
    Some(Share { prescribed: Prescribed { unit, single, daily: limit.or(daily), days_a_week, days, routes }, working })
}

fn is_not_swallowed(regimen: &Regimen) -> bool {
    regimen.routes.iter().any(|route| *route != Route::Oral)
}

/// A bottle of syrup is no dose, and a strength for each millilitre does not say what an ampoule holds.
fn strengths_in_a_piece(regimen: &Regimen) -> Option<Decimal> {
    match (regimen.per_millilitres, regimen.millilitres) {
        (Some(per), Some(volume)) => volume.checked_div(per).filter(|_| is_not_swallowed(regimen)),
        (per, _) => (per != Some(Decimal::ONE)).then_some(Decimal::ONE),
    }
}

/// The lines of one ingredient together. A line with no schedule counts once a day. None if their units differ.
pub fn sum(shares: &[Share]) -> Option<Share> {
    let (first, all) = (&shares.first()?.prescribed, || shares.iter().map(|share| &share.prescribed));
    if let [only] = shares {
        return Some(Share { prescribed: only.prescribed.clone(), working: only.working.clone() });
    }
    let unit = all().all(|line| line.unit == first.unit).then_some(first.unit)?;
    let days: Vec<_> = all().filter_map(|line| line.daily.or(line.single)).collect();
    let is_one_route = all().all(|line| line.routes == first.routes);
    let prescribed = Prescribed {
        unit,
        single: all().filter_map(|line| line.single).max(),
        daily: days.iter().copied().try_fold(Decimal::ZERO, Decimal::checked_add),
        days_a_week: all().filter_map(|line| line.days_a_week).max(),
        days: all().filter_map(|line| line.days).min(),
        routes: if is_one_route { first.routes.clone() } else { Vec::new() },
    };
    Some(Share { prescribed, working: days.into_iter().map(show_number).collect::<Vec<_>>().join(" + ") })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::clinical::review::prescribed;

    /// "single daily days", with "-" for what the line does not say.
    fn read(line: &str) -> String {
        let Some(Prescribed { single, daily, days_a_week, .. }) = prescribed(line, Some(20.into())) else {
            return "?".into();
        };
        [single, daily, days_a_week]
            .map(|value| value.map_or("-".into(), |value| value.normalize().to_string()))
            .join(" ")
    }

    #[test]
    fn the_length_of_a_course_is_read() {
        for (line, days) in [
            ("Abc 1mg 2v x 4 lần/ngày x 7 ngày", Some(7)),
            ("Abc 5mg sáng 1 viên trong 2 tuần", Some(14)),
            ("Abc 5mg ngày 2 viên, uống 5 ngày", Some(5)),
            ("Abc 5mg liều nạp 4 viên/ngày", Some(1)),
            ("Abc 5mg x 30 viên, ngày 2 lần", None),
            ("Abc 5mg 1 viên, cách 2 ngày 1 lần", None),
        ] {
            assert_eq!(Regimen::read(line).days, days.map(Decimal::from), "{line}");
        }
    }

    #[test]
    fn directions_are_read_as_clinicians_write_them() {
        let cases = [
            ("Abc 500mg 2 viên x 3 lần/ngày", "1000 3000 7"),
            ("Abc 500mg 2v x 3 lần", "1000 3000 7"),
            ("Abc 500mg 2vx3l/ng", "1000 3000 7"),
            ("Abc XR 500 mg 1 viên x 2", "500 1000 7"),
            ("Abc 650 2 x 3", "1300 3900 7"),
            ("Abc 400 mg x 20 viên, sáng 1 tối 1", "400 800 7"),
            ("Abc 400mg x 20 vien sang 1 toi 2", "800 1200 7"),
            ("Abc 1000 mg: sáng 1, trưa 1, tối 1 viên", "1000 3000 7"),
            ("Abc 5mg x 3 viên sáng 2 viên, tối 1 viên", "10 15 7"),
            ("Abc 5mg 2 viên sáng, 1 viên tối", "10 15 7"),
            ("Abc 5mg uống 1 viên sáng và tối", "5 10 7"),
            ("Abc 5mg sáng, tối 1/2 viên", "2.5 5 7"),
            ("Abc 5mg sáng 6 viên sau ăn", "30 30 7"),
            ("Abc 5mg uống 6 viên buổi sáng", "30 30 7"),
            ("Abc 5mg S1 C1", "5 10 7"),
            ("Abc 5mg 1-0-2", "10 15 7"),
            ("Abc 20mg tối 1 viên trước khi đi ngủ", "20 20 7"),
            ("Abc 500mg SL: 30 viên\nNgày uống 3 lần, mỗi lần 2 viên sau ăn", "1000 3000 7"),
            ("Abc 500mg 30 viên\nNgay 2 lan, lan 1 vien", "500 1000 7"),
            ("Abc 500mg ngày 4 viên chia 2 lần", "1000 2000 7"),
            ("Abc 500mg ngày uống 2 viên x 3 lần", "1000 3000 7"),
            ("Abc 500mg x 2 viên/ngày x 7 ngày", "- 1000 7"),
            ("Abc 500mg x 20 viên, ngày 3 lần", "500 1500 7"),
            ("Abc 850mg x 2 lần/ngày", "850 1700 7"),
            ("Abc 500mg uống 1-2 viên mỗi 4-6 giờ", "1000 6000 7"),
            ("Abc 500mg uống 2 viên mỗi 4 giờ khi đau, tối đa 6 viên/ngày", "1000 3000 7"),
            ("Abc 500mg 1 viên khi sốt trên 38,5 độ, cách 6h", "500 2000 7"),
            ("Abc 500mg uống 2 viên, 4 giờ/lần", "1000 6000 7"),
            ("Abc 1g IV q8h", "1000 3000 7"),
            ("Abc 1g x 2 lọ tiêm tĩnh mạch ngày 2 lần", "2000 4000 7"),
            ("Abc tiêm 2 g mỗi 12 giờ", "2000 4000 7"),
            ("Abc 80mg/2ml tiêm bắp 2 ống/ngày", "- 160 7"),
            ("Abc 250mg/5ml x 1 chai, uống 10 ml x 3 lần/ngày", "500 1500 7"),
            ("Abc 250mg/5ml ngày 3 lần", "?"),
            ("Abc 10mg/ml 100ml truyền tĩnh mạch 1 chai mỗi 8 giờ", "1000 3000 7"),
            ("Abc 125mg/5ml 10ml x 2 lần", "250 500 7"),
            ("Abc 125mg/5ml 5ml mỗi 8 giờ", "125 375 7"),
            ("Abc 125mg/5ml 5ml sáng, 10ml tối", "250 375 7"),
            ("Abc 125mg/5ml 60ml x 1 chai, ngày 2 lần", "?"),
            ("Abc 125mg/5ml 60ml sáng 5ml tối 5ml", "125 250 7"),
            ("Abc 15 mg/kg x 4 lần/ngày", "300 1200 7"),
            ("Abc 3000 mg/ngày", "- 3000 7"),
            ("Abc 250 mcg sáng 1 viên rưỡi", "0.375 0.375 7"),
            ("Abc 2,5 mg: uống 3 viên/ngày, hằng ngày", "- 7.5 7"),
            ("Abc 2,5 mg uống 3 viên mỗi ngày", "- 7.5 7"),
            ("Abc 2,5mg 4 viên/tuần", "10 10 1"),
            ("Abc 2,5mg uống 6 viên vào sáng thứ 7", "15 15 1"),
            ("Abc 2,5mg x 12 viên, tuần 1 lần, mỗi lần 3 viên", "7.5 7.5 1"),
            ("Abc 2,5mg uống 3 viên, 1 lần/tuần", "7.5 7.5 1"),
            ("Abc 10 mg mỗi tuần", "10 10 1"),
            ("Abc 500mg 1 viên x 2 lần/ngày trong 2 tuần", "500 1000 7"),
            ("Abc 500mg x 21 viên", "500 - -"),
            ("Abc | 500mg | Viên | 20 | Ngày 2 lần, mỗi lần 1 viên", "500 1000 7"),
            ("Abc 500mg x 60v, S: 2v, C: 2v", "1000 2000 7"),
            ("Abc 500mg 2 viên/4 giờ", "1000 6000 7"),
            ("Abc sáng 1 viên", "?"),
            ("Abc 5mg 8v sáng", "40 40 7"),
            ("Abc 5mg 6 viên sáng, 2 viên chiều", "30 40 7"),
            ("Abc 5mg 30 viên sáng 1 viên", "5 5 7"),
            ("Abc 20mg 14 viên sáng trước ăn 1 viên", "20 20 7"),
            ("Abc 500mg 2v chia 2", "500 1000 7"),
            ("Abc 1mg uống 1 viên mỗi giờ", "1 24 7"),
            ("Abc 1g x 2 lọ TMC 8h-20h", "2000 4000 7"),
            ("Abc 80mg 1 ống TB 8h, 16h, 24h", "80 240 7"),
            ("Abc 500mg 1 viên mỗi 4h-6h", "500 3000 7"),
            ("Abc 2,5mg uống 4 viên thứ 2, thứ 4, thứ 6", "10 10 3"),
            ("Abc 2,5mg uống 4 viên thứ 2, 4, 6", "10 10 3"),
            ("Abc 2,5mg uống thứ 2, 4 viên", "10 10 1"),
            ("Abc 2,5mg sáng 2 viên, tái khám thứ 2 tuần sau", "5 5 7"),
            ("Abc 500mg x 20,3 viên/ngày", "?"),
        ];
        let wrong = cases.iter().filter(|(line, due)| read(line) != *due);
        let wrong: Vec<_> = wrong.map(|(line, due)| format!("{line}: {} and not {due}", read(line))).collect();
        assert!(wrong.is_empty(), "{wrong:#?}");
    }
}
