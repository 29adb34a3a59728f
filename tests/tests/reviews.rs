//! What a review owns up to, and the doses and names that it must not misread. The book is invented.
#![cfg(test)]

use std::sync::LazyLock;

use duocthu_core::clinical::review::review;
use duocthu_core::formulary::Formulary;
use duocthu_core::reply::FindingKind::{self, *};
use duocthu_core::reply::Review;
use duocthu_core::request::ReviewRequest;

const BOOK: &str = "<!-- page 1 -->
# AMPICILIN
Mã ATC: J01CA01.

Loại thuốc: Kháng sinh.
## Chống chỉ định
Mẫn cảm với penicilin. Loét dạ dày.
## Liều lượng và cách dùng
Người lớn: Uống 500 mg, ngày 3 lần.

# ZORVALON
Loại thuốc: Thuốc giảm đau.
## Liều lượng và cách dùng
Người lớn: Uống 1 g/lần, tối đa 4 g/ngày.

Trẻ em 1 - 12 tuổi: Uống 15 mg/kg/lần, tối đa 60 mg/kg/ngày.

Trẻ em 12 - 18 tuổi: Uống 1 g/lần, tối đa 4 g/ngày.

# TELBAMICIN
Loại thuốc: Kháng sinh.
## Liều lượng và cách dùng
Người lớn: Tiêm bắp 5 mg/kg/ngày.

Tiêm trong não thất: Người lớn 1 mg/ngày, tối đa 5 mg/ngày.
";

static INVENTED: LazyLock<Formulary> = LazyLock::new(|| duocthu_ingest::from_markdown(BOOK).unwrap());

fn reviewed(prescription: &str, patient: &str) -> Review {
    review(&INVENTED, &ReviewRequest { prescription: prescription.into(), patient: Some(patient.into()) }).unwrap()
}

fn kinds(prescription: &str, patient: &str) -> Vec<FindingKind> {
    reviewed(prescription, patient).findings.iter().map(|finding| finding.kind).collect()
}

/// The notices that quote what was left out.
fn gaps(prescription: &str, patient: &str) -> String {
    let notices = reviewed(prescription, patient).notices.into_iter().map(|notice| notice.text);
    notices.filter(|text| text.contains('“')).collect()
}

const LINE: &str = "Ampicilin 500mg 1v x 3";

#[test]
fn words_about_the_patient_that_were_not_used_are_named() {
    for words in ["vừa đi du lịch về", "ghép thận", "dị ứng hải sản", "dị ứng Qwertex"] {
        assert!(gaps(LINE, &format!("nữ 30 tuổi, {words}")).contains(words), "{words}");
        assert!(gaps(&format!("BN nữ 30 tuổi, {words}\n{LINE}"), "").contains(words), "{words} in a header");
    }
    assert!(gaps(&format!("Năm sinh: 2199\n{LINE}"), "").contains("2199"));
    assert!(gaps(&format!("{LINE}, loét dạ dày"), "").contains("loét dạ dày"));
    assert!(gaps("Qwertex 1v x 2", "dị ứng penicillin").contains("Qwertex"));
}

#[test]
fn a_missed_period_is_an_assumed_pregnancy_and_its_length_is_no_age() {
    for patient in ["nữ 30 tuổi, trễ kinh 2 tháng", "trễ kinh 2 tháng", "2 tháng trễ kinh", "bn 2 tháng chưa thấy kinh"]
    {
        for review in [reviewed(LINE, patient), reviewed(&format!("Bệnh nhân: {patient}\n{LINE}"), "")] {
            let said: String = review.notices.iter().map(|notice| notice.text.as_str()).collect();
            assert!(said.contains("kinh”, người bệnh được xét như có thai"), "{patient}: {said}");
            assert!(!said.contains("tháng tuổi") && !said.contains("Người bệnh: 2 tháng"), "{patient}: {said}");
        }
    }
    assert!(!gaps(LINE, "nữ 30 tuổi, có thai").contains("xét như"));
}

#[test]
fn what_was_read_or_denied_is_no_gap() {
    for patient in [
        "nữ 55 tuổi 50kg, cao 155 cm, creatinin 90 µmol/l, dị ứng penicillin",
        "nam 70t, eGFR 28 ml/phút/1,73m2, THA, không dị ứng thuốc, không suy gan",
        "bé trai 18 tháng, 10,5 kg, dị ứng: không",
    ] {
        assert_eq!(gaps(LINE, patient), "", "{patient}");
    }
}

#[test]
fn a_past_reaction_is_an_allergy_and_a_warning_of_one_is_not() {
    for words in
        ["sốc phản vệ penicillin", "nổi mề đay sau khi uống ampicilin", "không dung nạp ampicilin", "dị ứng PNC"]
    {
        assert_eq!(kinds(LINE, words), [Allergy], "{words}");
    }
    assert!(!kinds(&format!("{LINE}\nLời dặn: nếu phát ban sau khi uống ampicilin thì ngưng"), "").contains(&Allergy));
    assert_eq!(kinds(&format!("{LINE}\nGhi chú: bệnh nhân loét dạ dày"), ""), [Contraindication]);
}

