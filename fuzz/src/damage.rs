//! Damages a pack, whose bytes `docs/developing.md` gives.

use std::ops::Range;

const FINGERPRINT: usize = 12;
const SOURCE_BLOCKS: usize = 36;
const ALL_BLOCKS: usize = 40;
const HEADER_CHECKSUM: usize = 44;
const HEADER: usize = 48;
const ENTRY: usize = 20;

/// After the first byte, each four are a block, a place in it and the byte to put there. Two left over cut the file.
///
/// An odd first byte mends the checksums, so that the damage reaches what decodes and uses the block.
pub fn apply(pack: &[u8], input: &[u8]) -> Vec<u8> {
    let mut bytes = pack.to_vec();
    let Some((mode, input)) = input.split_first() else { return bytes };
    let field = |at: usize| u32::from_le_bytes([pack[at], pack[at + 1], pack[at + 2], pack[at + 3]]) as usize;
    let (edits, rest) = input.as_chunks::<4>();
    for &[number, low, high, byte] in edits {
        let (number, place) =
            (usize::from(number) % (field(ALL_BLOCKS) + 1), usize::from(u16::from_le_bytes([low, high])));
        let entry = HEADER + number * ENTRY;
        if number == field(ALL_BLOCKS) {
            // The header and the directory, with their checksums left as they are.
            bytes[place % entry] = byte;
            continue;
        }
        let block = field(entry)..field(entry) + field(entry + 8);
        let forged = mode % 2 == 1;
        let open = if forged { without_keys(pack, block.clone()) } else { block.clone() };
        bytes[open.start + place % open.len()] = byte;
        if forged {
            seal(&mut bytes, block, entry + 16);
        }
        // Only a pack from another release has its source read.
        if forged && number < field(SOURCE_BLOCKS) {
            bytes[FINGERPRINT] = !pack[FINGERPRINT];
            seal(&mut bytes, 0..HEADER_CHECKSUM, HEADER_CHECKSUM);
        }
    }
    if let [low, high] = rest {
        bytes.truncate(u16::from_le_bytes([*low, *high]).into());
    }
    bytes
}

/// A table opens with the length of its keys. The `fst` crate trusts those, so only the checksum guards them.
fn without_keys(pack: &[u8], block: Range<usize>) -> Range<usize> {
    let keys = pack[block.clone()].first_chunk().map(|length| u64::from_le_bytes(*length).saturating_add(8));
    block.start + keys.filter(|&keys| keys < block.len() as u64).unwrap_or(0) as usize..block.end
}

fn seal(bytes: &mut [u8], part: Range<usize>, at: usize) {
    let checksum = crc32fast::hash(&bytes[part]);
    bytes[at..at + 4].copy_from_slice(&checksum.to_le_bytes());
}
