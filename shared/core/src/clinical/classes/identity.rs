//! Every name and class that may stand for one drug.

use std::sync::LazyLock;

use rustc_hash::{FxHashMap, FxHashSet};
use smol_str::SmolStr;

use super::lexicon::{LEXICON, PHRASES};
use super::line::{Cue, cues_in};
use super::words::plain;
use super::{Class, widened};
use crate::formulary::{Drug, names};
use crate::text::{lexicon_rows, tokenize};
use crate::vocabulary::Section;

#[derive(Debug, Clone, Default)]
pub struct Identity {
    /// The words of each name, as they stand in a [`super::Line`].
    pub(super) names: Vec<Vec<SmolStr>>,
    /// The [`ingredient_key`] of each name.
    pub keys: Vec<String>,
    /// The narrowest first.
    pub classes: Vec<Class>,
    /// Classes that only the stem of an unknown name suggests.
    pub guessed: Vec<Class>,
}

#[derive(Default)]
struct Ingredients {
    salts: FxHashSet<String>,
    minerals: FxHashSet<String>,
    synonyms: FxHashMap<String, Vec<&'static str>>,
}

static INGREDIENTS: LazyLock<Ingredients> = LazyLock::new(|| {
    let mut all = Ingredients::default();
    let files = [
        include_str!("../../../lexicon/name_words.txt"),
        include_str!("../../../lexicon/name_drugs.txt"),
        include_str!("../../../lexicon/ingredient_names.txt"),
    ];
    for (kind, words) in files.into_iter().flat_map(lexicon_rows) {
        let words: Vec<_> = words.collect();
        let keys = words.iter().map(|word| names::key(word));
        match kind {
            "salt" => all.salts.extend(keys),
            "mineral" => all.minerals.extend(keys),
            "same" if !words.iter().any(|name| name.contains('+')) => {
                keys.for_each(|key| all.synonyms.entry(key).or_default().extend(&words));
            }
            _ => {}
        }
    }
    all
});

impl Identity {
    /// A drug with a monograph, which the formulary knows by `known_as`.
    pub fn of(drug: &Drug, known_as: &[String]) -> Self {
        let members = drug.monograph.members.iter().filter(|_| drug.named.member.is_none());
        let mut identity = Self::named([&drug.named.name].into_iter().chain(known_as).chain(members));
        let mut classes = std::mem::take(&mut identity.classes);
        classes.append(&mut identity.guessed);
        for code in drug.section(Section::Atc).flat_map(|passage| atc_codes(&passage.text)) {
            classes.extend(LEXICON.atc.iter().filter(|(prefix, _)| code.starts_with(prefix)).map(|(_, class)| class));
        }
        classes.extend(drug.section(Section::Class).flat_map(|passage| stated_classes(&passage.text)));
        classes.retain(|&class| !identity.is_outside(class));
        Self { classes: widened(classes), ..identity }
    }

    /// A drug or a class known only by name.
    pub fn named(names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut identity = Self::default();
        for name in names {
            for ingredient in ingredients(name.as_ref()) {
                let bare = without_salt(&ingredient);
                identity.add(bare);
                INGREDIENTS.synonyms.get(&names::key(bare)).into_iter().flatten().for_each(|same| identity.add(same));
            }
        }
        let stems = identity.keys.iter().flat_map(|key| {
            let starts = LEXICON.starts.iter().filter(|(stem, _)| key.starts_with(stem.as_str()));
            starts.chain(LEXICON.ends.iter().filter(|(stem, _)| key.ends_with(stem.as_str())))
        });
        let mut guessed =
            widened(stems.map(|(_, class)| *class).filter(|&class| !identity.is_outside(class)).collect());
        identity.classes = widened(std::mem::take(&mut identity.classes));
        guessed.retain(|class| !identity.classes.contains(class));
        Self { guessed, ..identity }
    }

    fn add(&mut self, name: &str) {
        let (tokens, key) = (plain(name), names::key(name));
        let words: Vec<_> = tokens.iter().map(|token| token.folded.clone()).collect();
        // Without its accents, a name of one syllable is some other word of the book.
        let syllable = matches!(tokens.as_slice(), [only] if !only.marks.is_empty() || only.folded.len() < 3);
        if !words.is_empty() && !syllable && !self.names.contains(&words) {
            self.names.push(words);
        }
        if !key.is_empty() && !self.keys.contains(&key) {
            self.classes.extend(LEXICON.members.get(&key).into_iter().flatten());
            self.classes.extend(PHRASES.longest_at(&tokens, 0).and_then(|found| *found.meaning));
            self.keys.push(key);
        }
    }

    pub fn absorb(&mut self, other: &Identity) {
        self.names.extend_from_slice(&other.names);
        self.keys.extend_from_slice(&other.keys);
        self.classes.extend(&other.classes);
        self.guessed.extend(&other.guessed);
    }

    /// Any member of a class.
    pub fn of_class(class: Class) -> Self {
        Self { classes: widened(vec![class]), ..Self::default() }
    }

    /// With every narrower class and every listed member, any of which a user who names the class may mean.
    pub fn with_all_of(&self, class: Class) -> Self {
        let is_inside = |other: &Class| *other == class || other.is_within(class);
        let inside: Vec<_> = (0..LEXICON.rows.len()).map(Class).filter(is_inside).collect();
        let members = LEXICON.members.iter().filter(|(_, classes)| classes.iter().any(|it| inside.contains(it)));
        let mut all = self.clone();
        all.names.extend(members.map(|(key, _)| vec![SmolStr::new(key)]));
        all.classes.extend(inside);
        all
    }

    fn is_outside(&self, class: Class) -> bool {
        LEXICON.outsiders.iter().any(|(key, outside)| *outside == class && self.keys.contains(key))
    }

