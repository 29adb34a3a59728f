use std::sync::LazyLock;

use proptest::test_runner::{Config as ProptestConfig, RngSeed};

use super::*;
use crate::formulary::source::{BlockKind, SourceBlock, SourceMonograph};
use crate::formulary::{Alias, Book, BrandRow, Formulary, pack};
use crate::text::tokenize;
use crate::vocabulary::Section;

fn monograph(title: &str, blocks: &[(Section, Option<&str>, &str)]) -> SourceMonograph {
    let block = |&(section, member, text): &(Section, Option<&str>, &str)| SourceBlock {
        section,
        member: member.map(str::to_owned),
        kind: BlockKind::Paragraph,
        text: text.to_owned(),
        emphasis: Vec::new(),
        places: Vec::new(),
        correction: None,
    };
    SourceMonograph { title: title.to_owned(), blocks: blocks.iter().map(block).collect() }
}

fn book() -> Book {
    let titles = "AMOXICILIN|AMPICILIN VÀ SULBACTAM|MORPHIN SULFAT|ACID FOLIC|KALI CLORID|KALI IODID|KẼM OXYD|GLUCOSE|\
        TRETINOIN (THUỐC BÔI)|TRETINOIN (thuốc uống)|DEXTRAN 40|DEXTRAN 70|VẮC XIN SỞI|VẮC XIN SỞI - QUAI BỊ - RUBELLA|\
        LOSARTAN|COTRIMOXAZOL|THIAMIN|SẮT (II) SULFAT|CLORPHENIRAMIN|CEFALEXIN";
    let mut monographs: Vec<_> = titles.split('|').map(|title| monograph(title, &[])).collect();
    monographs.extend([
        monograph("PARACETAMOL (Acetaminophen)", &[(Section::Brands, None, "Zentol 500; Bé nóng; Thanh; Twinol.")]),
        monograph("PREDNISOLON", &[(Section::Brands, None, "Prednison; Prednisolan; Losartan; Solvex.")]),
        monograph(
            "METFORMIN",
            &[
                (Section::Brands, None, "Glucophage XR; Makerco Metformin."),
                (Section::Interactions, None, "Tránh zubrotid. Theo dõi Listeria."),
            ],
        ),
        monograph(
            "CÁC CHẤT ỨC CHẾ HMG-CoA REDUCTASE (Các statin)",
            &[(Section::Brands, Some("simvastatin"), "Zocor."), (Section::Brands, Some("lovastatin"), "Lowsta.")],
        ),
    ]);
    let brands = [
        ("Zocor", "hmg-coa reductase inhibitors"),
        ("Twinol", "glibenclamide"),
        ("Amlor", "amlodipine"),
        ("Augmentin", "amoxicillin and potassium clavulanate"),
        ("Unasyn", "Sulbactam natri|Ampicillin"),
        ("Zentol 500 Flu", "Paracetamol|Phenylephrin HCl"),
        ("Morfex. NATRI CLORID", "morphine sulfate"),
        ("do đó cần dùng tiếp", "morphine"),
    ];
    let row = |(brand, ingredients): (&str, &str)| BrandRow {
        brand: brand.to_owned(),
        ingredients: ingredients.split('|').map(str::to_owned).collect(),
        strengths: Vec::new(),
    };
    Book { monographs, brands: brands.map(row).into(), ..Book::default() }
}

fn open(book: &Book) -> Formulary {
    Formulary::from_bytes(pack::build(book, &|| ()).unwrap().bytes).unwrap()
}

#[test]
fn a_brand_that_hundreds_of_drugs_claim_is_reported_and_stays_ambiguous() {
    let generic = |n: u8| format!("zor{}{}vin", char::from(b'a' + n / 26), char::from(b'a' + n % 26));
    let row = |n| BrandRow { brand: "Alfax".to_owned(), ingredients: vec![generic(n)], strengths: Vec::new() };
    let built = pack::build(&Book { brands: (0..250).map(row).collect(), ..book() }, &|| ()).unwrap();
    assert!(built.report.brands.skipped.contains(&"Alfax".to_owned()));
    assert!(shown(&Formulary::from_bytes(built.bytes).unwrap(), "Alfax").starts_with("?Alfax="));
}

