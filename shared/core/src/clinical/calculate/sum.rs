//! The arithmetic of one rule: amount × size, cut to its maxima, then divided or added up.

use rust_decimal::prelude::ToPrimitive;
use rust_decimal::{Decimal, RoundingStrategy};

use super::body;
use crate::clinical::rule::{Cap, Kind, Over, Rule, Schedule};
use crate::formulary::scope::Fit;
use crate::patient::Patient;
use crate::quantity::{DAY, Span, Unit};
use crate::wording::calculation as words;

/// A daily total is worked out for a steady schedule, not for doses minutes or an hour or two apart.
const MOST_STEADY_DOSES: u32 = 6;
/// The ways of dividing a total that are shown one by one.
const MOST_DIVISIONS: u32 = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Single,
    Total,
    /// A maximum, worked out for this patient.
    Most,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Sum {
    pub part: Part,
    /// Rounded for showing.
    pub value: Span,
    pub unit: Unit,
    pub over: Over,
    /// How often a single dose is given.
    pub schedule: Schedule,
    pub capped: bool,
    /// It is a maximum by weight or surface.
    pub by_body: bool,
    /// The id of another passage, whose maximum it uses.
    pub cap_from: Option<String>,
    pub working: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Outcome {
    Sums(Vec<Sum>),
    /// The result turns on whether a maximum is for one dose or for the day.
    UnsureMaximum,
    /// The rule is in doubt, or a measure is missing.
    Nothing,
}

/// A cap, in the rule's unit and for this patient.
struct Limit<'a> {
    cap: &'a Cap,
    value: Decimal,
}

/// An exact amount on its way to being shown.
struct Figure<'a> {
    value: Span,
    working: String,
    cut_by: Option<&'a Cap>,
}

struct Worker<'a> {
    rule: &'a Rule,
    patient: &'a Patient,
    limits: Vec<Limit<'a>>,
}

pub fn compute(rule: &Rule, patient: &Patient) -> Outcome {
    let worker = limits(rule, patient).filter(|_| rule.doubt.is_none()).map(|limits| Worker { rule, patient, limits });
    worker.and_then(|worker| worker.outcome()).unwrap_or(Outcome::Nothing)
}

pub(super) fn binds(cap: &Cap, rule: &Rule, patient: &Patient) -> bool {
    cap.amount.unit.base() == rule.amount.unit.base() && cap.scopes.iter().all(|scope| scope.fits(patient) == Fit::Yes)
}

/// The caps that bind this patient. None when a dose by body size has one that can't be worked out.
fn limits<'a>(rule: &'a Rule, patient: &Patient) -> Option<Vec<Limit<'a>>> {
    let limit = |cap: &'a Cap| Some(Limit { cap, value: body::sized(&cap.amount, rule.amount.unit, patient)?.high });
    let limits = rule.caps.iter().filter(|cap| binds(cap, rule, patient)).map(limit);
    if rule.amount.body.is_some() { limits.collect() } else { Some(limits.flatten().collect()) }
}

impl<'a> Worker<'a> {
    fn outcome(&self) -> Option<Outcome> {
        let Rule { amount, kind, .. } = self.rule;
        let value = body::sized(amount, amount.unit, self.patient).filter(|_| amount.unit != Unit::Times)?;
        let size = amount.body.and_then(|body| body::size(body, self.patient));
        let figure = Figure { value, working: words::product(self.rule, size, value), cut_by: None };
        let in_a_day = match (amount.over, self.rule.schedule.doses_in(DAY)) {
            (Over::Dose, Some(count)) => value.high.checked_mul(count.high)?,
            _ => value.high,
        };
        if self.limits.iter().any(|limit| limit.cap.unsure && in_a_day > limit.value) {
            return Some(Outcome::UnsureMaximum);
        }
        let mut sums = match amount.over {
            _ if matches!(kind, Kind::Maximum(_)) => {
                let holds = |over| over == amount.over || (over == Over::DAY && amount.over == Over::Dose);
                let same = |limit: &Limit| holds(limit.cap.amount.over).then(|| (limit.value, String::new()));
                vec![self.sum(Part::Most, amount.over, Schedule::Unstated, self.cut(figure, amount.over, same))]
            }
            Over::Dose => self.add_up(figure)?,
            over => self.divide(figure, over)?,
        };
        sums.extend(self.maxima(&sums));
        Some(Outcome::Sums(sums))
    }

