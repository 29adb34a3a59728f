//! What a sentence says for itself of whom, what route and what use it is for.

use std::ops::Range;

use rust_decimal::Decimal;

use super::label::{Kind, Label};
use super::words::{Cue, Words};
use crate::formulary::Scope;
use crate::formulary::scope::mention::{Mention, What};
use crate::formulary::search::terms::{TermKind, term_at};
use crate::formulary::source::SourceBlock;
use crate::quantity::{Bound, Role};
use crate::vocabulary::{Population, Route, Section};

/// The most words in a phrase that names a use.
const USE_WORDS: usize = 16;
pub const EFFECT: &str = "tác dụng";

#[derive(Debug, Clone, Default)]
pub struct Statement {
    pub scope: Scope,
    /// Routes named after the amount, which count only where no label names one.
    pub late_routes: Vec<Route>,
    /// It opens by naming its patient.
    pub addressed: bool,
    /// It is for children past the band before it.
    pub bigger: bool,
    /// An amount for whoever the labels name comes before the one for the patient that it names.
    pub shared: bool,
    pub has_amount: bool,
    /// Its first amount is per kg or per m².
    pub per_body: bool,
    pub only_maximum: bool,
    pub has_maximum: bool,
    /// It is a maximum for patients who have some other disease.
    pub caps_a_disease: bool,
    /// An indication's whole paragraph, in lower case.
    pub indication: Option<String>,
    /// It is an interaction that speaks of a drug's effect.
    pub on_effect: bool,
    /// It is an interaction, and announces no list of its own.
    pub may_be_item: bool,
    /// Its largest fixed amount, in its unit's base.
    pub largest: Option<Decimal>,
}

impl Statement {
    pub fn read(block: &SourceBlock, range: Range<usize>) -> Self {
        if !matches!(block.section, Section::Dosage | Section::Overdose) {
            if block.section != Section::Interactions {
                let is_first = block.section == Section::Indications && !block.text[..range.start].contains('.');
                return Self { indication: is_first.then(|| block.text.to_lowercase()), ..Self::default() };
            }
            let text = &block.text[range];
            let words = Words::of(text);
            let may_be_item = !words.has_cue(words.all(), Cue::Announcing);
            return Self { on_effect: text.to_lowercase().contains(EFFECT), may_be_item, ..Self::default() };
        }
        let mut words = Words::of(&block.text[range.clone()]);
        point_to_adults(&mut words);
        let words = words;
        let amounts: Vec<_> = words.amounts().collect();
        let first = amounts.first().map(|amount| amount.at.start);
        let is_dosing = block.section == Section::Dosage;
        let is_local_dose = is_dosing && is_applied_on_schedule(&words);
        let someone: Vec<&Mention> = words.mentions.iter().filter(|mention| mention.what.is_someone()).collect();
        let bound: Vec<&Mention> = someone.iter().copied().filter(|mention| binds(&words, mention, first)).collect();
        let routes = |late: bool| {
            let named = words.mentions.iter().filter(|mention| matches!(mention.what, What::Routes(_)));
            let kept = named.filter(|mention| match first {
                Some(first) => {
                    (mention.at.start > first) == late
                        && !is_switched(
                            &words,
                            mention,
                            if late { first } else { clause_start(&words, mention.at.start) },
                        )
                }
                None => !late && opens_with_route(&words) && !is_switched(&words, mention, 0),
            });
            Scope::of(kept).routes
        };
        let mut scope = if is_dosing || first.is_some() { Scope::of(bound.iter().copied()) } else { Scope::default() };
        let is_childs =
            |mention: &&Mention| matches!(mention.what, What::Group(Population::Child | Population::Newborn));
        let shared = bound.iter().copied().find(is_childs).is_some_and(|child| {
            let is_first = bound.first().is_some_and(|mention| mention.at == child.at);
            let earlier =
                amounts.iter().filter(|amount| amount.at.start < child.at.start && amount.basis.body.is_none());
            let own = amounts.iter().any(|amount| amount.basis.body.is_some());
            let in_bracket = child.at.start > 0 && words.tokens[child.at.start - 1].is("(");
            let leads =
                amounts.first().is_some_and(|amount| amount.basis.body.is_none() && amount.bound != Bound::Maximum);
            is_first
                && leads
                && earlier.count() > 0
                && (own || (in_bracket && amounts.iter().any(|a| a.at.start > child.at.start)))
        });
        if scope.either && first.is_none() {
            // A list of those who need care, any one of which is enough.
            (scope.age, scope.weight) = (None, None);
        }
        if is_dosing {
            scope.routes = routes(false);
            scope.amount = first.is_some() || is_local_dose;
            scope.as_adult = words.mentions.iter().any(|mention| mention.what == What::AsAdult);
            scope.ban = words.has_cue(words.all(), Cue::Ban);
            scope.giving = words.cue_at(0, Cue::Preparing).is_some();
            scope.indications = uses(block, &range, &words, first);
        }
        let only_maximum = first.is_some() && amounts.iter().all(|amount| amount.bound == Bound::Maximum);
        Self {
            caps_a_disease: only_maximum
                && !scope.has_body_band()
                && scope.indications.is_empty()
                && (scope.states().next().is_some() || names_another_disease(&words)),
            indication: None,
            scope,
            late_routes: if is_dosing { routes(true) } else { Vec::new() },
            addressed: bound.first().is_some_and(|mention| words.opens(mention)),
            bigger: bound.iter().any(|mention| mention.what == What::Bigger),
            shared,
            on_effect: false,
            may_be_item: false,
            has_amount: first.is_some() || is_local_dose,
            has_maximum: amounts.iter().any(|amount| amount.bound == Bound::Maximum),
            largest: amounts
                .iter()
                .filter(|amount| amount.basis.body.is_none())
                .filter_map(|amount| Some(amount.base_value()?.high))
                .max(),
            per_body: amounts.first().is_some_and(|amount| amount.basis.body.is_some()),
            only_maximum,
        }
    }
}

