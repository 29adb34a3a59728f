//! Decides what each quantity on a line is: a strength, a portion, a count or the number handed over.

use rust_decimal::Decimal;

use super::{Amount, Portion, Regimen};
use crate::clinical::calculate::{Stretch, days_in};
use crate::clinical::review::cues::{self, Cue};
use crate::quantity::{self, Body, Bound, Quantity, Role, Unit};
use crate::text::{Found, Token};
use crate::vocabulary::{Route, routes_at};

/// A bare "x 3" is times a day up to here, and beyond it the number handed over.
const MOST_TIMES: u32 = 6;
/// A count that nothing marks as a dose is taken for one up to here.
const MOST_PIECES: u32 = 4;

struct Reader<'a> {
    tokens: &'a [Token<'a>],
    cues: Vec<Found<'static, Cue>>,
    regimen: Regimen,
    /// A small count that may be the dose or the number handed over.
    loose: Option<Portion>,
    /// The portions that stand by a time of day, with their positions.
    timed: Vec<(usize, Portion)>,
    weekly_times: Option<Decimal>,
}

pub fn read(tokens: &[Token]) -> Regimen {
    let (cues, regimen) = (cues::scan(tokens), Regimen::default());
    let mut reader = Reader { tokens, cues, regimen, loose: None, timed: Vec::new(), weekly_times: None };
    quantity::read(tokens).iter().for_each(|quantity| reader.take(quantity));
    reader.finish()
}

