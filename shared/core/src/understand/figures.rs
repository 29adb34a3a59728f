//! Which of a turn's figures are the patient's.

use std::time::{SystemTime, UNIX_EPOCH};

use rust_decimal::Decimal;

use super::Remark;
use super::cues::Cue;
use super::describe::Described;
use super::measures::{self, Measure, Measured};
use super::pieces::Parsed;
use crate::patient::{Creatinine, LIGHTEST_MOTHER_KG, Sex, YOUNGEST_MOTHER_MONTHS};
use crate::vocabulary::{Population, Section};

/// A baby's birth weight stands for its weight this long.
const BIRTH_WEIGHT_DAYS: u32 = 7;
/// In months. Under these, a year of birth and a month of birth are too coarse to dose by.
const YOUNGEST_BY_YEAR: u32 = 36;
const YOUNGEST_BY_MONTH: u32 = 6;
const SECONDS_IN_MONTH: u64 = 2_629_746;

pub fn add(parsed: &Parsed, described: &mut Described) {
    let patient = &mut described.patient;
    for figure in &parsed.measures {
        match figure.measure {
            Measure::PregnancyWeeks(_) | Measure::PregnancyMonths(_) => patient.named.extend([Population::Pregnant]),
            Measure::Band(population) => patient.named.extend(population),
            _ => {}
        }
    }
    let is_mother = patient.named.iter().any(|it| matches!(it, Population::Pregnant | Population::Breastfeeding))
        || parsed.sections().any(|section| matches!(section, Section::Pregnancy | Section::Breastfeeding));
    if is_mother {
        patient.named.retain(|population| !matches!(population, Population::Child | Population::Newborn));
        patient.sex = patient.sex.map(|_| Sex::Female);
    }
    let parents = if is_mother { Vec::new() } else { of_parents(parsed, patient.named.contains(&Population::Child)) };
    if !parents.is_empty() {
        // "Mẹ bé" named them too.
        if patient.named.remove(&Population::Adult) {
            patient.sex = None;
        }
        patient.named.insert(Population::Child);
    }
    described.remarks.extend(parents.iter().map(|figure| Remark::ParentsFigure(parsed.words(&figure.at).to_owned())));
    let corrects = parsed.cues.has(Cue::Correction);
    let mut set = |fact: &mut Option<Decimal>, value: Decimal| {
        described.several |= !corrects && fact.is_some_and(|earlier| earlier != value);
        *fact = Some(value.normalize());
    };
    for figure in parsed.measures.iter().filter(|figure| parents.iter().all(|theirs| theirs.at != figure.at)) {
        match figure.measure {
            Measure::AgeMonths(months) if !is_mother || months >= YOUNGEST_MOTHER_MONTHS.into() => {
                set(&mut patient.age_months, months);
            }
            Measure::WeightKg(kg) if !is_mother || kg >= LIGHTEST_MOTHER_KG.into() => set(&mut patient.weight_kg, kg),
            Measure::HeightCm(cm) => patient.height_cm = Some(cm),
            Measure::Clearance(clearance) => patient.clearance = Some(clearance),
            Measure::PregnancyWeeks(weeks) => patient.pregnancy_weeks = Some(weeks),
            _ => {}
        }
    }
    // "Phụ nữ cao tuổi" is one patient, and "người lớn và trẻ em" two.
    let has = |population| patient.named.contains(&population);
    let is_young = has(Population::Child) || has(Population::Newborn);
    described.several |= patient.age_months.is_none() && is_young && has(Population::Adult);
    add_from_birth(parsed, described);
    add_tests(parsed, described);
}

