//! Greetings, questions back, refusals and notices.

use rust_decimal::Decimal;

use crate::formulary::DrugRef;
use crate::patient::{Creatinine, DAYS_IN_MONTH, Patient, RAISED_LIVER_ENZYMES};
use crate::reply::NoticeCode;
use crate::request::Fact;
use crate::text::show_number;
use crate::understand::{Frame, Remark, UnknownDrug};

pub const GREETING: &str = "Chào bạn. Tôi tra Dược thư Quốc gia Việt Nam và dẫn trang in cho từng ý. Bạn có thể hỏi liều, \
    chống chỉ định, tương tác của một thuốc, hoặc dán một đơn thuốc để rà soát.";
pub const WELCOME: &str = "Rất vui được giúp. Khi cần tra tiếp, bạn cứ nhắn tên thuốc và điều muốn biết.";
pub const WHICH_DRUG: &str = "Bạn muốn hỏi về thuốc nào? Hãy cho tôi tên hoạt chất hoặc tên biệt dược.";
pub const NO_SEARCH_BY_EFFECT: &str =
    "Tôi chỉ tìm được thuốc theo chỉ định, chưa tìm được theo tác dụng phụ. Bạn nghi thuốc nào? Tôi sẽ tra thuốc đó.";
pub const WHICH_DISEASE: &str = "Bạn cần tìm thuốc cho bệnh hoặc triệu chứng nào?";
pub const NOTHING_PENDING: &str =
    "Hiện tôi không có câu hỏi nào đang chờ xác nhận. Bạn muốn tra thuốc nào, về điều gì?";
pub const ONE_PATIENT_AT_A_TIME: &str =
    "Câu hỏi nêu hơn một tuổi hoặc cân nặng. Bạn cho lại tuổi và cân nặng của đúng một người bệnh nhé?";
pub const LOOP_EXHAUSTED: &str = "Tôi vẫn chưa có đủ thông tin nên xin dừng hỏi lại. Bạn hãy hỏi trong một tin nhắn gồm tên \
    thuốc, điều cần tra và người bệnh (với trẻ em: tuổi và cân nặng), ví dụ: “liều uống paracetamol cho bé 5 tuổi, 18 kg”.";
pub const PACK_UNREADABLE: &str = "Không đọc được dữ liệu Dược thư trên máy chủ. Đây là sự cố kỹ thuật, không phải kết luận \
    về thuốc. Bạn hãy báo người vận hành và tạm tra bản in.";

/// The topic of a turn that gives a drug's level in the blood.
pub const LEVELS: &str = "nồng độ điều trị";
/// The topic of a question about a man who takes a drug and wants a child.
pub const FATHERING: &str = "khả năng sinh sản, quái thai";
pub const ASK_ANAPHYLAXIS: &str = "Xử trí sốc phản vệ";

pub fn out_of_scope(is_an_animal: bool) -> &'static str {
    if is_an_animal {
        "Các chuyên luận đã nạp chỉ viết cho người, nên tôi không trả lời về dùng thuốc cho động vật. Bạn hãy hỏi bác sĩ thú y."
    } else {
        "Câu hỏi này nằm ngoài các chuyên luận thuốc đã nạp (sách không có giá bán, nơi bán hay cách chẩn đoán). Bạn có thể \
         hỏi về chỉ định, liều, chống chỉ định, tương tác hoặc cách bảo quản của một thuốc."
    }
}

pub fn too_many_drugs(most: usize) -> String {
    format!(
        "Mỗi câu hỏi tôi tra được tối đa {most} thuốc. Bạn hãy chia nhỏ câu hỏi, hoặc dán thành đơn, mỗi thuốc một dòng."
    )
}

pub fn which_name(unknown: &UnknownDrug) -> String {
    let (typed, names) = (&unknown.typed, &unknown.candidates);
    match names.split_first() {
        Some((first, [])) if !unknown.ambiguous => {
            format!("Tôi không thấy “{typed}” trong các chuyên luận đã nạp. Có phải bạn muốn hỏi {first} không?")
        }
        Some((first, others)) if !unknown.ambiguous => format!(
            "Tôi không thấy “{typed}” trong các chuyên luận đã nạp. Có phải bạn muốn hỏi {first} không? Tên gần giống khác: {}.",
            others.join(", ")
        ),
        _ => format!("Tên “{typed}” ứng với nhiều thuốc: {}. Bạn muốn hỏi thuốc nào?", names.join("; ")),
    }
}

pub fn unknown_drug(unknown: &UnknownDrug) -> String {
    let typed = &unknown.typed;
    match &unknown.generic {
        _ if !unknown.candidates.is_empty() => which_name(unknown),
        _ if !unknown.ingredients.is_empty() => format!(
            "“{typed}” là thuốc phối hợp ({}) và không có chuyên luận riêng trong các chuyên luận đã nạp. Thông tin của từng \
             thành phần không thay được cho thuốc phối hợp.",
            unknown.ingredients.join(" + ")
        ),
        Some(generic) => {
            format!("“{typed}” là biệt dược của {generic}, và {generic} không có trong các chuyên luận đã nạp.")
        }
        None => format!("Không tìm thấy “{typed}” trong các chuyên luận đã nạp, nên chưa tra được thuốc này."),
    }
}

