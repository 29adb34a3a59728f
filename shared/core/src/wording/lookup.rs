//! Headings and remarks in answers that quote the book.

use rust_decimal::Decimal;

use crate::formulary::{DrugRef, HospitalNotice};
use crate::reply::QuickReply;
use crate::vocabulary::{Route, Section};

pub const EMERGENCY: &str = "Cần cấp cứu ngay: gọi 115 nếu đang ở ngoài bệnh viện, hoặc báo kíp cấp cứu. Phác đồ hiện hành \
    được ưu tiên hơn ấn bản này.";
pub const IF_IT_IS_HAPPENING: &str = "Nếu quá liều đang xảy ra, hãy gọi 115 hoặc báo kíp cấp cứu ngay.";
pub const UNKNOWN_POISON: &str =
    "Đừng chờ tra cứu. Hãy mang theo vỏ thuốc; khi biết tên thuốc, bạn nhắn để tôi trích mục xử trí quá liều.";
pub const NO_EMERGENCY_TEXT: &str =
    "Các chuyên luận đã nạp không có đoạn xử trí cho tình huống này. Hãy theo phác đồ cấp cứu.";
pub const NO_PAGES: &str = "Có đoạn phù hợp nhưng không rõ số trang in, nên không được trích. Bạn hãy tra bản in.";
pub const RELATED: &str = "Các đoạn sau chỉ gần nghĩa với câu hỏi, không chứa đúng từ bạn dùng:";
pub const DOSE_FOR_THIS_PATIENT: &str = "Liều dùng";
pub const FOR_THIS_PATIENT: &str = "Điều cần biết cho trường hợp này";
pub const INFUSION_TIME: &str = "thời gian truyền";
pub const NO_AMOUNT_FOR_THIS_PATIENT: &str = "Các đoạn dưới đây không có liều riêng cho người bệnh này. Hãy đọc kỹ đối tượng của từng liều và theo phác đồ cấp cứu.";
pub const ECHOED: &str =
    "Đoạn trên nhắc đến điều bạn vừa nêu. Hãy xét xem nó có đúng với người bệnh không, trước khi dùng bất kỳ liều nào.";
pub const SOURCE: &str = "Nguồn";

pub fn heading(drug: &DrugRef, subject: &str) -> String {
    let mut letters = drug.name.chars();
    let name: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
    if subject.is_empty() { name } else { format!("{name}: {subject}") }
}

pub fn not_taken_into_account(words: &str) -> String {
    format!(
        "Liều dưới đây chưa tính đến “{words}”. Nếu đó là bệnh kèm theo, hãy viết đầy đủ tên và xem mục chống chỉ định."
    )
}

pub fn section_missing(drug: &DrugRef, section: Section) -> String {
    format!(
        "Chuyên luận {} đã nạp không có mục {}. Điều đó không có nghĩa là không có gì cần lưu ý; bạn hãy xem thêm tờ hướng \
         dẫn sử dụng.",
        drug.name,
        section.title()
    )
}

pub fn not_mentioned(drug: &DrugRef, subject: &str) -> String {
    format!(
        "Tôi không tìm thấy câu nào nói riêng về “{subject}” trong chuyên luận {} đã nạp. Không được nhắc đến không có nghĩa \
         là an toàn hay không xảy ra.",
        drug.name
    )
}

pub fn nothing_for_this_patient(patient: &str) -> String {
    format!(
        "Tôi không tìm thấy chống chỉ định hay thận trọng nêu riêng cho trường hợp này ({patient}). Điều đó không có nghĩa là \
         an toàn: bạn hãy đối chiếu toàn bộ mục dưới đây."
    )
}

pub const NO_FIGURE: &str = "Mục này không nêu con số hay khoảng thời gian cụ thể cho điều bạn hỏi.";
pub const TOXIC: &str = "gây độc";
pub const READ_THE_SECTION: &str = "Bạn có thể xem cả mục liên quan, hoặc hỏi lại bằng từ khác.";

pub fn which_attribute(drug: &DrugRef) -> String {
    format!("Tôi chưa rõ bạn muốn biết điều gì về {}. Bạn chọn một mục, hoặc hỏi cụ thể hơn nhé?", drug.name)
}

pub fn ask_section(drug: &DrugRef, section: Section) -> QuickReply {
    QuickReply::new(section.title(), format!("Mục {} của {}", section.title().to_lowercase(), drug.name))
}

pub fn whole_section(drug: &DrugRef, section: Section) -> QuickReply {
    let message = format!("Toàn bộ mục {} của {}", section.title().to_lowercase(), drug.name);
    QuickReply::new(format!("Xem cả mục {}", section.title()), message).quoted()
}

pub fn hospital_notice(notice: &HospitalNotice) -> String {
    format!("Lưu ý của bệnh viện ({})", notice.date)
}

pub fn for_whom(audience: &str, words: &str) -> String {
    format!("Đối tượng: {audience} — {words}")
}

pub fn indicated(complaint: &str, named: usize, shown: usize, widened: bool) -> String {
    let about = if widened { format!("một phần của “{complaint}”") } else { format!("“{complaint}”") };
    let cut = if shown < named {
        format!(" Dưới đây là {shown} thuốc đầu; hãy nêu bệnh cụ thể hơn để thu hẹp.")
    } else {
        String::new()
    };
    format!(
        "Có {named} chuyên luận đã nạp mà mục Chỉ định nhắc đến {about}, xếp theo tên, không theo thứ tự ưu tiên điều trị.{cut}"
    )
}

pub fn no_indication_match(complaint: &str) -> String {
    format!(
        "Không chuyên luận đã nạp nào nhắc đến “{complaint}” trong mục Chỉ định. Điều đó không có nghĩa là không có thuốc điều \
         trị: bạn hãy thử tên gọi khác của bệnh, hoặc xem hướng dẫn điều trị."
    )
}

pub const RELATED_INDICATION: &str = "liên quan theo nghĩa, không khớp đúng từ";

/// As the book names it.
pub fn trimester(weeks: Decimal) -> &'static str {
    match weeks {
        _ if weeks < 14.into() => "3 tháng đầu",
        _ if weeks < 28.into() => "3 tháng giữa",
        _ => "3 tháng cuối",
    }
}

pub fn has_a_ban(drug: &DrugRef, about: &str) -> String {
    format!("Lưu ý: chuyên luận {} có chống chỉ định hoặc giới hạn liên quan đến {about}.", drug.name)
}

pub fn before_any_dose(about: &str) -> String {
    format!(
        "Chống chỉ định trên có thể áp dụng cho người bệnh này ({about}). Hãy xét điều đó trước: sách có nêu liều không có \
         nghĩa là người bệnh này dùng được thuốc."
    )
}

pub const ON_THIS_ROUTE: &str = "Điều sách cấm hoặc khuyên tránh ở đường dùng này";

pub fn mixed_with(fluid: &str) -> String {
    format!("Pha hoặc dùng chung với {fluid}")
}

pub fn fluid_not_named(fluid: &str) -> String {
    format!("Các mục về pha chế, tương kỵ và bảo quản không nêu tên {fluid}. Điều đó không có nghĩa là pha được.")
}

pub fn fluid_for_other_routes(fluid: &str, given: &[Route], asked: &[Route]) -> String {
    let [given, asked] = [given, asked].map(|all| all.iter().map(|it| it.title()).collect::<Vec<_>>().join(", "));
    format!(
        "Sách chỉ nêu {fluid} cho đường {given}, không nêu cho đường {asked}. Đừng dùng cách pha của đường này cho đường khác."
    )
}
