//! Suggests names for the first letters of one.

use std::collections::BTreeMap;

use fst::Automaton;

use super::entry::{Entry, Rank, Target, keep_likeliest, targets};
use super::spelling::is_foreign;
use super::words::Role;
use super::{NameKind, Suggestion};
use crate::formulary::pack::layout::Part;
use crate::formulary::pack::table;
use crate::formulary::{BuildError, Formulary, PackError};
use crate::text::{slug, tokenize};

/// A key opens with its tier, so each tier is one run of the table.
const OWN_NAMES: char = '0';
const OTHER_NAMES: char = '1';
const BRANDS: char = '2';
const SHORTEST_WITH_TYPO: usize = 4;
const LONGEST_WITH_TYPO: usize = 60;

/// A suggestion, and its drug's own name where that differs from the label.
type Row = (Suggestion, Option<String>);

pub(super) fn write(names: &BTreeMap<String, Vec<Entry>>) -> Result<Vec<u8>, BuildError> {
    let mut rows: BTreeMap<String, Row> = BTreeMap::new();
    for entries in names.values() {
        let mut entries = entries.clone();
        keep_likeliest(&mut entries);
        let is_shared = !matches!(targets(&entries).as_slice(), [Target::Drug(_)]);
        for (entry, drug) in entries.iter().filter_map(|entry| Some((entry, entry.drug()?))) {
            let mut add = |tier, words: &str, label: &str, kind| {
                let own_name = (kind == NameKind::Generic && label != drug.name).then(|| drug.name.clone());
                let suggestion = Suggestion { label: label.to_owned(), drug_id: drug.id.clone(), kind };
                rows.entry(format!("{tier}{}\0{}", slug(words), drug.id)).or_insert((suggestion, own_name));
            };
            if entry.label == drug.name {
                add(OWN_NAMES, &drug.name, &drug.name, NameKind::Generic);
                let tokens = tokenize(&drug.name);
                for at in (1..tokens.len()).filter(|&at| is_foreign(&tokens[at]) && !Role::Salt.is_at(&tokens, at)) {
                    add(OTHER_NAMES, &drug.name[tokens[at].start..], &drug.name, NameKind::Generic);
                }
            } else if entry.rank != Rank::Brand {
                add(OTHER_NAMES, &entry.label, if is_shared { &drug.name } else { &entry.label }, NameKind::Generic);
            } else if !is_shared {
                add(BRANDS, &entry.label, &entry.label, NameKind::Brand);
            }
        }
    }
    table::write(&rows)
}

impl Formulary {
    /// At most `most` names that start with what was typed, generics first. Failing any, one typo is allowed.
    pub fn complete(&self, typed: &str, most: usize) -> Result<Vec<Suggestion>, PackError> {
        let table = self.table::<Row>(Part::Suggestions)?;
        let typed = slug(typed);
        let mut found = Vec::new();
        let tiers = [OWN_NAMES, OTHER_NAMES, BRANDS].into_iter().filter(|_| !typed.is_empty());
        collect(tiers.flat_map(|tier| table.starting_with(&format!("{tier}{typed}"))), most, &mut found)?;
        if found.is_empty() && (SHORTEST_WITH_TYPO..=LONGEST_WITH_TYPO).contains(&typed.len()) {
            collect(table.values(OneTypo::new(&typed)), most, &mut found)?;
        }
        Ok(found.into_iter().map(|(suggestion, _)| suggestion).collect())
    }
}

fn collect(
    mut rows: impl Iterator<Item = Result<Row, PackError>>,
    most: usize,
    found: &mut Vec<Row>,
) -> Result<(), PackError> {
    fn name((suggestion, own_name): &Row) -> &str {
        own_name.as_deref().unwrap_or(&suggestion.label)
    }
    while found.len() < most
        && let Some(row) = rows.next().transpose()?
    {
        if found.iter().all(|shown| name(shown) != name(&row)) {
            found.push(row);
        }
    }
    Ok(())
}

/// Accepts a key of any tier that opens with the typed letters, but for one wrong, missing, extra or swapped.
struct OneTypo {
    /// For each byte, bit `n` is set if it is the nth typed letter, from 1.
    places: [u64; 128],
    whole: u64,
}

/// Bit `n` of each says that the key so far matches `n` typed letters.
#[derive(Clone, Copy)]
enum Progress {
    BeforeTier,
    Reading { exactly: u64, with_typo: u64, half_swapped: u64 },
    Matched,
}

impl OneTypo {
    fn new(typed: &str) -> Self {
        let mut places = [0; 128];
        typed.bytes().enumerate().for_each(|(at, letter)| places[usize::from(letter % 128)] |= 2 << at);
        Self { places, whole: 1 << typed.len() }
    }
}

impl Automaton for OneTypo {
    type State = Progress;

    fn start(&self) -> Progress {
        Progress::BeforeTier
    }

    fn is_match(&self, state: &Progress) -> bool {
        matches!(state, Progress::Matched)
    }

    fn can_match(&self, state: &Progress) -> bool {
        !matches!(state, Progress::Reading { exactly: 0, with_typo: 0, half_swapped: 0 })
    }

    fn accept(&self, state: &Progress, letter: u8) -> Progress {
        let (exactly, with_typo, half_swapped) = match *state {
            Progress::BeforeTier => return Progress::Reading { exactly: 1, with_typo: 0b10, half_swapped: 0 },
            Progress::Matched => return Progress::Matched,
            Progress::Reading { exactly, with_typo, half_swapped } => (exactly, with_typo, half_swapped),
        };
        let here = self.places[usize::from(letter % 128)];
        let next = exactly << 1 & here;
        let with_typo = with_typo << 1 & here | exactly | exactly << 1 | next << 1 | half_swapped & here << 1;
        if with_typo & self.whole != 0 {
            return Progress::Matched;
        }
        Progress::Reading { exactly: next, with_typo, half_swapped: exactly << 2 & here }
    }
}
