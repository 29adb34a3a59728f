//! What every reply is checked for: a citation that is not the book's, and an amount that comes from nowhere.

use std::collections::BTreeMap;

use super::plain::{Figure, figures, plain, shows};
use super::report::Fault;
use super::subject::{BookPassage, Subject, SubjectError};
use crate::reply::{BlockKind, Calculation, Citation, OFFICIAL_LIST_SECTION, Reply};

/// The monographs that a reply cites.
pub struct Cited(BTreeMap<String, Option<Vec<BookPassage>>>);

impl Cited {
    pub async fn fetch(citations: &[Citation], subject: &dyn Subject) -> Result<Self, SubjectError> {
        let mut monographs = BTreeMap::new();
        for citation in citations {
            if let Some(id) = citation.drug_id.as_ref().filter(|id| !monographs.contains_key(*id)) {
                monographs.insert(id.clone(), subject.passages(id).await?);
            }
        }
        Ok(Self(monographs))
    }

    pub fn citation_faults(&self, citations: &[Citation]) -> Vec<Fault> {
        let of_the_book = citations.iter().filter(|citation| citation.section != OFFICIAL_LIST_SECTION);
        let fault = |citation: &Citation| Some(Fault::wrong(format!("{} {}", citation.chunk_id, self.flaw(citation)?)));
        of_the_book.filter_map(fault).collect()
    }

    fn flaw(&self, citation: &Citation) -> Option<&'static str> {
        let passages = citation.drug_id.as_ref().and_then(|id| self.0.get(id)?.as_ref());
        let Some(passage) = passages.and_then(|all| all.iter().find(|found| found.chunk_id == citation.chunk_id))
        else {
            return Some("is not in the book");
        };
        let pages = (citation.printed_page_start, citation.printed_page_end);
        if pages.0.is_none() || pages != (passage.printed_page_start, passage.printed_page_end) {
            return Some("is given other pages than the book's");
        }
        let evidence = citation.evidence_text.as_deref().unwrap_or_default();
        (!plain(&passage.text).contains(&plain(evidence))).then_some("is not the book's text")
    }

    /// `typed` is all that the user has said.
    pub fn stray_amounts(&self, reply: &Reply, typed: &[&str]) -> Option<Fault> {
        let answer = reply.answer.as_deref()?;
        let mut known = typed.to_vec();
        known.extend(reply.calculations.iter().map(|sum| sum.working.as_str()));
        known.extend(reply.blocks.iter().filter(|b| b.kind == BlockKind::HospitalNotice).map(|b| b.text.as_str()));
        for citation in &reply.citations {
            known.extend(citation.evidence_text.iter().chain(&citation.labels).map(String::as_str));
        }
        let labels = self.0.values().flatten().flatten().flat_map(labels_of);
        known.extend(labels.filter(|label| label.contains(|c: char| c.is_ascii_digit()) && shows(answer, label)));

        let known = figures(&known.join(" | "));
        let computed: Vec<Figure> = reply.calculations.iter().flat_map(roundings).collect();
        let is_founded = |figure: &Figure| {
            known.iter().any(|other| other.number == figure.number)
                || known.iter().chain(&computed).any(|other| other.is_same_amount(figure))
        };
        let stray = figures(answer).into_iter().filter(|figure| !is_founded(figure));
        let stray: Vec<_> = stray.filter_map(|Figure { number, unit }| Some(format!("{number} {}", unit?))).collect();
        (!stray.is_empty()).then(|| Fault::wrong(format!("amounts from nowhere: {}", stray.join(", "))))
    }
}

/// Such as "Clcr 10 - 30 ml/phút", which a reply may show without citing the passage under it.
fn labels_of(passage: &BookPassage) -> impl Iterator<Item = &str> {
    let clauses = passage.text.split_inclusive(['.', ':', ';']).filter_map(|clause| clause.strip_suffix(':'));
    passage.labels.iter().map(String::as_str).chain(clauses)
}

/// The ways that a sum's ends may be shown: to up to three places, if that is within 5%.
fn roundings(sum: &Calculation) -> Vec<Figure> {
    let unit = if sum.unit.starts_with("ml") { "ml" } else { &sum.unit };
    let mut shown = Vec::new();
    for value in [sum.low, sum.high] {
        // A half may go either way.
        let rounded = [1.0, 10.0, 100.0, 1000.0]
            .into_iter()
            .flat_map(|scale: f64| [-1e-9, 1e-9].map(|nudge| ((value + nudge) * scale).round() / scale));
        let close = rounded.chain([value]).filter(|number| (number - value).abs() <= 0.05 * value);
        shown.extend(close.map(|number| Figure { number, unit: Some(unit.into()) }));
    }
    shown
}
