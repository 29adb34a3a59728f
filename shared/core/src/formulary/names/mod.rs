//! The names that lead to a drug.

use std::collections::BTreeMap;
use std::ops::Range;

use fst::Automaton;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::pack::layout::Part;
use super::pack::{BuildError, PackError, table};
use super::source::SourceMonograph;
use super::{Book, DrugRef, Formulary, Monograph};
use crate::text::{Token, fold, tokenize};
use crate::understand::UnknownDrug;
use crate::vocabulary::Section;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Named {
    Drug(DrugRef),
    /// Surely or probably a drug's name, with no one monograph.
    Unknown(UnknownDrug),
    /// Any other word that is neither Vietnamese nor in the book: a brand that we lack, or a disease.
    Foreign,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Mention {
    /// Token positions.
    pub at: Range<usize>,
    pub named: Named,
    /// The name is also an ordinary medical word (glucose, albumin, urê), so it may not mean the drug.
    pub ordinary: bool,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Suggestion {
    pub label: String,
    pub drug_id: String,
    pub kind: NameKind,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum NameKind {
    Generic,
    Brand,
}

/// What became of the brands at ingest.
#[derive(Debug, Default)]
pub struct BrandReport {
    pub kept: usize,
    pub clashing: Vec<ClashingBrand>,
    /// Rows that are no brand: fragments of sentences, everyday words, other drugs' generic names.
    pub skipped: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ClashingBrand {
    pub brand: String,
    /// The names of the drugs that claim it.
    pub drugs: Vec<String>,
}

pub(super) struct Printed(Vec<(String, DrugRef)>);

impl Printed {
    pub(super) fn read(source: &SourceMonograph, monograph: &Monograph) -> Self {
        let drug = |member: Option<&String>, brand: Option<&str>| DrugRef {
            id: monograph.id.clone(),
            name: member.unwrap_or(&monograph.name).clone(),
            member: member.cloned(),
            brand: brand.map(str::to_owned),
        };
        let titles = monograph.name.split(['(', ')']).chain([monograph.name.as_str()]);
        let mut names: Vec<_> = titles.map(|name| (name.trim().to_owned(), drug(None, None))).collect();
        names.extend(monograph.members.iter().map(|member| (member.clone(), drug(Some(member), None))));
        for block in source.blocks.iter().filter(|block| block.section == Section::Brands) {
            let brands = block.text.split([';', '.']).map(str::trim).filter(|brand| brand.len() > 4);
            names.extend(brands.map(|brand| (brand.to_owned(), drug(block.member.as_ref(), Some(brand)))));
        }
        Self(names)
    }
}

pub(super) fn index(_: &Book, all: &[Printed], parts: &mut BTreeMap<Part, Vec<u8>>) -> Result<BrandReport, BuildError> {
    let names = all.iter().flat_map(|printed| &printed.0).filter(|(name, _)| !name.is_empty());
    let rows: BTreeMap<_, _> = names.rev().map(|row| (key(&row.0), row)).collect();
    parts.insert(Part::Generics, table::write(&rows)?);
    use Part::*;
    parts.extend([Brands, Synonyms, Vocabulary, NearMisses, GenericSuggestions, BrandSuggestions].map(|p| (p, vec![])));
    Ok(BrandReport::default())
}

/// The same for every regular spelling of a name.
pub fn key(name: &str) -> String {
    key_of(&tokenize(name))
}

fn key_of(tokens: &[Token]) -> String {
    let words = tokens.iter().filter(|token| !token.is_symbol());
    words.map(|token| token.folded.trim_end_matches('e').replace("ll", "l")).collect()
}

/// The names in a text, from left to right. `explained(i)` says that the caller's lexicon knows token `i`.
pub fn scan(formulary: &Formulary, tokens: &[Token], _: &dyn Fn(usize) -> bool) -> Result<Vec<Mention>, PackError> {
    let names = formulary.table::<(String, DrugRef)>(Part::Generics)?;
    let mut found: Vec<Mention> = Vec::new();
    for start in (0..tokens.len()).filter(|&start| tokens[start].is_word()) {
        for end in (start + 1..=tokens.len().min(start + 10)).rev().filter(|end| !tokens[end - 1].is_symbol()) {
            if found.last().is_none_or(|last| last.at.end <= start)
                && let Some((_, drug)) = names.get(&key_of(&tokens[start..end]))?
            {
                found.push(Mention { at: start..end, named: Named::Drug(drug), ordinary: false });
            }
        }
    }
    Ok(found)
}

impl Formulary {
    /// What a whole name or a drug id stands for.
    pub fn resolve(&self, name_or_id: &str) -> Result<Option<Named>, PackError> {
        Ok(self.table::<(String, DrugRef)>(Part::Generics)?.get(&key(name_or_id))?.map(|row| Named::Drug(row.1)))
    }

    /// A drug's generic names and synonyms, without brands.
    pub fn names_of(&self, drug: &DrugRef) -> Result<Vec<String>, PackError> {
        let rows = self.table::<(String, DrugRef)>(Part::Generics)?.rows().collect::<Result<Vec<_>, _>>()?;
        let own = rows.into_iter().filter(|(_, (_, other))| other.is_same_drug(drug) && other.brand.is_none());
        Ok(own.map(|(_, (name, _))| name).collect())
    }

    /// At most `most` names that start with what was typed.
    pub fn complete(&self, typed: &str, most: usize) -> Result<Vec<Suggestion>, PackError> {
        let names = Self::table::<(String, DrugRef)>(self, Part::Generics)?;
        let typed = fold(typed);
        let suggest = |(_, (label, drug)): (String, (String, DrugRef))| {
            let kind = if drug.brand.is_some() { NameKind::Brand } else { NameKind::Generic };
            Suggestion { label, drug_id: drug.id, kind }
        };
        names.search(fst::automaton::Str::new(&typed).starts_with()).take(most).map(|row| row.map(suggest)).collect()
    }
}
