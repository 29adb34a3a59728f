//! Which block holds what, and how each is encoded.
//!
//! The source is the book without its monographs, then each monograph, as JSON, which outlives a change of types.
//! The derived blocks are the [`Part`]s, then each monograph, as postcard, which is quick to read.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::container::Container;
use super::{BuildError, PackError};
use crate::formulary::Book;

/// The derived blocks that stand before the monographs, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    About,
    /// Drug id to the monograph's number.
    Ids,
    /// Every passage of indications, by a number that follows the drugs' ids.
    Indications,
    /// A word to the numbers of those that hold it.
    IndicationWords,
    OfficialList,
    Notices,
    /// A name's key to all that claim it.
    Names,
    /// A drug to its generic names.
    Synonyms,
    /// The foreign words of the book's text.
    Vocabulary,
    NearMisses,
    Suggestions,
    FirstMonograph,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct About {
    pub edition: String,
    pub demo: bool,
}

impl Container {
    pub fn part(&self, part: Part) -> Result<&[u8], PackError> {
        self.block(self.sources() + part as usize)
    }

    pub fn monograph(&self, number: usize) -> Result<&[u8], PackError> {
        self.block((self.sources() + Part::FirstMonograph as usize).saturating_add(number))
    }

    pub fn book(&self) -> Result<Book, PackError> {
        let monographs = (1..self.sources()).map(|number| decode_source(self.block(number)?));
        Ok(Book { monographs: monographs.collect::<Result<_, _>>()?, ..decode_source(self.block(0)?)? })
    }
}

pub fn encode_source(value: &impl Serialize) -> Result<Vec<u8>, BuildError> {
    Ok(lz4_flex::compress_prepend_size(&serde_json::to_vec(value).map_err(BuildError::encoding)?))
}

fn decode_source<T: DeserializeOwned>(block: &[u8]) -> Result<T, PackError> {
    serde_json::from_slice(&expand(block)?).map_err(PackError::damaged)
}

pub fn encode(value: &impl Serialize) -> Result<Vec<u8>, BuildError> {
    Ok(lz4_flex::compress_prepend_size(&postcard::to_stdvec(value).map_err(BuildError::encoding)?))
}

pub fn decode<T: DeserializeOwned>(block: &[u8]) -> Result<T, PackError> {
    postcard::from_bytes(&expand(block)?).map_err(PackError::damaged)
}

fn expand(block: &[u8]) -> Result<Vec<u8>, PackError> {
    const BEST_LZ4_RATIO: usize = 255;
    let (size, packed) = lz4_flex::block::uncompressed_size(block).map_err(PackError::damaged)?;
    if size / BEST_LZ4_RATIO > packed.len() {
        return Err(PackError::damaged("a block claims an impossible size"));
    }
    lz4_flex::decompress(packed, size).map_err(PackError::damaged)
}
