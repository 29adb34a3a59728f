//! Sentences around a dose: the questions of the gate, and what the book leaves unsaid.

use rust_decimal::Decimal;

use crate::patient::{DAYS_IN_MONTH, Patient};
use crate::reply::QuickReply;
use crate::text::show_number;
use crate::vocabulary::{Population, Route};

pub const UNLABELLED_AUDIENCE: &str = "người lớn (đoạn này không ghi đối tượng)";
pub const NO_AUDIENCE: &str = "đoạn này không ghi đối tượng";
pub const DIALYSIS: &str = "người bệnh thẩm phân";
pub const ADULTS_ONLY: &str = "Liều không ghi đối tượng là liều người lớn, không dùng cho trẻ em.";
pub const ADULT_RULE_FOLLOWS: &str = "Liều người lớn mà chuyên luận dẫn tới:";
pub const UNADJUSTED_FOLLOWS: &str = "Liều thông thường, chưa chỉnh theo chức năng thận, gan:";
pub const UNADJUSTED_SUM: &str = "Tính theo liều khi thận bình thường, CHƯA chỉnh cho người bệnh này";
pub const NO_SUMS: &str = "Tôi không tính theo cân nặng, vì các liều dưới đây có thể không dành cho trường hợp này.";
pub const BESIDE_ANOTHER_DRUG: &str = "Chỉ khi dùng cùng thuốc nêu dưới đây:";
pub const LIMIT_BY_ANOTHER_ROUTE: &str = "Sách ghi giới hạn sau cho tình trạng của người bệnh này ở một đường dùng khác. \
    Liều của đường dùng đang hỏi, ở bên dưới, chưa tính đến tình trạng đó.";
pub const ADJUSTS_ANOTHER_REGIMEN: &str =
    "Cách chỉnh mà sách ghi cho liều thông thường không phải là cách chỉnh của phác đồ 1 liều/ngày.";
pub const NO_GESTATION_BAND: &str = "Có đường dùng mà sách không nêu liều cho tuổi thai này. Không dùng liều của tuổi thai \
    khác hay liều chung cho trẻ sơ sinh; hãy đối chiếu tài liệu sơ sinh.";
pub const WEEKLY: &str = "Chú ý: liều cho trường hợp này tính theo TUẦN, không phải liều dùng hằng ngày.";
pub const NO_MAXIMUM: &str =
    "Các đoạn phù hợp trong mục liều không ghi rõ liều tối đa. Dưới đây là các mức liều có nêu.";
pub const NO_NEWBORN_RULE: &str = "Chuyên luận không nêu liều riêng cho trẻ sơ sinh trong trường hợp này. Liều dưới đây ghi \
    chung cho trẻ em và có thể không áp dụng được cho trẻ sơ sinh; hãy đối chiếu tài liệu sơ sinh.";

pub fn whole_section() -> QuickReply {
    QuickReply::new("Xem toàn bộ mục liều dùng", "toàn bộ liều dùng")
}

pub fn choice(words: &str) -> QuickReply {
    let mut letters = words.chars();
    QuickReply::new(letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>(), words)
}

pub fn ask_population(drug: &str) -> String {
    format!(
        "Liều {drug} khác nhau theo đối tượng. Bạn hỏi cho người lớn hay trẻ em? Nếu là trẻ em, xin cho biết tuổi và cân nặng."
    )
}

pub fn ask_child(drug: &str, patient: &Patient) -> String {
    let (known, missing) = match (patient.age_months, patient.weight_kg) {
        (Some(months), _) => (format!("Đã ghi nhận trẻ {}. ", age(months)), "cân nặng (kg)"),
        (_, Some(kg)) => (format!("Đã ghi nhận trẻ nặng {} kg. ", show_number(kg)), "tuổi"),
        _ if patient.is(Population::Newborn) => ("Đã ghi nhận trẻ sơ sinh. ".to_owned(), "cân nặng (kg)"),
        _ => (String::new(), "tuổi và cân nặng (kg)"),
    };
    format!("{known}Để chọn đúng liều {drug}, xin cho biết {missing} của trẻ.")
}

pub fn ask_indication(drug: &str) -> String {
    format!("Liều {drug} khác nhau nhiều theo chỉ định. Bạn cần liều cho bệnh nào?")
}

