//! Finds the longest listed name at a token, and settles what it stands for.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::LazyLock;

use super::entry::{Entry, Rank, Target, keep_likeliest, targets};
use super::spelling::{counts, is_and, is_code, is_foreign, is_syllable, significant, spell, strength_in};
use super::words::Role;
use super::{Mention, Named};
use crate::formulary::pack::table::Table;
use crate::formulary::{DrugRef, PackError};
use crate::text::{Phrases, Token, fold, tokenize};
use crate::understand::UnknownDrug;

pub(super) type Names<'f> = Table<'f, Vec<Entry>>;

const MOST_TOKENS: usize = 32;
/// How far from a name the words that settle it may stand.
const REACH: usize = 24;

static USES: LazyLock<Phrases<String>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/name_uses.txt"), |phrase| Some(phrase.to_owned()))
});

/// A listed name in a text.
pub(super) struct Hit {
    pub at: Range<usize>,
    /// Never empty.
    pub entries: Vec<Entry>,
}

pub(super) fn longest_at(names: &Names, tokens: &[Token], start: usize) -> Result<Option<Hit>, PackError> {
    let rest = &tokens[start..tokens.len().min(start + MOST_TOKENS)];
    let mut walk = names.walk();
    let mut ends = Vec::new();
    for (at, token) in rest.iter().enumerate() {
        if !counts(rest, at) {
            if at == 0 || token.is_any(&["\n", ";", "?", "!", ":"]) {
                break;
            }
        } else if !walk.step(&spell(&token.folded)) {
            break;
        } else if let Some(place) = walk.place().filter(|_| !is_code(rest, at + 1)) {
            ends.push((at + 1, place));
        }
    }
    for (length, place) in ends.into_iter().rev() {
        let mut entries = names.value(place)?;
        entries.retain(|entry| agrees(&rest[..length], entry));
        if !entries.is_empty() {
            let is_open = |token: &&Token| token.is("(");
            let closes = rest[..length].iter().rfind(|token| token.is_any(&["(", ")"])).filter(is_open).is_some();
            let length = length + usize::from(closes && rest.get(length).is_some_and(|next| next.is(")")));
            return Ok(Some(Hit { at: start..start + length, entries }));
        }
    }
    Ok(None)
}

/// A key has no accents, spaces or commas, so everyday words can spell one by chance.
fn agrees(typed: &[Token], entry: &Entry) -> bool {
    if let [word] = typed
        && word.folded.len() > 3
        && entry.rank != Rank::Brand
        && is_foreign(word)
    {
        return true;
    }
    let label = tokenize(&entry.label);
    // Without its accents "tam thất" is also tâm thất, and "thuốc bắc" the start of thuốc bác sĩ.
    let is_short = typed.len() == 1
        || entry.rank == Rank::Known
            && label.len() == 2
            && !label.iter().any(is_foreign)
            && !typed.iter().any(|word| word.is("xin"));
    let in_label = |token: &Token| {
        let accents_agree =
            |own: &Token| if is_short { token.marks == own.marks } else { token.marks.within(own.marks) };
        label.iter().any(|own| own.folded == token.folded && accents_agree(own))
            // An English label has "vắc xin" as one word.
            || token.is_any(&["vac", "xin"]) && fold(&entry.label).starts_with("vac")
    };
    let lists = entry.rank != Rank::Brand && label.iter().any(|own| is_and(own) || own.is_any(&["+", "-", "/", ","]));
    let each_agrees = typed.iter().enumerate().all(|(at, token)| match token {
        _ if is_and(token) || token.is_any(&[",", "+"]) => lists || in_label(token),
        _ if token.is(".") => in_label(token) || typed.get(at + 1).is_some_and(|next| next.glued),
        _ if token.is("(") => in_label(token) || typed.iter().any(is_foreign),
        _ if !token.is_word() || !counts(typed, at) => true,
        _ => in_label(token) || !is_syllable(&token.folded) && token.folded.len() > 1 || is_glued_prefix(typed, at),
    });
    each_agrees && (entry.rank != Rank::Brand || is_same_brand(typed, &label))
}

/// The "co" of co-trimoxazol.
fn is_glued_prefix(typed: &[Token], at: usize) -> bool {
    typed[at].marks.is_empty() && typed.get(at + 1).is_some_and(|next| next.is("-") && next.glued)
}

