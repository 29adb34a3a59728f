//! Every monograph's indications, indexed by word, so that a symptom is looked up without reading whole monographs.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::query::Query;
use super::words::index_words;
use crate::formulary::pack::layout::Part;
use crate::formulary::pack::table::{self, Table};
use crate::formulary::{BuildError, DrugRef, Formulary, Monograph, PackError, Passage};
use crate::text::tokenize;
use crate::vocabulary::Section;

/// A passage of indications, and its monograph's name.
type Row = (String, Arc<Passage>);
/// In order.
type Rows = Vec<usize>;

/// What the index takes from one monograph.
pub(in crate::formulary) struct Indications(Vec<(Row, BTreeSet<String>)>);

impl Indications {
    pub fn of(monograph: &Monograph) -> Self {
        let indexed = |passage: &Arc<Passage>| {
            let words = passage.labels.iter().chain([&passage.text]).flat_map(|text| index_words(&tokenize(text)));
            ((monograph.name.clone(), Arc::clone(passage)), words.collect())
        };
        Self(monograph.section(Section::Indications).filter(|passage| passage.is_servable()).map(indexed).collect())
    }

    pub fn write(by_id: BTreeMap<String, Self>, parts: &mut BTreeMap<Part, Vec<u8>>) -> Result<(), BuildError> {
        let (mut rows, mut by_word) = (BTreeMap::new(), BTreeMap::<_, Rows>::new());
        for (number, (row, words)) in by_id.into_values().flat_map(|Self(rows)| rows).enumerate() {
            words.into_iter().for_each(|word| by_word.entry(word).or_default().push(number));
            rows.insert(number.to_string(), row);
        }
        parts.extend([(Part::IndicationWords, table::write(&by_word)?), (Part::Indications, table::write(&rows)?)]);
        Ok(())
    }
}

impl Formulary {
    /// The passages of indications that hold every word of one of the query's phrases, by drug id.
    pub fn indications(
        &self,
        query: &Query,
    ) -> Result<impl Iterator<Item = Result<(DrugRef, Arc<Passage>), PackError>>, PackError> {
        let (by_word, rows) = (self.table(Part::IndicationWords)?, self.table::<Row>(Part::Indications)?);
        let mut numbers = BTreeSet::new();
        for phrase in query.phrases() {
            let concepts = phrase.iter().map(|concept| holding_any(&by_word, concept.spellings()));
            numbers.extend(common(concepts)?);
        }
        Ok(numbers.into_iter().map(move |number| {
            let (name, passage) = rows.get(&number.to_string())?.ok_or_else(|| PackError::damaged("a row is lost"))?;
            Ok((DrugRef { id: passage.drug_id().to_owned(), name, member: None, brand: None }, passage))
        }))
    }
}

fn holding_any(by_word: &Table<Rows>, spellings: impl Iterator<Item = Vec<String>>) -> Result<Rows, PackError> {
    let mut rows = Rows::new();
    for words in spellings {
        rows.extend(common(words.iter().map(|word| Ok(by_word.get(word)?.unwrap_or_default())))?);
    }
    rows.sort_unstable();
    rows.dedup();
    Ok(rows)
}

/// Reads no further once nothing is left.
fn common(mut sets: impl Iterator<Item = Result<Rows, PackError>>) -> Result<Rows, PackError> {
    let mut common = sets.next().transpose()?.unwrap_or_default();
    while !common.is_empty()
        && let Some(next) = sets.next()
    {
        let next = next?;
        common.retain(|row| next.binary_search(row).is_ok());
    }
    Ok(common)
}
