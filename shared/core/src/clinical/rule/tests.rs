use std::sync::Arc;

use super::*;
use crate::formulary::passages::derive;
use crate::formulary::source::{BlockKind, Place, SourceBlock, SourceMonograph};
use crate::formulary::{Drug, DrugRef, Pages, Quarantine};

/// A made-up drug whose dosing section has one paragraph for each line of `dosing`.
pub(crate) fn drug(dosing: &str) -> Drug {
    let block = |text: &str| SourceBlock {
        section: Section::Dosage,
        member: None,
        kind: BlockKind::Paragraph,
        text: text.to_owned(),
        emphasis: Vec::new(),
        places: vec![Place { end: text.len(), pages: Pages { first: 1, last: 1 }, origin: None }],
        correction: None,
    };
    let monograph = derive(&SourceMonograph { title: "ZETAMYCIN".into(), blocks: dosing.lines().map(block).collect() });
    let named = DrugRef { id: monograph.id.clone(), name: "Zetamycin".into(), member: None, brand: None };
    Drug { named, monograph: Arc::new(monograph) }
}

fn doubts(dosing: &str) -> Vec<Option<Doubt>> {
    drug(dosing).passages().flat_map(|passage| &passage.rules).map(|rule| rule.doubt).collect()
}

fn held_back(dosing: &str) -> Vec<Quarantine> {
    drug(dosing).passages().filter_map(|passage| passage.quarantine).collect()
}

#[test]
fn an_amount_that_is_no_dose_of_this_drug_is_in_doubt() {
    for (dosing, doubt) in [
        ("Khi dùng liều 40 mg/kg phải truyền chậm.", Doubt::Mention),
        ("Liều trên 40 mg/kg cần theo dõi.", Doubt::Mention),
        ("Mỗi tuần tăng thêm 2 mg/kg/ngày.", Doubt::Step),
        ("Phối hợp với betacilin 20 mg/kg/ngày.", Doubt::OtherDrug),
        ("Dùng kèm betacilin, 20 mg/kg/ngày.", Doubt::OtherDrug),
        ("Uống 20 mg/kg betacilin.", Doubt::OtherDrug),
        ("Uống 20 mg/kg/đợt.", Doubt::Basis),
        ("Uống 20 mg/kg. Chia làm 3 lần.", Doubt::Basis),
    ] {
        assert_eq!(doubts(dosing), [Some(doubt)], "{dosing}");
    }
}

#[test]
fn its_own_name_a_salt_or_a_germ_raises_no_doubt() {
    for dosing in ["Uống zetamicin natri 20 mg/kg/ngày.", "Nhiễm Giardia lamblia uống 20 mg/kg/ngày."] {
        assert_eq!(doubts(dosing), [None], "{dosing}");
    }
}

#[test]
fn a_bare_amount_beside_a_daily_one_is_never_taken_for_one_dose() {
    assert_eq!(doubts("Uống 20 mg/kg khi nhẹ hoặc 40 mg/kg khi nặng, chia 3 lần mỗi ngày.")[0], Some(Doubt::Basis));
    assert_eq!(doubts("Khởi đầu 1 mg/kg, tăng dần tới 3 mg/kg/ngày.")[0], Some(Doubt::Basis));
    let drug = drug("Uống 30 mg/kg/ngày, chia 3 lần. Có thể tăng tới 60 mg/kg.");
    let overs: Vec<_> = drug.passages().flat_map(|passage| &passage.rules).map(|rule| rule.amount.over).collect();
    assert_eq!(overs, [Over::DAY; 2]);
}

#[test]
fn a_rule_whose_maximum_is_damaged_is_in_doubt() {
    assert_eq!(doubts("Trẻ em: Uống 10 mg/kg/ngày. Tối đa 200 400 mg/ngày."), [Some(Doubt::DamagedMaximum)]);
}

#[test]
fn each_kind_of_damage_is_quarantined() {
    let bands = "Trẻ 1 - 2 tuổi: 5 mg/kg/lần.\nTrẻ 2 - 6 tuổi: 75 mg/kg/lần.\nTrẻ 6 - 12 tuổi: 10 mg/kg/lần.";
    for (dosing, why) in [
        ("Uống 20 40 mg mỗi sáng.", Quarantine::LostDash),
        ("Uống 100 250 mg mỗi sáng.", Quarantine::LostDash),
        ("Uống 20 mg, cách 6 8 giờ.", Quarantine::LostDash),
        ("Uống 5 mg 10 mg mỗi sáng.", Quarantine::LostDash),
        ("Uống 025 mg mỗi sáng.", Quarantine::LostSign),
        ("Uống 0, 5 mg mỗi sáng.", Quarantine::LostSign),
        ("Uống 25 - 5 mg mỗi sáng.", Quarantine::LostSign),
        ("Tiêm 50 \u{fffd}g mỗi sáng.", Quarantine::LostSign),
        ("Clcr 15 ml/phút: Uống 5 mg/ngày.", Quarantine::LostSign),
        ("Trẻ < 30 kg: 5 mg/ngày.\nTrẻ 30 kg: 10 mg/ngày.", Quarantine::LostSign),
        ("Giữ chỉ số ở đích 25 (khoảng 2 - 3).", Quarantine::LostSign),
        ("Trẻ em: Uống 150 mg/kg/lần, tối đa 60 mg/kg/ngày.", Quarantine::OutOfLine),
        (bands, Quarantine::OutOfLine),
        ("Người lớn: Tối đa 40 mg/ngày.\nTrẻ 6 - 12 tuổi: 20 mg/kg/ngày.", Quarantine::AboveAdultMaximum),
    ] {
        assert_eq!(held_back(dosing), [why], "{dosing}");
    }
}

#[test]
fn sound_numbers_are_left_alone() {
    for dosing in [
        "Tiêm 12 500 đơn vị, rồi 1 500 đơn vị mỗi giờ.",
        "Đái tháo đường typ 2 20 mg mỗi sáng; tuần thứ 3 40 mg.",
        "Uống 02 viên 250 mg, hoặc 1 1/2 viên, cùng vitamin B12 100 microgam.",
        "Uống 500 mg - 1 g, giảm từ 20 đến 10 mg.",
        "Clcr 30 ml/phút trở xuống: 5 mg/ngày.\nClcr > 30 - 50 ml/phút: 10 mg/ngày.",
        "Người lớn: 1 g/ngày.\nTrẻ 12 - 18 tuổi: 150 mg/kg/ngày (tối đa 1 g/ngày).",
    ] {
        assert_eq!(held_back(dosing), [], "{dosing}");
    }
}
