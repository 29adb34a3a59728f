//! The corrections that change or release a monograph's text.

use std::ops::Range;

use duocthu_core::formulary::passages::sentences;
use duocthu_core::formulary::source::{BlockKind, Correction, SourceBlock};
use serde::Deserialize;

use super::one_line;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    pub drug: String,
    find: String,
    replace: Option<String>,
    /// Which of several matches is meant, from 1.
    nth: Option<usize>,
    /// Who compared the words with the printed page. The report's template for a release leaves it blank.
    checked_by: Option<String>,
}

/// The block that holds the words, and where.
fn locate(edit: &Edit, blocks: &[SourceBlock]) -> Result<(usize, Range<usize>), String> {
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
        (Some(place), _) => Ok(place),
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

pub fn mend(edit: &Edit, blocks: &mut [SourceBlock]) -> Result<(), String> {
    let words = one_line(replacement(edit)?);
    let (number, old) = locate(edit, blocks)?;
    let block = &mut blocks[number];
    if block.text[old.clone()] == words {
        return Err("`replace` is the same as `find`, so it mends nothing; type the words as they are printed, or if \
            they are right already, use [[release]] alone"
            .to_owned());
    }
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
pub fn rewrite(edit: &Edit, blocks: &mut Vec<SourceBlock>) -> Result<(), String> {
    let rows: Vec<String> = replacement(edit)?.lines().map(one_line).filter(|row| !row.is_empty()).collect();
    let (number, _) = locate(edit, blocks)?;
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

pub fn release(edit: &Edit, blocks: &mut [SourceBlock]) -> Result<(), String> {
    if edit.replace.is_some() {
        return Err("a release changes no words; use [[mend]] with `replace`".to_owned());
    }
    if edit.checked_by.as_deref().is_some_and(|name| !name.contains(char::is_alphanumeric)) {
        return Err("`checked_by` is not filled in; name who compared the words with the printed page".to_owned());
    }
    let (number, found) = locate(edit, blocks)?;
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
