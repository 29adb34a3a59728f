//! Labels outside the dosing section: a frequency, an interaction's heading, an organ, an overdose's treatment.

use super::{Open, Outline};
use crate::formulary::passages::label::{Kind, Label};
use crate::formulary::passages::statement::EFFECT;

fn is_in_line(open: &Open) -> bool {
    !open.label.alone && open.label.kind != Kind::Part
}

impl Outline<'_> {
    /// A label in a line lasts for its paragraph, and one on its own until the next such.
    pub(super) fn add_subjects(&mut self) {
        let piece = self.piece();
        if piece.opens_paragraph {
            self.pop_while(|_, top| is_in_line(top));
            // A list of named items is over at the first paragraph that is none, or "Chống chỉ định phối hợp" would
            // stand over every later interaction.
            if piece.labels.first().is_none_or(|label| label.is_sentence) && !self.is_between_items() {
                self.pop_while(|_, top| top.label.kind == Kind::Topic && top.lists_items);
            }
            // "Giảm tác dụng" heads only the paragraphs that speak of an effect.
            let is_other =
                piece.labels.is_empty() && piece.statement.as_ref().is_some_and(|statement| !statement.on_effect);
            self.pop_while(|_, top| {
                is_other && top.label.words <= 5 && top.label.kind == Kind::Topic && top.label.text.contains(EFFECT)
            });
            self.end_echoed_heading();
        }
        for label in &piece.labels {
            self.make_room_for(label);
            self.push(label.clone(), self.at, false);
        }
    }

    /// A disease heads the indications that name it again, and not the first one after them that does not.
    fn end_echoed_heading(&mut self) {
        let piece = self.piece();
        let Some(indication) = piece.statement.as_ref().and_then(|statement| statement.indication.as_ref()) else {
            return;
        };
        let Some(top) = self.open.last_mut().filter(|top| top.label.alone && top.label.kind == Kind::Topic) else {
            return;
        };
        let echoes = indication.contains(&top.label.text.to_lowercase());
        if !echoes && top.is_echoed && !top.fresh {
            self.open.pop();
        } else {
            top.is_echoed &= echoes;
        }
    }

    /// An interaction printed without its colon is still in the list, if a named one comes right after it.
    fn is_between_items(&self) -> bool {
        let block = self.piece().block;
        let is_plain = self.ahead().take_while(|piece| piece.block == block).all(|piece| {
            piece.labels.is_empty() && piece.statement.as_ref().is_some_and(|statement| statement.may_be_item)
        });
        let next = self.ahead().find(|piece| piece.block != block).and_then(|piece| piece.labels.first());
        is_plain && next.is_some_and(|label| label.kind == Kind::Topic && !label.is_sentence && !label.alone)
    }

    fn make_room_for(&mut self, label: &Label) {
        if label.kind == Kind::Part {
            let heads_parts = |open: &&Open| open.label.alone && matches!(open.label.kind, Kind::Route | Kind::Who);
            self.open.truncate(self.open.iter().take_while(heads_parts).count());
        } else if label.kind == Kind::Who && !label.opens_paragraph {
            self.pop_while(|_, top| top.label.kind == Kind::Who);
        } else {
            self.pop_while(|_, top| is_in_line(top));
            let is_peer = |open: &Open| {
                // Printed like the heading and unlike its items, it is the next heading, though its text runs on.
                let is_next_heading =
                    label.opens_paragraph && label.emphasised && open.label.emphasised && open.lists_plain_items;
                let is_as_high = label.alone || label.rank() >= open.label.rank() || is_next_heading;
                open.label.kind != Kind::Part && !open.fresh && is_as_high
            };
            let alike = self.open.iter().rposition(|open| is_peer(open) && open.label.emphasised == label.emphasised);
            // An item in italics does not end a plain heading that has only had items.
            let peer =
                alike.or_else(|| self.open.iter().position(|open| is_peer(open) && (label.alone || open.has_text)));
            self.open.truncate(peer.unwrap_or(self.open.len()));
        }
    }
}
