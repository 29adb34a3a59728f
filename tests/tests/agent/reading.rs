use duocthu_core::Decimal;
use duocthu_core::patient::{Creatinine, Patient, Sex};
use duocthu_core::understand::{Frame, read, read_patient};
use duocthu_core::vocabulary::{Population, Route, Section};

use crate::DEMO;

fn frame(message: &str) -> Frame {
    read(&DEMO, message).unwrap().frame
}

fn patient(message: &str) -> Patient {
    frame(message).patient
}

fn number(digits: &str) -> Option<Decimal> {
    digits.parse().ok()
}

#[test]
fn weights_are_read_as_people_say_them() {
    for (said, kg) in [
        ("18kg", "18"),
        ("18 cân", "18"),
        ("3 ký rưỡi", "3.5"),
        ("3kg2", "3.2"),
        ("3kg250", "3.25"),
        ("3kg2 liều gentamicin", "3.2"),
        ("3 ký 2 liều gentamicin", "3.2"),
        ("16kg4t", "16"),
        ("3 cân 2 lạng", "3.2"),
        ("3200 g", "3.2"),
        ("2 yến", "20"),
        ("12,5 kg", "12.5"),
        ("mười bốn cân", "14"),
        ("hai mươi lăm ký", "25"),
        ("16 kg 4 tuổi", "16"),
        ("không phải 18 kg mà 28 kg", "28"),
    ] {
        assert_eq!(patient(&format!("bé nặng {said}")).weight_kg, number(kg), "{said}");
    }
}

#[test]
fn ages_are_read_in_every_unit() {
    for (said, months) in [
        ("bé 4t", "48"),
        ("bé 18 tháng", "18"),
        ("18 tháng", "18"),
        ("2 tuổi rưỡi", "30"),
        ("3 tuổi 2 tháng", "38"),
        ("15 ngày tuổi", "0.5"),
        ("nam 70, suy thận", "840"),
    ] {
        assert_eq!(patient(said).age_months, number(months), "{said}");
    }
}

#[test]
fn other_figures_are_no_age_or_weight() {
    for said in [
        "thai 20 tuần",
        "bầu 7 tháng",
        "paracetamol 500 mg",
        "dùng omeprazol 3 tháng nay",
        "trẻ dưới 2 tuổi",
        "trẻ dưới 7 kg",
        "tăng 3 kg sau khi dùng thuốc",
        "bé sốt 3 ngày",
        "nguoi lon toi da bn 1 ngay",
        "mẹ cho con bú, bé 3 tháng 6 kg",
    ] {
        let patient = patient(said);
        assert_eq!((patient.age_months, patient.weight_kg), (None, None), "{said}");
    }
}

#[test]
fn a_described_patient_has_kidneys_allergies_and_conditions() {
    let found = read_patient(&DEMO, "Nữ 68 tuổi, 1m55, creatinin 1,2 mg/dl, hen, dị ứng penicilin").unwrap();
    assert_eq!((found.sex, found.height_cm), (Some(Sex::Female), number("155")));
    assert_eq!(found.creatinine, number("1.2").map(Creatinine::MgPerDecilitre));
    assert_eq!((found.conditions, found.allergies), (vec!["hen".to_owned()], vec!["penicilin".to_owned()]));
    assert_eq!(patient("độ thanh thải creatinin 25 ml/phút").clearance, number("25"));
}

#[test]
fn a_denied_fact_is_not_the_patients() {
    let found = patient("BN không suy thận, không bị hen, không dị ứng amoxicilin, liều ibuprofen?");
    assert!(found.is_unknown(), "{found:?}");
}

#[test]
fn words_match_whole_without_accents() {
    let read = frame("than trong khi dung gentamicin cho be");
    assert_eq!((read.sections, read.topic.as_str()), (vec![Section::Precautions], ""));
    assert_eq!(Vec::from_iter(read.patient.named), [Population::Child]);
}

#[test]
fn an_effect_is_no_fact_about_the_patient() {
    assert!(patient("gentamicin có gây suy thận không").is_unknown());
}

