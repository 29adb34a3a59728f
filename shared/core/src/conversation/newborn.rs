//! A later turn that gives the weeks of the newborn under discussion.

use super::Conversation;
use crate::understand::Reading;
use crate::vocabulary::Population;

impl Conversation {
    /// The reading with its weeks as this baby's, where alone they would be a pregnancy's or an age.
    pub(super) fn as_the_newborns(&self, reading: &Reading) -> Option<Reading> {
        let weeks = reading.loose_weeks.filter(|_| self.patient.is(Population::Newborn))?;
        let mut reading = reading.clone();
        let said = &mut reading.frame.patient;
        if !said.is(Population::Newborn) {
            said.age_months = None;
        }
        said.named.retain(|population| *population != Population::Pregnant && !population.is_age_group());
        said.pregnancy_weeks = Some(weeks);
        Some(reading)
    }
}
