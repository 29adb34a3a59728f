//! Keeps the labels in force while a section is read.
//!
//! The book has no fixed order of labels: patients may stand under diseases, or diseases under patients. So in the
//! dosing section a new label takes over from a `sibling` of its own kind. Where it has none, `ending` decides what
//! it closes, by how the labels are printed and by the amounts that come next.

mod ending;
mod sibling;
mod subjects;

use super::label::{Kind, Label};
use super::pieces::Piece;
use crate::formulary::Scope;

/// Deeper nesting than this is a list that was misread.
const MOST_LABELS: usize = 8;
/// How many pieces are looked at to tell what a label leads to.
const LOOKAHEAD: usize = 60;
/// A label for patients with more words than this is a sentence about them.
const NAME_WORDS: usize = 5;

#[derive(Debug, Clone)]
pub struct Open {
    pub label: Label,
    /// The piece that it opens.
    pub piece: usize,
    /// Nothing has been said under it yet.
    fresh: bool,
    /// Text stands right under it, and not just under its sub-labels.
    has_text: bool,
    /// So does an amount.
    spent: bool,
    /// An amount stands anywhere under it.
    has_amounts: bool,
    has_ban: bool,
    has_sublabels: bool,
    /// A sub-label came before any text of its own.
    lists_items: bool,
    /// That sub-label was in plain print.
    lists_plain_items: bool,
    /// It took over from one of its kind.
    pub repeats: bool,
    /// Every paragraph under it has said its words again.
    is_echoed: bool,
}

pub struct Outline<'p> {
    pieces: &'p [Piece],
    at: usize,
    open: Vec<Open>,
    /// The kinds that have stood one under the other, outer first.
    nested: Vec<(Kind, Kind)>,
    /// The children's label that a label for the whole section broke into. Their rules may go on after it.
    interrupted: Option<Open>,
}

impl<'p> Outline<'p> {
    pub fn new(pieces: &'p [Piece]) -> Self {
        Self { pieces, at: 0, open: Vec::new(), nested: Vec::new(), interrupted: None }
    }

    /// Moves on to a piece, and returns the labels that govern it, outermost first.
    pub fn step(&mut self, at: usize, is_dosing: bool) -> &[Open] {
        self.at = at;
        let piece = self.piece();
        if is_dosing {
            self.end_list_of_routes();
        }
        if !is_dosing {
            self.add_subjects();
        } else if let Some(statement) = piece.statement.as_ref().filter(|_| piece.labels.is_empty()) {
            self.close_before(statement);
        } else {
            piece.labels.iter().for_each(|label| self.add(label));
        }
        if let Some(statement) = &piece.statement {
            for open in &mut self.open {
                open.fresh = false;
                open.has_amounts |= statement.has_amount;
            }
            if let Some(top) = self.open.last_mut() {
                top.has_text = true;
                top.spent |= statement.has_amount;
                top.has_ban |= statement.scope.ban;
            }
        }
        &self.open
    }

    /// Drops the labels that a table's row brought, once it is over.
    pub fn close_from(&mut self, piece: usize) {
        self.open.retain(|open| open.piece < piece);
    }