#[test]
fn names_have_roles() {
    let read = frame("Dị ứng amoxicilin, ceftriaxon dùng được không? BN đang uống warfarin");
    assert_eq!(read.patient.allergies, ["amoxicilin"]);
    assert_eq!(read.drugs.iter().map(|drug| drug.id.as_str()).collect::<Vec<_>>(), ["ceftriaxon", "warfarin"]);
    assert_eq!((read.taken, read.routes), (vec!["warfarin".to_owned()], vec![]));
}

#[test]
fn a_route_that_is_ruled_out_gives_way() {
    assert_eq!(frame("không uống được, liều paracetamol truyền TM").routes, [Route::Intravenous]);
}

#[test]
fn words_about_the_patient_are_no_topic() {
    for said in
        ["liều ceftriaxon trẻ 5 tuổi nặng 18 kg, cao 110 cm", "liều gentamicin suy thận nặng", "dùng thuốc warfarin"]
    {
        assert_eq!(frame(said).topic, "", "{said}");
    }
}

#[test]
fn asking_in_which_case_follows_the_verb() {
    for (said, section) in [
        ("Không được dùng adrenalin trong trường hợp nào?", Section::Contraindications),
        ("khi nào thì không nên uống ibuprofen", Section::Contraindications),
        ("warfarin cần thận trọng với bệnh gì", Section::Precautions),
        ("adrenalin dùng trong trường hợp nào", Section::Indications),
    ] {
        assert_eq!(frame(said).sections, [section], "{said}");
    }
}

#[test]
fn an_infusions_time_is_no_dose() {
    assert!(!frame("Truyền tĩnh mạch paracetamol trong bao lâu?").asks_a_dose());
}

#[test]
fn a_kidney_figure_survives_the_words_around_it() {
    assert_eq!(patient("metformin eGFR 25 liều bao nhiêu").clearance, number("25"));
    assert_eq!(patient("creatinin 4,5 liều clarithromycin").creatinine, number("4.5").map(Creatinine::MgPerDecilitre));
    for said in ["creatinin hôm nay lên 320", "creatinin từ 180 lên 320"] {
        assert_eq!(patient(said).creatinine, number("320").map(Creatinine::MicromolPerLitre), "{said}");
    }
}

#[test]
fn a_history_outside_the_lexicon_is_kept() {
    assert_eq!(patient("tiền sử u tủy thượng thận, liều adrenalin").conditions, ["u tủy thượng thận"]);
    assert_eq!(patient("dị ứng penicilin, sulfa, dùng ibuprofen được không").allergies, ["penicilin", "sulfa"]);
}

#[test]
fn a_grade_of_cirrhosis_is_no_child() {
    assert_eq!(Vec::from_iter(patient("xơ gan child C").named), [Population::Hepatic]);
}

#[test]
fn a_high_inr_asks_for_the_overdose_section() {
    assert_eq!(frame("warfarin INR 7,5 xử trí").sections, [Section::Overdose]);
}

#[test]
fn a_strength_is_only_that_of_the_drug_that_it_stands_beside() {
    for (said, mg) in [
        ("người lớn đang uống warfarin 3mg, liều paracetamol", ""),
        ("đang uống amlodipin 5mg, liều ibuprofen 200mg", "200"),
        ("liều ibuprofen, BN đang dùng warfarin viên 2 mg", ""),
        ("đang dùng warfarin, viên 2 mg, liều ibuprofen", ""),
        ("dị ứng amoxicilin gói 250mg, liều paracetamol", ""),
        ("liều paracetamol 500mg và ibuprofen", ""),
        ("đang uống siro amoxicilin 250mg/5ml, liều paracetamol gói 150", "150"),
        ("nhà có gói 150 mg, liều paracetamol", "150"),
        ("đang uống paracetamol 500mg, tối đa mấy viên", "500"),
    ] {
        assert_eq!(frame(said).strength.map(|strength| strength.mg), number(mg), "{said}");
    }
}
