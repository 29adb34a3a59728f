use super::*;
use crate::formulary::DrugRef;
use crate::formulary::passages::tests::{blocks, monograph};
use crate::reply::Reason;
use crate::understand::DoseFocus;
use crate::vocabulary::Population;

const BOOK: &str = "
    *Người lớn:*
    Uống 410 mg/lần, tối đa 1 230 mg/ngày. Tiêm tĩnh mạch: 330 mg/lần.
    Ho gà: Uống 570 mg/lần.
    *Trẻ em:*
    Uống: Trẻ 1 - 5 tuổi: 61 mg; 6 - 12 tuổi: 122 mg. Dùng tối đa 3 lần/ngày.
    Trẻ trên 12 tuổi: Như người lớn.
    Không dùng cho trẻ dưới 9 kg.
    *Suy thận:*
    Clcr 30 - 59 ml/phút: 205 mg/lần.
    Clcr 10 - 29 ml/phút: 103 mg/lần.";

fn drug(dosing: &str) -> Drug {
    let all = [blocks(Section::Forms, "Viên nén. Ống tiêm."), blocks(Section::Dosage, dosing)].concat();
    let named = DrugRef { id: "mau".into(), name: "Mẫu".into(), member: None, brand: None };
    Drug { named, monograph: Arc::new(monograph(all)) }
}

fn adult() -> Frame {
    Frame { patient: Patient { named: [Population::Adult].into(), ..Patient::default() }, ..Frame::default() }
}

fn child(months: u32, kg: u32) -> Frame {
    let patient = Patient { age_months: Some(months.into()), weight_kg: Some(kg.into()), ..Patient::default() };
    Frame { patient, ..Frame::default() }
}

fn reply(dosing: &str, frame: &Frame) -> String {
    let mut draft = Draft::default();
    answer(&mut draft, &drug(dosing), frame).unwrap();
    draft.blocks.iter().map(|block| format!("{} {}\n", block.title, block.text)).collect()
}

fn asked(dosing: &str, frame: &Frame) -> Question {
    answer(&mut Draft::default(), &drug(dosing), frame).unwrap_err()
}

/// The reply holds `shown` in this order, and none of `hidden`.
#[track_caller]
fn check(reply: &str, shown: &[&str], hidden: &[&str]) {
    let places: Vec<_> = shown.iter().map(|words| reply.find(words)).collect();
    assert!(places.iter().all(Option::is_some) && places.is_sorted(), "{shown:?} in {reply}");
    assert!(!hidden.iter().any(|words| reply.contains(words)), "{hidden:?} in {reply}");
}

#[test]
fn the_gate_asks_only_for_what_the_dose_turns_on() {
    let question = asked(BOOK, &Frame::default());
    assert_eq!(question.reason, Reason::MissingPopulation);
    assert!(question.quick_replies.contains(&wording::whole_section()));
    let mut frame = child(60, 18);
    frame.patient.weight_kg = None;
    check(&asked(BOOK, &frame).text, &["5 tuổi", "cân nặng"], &[]);
    check(&reply("Uống 40 mg.", &Frame::default()), &["40 mg", "người lớn"], &[]);
}

#[test]
fn an_adult_gets_no_childs_or_renal_dose() {
    check(&reply(BOOK, &adult()), &["410 mg", "suy thận"], &["61 mg", "122 mg", "205 mg"]);
}

#[test]
fn a_child_gets_one_band_with_the_lists_maximum() {
    check(&reply(BOOK, &child(66, 19)), &["61 mg", "3 lần/ngày"], &["122 mg", "410 mg", "9 kg"]);
}

#[test]
fn a_child_on_a_boundary_gets_both_bands() {
    let bands = "Trẻ 2 - 6 tuổi: 11 mg; 6 - 9 tuổi: 22 mg.";
    check(&reply(bands, &child(72, 20)), &["11 mg", "22 mg"], &[]);
    check(&reply(bands, &child(78, 20)), &["22 mg"], &["11 mg"]);
    check(&reply("Người lớn: Trên 50 kg: 900 mg. Dưới 50 kg: 700 mg.", &child(400, 50)), &["900 mg", "700 mg"], &[]);
}

#[test]
fn no_rule_for_a_child_means_no_amount() {
    check(&reply("Uống 40 mg mỗi ngày.", &child(48, 16)), &["không nêu liều"], &["40 mg"]);
    check(&reply(BOOK, &child(6, 7)), &["9 kg", "không nêu liều"], &[" mg"]);
}

