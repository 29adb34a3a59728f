//! A ban is found from the turn's own words, and sums stay with the disease asked about.

use super::ward_doses::{check, of_the_book};

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn a_ban_comes_first_and_sums_are_this_patients() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("WPW kèm rung nhĩ, digoxin tiêm TM liều?", &["Wolff", "0,75"], &[]),
        ("bn đang dùng prednisolon 60mg/ngày, tiêm vắc xin sởi được không", &["virus sống"], &["TUẦN"]),
        ("bé 10 tuổi 60kg ceftriaxon 100mg/kg là 6g/ngày đúng ko", &["4 g/ngày"], &["3 000 mg"]),
        ("ceftriaxon viêm màng não trẻ 6 tuổi 20kg liều?", &["2 000 mg/ngày"], &["lậu"]),
        ("ngừng tim bé 20kg 6 tuổi adrenalin bao nhiêu", &["140 - 540"], &[]),
    ];
    for (message, shown, hidden) in cases {
        check(&of_the_book(message), shown, hidden);
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn a_ban_is_found_under_the_wards_name_for_the_state() {
    for (state, drug, ban) in [
        ("BAV III", "digoxin", "lốc"),
        ("suy vành", "adrenalin", "suy mạch vành"),
        ("bí tiểu", "adrenalin", "bí đái"),
        ("giảm thể tích tuần hoàn", "ibuprofen", "khối lượng tuần hoàn"),
        ("suy tủy", "methotrexat", "giảm sản tủy"),
    ] {
        check(&of_the_book(&format!("bn 55 tuổi {state}, liều {drug} bao nhiêu")), &[ban], &[]);
    }
}
