//! Measured signs that the book speaks of in words: a QTc of 520 is its "QT kéo dài".

use rust_decimal::Decimal;

use super::Measure;
use super::figure::Figure;
use crate::patient::RAISED_LIVER_ENZYMES;

const KEYS: [&str; 6] = ["qt", "potassium", "sodium", "pulse", "transaminase", "bilirubin"];
/// The longest first.
const UNITS: [&[&str]; 14] = [
    &["mmol", "/", "l"],
    &["meq", "/", "l"],
    &["µmol", "/", "l"],
    &["umol", "/", "l"],
    &["mg", "/", "dl"],
    &["u", "/", "l"],
    &["ui", "/", "l"],
    &["iu", "/", "l"],
    &["lan", "/", "phut"],
    &["l", "/", "p"],
    &["l", "/", "ph"],
    &["ms"],
    &["msec"],
    &["bpm"],
];

impl Figure<'_> {
    /// With the start of the sign's name.
    pub(super) fn sign(&self) -> Option<(usize, (Measure, usize))> {
        let (start, key) = KEYS.into_iter().find_map(|key| Some((self.led_by(key)?, key)))?;
        let rest = &self.tokens[self.end..];
        let opens = |unit: &&[&str]| unit.len() <= rest.len() && unit.iter().zip(rest).all(|(word, it)| it.is(word));
        let unit = UNITS.into_iter().find(opens);
        // "Vitamin K 5", "tĩnh mạch 50", "diclofenac natri 100".
        let is_another_word = start.checked_sub(1).is_some_and(|before| {
            self.tokens[before].is_any(&["vitamin", "tinh", "dong", "truyen", "pha", "uong", "vien"])
        });
        if self.is_range || is_another_word || (unit.is_none() && !self.is_bare() && !self.is_dated()) {
            return None;
        }
        let tenths = self.value * Decimal::TEN;
        let within = |low: u32, high: u32| tenths >= low.into() && tenths < high.into();
        let is_in_mg = unit.is_some_and(|unit| unit[0] == "mg");
        let (condition, holds) = match key {
            "qt" if within(2_500, 9_000) => ("kéo dài khoảng qt", within(4_500, 9_000)),
            "potassium" if within(10, 43) => ("giảm kali", within(10, 35)),
            "potassium" if within(43, 100) => ("tăng kali", within(51, 100)),
            "sodium" if within(1_010, 1_460) => ("hạ natri", within(1_010, 1_350)),
            "pulse" if within(200, 600) => ("nhịp tim chậm", true),
            "transaminase" if within(1_200, 200_000) => (RAISED_LIVER_ENZYMES, true),
            "bilirubin" if within(if is_in_mg { 20 } else { 340 }, 10_000) => ("tăng bilirubin", true),
            _ => return None,
        };
        // "QTc dưới 500" is a limit, and no result.
        let is_a_limit = match condition {
            "giảm kali" | "hạ natri" | "nhịp tim chậm" => self.led_by("above").is_some(),
            _ => self.led_by("below").is_some(),
        };
        let is_open = !holds && self.led_by("above").or(self.led_by("below")).is_some();
        (!is_a_limit && !is_open)
            .then(|| (start, (Measure::Count(condition, holds), self.end + unit.map_or(0, <[_]>::len))))
    }
}
