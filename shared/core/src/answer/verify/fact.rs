//! What a sentence states that code can compare exactly.

use std::ops::Range;

use smol_str::SmolStr;

use super::cue::Side;
use super::stance::Stance;
use crate::quantity::{Basis, Bound, Quantity, Role, Span, Unit};
use crate::text::Token;
use crate::vocabulary::{Population, Route};

/// How many tokens before a time the word "trẻ" may stand, to make it an age.
const AGE_REACH: usize = 5;

#[derive(Debug, Clone)]
pub(super) struct Fact {
    pub at: Range<usize>,
    pub written: SmolStr,
    pub what: What,
    pub stance: Stance,
}

#[derive(Debug, Clone)]
pub(super) enum What {
    Figure(Quantity, Kind),
    Who(Population),
    Dialysis,
    Route(&'static [Route]),
    Side(Side),
}

/// A rule has one fact of each kind, so a second one opens another rule.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Dose(Unit),
    Limit(Unit),
    Count,
    Interval,
    /// "một lần" or "một liều" alone, which is as often an article as a count.
    OneTime,
    Measure(Unit),
    Age,
    Weight,
    Clearance,
    Group,
    /// Kidneys, liver, pregnancy or dialysis.
    State,
    Route,
    Axis(&'static str),
}

impl Kind {
    pub const BANDS: [Self; 3] = [Self::Age, Self::Weight, Self::Clearance];

    pub fn is_band(self) -> bool {
        Self::BANDS.contains(&self)
    }

    /// It says whom a rule is for, or by which route.
    pub fn is_condition(self) -> bool {
        self.is_band() || matches!(self, Self::Group | Self::State | Self::Route)
    }

    pub fn is_amount(self) -> bool {
        matches!(self, Self::Dose(_) | Self::Limit(_))
    }

    pub fn is_schedule(self) -> bool {
        matches!(self, Self::Count | Self::Interval)
    }

    /// A figure that a rule gives, as against one that says whom it is for.
    pub fn is_given(self) -> bool {
        self.is_amount() || self.is_schedule() || matches!(self, Self::Measure(_))
    }
}

impl What {
    pub fn figure(tokens: &[Token], quantity: Quantity) -> Self {
        let Quantity { unit, basis, role, bound, value, .. } = quantity;
        let kind = match role {
            Role::Age => Kind::Age,
            Role::Interval => Kind::Interval,
            Role::Frequency | Role::Division | Role::Once => Kind::Count,
            Role::Amount if unit.base() == Unit::Minute && is_age(tokens, &quantity) => Kind::Age,
            _ if unit == Unit::Kilogram => Kind::Weight,
            _ if unit == Unit::Millilitre && basis.period == Some(1) && basis.body.is_none() => Kind::Clearance,
            _ if unit == Unit::Times && value == Span::of(1) && (basis, bound) == (Basis::default(), Bound::Exact) => {
                Kind::OneTime
            }
            _ if !unit.is_dose() || basis.millilitres.is_some() => Kind::Measure(unit.base()),
            _ if matches!(bound, Bound::Maximum | Bound::UpTo) => Kind::Limit(unit.base()),
            _ => Kind::Dose(unit.base()),
        };
        Self::Figure(quantity, kind)
    }
}

fn is_age(tokens: &[Token], time: &Quantity) -> bool {
    let before = tokens[..time.at.start].iter().rev().take(AGE_REACH);
    let leads_to_age = ["em", "nho", "tu", "tren", "duoi", "thieu", "du", "thang", "non", "(", "<", ">", "≥", "≤", "="];
    let subject = before.into_iter().find(|token| !token.is_any(&leads_to_age));
    let of_gestation = tokens.get(time.at.end).is_some_and(|next| next.is("thai"));
    !matches!(time.unit, Unit::Minute | Unit::Hour)
        && (of_gestation || subject.is_some_and(|token| token.is_any(&["tre", "sinh", "be", "nhi", "thai", "tuoi"])))
}

impl Fact {
    pub fn kind(&self) -> Kind {
        match self.what {
            What::Figure(_, kind) => kind,
            What::Who(population) if population.is_age_group() => Kind::Group,
            What::Who(_) | What::Dialysis => Kind::State,
            What::Route(_) => Kind::Route,
            What::Side(side) => Kind::Axis(side.axis),
        }
    }

    pub fn quantity(&self) -> Option<&Quantity> {
        if let What::Figure(quantity, _) = &self.what { Some(quantity) } else { None }
    }

    pub fn who(&self) -> Option<Population> {
        if let What::Who(population) = self.what { Some(population) } else { None }
    }

    pub fn routes(&self) -> &'static [Route] {
        if let What::Route(routes) = self.what { routes } else { &[] }
    }

    pub fn side(&self) -> Option<Side> {
        if let What::Side(side) = self.what { Some(side) } else { None }
    }
}
