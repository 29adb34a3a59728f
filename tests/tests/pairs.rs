//! Pairs, cautions and prescription reviews, on an invented book and on the samples.
#![cfg(test)]

use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use duocthu_core::agent::{Agent, Call, Ports, Settings};
use duocthu_core::answer::Draft;
use duocthu_core::clinical::classes::Identity;
use duocthu_core::clinical::pairs;
use duocthu_core::clinical::review::{ReviewError, looks_like_prescription, review};
use duocthu_core::formulary::{Formulary, Named};
use duocthu_core::reply::FindingKind::{self, *};
use duocthu_core::reply::PairStatus::{Mentioned, NotChecked, NotMentioned};
use duocthu_core::reply::{Citation, ItemStatus, Pair, Reason, Review};
use duocthu_core::request::{ChatRequest, ReviewRequest};
use duocthu_core::understand::{Frame, UnknownDrug};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Written for these tests. It is no medical advice.
const BOOK: &str = "<!-- page 1 -->
# ENALAPRIL
Mã ATC: C09AA02.

Loại thuốc: Thuốc ức chế men chuyển.
## Chỉ định
Tăng huyết áp. Suy tim.
## Chống chỉ định
Dị ứng với các thuốc ức chế enzym chuyển. Hẹp động mạch thận hai bên. Suy tim kèm tụt huyết áp.

Ba tháng cuối của thai kỳ. Trẻ dưới 2 tuổi vì có nguy cơ tụt huyết áp.

Suy thận có Clcr dưới 20 ml/phút.

Tiêm bắp: Người bị bệnh nhược cơ.
## Thận trọng
Thuốc có thể gây hen ở liều cao. Thận trọng ở người bị lupus.
## Thời kỳ mang thai
Nên đổi thuốc khác khi có thai.
## Liều lượng và cách dùng
Người lớn: Uống 10 mg/ngày, tối đa 40 mg/ngày.
## Tương tác thuốc
Thuốc lợi tiểu giữ kali: Kali huyết tăng. Cần xét nghiệm hằng tuần.

Không dùng phối hợp với aliskiren.

Tác dụng giảm khi dùng cùng diclofenak, prednison hoặc thuốc chẹn calci (không phải dihydropyridin).

# CEFALEXIN
Mã ATC: J01DB01.

Loại thuốc: Kháng sinh.
## Chỉ định
Nhiễm khuẩn da.
## Chống chỉ định
Mẫn cảm với cephalosporin hoặc với penicilin.
## Liều lượng và cách dùng
Người lớn: Uống 500 mg, ngày 3 lần.

Trẻ em: Không dùng cho trẻ dưới 5 kg và cần theo dõi kỹ trẻ dưới 25 kg.
## Tương tác thuốc
Các cephalosporin làm tăng nồng độ metformin.

# ZORVALON
Mã ATC: C03DA99.

Loại thuốc: Thuốc tim mạch.
## Chỉ định
Phù.
## Liều lượng và cách dùng
Người lớn: Uống 25 mg/ngày.
";

static INVENTED: LazyLock<Formulary> = LazyLock::new(|| duocthu_ingest::from_markdown(BOOK).unwrap());
static DEMO: LazyLock<Formulary> = LazyLock::new(|| duocthu_ingest::demo().unwrap());

fn reviewed(book: &Formulary, prescription: &str, patient: &str) -> Review {
    review(book, &ReviewRequest { prescription: prescription.into(), patient: Some(patient.into()) }).unwrap()
}

fn pair(a: &str, b: &str) -> Pair {
    reviewed(&INVENTED, &format!("1. {a}\n2. {b}"), "").pairs.remove(0)
}

fn kinds(prescription: &str, patient: &str) -> Vec<FindingKind> {
    let findings = reviewed(&INVENTED, prescription, patient).findings;
    findings.iter().map(|finding| finding.kind).filter(|kind| *kind != DoseNotChecked).collect()
}

fn names(review: &Review) -> Vec<String> {
    review.items.iter().map(|item| item.names.join("+").to_lowercase()).collect()
}

