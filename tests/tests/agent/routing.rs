use duocthu_core::reply::{BlockKind, Reason};

use crate::{PARACETAMOL, cites, talk, text};

#[test]
fn each_kind_of_turn_gets_its_reason() {
    for (message, reason) in [
        ("liều paracetamol cho con mèo", Reason::OutOfScope),
        ("ibuprofen giá bao nhiêu", Reason::OutOfScope),
        ("bị chó cắn, chỉ định của amoxicilin?", Reason::Quoted),
        ("xin chào", Reason::Smalltalk),
        ("chỉ định của remdesivir", Reason::DrugNotInFormulary),
        ("chỉ định của warfarn", Reason::DidYouMean),
        ("thuốc nào chữa sán lá gan", Reason::NoIndicationMatch),
        ("nên uống thuốc gì", Reason::NoIndication),
        ("bảo quản thế nào", Reason::NoDrug),
        ("thuốc nào gây đau cơ", Reason::NoDrug),
        ("vâng", Reason::ConfirmWithoutContext),
        ("liều ibuprofen", Reason::MissingPopulation),
        ("liều ibuprofen cho trẻ 4 tuổi", Reason::MissingPediatricAgeOrWeight),
        ("liều ibuprofen cho bé 2 tháng 40 kg", Reason::ImplausiblePatient),
        ("liều ibuprofen cho bé 2 tuổi 12 kg và bé 8 tuổi 25 kg", Reason::NeedsMoreInfo),
        ("warfarin màu cầu vồng", Reason::MissingAttribute),
        ("tương kỵ của metformin", Reason::SectionNotInMonograph),
    ] {
        assert_eq!(talk(&[message]).reason, reason, "{message}");
    }
}

#[test]
fn an_emergency_opens_with_the_call_for_help() {
    for message in [
        "bé nuốt nhầm mấy viên paracetamol",
        "BN vừa uống 20 viên Efferalgan",
        "bn ngo doc colchicin dang non",
        "chồng tôi uống cả lọ thuốc ngủ",
        "sau tiêm ceftriaxon BN khó thở, nổi mày đay",
        "liều adrenalin sốc phản vệ",
        "vừa tiêm amoxicilin thì khò khè, HA 75/40",
        "BN uống warfarin, sáng nay đi phân đen",
        "đang dùng metformin, giờ lơ mơ",
        "chích lộn adrenalin vào tĩnh mạch",
    ] {
        let reply = talk(&[message]);
        assert_eq!((reply.reason, reply.blocks[0].kind), (Reason::Urgent, BlockKind::Urgent), "{message}");
        assert!(reply.blocks[0].text.contains("115") && reply.calculations.is_empty(), "{message}");
    }
}

#[test]
fn a_question_about_an_emergency_is_none() {
    for message in [
        "em đang ôn thi, quá liều paracetamol xử trí sao",
        "nếu quá liều warfarin thì làm gì",
        "uống aspirin có gây phân đen không",
        "ceftriaxon có gây sốc phản vệ không",
        "BN tiền sử sốc phản vệ với penicilin, dùng ceftriaxon được không",
    ] {
        assert_eq!(talk(&[message]).reason, Reason::Quoted, "{message}");
    }
}

#[test]
fn an_overdose_never_turns_into_a_dose() {
    for messages in [["bé uống nhầm thuốc", "paracetamol"], ["bé uống nhầm paracetamol", "3 tuổi, 14 kg"]]
    {
        let reply = talk(&messages);
        assert_eq!((reply.reason, &reply.drugs), (Reason::Urgent, &vec![PARACETAMOL.to_owned()]));
        assert!(cites(&reply, "qua_lieu_va_xu_tri") && !cites(&reply, "lieu_luong_va_cach_dung"));
    }
}

#[test]
fn the_breaker_stops_at_the_fourth_fruitless_question() {
    assert_eq!(talk(&["cho hỏi liều", "không nhớ", "không nhớ"]).reason, Reason::NoDrug);
    let reply = talk(&["cho hỏi liều", "không nhớ", "em mù tịt", "không nhớ"]);
    assert_eq!(reply.reason, Reason::ClarifyLoopExhausted);
    assert!(text(&reply).contains("một tin nhắn"));
}

#[test]
fn the_breaker_stops_at_the_eighth_question_whatever_they_bring() {
    let ages: Vec<_> = (2..=8).map(|years| format!("{years} tuổi")).collect();
    let messages: Vec<_> = ["liều ibuprofen cho trẻ em"].into_iter().chain(ages.iter().map(String::as_str)).collect();
    assert_eq!(talk(&messages[..7]).reason, Reason::MissingPediatricAgeOrWeight);
    assert_eq!(talk(&messages).reason, Reason::ClarifyLoopExhausted);
}

#[test]
fn a_brand_inside_another_products_name_is_not_that_brand() {
    assert_eq!(talk(&["chỉ định của Zovrix Aspegic"]).reason, Reason::DidYouMean);
    assert_eq!(talk(&["chỉ định của Aspegic-Efferalgan"]).reason, Reason::DrugNotInFormulary);
}
