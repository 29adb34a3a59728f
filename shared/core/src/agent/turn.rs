//! Quotes the sections that a question names, for the drugs that it names.

use super::memory::{Held, Memory};
use super::{Agent, Call};
use crate::answer::Draft;
use crate::conversation::Conversation;
use crate::formulary::{Named, names};
use crate::ports::Trace;
use crate::reply::{BlockKind, Plan, Reason, Reply};
use crate::request::ChatRequest;
use crate::text::{fold, tokenize};
use crate::vocabulary::{Section, TurnType};

pub struct Turn<'a>(&'a Agent, &'a ChatRequest, &'a Memory<'a>);

impl<'a> Turn<'a> {
    pub fn new(agent: &'a Agent, request: &'a ChatRequest, _: Call<'a>, memory: &'a Memory<'a>) -> Self {
        Self(agent, request, memory)
    }

    pub async fn respond(&self, _: &mut Conversation, _: Option<Draft>) -> Draft {
        let _ = (self.2.answer_deadline(), self.2.is_within(0).await);
        let (mut draft, folded) = (Draft::default(), fold(&self.1.message));
        let asked = |section: &&Section| section.question_phrases().any(|phrase| folded.contains(&fold(phrase)));
        for mention in names::scan(&self.0.formulary, &tokenize(&self.1.message), &|_| false).unwrap_or_default() {
            let Named::Drug(named) = mention.named else { continue };
            let Ok(drug) = self.0.formulary.drug(&named) else { continue };
            for passage in Section::ALL.iter().filter(asked).flat_map(|section| drug.section(*section)) {
                draft.quote(BlockKind::Quote, &drug, passage);
            }
        }
        draft
    }

    pub fn finish(self, draft: Draft, held: Held) -> (Reply, Trace) {
        let reason = if draft.blocks.is_empty() { Reason::EvidenceInsufficient } else { Reason::Quoted };
        let reply = Reply {
            conversation_id: held.id,
            decision: reason.decision(),
            reason,
            turn_type: TurnType::DrugAttribute,
            answer: Some(draft.blocks.iter().map(|block| block.text.as_str()).collect::<Vec<_>>().join("\n")),
            clarification: None,
            quick_replies: Vec::new(),
            drugs: draft.citations.iter().take(1).filter_map(|citation| citation.drug_id.clone()).collect(),
            unknown_drugs: Vec::new(),
            context: Default::default(),
            generated: false,
            answer_mode: draft.mode,
            blocks: draft.blocks,
            plan: Plan::default(),
            citations: draft.citations,
            calculations: Vec::new(),
            pairs: Vec::new(),
            findings: Vec::new(),
            notices: Vec::new(),
            source: self.0.formulary.source(),
            usage: Default::default(),
        };
        (reply, Trace::default())
    }
}
