//! Holds a patient against a scope.

use std::collections::BTreeSet;

use rust_decimal::Decimal;

use super::{ADULT_MONTHS, Band, Edge, Scope};
use crate::patient::{IMPAIRED_CLEARANCE, Patient};
use crate::vocabulary::Population;

const ELDERLY_MONTHS: u32 = 65 * 12;
/// In ml/phút. Kidneys are sound from here.
const SOUND_FROM: u32 = 90;
/// No adult is taken to weigh less.
const LIGHTEST_ADULT_KG: u32 = 30;

/// Whether a patient meets a scope's conditions.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    No,
    /// It turns on a fact that was not given.
    Unknown,
    Yes,
}

impl Fit {
    fn when(holds: bool) -> Self {
        if holds { Self::Yes } else { Self::No }
    }

    fn within(band: Option<Band>, value: Option<Decimal>) -> Self {
        band.map_or(Self::Yes, |band| value.map_or(Self::Unknown, |value| Self::when(band.holds(value))))
    }
}

impl Scope {
    /// An amount for no named age group is an adult's.
    pub fn fits(&self, patient: &Patient) -> Fit {
        let groups = patient.populations();
        let age = self.fits_age(patient, &groups);
        let state = self.states().map(|state| fits_state(state, patient, &groups)).max();
        let state = if self.clearance.is_some() && !self.has(Population::Hepatic) { None } else { state };
        let who = match state {
            Some(state) if self.either && (self.names_children() || !groups.contains(&Population::Child)) => {
                age.max(state)
            }
            _ => age.min(state.unwrap_or(Fit::Yes)),
        };
        let gestation = if self.names_children() { None } else { patient.weeks_pregnant() };
        who.min(self.fits_weight(patient, &groups))
            .min(self.fits_kidneys(patient))
            .min(Fit::within(self.gestation, gestation))
    }

    /// As [`Scope::fits`], for the age alone.
    pub fn fits_age_of(&self, patient: &Patient) -> Fit {
        self.fits_age(patient, &patient.populations())
    }

    /// The ages that it is for, in months. A band draws the line where it has one, and the groups where it has none.
    pub fn ages(&self) -> Option<Band> {
        let groups = self.age_groups().map(ages_of).reduce(Band::hull);
        let Some(band) = self.age else { return groups };
        let groups = groups.unwrap_or_default();
        let ends_with_childhood = band.high.is_some_and(|high| high.value <= ADULT_MONTHS.into());
        let high = if self.has(Population::Adult) && ends_with_childhood { None } else { band.high.or(groups.high) };
        let low = band.low.or(groups.low.filter(|low| high.is_none_or(|high| low.value < high.value)));
        Some(Band { low, high: high.filter(|high| low.is_none_or(|low| low.value <= high.value)) })
    }

    fn fits_age(&self, patient: &Patient, groups: &BTreeSet<Population>) -> Fit {
        if self.age.is_none() && self.names_children() && self.has(Population::Elderly) && !self.has(Population::Adult)
        {
            // The young and the old are no single stretch of ages.
            let alone = |group| Scope { populations: vec![group], ..Scope::default() }.fits_age(patient, groups);
            return self.age_groups().map(alone).max().unwrap_or(Fit::Yes);
        }
        let unlabelled = (self.amount && !self.giving).then(|| ages_of(Population::Adult));
        let Some(mut ages) = self.ages().or(unlabelled) else { return Fit::Yes };
        if let Some(months) = patient.age_months {
            if let Some(high) = ages.high.filter(|_| !self.age_slack.is_zero()) {
                ages.high = Edge::short_of(high.value + self.age_slack);
            }
            return Fit::when(ages.holds(months));
        }
        let narrowest = [Population::Newborn, Population::Elderly, Population::Child, Population::Adult];
        match narrowest.into_iter().find(|group| groups.contains(group)).map(ages_of) {
            Some(possible) if ages.contains(&possible) => Fit::Yes,
            Some(possible) if !ages.overlaps(&possible) => Fit::No,
            _ => Fit::Unknown,
        }
    }

    fn fits_weight(&self, patient: &Patient, groups: &BTreeSet<Population>) -> Fit {
        let grown = Band { low: Edge::at(LIGHTEST_ADULT_KG), high: None };
        match self.weight.filter(|_| patient.weight_kg.is_none() && groups.contains(&Population::Adult)) {
            Some(band) if !band.overlaps(&grown) => Fit::No,
            _ => Fit::within(self.weight, patient.weight_kg),
        }
    }

    fn fits_kidneys(&self, patient: &Patient) -> Fit {
        let by_clearance = match (self.clearance, patient.clearance) {
            // Dialysis leaves only the lowest band.
            (Some(band), None) if patient.dialysis => Fit::when(band.low.is_none_or(|low| low.value < Decimal::TEN)),
            (band, clearance) => Fit::within(band, clearance),
        };
        match (self.dialysis, self.clearance) {
            (false, _) => by_clearance,
            (true, _) if patient.dialysis => Fit::Yes,
            (true, Some(_)) => by_clearance,
            (true, None) if patient.clearance.is_some_and(|clearance| clearance >= 15.into()) => Fit::No,
            (true, None) => Fit::Unknown,
        }
    }
}

fn fits_state(state: Population, patient: &Patient, groups: &BTreeSet<Population>) -> Fit {
    match (state, patient.clearance) {
        _ if groups.contains(&state) => Fit::Yes,
        (Population::Renal, _) if patient.dialysis => Fit::Yes,
        (Population::Renal, Some(clearance)) if clearance < IMPAIRED_CLEARANCE.into() => Fit::Yes,
        (Population::Renal, Some(clearance)) if clearance >= SOUND_FROM.into() => Fit::No,
        _ => Fit::Unknown,
    }
}

fn ages_of(group: Population) -> Band {
    match group {
        // Just short of a month, so that "28 ngày" is in and "1 tháng" is out.
        Population::Newborn => Band { low: None, high: Edge::short_of(Decimal::new(95, 2)) },
        Population::Child => Band { low: None, high: Edge::short_of(ADULT_MONTHS) },
        Population::Elderly => Band { low: Edge::at(ELDERLY_MONTHS), high: None },
        _ => Band { low: Edge::at(ADULT_MONTHS), high: None },
    }
}
