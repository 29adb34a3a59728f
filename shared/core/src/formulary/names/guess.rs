//! Judges a foreign word that is no listed name: a slip for one, another drug, or neither.

use std::ops::Range;

use super::entry::{Entry, Rank, Target, Usage, keep_likeliest};
use super::lookup::{Names, written};
use super::spelling::{is_foreign, key_of, spell};
use super::words::{Role, has_stem};
use super::{Mention, Named};
use crate::formulary::pack::layout::Part;
use crate::formulary::{Formulary, PackError};
use crate::text::Token;
use crate::understand::UnknownDrug;

const MOST_CANDIDATES: usize = 3;
/// The same for a whole text, so that a long paste costs no more than its size warrants.
pub(super) const MOST_SEARCHES: usize = 64;

pub(super) struct Guesser<'f> {
    pub formulary: &'f Formulary,
    pub names: &'f Names<'f>,
    pub searches_left: usize,
}

pub(super) fn unknown(tokens: &[Token], at: Range<usize>, candidates: Vec<String>, ordinary: bool) -> Mention {
    let drug = UnknownDrug { typed: written(&tokens[at.clone()]), candidates, ..UnknownDrug::default() };
    Mention { at, named: Named::Unknown(drug), ordinary }
}

impl Guesser<'_> {
    pub fn word(&mut self, tokens: &[Token], at: usize) -> Result<Option<Mention>, PackError> {
        let token = &tokens[at];
        let common = [Role::Never, Role::Form, Role::Salt, Role::Modifier, Role::Mineral];
        if !is_foreign(token) || common.iter().any(|role| role.is_at(tokens, at)) {
            return Ok(None);
        }
        let spelled = spell(&token.folded);
        let usage = self.formulary.table::<Usage>(Part::Vocabulary)?.get(&spelled)?;
        let foreign = |ordinary| Mention { at: at..at + 1, named: Named::Foreign, ordinary };
        let has_stem = has_stem(&spelled);
        if let Some(usage) = usage {
            let is_shaped = has_stem || spelled.len() >= 6 && Role::Ending.closes(&spelled);
            if !(has_stem || is_shaped && usage.among_interactions) {
                return Ok((is_shaped && usage.in_lower_case).then(|| foreign(true)));
            }
            // The book misspells names too. What it also lists among adverse effects is likelier a lab value.
            let candidates = self.near(&spelled, 1, false)?;
            return Ok(Some(unknown(tokens, at..at + 1, candidates, !has_stem && usage.among_effects)));
        }
        let mut candidates = self.near(&spelled, 2, true)?;
        if candidates.is_empty() && !has_stem && token.marks.is_empty() {
            candidates = self.completions(&spelled)?;
            // Three letters may begin many names, and in capitals they are an acronym.
            if spelled.len() < 4 && (candidates.len() > 1 || !token.text.contains(char::is_lowercase)) {
                candidates.clear();
            }
        }
        Ok(match has_stem || !candidates.is_empty() {
            true => Some(unknown(tokens, at..at + 1, candidates, false)),
            // With accents it is two Vietnamese words run together, and with no vowel a shorthand.
            false => (token.marks.is_empty() && token.folded.contains(['a', 'e', 'i', 'o', 'u', 'y']))
                .then(|| foreign(false)),
        })
    }

    /// A name of two words whose first alone says little: "kali clorit", "acid ursodeoxycholic".
    pub fn pair(&mut self, tokens: &[Token], at: usize) -> Result<Option<Mention>, PackError> {
        let Some(second) = tokens.get(at + 1).filter(|second| is_foreign(second)) else { return Ok(None) };
        if !Role::Mineral.is_at(tokens, at) || Role::Never.is_at(tokens, at + 1) {
            return Ok(None);
        }
        let is_name = Role::Salt.is_at(tokens, at + 1) || tokens[at].is("acid") && second.folded.ends_with("ic");
        let candidates = self.near(&key_of(&tokens[at..at + 2]), if is_name { 1 } else { 2 }, false)?;
        Ok((is_name || !candidates.is_empty()).then(|| unknown(tokens, at..at + 2, candidates, false)))
    }

    /// The names that a word may be a slip for, the likeliest first, and one for each drug.
    fn near(&mut self, spelled: &str, most_edits: usize, with_brands: bool) -> Result<Vec<String>, PackError> {
        if spelled.len() < 5 || self.searches_left == 0 {
            return Ok(Vec::new());
        }
        self.searches_left -= 1;
        let mut found: Vec<(usize, Entry)> = Vec::new();
        // Two letters the wrong way round are two edits to the index, and one slip to a typist.
        for near in self.formulary.names_within(spelled, 2)? {
            let slips = strsim::osa_distance(spelled, near.key);
            let mut entries = self.names.get(near.key)?.unwrap_or_default();
            keep_likeliest(&mut entries);
            for entry in entries {
                // There are so many brands that most short words are near one.
                let is_brand = entry.rank == Rank::Brand;
                let allowed = match spelled.len().min(near.key.len()) {
                    _ if is_brand && !with_brands => None,
                    length if is_brand => Some(usize::from(length >= 5) + usize::from(length >= 9)),
                    length => {
                        let (longer, opens_alike) =
                            (spelled.len().max(near.key.len()), spelled.get(..2) == near.key.get(..2));
                        Some(
                            1 + usize::from(
                                !entry.ordinary && length >= 6 && (longer >= 9 || longer >= 7 && opens_alike),
                            ),
                        )
                    }
                };
                if allowed.is_some_and(|allowed| slips <= allowed.min(most_edits)) && entry.label.len() > 4 {
                    found.push((2 * slips + usize::from(is_brand), entry));
                }
            }
        }
        found.sort_by_key(|(cost, entry)| (*cost, entry.drug().is_none()));
        let best = found.first().map_or(0, |(cost, _)| *cost);
        Ok(offered(found.into_iter().filter(|(cost, _)| *cost <= best + 1).map(|(_, entry)| entry)))
    }

    /// The drugs whose generic names a word is short for: "amox", "cipro".
    fn completions(&self, spelled: &str) -> Result<Vec<String>, PackError> {
        use fst::Automaton;
        const MOST_READ: usize = 200;
        if spelled.len() < 3 {
            return Ok(Vec::new());
        }
        let rows = self.names.values(fst::automaton::Str::new(spelled).starts_with()).take(MOST_READ);
        let mut entries = rows.collect::<Result<Vec<_>, _>>()?.concat();
        entries.retain(|entry| entry.rank <= Rank::Member && !entry.label.contains(['+', '/']));
        Ok(offered(entries.into_iter()))
    }
}

fn offered(entries: impl Iterator<Item = Entry>) -> Vec<String> {
    let (mut drugs, mut names) = (Vec::new(), Vec::new());
    for entry in entries {
        let drug = entry.target.name();
        let is_titled = entry.rank == Rank::Title
            || entry.qualifier.is_some()
            || entry.number.is_some() && entry.rank != Rank::Brand;
        let name = match entry.target {
            Target::Hint(name) => name,
            _ if is_titled => drug.clone(),
            _ => entry.label,
        };
        if !drugs.contains(&drug) && !names.contains(&name) && names.len() < MOST_CANDIDATES {
            drugs.push(drug);
            names.push(name);
        }
    }
    names
}
