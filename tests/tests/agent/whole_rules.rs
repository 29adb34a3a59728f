//! A rule is quoted with the words that say when it holds.

use duocthu_core::clinical::review::review;
use duocthu_core::reply::FindingKind;
use duocthu_core::request::ReviewRequest;

use super::ward_doses::{check, of_the_book};
use super::*;

const BOOK: &str = "<!-- page 1 -->
# TELBAMICIN
Loại thuốc: Kháng sinh.
## Thận trọng
Thận trọng ở người suy thận.

Người suy thận dễ bị ù tai.

Cần đo thính lực ở người suy thận.
## Liều lượng và cách dùng
Người lớn: Uống 200 mg, cách 8 giờ một lần.

Suy thận:

Clcr 30 - 50 ml/phút: Uống 200 mg, cách 12 giờ một lần.

Clcr 10 - 29 ml/phút: Uống 200 mg, cách 48 giờ một lần.

# ZORVALON
Loại thuốc: Kháng sinh.
## Liều lượng và cách dùng
Cách dùng:

Tiêm tĩnh mạch chậm trong 5 phút. Liều tiêm tĩnh mạch trên 300 mg chỉ nên truyền nhỏ giọt. Vỏ hộp có màu lam.

Liều lượng:

Người lớn: 200 mg/ngày.
";

static INVENTED: LazyLock<Arc<Formulary>> = LazyLock::new(|| Arc::new(duocthu_ingest::from_markdown(BOOK).unwrap()));

fn renal(patient: &str) -> String {
    let request =
        ReviewRequest { prescription: "Telbamicin 200mg x 3 lần/ngày".into(), patient: Some(patient.into()) };
    let findings = review(&INVENTED, &request).unwrap().findings;
    findings.into_iter().filter(|finding| finding.kind == FindingKind::Renal).map(|finding| finding.text).collect()
}

#[test]
fn a_review_quotes_the_patients_band_of_clearance_however_many_cautions_there_are() {
    for (patient, own, other) in [
        ("nam 75 tuổi 50kg creatinin 220 µmol/l", "cách 48 giờ", "cách 12 giờ"),
        ("nữ 80 tuổi eGFR 22", "cách 48 giờ", "cách 12 giờ"),
        ("Clcr 40", "cách 12 giờ", "cách 48 giờ"),
    ] {
        let text = renal(patient);
        assert!(text.matches(own).count() == 1 && !text.contains(other) && text.contains("ù tai"), "{patient}: {text}");
    }
    assert_eq!(renal("nam 40 tuổi Clcr 95"), "");
}

#[test]
fn a_way_of_giving_keeps_its_restriction() {
    let agent = Agent::new(Arc::clone(&INVENTED), Ports::default(), Settings::default());
    check(&talk_to(&agent, &["zorvalon tiêm tĩnh mạch trong bao lâu"]), &["5 phút", "trên 300 mg chỉ nên"], &[]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn each_patients_injection_keeps_its_own_restriction() {
    let reply = of_the_book("ceftriaxon tiêm tĩnh mạch trong bao lâu");
    check(&reply, &["2 - 4 phút", "lớn hơn 1 g chỉ nên", "50 mg/kg hoặc lớn hơn"], &[]);
}

#[test]
#[ignore = "needs DUOCTHU_SAMPLES"]
fn a_regimen_is_found_by_the_sentence_that_leads_to_it() {
    for message in ["omeprazole diệt HP liều người lớn", "liều omeprazol tiệt trừ H. pylori người lớn"]
    {
        check(&of_the_book(message), &["Helicobacter pylori", "amoxicilin 1 g"], &["không có đoạn riêng", "120 mg"]);
    }
}
