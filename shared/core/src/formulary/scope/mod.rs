//! Whom and what a passage is for.

mod band;
mod fit;
pub(crate) mod mention;
#[cfg(test)]
mod tests;

use rust_decimal::Decimal;
use serde::{Deserialize, Serialize};

pub use band::{Band, Edge};
pub use fit::Fit;
use mention::{Mention, What};

use crate::quantity;
use crate::text::tokenize;
use crate::vocabulary::{Population, Route};

/// What a bare "tiêm" can mean.
pub const INJECTIONS: [Route; 3] = [Route::Intravenous, Route::Intramuscular, Route::Subcutaneous];

const ADULT_MONTHS: u32 = 18 * 12;
const TEENAGER_MONTHS: u32 = 12 * 12;
const INFANT_MONTHS: u32 = 24;
/// A weight band that ends here or lower is written with children in mind, whether it names them or not.
const CHILD_KG: u32 = 40;

/// An empty list or a missing band sets no condition.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// Any one of the age groups, and any one of the other populations.
    pub populations: Vec<Population>,
    /// The elderly are one of the other populations here, as in "người cao tuổi hoặc suy gan".
    pub either: bool,
    /// In months.
    pub age: Option<Band>,
    /// The months past its last age that `age` still holds: a child of five and a half is "5 tuổi".
    pub age_slack: Decimal,
    /// In kg.
    pub weight: Option<Band>,
    /// Creatinine clearance or eGFR, in ml/phút.
    pub clearance: Option<Band>,
    /// Weeks of gestation.
    pub gestation: Option<Band>,
    pub dialysis: bool,
    pub routes: Vec<Route>,
    /// The labels that name a disease or a use, outermost first.
    pub indications: Vec<String>,
    /// It is in the dosing section and states an amount of a drug.
    pub amount: bool,
    /// It says how to prepare or give the drug.
    pub giving: bool,
    /// It sends the reader to the adults' dose.
    pub as_adult: bool,
    /// It forbids the drug, or says that its use is not established.
    pub ban: bool,
}

impl Scope {
    /// The populations, bands and routes that `text` names.
    pub fn read(text: &str) -> Self {
        let tokens = tokenize(text);
        Self::of(&mention::find(&tokens, &quantity::read(&tokens))).settled()
    }

