//! Decides what each brand stands for. Lists have errors, so a brand never overrules a generic name.

use std::collections::{BTreeMap, BTreeSet};

use super::brand_label::{self, first_word};
use super::generics::Generics;
use crate::formulary::names::entry::{Entry, Rank, Target, Usage, targets};
use crate::formulary::names::spelling::{key, key_of, significant};
use crate::formulary::names::title::{ingredients, without_salt};
use crate::formulary::names::{BrandReport, ClashingBrand, Printed};
use crate::formulary::{Book, BuildError};
use crate::text::{fold, tokenize};

/// A name with more claims is a column read wrongly, and each claim is held against all the others.
const MOST_CLAIMS: usize = 200;

type Rows = BTreeMap<String, Vec<Entry>>;

struct Brands<'a> {
    generics: &'a Generics,
    dropped: BTreeSet<String>,
    rows: Rows,
    skipped: BTreeSet<String>,
    /// What the book and the lists say of the brands whose keys a generic name or an alias holds.
    overruled: BTreeMap<String, Vec<Target>>,
}

pub fn gather(
    book: &Book,
    printed: &[Printed],
    generics: &Generics,
    vocabulary: &BTreeMap<String, Usage>,
) -> Result<(Rows, BrandReport), BuildError> {
    let dropped = book.dropped_brands.iter().map(|brand| key(brand)).collect();
    let mut brands =
        Brands { generics, dropped, rows: Rows::new(), skipped: BTreeSet::new(), overruled: BTreeMap::new() };
    for (cell, drug) in printed.iter().flat_map(|one| &one.brands) {
        brands.add_cell(cell, &[Target::Drug(drug.clone())]);
    }
    let mut known = BTreeMap::new();
    for row in &book.brands {
        brands.add_cell(
            &row.brand,
            known.entry(&row.ingredients).or_insert_with(|| contents(generics, &row.ingredients)),
        );
    }
    brands.check_aliases()?;
    brands.rows.values_mut().for_each(|entries| reconcile(entries));
    let report = brands.report();
    brands.add_first_words(vocabulary);
    Ok((brands.rows, report))
}

/// What a product with these ingredients is.
fn contents(generics: &Generics, listed: &[String]) -> Vec<Target> {
    let whole = generics.find(&listed.join(" + "));
    if !whole.is_empty() && (listed.len() == 1 || whole.iter().all(|one| !generics.find(&listed[0]).contains(one))) {
        return whole;
    }
    let split = |name: &String| Some(ingredients(name)).filter(|parts| !parts.is_empty()).unwrap_or(vec![name.clone()]);
    let mut parts: Vec<_> = listed.iter().flat_map(split).map(|name| (generics.find(&name), name)).collect();
    for (found, name) in &mut parts {
        *name = match found.as_slice() {
            [only] => only.name(),
            _ => without_salt(name).unwrap_or_else(|| name.clone()),
        };
    }
    parts.sort_by_cached_key(|(_, name)| fold(name));
    parts.dedup_by_key(|(_, name)| key(name));
    let names: Vec<_> = parts.iter().map(|(_, name)| name.clone()).collect();
    match parts.as_slice() {
        [] => Vec::new(),
        [(found, _)] if !found.is_empty() => found.clone(),
        [(_, name)] => vec![Target::Absent(name.clone())],
        _ => {
            let joined = generics.best(&key(&names.join(" + ")));
            joined.first().map_or(vec![Target::Combination(names)], |entry| vec![entry.target.clone()])
        }
    }
}