    /// A text that names the drug holds one of these.
    pub fn last_words(&self) -> impl Iterator<Item = &SmolStr> {
        self.names.iter().filter_map(|name| name.last())
    }

    pub fn shares_ingredient(&self, other: &Identity) -> bool {
        self.keys.iter().any(|key| other.keys.contains(key))
    }

    /// Its classes, then those that its stem suggests.
    pub fn likely_classes(&self) -> impl Iterator<Item = Class> {
        self.classes.iter().chain(&self.guessed).copied()
    }

    /// The narrowest class of both that is `wanted`.
    pub fn shared_class(&self, other: &Identity, wanted: fn(Class) -> bool) -> Option<Class> {
        self.likely_classes().find(|&class| wanted(class) && other.likely_classes().any(|theirs| theirs == class))
    }
}

/// The same for every spelling and salt of one ingredient.
pub fn ingredient_key(name: &str) -> String {
    names::key(without_salt(name))
}

/// Whether two keys are so close that one may be a misprint of the other. The caller rules out real look-alikes.
pub fn is_slip(written: &str, name: &str) -> bool {
    let shorter = written.len().min(name.len());
    if shorter < 7 || written.len().abs_diff(name.len()) > 1 || written.bytes().next() != name.bytes().next() {
        return false;
    }
    let sorted = |word: &str| {
        let mut letters = word.as_bytes().to_vec();
        letters.sort_unstable();
        letters
    };
    match strsim::osa_distance(written, name) {
        1 => true,
        2 => shorter >= 10 && sorted(written) == sorted(name),
        _ => false,
    }
}

/// The parts of a combination's name, without brackets.
fn ingredients(name: &str) -> Vec<String> {
    let outside: Vec<_> = name.split(['(', ')']).step_by(2).collect();
    let joined = outside.join(" ").to_lowercase().replace(" và ", "/").replace(" - ", "/");
    let parts = joined.split(['/', '+']).map(str::trim).enumerate();
    // "Vitamin D và các thuốc tương tự" names one drug.
    let named = parts.filter(|(place, part)| *place == 0 || !part.trim_start_matches("các ").starts_with("thuốc"));
    named.map(|(_, part)| part.to_owned()).collect()
}

fn without_salt(name: &str) -> &str {
    let mut tokens = tokenize(name);
    tokens.retain(|token| !token.is_symbol());
    let keys: Vec<_> = tokens.iter().map(|token| names::key(token.text)).collect();
    let is_mineral = |key: &String| INGREDIENTS.minerals.contains(key);
    let last = keys.iter().rposition(|key| !INGREDIENTS.salts.contains(key) && !is_mineral(key));
    match last {
        Some(last) if !keys.first().is_some_and(is_mineral) => &name[..tokens[last].end()],
        _ => name,
    }
}

/// The book writes both `J01CA04` and `C10A A01`.
fn atc_codes(text: &str) -> Vec<String> {
    let solid: Vec<u8> = text.bytes().filter(|byte| *byte != b' ').collect();
    let opens = |code: &&[u8]| code[0].is_ascii_uppercase() && code[1..3].iter().all(u8::is_ascii_digit);
    let starts = solid.windows(5).enumerate().filter(|(_, code)| opens(code) && code[3].is_ascii_uppercase());
    starts.map(|(at, _)| solid[at..].iter().take(7).map(|&byte| char::from(byte)).collect()).collect()
}

/// An antidote's "Loại thuốc" names the class that it works against, which is not its own.
fn stated_classes(text: &str) -> Vec<Class> {
    let tokens = plain(text);
    let mut classes = Vec::new();
    for clause in tokens.split(|token| token.is_any(&[".", ";", ",", "\n"])) {
        let mut after = 0;
        for found in PHRASES.scan(clause) {
            if cues_in(&clause[after..found.at.start]).any(|(_, cue)| cue == Cue::Bystander) {
                break;
            }
            classes.extend(*found.meaning);
            after = found.at.end;
        }
    }
    classes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn titles(name: &str) -> Vec<&'static str> {
        Identity::named([name]).classes.iter().map(|class| class.title()).collect()
    }

    #[test]
    fn a_listed_member_has_its_classes_under_any_spelling_and_salt() {
        assert!(titles("Cephalexin monohydrate").contains(&"beta-lactam"));
        assert!(titles("nitroglycerin").contains(&"nitrat hữu cơ"));
        assert!(!titles("nadroparin calci").contains(&"muối calci"));
    }

    #[test]
    fn a_stem_is_only_a_guess_and_has_exceptions() {
        let invented = Identity::named(["zorvapril"]);
        assert!(invented.classes.is_empty() && invented.guessed[0].title() == "thuốc ức chế enzym chuyển");
        assert!(Identity::named(["aripiprazol"]).guessed.is_empty());
    }

    #[test]
    fn a_mineral_keeps_its_salt() {
        assert_ne!(ingredient_key("kali clorid"), ingredient_key("kali iodid"));
        assert_ne!(ingredient_key("vitamin A"), ingredient_key("vitamin B2"));
        assert_eq!(ingredient_key("Lithi carbonat"), ingredient_key("lithi"));
    }

    #[test]
    fn an_antidote_is_not_in_the_class_that_it_undoes() {
        assert!(stated_classes("Thuốc giải độc khi quá liều heparin.").is_empty());
        assert_eq!(stated_classes("Thuốc đối kháng opiat.")[0].title(), "thuốc đối kháng opioid");
    }

    #[test]
    fn atc_codes_are_read_with_or_without_a_space() {
        assert_eq!(atc_codes("C10A A01: Một; J01CA04."), ["C10AA01", "J01CA04"]);
    }
}
