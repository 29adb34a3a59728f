//! The figures in a question: ages, weights, kidney function, strengths and amounts.

use std::ops::Range;
use std::sync::LazyLock;

use rust_decimal::Decimal;

use super::{Strength, StrengthBasis};
use crate::patient::{Creatinine, DAYS_IN_MONTH};
use crate::quantity::{Span, Unit, numeral};
use crate::text::{Phrases, Token};
use crate::vocabulary::Population;

/// Larger numbers are codes. The bound also keeps every sum here from overflowing.
const LARGEST: u32 = 10_000_000;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Measure {
    AgeMonths(Decimal),
    WeightKg(Decimal),
    HeightCm(Decimal),
    Creatinine(Creatinine),
    Clearance(Decimal),
    PregnancyWeeks(Decimal),
    PregnancyMonths(Decimal),
    /// A band such as "dưới 2 tuổi". It tells a population at most, and is no one's own figure.
    Band(Option<Population>),
    Concentration(Strength),
    Amount(Decimal, Unit),
    /// The user says that this figure was wrong.
    Withdrawn,
}

#[derive(Debug, Clone)]
pub struct Measured {
    pub at: Range<usize>,
    pub measure: Measure,
}

static WORDS: LazyLock<Phrases<&'static str>> = LazyLock::new(|| {
    let mut words = Phrases::default();
    for (key, phrases) in crate::text::lexicon_rows(include_str!("../../lexicon/question_measures.txt")) {
        phrases.for_each(|phrase| words.add(phrase, key));
    }
    words
});

pub fn find(tokens: &[Token]) -> Vec<Measured> {
    let (mut all, mut at) = (Vec::<Measured>::new(), 0);
    while at < tokens.len() {
        let Some(figure) = Figure::at(tokens, at, all.last()) else {
            at += 1;
            continue;
        };
        let found = figure.read();
        // "hai ba ký" must not be read again from "ba".
        let is_words = tokens[at].is_word() && figure.end > at + 1;
        at = found.as_ref().map_or(figure.end + usize::from(is_words), |found| found.at.end);
        all.extend(found);
    }
    all
}

/// A number, with what stands around it.
struct Figure<'a> {
    tokens: &'a [Token<'a>],
    value: Decimal,
    start: usize,
    end: usize,
    is_range: bool,
    previous: Option<&'a Measured>,
}

/// The "5 ml" of "125 mg/5 ml".
type Per = (Decimal, Unit);
/// A measure, and the position after it.
type Read = Option<(Measure, usize)>;

impl<'a> Figure<'a> {
    fn at(tokens: &'a [Token<'a>], start: usize, previous: Option<&'a Measured>) -> Option<Self> {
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

    fn read(&self) -> Option<Measured> {
        let introduced = [
            ("creatinine", Self::creatinine as fn(&Self) -> Read),
            ("clearance", Self::clearance),
            ("gestation", Self::gestation),
        ];
        // "thanh thải creatinin" is a clearance.
        let named = introduced.into_iter().filter_map(|(key, read)| Some((self.led_by(key)?, read(self)?)));
        let (start, (measure, end)) = match named.min_by_key(|(start, _)| *start) {
            Some(found) => found,
            None => {
                (self.start, self.age().or_else(|| self.weight()).or_else(|| self.height()).or_else(|| self.amount())?)
            }
        };
        let bound = self.led_by("below").or(self.led_by("above"));
        let measure = match measure {
            _ if self.led_by("not").is_some() => Measure::Withdrawn,
            _ if bound.is_none() && !self.is_range => measure,
            Measure::AgeMonths(months) => Measure::Band(self.age_group(months)),
            Measure::Clearance(_) => Measure::Band(self.led_by("above").is_none().then_some(Population::Renal)),
            Measure::PregnancyWeeks(_) | Measure::PregnancyMonths(_) => Measure::Band(Some(Population::Pregnant)),
            Measure::WeightKg(_) | Measure::HeightCm(_) | Measure::Creatinine(_) => Measure::Band(None),
            _ => measure,
        };
        // "Nặng" before a weight is no severity.
        let noun = match measure {
            Measure::WeightKg(_) | Measure::Withdrawn | Measure::Band(None) => self.led_by("weighs"),
            Measure::HeightCm(_) => self.led_by("stands"),
            _ => None,
        };
        let start = [bound, noun].into_iter().flatten().fold(start, usize::min);
        Some(Measured { at: start..end, measure })
    }

