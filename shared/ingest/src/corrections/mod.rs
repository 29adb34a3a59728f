//! The operator's corrections file. An entry that fits nothing, or more than one place, stops the ingest.

mod edits;

use std::collections::BTreeMap;
use std::path::Path;

use duocthu_core::formulary::source::SourceBlock;
use duocthu_core::formulary::{Alias, Book, HospitalNotice};
use duocthu_core::text::{nfc, slug};
use duocthu_core::vocabulary::Section;
use edits::Edit;
use serde::Deserialize;

use crate::limits::is_oversized;
use crate::text_file::{self, MB};
use crate::{IngestError, Remark, SourceFault};

const LARGEST_FILE: u64 = 4 * MB;

type Change = fn(&Edit, &mut Vec<SourceBlock>) -> Result<(), String>;

#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Corrections {
    mend: Vec<Edit>,
    rewrite: Vec<Edit>,
    release: Vec<Edit>,
    drop_brand: Vec<DroppedBrand>,
    alias: Vec<NewName>,
    notice: Vec<Notice>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct DroppedBrand {
    name: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct NewName {
    name: String,
    drug: String,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Notice {
    drug: String,
    section: String,
    date: toml::Value,
    text: String,
}

impl Corrections {
    pub fn read(path: &Path) -> Result<Self, IngestError> {
        let text = text_file::open(path, LARGEST_FILE).map_err(|fault| SourceFault::from(fault).at(path))?;
        Self::parse(&text).map_err(|why| SourceFault::Other(why).at(path))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        toml::from_str(&nfc(text)).map_err(|error| error.to_string().trim_end().to_owned())
    }

    /// Mends come first, so a release finds the mended words.
    pub fn apply(&self, book: &mut Book) -> Result<(), String> {
        let titles = Titles::of(book);
        let changes: [(&str, &[Edit], Change); 3] = [
            ("mend", &self.mend, |edit, blocks| edits::mend(edit, blocks)),
            ("rewrite", &self.rewrite, edits::rewrite),
            ("release", &self.release, |edit, blocks| edits::release(edit, blocks)),
        ];
        for (kind, entries, change) in changes {
            each(kind, entries, |edit| {
                let blocks = &mut book.monographs[titles.find(&edit.drug)?].blocks;
                change(edit, blocks)?;
                if is_oversized(blocks) { Err(Remark::Oversized(edit.drug.clone()).to_string()) } else { Ok(()) }
            })?;
        }
        let mut known = None;
        each("drop_brand", &self.drop_brand, |DroppedBrand { name }| {
            if !known.get_or_insert_with(|| brand_words(book)).contains(&format!("_{}_", slug(name))) {
                return Err(format!("\"{name}\" is no brand of the book or of the brand lists"));
            }
            book.dropped_brands.push(name.clone());
            Ok(())
        })?;
        each("notice", &self.notice, |notice| {
            let drug_id = slug(&book.monographs[titles.find(&notice.drug)?].title);
            book.notices.push(pinned(notice, drug_id)?);
            Ok(())
        })?;
        book.aliases
            .extend(self.alias.iter().map(|alias| Alias { name: alias.name.clone(), drug: alias.drug.clone() }));
        Ok(())
    }
}

fn each<T>(kind: &str, entries: &[T], mut apply: impl FnMut(&T) -> Result<(), String>) -> Result<(), String> {
    entries
        .iter()
        .zip(1..)
        .try_for_each(|(entry, number)| apply(entry).map_err(|why| format!("[[{kind}]] number {number}: {why}")))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The monographs' places in the book, by id and by each name in a title or in its bracket.
#[derive(Default)]
struct Titles {
    ids: BTreeMap<String, usize>,
    /// None for a name in several titles.
    names: BTreeMap<String, Option<usize>>,
}

impl Titles {
    fn of(book: &Book) -> Self {
        let mut titles = Self::default();
        for (number, monograph) in book.monographs.iter().enumerate() {
            titles.ids.insert(slug(&monograph.title), number);
            for name in monograph.title.split(['(', ')']).map(slug).filter(|name| !name.is_empty()) {
                titles.names.entry(name).or_insert(Some(number)).take_if(|first| *first != number);
            }
        }
        titles
    }

    fn find(&self, drug: &str) -> Result<usize, String> {
        let wanted = slug(drug);
        let found = self.ids.get(&wanted).copied().or_else(|| *self.names.get(&wanted)?);
        found.ok_or_else(|| format!("\"{drug}\" names no one monograph; use the id that the report gives"))
    }
}

/// Every word of every brand, with `_` on both sides.
fn brand_words(book: &Book) -> String {
    let blocks = book.monographs.iter().flat_map(|monograph| &monograph.blocks);
    let printed = blocks.filter(|block| block.section == Section::Brands).map(|block| &block.text);
    book.brands
        .iter()
        .map(|row| &row.brand)
        .chain(printed)
        .flat_map(|text| ["_".into(), slug(text), "_ ".into()])
        .collect()
}

fn pinned(notice: &Notice, drug_id: String) -> Result<HospitalNotice, String> {
    let section = Section::from_heading(&notice.section).ok_or_else(|| {
        format!("\"{}\" is no section; write its heading, such as \"{}\"", notice.section, Section::Dosage.title())
    })?;
    let date = match &notice.date {
        toml::Value::Datetime(date) => date.to_string(),
        toml::Value::String(date) if date.contains(|c: char| c.is_ascii_digit()) => one_line(date),
        _ => return Err("`date` is not a date; write it like 2025-03-01".to_owned()),
    };
    if notice.text.trim().is_empty() {
        return Err("`text` is empty".to_owned());
    }
    Ok(HospitalNotice { drug_id, section, date, text: one_line(&notice.text) })
}
