use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;
use crate::formulary::source::{Correction, Place};
use crate::vocabulary::Population::{Adult, Child, Renal};
use crate::vocabulary::Route;

/// One block a line. Stars mark italics, and a leading `|` a table's row.
pub(crate) fn blocks(section: Section, lines: &str) -> Vec<SourceBlock> {
    let block = |line: &str| {
        let row = line.strip_prefix('|');
        let (mut text, mut emphasis) = (String::new(), Vec::new());
        for (place, part) in row.unwrap_or(line).split('*').enumerate() {
            emphasis.extend((place % 2 == 1).then(|| text.len()..text.len() + part.len()));
            text.push_str(part);
        }
        let places = vec![Place { end: text.len(), pages: Pages { first: 1, last: 1 }, origin: None }];
        let kind = if row.is_some() { BlockKind::Row } else { BlockKind::Paragraph };
        SourceBlock { section, member: None, kind, text, emphasis, places, correction: None }
    };
    lines.lines().map(str::trim).filter(|line| !line.is_empty()).map(block).collect()
}

pub(crate) fn monograph(blocks: Vec<SourceBlock>) -> Monograph {
    derive(&SourceMonograph { title: "Mẫu".into(), blocks })
}

fn dosing(lines: &str) -> Monograph {
    monograph(blocks(Section::Dosage, lines))
}

fn saying<'m>(monograph: &'m Monograph, words: &str) -> &'m Passage {
    monograph.passages.iter().find(|passage| passage.text.contains(words)).expect(words)
}

#[test]
fn adults_and_children_part_within_a_paragraph_and_within_a_sentence() {
    let drug = dosing("Tiêm bắp: Người lớn: 3 g/ngày, trẻ em: 70 mg/kg/ngày. Trẻ em: 11 mg/kg; người lớn 900 mg.");
    for (words, group) in [("3 g", Adult), ("70 mg", Child), ("11 mg", Child), ("900 mg", Adult)] {
        let scope = &saying(&drug, words).scope;
        assert_eq!((&scope.populations, &scope.routes), (&vec![group], &vec![Route::Intramuscular]), "{words}");
    }
}

#[test]
fn a_label_that_ends_a_paragraph_governs_the_next() {
    let drug = dosing("*Trẻ em:*\nHo:\n*Uống:* Trẻ 1 - 5 tuổi: 7 mg. Sổ mũi:\n*Uống:* Trẻ 1 - 5 tuổi: 9 mg.");
    assert_eq!(saying(&drug, "7 mg").labels, ["Trẻ em", "Ho"]);
    assert_eq!(saying(&drug, "9 mg").labels, ["Trẻ em", "Sổ mũi"]);
    assert!(!saying(&drug, "7 mg").text.contains("Sổ mũi"));
}

#[test]
fn a_childs_label_ends_before_an_amount_that_is_not_a_childs() {
    for after in ["Lậu: 3 g.", "*Lậu:* 3 g.", "Để trị lậu, uống 3 g.", "Lậu:\nUống 3 g."] {
        for child in ["Trẻ em: 10 mg/kg.", "Trẻ em: Không khuyến cáo dùng.", "Trẻ 6 - 12 tuổi: 100 mg."] {
            let drug = dosing(&format!("Người lớn: 500 mg.\n{child}\n{after}"));
            assert!(!saying(&drug, "3 g").scope.names_children(), "{child} {after}");
        }
    }
}

#[test]
fn a_childs_label_goes_on_over_amounts_per_kg() {
    let drug = dosing("Trẻ em: 10 mg/kg.\nViêm xương: 30 mg/kg.");
    assert_eq!(saying(&drug, "30 mg").scope.populations, [Child]);
}

#[test]
fn a_patient_named_in_a_sentence_holds_for_the_amounts_after_it() {
    let drug = dosing(
        "Uống 40 mg. Liều cho trẻ từ 6 - 11 tuổi là 5 mg. Tối đa 15 mg/ngày.\nKhông dùng cho trẻ em. Uống 60 mg.",
    );
    assert!(saying(&drug, "15 mg").scope.is_for_children_only());
    assert!(!saying(&drug, "40 mg").scope.names_children() && !saying(&drug, "60 mg").scope.names_children());
}

