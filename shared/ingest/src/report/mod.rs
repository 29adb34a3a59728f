//! What an ingest found, skipped and quarantined: as JSON, as a summary, and as a page for a pharmacist.

mod page;
mod summary;
mod wording;

use duocthu_core::formulary::source::Origin;
use duocthu_core::formulary::{Book, Pages, Quarantine, pack};
use duocthu_core::text::slug;
use duocthu_core::vocabulary::Section;
use serde::Serialize;

use crate::{Note, Remark};

#[derive(Debug, Serialize)]
pub struct Report {
    pub edition: String,
    pub monographs: usize,
    pub passages: usize,
    pub brands: usize,
    pub interactions: usize,
    /// Paragraphs and rows that the corrections file mended or released.
    pub corrected: usize,
    pub drugs: Vec<DrugEntry>,
    pub quarantined: Vec<Quarantined>,
    pub doubtful: Vec<Noted>,
    pub skipped: Vec<Noted>,
    pub missing_sections: Vec<Missing>,
    pub clashing_brands: Vec<Clash>,
    pub skipped_brands: Vec<String>,
}

#[derive(Debug, Serialize)]
pub struct DrugEntry {
    pub drug_id: String,
    pub title: String,
    pub pages: Option<Pages>,
}

#[derive(Debug, Serialize)]
pub struct Quarantined {
    pub chunk_id: String,
    pub drug_id: String,
    pub section: Section,
    pub reason: Quarantine,
    pub text: String,
    pub pages: Option<Pages>,
    pub origin: Option<Origin>,
}

#[derive(Debug, Serialize)]
pub struct Noted {
    #[serde(skip)]
    remark: Remark,
    pub file: String,
    pub message: String,
    pub pages: Option<Pages>,
    pub origin: Option<Origin>,
}

#[derive(Debug, Serialize)]
pub struct Missing {
    pub drug_id: String,
    pub sections: Vec<Section>,
}

#[derive(Debug, Serialize)]
pub struct Clash {
    pub brand: String,
    pub drugs: Vec<String>,
}

impl Report {
    pub fn new(book: &Book, notes: Vec<Note>, built: pack::Report) -> Self {
        let (skipped, doubtful) = notes.into_iter().map(Noted::new).partition(|noted| noted.remark.is_skip());
        let drugs = book.monographs.iter().map(|monograph| DrugEntry {
            drug_id: slug(&monograph.title),
            title: monograph.title.clone(),
            pages: crate::assemble::pages_of(monograph),
        });
        let quarantined = built.quarantined.iter().filter_map(|passage| {
            Some(Quarantined {
                chunk_id: passage.id.clone(),
                drug_id: passage.drug_id().to_owned(),
                section: passage.section,
                reason: passage.quarantine?,
                text: passage.text.clone(),
                pages: passage.pages,
                origin: passage.origin.clone(),
            })
        });
        let blocks = book.monographs.iter().flat_map(|monograph| &monograph.blocks);
        Self {
            edition: book.edition.clone(),
            monographs: built.monographs,
            passages: built.passages,
            brands: built.brands.kept,
            interactions: book.official_list.as_ref().map_or(0, |list| list.rows.len()),
            corrected: blocks.filter(|block| block.correction.is_some()).count(),
            drugs: drugs.collect(),
            quarantined: quarantined.collect(),
            doubtful,
            skipped,
            missing_sections: built
                .missing_sections
                .into_iter()
                .map(|one| Missing { drug_id: one.drug_id, sections: one.sections })
                .collect(),
            clashing_brands: built
                .brands
                .clashing
                .into_iter()
                .map(|one| Clash { brand: one.brand, drugs: one.drugs })
                .collect(),
            skipped_brands: built.brands.skipped,
        }
    }

    /// The parts of pages that the report shows, and that a `verify_pdf` reply may.
    pub fn crops(&self) -> Vec<&Origin> {
        let noted = self.doubtful.iter().chain(&self.skipped).map(|noted| &noted.origin);
        self.quarantined.iter().map(|item| &item.origin).chain(noted).flatten().collect()
    }
}

impl Noted {
    fn new(Note { remark, file, pages, origin }: Note) -> Self {
        Self { message: remark.to_string(), remark, file: file.display().to_string(), pages, origin }
    }
}
