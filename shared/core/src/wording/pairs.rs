//! Sentences about drugs used together.

use crate::formulary::{OfficialList, OfficialRow};
use crate::vocabulary::Section;

pub const SILENCE: &str = "Không được nhắc đến không có nghĩa là an toàn: hãy tra thêm một nguồn chuyên về tương tác \
                           thuốc hoặc hỏi dược sĩ lâm sàng.";

/// More pairs than this are counted and not named.
const NAMED_PAIRS: usize = 30;

pub fn pair(a: &str, b: &str) -> String {
    format!("{a} + {b}")
}

pub fn source(drug: &str, section: Section, how: Option<String>) -> String {
    let how = how.map(|how| format!(" ({how})")).unwrap_or_default();
    format!("Chuyên luận {drug}, mục {}{how}", section.title())
}

pub fn by_class(drug: &str, class: &str) -> String {
    format!("theo nhóm: {drug} được xếp vào {class}")
}

pub fn by_stem(drug: &str, class: &str) -> String {
    format!("chưa chắc chắn: chỉ có tên gọi gợi ý {drug} thuộc {class}")
}

pub fn some_of_a_class(class: &str) -> String {
    format!("nói về “{class}” hoặc một số thuốc thuộc nhóm đó")
}

pub fn only_a_class(class: &str) -> String {
    format!("“{class}” là một nhóm thuốc, nên chỉ tra được từ phía thuốc kia. Hãy cho biết tên thuốc để tra đầy đủ.")
}

pub fn misprint(written: &str, drug: &str) -> String {
    format!("sách viết “{written}”, được hiểu là {drug}")
}

pub fn combination(product: &str, ingredients: &[String]) -> String {
    format!("{product} là thuốc phối hợp, được tra theo từng thành phần: {}.", ingredients.join(", "))
}

pub fn same_ingredient(a: &str, b: &str) -> String {
    let which = if a == b { a.to_owned() } else { format!("{a} và {b}") };
    format!("Trùng hoạt chất ({which}): dùng chung thì liều cộng dồn.")
}

pub fn same_class(a: &str, b: &str, class: &str) -> String {
    format!("{a} và {b} cùng nhóm: {class}.")
}

pub fn not_mentioned(pairs: &[String], with_list: bool) -> String {
    let list = if with_list { " Danh mục tương tác đã nạp cũng không có." } else { "" };
    format!(
        "Không thấy đề cập, theo tên hay theo nhóm, trong các mục tương tác, chống chỉ định, thận trọng và tương kỵ \
         của cả hai chuyên luận: {}.{list}",
        listed(pairs)
    )
}

pub fn not_checked(pairs: &[String]) -> String {
    format!("Chưa kiểm tra được đầy đủ, và phần tra được không đề cập: {}.", listed(pairs))
}

fn listed(pairs: &[String]) -> String {
    match pairs.len().checked_sub(NAMED_PAIRS) {
        None | Some(0) => pairs.join("; "),
        Some(more) => format!("{} và {more} cặp khác", pairs[..NAMED_PAIRS].join("; ")),
    }
}

pub fn no_monograph(drug: &str, candidates: &[String]) -> String {
    let hint = match candidates {
        [] => String::new(),
        _ => format!(" Nếu ý bạn là {}, hãy gửi lại với tên đó.", candidates.join(" hoặc ")),
    };
    format!(
        "Không xác định được chuyên luận của “{drug}” trong dữ liệu đã nạp, nên chỉ tra được từ phía thuốc kia.{hint}"
    )
}

pub fn no_section(drug: &str) -> String {
    format!("Chuyên luận {drug} đã nạp không có mục Tương tác thuốc.")
}

pub fn unreadable(drug: &str) -> String {
    format!("Một phần mục Tương tác thuốc của {drug} không đọc được chắc chắn.")
}

pub fn row_title(list: &OfficialList, row: &OfficialRow) -> String {
    format!("Danh mục tương tác “{}”, dòng {}", list.title, row.number)
}

/// The cells come first, since they may limit the row to a route or a form.
pub fn row(row: &OfficialRow) -> String {
    let fields = [("Xử trí", &row.management), ("Hậu quả", &row.consequence), ("Cơ chế", &row.mechanism)];
    let filled = fields.iter().filter(|(_, text)| !text.is_empty()).map(|(name, text)| format!("{name}: {text}"));
    [pair(&row.a, &row.b)].into_iter().chain(filled).collect::<Vec<_>>().join("\n")
}
