//! A later turn whose weeks or months are no age: a newborn's gestation, or how late a period is.

use super::Conversation;
use crate::understand::{Reading, Remark};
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

    /// "2 tháng" just after "trễ kinh" is still about that woman.
    pub(super) fn as_the_missed_periods(&self, reading: &Reading) -> Option<Reading> {
        let sign = self.focus.remarks.iter().find(|it| matches!(it, Remark::MayBePregnant(_)));
        let sign = sign.filter(|_| reading.is_a_bare_time)?;
        let mut reading = reading.clone();
        reading.frame.patient.age_months = None;
        reading.frame.patient.named = [Population::Pregnant].into();
        reading.frame.remarks.push(sign.clone());
        Some(reading)
    }
}