/// "Ở người nghiện rượu", but not "để trị viêm khớp".
fn names_another_disease(words: &Words) -> bool {
    let is_a_disease =
        |at: usize| term_at(&words.tokens, at).is_some_and(|term| term.meaning.kind == TermKind::Condition);
    words.all().filter_map(|at| words.cue_at(at, Cue::Patient)).any(is_a_disease)
}

/// "Dùng liều người lớn", with no amount, is said of someone else.
fn point_to_adults(words: &mut Words) {
    let has_amount = words.amounts().next().is_some();
    for mention in
        words.mentions.iter_mut().filter(|mention| !has_amount && mention.what == What::Group(Population::Adult))
    {
        let follows_dose =
            words.tokens[mention.at.start.saturating_sub(3)..mention.at.start].iter().any(|token| token.is("lieu"));
        if follows_dose && words.tokens.get(mention.at.end).is_none_or(|next| next.is_any(&[".", ";", ")"])) {
            mention.what = What::AsAdult;
        }
    }
}

/// A cream or drops have a dose without an amount: "Bôi một lớp mỏng, ngày 2 lần".
fn is_applied_on_schedule(words: &Words) -> bool {
    let is_local =
        |mention: &Mention| matches!(mention.what, What::Routes([Route::Topical | Route::Eye | Route::Nasal]));
    words.mentions.iter().any(is_local)
        && words.quantities.iter().any(|quantity| matches!(quantity.role, Role::Frequency | Role::Interval))
}

/// In "500 mg, giảm nếu suy thận" the 500 mg is not for failing kidneys.
fn binds(words: &Words, mention: &Mention, first_amount: Option<usize>) -> bool {
    if matches!(&words.tokens[..mention.at.start], [.., open, _, example] if open.is("(") && example.is("du")) {
        return false;
    }
    let Some(first) = first_amount.filter(|first| *first < mention.at.start) else { return true };
    let between = first..mention.at.start;
    let is_age_group = matches!(
        mention.what,
        What::Group(Population::Child | Population::Newborn | Population::Adult) | What::Infant | What::Teenager
    );
    let follows_group = words.mentions.iter().any(|other| {
        matches!(other.what, What::Group(_) | What::Infant | What::Teenager)
            && other.at.end <= mention.at.start
            && mention.at.start - other.at.end <= 4
    });
    let is_parted = words.tokens[between.clone()].iter().any(|token| token.is_any(&[",", ";", "("]));
    let has_own_amount = words.amounts().filter(|amount| amount.at.start > first).any(|amount| {
        let (from, to) = (amount.at.start.min(mention.at.start), amount.at.start.max(mention.at.start));
        !words.tokens[from..to].iter().any(|token| token.is_any(&[",", ";", ")"]))
    });
    let is_groups_band = follows_group && matches!(mention.what, What::Age(..) | What::Weight(_) | What::Gestation(_));
    let is_other_case = is_parted && (has_own_amount || words.has_cue(between, Cue::Turn));
    is_age_group || is_groups_band || !is_other_case
}

fn opens_with_route(words: &Words) -> bool {
    let is_condition =
        |at: &Range<usize>| words.tokens[0].is("neu") && words.tokens.get(at.end).is_some_and(|next| next.is(","));
    let first = words.mentions.first().filter(|first| matches!(first.what, What::Routes(_)));
    first.is_some_and(|first| first.at.start == 0 || (first.at.start == 1 && is_condition(&first.at)))
}

fn clause_start(words: &Words, at: usize) -> usize {
    words.tokens[..at].iter().rposition(|token| token.is_any(&[",", ";", ":"])).map_or(0, |sign| sign + 1)
}

/// The route is a later step's, another drug's, or one not to use.
fn is_switched(words: &Words, route: &Mention, from: usize) -> bool {
    let negates_amount = |at: usize| {
        words.tokens[at].is("khong") && words.tokens.get(at + 1).is_some_and(|t| t.is_any(&["qua", "vuot"]))
    };
    (from..route.at.start).any(|at| words.cue_at(at, Cue::Switch).is_some() && !negates_amount(at))
}

/// The uses that it names in italics, or in an opening phrase such as "Để hạ sốt,".
fn uses(block: &SourceBlock, range: &Range<usize>, words: &Words, first_amount: Option<usize>) -> Vec<String> {
    let text = &block.text[range.clone()];
    let names_a_use = |phrase: &&str| {
        let label = Label::read(phrase, Section::Dosage);
        label.kind == Kind::Topic
            && !label.scope.is_special()
            && !phrase.is_ascii()
            && phrase.split(' ').count() <= USE_WORDS
    };
    let marked = block.emphasis.iter().filter(|marked| range.start <= marked.start && marked.end <= range.end);
    let marked = marked.filter_map(|marked| block.text.get(marked.clone())).map(str::trim).filter(names_a_use);
    let mut uses: Vec<String> = marked.map(str::to_owned).collect();
    let comma = words
        .tokens
        .iter()
        .position(|token| token.is(","))
        .filter(|comma| first_amount.is_some_and(|first| *comma < first));
    if uses.is_empty()
        && words.cue_at(0, Cue::Purpose).is_some()
        && words.mentions.first().is_none_or(|first| !words.opens(first))
    {
        uses.extend(comma.map(|comma| &text[..words.tokens[comma].start]).filter(names_a_use).map(str::to_owned));
    }
    uses
}
