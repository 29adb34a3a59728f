//! Sentences about sums: doses, body surface and clearance.

use rust_decimal::Decimal;

use crate::clinical::calculate::{Part, Sum, rounded};
use crate::clinical::kidney::MICROMOL_IN_MG;
use crate::clinical::rule::{Amount, Kind, Over, Rule, Schedule, Stage};
use crate::patient::{Creatinine, Patient};
use crate::quantity::{Body, DAY, HOUR, Span, Unit, WEEK};
use crate::text::show_number;
use crate::understand::{Strength, StrengthBasis};
use crate::vocabulary::Population;

pub const DOSE_TITLE: &str = "Tính cho người bệnh này";
pub const UNSURE_MAXIMUM: &str =
    "Không tính liều này: sách không ghi rõ mức tối đa là cho mỗi lần hay cho cả ngày, mà kết quả tùy vào điều đó.";
pub const WITHIN_ADULT_DOSE: &str = "Sách dặn không vượt liều người lớn; con số trên chưa được đối chiếu với liều đó.";
pub const NOT_ADJUSTED: &str =
    "Đây là liều khi thận bình thường, CHƯA chỉnh theo chức năng thận của người bệnh: xem phần suy thận.";
pub const ABOVE_ANOTHER_MAXIMUM: &str = "Lưu ý: kết quả trên vượt một mức tối đa khác trong chuyên luận";
pub const ABOVE_ADULT_MAXIMUM: &str = "Lưu ý: kết quả trên vượt liều sách ghi cho người lớn";
pub const CUT_TO_THE_ADULTS: &str = "Kết quả đã được giới hạn theo liều của người lớn";
pub const CUT_TO_THIS_AGE: &str = "Kết quả đã được giới hạn theo mức tối đa cho lứa tuổi này";
pub const QUOTED_ABOVE: &str = "Xem đoạn đã trích ở trên.";
pub const ALSO_ABOVE: &str = "Kết quả này cũng vượt mức đã lưu ý ở trên.";
pub const NOT_COMPUTED: &str =
    "Có liều theo cân nặng ở trên không đọc được chắc chắn, nên chỉ trích dẫn mà không tính.";
pub const BY_GESTATION: &str = "Sách chia liều trẻ sơ sinh theo tuổi thai: hãy chọn đúng dòng theo tuổi thai của trẻ.";
pub const BY_IDEAL_WEIGHT: &str =
    "Các phép tính trên dùng cân nặng đã nhập. Chuyên luận có hướng dẫn tính liều theo cân nặng lý tưởng.";
pub const BY_DIALYSIS: &str = "Chuyên luận có hướng dẫn riêng cho người lọc máu; hãy theo hướng dẫn đó.";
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

pub fn ask_for(missing: &[Input]) -> String {
    format!("Để tính liều, xin cho biết thêm {} của người bệnh.", listed(missing))
}

pub fn would_need(missing: &[Input]) -> String {
    format!("Cho biết {} của người bệnh để tính ra liều cụ thể.", listed(missing))
}

pub fn cited(text: &str, rule: usize, maximum: Option<usize>) -> String {
    format!("{text} [{rule}]{}", maximum.map(|index| format!("[{index}]")).unwrap_or_default())
}

fn period(minutes: u32) -> String {
    let units = [(30 * DAY, Unit::Month), (WEEK, Unit::Week), (DAY, Unit::Day), (HOUR, Unit::Hour)];
    let (size, unit) = units.into_iter().find(|(size, _)| minutes.is_multiple_of(*size)).unwrap_or((1, Unit::Minute));
    if minutes == size { unit.symbol().to_owned() } else { format!("{} {}", minutes / size, unit.symbol()) }
}

fn slash(over: Over) -> String {
    match over {
        Over::Dose => "/lần".to_owned(),
        Over::Period(minutes) => format!("/{}", period(minutes)),
        Over::Course => String::new(),
    }
}

pub fn unit_over(unit: Unit, over: Over) -> String {
    format!("{}{}", unit.symbol(), slash(over))
}

/// A rate of infusion keeps its time in its unit, since a calculation's `per` has no word for it.
pub fn unit_of_rate(unit: Unit, over: Over) -> String {
    match over {
        Over::Period(minutes) if minutes < DAY => unit_over(unit, over),
        _ => unit.symbol().to_owned(),
    }
}

/// "16 kg × 15 mg/kg/ngày", or a fixed amount alone.
pub fn rate(amount: &Amount, size: Option<Decimal>) -> String {
    let (value, unit) = (amount.value, amount.unit.symbol());
    let Some((body, size)) = amount.body.zip(size) else { return format!("{value} {unit}{}", slash(amount.over)) };
    let body = if body == Body::Kilogram { "kg" } else { "m²" };
    let over = if amount.over == Over::Dose { String::new() } else { slash(amount.over) };
    format!("{} {body} × {value} {unit}/{body}{over}", show_number(size))
}

fn result(exact: Span, unit: Unit, over: Over) -> String {
    let shown = rounded(exact, false);
    format!("{} {shown} {}", if shown == exact { "=" } else { "≈" }, unit_over(unit, over))
}

pub fn product(rule: &Rule, size: Option<Decimal>, value: Span) -> String {
    // No "/lần" is put in the book's mouth.
    let amount = &Amount { over: if rule.bare { Over::Course } else { rule.amount.over }, ..rule.amount };
    let rate = rate(amount, size);
    if size.is_some() { format!("{rate} {}", result(value, amount.unit, amount.over)) } else { rate }
}

