use super::container::HEADER;
use super::*;
use crate::formulary::{Book, Formulary, Named, names};
use crate::text::tokenize;
use crate::vocabulary::Section;

/// Written by the first release, from sentences made up for it. Never build it again: every release must open it.
const VERSION_1: &[u8] = include_bytes!("../../../fixtures/version-1.pack");

fn book() -> Book {
    Formulary::from_bytes(VERSION_1.to_vec()).unwrap().book().unwrap()
}

fn bytes(book: &Book) -> Vec<u8> {
    build(book, &|| ()).unwrap().bytes
}

fn read_everything(bytes: Vec<u8>) -> Result<(), PackError> {
    let formulary = Formulary::from_bytes(bytes)?;
    formulary.book()?;
    for id in formulary.ids()? {
        formulary.monograph(&id)?;
        if let Some(Named::Drug(drug)) = formulary.resolve(&id)? {
            formulary.names_of(&drug)?;
        }
    }
    names::scan(&formulary, &tokenize("zorvatinob"), &|_| false)?;
    formulary.complete("zo", 8)?;
    formulary.indications(&crate::formulary::search::Query::new("sốt"))?.try_for_each(|row| row.map(drop))?;
    formulary.official_list()?;
    formulary.notices("zorvatinib", Section::Dosage).map(drop)
}

#[test]
fn a_version_1_pack_opens_and_is_derived_again() {
    let formulary = Formulary::from_bytes(VERSION_1.to_vec()).unwrap();
    assert!(formulary.was_rebuilt());
    assert_eq!(formulary.source().edition, "Bản thử");
    assert_eq!(formulary.ids().unwrap(), ["quelomycin", "zorvatinib"]);
    let Some(Named::Drug(drug)) = formulary.resolve("Zorvex").unwrap() else { panic!("the brand is lost") };
    let drug = formulary.drug(&drug).unwrap();
    let dose = drug.section(Section::Dosage).next().unwrap();
    assert!(dose.text.contains("20 mg") && dose.pages.unwrap().first == 7);
    assert_eq!(formulary.official_list().unwrap().unwrap().rows[0].b, "Quelomycin");
}

#[test]
fn the_same_book_gives_the_same_bytes_which_open_as_they_are() {
    let built = bytes(&book());
    assert_eq!(built, bytes(&book()));
    let formulary = Formulary::from_bytes(built).unwrap();
    assert!(!formulary.was_rebuilt());
    assert_eq!(formulary.book().unwrap(), book());
}

#[test]
fn another_book_has_another_hash() {
    let hash = |book| Formulary::from_bytes(bytes(&book)).unwrap().source().pack;
    assert_ne!(hash(book()), hash(Book { brands: Vec::new(), ..book() }));
}

#[test]
fn a_cut_foreign_or_newer_pack_is_named_as_that() {
    let whole = bytes(&book());
    for length in [9, HEADER, whole.len() / 2, whole.len() - 1] {
        assert!(matches!(read_everything(whole[..length].to_vec()), Err(PackError::Cut { .. })), "{length}");
    }
    for foreign in [&b""[..], b"%PDF-1.7"] {
        assert!(matches!(read_everything(foreign.to_vec()), Err(PackError::Foreign)));
    }
    let mut newer = whole;
    newer[8] = 2;
    assert!(matches!(read_everything(newer), Err(PackError::Newer { found: 2, known: 1 })));
}

#[test]
fn a_changed_byte_anywhere_is_an_error() {
    let whole = bytes(&book());
    read_everything(whole.clone()).unwrap();
    for at in (12..400).step_by(3).chain((400..whole.len()).step_by(499)) {
        let mut damaged = whole.clone();
        damaged[at] ^= 0x10;
        assert!(matches!(read_everything(damaged), Err(PackError::Damaged(_))), "byte {at}");
    }
}

#[test]
fn opening_reads_no_monograph() {
    let mut pack = bytes(&book());
    *pack.last_mut().unwrap() ^= 1;
    let formulary = Formulary::from_bytes(pack).unwrap();
    assert!(formulary.monograph("zorvatinib").is_ok() && formulary.monograph("quelomycin").is_err());
}

#[test]
fn an_empty_book_or_a_repeated_title_is_refused() {
    assert!(matches!(build(&Book::default(), &|| ()), Err(BuildError::Empty)));
    let mut twice = book();
    twice.monographs.push(twice.monographs[0].clone());
    assert!(matches!(build(&twice, &|| ()), Err(BuildError::SameId(id)) if id == "zorvatinib"));
}
