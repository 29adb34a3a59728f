//! Keeps the labels in force while a dosing section is read.
//!
//! The book has no fixed order of labels: patients may stand under diseases or diseases under patients. So a new
//! label replaces the last of its own kind, and where there is none, what came before and what comes next decide.

use super::label::{Kind, Label};
use super::pieces::Piece;
use crate::vocabulary::Population;

/// Deeper nesting than this is a list that was misread.
const MOST_LABELS: usize = 8;
/// How many pieces are looked at to tell what a label leads to.
const LOOKAHEAD: usize = 40;

#[derive(Debug, Clone)]
pub struct Open {
    pub label: Label,
    /// The piece that it opens.
    pub piece: usize,
    /// Nothing has been said under it yet.
    fresh: bool,
    /// An amount stands right under it, and not just under its sub-labels.
    spent: bool,
    has_amounts: bool,
    has_ban: bool,
    /// It took the place of one of its kind.
    repeats: bool,
    /// It speaks for the whole section, so the labels above it rest until it ends.
    masks: bool,
}

pub struct Outline<'p> {
    pieces: &'p [Piece],
    open: Vec<Open>,
    /// The kinds that have stood one under the other, outer first.
    nested: Vec<(Kind, Kind)>,
    at: usize,
}

impl<'p> Outline<'p> {
    pub fn new(pieces: &'p [Piece]) -> Self {
        Self { pieces, open: Vec::new(), nested: Vec::new(), at: 0 }
    }

    /// Moves on to a piece, and returns the labels that govern it, outermost first.
    pub fn step(&mut self, at: usize, is_dosing: bool) -> Vec<Open> {
        self.at = at;
        let piece = &self.pieces[at];
        if is_dosing {
            self.close_ended(piece);
            piece.labels.iter().for_each(|label| self.add(label));
        } else {
            self.add_subjects(piece);
        }
        let mask = self.open.iter().rposition(|open| open.masks).unwrap_or(0);
        let in_force =
            self.open.iter().enumerate().filter(|(place, open)| *place >= mask || open.label.kind == Kind::Part);
        let in_force = in_force.map(|(_, open)| open.clone()).collect();
        if let Some(statement) = &piece.statement {
            for open in &mut self.open {
                open.fresh = false;
                open.has_amounts |= statement.has_amount;
            }
            if let Some(top) = self.open.last_mut() {
                top.spent |= statement.has_amount;
                top.has_ban |= statement.scope.ban;
            }
        }
        in_force
    }

    /// Drops the labels that a table's row or a sentence brought, once it is over.
    pub fn close_from(&mut self, piece: usize) {
        self.open.retain(|open| open.piece < piece);
    }

    fn push(&mut self, label: &Label, repeats: bool, masks: bool) {
        self.open.truncate(MOST_LABELS - 1);
        for open in &self.open {
            if !self.nested.contains(&(open.label.kind, label.kind)) {
                self.nested.push((open.label.kind, label.kind));
            }
        }
        let (label, piece) = (label.clone(), self.at);
        self.open.push(Open {
            label,
            piece,
            fresh: true,
            spent: false,
            has_amounts: false,
            has_ban: false,
            repeats,
            masks,
        });
    }

    /// Outside the dosing section a label in a line lasts for its paragraph, and one on its own until the next such.
    fn add_subjects(&mut self, piece: &Piece) {
        if piece.opens_paragraph {
            self.pop_while(|_, top| !top.label.alone && top.label.kind != Kind::Part);
        }
        for label in &piece.labels {
            if label.kind == Kind::Part {
                let keeps = |open: &&Open| open.label.kind == Kind::Route || open.label.kind == Kind::Who;
                self.open.truncate(self.open.iter().take_while(keeps).filter(|open| open.label.alone).count());
            } else if label.kind == Kind::Who && !label.opens_paragraph {
                self.pop_while(|_, top| top.label.kind == Kind::Who);
            } else {
                self.pop_while(|_, top| !top.label.alone && top.label.kind != Kind::Part);
                let ends = |top: &Open| top.label.kind != Kind::Part && !top.fresh && top.label.rank() <= label.rank();
                let sibling =
                    self.open.iter().rposition(|open| ends(open) && open.label.emphasised == label.emphasised);
                let sibling = sibling.or_else(|| self.open.iter().position(ends)).filter(|_| label.rank() > 0);
                self.open.truncate(sibling.unwrap_or(self.open.len()));
            }
            self.push(label, false, false);
        }
    }

