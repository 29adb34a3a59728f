//! Reviews a pasted prescription.

use crate::answer::Draft;
use crate::formulary::{DrugRef, Formulary, Named, PackError, names};
use crate::patient::Patient;
use crate::reply::{ItemStatus, Reason, Review, ReviewItem};
use crate::request::{InvalidRequest, ReviewRequest};
use crate::text::tokenize;
use crate::understand::Frame;

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Invalid(#[from] InvalidRequest),
    #[error(transparent)]
    Pack(#[from] PackError),
}

pub fn review(formulary: &Formulary, request: &ReviewRequest) -> Result<Review, ReviewError> {
    request.validate()?;
    let mut draft = Draft::default();
    answer(&mut draft, formulary, &request.prescription, &Patient::default())?;
    let mut items = Vec::new();
    for line in request.prescription.lines() {
        let (drugs, names): (Vec<_>, _) = drugs_in(formulary, line)?.into_iter().map(|d| (d.id, d.name)).unzip();
        let status = if drugs.is_empty() { ItemStatus::Unknown } else { ItemStatus::Recognised };
        items.push(ReviewItem { text: line.to_owned(), drugs, names, member: None, status });
    }
    let Draft { pairs, findings, citations, notices, .. } = draft;
    Ok(Review { items, pairs, findings, citations, notices, source: formulary.source() })
}

/// Whether a chat message is a pasted prescription, and no question about drugs.
pub fn looks_like_prescription(formulary: &Formulary, text: &str) -> bool {
    let names_a_drug = |line: &&str| drugs_in(formulary, line).is_ok_and(|drugs| !drugs.is_empty());
    text.contains('\n') && !text.contains('?') && text.lines().filter(names_a_drug).count() > 1
}

/// Reviews a prescription in the chat. Returns the reason, the drugs, and the names that have no monograph.
pub fn answer(
    draft: &mut Draft,
    formulary: &Formulary,
    text: &str,
    _: &Patient,
) -> Result<(Reason, Vec<DrugRef>, Vec<String>), ReviewError> {
    let frame = Frame { drugs: drugs_in(formulary, text)?, ..Frame::default() };
    Ok((super::pairs::answer(draft, formulary, &frame)?, frame.drugs, Vec::new()))
}

fn drugs_in(formulary: &Formulary, text: &str) -> Result<Vec<DrugRef>, PackError> {
    let mentions = names::scan(formulary, &tokenize(text), &|_| false)?.into_iter();
    Ok(mentions.filter_map(|mention| if let Named::Drug(drug) = mention.named { Some(drug) } else { None }).collect())
}