    fn piece(&self) -> &'p Piece {
        &self.pieces[self.at]
    }

    fn push(&mut self, label: Label, piece: usize, repeats: bool) {
        self.open.truncate(MOST_LABELS - 1);
        for open in &mut self.open {
            open.lists_plain_items |= !open.has_sublabels && !open.has_text && !label.emphasised;
            open.has_sublabels = true;
            open.lists_items |= !open.has_text;
            if !self.nested.contains(&(open.label.kind, label.kind)) {
                self.nested.push((open.label.kind, label.kind));
            }
        }
        self.open.push(Open {
            label,
            piece,
            fresh: true,
            has_text: false,
            spent: false,
            has_amounts: false,
            has_ban: false,
            has_sublabels: false,
            lists_items: false,
            lists_plain_items: false,
            repeats,
            is_echoed: true,
        });
    }

    fn pop_while(&mut self, ends: impl Fn(&Self, &Open) -> bool) {
        while self.open.last().is_some_and(|top| !top.fresh && ends(self, top)) {
            self.open.pop();
        }
    }

    fn add(&mut self, label: &Label) {
        self.end_before(label);
        let fresh = self.open.last().filter(|top| top.fresh && top.label.kind != Kind::Part).map(|top| &top.label);
        let label = self.in_context(label, fresh);
        if self.piece().in_row && label.opens_paragraph {
            // A table stands under the labels before it, whatever its rows name.
            self.pop_while(|_, top| top.spent && !top.label.alone);
            return self.push(label, self.at, false);
        }
        let under_fresh = fresh.is_some() && !matches!(label.kind, Kind::Part | Kind::Group);
        self.leave_giving(&label);
        let sibling = if under_fresh { None } else { self.sibling(&label) };
        let stem = sibling.and_then(|place| self.stem_for(place, &label));
        match sibling {
            None if !under_fresh && self.is_section_wide(&label) => self.close_all(),
            Some(place) if self.turns_to_local_product(place, &label) => self.leave_disease(place),
            Some(place) => {
                let outranks = label.emphasised && self.open.get(place).is_some_and(|old| !old.label.emphasised);
                self.open.truncate(place);
                let is_next_step = label.kind == Kind::Step && label.opens_paragraph;
                self.pop_while(|_, top| {
                    top.label.rank() == 0 && (outranks || (is_next_step && top.label.kind == Kind::Step))
                });
            }
            None if under_fresh && label.kind == Kind::Topic => self.drop_outworn_topic(),
            None => self.pop_while(|outline, top| outline.ends(top, &label)),
        }
        if label.kind != Kind::Special {
            self.open
                .retain(|open| open.fresh || open.label.kind != Kind::Who || !label.scope.excludes(&open.label.scope));
        }
        self.resume_children(&label);
        if let Some((stem, piece)) = stem {
            self.push(stem, piece, false);
        }
        self.push(label, self.at, sibling.is_some());
    }

    /// Some labels are only a detail of the rule that they stand in, whatever their words.
    fn in_context(&self, label: &Label, fresh: Option<&Label>) -> Label {
        let open = || self.open.iter().map(|open| &open.label);
        let is_detail = match label.kind {
            // "Trẻ em: Liều dùng: 5 mg" opens no new part of the section.
            Kind::Part | Kind::Group => match fresh {
                Some(above) => !label.alone || label.rank() <= above.rank(),
                None => label.rank() == 0 && open().any(|above| above.kind != Kind::Part),
            },
            Kind::Who => {
                let is_open =
                    open().any(|above| above.kind == Kind::Who && above.scope.populations == label.scope.populations);
                is_open && label.words > NAME_WORDS && label.rank() == 0 && !label.scope.has_body_band()
            }
            Kind::Topic if label.is_case => {
                open().any(|above| above.kind == Kind::Topic && above.rank() > label.rank())
            }
            Kind::Topic => label.is_sentence && label.rank() == 0 && !label.opens_paragraph,
            _ => false,
        };
        let mut label = label.clone();
        if is_detail {
            label.kind = Kind::Step;
            label.scope.giving &= !self.has_amount();
        }
        label
    }

    /// Where no "Liều lượng" follows, "Cách dùng" ends at the first rule.
    fn leave_giving(&mut self, label: &Label) {
        let is_rule = match label.kind {
            Kind::Group => !label.scope.giving,
            Kind::Who | Kind::Topic | Kind::Special => label.alone || self.has_amount(),
            _ => false,
        };
        let is_giving = |open: &Open| open.label.kind == Kind::Part && open.label.scope.giving;
        if is_rule
            && self.open.iter().any(is_giving)
            && !self.labels_ahead().any(|next| next.kind == Kind::Part && !next.scope.giving)
        {
            self.open.retain(|open| !is_giving(open));
        }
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

    /// A label for kidneys or old age speaks for the whole section, unless each disease has one of its own.
    fn is_section_wide(&self, label: &Label) -> bool {
        let is_loose_band = label.kind == Kind::Clearance && !self.open.iter().any(|open| open.label.scope.is_renal());
        if label.kind != Kind::Special && !is_loose_band {
            return false;
        }
        let is_same =
            |other: &&Label| other.kind == Kind::Special && other.scope.populations == label.scope.populations;
        let around = &self.pieces[self.at.saturating_sub(LOOKAHEAD)..self.pieces.len().min(self.at + LOOKAHEAD)];
        let labels: Vec<&Label> = around.iter().flat_map(|piece| &piece.labels).collect();
        let parts_them = |other: &&Label| {
            matches!(other.kind, Kind::Topic | Kind::Route | Kind::Who)
                && other.opens_paragraph
                && other.rank() >= label.rank()
        };
        let span = labels.iter().position(is_same).zip(labels.iter().rposition(is_same));
        let is_repeated = span.is_some_and(|(first, last)| labels[first..last].iter().any(parts_them));
        let is_state = label.kind == Kind::Special || !self.comes_again(Kind::Topic);
        is_state && (label.opens_paragraph || label.rank() > 0) && !is_repeated && !self.is_childs_adjustment()
    }

    /// An amount per kg under the children's label is theirs, even for failing kidneys.
    fn is_childs_adjustment(&self) -> bool {
        let own = self
            .ahead()
            .enumerate()
            .take_while(|(n, piece)| *n == 0 || piece.labels.iter().all(|l| l.kind == Kind::Clearance));
        let first = own.filter_map(|(_, piece)| piece.statement.as_ref()).find(|statement| statement.has_amount);
        let rank = self.piece().labels.first().map_or(0, Label::rank);
        let child = self.open.iter().any(|open| open.label.scope.is_for_children_only() && open.label.rank() > rank);
        child && first.is_some_and(|statement| statement.per_body)
    }

    fn close_all(&mut self) {
        let is_childs =
            |open: &&Open| open.label.kind == Kind::Who && open.label.alone && open.label.scope.is_for_children_only();
        self.interrupted = self.open.iter().find(is_childs).cloned();
        self.open.retain(|open| open.label.kind == Kind::Part);
    }

    fn resume_children(&mut self, label: &Label) {
        let is_over = self.open.iter().all(|open| open.label.kind == Kind::Part) && label.kind != Kind::Special;
        if let Some(children) = self.interrupted.take_if(|_| is_over)
            && matches!(label.kind, Kind::Topic | Kind::Route)
            && (label.rank() < children.label.rank() || self.next_is_childs())
            && self.has_amount()
        {
            self.open.push(children);
        }
    }

    /// "7 - 30 ngày" after "Sơ sinh (0 - 7 ngày)" is still for newborns.
    fn stem_for(&self, place: usize, label: &Label) -> Option<(Label, usize)> {
        let old = self.open.get(place).filter(|old| old.label.kind == Kind::Who)?;
        let groups = Scope { populations: old.label.scope.populations.clone(), ..Scope::default() };
        if label.kind != Kind::Who || !label.scope.populations.is_empty() || label.scope.excludes(&groups) {
            return None;
        }
        let stem = |text: &String, scope| {
            (Label { text: text.clone(), scope, is_stem: true, banded_stem: None, ..old.label.clone() }, old.piece)
        };
        // "≥ 2 kg" after "dưới 7 ngày, < 2 kg" is still for the first week.
        let banded = old.label.banded_stem.as_ref().map(|text| (text, Scope::read(text)));
        if let Some((text, scope)) = banded.filter(|(_, scope)| !shares_measure(scope, &label.scope)) {
            return Some(stem(text, scope));
        }
        let is_named_above = self.open[..place].iter().any(|open| open.label.scope.populations == groups.populations);
        (!groups.populations.is_empty() && !is_named_above).then(|| stem(&old.label.stem, groups))
    }

    fn has_amount(&self) -> bool {
        self.piece().statement.as_ref().is_some_and(|statement| statement.has_amount)
    }

    fn is_in_this_paragraph(&self, open: &Open) -> bool {
        self.pieces[open.piece].block == self.piece().block
    }

    fn ahead(&self) -> impl Iterator<Item = &'p Piece> {
        self.pieces[self.at..].iter().take(LOOKAHEAD)
    }

    fn labels_ahead(&self) -> impl Iterator<Item = &'p Label> {
        self.ahead().flat_map(|piece| &piece.labels)
    }

    /// Another label of this kind follows in the same part of the section.
    fn comes_again(&self, kind: Kind) -> bool {
        let stop = self.labels_ahead().find(|label| label.kind == kind || label.kind == Kind::Part);
        stop.is_some_and(|label| label.kind == kind)
    }

    /// The next amount is per kg, or a child is named before it.
    fn next_is_childs(&self) -> bool {
        for piece in self.ahead() {
            let mut scopes =
                piece.labels.iter().map(|label| &label.scope).chain(piece.statement.iter().map(|s| &s.scope));
            if let Some(scope) = scopes.find(|scope| scope.ages().is_some() || scope.weight.is_some()) {
                return scope.is_for_children_only() || scope.ages().is_none();
            }
            if let Some(statement) = piece.statement.as_ref().filter(|statement| statement.has_amount) {
                return statement.per_body;
            }
        }
        false
    }
}

/// Both have a band of the same measure.
fn shares_measure(a: &Scope, b: &Scope) -> bool {
    let bands = [(a.age, b.age), (a.weight, b.weight), (a.gestation, b.gestation), (a.clearance, b.clearance)];
    bands.iter().any(|(a, b)| a.is_some() && b.is_some())
}
