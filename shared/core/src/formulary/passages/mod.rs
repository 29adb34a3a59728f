//! Cuts a monograph's source text into passages, each with the labels that govern it.
//!
//! Blocks are cut into `pieces`, each a `statement` after its `label`s. The `outline` tracks which labels are in
//! force, and `governed` joins them with what each sentence says for itself. Neighbours that end up alike are one
//! passage.

mod governed;
mod label;
mod members;
mod outline;
mod pieces;
mod seams;
mod sentences;
mod statement;
#[cfg(test)]
pub(crate) mod tests;
mod words;

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use governed::Governed;
pub use sentences::sentences;

use super::monograph::{Monograph, Passage, Quarantine};
use super::scope::Scope;
use super::source::{BlockKind, Pages, SourceBlock, SourceMonograph};
use crate::clinical::rule;
use crate::text::slug;
use crate::vocabulary::{Population, Section};

/// The id is the slug of the whole title. A pack may give the monograph a name of its own choosing afterwards.
pub fn derive(source: &SourceMonograph) -> Monograph {
    let id = slug(&source.title);
    let blocks = &source.blocks;
    let members = members::of(blocks);
    let governed = govern_all(blocks);
    let mut sentences: Vec<Passage> = governed.iter().map(|one| sentence(one, &blocks[one.block], &members)).collect();
    sentences
        .chunk_by_mut(|a, b| a.section == b.section)
        .filter(|run| run[0].section == Section::Dosage)
        .for_each(seams::close);
    rule::quarantine(&mut sentences);
    for (sentence, one) in sentences.iter_mut().zip(&governed) {
        if blocks[one.block].correction.as_ref().is_some_and(|correction| touches(&correction.released, &one.range)) {
            sentence.quarantine = None;
        }
    }
    let mut passages = join(sentences, &governed, blocks);
    let mut counts = BTreeMap::new();
    for passage in &mut passages {
        let number = counts.entry(passage.section).and_modify(|count| *count += 1).or_insert(1);
        passage.id = format!("{id}__{}__{number}", passage.section.key());
    }
    rule::attach(&mut passages);
    let passages = passages.into_iter().map(Arc::new).collect();
    Monograph {
        id,
        name: source.title.clone(),
        members,
        passages,
        search: Default::default(),
        clinical: Default::default(),
    }
}

/// No label reaches into another section or another member's text.
fn govern_all(blocks: &[SourceBlock]) -> Vec<Governed> {
    let (mut all, mut first) = (Vec::new(), 0);
    for run in blocks.chunk_by(|a, b| a.section == b.section && a.member == b.member) {
        let cut = |(place, block)| pieces::of(first + place, block, run.get(place + 1));
        all.extend(governed::govern(&run.iter().enumerate().flat_map(cut).collect::<Vec<_>>(), blocks));
        first += run.len();
    }
    all
}

fn touches(ranges: &[Range<usize>], range: &Range<usize>) -> bool {
    ranges.iter().any(|other| other.start < range.end && range.start < other.end.max(other.start + 1))
}

fn sentence(one: &Governed, block: &SourceBlock, members: &[String]) -> Passage {
    let starts = [0].into_iter().chain(block.places.iter().map(|place| place.end));
    let places =
        block.places.iter().zip(starts).filter(|(place, start)| *start < one.range.end && one.range.start < place.end);
    let places: Vec<_> = places.map(|(place, _)| place).collect();
    let text = block.text[one.range.clone()].to_owned();
    let quarantine = match block.kind {
        BlockKind::BrokenTable => Some(Quarantine::BrokenTable),
        BlockKind::Figure => Some(Quarantine::Figure),
        _ => None,
    };
    let mut scope = one.scope.clone();
    if quarantine.is_some() && block.section == Section::Dosage {
        widen_for_table(&mut scope, &text);
    }
    let member = block.member.clone().or_else(|| members::named_by(one.labels.iter().chain(&one.own_labels), members));
    scope.indications.retain(|indication| member.as_ref().is_none_or(|member| *member != indication.to_lowercase()));
    Passage {
        id: String::new(),
        section: block.section,
        member,
        labels: one.labels.clone(),
        text,
        pages: places.iter().map(|place| place.pages).reduce(Pages::union),
        origin: places.first().and_then(|place| place.origin.clone()),
        scope,
        quarantine,
        mended: block.correction.as_ref().is_some_and(|correction| touches(&correction.mended, &one.range)),
        rules: Vec::new(),
    }
}

/// A table that can't be read is for everyone whom it names, whatever their band.
fn widen_for_table(scope: &mut Scope, text: &str) {
    let named = Scope::read(text);
    scope.amount = crate::text::tokenize(text).iter().any(|token| token.is_any(&["mg", "g", "microgam", "ml", "dvqt"]));
    if scope.age_groups().next().is_none() && (named.names_children() || named.weight.is_some()) {
        scope.populations.extend([Population::Child, Population::Adult]);
    }
    if !scope.is_renal() && (named.clearance.is_some() || text.to_lowercase().contains("ml/phút")) {
        scope.populations.push(Population::Renal);
    }
}

/// Joins each sentence to the one before it, where nothing that a reader goes by sets them apart.
fn join(sentences: Vec<Passage>, governed: &[Governed], blocks: &[SourceBlock]) -> Vec<Passage> {
    let mut passages: Vec<Passage> = Vec::new();
    let mut open: Option<&Governed> = None;
    for (sentence, one) in sentences.into_iter().zip(governed) {
        let goes_on = |first: &&Governed| {
            let same_labels = first.labels.iter().chain(&first.own_labels).eq(&one.labels);
            let is_apart = first.stands_alone || one.stands_alone;
            !is_apart
                && first.block == one.block
                && first.range.end <= one.range.start
                && one.own_labels.is_empty()
                && same_labels
        };
        match (open.filter(goes_on), passages.last_mut().filter(|last| is_alike(last, &sentence))) {
            (Some(first), Some(last)) => {
                last.text = blocks[one.block].text[first.range.start..one.range.end].to_owned();
                last.scope.amount |= sentence.scope.amount;
            }
            _ => {
                passages.push(sentence);
                open = Some(one);
            }
        }
    }
    passages
}

fn is_alike(passage: &Passage, next: &Passage) -> bool {
    // Under a named age group an amount changes nothing of whom the text is for. Elsewhere it makes it an adult's.
    let is_named = passage.scope.amount && passage.scope.age_groups().next().is_some();
    let amount = if is_named { passage.scope.amount } else { next.scope.amount };
    passage.scope == Scope { amount, ..next.scope.clone() }
        && (passage.quarantine, passage.pages, passage.mended) == (next.quarantine, next.pages, next.mended)
        && passage.member == next.member
}