    fn pop_while(&mut self, ends: impl Fn(&Self, &Open) -> bool) {
        while self.open.last().is_some_and(|top| !top.fresh && ends(self, top)) {
            self.open.pop();
        }
    }

    fn in_this_paragraph(&self, open: &Open) -> bool {
        self.pieces[open.piece].block == self.pieces[self.at].block
    }

    /// Ends the labels in a line that an unlabelled piece no longer stands under.
    fn close_ended(&mut self, piece: &Piece) {
        let Some(statement) = piece.statement.as_ref().filter(|_| piece.labels.is_empty()) else { return };
        let own = &statement.scope;
        if piece.opens_paragraph {
            self.pop_while(|outline, top| {
                let kind = top.label.kind;
                let names_use = kind == Kind::Topic && !own.indications.is_empty();
                let goes_on = match kind {
                    Kind::Part => outline.comes_again(Kind::Part),
                    Kind::Who if top.label.scope.is_for_children_only() => {
                        !(top.repeats && top.label.scope.has_body_band())
                            && (outline.next_is_childs() || (statement.only_maximum && top.spent))
                    }
                    Kind::Who => !top.label.scope.has_body_band() || !top.repeats,
                    Kind::Topic | Kind::Route => !top.spent || outline.comes_again(kind),
                    Kind::Special => !statement.has_amount && own.is_special() || !top.spent && statement.has_amount,
                    Kind::Group => true,
                    Kind::Clearance | Kind::Step | Kind::Aside => false,
                };
                (!top.label.alone && !goes_on) || (names_use && top.spent)
            });
        }
        let follows_list = !piece.continues && self.pieces[..self.at].last().is_some_and(|before| before.continues);
        self.pop_while(|_, top| {
            let label = &top.label;
            let is_patient = matches!(label.kind, Kind::Who | Kind::Clearance) && !label.alone;
            let rebands = own.age.is_some() && label.scope.age.is_some()
                || own.weight.is_some() && label.scope.weight.is_some()
                || own.clearance.is_some() && label.scope.clearance.is_some();
            // After "A: x; B: y." a sentence with no amount of its own is for the whole list.
            let is_for_all = follows_list
                && top.repeats
                && (!statement.has_amount || statement.per_body)
                && label.scope.has_body_band();
            is_patient && (rebands || is_for_all || (statement.addressed && own.excludes(&label.scope)))
        });
    }

