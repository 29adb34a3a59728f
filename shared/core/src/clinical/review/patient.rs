//! The patient of a review, from the prescription's own header and from what the user said.

use rustc_hash::FxHashSet;

use super::cues::{self, Cue};
use crate::clinical::cautions::is_bare_condition;
use crate::formulary::{Formulary, PackError};
use crate::patient::{GESTATION_WEEKS, Patient};
use crate::text::{span_of, tokenize};
use crate::understand::read_patient;
use crate::vocabulary::Population;

pub fn read(formulary: &Formulary, lines: &[String]) -> Result<Patient, PackError> {
    let mut patient = read_patient(formulary, &lines.join(". "))?;
    patient.conditions = patient.conditions.iter().filter_map(|words| without_label(words)).collect();
    Ok(patient)
}

/// The patient with the age that a date of birth gives, unless the sheet names another age group: it may be a parent's.
pub fn with_birth(formulary: &Formulary, patient: Patient, born: &[String]) -> Result<Patient, PackError> {
    if born.is_empty() || patient.age_months.is_some() {
        return Ok(patient);
    }
    let by_birth = read(formulary, &born[..1])?;
    let is_anothers = (patient.is(Population::Child) && !by_birth.is(Population::Child))
        || (patient.is(Population::Adult) && by_birth.is(Population::Child));
    let aged = merged(patient.clone(), Patient { conditions: Vec::new(), ..by_birth });
    Ok(if is_anothers || !aged.is_plausible() { patient } else { aged })
}

/// Whether a line with no heading is about the patient. Unknown words alone are not: they may be a product.
pub fn is_described_in(formulary: &Formulary, line: &str) -> Result<bool, PackError> {
    let mut patient = read_patient(formulary, line)?;
    patient.conditions.retain(|words| is_bare_condition(words));
    Ok(!patient.is_unknown())
}

/// The words of the form, such as "giới tính" and "số thẻ", are no disease.
fn without_label(words: &str) -> Option<String> {
    let tokens = tokenize(words);
    let mut labels = cues::scan(&tokens);
    labels.retain(|cue| {
        cue.meaning.describes_the_patient() || matches!(cue.meaning, Cue::Office | Cue::Request | Cue::Resume)
    });
    match labels.as_slice() {
        _ if labels.is_empty() || is_bare_condition(words) => Some(words.to_owned()),
        [label] if label.at.start == 0 && *label.meaning == Cue::Patient && tokens.len() >= label.at.end + 2 => {
            Some(words[span_of(&tokens[label.at.end..])].to_owned())
        }
        _ => None,
    }
}

/// Where both give a fact, `told` outranks `written`.
pub fn merged(told: Patient, written: Patient) -> Patient {
    let both = |mut all: Vec<String>, more: Vec<String>| {
        all.extend(more);
        let mut seen = FxHashSet::default();
        all.retain(|fact| seen.insert(fact.to_lowercase()));
        all
    };
    let mut named = &told.named | &written.named;
    // Apart from the word for the baby, "Tuổi thai: 36 tuần" reads as a pregnancy.
    let gives_only_weeks = |it: &Patient| {
        it.pregnancy_weeks.is_some_and(|weeks| weeks >= (*GESTATION_WEEKS.start()).into())
            && it.age_months.is_none()
            && it.weight_kg.is_none()
            && it.named.len() == 1
    };
    if [(&told, &written), (&written, &told)].iter().any(|(a, b)| a.is(Population::Newborn) && gives_only_weeks(b)) {
        named.remove(&Population::Pregnant);
    }
    Patient {
        named,
        age_months: told.age_months.or(written.age_months),
        weight_kg: told.weight_kg.or(written.weight_kg),
        height_cm: told.height_cm.or(written.height_cm),
        sex: told.sex.or(written.sex),
        creatinine: told.creatinine.or(written.creatinine),
        clearance: told.clearance.or(written.clearance),
        dialysis: told.dialysis || written.dialysis,
        pregnancy_weeks: told.pregnancy_weeks.or(written.pregnancy_weeks),
        allergies: both(told.allergies, written.allergies),
        conditions: both(told.conditions, written.conditions),
    }
}
