//! A reply in the making: blocks, and the citations that they number.

use std::sync::Arc;

use crate::formulary::{Drug, DrugRef, Passage};
use crate::reply::{
    AnswerMode, Block, BlockKind, Calculation, Citation, Finding, Lookup, LookupStatus, Notice, Pair, QuickReply,
    Reason,
};
use crate::vocabulary::Section;
use crate::wording;

/// A question back, worded by code.
#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub reason: Reason,
    pub text: String,
    pub quick_replies: Vec<QuickReply>,
}

#[derive(Debug, Clone, Default)]
pub struct Draft {
    pub blocks: Vec<Block>,
    pub citations: Vec<Citation>,
    /// The passage behind each citation, in the same order; none for a row of the official list.
    pub evidence: Vec<Option<Arc<Passage>>>,
    pub calculations: Vec<Calculation>,
    pub pairs: Vec<Pair>,
    pub findings: Vec<Finding>,
    pub lookups: Vec<Lookup>,
    pub quick_replies: Vec<QuickReply>,
    pub notices: Vec<Notice>,
    pub mode: AnswerMode,
    /// A passage that fits was left out for want of a printed page.
    pub lacks_pages: bool,
}

impl Draft {
    /// Numbers a passage, once however often it is cited.
    pub fn cite(&mut self, drug: &Drug, passage: &Arc<Passage>) -> usize {
        self.cite_named(&drug.named, passage)
    }

    fn cite_named(&mut self, drug: &DrugRef, passage: &Arc<Passage>) -> usize {
        self.numbered(&passage.id).unwrap_or_else(|| {
            let citation = Citation::of(passage, &drug.name, drug.member.as_deref());
            self.add(citation, Some(Arc::clone(passage)))
        })
    }

    /// Numbers a source that is no passage of the book.
    pub fn cite_other(&mut self, citation: Citation) -> usize {
        self.numbered(&citation.chunk_id).unwrap_or_else(|| self.add(citation, None))
    }

    fn numbered(&self, chunk_id: &str) -> Option<usize> {
        self.citations.iter().find(|citation| citation.chunk_id == chunk_id).map(|citation| citation.index)
    }

    fn add(&mut self, citation: Citation, passage: Option<Arc<Passage>>) -> usize {
        let index = self.citations.len() + 1;
        self.citations.push(Citation { index, ..citation });
        self.evidence.push(passage);
        index
    }

    pub fn push(&mut self, kind: BlockKind, title: impl Into<String>, text: impl Into<String>, citations: Vec<usize>) {
        self.blocks.push(Block { kind, title: title.into(), text: text.into(), citations });
    }

    pub fn heading(&mut self, title: impl Into<String>) {
        self.push(BlockKind::Heading, title, "", Vec::new());
    }

    /// Writes the heading, unless the draft is under it already.
    pub fn go_under(&mut self, heading: String) {
        let current = self.blocks.iter().rfind(|block| block.kind == BlockKind::Heading);
        if current.is_none_or(|current| current.title != heading) {
            self.heading(heading);
        }
    }

    pub fn note(&mut self, text: impl Into<String>) {
        self.push(BlockKind::Note, "", text, Vec::new());
    }

    /// Quotes a whole passage under its labels. See [`Draft::quote_part`].
    pub fn quote(&mut self, kind: BlockKind, drug: &Drug, passage: &Arc<Passage>) -> Option<usize> {
        self.quote_part(kind, drug, passage, &passage.text)
    }

    /// Quotes `words` of a passage under its labels, and returns the citation's number.
    ///
    /// This is the one way for the book's text into a reply. A quarantined passage becomes a pointer to its page,
    /// and one without a page is left out.
    pub fn quote_part(&mut self, kind: BlockKind, drug: &Drug, passage: &Arc<Passage>, words: &str) -> Option<usize> {
        self.quote_named(kind, &drug.named, passage, words)
    }

    /// As [`Draft::quote_part`], for a drug whose monograph was not read.
    pub fn quote_named(
        &mut self,
        kind: BlockKind,
        drug: &DrugRef,
        passage: &Arc<Passage>,
        words: &str,
    ) -> Option<usize> {
        self.quote_under(title_of(drug, passage), kind, drug, passage, words)
    }

    fn quote_under(
        &mut self,
        title: String,
        kind: BlockKind,
        drug: &DrugRef,
        passage: &Arc<Passage>,
        words: &str,
    ) -> Option<usize> {
        let Some(pages) = passage.pages else {
            self.lacks_pages = true;
            return None;
        };
        // With no title of its own it would be read under the labels of the quote above.
        let follows_labels =
            self.blocks.last().is_some_and(|last| !last.title.is_empty() && !last.citations.is_empty());
        let title = if title.is_empty() && follows_labels { passage.section.title().to_owned() } else { title };
        let index = self.cite_named(drug, passage);
        let (kind, words) = match passage.quarantine {
            Some(why) => (BlockKind::Quarantine, wording::quarantined(why, pages)),
            None if passage.mended => (kind, wording::mended(words)),
            None => (kind, words.to_owned()),
        };
        match self.blocks.last_mut().filter(|last| last.kind == kind && last.title == title) {
            Some(last) => {
                last.text.push_str(&format!("\n{words} [{index}]"));
                last.citations.push(index);
                last.citations.dedup();
            }
            None => self.push(kind, title, format!("{words} [{index}]"), vec![index]),
        }
        Some(index)
    }

    /// As [`Draft::quote_part`], with the section's title before the labels.
    pub fn quote_from(&mut self, kind: BlockKind, drug: &Drug, passage: &Arc<Passage>, words: &str) {
        let titles = [passage.section.title().to_owned(), title_of(&drug.named, passage)];
        let title = titles.into_iter().filter(|title| !title.is_empty()).collect::<Vec<_>>();
        self.quote_under(title.join(crate::formulary::LABEL_SEPARATOR), kind, &drug.named, passage, words);
    }

    /// These words of the passage are in the draft already, or the pointer that stands for them.
    pub fn shows(&self, passage: &Passage, words: &str) -> bool {
        self.numbered(&passage.id).is_some_and(|index| {
            let mut citing = self.blocks.iter().filter(|block| block.citations.contains(&index));
            citing.any(|block| passage.quarantine.is_some() || block.text.contains(words))
        })
    }

    pub fn looked_up(&mut self, drug_id: &str, section: Option<Section>, status: LookupStatus) {
        self.lookups.retain(|lookup| lookup.drug_id != drug_id || lookup.section != section);
        self.lookups.push(Lookup { drug_id: drug_id.to_owned(), section, status });
    }

    pub fn offer(&mut self, quick_reply: QuickReply) {
        if !self.quick_replies.contains(&quick_reply) {
            self.quick_replies.push(quick_reply);
        }
    }

    /// The question needs text that was held back, so the decision is `verify_pdf`.
    pub fn needs_quarantined(&self) -> bool {
        self.citations.iter().any(|citation| citation.quarantined)
    }
}

/// Under a whole group's name, a member's passage says whose it is.
fn title_of(drug: &DrugRef, passage: &Passage) -> String {
    let member = passage.member.as_deref().filter(|_| drug.member.is_none());
    let labels = member.into_iter().chain(passage.labels.iter().map(String::as_str));
    labels.collect::<Vec<_>>().join(crate::formulary::LABEL_SEPARATOR)
}
