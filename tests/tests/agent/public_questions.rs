use std::path::PathBuf;
use std::sync::Arc;

use duocthu_core::agent::{Agent, Ports, Settings};
use duocthu_core::text::fold;
use duocthu_core::vocabulary::TurnType;

use crate::talk_to;

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn no_public_question_is_answered_about_the_drug_before_it() {
    let data = PathBuf::from(std::env::var_os("DUOCTHU_SAMPLES").unwrap()).join("data");
    let formulary =
        duocthu_ingest::from_paths(&[data.join("book")], &[data.join("trade-names/brands.csv")], None).unwrap();
    let agent = Agent::new(Arc::new(formulary), Ports::default(), Settings::default());
    let files = ["vimq-drug.jsonl", "vihealthbert-faq-drug.jsonl"];
    let lines = files.map(|file| std::fs::read_to_string(data.join("questions").join(file)).unwrap()).join("\n");
    let questions = lines.lines().filter_map(|line| serde_json::from_str::<serde_json::Value>(line).ok());
    let (mut asked, mut strays) = (0, Vec::new());
    for question in questions {
        let question = question["text"].as_str().unwrap();
        asked += 1;
        for first in ["chống chỉ định của metformin", "liều metformin", "liều metformin người lớn"] {
            let reply = talk_to(&agent, &[first, question]);
            let is_about_it =
                reply.turn_type != TurnType::SymptomToDrug && reply.drugs.contains(&"metformin".to_owned());
            if is_about_it && !fold(question).contains("metformin") && !fold(question).contains("glucophage") {
                strays.push(format!("{first}; {question}"));
            }
        }
    }
    assert!(asked > 1_000 && strays.is_empty(), "{}", strays.join("\n"));
}
