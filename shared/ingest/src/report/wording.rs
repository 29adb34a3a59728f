//! What the report page says to a pharmacist.

use crate::Remark;

pub const TITLE: &str = "Báo cáo nhập Dược thư";
pub const GUIDE: &str = "Đối chiếu từng mục với bản in. Muốn sửa hoặc cho hiển thị một đoạn, chép mẫu bên dưới đoạn đó vào tệp \
    hiệu đính, sửa lại cho đúng bản in, rồi nhập lại với --corrections.";
pub const NOTHING: &str = "Không có mục nào.";
pub const NO_PAGE: &str = "không rõ trang";
pub const CROP: &str = "Ảnh cắt từ bản in";
pub const WHOLE_PAGE: &str = "Xem cả trang";
pub const CHECKED: &str = "Đã xem";
pub const TEMPLATE: &str = "Mẫu cho tệp hiệu đính";
pub const IF_WRONG: &str = "Nếu khác bản in: chỉ dùng mục này, và sửa `replace` cho đúng bản in.";
pub const IF_RIGHT: &str = "Nếu đã đúng bản in: chỉ dùng mục này, và ghi tên người đã đối chiếu vào `checked_by`.";
pub const ROW_BY_ROW: &str = "Gõ lại theo bản in vào `replace`, mỗi hàng một dòng, có đủ tên hàng và tên cột.";

/// Each part's title, and what it means for answers.
pub const QUARANTINED: [&str; 2] = ["Bị giữ lại", "Không con số nào trong các đoạn này được đưa vào câu trả lời."];
pub const DOUBTFUL: [&str; 2] = ["Đáng ngờ", "Vẫn được dùng để trả lời, nhưng nên đối chiếu."];
pub const SKIPPED: [&str; 2] =
    ["Bỏ qua", "Không có trong gói dữ liệu. Chuyên luận chung, phụ lục và mục lục nằm ở đây là bình thường."];
pub const MISSING: [&str; 2] = ["Thiếu mục", "Nếu bản in có mục này thì tiêu đề của nó đã không được nhận ra."];
pub const CLASHES: [&str; 2] =
    ["Biệt dược trùng", "Một tên được ghi cho nhiều thuốc. Có thể bỏ tên sai bằng [[drop_brand]]."];
pub const DRUGS: [&str; 2] = [
    "Chuyên luận",
    "So với mục lục của sách: một tên bị thiếu, hoặc một khoảng trang quá dài, là dấu hiệu mất tiêu đề.",
];

pub fn remark(remark: &Remark) -> String {
    match remark {
        Remark::NoMonograph => "Tệp không có chuyên luận nào.".to_owned(),
        Remark::Outside { paragraphs, opening } => {
            format!("{paragraphs} đoạn không thuộc chuyên luận nào, từ “{opening}”.")
        }
        Remark::NotAMonograph(title) => format!("“{title}” có quá ít mục để là một chuyên luận."),
        Remark::Oversized(title) => {
            format!("{title}, hoặc một đoạn hay bảng trong đó, dài quá giới hạn nên không được nhập.")
        }
        Remark::HalfRows { rows, line } => {
            format!("{rows} dòng thiếu tên biệt dược hoặc hoạt chất, đầu tiên là dòng {line}.")
        }
        Remark::Second { title, kept } => format!("{title} có hai lần; bản trong {} được giữ lại.", kept.display()),
        Remark::PagesJump { from, to } => format!("Số trang nhảy từ {from} sang {to}."),
        Remark::Scanned => "Trang này là ảnh, không có lớp chữ.".to_owned(),
        Remark::Overfull => "Trang có quá nhiều chữ; phần cuối không được đọc.".to_owned(),
        Remark::OddHead(page) => format!("Số trang {page} ở đầu trang không khớp với các trang bên cạnh."),
        Remark::LostTitle(name) => {
            format!("Một chuyên luận bị mất tiêu đề, nên được gọi theo tên quốc tế là “{name}”.")
        }
        Remark::SectionTwice { title, section } => {
            format!("{title} có hai mục “{}”; có thể tiêu đề của một thuốc khác đã bị mất.", section.title())
        }
        Remark::OpensInSentence { title, opening } => {
            format!("Một đoạn của {title} bắt đầu giữa câu, có thể bị mất chữ hoặc đảo thứ tự: “{opening}”.")
        }
        Remark::CutShort { title, opening } => {
            format!("{title} dừng giữa câu, có thể tệp bị cắt cụt. Câu dở dang bị giữ lại: “{opening}”.")
        }
        Remark::EndsInDosing(title) => format!("{title} kết thúc ngay trong mục liều dùng, có thể tệp bị cắt cụt."),
        Remark::Unpaged(title) => format!("Một phần của {title} không có số trang nên không thể trích dẫn."),
    }
}

pub fn because(cause: &str) -> String {
    format!("Lý do: {cause}.")
}
