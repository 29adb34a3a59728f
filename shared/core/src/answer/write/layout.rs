//! Which quotes of a draft a model may reword, and where its claims go.

use std::sync::Arc;

use serde_json::{Value, json};

use crate::answer::Draft;
use crate::answer::verify::{Checked, Evidence, Rejection, Verified};
use crate::formulary::{Drug, DrugRef, Formulary, PackError, Passage};
use crate::reply::{Block, BlockKind, Citation};
use crate::understand::Frame;
use crate::vocabulary::Section;

/// Beyond this a rewrite would outrun the writer's token limit, so the quotes stand.
const MOST_CHARS: usize = 7_000;

pub(super) struct Layout<'d> {
    draft: &'d Draft,
    evidence: Vec<Evidence>,
    /// One for each piece of evidence.
    slots: Vec<Slot>,
}

struct Slot {
    block: usize,
    citation: usize,
    /// What the draft quotes of the passage.
    words: String,
    /// Quotes in a row about one drug are one part, and no part may go unanswered.
    part: usize,
    required: bool,
}

impl<'d> Layout<'d> {
    /// None when there is nothing to reword, or too much.
    pub fn of(formulary: &Formulary, frame: &Frame, draft: &'d Draft) -> Result<Option<Self>, PackError> {
        let mut layout = Self { draft, evidence: Vec::new(), slots: Vec::new() };
        for (place, block) in draft.blocks.iter().enumerate() {
            for (citation, passage, words) in quotes(draft, block).unwrap_or_default() {
                match layout.slots.last_mut().filter(|last| (last.block, last.citation) == (place, citation.index)) {
                    Some(last) => last.words.push_str(&format!(" {words}")),
                    None => layout.add(drug_of(formulary, frame, citation)?, passage, place, citation.index, words),
                }
            }
        }
        let length: usize = layout.slots.iter().map(|slot| slot.words.chars().count()).sum();
        Ok((1..=MOST_CHARS).contains(&length).then_some(layout))
    }

    fn add(&mut self, drug: Drug, passage: &Arc<Passage>, block: usize, citation: usize, words: &str) {
        let is_asked_for = |section| self.draft.lookups.iter().any(|lookup| lookup.section == Some(section));
        let part = self.slots.last().zip(self.evidence.last()).map_or(1, |(slot, before)| {
            let same_section = before.passage.section == passage.section || !is_asked_for(passage.section);
            let goes_on = block <= slot.block + 1 && before.drug.named.is_same_drug(&drug.named) && same_section;
            slot.part + usize::from(!goes_on)
        });
        let is_for_a_pair = self.draft.pairs.iter().any(|pair| pair.citations.contains(&citation));
        let required = is_for_a_pair || passage.section == Section::Contraindications;
        self.slots.push(Slot { block, citation, words: words.to_owned(), part, required });
        self.evidence.push(Evidence::labelled(drug, Arc::clone(passage)));
    }

    pub fn evidence(&self) -> &[Evidence] {
        &self.evidence
    }

    pub fn quoted_words(&self) -> Vec<&str> {
        self.slots.iter().map(|slot| slot.words.as_str()).collect()
    }

    pub fn for_prompt(&self) -> Value {
        let described = self.slots.iter().zip(&self.evidence).enumerate().map(|(place, (slot, evidence))| {
            let mut passage = evidence.for_prompt(place + 1, &slot.words);
            passage["part"] = json!(slot.part);
            if slot.required {
                passage["required"] = json!(true);
            }
            passage
        });
        described.collect()
    }

    /// Each required passage, and the first of each part, that no claim cites.
    pub fn uncited(&self, claims: &[Checked]) -> Vec<Rejection> {
        let cited: Vec<_> = claims.iter().flat_map(Checked::cited).collect();
        let is_due = |place: usize, slot: &Slot| {
            let opens_part = place == 0 || self.slots[place - 1].part != slot.part;
            let is_answered = cited.iter().any(|other| self.slots[**other].part == slot.part);
            (slot.required && !cited.contains(&&place)) || (opens_part && !is_answered)
        };
        let due = self.slots.iter().enumerate().filter(|(place, slot)| is_due(*place, slot));
        due.map(|(place, _)| Rejection::incomplete("all", place)).collect()
    }

