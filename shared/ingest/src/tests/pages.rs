use std::path::Path;

use duocthu_core::formulary::Pages;

use super::{dosage, read, texts};
use crate::markdown;

fn pages(blocks: &[duocthu_core::formulary::source::SourceBlock]) -> Vec<(u32, u32)> {
    blocks.iter().flat_map(|block| &block.places).map(|place| (place.pages.first, place.pages.last)).collect()
}

#[test]
fn a_running_head_in_mid_sentence_leaves_the_sentence_whole() {
    for head in [
        "102 **Alfamycin** DTQGVN 2",
        "102 Alfamycin và kali DTQGVN 2",
        "102 **Betazol** DTQGVN 2 **Alfamycin**",
        "102 Vitamin B12 DTQGVN 2",
        "102 **Alfamycin** DTQGVN 2 DTQGVN 2 **Betazol** 103",
        "DTQGVN 2 Alfamycin 103",
        "DTQGVN 2 **Acid beta** 103",
        "\n\n# **Alfamycin** DTQGVN 2 **Betazol** 103",
        "\n\n**102 Alfamycin** DTQGVN 2",
        "\n\nDTQGVN 2 **Betazol 103**",
    ] {
        let blocks = dosage(&format!("Uống 250 mg cách 12 {head}\n\ngiờ một lần."));
        assert_eq!(texts(&blocks), ["Uống 250 mg cách 12 giờ một lần."], "{head}");
        assert!(matches!(pages(&blocks)[..], [(100, _), (102 | 103, 110)]), "{head}");
    }
}

#[test]
fn a_number_of_the_sentence_is_not_taken_for_a_page() {
    assert_eq!(texts(&dosage("Uống 250 DTQGVN 2 **Alfamycin** 103\n\nmg.")), ["Uống 250 mg."]);
    assert_eq!(texts(&dosage("Uống 102 **Alfamycin** DTQGVN 2 125 mg.")), ["Uống 125 mg."]);
    assert_eq!(texts(&dosage("Uống 102 **Alfamycin** DTQGVN 2 Ngày 3 lần.")), ["Uống Ngày 3 lần."]);
    assert_eq!(
        texts(&dosage("Uống 250 Đơn vị 102 **Alfamycin** DTQGVN 2\n\nmỗi ngày.")),
        ["Uống 250 Đơn vị mỗi ngày."]
    );
}

#[test]
fn facing_heads_that_come_twice_give_each_page() {
    let pair = "\n\n102 **Alfamycin** DTQGVN 2 DTQGVN 2 **Alfamycin** 103\n\n";
    let blocks = dosage(&format!("Một.{pair}Hai.{pair}Ba.\n\n104 Alfamycin DTQGVN 2\n\nBốn."));
    assert_eq!(pages(&blocks), [(100, 101), (102, 102), (103, 103), (104, 110)]);
}

#[test]
fn facing_heads_that_come_once_leave_both_pages_possible() {
    let blocks = dosage("Một.\n\n102 **A** DTQGVN 2 DTQGVN 2 **A** 103\n\nHai.\n\n104 Alfamycin DTQGVN 2\n\nBa.");
    assert_eq!(pages(&blocks), [(100, 102), (102, 103), (104, 110)]);
}

#[test]
fn a_head_that_does_not_fit_is_ignored() {
    let blocks = dosage("Một.\n\n802 Alfamycin DTQGVN 2\n\nHai.\n\nDTQGVN 2 Alfamycin 103\n\nBa.");
    assert_eq!(pages(&blocks), [(100, 102), (100, 102), (103, 110)]);
}

#[test]
fn marks_give_exact_pages() {
    let blocks = dosage("Một.\n\n<!-- page 101 -->\n\nHai và <!-- Page: 102 --> ba.\n\n<!-- ghi chú -->Bốn.");
    assert_eq!(texts(&blocks), ["Một.", "Hai và ba.", "Bốn."]);
    assert_eq!(pages(&blocks), [(100, 100), (101, 101), (102, 102), (102, 102)]);
}

#[test]
fn heads_alone_give_pages() {
    let read = read("# ALFAMYCIN\n\n# Chỉ định\n\nHo.\n\n102 Alfamycin DTQGVN 2\n\nSốt.");
    assert_eq!(pages(&read.monographs[0].blocks), [(101, 101), (102, 102)]);
}

#[test]
fn a_file_name_gives_pages() {
    let named = |name: &str| markdown::read(Path::new(name), "Ho.").pieces[0].pages();
    assert_eq!(named("in/page_99_406 (1).md"), Some(Pages { first: 99, last: 406 }));
    assert_eq!(named("vitamin_b12.md"), None);
}
