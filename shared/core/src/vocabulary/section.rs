//! The sections of a monograph. A new section is one new row of the table, added at its end.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! sections {
    ($($member:ident = $key:literal, $title:literal, also: $headings:literal, asked: $asked:literal,
       gloss: $gloss:literal;)+) => {
        super::keyed! {
            /// In the order that the book prints them.
            Section { $($member = $key, $title;)+ }
        }

        impl Section {
            /// Its title, and the other headings that the book gives it.
            pub fn headings(self) -> impl Iterator<Item = &'static str> {
                let others = match self { $(Self::$member => $headings),+ };
                std::iter::once(self.title()).chain(listed(others))
            }

            /// By its key or one of its headings, in any case and with or without accents.
            pub fn from_heading(name: &str) -> Option<Self> {
                let wanted = crate::text::slug(name);
                let is_it = |heading: &str| crate::text::slug(heading) == wanted;
                Self::ALL.iter().copied().find(|section| section.key() == wanted || section.headings().any(is_it))
            }

            /// How a question names it.
            pub fn question_phrases(self) -> impl Iterator<Item = &'static str> {
                listed(match self { $(Self::$member => $asked),+ })
            }

            /// What it holds, for prompts.
            pub fn gloss(self) -> &'static str {
                match self { $(Self::$member => $gloss),+ }
            }
        }
    };
}

