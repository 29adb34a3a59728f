//! What a sentence states that code can compare exactly.

use std::ops::Range;

use smol_str::SmolStr;

use super::cue::Side;
use super::stance::Stance;
use crate::formulary::Band;
use crate::formulary::scope::mention;
use crate::quantity::{Basis, Bound, Quantity, Role, Span, Unit};
use crate::vocabulary::{Population, Route};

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
    Band(Quantity, Kind, Band),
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
    Gestation,
    Weight,
    Clearance,
    Group,
    /// Kidneys, liver, pregnancy or dialysis.
    State,
    Route,
    Axis(&'static str),
}

impl Kind {
    pub const BANDS: [Self; 4] = [Self::Age, Self::Gestation, Self::Weight, Self::Clearance];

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
    /// The patients that a mention names. Routes are left out, since the verifier also needs their words.
    pub fn of(mention: mention::What, quantity: Option<Quantity>) -> Vec<Self> {
        use mention::What as Named;
        let band = |kind, band| quantity.map(|quantity| Self::Band(quantity, kind, band)).into_iter().collect();
        match mention {
            Named::Group(population) => vec![Self::Who(population)],
            Named::Infant | Named::Teenager | Named::Bigger => vec![Self::Who(Population::Child)],
            Named::Organs => vec![Self::Who(Population::Renal), Self::Who(Population::Hepatic)],
            Named::Dialysis => vec![Self::Dialysis],
            Named::Age(months, _) => band(Kind::Age, months),
            Named::Gestation(weeks) => band(Kind::Gestation, weeks),
            Named::Weight(kilograms) => band(Kind::Weight, kilograms),
            Named::Clearance(flow) => band(Kind::Clearance, flow),
            _ => Vec::new(),
        }
    }

    pub fn figure(quantity: Quantity) -> Self {
        let Quantity { unit, basis, role, bound, value, .. } = quantity;
        let kind = match role {
            Role::Interval => Kind::Interval,
            Role::Frequency | Role::Division | Role::Once => Kind::Count,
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

impl Fact {
    pub fn kind(&self) -> Kind {
        match self.what {
            What::Figure(_, kind) | What::Band(_, kind, _) => kind,
            What::Who(population) if population.is_age_group() => Kind::Group,
            What::Who(_) | What::Dialysis => Kind::State,
            What::Route(_) => Kind::Route,
            What::Side(side) => Kind::Axis(side.axis),
        }
    }

    pub fn quantity(&self) -> Option<&Quantity> {
        if let What::Figure(quantity, _) | What::Band(quantity, ..) = &self.what { Some(quantity) } else { None }
    }

    pub fn is_capped(&self) -> bool {
        self.kind().is_given() && self.quantity().is_some_and(|quantity| quantity.bound == Bound::Maximum)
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
