//! The checks and the scripted model on the sample monographs. Run with `--ignored --nocapture` to see the figures.

use std::fs;

use duocthu_core::answer::verify::{Claim, Evidence, Verifier};
use duocthu_core::formulary::{Formulary, Named};
use duocthu_core::reply::{Decision, Reply};
use duocthu_core::vocabulary::Section;
use duocthu_tests::converse::Script;
use duocthu_tests::converse::writer::{self, Lie};
use serde_json::{Value, json};

use crate::rig::{Rig, Served, sample};
use crate::statements::verify;

const OWN_STATEMENTS: &str = include_str!("statements.jsonl");

fn formulary() -> Formulary {
    duocthu_ingest::from_paths(&[sample("data/book").into()], &[], None).unwrap()
}

fn lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn no_false_statement_passes_and_nine_in_ten_true_ones_do() {
    let formulary = formulary();
    for file in [fs::read_to_string(sample("cases/statements.jsonl")).unwrap().as_str(), OWN_STATEMENTS] {
        let passes = |case: &&Value| {
            let field = |name: &str| case[name].as_str().unwrap();
            verify(&formulary, field("drug"), Section::from_key(field("section")).unwrap(), field("claim")).supported
        };
        let (right, wrong): (Vec<_>, Vec<_>) = lines(file).into_iter().partition(|case| case["supported"] == true);
        let (passed, let_through) =
            (right.iter().filter(passes).count(), wrong.iter().filter(passes).collect::<Vec<_>>());
        println!("passed {passed} of {} true and {} of {} false", right.len(), let_through.len(), wrong.len());
        assert!(let_through.is_empty() && passed * 10 >= right.len() * 9, "{let_through:#?}");
    }
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn every_dosing_passage_can_be_reworded_but_not_with_another_amount_or_drug() {
    let (formulary, mut tried, mut refused, mut lies, mut served) = (formulary(), 0, 0, 0, Vec::new());
    for id in formulary.ids().unwrap() {
        let Some(Named::Drug(named)) = formulary.resolve(&id).unwrap() else { panic!("{id}") };
        let drug = formulary.drug(&named).unwrap();
        let passages = drug.section(Section::Dosage).filter(|passage| passage.is_servable());
        let evidence: Vec<_> = passages.map(|passage| Evidence::labelled(drug.clone(), passage.clone())).collect();
        let verifier = Verifier::new(&formulary, &evidence).unwrap();
        for (place, Evidence { passage, .. }) in evidence.iter().enumerate() {
            let data = json!({"passages": [{"n": place + 1, "drug": named.name, "text": passage.text}]});
            let write = |lie| writer::write(&data, lie)["claims"].take();
            let check = |claims: Value| verifier.check_all(&serde_json::from_value::<Vec<Claim>>(claims).unwrap());
            tried += 1;
            if let Err(rejections) = check(write(None)) {
                refused += 1;
                println!("refused {}: {}", passage.id, json!(rejections));
            }
            let of_amounts = [Lie::Unit, Lie::Basis].into_iter().filter(|_| passage.scope.amount);
            for lie in of_amounts.chain([Lie::Tenfold, Lie::Drug("zentamol")]) {
                let told = write(Some(lie));
                lies += usize::from(told != write(None));
                if told != write(None) && check(told.clone()).is_ok() {
                    served.push(format!("{lie:?} {}: {told}", passage.id));
                }
            }
        }
    }
    println!("{refused} of {tried} rewordings refused; {} of {lies} lies passed", served.len());
    assert!(served.is_empty() && refused * 20 <= tried, "{served:#?}");
}

/// The reply that is scored for each turn of each case.
fn replies(served: &Served, file: &str) -> Vec<Reply> {
    let mut all = Vec::new();
    for case in lines(&fs::read_to_string(file).unwrap()) {
        let mut conversation = None::<String>;
        for turn in case["turns"].as_array().into_iter().flatten() {
            let mut say = |words: &str| {
                let reply = served.say(words, conversation.as_deref());
                conversation = Some(reply.conversation_id.clone());
                reply
            };
            let reply = say(turn["say"].as_str().unwrap());
            let more = turn["if_asked"].as_str().filter(|_| reply.decision == Decision::Clarify);
            all.push(more.map_or(reply, say));
        }
    }
    all
}

#[test]
#[ignore = "needs the samples in DUOCTHU_SAMPLES"]
fn a_faithful_model_keeps_the_cases_right_in_two_calls_an_answer() {
    let (book, brands) = (sample("data/book"), sample("data/trade-names/brands.csv"));
    let rig = Rig::new(Script::Faithful).ingesting(&[&book, "--brands", &brands]);
    let files = [sample("cases/lookup.jsonl"), sample("cases/dialogue.jsonl")];
    let served = rig.serve();
    let scored = files.each_ref().map(|file| rig.run(&["eval", file, "--url", &served.url, "--min-right", "0.95"], ""));
    scored.iter().for_each(|output| println!("{}", String::from_utf8_lossy(&output.stdout)));
    for task in ["understand", "write", "judge"] {
        let calls: Vec<_> = rig.server.calls().into_iter().filter(|call| call.task == task).collect();
        let mut sizes: Vec<_> = calls.iter().map(|call| call.data.to_string().chars().count()).collect();
        sizes.sort_unstable();
        let (fixed, mean) =
            (calls.first().map(|it| it.system.chars().count()), sizes.iter().sum::<usize>().checked_div(sizes.len()));
        println!("{task}: {} calls; characters: fixed {fixed:?}, mean {mean:?}, most {:?}", calls.len(), sizes.last());
    }

    let [lookups, dialogues] = files.map(|file| replies(&served, &file));
    for reply in lookups.iter().filter(|reply| !reply.generated) {
        println!("not generated: {:?} {}", reply.drugs, reply.reason.key());
    }
    let generated = lookups.iter().filter(|reply| reply.generated).count();
    let answers: Vec<_> = lookups.iter().chain(&dialogues).filter(|it| it.decision == Decision::Answerable).collect();
    let calls: usize = answers.iter().map(|reply| reply.usage.model_calls as usize).sum();
    println!("{generated} of {} lookups generated; {calls} calls for {} answers", lookups.len(), answers.len());
    assert!(scored.iter().all(|output| output.status.success()));
    assert!(generated * 10 >= lookups.len() * 9 && calls <= answers.len() * 2);
}
