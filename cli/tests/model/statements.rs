//! The code's checks on single statements, and `duocthu verify`.

use duocthu_core::answer::verify::{Statement, Verdict};
use duocthu_core::formulary::Formulary;
use duocthu_core::vocabulary::Section;
use duocthu_tests::converse::{Move, Script, writer};
use futures_util::FutureExt;
use serde_json::{Value, json};

use crate::rig::{BOOK, Rig};

pub fn verify(formulary: &Formulary, drug: &str, section: Section, claim: &str) -> Verdict {
    let statement = Statement { drug: drug.to_owned(), section, claim: claim.to_owned() };
    statement.verify(formulary, None).now_or_never().unwrap().unwrap()
}

fn assert_sorted(drug: &str, section: Section, right: &[&str], wrong: &[&str]) {
    assert_sorted_in(&duocthu_ingest::from_markdown(BOOK).unwrap(), drug, section, right, wrong);
}

fn dosing(text: &str) -> Formulary {
    let book =
        format!("<!-- page 1 -->\n\n# ZENTAMOL\n\n## Chỉ định\n\nĐau.\n\n## Liều lượng và cách dùng\n\n{text}\n");
    duocthu_ingest::from_markdown(&book).unwrap()
}

fn assert_dosing(text: &str, right: &[&str], wrong: &[&str]) {
    assert_sorted_in(&dosing(text), "zentamol", Section::Dosage, right, wrong);
}

fn assert_sorted_in(formulary: &Formulary, drug: &str, section: Section, right: &[&str], wrong: &[&str]) {
    let verdicts = right.iter().chain(wrong).map(|claim| (claim, verify(formulary, drug, section, claim)));
    let missorted: Vec<_> = verdicts.filter(|(claim, it)| it.supported != right.contains(claim)).collect();
    assert!(missorted.is_empty(), "{missorted:#?}");
}

#[test]
fn a_dose_comes_whole_from_one_rule() {
    let right = [
        "Người lớn uống 0,25 g, ngày ba lần.",
        "Cứ 12 giờ, người lớn uống zentamol 400 mg, không quá 1.000 mg mỗi ngày.",
        "Người lớn được tiêm tĩnh mạch 150 mg mỗi ngày trong năm ngày.",
        "Trẻ từ 7 đến 12 tuổi uống 15 mg/kg mỗi ngày, chia ba lần.",
        "Khi độ thanh thải creatinin < 10 ml/phút, dùng 125 mg mỗi 24 giờ.",
    ];
    let wrong = [
        "Người lớn uống 400 mg mỗi 8 giờ.",
        "Người lớn uống 400 mg; cách 8 giờ.",
        "Người lớn uống 1 g mỗi ngày.",
        "Người lớn uống 250 mg mỗi ngày.",
        "Người lớn có thể tiêm bắp 150 mg, ngày 1 lần.",
        "Người lớn dùng 150 mg theo đường tiêm dưới da.",
        "Người lớn uống 250 mg mỗi 8 giờ trong 5 ngày.",
        "Trẻ 2 - 6 tuổi uống 10 mg/kg, ngày 2 lần.",
        "Trẻ em uống 15 mg/kg/ngày.",
        "Uống 10 mg/kg/ngày.",
        "Người lớn dùng 125 mg mỗi 24 giờ.",
        "Khi Clcr trên 10 ml/phút, dùng 125 mg mỗi 24 giờ.",
        "Người lớn không được uống 250 mg mỗi 8 giờ.",
        "Người lớn uống borafarin 250 mg mỗi 8 giờ.",
        "Người lớn uống ２５０ mg mỗi 8 giờ.",
        "Người lớn uống gấp đôi 250 mg mỗi 8 giờ.",
        "Người lớn uống 250 mg mỗi 8 giờ, rất an toàn.",
        "",
    ];
    assert_sorted("zentamol", Section::Dosage, &right, &wrong);
}

#[test]
fn a_weekly_dose_keeps_its_week() {
    let right = ["Người lớn uống 7,5 mg một lần mỗi tuần.", "Liều cho người lớn là 7,5 mg/tuần."];
    assert_sorted("borafarin", Section::Dosage, &right, &["Người lớn uống 7,5 mg.", "Người lớn uống 7,5 mg mỗi ngày."]);
}

#[test]
fn a_step_is_not_a_dose() {
    assert_dosing(
        "Uống 8 mg, chỉnh theo huyết áp.\n\nKhi chỉnh, tăng thêm 2 mg.",
        &["Uống 8 mg.", "Khi chỉnh liều, tăng 2 mg."],
        &["Khi chỉnh, tăng thêm 8 mg.", "Chỉnh bằng cách tăng giảm 8 mg.", "Uống 2 mg.", "Khi chỉnh, tăng lên 2 mg."],
    );
}

