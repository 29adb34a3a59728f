//! A statement about a drug, checked against one whole section of its monograph.

use std::sync::Arc;

use serde::Serialize;

use super::{Claim, Evidence, Judge, Rejection, Verifier};
use crate::formulary::{Formulary, Named, PackError};
use crate::model::Session;
use crate::reply::Reason;
use crate::vocabulary::Section;

#[derive(Debug, Clone)]
pub struct Statement {
    /// A name or an id.
    pub drug: String,
    pub section: Section,
    pub claim: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub supported: bool,
    pub reason: Reason,
    /// What did not match, in English. Empty for a statement that is supported.
    pub detail: String,
}

impl Verdict {
    fn refused(reason: Reason, detail: impl Into<String>) -> Self {
        Self { supported: false, reason, detail: detail.into() }
    }
}

impl From<&Rejection> for Verdict {
    fn from(rejection: &Rejection) -> Self {
        Self::refused(rejection.reason, &rejection.why)
    }
}

impl Statement {
    /// By code alone, and then by the judge if there is a session.
    pub async fn verify(&self, formulary: &Formulary, session: Option<&Session<'_>>) -> Result<Verdict, PackError> {
        let Some(Named::Drug(named)) = formulary.resolve(&self.drug)? else {
            return Ok(Verdict::refused(Reason::DrugNotInFormulary, "no one monograph of the pack has this name"));
        };
        let drug = formulary.drug(&named)?;
        let (served, held): (Vec<_>, Vec<_>) = drug.section(self.section).partition(|passage| passage.is_servable());
        if served.is_empty() {
            return Ok(match held.first() {
                None => Verdict::refused(Reason::SectionNotInMonograph, "the monograph has no such section"),
                Some(first) if first.quarantine.is_some() => {
                    Verdict::refused(Reason::QuarantinedContent, "the section's text is quarantined")
                }
                Some(_) => Verdict::refused(Reason::MissingPrintedPageProvenance, "the section has no printed page"),
            });
        }
        let evidence: Vec<_> = served.iter().map(|passage| Evidence::bare(drug.clone(), Arc::clone(passage))).collect();
        let claim = Claim::new(&self.claim, (1..=evidence.len()).collect());
        let checked = match Verifier::new(formulary, &evidence)?.check(&claim) {
            Ok(checked) => checked,
            Err(rejection) if held.is_empty() => return Ok(Verdict::from(&rejection)),
            Err(rejection) => {
                let detail = format!("{}; part of the section is quarantined, and was not read", rejection.why);
                return Ok(Verdict::refused(rejection.reason, detail));
            }
        };
        let judged = match session {
            Some(session) => Judge::new(session).verify(vec![checked], &evidence).await.map(Result::err),
            None => Ok(None),
        };
        Ok(match judged.as_ref().map(|rejections| rejections.iter().flatten().next()) {
            Ok(None) => Verdict { supported: true, reason: Reason::Grounded, detail: String::new() },
            Ok(Some(rejection)) => rejection.into(),
            Err(fault) => Verdict::refused(*fault, "it passed the code's checks, but the judge gave no verdict"),
        })
    }
}