#[test]
fn a_light_patient_of_no_age_is_dosed_as_a_child() {
    assert_eq!(kinds("Zorvalon 500mg 2v x 4", "15 kg"), [AboveMaximum]);
    assert_eq!(kinds("Zorvalon 500mg 2v x 4", "35 kg"), [DoseNotChecked]);
    assert_eq!(kinds("Zorvalon 500mg 2v x 4", "60 kg"), []);
}

#[test]
fn a_line_with_no_route_is_not_held_to_a_special_routes_maximum() {
    assert_eq!(kinds("Telbamicin 80mg x 3 lần/ngày", "nam 50 tuổi"), [DoseNotChecked]);
    assert_eq!(kinds("Telbamicin 80mg tiêm trong não thất ngày 1 lần", "nam 50 tuổi"), [AboveMaximum]);
}

#[test]
fn a_title_claims_no_more_than_its_text() {
    let title = |line| reviewed(line, "nam 50 tuổi 60 kg").findings.remove(0).title;
    assert_eq!(title("Telbamicin 80mg 1 ống tiêm bắp x 4"), "Cần xem lại liều");
    assert_eq!(title("Telbamicin 80mg 3 ống tiêm bắp x 4"), "Vượt xa liều trong sách");
}

#[test]
fn a_count_survives_a_csv_row_and_a_diluent() {
    assert_eq!(kinds("1,Zorvalon,500mg,20,3 viên/ngày", "nam 50 tuổi"), []);
    let diluted = "Telbamicin 80mg 2 ống + natri clorid 0,9% 100ml tiêm bắp 8h, 16h, 24h";
    assert!(kinds(diluted, "nam 50 tuổi 60 kg").contains(&AboveMaximum));
}

#[test]
fn a_header_is_read_as_a_question_is() {
    for header in ["DƯ PNC", "DƯ ampicilin", "Tiền sử: DƯ ampicilin"] {
        assert_eq!(kinds(&format!("{header}\n{LINE}"), "nam 40 tuổi"), [Allergy], "{header}");
        assert_eq!(kinds(LINE, &format!("nam 40 tuổi, {header}")), [Allergy], "{header}");
        assert_eq!(gaps(&format!("{header}\n{LINE}"), ""), "", "{header}");
    }
    assert_eq!(kinds(LINE, "nữ 30 tuổi, dị ứng kháng sinh"), [Allergy]);
    for header in ["Năm sinh: 1950", "Họ tên: Lê Văn An  Năm sinh: 1950", "Ngày sinh: 12/03/1950"] {
        let notices = reviewed(&format!("{header}\n{LINE}"), "").notices;
        assert!(notices[0].text.starts_with("Người bệnh") && notices[0].text.contains(" tuổi"), "{notices:?}");
        assert_eq!(gaps(&format!("{header}\n{LINE}"), ""), "", "{header}");
    }
    let taken = "đang uống thuốc chống đông";
    assert_eq!(reviewed(&format!("{taken}\n{LINE}"), "").items.len(), 2);
    assert_eq!(reviewed(LINE, taken).items.len(), 2);
    assert_eq!(reviewed(&format!("{LINE}\nLời dặn: báo bác sĩ nếu {taken}"), "").items.len(), 1);
}

#[test]
fn a_newborns_weeks_are_no_pregnancy() {
    for (header, patient) in [
        ("", "sơ sinh tuổi thai 36 tuần 2,5kg"),
        ("Trẻ sơ sinh\nTuổi thai: 36 tuần\nCân nặng: 2,5 kg", ""),
        ("Tuổi: 3 ngày tuổi\nCân nặng: 2,5 kg\nTuổi thai: 36 tuần", ""),
        ("Tuổi thai: 36 tuần", "sơ sinh 2,5kg"),
    ] {
        let read = &reviewed(&format!("{header}\n{LINE}"), patient).notices[0].text;
        assert!(read.contains("2,5 kg, tuổi thai 36 tuần"), "{header} {patient}: {read}");
    }
}

#[test]
fn a_line_is_split_at_its_running_numbers() {
    for lines in [
        &["đơn:", "1. Zorvalon 1g tối", "2. abcxyz 500 x2", "3. Ampicilin 500mg x2"][..],
        &["1) Zorvalon 1g x 2", "2) Ampicilin 500mg (sáng 1, tối 3) sau ăn"],
        &["1/ Zorvalon 1g x 2/ngày", "2/ Ampicilin 500mg x 3/ngày"],
        &["1.Zorvalon 1g x 2. Uống sau ăn", "2.Ampicilin 500mg x 3"],
        &["1. Zorvalon 1g tối", "3. Ampicilin 500mg"],
    ] {
        let [one, many] = [" ", "\n"].map(|gap| reviewed(&lines.join(gap), "nam 40 tuổi"));
        assert_eq!(one.items.len(), lines.iter().filter(|it| !it.ends_with(':')).count(), "{lines:?}");
        assert_eq!(one, many);
    }
}
