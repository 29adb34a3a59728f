//! Which drug a case means by a name, and whether the case applies to this pack at all.

use std::collections::BTreeMap;

use super::case::Case;
use super::report::{Fault, Outcome};
use super::subject::{Subject, SubjectError};
use crate::reply::{Reason, Reply};
use crate::request::{ChatRequest, Style};
use crate::text::slug;

/// For each name in a case, the ids that fit it most closely.
#[derive(Default)]
pub struct Names(BTreeMap<String, Vec<String>>);

impl Names {
    pub async fn of(case: &Case, subject: &dyn Subject) -> Result<Self, SubjectError> {
        let mut written: Vec<&String> = case.needs.iter().collect();
        for expect in case.expectations() {
            written.extend(expect.due().chain(&expect.not_drugs).chain(&expect.unknown));
            written.extend(expect.pairs.iter().flat_map(|(a, b, _)| [a, b]));
            written.extend(expect.findings.iter().map(|(_, drug)| drug));
        }
        let mut names = BTreeMap::new();
        for option in written.into_iter().flat_map(|name| name.split('|')).map(slug).collect::<Vec<_>>() {
            if let std::collections::btree_map::Entry::Vacant(entry) = names.entry(option) {
                let ids = closest(entry.key(), subject.ids_like(entry.key()).await?);
                entry.insert(ids);
            }
        }
        Ok(Self(names))
    }

    /// `drug` is an id, or the typed name of an unknown drug.
    pub fn is(&self, name: &str, drug: &str) -> bool {
        name.split('|').map(slug).any(|option| match self.0.get(&option).filter(|ids| !ids.is_empty()) {
            Some(ids) => ids.iter().any(|id| id == drug) || option == slug(drug),
            None => has_words(drug, &option),
        })
    }

    pub fn among<'a>(&self, name: &str, drugs: impl IntoIterator<Item = &'a String>) -> bool {
        drugs.into_iter().any(|drug| self.is(name, drug))
    }

    /// Why the case can't be played, if so. A drug that no id names is first looked for under the pack's other names.
    pub async fn obstacle(&mut self, case: &Case, subject: &dyn Subject) -> Result<Option<Fault>, SubjectError> {
        let mut doubted = self.lacking(case);
        doubted.retain(|name| !case.needs.contains(name));
        for name in doubted {
            for option in name.split('|') {
                let Some(reply) = ask_about(option, subject).await? else { continue };
                if reply.reason != Reason::DidYouMean {
                    self.0.extend((reply.drugs.len() == 1).then(|| (slug(option), reply.drugs)));
                } else if let Some(offer) = reply.quick_replies.first()
                    // An offer may be of a drug that has no monograph either.
                    && let Some(id) = ask_about(&offer.label, subject).await?.and_then(|mut it| it.drugs.pop())
                    && !self.in_pack(name)
                {
                    let why =
                        format!("`{option}` looks like a slip for `{id}`; if it is another drug, list it in `needs`");
                    return Ok(Some(Fault { outcome: Outcome::Off, why }));
                }
            }
        }
        let lacks = self.lacking(case).first().map(|name| format!("the pack lacks {name}"));
        let knows = || unknown(case).find(|name| self.in_pack(name)).map(|name| format!("the pack knows {name}"));
        Ok(lacks.or_else(knows).map(Fault::skipped))
    }

    fn in_pack(&self, name: &str) -> bool {
        name.split('|').any(|option| self.0.get(&slug(option)).is_some_and(|ids| !ids.is_empty()))
    }

    fn lacking<'c>(&self, case: &'c Case) -> Vec<&'c String> {
        let mut needed: Vec<_> = case.needs.iter().collect();
        for expect in case.expectations() {
            needed.extend(expect.due().chain(expect.findings.iter().map(|(_, drug)| drug)));
            // One side of a pair may be a drug that only the other's monograph names.
            needed.extend(expect.pairs.iter().filter(|(_, b, _)| !self.in_pack(b)).map(|(a, ..)| a));
        }
        needed.retain(|name| !self.in_pack(name) && !unknown(case).any(|other| other == *name));
        needed
    }
}

fn unknown(case: &Case) -> impl Iterator<Item = &String> {
    case.expectations().into_iter().flat_map(|expect| &expect.unknown)
}

/// A turn shows how a name is read, over HTTP as well as in process.
async fn ask_about(name: &str, subject: &dyn Subject) -> Result<Option<Reply>, SubjectError> {
    let request = ChatRequest { style: Style::Quote, ..ChatRequest::new(name.replace('_', " ")) };
    if request.validate().is_ok() { subject.chat(&request).await.map(Some) } else { Ok(None) }
}

/// By whole words: omeprazol is not in esomeprazol.
pub fn has_words(text: &str, name: &str) -> bool {
    let text = format!("_{}_", slug(text));
    name.split('|').any(|option| text.contains(&format!("_{}_", slug(option))))
}

/// A combination's title joins its drugs with "và", and stands for neither alone.
fn closest(name: &str, mut ids: Vec<String>) -> Vec<String> {
    ids.retain(|id| has_words(id, name) && (!has_words(id, "va") || has_words(name, "va")));
    let distance = |id: &String| (!id.starts_with(name), id.split('_').count());
    let least = ids.iter().map(distance).min();
    ids.retain(|id| Some(distance(id)) == least);
    ids
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_means_the_closest_id_and_never_a_combination() {
        let ids = |all: &[&str]| all.iter().map(|id| id.to_string()).collect::<Vec<_>>();
        let book = ids(&["amoxicilin_va_kali_clavulanat", "esomeprazol", "omeprazol", "omeprazol_natri", "nystatin"]);
        assert_eq!(closest("omeprazol", book.clone()), ["omeprazol"]);
        assert!(closest("amoxicilin", book.clone()).is_empty());
        assert!(closest("statin", book).is_empty());
    }
}
