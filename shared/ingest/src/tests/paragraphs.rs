use duocthu_core::formulary::source::BlockKind;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{dosage, read, texts};

#[test]
fn a_sentence_broken_by_a_blank_line_is_whole_again() {
    for (before, after) in [
        ("Uống mỗi ngày một", "lần."),
        ("Viên 81 mg,", "162 mg."),
        ("Uống 10", "- 20 mg."),
        ("Tiêm 1 g hoặc", "400 mg."),
        ("Giảm liều (khi dùng cùng", "Betazol)."),
        ("Giảm liều nếu Clcr <", "30 ml/phút."),
    ] {
        assert_eq!(texts(&dosage(&format!("{before}\n\n{after}"))), [format!("{before} {after}")]);
    }
    assert_eq!(texts(&dosage("Uống 5 mg/\n\nkg.")), ["Uống 5 mg/kg."]);
}

#[test]
fn labels_and_items_stay_apart() {
    for (before, after) in [
        ("Trẻ em", "6 - 12 tuổi: 5 mg."),
        ("Đau", "Uống 5 mg."),
        ("Ban, ngứa,", "Tiêu hóa: Nôn."),
        ("Uống 5 mg.", "pH từ 5 đến 7."),
        ("Liều thấp: 5 mg;", "Liều cao: 9 mg."),
    ] {
        assert_eq!(texts(&dosage(&format!("{before}\n\n{after}"))), [before, after]);
    }
    assert_eq!(texts(&dosage("Chọn một:\n- 5 mg/m2\n- 10 mg\n* Tiêm")), ["Chọn một:", "5 mg/m2", "10 mg", "Tiêm"]);
}

#[test]
fn markup_goes_and_its_meaning_stays() {
    for (written, meant) in [
        ("5 mg/ kg, 1 g/m<sup>2</sup> /ngày ;", "5 mg/kg, 1 g/m2/ngày;"),
        ("Dưới 3 x 10<sup>9</sup>/lít, $10^{3}$, 25 <sup>o</sup> C", "Dưới 3 x 10⁹/lít, 10³, 25 °C"),
        ("Trẻ $\\geq$ 6 tuổi, $\\leq 4~\\mu \\text{g}$, $30^{\\circ}C$", "Trẻ ≥ 6 tuổi, ≤ 4 µg, 30°C"),
        ("ADR < 1/1~000 và > 1/100, &lt; 5 &amp; 6", "ADR < 1/1 000 và > 1/100, < 5 & 6"),
        ("Uống\u{7} 5 mg", "Uống 5 mg"),
        ("> 12 tuổi: 2*3 viên, ~ 5 mg", "> 12 tuổi: 2*3 viên, ~ 5 mg"),
        ("2. Dạng *R-*và *S-* ở B<sub>12</sub>", "2. Dạng R-và S- ở B12"),
        ("Tiêm bắp*:* Chậm**.** Nguy cơ\\*.", "Tiêm bắp: Chậm. Nguy cơ*."),
    ] {
        assert_eq!(texts(&dosage(written)), [meant]);
    }
}

#[test]
fn emphasis_is_kept_as_ranges() {
    let block = dosage("Như trên. *Trẻ* *em:* 5 mg, **tối đa** 9 mg.").remove(0);
    let marked: Vec<_> = block.emphasis.iter().map(|range| &block.text[range.clone()]).collect();
    assert_eq!(marked, ["Trẻ em:", "tối đa"]);
}

#[test]
fn formulas_and_pictures_are_set_aside() {
    for formula in [
        "$$C = \\frac{140 - a}{72}$$",
        "$$\nC = \\frac{a}{72}\n$$",
        "Tính $\\sqrt{a}$ trước.",
        "![](hinh.png)",
        "<!-- image -->",
        "(140 - tuổi) x cân nặng\n\nC = --------\n\n72 x creatinin",
        "C = (140 - tuổi) x cân nặng\n\n72 x creatinin",
    ] {
        let kinds: Vec<_> =
            dosage(&format!("Tính:\n\n{formula}\n\nRồi uống.")).iter().map(|block| block.kind).collect();
        assert_eq!(kinds, [BlockKind::Paragraph, BlockKind::Figure, BlockKind::Paragraph], "{formula}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn any_jumble_of_markup_gives_sound_blocks(parts in prop::collection::vec(prop::sample::select(&[
        "\n", "\n\n", " ", "# ", "*", "**", "_", "$", "$$", "\\", "\\frac{", "^", "}", "|", "|--|--|", "<sup>", "</sup>", "<table>", "<tr><td>",
        "<!--", "-->", "<!-- page 7 -->", "102 ", "DTQGVN 2", " 103", "ALFAZOL", "Tên chung quốc tế", "Chỉ định", "Tên thương mại", "Mã ATC", ":", ". ",
        "ở đây", "(", ")", "![", "](", "- ", "&#0;", "= ", "PHỤ LỤC",
    ][..]), 0..60)) {
        let text = format!("---\npages: 100-110\n---\n# CÁC ZOL\n\n# Chỉ định\n\n{}", parts.concat());
        for block in read(&text).monographs.iter().flat_map(|monograph| &monograph.blocks) {
            prop_assert!(!block.text.is_empty() && !block.text.contains(char::is_control));
            prop_assert_eq!(block.places.last().map(|place| place.end), Some(block.text.len()));
            prop_assert!(block.places.iter().all(|place| place.pages.first <= place.pages.last));
            prop_assert!(block.emphasis.iter().all(|range| block.text.get(range.clone()).is_some()));
        }
    }
}

#[test]
fn a_degree_sign_that_became_a_letter_is_one_again() {
    assert_eq!(texts(&dosage("Giữ ở 2 - 8 o C, nhóm 2 o Cam.")), ["Giữ ở 2 - 8 °C, nhóm 2 o Cam."]);
    assert_eq!(texts(&dosage("Dưới 30<sup>\u{3bf}</sup>C.")), ["Dưới 30°C."]);
}
