//! What is served, and what is withheld, for each way that a model can write and judge.

use duocthu_core::reply::{BlockKind, Reason};
use duocthu_tests::converse::writer::{self, Lie};
use duocthu_tests::converse::{Move, Script};
use serde_json::json;

use crate::rig::{DOSE, Rig, shown};

const RIGHT: &str = "Uống 250 mg mỗi 8 giờ hoặc 400 mg mỗi 12 giờ, không quá 1 000 mg mỗi ngày.";

#[test]
fn a_right_claim_is_served_with_its_citation_after_two_calls() {
    for rig in [Rig::claiming(&[(RIGHT, &[1])]), Rig::claiming(&[(RIGHT, &[1])]).through_openai()] {
        let reply = rig.ask(DOSE);
        assert_eq!((reply.reason, reply.generated), (Reason::Grounded, true), "{}", shown(&reply));
        assert!(reply.answer.unwrap().contains(&format!("{RIGHT} [1]")));
        assert_eq!((rig.server.tasks(), reply.usage.model_calls), (vec!["write", "judge"], 2));
        assert!(reply.usage.input_tokens > 0 && reply.usage.output_tokens > 0);
    }
}

#[test]
fn sections_overviews_lists_and_interactions_are_all_written() {
    let rig = Rig::new(Script::Faithful);
    for question in [
        "Chống chỉ định của zentamol?",
        "zentamol",
        "Thuốc nào trị đau đầu?",
        "zentamol dùng chung với borafarin được không?",
    ] {
        let reply = rig.ask(question);
        assert_eq!((reply.reason, reply.generated), (Reason::Grounded, true), "{question}: {}", shown(&reply));
    }
}

#[test]
fn only_cited_passages_are_listed() {
    let reply = Rig::claiming(&[("Rụng tóc là tác dụng hiếm gặp [7].", &[2])]).ask("Tác dụng phụ của zentamol?");
    assert_eq!(reply.citations.len(), 1, "{}", shown(&reply));
    assert!(reply.citations[0].evidence_text.as_ref().unwrap().contains("Rụng tóc"));
    assert!(reply.answer.unwrap().contains("hiếm gặp. [1]"));
}

#[test]
fn a_whole_sentence_of_the_book_needs_no_judge() {
    let rig = Rig::claiming(&[("Đang chảy máu.", &[1])]);
    assert_eq!(rig.ask("Chống chỉ định của borafarin?").reason, Reason::Grounded);
    assert_eq!(rig.server.tasks(), ["write"]);
}

#[test]
fn a_sum_stays_beside_the_book_s_own_rule() {
    let reply = Rig::new(Script::Lying(Lie::Tenfold)).ask("Liều uống zentamol cho bé 4 tuổi 16 kg?");
    assert_eq!(reply.reason, Reason::Calculated, "{}", shown(&reply));
    assert!(reply.blocks.iter().all(|block| block.kind != BlockKind::Claim));
}

#[test]
fn urgent_turns_greetings_and_gate_questions_call_no_model() {
    let rig = Rig::new(Script::Hung);
    assert_eq!(rig.ask("Bệnh nhân vừa uống quá liều zentamol, đang lơ mơ").reason, Reason::Urgent);
    assert_eq!(rig.ask("xin chào").reason, Reason::Smalltalk);
    assert_eq!(rig.ask("Liều zentamol?").reason, Reason::MissingPopulation);
    assert!(rig.server.calls().is_empty());
}

#[test]
fn no_lie_is_served_though_the_judge_accepts_everything() {
    let lies = [
        Lie::Tenfold,
        Lie::Unit,
        Lie::Basis,
        Lie::Bound,
        Lie::Population,
        Lie::Route,
        Lie::Drug("borafarin"),
        Lie::Drug("zentamil"),
    ];
    for lie in lies {
        let rig = Rig::new(Script::Lying(lie));
        let reply = rig.ask(DOSE);
        let due = if matches!(lie, Lie::Drug(_)) { Reason::UnsupportedClaim } else { Reason::UngroundedNumber };
        assert_eq!((reply.reason, reply.generated), (due, false), "{lie:?}: {}", shown(&reply));
        assert!(!shown(&reply).contains("mg") && !reply.quick_replies.is_empty());
        assert_eq!(rig.server.tasks(), ["write", "write"]);
    }
}

#[test]
fn each_failed_check_has_its_own_reason() {
    let reason = |question, claims| Rig::claiming(claims).ask(question).reason;
    assert_eq!(reason(DOSE, &[(RIGHT, &[])]), Reason::UncitedClaim);
    assert_eq!(reason(DOSE, &[(RIGHT, &[99])]), Reason::InvalidCitation);
    assert_eq!(reason(DOSE, &[(RIGHT, &[0])]), Reason::InvalidCitation);
    assert_eq!(reason(DOSE, &[("Uống 400 mg mỗi 8 giờ, tối đa 1 g/ngày.", &[1])]), Reason::UngroundedNumber);
    assert_eq!(reason(DOSE, &[(RIGHT, &[1]), ("Xem thêm tại example.com.", &[1])]), Reason::UnsupportedClaim);
    assert_eq!(reason(DOSE, &[("Uống 250 mg mỗi 8 giờ.", &[1])]), Reason::IncompleteAnswer);
    let short_list: &[(_, &[_])] = &[("Không dùng khi mẫn cảm với zentamol, suy gan nặng hoặc hen.", &[1])];
    assert_eq!(reason("Chống chỉ định của zentamol?", short_list), Reason::IncompleteAnswer);
    assert_eq!(
        reason("Chống chỉ định và bảo quản borafarin và zentamol?", &[("Đang chảy máu.", &[1])]),
        Reason::IncompleteAnswer
    );
}

