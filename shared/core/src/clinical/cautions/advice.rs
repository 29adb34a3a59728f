//! The advice in the sections on pregnancy and breastfeeding.

use std::ops::Range;
use std::sync::Arc;

use super::Caution;
use super::population::bans_now;
use crate::clinical::classes::{Cue, Line};
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Monograph, Passage};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::vocabulary::Section;

/// In bytes. A section this short is quoted whole.
const SHORT_SECTION: usize = 600;

/// A passage of either section, read once.
#[derive(Debug)]
pub struct Advice {
    passage: Arc<Passage>,
    whole: Line,
    /// Its sentences that forbid or advise.
    sentences: Vec<(Range<usize>, Line)>,
}

impl Advice {
    fn all_of(monograph: &Monograph) -> &[Self] {
        monograph.clinical.advice.get_or_init(|| {
            let passages = [Section::Pregnancy, Section::Breastfeeding].map(|key| monograph.section(key));
            passages.into_iter().flatten().map(Self::read).collect()
        })
    }

    fn read(passage: &Arc<Passage>) -> Self {
        let lines = sentences(&passage.text).into_iter().map(|span| (span.clone(), Line::read(&passage.text[span])));
        let sentences = lines.filter(|(_, line)| line.has(Cue::Forbids) || line.has(Cue::Advises)).collect();
        Self { passage: Arc::clone(passage), whole: Line::read(&passage.text), sentences }
    }
}

/// The section's advice, bans first, or all of a section that gives none.
pub fn cautions(drug: &Drug, patient: &Patient, section: Section, kind: FindingKind, about: &str) -> Vec<Caution> {
    let caution = |advice: &Advice, words: &str, line: &Line| Caution {
        kind,
        passage: Arc::clone(&advice.passage),
        words: words.to_owned(),
        about: about.to_owned(),
        bans: bans_now(line, patient),
    };
    let is_own = |advice: &&Advice| advice.passage.section == section && drug.owns(&advice.passage);
    let own = || Advice::all_of(&drug.monograph).iter().filter(is_own);
    let mut said: Vec<_> = own().flat_map(|advice| advice.sentences.iter().map(move |it| (advice, it))).collect();
    if said.is_empty() || own().map(|advice| advice.passage.text.len()).sum::<usize>() <= SHORT_SECTION {
        return own().map(|advice| caution(advice, &advice.passage.text, &advice.whole)).collect();
    }
    said.sort_by_key(|(_, (_, line))| !line.has(Cue::Forbids));
    said.into_iter().map(|(advice, (span, line))| caution(advice, &advice.passage.text[span.clone()], line)).collect()
}
