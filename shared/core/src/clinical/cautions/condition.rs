//! A patient's diseases, against a monograph's contraindications and precautions.

use std::sync::LazyLock;

use super::{Caution, Statement};
use crate::formulary::Drug;
use crate::formulary::search::Query;
use crate::formulary::search::terms::{TermKind, filler_at, term_at};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::text::{Phrases, tokenize};
use crate::vocabulary::{Population, Section};

static WIDER: LazyLock<Phrases<String>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/wider_conditions.txt"), |key| Some(key.to_owned()))
});

pub fn cautions(drug: &Drug, patient: &Patient, condition: &str, statements: &[&Statement]) -> Vec<Caution> {
    let is_indicated = |query: &Query| drug.section(Section::Indications).any(|use_| query.indicated_in(&use_.text));
    let typed = Query::new(condition);
    let (treats_it, known) = (is_indicated(&typed), typed.known_terms());
    // Each with whether it surely covers the patient, and whether the drug is for it.
    let mut queries = vec![(typed, true, treats_it)];
    let treats_it = treats_it || is_indicated(&known);
    queries.push((known, true, treats_it));
    let tokens = tokenize(condition);
    for wider in (0..tokens.len()).flat_map(|at| WIDER.all_at(&tokens, at)).flat_map(|found| found.meaning.split(", "))
    {
        queries.push((Query::new(wider.trim_start_matches('~')), !wider.starts_with('~'), treats_it));
    }
    let is_mild = tokens.iter().any(|token| token.is("nhe"));
    let mut found = Vec::new();
    for statement in statements.iter().filter(|statement| statement.cautions() && !is_for_others(statement, patient)) {
        // Of the disease that a drug treats, the book rules out one kind or stage, and seldom the disease itself.
        let names = |(query, _, treated): &&(Query, bool, bool)| {
            query.phrase_in(&statement.states)
                && (!treated || statement.items.iter().any(|item| is_bare(&item.text) && query.phrase_in(&item.text)))
        };
        let Some((query, sure, _)) = queries.iter().filter(names).max_by_key(|(_, sure, _)| *sure) else { continue };
        let mut items = statement.items.iter().filter(|item| query.phrase_in(&item.text)).peekable();
        let is_severe_only = items.peek().is_some() && items.all(|item| item.text.contains("nặng"));
        let kind = match statement.is_contraindication() && *sure && !(is_mild && is_severe_only) {
            true => FindingKind::Contraindication,
            false => FindingKind::Precaution,
        };
        found.push(Caution::of(kind, statement, condition));
    }
    found
}

/// The item names diseases and nothing that narrows them.
pub fn is_bare(item: &str) -> bool {
    const PEOPLE: &[&str] =
        &["nguoi", "benh", "nhan", "bi", "mac", "tien", "su", "than", "trong", "dang", "tinh", "trang"];
    let (tokens, mut at) = (tokenize(item), 0);
    while at < tokens.len() {
        let term =
            term_at(&tokens, at).filter(|term| matches!(term.meaning.kind, TermKind::Condition | TermKind::Weak));
        match term.map(|term| term.at.end).or_else(|| Some(filler_at(&tokens, at)?.at.end)) {
            Some(end) => at = end,
            None if tokens[at].is_any(PEOPLE) => at += 1,
            None => return false,
        }
    }
    true
}

/// "Trẻ sơ sinh đang chảy máu" says nothing of an adult who bleeds.
fn is_for_others(statement: &Statement, patient: &Patient) -> bool {
    let opens_with_children = statement.line.words.first().is_some_and(|word| word == "tre");
    let only_newborns = statement.items.first().is_some_and(|item| item.scope.populations == [Population::Newborn]);
    let is_not = |population| patient.populations().iter().any(|own| own.is_age_group()) && !patient.is(population);
    opens_with_children
        && !statement.line.words.iter().any(|word| word == "nguoi" || word == "nhan")
        && statement.items.first().is_some_and(|item| item.text.split(' ').count() > 6)
        && is_not(if only_newborns { Population::Newborn } else { Population::Child })
}