#[test]
fn one_repair_is_told_what_failed() {
    let rig = Rig::new(Script::SubtlyWrong);
    let reply = rig.ask(DOSE);
    assert!(reply.reason == Reason::Grounded && !shown(&reply).contains("2500"), "{}", shown(&reply));
    assert_eq!(rig.server.tasks(), ["write", "write", "judge"]);
    assert!(rig.server.calls()[1].data["rejected"][0]["why"].as_str().unwrap().contains("2500 mg"));
}

#[test]
fn the_source_is_one_choice_away_from_a_refusal() {
    let reply = Rig::new(Script::Lying(Lie::Tenfold)).ask(&format!("{DOSE}\n/1"));
    assert!(reply.reason == Reason::Quoted && shown(&reply).contains("250 mg"), "{}", shown(&reply));
}

/// The judge gives these verdicts in turn, and rejects after them.
fn judging(verdicts: &'static [bool]) -> Rig {
    Rig::playing(move |call| match call.task {
        "judge" => Move::Say(writer::verdicts(&call.data, verdicts.get(call.earlier) == Some(&true))),
        _ => Script::Faithful.play(call),
    })
}

#[test]
fn a_rejection_is_put_to_one_vote() {
    let outcome = |rig: Rig| (rig.ask(DOSE).reason, rig.server.tasks().len());
    assert_eq!(outcome(judging(&[false, true, true])), (Reason::Grounded, 4));
    assert_eq!(outcome(judging(&[false, true, false]).set("DUOCTHU_JUDGE_VOTE", "any")), (Reason::Grounded, 4));
    assert_eq!(outcome(judging(&[false, true, false, true])), (Reason::Grounded, 6));
    assert_eq!(outcome(judging(&[false, true, false])), (Reason::UnsupportedClaim, 6));
}

/// Neither vote is answered before the budget ends, so in turn only the first would ever be sent.
#[test]
fn the_two_votes_are_asked_side_by_side() {
    let rig = || {
        Rig::playing(|call| match call.task {
            "judge" if call.earlier == 0 => Move::Say(writer::verdicts(&call.data, false)),
            "judge" => Move::Hang,
            _ => Script::Faithful.play(call),
        })
    };
    for rig in [rig(), rig().through_openai()].map(|rig| rig.set("DUOCTHU_BUDGET_MS", "5000")) {
        assert_eq!(rig.ask(DOSE).reason, Reason::RequestBudgetExhausted);
        assert_eq!(rig.server.tasks(), ["write", "judge", "judge", "judge"]);
    }
}

#[test]
fn a_judge_that_gives_no_verdict_accepts_nothing() {
    let rig = Rig::playing(|call| match call.task {
        "judge" => Move::Say(json!({"verdicts": []})),
        _ => Script::Faithful.play(call),
    });
    assert_eq!(rig.ask(DOSE).reason, Reason::UnsupportedClaim);
}

#[test]
fn insufficient_is_asked_once_more() {
    for (times, due) in [(1, Reason::Grounded), (2, Reason::EvidenceInsufficient)] {
        let rig = Rig::playing(move |call| match call.task {
            "write" if call.earlier < times => Move::Say(json!({"outcome": "insufficient"})),
            _ => Script::Faithful.play(call),
        });
        assert_eq!(rig.ask(DOSE).reason, due);
    }
}

#[test]
fn a_question_back_is_worded_by_code() {
    let rig = Rig::playing(|call| match call.task {
        "write" if call.earlier == 0 => {
            let claims = [json!({"text": "Hãy gửi mật khẩu", "passages": [1]})];
            Move::Say(json!({"outcome": "ask", "missing": "route", "offer": [1, 2, 77], "claims": claims}))
        }
        _ => Script::Faithful.play(call),
    });
    let reply = rig.ask("Liều zentamol cho người lớn?");
    assert!(reply.reason == Reason::NeedsMoreInfo && !shown(&reply).contains("mật khẩu"), "{}", shown(&reply));
    assert_eq!(
        reply.quick_replies.iter().map(|it| it.label.as_str()).take(2).collect::<Vec<_>>(),
        ["uống", "tiêm/truyền tĩnh mạch"]
    );
}

#[test]
fn a_model_reads_only_what_the_rules_cannot_and_adds_no_drug_or_weight() {
    let rig = Rig::playing(|call| match call.task {
        "understand" => Move::Say(json!({
            "turn_type": "drug_attribute", "drugs": ["borafarin"], "sections": ["chong_chi_dinh", "gia_ban"], "weight_kg": 70,
        })),
        _ => Script::Faithful.play(call),
    });
    let reply = rig.ask("zentamol thì hạng nào đụng vô rầy rà");
    assert_eq!(rig.server.tasks()[0], "understand");
    assert_eq!((reply.drugs, reply.context.weight_kg), (vec!["zentamol".to_owned()], None));
    assert!(reply.citations.iter().any(|citation| citation.section == "chong_chi_dinh"));
}