#[test]
fn a_settled_dose_is_no_starting_dose() {
    assert_dosing(
        "Liều ban đầu tùy từng người:\n\nLiều cân bằng vào khoảng 6 mg/ngày.",
        &["Liều cân bằng là 6 mg mỗi ngày.", "Liều duy trì là 6 mg/ngày."],
        &["Liều ban đầu là 6 mg/ngày."],
    );
}

#[test]
fn counted_doses_keep_their_count_and_their_week() {
    assert_dosing(
        "Vảy nến: Uống 12 mg mỗi tuần 1 lần, hoặc uống 3 liều, mỗi liều 4 mg, cách nhau 12 giờ, tối đa 30 mg/tuần.",
        &["Vảy nến: uống 3 liều, mỗi liều 4 mg, cách 12 giờ, tối đa 30 mg/tuần."],
        &[
            "Vảy nến: uống 4 mg, cách 12 giờ.",
            "Vảy nến: uống 4 mg.",
            "Vảy nến: uống 3 liều, mỗi liều 4 mg, cách 12 giờ.",
        ],
    );
}

#[test]
fn a_threshold_with_no_unit_keeps_its_side_and_its_meaning() {
    assert_dosing(
        "INR dưới 1,5 cho thấy tác dụng chưa đủ.\n\nINR trên 4 cho thấy tác dụng quá mức.",
        &["INR > 4 cho thấy tác dụng quá mức.", "INR nhỏ hơn 1,5 cho thấy tác dụng chưa đủ."],
        &[
            "INR dưới 1,5 cho thấy tác dụng quá mức.",
            "INR dưới 4 cho thấy tác dụng quá mức.",
            "INR trên 4 cho thấy tác dụng chưa đủ.",
        ],
    );
}

#[test]
fn a_score_keeps_its_side() {
    let wrong = ["Ngừng thuốc khi điểm an thần dưới 4.", "Ngừng thuốc khi điểm an thần là 4."];
    assert_dosing("Ngừng thuốc khi điểm an thần trên 4.", &["Khi điểm an thần > 4, ngừng thuốc."], &wrong);
}

#[test]
fn a_comparison_is_not_reversed() {
    assert_dosing(
        "Viên nang ít gây buồn nôn hơn viên sủi.",
        &["Viên nang gây buồn nôn ít hơn viên sủi.", "Viên sủi gây buồn nôn nhiều hơn viên nang."],
        &["Viên sủi ít gây buồn nôn hơn viên nang.", "Viên nang gây buồn nôn nhiều hơn viên sủi."],
    );
}

#[test]
fn an_obligation_is_neither_weakened_nor_made_up() {
    assert_dosing(
        "Khi sốt cao, nhất thiết phải đo điện giải, và có thể cần thở oxy.\n\nNên súc miệng sau mỗi liều.",
        &[
            "Khi sốt cao, bắt buộc đo điện giải.",
            "Cần đo điện giải khi sốt cao.",
            "Khi sốt cao có thể phải thở oxy, và phải đo điện giải.",
            "Cần súc miệng sau mỗi liều.",
        ],
        &[
            "Khi sốt cao, có thể cần đo điện giải.",
            "Khi sốt cao, nên đo điện giải.",
            "Khi sốt cao, phải thở oxy.",
            "Khi sốt cao, nên thở oxy.",
            "Nhất thiết phải súc miệng sau mỗi liều.",
            "Có thể súc miệng sau mỗi liều.",
        ],
    );
}

#[test]
fn a_ban_is_not_advice_nor_advice_a_ban() {
    assert_dosing(
        "Không được nghiền viên.\n\nKhông nên lái xe.",
        &["Cấm nghiền viên.", "Tránh nghiền viên.", "Nên tránh lái xe."],
        &["Không nên nghiền viên.", "Không cần nghiền viên.", "Nên tránh nghiền viên.", "Không được lái xe."],
    );
    let (right, wrong) = (["Không được dùng zentamol khi bị hen."], ["Không nên dùng zentamol khi bị hen."]);
    assert_sorted("zentamol", Section::Contraindications, &right, &wrong);
}

#[test]
fn a_refusal_names_the_schedule_that_was_dropped() {
    let formulary = dosing("Xơ phổi: Mỗi tuần uống 4 ngày, mỗi ngày 3 mg.\n\nTrẻ em: Uống 3 mg/ngày.");
    let Verdict { detail, .. } = verify(&formulary, "zentamol", Section::Dosage, "Xơ phổi: mỗi ngày 3 mg.");
    assert!(detail.contains("not given every day") && detail.contains("4 ngày"), "{detail}");
}

#[test]
fn with_no_model_the_command_says_that_prose_is_not_judged() {
    let rig = Rig::new(Script::Faithful).set("DUOCTHU_MODEL", "");
    let output = rig.run(&["verify", "-"], &statement(1, "zentamol", "Không dùng khi bị hen.").to_string());
    assert!(String::from_utf8_lossy(&output.stdout).contains("prose not judged"));
    assert!(String::from_utf8_lossy(&output.stderr).contains("prose was not judged"));
}

