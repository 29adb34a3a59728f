//! The words of a pasted prescription, as `prescription.txt` describes them.

use std::sync::LazyLock;

use crate::text::{Found, Phrases, Token};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Patient,
    Name,
    Allergy,
    Office,
    Advice,
    Request,
    Resume,
    Stop,
    Dilute,
    Question,
    Time,
    Direction,
    Supply,
    Weekly,
    LookAlike,
}

static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/prescription.txt"), |key| {
        Some(match key {
            "patient" => Cue::Patient,
            "name" => Cue::Name,
            "allergy" => Cue::Allergy,
            "office" => Cue::Office,
            "advice" => Cue::Advice,
            "request" => Cue::Request,
            "resume" => Cue::Resume,
            "stop" => Cue::Stop,
            "dilute" => Cue::Dilute,
            "question" => Cue::Question,
            "time" => Cue::Time,
            "direction" => Cue::Direction,
            "supply" => Cue::Supply,
            "weekly" => Cue::Weekly,
            _ => Cue::LookAlike,
        })
    })
});

pub fn scan(tokens: &[Token]) -> Vec<Found<'static, Cue>> {
    CUES.scan(tokens).collect()
}

/// Even inside a longer cue.
pub fn occurs(cue: Cue, tokens: &[Token]) -> bool {
    (0..tokens.len()).any(|at| CUES.all_at(tokens, at).any(|found| *found.meaning == cue))
}

impl Cue {
    pub fn describes_the_patient(self) -> bool {
        matches!(self, Self::Patient | Self::Name | Self::Allergy)
    }

    pub fn directs(self) -> bool {
        matches!(self, Self::Time | Self::Direction | Self::Supply | Self::Weekly | Self::Dilute)
    }
}
