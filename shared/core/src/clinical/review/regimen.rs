//! The strength and the directions of one product: "500mg, 2v x 3 lần", "sáng 1 tối 1".

use rust_decimal::Decimal;

use super::cues::{self, Cue};
use crate::clinical::calculate::{Stretch, days_in};
use crate::quantity::{self, Body, Bound, Quantity, Role, Unit};
use crate::text::{Found, Token, tokenize};
use crate::vocabulary::{Route, routes_at};

/// A bare "x 3" is times a day up to here, and beyond it the number handed over.
const MOST_TIMES: u32 = 6;
/// A count that nothing marks as a dose is taken for one up to here.
const MOST_PIECES: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Amount {
    pub value: Decimal,
    /// Milligrams, or another unit that converts to nothing.
    pub unit: Unit,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Portion {
    Pieces(Decimal),
    Millilitres(Decimal),
    Of(Amount),
    PerKilogram(Amount),
}

/// Of a range, the end that gives the most.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Regimen {
    /// One for each ingredient.
    pub strengths: Vec<Amount>,
    /// A strength had no unit, and was taken as milligrams.
    pub assumed_mg: bool,
    pub per_millilitres: Option<Decimal>,
    pub each: Option<Portion>,
    /// One for each time of day that is named with its own portion.
    pub by_time: Vec<Portion>,
    pub daily: Option<Portion>,
    /// The prescriber's own daily limit.
    pub at_most: Option<Portion>,
    pub times: Option<Decimal>,
    pub days_a_week: Option<Decimal>,
    /// For how many days. Of several stages, the shortest.
    pub days: Option<Decimal>,
    pub routes: Vec<Route>,
    /// It gives a portion in a form that is not read, such as per square metre or a rate.
    pub unread: bool,
}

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

impl Regimen {
    pub fn read(text: &str) -> Self {
        let text = spelled_out(text);
        let tokens = tokenize(&text);
        let (cues, regimen) = (cues::scan(&tokens), Self::default());
        let mut reader = Reader { tokens: &tokens, cues, regimen, loose: None, timed: Vec::new(), weekly_times: None };
        quantity::read(&tokens).iter().for_each(|quantity| reader.take(quantity));
        reader.finish()
    }

    /// In "A 325 mg + B 37,5 mg, 1 viên x 3" the count is for both. An amount in milligrams is B's alone.
    pub fn borrow_directions(&mut self, next: Regimen) {
        let mut portions = next.each.iter().chain(&next.daily).chain(&next.by_time);
        if !self.has_schedule() && portions.all(|portion| matches!(portion, Portion::Pieces(_))) {
            let own = std::mem::take(self);
            *self = Self {
                strengths: own.strengths,
                assumed_mg: own.assumed_mg,
                per_millilitres: own.per_millilitres,
                ..next
            };
        }
    }

    pub fn has_schedule(&self) -> bool {
        self.times.is_some() || self.daily.is_some() || !self.by_time.is_empty() || self.days_a_week.is_some()
    }
}

/// Writes out "2v", "3l/ng", "bid", "q8h" and "1-0-1".
fn spelled_out(text: &str) -> String {
    let tokens = tokenize(text);
    let (mut out, mut at) = (String::new(), 0);
    let is = |at: usize, any: &[&str]| tokens.get(at).is_some_and(|token| token.is_any(any));
    let is_number = |at: usize| tokens.get(at).is_some_and(|token| token.number().is_some());
    while let Some(token) = tokens.get(at) {
        let is_digit = |at: usize| is_number(at) && tokens[at].text.len() == 1;
        let digits =
            (0..4).take_while(|place| is_digit(at + 2 * place) && (*place == 0 || is(at + 2 * place - 1, &["-"])));
        let digits = digits.count();
        if digits >= 3 {
            let times = ["sáng", "trưa", "chiều", "tối"].iter().enumerate().take(digits);
            out.extend(times.map(|(place, time)| format!(" {time} {} viên", tokens[at + 2 * place].text)));
            at += 2 * digits - 1;
            continue;
        }
        let counted = at > 0 && (is_number(at - 1) || is(at - 1, &["½", "nua"]));
        let word = match token.folded.as_str() {
            "v" | "vien" | "tab" | "cap" if counted => " viên ",
            "vx" if counted => " viên x ",
            "mgx" if counted => " mg x ",
            "chai" | "tui" if counted => " lọ ",
            "l" | "cu" if counted => " lần ",
            "s" | "t" | "c" | "tr"
                if is_number(at + 1 + usize::from(is(at + 1, &[":"])))
                    && token.text.starts_with(char::is_uppercase)
                    && !token.glued =>
            {
                " sáng "
            }
            "ng" | "n" | "d" if at > 0 && is(at - 1, &["/"]) => "ngày ",
            "qd" | "qhs" => " 1 lần/ngày ",
            // Between two numbers, "toi" would read as the "tới" of a range.
            "toi" if token.marks.is_empty() => "tối",
            "/" if is_number(at + 1) && !is(at + 1, &["24"]) && is(at + 2, &["gio", "h"]) => " mỗi ",
            "bid" => " 2 lần/ngày ",
            "tid" => " 3 lần/ngày ",
            "qid" => " 4 lần/ngày ",
            "q" if is_number(at + 1) => " mỗi ",
            "x" | "×" | "*" => " x ",
            _ => token.text,
        };
        out.push_str(if token.glued { "" } else { " " });
        out.push_str(word);
        at += 1;
    }
    out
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
            Unit::Tablet | Unit::Sachet | Unit::Ampoule | Unit::Vial => {
                let half = if self.is(Some(quantity.at.end), &["ruoi"]) { Decimal::new(5, 1) } else { Decimal::ZERO };
                self.place(quantity, Portion::Pieces(value.saturating_add(half)));
            }
            Unit::Drop | Unit::Puff => self.regimen.unread = true,
            unit if unit.base() == Unit::Millilitre && self.regimen.per_millilitres.is_some() && directed => {
                self.place(quantity, Portion::Millilitres(quantity.base_value().map_or(value, |span| span.high)));
            }
            unit if unit.is_dose() && unit.base() != Unit::Millilitre => self.take_amount(quantity, directed),
            _ => {}
        }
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
        let is_small = |value: &Decimal| *value <= MOST_TIMES.into();
        let multiplier = self.tokens.get(end + 1).and_then(Token::number).filter(|_| self.is(Some(end), &["x", "/"]));
        let multiplied = multiplier.is_some_and(|times| {
            self.is(Some(end + 2), &["lan", "-"]) || is_small(&times) && Unit::at(self.tokens, end + 2).is_none()
        }) && self.is(Some(end), &["x"]);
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
                && !is_many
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
