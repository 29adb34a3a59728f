//! No sum passes a fixed maximum, and the sentence that decides a question opens its reply.

use super::emergencies::of_the_book;
use super::text;
use super::ward_doses::check;

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_heavy_childs_sums_stay_within_the_fixed_maxima() {
    for (message, most) in [
        ("bé 13 tuổi 75kg liều ibuprofen hạ sốt", 1_200.0),
        ("bé 13 tuổi 90kg liều ibuprofen", 2_400.0),
        ("bé 11 tuổi 70kg liều ceftriaxon thương hàn", 4_000.0),
        ("bé 11 tuổi 70kg liều clarithromycin viêm phổi", 1_000.0),
        ("bé 11 tuổi 70kg liều amoxicilin viêm nội tâm mạc", 2_000.0),
    ] {
        let highest = of_the_book(message).calculations.iter().map(|sum| sum.high).fold(0.0, f64::max);
        assert!(highest > 0.0 && highest <= most, "{message}: {highest}");
    }
    check(&of_the_book("bé 11 tuổi 70kg liều amoxicilin viêm tai giữa"), &["vượt liều sách ghi cho người lớn"], &[]);
    for message in ["bé 15 tuổi 90kg liều prednisolon", "bé 12 tuổi 90kg liều prednisolon hen"] {
        check(&of_the_book(message), &["vượt liều sách ghi cho người lớn", "5 - 60 mg/ngày"], &[]);
    }
    check(&of_the_book("bé 5 tuổi 18kg liều prednisolon hen"), &[], &["vượt liều sách ghi cho người lớn"]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn the_deciding_sentence_comes_first() {
    for (message, shown) in [
        ("adrenalin 1mg/ml tiêm TM trực tiếp 1 ống cho phản vệ độ 2 đúng ko", &["Cấm tuyệt đối", "0,3 đến 0,5 ml"][..]),
        ("gentamicin 80mg tiêm dưới da người lớn", &["Không tiêm dưới da", "không nêu liều"]),
        ("lieu colchicin tiem bap", &["Không được tiêm", "không nêu liều"]),
        ("ceftriaxon pha lidocain rồi tiêm tĩnh mạch được không", &["chỉ nêu lidocain cho đường tiêm bắp"]),
        ("ceftriaxon pha chung ringer lactat dc k", &["dây truyền riêng", "Tránh dùng đồng thời"]),
        ("colchicin bn chạy thận nhân tạo", &["thẩm phân máu", "Suy thận nặng"]),
        ("nồng độ digoxin điều trị bao nhiêu, lấy máu lúc nào", &["0,5 - 2 nanogam/ml", "6 - 8 giờ"]),
        ("rosuvastatin CrCl 20 liều tối đa", &["10 - 30 ml/phút", "40 mg"]),
        ("bé 3 tuổi 14kg ibuprofen 400mg x 3 lần/ngày", &["840 mg/ngày", "ghi cho “Viêm khớp", "tối đa là 14 kg × 30"]),
    ] {
        check(&of_the_book(message), shown, &[]);
    }
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_reply_neither_repeats_itself_nor_doses_what_was_not_asked() {
    let child = of_the_book("bé 8 tuổi 26kg liều ibuprofen");
    check(&child, &["780 mg/ngày"], &["1 560"]);
    assert_eq!(text(&child).matches("nhà sản xuất gợi ý").count(), 1);
    assert_eq!(text(&of_the_book("bầu 32 tuần uống ibuprofen được không")).matches("chỉ định tuyệt đối").count(), 1);
    check(&of_the_book("liều digoxin duy trì cụ ông 80 tuổi suy tim"), &["125 microgam"], &["tấn công"]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn words_that_only_look_like_a_ban_on_a_route_open_nothing() {
    for message in
        ["amoxicilin uống được không", "warfarin tiêm tĩnh mạch được không", "liều digoxin tĩnh mạch người lớn"]
    {
        check(&of_the_book(message), &[], &["ở đường dùng này"]);
    }
}
