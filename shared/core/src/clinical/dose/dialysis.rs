//! Keeps the rules for haemodialysis from a patient whose dialysis is peritoneal.

use crate::formulary::Passage;
use crate::patient::Patient;
use crate::text::fold;

const BY_BLOOD: [&str; 5] = ["tham phan mau", "tham tach mau", "loc mau", "chay than", "than nhan tao"];
const BY_PERITONEUM: [&str; 2] = ["mang bung", "phuc mac"];

/// A ban still warns, and a band of clearance still holds.
pub fn is_for_another_dialysis(passage: &Passage, patient: &Patient) -> bool {
    let scope = &passage.scope;
    if !scope.dialysis || scope.ban || scope.clearance.is_some() || !patient.is_on_peritoneal_dialysis() {
        return false;
    }
    let words = fold(&format!("{} {}", passage.label_path(), passage.text));
    BY_BLOOD.iter().any(|name| words.contains(name)) && !BY_PERITONEUM.iter().any(|name| words.contains(name))
}
