//! Finds the keys within a few edits of a word.
//!
//! Keys are grouped by length, and each has a signature of its letters. An edit changes at most one letter on each
//! side, so a pass over the signatures leaves only a handful of keys to compare.
//!
//! The block holds a count for each length, then for each length its signatures and its keys.

use std::ops::Range;

use crate::formulary::pack::container::Fields;
use crate::formulary::pack::layout::Part;
use crate::formulary::{Formulary, PackError};

const LENGTHS: Range<usize> = 3..41;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct NearName<'f> {
    pub key: &'f str,
    /// Levenshtein distance.
    pub edits: usize,
}

struct Group<'f> {
    length: usize,
    signatures: &'f [[u8; 8]],
    keys: &'f [u8],
}

/// A bit for each letter that occurs, and another for each that occurs again.
fn signature(key: &[u8]) -> u64 {
    key.iter().fold(0, |bits, letter| {
        let bit = 1 << (letter % 32);
        bits | bit | (bits & bit) << 32
    })
}

pub(super) fn write<'k>(keys: impl Iterator<Item = &'k String>) -> Vec<u8> {
    let mut groups = vec![Vec::new(); LENGTHS.end];
    keys.filter(|key| key.is_ascii() && LENGTHS.contains(&key.len())).for_each(|key| groups[key.len()].push(key));
    let mut block: Vec<u8> = groups[LENGTHS].iter().flat_map(|keys| (keys.len() as u32).to_le_bytes()).collect();
    for keys in &groups[LENGTHS] {
        block.extend(keys.iter().flat_map(|key| signature(key.as_bytes()).to_le_bytes()));
        block.extend(keys.iter().flat_map(|key| key.bytes()));
    }
    block
}

fn groups(block: &[u8]) -> Result<Vec<Group<'_>>, PackError> {
    let cut = || PackError::damaged("the near-miss index is cut");
    let (counts, mut rest) = block.split_at_checked(LENGTHS.len() * 4).ok_or_else(cut)?;
    let mut counts = Fields(counts);
    let mut groups = Vec::with_capacity(LENGTHS.len());
    for length in LENGTHS {
        let count = counts.u32()? as usize;
        let (signatures, after) = rest.split_at_checked(count * 8).ok_or_else(cut)?;
        let (keys, after) = after.split_at_checked(count * length).ok_or_else(cut)?;
        groups.push(Group { length, signatures: signatures.as_chunks().0, keys });
        rest = after;
    }
    Ok(groups)
}

impl<'f> Group<'f> {
    fn key(&self, place: usize) -> &'f str {
        std::str::from_utf8(&self.keys[place * self.length..][..self.length]).unwrap_or_default()
    }

    fn search(&self, word: &str, edits: usize, found: &mut Vec<NearName<'f>>) {
        if self.length.abs_diff(word.len()) > edits {
            return;
        }
        // Edits that the difference in length uses up can't also take a letter from the shorter side.
        let may_lack = edits - self.length.saturating_sub(word.len());
        let may_add = edits - word.len().saturating_sub(self.length);
        let typed = signature(word.as_bytes());
        let mut compare = |place: usize| {
            let key = self.key(place);
            let distance = strsim::levenshtein(word, key);
            found.extend((distance <= edits).then_some(NearName { key, edits: distance }));
        };
        let few = |bits: u64, most: usize| match most {
            0 => bits == 0,
            1 => bits & bits.wrapping_sub(1) == 0,
            _ => bits.count_ones() as usize <= most,
        };
        for (place, bytes) in self.signatures.iter().enumerate() {
            let own = u64::from_le_bytes(*bytes);
            if few(typed & !own, may_lack) && few(own & !typed, may_add) {
                compare(place);
            }
        }
    }
}

impl Formulary {
    /// Every name's key, in the order that settles a tie in [`Formulary::nearest_name`].
    pub fn name_keys(&self) -> Result<Vec<&str>, PackError> {
        let groups = groups(self.part(Part::NearMisses)?)?;
        Ok(groups.iter().flat_map(|group| (0..group.signatures.len()).map(|place| group.key(place))).collect())
    }

    /// The key nearest to `key` among all names, if one is within `most_edits`.
    pub fn nearest_name(&self, key: &str, most_edits: usize) -> Result<Option<NearName<'_>>, PackError> {
        for edits in most_edits.min(1)..=most_edits.min(LENGTHS.end) {
            if let Some(nearest) = self.names_within(key, edits)?.into_iter().min_by_key(|near| near.edits) {
                return Ok(Some(nearest));
            }
        }
        Ok(None)
    }

    pub(super) fn names_within(&self, key: &str, edits: usize) -> Result<Vec<NearName<'_>>, PackError> {
        let mut found = Vec::new();
        groups(self.part(Part::NearMisses)?)?.iter().for_each(|group| group.search(key, edits, &mut found));
        Ok(found)
    }
}