/// `Drug`, `Drug<brand>`, `?typed`, `?typed~slips`, `?typed=rivals`, `?typed:generic`, `?typed[ingredients]` or `*`.
fn shown(formulary: &Formulary, text: &str) -> String {
    let show = |mention: Mention| match mention.named {
        Named::Drug(drug) => drug.name + &drug.brand.map(|brand| format!("<{brand}>")).unwrap_or_default(),
        Named::Foreign => "*".to_owned(),
        Named::Unknown(drug) => match (drug.candidates.join("|"), drug.generic, drug.ingredients.join("|")) {
            (names, ..) if !names.is_empty() => {
                format!("?{}{}{names}", drug.typed, if drug.ambiguous { '=' } else { '~' })
            }
            (_, Some(generic), _) => format!("?{}:{generic}", drug.typed),
            (.., parts) if !parts.is_empty() => format!("?{}[{parts}]", drug.typed),
            _ => format!("?{}", drug.typed),
        },
    };
    scan(formulary, &tokenize(text), &|_| false).unwrap().into_iter().map(show).collect::<Vec<_>>().join("; ")
}

fn check(cases: &[(&str, &str)]) {
    let formulary = open(&book());
    let found = cases.iter().map(|(text, expected)| (text, shown(&formulary, text), expected));
    let wrong: Vec<_> = found.filter(|(_, found, expected)| found != *expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn regular_spellings_salts_and_synonyms_match_exactly() {
    check(&[
        ("liều AMOXICILLINE 500mg", "Amoxicilin"),
        ("cephalexin, chlorpheniramine maleate", "Cefalexin; Clorpheniramin"),
        ("morphine và metformin HCl", "Morphin sulfat; Metformin"),
        ("folic acid, potassium chloride, zinc oxide", "Acid folic; Kali clorid; Kẽm oxyd"),
        ("vitamin B1 250mg, vắc-xin phòng bệnh sởi", "Thiamin; Vắc xin sởi"),
        ("amoxicilin H. pylori, losartan C1 viên", "Amoxicilin; Losartan"),
        ("vitamin C, b1 và D không", "?vitamin C; Thiamin; ?vitamin D"),
        ("acetaminophen", "Paracetamol (Acetaminophen)"),
        ("ferrous sulphate, kem oxyd", "Sắt (II) sulfat; Kẽm oxyd"),
        ("vitamin B1 2 viên, vitamin B12", "Thiamin; ?vitamin B12"),
        ("vaccine sởi, quai bị, rubella hay vac xin soi", "Vắc xin sởi - quai bị - rubella; Vắc xin sởi"),
    ]);
}

#[test]
fn a_name_of_several_monographs_is_ambiguous_until_the_turn_settles_it() {
    check(&[
        ("liều tretinoin", "?tretinoin=Tretinoin (thuốc bôi)|Tretinoin (thuốc uống)"),
        ("tretinoin boi the nao", "Tretinoin (thuốc bôi)"),
        ("tretinoin trị trứng cá", "Tretinoin (thuốc bôi)"),
        ("dextran 70", "Dextran 70"),
        ("dextran 1", "?dextran 1=Dextran 40|Dextran 70"),
        ("uống kali", "?kali=Kali clorid|Kali iodid"),
        ("thuốc uống", ""),
    ]);
}

#[test]
fn brands_lead_to_their_generic_or_say_why_not() {
    check(&[
        ("glucophage 850", "Metformin<Glucophage>"),
        ("Zocor", "Simvastatin<Zocor>"),
        ("morfex", "Morphin sulfat<Morfex>"),
        ("Amlor", "?Amlor:amlodipine"),
        ("Twinol", "?Twinol=Paracetamol (Acetaminophen)|glibenclamid"),
        ("losartan", "Losartan"),
        ("Makerco", "*"),
    ]);
}

#[test]
fn a_combination_is_never_its_first_ingredient() {
    check(&[
        ("Augmentin", "?Augmentin[amoxicilin|acid clavulanic]"),
        ("amoxicilin/clavulanat", "?amoxicilin/clavulanat[amoxicilin|acid clavulanic]"),
        ("Unasyn", "Ampicilin và sulbactam<Unasyn>"),
        ("trimethoprim + sulfamethoxazole, co-trimoxazol", "Cotrimoxazol; Cotrimoxazol"),
        ("losartan/amlodipin", "?losartan/amlodipin[Losartan|amlodipin]"),
        ("tương tác losartan/metformin", "Losartan; Metformin"),
        ("Zentol codein", "?Zentol codein[Paracetamol (Acetaminophen)|codein]"),
        ("Zentol 500 flu", "?Zentol 500 flu[Paracetamol (Acetaminophen)|phenylephrin]"),
        ("Zentol 500mg Extra", "?Zentol 500mg Extra~Zentol"),
        ("vắc xin sởi - thủy đậu", "?vắc xin sởi - thủy đậu"),
        ("losartan H", "?losartan H~Losartan"),
        ("Zentol Stada cho bé", "Paracetamol (Acetaminophen)<Zentol>"),
    ]);
}

#[test]
fn near_misses_and_other_drugs_are_never_swapped() {
    check(&[
        ("metfomin", "?metfomin~Metformin"),
        ("mteformin", "?mteformin~Metformin"),
        ("glucophge", "?glucophge~Glucophage"),
        ("kali clorit", "?kali clorit~Kali clorid"),
        ("amox", "?amox~Amoxicilin"),
        ("prednison", "?prednison"),
        ("prednisolan", "?prednisolan~Prednisolon"),
        ("methyl prednisolon", "?methyl prednisolon"),
        ("zorvatinib, zubrotid, men vi sinh", "?zorvatinib; ?zubrotid; ?men vi sinh"),
        ("vắc xin phế cầu có đau không", "?vắc xin phế cầu"),
        ("Tiffy", "*"),
    ]);
}

#[test]
fn everyday_words_and_findings_are_no_drugs() {
    check(&[
        ("bé nóng quá, uong thanh nhom nao, bôi kem", ""),
        ("uống thuốc bác sĩ kê, phi dai tam that, than hoat dong kem, đồng thời", ""),
        ("BN COPD, eGFR 30, creatinin cao, nhiễm Listeria", ""),
        ("hạ kali máu, glucose máu cao, thiếu vitamin B12, tăng acid uric", ""),
    ]);
}

#[test]
fn each_drug_resolves_from_its_id_and_its_name() {
    let formulary = open(&book());
    for id in formulary.ids().unwrap() {
        for text in [&id, &formulary.monograph(&id).unwrap().unwrap().name] {
            let named = formulary.resolve(text).unwrap();
            assert!(matches!(&named, Some(Named::Drug(drug)) if drug.id == id), "{text}: {named:?}");
        }
    }
    assert_eq!(formulary.resolve("liều metformin").unwrap(), None);
    let Some(Named::Drug(drug)) = formulary.resolve("cotrimoxazol").unwrap() else { panic!() };
    assert_eq!(formulary.ingredients_of(&drug).unwrap(), ["Sulfamethoxazol", "trimethoprim"]);
}

#[test]
fn the_operator_adds_aliases_and_drops_brands() {
    let alias = |drug: &str| vec![Alias { name: "Panadol".to_owned(), drug: drug.to_owned() }];
    let changed = Book { aliases: alias("paracetamol"), dropped_brands: vec!["SOLVEX".to_owned()], ..book() };
    assert_eq!(shown(&open(&changed), "panadol, Solvex"), "Paracetamol (Acetaminophen); *");
    let error = pack::build(&Book { aliases: alias("zorvatinib"), ..book() }, &|| ()).unwrap_err();
    assert!(error.to_string().contains("`Panadol` is for `zorvatinib`"));
}

#[test]
fn an_alias_cannot_take_the_name_of_another_drug() {
    let build = |name: &str, dropped: &str| {
        let aliases = vec![Alias { name: name.to_owned(), drug: "paracetamol".to_owned() }];
        pack::build(&Book { aliases, dropped_brands: vec![dropped.to_owned()], ..book() }, &|| ())
    };
    for name in ["Losartan", "losartan kali", "Morphine", "Simvastatin", "Warfarin", "Amlodipin", "Solvex", "Amlor"] {
        let error = build(name, "Lowsta").expect_err(name).to_string();
        assert!(error.contains(&format!("`{name}` already names")), "{error}");
    }
    for name in ["Acetaminophen", "Twinol", "Solvex"] {
        assert!(build(name, "Solvex").is_ok(), "{name}");
    }
}

#[test]
fn the_report_lists_clashes_and_rows_that_are_no_brand() {
    let report = pack::build(&book(), &|| ()).unwrap().report.brands;
    assert_eq!(report.clashing.iter().map(|clash| &clash.brand).collect::<Vec<_>>(), ["Twinol"]);
    assert_eq!(report.skipped, ["Bé nóng", "Losartan", "Prednison", "Thanh", "do đó cần dùng tiếp"]);
}

#[test]
fn suggestions_put_generics_first_and_allow_one_typo() {
    let formulary = open(&book());
    let labels =
        |typed, most| formulary.complete(typed, most).unwrap().into_iter().map(|one| one.label).collect::<Vec<_>>();
    assert_eq!(labels("GLUCO", 8), ["Glucose", "Glucophage", "Glucophage XR"]);
    assert_eq!(labels("gluco", 1), ["Glucose"]);
    assert_eq!(labels("kem o", 8), ["Kẽm oxyd"]);
    assert_eq!(labels("foli", 8), ["Acid folic"]);
    for typo in ["metfom", "mtefor", "mettfor", "netfor"] {
        assert_eq!(labels(typo, 8), ["Metformin"], "{typo}");
    }
    assert!(labels(" ", 8).is_empty() && labels("mxtfxr", 8).is_empty());
}

#[test]
fn the_nearest_name_is_the_one_that_comparing_all_finds() {
    let formulary = open(&book());
    let keys = formulary.name_keys().unwrap();
    for key in keys.iter().step_by(7) {
        for typed in [format!("x{}", &key[1..]), format!("{key}ab"), key[1..].replacen('a', "", 1)] {
            let best = keys.iter().min_by_key(|other| strsim::levenshtein(&typed, other));
            assert_eq!(formulary.nearest_name(&typed, 2).unwrap().map(|near| near.key), best.copied(), "{typed}");
        }
    }
}

#[test]
fn a_stem_or_a_salt_makes_a_foreign_word_a_drug() {
    let formulary = open(&book());
    for name in ["norelgestromin", "peginterferon alfa-2a", "zorbuxyl valerat"] {
        let mentions = scan(&formulary, &tokenize(name), &|_| false).unwrap();
        assert!(matches!(mentions[0].named, Named::Unknown(_)) && !mentions[0].ordinary, "{name}");
    }
}

#[test]
fn titles_are_shown_in_sentence_case() {
    for name in ["Vắc xin BCG", "Amphotericin B", "Than y học", "Epinephrin (Adrenalin)", "Timolol (thuốc nhỏ mắt)"]
    {
        assert_eq!(display_name(&name.to_uppercase()), name);
    }
}

proptest::proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn mentions_are_in_order_and_never_overlap(
        text in "((co|vitamin|B|12|vắc xin|sởi|kali|acid|losartan|Zentol|codein|extra|mg|và|\\PC{1,5})[ /(),+.\n-]{0,2}){0,14}"
    ) {
        static FORMULARY: LazyLock<Formulary> = LazyLock::new(|| open(&book()));
        let tokens = tokenize(&text);
        let mut end = 0;
        for mention in scan(&FORMULARY, &tokens, &|_| false).unwrap() {
            assert!(end <= mention.at.start && mention.at.start < mention.at.end && mention.at.end <= tokens.len());
            end = mention.at.end;
        }
        FORMULARY.resolve(&text).unwrap();
        FORMULARY.complete(&text, 8).unwrap();
    }
}
