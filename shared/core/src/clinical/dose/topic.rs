//! How well each dosing passage matches the disease or the point asked about.

use std::sync::Arc;

use crate::formulary::search::{Query, rank};
use crate::formulary::{Drug, Passage};
use crate::text::tokenize;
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
        if let Some(site) = infected_site(words).filter(|_| matches.is_empty()) {
            let lists_it =
                |passage: &&Arc<Passage>| passage.scope.indications.iter().any(|label| lists_site(label, &site));
            matches.extend(drug.section(Section::Dosage).filter(lists_it).map(|passage| (Arc::clone(passage), SOME)));
        }
        Self { query, matches }
    }

    /// It stands under a label that names the topic.
    pub fn heads(&self, passage: &Passage) -> bool {
        self.names(passage)
            && passage.scope.indications.iter().any(|label| self.query.coverage(label) >= self.coverage(passage) - TIE)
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
        found.sort_by_cached_key(|passage| !self.heads(passage));
        found
    }
}

/// The "họng" of "viêm họng".
fn infected_site(topic: &str) -> Option<String> {
    let tokens = tokenize(topic);
    let head = tokens.iter().take_while(|token| token.is_any(&["viem", "nhiem", "khuan", "trung"])).count();
    tokens.get(head).filter(|_| head > 0).map(|site| site.folded.to_string())
}

/// The book lists infections by site: "Nhiễm khuẩn ở tai, họng, da".
fn lists_site(label: &str, site: &str) -> bool {
    let tokens = tokenize(label);
    let is_item = |at: usize| {
        tokens[at - 1].is_any(&[",", "o", "-"]) && tokens.get(at + 1).is_none_or(|next| next.is_any(&[",", "va", "-"]))
    };
    tokens.first().is_some_and(|first| first.is("nhiem"))
        && (1..tokens.len()).any(|at| tokens[at].is(site) && is_item(at))
}