#[test]
fn the_closing_label_for_kidneys_is_not_the_last_rules() {
    let drug = dosing("*Trẻ em:*\nHo: 2 mg/kg.\n*Suy thận:*\nClcr < 20 ml/phút: 100 mg/ngày.");
    let renal = saying(&drug, "100 mg");
    assert_eq!((&renal.scope.populations, renal.label_path().as_str()), (&vec![Renal], "Suy thận"));
}

#[test]
fn an_adjustment_in_passing_does_not_claim_the_usual_dose() {
    assert!(!dosing("Uống 20 mg, giảm còn 10 mg nếu suy thận.").passages[0].scope.is_special());
}

#[test]
fn an_aside_for_the_elderly_does_not_claim_the_larger_doses_after_it() {
    let drug = dosing("Khởi đầu 4 mg. Ở người cao tuổi, khởi đầu 2 mg. Duy trì 16 mg.");
    assert!(saying(&drug, "2 mg").scope.is_special() && !saying(&drug, "16 mg").scope.is_special());
}

#[test]
fn a_pointer_to_the_adults_dose_stays_the_childs() {
    for pointer in ["Như người lớn.", "Dùng liều người lớn.", "Liều bằng liều của người lớn."]
    {
        let scope = &dosing(&format!("Trẻ trên 12 tuổi: {pointer}")).passages[0].scope.clone();
        assert!(scope.as_adult && scope.is_for_children_only(), "{pointer}");
    }
}

#[test]
fn a_second_weight_keeps_the_age_of_the_first() {
    let drug = dosing("Sơ sinh: Dưới 7 ngày, dưới 2 kg: 3 mg/kg; từ 2 kg: 4 mg/kg. Trên 7 ngày tuổi: 6 mg/kg.");
    assert_eq!(saying(&drug, "4 mg").scope.age, saying(&drug, "3 mg").scope.age);
    assert_eq!(saying(&drug, "6 mg").scope.weight, None);
}

#[test]
fn a_bare_band_keeps_the_group_of_the_band_before_it() {
    let drug = dosing("Sơ sinh non tháng (0 - 7 ngày): 3 mg/kg; (8 - 28 ngày): 4 mg/kg.\nSơ sinh đủ tháng: 6 mg/kg.");
    assert_eq!(saying(&drug, "4 mg").labels, ["Sơ sinh non tháng"]);
    assert!(saying(&drug, "6 mg").labels.is_empty());
}

#[test]
fn rows_stand_under_the_label_before_their_table() {
    let drug = dosing("Trẻ em:\n|Ho gà: Liều: 40 mg\n|Bạch hầu: Liều: 80 mg");
    let row = saying(&drug, "80 mg");
    assert_eq!((&row.scope.populations, &row.scope.indications), (&vec![Child], &vec!["Bạch hầu".to_owned()]));
}

#[test]
fn a_row_of_a_group_is_its_members_own() {
    let mut all = blocks(Section::Dosage, "|Alphin: Liều: 1 mg\n|Betin: Liều: 2 mg\n|Gamin: Liều: 3 mg\nUống.\nNuốt.");
    (all[3].member, all[4].member) = (Some("alphin".into()), Some("betin".into()));
    let group = monograph(all);
    assert_eq!(group.members, ["alphin", "betin", "gamin"]);
    assert_eq!(saying(&group, "3 mg").member.as_deref(), Some("gamin"));
}

#[test]
fn a_frequency_is_a_label_even_when_run_into_its_line() {
    let lines = "*Thường gặp, ADR > 1/100*\nDa: Ngứa. Mắt: Cộm.\nHiếm gặp, ADR < 1/1 000 Gan: Vàng da.";
    let drug = monograph(blocks(Section::AdverseEffects, lines));
    assert_eq!(saying(&drug, "Cộm").labels, ["Thường gặp, ADR > 1/100"]);
    assert_eq!(saying(&drug, "Vàng da").labels, ["Hiếm gặp, ADR < 1/1 000"]);
}

