//! Dose questions as a ward words them.

use std::path::PathBuf;

use duocthu_core::reply::{BlockKind, FindingKind, Reason};

use super::*;

static BOOK: LazyLock<Arc<Formulary>> = LazyLock::new(|| {
    let root = PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES is not set"));
    Arc::new(duocthu_ingest::from_paths(&[root.join("data/book")], &[], None).unwrap())
});

pub fn of_the_book(message: &str) -> Reply {
    talk_to(&Agent::new(Arc::clone(&BOOK), Ports::default(), Settings::default()), &[message])
}

/// The reply holds `shown` in this order, and none of `hidden`.
#[track_caller]
pub fn check(reply: &Reply, shown: &[&str], hidden: &[&str]) {
    let text = text(reply);
    let places: Vec<_> = shown.iter().map(|words| text.find(words)).collect();
    assert!(places.iter().all(Option::is_some) && places.is_sorted(), "{shown:?} in {text}");
    assert!(!hidden.iter().any(|words| text.contains(words)), "{hidden:?} in {text}");
}

fn finds(reply: &Reply, kind: FindingKind) -> bool {
    reply.findings.iter().any(|finding| finding.kind == kind)
}

#[test]
fn a_typed_dose_that_is_too_much_is_said_first_with_its_working() {
    for (message, working) in [
        ("paracetamol 1g x 6 lần/ngày người lớn được không", "1 000 mg × 6 lần = 6 000 mg/ngày"),
        ("metformin 850 ngày 4 viên có cao quá không", "3 400 mg/ngày"),
        ("ceftriaxon 2g q8h người lớn ok không", "2 000 mg × 3 lần = 6 000 mg/ngày"),
        ("clarithromycin 250mg x2 cho bé 1 tuổi 10kg liều vậy đúng chưa", "250 mg × 2 lần = 500 mg/ngày"),
        ("cho uống 3 viên paracetamol 500 mỗi 6 giờ hợp lý chưa", "1 500 mg × 4 lần = 6 000 mg/ngày"),
        ("bé 3 tuổi 15kg nôn 2 lần, ibuprofen 20mg/kg ngày 4 lần", "300 mg × 4 lần = 1 200 mg/ngày"),
    ] {
        let reply = talk(&[message]);
        assert!(finds(&reply, FindingKind::AboveMaximum), "{message}: {}", text(&reply));
        check(&reply, &[working, "Vượt liều tối đa"], &["viên/lần", "không có đoạn riêng cho “q"]);
        let at = |kind| reply.blocks.iter().position(|block| block.kind == kind);
        assert!(at(BlockKind::Warning).unwrap() < at(BlockKind::Dose).unwrap(), "{message}");
    }
}

#[test]
fn a_typed_dose_within_the_book_is_not_called_right_or_safe() {
    let reply = talk(&["người lớn paracetamol 500mg x 3 lần/ngày đúng không"]);
    check(&reply, &["1 500 mg/ngày", "không vượt", "0,5 - 1 g"], &["đúng", "an toàn", "viên/lần"]);
}

#[test]
fn a_typed_dose_waits_for_the_patient_and_does_not_pass_to_another_drug() {
    let asked = ["paracetamol 500mg x 4 lần đúng không", "bé 2 tuổi 12kg", "còn ibuprofen?"];
    assert_eq!(talk(&asked[..1]).reason, Reason::MissingPopulation);
    assert!(finds(&talk(&asked[..2]), FindingKind::AboveMaximum));
    check(&talk(&asked), &["Ibuprofen"], &["Liều bạn nêu"]);
}

#[test]
fn another_drugs_dose_and_a_products_strength_are_no_typed_dose() {
    for message in [
        "người lớn đang uống warfarin 5mg ngày 1 lần, liều paracetamol",
        "bé 3 tuổi 15kg amoxicilin gói 250mg ngày 3 lần, mỗi lần mấy gói",
        "bé 3 tuổi 15kg sốt 3 ngày nôn 4 lần, liều paracetamol",
    ] {
        check(&talk(&[message]), &[], &["Liều bạn nêu"]);
    }
}

#[test]
fn a_dose_told_in_passing_is_spoken_of_only_when_it_is_too_much() {
    check(&talk(&["đang uống metformin 1000mg x 4 lần/ngày có gây tiêu chảy không"]), &["Vượt liều tối đa"], &[]);
    check(&talk(&["đang uống metformin 500mg x 2 lần/ngày có gây tiêu chảy không"]), &[], &["Liều bạn nêu"]);
}

