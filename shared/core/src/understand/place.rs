//! Where a patient lies on the ward.

use serde::{Deserialize, Serialize};

use super::measures::Measure;
use super::pieces::Parsed;

/// The bed, then the room.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place([Option<String>; 2]);

impl Place {
    pub(super) fn read(parsed: &Parsed) -> Self {
        let mut place = Self::default();
        for figure in &parsed.measures {
            if let Measure::Place { kind, number } = figure.measure {
                place.0[kind] = Some(parsed.words(&(number..figure.at.end)).trim_start_matches('0').to_lowercase());
            }
        }
        place
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).any(|(one, other)| one.is_some() && other.is_some() && one != other)
    }

    pub fn is_the_bed_of(&self, other: &Self) -> bool {
        self.0[0].is_some() && self.0[0] == other.0[0] && !self.differs_from(other)
    }

    pub fn updated(&self, said: &Self) -> Self {
        Self([0, 1].map(|kind| said.0[kind].clone().or_else(|| self.0[kind].clone())))
    }
}
