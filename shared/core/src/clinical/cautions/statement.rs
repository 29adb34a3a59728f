//! A sentence of the contraindications or precautions, read for whom it is about.

use std::ops::Range;
use std::sync::Arc;

use super::echo;
use crate::clinical::classes::{Cue, Line};
use crate::formulary::passages::sentences;
use crate::formulary::{Monograph, Passage, Scope};
use crate::vocabulary::Section;

#[derive(Debug)]
pub struct Statement {
    pub passage: Arc<Passage>,
    span: Range<usize>,
    /// The sentence after its labels.
    pub line: Line,
    /// Its items, without exceptions and without what the drug is said to cause.
    pub items: Vec<Item>,
    /// The items as one text.
    pub states: String,
    /// The states that a contraindication names.
    pub(super) phrases: Vec<echo::Phrase>,
    pub kidneys: Option<Degree>,
    pub liver: Option<Degree>,
}

#[derive(Debug)]
pub struct Item {
    pub text: String,
    pub scope: Scope,
}

/// How diseased an organ must be for the sentence to apply.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Degree {
    Any,
    Severe,
}

impl Statement {
    pub fn all_of(monograph: &Monograph) -> &[Self] {
        monograph.clinical.statements.get_or_init(|| {
            let passages = [Section::Contraindications, Section::Precautions].map(|key| monograph.section(key));
            passages.into_iter().flatten().flat_map(Self::of_passage).collect()
        })
    }

    fn of_passage(passage: &Arc<Passage>) -> Vec<Self> {
        sentences(&passage.text).into_iter().map(|span| Self::read(passage, span)).collect()
    }

    fn read(passage: &Arc<Passage>, span: Range<usize>) -> Self {
        let parts = passage.labels.iter().map(String::as_str).chain([&passage.text[span.clone()]]);
        let text = parts.collect::<Vec<_>>().join(": ");
        let line = Line::read(&text);
        let kept = about_the_patient(&line, passage.section == Section::Contraindications);
        let items = items(&text, &line, &kept);
        let states = items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(", ");
        let [kidneys, liver] = ["thận", "gan"].map(|organ| diseased(organ, &text, &line, &kept));
        let banned = items.iter().filter(|_| passage.section == Section::Contraindications);
        let phrases = banned.flat_map(|item| echo::phrases(&item.text)).collect();
        Self { passage: Arc::clone(passage), span, line, items, states, phrases, kidneys, liver }
    }

    pub fn text(&self) -> &str {
        &self.passage.text[self.span.clone()]
    }

    pub fn is_contraindication(&self) -> bool {
        self.passage.section == Section::Contraindications
    }

    /// Precautions also hold background and reassurance, which caution nobody.
    pub fn cautions(&self) -> bool {
        const LIST_ITEM_WORDS: usize = 12;
        let advises = [Cue::Advises, Cue::Forbids].iter().any(|&cue| self.line.has(cue));
        let describes = self.line.has(Cue::Person) || self.line.has(Cue::Limits);
        advises
            || !self.line.has(Cue::Reassures)
                && (self.is_contraindication() || describes || self.line.words.len() <= LIST_ITEM_WORDS)
    }
}

/// For each word, whether it may describe the patient. In a list, a comma starts the next item.
fn about_the_patient(line: &Line, is_list: bool) -> Vec<bool> {
    let (mut open, mut in_bracket) = (None, false);
    let keep = |(at, word): (usize, &smol_str::SmolStr)| {
        let cue = line.cues.iter().find(|(place, _)| *place == at).map(|(_, cue)| *cue);
        in_bracket = (in_bracket || word == "(") && word != ")";
        match (open, cue, word.as_str()) {
            (_, _, ";" | ")" | ":") | (Some(Cue::Effect), Some(Cue::Person), _) => open = None,
            (_, _, ",") if is_list && !in_bracket => open = None,
            (None, Some(Cue::Effect | Cue::Except), _) => open = cue,
            _ => {}
        }
        open.is_none()
    };
    line.words.iter().enumerate().map(keep).collect()
}

fn items(text: &str, line: &Line, kept: &[bool]) -> Vec<Item> {
    let inside = |at: &usize| kept[*at] && !matches!(line.words[*at].as_str(), "," | ";" | ":" | "(" | ")" | ".");
    let places: Vec<_> = (0..kept.len()).filter(inside).collect();
    let runs = places.chunk_by(|one, next| one + 1 == *next).filter_map(|run| run.first().zip(run.last()));
    runs.map(|(&first, &last)| {
        let text = text[line.starts[first]..line.starts.get(last + 1).copied().unwrap_or(text.len())].trim();
        Item { text: text.to_owned(), scope: Scope::read(text) }
    })
    .collect()
}

/// Reads "suy gan, thận nặng" and "giảm chức năng gan hoặc thận" for either organ.
fn diseased(organ: &str, text: &str, line: &Line, kept: &[bool]) -> Option<Degree> {
    const REACH: usize = 7;
    let word = |at: usize| line.words.get(at).map_or("", |word| word.as_str());
    let cues = |places: Range<usize>| line.cues.iter().filter(move |(at, _)| places.contains(at));
    let is_organ = |&at: &usize| {
        let written = text[line.starts[at]..].split(|letter: char| !letter.is_alphabetic()).next();
        let opens = |words: &str| text[..line.starts[at]].to_lowercase().trim_end().ends_with(words);
        kept[at]
            && written == Some(organ)
            && word(at + 1) != "trong"
            && !["cẩn", "thượng", "qua", "men", "enzym"].into_iter().any(opens)
    };
    let is_impaired =
        |&at: &usize| cues(at.saturating_sub(REACH)..at).any(|(_, cue)| *cue == Cue::Impaired) || word(at + 1) == "suy";
    let degree = |at: usize| {
        let mut after =
            cues(at..at + REACH).filter(|(_, cue)| matches!(cue, Cue::Severe | Cue::Milder | Cue::Impaired));
        match (after.next(), after.next()) {
            (Some((_, Cue::Severe)), Some((_, Cue::Milder))) => Degree::Any,
            (Some((_, Cue::Severe)), _) => Degree::Severe,
            _ => Degree::Any,
        }
    };
    (0..kept.len()).filter(is_organ).filter(is_impaired).map(degree).min()
}