/// The ages and weights of a child's parents, unless the medicine may be for one of them.
fn of_parents<'p>(parsed: &'p Parsed, names_a_child: bool) -> Vec<&'p Measured> {
    let is_grown = |figure: &Measured| match figure.measure {
        Measure::AgeMonths(months) => Some(months >= YOUNGEST_MOTHER_MONTHS.into()),
        Measure::WeightKg(kg) => Some(kg >= LIGHTEST_MOTHER_KG.into()),
        _ => None,
    };
    let mut theirs: Vec<&Measured> = Vec::new();
    for figure in parsed.measures.iter().filter(|figure| is_grown(figure) == Some(true)) {
        let goes_on = theirs.last().is_some_and(|last| figure.at.start <= last.at.end + 1);
        if goes_on || measures::is_a_parents(&parsed.tokens, figure.at.start) {
            theirs.push(figure);
        }
    }
    let is_ill =
        |at: usize| parsed.tokens.get(at).is_some_and(|it| it.is_any(&["bi", "dung", "uong", "dang", "co", "mac"]));
    let is_for_a_parent = theirs.iter().any(|figure| is_ill(figure.at.end))
        || parsed.tokens.windows(2).any(|pair| pair[0].is("cho") && pair[1].is_any(&["me", "bo", "ba", "cha", "ong"]));
    let has_a_child = parsed.measures.iter().any(|figure| is_grown(figure) == Some(false))
        || (names_a_child
            && parsed.tokens.windows(2).any(|pair| pair[0].is("cho") && pair[1].is_any(&["be", "con", "chau", "tre"])));
    if has_a_child && !is_for_a_parent { theirs } else { Vec::new() }
}

/// A figure from the patient's birth fills in for one of today only where it can't be far off.
fn add_from_birth(parsed: &Parsed, described: &mut Described) {
    let patient = &mut described.patient;
    for figure in &parsed.measures {
        match figure.measure {
            Measure::Born(year, month) if patient.age_months.is_none() => match months_since(year, month, this_month())
            {
                Some(months) if months >= if month.is_some() { YOUNGEST_BY_MONTH } else { YOUNGEST_BY_YEAR } => {
                    patient.age_months = Some(months.into());
                    described.remarks.push(Remark::BirthYear(year));
                }
                Some(_) => patient.named.extend([Population::Child]),
                None => {}
            },
            Measure::BirthWeightKg(kg) => {
                let is_just_born = patient.age_months.map_or(patient.is(Population::Newborn), |months| {
                    (months * Decimal::from(crate::patient::DAYS_IN_MONTH)).round() <= BIRTH_WEIGHT_DAYS.into()
                });
                if is_just_born && patient.weight_kg.is_none() {
                    patient.weight_kg = Some(kg.normalize());
                } else {
                    described.remarks.push(Remark::BirthWeight(kg));
                }
            }
            _ => {}
        }
    }
}

/// Counted from January of year 0.
fn this_month() -> u32 {
    let seconds = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs();
    1970 * 12 + u32::try_from(seconds / SECONDS_IN_MONTH).unwrap_or_default()
}

/// With no month, the difference of the years, as a ward counts it.
fn months_since(year: u32, month: Option<u32>, now: u32) -> Option<u32> {
    now.checked_sub(year * 12 + month.map_or(now % 12, |month| month - 1))
}

fn add_tests(parsed: &Parsed, described: &mut Described) {
    let patient = &mut described.patient;
    let differ = |a: Creatinine, b: Creatinine| {
        // One result in two units differs by its rounding.
        (a.micromol_per_litre() - b.micromol_per_litre()).abs() > 5.into()
    };
    for figure in &parsed.measures {
        match figure.measure {
            Measure::Creatinine(mut result) => {
                let earlier = patient.creatinine.filter(|it| differ(*it, result) && !parsed.cues.has(Cue::Correction));
                if let Some(mut other) = earlier {
                    if other.micromol_per_litre() > result.micromol_per_litre() {
                        std::mem::swap(&mut other, &mut result);
                    }
                    described.remarks.push(Remark::OtherCreatinine(other));
                }
                patient.creatinine = Some(result);
            }
            Measure::Creatinines { latest, other, is_sure } => {
                patient.creatinine = Some(latest);
                let remark = if is_sure { Remark::EarlierCreatinine(other) } else { Remark::OtherCreatinine(other) };
                described.remarks.extend(differ(latest, other).then_some(remark));
            }
            Measure::Count(condition, is_low) => {
                if !is_low {
                    described.cleared.push(condition);
                } else if !patient.conditions.iter().any(|it| it == condition) {
                    patient.conditions.push(condition.to_owned());
                }
                described.remarks.push(Remark::Count(parsed.words(&figure.at).to_owned()));
            }
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::months_since;

    #[test]
    fn an_age_is_counted_from_the_year_or_the_month_of_birth() {
        let march_2026 = 2026 * 12 + 2;
        assert_eq!(months_since(2020, None, march_2026), Some(72));
        assert_eq!(months_since(2020, Some(12), march_2026), Some(63));
        assert_eq!(months_since(2027, None, march_2026), None);
    }
}
