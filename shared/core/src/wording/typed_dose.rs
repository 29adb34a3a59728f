//! Sentences about a dose that the user typed. None of them approves of it.

use super::dose_check::AS_AN_ADULT;
use crate::clinical::calculate::Prescribed;
use crate::text::show_number;

pub const TITLE: &str = "Liều bạn nêu";

pub const FORBIDDEN: &str = "Hãy xét điều sách nêu ở trên trước khi xét đến liều.";
pub const UNADJUSTED: &str = "Người bệnh có chức năng thận hoặc gan giảm, và tôi CHƯA đối chiếu được liều này với mọi \
    hướng dẫn chỉnh liều. Hãy so với các đoạn dưới đây.";

/// A prescription's line opens with a name.
pub fn as_a_line(regimen: &str) -> String {
    format!("Thuốc {regimen}")
}

pub fn reading(regimen: &str, dose: &Prescribed) -> String {
    let unit = dose.unit.symbol();
    let times = dose.daily.zip(dose.single).and_then(|(daily, single)| daily.checked_div(single));
    let is_weekly = dose.days_a_week.filter(|days| *days < 7.into());
    let amount = match (dose.single.map(show_number), times, dose.daily.map(show_number)) {
        (Some(single), Some(times), Some(daily)) if times.is_integer() => {
            format!("{single} {unit} × {} lần = {daily} {unit}/ngày", show_number(times))
        }
        (.., Some(daily)) => format!("{daily} {unit}/ngày"),
        (single, ..) => format!("{} {unit}/lần", single.unwrap_or_default()),
    };
    let week = is_weekly.map(|days| format!(", mỗi tuần {} ngày", show_number(days))).unwrap_or_default();
    format!("“{regimen}”, tôi hiểu là {amount}{week}.")
}

pub fn unread(regimen: &str) -> String {
    format!(
        "Tôi chưa đối chiếu được liều “{regimen}” với sách. Hãy ghi hàm lượng, lượng mỗi lần và số lần mỗi ngày; liều \
         theo kg thì cần cả cân nặng."
    )
}

pub fn beside_the_highest(highest: &str, is_a_little_above: bool, assumes_an_adult: bool) -> String {
    let adult = if assumes_an_adult { AS_AN_ADULT } else { "" };
    if is_a_little_above {
        return format!(
            "Liều này CAO HƠN mức cao nhất đọc được cho trường hợp đang hỏi ({highest}), nhưng chưa quá một phần tư: hãy \
             đối chiếu với các đoạn dưới đây.{adult}"
        );
    }
    format!(
        "Liều này không vượt mức cao nhất đọc được cho người bệnh này ({highest}). Mức đó có thể là của chỉ định khác, và \
         phép so không xét liều quá thấp: hãy đối chiếu với các đoạn dưới đây.{adult}"
    )
}