#[test]
fn a_list_of_forbidden_drugs_ends_with_its_items() {
    let lines = "*Chống chỉ định phối hợp:*\nAlphin: Gây ngất.\nBetin làm thuốc kém hấp thu.";
    let drug = monograph(blocks(Section::Interactions, lines));
    assert_eq!(saying(&drug, "Alphin").labels, ["Chống chỉ định phối hợp"]);
    assert!(saying(&drug, "Betin").labels.is_empty());
}

#[test]
fn each_sentence_has_its_own_page() {
    let mut all = blocks(Section::Storage, "Tránh ẩm. Tránh nóng.");
    let on = |end, page| Place { end, pages: Pages { first: page, last: page }, origin: None };
    all[0].places = vec![on("Tránh ẩm. ".len(), 7), on(all[0].text.len(), 8)];
    let pages: Vec<_> = monograph(all).passages.iter().map(|passage| passage.pages.unwrap().first).collect();
    assert_eq!(pages, [7, 8]);
}

#[test]
fn only_the_damaged_sentence_is_held_back_until_the_operator_releases_it() {
    let mut all = blocks(Section::Dosage, "Uống 10 25 mg/lần. Tối đa 50 mg/ngày.");
    let held = |all: &[SourceBlock]| {
        monograph(all.to_vec()).passages.iter().map(|p| (p.quarantine.is_some(), p.mended)).collect::<Vec<_>>()
    };
    assert_eq!(held(&all), [(true, false), (false, false)]);
    let (first, last) = (0..12, all[0].text.len() - 1..all[0].text.len());
    all[0].correction = Some(Correction { mended: vec![last], released: vec![first] });
    assert_eq!(held(&all), [(false, false), (false, true)]);
}

const PARTS: &[&str] = &[
    "Trẻ em",
    "Người lớn",
    "Sơ sinh",
    "Suy thận",
    "Uống",
    "tiêm",
    "Liều lượng",
    "Cách dùng",
    "Ho gà",
    "Clcr <",
    "dưới",
    "5 tuổi",
    "30 ml/phút",
    "10 kg",
    "2 mg/kg",
    "777 mg",
    "Ít gặp, ADR <",
    ":",
    ":",
    ";",
    ",",
    ".",
    "(",
    ")",
    "*",
    "\n",
    "\n|",
    "như sau",
    "1",
    "-",
    "999999999999999",
];

proptest! {
    #![proptest_config(Config { cases: 300, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_gives_verbatim_passages_and_loses_no_amount(
        parts in prop::collection::vec(prop::sample::select(PARTS), 0..40),
        section in prop::sample::select(&[Section::Dosage, Section::AdverseEffects, Section::Overdose][..]),
    ) {
        let all = blocks(section, &parts.join(" "));
        let drug = monograph(all.clone());
        for passage in &drug.passages {
            prop_assert!(all.iter().any(|block| block.text.contains(&passage.text)));
        }
        let is_kept = drug.passages.iter().any(|p| p.text.contains("777") || p.label_path().contains("777"));
        prop_assert_eq!(is_kept, parts.contains(&"777 mg"));
    }
}

#[test]
fn a_list_of_forbidden_drugs_outlasts_an_item_without_its_colon() {
    let list = |middle: &str| {
        let lines = format!(
            "*Chống chỉ định phối hợp:*\nAlphin: Gây ngất.\n{middle}\nGamin: Gây run.\n\
             Hiệu lực có thể tăng khi dùng với: Deltin, zetin."
        );
        monograph(blocks(Section::Interactions, &lines))
    };
    let drug = list("Betin làm thuốc kém hấp thu.");
    assert_eq!(saying(&drug, "Gamin").labels, ["Chống chỉ định phối hợp"]);
    assert!(saying(&drug, "Deltin").labels.is_empty());
    assert!(saying(&list("Hãy thận trọng với những thuốc còn lại."), "Gamin").labels.is_empty());
}

