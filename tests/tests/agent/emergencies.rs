//! Emergencies that a turn does not call by their name. ` >> ` parts the turns of a conversation.

use std::path::PathBuf;

use duocthu_core::reply::Reason;

use super::*;

const ADRENALIN: &str = "epinephrin_adrenalin";

static BOOK: LazyLock<Arc<Formulary>> = LazyLock::new(|| {
    let root = PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES is not set"));
    Arc::new(duocthu_ingest::from_paths(&[root.join("data/book")], &[], None).unwrap())
});

pub fn of_the_book(turns: &str) -> Reply {
    let agent = Agent::new(Arc::clone(&BOOK), Ports::default(), Settings::default());
    talk_to(&agent, &turns.split(" >> ").collect::<Vec<_>>())
}

fn of_the_demo(turns: &str) -> Reply {
    talk(&turns.split(" >> ").collect::<Vec<_>>())
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn anaphylaxis_is_known_by_its_signs() {
    for turns in [
        "tiem ceftriaxon 5 phut thi kho tho, noi man do, HA 70/40",
        "be uong amoxicilin xong sung moi, tho rit",
        "bn noi me day toan than, kho tho, tut huyet ap",
        "chich ceftriaxon xong bn tim tai, mach kho bat",
        "tiền sử hen, vừa tiêm ceftriaxon xong khó thở nổi mề đay",
        "tiêm nhầm ceftriaxon tĩnh mạch, sốc phản vệ, adrenalin bao nhiêu",
        "bn đang sốc phản vệ, tiêm adrenalin tĩnh mạch được không",
    ] {
        let reply = of_the_book(turns);
        assert!(reply.reason == Reason::Urgent && reply.drugs == [ADRENALIN], "{turns}: {}", text(&reply));
        assert!(cites(&reply, "lieu_luong_va_cach_dung"), "{turns}");
    }
}

#[test]
fn a_childs_overdose_is_judged_by_the_child_and_the_drug_in_force() {
    for turns in [
        "bé 3 tuổi 14 kg vừa uống 3000 mg paracetamol",
        "be 2 tuoi uong 6 vien paracetamol 500",
        "bé 10kg lỡ uống 60ml siro paracetamol",
        "bé 2 tuổi nuốt 2 viên paracetamol của bà",
        "liều paracetamol cho bé 3 tuổi 14kg >> lỡ cho uống 2 g rồi",
        "liều paracetamol cho bé 3 tuổi 14kg >> mẹ cháu nói sáng nay cháu tự lấy uống hết 6 viên lúc cả nhà đi vắng",
    ] {
        let reply = of_the_demo(turns);
        assert!(reply.reason == Reason::Urgent && reply.drugs == [PARACETAMOL], "{turns}: {}", text(&reply));
        assert!(!cites(&reply, "lieu_luong_va_cach_dung"), "{turns}");
    }
    for other in ["bé uống 3 viên thuốc của bà", "bé uống nhầm 20 ml dầu hỏa"] {
        let reply = talk(&["liều paracetamol cho bé 3 tuổi 14kg", other]);
        assert!(reply.reason == Reason::Urgent && reply.drugs.is_empty(), "{other}");
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn the_passage_for_the_situation_is_first() {
    for (turns, words) in [
        ("lo tiem adrenalin tinh mach chua pha loang", "phentolamin"),
        ("tiêm nhầm adrenalin 1 ống tĩnh mạch không pha loãng cho bn phản vệ", "phentolamin"),
        ("liều adrenalin >> lỡ tiêm tĩnh mạch nguyên chất rồi", "phentolamin"),
        ("digoxin 4,2 ng/ml", "trên 2 nanogam/ml"),
        ("liều digoxin người lớn >> nồng độ 4,2 ng/ml", "trên 2 nanogam/ml"),
        ("bn ngộ độc digoxin đang loạn nhịp thất", "đe dọa tính mạng"),
        ("bn uống warfarin INR 9 chảy máu không cầm", "xuất huyết nặng"),
        ("bn uống quá liều warfarin INR 12", "INR > 9"),
    ] {
        let reply = of_the_book(turns);
        let first = text(&reply).split("[1]").next().unwrap();
        assert!(reply.reason == Reason::Urgent && first.contains(words), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_level_with_no_range_in_the_book_gets_the_overdose_section() {
    assert!(cites(&of_the_book("paracetamol máu 200 mcg/ml sau 4 giờ"), "qua_lieu_va_xu_tri"));
    assert!(!cites(&of_the_book("digoxin 1,2 ng/ml"), "qua_lieu_va_xu_tri"));
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn like_words_with_no_danger_raise_no_alarm() {
    for turns in [
        "bé 3 tuổi 14kg đã uống 1 gói paracetamol 250 rồi mà còn sốt",
        "bé 10 tuổi 30kg uống 4 viên prednisolon 5mg buổi sáng",
        "bé 8 tuổi tự uống thuốc được, paracetamol 500",
        "liều paracetamol bé 3 tuổi 14kg >> bé vừa uống 100 ml sữa",
        "adrenalin tiêm tĩnh mạch không pha loãng được không",
        "dùng ibuprofen có gây khó thở, phát ban không",
        "bn dùng prednisolon cho cơn hen khó thở, khò khè, liều bao nhiêu",
        "bn uống amoxicilin nổi mẩn, không khó thở",
        "tiền sử khó thở, nổi mề đay sau tiêm penicilin, dùng ceftriaxon được không",
        "nồng độ digoxin 1,2 ng/ml",
        "digoxin, troponin 50 ng/ml",
    ] {
        assert_ne!(of_the_book(turns).reason, Reason::Urgent, "{turns}");
    }
}
