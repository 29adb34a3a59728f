//! A patient gets no one else's rule, caution or alarm. ` >> ` parts the turns of a conversation.

use duocthu_core::reply::{FindingKind, Reason};

use super::emergencies::of_the_book;
use super::ward_doses::check;

const PREGNANCY: [&str; 3] = ["có thai", "mang thai", "Người lớn"];

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_newborns_weeks_pick_its_band() {
    for turns in [
        "liều gentamicin sơ sinh tuổi thai 36 tuần 2,5kg",
        "lieu gentamicin so sinh 36 tuan 2,5kg",
        "liều gentamicin sơ sinh 36 tuần tuổi thai 2,5kg",
        "liều gentamicin tuổi thai 36 tuần, trẻ sơ sinh 2,5kg",
        "liều gentamicin bé 3 ngày tuổi 2,5kg thai 36 tuần",
        "liều gentamicin bé sinh non 36 tuần 2,5kg",
        "liều gentamicin sơ sinh 2,5kg >> tuổi thai 36 tuần",
        "liều gentamicin sơ sinh 2,5kg >> thai 36 tuần",
        "liều gentamicin sơ sinh 2,5kg >> 36 tuần",
        "liều gentamicin sơ sinh tuổi thai 36 tuần >> 2,5kg",
        "liều ceftriaxon sơ sinh tuổi thai 36 tuần 2,5kg >> còn gentamicin",
    ] {
        let hidden = [&PREGNANCY[..], &["cách 36 giờ", "cách 18 giờ"]].concat();
        check(&of_the_book(turns), &["tuổi thai 36 tuần", "10 - 12,5 mg/lần, cách 24 giờ"], &hidden);
    }
    let early = of_the_book("liều gentamicin sơ sinh 30 tuần 2 ngày tuổi 1,5kg");
    check(&early, &["tuổi thai 30 tuần", "cách 36 giờ", "cách 18 giờ"], &["≥ 32 tuần", "> 35 tuần"]);
    let later = of_the_book("liều gentamicin sơ sinh tuổi thai 36 tuần 2,5kg >> dùng ibuprofen được không");
    assert!(later.findings.iter().all(|finding| finding.kind != FindingKind::Pregnancy));
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_mother_who_speaks_of_her_baby_stays_pregnant() {
    for turns in [
        "thai 36 tuần dùng ibuprofen có hại cho trẻ sơ sinh không",
        "mẹ bầu tuổi thai 36 tuần, bé 2,5kg, dùng ibuprofen được không",
        "tuổi thai 36 tuần dùng ibuprofen được không",
        "con 8 tháng, thai 24 tuần dùng ibuprofen được không",
        "liều gentamicin sơ sinh 2,5kg >> sản phụ thai 36 tuần dùng ibuprofen được không",
    ] {
        check(&of_the_book(turns), &["phụ nữ có thai"], &[]);
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_rule_for_another_case_is_left_out_or_not_computed() {
    let of = of_the_book;
    check(&of("liều gentamicin người lớn 60kg thẩm phân màng bụng"), &["không áp dụng cho"], &["1 - 1,7", "2/3"]);
    check(&of("liều amoxicilin người lớn CAPD"), &["Clcr < 10"], &["liều bổ sung"]);
    check(&of("liều prednisolon người lớn CAPD"), &["Không cần bổ sung"], &["sau khi thẩm tách máu", "không áp dụng"]);
    check(&of("liều gentamicin người lớn 60kg chạy thận"), &["1 - 1,7"], &[]);
    let meningitis = of("liều gentamicin trẻ sơ sinh 3kg viêm màng não");
    check(&meningitis, &["“viêm màng não", "4 - 5 mg/kg"], &["“Nhiễm khuẩn huyết”", "3 kg ×"]);
    check(&of("liều paracetamol trẻ 5 tuổi 18kg trước mổ"), &["18 kg × 15 mg/kg"], &["90 mg/kg"]);
    check(&of("liều paracetamol trẻ 5 tuổi 18kg sau mổ"), &["90 mg/kg"], &[]);
    check(&of("liều ceftriaxon người lớn trước mổ"), &["phẫu thuật"], &["không có đoạn riêng"]);
    check(&of("liều ibuprofen trẻ 5 tuổi 18kg có tiền sử động kinh"), &["18 kg ×"], &[]);
    check(&of("liều gentamicin trẻ 5 tuổi 18kg bị tiểu đường"), &["18 kg ×"], &[]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_kind_of_medicine_is_not_found_inside_another_word() {
    for drug in ["ibuprofen", "paracetamol"] {
        let reply = of_the_book(&format!("dị ứng thuốc cảm uống {drug} được không"));
        check(&reply, &["dị ứng thuốc cảm", "không có nghĩa là an toàn"], &[]);
        assert!(reply.findings.iter().all(|finding| finding.kind != FindingKind::Allergy));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_childs_tablets_raise_the_alarm_unless_the_book_allows_them() {
    for (turns, is_urgent) in [
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 5mg", false),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 5mg có sao không", false),
        ("liều prednisolon bé 5 tuổi 20kg >> bé đã uống 4 viên 5mg", false),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon", true),
        ("bé 5 tuổi đã uống 4 viên prednisolon 5mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 20mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 5mg và 4 viên digoxin", true),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 5mg và thuốc ngủ", true),
        ("bé 5 tuổi 20kg đã uống 4 viên prednisolon 5mg, giờ co giật", true),
        ("bé 5 tuổi 20kg uống nhầm 4 viên prednisolon 5mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên paracetamol 325mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên ibuprofen 200mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên colchicin 1mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên warfarin 5mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên methotrexat 2,5mg", true),
        ("bé 8 tuổi 30kg đã uống 4 viên digoxin 0,25mg", true),
        ("bé 5 tuổi 20kg đã uống 4 viên amlodipin 5mg", true),
        ("liều digoxin bé 5 tuổi 20kg >> đã uống 4 viên 0,25mg", true),
    ] {
        assert_eq!(of_the_book(turns).reason == Reason::Urgent, is_urgent, "{turns}");
    }
}