pub fn age(months: Decimal) -> String {
    let year = Decimal::from(12);
    if months < Decimal::ONE {
        format!("{} ngày tuổi", show_number((months * Decimal::from(DAYS_IN_MONTH)).round()))
    } else if months < year * Decimal::TWO || !(months % year).is_zero() && months < year * Decimal::from(6) {
        format!("{} tháng tuổi", show_number(months.round_dp(1)))
    } else {
        format!("{} tuổi", show_number((months / year).round_dp(1)))
    }
}

/// The patient as a gap names them, in the user's own figures.
pub fn patient(patient: &Patient) -> String {
    let who = match patient.age_months {
        Some(months) if patient.is(Population::Child) => format!("trẻ {}", age(months)),
        Some(months) => format!("người bệnh {}", age(months)),
        None if patient.is(Population::Newborn) => Population::Newborn.title().to_owned(),
        None if patient.is(Population::Child) => Population::Child.title().to_owned(),
        None => Population::Adult.title().to_owned(),
    };
    patient.weight_kg.map_or(who.clone(), |kg| format!("{who}, {} kg", show_number(kg)))
}

pub fn routes(routes: &[Route]) -> String {
    routes.iter().map(|route| route.title()).collect::<Vec<_>>().join(" hoặc ")
}

pub fn no_section(drug: &str) -> String {
    format!(
        "Chuyên luận {drug} đang được nạp không có mục liều lượng và cách dùng. Hãy xem bản in hoặc tờ hướng dẫn sử dụng."
    )
}

pub fn no_rule(drug: &str, who: &Patient, asked: &[Route]) -> String {
    let route = if asked.is_empty() { String::new() } else { format!(" ({})", routes(asked)) };
    let advice = if who.is(Population::Child) {
        "Không tự suy ra từ liều người lớn hay của lứa tuổi khác; hãy tham khảo tài liệu nhi khoa hoặc bác sĩ chuyên khoa."
    } else {
        "Không tự suy ra từ liều của đối tượng hay đường dùng khác; hãy xem toàn bộ mục liều hoặc tờ hướng dẫn sử dụng."
    };
    format!("Chuyên luận {drug} không nêu liều cho {}{route}. {advice}", patient(who))
}

pub fn no_rule_for_topic(drug: &str, who: &Patient, topic: &str) -> String {
    format!(
        "Chuyên luận {drug} có liều cho “{topic}”, nhưng không nêu cho {} trong trường hợp đang hỏi. Không tự suy ra từ liều \
         của đối tượng hay chỉ định khác; hãy xem toàn bộ mục liều.",
        patient(who)
    )
}

pub fn route_unstated(asked: &[Route]) -> String {
    format!("Chuyên luận không nêu liều riêng cho đường {}. Các liều dưới đây không ghi đường dùng.", routes(asked))
}

pub fn no_topic_rule(topic: &str, has_general: bool) -> String {
    let next = if has_general { "liều chung" } else { "liều cho các chỉ định có nêu" };
    format!("Mục liều không có đoạn riêng cho “{topic}” ở đối tượng này; dưới đây là {next}.")
}

pub fn no_adjustment(state: Population) -> String {
    format!(
        "Mục liều không nêu cách chỉnh liều cho trường hợp {} ở người bệnh này. Điều đó không có nghĩa là không cần chỉnh; \
         hãy xem thêm mục Thận trọng.",
        state.title()
    )
}

pub const NO_PERITONEAL_RULE: &str = "Mục liều chỉ có hướng dẫn cho thẩm phân máu, không áp dụng cho thẩm phân màng bụng. Hãy hỏi bác sĩ chuyên khoa thận hoặc dược sĩ lâm sàng.";
pub const NO_RENAL_BAND: &str = "Độ thanh thải này không thuộc khoảng nào có chỉnh liều trong chuyên luận.";

pub fn also_covers(cases: &[&str]) -> String {
    format!("Mục liều còn có hướng dẫn riêng cho: {}.", cases.join("; "))
}

pub const NAME_THE_DISEASE: &str = "Liều riêng của từng bệnh chỉ được tính khi bạn nêu tên bệnh đó.";
