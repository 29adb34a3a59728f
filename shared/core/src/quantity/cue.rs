//! The words around a figure, as `quantity_cues.txt` lists them.

use std::sync::LazyLock;

use super::{Body, Bound, Unit};
use crate::text::Phrases;

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Cue {
    /// "tối đa", which may stand well before its amount.
    Maximum,
    Before(Bound),
    After(Bound),
    /// "quá": a maximum after a "không".
    Exceeding,
    Not,
    Or,
    /// "mỗi ngày".
    Each(Unit),
    /// A bare "ngày", as in "ngày 2 lần".
    Period(Unit),
    EachDose,
    EachBody(Body),
    Every,
    OtherDay,
    Divided,
    During,
    Once,
    Only,
    Filler,
    Word,
    Punctuation,
}

pub(super) static CUES: LazyLock<Phrases<Cue>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/quantity_cues.txt"), |key| {
        Some(match key {
            "maximum" => Cue::Maximum,
            "at_most" => Cue::Before(Bound::Maximum),
            "up_to" => Cue::Before(Bound::UpTo),
            "below" => Cue::Before(Bound::Below),
            "above" => Cue::Before(Bound::Above),
            "at_least" => Cue::Before(Bound::Minimum),
            "or_more" => Cue::After(Bound::Minimum),
            "or_less" | "is_maximum" => Cue::After(Bound::Maximum),
            "exceeding" => Cue::Exceeding,
            "not" => Cue::Not,
            "or" => Cue::Or,
            "each_minute" => Cue::Each(Unit::Minute),
            "each_hour" => Cue::Each(Unit::Hour),
            "each_day" => Cue::Each(Unit::Day),
            "each_week" => Cue::Each(Unit::Week),
            "each_month" => Cue::Each(Unit::Month),
            "each_year" => Cue::Each(Unit::Year),
            "day" => Cue::Period(Unit::Day),
            "week" => Cue::Period(Unit::Week),
            "month" => Cue::Period(Unit::Month),
            "each_dose" => Cue::EachDose,
            "each_kg" => Cue::EachBody(Body::Kilogram),
            "each_m2" => Cue::EachBody(Body::SquareMetre),
            "every" => Cue::Every,
            "other_day" => Cue::OtherDay,
            "divided" => Cue::Divided,
            "during" => Cue::During,
            "once" => Cue::Once,
            "only" => Cue::Only,
            "filler" => Cue::Filler,
            _ => Cue::Word,
        })
    })
});