    fn ahead(&self) -> impl Iterator<Item = &'p Piece> {
        self.pieces[self.at..].iter().take(LOOKAHEAD)
    }

    fn comes_again(&self, kind: Kind) -> bool {
        self.ahead().flat_map(|piece| &piece.labels).any(|label| label.kind == kind)
    }

    /// The next amount is per kg or names a child.
    fn next_is_childs(&self) -> bool {
        for piece in self.ahead() {
            let named = piece.labels.iter().map(|label| &label.scope).chain(piece.statement.iter().map(|s| &s.scope));
            if let Some(ages) = named.into_iter().find(|scope| scope.ages().is_some() || scope.weight.is_some()) {
                return ages.is_for_children_only() || ages.ages().is_none();
            }
            if let Some(statement) = piece.statement.as_ref().filter(|statement| statement.has_amount) {
                return statement.per_body;
            }
        }
        false
    }

    fn add(&mut self, label: &Label) {
        let has_amount = self.pieces[self.at].statement.as_ref().is_some_and(|statement| statement.has_amount);
        let under_fresh = self.open.last().is_some_and(|top| top.fresh && top.label.kind != Kind::Part);
        let is_nested = self.open.iter().any(|open| open.label.kind != Kind::Part);
        let mut label = label.clone();
        // "Liều dùng: 5 mg" inside a rule is no new part of the section.
        if matches!(label.kind, Kind::Part | Kind::Group)
            && (under_fresh || (is_nested && !label.alone && label.rank() == 0))
        {
            label.kind = Kind::Step;
            label.scope.giving &= !has_amount;
        }
        if !self.comes_again_after(Kind::Part)
            && matches!(label.kind, Kind::Group | Kind::Who | Kind::Topic | Kind::Special)
        {
            let is_rule = label.kind == Kind::Group && !label.scope.giving || has_amount || label.alone;
            self.open.retain(|open| !(is_rule && open.label.kind == Kind::Part && open.label.scope.giving));
        }
        let depth = self.open.len();
        let sibling = self.sibling(&label, under_fresh);
        let stem = sibling.and_then(|place| self.stem_for(place, &label));
        match sibling {
            Some(place) => self.open.truncate(place),
            None if under_fresh => {}
            None => self.pop_while(|outline, top| outline.ends(top, &label)),
        }
        if under_fresh && label.kind == Kind::Topic && depth == self.open.len() {
            self.drop_outworn_topic();
        }
        self.open.retain(|open| {
            open.fresh
                || open.label.kind != Kind::Who
                || !label.scope.excludes(&open.label.scope)
                || label.kind == Kind::Special
        });
        if let Some(stem) = stem {
            self.push(&stem, false, false);
        }
        let masks = label.kind == Kind::Special && !under_fresh && self.is_section_wide(&label);
        self.push(&label, sibling.is_some(), masks);
    }

    fn comes_again_after(&self, kind: Kind) -> bool {
        self.pieces[self.at..]
            .iter()
            .flat_map(|piece| &piece.labels)
            .take(4 * LOOKAHEAD)
            .any(|label| label.kind == kind && !label.scope.giving)
    }

    /// In "Trẻ em: Suy tim", the disease of the adults' last rule is over.
    fn drop_outworn_topic(&mut self) {
        if let [.., topic, who] = self.open.as_slice()
            && who.label.kind == Kind::Who
            && !who.repeats
            && topic.label.kind == Kind::Topic
            && topic.has_amounts
        {
            self.open.remove(self.open.len() - 2);
        }
    }

    /// The place of the open label that `label` takes over from.
    fn sibling(&self, label: &Label, under_fresh: bool) -> Option<usize> {
        let places = || self.open.iter().enumerate().filter(|(_, open)| !open.fresh || open.label.kind == Kind::Part);
        let of_kind = |kind| places().filter(move |(_, open)| open.label.kind == kind);
        let found = match label.kind {
            Kind::Part => return Some(0),
            _ if under_fresh => None,
            Kind::Group => places().find(|(_, open)| open.label.kind != Kind::Part),
            Kind::Who => places().find(|(_, open)| is_other_patient(&open.label, label)),
            Kind::Special => of_kind(Kind::Special).next().filter(|(_, open)| !is_finer_state(&open.label, label)),
            Kind::Route => of_kind(Kind::Route).rfind(|(_, open)| !is_wider_route(&open.label, label)),
            Kind::Topic => self.sibling_topic(label, of_kind(Kind::Topic).collect()),
            kind => {
                let inner = self.open.iter().rposition(|open| {
                    matches!(open.label.kind, Kind::Topic | Kind::Special | Kind::Who)
                        && open.label.rank() > label.rank()
                });
                of_kind(kind).rfind(|(place, _)| inner.is_none_or(|inner| *place > inner))
            }
        };
        found.map(|(place, _)| place)
    }

    fn sibling_topic<'o>(&self, label: &Label, topics: Vec<(usize, &'o Open)>) -> Option<(usize, &'o Open)> {
        let alike = || topics.iter().copied().filter(|(_, open)| open.label.emphasised == label.emphasised);
        let is_major = |label: &Label| ["Bệnh", "Dự", "Điều", "Phòng"].contains(&label.first_word());
        let outer = alike().next().filter(|(_, open)| {
            let inner_differs = alike().next_back().is_some_and(|(_, inner)| !is_major(&inner.label));
            label.alone && open.label.alone && inner_differs && is_major(label)
        });
        let same_shape = alike().rfind(|(_, open)| open.label.alone == label.alone);
        let last = topics.last().copied().filter(|(_, open)| {
            let leads_patients = self.pieces[self.at].labels.iter().any(|next| next.kind == Kind::Who);
            label.emphasised || label.opens_paragraph || label.alone || open.spent || leads_patients
        });
        let first = topics.first().copied().filter(|_| label.emphasised);
        outer.or(same_shape.filter(|_| !label.emphasised)).or(alike().next_back()).or(first).or(last)
    }

    /// "7 - 30 ngày" after "Sơ sinh (0 - 7 ngày)" is still for newborns.
    fn stem_for(&self, place: usize, label: &Label) -> Option<Label> {
        let old = &self.open.get(place)?.label;
        let is_bare =
            label.kind == Kind::Who && label.scope.populations.is_empty() && !label.scope.excludes(&groups_of(old));
        let is_named_above =
            self.open[..place].iter().any(|open| open.label.scope.age_groups().eq(old.scope.age_groups()));
        (is_bare && old.kind == Kind::Who && !old.scope.populations.is_empty() && !is_named_above).then(|| Label {
            text: old.stem.clone(),
            scope: groups_of(old),
            ..old.clone()
        })
    }

    /// Whether `top` is over when `label` comes, which has no sibling to take over from.
    fn ends(&self, top: &Open, label: &Label) -> bool {
        let here = self.in_this_paragraph(top);
        let outranks = label.rank() > top.label.rank() && !top.label.alone;
        let was_nested = self.nested.contains(&(top.label.kind, label.kind));
        let is_detail = matches!(label.kind, Kind::Step | Kind::Aside | Kind::Clearance);
        let leads_to_clearance =
            || self.ahead().flat_map(|piece| &piece.labels).take(3).any(|next| next.scope.clearance.is_some());
        match top.label.kind {
            Kind::Part => false,
            Kind::Group => top.label.scope.giving && label.kind == Kind::Topic,
            Kind::Step | Kind::Aside => {
                !top.label.alone
                    && (top.spent && label.kind != Kind::Who || !here || outranks || label.kind == Kind::Topic)
                    || label.kind == Kind::Topic && label.rank() >= top.label.rank() && !was_nested
            }
            Kind::Clearance => !top.label.alone && (!here || !is_detail),
            Kind::Special => {
                let stays = here && !label.emphasised && !label.alone
                    || leads_to_clearance()
                    || is_finer_state(&top.label, label);
                let is_plain_detail =
                    (is_detail || label.kind == Kind::Route) && top.label.alone && label.rank() < top.label.rank();
                !stays && !is_plain_detail
            }
            Kind::Who if label.kind == Kind::Who => false,
            Kind::Who if top.label.scope.is_for_children_only() => {
                let is_listed_band =
                    top.label.scope.has_body_band() && top.spent && (!here || label.alone || label.emphasised);
                let is_over = top.has_amounts || top.has_ban || !top.label.alone;
                let is_minor = label.rank() == 0
                    && (top.label.alone && !top.has_ban
                        || is_detail
                            && (here || self.pieces[self.at].statement.as_ref().is_some_and(|s| s.has_amount)));
                (is_listed_band && !is_detail) || (is_over && !is_minor && !self.next_is_childs())
            }
            Kind::Who => {
                top.label.scope.has_body_band()
                    && top.spent
                    && !top.label.alone
                    && !is_detail
                    && (!here || label.rank() > 0)
            }
            Kind::Topic | Kind::Route if label.kind == Kind::Aside => !top.label.alone && !here,
            Kind::Topic | Kind::Route => {
                let is_last_of_list = top.repeats
                    && !was_nested
                    && top.has_amounts
                    && !is_detail
                    && (label.opens_paragraph || label.alone)
                    && label.rank() >= top.label.rank();
                (outranks && (top.spent || label.emphasised))
                    || is_last_of_list
                    || (top.spent && !here && label.emphasised && !was_nested)
            }
        }
    }

    /// A label for kidneys or old age closes the section's rules, unless each disease has one of its own.
    fn is_section_wide(&self, label: &Label) -> bool {
        let is_same = |other: &Label| {
            other.kind == Kind::Special
                && other.scope.populations == label.scope.populations
                && other.scope.dialysis == label.scope.dialysis
        };
        let around = &self.pieces[self.at.saturating_sub(LOOKAHEAD)..self.pieces.len().min(self.at + LOOKAHEAD)];
        let labels: Vec<&Label> = around.iter().flat_map(|piece| &piece.labels).collect();
        let span = labels.iter().position(|other| is_same(other)).zip(labels.iter().rposition(|other| is_same(other)));
        let is_repeated = span.is_some_and(|(first, last)| {
            labels[first..last].iter().any(|other| {
                matches!(other.kind, Kind::Topic | Kind::Route | Kind::Who) && other.rank() >= label.rank()
            })
        });
        let child = self.open.iter().find(|open| open.label.scope.is_for_children_only());
        let is_childs = child.is_some_and(|child| {
            child.label.rank() > label.rank() && !label.scope.has(Population::Elderly) && self.next_is_childs()
        });
        (label.opens_paragraph || label.rank() > 0) && !is_repeated && !is_childs
    }
}

