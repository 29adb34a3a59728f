//! Sentences of a prescription review, and the names of facts about a patient.

use rust_decimal::Decimal;

use crate::clinical::calculate::Prescribed;
use crate::formulary::Passage;
use crate::patient::{DAYS_IN_MONTH, Patient};
use crate::reply::{FindingKind, ItemStatus, ReviewItem};
use crate::text::show_number;
use crate::vocabulary::{Population, Section};

pub const TITLE: &str = "Rà soát đơn thuốc";
pub const TOTALS: &str = "Liều đọc được từ đơn";
pub const NO_DRUGS: &str = "Không nhận ra thuốc nào. Hãy ghi mỗi thuốc một dòng, gồm tên, hàm lượng và cách dùng.";
pub const LIMITS: &str = "Kết quả chỉ dựa trên các chuyên luận đã nạp và không thay cho việc duyệt đơn của dược sĩ.";
pub const ALLERGY: &str = "dị ứng";
pub const GAPS: &str = "Chưa xét đến";
pub const IMPLAUSIBLE: &str =
    "Các số đo của người bệnh không hợp lý hoặc không khớp với tuổi. Hãy kiểm tra lại trước khi tin kết quả về liều.";
pub const DOSE_IN_DOUBT: &str = "Cần xem lại liều";
pub const FAR_ABOVE: &str = "Vượt xa liều trong sách";
pub const CONDITIONAL_BAN: &str = "Chống chỉ định có điều kiện";
pub const IF_IT_APPLIES: &str =
    " Sách chống chỉ định trong trường hợp dưới đây; hãy xem có đúng với người bệnh và dạng thuốc này không.";

pub fn kind(kind: FindingKind) -> &'static str {
    match kind {
        FindingKind::Allergy => "Dị ứng",
        FindingKind::Contraindication => "Chống chỉ định",
        FindingKind::AboveMaximum => "Vượt liều tối đa",
        FindingKind::WrongFrequency => "Sai nhịp dùng",
        FindingKind::DuplicateIngredient => "Trùng hoạt chất",
        FindingKind::DuplicateClass => "Trùng nhóm thuốc",
        FindingKind::Pregnancy => "Mang thai",
        FindingKind::Breastfeeding => "Cho con bú",
        FindingKind::Renal => "Chức năng thận",
        FindingKind::Precaution => "Thận trọng",
        FindingKind::DoseNotChecked => "Chưa kiểm tra được liều",
    }
}

/// A description of the patient as a line of a prescription's header.
pub fn as_patient(text: &str) -> String {
    format!("Tiền sử: {text}")
}

pub fn item(line: &str, item: &ReviewItem) -> String {
    match item.status {
        ItemStatus::Recognised => format!("{line} → {}", item.names.join(" + ")),
        ItemStatus::Unknown => format!("{line} → không có chuyên luận trong dữ liệu đã nạp"),
    }
}

pub fn about(drug: &str, text: &str) -> String {
    if text.starts_with(drug) { text.to_owned() } else { format!("{drug}: {text}") }
}

pub fn quoted(passage: &Passage, words: &str) -> String {
    let labels = if passage.labels.is_empty() { String::new() } else { format!(" ({})", passage.label_path()) };
    format!("Mục {}{labels}: “{words}”", passage.section.title())
}

fn listed(lines: &[&str]) -> String {
    lines.iter().map(|line| format!("“{line}”")).collect::<Vec<_>>().join("; ")
}

pub fn duplicate(drug: &str, lines: &[&str]) -> String {
    format!("{drug} có trong {} dòng: {}.", lines.len(), listed(lines))
}

pub fn may_duplicate(line: &str, drug: &str) -> String {
    format!("“{line}” có thể cũng chứa {drug}, đã có trong đơn. Hãy xem thành phần trên nhãn.")
}

pub fn may_be_allergic(typed: &str, drug: &str, allergy: &str) -> String {
    format!("{typed}: chưa xác định được thuốc. Nếu đây là {drug}, lưu ý người bệnh {allergy}.")
}

pub fn no_monograph(drug: &str, candidates: &[String]) -> String {
    let hint =
        if candidates.is_empty() { String::new() } else { format!(" Có phải {}?", candidates.join(" hoặc ")) };
    format!("{drug}: không có chuyên luận, nên liều, chống chỉ định và thận trọng chưa được kiểm tra.{hint}")
}

pub fn no_amount(drug: &str, line: &str) -> String {
    format!(
        "{drug}: không tính được lượng dùng từ “{line}”. Cần hàm lượng, lượng mỗi lần, và cân nặng nếu liều tính theo kg."
    )
}

pub fn no_own_strength(drug: &str, line: &str) -> String {
    format!("{drug}: “{line}” là thuốc phối hợp. Hãy ghi hàm lượng của từng thành phần, theo thứ tự, để kiểm tra liều.")
}

pub fn no_schedule(drug: &str, line: &str) -> String {
    format!("{drug}: “{line}” không ghi số lần dùng, nên chưa kiểm tra được liều cả ngày.")
}

pub fn mixed_units(drug: &str) -> String {
    format!("{drug}: các dòng dùng đơn vị khác nhau nên không cộng được liều.")
}

pub fn no_section(drug: &str, section: Section) -> String {
    format!("{drug}: chuyên luận đã nạp không có mục {}. Điều đó không có nghĩa là an toàn.", section.title())
}

