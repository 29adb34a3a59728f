//! Every generic name: those of the monographs, and those of drugs that have none.

use std::collections::{BTreeMap, BTreeSet};

use crate::clinical::classes::is_member;
use crate::formulary::names::Printed;
use crate::formulary::names::entry::{Entry, Rank, Synonyms, Target, identity, keep_likeliest, targets};
use crate::formulary::names::spelling::{is_foreign, key, key_of, significant, strength_in};
use crate::formulary::names::title::{Title, capitalized, ingredients, keys, without_salt};
use crate::formulary::names::words::Role;
use crate::formulary::{Book, BuildError, DrugRef};
use crate::text::{Token, lexicon_rows, span_of, tokenize};

const LEXICON: &str = include_str!("../../../../lexicon/name_drugs.txt");
/// A longer cell is a description.
const MOST_TOKENS: usize = 24;

#[derive(Default)]
pub struct Generics {
    rows: BTreeMap<String, Vec<Entry>>,
}

fn lexicon(kind: &'static str) -> impl Iterator<Item = Vec<&'static str>> {
    lexicon_rows(LEXICON).filter(move |(name, _)| *name == kind).map(|(_, names)| names.collect())
}

impl Generics {
    pub fn gather(book: &Book, printed: &[Printed]) -> Result<Self, BuildError> {
        let mut all = Self::default();
        printed.iter().for_each(|one| all.add_monograph(one));
        lexicon("same").for_each(|names| all.add_same(&names));
        for name in lexicon("drug").chain(lexicon("class")).flatten() {
            all.add_absent(name);
        }
        all.add_parts();
        let cells = book.official_list.iter().flat_map(|list| &list.rows).flat_map(|row| [&row.a, &row.b]);
        let cells: BTreeSet<_> = cells.chain(book.brands.iter().flat_map(|row| &row.ingredients)).collect();
        let listed = cells.into_iter().flat_map(|cell| cell.split(['/', '(', ')', ',', ';', '+', ':']));
        listed.flat_map(|names| names.split(" and ")).for_each(|name| all.add_listed(name.trim()));
        for alias in &book.aliases {
            let by_id = printed.iter().find(|one| one.drug.id == alias.drug).map(|one| Target::Drug(one.drug.clone()));
            match by_id.map_or_else(|| all.find(&alias.drug), |target| vec![target]).as_slice() {
                [target @ Target::Drug(_)] => all.add_alias(&alias.name, target)?,
                _ => return Err(BuildError::AliasWithoutDrug { name: alias.name.clone(), drug: alias.drug.clone() }),
            }
        }
        all.mark_ordinary();
        Ok(all)
    }

    fn add(&mut self, entry: Entry) {
        for key in keys(&entry.label).into_iter().filter(|key| key.len() > 1) {
            let entries = self.rows.entry(key).or_default();
            // Other labels stay, since each lets its own Vietnamese words through.
            if !entries.contains(&entry) {
                entries.push(entry.clone());
            }
        }
    }

    /// An alias outranks every other name, so it may not take one that leads elsewhere.
    fn add_alias(&mut self, name: &str, target: &Target) -> Result<(), BuildError> {
        let mut owners = self.find(name);
        if owners.is_empty() {
            owners.extend(self.best(&key(name)).into_iter().map(|entry| entry.target));
        }
        if owners.is_empty() && is_member(name) {
            owners.push(Target::Absent(name.to_lowercase()));
        }
        if let Some(owner) = owners.first().filter(|_| owners.iter().all(|owner| owner.name() != target.name())) {
            return Err(BuildError::AliasTaken { name: name.to_owned(), owner: owner.name() });
        }
        self.add(Entry::new(name, Rank::Operator, target.clone()));
        Ok(())
    }

    fn add_monograph(&mut self, printed: &Printed) {
        let title = Title::read(&printed.drug.name);
        let mut add = |name: &str, rank: Rank, drug: &DrugRef| {
            let name =
                name.strip_prefix("Các ").or(name.strip_prefix("các ")).filter(|_| rank != Rank::Title).unwrap_or(name);
            let number = strength_in(&tokenize(name)).map(str::to_owned);
            let bare = without_salt(name).map(|bare| (capitalized(&bare), rank.max(Rank::Synonym)));
            for (label, rank) in [(capitalized(name), rank)].into_iter().chain(bare) {
                let entry = Entry::new(&label, rank, Target::Drug(drug.clone()));
                self.add(Entry { number: number.clone(), qualifier: title.qualifier.clone(), ..entry });
            }
        };
        add(&title.name, Rank::Title, &printed.drug);
        title.synonyms.iter().for_each(|name| add(name, Rank::Synonym, &printed.drug));
        for (name, drug) in &printed.international {
            let Title { name, synonyms, .. } = Title::read(name);
            let names = synonyms.iter().chain([&name]);
            // A slash parts synonyms here, unless the title is itself a combination.
            let is_single = ingredients(&title.name).is_empty();
            let names = names.flat_map(|name| name.split(move |letter| is_single && letter == '/')).map(str::trim);
            names.filter(|name| is_name(name)).for_each(|name| add(name, Rank::Synonym, drug));
        }
        printed.members.iter().for_each(|member| add(&member.name, Rank::Member, member));
        if title.name != printed.drug.name {
            let entry = Entry::new(&printed.drug.name, Rank::Title, Target::Drug(printed.drug.clone()));
            self.add(Entry { qualifier: title.qualifier, ..entry });
        }
    }

    fn add_same(&mut self, names: &[&str]) {
        let is_titled = |name: &&&str| self.best(&key(name)).iter().any(|entry| entry.drug().is_some());
        let owners = names.iter().find(is_titled).map(|name| self.best(&key(name))).unwrap_or_else(|| {
            let first = names.first().copied().unwrap_or_default();
            let parts = ingredients(first);
            let target = if parts.is_empty() { Target::Absent(first.to_owned()) } else { Target::Combination(parts) };
            vec![Entry::new(first, Rank::Known, target)]
        });
        for (name, owner) in names.iter().flat_map(|name| owners.iter().map(move |owner| (name, owner))) {
            // What another monograph prints as its own name stays its own.
            let is_taken = self
                .best(&key(name))
                .iter()
                .any(|entry| entry.drug().is_some() && owners.iter().all(|owner| owner.target != entry.target));
            if !is_taken {
                self.add(Entry { label: capitalized(name), rank: owner.rank.max(Rank::Synonym), ..owner.clone() });
            }
        }
    }

    fn add_absent(&mut self, name: &str) {
        if !self.holds(&key(name)) {
            self.add(Entry::new(name, Rank::Known, Target::Absent(name.to_owned())));
        }
    }

    /// Adds a drug that the operator's lists name. One that holds a known name would hide it.
    fn add_listed(&mut self, name: &str) {
        let tokens = tokenize(name);
        let words: Vec<_> = significant(&tokens).collect();
        let hides = |&at: &usize| self.best(&key_of(&tokens[at..=at])).iter().any(|entry| entry.drug().is_some());
        let is_noise = |&at: &usize| Role::Never.is_at(&tokens, at) || Role::Form.is_at(&tokens, at);
        let is_drug = |&at: &usize| tokens[at].folded.len() >= 5 && is_foreign(&tokens[at]);
        let only_a_salt = words.len() == 1 && Role::Salt.is_at(&tokens, 0);
        if words.len() <= 4
            && words.iter().any(is_drug)
            && !only_a_salt
            && !words.iter().any(|at| hides(at) || is_noise(at))
            && self.find(name).is_empty()
        {
            let name = without_salt(name).unwrap_or_else(|| name.to_owned());
            if !Role::Mineral.holds(&key(&name)) {
                self.add_absent(&name.to_lowercase());
            }
        }
    }

    /// "Interferon" may be either of two monographs, and "lopinavir" its combination's.
    fn add_parts(&mut self) {
        let titles = self.rows.values().flatten().filter(|entry| entry.rank == Rank::Title);
        let families: Vec<_> = lexicon("family").flatten().collect();
        let mut parts = Vec::new();
        for entry in titles {
            let tokens = tokenize(&entry.label);
            let leads = |first: &Token| {
                is_foreign(first) && !first.is("acid") || families.contains(&&*first.text.to_lowercase())
            };
            let first = tokens.first().filter(|first| leads(first)).map(|first| first.text.to_owned());
            for part in first.into_iter().chain(ingredients(&entry.label)) {
                parts.push(Entry::new(&part, Rank::Part, Target::Hint(entry.target.name())));
            }
        }
        parts.retain(|part| !self.holds(&key(&part.label)) && key(&part.label) != "vitamin");
        parts.into_iter().for_each(|part| self.add(part));
        families.into_iter().for_each(|name| self.add_absent(name));
    }

    fn mark_ordinary(&mut self) {
        let listed: BTreeSet<_> = lexicon("ordinary").chain(lexicon("class")).flatten().map(key).collect();
        for (key, entries) in &mut self.rows {
            for entry in entries {
                let label = tokenize(&entry.label);
                let is_mineral = label.len() == 1 && Role::Mineral.is_at(&label, 0);
                entry.ordinary = listed.contains(key) || key.starts_with("vitamin") || is_mineral;
            }
        }
    }

    pub fn holds(&self, key: &str) -> bool {
        self.rows.contains_key(key)
    }

    /// The entries that win a key.
    pub fn best(&self, key: &str) -> Vec<Entry> {
        let mut entries = self.rows.get(key).cloned().unwrap_or_default();
        keep_likeliest(&mut entries);
        entries
    }

    /// What an ingredient of a list stands for: several targets when it has a monograph for each use.
    pub fn find(&self, name: &str) -> Vec<Target> {
        let tokens = tokenize(name);
        if tokens.len() > MOST_TOKENS {
            return Vec::new();
        }
        // Lists add grades and makers' codes to a name: "Paracetamol DC 90", "Cafein khan".
        let is_noise = |at: usize| {
            tokens[at].folded.len() < 5 && !Role::Mineral.is_at(&tokens, at) || Role::Form.is_at(&tokens, at)
        };
        let end = (1..tokens.len()).rev().take_while(|&at| is_noise(at)).last().unwrap_or(tokens.len());
        let heads = (end..=tokens.len()).rev().map(|end| &name[span_of(&tokens[..end])]);
        let mut spellings = heads.flat_map(|head| [Some(head.to_owned()), without_salt(head)]).flatten();
        let found = spellings.find_map(|spelling| {
            let mut entries = self.best(&key(&spelling));
            let is_whole = spelling == name;
            entries.retain(|entry| entry.rank != Rank::Part && (is_whole || !entry.ordinary || entry.drug().is_some()));
            entries.retain(|entry| entry.number.is_none() || entry.number.as_deref() == strength_in(&tokens));

            (!entries.is_empty()).then_some(entries)
        });
        targets(&found.unwrap_or_default()).into_iter().cloned().collect()
    }

    pub fn synonyms(&self) -> BTreeMap<String, Synonyms> {
        let mut entries: Vec<_> = self.rows.values().flatten().collect();
        entries.sort_by_key(|entry| entry.rank);
        let mut all: BTreeMap<String, Synonyms> = BTreeMap::new();
        for entry in entries {
            let Some(drug) = entry.drug() else { continue };
            let synonyms = all.entry(identity(drug)).or_default();
            let is_bracketed = entry.label == drug.name && entry.label.ends_with(')');
            if !is_bracketed && !synonyms.names.contains(&entry.label) {
                synonyms.names.push(entry.label.clone());
            }
            if synonyms.ingredients.is_empty() {
                synonyms.ingredients = ingredients(&entry.label);
            }
        }
        all
    }

    pub fn into_rows(self) -> BTreeMap<String, Vec<Entry>> {
        self.rows
    }
}

/// Tells an international name from a remark or a code that strayed into its section.
fn is_name(text: &str) -> bool {
    let tokens = tokenize(text);
    let is_word =
        |at: usize| is_foreign(&tokens[at]) && !Role::Salt.is_at(&tokens, at) && !Role::Never.is_at(&tokens, at);
    let is_salt_of_mineral = tokens.len() > 1 && Role::Mineral.is_at(&tokens, 0);
    tokens.len() <= MOST_TOKENS && !text.contains(':') && (is_salt_of_mineral || (0..tokens.len()).any(is_word))
}