fn groups_of(label: &Label) -> crate::formulary::Scope {
    crate::formulary::Scope { populations: label.scope.populations.clone(), ..Default::default() }
}

/// `new` is not a part of those whom `old` is for.
fn is_other_patient(old: &Label, new: &Label) -> bool {
    let (outer, inner) = (&old.scope, &new.scope);
    if old.kind != Kind::Who {
        return inner.excludes(outer) && old.kind != Kind::Special;
    }
    let is_same = outer.populations == inner.populations && !inner.has_body_band() && (new.alone || !old.alone);
    let rebands = outer.age.is_some() && inner.age.is_some()
        || outer.weight.is_some() && inner.weight.is_some()
        || outer.gestation.is_some() && inner.gestation.is_some();
    let is_within =
        old.alone && !new.alone && outer.age.zip(inner.age).is_some_and(|(outer, inner)| outer.contains(&inner));
    let renames = outer.has_body_band() && !inner.populations.is_empty() && !old.alone;
    let is_wider = inner.ages().zip(outer.ages()).is_some_and(|(inner_ages, outer_ages)| {
        !outer_ages.contains(&inner_ages) && inner.age.is_none() && !inner.populations.is_empty()
    });
    let adds_adults = inner.has(Population::Adult) != outer.has(Population::Adult) && inner.has(Population::Adult);
    inner.excludes(outer) || is_same || (rebands && !is_within) || renames || is_wider || adds_adults
}

/// Dialysis, or a grade in a plain line, under the heading for kidneys.
fn is_finer_state(old: &Label, new: &Label) -> bool {
    old.alone && new.kind == Kind::Special && new.rank() < old.rank() && old.scope.is_renal() && new.scope.is_renal()
}

fn is_wider_route(old: &Label, new: &Label) -> bool {
    let (outer, inner) = (&old.scope.routes, &new.scope.routes);
    old.alone && outer.len() > inner.len() && inner.iter().all(|route| outer.contains(route))
}
