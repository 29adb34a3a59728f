//! Cuts a monograph's source text into passages, each with the labels that govern it.

mod sentences;

use std::sync::Arc;

pub use sentences::sentences;

use super::monograph::{Monograph, Passage, Quarantine};
use super::scope::Scope;
use super::source::{BlockKind, SourceMonograph};
use crate::text::slug;

/// The id is the slug of the whole title. A pack may give the monograph a name of its own choosing afterwards.
pub fn derive(source: &SourceMonograph) -> Monograph {
    let id = slug(&source.title);
    let mut passages: Vec<Arc<Passage>> = Vec::new();
    let mut members: Vec<String> = source.blocks.iter().filter_map(|block| block.member.clone()).collect();
    members.sort();
    members.dedup();
    for block in &source.blocks {
        let number = passages.iter().filter(|passage| passage.section == block.section).count() + 1;
        passages.push(Arc::new(Passage {
            id: format!("{id}__{}__{number}", block.section.key()),
            section: block.section,
            member: block.member.clone(),
            labels: Vec::new(),
            text: block.text.clone(),
            pages: block.places.iter().map(|place| place.pages).reduce(|all, pages| all.union(pages)),
            origin: block.places.first().and_then(|place| place.origin.clone()),
            scope: Scope::default(),
            quarantine: match block.kind {
                BlockKind::BrokenTable => Some(Quarantine::BrokenTable),
                BlockKind::Figure => Some(Quarantine::Figure),
                _ => None,
            },
            mended: false,
            rules: Vec::new(),
        }));
    }
    Monograph { id, name: source.title.clone(), members, passages, search: Default::default() }
}
