//! The closed sets that the book, the questions and the replies share.

mod route_words;
mod section;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use route_words::routes_at;
pub use section::Section;

/// Declares an enum whose members each have a fixed key, for JSON and lexicons, and a Vietnamese title.
macro_rules! keyed {
    ($(#[$doc:meta])* $name:ident { $($member:ident = $key:literal, $title:literal;)+ }) => {
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum $name {
            $(#[serde(rename = $key)] $member,)+
        }

        impl $name {
            pub const ALL: &[Self] = &[$(Self::$member),+];

            pub fn key(self) -> &'static str {
                match self { $(Self::$member => $key),+ }
            }

            pub fn title(self) -> &'static str {
                match self { $(Self::$member => $title),+ }
            }

            pub fn from_key(key: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|member| member.key() == key)
            }
        }
    };
}
pub(crate) use keyed;

keyed! {
    /// A patient may be in several at once.
    Population {
        Child = "tre_em", "trẻ em";
        Newborn = "tre_so_sinh", "trẻ sơ sinh";
        Adult = "nguoi_lon", "người lớn";
        Elderly = "nguoi_cao_tuoi", "người cao tuổi";
        Pregnant = "phu_nu_co_thai", "phụ nữ có thai";
        Breastfeeding = "phu_nu_cho_con_bu", "phụ nữ cho con bú";
        Renal = "suy_than", "suy thận";
        Hepatic = "suy_gan", "suy gan";
    }
}

impl Population {
    pub fn is_age_group(self) -> bool {
        matches!(self, Self::Child | Self::Newborn | Self::Adult | Self::Elderly)
    }
}

keyed! {
    /// A route of administration.
    Route {
        Oral = "uong", "uống";
        Intravenous = "tiem_tinh_mach", "tiêm/truyền tĩnh mạch";
        Intramuscular = "tiem_bap", "tiêm bắp";
        Subcutaneous = "tiem_duoi_da", "tiêm dưới da";
        Rectal = "dat_truc_trang", "đặt trực tràng";
        Topical = "boi_ngoai_da", "bôi ngoài da";
        Eye = "nho_mat", "nhỏ mắt";
        Nasal = "nho_mui", "nhỏ mũi";
        Other = "khac", "đường dùng khác";
    }
}

keyed! {
    TurnType {
        DrugAttribute = "drug_attribute", "hỏi một mục của thuốc";
        DrugOverview = "drug_overview", "tổng quan về thuốc";
        Interaction = "interaction", "dùng chung nhiều thuốc";
        SymptomToDrug = "symptom_to_drug", "tìm thuốc theo bệnh hoặc triệu chứng";
        DosingCalc = "dosing_calc", "liều cho một người bệnh";
        Urgent = "urgent", "quá liều, ngộ độc hoặc phản vệ đang xảy ra";
        Smalltalk = "smalltalk", "chào hỏi, cảm ơn";
        OutOfScope = "out_of_scope", "ngoài phạm vi các chuyên luận";
    }
}
