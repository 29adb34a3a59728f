//! Holds passages against the part of a regimen, and the route, that a question wants.

use std::sync::{Arc, LazyLock, OnceLock};

use crate::clinical::rule::Rule;
use crate::formulary::scope::INJECTIONS;
use crate::formulary::{Drug, Passage};
use crate::quantity::{self, Role};
use crate::text::{Phrases, Token, tokenize};
use crate::understand::DoseFocus;
use crate::vocabulary::{Route, Section, routes_at};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Word {
    Focus(DoseFocus),
    Usual,
    Broad,
    Oral,
    Injected,
    Setting,
    Beside,
    Regimen(Regimen),
    Preventing,
    AfterAnOperation,
    BeforeAnOperation,
}

/// Some drugs have one set of rules for a single daily dose, and another for divided doses.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Regimen {
    Once,
    Divided,
}

static WORDS: LazyLock<Phrases<Word>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/dose_focus.txt"), |key| match key {
        "maximum" => Some(Word::Focus(DoseFocus::Maximum)),
        "initial" => Some(Word::Focus(DoseFocus::Initial)),
        "maintenance" => Some(Word::Focus(DoseFocus::Maintenance)),
        "usual" => Some(Word::Usual),
        "broad" => Some(Word::Broad),
        "oral" => Some(Word::Oral),
        "injected" => Some(Word::Injected),
        "setting" => Some(Word::Setting),
        "beside" => Some(Word::Beside),
        "once" => Some(Word::Regimen(Regimen::Once)),
        "divided" => Some(Word::Regimen(Regimen::Divided)),
        "preventing" => Some(Word::Preventing),
        "after" => Some(Word::AfterAnOperation),
        "before" => Some(Word::BeforeAnOperation),
        _ => None,
    })
});

/// What a passage's words say beyond its scope. Each is read once, when a question first needs it.
#[derive(Debug, Default)]
pub struct Traits {
    in_text: Vec<Word>,
    in_labels: Vec<Word>,
    in_last_label: Vec<Word>,
    /// Its disease is any that the drug works on, as in "Nhiễm khuẩn do chủng nhạy cảm".
    pub is_broad: bool,
    /// It is for an operation, a vaccination or a spinal injection, and so answers only a question about that.
    pub is_for_a_setting: bool,
    /// It is for the time after an operation.
    pub follows_an_operation: bool,
    /// Nothing in it is given beforehand, or to prevent.
    pub is_only_after_an_operation: bool,
    /// The regimen that its labels name.
    pub regimen: Option<Regimen>,
    /// It holds only beside another drug.
    pub is_beside_a_drug: bool,
    /// It says how often a dose is given, or how many times at most.
    pub paces_doses: bool,
    /// It doses by the week, and says nothing of days.
    pub is_weekly: bool,
    /// Those that it names singly, and not as ones to avoid.
    routes: Vec<Route>,
}

fn words_in(tokens: &[Token]) -> Vec<Word> {
    WORDS.scan(tokens).map(|found| *found.meaning).collect()
}

fn says(text: &str, word: Word) -> bool {
    words_in(&tokenize(text)).contains(&word)
}

pub fn names_a_setting(topic: &str) -> bool {
    says(topic, Word::Setting) || says(topic, Word::BeforeAnOperation) || says(topic, Word::AfterAnOperation)
}

pub fn is_before_an_operation(topic: &str) -> bool {
    let words = words_in(&tokenize(topic));
    words.contains(&Word::BeforeAnOperation) && !words.contains(&Word::AfterAnOperation)
}

pub fn treats_an_infection_after_an_operation(topic: &str) -> bool {
    let tokens = tokenize(topic);
    let words = words_in(&tokens);
    words.contains(&Word::AfterAnOperation)
        && !words.contains(&Word::Preventing)
        && tokens.iter().any(|token| token.is_any(&["nhiem", "viem"]))
}