fn listed(phrases: &'static str) -> impl Iterator<Item = &'static str> {
    phrases.split('|').map(str::trim).filter(|phrase| !phrase.is_empty())
}

sections! {
    Inn = "ten_chung_quoc_te", "Tên chung quốc tế",
        also: "Tên quốc tế",
        asked: "tên chung quốc tế | tên quốc tế | tên chung | inn | tên gốc | tên generic | tên tiếng anh",
        gloss: "tên chung quốc tế (INN) của hoạt chất";
    Atc = "ma_atc", "Mã ATC",
        also: "",
        asked: "mã atc | atc",
        gloss: "mã phân loại ATC";
    Class = "loai_thuoc", "Loại thuốc",
        also: "",
        asked: "loại thuốc gì | loại thuốc nào | nhóm thuốc | thuộc nhóm | nhóm nào | nhóm gì | thuộc loại | phân loại | \
                phân nhóm | nhóm dược lý | thế hệ mấy | loại gì | mục loại thuốc",
        gloss: "thuốc thuộc nhóm hoặc loại nào";
    Forms = "dang_thuoc_va_ham_luong", "Dạng thuốc và hàm lượng",
        also: "Dạng bào chế và hàm lượng | Dạng dùng và hàm lượng",
        asked: "dạng thuốc và hàm lượng | dạng thuốc | hàm lượng | dạng bào chế | bào chế | dạng nào | dạng gì | \
                những dạng | các dạng | mấy dạng | có dạng | dạng dùng | có viên | có loại | có ống | có lọ | có gói | \
                có siro | quy cách",
        gloss: "các dạng bào chế và hàm lượng hiện có, không phải liều dùng";
    Pharmacology = "duoc_ly_va_co_che_tac_dung", "Dược lý và cơ chế tác dụng",
        also: "Dược lý/Dược động học | Dược lý và cơ chế | Dược lí và cơ chế tác dụng",
        asked: "dược lý và cơ chế tác dụng | dược lý | dược lí | cơ chế tác dụng | dược lực học | dược lực | mechanism",
        gloss: "cơ chế, phổ tác dụng và dược động học (hấp thu, phân bố, chuyển hóa, nửa đời, thải trừ)";
    Indications = "chi_dinh", "Chỉ định",
        also: "",
        asked: "chỉ định | cđ | công dụng | indication | indications | để làm gì | bệnh gì | trị gì | chữa gì | \
                bệnh nào | trường hợp nào | tác dụng gì | dùng khi nào | dùng làm gì | điều trị gì",
        gloss: "thuốc dùng để điều trị bệnh gì";
    Contraindications = "chong_chi_dinh", "Chống chỉ định",
        also: "",
        asked: "chống chỉ định | ccđ | chống cđ | contraindication | contraindications | cấm dùng | ai không được | \
                ai không nên | không được dùng cho ai | không dùng cho ai | nào không được dùng | nào không dùng | \
                nào thì không được dùng | không được dùng khi nào | không được dùng trong trường hợp nào | \
                nào không nên dùng | không được dùng cho những | không dùng được cho ai",
        gloss: "trường hợp KHÔNG ĐƯỢC dùng thuốc";
    Precautions = "than_trong", "Thận trọng",
        also: "",
        asked: "thận trọng | lưu ý | cẩn thận | chú ý | cẩn trọng | cảnh báo | precaution | precautions | dặn dò",
        gloss: "VẪN DÙNG ĐƯỢC nhưng phải lưu ý, cẩn thận, theo dõi; khác với chống chỉ định";
    Pregnancy = "thoi_ky_mang_thai", "Thời kỳ mang thai",
        also: "Thời kì mang thai | Thời kỳ có thai",
        asked: "thời kỳ mang thai | thai nhi | quái thai | qua nhau thai | dị tật thai",
        gloss: "dùng thuốc khi có thai";
    Breastfeeding = "thoi_ky_cho_con_bu", "Thời kỳ cho con bú",
        also: "Thời kì cho con bú",
        asked: "thời kỳ cho con bú | qua sữa | vào sữa mẹ | vào sữa | trong sữa mẹ",
        gloss: "dùng thuốc khi đang cho con bú";
    AdverseEffects = "tac_dung_khong_mong_muon", "Tác dụng không mong muốn (ADR)",
        also: "Tác dụng không mong muốn",
        asked: "tác dụng không mong muốn | tác dụng phụ | tdp | tdkmm | td phụ | adr | phản ứng có hại | phản ứng phụ | \
                tác dụng ngoại ý | tác dụng bất lợi | tác hại | side effect | side effects | biến cố bất lợi",
        gloss: "tác dụng phụ có thể gặp ở liều điều trị";
    AdverseEffectCare = "huong_dan_xu_tri_adr", "Hướng dẫn cách xử trí ADR",
        also: "Hướng dẫn xử trí ADR | Hướng dẫn cách xử lý ADR | Cách xử trí ADR",
        asked: "hướng dẫn cách xử trí adr | xử trí adr | xử lý adr | xử trí tác dụng phụ | xử lý tác dụng phụ | \
                xử trí tdp | xử trí tác dụng không mong muốn",
        gloss: "phải làm gì khi gặp tác dụng phụ";
    Dosage = "lieu_luong_va_cach_dung", "Liều lượng và cách dùng",
        also: "Liều dùng và cách dùng | Cách dùng và liều lượng | Liều lượng và cách sử dụng",
        asked: "liều lượng và cách dùng | liều | liều lượng | liều dùng | dose | dosage | dosing",
        gloss: "liều, đường dùng, cách pha, cách dùng và chỉnh liều";
    Interactions = "tuong_tac_thuoc", "Tương tác thuốc",
        also: "",
        asked: "tương tác thuốc | tương tác | interaction | interactions",
        gloss: "ảnh hưởng khi dùng cùng thuốc khác hoặc thức ăn";
    Storage = "do_on_dinh_va_bao_quan", "Độ ổn định và bảo quản",
        also: "Bảo quản và độ ổn định",
        asked: "độ ổn định và bảo quản | bảo quản | độ ổn định | cất giữ | storage",
        gloss: "điều kiện bảo quản và độ bền sau khi pha";
    Incompatibilities = "tuong_ky", "Tương kỵ",
        also: "Tương kị",
        asked: "tương kỵ | tương kị | pha lẫn | trộn lẫn | pha chung | trộn chung | truyền chung | chung bơm tiêm | \
                cùng bơm tiêm | chung đường truyền | chung dây truyền | cùng đường truyền | incompatibility",
        gloss: "không được pha, trộn hoặc truyền chung với chất nào";
    Overdose = "qua_lieu_va_xu_tri", "Quá liều và xử trí",
        also: "Quá liều và cách xử trí | Quá liều và xử lý",
        asked: "quá liều và xử trí | quá liều | ngộ độc | overdose",
        gloss: "biểu hiện quá liều, ngộ độc, thuốc giải độc và cách xử trí";
    Regulation = "thong_tin_quy_che", "Thông tin qui chế",
        also: "Thông tin quy chế",
        asked: "thông tin qui chế | thông tin quy chế | qui chế | quy chế | bhyt | bảo hiểm | bảo hiểm y tế | \
                thiết yếu | danh mục | thuốc kê đơn | thuốc không kê đơn | otc",
        gloss: "thuốc có trong danh mục thiết yếu hoặc bảo hiểm y tế không";
    Brands = "ten_thuong_mai", "Tên thương mại",
        also: "",
        asked: "tên thương mại | biệt dược | tên biệt dược | nhãn hiệu | brand | brands",
        gloss: "các biệt dược";
}
