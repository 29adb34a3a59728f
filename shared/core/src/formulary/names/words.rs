//! The words that stand in and around drug names, from `lexicon/name_words.txt`.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use smol_str::SmolStr;

use super::spelling::{is_syllable, spell};
use crate::text::{Phrases, Token, lexicon_rows};

const LEXICON: &str = include_str!("../../../lexicon/name_words.txt");

/// The lexicon says what each means.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Role {
    Salt,
    Mineral,
    Form,
    Modifier,
    BrandModifier,
    Letter,
    Added,
    Apart,
    LevelBefore,
    LevelAfter,
    Use,
    Plain,
    Stop,
    Disease,
    Never,
    Stem,
    StemStart,
    Ending,
}

const ROLES: [(&str, Role); 18] = [
    ("salt", Role::Salt),
    ("mineral", Role::Mineral),
    ("form", Role::Form),
    ("modifier", Role::Modifier),
    ("brand_modifier", Role::BrandModifier),
    ("letter", Role::Letter),
    ("added", Role::Added),
    ("apart", Role::Apart),
    ("level_before", Role::LevelBefore),
    ("level_after", Role::LevelAfter),
    ("use", Role::Use),
    ("plain", Role::Plain),
    ("stop", Role::Stop),
    ("disease", Role::Disease),
    ("never", Role::Never),
    ("stem", Role::Stem),
    ("stem_start", Role::StemStart),
    ("ending", Role::Ending),
];

#[derive(Default)]
struct Words {
    /// Single words without accents, as the key spells them.
    spelled: FxHashSet<(Role, SmolStr)>,
    phrases: Phrases<Role>,
}

static WORDS: LazyLock<Words> = LazyLock::new(|| {
    let mut words = Words::default();
    for (name, phrases) in lexicon_rows(LEXICON) {
        let Some(&(_, role)) = ROLES.iter().find(|(known, _)| *known == name) else { continue };
        for phrase in phrases {
            if phrase.bytes().all(|letter| letter.is_ascii_lowercase()) {
                words.spelled.insert((role, spell(phrase)));
            } else {
                words.phrases.add(phrase, role);
            }
        }
    }
    words
});

impl Role {
    /// Where the word or phrase of this role that starts at token `at` ends.
    pub fn end_at(self, tokens: &[Token], at: usize) -> Option<usize> {
        let token = tokens.get(at).filter(|token| token.is_word())?;
        let phrase = WORDS.phrases.all_at(tokens, at).find(|found| *found.meaning == self);
        let is_vietnamese = !token.marks.is_empty() && is_syllable(&token.folded);
        let word = || (!is_vietnamese && self.holds(&spell(&token.folded))).then_some(at + 1);
        phrase.map(|found| found.at.end).or_else(word)
    }

    pub fn is_at(self, tokens: &[Token], at: usize) -> bool {
        self.end_at(tokens, at).is_some()
    }

    pub fn ends_at(self, tokens: &[Token], end: usize) -> bool {
        (end.saturating_sub(2)..end).any(|at| self.end_at(tokens, at) == Some(end))
    }

    pub fn occurs_in(self, tokens: &[Token]) -> bool {
        (0..tokens.len()).any(|at| self.is_at(tokens, at))
    }

    pub fn holds(self, spelled: &str) -> bool {
        WORDS.spelled.contains(&(self, spelled.into()))
    }

    /// Whether a spelled word ends in one of this role's, with two letters or more before it.
    pub fn closes(self, spelled: &str) -> bool {
        const LONGEST: usize = 10;
        let mut starts = spelled.len().saturating_sub(LONGEST).max(2)..spelled.len();
        starts.any(|start| spelled.get(start..).is_some_and(|ending| self.holds(ending)))
    }
}

/// Whether a spelled word is built like an international name.
pub(super) fn has_stem(spelled: &str) -> bool {
    let opens = || (3..=5).any(|length| spelled.get(..length).is_some_and(|start| Role::StemStart.holds(start)));
    spelled.len() >= 7 && (Role::Stem.closes(spelled) || opens())
}

/// How a word of a title is written, if it has a case of its own.
pub(super) fn cased(word: &str) -> Option<&'static str> {
    let lower = word.to_lowercase();
    let rows = lexicon_rows(LEXICON).filter(|(name, _)| *name == "cased");
    rows.flat_map(|(_, words)| words).find(|cased| cased.to_lowercase() == lower)
}
