//! Names at the book's full size, on real titles, brand lists and questions.
#![cfg(test)]

use std::fs;
use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;

use duocthu_core::formulary::{DrugRef, Formulary, Named, names};
use duocthu_core::text::{fold, slug, span_of, tokenize};
use duocthu_ingest::lists;

/// The synonyms that the questions use, each with its monograph's id. Model-labelled.
const SYNONYMS: [(&str, &str); 19] = [
    ("aspirin", "acid_acetylsalicylic"),
    ("d3", "vitamin_d_va_cac_thuoc_tuong_tu"),
    ("k", "phytomenadion"),
    ("hydrochlorothiazide", "hydroclorothiazid"),
    ("methimazole", "thiamazol"),
    ("nacl", "natri_clorid"),
    ("nuoc_muoi_sinh_ly", "natri_clorid"),
    ("oresol", "thuoc_uong_bu_nuoc_va_dien_giai"),
    ("oxy_gia", "hydrogen_peroxid"),
    ("penicillin_v", "phenoxymethylpenicilin"),
    ("ptu", "propylthiouracil"),
    ("vitamin_a", "retinol"),
    ("vitamin_b12", "cyanocobalamin"),
    ("vitamin_b6", "pyridoxin_hydroclorid"),
    ("vitamin_c", "acid_ascorbic"),
    ("vitamin_e", "alpha_tocopherol"),
    ("vitamin_k", "phytomenadion"),
    ("vac_xin_uon_van", "giai_doc_to_uon_van_hap_phu"),
    ("vac_xin_lao", "vac_xin_bcg"),
];

fn sample(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").expect("DUOCTHU_SAMPLES is set")).join(path)
}

static FULL: LazyLock<Formulary> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let made = Command::new("python3").arg(sample("tools/scale_book.py")).arg(folder.path()).output().unwrap();
    assert!(made.status.success(), "{made:?}");
    duocthu_ingest::from_paths(&[folder.path().to_owned()], &[sample("data/trade-names/brands.csv")], None).unwrap()
});

fn drugs_in(text: &str) -> Vec<(&str, DrugRef)> {
    let tokens = tokenize(text);
    let mentions = names::scan(&FULL, &tokens, &|_| false).unwrap().into_iter();
    let drugs = mentions.filter_map(|mention| match mention.named {
        Named::Drug(drug) => Some((&text[span_of(&tokens[mention.at])], drug)),
        Named::Unknown(_) | Named::Foreign => None,
    });
    drugs.collect()
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn every_title_gets_its_own_monograph_with_or_without_accents() {
    let table = fs::read_to_string(sample("data/names/monograph-titles.tsv")).unwrap();
    let titles: Vec<_> = table.lines().skip(1).filter_map(|row| row.split('\t').next()).collect();
    assert!(titles.len() > 600);
    let mut missed = Vec::new();
    for title in titles {
        for typed in [title.to_owned(), fold(title)] {
            let ids: Vec<_> =
                drugs_in(&format!("Chống chỉ định của {typed} là gì?")).into_iter().map(|hit| hit.1.id).collect();
            if ids != [slug(title)] {
                missed.push((typed, ids));
            }
        }
    }
    assert!(missed.is_empty(), "{missed:?}");
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn every_id_name_and_suggestion_resolves_to_its_drug() {
    for id in FULL.ids().unwrap() {
        let name = FULL.monograph(&id).unwrap().unwrap().name.clone();
        let suggested = FULL.complete(&id.chars().take(4).collect::<String>(), 50).unwrap();
        let suggested = suggested.into_iter().map(|one| (one.label, one.drug_id));
        for (text, id) in suggested.chain([(name, id.clone()), (id.clone(), id.clone())]) {
            let named = FULL.resolve(&text).unwrap();
            assert!(matches!(&named, Some(Named::Drug(drug)) if drug.id == id), "{text}: {named:?}");
        }
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn no_listed_brand_leads_to_another_drug() {
    let rows = lists::read_brands(&sample("data/trade-names/brands.csv")).unwrap();
    let (mut right, mut wrong) = (0, Vec::new());
    for row in &rows {
        if let Some(Named::Drug(generic)) = FULL.resolve(&row.ingredients.join(" + ")).unwrap()
            && let Some(Named::Drug(drug)) = FULL.resolve(&row.brand).unwrap()
        {
            right += usize::from(drug.id == generic.id);
            wrong.extend((drug.id != generic.id && drug.brand.is_some()).then_some((&row.brand, drug.id)));
        }
    }
    println!("{right} of {} brands lead to their generic", rows.len());
    assert!(wrong.is_empty(), "{wrong:?}");
    assert!(right * 100 >= rows.len() * 93, "{right} of {}", rows.len());
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn no_real_question_yields_a_drug_that_it_did_not_name() {
    let brands = fold(&fs::read_to_string(sample("data/trade-names/brands.csv")).unwrap());
    let (mut hits, mut strange) = (0, Vec::new());
    for file in ["vimq-drug.jsonl", "vihealthbert-faq-drug.jsonl"] {
        for line in fs::read_to_string(sample("data/questions").join(file)).unwrap().lines() {
            let question: serde_json::Value = serde_json::from_str(line).unwrap();
            let text = question["text"].as_str().unwrap();
            for text in [text, &fold(text)] {
                for (typed, drug) in drugs_in(text) {
                    let typed = slug(typed);
                    let opening = &typed[..typed.len().min(6)];
                    let is_named = match drug.brand {
                        Some(_) => brands.contains(&format!("\n{}", opening.split('_').next().unwrap())),
                        None => drug.id.contains(opening) || SYNONYMS.contains(&(&typed, &drug.id)),
                    };
                    hits += 1;
                    strange.extend((!is_named).then_some((typed, drug.id)));
                }
            }
        }
    }
    println!("{hits} hits");
    assert!(hits > 300 && strange.is_empty(), "{hits} hits: {strange:?}");
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn the_three_kinds_of_list_load_as_they_are() {
    assert!(lists::read_brands(&sample("data/trade-names/brands.csv")).unwrap().len() > 7400);
    assert!(lists::read_brands(&sample("data/registry/dav_otc_drugs.csv")).unwrap().len() > 4900);
    let official = lists::read_interactions(&sample("data/interactions/Data_TuongTacThuoc.csv")).unwrap();
    assert_eq!(official.rows.len(), 633);
}
