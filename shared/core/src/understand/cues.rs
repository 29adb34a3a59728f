//! Phrases that tell what kind of turn this is.

use std::ops::Range;
use std::sync::LazyLock;

use crate::text::{Phrases, Token};

macro_rules! cues {
    ($($cue:ident = $key:literal),+ $(,)?) => {
        /// The lexicon shows each one's phrases under its key.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Cue { $($cue),+ }

        impl Cue {
            fn from_key(key: &str) -> Option<Self> {
                match key { $($key => Some(Self::$cue),)+ _ => None }
            }
        }
    };
}

cues! {
    Greeting = "greeting", Thanks = "thanks", Yes = "yes", No = "no", DontKnow = "dont_know", Source = "source",
    Animal = "animal", OutOfScope = "out_of_scope",
    Ingested = "ingested", WholePack = "pack", Double = "double", Past = "past", Event = "event",
    AfterDose = "after_dose", Airway = "airway", Rash = "rash", Study = "study", Hypothetical = "hypothetical",
    History = "history", Mishap = "mishap", Undiluted = "undiluted", Unattended = "unattended", Anothers = "anothers",
    Stopped = "stopped",
    Together = "together", With = "with", Taking = "taking", Compare = "compare",
    FollowUp = "follow_up", Anaphora = "anaphora", NewPatient = "new_patient", Correction = "correction",
    Survey = "survey", Person = "person",
    Can = "can", HowMuch = "how_much", Dose = "dose", Schedule = "schedule", Maximum = "maximum", Initial = "initial",
    Maintenance = "maintenance", Usual = "usual", Adjustment = "adjustment",
    WhichDrug = "which_drug", Overview = "overview", Causes = "causes", Treats = "treats", Manage = "manage",
    Allergy = "allergy", Absent = "absent", Has = "has", Level = "level", Medicine = "medicine",
    NoSection = "no_section", Duration = "duration", Grave = "grave", Opening = "opening", Comorbid = "comorbid", Forbids = "forbids", InWhichCase = "in_which_case",
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Cues(u64);

impl Cues {
    pub fn of(cues: impl IntoIterator<Item = Cue>) -> Self {
        Self(cues.into_iter().fold(0, |bits, cue| bits | 1 << cue as u8))
    }

    pub fn has(self, cue: Cue) -> bool {
        self.0 & 1 << cue as u8 != 0
    }

    pub fn any(self, cues: &[Cue]) -> bool {
        cues.iter().any(|cue| self.has(*cue))
    }

    pub fn and(self, other: Cues) -> Self {
        Self(self.0 | other.0)
    }

    /// Their words may be the topic all the same: "khó thở", "giảm tiểu cầu", "kháng sinh".
    pub fn leave_the_topic(self) -> bool {
        self.0 & !Self::of([Cue::Undiluted, Cue::Unattended, Cue::Anothers, Cue::Stopped]).0 == 0
            || self.any(&[Cue::Airway, Cue::Rash, Cue::Grave, Cue::Level, Cue::Medicine, Cue::Yes])
    }
}

#[derive(Debug, Clone)]
pub struct Cued {
    pub at: Range<usize>,
    pub cues: Cues,
}

static PHRASES: LazyLock<Phrases<Cues>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/question_cues.txt"), |keys| {
        Some(Cues::of(keys.split(' ').filter_map(Cue::from_key)))
    })
});

/// Phrases may overlap, but one inside another is none: "chó cắn" holds no animal.
pub fn find(tokens: &[Token]) -> Vec<Cued> {
    let mut all: Vec<Cued> = Vec::new();
    for start in 0..tokens.len() {
        let Some(best) = PHRASES.best_at(tokens, start) else { continue };
        if all.last().is_none_or(|last| last.at.end < best.at.end) {
            let alike = PHRASES.all_at(tokens, start).filter(|found| found.at == best.at && found.exact == best.exact);
            let cues = alike.fold(Cues::default(), |cues, found| cues.and(*found.meaning));
            // Some phrases are cues only as a turn's first words.
            all.extend((start == 0 || !cues.has(Cue::Opening)).then_some(Cued { at: best.at, cues }));
        }
    }
    all
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::lexicon_rows;

    #[test]
    fn every_key_of_the_lexicon_is_a_cue() {
        for (keys, _) in lexicon_rows(include_str!("../../lexicon/question_cues.txt")) {
            assert!(keys.split(' ').all(|key| key == "none" || Cue::from_key(key).is_some()), "{keys}");
        }
    }
}