pub fn name_the_ingredient(typed: &str) -> String {
    format!(
        "Đừng chờ tra cứu. Hãy giữ vỏ thuốc và nhắn tên hoạt chất của “{typed}” (in ở dòng “Thành phần” trên vỏ hộp hoặc \
         vỉ): tôi sẽ trích ngay mục xử trí quá liều của hoạt chất đó."
    )
}

pub fn ingredient_for_the_pair(typed: &str) -> String {
    format!(
        "Nếu “{typed}” là tên biệt dược, hãy nhắn tên hoạt chất của nó (in ở dòng “Thành phần” trên vỏ hộp): tôi sẽ xét \
         lại tương tác."
    )
}

pub fn harm_to(organ: &str) -> String {
    format!("độc {organ}")
}

pub fn for_days(count: &str) -> String {
    format!(", trong {count} ngày")
}

pub fn not_in_formulary(unknown: &[UnknownDrug]) -> String {
    let each: Vec<_> = unknown.iter().map(unknown_drug).collect();
    format!("{} Bạn hãy thử bằng tên hoạt chất, hoặc xem tờ hướng dẫn sử dụng của thuốc.", each.join(" "))
}

pub fn implausible(patient: &Patient) -> String {
    format!("Các số liệu này khó có thể cùng đúng: {}. Bạn kiểm tra lại giúp nhé?", describe(patient))
}

pub fn age(months: Decimal) -> String {
    let twelve = Decimal::from(12);
    let (years, rest) = ((months / twelve).floor(), months % twelve);
    if months < Decimal::ONE || (months < 3.into() && !(months * Decimal::TWO).is_integer()) {
        format!("{} ngày tuổi", show_number((months * Decimal::from(DAYS_IN_MONTH)).round()))
    } else if months < 24.into() {
        format!("{} tháng tuổi", show_number(months.round_dp(1)))
    } else if rest.is_zero() {
        format!("{} tuổi", show_number(years))
    } else {
        format!("{} tuổi {} tháng", show_number(years), show_number(rest.round_dp(1)))
    }
}

pub fn creatinine(creatinine: Creatinine) -> String {
    match creatinine {
        Creatinine::MicromolPerLitre(value) => format!("{} µmol/l", show_number(value)),
        Creatinine::MgPerDecilitre(value) => format!("{} mg/dl", show_number(value)),
    }
}

pub fn creatinine_result(result: Creatinine) -> String {
    format!("creatinin {}", creatinine(result))
}

pub fn which_creatinine([one, other]: &[String; 2]) -> String {
    format!("Câu hỏi nêu hai kết quả: {one} và {other}. Kết quả nào là mới nhất?")
}

fn remark(remark: &Remark) -> String {
    match remark {
        Remark::EarlierCreatinine(earlier) => format!(
            "Creatinin trước đó là {}: khi creatinin đang thay đổi, độ thanh thải ước tính kém tin cậy.",
            creatinine(*earlier)
        ),
        Remark::OtherCreatinine(other) => {
            format!("Còn một kết quả creatinin khác ({}), chưa rõ kết quả nào mới hơn.", creatinine(*other))
        }
        Remark::BirthWeight(kg) => format!("Cân nặng lúc sinh ({} kg) không được dùng để tính liều.", show_number(*kg)),
        Remark::BirthYear(year) => format!(
            "Tuổi được tính từ năm sinh {year} và có thể lớn hơn tuổi thật; nếu sát mốc tuổi của liều, hãy cho tuổi chính xác."
        ),
        Remark::ParentsFigure(typed) => format!("“{typed}” được hiểu là của người nhà."),
        Remark::MayBePregnant(typed) => may_be_pregnant(typed),
        Remark::Stopped(name) => {
            format!("Đã bỏ {name} khỏi các thuốc đang dùng; tương tác có thể còn một thời gian sau khi ngừng.")
        }
        Remark::FathersDrug => {
            "Người dùng thuốc là người cha. Lời sách về người mang thai dùng thuốc không trả lời câu \
            này, và sách không nhắc đến không có nghĩa là an toàn: hãy hỏi bác sĩ điều trị trước khi thụ thai."
                .to_owned()
        }
        Remark::Count(typed) => format!("Xét nghiệm: {typed}."),
    }
}

pub fn may_be_pregnant(sign: &str) -> String {
    format!("Vì “{sign}”, người bệnh được xét như có thai cho đến khi loại trừ.")
}

/// Of a pregnancy, or of a baby's gestation.
pub fn weeks(patient: &Patient) -> Option<String> {
    let whose = if patient.weeks_pregnant().is_some() { "thai" } else { "tuổi thai" };
    patient.pregnancy_weeks.map(|weeks| format!("{whose} {} tuần", show_number(weeks)))
}