impl Traits {
    pub fn of<'d>(drug: &'d Drug, passage: &Passage) -> &'d Self {
        static NONE: LazyLock<Traits> = LazyLock::new(Traits::default);
        let passages = &drug.monograph.passages;
        let all = drug.monograph.clinical.traits.get_or_init(|| passages.iter().map(|_| OnceLock::new()).collect());
        let place = passages.iter().position(|other| std::ptr::eq(Arc::as_ptr(other), passage));
        place.and_then(|place| all.get(place)).map_or(&NONE, |own| own.get_or_init(|| Self::read(passage)))
    }

    fn read(passage: &Passage) -> Self {
        let (tokens, scope) = (tokenize(&passage.text), &passage.scope);
        let labels: Vec<_> = passage.labels.iter().map(|label| words_in(&tokenize(label))).collect();
        let in_text = words_in(&tokens);
        let says_word = |word: &str| tokens.iter().any(|token| token.is(word));
        let is_denied =
            |at: usize| tokens[at.saturating_sub(4)..at].iter().any(|token| token.is_any(&["khong", "tranh", "cam"]));
        let named = (0..tokens.len()).filter(|at| !is_denied(*at)).filter_map(|at| routes_at(&tokens, at));
        let named = named.map(|(_, routes)| routes).chain([scope.routes.as_slice()]);
        // In a list of diseases, one may be "nhiễm khuẩn sau phẫu thuật".
        let is_a_setting = |label: &String| names_a_setting(label.split(',').next().unwrap_or(label));
        let in_labels = labels.concat();
        let is_said = |word| in_text.contains(&word) || in_labels.contains(&word);
        let own_label = tokens.iter().position(|token| token.is(":")).map(|end| words_in(&tokens[..end]));
        let regimen = in_labels.iter().chain(own_label.iter().flatten()).rev().find_map(|word| match word {
            Word::Regimen(regimen) => Some(*regimen),
            _ => None,
        });
        let follows_an_operation = scope.indications.iter().any(|label| says(label, Word::AfterAnOperation));
        Self {
            regimen,
            follows_an_operation,
            is_only_after_an_operation: follows_an_operation
                && scope.indications.iter().any(is_a_setting)
                && !is_said(Word::BeforeAnOperation)
                && !is_said(Word::Preventing),
            is_broad: scope.indications.first().is_some_and(|label| says(label, Word::Broad)),
            is_for_a_setting: scope.indications.iter().any(is_a_setting)
                || (scope.routes == [Route::Other] && is_said(Word::Setting)),
            is_beside_a_drug: in_labels.contains(&Word::Beside),
            paces_doses: in_text.contains(&Word::Focus(DoseFocus::Maximum))
                || quantity::read(&tokens).iter().any(|found| matches!(found.role, Role::Frequency | Role::Interval)),
            is_weekly: passage.is_servable()
                && passage.rules.iter().find(|rule| !rule.is_maximum()).is_some_and(Rule::is_weekly)
                && says_word("tuan")
                && !says_word("ngay"),
            routes: named.filter(|routes| routes.len() == 1).flatten().copied().collect(),
            in_last_label: labels.last().cloned().unwrap_or_default(),
            in_labels,
            in_text,
        }
    }

    /// Its text or its nearest label speaks of this part of a regimen.
    pub fn speaks_of(&self, focus: DoseFocus) -> bool {
        self.in_text.contains(&Word::Focus(focus)) || self.in_last_label.contains(&Word::Focus(focus))
    }

    pub fn is_labelled_usual(&self) -> bool {
        self.in_labels.contains(&Word::Usual)
    }

    pub fn calls_itself_usual(&self) -> bool {
        self.in_text.contains(&Word::Usual)
    }
}

pub fn is_injected(passage: &Passage) -> bool {
    let routes = &passage.scope.routes;
    !routes.is_empty() && routes.iter().all(|route| INJECTIONS.contains(route))
}

/// A dose that names no route may be for these: injections that the section says the drug is given by.
pub fn may_be_injected(drug: &Drug, routes: &[Route]) -> bool {
    routes.iter().all(|route| INJECTIONS.contains(route)) && is_named(drug, routes)
}

/// A dose that names no route is for the drug's ordinary one: by mouth if it has such a form, else by injection.
pub fn is_ordinary(drug: &Drug, routes: &[Route]) -> bool {
    let has_forms = drug.section(Section::Forms).next().is_some();
    let section = if has_forms { Section::Forms } else { Section::Dosage };
    let has = |word| {
        let mut all = drug.section(section).map(|passage| Traits::of(drug, passage));
        all.any(|traits| traits.in_text.contains(&word) || traits.in_labels.contains(&word))
    };
    if has(Word::Oral) {
        routes.contains(&Route::Oral)
    } else if has(Word::Injected) {
        routes.iter().any(|route| INJECTIONS.contains(route)) && is_named(drug, routes)
    } else {
        !has_forms
            || is_named(drug, routes)
            || routes.iter().all(|route| *route != Route::Oral && !INJECTIONS.contains(route))
    }
}

fn is_named(drug: &Drug, routes: &[Route]) -> bool {
    let mut named = drug.section(Section::Dosage).flat_map(|passage| &Traits::of(drug, passage).routes);
    named.any(|route| routes.contains(route))
}
