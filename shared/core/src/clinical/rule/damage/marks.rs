//! Numbers that have lost a dash, a sign or a decimal comma.

use rust_decimal::Decimal;

use crate::formulary::{Passage, Quarantine};
use crate::quantity::{self, Bound, Quantity, Span, Unit};
use crate::text::{Token, tokenize};
use crate::vocabulary::Section;

/// After these, a number is a name or a rank: "typ 2", "tuần thứ 3".
const RANKS: [&str; 14] =
    ["thu", "typ", "type", "tip", "bang", "hinh", "nhom", "doan", "buoc", "he", "so", "omega", "alpha", "beta"];
/// A table of so many single clearances lists points, not bands.
const LISTED_POINTS: usize = 3;
/// How many sentences away the other rows of a list stand.
const NEAR: usize = 2;

struct Line<'a> {
    tokens: Vec<Token<'a>>,
    quantities: Vec<Quantity>,
    dosing: bool,
}

pub(super) fn find(sentences: &[Passage]) -> Vec<(usize, Quarantine)> {
    let lines: Vec<_> = sentences.iter().map(Line::of).collect();
    let lists_points = lines.iter().filter(|line| line.has_unsigned_clearance()).count() >= LISTED_POINTS;
    let damage = |(place, line): (usize, &Line)| {
        let near = &lines[place.saturating_sub(NEAR)..lines.len().min(place + NEAR + 1)];
        let lost_sign = line.has_unreadable_sign()
            || line.quantities.iter().any(|q| line.lost_comma(q) || (line.dosing && line.clashes(q, near)))
            || (line.has_unsigned_clearance() && !lists_points);
        let why = if line.lost_dash() { Some(Quarantine::LostDash) } else { lost_sign.then_some(Quarantine::LostSign) };
        Some((place, why?))
    };
    lines.iter().enumerate().filter_map(damage).collect()
}

impl<'a> Line<'a> {
    fn of(sentence: &'a Passage) -> Self {
        // Brands are full of numbers that are no amounts.
        let skipped = sentence.section == Section::Brands
            || !sentence.text.contains(|c: char| c.is_ascii_digit() || c == '\u{fffd}');
        let tokens = if skipped { Vec::new() } else { tokenize(&sentence.text) };
        Self { quantities: quantity::read(&tokens), tokens, dosing: sentence.section == Section::Dosage }
    }

