//! Sentences about a prescribed dose, held against the book's limits.

use rust_decimal::Decimal;

use super::calculation::{rate, unit_over};
use crate::clinical::rule::{Amount, Over};
use crate::quantity::{HOUR, Span, Unit};
use crate::text::show_number;
use crate::vocabulary::Route;

pub const AS_AN_ADULT: &str = " Chưa biết tuổi nên đối chiếu theo liều người lớn.";
pub const AS_A_CHILD: &str = " Chưa biết tuổi; theo cân nặng, đối chiếu với liều trẻ em.";
pub const NOT_A_MAXIMUM: &str = "Sách không gọi đó là mức tối đa";
pub const THE_ADULTS: &str = " Đây là mức của người lớn, mà người bệnh là trẻ em.";

/// Why a dose could not be checked.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unchecked {
    NoAmount,
    NoFrequency,
    NoAge,
    NoWeight,
    NoHeight,
    Quarantined,
    NoRule,
}

pub fn unchecked(drug: &str, why: Unchecked) -> String {
    let why = match why {
        Unchecked::NoAmount => "đơn không ghi đủ hàm lượng và số lượng mỗi lần dùng",
        Unchecked::NoFrequency => "đơn không ghi số lần dùng trong ngày",
        Unchecked::NoAge => "liều của trẻ tùy theo tuổi, mà chưa biết tuổi",
        Unchecked::NoWeight => "sách tính liều theo cân nặng, mà chưa biết cân nặng",
        Unchecked::NoHeight => "sách tính liều theo diện tích da, mà chưa biết chiều cao",
        Unchecked::Quarantined => "đoạn ghi liều có con số nghi bị lỗi, cần xem bản in",
        Unchecked::NoRule => "không đọc được mức liều nào cho người bệnh và đường dùng này trong chuyên luận",
    };
    format!("{drug}: chưa đối chiếu được liều, vì {why}.")
}

pub fn prescribed(drug: &str, amount: Decimal, unit: Unit, over: Over) -> String {
    format!("{drug}: đơn kê {} {}", show_number(amount), unit_over(unit, over))
}

pub fn ceiling(
    amount: &Amount,
    size: Option<Decimal>,
    times: Decimal,
    value: Decimal,
    unit: Unit,
    over: Over,
) -> String {
    let top = Amount { value: Span::of(amount.value.high), ..*amount };
    let how = match times {
        _ if times > Decimal::ONE => format!(" × {} lần", show_number(times)),
        _ if times < Decimal::ONE => {
            format!(" ÷ {} lần", show_number(Decimal::ONE.checked_div(times).unwrap_or_default().round()))
        }
        _ => String::new(),
    };
    let is_plain = size.is_none() && how.is_empty() && amount.unit == unit;
    let result = if is_plain { String::new() } else { format!(" = {} {}", show_number(value), unit_over(unit, over)) };
    format!("{}{how}{result}", rate(&top, size))
}

pub fn above_maximum(prescribed: &str, limit: &str) -> String {
    format!("{prescribed}, vượt mức tối đa theo sách ({limit}).")
}

pub fn above_highest(prescribed: &str, highest: &str) -> String {
    format!(
        "{prescribed}, cao hơn liều cao nhất đọc được cho người bệnh và đường dùng này ({highest}). {NOT_A_MAXIMUM}; hãy kiểm tra lại."
    )
}

pub fn but_higher_elsewhere(highest: &str) -> String {
    format!(" Sách chỉ nêu mức cao hơn ({highest}) cho chỉ định khác; hãy kiểm tra chỉ định.")
}

pub fn not_as_loading(loading: &str) -> String {
    format!(
        " Đơn kê dùng hằng ngày nên được so với liều duy trì hoặc liều thường dùng, không tính liều tấn công ({loading})."
    )
}

pub fn above_the_course(prescribed: &str, days: Decimal, given: Decimal, unit: Unit, total: &str) -> String {
    let sum = match days == Decimal::ONE {
        true => String::new(),
        false => format!(" × {} ngày = {} {}", show_number(days), show_number(given), unit.symbol()),
    };
    format!("{prescribed}{sum}, vượt tổng liều của cả một đợt theo sách ({total}).")
}

pub fn course_of_no_length(prescribed: &str, total: &str) -> String {
    format!("{prescribed} mà không ghi số ngày, nên chưa so được với tổng liều của cả một đợt theo sách ({total}).")
}

pub fn and_above_the_daily(highest: &str) -> String {
    format!(" Liều mỗi ngày trong đơn cao hơn mọi liều hằng ngày khác đọc được (cao nhất: {highest}).")
}

pub fn above_another_route(prescribed: &str, highest: &str, given: &[Route], wanted: &[Route]) -> String {
    let [given, wanted] =
        [given, wanted].map(|routes| routes.iter().map(|route| route.title()).collect::<Vec<_>>().join(" hoặc "));
    format!(
        "{prescribed}, vượt xa liều cao nhất đọc được cho người bệnh này ở mọi đường dùng ({highest}, {given}). Không đọc được liều riêng cho đường dùng trong đơn ({wanted}); hãy kiểm tra lại."
    )
}

pub fn above_for_the_weight(prescribed: &str, limit: &str, given: &[Route]) -> String {
    let given = given.iter().map(|route| route.title()).collect::<Vec<_>>().join(" hoặc ");
    format!(
        "{prescribed}, cao hơn mức tối đa mà sách nêu cho cân nặng này ở đường dùng khác ({limit}, {given}). Người bệnh nhẹ cân; hãy kiểm tra lại."
    )
}

pub fn written_daily(drug: &str, has_daily_rules: bool) -> String {
    let aside = if has_daily_rules {
        " Liều hằng ngày trong sách là của chỉ định hoặc mức liều khác."
    } else {
        ""
    };
    format!(
        "{drug}: đơn kê dùng hằng ngày, trong khi sách cho dùng theo tuần.{aside} Hãy xác nhận lại với người kê đơn."
    )
}

pub fn too_often(drug: &str, times: Decimal, minutes: Decimal) -> String {
    let [times, hours] = [times, (minutes / Decimal::from(HOUR)).round_dp(1)].map(show_number);
    format!(
        "{drug}: đơn kê {times} lần/ngày, trong khi với độ thanh thải creatinin này sách cho các liều cách nhau {hours} giờ."
    )
}

pub fn far_above_the_start(prescribed: &str, start: &str) -> String {
    format!(
        "{prescribed}, cao hơn nhiều so với liều khởi đầu mà sách nêu riêng cho người bệnh này ({start}). Hãy xác nhận liều đã được tăng dần."
    )
}

pub fn is_for(use_named: &str) -> String {
    format!(" Mức này sách ghi cho “{use_named}”.")
}

pub fn lower_for(use_named: &str, limit: &str) -> String {
    format!(" Với “{use_named}”, mức tối đa là {limit}.")
}
