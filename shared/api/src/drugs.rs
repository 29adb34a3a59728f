//! What the book alone answers: suggestions, monographs and health.

use std::sync::Arc;

use axum::Json;
use axum::extract::rejection::QueryRejection;
use axum::extract::{Query, State};
use axum::response::Response;
use duocthu_core::formulary::{Formulary, Monograph, PackError, Passage, Suggestion};
use duocthu_core::reply::{Citation, Source};
use duocthu_core::vocabulary::Section;
use duocthu_core::wording;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::input::Segment;
use crate::output;
use crate::problem::Problem;

pub const DEFAULT_SUGGESTIONS: usize = 8;
pub const MAX_SUGGESTIONS: usize = 50;
pub const MAX_PREFIX_CHARS: usize = 200;

#[derive(Serialize, JsonSchema)]
pub struct Health {
    status: &'static str,
    source: LoadedSource,
}

#[derive(Serialize, JsonSchema)]
struct LoadedSource {
    #[serde(flatten)]
    source: Source,
    monographs: usize,
}

pub async fn health(State(formulary): State<Arc<Formulary>>) -> Result<Json<Health>, Problem> {
    if let Some(damage) = formulary.known_damage() {
        return Err(damage.into());
    }
    Ok(Json(Health { status: "ok", source: LoadedSource { source: formulary.source(), monographs: formulary.len() } }))
}

#[derive(Deserialize)]
pub struct Typed {
    q: Option<String>,
    k: Option<String>,
}

#[derive(Serialize, JsonSchema)]
pub struct Suggestions {
    suggestions: Vec<Suggestion>,
}

pub async fn autocomplete(
    State(formulary): State<Arc<Formulary>>,
    query: Result<Query<Typed>, QueryRejection>,
) -> Result<Response, Problem> {
    let Query(Typed { q, k }) = query.map_err(|_| Problem::invalid("query", "may give `q` and `k` only once each"))?;
    let typed = q.ok_or_else(|| Problem::invalid("q", "is missing"))?;
    if typed.chars().count() > MAX_PREFIX_CHARS {
        return Err(Problem::invalid("q", format_args!("is longer than {MAX_PREFIX_CHARS} characters")));
    }
    let most = k.filter(|k| !k.is_empty()).map_or(Some(DEFAULT_SUGGESTIONS), |k| k.parse().ok());
    let most = most
        .filter(|most| (1..=MAX_SUGGESTIONS).contains(most))
        .ok_or_else(|| Problem::invalid("k", format_args!("must be a whole number from 1 to {MAX_SUGGESTIONS}")))?;
    let suggestions = if typed.trim().is_empty() { Vec::new() } else { formulary.complete(&typed, most)? };
    output::json(&Suggestions { suggestions }, 1000)
}

/// A monograph, for reading.
#[derive(Debug, Serialize, JsonSchema)]
pub struct MonographView {
    pub drug_id: String,
    pub name: String,
    /// The drugs of a group monograph.
    pub members: Vec<String>,
    pub sections: Vec<SectionView>,
    pub source: Source,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct SectionView {
    pub key: Section,
    pub title: &'static str,
    /// The hospital's own words on this section.
    pub notices: Vec<NoticeView>,
    pub passages: Vec<PassageView>,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct NoticeView {
    pub date: String,
    pub text: String,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct PassageView {
    pub chunk_id: String,
    /// The book's words. For a quarantined passage, a sentence that says why it is held back.
    pub text: String,
    pub quarantined: bool,
    pub printed_page_start: u32,
    pub printed_page_end: u32,
    /// The labels that govern the text, outermost first.
    pub labels: Vec<String>,
    pub member: Option<String>,
    /// The operator corrected this text.
    pub mended: bool,
    pub physical_page: Option<u32>,
    pub bbox: Option<[f32; 4]>,
    pub source_crop: Option<String>,
}

pub async fn monograph(
    State(formulary): State<Arc<Formulary>>,
    Segment(id): Segment,
) -> Result<Json<MonographView>, Problem> {
    let monograph = formulary.monograph(&id)?;
    let monograph =
        monograph.ok_or_else(|| Problem::not_found("id", "is no monograph's; /v1/autocomplete gives ids"))?;
    Ok(Json(MonographView::of(&formulary, &monograph)?))
}

impl MonographView {
    pub fn of(formulary: &Formulary, monograph: &Monograph) -> Result<Self, PackError> {
        let mut sections = Vec::new();
        for &key in Section::ALL {
            let passages: Vec<_> = monograph.section(key).filter_map(|passage| PassageView::of(passage)).collect();
            let notices = formulary.notices(&monograph.id, key)?.into_iter();
            let notices: Vec<_> =
                notices.map(|notice| NoticeView { date: notice.date.clone(), text: notice.text.clone() }).collect();
            if !passages.is_empty() || !notices.is_empty() {
                sections.push(SectionView { key, title: key.title(), notices, passages });
            }
        }
        Ok(Self {
            drug_id: monograph.id.clone(),
            name: monograph.name.clone(),
            members: monograph.members.clone(),
            sections,
            source: formulary.source(),
        })
    }
}

impl PassageView {
    /// A passage without a printed page is never served.
    fn of(passage: &Passage) -> Option<Self> {
        let pages = passage.pages?;
        let cited = Citation::of(passage, "", None);
        Some(Self {
            chunk_id: cited.chunk_id,
            text: cited.evidence_text.or_else(|| passage.quarantine.map(|why| wording::quarantined(why, pages)))?,
            quarantined: cited.quarantined,
            printed_page_start: pages.first,
            printed_page_end: pages.last,
            labels: cited.labels,
            member: cited.member,
            mended: cited.mended,
            physical_page: cited.physical_page,
            bbox: cited.bbox,
            source_crop: cited.source_crop,
        })
    }
}