#[test]
fn a_disease_in_the_topic_that_forbids_the_drug_comes_before_the_dose() {
    let reply = talk(&["liều ibuprofen trong loét dạ dày, người lớn"]);
    let first = reply.blocks.iter().find(|block| !block.citations.is_empty()).unwrap();
    assert!(first.kind == BlockKind::Warning && first.title.starts_with("Chống chỉ định"), "{}", text(&reply));
}

#[test]
fn once_a_day_picks_the_once_daily_regimen() {
    for words in ["liều 1 lần/ngày", "liều ngày một lần", "liều 1 lần mỗi ngày"] {
        check(&talk(&[&format!("gentamicin nam 45 tuổi 60kg {words}")]), &["5 - 7 mg/kg", "300 - 420 mg"], &[]);
    }
}

#[test]
fn a_stray_word_does_not_stop_the_sums() {
    assert_eq!(talk(&["liều ibuprofen bé 5 tuổi 18kg nằm cạnh cửa sổ"]).reason, Reason::Calculated);
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn typed_doses_are_held_to_weeks_courses_and_kidneys() {
    for (message, kind) in [
        ("methotrexat 7,5mg ngày 1 lần cho VKDT có đúng không", FindingKind::WrongFrequency),
        ("colchicin 1mg x 3 lần/ngày trong 10 ngày đúng không", FindingKind::AboveMaximum),
        ("BS kê paracetamol 500mg x 4 lần cho bé 3 tuổi 14kg đúng ko", FindingKind::AboveMaximum),
        ("gentamicin 80mg q8h, nam 75t 55kg, cre 200, hợp lý chưa", FindingKind::WrongFrequency),
    ] {
        assert!(finds(&of_the_book(message), kind), "{message}");
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn the_samples_give_the_patients_limit_first_and_no_stray_rule() {
    let cases: [(&str, &[&str], &[&str]); 7] = [
        ("BN nam 55t 65kg nghiện rượu, paracetamol truyền tối đa 1 ngày?", &["3 g/ngày", "4 g/ngày"], &["Dưới 50 kg"]),
        ("bé 6t 20kg sốt xuất huyết, liều ibuprofen", &["rối loạn chảy máu", "mg/kg"], &[]),
        ("paracetamol đặt hậu môn cho bé 2 tuổi 12 ký", &["125 - 250 mg"], &["90 mg/kg"]),
        ("paracetamol bé 2 tuổi 12 ký đau sau mổ", &["90 mg/kg"], &[]),
        ("liều gentamicin nữ 30t 50kg", &["3 - 5 mg/kg"], &["màng nhện"]),
        ("liều clarithromycin viêm phổi nam 67 tuổi Clcr 50", &["250 mg", "Chỉ khi dùng cùng", "ritonavir"], &[]),
        ("aspirin hạ sốt cho bé 8 tuổi 25kg đang thủy đậu", &["Reye"], &["thủy đậu”"]),
    ];
    for (message, shown, hidden) in cases {
        check(&of_the_book(message), shown, hidden);
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn narrow_questions_get_the_samples_own_answer() {
    let cases: [(&str, &[&str], &[&str]); 5] = [
        ("ngưỡng gây độc gan của paracetamol là bao nhiêu", &["7,5 - 10 g"], &[]),
        ("ceftriaxon lọ 1g tiêm bắp pha mấy ml lidocain", &["3,6 ml", "2,1 ml"], &[]),
        ("thuốc giải độc methotrexat", &["leucovorin calci"], &["dihydrofolat"]),
        ("paracetamol truyền trong bao lâu", &["15 phút"], &["Clcr"]),
        ("vợ chồng định có con, chồng đang uống methotrexat, cần ngưng bao lâu", &["quái thai"], &["ho khan"]),
    ];
    for (message, shown, hidden) in cases {
        check(&of_the_book(message), shown, hidden);
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn a_typed_dose_is_held_to_the_rules_that_were_asked_about() {
    let cases: [(&str, &[&str], &[&str]); 4] = [
        ("bé 8kg 9 tháng uống paracetamol 170mg x 4 lần ổn không", &["Vượt liều tối đa"], &["90 mg/kg"]),
        ("uống paracetamol 250mg x 4 cho bé 5 tuổi 18kg ổn không", &["CAO HƠN", "960 mg"], &["Vượt liều tối đa"]),
        ("gentamicin 7mg/kg mỗi 8h nam 40t 60kg đúng ko", &["Vượt liều tối đa"], &["màng nhện"]),
        ("clarithromycin 500mg ngày 2 lần, Clcr 20, nam 70t ổn không", &["1/2 liều"], &["không vượt"]),
    ];
    for (message, shown, hidden) in cases {
        check(&of_the_book(message), shown, hidden);
    }
}
