//! Dose rules, read from the book's sentences at ingest, and the quarantine of numbers that look damaged.
//!
//! `sentence` finds the amounts and cue words, `clause` gives each amount its own words, `read` and `caps` turn a
//! clause into a [`Rule`], and `link` hands a maximum that stands alone to the rules before it.

mod caps;
mod clause;
mod damage;
mod link;
mod names;
mod read;
mod schedule;
mod sentence;
#[cfg(test)]
pub(crate) mod tests;

use std::ops::Range;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use damage::quarantine;
pub use schedule::Schedule;

use crate::formulary::{Passage, Scope};
use crate::quantity::{Body, DAY, Span, Unit, WEEK};
use crate::vocabulary::Section;

/// One amount that the book gives. Whom and what it is for is its passage's scope, narrowed by its own.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Rule {
    pub kind: Kind,
    pub amount: Amount,
    pub stage: Option<Stage>,
    pub schedule: Schedule,
    /// Given as needed, on set days or a few times only, so the schedule gives no daily total.
    pub irregular: bool,
    /// Its words say neither what it is counted per nor how often it is given. It is read as one dose.
    pub bare: bool,
    /// Given in courses.
    pub in_courses: bool,
    pub caps: Vec<Cap>,
    /// The book forbids more than the adult's dose, and that dose was not found.
    pub within_adult_dose: bool,
    /// What its own clause says of the patient and the route.
    pub scope: Option<Scope>,
    /// Why nothing may be computed from it.
    pub doubt: Option<Doubt>,
    /// The bytes of the passage's text that it was read from.
    pub words: Range<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    Dose,
    /// "có thể tới": the top of the doses.
    UpTo,
    /// A maximum that stands alone.
    Maximum(Reach),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// It caps the rules before it, which hold a copy.
    Linked,
    Free,
    /// It turns on something that no scope holds, such as another disease.
    Conditional,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Amount {
    pub value: Span,
    /// [`Unit::Times`] for a maximum number of doses.
    pub unit: Unit,
    pub body: Option<Body>,
    pub over: Over,
}

/// What an amount is the whole of.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Over {
    Dose,
    /// In minutes.
    Period(u32),
    /// Several doses, in no stated time.
    Course,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    Initial,
    Then,
    Maintenance,
    Raised,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Cap {
    pub amount: Amount,
    /// It names no basis, and takes its rule's.
    pub implied: bool,
    /// It could as well be for the day as for one dose.
    pub unsure: bool,
    /// The id of the passage that states it, if that is another.
    pub from: Option<String>,
    /// It binds only a patient who meets all of these.
    pub scopes: Vec<Scope>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Doubt {
    /// A threshold, a level or a pack's content.
    Mention,
    /// An increase or a decrease.
    Step,
    OtherDrug,
    /// It is not clear what the amount is counted per.
    Basis,
    /// Its maximum stands in quarantined text.
    DamagedMaximum,
}

impl Over {
    pub const DAY: Self = Self::Period(DAY);
    pub const WEEK: Self = Self::Period(WEEK);
}

impl Rule {
    pub fn is_maximum(&self) -> bool {
        matches!(self.kind, Kind::Maximum(_))
    }

    /// It is given more than once a day.
    fn repeats(&self) -> bool {
        self.schedule.doses_in(DAY).is_some_and(|count| count.high > Decimal::ONE)
    }

    /// Given once or twice a week, or more rarely.
    pub fn is_weekly(&self) -> bool {
        match self.amount.over {
            Over::Period(period) => period >= WEEK,
            Over::Dose | Over::Course => self.schedule.cycle().is_some_and(|cycle| cycle >= WEEK.into()),
        }
    }
}

impl Doubt {
    /// The amount is a dose of this drug, though it can't be computed.
    pub fn is_of_a_dose(self) -> bool {
        matches!(self, Self::Basis | Self::DamagedMaximum)
    }
}

/// Reads the rules of a monograph's dosing passages. A quarantined passage gets none.
pub fn attach(passages: &mut [Passage]) {
    let parts = read_parts(passages);
    passages.iter_mut().for_each(|passage| passage.rules.clear());
    for part in parts {
        let passage = &mut passages[part.passage];
        if passage.quarantine.is_none() {
            passage.rules.extend(part.rules);
        }
    }
}

fn read_parts(passages: &[Passage]) -> Vec<read::Part> {
    let names = names::OwnNames::of(passages);
    let dosing = passages.iter().enumerate().filter(|(_, passage)| passage.section == Section::Dosage);
    let mut parts: Vec<_> = dosing.flat_map(|(place, passage)| read::parts(place, passage, &names)).collect();
    link::bases(&mut parts, passages);
    link::maxima(&mut parts, passages);
    parts
}
