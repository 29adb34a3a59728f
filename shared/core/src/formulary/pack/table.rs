//! A sorted map that is searched where it lies: an FST from each key to the place of its postcard value.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use fst::raw::{Fst, Node, Output};
use fst::{Automaton, IntoStreamer, Map, Streamer};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::container::Fields;
use super::{BuildError, PackError};

pub fn write<V: Serialize>(rows: &BTreeMap<String, V>) -> Result<Vec<u8>, BuildError> {
    let mut keys = fst::MapBuilder::memory();
    let mut values = Vec::new();
    for (key, value) in rows {
        keys.insert(key, values.len() as u64).map_err(BuildError::encoding)?;
        values = postcard::to_extend(value, values).map_err(BuildError::encoding)?;
    }
    let keys = keys.into_inner().map_err(BuildError::encoding)?;
    Ok([&(keys.len() as u64).to_le_bytes(), keys.as_slice(), &values].concat())
}

pub struct Table<'a, V> {
    keys: Map<&'a [u8]>,
    values: &'a [u8],
    holds: PhantomData<V>,
}

impl<'a, V: DeserializeOwned> Table<'a, V> {
    pub fn new(block: &'a [u8]) -> Result<Self, PackError> {
        let mut fields = Fields(block);
        let length = fields.u64()? as usize;
        let (keys, values) = fields.0.split_at_checked(length).ok_or_else(|| PackError::damaged("a table is cut"))?;
        Ok(Self { keys: Map::new(keys).map_err(PackError::damaged)?, values, holds: PhantomData })
    }

    pub fn get(&self, key: &str) -> Result<Option<V>, PackError> {
        self.keys.get(key).map(|place| self.value(place)).transpose()
    }

    /// The values whose keys `pattern` accepts, in the order of their keys.
    pub fn values<'t>(&'t self, pattern: impl Automaton + 't) -> impl Iterator<Item = Result<V, PackError>> {
        let mut stream = self.keys.search(pattern).into_stream();
        std::iter::from_fn(move || stream.next().map(|(_, place)| self.value(place)))
    }

    /// The values whose keys open with `prefix`, in the order of their keys. They lie in a row, so only the first
    /// key and the last are followed.
    pub fn starting_with(&self, prefix: &str) -> impl Iterator<Item = Result<V, PackError>> + use<'a, V> {
        let mut walk = self.walk();
        let ends = walk.step(prefix).then(|| Some((walk.clone().first()?, walk.last()?))).flatten();
        let (mut next, values) = (ends.map(|(first, _)| first as usize), self.values);
        std::iter::from_fn(move || {
            let place = next.take().filter(|place| ends.is_some_and(|(_, last)| *place <= last as usize))?;
            let read = postcard::take_from_bytes(values.get(place..).unwrap_or_default()).map_err(PackError::damaged);
            Some(read.map(|(value, rest)| {
                next = Some(values.len() - rest.len());
                value
            }))
        })
    }

    pub fn rows(&self) -> impl Iterator<Item = Result<(String, V), PackError>> {
        let mut stream = self.keys.stream();
        std::iter::from_fn(move || {
            let (key, place) = stream.next()?;
            Some(self.value(place).map(|value| (String::from_utf8_lossy(key).into_owned(), value)))
        })
    }

    pub fn walk(&self) -> Walk<'_, 'a> {
        let keys = self.keys.as_fst();
        Walk { keys, node: keys.root(), output: Output::zero() }
    }

    pub fn value(&self, place: u64) -> Result<V, PackError> {
        postcard::from_bytes(self.values.get(place as usize..).unwrap_or_default()).map_err(PackError::damaged)
    }
}

/// Follows a key piece by piece, so that a text that opens no key is given up at once.
#[derive(Clone)]
pub struct Walk<'t, 'a> {
    keys: &'t Fst<&'a [u8]>,
    node: Node<'t>,
    output: Output,
}

impl Walk<'_, '_> {
    /// False if no key goes on with `piece`.
    pub fn step(&mut self, piece: &str) -> bool {
        piece.bytes().all(|byte| self.node.find_input(byte).map(|branch| self.follow(branch)).is_some())
    }

    fn follow(&mut self, branch: usize) {
        let transition = self.node.transition(branch);
        (self.node, self.output) = (self.keys.node(transition.addr), self.output.cat(transition.out));
    }

    /// The place of the value of the first key from here.
    fn first(mut self) -> Option<u64> {
        while !self.node.is_final() && !self.node.is_empty() {
            self.follow(0);
        }
        self.place()
    }

    fn last(mut self) -> Option<u64> {
        while let Some(branch) = self.node.len().checked_sub(1) {
            self.follow(branch);
        }
        self.place()
    }

    /// The place of the value, if the pieces so far make a whole key.
    pub fn place(&self) -> Option<u64> {
        self.node.is_final().then(|| self.output.cat(self.node.final_output()).value())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_prefix_gives_just_the_keys_that_open_with_it() {
        let keys = ["a", "ab", "abc", "abd", "ac", "b", "bca"];
        let block = write(&keys.map(|key| (key.to_owned(), key)).into()).unwrap();
        let table = Table::<String>::new(&block).unwrap();
        for prefix in ["", "a", "ab", "abd", "abe", "bc", "c"] {
            let found: Vec<_> = table.starting_with(prefix).map(Result::unwrap).collect();
            assert_eq!(found, keys.into_iter().filter(|key| key.starts_with(prefix)).collect::<Vec<_>>());
        }
    }
}