#[test]
fn a_pointer_to_the_adults_dose_is_followed() {
    let frame = Frame { routes: vec![Route::Oral], ..child(170, 50) };
    check(&reply(BOOK, &frame), &["Như người lớn", "410 mg"], &["122 mg", "330 mg"]);
}

#[test]
fn a_limit_for_this_patient_comes_first() {
    check(&reply(BOOK, &child(13, 8)), &["9 kg", "61 mg"], &[]);
}

#[test]
fn the_renal_band_comes_first_even_between_two_whole_numbers() {
    let mut frame = adult();
    frame.patient.clearance = "29.5".parse().ok();
    check(&reply(BOOK, &frame), &["103 mg", "410 mg"], &["205 mg"]);
}

#[test]
fn a_disease_gets_its_own_rule_and_the_general_maximum() {
    let frame = Frame { topic: "ho gà".into(), ..adult() };
    check(&reply(BOOK, &frame), &["570 mg", "1 230 mg"], &["330 mg"]);
}

#[test]
fn what_the_book_lacks_is_said() {
    check(&reply(BOOK, &Frame { topic: "sốt rét".into(), ..adult() }), &["không có đoạn riêng", "410 mg"], &["570 mg"]);
    check(&reply("Liều 40 mg.", &Frame { routes: vec![Route::Rectal], ..adult() }), &["không nêu liều"], &["40 mg"]);
    check(
        &reply("Uống 40 mg.", &Frame { dose_focus: vec![DoseFocus::Maximum], ..adult() }),
        &["không ghi rõ liều tối đa"],
        &[],
    );
    let mut frame = adult();
    frame.patient.named.insert(Population::Hepatic);
    check(&reply(BOOK, &frame), &["suy gan", "không có nghĩa là", "410 mg"], &[]);
}

#[test]
fn a_newborn_does_not_get_the_rule_for_older_children() {
    check(&reply("Trẻ em: 8 mg/kg.\nTrẻ sơ sinh: 3 mg/kg.", &child(0, 3)), &["3 mg/kg"], &["8 mg/kg"]);
    check(&reply("Trẻ em: 8 mg/kg.", &child(0, 3)), &["không nêu liều riêng cho trẻ sơ sinh"], &["24 mg"]);
}

#[test]
fn a_survey_shows_every_branch_under_its_label() {
    let frame = Frame { survey: true, ..Frame::default() };
    check(&reply(BOOK, &frame), &["Người lớn", "410 mg", "Trẻ em", "122 mg", "Suy thận", "103 mg"], &[]);
}

#[test]
fn an_overdoses_amounts_say_whom_they_are_for() {
    let overdose = monograph(blocks(Section::Overdose, "Rửa dạ dày.\nCho 50 g than hoạt. Trẻ em dùng 1 g/kg."));
    let said: Vec<_> = overdose.passages.iter().map(|passage| audience(passage)).collect();
    assert_eq!(said, [None, Some(wording::NO_AUDIENCE.into()), Some("trẻ em".into())]);
}

#[test]
fn monitoring_as_for_adults_does_not_bring_the_adults_dose() {
    let book = "Uống 7 mg.\nTrẻ em: 0,3 mg/kg. Xét nghiệm máu như người lớn.";
    check(&reply(book, &child(60, 18)), &["0,3 mg/kg"], &["7 mg"]);
}

#[test]
fn another_diseases_rule_does_not_answer_by_mentioning_this_one() {
    let book = "*Người lớn:*\nSốt: 600 mg.\n*Trẻ em:*\nBệnh Still: Dùng 90 mg/kg đến khi hết sốt.";
    check(&reply(book, &Frame { topic: "sốt".into(), ..child(60, 18) }), &["không nêu cho"], &["90 mg", "600 mg"]);
}

#[test]
fn an_infection_is_found_by_its_site() {
    let book = "Nhiễm khuẩn ở da, họng, tai: 340 mg.\nBệnh than: 880 mg.";
    check(&reply(book, &Frame { topic: "viêm họng".into(), ..adult() }), &["340 mg"], &["880 mg"]);
}

#[test]
fn a_dose_with_no_route_is_not_one_for_the_eye() {
    let book = "Liều 80 mg/ngày.\nNhỏ mắt: Dùng dung dịch 0,5%.";
    check(&reply(book, &Frame { routes: vec![Route::Eye], ..adult() }), &["0,5%"], &["80 mg"]);
}