#[test]
fn a_class_comes_from_the_atc_code_and_works_in_either_order() {
    for found in [pair("enalapril", "zorvalon"), pair("zorvalon", "enalapril")] {
        assert!(found.status == Mentioned && found.by_class && !found.advised_against, "{found:?}");
    }
}

#[test]
fn a_drug_with_no_monograph_is_found_by_name_misprint_or_class() {
    assert!(pair("enalapril", "aliskiren").advised_against);
    assert!(matches!(pair("enalapril", "diclofenac"), Pair { status: Mentioned, by_class: false, .. }));
    assert!(matches!(pair("enalapril", "verapamil"), Pair { status: Mentioned, by_class: true, .. }));
}

#[test]
fn a_named_class_stands_for_its_narrower_classes_and_its_members() {
    let said = |class: &str| {
        let Some(Named::Drug(drug)) = INVENTED.resolve("enalapril").unwrap() else { panic!() };
        let unknown_drugs = vec![UnknownDrug { typed: class.into(), ..UnknownDrug::default() }];
        let mut draft = Draft::default();
        pairs::answer(&mut draft, &INVENTED, &Frame { drugs: vec![drug], unknown_drugs, ..Frame::default() }).unwrap();
        assert!(draft.blocks.iter().any(|block| block.text.contains("là một nhóm thuốc")), "{class}");
        draft.pairs[0].status
    };
    assert_eq!(["thuốc lợi tiểu", "corticoid", "thuốc chống đông"].map(said), [Mentioned, Mentioned, NotChecked]);
}

#[test]
fn a_look_alike_or_an_excepted_class_is_not_the_drug() {
    assert_eq!(pair("enalapril", "prednisolon").status, NotChecked);
    assert_eq!(pair("enalapril", "amlodipin").status, NotChecked);
}

#[test]
fn a_monograph_that_speaks_of_its_own_class_or_of_allergy_mentions_no_pair() {
    assert_eq!(pair("cefalexin", "cefuroxim").status, NotChecked);
    assert_eq!(pair("cefalexin", "ampicilin").status, NotChecked);
}

#[test]
fn silence_needs_both_sections_and_is_never_called_safe() {
    let review = reviewed(&INVENTED, "enalapril\ncefalexin", "");
    assert_eq!(review.pairs[0].status, NotMentioned);
    assert!(review.notices.iter().any(|notice| notice.text.contains("không có nghĩa là an toàn")));
    assert!(matches!(pair("cefalexin", "zorvalon"), Pair { status: NotChecked, why: Some(_), .. }));
}

/// The same book, with a table that lost its header among the last drug's interactions.
fn with_a_broken_table() -> Formulary {
    let table = "## Tương tác thuốc\n| Verapamil | nhịp chậm 37 |\n| Rifampicin |\n";
    duocthu_ingest::from_markdown(&format!("{BOOK}{table}")).unwrap()
}

#[tokio::test]
async fn a_quarantined_table_points_to_its_page_and_is_neither_shown_nor_taken_for_silence() {
    let book = Arc::new(with_a_broken_table());
    let agent = Agent::new(Arc::clone(&book), Ports::default(), Settings::default());
    for other in ["cefalexin", "verapamil"] {
        let review = reviewed(&book, &format!("1. zorvalon\n2. {other}"), "");
        assert!(review.pairs[0].status != NotMentioned && review.pairs[0].why.is_some(), "{review:?}");
        assert!(review.citations.iter().any(|citation| citation.quarantined), "{review:?}");
        let question = ChatRequest::new(format!("zorvalon dùng chung với {other} được không?"));
        let reply = agent.turn(&question, Call::local()).await;
        assert_eq!(reply.reason, Reason::QuarantinedContent, "{other}");
        assert!(!format!("{review:?}{reply:?}").contains("nhịp chậm"), "{other}");
    }
}

