//! The operator's corrections file. An entry that fits nothing, or more than one place, stops the ingest.

use std::ops::Range;
use std::path::Path;

use duocthu_core::formulary::passages::sentences;
use duocthu_core::formulary::source::{BlockKind, Correction, SourceBlock, SourceMonograph};
use duocthu_core::formulary::{Alias, Book, HospitalNotice};
use duocthu_core::text::{nfc, slug};
use duocthu_core::vocabulary::Section;
use serde::Deserialize;

use crate::gather::read_text;
use crate::{IngestError, SourceFault};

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
struct Edit {
    drug: String,
    find: String,
    replace: Option<String>,
    /// Which of several matches is meant, from 1.
    nth: Option<usize>,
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
        read_text(path).and_then(|text| Self::parse(&text).map_err(SourceFault::Other)).map_err(|fault| fault.at(path))
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        toml::from_str(&nfc(text).replace("\r\n", "\n")).map_err(|error| error.to_string().trim_end().to_owned())
    }

    /// Mends come first, so a release finds the mended words.
    pub fn apply(&self, book: &mut Book) -> Result<(), String> {
        each("mend", &self.mend, |edit| mend(edit, book))?;
        each("rewrite", &self.rewrite, |edit| rewrite(edit, book))?;
        each("release", &self.release, |edit| release(edit, book))?;
        each("drop_brand", &self.drop_brand, |brand| drop_brand(&brand.name, book))?;
        each("notice", &self.notice, |notice| pin(notice, book))?;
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

/// By its id, or by the name in its title or in the title's bracket.
fn monograph<'a>(book: &'a mut Book, drug: &str) -> Result<&'a mut SourceMonograph, String> {
    let wanted = slug(drug);
    let by_id = book.monographs.iter().position(|monograph| slug(&monograph.title) == wanted);
    let is_named = |number: &usize| {
        book.monographs[*number].title.split(['(', ')']).any(|name| !name.is_empty() && slug(name) == wanted)
    };
    match by_id.map_or_else(|| (0..book.monographs.len()).filter(is_named).collect(), |number| vec![number])[..] {
        [number] => Ok(&mut book.monographs[number]),
        _ => Err(format!("\"{drug}\" names no one monograph; use the id that the report gives")),
    }
}

/// The monograph's blocks, the one that holds the words, and where.
fn locate<'a>(edit: &Edit, book: &'a mut Book) -> Result<(&'a mut Vec<SourceBlock>, usize, Range<usize>), String> {
    let blocks = &mut monograph(book, &edit.drug)?.blocks;
    let find = one_line(&edit.find);
    if find.is_empty() {
        return Err("`find` is empty".to_owned());
    }
    let in_block = |(number, block): (usize, &SourceBlock)| -> Vec<(usize, Range<usize>)> {
        let found = block.text.match_indices(&find).map(|(at, _)| at..at + find.len());
        found
            .filter(|range| !cuts_number(&block.text, range.start) && !cuts_number(&block.text, range.end))
            .map(|range| (number, range))
            .collect()
    };
    let found: Vec<_> = blocks.iter().enumerate().flat_map(in_block).collect();
    let chosen = edit.nth.or((found.len() == 1).then_some(1)).and_then(|nth| found.get(nth.checked_sub(1)?));
    match (chosen.cloned(), found.len()) {
        (Some((number, range)), _) => Ok((blocks, number, range)),
        (None, 0) => Err(format!("\"{find}\" is not in {}; copy the words from the report", edit.drug)),
        (None, count) => {
            Err(format!("\"{find}\" is in {} {count} times; give more words, or `nth` from 1 to {count}", edit.drug))
        }
    }
}

/// "5 mg" is not found in "25 mg", nor in "2,5 mg".
fn cuts_number(text: &str, at: usize) -> bool {
    let digit = |c: char| c.is_ascii_digit();
    let (before, after) = text.split_at(at);
    (before.strip_suffix(',').unwrap_or(before).ends_with(digit) && after.starts_with(digit))
        || (before.ends_with(digit) && after.strip_prefix(',').is_some_and(|rest| rest.starts_with(digit)))
}

fn replacement(edit: &Edit) -> Result<&str, String> {
    edit.replace
        .as_deref()
        .filter(|text| !text.trim().is_empty())
        .ok_or_else(|| "`replace` is missing or empty".to_owned())
}

fn correction(block: &mut SourceBlock) -> &mut Correction {
    block.correction.get_or_insert(Correction { mended: Vec::new(), released: Vec::new() })
}

