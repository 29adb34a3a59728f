//! The most text that a monograph may hold. Labels and doses are compared pair by pair, so more would cost too much.

use duocthu_core::formulary::source::SourceBlock;

/// About forty printed pages.
pub const MONOGRAPH_KB: usize = 400;
/// About three printed pages.
pub const PARAGRAPH_KB: usize = 30;
/// Each block costs as much as this many bytes, however short it is.
const BLOCK_BYTES: usize = 50;

pub fn is_oversized(blocks: &[SourceBlock]) -> bool {
    let lengths = || blocks.iter().map(|block| block.text.len());
    lengths().any(|length| length > PARAGRAPH_KB << 10)
        || lengths().map(|length| length.max(BLOCK_BYTES)).sum::<usize>() > MONOGRAPH_KB << 10
}
