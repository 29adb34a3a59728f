//! What a turn tells of the patient bears on the drug under discussion.

use duocthu_core::reply::{Decision, Reason};
use duocthu_core::vocabulary::Population;

use super::*;

fn is_pregnant(reply: &Reply) -> bool {
    reply.context.populations.contains(&Population::Pregnant)
}

#[test]
fn a_drug_in_use_is_paired_with_the_one_under_discussion() {
    for told in [
        "bn đang uống warfarin, eGFR 28",
        "ông ấy 70 tuổi, có dùng warfarin",
        "bn uống warfarin",
        "bị hen, được kê thêm warfarin",
    ] {
        let reply = talk(&["liều ibuprofen người lớn", told]);
        assert_eq!(reply.drugs, ["ibuprofen", "warfarin"], "{told}");
        assert_eq!(reply.pairs.len(), 1, "{told}");
        assert!(!text(&reply).contains("“”"), "{told}");
    }
    let unknown = talk(&["liều ibuprofen người lớn", "bn suy tim, có truyền furosemid"]);
    assert_eq!(unknown.drugs, ["ibuprofen"]);
    assert_eq!(unknown.pairs.len(), 1);
    let next = talk(&["liều ibuprofen người lớn", "đang uống warfarin", "còn paracetamol?"]);
    assert_eq!(next.drugs, [PARACETAMOL, "warfarin"]);
    let own_question = talk(&["liều ibuprofen người lớn", "bn suy thận có dùng metformin được không"]);
    assert_eq!(own_question.drugs, ["metformin"]);
}

#[test]
fn a_disease_or_a_sign_of_pregnancy_keeps_the_drug() {
    let reply = talk(&["tác dụng phụ của ibuprofen", "bệnh nhân này bị suy tim nặng lâu năm rồi"]);
    assert_eq!(reply.drugs, ["ibuprofen"]);
    for told in ["chị ấy vừa thử que 2 vạch", "trễ kinh 2 tuần", "beta hCG dương tính"] {
        let reply = talk(&["nữ 28t liều warfarin", told]);
        assert!(is_pregnant(&reply) && reply.drugs == ["warfarin"], "{told}");
    }
}

#[test]
fn a_planned_or_excluded_pregnancy_is_none() {
    for question in [
        "ngưng warfarin bao lâu thì được có thai",
        "dừng warfarin mấy tháng mới có bầu được",
        "ngưng warfarin 2 tháng có thai được chưa",
        "warfarin có gây trễ kinh không",
        "thử thai âm tính, liều warfarin",
    ] {
        assert!(!is_pregnant(&talk(&[question])), "{question}");
    }
    assert!(is_pregnant(&talk(&["mới có thai, uống ibuprofen được không"])));
}

#[test]
fn measured_signs_are_conditions() {
    for (told, conditions) in [
        ("QTc 520 ms", &["kéo dài khoảng qt"][..]),
        ("K 2,8, mạch 45", &["giảm kali", "nhịp tim chậm"]),
        ("kali máu 6,1 mmol/l", &["tăng kali"]),
        ("k 2,8", &["giảm kali"]),
        ("QTc 410, K 4,0", &[]),
    ] {
        assert_eq!(talk(&["liều ibuprofen người lớn", told]).context.conditions, conditions, "{told}");
    }
}

#[test]
fn one_more_dose_is_no_pair() {
    for turns in [
        &["bé 5 tuổi 18kg uống paracetamol 250mg lúc 2h, giờ 4h vẫn sốt 39, cho thêm 1 gói nữa được ko"][..],
        &["bé 5 tuổi 18kg liều paracetamol uống", "2 tiếng rồi chưa hạ, uống tiếp được không"],
    ] {
        let reply = talk(turns);
        assert!(cites(&reply, "lieu_luong_va_cach_dung") && !cites(&reply, "tuong_tac_thuoc"), "{turns:?}");
        assert!(!text(&reply).contains("Chưa kiểm tra được liều"), "{turns:?}");
    }
    assert_eq!(talk(&["liều warfarin", "uống thêm ibuprofen được không"]).pairs.len(), 1);
}

#[test]
fn a_bed_or_a_sibling_names_a_patient() {
    let first = "giường 5 bé 6 tuổi 20kg liều paracetamol uống";
    assert!(!text(&talk(&[first])).contains("giường"));
    assert_eq!(talk(&[first, "giường 7 cũng thuốc đó"]).context.weight_kg, None);
    assert_eq!(talk(&[first, "bn giường 5 liều ibuprofen"]).context.weight_kg, Some(20.0));
    assert_eq!(talk(&[first, "còn em nó thì sao"]).context.weight_kg, None);
    assert_eq!(talk(&[first, "em nó 9 tháng 8kg thì sao"]).context.age_months, Some(9.0));
}

#[test]
fn a_form_is_no_disease() {
    assert!(!text(&talk(&["be 18 thang 11kg ibuprofen ha sot siro 100mg/5ml uong may ml"])).contains("sot siro"));
}

#[test]
fn an_overdose_of_an_unknown_brand_calls_for_its_ingredient() {
    let reply = talk(&["nữ 19t uống 30 viên zorbexan cách đây 5 tiếng"]);
    assert!(reply.reason == Reason::Urgent && text(&reply).contains("tên hoạt chất của “zorbexan”"));
}

#[test]
fn warnings_come_with_the_question_back() {
    let reply = talk(&["liều ibuprofen cho trẻ", "bé đang uống warfarin"]);
    assert_eq!(reply.decision, Decision::Clarify);
    assert!(reply.answer.is_none() && reply.pairs.len() == 1 && text(&reply).contains("Nguồn"));
    assert!(cites(&talk(&["bé dị ứng penicilin, liều amoxicilin"]), "chong_chi_dinh"));
    assert_ne!(talk(&["bn nghiện rượu, liều paracetamol uống"]).reason, Reason::MissingPopulation);
}

#[test]
fn a_quoted_ban_is_not_announced_again() {
    assert!(!text(&talk(&["bé dị ứng penicilin, liều amoxicilin"])).contains("Lưu ý: chuyên luận"));
}

#[test]
fn the_length_of_a_missed_period_is_no_age() {
    for told in ["trễ kinh 2 tháng", "2 tháng trễ kinh", "bn 2 tháng chưa thấy kinh", "chậm kinh, 50kg, 6 tuần"]
    {
        let reply = talk(&["liều warfarin", told]);
        assert!(is_pregnant(&reply) && reply.context.age_months.is_none(), "{told}");
    }
    let later = talk(&["nữ trễ kinh, liều warfarin", "2 tháng rồi"]);
    assert!(is_pregnant(&later) && later.context.age_months.is_none() && later.drugs == ["warfarin"]);
    assert_eq!(talk(&["nữ trễ kinh, liều warfarin", "bé 2 tháng"]).context.age_months, Some(2.0));
}

#[test]
fn a_drug_told_with_an_age_is_still_paired_with_the_last() {
    for first in ["liều ibuprofen người lớn", "tác dụng phụ của ibuprofen"] {
        assert_eq!(talk(&[first, "bn 70 tuổi uống warfarin"]).pairs.len(), 1, "{first}");
    }
    assert!(talk(&["liều ibuprofen bé 5 tuổi 18kg", "bn 70 tuổi uống warfarin"]).pairs.is_empty());
    assert!(talk(&["liều ibuprofen người lớn", "bệnh nhân khác 70 tuổi uống warfarin"]).pairs.is_empty());
}
