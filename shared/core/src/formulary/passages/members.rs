//! The drugs of a group monograph.

use crate::formulary::source::{BlockKind, SourceBlock};

/// Those with a sub-title, and those that only a table lists beside them. In lower case.
pub fn of(blocks: &[SourceBlock]) -> Vec<String> {
    let mut members: Vec<String> = blocks.iter().filter_map(|block| block.member.clone()).collect();
    members.sort();
    members.dedup();
    let tables = blocks.chunk_by(|a, b| a.kind == b.kind).filter(|run| run[0].kind == BlockKind::Row);
    for table in tables {
        let names: Vec<String> =
            table.iter().filter_map(|row| Some(row.text.split_once(':')?.0.to_lowercase())).collect();
        if names.iter().filter(|name| members.contains(name)).count() * 2 > names.len() {
            members.extend(names.into_iter().filter(|name| name.bytes().all(|letter| letter.is_ascii_lowercase())));
        }
    }
    members.sort();
    members.dedup();
    members
}

/// The member that one of the labels is the bare name of.
pub fn named_by<'l>(labels: impl Iterator<Item = &'l String>, members: &[String]) -> Option<String> {
    labels.take_while(|_| !members.is_empty()).map(|label| label.to_lowercase()).find(|label| members.contains(label))
}
