use duocthu_core::formulary::source::BlockKind;

use super::{dosage, texts};

const HEAD: &str = "| Bệnh | Liều |\n|---|---|\n";

#[test]
fn a_clean_table_is_served_row_by_row() {
    let html = "<table><thead><tr><th>Bệnh</th><th>Liều</th></tr></thead>\n<tr><td>Ho</td><td>5 mg</td></tr>\n\
        <tr><td>Sốt cao</td><td>9 mg</td></tr></table>";
    let piped = format!("{HEAD}| Ho | 5 mg |\n| Sốt<br>cao | **9 mg** |");
    for table in [&piped, html, &format!("{HEAD}| Ho | 5 mg |\n\n{HEAD}| Sốt cao | 9 mg |")] {
        let blocks = dosage(table);
        assert_eq!(texts(&blocks), ["Ho: Liều: 5 mg", "Sốt cao: Liều: 9 mg"]);
        assert!(blocks.iter().all(|block| block.kind == BlockKind::Row));
    }
}

#[test]
fn a_row_that_opens_with_a_figure_keeps_its_header() {
    let blocks = dosage("| Clcr (ml/phút) | Liều | Cách |\n|--|--|--|\n| < 10 | 5 mg | 24 giờ |");
    assert_eq!(texts(&blocks), ["Clcr (ml/phút) < 10: Liều: 5 mg; Cách: 24 giờ"]);
}

#[test]
fn a_table_whose_cells_could_be_misplaced_is_quarantined_whole() {
    for table in [
        format!("{HEAD}| Ho | 5 mg |\n| Sốt | |"),
        format!("{HEAD}| Ho kéo | 5 mg |\n| dài | 8 giờ |"),
        format!("{HEAD}| Ho | 5 mg mỗi |\n| Sốt | 8 giờ |"),
        format!("{HEAD}| Ho<br>Sốt | 5 mg<br>9 mg |"),
        format!("{HEAD}| Ho | 5 mg | 9 mg |"),
        format!("{HEAD}| Ho | 5 mg |\n\n| Sốt | Như trên |\n|--|--|\n| Hen | 9 mg |"),
        "| Ho | 5 mg |\n|--|--|\n| Sốt | 9 mg |".to_owned(),
        "| Tuổi | Uống | Tiêm |\n|--|--|--|\n| Năm | Liều đầu | Liều sau |\n| 5 | 1 mg | 2 mg |".to_owned(),
        "<table><tr><td>Bệnh</td><td>Liều</td></tr><tr><td rowspan=\"2\">Ho</td><td>5 mg</td></tr></table>".to_owned(),
    ] {
        let blocks = dosage(&table);
        assert!(!blocks.is_empty() && blocks.iter().all(|block| block.kind == BlockKind::BrokenTable), "{table}");
    }
}

#[test]
fn the_words_around_an_html_table_and_its_caption_are_kept() {
    let blocks = dosage(
        "Uống như sau. <div><html><body><table><caption>Trẻ em:</caption><tr><td>Bệnh</td><td>Liều</td></tr>\
         <tr><td>Ho</td><td>5 mg</td></tr></table></body></html></div> Tối đa 9 mg.",
    );
    assert_eq!(texts(&blocks), ["Uống như sau.", "Trẻ em:", "Ho: Liều: 5 mg", "Tối đa 9 mg."]);
}
