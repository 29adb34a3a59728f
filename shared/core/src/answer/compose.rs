//! Turns what was answered into the reply that a client receives.

use rust_decimal::Decimal;
use rust_decimal::prelude::ToPrimitive;

use super::{Answered, Draft};
use crate::conversation::Settled;
use crate::formulary::Pages;
use crate::reply::{Block, BlockKind, Citation, Context, Decision, Notice, NoticeCode, Plan, Reply, Source, Usage};
use crate::wording::{self, lookup, turn};

/// The conversation's id and the usage are the agent's to fill.
pub fn compose(answered: Answered, settled: &Settled, source: Source, notices: &[NoticeCode]) -> Reply {
    let Answered { reason, turn_type, mut draft, drugs, unknown_drugs, .. } = answered;
    let decision = reason.decision();
    let is_about_drugs = !draft.citations.is_empty() || (decision == Decision::Abstain && !drugs.is_empty());
    let inherits_a_drug = settled.inherited.contains(&crate::request::Fact::Drug) && decision == Decision::Abstain;
    if is_about_drugs || inherits_a_drug {
        state_premises(&mut draft, turn::premises(&settled.frame, &drugs, &settled.inherited));
    }
    for code in source.demo.then_some(NoticeCode::DemoFormulary).iter().chain(notices) {
        draft.notices.push(Notice { code: *code, text: turn::notice(*code).to_owned() });
    }
    if decision != Decision::Clarify || !draft.citations.is_empty() {
        let indexes = draft.citations.iter().map(|citation| citation.index).collect();
        draft.push(BlockKind::Source, lookup::SOURCE, sources(&source, &draft.citations), indexes);
    }
    let text = plain_text(&draft);
    let mut ids: Vec<String> = Vec::new();
    for drug in drugs {
        ids.extend((!ids.contains(&drug.id)).then_some(drug.id));
    }
    let (answer, clarification) = if decision == Decision::Clarify { (None, Some(text)) } else { (Some(text), None) };
    Reply {
        conversation_id: String::new(),
        decision,
        reason,
        turn_type,
        answer,
        clarification,
        quick_replies: draft.quick_replies,
        drugs: ids,
        unknown_drugs,
        context: context(settled),
        generated: draft.blocks.iter().any(|block| block.kind == BlockKind::Claim),
        answer_mode: draft.mode,
        blocks: draft.blocks,
        plan: Plan { lookups: draft.lookups },
        citations: draft.citations,
        calculations: draft.calculations,
        pairs: draft.pairs,
        findings: draft.findings,
        notices: draft.notices,
        source,
        usage: Usage::default(),
    }
}

/// They follow the call for help, or the heading that names the drug.
fn state_premises(draft: &mut Draft, text: String) {
    if !text.is_empty() {
        let opens =
            draft.blocks.first().is_some_and(|first| matches!(first.kind, BlockKind::Heading | BlockKind::Urgent));
        draft.blocks.insert(
            usize::from(opens),
            Block { kind: BlockKind::Note, title: String::new(), text, citations: Vec::new() },
        );
    }
}

/// The edition, then one line for each run of citations from the same place.
fn sources(source: &Source, citations: &[Citation]) -> String {
    let pages =
        |citation: &Citation| Some(Pages { first: citation.printed_page_start?, last: citation.printed_page_end? });
    let mut text = source.edition.clone();
    for run in citations.chunk_by(|a, b| a.title == b.title && pages(a) == pages(b) && a.row == b.row) {
        let (first, last) = (&run[0], &run[run.len() - 1]);
        let numbers =
            if run.len() == 1 { format!("[{}]", first.index) } else { format!("[{}-{}]", first.index, last.index) };
        let place = pages(first).map(wording::pages).or(first.row.map(wording::row));
        text.push_str(&format!("\n{numbers} {}", first.title));
        text.extend(place.iter().flat_map(|place| [", ", place]));
    }
    text
}

fn plain_text(draft: &Draft) -> String {
    let mut text =
        String::with_capacity(draft.blocks.iter().map(|block| block.title.len() + block.text.len() + 4).sum());
    for (position, block) in draft.blocks.iter().enumerate() {
        if position > 0 {
            text.push_str(if block.stands_apart_from(&draft.blocks[position - 1]) { "\n\n" } else { "\n" });
        }
        text.push_str(&block.title);
        if !block.title.is_empty() && !block.text.is_empty() {
            text.push_str(if block.kind != BlockKind::Source && block.text.contains('\n') { ":\n" } else { ": " });
        }
        text.push_str(&block.text);
    }
    for notice in &draft.notices {
        if !text.contains(&notice.text) {
            text.extend(["\n", &notice.text]);
        }
    }
    text
}

fn context(settled: &Settled) -> Context {
    let patient = &settled.patient;
    let number = |value: Option<Decimal>| value?.to_f64();
    Context {
        populations: patient.populations().into_iter().collect(),
        age_months: number(patient.age_months),
        weight_kg: number(patient.weight_kg),
        height_cm: number(patient.height_cm),
        sex: patient.sex,
        creatinine: patient.creatinine.map(turn::creatinine),
        clcr_ml_min: number(patient.clearance),
        dialysis: patient.dialysis,
        pregnancy_weeks: number(patient.pregnancy_weeks),
        allergies: patient.allergies.clone(),
        conditions: patient.conditions.clone(),
        route: if let [only] = settled.frame.routes.as_slice() { Some(*only) } else { None },
        inherited: settled.inherited.clone(),
    }
}