    fn age_group(&self, months: Decimal) -> Option<Population> {
        let is_upper_edge = self.led_by("below").is_some();
        match months / Decimal::from(12) {
            years if years < 18.into() || (is_upper_edge && years == 18.into()) => Some(Population::Child),
            years if years >= 65.into() && !is_upper_edge => Some(Population::Elderly),
            _ => Some(Population::Adult),
        }
    }

    /// Where the phrase of this kind that ends at token `end` starts.
    fn ending_at(&self, end: usize, key: &str) -> Option<usize> {
        let fits = |start: &usize| WORDS.all_at(self.tokens, *start).any(|it| *it.meaning == key && it.at.end == end);
        (end.saturating_sub(5)..end).find(fits)
    }

    /// Where the phrase of this kind that introduces the figure starts, linking words aside.
    fn led_by(&self, key: &str) -> Option<usize> {
        let mut end = self.start;
        for _ in 0..5 {
            if let Some(start) = self.ending_at(end, key) {
                return Some(start);
            }
            let is_a_level = matches!(key, "creatinine" | "clearance");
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

    /// The end of the phrase of this kind that starts at token `start`.
    fn word(&self, start: usize, key: &str) -> Option<usize> {
        WORDS.all_at(self.tokens, start).find(|found| *found.meaning == key).map(|found| found.at.end)
    }

    /// In a question, "liều" after a number starts what is asked: "eGFR 25 liều bao nhiêu".
    fn unit_at(&self, at: usize) -> Option<(Unit, usize)> {
        Unit::at(self.tokens, at).filter(|_| !self.tokens[at].is("lieu"))
    }

    fn has_unit_at(&self, at: usize) -> bool {
        let units = ["years", "months", "weeks", "days", "kilograms", "tens_of_kilograms"];
        self.unit_at(at).is_some() || units.iter().any(|unit| self.word(at, unit).is_some())
    }

    fn is_bare(&self) -> bool {
        self.tokens[self.start].number().is_some() && !self.has_unit_at(self.end)
    }

    /// The unit after the number, and the unit that it is per.
    fn ratio(&self) -> Option<(Unit, Option<Per>, usize)> {
        let (unit, end) = self.unit_at(self.end)?;
        let per = self.tokens.get(end).filter(|next| next.is_any(&["/", "trong"])).and_then(|_| {
            let count = self.tokens.get(end + 1).and_then(Token::number);
            let (per, end) = self.unit_at(end + 1 + usize::from(count.is_some()))?;
            Some(((count.unwrap_or(Decimal::ONE), per), end))
        });
        Some((unit, per.map(|(per, _)| per), per.map_or(end, |(_, end)| end)))
    }

    fn creatinine(&self) -> Read {
        let (micromol, mg) = (Creatinine::MicromolPerLitre, Creatinine::MgPerDecilitre);
        let ratio = self.ratio();
        let creatinine = match ratio {
            Some((Unit::Micromole, ..)) => micromol(self.value),
            Some((Unit::Millimole, ..)) if self.value < 3.into() => micromol(self.value * Decimal::ONE_THOUSAND),
            Some((Unit::Milligram, Some((_, Unit::Litre)), _)) => mg(self.value / Decimal::TEN),
            Some((Unit::Milligram, ..)) => mg(self.value),
            // No patient has a level that would be possible in both units.
            None | Some((Unit::Millimole, ..)) if self.value >= 25.into() => micromol(self.value),
            None if self.is_bare() && self.value <= 15.into() => mg(self.value),
            _ => return None,
        };
        (!self.value.is_zero()).then_some((Measure::Creatinine(creatinine), ratio.map_or(self.end, |ratio| ratio.2)))
    }

    fn clearance(&self) -> Read {
        let mut end = match self.ratio() {
            Some((Unit::Millilitre, _, end)) => end,
            Some((Unit::Day, None, _)) => self.end,
            None if self.is_bare() => self.end,
            _ => return None,
        };
        if self.tokens.get(end + 1).is_some_and(|area| area.is_any(&["1,73", "1.73"])) {
            end += 2 + self.tokens[end + 2..].iter().take(2).take_while(|it| it.is_any(&["m", "2", "²"])).count();
        }
        Some((Measure::Clearance(self.value), end))
    }

    fn gestation(&self) -> Read {
        let weeks = self.word(self.end, "weeks").map(|end| (Measure::PregnancyWeeks(self.value), end));
        let months = self.word(self.end, "months").filter(|end| self.word(*end, "not_age").is_none());
        weeks.or(months.map(|end| (Measure::PregnancyMonths(self.value), end)))
    }

    fn age(&self) -> Read {
        let twelve = Decimal::from(12);
        if let Some(end) = self.word(self.end, "years") {
            let more = numeral::at(self.tokens, end).filter(|more| more.value < twelve);
            let months = more.and_then(|more| Some((more.value, self.word(more.end, "months")?)));
            let months = months.filter(|(_, end)| self.word(*end, "not_age").is_none());
            let (months, end) = months.or(self.word(end, "half").map(|end| (6.into(), end))).unwrap_or((0.into(), end));
            return Some((Measure::AgeMonths(self.value * twelve + months), end));
        }
        let follows_the_word = self.ending_at(self.start, "years").or(self.led_by("years"));
        let is_its_own = follows_the_word.is_some_and(|at| self.previous.is_none_or(|previous| previous.at.end <= at));
        let follows_a_sex = self.led_by("adult_sex").is_some() && self.led_by("weighs").is_none();
        if self.is_bare() && self.value <= 110.into() && (is_its_own || (follows_a_sex && self.value >= 12.into())) {
            return Some((Measure::AgeMonths(self.value * twelve), self.end));
        }
        self.young_age()
    }

    /// An age in months, weeks, days or hours. Those words more often count a time.
    fn young_age(&self) -> Read {
        let units = [("months", DAYS_IN_MONTH * 24), ("weeks", 7 * 24), ("days", 24), ("hours", 1)];
        let (unit, hours, end) =
            units.into_iter().find_map(|(key, hours)| Some((key, hours, self.word(self.end, key)?)))?;
        let half = self.word(end, "half");
        let (value, end) = half.map_or((self.value, end), |end| (self.value + Decimal::new(5, 1), end));
        let months = Measure::AgeMonths((value * Decimal::from(hours) / Decimal::from(DAYS_IN_MONTH * 24)).round_dp(4));
        if let Some(end) = self.word(end, "years") {
            return Some((months, end));
        }
        let born = self.led_by("born").is_some();
        if born && unit == "weeks" && value >= 22.into() {
            return Some((Measure::Band(None), end));
        }
        let after_a_weight = self.previous.is_some_and(|previous| {
            matches!(previous.measure, Measure::WeightKg(_)) && self.start <= previous.at.end + 1
        });
        let opens = self.tokens[..self.start].iter().all(|before| before.is_any(&["da", "a", "moi", "duoc", ","]));
        let stands_alone = (opens || after_a_weight) && (unit == "months" || self.tokens.len() <= end + 4);
        // "Cho bé 3 ngày" is as often the length of a course.
        let has_another_age = self.tokens.iter().any(|token| token.is_any(&["tuoi", "lon"])) && unit != "months";
        let is_introduced = self.led_by("young").is_some() || (unit == "months" && self.led_by("patient").is_some());
        let is_age = (born || ((is_introduced || stands_alone) && !has_another_age)) && (unit != "hours" || born);
        (is_age && self.word(end, "not_age").is_none()).then_some((months, end))
    }

    fn weight(&self) -> Read {
        let weighs = self.led_by("weighs").is_some();
        if self.ending_at(self.start, "change").is_some() {
            return None;
        }
        let (kg, end) = if let Some(end) = self.word(self.end, "kilograms") {
            let (part, end) = self.part_of_a_unit(end);
            (self.value + part, end)
        } else if let Some(end) = self.word(self.end, "tens_of_kilograms") {
            let (part, end) = self.part_of_a_unit(end);
            ((self.value + part) * Decimal::TEN, end)
        } else {
            match self.unit_at(self.end) {
                // No dose is that many grams.
                Some((Unit::Gram, end)) if self.value >= 400.into() => (self.value / Decimal::ONE_THOUSAND, end),
                None if weighs && self.is_bare() && self.tokens.get(self.end).is_none_or(Token::is_symbol) => {
                    (self.value, self.end)
                }
                _ => return None,
            }
        };
        Some((Measure::WeightKg(kg), end))
    }

    /// What follows the unit in "3 ký rưỡi", "3kg2", "3kg250" and "3 cân 2 lạng".
    fn part_of_a_unit(&self, at: usize) -> (Decimal, usize) {
        if let Some(end) = self.word(at, "half") {
            return (Decimal::new(5, 1), end);
        }
        let part = numeral::at(self.tokens, at).filter(|_| self.value.is_integer()).and_then(|part| {
            let token = &self.tokens[at];
            let tenths = self.word(part.end, "tenths_of_kilograms");
            let digits = if token.is_word() { 1 } else { token.text.len() };
            let goes_on = self.tokens.get(part.end).is_some_and(|next| next.is_any(&["-", "/", "x"]));
            // The next word is the digit's unit in "16 kg 4 tuổi" and "16kg4t", but not in "3kg2 ngày mấy lần".
            let next = self.tokens.get(part.end).filter(|next| next.glued || !token.glued);
            let is_part = (token.glued || digits == 1) && (next.is_none() || !self.has_unit_at(part.end)) && !goes_on;
            let fits = part.value.is_integer() && digits <= 3 && (!token.is_word() || part.value < Decimal::TEN);
            let value = part.value / Decimal::from(10_u32.pow(u32::try_from(digits.min(3)).ok()?));
            (fits && (tenths.is_some() || is_part)).then_some((value, tenths.unwrap_or(part.end)))
        });
        part.unwrap_or((Decimal::ZERO, at))
    }

    fn height(&self) -> Read {
        let unit = self.tokens.get(self.end)?;
        if unit.is("cm") && self.value >= 30.into() {
            return Some((Measure::HeightCm(self.value), self.end + 1));
        }
        let rest = self.tokens.get(self.end + 1).filter(|rest| rest.glued && rest.text.len() <= 2);
        let centimetres =
            rest.and_then(|rest| Some(rest.number()? * Decimal::from(if rest.text.len() == 1 { 10 } else { 1 })));
        let is_height = unit.is_any(&["m", "met"]) && self.value <= Decimal::new(23, 1);
        // "1,5 m2" is a body surface.
        let is_area = centimetres.is_some() && !self.value.is_integer();
        let cm = self.value * Decimal::ONE_HUNDRED + centimetres.unwrap_or_default();
        (is_height && !is_area).then_some((Measure::HeightCm(cm), self.end + 1 + usize::from(centimetres.is_some())))
    }

    fn amount(&self) -> Read {
        if self.tokens.get(self.end).is_some_and(|unit| unit.is("vi")) {
            // A blister most often holds ten.
            return Some((Measure::Amount(self.value * Decimal::TEN, Unit::Tablet), self.end + 1));
        }
        let per = self.tokens.get(self.end + 1).and_then(Token::number).filter(|_| self.tokens[self.end].is("/"));
        if let Some(per) = per.filter(|_| self.value >= 20.into()) {
            // A syrup's "125/5", or a blood pressure.
            let end = self.unit_at(self.end + 2).filter(|(unit, _)| matches!(unit, Unit::Millilitre | Unit::MmHg));
            let measure = match per {
                _ if per == 5.into() => {
                    Measure::Concentration(Strength { mg: self.value, per: StrengthBasis::Millilitres(per) })
                }
                _ => Measure::Amount(self.value, Unit::MmHg),
            };
            return Some((measure, end.map_or(self.end + 2, |(_, end)| end)));
        }
        let Some((unit, per, end)) = self.ratio() else {
            return self.is_bare().then_some((Measure::Amount(self.value, Unit::Bare), self.end));
        };
        let mg = unit.convert(Span::of(self.value), Unit::Milligram).map(|mg| mg.low).filter(|mg| !mg.is_zero());
        let measure = match (mg, per) {
            (Some(mg), Some((ml, Unit::Millilitre))) if !ml.is_zero() => {
                Measure::Concentration(Strength { mg, per: StrengthBasis::Millilitres(ml) })
            }
            (Some(mg), Some((_, Unit::Tablet | Unit::Sachet))) => {
                Measure::Concentration(Strength { mg, per: StrengthBasis::Piece })
            }
            (_, Some((_, Unit::Minute))) if unit == Unit::Millilitre && self.start == 0 => {
                Measure::Clearance(self.value)
            }
            (_, Some(_)) => Measure::Amount(self.value, Unit::Ratio),
            (Some(mg), None) => Measure::Amount(mg, Unit::Milligram),
            (None, None) => Measure::Amount(self.value, unit),
        };
        Some((measure, end))
    }
}
