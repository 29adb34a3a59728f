//! The names that one monograph prints.

use rustc_hash::FxHashMap;
use smol_str::SmolStr;

use super::entry::Usage;
use super::spelling::{is_foreign, is_syllable, spell};
use super::title::capitalized;
use crate::formulary::source::{SourceBlock, SourceMonograph};
use crate::formulary::{DrugRef, Monograph};
use crate::text::tokenize;
use crate::vocabulary::Section;

pub(in crate::formulary) struct Printed {
    pub(super) drug: DrugRef,
    pub(super) members: Vec<DrugRef>,
    pub(super) international: Vec<(String, DrugRef)>,
    pub(super) brands: Vec<(String, DrugRef)>,
    /// Its foreign words, spelled as keys.
    pub(super) vocabulary: FxHashMap<SmolStr, Usage>,
}

impl Printed {
    pub fn read(source: &SourceMonograph, monograph: &Monograph) -> Self {
        let drug = |member: Option<&String>| DrugRef {
            id: monograph.id.clone(),
            name: member.map_or_else(|| monograph.name.clone(), |member| capitalized(member)),
            member: member.cloned(),
            brand: None,
        };
        let blocks = |section| source.blocks.iter().filter(move |block| block.section == section);
        let listed = |section| -> Vec<_> {
            let names = blocks(section).flat_map(|block| items(&block.text).map(move |item| (item, block)));
            names.map(|(item, block)| (item.to_owned(), drug(block.member.as_ref()))).collect()
        };
        let mut members = monograph.members.clone();
        if !members.is_empty() {
            // A group's ATC codes may list a member that has no sub-title.
            let coded: Vec<_> = blocks(Section::Atc).flat_map(coded_members).collect();
            let known: Vec<_> = members.iter().map(|member| super::key(member)).collect();
            members.extend(coded.into_iter().filter(|member| !known.contains(&super::key(member))));
        }
        Self {
            drug: drug(None),
            members: members.iter().map(|member| drug(Some(member))).collect(),
            international: listed(Section::Inn),
            brands: listed(Section::Brands),
            vocabulary: vocabulary(source),
        }
    }
}

fn items(list: &str) -> impl Iterator<Item = &str> {
    let items = list.split([';', '\n']).flat_map(|item| item.split(", "));
    items.map(|item| item.trim().trim_end_matches('.')).filter(|item| !item.is_empty())
}

fn coded_members(block: &SourceBlock) -> Vec<String> {
    let tokens = tokenize(&block.text);
    let named = tokens.windows(3).filter(|run| run[0].number().is_some() && run[1].is(":") && is_foreign(&run[2]));
    named.map(|run| run[2].text.to_lowercase()).filter(|member| member.len() > 5).collect()
}

fn vocabulary(source: &SourceMonograph) -> FxHashMap<SmolStr, Usage> {
    let mut words: FxHashMap<SmolStr, Usage> = FxHashMap::default();
    for block in source.blocks.iter().filter(|block| block.section != Section::Brands) {
        let plain = block.text.split(|letter: char| !letter.is_alphabetic()).filter(|word| word.is_ascii());
        for word in plain.filter(|word| word.len() >= 3 && !is_syllable(word)) {
            let lower = word.to_ascii_lowercase();
            if !is_syllable(&lower) {
                words.entry(spell(&lower)).or_default().add(Usage {
                    among_interactions: matches!(block.section, Section::Interactions | Section::Incompatibilities),
                    among_effects: block.section == Section::AdverseEffects,
                    in_lower_case: lower == word,
                });
            }
        }
    }
    words
}