#[test]
fn many_diseases_are_asked_about_unless_the_question_is_about_kidneys() {
    let advice = "rồi theo dõi sát đáp ứng ".repeat(15);
    let rules: String = "ABCDEFGH".chars().map(|name| format!("Ung thư {name}: 44 mg, {advice}mãi.\n")).collect();
    let book = format!("{rules}*Suy thận:*\nClcr 10 - 50 ml/phút: Giảm một nửa.");
    let mut frame = adult();
    assert_eq!(asked(&book, &frame).reason, Reason::NeedsMoreInfo);
    frame.patient.clearance = Some(30.into());
    check(&reply(&book, &frame), &["Giảm một nửa"], &["44 mg"]);
}

const GERMS: &str = "
    *Nhiễm vi khuẩn nhạy cảm ở da, tai, họng:*
    Nhiễm khuẩn nhẹ: Uống 210 mg.
    Nhiễm khuẩn nặng: Uống 420 mg.
    *Dự phòng nhiễm khuẩn vết mổ:*
    Uống 990 mg dạng hỗn dịch.";

fn about(topic: &str) -> Frame {
    Frame { topic: topic.into(), ..adult() }
}

#[test]
fn a_grade_of_a_disease_finds_its_rule() {
    check(&reply(GERMS, &about("nhiễm khuẩn nặng")), &["420 mg"], &["990 mg", "không nêu"]);
}

#[test]
fn a_form_in_the_topic_does_not_hide_the_site() {
    check(&reply(GERMS, &about("viêm tai giữa, hỗn dịch")), &["210 mg", "420 mg"], &["990 mg", "không có đoạn"]);
}

#[test]
fn a_topic_of_several_phrases_fits_the_rule_for_its_disease() {
    let book =
        "*Ho gà:*\nPhác đồ ngắn: 310 mg.\nPhác đồ cách nhật: 620 mg.\n*Bệnh than:*\nPhác đồ tăng dần từng nấc: 77 mg.";
    check(&reply(book, &about("ho gà, cách nhật")), &["620 mg"], &["77 mg", "không nêu"]);
    check(&reply(book, &about("ho gà, tăng dần từng nấc")), &["310 mg"], &["77 mg", "không nêu"]);
}

#[test]
fn with_no_route_asked_the_dose_by_mouth_leads() {
    check(&reply("Tiêm bắp: 330 mg.\nUống: 440 mg.", &adult()), &["440 mg", "330 mg"], &[]);
}

#[test]
fn a_band_keeps_its_lists_interval_beside_it() {
    let book = "*Trẻ em:*\nHo: Trẻ 1 - 5 tuổi: 61 mg; 6 - 12 tuổi: 122 mg. Lặp lại sau 8 giờ, tối đa 3 lần/ngày.\n\
                Sổ mũi: Trẻ 1 - 5 tuổi: 33 mg.";
    check(&reply(book, &child(36, 14)), &["61 mg", "3 lần/ngày", "33 mg"], &["122 mg"]);
}

#[test]
fn a_weekly_dose_is_announced_unless_a_daily_one_stands_with_it() {
    check(&reply("Uống 35 mg mỗi tuần 1 lần.", &adult()), &[wording::WEEKLY, "35 mg"], &[]);
    check(&reply("Uống 35 mg mỗi tuần 1 lần hoặc 5 mg mỗi ngày.", &adult()), &["35 mg"], &[wording::WEEKLY]);
}

#[test]
fn a_sum_for_sound_kidneys_comes_after_the_renal_rule_and_its_caveat() {
    let mut frame = child(600, 50);
    frame.patient.clearance = Some(25.into());
    let book = "Người lớn: 4 mg/kg/ngày.\n*Suy thận:*\nClcr 10 - 30 ml/phút: Giảm một nửa.";
    check(&reply(book, &frame), &["Giảm một nửa", wording::UNADJUSTED_SUM, "200 mg"], &[]);
}

#[test]
fn an_unlisted_infection_gets_the_broad_rule_and_no_other_diseases() {
    let book = format!("Tiêm bắp: 730 mg.\n{GERMS}");
    check(&reply(&book, &about("áp xe phổi")), &["không có đoạn riêng", "210 mg", "730 mg"], &["990 mg"]);
}

#[test]
fn ear_drops_do_not_get_the_dose_of_another_rare_route() {
    let frame = Frame { routes: vec![Route::Other], ..about("nhỏ tai") };
    check(&reply("Khí dung: 65 mg.\nNhỏ tai: Chọn lọ 0,5%.", &frame), &["0,5%"], &["65 mg"]);
}
