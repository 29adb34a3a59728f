//! What a turn means without the usual word or line break for it.

use super::emergencies::of_the_book;
use super::*;
use duocthu_core::reply::Reason;

fn is_urgent(turns: &&str) -> bool {
    talk(&turns.split(" >> ").collect::<Vec<_>>()).reason == Reason::Urgent
}

#[test]
fn a_whole_container_is_an_emergency_whatever_the_verb() {
    let turns = [
        "bé 2 tuổi 12kg tu hết chai Hapacol 60ml 2 tiếng trước",
        "be 2 tuoi tu het chai paracetamol",
        "bé 3 tuổi nhai hết vỉ paracetamol",
        "bé 3 tuổi xơi nguyên hộp paracetamol",
        "bé 3 tuổi ăn hết tuýp ibuprofen",
        "bé 4 tuổi chén sạch 1 lọ paracetamol",
        "bé 2 tuổi lấy chai paracetamol tu hết rồi",
        "bé 2 tuổi sốt 3 ngày, tu hết chai paracetamol",
        "bé 2 tuổi uống hết chai paracetamol mà vẫn chơi",
        "chồng tôi nốc 2 vỉ paracetamol",
        "nam 30 tuổi làm hết hộp paracetamol một lúc",
        "liều paracetamol bé 2 tuổi 12kg >> bé mút hết chai rồi",
    ];
    assert_eq!(turns.into_iter().filter(|it| !is_urgent(it)).collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn a_finished_course_is_no_emergency() {
    let turns = [
        "bé 3 tuổi uống hết lọ amoxicilin trong 7 ngày",
        "bé 3 tuổi đã uống hết chai amoxicilin theo đơn mà chưa khỏi",
        "bn uống hết hộp metformin trong 1 tháng",
        "bé 3 tuổi dùng hết tuýp thuốc rồi",
        "mẹ mua cả hộp paracetamol, bé 3 tuổi 14kg liều bao nhiêu",
        "nhà hết chai paracetamol rồi, bé 3 tuổi dùng ibuprofen được không",
        "bé 3 tuổi tu hết chai sữa, liều paracetamol",
        "bé 5 tuổi truyền tĩnh mạch hết chai paracetamol 2 giờ trước",
        "bé 5 tuổi truyền hết chai paracetamol rồi",
    ];
    assert_eq!(turns.into_iter().filter(is_urgent).collect::<Vec<_>>(), [""; 0]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn facts_beside_an_unknown_name_bear_on_the_drug_under_discussion() {
    for told in [
        "bé đang vàng da, truyền calci gluconat",
        "bé vàng da, đang truyền calci gluconat",
        "bé còn vàng da, tiêm calci gluconat",
        "vàng da, truyền calci gluconat",
        "bé vàng da, calci gluconat",
        "truyền calci gluconat, bé đang vàng da",
    ] {
        let reply = of_the_book(&format!("liều ceftriaxon >> sơ sinh 5 ngày 3kg >> {told}"));
        assert_eq!(reply.drugs, ["ceftriaxon"], "{told}");
        for words in ["bilirubin", "kết tủa", "“calci gluconat”"] {
            assert!(text(&reply).contains(words), "{told}: {words}");
        }
    }
    let slip = of_the_book("liều ceftriaxon >> sơ sinh 5 ngày 3kg >> bé vàng da, tiêm gentamycyl");
    assert!(text(&slip).contains("bilirubin") && text(&slip).contains("“gentamycyl”"), "{}", text(&slip));
    assert!(of_the_book("liều ceftriaxon người lớn >> liều calci gluconat cho bn suy thận").drugs.is_empty());
}

#[test]
fn a_numbered_line_is_reviewed_as_its_lines_are() {
    let lines = ["check giúp đơn:", "1. warfarin 2mg tối", "2. clari 500 x2", "3. amox 1g x2", "4. ibuprofen 400mg x2"];
    assert_eq!(text(&talk(&[&lines.join(" ")])), text(&talk(&[&lines.join("\n")])));
}