#[tokio::test]
async fn a_review_in_chat_repeats_the_patient_only_to_add_a_fact() {
    let agent =
        Agent::new(Arc::new(duocthu_ingest::from_markdown(BOOK).unwrap()), Ports::default(), Settings::default());
    let lines = "1. Enalapril 10mg sáng 1 viên\n2. Zorvalon 25mg sáng 1 viên";
    for (header, times) in
        [("BN nam 70 tuổi 60 kg, creatinin 120", 1), ("BN nam 70 tuổi\nChẩn đoán: hẹp eo động mạch chủ", 2)]
    {
        let reply = agent.turn(&ChatRequest::new(format!("{header}\n{lines}")), Call::local()).await;
        let answer = reply.answer.unwrap();
        assert_eq!(answer.matches("Người bệnh:").count(), times, "{answer}");
    }
}

#[test]
fn an_allergy_counts_by_name_family_and_stated_cross_reaction() {
    for allergen in ["cephalexin", "ceftriaxon", "amoxicillin", "nhóm beta-lactam"] {
        assert_eq!(kinds("cefalexin", &format!("dị ứng {allergen}")), [Allergy], "{allergen}");
    }
    assert_eq!(kinds("zorvalon", "dị ứng zorvalon"), [Allergy]);
    assert_eq!(kinds("Ampicilin 500mg", "dị ứng penicillin"), [Allergy]);
    assert_eq!(kinds("sulfamethoxazol", "dị ứng gentamicin, sulfa"), [Allergy]);
    assert_eq!(kinds("cefalexin", "dị ứng gentamicin"), []);
    assert_eq!(kinds("cefalexin", "không dị ứng penicillin"), []);
}

#[test]
fn a_list_of_allergens_runs_on_past_foods_and_stops_at_what_is_taken() {
    for list in ["tôm, penicillin", "gentamicin, beta lactam, hen", "β-lactam", "gentamicin, cefalexin, hải sản"]
    {
        assert_eq!(kinds("cefalexin", &format!("dị ứng {list}")), [Allergy], "{list}");
    }
    assert_eq!(kinds("diclofenac", "dị ứng kháng viêm NSAID"), [Allergy]);
    assert_eq!(kinds("mesalazin", "dị ứng 5-ASA"), [Allergy]);
    assert!(!kinds("cefalexin", "dị ứng tôm, đang dùng enalapril, ampicilin").contains(&Allergy));
}

#[test]
fn a_disease_that_the_lexicon_lacks_is_kept_without_the_forms_labels() {
    let header = "Giới tính: Nữ\nChẩn đoán hẹp eo động mạch chủ, suy tim độ 3\nMắc bệnh Kawasaki\nlời chúc tốt lành";
    let review = reviewed(&INVENTED, &format!("{header}\n1. Zorvalon 25mg"), "");
    let read = &review.notices[0].text;
    assert!(["hẹp eo động mạch chủ", "suy tim độ 3", "kawasaki"].iter().all(|it| read.contains(it)), "{read}");
    assert!(!["giới tính", "chẩn đoán", "lời chúc"].iter().any(|it| read.contains(it)), "{read}");
}

#[test]
fn a_condition_counts_unless_the_drug_treats_or_causes_it() {
    assert_eq!(kinds("enalapril", "hẹp động mạch thận"), [Contraindication]);
    assert_eq!(kinds("enalapril", "lupus"), [Precaution]);
    assert_eq!(kinds("enalapril", "suy tim, hen"), []);
}

#[test]
fn bands_of_age_clearance_and_pregnancy_are_held_against_the_patient() {
    for (inside, outside) in [("bé 18 tháng", "bé 6 tuổi"), ("Clcr 15", "Clcr 45"), ("thai 32 tuần", "thai 8 tuần")]
    {
        assert!(kinds("enalapril", inside).contains(&Contraindication), "{inside}");
        assert!(!kinds("enalapril", outside).contains(&Contraindication), "{outside}");
    }
    assert_eq!(kinds("cefalexin", "bé 1 tháng 4 kg"), [Contraindication]);
    assert_eq!(kinds("cefalexin", "bé 5 tuổi 18 kg"), []);
    assert!(kinds("enalapril", "thai 8 tuần").contains(&Pregnancy));
    assert_eq!(kinds("enalapril", "đang cho con bú"), [Breastfeeding]);
}

