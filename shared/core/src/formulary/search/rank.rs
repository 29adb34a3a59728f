//! Ranks the sentences of a monograph by BM25, with credit for their labels and for words that stand together.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::query::Query;
use super::terms::HINT;
use super::words::Words;
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Monograph, Passage};
use crate::text::tokenize;

/// BM25's weight of length. It is low since a long sentence of the book is often a list that holds the answer.
const LENGTH_WEIGHT: f32 = 0.2;
const USUAL_WORDS: f32 = 25.0;
const IN_LABEL: f32 = 0.7;
const IN_NEIGHBOUR: f32 = 0.25;
const TOGETHER: f32 = 0.5;

/// What search keeps of a monograph between questions.
#[derive(Debug, Clone, Default)]
pub struct SearchCache(OnceLock<Vec<Indexed>>);

/// A cache is no part of a monograph's value.
impl PartialEq for SearchCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Clone)]
struct Indexed {
    labels: Words,
    sentences: Vec<(Range<usize>, Words)>,
}

#[derive(Debug, Clone)]
pub struct Hit {
    pub passage: Arc<Passage>,
    /// The sentence, in bytes of the passage's text.
    pub words: Range<usize>,
    pub score: f32,
    /// The share of the query that the sentence and its labels hold.
    pub coverage: f32,
    /// One bit for each of the query's concepts that they hold.
    pub concepts: u32,
}

fn index(monograph: &Monograph) -> Vec<Indexed> {
    let indexed = |passage: &Arc<Passage>| Indexed {
        labels: Words::of(&tokenize(&passage.labels.join(" "))),
        sentences: sentences(&passage.text)
            .into_iter()
            .map(|range| (range.clone(), Words::of(&tokenize(&passage.text[range]))))
            .collect(),
    };
    monograph.passages.iter().map(indexed).collect()
}

/// The drug's sentences that hold any of the query, best first.
pub fn rank(drug: &Drug, query: &Query) -> Vec<Hit> {
    let indexed = drug.monograph.search.0.get_or_init(|| index(&drug.monograph));
    let own = || drug.monograph.passages.iter().zip(indexed).filter(|(passage, _)| drug.owns(passage));
    let width = query.concepts.len();
    if width == 0 {
        return Vec::new();
    }
    let all_sentences = own().flat_map(|(_, indexed)| &indexed.sentences);
    let qualities: Vec<f32> =
        all_sentences.flat_map(|(_, words)| query.concepts.iter().map(|concept| concept.quality_in(words))).collect();
    let weights = weights(query, &qualities);
    let whole: f32 = query.concepts.iter().map(|concept| concept.weight).sum();

    let mut hits = Vec::new();
    let mut rest = qualities.as_slice();
    for (passage, indexed) in own() {
        let rows;
        (rows, rest) = rest.split_at(indexed.sentences.len() * width);
        let in_labels: Vec<f32> = query.concepts.iter().map(|concept| concept.quality_in(&indexed.labels)).collect();
        if rows.iter().chain(&in_labels).all(|quality| *quality == 0.0) {
            continue;
        }
        for ((range, words), row) in indexed.sentences.iter().zip(rows.chunks(width)) {
            let mut hit =
                Hit { passage: Arc::clone(passage), words: range.clone(), score: 0.0, coverage: 0.0, concepts: 0 };
            for (n, concept) in query.concepts.iter().enumerate() {
                let nearby = rows.iter().skip(n).step_by(width).copied().fold(0.0, f32::max);
                hit.score += weights[n] * row[n].max(IN_LABEL * in_labels[n]).max(IN_NEIGHBOUR * nearby);
                if row[n].max(in_labels[n]) >= HINT {
                    hit.coverage += concept.weight / whole;
                    hit.concepts |= 1 << n;
                }
                if n > 0 && concept.joined && row[n] > 0.0 && query.concepts[n - 1].precedes(concept, words) {
                    hit.score += TOGETHER * (weights[n - 1] + weights[n]);
                }
            }
            hit.score /= 1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * (words.len() as f32 / USUAL_WORDS).clamp(0.6, 2.0);
            hits.extend((hit.concepts != 0).then_some(hit));
        }
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    hits
}

/// Each concept's weight times its inverse frequency among the sentences.
fn weights(query: &Query, qualities: &[f32]) -> Vec<f32> {
    let width = query.concepts.len();
    let sentences = (qualities.len() / width) as f32;
    let weight = |(n, concept): (usize, &super::query::Concept)| {
        let holding = qualities.iter().skip(n).step_by(width).filter(|quality| **quality > 0.0).count() as f32;
        concept.weight * (1.0 + (sentences - holding + 0.5) / (holding + 0.5)).ln()
    };
    query.concepts.iter().enumerate().map(weight).collect()
}