impl Brands<'_> {
    fn add_cell(&mut self, cell: &str, contents: &[Target]) {
        for listed in brand_label::pieces(cell) {
            if !self.add(listed, contents) {
                self.skipped.insert(listed.to_owned());
            }
        }
    }

    /// False for a row that is no brand.
    fn add(&mut self, listed: &str, contents: &[Target]) -> bool {
        let is_single = contents.iter().all(|target| matches!(target, Target::Drug(_)));
        let Some(label) = brand_label::read(listed, is_single) else { return false };
        let own_key = key(&label.text);

        if self.dropped.contains(&own_key) || self.dropped.contains(&key(listed)) {
            return true;
        }
        if self.generics.holds(&own_key) {
            self.overruled.entry(own_key.clone()).or_default().extend_from_slice(contents);
            return self.generics.best(&own_key).iter().any(|entry| contents.contains(&entry.target));
        }
        let named = self.generics_in(&label.text);
        let is_combination = matches!(contents, [Target::Combination(_)]);
        if is_combination && named.len() > 1 {
            // "Paracetamol Codein" is read from its own words.
            return true;
        }
        let opens_with_another = named.first().is_some_and(|(at, target)| *at == 0 && !contents.contains(target));
        if opens_with_another && !is_combination {
            return false;
        }
        let entries = self.rows.entry(own_key.clone()).or_default();
        if entries.len() >= MOST_CLAIMS {
            return false;
        }
        // The monograph knows better than a list which use, or which member of a group, a brand is for.
        let is_settled = entries.iter().any(|entry| {
            let in_group = |target: &Target| matches!((target, entry.drug()), (Target::Drug(listed), Some(printed)) if listed.id == printed.id && listed.member.is_none());
            entry.number == label.number && contents.iter().any(|target| *target == entry.target || in_group(target))
        });
        for target in contents.iter().filter(|_| !is_settled) {
            let target = unless_slip(&label.text, target);
            entries.push(Entry { number: label.number.clone(), ..Entry::new(&label.text, Rank::Brand, target) });
        }
        true
    }

    /// An alias may settle which of its drugs a brand is, but may not give it to another.
    fn check_aliases(&self) -> Result<(), BuildError> {
        for (key, owners) in &self.overruled {
            let Some(alias) = self.generics.best(key).into_iter().find(|entry| entry.rank == Rank::Operator) else {
                continue;
            };
            let agrees = |owner: &Target| match (owner, alias.drug()) {
                (Target::Drug(listed), Some(meant)) => {
                    listed.id == meant.id && (listed.member.is_none() || listed.member == meant.member)
                }
                _ => false,
            };
            if let Some(owner) = owners.first().filter(|_| !owners.iter().any(agrees)) {
                return Err(BuildError::AliasTaken { name: alias.label, owner: owner.name() });
            }
        }
        Ok(())
    }

    /// The words of a label that are each a drug's generic name, with their positions.
    fn generics_in(&self, label: &str) -> Vec<(usize, Target)> {
        let tokens = tokenize(label);
        let named = significant(&tokens).filter_map(|at| {
            let entry = self.generics.best(&key_of(&tokens[at..=at])).into_iter().next()?;
            (entry.rank != Rank::Part && (!entry.ordinary || at > 0)).then_some((at, entry.target))
        });
        named.collect()
    }

    /// Glucophage stands for Glucophage XR. A maker's name before a generic one stands for nothing.
    fn add_first_words(&mut self, vocabulary: &BTreeMap<String, Usage>) {
        const MOST_HINTS: usize = 3;
        let mut families: BTreeMap<String, Vec<(&str, &Entry)>> = BTreeMap::new();
        for entry in self.rows.values().flatten() {
            if let Some(first) = first_word(&entry.label) {
                families.entry(key(first)).or_default().push((first, entry));
            }
        }
        let mut added = Rows::new();
        for (key, family) in families {
            let is_taken = self.rows.contains_key(&key) || self.generics.holds(&key) || self.dropped.contains(&key);
            let is_everyday = vocabulary.get(&key).is_some_and(|usage| usage.in_lower_case);
            if is_taken || is_everyday || family.iter().any(|(_, entry)| !self.generics_in(&entry.label).is_empty()) {
                continue;
            }
            let entries = match targets(family.iter().map(|(_, entry)| *entry)).as_slice() {
                [only] => vec![Entry::new(family[0].0, Rank::Brand, unless_slip(family[0].0, only))],
                several if several.len() <= MOST_HINTS => {
                    let hint = |(first, entry): &(&str, &Entry)| {
                        Entry::new(first, Rank::Brand, Target::Hint(entry.label.clone()))
                    };
                    family.iter().map(hint).collect()
                }
                _ => continue,
            };
            added.insert(key, entries);
        }
        self.rows.extend(added);
    }

    fn report(&self) -> BrandReport {
        let clashing = self.rows.values().filter_map(|entries| {
            let drugs: Vec<_> = targets(entries).into_iter().map(Target::name).collect();
            (drugs.len() > 1).then(|| ClashingBrand { brand: entries[0].label.clone(), drugs })
        });
        let clashing: Vec<_> = clashing.collect();
        BrandReport {
            kept: self.rows.len() - clashing.len(),
            clashing,
            skipped: self.skipped.iter().cloned().collect(),
        }
    }
}

/// Claims that differ only in spelling are one. Where real rivals remain, a strength in one row must not pick it.
fn reconcile(entries: &mut [Entry]) {
    if entries.len() < 2 {
        return;
    }
    let mut spellings: BTreeMap<Vec<String>, Target> = BTreeMap::new();
    for entry in entries.iter_mut() {
        let mut keys = match &entry.target {
            Target::Absent(name) => vec![key(name)],
            Target::Combination(parts) => parts.iter().map(|part| key(part)).collect(),
            Target::Drug(_) | Target::Hint(_) => continue,
        };
        keys.sort();
        entry.target = spellings.entry(keys).or_insert_with(|| entry.target.clone()).clone();
    }
    // Mixtures sold under one name are told apart by their numbers.
    let is_a_range = entries.iter().all(|entry| entry.number.is_some() && !entry.target.ingredients().is_empty());
    if targets(entries.iter()).len() > 1 && !is_a_range {
        entries.iter_mut().for_each(|entry| entry.number = None);
    }
}

/// A brand this close to its own generic may be a slip for it, or for another drug.
fn unless_slip(brand: &str, target: &Target) -> Target {
    let Target::Drug(drug) = target else { return target.clone() };
    let name = drug.name.split('(').next().unwrap_or_default();
    let generic = without_salt(name).unwrap_or_else(|| name.trim().to_owned());
    let edits = strsim::levenshtein(&fold(brand), &fold(&generic));
    // "Cefaclor D" holds the whole generic name, so it is no slip.
    let holds_it = fold(brand).split([' ', '-']).any(|word| word == fold(&generic));
    if edits <= 2 && !holds_it { Target::Hint(target.name()) } else { target.clone() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(generic: &str, number: Option<&str>) -> Entry {
        Entry { number: number.map(str::to_owned), ..Entry::new("Alfax", Rank::Brand, Target::Absent(generic.into())) }
    }

    #[test]
    fn a_strength_picks_no_rival_and_a_spelling_makes_none() {
        let mut rivals = [claim("gentamicin", Some("5")), claim("glibenclamid", None)];
        reconcile(&mut rivals);
        assert!(targets(&rivals).len() == 2 && rivals.iter().all(|entry| entry.number.is_none()));
        let mut same = [claim("arginin", None), claim("Arginine", Some("200"))];
        reconcile(&mut same);
        assert_eq!(targets(&same).len(), 1);
    }
}
