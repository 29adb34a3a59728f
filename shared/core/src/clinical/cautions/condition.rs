//! A patient's diseases, against a monograph's contraindications and precautions.

use std::ops::Range;
use std::sync::LazyLock;

use super::{Caution, Statement};
use crate::clinical::classes::Cue;
use crate::formulary::Drug;
use crate::formulary::search::terms::{TermKind, filler_at, term_at};
use crate::formulary::search::{Query, rank};
use crate::patient::Patient;
use crate::reply::FindingKind;
use crate::text::{Phrases, Token, lexicon_lines, span_of, tokenize};
use crate::vocabulary::{Population, Section};

const WIDER_ROWS: &str = include_str!("../../../lexicon/wider_conditions.txt");

static WIDER: LazyLock<Phrases<String>> =
    LazyLock::new(|| Phrases::from_lexicon(WIDER_ROWS, |key| Some(key.to_owned())));

/// One way that the book may name a patient's condition.
struct Wanted<'a> {
    sought: Sought<'a>,
    /// It surely covers the patient's condition.
    sure: bool,
    /// The drug is for the condition.
    treated: bool,
}

enum Sought<'a> {
    Terms(Query),
    /// A disease that the lexicon lacks. Its words must stand together, since "bệnh gan" is not any "gan".
    Words(Vec<Token<'a>>),
}

impl<'a> Sought<'a> {
    fn new(condition: &'a str) -> Self {
        let mut tokens = tokenize(condition);
        let is_known = |at: usize| {
            term_at(&tokens, at).is_some_and(|term| match term.meaning.kind {
                TermKind::Condition => true,
                kind => kind == TermKind::Plain && term.at.len() == tokens.len(),
            })
        };
        if (0..tokens.len()).any(is_known) {
            return Self::Terms(Query::new(condition));
        }
        while let Some(lead_in) = LEAD_INS.iter().find(|words| opens_with(&tokens, words)) {
            tokens.drain(..lead_in.len());
        }
        while tokens.len() > 2
            && tokens.last().is_some_and(|last| last.is_any(&["nang", "nhe", "cap", "man", "tinh", "cu"]))
        {
            tokens.pop();
        }
        Self::Words(tokens)
    }

    fn is_in(&self, text: &str) -> bool {
        match self {
            Self::Terms(query) => query.phrase_in(text),
            Self::Words(words) if words.is_empty() => false,
            Self::Words(words) => tokenize(text).windows(words.len()).any(|run| {
                words.iter().zip(run).all(|(word, token)| word.folded == token.folded && word.marks.within(token.marks))
            }),
        }
    }

    fn is_treated_by(&self, drug: &Drug) -> bool {
        match self {
            Self::Terms(query) => rank(drug, query)
                .iter()
                .any(|hit| hit.passage.section == Section::Indications && query.indicated_in(&hit.passage.text)),
            Self::Words(_) => drug.section(Section::Indications).any(|passage| self.is_in(&passage.text)),
        }
    }
}

/// The drug's indications name the disease.
pub fn is_treated(drug: &Drug, disease: &str) -> bool {
    Sought::new(disease).is_treated_by(drug)
}

/// Each disease of the lexicon that a topic names, with its bytes there.
fn diseases(topic: &str) -> Vec<(&'static str, Range<usize>)> {
    let (tokens, mut found, mut at) = (tokenize(topic), Vec::new(), 0);
    while at < tokens.len() {
        let term = term_at(&tokens, at);
        at = term.as_ref().map_or(at + 1, |term| term.at.end);
        let disease =
            term.filter(|term| term.meaning.kind == TermKind::Condition || is_a_wider_name(term.meaning.name));
        found.extend(disease.map(|term| (term.meaning.name, span_of(&tokens[term.at]))));
    }
    found
}

/// "Chảy máu" is a symptom, and also a state that the book rules out.
fn is_a_wider_name(name: &str) -> bool {
    lexicon_lines(WIDER_ROWS).any(|(key, _)| key == name)
}

/// Under the lexicon's names for them.
pub fn diseases_in(topic: &str) -> Vec<&'static str> {
    diseases(topic).into_iter().map(|(name, _)| name).collect()
}

pub fn without_diseases(topic: &str, is_unwanted: impl Fn(&str) -> bool) -> String {
    let mut rest = topic.to_owned();
    for (_, bytes) in diseases(topic).into_iter().rev().filter(|(name, _)| is_unwanted(name)) {
        rest.replace_range(bytes, ",");
    }
    rest.split(',').map(str::trim).filter(|words| !words.is_empty()).collect::<Vec<_>>().join(", ")
}