    /// The draft with each reworded quote replaced by its claims, under the same labels and in the same order.
    pub fn fill(&self, claims: &[Verified]) -> Draft {
        let mut draft = Draft { blocks: Vec::new(), ..self.draft.clone() };
        for (place, block) in self.draft.blocks.iter().enumerate() {
            if !self.slots.iter().any(|slot| slot.block == place) {
                draft.blocks.push(block.clone());
            }
            let is_here = |claim: &&Verified| claim.cited().first().is_some_and(|it| self.slots[*it].block == place);
            let here: Vec<_> = claims.iter().filter(is_here).collect();
            if !here.is_empty() {
                draft.blocks.push(self.claim_block(&here));
            }
        }
        let in_blocks = |number: usize| draft.blocks.iter().any(|block| block.citations.contains(&number));
        let is_listed = |number: usize| in_blocks(number) || !self.slots.iter().any(|slot| slot.citation == number);
        let listed: Vec<_> = (1..=draft.citations.len()).filter(|number| is_listed(*number)).collect();
        renumber(&mut draft, &listed);
        draft
    }

    fn claim_block(&self, claims: &[&Verified]) -> Block {
        let (mut lines, mut citations) = (Vec::new(), Vec::new());
        for claim in claims {
            let mut numbers: Vec<_> = claim.cited().iter().map(|place| self.slots[*place].citation).collect();
            numbers.dedup();
            let marks: String = numbers.iter().map(|number| format!(" [{number}]")).collect();
            lines.push(format!("{}{marks}", claim.text()));
            citations.extend(numbers);
        }
        citations.sort_unstable();
        citations.dedup();
        // The checks took these labels as shown, whatever title the quote had.
        let first = claims.iter().flat_map(|claim| claim.cited()).next();
        let title = first.map(|place| self.evidence[*place].labels().join(crate::formulary::LABEL_SEPARATOR));
        Block { kind: BlockKind::Claim, title: title.unwrap_or_default(), text: lines.join("\n"), citations }
    }
}

/// The lines of a block of the book's words. None for a block that must stay as it is.
fn quotes<'d>(draft: &'d Draft, block: &'d Block) -> Option<Vec<(&'d Citation, &'d Arc<Passage>, &'d str)>> {
    if !matches!(block.kind, BlockKind::Quote | BlockKind::Dose) {
        return None;
    }
    let (mut found, mut rest) = (Vec::new(), block.text.as_str());
    while !rest.is_empty() {
        let end = |number: &usize| Some((rest.find(&format!(" [{number}]"))?, *number));
        let (end, number) = block.citations.iter().filter_map(end).min()?;
        let place = number.checked_sub(1)?;
        let (citation, passage) = (draft.citations.get(place)?, draft.evidence.get(place)?.as_ref()?);
        let is_computed_from = draft.calculations.iter().any(|sum| sum.citation == Some(number));
        let is_titled_otherwise = !block.title.ends_with(&passage.label_path());
        // A sum is shown beside the book's own rule, and a corrected passage beside the note that says so.
        if is_computed_from || passage.mended || !passage.is_servable() || is_titled_otherwise {
            return None;
        }
        found.push((citation, passage, &rest[..end]));
        rest = rest[end..].split_once(']')?.1.trim_start();
    }
    Some(found)
}

/// The drug as the user named it, or else, as in a list of drugs, its monograph.
fn drug_of(formulary: &Formulary, frame: &Frame, citation: &Citation) -> Result<Drug, PackError> {
    let id = citation.drug_id.clone().unwrap_or_default();
    let asked =
        frame.drugs.iter().find(|drug| drug.id == id && (drug.member.is_none() || drug.member == citation.member));
    let mut drug = formulary.drug(asked.unwrap_or(&DrugRef { id, name: String::new(), member: None, brand: None }))?;
    if drug.named.name.is_empty() {
        drug.named.name.clone_from(&drug.monograph.name);
    }
    Ok(drug)
}

/// Keeps only the citations in `listed`, and numbers them from 1 again wherever they are named.
fn renumber(draft: &mut Draft, listed: &[usize]) {
    let new = |old: usize| listed.iter().position(|it| *it == old).map(|place| place + 1);
    let all = |numbers: &mut Vec<usize>| *numbers = numbers.iter().copied().filter_map(new).collect();
    // A number only ever falls, so in rising order none is changed twice.
    let marks = |text: &mut String| {
        for (place, old) in listed.iter().enumerate().filter(|(place, old)| place + 1 != **old) {
            *text = text.replace(&format!("[{old}]"), &format!("[{}]", place + 1));
        }
    };
    draft.evidence = listed.iter().map(|old| draft.evidence[old - 1].clone()).collect();
    let renumbered = |(place, old): (usize, &usize)| Citation { index: place + 1, ..draft.citations[old - 1].clone() };
    draft.citations = listed.iter().enumerate().map(renumbered).collect();
    for block in &mut draft.blocks {
        all(&mut block.citations);
        marks(&mut block.text);
    }
    draft.pairs.iter_mut().for_each(|pair| all(&mut pair.citations));
    draft.findings.iter_mut().for_each(|finding| all(&mut finding.citations));
    draft.calculations.iter_mut().for_each(|sum| sum.citation = sum.citation.and_then(new));
}