    pub(super) fn of<'m>(mentions: impl IntoIterator<Item = &'m Mention>) -> Self {
        let mut scope = Self::default();
        let mut implied_age = None;
        let (mut every_child, mut any_injection) = (false, false);
        for mention in mentions {
            match mention.what {
                What::Group(population) => {
                    every_child |= population == Population::Child;
                    scope.name(population);
                }
                What::Teenager | What::Infant => {
                    scope.name(Population::Child);
                    let band = match mention.what {
                        What::Teenager => Band { low: Edge::at(TEENAGER_MONTHS), high: None },
                        _ => Band { low: None, high: Edge::at(INFANT_MONTHS) },
                    };
                    widen(&mut implied_age, band);
                }
                What::Bigger => scope.name(Population::Child),
                What::Organs => [Population::Renal, Population::Hepatic].into_iter().for_each(|p| scope.name(p)),
                What::Dialysis => scope.dialysis = true,
                What::Age(band, slack) => {
                    widen(&mut scope.age, band);
                    if scope.age.is_some_and(|all| all.high == band.high) {
                        scope.age_slack = slack;
                    }
                }
                What::Weight(band) => widen(&mut scope.weight, band),
                What::Clearance(band) => widen(&mut scope.clearance, band),
                What::Gestation(band) => widen(&mut scope.gestation, band),
                What::Routes(routes) if routes == INJECTIONS => any_injection = true,
                What::Routes(routes) => scope.routes.extend(routes),
                What::AsAdult => scope.as_adult = true,
            }
        }
        if any_injection && !scope.routes.iter().any(|route| INJECTIONS.contains(route) || *route == Route::Other) {
            scope.routes.extend(INJECTIONS);
        }
        scope.routes.sort();
        scope.routes.dedup();
        scope.age = scope.age.or(implied_age.filter(|_| !every_child));
        // "Trẻ sơ sinh và trẻ từ 1 tháng" leaves no one out at the young end.
        if scope.has(Population::Newborn)
            && scope.has(Population::Child)
            && let Some(age) = scope.age.as_mut().filter(|age| age.low.is_some_and(|low| low.value <= Decimal::ONE))
        {
            age.low = None;
        }
        scope.either = scope.has(Population::Elderly) && scope.states().next().is_some();
        scope
    }

    pub(super) fn name(&mut self, population: Population) {
        if let Err(place) = self.populations.binary_search(&population) {
            self.populations.insert(place, population);
        }
    }

    /// Adds the age groups that the bands imply, where none is named.
    pub(super) fn settled(mut self) -> Self {
        if self.age_groups().next().is_some() {
            return self;
        }
        let adult = Decimal::from(ADULT_MONTHS);
        let (child, grown) = match (self.age, self.weight.and_then(|weight| weight.high)) {
            (Some(Band { high: Some(high), .. }), _) if high.value <= adult => (true, false),
            (Some(age), _) => (age.low.is_some_and(|low| low.value < adult), true),
            (None, Some(high)) if high.value <= CHILD_KG.into() => (true, true),
            (None, _) => (false, false),
        };
        let implied = [(child, Population::Child), (grown, Population::Adult)];
        implied.into_iter().filter(|(holds, _)| *holds).for_each(|(_, population)| self.name(population));
        self
    }

    /// This scope under the label that `outer` comes from. What it says itself outranks the label.
    pub(super) fn under(&self, outer: &Scope) -> Scope {
        let mut all = self.clone();
        let names_group = self.age_groups().next().is_some();
        if !self.excludes(outer) {
            if !names_group {
                outer.age_groups().for_each(|group| all.name(group));
                all.either |= outer.either;
            }
            let is_same_group = !names_group || outer.age_groups().all(|group| self.has(group));
            if self.age.is_none() && is_same_group {
                (all.age, all.age_slack) = (outer.age, outer.age_slack);
            }
            all.weight = self.weight.or(outer.weight);
            all.gestation = self.gestation.or(outer.gestation);
        }
        if self.states().next().is_none() {
            // A clearance under "suy gan và suy thận" is about the kidneys alone.
            let inherited = outer.states().filter(|state| !self.is_renal() || *state != Population::Hepatic);
            inherited.for_each(|state| all.name(state));
        }
        all.clearance = self.clearance.or(outer.clearance);
        all.dialysis |= outer.dialysis;
        all.giving |= outer.giving;
        // A bare "tiêm" under "Tiêm bắp" is that injection.
        let is_narrowed = self.routes == INJECTIONS
            && outer.routes.iter().any(|route| INJECTIONS.contains(route) || *route == Route::Other);
        if self.routes.is_empty() || is_narrowed {
            all.routes.clone_from(&outer.routes);
            all.routes.retain(|route| !is_narrowed || *route != Route::Oral);
        }
        all.indications = outer.indications.iter().chain(&self.indications).cloned().collect();
        all
    }

    /// No patient's age fits both.
    pub(super) fn excludes(&self, other: &Scope) -> bool {
        self.ages().zip(other.ages()).is_some_and(|(own, other)| !own.overlaps(&other))
    }

    pub fn has(&self, population: Population) -> bool {
        self.populations.contains(&population)
    }

    pub fn age_groups(&self) -> impl Iterator<Item = Population> {
        self.populations.iter().copied().filter(|population| population.is_age_group())
    }

    /// The populations that are no age group: kidneys, liver, pregnancy and breastfeeding.
    pub fn states(&self) -> impl Iterator<Item = Population> {
        self.populations.iter().copied().filter(|population| !population.is_age_group())
    }

    pub fn names_children(&self) -> bool {
        self.has(Population::Child) || self.has(Population::Newborn)
    }

    pub fn is_for_children_only(&self) -> bool {
        self.ages().and_then(|ages| ages.high).is_some_and(|high| high.value <= ADULT_MONTHS.into())
    }

    pub fn is_renal(&self) -> bool {
        self.has(Population::Renal) || self.clearance.is_some() || self.dialysis
    }

    /// It adjusts the dose for old age or for a state of the patient.
    pub fn is_special(&self) -> bool {
        let elderly = self.has(Population::Elderly) && self.age_groups().count() == 1;
        elderly || self.is_renal() || self.states().next().is_some()
    }

    pub fn has_body_band(&self) -> bool {
        self.age.is_some() || self.weight.is_some() || self.gestation.is_some()
    }

    pub fn names_someone(&self) -> bool {
        !self.populations.is_empty() || self.has_body_band() || self.is_renal()
    }
}

fn widen(all: &mut Option<Band>, band: Band) {
    *all = Some(all.map_or(band, |all| all.hull(band)));
}
