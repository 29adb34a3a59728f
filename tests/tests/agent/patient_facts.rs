//! No fact about the patient is dropped, or taken for another.

use duocthu_core::reply::Reason;

use super::*;

#[test]
fn of_two_creatinines_the_later_counts_and_both_are_shown() {
    for (told, latest, earlier) in [
        ("creatinin 90 lên 250", "250 µmol/l", "90 µmol/l"),
        ("creatinin từ 320 xuống 180", "180 µmol/l", "320 µmol/l"),
        ("creatinin hôm nay 250, tuần trước creatinin 90", "250 µmol/l", "90 µmol/l"),
        ("creatinin hôm qua 110 hôm nay 240", "240 µmol/l", "110 µmol/l"),
        ("creatinin 250 (nền 90)", "250 µmol/l", "90 µmol/l"),
        ("creatinin 2,5 hôm nay, 1,1 tuần trước", "2,5 mg/dl", "1,1 mg/dl"),
    ] {
        let reply = talk(&[&format!("nam 70 tuổi 60kg {told}, dùng metformin được không")]);
        assert_eq!(reply.context.creatinine.as_deref(), Some(latest), "{told}");
        assert!(text(&reply).contains(&format!("trước đó là {earlier}")), "{told}");
    }
    let undated = "nam 70 tuổi 60kg creatinin 90 và 250 liều metformin";
    assert_eq!(talk(&[undated]).reason, Reason::NeedsMoreInfo);
    assert_eq!(talk(&[undated, "90"]).context.creatinine.as_deref(), Some("90 µmol/l"));
}

#[test]
fn dialysis_and_low_counts_are_the_patients() {
    assert!(talk(&["bn CTNT liều amoxicilin"]).context.dialysis);
    for (told, conditions) in [
        ("bn CAPD", &["thẩm phân màng bụng"][..]),
        ("tiểu cầu 40 G/L", &["giảm tiểu cầu"]),
        ("bn bạch cầu 2,1, TC 45000", &["giảm bạch cầu", "giảm tiểu cầu"]),
        ("Hb 7 g/dl, PLT 250", &["thiếu máu"]),
        ("bn TC 5,2 mmol/l, BC 12000", &[]),
    ] {
        assert_eq!(talk(&[&format!("{told}, dùng ibuprofen được không")]).context.conditions, conditions, "{told}");
    }
}

#[test]
fn an_allergy_is_read_however_it_is_written() {
    for (told, allergies) in [
        ("dị ứng PNC", &["penicilin"][..]),
        ("DƯ penicilin", &["penicilin"]),
        ("bn dị ứng kháng sinh", &["kháng sinh"]),
        ("allergic to penicillin", &["penicillin"]),
        ("penicillin allergy", &["penicillin"]),
        ("bn từng nổi mề đay khi uống Augmentin", &["Augmentin"]),
        ("trước đây uống Augmentin bị nổi mề đay", &["Augmentin"]),
        ("bn chưa từng nổi mề đay khi uống Augmentin", &[]),
        ("tiền sử mày đay", &[]),
        ("bn dư cân", &[]),
    ] {
        assert_eq!(talk(&[&format!("{told}, dùng amoxicilin được không")]).context.allergies, allergies, "{told}");
    }
}

#[test]
fn what_the_patient_takes_is_checked_until_it_is_stopped_or_the_patient_changes() {
    let (told, asked) = ("bn đang uống warfarin", "liều ibuprofen người lớn");
    for turns in
        [&[told, asked][..], &[told, "ibuprofen thì sao"], &["bn rung nhĩ uống warfarin", "70 tuổi, liều ibuprofen"]]
    {
        let reply = talk(turns);
        assert!(reply.pairs.len() == 1 && text(&reply).contains("thuốc đang dùng (Warfarin)"), "{turns:?}");
    }
    assert_eq!(talk(&["đang uống thuốc chống đông, liều ibuprofen người lớn"]).pairs.len(), 1);
    let leave = talk(&[told, "bn dùng paracetamol được không"]);
    assert!(leave.pairs.len() == 1 && cites(&leave, "chong_chi_dinh"));
    assert!(text(&talk(&[told, "bn có thai dùng paracetamol được không"])).contains("Warfarin: "));
    assert!(talk(&[told, "đã ngừng warfarin", asked]).pairs.is_empty());
    assert!(talk(&[told, "bệnh nhân khác, liều ibuprofen người lớn"]).pairs.is_empty());
    assert_eq!(talk(&[told, asked, "còn chống chỉ định?"]).drugs, ["ibuprofen"]);
}

#[test]
fn a_birth_weight_and_a_parents_figures_are_not_the_childs() {
    for (told, months, kg) in [
        ("bé 6 tháng, lúc sinh 3,2kg", Some(6.0), None),
        ("bé 6 tháng cân nặng lúc sinh 3kg nay 8kg", Some(6.0), Some(8.0)),
        ("trẻ sơ sinh nặng 3kg", None, Some(3.0)),
        ("bé 14kg, mẹ 28 tuổi", None, Some(14.0)),
        ("bé 2 tuổi 12kg, mẹ 30 tuổi 55kg", Some(24.0), Some(12.0)),
    ] {
        let context = talk(&[&format!("{told}, liều paracetamol")]).context;
        assert_eq!((context.age_months, context.weight_kg), (months, kg), "{told}");
    }
    assert_eq!(talk(&["mẹ 30 tuổi có con 2 tuổi, liều paracetamol cho mẹ"]).reason, Reason::NeedsMoreInfo);
}

#[test]
fn a_year_of_birth_gives_an_age() {
    let reply = talk(&["bn nam NS 1950, liều paracetamol"]);
    assert!(reply.context.age_months.unwrap() >= 900.0 && text(&reply).contains("năm sinh 1950"));
    assert_eq!(talk(&["truyền NS 2000 ml, liều paracetamol"]).context.age_months, None);
}

#[test]
fn a_patient_with_a_disease_and_a_drug_meet_in_either_order() {
    let patient = "bé 4 tuổi 16kg viêm tai giữa";
    assert!(text(&talk(&[patient, "liều amoxicilin"])).contains("“viêm tai giữa”"));
    assert_eq!(talk(&["amoxicilin", patient]).drugs, ["amoxicilin"]);
}

#[test]
fn a_chart_code_is_no_drug_and_a_slip_in_a_pair_is_asked_about() {
    assert_eq!(talk(&["sản phụ PARA 1001 dùng ibuprofen được không"]).drugs, ["ibuprofen"]);
    assert!(talk(&["bn HCTH dùng ibuprofen được không"]).unknown_drugs.is_empty());
    let slip = "warfarn dùng chung ibuprofen được không";
    assert_eq!(talk(&[slip]).reason, Reason::DidYouMean);
    assert_eq!(talk(&[slip, "đúng"]).drugs, ["ibuprofen", "warfarin"]);
}
