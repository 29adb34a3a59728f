//! The source behind a part of a reply.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::formulary::Passage;

/// The `section` of a citation of the operator's interaction list.
pub const OFFICIAL_LIST_SECTION: &str = "official_interaction_list";

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Citation {
    /// The number in square brackets in the answer, from 1.
    pub index: usize,
    pub chunk_id: String,
    pub drug_id: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub member: Option<String>,
    /// A section's key, or `official_interaction_list`.
    pub section: String,
    /// The drug and the section, or the list, as a reader would name them.
    #[serde(default)]
    pub title: String,
    /// The labels that govern the text, outermost first.
    #[serde(default)]
    pub labels: Vec<String>,
    /// The exact text. Null for a quarantined passage.
    pub evidence_text: Option<String>,
    pub printed_page_start: Option<u32>,
    pub printed_page_end: Option<u32>,
    /// The row of the interaction list.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub row: Option<u32>,
    pub physical_page: Option<u32>,
    pub block_id: Option<String>,
    /// Left, top, right and bottom, in points from the top left corner of the physical page.
    pub bbox: Option<[f32; 4]>,
    /// The path of the crop of a quarantined passage.
    pub source_crop: Option<String>,
    #[serde(default)]
    pub quarantined: bool,
    /// The operator corrected this text.
    #[serde(default)]
    pub mended: bool,
}

impl Citation {
    pub fn of(passage: &Passage, drug_name: &str, member: Option<&str>) -> Self {
        let quarantined = passage.quarantine.is_some();
        let origin = passage.origin.as_ref();
        Self {
            index: 0,
            chunk_id: passage.id.clone(),
            drug_id: Some(passage.drug_id().to_owned()),
            member: passage.member.as_deref().or(member).map(str::to_owned),
            section: passage.section.key().to_owned(),
            title: format!("{drug_name}, {}", passage.section.title()),
            labels: passage.labels.clone(),
            evidence_text: (!quarantined).then(|| passage.text.clone()),
            printed_page_start: passage.pages.map(|pages| pages.first),
            printed_page_end: passage.pages.map(|pages| pages.last),
            row: None,
            physical_page: origin.map(|origin| origin.physical_page),
            block_id: origin.map(|origin| origin.block_id.clone()),
            bbox: origin.map(|origin| origin.bbox),
            source_crop: origin.filter(|_| quarantined).map(|origin| format!("/v1/crops/{}", origin.block_id)),
            quarantined,
            mended: passage.mended,
        }
    }
}