#[test]
fn negations_directions_and_roles_are_kept() {
    let right = ["Nồng độ borafarin tăng khi dùng cùng zentamol.", "Rifampicin có thể làm giảm tác dụng của zentamol."];
    let wrong = [
        "Zentamol làm giảm nồng độ borafarin.",
        "Zentamol không làm tăng nồng độ borafarin.",
        "Borafarin làm tăng nồng độ zentamol.",
        "Zentamol làm tăng nồng độ rifampicin trong máu.",
        "Zentamol có thể làm giảm tác dụng của rifampicin.",
    ];
    assert_sorted("zentamol", Section::Interactions, &right, &wrong);
    let wrong =
        ["Có thể dùng zentamol khi bị hen.", "Zentamol không bị chống chỉ định khi bị hen.", "Không dùng khi suy tim."];
    assert_sorted("zentamol", Section::Contraindications, &["Không dùng zentamol cho người bị hen."], &wrong);
    let wrong = ["Dung dịch đã pha bền 10 ngày ở 25 °C.", "Có thể để đông lạnh."];
    assert_sorted("zentamol", Section::Storage, &["Ở 4 độ C, dung dịch đã pha ổn định mười ngày."], &wrong);
}

#[test]
fn a_long_or_crowded_claim_is_refused() {
    let (long, crowded) = ("uống ".repeat(100_000), "250 mg hoặc ".repeat(300));
    let directed = format!("Người lớn uống 250 mg {}", "trước ".repeat(600));
    assert_sorted("zentamol", Section::Dosage, &[], &[&long, &crowded, &directed]);
}

fn statement(id: u32, drug: &str, claim: &str) -> Value {
    json!({"id": id, "drug": drug, "section": "Chống chỉ định", "claim": claim})
}

#[test]
fn a_file_gives_the_same_verdicts_however_it_was_saved() {
    let all = [statement(1, "Zentamol", "Không dùng khi bị hen."), statement(2, "khongco", "Không dùng khi bị hen.")];
    let lines = format!("{}\n{}\n", all[0], all[1]);
    let utf16: Vec<u8> = format!("\u{feff}{lines}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows = format!("\u{feff}{}", lines.replace('\n', "\r\n\r\n").replace('ù', "u\u{300}"));
    let rig = Rig::new(Script::Faithful);
    for content in [lines.into_bytes(), utf16, windows.into_bytes(), serde_json::to_vec_pretty(&all).unwrap()] {
        let output = rig.run(&["verify", "--json", rig.file("statements", content).to_str().unwrap()], "");
        let verdicts: Vec<Value> = serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
        let verdicts: Vec<_> = verdicts.iter().map(|it| json!([it["id"], it["supported"], it["reason"]])).collect();
        assert_eq!(verdicts, [json!([1, true, "grounded"]), json!([2, false, "drug_not_in_formulary"])]);
        assert_eq!(output.status.code(), Some(1));
    }
}

#[test]
fn a_bad_line_is_named_before_anything_is_checked() {
    let input = format!("{}\n{{\"drug\": \"zentamol\"}}\n", statement(1, "zentamol", "Không dùng khi bị hen."));
    let output = Rig::new(Script::Faithful).run(&["verify", "-"], &input);
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 2: \"section\" must be text"));
}

#[test]
fn with_a_model_set_the_judge_has_a_say() {
    let rig = Rig::playing(|call| Move::Say(writer::verdicts(&call.data, false)));
    let output = rig.run(&["verify", "-"], &statement(1, "zentamol", "Không dùng khi bị hen.").to_string());
    assert!(String::from_utf8_lossy(&output.stdout).contains("unsupported_claim"));
}

/// The first call is accepted only if the second arrives while it waits.
#[test]
fn statements_are_judged_side_by_side_and_reported_in_order() {
    let (arrived, arrival) = std::sync::mpsc::channel();
    let arrival = std::sync::Mutex::new(arrival);
    let rig = Rig::playing(move |call| {
        let wait = || arrival.lock().unwrap().recv_timeout(std::time::Duration::from_secs(20)).is_ok();
        let accepts = if call.earlier == 0 { tokio::task::block_in_place(wait) } else { arrived.send(()).is_ok() };
        Move::Say(writer::verdicts(&call.data, accepts))
    });
    let lines = [1, 2].map(|id| statement(id, "zentamol", "Không dùng khi bị hen.").to_string());
    let output = rig.run(&["verify", "-"], &lines.join("\n"));
    assert_eq!(String::from_utf8_lossy(&output.stdout), "supported  1\nsupported  2\n");
    assert_eq!(rig.server.tasks(), ["judge", "judge"]);
}
