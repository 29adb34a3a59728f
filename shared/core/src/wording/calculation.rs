//! Sentences about sums: doses, body surface, clearance, and a prescribed dose against its limit.

use rust_decimal::Decimal;

use crate::clinical::kidney::MICROMOL_IN_MG;
use crate::patient::{Creatinine, Patient};
use crate::text::show_number;
use crate::vocabulary::Population;

pub const CLEARANCE_TITLE: &str = "Độ thanh thải creatinin (Cockcroft-Gault)";
pub const CLEARANCE_UNIT: &str = "ml/phút";

/// A fact that a sum needs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Input {
    Age,
    Weight,
    Height,
    Sex,
}

fn listed(inputs: &[Input]) -> String {
    let name = |input: &Input| match input {
        Input::Age => "tuổi",
        Input::Weight => "cân nặng (kg)",
        Input::Height => "chiều cao (cm)",
        Input::Sex => "giới tính",
    };
    inputs.iter().map(name).collect::<Vec<_>>().join(", ")
}

pub fn cockcroft_gault(
    years: Decimal,
    weight: Decimal,
    creatinine: Creatinine,
    factor: Option<Decimal>,
    value: Decimal,
) -> String {
    let creatinine = match creatinine {
        Creatinine::MgPerDecilitre(mg) => format!("{} mg/dl", show_number(mg)),
        Creatinine::MicromolPerLitre(mol) => format!("{} µmol/l ÷ {}", show_number(mol), show_number(MICROMOL_IN_MG)),
    };
    let factor = factor.map(|factor| format!(" × {} (nữ)", show_number(factor))).unwrap_or_default();
    let [years, weight, value] = [years, weight, value].map(show_number);
    format!("(140 − {years} tuổi) × {weight} kg{factor} ÷ (72 × {creatinine}) = {value} {CLEARANCE_UNIT}")
}

pub fn clearance(working: &str) -> String {
    format!("{working}. Ước tính theo cân nặng thực, khi creatinin ổn định.")
}

pub fn no_clearance(patient: &Patient, missing: &[Input]) -> String {
    let why = if patient.is(Population::Child) {
        "công thức Cockcroft-Gault chỉ dùng cho người lớn. Hãy cho biết Clcr hoặc eGFR của trẻ".to_owned()
    } else if patient.dialysis {
        "công thức Cockcroft-Gault không dùng được cho người đang lọc máu".to_owned()
    } else if missing.is_empty() {
        "số liệu nằm ngoài khoảng hợp lý. Hãy kiểm tra lại trị số và đơn vị (µmol/l hay mg/dl)".to_owned()
    } else {
        format!("còn thiếu {}", listed(missing))
    };
    format!("Chưa tính độ thanh thải từ creatinin: {why}.")
}
