use duocthu_core::agent::Ports;
use duocthu_core::reply::Reason;
use duocthu_core::request::{ChatRequest, Fact};
use duocthu_core::vocabulary::Population;

use crate::{PARACETAMOL, after, agent, cites, send, talk, talk_to, text};

const CHILD: &str = "liều uống paracetamol cho bé 6 tuổi 20 kg";

#[test]
fn a_follow_up_inherits_the_drug_and_says_so() {
    let reply = talk(&["chỉ định warfarin", "cảm ơn", "còn tác dụng phụ?"]);
    assert_eq!((&reply.drugs, &reply.context.inherited), (&vec!["warfarin".to_owned()], &vec![Fact::Drug]));
    assert!(text(&reply).starts_with("Warfarin") && text(&reply).contains("lượt trước"));
}

#[test]
fn a_question_that_stands_alone_inherits_no_drug() {
    for message in ["thuốc ho có dùng được cho bà bầu không", "liều dapagliflozin", "trẻ sốt có nên tắm không?"]
    {
        for first in ["chống chỉ định metformin", "liều metformin"] {
            assert!(!talk(&[first, message]).drugs.contains(&"metformin".to_owned()), "{first}; {message}");
        }
    }
}

#[test]
fn after_an_unknown_drug_the_one_before_it_is_gone() {
    assert_eq!(talk(&["chỉ định metformin", "còn remdesivir?", "tác dụng phụ?"]).reason, Reason::DrugNotInFormulary);
}

#[test]
fn a_near_miss_needs_a_yes() {
    let reply = talk(&["chống chỉ định colchisin", "ừ"]);
    assert!(reply.drugs == ["colchicin"] && cites(&reply, "chong_chi_dinh"));
    assert_eq!(talk(&["chống chỉ định colchisin", "không"]).reason, Reason::DrugNotInFormulary);
}

#[test]
fn short_replies_fill_the_open_question() {
    let reply = talk(&["liều uống paracetamol", "trẻ em", "6 tuổi", "20"]);
    assert_eq!((reply.context.age_months, reply.context.weight_kg), (Some(72.0), Some(20.0)));
    assert!(reply.drugs == [PARACETAMOL] && reply.answer.is_some());
}

#[test]
fn a_correction_replaces_one_fact_and_a_new_patient_all() {
    let facts = |message| {
        let context = talk(&[CHILD, message]).context;
        (context.age_months, context.weight_kg)
    };
    assert_eq!(facts("à nhầm, 22 kg"), (Some(72.0), Some(22.0)));
    assert_eq!(facts("còn bé 10 tuổi?"), (Some(120.0), None));
    assert_eq!(facts("còn bé 30 kg thì sao"), (None, Some(30.0)));
    assert_eq!(facts("còn người lớn?"), (None, None));
    assert_eq!(facts("bệnh nhân khác, liều ibuprofen?"), (None, None));
    assert_eq!(facts("mẹ bé uống thì sao"), (None, None));
    assert_eq!(facts("liều ibuprofen?"), (Some(72.0), Some(20.0)));
}

#[test]
fn a_child_after_an_adult_is_asked_about() {
    assert_eq!(talk(&["liều ibuprofen người lớn", "còn trẻ em thì sao"]).reason, Reason::MissingPediatricAgeOrWeight);
}

#[test]
fn a_population_in_a_general_question_does_not_linger() {
    let reply = talk(&["có thai dùng warfarin được không", "chỉ định của omeprazol"]);
    assert!(!reply.context.populations.contains(&Population::Pregnant));
}

#[test]
fn a_fact_can_be_forgotten_by_name() {
    let agent = agent(Ports::default());
    let request = ChatRequest { forget: vec![Fact::Weight], ..after(&talk_to(&agent, &[CHILD]), "liều ibuprofen") };
    let reply = send(&agent, &request);
    assert_eq!((reply.reason, reply.context.age_months), (Reason::MissingPediatricAgeOrWeight, Some(72.0)));
}

#[test]
fn a_second_drug_pairs_with_the_first() {
    assert_eq!(talk(&["chỉ định warfarin", "uống chung với ibuprofen được không"]).pairs.len(), 1);
}

#[test]
fn a_swap_keeps_the_rest_of_the_question() {
    let reply = talk(&["simvastatin + clarithromycin", "đổi sang atorvastatin thì sao"]);
    assert!(reply.pairs.len() == 1 && reply.drugs.contains(&"clarithromycin".to_owned()));
    assert!(cites(&talk(&["có thai uống ibuprofen được không", "thế paracetamol?"]), "thoi_ky_mang_thai"));
}

#[test]
fn a_syrups_strength_waits_for_the_patient() {
    let reply = talk(&["clarithromycin 125/5 uống", "bé 3 tuổi 14 kg"]);
    assert!(reply.calculations.iter().any(|sum| sum.unit == "ml" && sum.low == 4.2), "{:?}", reply.calculations);
}

#[test]
fn a_second_disease_leaves_the_one_being_treated() {
    assert!(
        text(&talk(&["liều aspirin trị Kawasaki cho bé 3 tuổi 14 kg", "bé còn bị hen"])).contains("“Kawasaki, hen”")
    );
}
