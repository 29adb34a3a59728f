use rust_decimal::Decimal;

use super::*;
use crate::answer::Draft;
use crate::clinical::rule::tests::drug;
use crate::reply::FindingKind::{self, AboveMaximum, DoseNotChecked, WrongFrequency};
use crate::reply::{Calculation, Per};
use crate::understand::{Frame, Strength, StrengthBasis};
use crate::wording::calculation as words;

fn aged(years: u32, kg: u32) -> Frame {
    let (age_months, weight_kg) = (Some((years * 12).into()), (kg > 0).then(|| kg.into()));
    Frame { patient: Patient { age_months, weight_kg, ..Patient::default() }, ..Frame::default() }
}

fn worked(dosing: &str, frame: &Frame) -> Draft {
    let (drug, mut draft) = (drug(dosing), Draft::default());
    let shown: Vec<_> = drug.passages().cloned().collect();
    shown.iter().for_each(|passage| show(&mut draft, &drug, passage, frame));
    remarks(&mut draft, &drug, &shown, frame);
    draft
}

fn sums(dosing: &str, frame: &Frame) -> String {
    let one = |sum: &Calculation| {
        let high = if sum.high == sum.low { String::new() } else { format!("-{}", sum.high) };
        let per = sum.per.map_or("", |per| if per == Per::Dose { "/dose" } else { "/day" });
        format!("{}{high} {}{per}{}", sum.low, sum.unit, if sum.capped { "!" } else { "" })
    };
    worked(dosing, frame).calculations.iter().map(one).collect::<Vec<_>>().join("; ")
}

fn text(dosing: &str, frame: &Frame) -> String {
    worked(dosing, frame).blocks.iter().map(|block| format!("{}: {}\n", block.title, block.text)).collect()
}

