//! Ranks the sentences of a monograph by BM25, with credit for their labels and for words that stand together.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::query::{Concept, Query};
use super::terms::HINT;
use super::words::Words;
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Monograph, Passage};
use crate::text::{tokenize, tokenize_into};

/// BM25's weight of length. It is low since a long sentence of the book is often a list that holds the answer.
const LENGTH_WEIGHT: f32 = 0.2;
const USUAL_WORDS: f32 = 25.0;
const IN_LABEL: f32 = 0.7;
const IN_NEIGHBOUR: f32 = 0.25;
const TOGETHER: f32 = 0.5;

/// What search keeps of a monograph between questions.
#[derive(Debug, Clone, Default)]
pub struct SearchCache(OnceLock<Index>);

/// A cache is no part of a monograph's value.
impl PartialEq for SearchCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

#[derive(Debug, Clone, Default)]
struct Index {
    /// For each passage, its labels and then each of its sentences, with the bytes that the sentence covers.
    texts: Vec<(Range<usize>, Words)>,
    /// Each passage's run of `texts`.
    passages: Vec<Range<usize>>,
    /// A word in the high half and a text that holds it in the low, in order.
    postings: Vec<u64>,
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

impl Index {
    fn of(monograph: &Monograph) -> Self {
        let (mut index, mut tokens) = (Self::default(), Vec::new());
        for passage in &monograph.passages {
            let first = index.texts.len();
            index.texts.push((0..0, Words::of(&tokenize(&passage.labels.join(" ")))));
            for range in sentences(&passage.text) {
                tokenize_into(&passage.text[range.clone()], &mut tokens);
                index.texts.push((range, Words::of(&tokens)));
            }
            index.passages.push(first..index.texts.len());
        }
        for (number, (_, words)) in index.texts.iter().enumerate() {
            index.postings.extend(words.plain().map(|word| u64::from(word) << 32 | number as u64));
        }
        index.postings.sort_unstable();
        index.postings.dedup();
        index
    }

    fn holding(&self, word: u32) -> impl Iterator<Item = usize> {
        let from = self.postings.partition_point(|posting| posting >> 32 < u64::from(word));
        let its = self.postings[from..].iter().take_while(move |posting| *posting >> 32 == u64::from(word));
        its.map(|posting| *posting as u32 as usize)
    }

    /// A row for each text, of how well it holds each concept.
    fn qualities(&self, concepts: &[Concept]) -> Vec<f32> {
        let mut qualities = vec![0.0; self.texts.len() * concepts.len()];
        for (n, concept) in concepts.iter().enumerate() {
            for (pattern, weight) in concept.patterns() {
                for text in pattern.first_word().into_iter().flat_map(|word| self.holding(word)) {
                    let best = &mut qualities[text * concepts.len() + n];
                    *best = self.texts[text].1.find(pattern).map(|it| it.quality * weight).fold(*best, f32::max);
                }
            }
        }
        qualities
    }
}

/// The drug's sentences that hold any of the query, best first.
pub fn rank(drug: &Drug, query: &Query) -> Vec<Hit> {
    let width = query.concepts.len();
    if width == 0 {
        return Vec::new();
    }
    let index = drug.monograph.search.0.get_or_init(|| Index::of(&drug.monograph));
    let qualities = index.qualities(&query.concepts);
    let rows_of = |texts: &Range<usize>| &qualities[texts.start * width..texts.end * width];
    let own = || drug.monograph.passages.iter().zip(&index.passages).filter(|(passage, _)| drug.owns(passage));
    let held: Vec<_> = own().filter(|(_, texts)| rows_of(texts).iter().any(|quality| *quality > 0.0)).collect();
    let sentences = own().map(|(_, texts)| texts.len() - 1).sum();
    let weights = weights(query, sentences, held.iter().flat_map(|(_, texts)| rows_of(texts).chunks(width).skip(1)));
    let whole: f32 = query.concepts.iter().map(|concept| concept.weight).sum();

    let mut hits = Vec::new();
    for (passage, texts) in held {
        let (in_labels, rows) = rows_of(texts).split_at(width);
        for ((range, words), row) in index.texts[texts.clone()][1..].iter().zip(rows.chunks(width)) {
            if row.iter().chain(in_labels).all(|quality| *quality < HINT) {
                continue;
            }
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
            hits.push(hit);
        }
    }
    hits.sort_by(|a, b| b.score.total_cmp(&a.score));
    hits
}

/// Each concept's weight times its inverse frequency among the sentences.
fn weights<'q>(query: &Query, sentences: usize, rows: impl Iterator<Item = &'q [f32]> + Clone) -> Vec<f32> {
    let sentences = sentences as f32;
    let weight = |(n, concept): (usize, &Concept)| {
        let holding = rows.clone().filter(|row| row[n] > 0.0).count() as f32;
        concept.weight * (1.0 + (sentences - holding + 0.5) / (holding + 0.5)).ln()
    };
    query.concepts.iter().enumerate().map(weight).collect()
}