fn condition(name: &str) -> &str {
    if name == RAISED_LIVER_ENZYMES { "tăng men gan" } else { name }
}

pub fn describe(patient: &Patient) -> String {
    let named = patient.named.iter().filter(|population| !population.is_age_group() || patient.age_months.is_none());
    let facts = [
        patient.sex.map(|sex| sex.title().to_owned()),
        patient.age_months.map(age),
        patient.weight_kg.map(|kg| format!("{} kg", show_number(kg))),
        patient.height_cm.map(|cm| format!("cao {} cm", show_number(cm))),
        Some(named.map(|population| population.title()).collect::<Vec<_>>().join(", ")),
        weeks(patient),
        patient.creatinine.map(creatinine_result),
        patient.clearance.map(|clearance| format!("Clcr {} ml/phút", show_number(clearance))),
        (patient.dialysis && !patient.is_on_peritoneal_dialysis()).then(|| "đang lọc máu".to_owned()),
        (!patient.allergies.is_empty()).then(|| format!("dị ứng {}", patient.allergies.join(", "))),
        Some(patient.conditions.iter().map(|it| condition(it)).collect::<Vec<_>>().join(", ")),
    ];
    facts.into_iter().flatten().filter(|fact| !fact.is_empty()).collect::<Vec<_>>().join(", ")
}

/// What the answer took for granted: brands, the patient, and whatever came from earlier turns.
pub fn premises(frame: &Frame, drugs: &[DrugRef], inherited: &[Fact]) -> String {
    let branded = drugs.iter().filter_map(|drug| Some((drug.brand.as_ref()?, &drug.name)));
    let mut sentences: Vec<_> = branded.map(|(brand, name)| format!("{brand} là biệt dược của {name}.")).collect();
    if !frame.patient.is_unknown() {
        sentences.push(format!("Người bệnh: {}.", describe(&frame.patient)));
    }
    sentences.extend(frame.remarks.iter().map(remark));
    let used = inherited.iter().filter(|fact| !fact.is_the_patients() || frame.patient.facts().contains(fact));
    let mut used: Vec<_> = used
        .map(|fact| match (fact, frame.routes.as_slice()) {
            (Fact::Route, [route]) => format!("{} ({})", fact.title(), route.title()),
            (Fact::Drug, _) if frame.names() == frame.recalled.len() + 1 && !drugs.is_empty() => {
                format!("{} {}", fact.title(), drugs[0].name)
            }
            (Fact::Indication, _) => format!("“{}”", frame.topic),
            _ => fact.title().to_owned(),
        })
        .collect();
    if !frame.recalled.is_empty() {
        let name =
            |key: &String| frame.drugs.iter().find(|drug| drug.id == *key).map_or(key, |drug| &drug.name).clone();
        used.push(format!("thuốc đang dùng ({})", frame.recalled.iter().map(name).collect::<Vec<_>>().join(", ")));
    }
    if !used.is_empty() {
        sentences.push(format!("Lấy từ lượt trước: {}.", used.join(", ")));
    }
    sentences.join(" ")
}

/// One line on what a turn was about.
pub fn gist(frame: &Frame) -> String {
    let drugs = frame.drugs.iter().map(|drug| drug.name.as_str());
    let sections = frame.sections.iter().map(|section| section.title());
    drugs.chain(sections).collect::<Vec<_>>().join(", ")
}

pub fn after_summary(summary: &[String], message: &str) -> String {
    format!("(Trước đó đã tra: {}.) {message}", summary.join("; "))
}

/// The message, with all that earlier turns settled.
pub fn standalone(message: &str, frame: &Frame) -> String {
    let routes: Vec<_> = frame.routes.iter().map(|route| route.title()).collect();
    let settled = [gist(frame), routes.join(", "), frame.topic.clone(), describe(&frame.patient)];
    format!("{message} ({})", settled.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("; "))
}

pub fn notice(code: NoticeCode) -> &'static str {
    match code {
        NoticeCode::DemoFormulary => "Đây là bản dữ liệu mẫu để dùng thử, không dùng cho lâm sàng.",
        NoticeCode::MemoryUnavailable => {
            "Bộ nhớ hội thoại đang gặp sự cố. Ở câu tiếp theo, bạn hãy nêu lại tên thuốc và thông tin người bệnh."
        }
        NoticeCode::ConversationReset => "Cuộc hội thoại trước không còn được lưu, nên đây là một cuộc hội thoại mới.",
        NoticeCode::ModelCapReached => "Hôm nay không còn lượt dùng mô hình, nên câu trả lời là trích nguyên văn.",
        NoticeCode::SemanticSearchUnavailable => "Tìm theo nghĩa đang gặp sự cố, nên kết quả chỉ dựa trên từ khóa.",
        NoticeCode::SilenceIsNotSafety => "Dược thư không nhắc đến không có nghĩa là an toàn.",
        NoticeCode::Reading => "Bạn hãy kiểm tra lại cách tôi đã hiểu thông tin người bệnh.",
    }
}
