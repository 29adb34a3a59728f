//! The classes that a drug belongs to, and how the book names them.
//!
//! An [`Identity`] is every name and class that may stand for a drug. A [`Line`] is a sentence read for the names
//! and classes in it.

mod identity;
mod lexicon;
mod line;
mod words;

pub use identity::{Identity, ingredient_key, is_slip};
pub use line::{Cue, Line, Reference, Via};

use lexicon::{LEXICON, PHRASES};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Class(usize);

/// What the members of a class share.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kinship {
    Family,
    Kin,
    Action,
    Group,
}

impl Class {
    pub fn title(self) -> &'static str {
        LEXICON.rows[self.0].title
    }

    /// An allergy to one member bears on the others.
    pub fn shares_allergy(self) -> bool {
        matches!(LEXICON.rows[self.0].kinship, Kinship::Family | Kinship::Kin)
    }

    /// Two members on one prescription are a duplicate.
    pub fn duplicates(self) -> bool {
        matches!(LEXICON.rows[self.0].kinship, Kinship::Family | Kinship::Action)
    }

    pub fn is_broad(self) -> bool {
        LEXICON.rows[self.0].kinship == Kinship::Group
    }

    fn is_within(self, other: Class) -> bool {
        widened(LEXICON.rows[self.0].wider.clone()).contains(&other)
    }
}

/// These classes and all that hold them, the narrowest first.
fn widened(classes: Vec<Class>) -> Vec<Class> {
    let (mut all, mut queue) = (Vec::new(), std::collections::VecDeque::from(classes));
    while let Some(class) = queue.pop_front() {
        if !all.contains(&class) {
            all.push(class);
            queue.extend(&LEXICON.rows[class.0].wider);
        }
    }
    all
}

/// The classes that a user's words name. "Kháng sinh nhóm macrolid" names one.
pub fn named_in(text: &str) -> Vec<Class> {
    let all: Vec<_> = PHRASES.scan(&words::plain(text)).filter_map(|found| *found.meaning).collect();
    all.iter().copied().filter(|&wide| !all.iter().any(|narrow| narrow.is_within(wide))).collect()
}

/// Whether the lexicon lists a drug of this name, with or without a monograph.
pub fn is_member(name: &str) -> bool {
    LEXICON.members.contains_key(&ingredient_key(name))
}
