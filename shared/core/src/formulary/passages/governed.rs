//! Gives each sentence of a section its labels and its whole scope.

use std::ops::Range;

use rust_decimal::Decimal;

use super::label::Kind;
use super::outline::{Open, Outline};
use super::pieces::Piece;
use super::statement::Statement;
use super::words::Words;
use crate::formulary::scope::{INJECTIONS, Scope};
use crate::formulary::source::SourceBlock;
use crate::vocabulary::{Population, Route, Section};

/// How many sentences apart two bands of one list can be.
pub const LIST_REACH: usize = 12;

#[derive(Debug, Clone)]
pub struct Governed {
    pub block: usize,
    pub range: Range<usize>,
    pub labels: Vec<String>,
    /// The labels in its own text.
    pub own_labels: Vec<String>,
    pub scope: Scope,
    /// It is a passage by itself, so that it can be shown without the rule before it.
    pub stands_alone: bool,
}

/// What earlier sentences of the paragraph said for themselves, and the next may leave unsaid.
#[derive(Default)]
struct Carried {
    who: Scope,
    /// The sentence that named the patient gave an amount too.
    is_rule: bool,
    addressed: bool,
    way: Scope,
    /// The largest amount so far for an ordinary adult, until a maximum is stated for one.
    ordinary: Option<Decimal>,
}

pub fn govern(pieces: &[Piece], blocks: &[SourceBlock]) -> Vec<Governed> {
    let mut outline = Outline::new(pieces);
    let mut all: Vec<Governed> = Vec::new();
    let mut carried = Carried::default();
    let mut row = None;
    let mut unused: Vec<usize> = Vec::new();
    for (at, piece) in pieces.iter().enumerate() {
        let block = &blocks[piece.block];
        if piece.opens_paragraph {
            row.take().into_iter().for_each(|first| outline.close_from(first));
            row = piece.in_row.then_some(at);
        }
        let open = outline.step(at, block.section == Section::Dosage);
        // A label that turns out to govern nothing is text like any other.
        for lone in unused.extract_if(.., |lone| open.iter().all(|open| open.piece != *lone)) {
            all.extend(as_text(&pieces[lone]));
        }
        carried.reset_by(piece);
        let Some(statement) = &piece.statement else {
            unused.push(at);
            continue;
        };
        unused.clear();
        let is_list_end = !piece.continues && at > 0 && pieces[at - 1].continues;
        let own = carried.complete(statement, is_list_end, all.last().map(|last| &last.scope));
        let mut scope = whole_scope(&own, statement, open);
        let is_for_every_band = is_the_lists_limit(pieces, at);
        if is_for_every_band {
            let is_a_list = open.iter().any(|open| open.repeats && open.label.scope.age.is_some());
            (scope.weight, scope.age) = (None, scope.age.filter(|_| !is_a_list));
        }
        let is_left = |open: &Open| {
            let band = &open.label.scope;
            is_for_every_band && (band.weight.is_some() || (band.age.is_some() && scope.age.is_none()))
        };
        if !scope.is_special() && !scope.names_children() {
            carried.ordinary = carried.ordinary.max(statement.largest).filter(|_| !statement.has_maximum);
        }
        let shown = |is_own: bool| {
            let labels =
                open.iter().filter(|open| (open.piece == at) == is_own && is_true_of(open, &scope) && !is_left(open));
            let mut texts: Vec<String> =
                labels.map(|open| open.label.text.clone()).filter(|text| !text.is_empty()).collect();
            texts.dedup();
            texts
        };
        let (mut labels, own_labels) = (shown(false), shown(true));
        labels.extend(lead_of_the_list(&pieces[..=at], block));
        let (block, range) = (piece.block, piece.range.clone());
        all.push(Governed { block, range, labels, own_labels, scope, stands_alone: is_for_every_band });
    }
    all.extend(unused.into_iter().filter_map(|lone| as_text(&pieces[lone])));
    all
}

/// The words that open the last piece's sentence, when they were too long for a label and lead to its list.
fn lead_of_the_list(pieces: &[Piece], block: &SourceBlock) -> Option<String> {
    pieces.last().filter(|piece| piece.continues && block.section == Section::Dosage)?;
    let first =
        pieces.iter().rev().take(LIST_REACH).find(|piece| !piece.continues).filter(|it| it.labels.is_empty())?;
    let (lead, _) = block.text[first.range.clone()].split_once(": ")?;
    (Words::of(lead).amounts().next().is_none()).then(|| lead.to_owned())
}

/// A maximum for a disease holds for every band of a list, unless each band has its own.
fn is_the_lists_limit(pieces: &[Piece], at: usize) -> bool {
    let is_one = |piece: &Piece| piece.statement.as_ref().is_some_and(|statement| statement.caps_a_disease);
    let near = &pieces[at.saturating_sub(LIST_REACH)..pieces.len().min(at + LIST_REACH)];
    is_one(&pieces[at]) && pieces[at].labels.is_empty() && near.iter().filter(|piece| is_one(piece)).count() == 1
}

