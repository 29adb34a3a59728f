//! The providers' requests, their failures, and the budget.

use std::time::Duration;

use duocthu_core::reply::Reason;
use duocthu_tests::converse::writer::{self, Lie};
use duocthu_tests::converse::{Move, Script};

use crate::rig::{DOSE, Rig, shown};

#[test]
fn each_fault_has_its_reason_and_its_number_of_tries() {
    let rigs = || {
        [
            (Rig::new(Script::Throttled), Reason::ProviderUnavailable, 3),
            (Rig::new(Script::Failing), Reason::ProviderUnavailable, 3),
            (Rig::new(Script::Denied), Reason::ProviderUnavailable, 1),
            (Rig::playing(|_| Move::Fail(400)), Reason::ProviderUnavailable, 1),
            (Rig::new(Script::CutOff), Reason::MalformedOutput, 2),
            (Rig::new(Script::Malformed), Reason::MalformedOutput, 2),
            (Rig::playing(|_| Move::Garble), Reason::MalformedOutput, 2),
        ]
    };
    for (rig, reason, tries) in
        rigs().into_iter().chain(rigs().map(|(rig, why, tries)| (rig.through_openai(), why, tries)))
    {
        let reply = rig.ask(DOSE);
        assert_eq!((reply.reason, rig.server.calls().len(), reply.usage.model_calls as usize), (reason, tries, tries));
        assert!(!shown(&reply).contains("mg"));
    }
}

#[test]
fn a_throttled_call_is_tried_again() {
    let rig = Rig::playing(|call| if call.earlier == 0 { Move::Fail(429) } else { Script::Faithful.play(call) });
    let reply = rig.ask(DOSE);
    assert_eq!((reply.reason, reply.usage.model_calls), (Reason::Grounded, 4));
}

#[test]
fn a_hung_or_slow_provider_ends_in_an_abstention_inside_the_budget() {
    let slow = Script::Slow(Duration::from_millis(2_000));
    for rig in [Rig::new(Script::Hung), Rig::new(Script::Hung).through_openai(), Rig::new(slow)] {
        let reply = rig.set("DUOCTHU_BUDGET_MS", "3000").ask(DOSE);
        assert_eq!((reply.reason, reply.generated), (Reason::RequestBudgetExhausted, false));
        assert!(reply.usage.elapsed_ms <= 3_000, "{} ms", reply.usage.elapsed_ms);
    }
}

#[test]
fn no_turn_makes_more_than_eight_calls() {
    let rig = Rig::playing(|call| match call.task {
        _ if call.earlier % 3 < 2 => Move::Fail(429),
        "judge" => Move::Say(writer::verdicts(&call.data, true)),
        _ if call.earlier == 2 => Script::Lying(Lie::Unit).play(call),
        _ => Script::Faithful.play(call),
    });
    assert_eq!((rig.ask(DOSE).reason, rig.server.calls().len()), (Reason::RequestBudgetExhausted, 8));
}

#[test]
fn a_request_has_a_constant_prefix_a_token_limit_and_no_temperature() {
    let rig = Rig::new(Script::Faithful);
    rig.ask(&format!("{DOSE}\nChống chỉ định của zentamol?"));
    let writes: Vec<_> = rig.server.calls().into_iter().filter(|call| call.task == "write").collect();
    let request = &writes[0].request;
    assert_eq!(request["system"], writes[1].request["system"]);
    assert_eq!(request["system"][1]["cachePoint"]["type"], "default");
    assert_eq!(request["inferenceConfig"], serde_json::json!({"maxTokens": 4000}));
    assert_eq!(request["outputConfig"], serde_json::json!({"effort": "low"}));
    assert!(!writes[0].system.contains("zentamol"));
}

#[test]
fn every_way_of_getting_json_works_with_both_providers() {
    let ways = [
        ("schema", "/outputConfig/textFormat/structure/jsonSchema/schema", "/response_format/json_schema/schema"),
        ("tool", "/toolConfig/tools/0/toolSpec/inputSchema/json", "/tools/0/function/parameters"),
        ("prompt", "/system/0/text", "/messages/0/content"),
    ];
    for (way, in_converse, in_openai) in ways {
        let rig = || Rig::new(Script::Faithful).set("DUOCTHU_MODEL_JSON", way);
        for (rig, schema) in [(rig(), in_converse), (rig().through_openai(), in_openai)] {
            assert_eq!(rig.ask(DOSE).reason, Reason::Grounded, "{way}");
            assert!(
                rig.server.calls()[0].request.pointer(schema).unwrap().to_string().contains("additionalProperties")
            );
        }
    }
}
