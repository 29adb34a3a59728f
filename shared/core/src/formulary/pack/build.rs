//! Builds a pack from a book: the same bytes from the same book, on any number of cores.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::layout::{About, Part, encode, encode_source};
use super::{BuildError, container, table};
use crate::formulary::names::{self, BrandReport, Printed};
use crate::formulary::search::indications::Indications;
use crate::formulary::source::SourceMonograph;
use crate::formulary::{Book, Monograph, Passage, passages};
use crate::parallel;
use crate::vocabulary::Section;

/// A monograph without one of these was probably cut or misread.
const EXPECTED: [Section; 6] = [
    Section::Indications,
    Section::Contraindications,
    Section::Precautions,
    Section::AdverseEffects,
    Section::Dosage,
    Section::Interactions,
];

#[derive(Debug)]
pub struct Built {
    pub bytes: Vec<u8>,
    pub report: Report,
}

#[derive(Debug, Default)]
pub struct Report {
    pub monographs: usize,
    pub passages: usize,
    pub quarantined: Vec<Arc<Passage>>,
    pub missing_sections: Vec<MissingSections>,
    pub brands: BrandReport,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct MissingSections {
    pub drug_id: String,
    pub sections: Vec<Section>,
}

/// One monograph's blocks, and what the indexes and the report need of it.
struct Packed {
    id: String,
    source: Vec<u8>,
    derived: Vec<u8>,
    printed: Printed,
    indications: Indications,
    passages: usize,
    quarantined: Vec<Arc<Passage>>,
    missing: Vec<Section>,
}

/// Calls `progress` once for each monograph that is done, from any thread.
pub fn build(book: &Book, progress: &(dyn Fn() + Sync)) -> Result<Built, BuildError> {
    if book.monographs.is_empty() {
        return Err(BuildError::Empty);
    }
    let packed = pack_all(&book.monographs, progress)?;

    let mut report = Report { monographs: packed.len(), ..Report::default() };
    let mut source = vec![encode_source(&without_monographs(book))?];
    let (mut monographs, mut printed) = (Vec::new(), Vec::new());
    let mut ids = BTreeMap::new();
    let mut indications = BTreeMap::new();
    for (number, one) in packed.into_iter().enumerate() {
        if ids.insert(one.id.clone(), number).is_some() {
            return Err(BuildError::SameId(one.id));
        }
        indications.insert(one.id.clone(), one.indications);
        report.passages += one.passages;
        report.quarantined.extend(one.quarantined);
        if !one.missing.is_empty() {
            report.missing_sections.push(MissingSections { drug_id: one.id, sections: one.missing });
        }
        source.push(one.source);
        monographs.push(one.derived);
        printed.push(one.printed);
    }

    let mut parts = BTreeMap::from([
        (Part::About, encode(&About { edition: book.edition.clone(), demo: book.demo })?),
        (Part::Ids, table::write(&ids)?),
        (Part::OfficialList, encode(&book.official_list)?),
        (Part::Notices, encode(&book.notices)?),
    ]);
    Indications::write(indications, &mut parts)?;
    report.brands = names::index(book, &printed, &mut parts)?;
    let derived: Vec<_> = parts.into_values().chain(monographs).collect();
    Ok(Built { bytes: container::write(&source, &derived), report })
}

fn without_monographs(book: &Book) -> Book {
    Book {
        edition: book.edition.clone(),
        demo: book.demo,
        monographs: Vec::new(),
        brands: book.brands.clone(),
        official_list: book.official_list.clone(),
        aliases: book.aliases.clone(),
        dropped_brands: book.dropped_brands.clone(),
        notices: book.notices.clone(),
    }
}

fn pack_all(monographs: &[SourceMonograph], progress: &(dyn Fn() + Sync)) -> Result<Vec<Packed>, BuildError> {
    let packed =
        parallel::map(monographs.len(), || (), |(), number| pack_one(&monographs[number]).inspect(|_| progress()));
    packed.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).into_iter().collect()
}

fn pack_one(source: &SourceMonograph) -> Result<Packed, BuildError> {
    let monograph = Monograph { name: names::display_name(&source.title), ..passages::derive(source) };
    if monograph.id.is_empty() {
        return Err(BuildError::Untitled(source.title.clone()));
    }
    Ok(Packed {
        source: encode_source(source)?,
        derived: encode(&monograph)?,
        printed: Printed::read(source, &monograph),
        indications: Indications::of(&monograph),
        passages: monograph.passages.len(),
        quarantined: monograph.passages.iter().filter(|passage| passage.quarantine.is_some()).cloned().collect(),
        missing: EXPECTED.into_iter().filter(|&section| monograph.section(section).next().is_none()).collect(),
        id: monograph.id,
    })
}