fn as_text(piece: &Piece) -> Option<Governed> {
    let scope = piece.labels.iter().fold(Scope::default(), |outer, label| label.scope.under(&outer)).settled();
    let says_something = piece.labels.iter().any(|label| !label.text.is_empty());
    says_something.then(|| Governed {
        block: piece.block,
        range: piece.range.clone(),
        labels: Vec::new(),
        own_labels: Vec::new(),
        scope,
        stands_alone: false,
    })
}

/// A sentence may name another patient or route than its label does, and then the label is not shown over it.
fn is_true_of(open: &Open, scope: &Scope) -> bool {
    let routes = &open.label.scope.routes;
    let is_other_weight =
        scope.weight.zip(open.label.scope.weight).is_some_and(|(own, named)| !own.overlaps(&named) && own != named);
    !scope.excludes(&open.label.scope)
        && !is_other_weight
        && (routes.is_empty() || routes.iter().any(|route| scope.routes.contains(route)))
}

fn whole_scope(own: &Scope, statement: &Statement, open: &[Open]) -> Scope {
    let labelled = open.iter().fold(Scope::default(), |outer, open| open.label.scope.under(&outer));
    let mut scope = own.under(&labelled);
    if statement.shared && !labelled.is_for_children_only() {
        (scope.age, scope.weight) = (None, None);
        scope.name(Population::Adult);
    }
    let is_aside = !statement.has_amount && !statement.addressed && own.states().next().is_some();
    if is_aside && labelled.is_special() {
        // "Vì thận có thể suy" under the label for the elderly is still for all of them.
        labelled.states().for_each(|state| scope.name(state));
        scope.either = scope.has(Population::Elderly);
    }
    let is_said =
        |route| scope.routes.contains(route) || (statement.late_routes == INJECTIONS && scope.routes == [Route::Other]);
    if !statement.late_routes.iter().any(is_said) {
        scope.routes.extend(&statement.late_routes);
    }
    scope.as_adult &= !scope.has(Population::Adult);
    scope.settled()
}

impl Carried {
    fn reset_by(&mut self, piece: &Piece) {
        let has = |kinds: &[Kind]| piece.labels.iter().any(|label| kinds.contains(&label.kind));
        if piece.opens_paragraph || has(&[Kind::Part, Kind::Group, Kind::Topic, Kind::Special]) {
            *self = Self::default();
        } else if has(&[Kind::Route]) {
            self.way.routes.clear();
        } else if has(&[Kind::Who]) {
            self.who = Scope { populations: self.who.states().collect(), ..Scope::default() };
        }
    }

    /// The sentence's own scope, with what it takes over from the sentences before it.
    fn complete(&mut self, statement: &Statement, is_list_end: bool, before: Option<&Scope>) -> Scope {
        let mut own = statement.scope.clone();
        if statement.bigger && !own.has_body_band() {
            own.weight = before.and_then(|before| before.weight?.above());
            own.age = before.and_then(|before| before.age?.above()).filter(|_| own.weight.is_none());
        }
        if is_list_end {
            self.who = Scope { populations: self.who.populations.clone(), ..Scope::default() };
        }
        // A child's or a frail patient's line may be an aside, after which the adult's larger doses go on.
        let is_lowered = self.who.is_special() || self.who.is_for_children_only();
        if is_lowered && !statement.per_body && self.ordinary.is_some_and(|ordinary| statement.largest > Some(ordinary))
        {
            self.who = Scope::default();
        }
        let is_rule = statement.has_amount || own.clearance.is_some();
        let goes_on = self.is_rule || (is_rule && (self.addressed || statement.per_body));
        if own.names_someone() {
            if goes_on && own.populations.is_empty() && !own.excludes(&Scope { age: None, ..self.who.clone() }) {
                own.populations.clone_from(&self.who.populations);
            }
            let Scope { populations, either, age, age_slack, weight, clearance, gestation, dialysis, .. } = own.clone();
            let who = Scope {
                populations,
                either,
                age,
                age_slack,
                weight,
                clearance,
                gestation,
                dialysis,
                ..Scope::default()
            };
            let is_passing = own.ban || statement.shared || (statement.only_maximum && !statement.addressed);
            self.who = if is_passing { Scope::default() } else { who };
            (self.is_rule, self.addressed) = (statement.has_amount, statement.addressed);
        } else if goes_on {
            own = own.under(&self.who);
        }
        if !own.indications.is_empty() {
            self.way = Scope { indications: own.indications.clone(), ..Scope::default() };
        }
        if !own.routes.is_empty() {
            self.way.routes.clone_from(&own.routes);
        } else if is_rule && (statement.late_routes.is_empty() || statement.late_routes == INJECTIONS) {
            own.routes.clone_from(&self.way.routes);
        }
        own.indications.clone_from(&self.way.indications);
        own
    }
}