#[test]
fn two_lines_of_one_ingredient_add_up() {
    assert_eq!(kinds("Enalapril 20mg sáng 1 tối 1", "nam 50 tuổi"), []);
    let twice = "Enalapril 20mg sáng 1 tối 1\nEnalapril 5mg 1v x 2";
    assert_eq!(kinds(twice, "nam 50 tuổi"), [AboveMaximum, DuplicateIngredient]);
    assert_eq!(kinds("Enalapril 5mg\nLosartan 50mg", ""), [DuplicateClass]);
}

#[test]
fn a_header_gives_the_patient_and_no_drugs() {
    let text = "PHÒNG KHÁM A\nHọ tên: Lê Văn Thái   Tuổi: 61   Giới tính: Nữ\nDị ứng:\n- Penicillin\nĐƠN THUỐC\n\
                1. Cefalexin 500mg   SL: 21 viên\n   Ngày 3 lần, mỗi lần 1 viên\n2) Hoạt huyết dưỡng não x 30 viên\n\
                Lời dặn: không uống enalapril\nNgày 2 tháng 3 năm 2024\nTrần Văn Nam";
    let review = reviewed(&INVENTED, text, "");
    assert_eq!(names(&review), ["cefalexin", "hoạt huyết dưỡng não"]);
    assert_eq!((review.items[1].status, review.findings[0].kind), (ItemStatus::Unknown, Allergy));
    assert!(review.notices[0].text.contains("nữ, 61 tuổi"), "{:?}", review.notices);
}

#[test]
fn one_unaccented_line_holds_drugs_and_patient() {
    let text = "bn nam 70 tuoi di ung ampicilin, don: enalapril 5mg sang 1, cefalexin 500mg 1v x 3, hoat huyet 2 vien";
    let review = reviewed(&INVENTED, text, "đang dùng zorvalon");
    assert_eq!(names(&review), ["enalapril", "cefalexin", "hoat huyet", "zorvalon"]);
    assert_eq!(review.findings[0].kind, Allergy);
}

#[test]
fn too_many_drugs_are_refused_by_name_of_the_field() {
    let request = ReviewRequest { prescription: "enalapril 5mg\n".repeat(41), patient: None };
    assert!(matches!(review(&INVENTED, &request), Err(ReviewError::Invalid(why)) if why.field == "prescription"));
}

#[test]
fn too_many_ingredients_or_allergies_are_refused_and_repeats_count_once() {
    let names: Vec<_> = ('a'..='z').flat_map(|a| "bcdg".chars().map(move |b| format!("zo{a}{b}ovapril"))).collect();
    let refusal = |prescription: String, patient: String| {
        let request = ReviewRequest { prescription, patient: Some(patient) };
        review(&INVENTED, &request).err().map(|error| error.to_string()).unwrap_or_default()
    };
    let combinations = "enalapril/cefalexin/zorvalon 5mg\n".repeat(30);
    assert!(refusal(combinations, String::new()).contains("ingredients"));
    assert!(
        refusal(
            "enalapril".into(),
            format!("dị ứng {}", names.join(". dị ứng ").chars().take(1_900).collect::<String>())
        )
        .contains("allergies")
    );
    assert_eq!(kinds("cefalexin", &format!("dị ứng {}tôm", "ampicilin, ".repeat(150))), [Allergy]);
}

#[test]
fn figures_too_large_for_a_decimal_and_endless_directions_leave_the_dose_unchecked() {
    let huge = "999999999999999 triệu";
    for line in
        [format!("Enalapril {huge} g uống {huge} viên x 2"), format!("Enalapril 5mg {}", "sáng 1 ".repeat(1_000))]
    {
        assert_eq!(reviewed(&INVENTED, &line, "nam 50 tuổi").findings[0].kind, DoseNotChecked);
    }
}

