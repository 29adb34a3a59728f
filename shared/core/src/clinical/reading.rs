//! A monograph read once, for pairs and cautions.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::cautions::{Advice, Statement};
use super::classes::{Class, Cue, Identity, Line};
use super::dose::Traits;
use super::giving::RouteBan;
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Formulary, Monograph, PackError, Passage};
use crate::vocabulary::Section;

/// What pairs, cautions and doses keep of a monograph between questions.
#[derive(Debug, Default)]
pub struct ClinicalCache {
    reading: OnceLock<Reading>,
    pub(super) statements: OnceLock<Vec<Statement>>,
    pub(super) advice: OnceLock<Vec<Advice>>,
    pub(super) route_bans: OnceLock<Vec<RouteBan>>,
    /// One for each passage.
    pub(super) traits: OnceLock<Vec<OnceLock<Traits>>>,
    /// By group member.
    identities: Mutex<Vec<(Option<String>, Arc<Identity>)>>,
}

impl Clone for ClinicalCache {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// A cache is no part of a monograph's value.
impl PartialEq for ClinicalCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The sentences that may speak of another drug.
#[derive(Debug, Default)]
pub struct Reading {
    pub sentences: Vec<Sentence>,
    /// The sentences that hold a word or name a class, themselves or in their labels.
    by_word: FxHashMap<SmolStr, Vec<usize>>,
    by_class: Vec<(Class, usize)>,
    pub long_words: Vec<SmolStr>,
}

#[derive(Debug)]
pub struct Sentence {
    pub passage: Arc<Passage>,
    pub span: Range<usize>,
    pub line: Line,
    /// The passage's labels, on its first sentence only.
    pub labels: Option<Line>,
}

impl Sentence {
    pub fn text(&self) -> &str {
        &self.passage.text[self.span.clone()]
    }
}

pub fn identity(formulary: &Formulary, drug: &Drug) -> Result<Arc<Identity>, PackError> {
    let mut known = drug.monograph.clinical.identities.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, identity)) = known.iter().find(|(member, _)| *member == drug.named.member) {
        return Ok(Arc::clone(identity));
    }
    let names = [formulary.names_of(&drug.named)?, formulary.ingredients_of(&drug.named)?].concat();
    let identity = Arc::new(Identity::of(drug, &names));
    known.push((drug.named.member.clone(), Arc::clone(&identity)));
    Ok(identity)
}

impl Reading {
    pub fn of(monograph: &Monograph) -> &Self {
        monograph.clinical.reading.get_or_init(|| {
            let mut reading = Self::default();
            monograph.passages.iter().for_each(|passage| reading.add(passage));
            reading.long_words = reading.by_word.keys().filter(|word| word.len() >= 7).cloned().collect();
            reading.long_words.sort();
            reading
        })
    }

    fn add(&mut self, passage: &Arc<Passage>) {
        use Section::*;
        if !matches!(passage.section, Interactions | Contraindications | Precautions | Incompatibilities | Dosage) {
            return;
        }
        let labels = Line::read(&passage.labels.join(": "));
        let lines = sentences(&passage.text).into_iter().map(|span| (Line::read(&passage.text[span.clone()]), span));
        let mut lines: Vec<_> = lines.collect();
        if passage.section == Dosage {
            // A regimen of several drugs is no interaction, but a limit that another drug sets is one.
            lines.retain(|(line, _)| sets_a_limit(line));
        }
        let mut labels = Some(labels).filter(|_| passage.section != Dosage);
        for (line, span) in lines {
            let sentence = Sentence { passage: Arc::clone(passage), span, line, labels: labels.take() };
            let number = self.sentences.len();
            for line in [&sentence.line].into_iter().chain(&sentence.labels) {
                line.words.iter().for_each(|word| self.by_word.entry(word.clone()).or_default().push(number));
                self.by_class.extend(line.classes().map(|class| (class, number)));
            }
            self.sentences.push(sentence);
        }
    }

    /// In order, the numbers of the sentences that may refer to a drug or hold one of its `misprints`.
    pub fn candidates(&self, drug: &Identity, misprints: &[SmolStr]) -> Vec<usize> {
        let words = drug.last_words().chain(misprints).filter_map(|word| self.by_word.get(word)).flatten();
        let classes = self.by_class.iter().filter(|(class, _)| drug.likely_classes().any(|own| own == *class));
        let mut numbers: Vec<_> = words.chain(classes.map(|(_, number)| number)).copied().collect();
        numbers.sort_unstable();
        numbers.dedup();
        numbers
    }
}

/// The limit follows the other drug, or opens the sentence.
fn sets_a_limit(line: &Line) -> bool {
    const OPENING_WORDS: usize = 8;
    let is_together = |&&(at, cue): &&(usize, Cue)| cue == Cue::Together && line.words[at] != ",";
    line.cues.iter().find(is_together).is_some_and(|&(together, _)| {
        let mut limits = line.cues.iter().filter(|(_, cue)| matches!(cue, Cue::Limits | Cue::Forbids));
        limits.any(|&(at, _)| at > together || at < OPENING_WORDS)
    })
}
