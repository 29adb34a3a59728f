use duocthu_core::agent::Ports;
use duocthu_core::reply::{AnswerMode, BlockKind, Decision, LookupStatus, NoticeCode};
use duocthu_core::request::ChatRequest;

use crate::{after, agent, cites, send, talk, talk_to, text};

#[test]
fn every_demo_reply_says_that_it_is_not_for_clinical_use() {
    for message in ["chỉ định warfarin", "liều", "chào bạn", "chỉ định remdesivir"] {
        let reply = talk(&[message]);
        assert!(reply.notices.iter().any(|notice| notice.code == NoticeCode::DemoFormulary));
        assert!(text(&reply).contains("không dùng cho lâm sàng"), "{message}");
    }
}

#[test]
fn an_unknown_drug_beside_a_known_one_is_reported() {
    let reply = talk(&["chống chỉ định của metformin và dapagliflozin"]);
    assert!(reply.drugs == ["metformin"] && reply.unknown_drugs == ["dapagliflozin"]);
    let statuses: Vec<_> = reply.plan.lookups.iter().map(|lookup| lookup.status).collect();
    assert_eq!(statuses, [LookupStatus::Answered, LookupStatus::UnknownDrug]);
}

#[test]
fn a_brand_is_answered_under_its_generic_and_says_so() {
    assert!(text(&talk(&["chỉ định của Aspegic"])).contains("Aspegic là biệt dược của Acid acetylsalicylic"));
}

#[test]
fn a_narrow_question_is_led_by_the_sentence_that_answers_it() {
    let reply = talk(&["thoi gian ban thai cua aspirin"]);
    assert!(reply.citations[0].evidence_text.as_ref().unwrap().contains("2 - 3 giờ"));
}

#[test]
fn a_ban_for_this_patient_comes_first() {
    let reply = talk(&["BN bị hen, người lớn, liều aspirin?"]);
    let first_quote = reply.blocks.iter().find(|block| !block.citations.is_empty()).unwrap();
    assert!(first_quote.kind == BlockKind::Warning && first_quote.text.contains("hen"));
}

#[test]
fn silence_is_not_worded_as_safety() {
    let reply = talk(&["BN bị vảy nến uống omeprazol được không"]);
    assert!(text(&reply).contains("không có nghĩa là an toàn") && cites(&reply, "chong_chi_dinh"));
}

#[test]
fn a_symptom_lists_the_drugs_indicated_and_not_those_it_forbids() {
    let reply = talk(&["loét dạ dày dùng thuốc gì"]);
    assert_eq!(reply.answer_mode, AnswerMode::List);
    assert!(reply.drugs.contains(&"omeprazol".to_owned()) && !reply.drugs.contains(&"ibuprofen".to_owned()));
}

#[test]
fn every_quick_reply_of_an_overview_leads_to_its_section() {
    let agent = agent(Ports::default());
    for drug in ["aspirin", "simvastatin", "adrenalin"] {
        let overview = talk_to(&agent, &[drug]);
        assert!(overview.answer_mode == AnswerMode::Overview && overview.quick_replies.len() > 5);
        for choice in &overview.quick_replies {
            let reply = send(&agent, &ChatRequest { ..after(&overview, &choice.message) });
            let is_there = reply.citations.iter().all(|citation| citation.title.ends_with(&choice.label));
            let is_gated = reply.decision == Decision::Clarify && choice.label.starts_with("Liều");
            assert!(
                reply.drugs == overview.drugs && ((is_there && !reply.citations.is_empty()) || is_gated),
                "{choice:?}"
            );
        }
    }
}