pub fn added_up(single: Span, unit: Unit, count: Span, total: Span) -> String {
    format!("{single} {} × {count} lần {}", unit.symbol(), result(total, unit, Over::DAY))
}

pub fn divided(total: Span, unit: Unit, count: u32, single: Span) -> String {
    match count {
        1 => format!("{total} {}", unit_over(unit, Over::Dose)),
        _ => format!("{total} {} ÷ {count} {}", unit.symbol(), result(single, unit, Over::Dose)),
    }
}

pub fn shared_among(doses: Decimal) -> String {
    if doses == Decimal::ONE { String::new() } else { format!(" ÷ {} lần", show_number(doses)) }
}

pub fn taken_times(doses: Decimal) -> String {
    if doses == Decimal::ONE { String::new() } else { format!("{} lần", times(doses)) }
}

pub fn times(factor: Decimal) -> String {
    format!(" × {}", show_number(factor))
}

pub fn cut_to(cap: &Amount, size: Option<Decimal>, how: &str, value: Span, unit: Unit, over: Over) -> String {
    format!("; giới hạn bởi mức tối đa {}{how}, còn {value} {}", rate(cap, size), unit_over(unit, over))
}

pub fn most(cap: &Amount, size: Option<Decimal>, value: Span, unit: Unit) -> String {
    let top = Amount { value: Span::of(cap.value.high), ..*cap };
    let is_plain = size.is_none() && cap.unit == unit;
    let result = if is_plain { String::new() } else { format!(" = {value} {}", unit_over(unit, cap.over)) };
    format!("Tối đa: {}{result}", rate(&top, size))
}

fn how_often(schedule: Schedule) -> String {
    match schedule {
        Schedule::Unstated => String::new(),
        Schedule::Once => ", một liều duy nhất".to_owned(),
        Schedule::Times(count, None) => format!(", chia {count} lần"),
        Schedule::Times(count, Some(DAY)) => format!(", {count} lần/ngày"),
        Schedule::Times(count, Some(minutes)) => format!(", mỗi {} {count} lần", period(minutes)),
        Schedule::Every(value, unit) if value == Span::of(1) => format!(", mỗi {} 1 lần", unit.symbol()),
        // "Cách 2 ngày" could be read as two days off.
        Schedule::Every(value, unit @ (Unit::Day | Unit::Week)) => format!(", mỗi {value} {} 1 lần", unit.symbol()),
        Schedule::Every(value, unit) => format!(", cách {value} {}", unit.symbol()),
    }
}

fn part_name(part: Part, over: Over) -> String {
    match (part, over) {
        (Part::Most, _) => "tối đa".to_owned(),
        (_, Over::Dose) => "mỗi lần".to_owned(),
        (_, Over::DAY) => "cả ngày".to_owned(),
        (_, Over::Period(minutes)) => format!("mỗi {}", period(minutes)),
        (_, Over::Course) => "tổng liều".to_owned(),
    }
}

fn capital(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

pub fn line(rule: &Rule, part: Part, over: Over, schedule: Schedule, working: &str) -> String {
    let stage = match (rule.stage, rule.kind) {
        (_, Kind::UpTo) => "có thể tới, ",
        (Some(Stage::Initial), _) => "ban đầu, ",
        (Some(Stage::Then), _) => "sau đó, ",
        (Some(Stage::Maintenance), _) => "duy trì, ",
        (Some(Stage::Raised), _) => "khi tăng liều, ",
        (None, _) => "",
    };
    let name = match rule.bare && part != Part::Most {
        true => format!("liều {}", stage.trim_end_matches(", ")).trim_end().to_owned(),
        false => format!("{stage}{}", part_name(part, over)),
    };
    capital(&format!("{name}: {working}{}", how_often(schedule)))
}

fn measure(strength: Strength) -> (String, Unit) {
    match strength.per {
        StrengthBasis::Millilitres(ml) => (format!("{} ml", show_number(ml)), Unit::Millilitre),
        StrengthBasis::Piece => ("viên hoặc gói".to_owned(), Unit::Tablet),
    }
}

pub fn absurd_count(strength: Strength) -> String {
    let (mg, (per, _)) = (show_number(strength.mg), measure(strength));
    format!(
        "Không quy đổi theo hàm lượng {mg} mg/{per}, vì kết quả lớn bất thường. Hãy xem đó có đúng là hàm lượng của thuốc này không."
    )
}

pub fn measured(dose: &Sum, mg: Span, strength: Strength, value: Span, exact: bool, awkward: bool) -> String {
    let (per, unit) = measure(strength);
    let (sign, strength, unit) = (if exact { "=" } else { "≈" }, show_number(strength.mg), unit_over(unit, dose.over));
    let aside =
        if awkward { " (không tròn nửa viên: nên chọn hàm lượng hoặc dạng thuốc khác)" } else { "" };
    format!("Quy đổi: {mg} mg ÷ ({strength} mg/{per}) {sign} {value} {unit}{}{aside}", how_often(dose.schedule))
}

pub fn mosteller(height: Decimal, weight: Decimal, surface: Decimal) -> String {
    let [height, weight, surface] = [height, weight, surface].map(show_number);
    format!("Diện tích da (Mosteller): √({height} cm × {weight} kg ÷ 3 600) ≈ {surface} m².")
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
