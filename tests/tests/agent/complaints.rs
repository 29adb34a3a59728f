//! What came after a drug was taken, and whose facts and drugs a turn tells.

use duocthu_core::reply::Reason;

use super::emergencies::of_the_book;
use super::*;

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_complaint_after_too_much_is_a_poisoning() {
    for turns in [
        "gút cấp uống colchicin 1mg mỗi giờ, đã 12 viên, giờ tiêu chảy nhiều",
        "BN uống methotrexat 10mg mỗi ngày 8 hôm nay, giờ loét miệng sốt",
        "ba uong mtx 2,5mg ngay 3 vien 10 ngay nay, gio lo mieng",
        "đang dùng methotrexat, mấy hôm nay loét miệng",
        "uống paracetamol 1g x 8 lần/ngày 3 hôm rồi, giờ buồn nôn đau bụng",
        "cụ uống digoxin 0,25mg ngày 4 viên 1 tuần nay, nôn, chán ăn",
        "đang uống colchicin, giờ đau bụng dữ dội, nôn nhiều",
        "uống ibuprofen 800mg x 6 lần/ngày, nay đau bụng, ngủ gà",
        "đang uống aspirin 500mg ngày 20 viên, bị ù tai",
        "colchicin liều gút cấp người lớn >> uống hết 10 viên rồi, giờ tiêu chảy",
        "uống colchicin 1mg mỗi giờ từ sáng, giờ tiêu chảy nhiều có sao không",
        "uống colchicin từ sáng tổng 9mg, bị nôn",
    ] {
        let reply = of_the_book(turns);
        assert!(reply.reason == Reason::Urgent && cites(&reply, "qua_lieu_va_xu_tri"), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn an_ordinary_side_effect_raises_no_alarm() {
    for turns in [
        "đang uống paracetamol 500mg x 3 lần/ngày, thấy buồn nôn",
        "đang uống clarithromycin bị tiêu chảy, buồn nôn",
        "methotrexat có gây loét miệng không",
        "đang uống colchicin 1mg/ngày, bị tiêu chảy",
        "đang uống prednisolon 40mg/ngày, giờ đau đầu",
        "bé 4 tuổi 16kg đã uống paracetamol 250mg, giờ vẫn sốt",
    ] {
        let reply = of_the_book(turns);
        assert!(reply.reason != Reason::Urgent, "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_count_of_days_is_no_count_of_doses() {
    for turns in ["uống methotrexat 10mg mỗi ngày 8 hôm nay", "uống methotrexat 10mg mỗi ngày 8 ngày nay"] {
        let reply = of_the_book(turns);
        assert!(
            text(&reply).contains("10 mg/ngày") && !text(&reply).contains("80 mg/ngày"),
            "{turns}: {}",
            text(&reply)
        );
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_relatives_facts_are_not_the_patients() {
    for turns in [
        "mẹ bé dị ứng penicillin, bé 4 tuổi 16kg liều amoxicilin",
        "bé 5 tuổi 18kg, bố bị hen, uống ibuprofen được không",
        "me di ung aspirin be 3 tuoi 14kg lieu ibuprofen",
        "bn nam 40 tuổi, mẹ bị suy thận, liều metformin",
        "mẹ tôi dị ứng penicillin, tôi uống amoxicilin được không",
        "bé 4 tuổi 16kg, gia đình có tiền sử dị ứng penicillin, liều amoxicilin",
    ] {
        let reply = of_the_book(turns);
        assert!(text(&reply).contains("của người nhà"), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn an_allergy_that_may_be_the_patients_is_kept() {
    for turns in [
        "mẹ tôi dị ứng penicillin, uống amoxicilin được không",
        "mẹ dị ứng penicillin, bé cũng vậy, 4 tuổi 16kg liều amoxicilin",
        "mẹ có con dị ứng penicillin, bé 4 tuổi 16kg liều amoxicilin",
        "mẹ có nói dị ứng penicillin, bé 4 tuổi 16kg liều amoxicilin",
    ] {
        let reply = of_the_book(turns);
        assert!(
            !text(&reply).contains("của người nhà") && cites(&reply, "chong_chi_dinh"),
            "{turns}: {}",
            text(&reply)
        );
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn the_fathers_drug_is_not_the_mothers() {
    for turns in
        ["chồng đang uống MTX, vợ muốn có thai được không", "chồng em đang dùng colchicin, em có bầu có sao không"]
    {
        let reply = of_the_book(turns);
        assert!(text(&reply).contains("người cha"), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_new_complaint_is_looked_up_as_a_side_effect() {
    for turns in [
        "nam 60t 70kg cre 1.0 mg/dl liều genta >> hôm nay cre lên 2.8 >> bn than ù tai >> Gentamicin",
        "liều simvastatin người lớn >> bn kêu đau cơ",
        "nam 60 tuổi đang tiêm gentamicin, nay chóng mặt",
        "liều metformin người lớn >> hôm nay bn tiêu chảy",
    ] {
        let reply = of_the_book(turns);
        assert!(
            cites(&reply, "tac_dung_khong_mong_muon") && !text(&reply).contains("không có đoạn riêng"),
            "{turns}: {}",
            text(&reply)
        );
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_stopped_drug_leaves_the_question_before_it() {
    for turns in [
        "colchicin cho ông 70t gút cấp >> ổng đang uống clarithromycin với suy thận >> ngưng clari rồi thì sao",
        "bn đang uống warfarin, dùng ibuprofen được không >> đã ngừng warfarin rồi",
        "simvastatin + clarithromycin >> bỏ clarithromycin rồi thì sao",
    ] {
        let reply = of_the_book(turns);
        assert!(reply.drugs.len() == 1 && text(&reply).contains("Đã bỏ"), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn an_antidotes_dose_is_in_the_overdose_section() {
    for turns in [
        "thuốc giải độc paracetamol là gì, liều",
        "liều antidote của methotrexat",
        "digoxin giải độc bằng gì, bao nhiêu",
    ] {
        let reply = of_the_book(turns);
        assert!(
            cites(&reply, "qua_lieu_va_xu_tri") && !text(&reply).contains("người lớn hay trẻ em"),
            "{turns}: {}",
            text(&reply)
        );
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn three_letters_of_one_generic_get_a_suggestion() {
    for turns in ["bé 8 tuổi 26kg liều paracetamol uống >> còn ibu?", "liều ome"] {
        let reply = of_the_book(turns);
        assert!(reply.reason == Reason::DidYouMean, "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_strange_name_in_a_pair_is_asked_for_its_ingredient() {
    for turns in ["mtx + biseptol", "đang uống sintrom, thêm clarithromycin được không"] {
        let reply = of_the_book(turns);
        assert!(text(&reply).contains("nhắn tên hoạt chất"), "{turns}: {}", text(&reply));
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn the_ingredient_takes_the_strange_names_place() {
    for turns in [
        "mtx + biseptol >> sulfamethoxazol, trimethoprim",
        "đang uống sintrom, thêm clarithromycin được không >> warfarin",
    ] {
        let reply = of_the_book(turns);
        assert!(cites(&reply, "tuong_tac_thuoc") && !text(&reply).contains("sintrom"), "{turns}: {}", text(&reply));
    }
}
