//! Sentences about the source: pages, damaged text and corrections.

use crate::formulary::{Pages, Quarantine};

pub fn pages(pages: Pages) -> String {
    if pages.first == pages.last {
        format!("tr. {}", pages.first)
    } else {
        format!("tr. {}-{}", pages.first, pages.last)
    }
}

pub fn row(number: u32) -> String {
    format!("dòng {number}")
}

pub fn quarantine_cause(why: Quarantine) -> &'static str {
    match why {
        Quarantine::BrokenTable => "bảng bị vỡ khi chuyển từ bản in",
        Quarantine::Figure => "công thức hoặc hình không đọc được chắc chắn",
        Quarantine::LostDash => "khoảng số có vẻ bị mất dấu gạch nối",
        Quarantine::LostSign => "câu có vẻ bị mất một dấu, dấu phẩy thập phân hoặc phần cuối",
        Quarantine::OutOfLine => "con số lệch xa so với các liều bên cạnh",
        Quarantine::AboveAdultMaximum => "liều trẻ em tính ra vượt xa liều tối đa của người lớn",
    }
}

pub fn quarantined(why: Quarantine, printed: Pages) -> String {
    format!(
        "Một đoạn ở đây không được hiển thị vì {}. Hãy đối chiếu bản in, {}.",
        quarantine_cause(why),
        pages(printed)
    )
}

pub fn mended(words: &str) -> String {
    format!("{words} (đoạn này đã được đơn vị vận hành hiệu đính)")
}