#[test]
fn a_hyphenated_combination_is_one_product_with_a_strength_for_each_ingredient() {
    for line in ["Enalapril-zorvalon 20/25mg", "enalapril-zorvalon 20mg-5mg", "Enalapril - zorvalon 20mg/25mg"] {
        let review = reviewed(&INVENTED, &format!("{line} 1v x 3"), "nam 50 tuổi");
        assert_eq!(names(&review), ["enalapril+zorvalon"], "{line}");
        assert!(review.pairs.is_empty() && review.findings[0].text.contains("60 mg/ngày"), "{review:?}");
    }
    // Without those strengths they may be two products, and their pair must not be lost.
    for line in ["enalapril-zorvalon 25mg sáng 1", "Enalapril - zorvalon 1/2 viên"] {
        assert_eq!(reviewed(&INVENTED, line, "").pairs[0].status, Mentioned, "{line}");
    }
}

#[test]
fn a_ban_for_another_route_is_still_called_a_ban() {
    assert_eq!(kinds("Enalapril 5mg tiêm bắp", "nhược cơ"), [Contraindication]);
    let findings = reviewed(&INVENTED, "Enalapril 5mg uống sáng 1 viên", "nhược cơ").findings;
    assert!(findings[0].kind == Precaution && findings[0].text.contains("Sách chống chỉ định"), "{findings:?}");
}

#[test]
fn a_question_is_no_prescription() {
    for question in [
        "warfarin 2mg dùng chung với aspirin 81mg được không?",
        "liều paracetamol 500mg cho bé 4 tuổi 16kg",
        "paracetamol 500mg 2 viên x 3 lần",
        "so sánh ibuprofen 400mg và paracetamol 500mg",
        "bé uống nhầm 10 viên paracetamol 500mg, 5 viên ibuprofen 400mg",
        "paracetamol có cần đơn thuốc không",
        "Paracetamol liều bao nhiêu?\nIbuprofen liều bao nhiêu?",
        "ceftriaxon + warfarin",
        "bé 4 tuổi 16kg\nparacetamol 250mg uống mấy gói",
    ] {
        assert!(!looks_like_prescription(&DEMO, question), "{question}");
    }
    for prescription in [
        "1. Warfarin 2mg tối 1 viên\n2. Ibuprofen 400mg sáng 1 tối 1\nĐơn này có sao không?",
        "aspirin 81mg; ibuprofen 400mg",
        "kiểm tra đơn: warfarin, ibuprofen, omeprazol",
        "warfarin 2mg toi 1 vien, omeprazol 20mg sang 1",
    ] {
        assert!(looks_like_prescription(&DEMO, prescription), "{prescription}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 300, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_jumble_is_reviewed_with_sound_citations(words in prop::collection::vec(prop::sample::select(
        "enalapril cefalexin zorvex 500mg 0 1 2. 1-0-1 99999999999999999999999999 999999999999999 triệu 0,0000000000001 x / ( ) + , ; : - \n viên lần ngày giờ \
         mỗi sáng tối mg/kg 5ml dị_ứng Họ_tên: tuổi pha đơn: ngưng tối_đa chia"
            .split(' ').collect::<Vec<_>>()), 1..24)) {
        let text = format!("{} a", words.join(" ").replace('_', " "));
        let review = reviewed(&INVENTED, &text, &text);
        let cited = review.findings.iter().flat_map(|f| &f.citations).chain(review.pairs.iter().flat_map(|p| &p.citations));
        prop_assert!(cited.into_iter().all(|index| (1..=review.citations.len()).contains(index)));
    }
}

fn samples() -> PathBuf {
    PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES")).join("data")
}

fn with_the_list() -> Formulary {
    let list = samples().join("interactions/Data_TuongTacThuoc.csv");
    duocthu_ingest::from_paths(&[samples().join("book")], &[samples().join("trade-names/brands.csv")], Some(&list))
        .unwrap()
}

