//! What the book and the official list say of two drugs used together.

use crate::answer::Draft;
use crate::formulary::{Formulary, PackError, names};
use crate::reply::{BlockKind, Reason};
use crate::understand::Frame;
use crate::vocabulary::Section;

/// The official list, by the names in its cells.
#[derive(Debug, Default)]
pub struct OfficialIndex;

/// Answers for every pair among the frame's drugs, known or not.
pub fn answer(draft: &mut Draft, formulary: &Formulary, frame: &Frame) -> Result<Reason, PackError> {
    for named in &frame.drugs {
        let drug = formulary.drug(named)?;
        let others: Vec<_> = keys(frame).filter(|key| *key != names::key(&named.name)).collect();
        for passage in drug.section(Section::Interactions) {
            if passage.text.split(' ').any(|word| others.contains(&names::key(word))) {
                draft.quote(BlockKind::Quote, &drug, passage);
            }
        }
    }
    Ok(if draft.citations.is_empty() { Reason::NoInteractionEvidence } else { Reason::Quoted })
}

/// Some pair of the frame's drugs is on the official list.
pub fn is_listed(formulary: &Formulary, frame: &Frame) -> Result<bool, PackError> {
    let named = |cell: &str| keys(frame).any(|key| key == names::key(cell));
    Ok(formulary.official_list()?.is_some_and(|list| list.rows.iter().any(|row| named(&row.a) && named(&row.b))))
}

fn keys(frame: &Frame) -> impl Iterator<Item = String> {
    let known = frame.drugs.iter().map(|drug| &drug.name);
    known.chain(frame.unknown_drugs.iter().map(|drug| &drug.typed)).map(|name| names::key(name))
}
