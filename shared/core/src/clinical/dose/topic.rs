//! How well each dosing passage matches the disease or the point asked about.

use std::sync::Arc;

use crate::formulary::search::{Query, rank};
use crate::formulary::{Drug, Passage};
use crate::vocabulary::Section;

/// The share of the topic that is a match by itself, and the share that is one if a whole phrase of it stands there.
const MOST: f32 = 0.6;
const SOME: f32 = 0.3;
const TIE: f32 = 0.01;

pub struct Topic {
    query: Query,
    matches: Vec<(Arc<Passage>, f32)>,
}

impl Topic {
    pub fn new(drug: &Drug, words: &str) -> Self {
        let query = Query::new(words);
        let mut matches: Vec<(Arc<Passage>, f32)> = Vec::new();
        let mut add = |passage: &Arc<Passage>, coverage: f32| match matches
            .iter_mut()
            .find(|(known, _)| Arc::ptr_eq(known, passage))
        {
            Some((_, best)) => *best = best.max(coverage),
            None => matches.push((Arc::clone(passage), coverage)),
        };
        for hit in
            rank(drug, &query).iter().filter(|hit| hit.passage.section == Section::Dosage && hit.coverage >= SOME)
        {
            let passage = &hit.passage;
            let has_phrase = || passage.labels.iter().chain([&passage.text]).any(|text| query.phrase_in(text));
            if hit.coverage >= MOST || has_phrase() {
                add(passage, hit.coverage);
            }
        }
        Self { query, matches }
    }

    pub fn is_empty(&self) -> bool {
        self.query.is_empty()
    }

    fn coverage(&self, passage: &Passage) -> f32 {
        self.matches.iter().find(|(known, _)| known.id == passage.id).map_or(0.0, |(_, coverage)| *coverage)
    }

    pub fn names(&self, passage: &Passage) -> bool {
        self.coverage(passage) > 0.0
    }

    /// The passages that match best: first those whose labels name the topic, then those that only mention it.
    pub fn best<'p>(&self, among: &[&'p Arc<Passage>]) -> Vec<&'p Arc<Passage>> {
        let best = among.iter().map(|passage| self.coverage(passage)).fold(0.0, f32::max);
        let mut found: Vec<_> =
            among.iter().copied().filter(|p| best > 0.0 && self.coverage(p) >= best - TIE).collect();
        let in_label = |passage: &Passage| {
            passage.scope.indications.iter().map(|label| self.query.coverage(label)).fold(0.0, f32::max)
        };
        found.sort_by_cached_key(|passage| in_label(passage) < best - TIE);
        found
    }
}