#[test]
fn a_rule_gives_its_single_dose_and_its_daily_total_within_its_maximum() {
    let cases = [
        ("30 mg/kg/ngày, chia 3 lần", "600 mg/day; 200 mg/dose"),
        ("30 mg/kg, chia 3 lần trong 24 giờ", "600 mg/day; 200 mg/dose"),
        ("30 mg/kg/24 giờ, cách 6 - 8 giờ một lần", "600 mg/day; 200 mg/dose; 150 mg/dose"),
        ("30 mg/kg/ngày, chia 3 lần, cách nhau 12 giờ", "600 mg/day"),
        ("30 mg/kg (tối đa 450 mg) mỗi ngày, chia 3 lần", "450 mg/day!; 150 mg/dose!"),
        ("30 mg/kg/ngày, chia 2 lần (tối đa 250 mg/lần)", "500 mg/day!; 250 mg/dose!"),
        ("5 - 10 mg/kg x 2 lần/ngày", "100-200 mg/dose; 200-400 mg/day"),
        ("Ngày 3 lần, mỗi lần 5 mg/kg", "100 mg/dose; 300 mg/day"),
        ("10 mg/kg, cách 8 giờ; tối đa 450 mg/ngày", "150 mg/dose!; 450 mg/day!"),
        ("10 mg/kg (tới 150 mg), ngày 2 lần", "150 mg/dose!; 300 mg/day!"),
        ("10 mg/kg, cách 4 - 6 giờ; tối đa 40 mg/kg/ngày", "200 mg/dose; 800 mg/day"),
        ("10 mg/kg, cách 6 giờ nếu cần", "200 mg/dose"),
        ("50 mg/kg/ngày. Liều tối đa là 0,8 g/ngày", "800 mg/day!"),
        ("Ban đầu 20 mg/kg, sau đó 5 mg/kg/ngày (tối đa 80 mg/ngày)", "400 mg/dose; 80 mg/day!"),
        ("20 mg/kg/8 giờ, tối đa 900 mg/ngày", "300 mg/dose!; 900 mg/day!"),
        ("Liều hàng ngày tùy bệnh, thường là 30 mg/kg", "600 mg/day"),
        ("10 mg/kg, ngày 1 lần hoặc 3 lần/tuần", "200 mg/dose; 200 mg/day; 200 mg/dose"),
        ("10 mg/kg/ngày, 3 ngày mỗi tuần", ""),
        ("2 mg/kg/ngày. Tăng thêm 1 mg/kg/ngày, tới tối đa 30 mg/ngày", "30 mg/day!"),
        ("30 mg/kg/ngày. Có thể tăng tới 60 mg/kg/ngày (tối đa 500 mg/ngày)", "500 mg/day!; 500 mg/day!"),
        ("2 - 5 microgam/kg/phút", "40-100 microgam/phút"),
        ("10 mg/kg, 3 lần/ngày, tối đa 500 mg", ""),
        ("1 mg/kg/ngày cho trẻ dưới 2 tuổi và 2 mg/kg/ngày cho trẻ trên 2 tuổi", "40 mg/day"),
        ("250 mg, 2 lần/ngày", ""),
    ];
    let got = cases.map(|(rule, _)| (rule, sums(&format!("Trẻ em: {rule}."), &aged(6, 20))));
    let wrong: Vec<_> = got.iter().zip(cases).filter(|((_, got), (_, want))| got != want).map(|(got, _)| got).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_child_gets_no_sum_from_an_adults_rule_nor_from_another_route() {
    assert_eq!(sums("Uống 5 mg/kg/ngày.\nNgười lớn: 6 mg/kg/ngày.", &aged(6, 20)), "");
    let by_mouth = Frame { routes: vec![Route::Oral], ..aged(6, 20) };
    assert_eq!(sums("Trẻ em: Uống 5 mg/kg/ngày hoặc tiêm bắp 2 mg/kg/ngày.", &by_mouth), "100 mg/day");
}

#[test]
fn the_adults_dose_caps_a_childs_where_the_book_says_so() {
    let dosing = "Người lớn: Liều duy nhất 1 g.\nTrẻ em: Liều duy nhất 30 mg/kg (không quá liều người lớn).";
    assert_eq!(sums(dosing, &aged(14, 50)), "1000 mg/dose!");
}

#[test]
fn the_adults_maximum_cuts_a_childs_sum_and_the_adults_dose_only_warns() {
    let dosing = "Người lớn: Tối đa 1 g/ngày.\nTrẻ em: 30 mg/kg/ngày.";
    assert_eq!(sums(dosing, &aged(14, 50)), "1000 mg/day!");
    let dosing = "Người lớn: 1 g/ngày.\nTrẻ em: 30 mg/kg/ngày.";
    assert_eq!(sums(dosing, &aged(14, 50)), "1500 mg/day");
    assert!(text(dosing, &aged(14, 50)).contains(words::ABOVE_ADULT_MAXIMUM));
}

#[test]
fn a_dose_by_surface_asks_for_the_height_and_stays_weekly() {
    let (dosing, mut frame) = ("Trẻ em: 10 mg/m2, mỗi tuần 1 lần.", aged(10, 30));
    let shown: Vec<_> = drug(dosing).passages().cloned().collect();
    assert!(missing_input(&shown, &frame).unwrap().text.contains("chiều cao"));
    frame.patient.height_cm = Some(140.into());
    assert_eq!((missing_input(&shown, &frame), sums(dosing, &frame).as_str()), (None, "10.8 mg/dose"));
    assert!(text(dosing, &frame).contains("1,08 m² × 10 mg/m² = 10,8 mg/lần, mỗi tuần 1 lần"));
}

#[test]
fn a_strength_gives_millilitres_or_tablets() {
    let with = |mg: u32, per| Frame { strength: Some(Strength { mg: mg.into(), per }), ..aged(6, 20) };
    let syrup = with(125, StrengthBasis::Millilitres(5.into()));
    assert_eq!(sums("Trẻ em: Uống 10 mg/kg/lần.", &syrup), "200 mg/dose; 8 ml/dose");
    assert_eq!(sums("Trẻ em: Uống 1 g/ngày, chia 2 lần.", &with(250, StrengthBasis::Piece)), "2 viên/dose");
    assert_eq!(sums("Trẻ em: Tiêm bắp 500 mg/lần.", &with(250, StrengthBasis::Piece)), "");
    assert_eq!(sums("Trẻ em: Uống 1 g/lần.", &with(0, StrengthBasis::Piece)), "");
}

#[test]
fn a_count_that_nobody_could_take_is_not_shown() {
    let with = |per| Frame { strength: Some(Strength { mg: 3.into(), per }), ..aged(6, 20) };
    for frame in [with(StrengthBasis::Piece), with(StrengthBasis::Millilitres(10.into()))] {
        assert_eq!(sums("Trẻ em: Uống 10 mg/kg/lần.", &frame), "200 mg/dose");
        assert!(text("Trẻ em: Uống 250 mg/lần.", &frame).contains("Không quy đổi theo hàm lượng 3 mg"));
    }
    assert_eq!(sums("Trẻ em: Uống 36 mg/lần.", &with(StrengthBasis::Piece)), "12 viên/dose");
}

#[test]
fn ideal_weight_and_weak_kidneys_are_said() {
    let dosing = "Tính liều theo cân nặng lý tưởng.\nNgười lớn: 5 mg/kg/ngày.\nSuy thận: Giảm nửa liều.";
    let mut frame = aged(50, 60);
    frame.patient.clearance = Some(25.into());
    let said = text(dosing, &frame);
    assert!(said.contains(words::BY_IDEAL_WEIGHT) && said.contains(words::NOT_ADJUSTED), "{said}");
}

fn checked(dosing: &str, frame: &Frame, single: u32, times: u32, days: u32) -> Vec<FindingKind> {
    let [single, daily, days_a_week] = [single, single * times, days].map(|n| (n > 0).then(|| Decimal::from(n)));
    let prescribed = Prescribed { single, daily, days_a_week, ..Prescribed::default() };
    check_dose(&drug(dosing), &frame.patient, &prescribed).iter().map(|check| check.kind).collect()
}

#[test]
fn a_prescription_is_held_to_the_maximum_for_its_patient() {
    let dosing = "Người lớn: 200 - 400 mg/lần, cách 6 giờ; tối đa 1,2 g/ngày.\n\
        Trẻ em: 10 mg/kg/lần (tối đa 300 mg/lần), cách 6 - 8 giờ; tối đa 30 mg/kg/ngày.\n\
        Người lớn, Clcr < 30 ml/phút: Tối đa 600 mg/ngày.";
    let (adult, child, mut renal) = (aged(40, 0), aged(6, 20), aged(40, 0));
    renal.patient.clearance = Some(20.into());
    assert_eq!(checked(dosing, &adult, 400, 3, 7), []);
    assert_eq!(checked(dosing, &adult, 400, 4, 7), [AboveMaximum]);
    assert_eq!(checked(dosing, &adult, 1000, 1, 7), [AboveMaximum]);
    assert_eq!(checked(dosing, &renal, 400, 2, 7), [AboveMaximum]);
    assert_eq!(checked(dosing, &child, 200, 3, 7), []);
    assert_eq!(checked(dosing, &child, 200, 4, 7), [AboveMaximum]);
    assert_eq!(checked(dosing, &aged(6, 0), 200, 3, 7), [DoseNotChecked]);
    assert_eq!(checked(dosing, &aged(6, 0), 500, 3, 7), [AboveMaximum]);
    assert_eq!(checked(dosing, &adult, 0, 0, 0), [DoseNotChecked]);
    assert_eq!(checked(dosing, &adult, 400, 0, 0), [DoseNotChecked]);
}

#[test]
fn a_weekly_dose_written_daily_is_found_and_a_daily_one_is_not() {
    let (dosing, adult) = ("Người lớn: Uống 10 mg/ngày hoặc 70 mg mỗi tuần 1 lần.", aged(60, 0));
    assert_eq!(checked(dosing, &adult, 10, 1, 7), []);
    assert_eq!(checked(dosing, &adult, 70, 1, 1), []);
    assert!(checked(dosing, &adult, 70, 1, 7).contains(&WrongFrequency));
    assert_eq!(checked("Người lớn: Uống 10 mg mỗi tuần 1 lần; tối đa 20 mg/tuần.", &adult, 30, 1, 1), [AboveMaximum]);
}

#[test]
fn a_usual_prescription_raises_no_false_alarm() {
    let banded =
        "Trẻ 4 - 6 tuổi: Sốt: 240 mg/lần, tối đa 4 lần/ngày.\nSau mổ: Trẻ em: 20 mg/kg/lần; tối đa 90 mg/kg/ngày.";
    assert_eq!(checked(banded, &aged(5, 18), 250, 4, 7), []);
    assert_eq!(checked("Người lớn: Liều khởi đầu 5 mg/ngày.", &aged(60, 0), 10, 1, 7), [DoseNotChecked]);
    assert_eq!(checked("Người lớn: Uống 10 mg/ngày, tối đa 40 mg/ngày.", &aged(60, 0), 20, 2, 7), []);
    let by_weight = "Người lớn: 1 g/ngày; tối đa 2 g/ngày.\nTrẻ em trên 50 kg: Dùng liều như người lớn.";
    assert_eq!(checked(by_weight, &aged(15, 55), 1000, 2, 7), []);
}

/// `daily` mg once a day, for `days` days unless that is 0.
fn taken(dosing: &str, frame: &Frame, daily: u32, days: u32, routes: &[Route]) -> Vec<DoseCheck> {
    let [daily, days] = [daily, days].map(|n| (n > 0).then(|| Decimal::from(n)));
    let (days_a_week, routes) = (Some(7.into()), routes.to_vec());
    let prescribed = Prescribed { single: daily, daily, days_a_week, days, routes, ..Prescribed::default() };
    check_dose(&drug(dosing), &frame.patient, &prescribed)
}

fn is_above(checks: &[DoseCheck], words: &str) -> bool {
    matches!(checks, [check] if check.kind == AboveMaximum && check.text.contains(words))
}

#[test]
fn a_standing_prescription_is_not_allowed_the_loading_dose() {
    let adult = aged(60, 0);
    for dosing in [
        "Người lớn: Liều nạp 400 mg. Liều duy trì 100 mg/ngày.",
        "Người lớn: Ngày đầu tiên uống 400 mg, sau đó 100 mg/ngày.",
        "Uống 400 mg trong 24 giờ.\nLiều duy trì (tính từ liều nạp): 100 mg/ngày.",
    ] {
        assert!(is_above(&taken(dosing, &adult, 300, 0, &[]), "liều duy trì"), "{dosing}");
        assert_eq!(taken(dosing, &adult, 100, 0, &[]), [], "{dosing}");
    }
    assert_eq!(taken("Người lớn: Liều nạp 400 mg. Liều duy trì 100 mg/ngày.", &adult, 400, 1, &[]), []);
    assert_eq!(taken("Người lớn: Khởi đầu 60 mg/ngày, sau đó duy trì 10 mg/ngày.", &adult, 60, 0, &[]), []);
    let for_weeks = "Người lớn: Liều tấn công 600 mg/ngày trong 2 tuần. Liều duy trì 200 mg/ngày.";
    assert_eq!(taken(for_weeks, &adult, 600, 10, &[]), []);
    assert!(is_above(&taken(for_weeks, &adult, 600, 30, &[]), "liều duy trì"));
}

#[test]
fn a_dose_far_above_every_route_is_flagged_with_the_rules_route() {
    let (dosing, child) = ("Trẻ em: Tiêm tĩnh mạch 5 mg/kg/ngày.", aged(2, 10));
    assert!(is_above(&taken(dosing, &child, 200, 0, &[Route::Intramuscular]), "tĩnh mạch"));
    assert_eq!(taken(dosing, &child, 50, 0, &[Route::Intramuscular])[0].kind, DoseNotChecked);
    assert_eq!(taken(dosing, &child, 150, 0, &[Route::Oral])[0].kind, DoseNotChecked);
    assert!(is_above(&taken(dosing, &child, 500, 0, &[Route::Oral]), "tĩnh mạch"));
}

#[test]
fn the_days_of_a_prescription_add_up_against_a_course() {
    let (dosing, adult) = ("Cơn cấp: Tổng liều cho cả đợt là 60 mg.\nDự phòng: Uống 20 mg/ngày.", aged(50, 0));
    assert!(is_above(&taken(dosing, &adult, 40, 7, &[]), "280 mg"));
    assert!(is_above(&taken(dosing, &adult, 80, 0, &[]), "một đợt"));
    assert_eq!(taken(dosing, &adult, 40, 0, &[])[0].kind, DoseNotChecked);
    assert_eq!(taken(dosing, &adult, 30, 2, &[]), []);
    assert_eq!(taken(dosing, &adult, 20, 90, &[]), []);
    let capped = "Người lớn: Uống 15 mg/ngày, tối đa 60 mg/đợt.";
    assert!(is_above(&taken(capped, &adult, 15, 5, &[]), "75 mg"));
    assert_eq!(taken(capped, &adult, 15, 4, &[]), []);
    assert_eq!(taken("Đợt cấp: Uống 40 mg chia 2 lần.", &adult, 20, 7, &[]), []);
}

#[test]
fn a_newborn_is_held_to_the_newborns_dose_and_not_to_an_older_childs() {
    let dosing = "Trẻ em: 30 mg/kg/ngày, tối đa 60 mg/kg/ngày.\nTrẻ sơ sinh: 10 mg/kg/ngày (tối đa 20 mg/kg/ngày).\n\
        Viêm phổi: Trẻ em: 80 mg/kg/ngày.\nViêm màng não: Trẻ sơ sinh: 40 mg/kg/ngày.";
    let mut newborn = aged(0, 3);
    assert_eq!(taken(dosing, &newborn, 60, 0, &[]), []);
    for daily in [100, 170] {
        assert!(is_above(&taken(dosing, &newborn, daily, 0, &[]), "20 mg/kg/ngày"), "{daily}");
    }
    newborn.patient.conditions.push("viêm màng não".into());
    assert_eq!(taken(dosing, &newborn, 100, 0, &[]), []);
    assert_eq!(taken(dosing, &aged(2, 10), 500, 0, &[]), []);
}

#[test]
fn doses_may_not_come_closer_than_the_band_of_clearance_allows() {
    let with = |bands: &str| format!("Người lớn: 300 mg/ngày, chia 3 lần.\nSuy thận:\n{bands}");
    let (spaced, mut frame) =
        (with("Clcr 30 - 50 ml/phút: Cách 12 giờ.\nClcr < 30 ml/phút: Cách 24 giờ."), aged(50, 60));
    assert_eq!(checked(&spaced, &frame, 50, 3, 7), []);
    frame.patient.clearance = Some(40.into());
    assert_eq!(checked(&spaced, &frame, 50, 3, 7), [WrongFrequency]);
    assert_eq!(checked(&spaced, &frame, 50, 2, 7), []);
    assert_eq!(checked(&with("Clcr < 50 ml/phút: Giảm nửa liều hoặc cách 24 giờ."), &frame, 50, 3, 7), []);
}

#[test]
fn a_dose_far_above_where_the_old_start_gets_a_word() {
    let dosing = "Người lớn: 40 mg/ngày.\nNgười cao tuổi: Khởi đầu 10 mg/ngày.";
    assert_eq!(checked(dosing, &aged(85, 0), 40, 1, 7), [DoseNotChecked]);
    assert_eq!(checked(dosing, &aged(85, 0), 20, 1, 7), []);
    assert_eq!(checked(dosing, &aged(40, 0), 40, 1, 7), []);
}

#[test]
fn the_highest_dose_is_the_patients_own_where_that_is_lower() {
    let (drug, mut frame) =
        (drug("Người lớn: Tối đa 900 mg/ngày.\nClcr < 30 ml/phút: Tối đa 300 mg/ngày."), aged(50, 0));
    let prescribed = Prescribed { daily: Some(100.into()), ..Prescribed::default() };
    assert_eq!(highest_dose(&drug, &frame.patient, &prescribed).unwrap().0, "900 mg/ngày");
    frame.patient.clearance = Some(20.into());
    assert_eq!(highest_dose(&drug, &frame.patient, &prescribed).unwrap().0, "300 mg/ngày");
}

#[test]
fn the_maximum_of_some_other_use_is_not_named_as_the_drugs() {
    let dosing =
        "Viêm phổi: Người lớn: Tiêm bắp 300 mg/ngày.\nViêm màng não: Người lớn: Tiêm vào ống sống, tối đa 5 mg/ngày.";
    assert!(is_above(&taken(dosing, &aged(50, 60), 400, 0, &[]), "(300 mg/ngày)"));
}