/// A cell as a clinician would type it: mended, and without its bracket.
fn spoken(cell: &str) -> String {
    const SLIPS: [(&str, &str); 5] = [
        ("ritoavir", "ritonavir"),
        ("Nicoradil", "nicorandil"),
        ("Oxcarbamazepin", "oxcarbazepine"),
        ("Amisulpirid", "amisulpride"),
        ("Peginterferon-alpha", "peginterferon alfa-2a"),
    ];
    const TWO_WORDS: [&str; 12] = [
        "Acid",
        "Arsenic",
        "Calci",
        "Dung",
        "Estradiol",
        "Ethinyl",
        "Hyoscin ",
        "Iox",
        "Isosorbid",
        "Kali",
        "Ringer",
        "Xanh",
    ];
    let name = cell.split('(').next().unwrap().split("+/-").next().unwrap().trim();
    let name = match TWO_WORDS.iter().any(|start| name.starts_with(start)) {
        true => name.split('/').next().unwrap().to_owned(),
        false => name.replace(' ', ""),
    };
    SLIPS.iter().fold(name, |name, (slip, right)| name.replace(slip, right)).to_lowercase()
}

fn rows(citations: &[Citation]) -> Vec<u32> {
    citations.iter().filter_map(|citation| citation.row).collect()
}

#[tokio::test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
async fn listed_pairs_are_flagged_in_either_order_in_reviews_and_in_chat() {
    let book = Arc::new(with_the_list());
    let agent = Agent::new(Arc::clone(&book), Ports::default(), Settings::default());
    let list = book.official_list().unwrap().unwrap();
    let (mut missed_in_reviews, mut missed_in_chat) = (Vec::new(), Vec::new());
    for row in &list.rows {
        let (a, b) = (spoken(&row.a), spoken(&row.b));
        let (mut in_review, mut in_chat) = (true, true);
        for (a, b) in [(&a, &b), (&b, &a)] {
            in_review &= rows(&reviewed(&book, &format!("1. {a}\n2. {b}"), "").citations).contains(&row.number);
            let reply =
                agent.turn(&ChatRequest::new(format!("{a} dùng chung với {b} được không?")), Call::local()).await;
            in_chat &= rows(&reply.citations).contains(&row.number);
        }
        missed_in_reviews.extend((!in_review).then(|| format!("{a} + {b}")));
        missed_in_chat.extend((!in_chat).then(|| format!("{a} + {b}")));
    }
    println!("of {} rows, missed in reviews: {missed_in_reviews:?}; in chat: {missed_in_chat:?}", list.rows.len());
    assert!(100 * missed_in_reviews.len().max(missed_in_chat.len()) <= list.rows.len());
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn an_unlisted_pair_cites_no_row() {
    let book = with_the_list();
    let list = book.official_list().unwrap().unwrap();
    let mut names: Vec<_> = list.rows.iter().flat_map(|row| [spoken(&row.a), spoken(&row.b)]).collect();
    names.retain(|name| !name.contains(['/', ' ']));
    names.extend(["prednison", "epinephrin", "valsartan", "sofosbuvir", "ofloxacin", "quinin"].map(str::to_owned));
    names.sort();
    names.dedup();
    let mut cited = 0;
    for drugs in (0..7).map(|start| names.iter().skip(start).step_by(7).take(40).cloned().collect::<Vec<_>>()) {
        let review = reviewed(&book, &drugs.join("\n"), "");
        let typed = |name: &String| &review.items.iter().find(|item| item.names.contains(name)).unwrap().text;
        for pair in &review.pairs {
            for row in pair.citations.iter().filter_map(|index| review.citations[index - 1].row) {
                let row = list.rows.iter().find(|listed| listed.number == row).unwrap();
                let firsts = [&row.a, &row.b].map(|cell| spoken(cell).split(['/', ' ']).next().unwrap().to_owned());
                assert!(pair.names.iter().all(|name| firsts.contains(typed(name))), "{pair:?} cites {row:?}");
                cited += 1;
            }
        }
    }
    assert!(cited > 20, "{cited}");
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn most_of_the_books_titles_have_a_class_by_name_alone() {
    let titles = std::fs::read_to_string(samples().join("names/monograph-titles.tsv")).unwrap();
    let titles: Vec<_> = titles.lines().skip(1).filter_map(|line| line.split('\t').next()).collect();
    let without: Vec<_> =
        titles.iter().filter(|title| Identity::named([title]).likely_classes().next().is_none()).collect();
    println!("{} of {} titles need their ATC code or Loại thuốc: {without:?}", without.len(), titles.len());
    assert!(10 * without.len() <= 3 * titles.len());
}