/// Brands have no regular spellings but a final e, and the shortest count only in capitals.
fn is_same_brand(typed: &[Token], label: &[Token]) -> bool {
    let letters = |tokens: &[Token]| -> String {
        significant(tokens).map(|at| tokens[at].folded.strip_suffix('e').unwrap_or(&tokens[at].folded)).collect()
    };
    match typed {
        [short] if short.folded.len() <= 3 => label.first().is_some_and(|own| own.text == short.text),
        // "Nat-D" needs its hyphen, or it is two everyday words.
        [_, rest @ ..] if label.iter().all(|own| own.marks.is_empty() && !is_foreign(own)) => {
            letters(typed) == letters(label) && rest.iter().all(|token| token.glued)
        }
        _ => letters(typed) == letters(label),
    }
}

impl Hit {
    pub fn is_brand(&self) -> bool {
        self.entries[0].rank == Rank::Brand
    }

    /// Narrows the entries by the number and the use that the turn gives, and says what is left.
    pub fn settle(mut self, tokens: &[Token]) -> Mention {
        let with_next = &tokens[self.at.start..tokens.len().min(self.at.end + 2)];
        let number = strength_in(with_next);
        let has_number = |entry: &Entry| entry.number.is_some() && entry.number.as_deref() == number;
        if self.entries.iter().any(has_number) {
            self.entries.retain(has_number);
        }
        let is_numbered = !self.is_brand() && self.entries.iter().all(|entry| entry.number.is_some());
        if is_numbered && tokens.get(self.at.end).is_some_and(|next| Some(&*next.folded) == number) {
            self.at.end += 1;
        }
        let near = &tokens[self.at.start.saturating_sub(REACH)..tokens.len().min(self.at.end + REACH)];
        let is_meant = |entry: &Entry| entry.qualifier.as_ref().is_some_and(|use_| points_to(near, use_, &entry.label));
        if targets(&self.entries).len() > 1 && self.entries.iter().any(is_meant) {
            self.entries.retain(is_meant);
        }
        keep_likeliest(&mut self.entries);

        let entry = &self.entries[0];
        let unknown = UnknownDrug { typed: written(&tokens[self.at.clone()]), ..UnknownDrug::default() };
        let brand = self.is_brand().then(|| entry.label.clone());
        let lacks_its_number = brand.is_none() && entry.number.is_some() && !has_number(entry);
        let named = match targets(&self.entries).as_slice() {
            [Target::Drug(drug)] if !lacks_its_number => Named::Drug(DrugRef { brand, ..drug.clone() }),
            [Target::Absent(name)] => Named::Unknown(UnknownDrug { generic: brand.map(|_| name.clone()), ..unknown }),
            [Target::Combination(parts)] => Named::Unknown(UnknownDrug { ingredients: parts.clone(), ..unknown }),
            // Products of one name with different mixtures: any of their ingredients may be there.
            several if several.iter().all(|target| matches!(target, Target::Combination(_))) => {
                let all: BTreeSet<_> = several.iter().flat_map(|target| target.ingredients()).cloned().collect();
                Named::Unknown(UnknownDrug { ingredients: all.into_iter().collect(), ..unknown })
            }
            several => {
                let candidates = several.iter().map(|target| target.name()).collect();
                Named::Unknown(UnknownDrug { candidates, ambiguous: several.len() > 1, ..unknown })
            }
        };
        Mention { ordinary: entry.ordinary, at: self.at, named }
    }
}

/// Whether a turn gives the route or use in a title's bracket.
fn points_to(turn: &[Token], qualifier: &str, name: &str) -> bool {
    let (words, name) = (tokenize(qualifier), fold(name));
    let telling =
        significant(&words).filter(|&at| !Role::Plain.is_at(&words, at) && !name.contains(&*words[at].folded));
    let is_said =
        |at: usize| turn.iter().any(|token| token.folded == words[at].folded && token.marks.within(words[at].marks));
    let said: Vec<_> = telling.map(is_said).collect();
    let enough = said.iter().filter(|&&said| said).count() >= said.len().clamp(1, 2);
    enough || USES.scan(turn).any(|found| qualifier.contains(found.meaning.as_str()))
}

/// Tokens as they were typed, with single spaces.
pub(super) fn written(tokens: &[Token]) -> String {
    let spaced =
        tokens.iter().enumerate().map(|(at, token)| [if at == 0 || token.glued { "" } else { " " }, token.text]);
    spaced.flatten().collect()
}

/// Whether a listed name starts at token `at`, after a word that is only a mineral.
pub(super) fn is_name_at(names: &Names, tokens: &[Token], at: usize) -> Result<bool, PackError> {
    let follows_mineral = tokens.get(at).is_some_and(is_foreign) && Role::Mineral.is_at(tokens, at - 1);
    Ok(follows_mineral && !Role::Salt.is_at(tokens, at) && longest_at(names, tokens, at)?.is_some())
}
