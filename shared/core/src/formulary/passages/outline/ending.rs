//! Decides where a label ends when none of its own kind follows it.
//!
//! In doubt a child's label ends: an adult's amount under it is the worse mistake.

use super::sibling::is_finer_state;
use super::{Open, Outline, shares_measure};
use crate::formulary::passages::label::{Kind, Label};
use crate::formulary::passages::pieces::Piece;
use crate::formulary::passages::statement::Statement;
use crate::vocabulary::Route;

const PRODUCT: &str = "Thuốc";

impl Outline<'_> {
    /// Ends the labels that an unlabelled sentence no longer stands under.
    pub(super) fn close_before(&mut self, statement: &Statement) {
        if self.piece().opens_paragraph && !self.piece().in_row {
            let is_closing_remark =
                statement.scope.is_special() && !statement.has_amount && !self.comes_again(Kind::Topic);
            if is_closing_remark
                && !self
                    .open
                    .iter()
                    .any(|open| open.fresh || open.label.kind == Kind::Special || open.label.scope.giving)
            {
                self.close_all();
            }
            self.pop_while(|outline, top| !outline.reaches_paragraph(top, statement));
        }
        let follows_list = !self.piece().continues && self.pieces[..self.at].last().is_some_and(|last| last.continues);
        self.pop_while(|_, top| {
            let (own, named) = (&statement.scope, &top.label.scope);
            let has_own_band = shares_measure(own, named);
            // After "A: x; B: y." a sentence with no fixed amount of its own is for the whole list.
            let is_for_all =
                follows_list && top.repeats && named.has_body_band() && (!statement.has_amount || statement.per_body);
            let is_left = match top.label.kind {
                Kind::Who | Kind::Clearance => {
                    has_own_band || is_for_all || (statement.addressed && own.excludes(named))
                }
                Kind::Route => !own.routes.is_empty() && !own.routes.iter().any(|route| named.routes.contains(route)),
                _ => false,
            };
            is_left && !top.label.alone
        });
    }

    /// "Đường dùng khác" is over where the text leaves the routes, unless an amount is still to come under it.
    pub(super) fn end_list_of_routes(&mut self) {
        let list = self.open.iter().position(|open| open.label.lists_routes && !open.fresh);
        let Some(list) = list.filter(|_| self.piece().opens_paragraph) else { return };
        let is_on_a_route = |piece: &Piece| {
            piece.labels.iter().any(|label| !label.scope.routes.is_empty())
                || piece.statement.as_ref().is_some_and(|it| it.has_amount || !it.scope.routes.is_empty())
        };
        let is_a_heading = |piece: &Piece| piece.labels.iter().any(|label| label.alone || label.kind == Kind::Part);
        if !is_a_heading(self.piece()) && !self.ahead().take_while(|piece| !is_a_heading(piece)).any(is_on_a_route) {
            self.open.truncate(list);
        }
    }

    /// Ends the labels that `label` can't stand under, whatever else it takes over from.
    pub(super) fn end_before(&mut self, label: &Label) {
        let turns_to_a_rare_route =
            label.kind == Kind::Route && label.opens_paragraph && label.scope.routes == [Route::Other];
        let is_over = |open: &Open| match open.label.kind {
            // A use that is only the tail of another's paragraph does not go on into a spinal injection's.
            Kind::Topic => {
                turns_to_a_rare_route
                    && open.has_amounts
                    && !open.label.alone
                    && !self.pieces[open.piece].opens_paragraph
            }
            Kind::Step => {
                let is_next_stage = label.kind == Kind::Step && label.is_lasting && !label.is_opening;
                is_next_stage
                    && open.has_amounts
                    && open.label.is_opening
                    && !open.label.is_lasting
                    && open.label.is_lead_in
            }
            _ => false,
        };
        if let Some(place) = self.open.iter().position(is_over) {
            self.open.truncate(place);
        }
    }

    fn reaches_paragraph(&self, top: &Open, statement: &Statement) -> bool {
        let (label, own) = (&top.label, &statement.scope);
        let is_in_list = label.scope.has_body_band() && (top.repeats || !own.populations.is_empty());
        match label.kind {
            _ if label.is_lead_in && top.has_sublabels => label.kind != Kind::Step && !statement.has_amount,
            Kind::Topic if top.spent && !own.indications.is_empty() && !label.alone => false,
            _ if label.alone => true,
            Kind::Part => self.comes_again(Kind::Part),
            Kind::Group => true,
            Kind::Who if label.scope.is_for_children_only() => {
                !is_in_list && (self.next_is_childs() || (statement.only_maximum && top.spent))
            }
            Kind::Who => !is_in_list,
            Kind::Topic => !top.spent || statement.only_maximum || self.comes_again(Kind::Topic),
            Kind::Route if !statement.late_routes.is_empty() => {
                statement.late_routes.iter().any(|route| label.scope.routes.contains(route))
            }
            Kind::Route => {
                !top.has_text || statement.only_maximum || (statement.has_amount && self.comes_again(Kind::Route))
            }
            Kind::Special if statement.has_amount => !top.spent || statement.only_maximum,
            Kind::Special => own.is_special(),
            Kind::Clearance | Kind::Step | Kind::Aside => false,
        }
    }

    /// Whether `top` is over when `label` comes, which has no sibling to take over from.
    pub(super) fn ends(&self, top: &Open, label: &Label) -> bool {
        let here = self.is_in_this_paragraph(top);
        let outranks = label.rank() > top.label.rank();
        match top.label.kind {
            Kind::Part => false,
            Kind::Group => top.label.scope.giving && label.kind == Kind::Topic,
            Kind::Step | Kind::Aside if top.label.alone => {
                let is_item =
                    label.rank() == 0 && (label.kind != Kind::Topic || !top.label.is_lead_in || !top.has_sublabels);
                let heads_patients = matches!(label.kind, Kind::Who | Kind::Route) && !outranks && !top.spent;
                !is_item && !heads_patients
            }
            Kind::Step | Kind::Aside => {
                !here || outranks || label.kind == Kind::Topic || (top.spent && label.kind != Kind::Who)
            }
            Kind::Clearance => !top.label.alone && (!here || !label.is_detail()),
            Kind::Special => !self.goes_on_with_state(top, label),
            Kind::Who if label.kind == Kind::Who => false,
            Kind::Who if top.label.scope.is_for_children_only() => self.ends_childhood(top, label),
            Kind::Who => {
                let is_spent_band = top.label.scope.has_body_band() && top.spent && !top.label.alone;
                is_spent_band && !label.is_detail() && (!here || label.rank() > 0)
            }
            Kind::Topic | Kind::Route => self.ends_subject(top, label),
        }
    }

    /// "Thuốc nhỏ mắt" after a disease's injections is another product, and no other way to treat that disease.
    pub(super) fn turns_to_local_product(&self, sibling: usize, label: &Label) -> bool {
        let is_local = |route: &Route| matches!(route, Route::Eye | Route::Nasal | Route::Topical);
        let was_injected = self.open.get(sibling).is_some_and(|old| {
            old.has_amounts && !old.label.scope.routes.iter().any(|route| is_local(route) || *route == Route::Oral)
        });
        label.kind == Kind::Route
            && label.opens_paragraph
            && label.first_word() == PRODUCT
            && label.scope.routes.iter().all(is_local)
            && was_injected
    }

    /// The patients' label ends with the disease's, if no amount is left for it to govern.
    pub(super) fn leave_disease(&mut self, route: usize) {
        self.open.truncate(route);
        self.pop_while(|_, top| top.label.kind == Kind::Topic);
        let has_more = self
            .ahead()
            .take_while(|piece| piece.labels.iter().all(|label| label.kind != Kind::Special))
            .any(|piece| piece.statement.as_ref().is_some_and(|statement| statement.has_amount));
        if !has_more {
            self.close_all();
        }
    }

    fn goes_on_with_state(&self, top: &Open, label: &Label) -> bool {
        let is_in_line = self.is_in_this_paragraph(top) && label.rank() == 0;
        let is_listed = top.label.alone && label.rank() < top.label.rank() && !label.alone && label.kind != Kind::Who;
        let leads_to_clearance = self.labels_ahead().take(3).any(|next| next.scope.clearance.is_some());
        is_in_line || is_listed || leads_to_clearance || is_finer_state(&top.label, label)
    }

    fn ends_childhood(&self, top: &Open, label: &Label) -> bool {
        let here = self.is_in_this_paragraph(top);
        let is_spent_band = top.label.scope.has_body_band() && top.spent && !top.label.alone;
        if is_spent_band && label.kind != Kind::Step && (!here || label.rank() > 0) {
            return true;
        }
        let may_be_over = top.has_amounts || top.has_ban || !top.label.alone;
        let is_under_heading = top.label.alone && !top.has_ban;
        let is_minor = label.rank() == 0 && (is_under_heading || (label.is_detail() && (here || self.has_amount())));
        may_be_over && !is_minor && !self.next_is_childs()
    }

    fn ends_subject(&self, top: &Open, label: &Label) -> bool {
        let is_line = !top.label.alone;
        let is_past = is_line && !self.is_in_this_paragraph(top);
        if label.kind == Kind::Aside {
            return is_past || label.rank() > top.label.rank();
        }
        let was_nested = self.nested.contains(&(top.label.kind, label.kind));
        let is_outranked = is_line && label.rank() > top.label.rank() && (top.spent || label.emphasised);
        // What follows the last of several, and never stood under the others, is for them all.
        let is_peer = (label.opens_paragraph || label.alone) && label.rank() >= top.label.rank() && !label.is_detail();
        let is_last_of_list = top.repeats && top.has_amounts && is_peer && !was_nested;
        let brings_topic = self.piece().labels.iter().any(|next| next.kind == Kind::Topic);
        let is_done = match top.label.kind {
            Kind::Route => top.has_text && (brings_topic || label.emphasised) && !was_nested,
            _ => top.spent && (brings_topic || (label.emphasised && !was_nested)),
        };
        is_outranked || is_last_of_list || (is_past && is_done)
    }
}
