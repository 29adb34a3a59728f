//! A header, a directory, and blocks that are checked when first read. `docs/developing.md` gives the bytes.

use std::fs::File;
use std::io;
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering};

use memmap2::Mmap;
use sha2::{Digest, Sha256};

use super::PackError;

const MAGIC: [u8; 8] = *b"DUOCTHU\0";
/// The version of the container and of the source blocks.
const FORMAT: u32 = 1;
/// The version of the derived blocks, from `build.rs`.
const DERIVED: [u8; 8] = *include_bytes!(concat!(env!("OUT_DIR"), "/derived_version"));
pub(super) const HEADER: usize = 48;
const ENTRY: usize = 20;

pub struct Container {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    derived: [u8; 8],
    content_hash: [u8; 8],
    sources: usize,
    checked: Vec<AtomicBool>,
    damage: OnceLock<String>,
}

/// Lays out the blocks. The content hash covers the source alone, so a rebuilt pack keeps it.
pub fn write(source: &[Vec<u8>], derived: &[Vec<u8>]) -> Vec<u8> {
    let blocks = || source.iter().chain(derived);
    let mut offset = HEADER + blocks().count() * ENTRY;
    let length = offset + blocks().map(Vec::len).sum::<usize>();
    let hash = source.iter().fold(Sha256::new(), Sha256::chain_update).finalize();

    let mut bytes = Vec::with_capacity(length);
    bytes.extend(MAGIC);
    bytes.extend(FORMAT.to_le_bytes());
    bytes.extend(DERIVED);
    bytes.extend(&hash[..8]);
    bytes.extend((length as u64).to_le_bytes());
    bytes.extend((source.len() as u32).to_le_bytes());
    bytes.extend((blocks().count() as u32).to_le_bytes());
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    for block in blocks() {
        bytes.extend((offset as u64).to_le_bytes());
        bytes.extend((block.len() as u64).to_le_bytes());
        bytes.extend(crc32fast::hash(block).to_le_bytes());
        offset += block.len();
    }
    blocks().for_each(|block| bytes.extend_from_slice(block));
    bytes
}

impl Container {
    pub fn open(path: &Path) -> Result<Self, PackError> {
        Self::new(map(path).map_err(|cause| PackError::Unreadable { path: path.to_owned(), cause })?)
    }

    pub fn new(bytes: impl AsRef<[u8]> + Send + Sync + 'static) -> Result<Self, PackError> {
        let all = bytes.as_ref();
        let found = all.len() as u64;
        if !all.starts_with(&MAGIC) {
            return Err(PackError::Foreign);
        }
        let header = all.get(..HEADER).ok_or(PackError::Cut { found, expected: HEADER as u64 })?;
        let mut fields = Fields(&header[MAGIC.len()..]);
        let format = fields.u32()?;
        if format > FORMAT {
            return Err(PackError::Newer { found: format, known: FORMAT });
        }
        let (derived, content_hash, expected) = (fields.take()?, fields.take()?, fields.u64()?);
        let (sources, blocks) = (fields.u32()? as usize, fields.u32()? as usize);
        if fields.u32()? != crc32fast::hash(&header[..HEADER - 4]) {
            return Err(PackError::damaged("its header fails its checksum"));
        }
        if found < expected {
            return Err(PackError::Cut { found, expected });
        }
        if found > expected || sources > blocks || blocks > all.len() / ENTRY {
            return Err(PackError::damaged("its length is not what its header says"));
        }
        let checked = (0..blocks).map(|_| AtomicBool::new(false)).collect();
        Ok(Self { bytes: Box::new(bytes), derived, content_hash, sources, checked, damage: OnceLock::new() })
    }

    /// Whether this release can read the derived blocks.
    pub fn is_current(&self) -> bool {
        self.derived == DERIVED
    }

    pub fn content_hash(&self) -> String {
        format!("{:016x}", u64::from_be_bytes(self.content_hash))
    }

    /// How many of the first blocks are source.
    pub fn sources(&self) -> usize {
        self.sources
    }

    /// The first damage that any read has met.
    pub fn damage(&self) -> Option<PackError> {
        self.damage.get().map(PackError::damaged)
    }

    pub fn remember(&self, error: &PackError) {
        if let PackError::Damaged(cause) = error {
            self.damage.get_or_init(|| cause.clone());
        }
    }

    pub fn check_every_block(&self) -> Result<(), PackError> {
        (0..self.checked.len()).try_for_each(|number| self.block(number).map(drop))
    }

    pub fn block(&self, number: usize) -> Result<&[u8], PackError> {
        self.checked_block(number).inspect_err(|error| self.remember(error))
    }

    fn checked_block(&self, number: usize) -> Result<&[u8], PackError> {
        let all = (*self.bytes).as_ref();
        let missing = || PackError::damaged(format!("block {number} is missing"));
        let checked = self.checked.get(number).ok_or_else(missing)?;
        let mut entry = Fields(all.get(HEADER + number * ENTRY..).ok_or_else(missing)?);
        let (offset, length, checksum) = (entry.u64()? as usize, entry.u64()? as usize, entry.u32()?);
        let block = all.get(offset..).and_then(|rest| rest.get(..length)).ok_or_else(missing)?;
        if !checked.load(Ordering::Relaxed) {
            if crc32fast::hash(block) != checksum {
                return Err(PackError::damaged(format!("block {number} fails its checksum")));
            }
            checked.store(true, Ordering::Relaxed);
        }
        Ok(block)
    }
}

#[expect(unsafe_code, reason = "mapping is what keeps the start time flat")]
fn map(path: &Path) -> io::Result<Mmap> {
    let file = File::open(path)?;
    if file.metadata()?.is_dir() {
        return Err(io::ErrorKind::IsADirectory.into());
    }
    // SAFETY: the map is read-only, and ingest replaces a pack by renaming a new file over it, never in place.
    unsafe { Mmap::map(&file) }
}

/// Reads little-endian fields off the front of a slice.
pub struct Fields<'a>(pub &'a [u8]);

impl Fields<'_> {
    fn take<const N: usize>(&mut self) -> Result<[u8; N], PackError> {
        let (field, rest) = self.0.split_first_chunk().ok_or_else(|| PackError::damaged("a field is cut short"))?;
        self.0 = rest;
        Ok(*field)
    }

    pub fn u32(&mut self) -> Result<u32, PackError> {
        self.take().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, PackError> {
        self.take().map(u64::from_le_bytes)
    }
}
