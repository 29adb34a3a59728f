//! From Markdown to blocks, on text of our own that has the converters' faults.

mod corrections;
mod files;
mod monographs;
mod pages;
mod paragraphs;
mod tables;

use std::path::Path;

use duocthu_core::formulary::source::SourceBlock;
use duocthu_core::vocabulary::Section;

use crate::markdown;
use crate::segment::{Segmented, segment};

fn read(text: &str) -> Segmented {
    segment(markdown::read(Path::new("test.md"), text))
}

/// The blocks of a dosage section with this text.
fn dosage(text: &str) -> Vec<SourceBlock> {
    let mut read = read(&format!("---\npages: 100-110\n---\n# ALFAMYCIN\n\n## Liều lượng và cách dùng\n\n{text}"));
    read.monographs.remove(0).blocks
}

fn texts(blocks: &[SourceBlock]) -> Vec<&str> {
    blocks.iter().map(|block| block.text.as_str()).collect()
}

/// Each monograph's title, and its blocks' sections and texts.
fn outline(text: &str) -> Vec<(String, Vec<(Section, String)>)> {
    let monographs = read(text).monographs.into_iter();
    monographs
        .map(|one| (one.title, one.blocks.into_iter().map(|block| (block.section, block.text)).collect()))
        .collect()
}