    /// The doses in a period, when the schedule is steady enough to add them up.
    fn steady_count(&self, period: u32) -> Option<Span> {
        let fixed = !matches!(self.rule.schedule, Schedule::Every(value, _) if value.is_range());
        let whole = |count: &Span| count.low.is_integer() && count.high <= MOST_STEADY_DOSES.into();
        self.rule.schedule.doses_in(period).filter(|count| fixed && !self.rule.irregular && whole(count))
    }

    fn add_up(&self, single: Figure<'a>) -> Option<Vec<Sum>> {
        let shares = |over| match over {
            Over::Period(period) if period < DAY => None,
            Over::Period(period) => Some(self.steady_count(period).map_or(Decimal::ONE, |count| count.low)),
            Over::Dose | Over::Course => Some(Decimal::ONE),
        };
        let single = self.cut(single, Over::Dose, |limit| {
            let shares = shares(limit.cap.amount.over)?;
            Some((limit.value.checked_div(shares)?, words::shared_among(shares)))
        });
        let mut sums = Vec::new();
        if let Some(count) = self.steady_count(DAY) {
            let value = single.value.times(count)?;
            let working =
                words::added_up(rounded(single.value, single.cut_by.is_some()), self.rule.amount.unit, count, value);
            let daily = Figure { value, working, cut_by: single.cut_by };
            let same = |limit: &Limit| (limit.cap.amount.over == Over::DAY).then(|| (limit.value, String::new()));
            sums.push(self.sum(Part::Total, Over::DAY, Schedule::Unstated, self.cut(daily, Over::DAY, same)));
        }
        // An interval without its "nếu cần" would read as an order.
        let is_loose = self.rule.irregular && self.rule.schedule.cycle().is_some_and(|cycle| cycle < DAY.into());
        let schedule = if is_loose { Schedule::Unstated } else { self.rule.schedule };
        sums.insert(0, self.sum(Part::Single, Over::Dose, schedule, single));
        Some(sums)
    }

    fn divide(&self, total: Figure<'a>, over: Over) -> Option<Vec<Sum>> {
        let (count, period) = match self.rule.schedule {
            Schedule::Times(count, period) if period.is_none_or(|period| over == Over::Period(period)) => {
                (Some(count), period)
            }
            _ => (None, None),
        };
        let total = self.cut(total, over, |limit| match (limit.cap.amount.over, over) {
            (Over::Dose, _) => Some((limit.value.checked_mul(count?.high)?, words::taken_times(count?.high))),
            (Over::Period(short), Over::Period(long)) if short < long => {
                let times = Decimal::from(long) / Decimal::from(short);
                Some((limit.value.checked_mul(times)?, words::times(times)))
            }
            _ => Some((limit.value, String::new())),
        });
        let counts = count.and_then(|count| Some(count.low.to_u32()?..=count.high.to_u32()?));
        let mut sums = Vec::new();
        for count in counts.into_iter().flatten().take(MOST_DIVISIONS as usize) {
            let value = total.value.over(Span::of(count))?;
            let working =
                words::divided(rounded(total.value, total.cut_by.is_some()), self.rule.amount.unit, count, value);
            let single = Figure { value, working, cut_by: total.cut_by };
            let same = |limit: &Limit| (limit.cap.amount.over == Over::Dose).then(|| (limit.value, String::new()));
            let schedule = Schedule::Times(Span::of(count), period);
            sums.push(self.sum(Part::Single, Over::Dose, schedule, self.cut(single, Over::Dose, same)));
        }
        let schedule = if count.is_some() { Schedule::Unstated } else { self.rule.schedule };
        sums.insert(0, self.sum(Part::Total, over, schedule, total));
        Some(sums)
    }