pub fn total(drug: &str, prescribed: &Prescribed, working: &str) -> String {
    let unit = prescribed.unit.symbol();
    let working = if working.contains(['+', '×']) { format!("{working} = ") } else { String::new() };
    let single = prescribed.single.map(|dose| format!("{} {unit}/lần", show_number(dose)));
    let daily = prescribed.daily.map(|dose| format!("{working}{} {unit}/ngày", show_number(dose)));
    let days = prescribed.days_a_week.filter(|days| *days < 7.into()).map(|days| format!("{days} ngày mỗi tuần"));
    format!("{drug}: {}.", [single, daily, days].into_iter().flatten().collect::<Vec<_>>().join(", "))
}

pub fn unread(lines: &[&str]) -> String {
    format!("Không đọc như một thuốc, nên chưa kiểm tra: {}.", listed(lines))
}

pub fn unused(words: &[&str]) -> String {
    format!(
        "Chưa tính đến, hoặc mới tính một phần, những thông tin này về người bệnh; hãy tự đối chiếu: {}.",
        listed(words)
    )
}

pub fn unchecked_allergies(allergies: &[&str]) -> String {
    format!(
        "Chưa kiểm tra được {}, vì không xác định được hoạt chất hay nhóm thuốc. Nếu là thuốc, hãy ghi tên hoạt chất.",
        listed(allergies)
    )
}

pub fn unchecked_for_allergy(drugs: &[&str]) -> String {
    format!("Chưa biết thành phần hoặc nhóm của {}, nên chưa loại trừ được dị ứng với thuốc này.", listed(drugs))
}

pub fn sought_as_typed(conditions: &[&str]) -> String {
    format!("Chỉ tìm đúng từng chữ trong chuyên luận, nên có thể bỏ sót: {}.", listed(conditions))
}

pub fn no_age(as_a_child: bool) -> &'static str {
    match as_a_child {
        true => "Chưa biết tuổi; theo cân nặng, người bệnh được xét như trẻ em. Hãy ghi tuổi.",
        false => "Chưa biết tuổi, nên liều được xét như của người lớn và chưa xét các cảnh báo theo tuổi.",
    }
}

pub fn assumed_mg(lines: &[&str]) -> String {
    format!("Hàm lượng không ghi đơn vị, được hiểu là mg: {}.", listed(lines))
}

pub fn stopped(names: &[&str]) -> String {
    format!("Đơn dặn ngừng hoặc tránh, nên không tính vào các thuốc đang dùng: {}.", listed(names))
}

pub fn allergy(typed: &str, class: Option<&str>) -> String {
    match class.filter(|class| !class.eq_ignore_ascii_case(typed)) {
        Some(class) => format!("dị ứng {typed} (cùng nhóm: {class})"),
        None => format!("dị ứng {typed}"),
    }
}

fn age(months: Decimal) -> String {
    match months {
        _ if months < Decimal::ONE => {
            format!("{} ngày tuổi", show_number((months * Decimal::from(DAYS_IN_MONTH)).round()))
        }
        _ if months < 24.into() => format!("{} tháng tuổi", show_number(months.round_dp(1))),
        _ => format!("{} tuổi", show_number((months / Decimal::from(12)).round_dp(1))),
    }
}

pub fn age_and_weight(patient: &Patient) -> String {
    let group = patient.named.iter().find(|group| group.is_age_group()).map(|group| group.title().to_owned());
    let weight = patient.weight_kg.map(|kg| format!("{} kg", show_number(kg)));
    [patient.age_months.map(age).or(group), weight].into_iter().flatten().collect::<Vec<_>>().join(", ")
}

pub fn kidneys(patient: &Patient) -> String {
    match patient.clearance {
        _ if patient.is_on_peritoneal_dialysis() => crate::patient::PERITONEAL_DIALYSIS.to_owned(),
        _ if patient.dialysis => "đang lọc máu".to_owned(),
        Some(clearance) => format!("Clcr {} ml/phút", show_number(clearance.round_dp(1))),
        None if patient.creatinine.is_some() && !patient.is(Population::Renal) => "creatinin huyết cao".to_owned(),
        None => Population::Renal.title().to_owned(),
    }
}

pub fn pregnancy(patient: &Patient) -> String {
    patient
        .pregnancy_weeks
        .map_or(Population::Pregnant.title().to_owned(), |weeks| format!("thai {} tuần", show_number(weeks)))
}

/// The facts that a review went by.
pub fn patient(patient: &Patient) -> String {
    let is = |population: Population| patient.is(population).then(|| population.title().to_owned());
    let has_kidneys = patient.clearance.is_some() || patient.dialysis || patient.is(Population::Renal);
    let facts = [
        patient.sex.map(|sex| sex.title().to_owned()),
        Some(age_and_weight(patient)).filter(|words| !words.is_empty()),
        (has_kidneys && !patient.is_on_peritoneal_dialysis()).then(|| kidneys(patient)),
        is(Population::Hepatic),
        super::turn::weeks(patient).or(is(Population::Pregnant)),
        is(Population::Breastfeeding),
    ];
    let allergies = patient.allergies.iter().map(|typed| allergy(typed, None));
    let facts: Vec<_> = facts.into_iter().flatten().chain(allergies).chain(patient.conditions.clone()).collect();
    match facts.is_empty() {
        true => {
            "Không đọc được thông tin nào về người bệnh, nên chưa xét tuổi, dị ứng, bệnh kèm theo, thai kỳ và thận."
                .to_owned()
        }
        false => format!("Người bệnh: {}.", facts.join(", ")),
    }
}

pub const ON_THE_ROUTE: &str = "sách có điều cấm hoặc khuyên tránh ở đường dùng ghi trong đơn.";
