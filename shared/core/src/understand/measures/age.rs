//! Ages, and the age of a pregnancy.

use rust_decimal::Decimal;

use super::Measure;
use super::figure::{Figure, Read};
use crate::patient::{DAYS_IN_MONTH, GESTATION_WEEKS};
use crate::quantity::numeral;
use crate::vocabulary::Population;

impl Figure<'_> {
    pub(super) fn age_group(&self, months: Decimal) -> Option<Population> {
        let is_upper_edge = self.led_by("below").is_some();
        match months / Decimal::from(12) {
            years if years < 18.into() || (is_upper_edge && years == 18.into()) => Some(Population::Child),
            years if years >= 65.into() && !is_upper_edge => Some(Population::Elderly),
            _ => Some(Population::Adult),
        }
    }

    pub(super) fn gestation(&self) -> Read {
        let weeks = self.word(self.end, "weeks").map(|end| (Measure::PregnancyWeeks(self.value), end));
        let months = self.word(self.end, "months").filter(|end| self.word(*end, "not_age").is_none());
        weeks.or(months.map(|end| (Measure::PregnancyMonths(self.value), end)))
    }

    pub(super) fn age(&self) -> Read {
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

    /// "NS 2020", "sinh ngày 12/3/2020".
    pub(super) fn birth_year(&self) -> Read {
        let whole = |at: usize| self.tokens.get(at)?.text.parse::<u32>().ok();
        let parts = (0..2).take_while(|n| self.tokens.get(self.start + 2 * n + 1).is_some_and(|it| it.is("/"))).count();
        let last = self.start + 2 * parts;
        let year = whole(last).filter(|year| (1900..2200).contains(year))?;
        let month = if parts > 0 { Some(whole(last - 2).filter(|month| (1..=12).contains(month))?) } else { None };
        // "NS 2000 ml" is saline.
        let is_an_amount =
            self.unit_at(last + 1).is_some_and(|(unit, _)| !unit.is_time() && !self.tokens[last + 1].is("nam"));
        (!is_an_amount).then_some((Measure::Born(year, month), last + 1))
    }

    /// Beside one, "2 tháng" is how late it is. "Động kinh" and "thần kinh" are none.
    fn tells_a_missed_period(&self) -> bool {
        let leads = ["tre", "cham", "ky", "thay", "co", "mat"];
        self.tokens.windows(2).any(|two| two[1].is("kinh") && two[0].is_any(&leads))
    }

    /// An age in months, weeks, days or hours. Those words more often count a time.
    fn young_age(&self) -> Read {
        let units = [("months", DAYS_IN_MONTH * 24), ("weeks", 7 * 24), ("days", 24), ("hours", 1)];
        let (unit, hours, end) =
            units.into_iter().find_map(|(key, hours)| Some((key, hours, self.word(self.end, key)?)))?;
        let half = self.word(end, "half");
        let (value, end) = half.map_or((self.value, end), |end| (self.value + Decimal::new(5, 1), end));
        let months = Measure::AgeMonths((value * Decimal::from(hours) / Decimal::from(DAYS_IN_MONTH * 24)).round_dp(4));
        let born = self.led_by("born").is_some();
        if unit == "weeks" && value >= (*GESTATION_WEEKS.start()).into() {
            // "30 tuần tuổi thai". No newborn is 30 weeks old, so there "30 tuần tuổi" is its gestation too.
            let of_age = self.word(end, "years");
            let named = of_age.into_iter().chain([end]).find(|at| self.tokens.get(*at).is_some_and(|it| it.is("thai")));
            if born {
                return Some((Measure::BornAtWeeks(value), named.map(|at| at + 1).or(of_age).unwrap_or(end)));
            } else if let Some(at) = named {
                return Some((Measure::PregnancyWeeks(value), at + 1));
            }
        }
        if let Some(end) = self.word(end, "years") {
            return Some((months, end));
        }
        if !born && self.led_by("young").is_none() && self.tells_a_missed_period() {
            return None;
        }
        let after_a_weight = self.previous.is_some_and(|previous| {
            matches!(previous.measure, Measure::WeightKg(_)) && self.start <= previous.at.end + 1
        });
        let opens = self.tokens[..self.start].iter().all(|before| before.is_any(&["da", "a", "moi", "duoc", ","]));
        let stands_alone = (opens || after_a_weight) && (unit == "months" || self.tokens.len() <= end + 4);
        // "Cho bé 3 ngày" is as often the length of a course.
        let has_another_age = self.tokens.iter().any(|token| token.is_any(&["tuoi", "lon"])) && unit != "months";
        // "9 tháng 8 kg".
        let weight = numeral::at(self.tokens, end + usize::from(self.tokens.get(end).is_some_and(|it| it.is(","))));
        let is_weighed = unit == "months"
            && !self.tokens.iter().any(|it| it.is("tuoi"))
            && weight.is_some_and(|kg| kg.value <= 20.into() && self.word(kg.end, "kilograms").is_some())
            && !self.tokens.iter().any(|it| it.is_any(&["sut", "giam", "tang", "trong"]));
        let is_introduced =
            is_weighed || self.led_by("young").is_some() || (unit == "months" && self.led_by("patient").is_some());
        let is_age = (born || ((is_introduced || stands_alone) && !has_another_age)) && (unit != "hours" || born);
        (is_age && self.word(end, "not_age").is_none()).then_some((months, end))
    }
}
