//! A number in a question, and the words around it.

use std::sync::LazyLock;

use rust_decimal::Decimal;

use super::{Measure, Measured};
use crate::quantity::{Unit, numeral};
use crate::text::{Phrases, Token};

/// Larger numbers are codes. The bound also keeps every sum here from overflowing.
const LARGEST: u32 = 10_000_000;

static WORDS: LazyLock<Phrases<&'static str>> = LazyLock::new(|| {
    let mut words = Phrases::default();
    for (key, phrases) in crate::text::lexicon_rows(include_str!("../../../lexicon/question_measures.txt")) {
        phrases.for_each(|phrase| words.add(phrase, key));
    }
    words
});

/// The end of the phrase of this kind that starts at token `start`.
pub(super) fn word(tokens: &[Token], start: usize, key: &str) -> Option<usize> {
    WORDS.all_at(tokens, start).find(|found| *found.meaning == key).map(|found| found.at.end)
}

/// A number, with what stands around it.
pub(super) struct Figure<'a> {
    pub tokens: &'a [Token<'a>],
    pub value: Decimal,
    pub start: usize,
    pub end: usize,
    pub is_range: bool,
    pub previous: Option<&'a Measured>,
}

/// The "5 ml" of "125 mg/5 ml".
pub(super) type Per = (Decimal, Unit);
/// A measure, and the position after it.
pub(super) type Read = Option<(Measure, usize)>;

impl<'a> Figure<'a> {
    pub(super) fn at(tokens: &'a [Token<'a>], start: usize, previous: Option<&'a Measured>) -> Option<Self> {
        let first = numeral::at(tokens, start)?;
        let before = start.checked_sub(1).map(|before| &tokens[before]);
        let in_a_name = tokens[start].glued && before.is_some_and(|it| it.is_word() && it.text.len() == 1);
        let after_a_number = tokens[start].is_word() && start > 0 && numeral::at(tokens, start - 1).is_some();
        let value = first.value.checked_mul(first.scale).filter(|value| *value < LARGEST.into())?;
        let has_dash = tokens.get(first.end).is_some_and(|next| next.is_any(&["-", "den", "toi"]));
        let second = numeral::at(tokens, first.end + 1).filter(|second| has_dash && second.value > value);
        let end = second.map_or(first.end, |second| second.end);
        (!in_a_name && !after_a_number).then_some(Self {
            tokens,
            value,
            start,
            end,
            is_range: second.is_some(),
            previous,
        })
    }

    /// Where the phrase of this kind that ends at token `end` starts.
    pub(super) fn ending_at(&self, end: usize, key: &str) -> Option<usize> {
        let fits = |start: &usize| WORDS.all_at(self.tokens, *start).any(|it| *it.meaning == key && it.at.end == end);
        (end.saturating_sub(5)..end).find(fits)
    }

    /// Where the phrase of this kind that introduces the figure starts, linking words aside.
    pub(super) fn led_by(&self, key: &str) -> Option<usize> {
        let mut end = self.start;
        for _ in 0..5 {
            if let Some(start) = self.ending_at(end, key) {
                return Some(start);
            }
            let is_a_level = matches!(
                key,
                "creatinine"
                    | "clearance"
                    | "platelets"
                    | "leukocytes"
                    | "neutrophils"
                    | "haemoglobin"
                    | "qt"
                    | "potassium"
                    | "sodium"
                    | "transaminase"
                    | "bilirubin"
            );
            let links = ["link", "below", "above", "weighs"].into_iter().chain(is_a_level.then_some("level_link"));
            // "Creatinin từ 180 lên 320".
            let earlier = self.previous.filter(|it| is_a_level && it.at.end == end && end < self.start);
            if earlier.is_some_and(|it| self.word(it.at.start, key).is_some()) {
                return Some(end);
            }
            let colon = end.checked_sub(1).filter(|before| self.tokens[*before].is(":"));
            let link = links.filter_map(|link| self.ending_at(end, link)).min().or(colon)?;
            // After a comma, "không phải" has answered something else.
            if self.tokens[link].is(",") && !matches!(key, "young" | "patient" | "adult_sex") {
                return None;
            }
            end = link;
        }
        None
    }

    pub(super) fn word(&self, start: usize, key: &str) -> Option<usize> {
        word(self.tokens, start, key)
    }

    /// In a question, "liều" after a number starts what is asked: "eGFR 25 liều bao nhiêu".
    pub(super) fn unit_at(&self, at: usize) -> Option<(Unit, usize)> {
        Unit::at(self.tokens, at).filter(|_| !self.tokens[at].is("lieu"))
    }

    pub(super) fn has_unit_at(&self, at: usize) -> bool {
        let units = ["years", "months", "weeks", "days", "kilograms", "tens_of_kilograms"];
        self.unit_at(at).is_some() || units.iter().any(|unit| self.word(at, unit).is_some())
    }

    pub(super) fn is_bare(&self) -> bool {
        self.tokens[self.start].number().is_some() && !self.has_unit_at(self.end)
    }

    /// A time follows, whose first word is no unit here: "250 tuần trước", "1,2 hôm nay".
    pub(super) fn is_dated(&self) -> bool {
        ["earlier", "latest"].iter().any(|key| self.word(self.end, key).is_some_and(|end| end > self.end + 1))
    }

    /// The unit after the number, and the unit that it is per.
    pub(super) fn ratio(&self) -> Option<(Unit, Option<Per>, usize)> {
        let (unit, end) = self.unit_at(self.end)?;
        let per = self.tokens.get(end).filter(|next| next.is_any(&["/", "trong"])).and_then(|_| {
            let count = self.tokens.get(end + 1).and_then(Token::number);
            let (per, end) = self.unit_at(end + 1 + usize::from(count.is_some()))?;
            Some(((count.unwrap_or(Decimal::ONE), per), end))
        });
        Some((unit, per.map(|(per, _)| per), per.map_or(end, |(_, end)| end)))
    }
}