const LEAD_INS: [&[&str]; 5] = [&["tien", "su"], &["tien", "can"], &["dang"], &["bi"], &["mac"]];

/// Two words must be left: "bí tiểu" does not open with "bị".
fn opens_with(tokens: &[Token], words: &[&str]) -> bool {
    tokens.len() >= words.len() + 2 && words.iter().zip(tokens).all(|(word, token)| token.is(word))
}

fn ways_to_name<'a>(drug: &Drug, condition: &'a str) -> Vec<Wanted<'a>> {
    let sought = Sought::new(condition);
    let treated = sought.is_treated_by(drug);
    let mut all = vec![Wanted { sought, sure: true, treated }];
    let tokens = tokenize(condition);
    let rows = (0..tokens.len()).flat_map(|at| WIDER.all_at(&tokens, at));
    for wider in rows.flat_map(|found| found.meaning.split(", ")) {
        all.push(Wanted { sought: Sought::new(wider.trim_start_matches('~')), sure: !wider.starts_with('~'), treated });
    }
    all
}

pub fn cautions(drug: &Drug, patient: &Patient, condition: &str, statements: &[&Statement]) -> Vec<Caution> {
    let ways = ways_to_name(drug, condition);
    let is_mild = patient.conditions.iter().any(|told| told.contains(condition) && told.ends_with("nhẹ"));
    let mut found = Vec::new();
    for statement in statements.iter().filter(|statement| statement.cautions() && !is_for_others(statement, patient)) {
        // Of the disease that a drug treats, the book rules out one kind or stage, and seldom the disease itself.
        let names = |way: &&Wanted| {
            way.sought.is_in(&statement.states)
                && (!way.treated
                    || statement.items.iter().any(|item| way.sought.is_in(&item.text) && is_bare(&item.text)))
        };
        let Some(way) = ways.iter().filter(names).max_by_key(|way| way.sure) else { continue };
        let mut items = statement.items.iter().filter(|item| way.sought.is_in(&item.text)).peekable();
        let is_spared = is_mild && items.peek().is_some() && items.all(|item| item.text.contains("nặng"));
        let kind = match statement.is_contraindication() && way.sure && !is_spared && !is_about_a_pair(statement) {
            true => FindingKind::Contraindication,
            false => FindingKind::Precaution,
        };
        found.push(Caution::of(kind, statement, condition));
    }
    // The book warns of a laboratory value by telling what it does, in a sentence that names no patient.
    if found.is_empty() && is_a_laboratory_value(condition) {
        let own = ways.first().filter(|way| !way.treated);
        let names = |it: &&&Statement| !it.is_contraindication() && own.is_some_and(|way| way.sought.is_in(it.text()));
        found.extend(statements.iter().find(names).map(|it| Caution::of(FindingKind::Precaution, it, condition)));
    }
    found
}

fn is_a_laboratory_value(condition: &str) -> bool {
    ["giảm ", "tăng ", "hạ "].iter().any(|way| condition.starts_with(way)) && !condition.ends_with(" áp")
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
pub(super) fn is_for_others(statement: &Statement, patient: &Patient) -> bool {
    let opens_with_children = statement.line.words.first().is_some_and(|word| word == "tre");
    let only_newborns = statement.items.first().is_some_and(|item| item.scope.populations == [Population::Newborn]);
    let is_not = |population| patient.populations().iter().any(|own| own.is_age_group()) && !patient.is(population);
    if only_newborns && statement.items.len() == 1 && !opens_with_children {
        return !statement.line.words.iter().any(|word| word == "nguoi" || word == "nhan")
            && is_not(Population::Newborn);
    }
    opens_with_children
        && !statement.line.words.iter().any(|word| word == "nguoi" || word == "nhan")
        && statement.items.first().is_some_and(|item| item.text.split(' ').count() > 6)
        && is_not(if only_newborns { Population::Newborn } else { Population::Child })
}

/// "Không dùng chung với X, nhất là khi có bệnh tim" bans the pair and not the disease.
fn is_about_a_pair(statement: &Statement) -> bool {
    let first = |wanted: Cue| statement.line.cues.iter().find(|(_, cue)| *cue == wanted).map(|(at, _)| *at);
    first(Cue::Together).zip(first(Cue::Milder)).is_some_and(|(together, above_all)| together < above_all.min(10))
}