impl Reader<'_> {
    fn is(&self, at: Option<usize>, any: &[&str]) -> bool {
        at.and_then(|at| self.tokens.get(at)).is_some_and(|token| token.is_any(any))
    }

    /// The last word before `at`, past a verb and a colon: the "ngày" of "ngày uống: 2 viên".
    fn lead_in(&self, at: usize) -> Option<usize> {
        const PASSED: &[&str] = &[":", "(", "uong", "dung", "tiem", "truyen", "dat", "ngam", "nhai", "u"];
        (0..at).rev().find(|&before| !self.tokens[before].is_any(PASSED))
    }

    fn cue_over(&self, at: Option<usize>) -> Option<Cue> {
        self.cues.iter().find(|cue| at.is_some_and(|at| cue.at.contains(&at))).map(|cue| *cue.meaning)
    }

    /// The words in or after a quantity say that it is for each of this period.
    fn is_per(&self, quantity: &Quantity, period: &[&str]) -> bool {
        let end = quantity.at.end;
        let inside = quantity.at.clone().skip(1).any(|at| self.is(Some(at - 1), &["/"]) && self.is(Some(at), period));
        let opens_the_next = self.tokens.get(end + 2).is_some_and(|next| next.number().is_some());
        let is_each = self.is(Some(end), &["/"]) || self.is(Some(end), &["moi", "mot", "hang"]) && !opens_the_next;
        inside || is_each && self.is(Some(end + 1), period)
    }

    fn take(&mut self, quantity: &Quantity) {
        let (start, value) = (quantity.at.start, quantity.value.high);
        let lead_in = self.lead_in(start);
        let after_x = self.is(start.checked_sub(1), &["x"]);
        let directed = self.cues.iter().any(|cue| cue.at.start < start && cue.at.start > 0 && cue.meaning.directs());
        let is_a_name = self.cue_over(Some(start)) == Some(Cue::Weekly) && quantity.unit != Unit::Times;
        match quantity.unit {
            _ if is_a_name || self.cue_over(lead_in) == Some(Cue::Supply) => {}
            Unit::Times
                if self.is_per(quantity, &["tuan"])
                    || self.is(lead_in, &["tuan"]) && !self.is_per(quantity, &["ngay"]) =>
            {
                self.weekly_times = Some(value);
            }
            Unit::Times if quantity.role == Role::Once || self.is_per(quantity, &["thang", "nam", "dot"]) => {}
            Unit::Times if self.is(lead_in, &["gio", "h", "tieng", "/"]) => {}
            Unit::Times => {
                let divides = self.is(lead_in, &["chia", "lam", "deu", "thanh"]);
                if divides && self.regimen.daily.is_none() {
                    self.regimen.daily = self.regimen.each.take().or(self.loose.take());
                }
                let limits = quantity.bound == Bound::Maximum;
                self.regimen.times = self.regimen.times.filter(|_| !limits).max(Some(value));
            }
            Unit::Hour if quantity.role == Role::Interval || self.is(lead_in, &["moi", "cach", "nhau"]) => {
                let times = Decimal::from(24).checked_div(quantity.value.low).map(|times| times.floor());
                self.regimen.times = self.regimen.times.or(times.filter(|times| !times.is_zero()));
            }
            Unit::Day | Unit::Week | Unit::Month if self.is_a_length(quantity) => {
                self.regimen.days = self.regimen.days.into_iter().chain(days_in(quantity)).min();
            }
            Unit::Bare if self.is(lead_in, &["chia"]) && value <= MOST_TIMES.into() => {
                self.regimen.daily = self.regimen.daily.or_else(|| self.regimen.each.take().or(self.loose.take()));
                self.regimen.times = self.regimen.times.or(Some(value));
            }
            Unit::Bare if after_x && !self.is(Some(quantity.at.end), &["x"]) => {
                self.regimen.times = self.regimen.times.or(Some(value).filter(|&times| times <= MOST_TIMES.into()));
            }
            Unit::Bare if !directed && self.opens_a_strength(quantity) => {
                self.regimen.assumed_mg |= !self.is(Some(quantity.at.end), &["/", "+"]);
                self.regimen.strengths.push(Amount { value, unit: Unit::Milligram });
            }
            Unit::Bare if value <= Decimal::TEN && self.is_a_count(quantity, lead_in) => {
                self.place(quantity, Portion::Pieces(value));
            }
            // Nobody takes "20,3 viên": two figures have run together.
            Unit::Tablet | Unit::Sachet | Unit::Ampoule | Unit::Vial
                if value >= Decimal::TEN && !value.is_integer() =>
            {
                self.regimen.unread = true;
            }
            Unit::Tablet | Unit::Sachet | Unit::Ampoule | Unit::Vial => {
                let half = if self.is(Some(quantity.at.end), &["ruoi"]) { Decimal::new(5, 1) } else { Decimal::ZERO };
                self.place(quantity, Portion::Pieces(value.saturating_add(half)));
            }
            Unit::Drop | Unit::Puff => self.regimen.unread = true,
            unit if unit.base() == Unit::Millilitre => {
                let volume = quantity.base_value().map_or(value, |span| span.high);
                match self.regimen.per_millilitres {
                    Some(_) if directed || self.is_scheduled(quantity) => {
                        self.place(quantity, Portion::Millilitres(volume))
                    }
                    Some(_) => self.regimen.millilitres = Some(volume),
                    None => {}
                }
            }
            unit if unit.is_dose() => self.take_amount(quantity, directed),
            _ => {}
        }
    }

    /// The "x 3" or "x 3 lần" at `at` counts doses, as "x 3 lọ" does not.
    fn is_multiplied(&self, at: usize) -> bool {
        let times = self.tokens.get(at + 1).and_then(Token::number).filter(|_| self.is(Some(at), &["x"]));
        times.is_some_and(|times| {
            self.is(Some(at + 2), &["lan", "-"])
                || times <= MOST_TIMES.into() && Unit::at(self.tokens, at + 2).is_none()
        })
    }

    fn is_scheduled(&self, portion: &Quantity) -> bool {
        let next = Some(portion.at.end);
        self.is_multiplied(portion.at.end)
            || self.is_per(portion, &["lan", "ngay"])
            || self.is(next, &["moi", "cach"]) && !self.is(Some(portion.at.end + 1), &["lan", "ngay", "dung"])
            || self.cue_over(next) == Some(Cue::Time)
    }

    /// "Trong 5 ngày", "x 5 ngày" or "uống 5 ngày", but not the "uống 1 ngày 2 lần" of a schedule.
    fn is_a_length(&self, time: &Quantity) -> bool {
        let is_led = time.role == Role::Amount && self.is(time.at.start.checked_sub(1), &["x", "uong", "dung", "tiem"]);
        let opens_a_count = self.tokens.get(time.at.end).is_some_and(|next| next.number().is_some());
        (time.role == Role::Duration || is_led) && !opens_a_count && !self.is_per(time, &["tuan", "thang"])
    }

    fn opens_a_strength(&self, quantity: &Quantity) -> bool {
        let before = quantity.at.start.checked_sub(1);
        let counts = self.is(Some(quantity.at.end), &["x"]) && quantity.value.high <= MOST_PIECES.into();
        let follows_one = self.is(before, &["/", "+"]);
        before.is_some()
            && (follows_one || self.regimen.strengths.is_empty() && !counts && !self.is(before, &["|", ",", "vien"]))
    }

    fn is_a_count(&self, quantity: &Quantity, lead_in: Option<usize>) -> bool {
        let next = Some(quantity.at.end);
        self.cue_over(lead_in) == Some(Cue::Time)
            || self.cue_over(next) == Some(Cue::Time)
            || self.is(next, &["x"])
            || self.is(lead_in, &["lan", "ngay"]) && !self.is(next, &["/", "-"])
    }

    fn take_amount(&mut self, quantity: &Quantity, directed: bool) {
        let Some(span) = quantity.base_value() else { return };
        let amount = Amount { value: span.high, unit: quantity.unit.base() };
        let of_a_piece = self.is(quantity.at.start.checked_sub(1), &["vien", "goi", "ong", "lo"]);
        let is_a_dose = quantity.basis.body.is_some() || self.is_per(quantity, &["ngay", "lan", "tuan", "24"]);
        let is_a_rate = self.is_per(quantity, &["gio", "h", "phut"]) && quantity.role != Role::Interval;
        if quantity.basis.body == Some(Body::SquareMetre) || is_a_rate && !self.is_per(quantity, &["24"]) {
            self.regimen.unread = true;
        } else if !is_a_dose && (!directed || of_a_piece && self.regimen.strengths.is_empty()) {
            let repeats =
                self.regimen.strengths.contains(&amount) && !self.is(quantity.at.start.checked_sub(1), &["/", "+"]);
            self.regimen.strengths.extend((!repeats).then_some(amount));
            self.regimen.per_millilitres = self.regimen.per_millilitres.or(quantity.basis.millilitres);
        } else if !of_a_piece {
            let per_kilogram = quantity.basis.body.is_some();
            self.place(quantity, if per_kilogram { Portion::PerKilogram(amount) } else { Portion::Of(amount) });
        }
    }

    /// Decides whether a portion is a dose, a day's total or the number handed over.
    fn place(&mut self, quantity: &Quantity, portion: Portion) {
        let (start, end) = (quantity.at.start, quantity.at.end);
        let end = end + usize::from(self.is(Some(end), &["ruoi"]));
        let lead_in = self.lead_in(start);
        let multiplied = self.is_multiplied(end);
        let is_counted = lead_in.is_some_and(|at| {
            at > 0
                && (self.is(Some(at - 1), &["/"])
                    || self.tokens[at - 1].number().is_some() && !self.is(Some(at - 1), &["1"]))
        });
        let for_a_day = self.is_per(quantity, &["ngay", "24"]) && !self.is_per(quantity, &["lan"])
            || self.is(lead_in, &["ngay"]) && !is_counted && !multiplied && !self.is_per(quantity, &["lan"]);
        let next_word =
            (end..self.tokens.len()).find(|&at| !self.is(Some(at), &["vao", "buoi", "uong", "moi", "luc", "("]));
        let handed_over = self.is(start.checked_sub(1), &["x", "|"]);
        let is_many = matches!(portion, Portion::Pieces(count) if count > MOST_PIECES.into());
        let by_time = self.cue_over(lead_in) == Some(Cue::Time)
            || self.cue_over(next_word) == Some(Cue::Time)
                && (!is_many || !handed_over && self.is_last_count(end))
                && !multiplied
                && !self.opens_own_portion(next_word, handed_over);
        let has_a_verb = lead_in != start.checked_sub(1) && !self.is(start.checked_sub(1), &[":", "("]);
        let regimen = &self.regimen;
        if quantity.bound == Bound::Maximum && !self.is_per(quantity, &["lan"]) {
            self.regimen.at_most = Some(portion);
        } else if for_a_day {
            self.regimen.daily = Some(portion);
        } else if by_time {
            self.timed.push((start, portion));
        } else if multiplied
            || has_a_verb
            || self.is(lead_in, &["lan", "tuan"])
            || self.is_per(quantity, &["lan", "tuan"])
        {
            self.regimen.each = regimen.each.or(Some(portion));
        } else if !is_many || !handed_over && self.is(Some(end), &["moi", "cach", "chia"]) {
            self.loose = Some(portion);
        }
    }

    /// "8 viên sáng" is the dose, unless a count of the morning's own follows.
    fn is_last_count(&self, end: usize) -> bool {
        let is_untimed = |at: usize| {
            let next = (at + 1..self.tokens.len()).find(|&at| !self.is(Some(at), &["vao", "buoi"]));
            self.is(Some(at), &["vien", "goi", "ong"]) && self.cue_over(next) != Some(Cue::Time)
        };
        !self.times_of_day().any(|time| time >= end && self.has_a_count_after(time))
            && !(end..self.tokens.len()).any(is_untimed)
    }

    /// The distinct days in "thứ 2, thứ 4, thứ 6" or "thứ 2, 4, 6".
    fn weekdays(&self) -> usize {
        const NAMES: [[&str; 2]; 6] =
            [["2", "hai"], ["3", "ba"], ["4", "tu"], ["5", "nam"], ["6", "sau"], ["7", "bay"]];
        let (mut days, mut is_listing) = (0_u8, false);
        for (at, token) in self.tokens.iter().enumerate() {
            let follows_its_word = self.is(at.checked_sub(1), &["thu"]);
            let is_listed = is_listing && token.number().is_some() && Unit::at(self.tokens, at + 1).is_none();
            let named = token.folded.split(',').filter_map(|word| NAMES.iter().position(|day| day.contains(&word)));
            let named = named.fold(0, |all, day| all | 1 << day);
            if named != 0 && (follows_its_word || is_listed) {
                (days, is_listing) = (days | named, true);
            } else if token.is("nhat") && self.is(at.checked_sub(1), &["chu"]) {
                days |= 1 << NAMES.len();
            } else {
                is_listing &= token.is_any(&[",", "-", "va", "/"]);
            }
        }
        days.count_ones() as usize
    }

    /// A ward's "8h-20h" or "8h, 16h, 24h". Two close hours may be the range of an interval.
    fn clock_times(&self) -> Option<Decimal> {
        let is_hour = |at: &usize| self.tokens[*at].number().is_some() && self.is(Some(at + 1), &["h"]);
        let first = (1..self.tokens.len()).find(is_hour)?;
        let is_next = |at: &usize| is_hour(at) && (*at == first || self.is(Some(at - 1), &["-", ",", "va"]));
        let hours: Vec<_> = (first..self.tokens.len()).step_by(3).take_while(is_next).collect();
        let span = self.tokens[*hours.last()?].number()? - self.tokens[first].number()?;
        let is_a_length = self.is(Some(first - 1), &["moi", "cach", "nhau", "trong", "sau", "tu"]);
        (!is_a_length && (hours.len() > 2 || span >= 6.into())).then(|| hours.len().into())
    }

    /// In "x 3 viên sáng 1 viên", the morning has a count of its own.
    fn opens_own_portion(&self, time: Option<usize>, handed_over: bool) -> bool {
        let ends_with_a_count = self.times_of_day().last().is_some_and(|last| self.has_a_count_after(last));
        time.is_some() && ends_with_a_count && (handed_over || self.timed.is_empty())
    }

    fn has_a_count_after(&self, time: usize) -> bool {
        let mut after =
            (time + 1..self.tokens.len()).skip_while(|&at| self.is(Some(at), &[":", "uong", "ngu", "khi", "di"]));
        after.next().is_some_and(|at| {
            self.tokens[at].number().is_some() && !self.is(Some(at + 1), &["h", "gio", "ngay", "lan", "phut"])
        })
    }

    /// "Tối trước khi ngủ" is one time.
    fn times_of_day(&self) -> impl Iterator<Item = usize> {
        let times = || self.cues.iter().filter(|cue| *cue.meaning == Cue::Time);
        let is_bedtime_again =
            move |cue: &Found<Cue>| cue.at.len() > 1 && times().any(|other| self.is(Some(other.at.start), &["toi"]));
        times().filter(move |cue| !is_bedtime_again(cue)).map(|cue| cue.at.start)
    }

    fn finish(mut self) -> Regimen {
        let times: Vec<_> = self.times_of_day().collect();
        let time_first = times.last().is_some_and(|&last| self.timed.iter().any(|(at, _)| *at > last));
        // "Sáng, tối 1 viên" and "1 viên sáng và tối" give each time the one portion.
        let portion_at = |time: &usize| match time_first {
            true => self.timed.iter().find(|(at, _)| at > time),
            false => self.timed.iter().rfind(|(at, _)| at < time).or(self.timed.first()),
        };
        self.regimen.by_time = times.iter().filter_map(portion_at).map(|(_, portion)| *portion).collect();
        let is_hourly = self.tokens.windows(2).any(|two| two[0].is("moi") && two[1].is_any(&["gio", "tieng"]));
        self.regimen.times = self.regimen.times.or(self.clock_times()).or(is_hourly.then(|| 24.into()));
        let weekdays = self.weekdays();
        self.weekly_times = self.weekly_times.max((weekdays > 1).then(|| weekdays.into()));
        let is_daily = self.regimen.has_schedule() || !times.is_empty() || self.says_every_day();
        let is_weekly = self.weekly_times.is_some() || cues::occurs(Cue::Weekly, self.tokens);
        let routes = self.routes();
        let mut regimen = self.regimen;
        regimen.times = regimen.times.or((!times.is_empty()).then(|| times.len().into()));
        if regimen.by_time.is_empty() && regimen.daily.is_none() {
            regimen.each = regimen.each.or(self.loose);
        }
        if is_weekly || is_daily {
            regimen.times = regimen.times.or(regimen.daily.is_none().then_some(Decimal::ONE));
            regimen.days_a_week = Some(if is_weekly { self.weekly_times.unwrap_or(Decimal::ONE) } else { 7.into() });
        }
        let opens = Stretch::Loading.is_in(self.tokens) || Stretch::FirstDay.is_in(self.tokens);
        // In "ngày đầu 2 viên, rồi 1 viên x 4 ngày" the length is not the first dose's.
        let is_staged = self.tokens.iter().any(|token| token.is_any(&["roi", "do", "tiep", "duy"]));
        let days = if opens && (is_staged || regimen.days.is_none()) { Some(Decimal::ONE) } else { regimen.days };
        Regimen { days, routes, ..regimen }
    }

    fn says_every_day(&self) -> bool {
        self.tokens.windows(2).any(|pair| pair[0].is_any(&["moi", "hang", "/"]) && pair[1].is("ngay"))
    }

    fn routes(&self) -> Vec<Route> {
        let named = (1..self.tokens.len()).filter_map(|at| routes_at(self.tokens, at));
        match named.map(|(_, routes)| routes).filter(|routes| !routes.is_empty()).min_by_key(|routes| routes.len()) {
            Some(routes) => routes.to_vec(),
            None if self.tokens.iter().any(|token| token.is_any(&["vien", "goi", "siro"])) => vec![Route::Oral],
            None => Vec::new(),
        }
    }
}
