//! A dose comes under its own labels, after this patient's limits, and from the rule that was asked for.

use duocthu_core::reply::Reason;

use super::ward_doses::{check, of_the_book};
use super::*;

#[test]
fn a_ban_on_other_drugs_does_not_head_an_interaction() {
    check(&talk(&["warfarin dùng chung paracetamol"]), &["mạnh lên"], &["Chống chỉ định phối hợp"]);
    check(&talk(&["warfarin dùng chung aspirin"]), &["Chống chỉ định phối hợp"], &[]);
}

#[test]
fn a_diseases_limit_comes_first_by_any_route() {
    let oral = talk(&["liều paracetamol uống cho người lớn nghiện rượu"]);
    check(&oral, &["một đường dùng khác", "3 g/ngày", "4 g/ngày"], &[]);
    check(
        &talk(&["liều paracetamol truyền người lớn 70kg nghiện rượu"]),
        &["3 g/ngày", "4 g/ngày"],
        &["đường dùng khác"],
    );
    check(&talk(&["người nghiện rượu dùng paracetamol được không"]), &["3 g/ngày"], &[]);
    let typed = talk(&["uống paracetamol 1g x 4 lần/ngày người lớn suy dinh dưỡng được không"]);
    check(&typed, &["3 g/ngày"], &["không vượt mức"]);
    check(&talk(&["liều paracetamol uống cho người lớn"]), &[], &["3 g/ngày"]);
}

#[test]
fn a_ban_says_whom_it_is_for_before_any_dose() {
    let reply = talk(&["bé 5 tuổi 18kg sốt xuất huyết, liều ibuprofen hạ sốt"]);
    check(&reply, &["Rối loạn chảy máu", "người bệnh này (sốt xuất huyết)", "mg/kg"], &[]);
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn an_unlabelled_passage_is_not_read_under_the_labels_above() {
    let reply = of_the_book("toàn bộ liều gentamicin");
    let title = |words| &reply.blocks.iter().find(|block| block.text.contains(words)).unwrap().title;
    assert_eq!(title("Thuốc nhỏ mắt"), "Liều lượng và cách dùng");
    assert_eq!(title("IBW"), "Cách dùng");
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn the_regimen_the_operation_and_the_gestation_pick_the_rule() {
    let cases: [(&str, &[&str], &[&str]); 9] = [
        ("liều gentamicin ngày 1 lần cho bé 5 tuổi 18kg", &["126 mg"], &["nhiều liều trong ngày"]),
        ("gentamicin 300mg ngày 1 lần người lớn 60kg đúng không", &["300 - 420 mg"], &["3 lần/ngày"]),
        ("gentamicin 80mg ngày 1 lần người lớn 60kg Clcr 25 đúng không", &["24 giờ", "3 - 5 mg/kg"], &[]),
        ("gentamicin once daily 60kg người lớn Clcr 45", &["không phải là cách chỉnh", "48 giờ"], &[]),
        ("liều ceftriaxon nhiễm khuẩn sau mổ người lớn", &["1 - 2 g"], &["Dự phòng"]),
        ("liều paracetamol truyền sau mổ bé 5 tuổi 18kg", &["270 mg"], &["90 mg/kg"]),
        ("gentamicin trẻ sinh non 28 tuần, 3 ngày tuổi, 1,1 kg liều", &["36 giờ", "2,75 mg"], &["18 giờ", "≥ 32"]),
        ("liều gentamicin trẻ sơ sinh đủ tháng 3kg", &["12 - 15 mg", "7,5 mg"], &["36 giờ", "18 giờ"]),
        ("liều paracetamol truyền trẻ sinh non 26 tuần, 3 ngày tuổi, 1 kg", &["tuổi thai này"], &["1 kg ×"]),
    ];
    for (message, shown, hidden) in cases {
        check(&of_the_book(message), shown, hidden);
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn only_words_that_may_be_the_drugs_use_stop_the_sums() {
    for (message, reason) in [
        ("liều ibuprofen bé 5 tuổi 18kg nói chung", Reason::Calculated),
        ("liều ibuprofen bé 5 tuổi 18kg mọc răng", Reason::Calculated),
        ("liều paracetamol truyền bé 5 tuổi 18kg ho", Reason::Calculated),
        ("liều gentamicin người lớn 60kg đang sốt", Reason::Calculated),
        ("liều paracetamol truyền giảm đau sau mổ bé 5 tuổi 18kg", Reason::Calculated),
        ("liều aspirin bé 5 tuổi 18kg ho", Reason::Quoted),
        ("liều aspirin cho bé 8 tuổi 25kg bị thủy đậu", Reason::Quoted),
    ] {
        assert_eq!(of_the_book(message).reason, reason, "{message}");
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn a_narrow_question_gets_its_sentences() {
    check(&of_the_book("tác dụng phụ của amoxicilin có phát ban không"), &["Ngoại ban"], &["đau thượng vị"]);
    check(&of_the_book("INR mục tiêu của warfarin"), &["2,5"], &[]);
    check(&of_the_book("methotrexat phải tránh thai bao lâu"), &["Thời kỳ mang thai"], &["kiềm hóa"]);
}
