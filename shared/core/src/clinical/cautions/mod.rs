//! What a monograph forbids or limits for one patient.

use std::sync::Arc;

use crate::formulary::search::Query;
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::vocabulary::Section;

#[derive(Debug, Clone)]
pub struct Caution {
    pub kind: FindingKind,
    pub passage: Arc<Passage>,
    /// The sentence or list item to quote.
    pub words: String,
    /// The fact about the patient that it bears on.
    pub about: String,
}

/// The gravest first.
pub fn for_patient(_: &Formulary, drug: &Drug, patient: &Patient) -> Result<Vec<Caution>, PackError> {
    let allergies = patient.allergies.iter().map(|about| (FindingKind::Allergy, about));
    let conditions = patient.conditions.iter().map(|about| (FindingKind::Contraindication, about));
    let mut found = Vec::new();
    for (kind, about) in allergies.chain(conditions) {
        let query = Query::new(about);
        for passage in drug.section(Section::Contraindications).filter(|passage| query.phrase_in(&passage.text)) {
            found.push(Caution { kind, passage: passage.clone(), words: passage.text.clone(), about: about.clone() });
        }
    }
    Ok(found)
}