#[test]
fn drops_do_not_stand_under_the_disease_of_the_injection_before_them() {
    let drug = dosing("*Trẻ em:*\n*Áp xe não:*\nTiêm bắp: 3 mg/kg.\nThuốc nhỏ mắt: Chọn lọ 0,5%.");
    assert!(saying(&drug, "0,5%").labels.is_empty());
}

#[test]
fn a_maximum_for_a_disease_leaves_its_band_unless_each_band_has_one() {
    let limit = "Không quá 70 mg/ngày ở người nghiện rượu.";
    let drug = dosing(&format!("Người lớn: Trên 45 kg: 90 mg/ngày. Dưới 45 kg: 2 mg/kg/ngày. {limit}"));
    let passage = saying(&drug, "70 mg");
    assert_eq!((passage.text.as_str(), passage.scope.weight), (limit, None));
    assert_eq!(passage.labels, ["Người lớn"]);

    let each = "Trên 45 kg: 90 mg/ngày. Không quá 80 mg/ngày ở người nghiện rượu. Dưới 45 kg: 2 mg/kg/ngày.";
    assert!(saying(&dosing(&format!("Người lớn: {each} {limit}")), "70 mg").scope.weight.is_some());
}

#[test]
fn a_use_in_a_paragraphs_tail_does_not_head_the_next_paragraphs_rare_route() {
    let drug = dosing("Lậu: Tiêm bắp 9 mg. Ho gà: Tiêm bắp 7 mg.\nTiêm trong não thất: 2 mg/ngày.");
    assert!(saying(&drug, "2 mg").scope.indications.is_empty());
}

#[test]
fn a_disease_heads_the_indications_that_repeat_it_and_no_later_one() {
    let drug = monograph(blocks(Section::Indications, "Ho gà:\nPhòng ho gà ở trẻ.\nTrị ho gà nặng.\nTrị bệnh lậu."));
    assert_eq!(saying(&drug, "nặng").labels, ["Ho gà"]);
    assert!(saying(&drug, "lậu").labels.is_empty());
    let drug = monograph(blocks(Section::Indications, "Nhiễm khuẩn:\nViêm tai.\nViêm xoang."));
    assert_eq!(saying(&drug, "xoang").labels, ["Nhiễm khuẩn"]);
}

#[test]
fn each_band_of_a_list_keeps_the_long_words_that_lead_to_it() {
    let lead = "Khi phải tiêm trong tủy sống cho một người bệnh đã thất bại với mọi cách chữa khác thì thầy thuốc chuyên \
        khoa cân nhắc kỹ rồi chọn một trong các mức";
    let drug = dosing(&format!("{lead}: trẻ dưới 5 tháng tuổi: 4 mg; 2 tuổi: 9 mg."));
    assert_eq!(saying(&drug, "9 mg").labels, [lead]);
}

#[test]
fn a_heading_over_plain_items_ends_at_the_next_in_its_own_print() {
    let text = "*Tránh phối hợp:*\nThuốc A: Gây ngủ.\nThuốc B: Gây nôn.\n*Thuốc làm tăng hấp thu:* Thuốc C.";
    let drug = monograph(blocks(Section::Interactions, text));
    assert_eq!(saying(&drug, "Gây nôn").labels, ["Tránh phối hợp"]);
    assert!(saying(&drug, "Thuốc C").labels.is_empty());
    let drug = monograph(blocks(Section::Interactions, "*Tránh phối hợp:*\n*Thuốc A:* Gây ngủ.\n*Thuốc B:* Gây nôn."));
    assert_eq!(saying(&drug, "Gây nôn").labels, ["Tránh phối hợp"]);
}

#[test]
fn a_list_of_routes_ends_before_general_advice() {
    let drug = dosing("*Đường dùng khác:*\nNhỏ mắt: Lắc kỹ lọ.\nCần đo creatinin mỗi tuần.");
    assert_eq!(saying(&drug, "Lắc kỹ").labels, ["Đường dùng khác"]);
    assert!(saying(&drug, "creatinin").labels.is_empty());
}
