use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::text::tokenize;

fn shown(text: &str) -> String {
    let one = |q: &Quantity| {
        let mut out = format!("{} {}", q.value, q.unit.symbol()).trim().to_owned();
        out += match q.basis.body {
            Some(Body::Kilogram) => "/kg",
            Some(Body::SquareMetre) => "/m2",
            None => "",
        };
        out += if q.basis.dose { "/dose" } else { "" };
        out += &match q.basis.period {
            Some(DAY) => "/day".to_owned(),
            Some(WEEK) => "/week".to_owned(),
            Some(minutes) => format!("/{minutes}min"),
            None => String::new(),
        };
        out += &q.basis.millilitres.map(|ml| format!("/{ml}ml")).unwrap_or_default();
        out += if q.basis.other { "/?" } else { "" };
        out += &if q.bound == Bound::Exact { String::new() } else { format!(" {:?}", q.bound) };
        out + &if q.role == Role::Amount { String::new() } else { format!(" {:?}", q.role) }
    };
    read(&tokenize(text)).iter().map(one).collect::<Vec<_>>().join("; ")
}

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    let wrong: Vec<_> = cases.iter().filter(|(text, want)| shown(text) != *want).map(|c| (c.0, shown(c.0))).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn values_and_ranges() {
    check(&[
        ("500 mg - 1 g", "500 - 1 000 mg"),
        ("từ 0,3 đến 0,5 ml dung dịch 1:1 000", "0,3 - 0,5 ml; 1 000 1:"),
        ("1 - 2 triệu đơn vị", "1 000 000 - 2 000 000 đơn vị"),
        ("600 000 - 1,2 triệu IU", "600 000 - 1 200 000 đơn vị"),
        ("12 500 IU, 200 500 mg", "12 500 đơn vị; 200; 500 mg"),
        ("nửa viên, 1/4 viên", "0,5 viên; 0,25 viên"),
        ("hai mươi lăm mg, sáu tháng tuổi, hai năm", "25 mg; 6 tháng Age; 2 năm"),
        ("3 tháng - 2 tuổi", "3 - 24 tháng Age"),
        ("vitamin B12, CYP3A4, một số người", ""),
        ("INR 2 - 3; 25 ºC; 0,9%", "2 - 3; 25 °C; 0,9 %"),
        ("Ngày 1: 500 mg", "1; 500 mg"),
    ]);
}

#[test]
fn bases_after_a_slash_or_in_words() {
    check(&[
        ("20 mg/ kg thể trọng/24 giờ", "20 mg/kg/day"),
        ("8 g methotrexat/m2 /lần/tuần", "8 g/m2/dose/week"),
        ("125 mg/5 ml", "125 mg/5ml"),
        ("mỗi ngày 1 mg", "1 mg/day"),
        ("liều hàng ngày là 40 mg", "40 mg/day"),
        ("20 mg omeprazol uống hàng ngày", "20 mg/day"),
        ("4 g trong 24 giờ", "4 g/day"),
        ("4 g một ngày", "4 g/day"),
        ("liều một lần là 15 mg cho mỗi kg", "15 mg/kg/dose"),
        ("1 g (2 viên)/lần", "1 g/dose; 2 viên"),
        ("5 mg/đợt", "5 mg/?"),
        ("30 ml/phút/1,73 m2", "30 ml/1min"),
    ]);
}

#[test]
fn bounds() {
    check(&[
        ("liều tối đa hàng ngày cho người lớn là 4 g", "4 g/day Maximum"),
        ("liều tối đa hàng ngày 40 mg/kg", "40 mg/kg/day Maximum"),
        ("không nên tiêm vượt quá 1 g một lần", "1 g/dose Maximum"),
        ("Clcr vượt quá 50 ml/phút", "50 ml/1min Above"),
        ("tối đa 2,4 g/ngày hoặc 3,2 g/ngày", "2,4 g/day Maximum; 3,2 g/day Maximum"),
        ("có thể tới 80 mg", "80 mg UpTo"),
        ("từ 50 kg trở lên, trẻ < 2 tuổi", "50 kg Minimum; 2 năm Below Age"),
        ("tiêm dưới da 5 mg", "5 mg"),
        ("tối đa 4 liều/24 giờ", "4 lần/day Maximum Frequency"),
    ]);
}

#[test]
fn schedules() {
    check(&[
        ("cách 8 giờ/lần, mỗi 8 giờ, 8 giờ một lần", "8 giờ Interval; 8 giờ Interval; 8 giờ Interval"),
        ("cứ cách 4 - 6giờ truyền một lần", "4 - 6 giờ Interval"),
        ("1 g ngày uống 2 lần", "1 g; 2 lần/day Frequency"),
        ("5 mg hai lần một ngày", "5 mg; 2 lần/day Frequency"),
        ("7,5 mg mỗi tuần 1 lần", "7,5 mg; 1 lần/week Frequency"),
        ("10 mg một tuần 1 lần", "10 mg; 1 lần/week Frequency"),
        ("50 mg hai tuần 1 lần", "50 mg; 2 tuần Interval"),
        ("chia làm 3 lần trong 24 giờ", "3 lần/day Division"),
        ("chia 1 hoặc 2 lần, trong 7 ngày", "1 - 2 lần Division; 7 ngày Duration"),
        ("một liều duy nhất 2 g", "1 lần Once; 2 g"),
        ("ngày một lần duy nhất", "1 lần/day Frequency"),
        ("40 mg cách ngày", "40 mg; 2 ngày Interval"),
    ]);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_run_of_dose_words_is_read_in_order(
        text in "((999999999999999|0|1|2,5|triệu|một|năm|trăm|g|ng|kg|lần|ngày|mỗi|trong|rưỡi|hoặc|tối đa|[-/():]) ?){0,24}",
    ) {
        let tokens = tokenize(&text);
        let found = read(&tokens);
        prop_assert!(found.iter().all(|q| q.at.start < q.at.end && q.at.end <= tokens.len()));
        prop_assert!(found.windows(2).all(|pair| pair[0].at.end <= pair[1].at.start));
    }
}
