//! Holds passages against the part of a regimen, and the route, that a question wants.

use std::sync::LazyLock;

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
        _ => None,
    })
});

fn says(tokens: &[Token], word: Word) -> bool {
    WORDS.scan(tokens).any(|found| *found.meaning == word)
}

/// Its text or its nearest label speaks of this part of a regimen.
pub fn speaks_of(passage: &Passage, focus: DoseFocus) -> bool {
    let is_worded = matches!(focus, DoseFocus::Maximum | DoseFocus::Initial | DoseFocus::Maintenance);
    is_worded
        && [&passage.text]
            .into_iter()
            .chain(passage.labels.last())
            .any(|text| says(&tokenize(text), Word::Focus(focus)))
}

pub fn calls_itself_usual(passage: &Passage) -> bool {
    says(&tokenize(&passage.text), Word::Usual)
}

/// Its disease is any that the drug works on, as in "Nhiễm khuẩn do chủng nhạy cảm".
pub fn is_broad(passage: &Passage) -> bool {
    passage.scope.indications.first().is_some_and(|label| says(&tokenize(label), Word::Broad))
}

pub fn is_injected(passage: &Passage) -> bool {
    let routes = &passage.scope.routes;
    !routes.is_empty() && routes.iter().all(|route| INJECTIONS.contains(route))
}

/// It says how often a dose is given, or how many times at most.
pub fn paces_doses(passage: &Passage) -> bool {
    let tokens = tokenize(&passage.text);
    says(&tokens, Word::Focus(DoseFocus::Maximum))
        || quantity::read(&tokens).iter().any(|found| matches!(found.role, Role::Frequency | Role::Interval))
}

/// It doses by the week, and says nothing of days.
pub fn is_weekly(passage: &Passage) -> bool {
    let says_word = |word: &str| tokenize(&passage.text).iter().any(|token| token.is(word));
    passage.is_servable()
        && passage.rules.iter().find(|rule| !rule.is_maximum()).is_some_and(Rule::is_weekly)
        && says_word("tuan")
        && !says_word("ngay")
}

/// A dose that names no route may be for these: injections that the section says the drug is given by.
pub fn may_be_injected(drug: &Drug, routes: &[Route]) -> bool {
    routes.iter().all(|route| INJECTIONS.contains(route)) && is_named(drug, routes)
}

/// A dose that names no route is for the drug's ordinary one: by mouth if it has such a form, else by injection.
pub fn is_ordinary(drug: &Drug, routes: &[Route]) -> bool {
    let has_forms = drug.section(Section::Forms).next().is_some();
    let section = if has_forms { Section::Forms } else { Section::Dosage };
    let has =
        |word| drug.section(section).any(|p| p.labels.iter().chain([&p.text]).any(|text| says(&tokenize(text), word)));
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

/// The dosing section names one of these routes, and not as one to avoid.
fn is_named(drug: &Drug, routes: &[Route]) -> bool {
    drug.section(Section::Dosage).any(|passage| {
        let tokens = tokenize(&passage.text);
        let is_denied =
            |at: usize| tokens[at.saturating_sub(4)..at].iter().any(|token| token.is_any(&["khong", "tranh", "cam"]));
        let is_asked = |named: &[Route]| named.len() == 1 && routes.contains(&named[0]);
        (0..tokens.len()).any(|at| routes_at(&tokens, at).is_some_and(|(_, named)| is_asked(named)) && !is_denied(at))
            || is_asked(&passage.scope.routes)
    })
}