    /// Cuts a figure to the lowest limit. `allowed` gives what a limit leaves for this figure, and how.
    fn cut(&self, figure: Figure<'a>, over: Over, allowed: impl Fn(&Limit) -> Option<(Decimal, String)>) -> Figure<'a> {
        let lowest =
            self.limits.iter().filter_map(|limit| Some((limit, allowed(limit)?))).min_by_key(|(_, left)| left.0);
        let Some((limit, (most, how))) = lowest.filter(|(_, (most, _))| *most < figure.value.high) else {
            return figure;
        };
        let value = Span { low: figure.value.low.min(most), high: most };
        let size = limit.cap.amount.body.and_then(|body| body::size(body, self.patient));
        let cut = words::cut_to(&limit.cap.amount, size, &how, rounded(value, true), self.rule.amount.unit, over);
        Figure { value, working: figure.working + &cut, cut_by: Some(limit.cap) }
    }

    /// The lowest maximum on each basis, where it tells more than the sums and the quote do.
    fn maxima(&self, sums: &[Sum]) -> Vec<Sum> {
        let is_lowest = |limit: &&Limit| {
            let rivals = self.limits.iter().filter(|other| other.cap.amount.over == limit.cap.amount.over);
            rivals.min_by_key(|other| other.value).is_some_and(|lowest| std::ptr::eq(lowest, *limit))
        };
        let tells = |limit: &&Limit| {
            let over = limit.cap.amount.over;
            let by_body =
                self.limits.iter().any(|other| other.cap.amount.over == over && other.cap.amount.body.is_some());
            let is_reached = sums.iter().any(|sum| sum.over == over && sum.capped);
            !is_reached && (by_body || (limit.cap.from.is_some() && self.rule.amount.body.is_some()))
        };
        let most = |limit: &Limit| {
            let (amount, unit) = (&limit.cap.amount, self.rule.amount.unit);
            let size = amount.body.and_then(|body| body::size(body, self.patient));
            let value = rounded(Span::of(limit.value), true);
            Sum {
                part: Part::Most,
                value,
                unit,
                over: amount.over,
                schedule: Schedule::Unstated,
                capped: false,
                by_body: size.is_some(),
                cap_from: limit.cap.from.clone(),
                working: words::most(amount, size, value, unit),
            }
        };
        self.limits.iter().filter(is_lowest).filter(tells).map(most).collect()
    }

    fn sum(&self, part: Part, over: Over, schedule: Schedule, figure: Figure) -> Sum {
        let capped = figure.cut_by.is_some();
        Sum {
            part,
            value: rounded(figure.value, capped),
            unit: self.rule.amount.unit,
            over,
            schedule,
            capped,
            by_body: false,
            cap_from: figure.cut_by.and_then(|cap| cap.from.clone()),
            working: words::line(self.rule, part, over, schedule, &figure.working),
        }
    }
}

/// To four significant digits, or to a whole number if that keeps more. What is at a maximum is never rounded up.
pub fn rounded(value: Span, at_a_maximum: bool) -> Span {
    let strategy = if at_a_maximum { RoundingStrategy::ToZero } else { RoundingStrategy::MidpointAwayFromZero };
    let round = |value: Decimal| match value {
        _ if value.normalize().scale() <= 2 => value.normalize(),
        _ if value >= Decimal::ONE_THOUSAND => value.round_dp_with_strategy(0, strategy),
        _ => value.round_sf_with_strategy(4, strategy).unwrap_or(value).normalize(),
    };
    Span { low: round(value.low), high: round(value.high) }
}
