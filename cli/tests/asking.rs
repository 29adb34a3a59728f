//! Drives the real binary as a clinician does.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn run(args: &[&str], input: &[u8]) -> std::io::Result<Output> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duocthu"));
    command.env_clear().args(args).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn()?;
    child.stdin.take().map(|mut stdin| stdin.write_all(input)).transpose()?;
    child.wait_with_output()
}

fn json_lines(output: &Output) -> Vec<Value> {
    String::from_utf8_lossy(&output.stdout).lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

#[test]
fn ask_answers_from_the_demo_with_its_page() {
    let output = run(&["ask", "Người lớn uống paracetamol tối đa bao nhiêu một ngày?"], b"").unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains("4 g/ngày") && text.contains("tr. "), "{text}");
}

#[test]
fn chat_reads_a_file_as_windows_saves_it_and_takes_choices() {
    let output = run(&["chat", "--json"], "\u{feff}chỉ định warfarn\r\n\r\n/1\r\n".as_bytes()).unwrap();
    let reasons: Vec<_> = json_lines(&output).iter().map(|reply| reply["reason"].clone()).collect();
    assert_eq!(reasons, ["did_you_mean", "quoted"]);
}

#[test]
fn chat_reads_the_same_turns_in_utf16_and_with_any_line_end() {
    let text = "\u{feff}chi dinh warfarn\r\n/1\rwarfarin";
    let wide: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let reasons = |input: &[u8]| -> Vec<_> {
        json_lines(&run(&["chat", "--json"], input).unwrap()).iter().map(|reply| reply["reason"].clone()).collect()
    };
    let plain = reasons(b"chi dinh warfarn\n/1\nwarfarin\n");
    assert_eq!((plain.len(), &reasons(text.as_bytes()), &reasons(&wide)), (3, &plain, &plain));
}

#[test]
fn review_prints_its_findings_and_their_pages() {
    let output = run(&["review", "-"], "Warfarin 5 mg\rParacetamol 500 mg, 3 viên x 4 lần/ngày".as_bytes()).unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(text.contains("6 000 mg/ngày") && text.contains("[1] ") && text.contains(", tr. "), "{text}");
}

#[test]
fn a_bad_line_is_named_and_the_rest_are_answered() {
    let output = run(&["chat", "--json"], b"li\xeau\nwarfarin\n").unwrap();
    assert_eq!((output.status.code(), json_lines(&output).len()), (Some(2), 1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("line 1: the text is not UTF-8"));
}

#[test]
fn show_takes_a_brand_and_a_sections_shorthand() {
    let shown = json_lines(&run(&["show", "Efferalgan", "ccd", "--json"], b"").unwrap());
    assert_eq!(shown[0]["sections"][0]["key"], "chong_chi_dinh");
}

#[test]
fn show_ends_a_label_before_the_next_passage_without_one() {
    let shown = String::from_utf8(run(&["show", "warfarin", "tuong_tac_thuoc"], b"").unwrap().stdout).unwrap();
    let (_, banned) = shown.split_once("Chống chỉ định phối hợp").unwrap();
    let (banned, after) = banned.split_once("Tương tác thuốc").unwrap();
    assert!(banned.contains("Miconazol") && !banned.contains("Paracetamol") && after.contains("Paracetamol"));
}

#[test]
fn complete_suggests_names() {
    assert_eq!(
        json_lines(&run(&["complete", "warf", "--json"], b"").unwrap())[0]["suggestions"][0]["drug_id"],
        "warfarin"
    );
}

#[test]
fn bad_input_exits_with_2_and_names_the_cause() {
    let (long, this_file) = ("a".repeat(2_001), concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml"));
    for (args, cause) in [
        (vec!["ask", " "], "is empty"),
        (vec!["ask", &long], "longer than 2000"),
        (vec!["ask", "warfarin", "--pack", this_file], "not a duocthu pack"),
        (vec!["show", "warfarn"], "did you mean"),
        (vec!["show", "warfarin", "giá"], "no section is named"),
    ] {
        let output = run(&args, b"").unwrap();
        assert!(output.status.code() == Some(2) && output.stdout.is_empty(), "{cause}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause), "{cause}");
    }
}
