use rust_decimal::Decimal;

use super::{Fit, Scope};
use crate::patient::Patient;
use crate::vocabulary::Population;

fn number(text: &str) -> Option<Decimal> {
    text.parse().ok()
}

fn check(cases: &[(&str, &str, &str)], patient: impl Fn(Option<Decimal>) -> Patient) {
    for (label, inside, outside) in cases {
        let scope = Scope::read(label);
        for (values, fit) in [(inside, Fit::Yes), (outside, Fit::No)] {
            for value in values.split_whitespace() {
                assert_eq!(scope.fits(&patient(number(value))), fit, "{label} at {value}: {scope:?}");
            }
        }
    }
}

#[test]
fn age_bands_hold_the_ages_that_they_name() {
    let cases = [
        ("Trẻ 3 - 6 tháng", "3 6 6.5", "2 7"),
        ("Trẻ em 1 tháng đến 2 năm", "1 30", "0.5 36"),
        ("Trẻ em từ sáu tháng tuổi trở lên", "6 200", "5 300"),
        ("Trẻ em dưới 30 tháng", "0.1 29", "30"),
        ("Trẻ em trên 12 tuổi", "144 200", "143 240"),
        ("Người lớn và trẻ em trên 12 tuổi", "150 900", "100"),
        ("Người lớn và trẻ em 12 - 18 tuổi", "150 900", "100"),
        ("Người lớn, thiếu niên", "170 400", "24"),
        ("Trẻ em, từ sơ sinh đến 12 tuổi", "0.1 150", "156"),
        ("Trẻ sơ sinh và trẻ từ 1 tháng đến 2 tuổi", "0.2 20", "40"),
        ("Trẻ sơ sinh", "0.1 0.9", "1 12"),
        ("Sơ sinh (0 - 7 ngày)", "0.1", "0.5"),
        ("Trẻ trên 1 tháng và dưới 12 tuổi", "2 143", "0.5 144"),
        ("Trẻ 2 đến dưới 6 tuổi", "24 71", "72"),
        ("Từ 70 tuổi trở lên", "840", "800"),
        ("Người cao tuổi (trên 60 tuổi)", "730", "700"),
        ("Người lớn dưới 60 tuổi", "400", "60 720"),
    ];
    check(&cases, |age_months| Patient { age_months, ..Patient::default() });
}

#[test]
fn weight_bands_keep_their_open_ends() {
    let cases = [
        ("Từ 5 đến < 10 kg", "5 9.9", "10"),
        ("cân nặng dưới 1 200 g", "1.1", "1.3"),
        ("từ 50 kg trở lên", "50", "49"),
    ];
    check(&cases, |weight_kg| Patient { weight_kg, age_months: number("0.1"), ..Patient::default() });
}

#[test]
fn clearance_bands_are_read_with_or_without_their_unit() {
    let cases = [
        ("Clcr < 60", "59", "60"),
        ("Clcr: 10 - 30 ml/phút", "10 30", "9 31"),
        ("thanh thải creatinin vượt quá 50 ml/phút", "51", "50"),
        ("10 < Clcr < 30 ml/phút", "20", "5 40"),
        ("mức lọc cầu thận dưới 30 ml/phút/1,73 m2", "20", "45"),
        ("suy thận", "40", "100"),
    ];
    check(&cases, |clearance| Patient { clearance, ..Patient::default() });
}

#[test]
fn weeks_of_gestation_are_no_age() {
    let scope = Scope::read("Sơ sinh 28 - 32 tuần");
    assert!(scope.age.is_none() && scope.gestation.is_some());
}

#[test]
fn a_yardstick_is_not_the_audience() {
    let scope = Scope::read("Trẻ nặng trên 40 kg uống như người lớn");
    assert_eq!(scope.populations, [Population::Child]);
    assert!(scope.as_adult);
}

#[test]
fn old_age_or_a_failing_liver_is_met_by_either() {
    let scope = Scope::read("Người cao tuổi hoặc suy gan");
    let young = Patient { age_months: number("400"), named: [Population::Hepatic].into(), ..Patient::default() };
    assert_eq!(scope.fits(&young), Fit::Yes);
    assert_eq!(scope.fits(&Patient { age_months: number("900"), ..Patient::default() }), Fit::Yes);
}