fn mend(edit: &Edit, book: &mut Book) -> Result<(), String> {
    let words = one_line(replacement(edit)?);
    let (blocks, number, old) = locate(edit, book)?;
    let block = &mut blocks[number];
    let new = old.start..old.start + words.len();
    block.text.replace_range(old.clone(), &words);
    let moved = |at: usize| if at <= old.start { at } else { new.end + at.saturating_sub(old.end) };
    let move_all = |ranges: &mut Vec<Range<usize>>| {
        ranges.iter_mut().for_each(|range| *range = moved(range.start)..moved(range.end));
        ranges.retain(|range| !range.is_empty());
    };
    block.places.iter_mut().for_each(|place| place.end = moved(place.end));
    move_all(&mut block.emphasis);
    move_all(&mut correction(block).mended);
    correction(block).mended.push(new);
    Ok(())
}

/// The operator types out a table or a formula, a row on each line.
fn rewrite(edit: &Edit, book: &mut Book) -> Result<(), String> {
    let rows: Vec<String> = replacement(edit)?.lines().map(one_line).filter(|row| !row.is_empty()).collect();
    let (blocks, number, _) = locate(edit, book)?;
    let old = blocks[number].clone();
    if !matches!(old.kind, BlockKind::BrokenTable | BlockKind::Figure) {
        return Err("those words are in no quarantined table or formula; use [[mend]]".to_owned());
    }
    if let Some(numbers) = rows.iter().find_map(|row| unparted_numbers(row)) {
        return Err(format!("\"{numbers}\" looks like a lost dash or comma; put a sign or a word between the numbers"));
    }
    let pages = old.places.iter().map(|place| place.pages).reduce(|all, pages| all.union(pages));
    let rows = rows.into_iter().map(|text| {
        let mut row = SourceBlock { kind: BlockKind::Row, text, emphasis: Vec::new(), correction: None, ..old.clone() };
        let end = row.text.len();
        row.places.truncate(1);
        row.places.iter_mut().zip(pages).for_each(|(place, pages)| (place.end, place.pages) = (end, pages));
        correction(&mut row).mended.push(0..end);
        row
    });
    blocks.splice(number..=number, rows);
    Ok(())
}

/// Two numbers with only a space between them, as in "INR 2 3". The book writes a thousand as "1 000".
fn unparted_numbers(row: &str) -> Option<String> {
    let is_digit = |c: char| c.is_ascii_digit();
    let words: Vec<&str> = row.split(' ').collect();
    let pair = words.windows(2).find(|pair| {
        let is_number = pair[0].ends_with(is_digit) && !pair[0].contains(char::is_alphabetic);
        let digits = pair[1].len() - pair[1].trim_start_matches(is_digit).len();
        is_number && !matches!(digits, 0 | 3)
    })?;
    Some(pair.join(" "))
}

fn release(edit: &Edit, book: &mut Book) -> Result<(), String> {
    if edit.replace.is_some() {
        return Err("a release changes no words; use [[mend]] with `replace`".to_owned());
    }
    let (blocks, number, found) = locate(edit, book)?;
    let block = &mut blocks[number];
    if matches!(block.kind, BlockKind::BrokenTable | BlockKind::Figure) {
        return Err("a broken table or formula cannot be released, since an answer could show a part of it out of \
            place; type it out with [[rewrite]]"
            .to_owned());
    }
    let mut released = sentences(&block.text);
    released.retain(|sentence| sentence.start < found.end && found.start < sentence.end);
    correction(block).released.extend(released);
    Ok(())
}

fn drop_brand(name: &str, book: &mut Book) -> Result<(), String> {
    let wanted = format!("_{}_", slug(name));
    let printed =
        book.monographs.iter().flat_map(|monograph| &monograph.blocks).filter(|block| block.section == Section::Brands);
    let mut known = book.brands.iter().map(|row| &row.brand).chain(printed.map(|block| &block.text));
    if !known.any(|brands| format!("_{}_", slug(brands)).contains(&wanted)) {
        return Err(format!("\"{name}\" is no brand of the book or of the brand lists"));
    }
    book.dropped_brands.push(name.to_owned());
    Ok(())
}

fn pin(notice: &Notice, book: &mut Book) -> Result<(), String> {
    let drug_id = slug(&monograph(book, &notice.drug)?.title);
    let wanted = slug(&notice.section);
    let is_meant =
        |section: &Section| section.key() == wanted || section.headings().any(|heading| slug(heading) == wanted);
    let section = Section::ALL.iter().copied().find(is_meant);
    let section = section.ok_or_else(|| {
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
    book.notices.push(HospitalNotice { drug_id, section, date, text: one_line(&notice.text) });
    Ok(())
}