    fn before(&self, q: &Quantity) -> Option<&Token<'a>> {
        self.tokens.get(q.at.start.checked_sub(1)?)
    }

    fn is_followed_by(&self, q: &Quantity, marks: &[&str]) -> bool {
        self.tokens.get(q.at.end).is_some_and(|next| next.is_any(marks))
    }

    /// Two rising numbers with only a space between them, and a unit after: "10 25 mg".
    fn lost_dash(&self) -> bool {
        self.quantities.windows(2).any(|pair| {
            let (low, high) = (&pair[0], &pair[1]);
            let in_digits = [low, high].iter().all(|q| self.tokens[q.at.start].number().is_some());
            let is_name = self.before(low).is_some_and(|word| {
                let joined = word.is_any(&["-", "/", ":"]) && self.tokens[low.at.start].glued;
                joined || word.is_any(&RANKS) || word.text.chars().all(char::is_uppercase) && word.text.len() == 1
            });
            let bare = low.unit == Unit::Bare && high.unit != Unit::Bare && !is_name;
            let repeated = self.dosing && low.unit == high.unit && low.unit.is_dose() && low.basis.period.is_none();
            let rising = !low.value.is_range() && !high.value.is_range() && low.value.low < high.value.low;
            low.at.end == high.at.start && in_digits && rising && (bare || repeated)
        })
    }

    /// A font's own glyph for ≥, ≤ or µ, which the converter could not map.
    fn has_unreadable_sign(&self) -> bool {
        let unreadable = |token: &Token| token.text.starts_with(|c| matches!(c, '\u{e000}'..='\u{f8ff}' | '\u{fffd}'));
        // A private glyph that opens a sentence, with no number after it, is a bullet.
        let is_bullet = |at: usize| at == 0 && self.tokens.get(1).is_some_and(Token::is_word);
        self.tokens.iter().enumerate().any(|(at, token)| unreadable(token) && !is_bullet(at))
    }

    fn lost_comma(&self, q: &Quantity) -> bool {
        let written = &self.tokens[q.at.clone()];
        let is_measure = matches!(q.unit.base(), Unit::Milligram | Unit::Millilitre | Unit::Millimole | Unit::Percent);
        let zero_led =
            |token: &Token| token.text.len() > 1 && token.text.starts_with('0') && !token.text.contains([',', '.']);
        let opens = |at: usize| at == 0 || written[at - 1].number().is_none();
        let after_zero =
            q.at.start >= 2 && self.tokens[q.at.start - 2].text == "0" && self.tokens[q.at.start - 1].is(",");
        // Outside the dosing section, a percentage or a level may well be said to fall.
        let is_amount = is_measure && q.unit != Unit::Percent && q.basis.millilitres.is_none();
        let falls = q.value.low > q.value.high && written.iter().any(|token| token.is("-"));
        let is_rank = self.before(q).is_some_and(|word| word.is_any(&RANKS) || word.is("ngay") && !self.dosing);
        (is_measure && written.iter().enumerate().any(|(at, token)| zero_led(token) && opens(at)))
            || (is_measure && after_zero && self.dosing)
            || (falls && !is_rank && (is_amount || (self.dosing && q.unit != Unit::Bare)))
            || self.misses_its_range(q)
    }

    /// A target or a mean outside the range beside it, and inside at a tenth: "đích 25; khoảng 2 - 3".
    fn misses_its_range(&self, q: &Quantity) -> bool {
        let lead_in = &self.tokens[q.at.start.saturating_sub(2)..q.at.start];
        let is_centre = lead_in.iter().any(|word| word.is_any(&["dich", "binh"])) && !q.value.is_range();
        let tenth = Span::of(q.value.low / Decimal::TEN);
        let beside = |range: &&Quantity| range.at.start.abs_diff(q.at.end).min(range.at.end.abs_diff(q.at.start)) <= 4;
        is_centre
            && self.quantities.iter().filter(beside).any(|range| {
                let alike = range.unit == q.unit && range.basis == q.basis && range.value.is_range();
                alike && !range.value.contains(q.value) && range.value.contains(tenth)
            })
    }

    /// "Clcr 10 ml/phút:" heads a band, and a band has a sign or two ends.
    fn has_unsigned_clearance(&self) -> bool {
        let named = |q: &Quantity| {
            let mut before = self.tokens[..q.at.start].iter().rev().filter(|token| !token.is_any(&[":", ")"]));
            before.next().is_some_and(|word| word.is_any(&["clcr", "crcl", "cr", "creatinin", "gfr", "egfr"]))
        };
        let unsigned = |q: &Quantity| is_clearance(q) && q.bound == Bound::Exact && !q.value.is_range();
        self.dosing && self.quantities.iter().any(|q| unsigned(q) && named(q) && self.is_followed_by(q, &[":", ","]))
    }

    /// A band's head that repeats its neighbour's but for the sign: "40 kg:" after "< 40 kg:".
    fn clashes(&self, q: &Quantity, near: &[Line]) -> bool {
        let signs = match q.value.is_range() {
            true if is_clearance(q) && q.bound == Bound::Below => [Bound::Exact; 2],
            false if q.unit == Unit::Kilogram && q.bound == Bound::Exact => [Bound::Below, Bound::Above],
            _ => return false,
        };
        let twin = |other: &Quantity| (other.unit, other.value) == (q.unit, q.value) && signs.contains(&other.bound);
        let says_from = self.before(q).is_some_and(|word| word.is_any(&["tu", "du", "bang"]));
        !says_from && self.is_followed_by(q, &[":"]) && near.iter().any(|line| line.quantities.iter().any(twin))
    }
}

fn is_clearance(q: &Quantity) -> bool {
    q.unit == Unit::Millilitre && q.basis.period == Some(1) && q.basis.body.is_none()
}
