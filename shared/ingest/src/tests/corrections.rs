use duocthu_core::formulary::{Book, Formulary, Passage};
use duocthu_core::vocabulary::Section;

use crate::corrections::Corrections;

const TEXT: &str = "<!-- page 7 -->\n# ALFAMYCIN (Beta)\n\n# Liều lượng và cách dùng\n\nUống 10 25 mg/lần. *Trẻ em:* Uống 25 mg.\n\n\
    | Bệnh | Liều |\n|--|--|\n| Ho | |\n\n# Tên thương mại\n\nAlfax; Alfolin.";

fn corrected(file: &str) -> Result<Book, String> {
    let mut book = crate::book_from_markdown(TEXT).unwrap();
    Corrections::parse(file)?.apply(&mut book).map(|()| book)
}

fn open(file: &str) -> Formulary {
    crate::open(&corrected(file).unwrap()).unwrap()
}

fn passage(file: &str, words: &str) -> Passage {
    let monograph = open(file).monograph("alfamycin_beta").unwrap().unwrap();
    monograph.passages.iter().find(|passage| passage.text.contains(words)).map(|passage| (**passage).clone()).unwrap()
}

#[test]
fn a_mended_sentence_is_served_and_says_so() {
    assert!(!passage("", "10 25").is_servable());
    let file = "[[mend]]\ndrug = 'Beta'\nfind = '10 25 mg'\nreplace = '10 - 25 mg'";
    let mended = passage(file, "10 - 25 mg/lần");
    assert!(mended.is_servable() && mended.mended);
    let block = corrected(file).unwrap().monographs.remove(0).blocks.remove(0);
    assert_eq!(&block.text[block.emphasis[0].clone()], "Trẻ em:");
    assert_eq!(block.places[0].end, block.text.len());
}

#[test]
fn a_released_sentence_is_served_as_it_is() {
    let released = passage("[[release]]\ndrug = 'alfamycin'\nfind = '10 25'", "10 25");
    assert!(released.is_servable() && !released.mended);
}

#[test]
fn a_rewritten_table_is_served_row_by_row() {
    let file =
        "[[rewrite]]\ndrug = 'alfamycin'\nfind = 'Bệnh | Liều'\nreplace = '''\nHo: 5 mg\nSốt trên 1 000 giờ: 9 mg\n'''";
    let row = passage(file, "9 mg");
    assert!(row.is_servable() && row.mended && !row.text.contains("5 mg"));
}

#[test]
fn mending_words_of_a_broken_table_does_not_release_it() {
    assert!(!passage("[[mend]]\ndrug = 'alfamycin'\nfind = '| Ho'\nreplace = '| Hen'", "Hen").is_servable());
}

#[test]
fn names_and_notices_reach_the_pack() {
    let file = "[[drop_brand]]\nname = 'Alfax'\n[[alias]]\nname = 'Afm'\ndrug = 'alfamycin'\n\
        [[notice]]\ndrug = 'alfamycin'\nsection = 'Liều lượng và cách dùng'\ndate = 2025-03-01\ntext = 'Theo phác đồ mới.'";
    let formulary = open(file);
    assert_eq!(formulary.notices("alfamycin_beta", Section::Dosage).unwrap()[0].date, "2025-03-01");
    let book = formulary.book().unwrap();
    assert_eq!((book.dropped_brands[0].as_str(), book.aliases[0].name.as_str()), ("Alfax", "Afm"));
}

#[test]
fn an_entry_that_does_not_fit_names_its_fault() {
    for (file, fault) in [
        ("[[mend]]\ndrug = 'gamma'\nfind = 'x'\nreplace = 'y'", "names no one monograph"),
        ("[[mend]]\ndrug = 'beta'\nfind = '5 mg'\nreplace = '6 mg'", "is not in beta"),
        ("[[mend]]\ndrug = 'beta'\nfind = '25 mg'\nreplace = '6 mg'", "2 times"),
        ("[[mend]]\ndrug = 'beta'\nfind = '10 25'", "`replace` is missing"),
        ("[[mend]]\ndrug = 'beta'\nfind = '10 25'\nreplace = ' 10  25'", "mends nothing"),
        ("[[release]]\ndrug = 'beta'\nfind = '10 25'\nchecked_by = '…'", "not filled in"),
        ("[[rewrite]]\ndrug = 'beta'\nfind = '10 25'\nreplace = 'x'", "use [[mend]]"),
        ("[[release]]\ndrug = 'beta'\nfind = 'Bệnh | Liều'", "with [[rewrite]]"),
        ("[[rewrite]]\ndrug = 'beta'\nfind = 'Bệnh | Liều'\nreplace = 'Ho: INR 2 3'", "\"2 3\" looks like"),
        ("[[drop_brand]]\nname = 'Alfaz'", "is no brand"),
        ("[[notice]]\ndrug = 'beta'\nsection = 'Giá'\ndate = 2025-03-01\ntext = 'x'", "is no section"),
        ("[[mends]]\ndrug = 'beta'", "line 1"),
    ] {
        let error = corrected(file).unwrap_err();
        assert!(error.contains(fault), "{error}");
    }
}

#[test]
fn a_mend_cannot_take_a_monograph_past_the_limits() {
    let file = format!("[[mend]]\ndrug = 'beta'\nfind = '10 25'\nreplace = '{}'", "a".repeat(40_000));
    assert!(corrected(&file).unwrap_err().contains("past the limit"));
}
