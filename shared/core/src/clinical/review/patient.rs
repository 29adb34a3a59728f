//! The patient of a review, from the prescription's own header and from what the user said.

use super::cues::{self, Cue};
use crate::clinical::cautions::is_bare_condition;
use crate::clinical::classes;
use crate::formulary::{Formulary, PackError, names};
use crate::patient::Patient;
use crate::text::{Token, span_of, tokenize};
use crate::understand::read_patient;

/// More than any header lists; it bounds the work.
const MOST_CONDITIONS: usize = 24;

/// Also keeps the diseases that the lexicon lacks, and the stage or type of those that it has.
pub fn read(formulary: &Formulary, lines: &[String]) -> Result<Patient, PackError> {
    if lines.is_empty() {
        return Ok(Patient::default());
    }
    let text = lines.join(". ");
    let mut patient = read_patient(formulary, &text)?;
    let tokens = tokenize(&text);
    for sentence in tokens.split(|token| token.is_any(&[".", ";", "\n"])) {
        add_class_allergies(&mut patient, &text, sentence);
        let clauses =
            sentence.split(|token| token.is_any(&[",", ":", "/", "(", ")", "+"]) || token.is("-") && !token.glued);
        let affirmed =
            clauses.filter(|clause| !clause.iter().any(|token| token.is_any(&["khong", "ko", "chua", "het"])));
        for clause in
            affirmed.filter(|clause| (2..=10).contains(&clause.len()) && clause[0].is_word()).take(MOST_CONDITIONS)
        {
            let words = text[span_of(clause)].to_lowercase();
            if patient.conditions.len() < MOST_CONDITIONS && is_a_disease(formulary, &words, clause)? {
                patient.conditions.push(words);
            }
        }
    }
    Ok(patient)
}

/// A list of allergens may hold a class under a name that is no drug's: "dị ứng penicillin, sulfa".
fn add_class_allergies(patient: &mut Patient, text: &str, sentence: &[Token]) {
    let found = cues::scan(sentence);
    let Some(cue) = found.iter().find(|cue| *cue.meaning == Cue::Allergy) else { return };
    let is_negation = |token: &Token| token.is_any(&["khong", "ko", "chua"]);
    if sentence[..cue.at.start].iter().rev().take_while(|token| !token.is(",")).any(is_negation) {
        return;
    }
    let next_cue =
        found.iter().find(|next| next.at.start >= cue.at.end && matches!(next.meaning, Cue::Resume | Cue::Patient));
    let list = &sentence[cue.at.end..next_cue.map_or(sentence.len(), |next| next.at.start)];
    for item in list.split(|token| token.is_any(&[",", ":", "va"])).take(MOST_CONDITIONS) {
        let words = &text[span_of(item)];
        let named = classes::named_in(words);
        let is_new = patient.allergies.iter().all(|known| classes::named_in(known) != named);
        if named.iter().any(|class| class.shares_allergy())
            && is_new
            && item.len() <= 4
            && !item.iter().any(is_negation)
        {
            patient.allergies.push(words.to_owned());
        }
    }
}

fn is_a_disease(formulary: &Formulary, words: &str, clause: &[Token]) -> Result<bool, PackError> {
    let is_history = |at: usize| clause[at].is("tien") && clause.len() > 3;
    let has_a_label = cues::scan(clause).iter().any(|cue| match cue.meaning {
        Cue::Patient => !is_history(cue.at.start),
        Cue::Name | Cue::Allergy | Cue::Office | Cue::Request | Cue::Resume => true,
        _ => false,
    });
    if has_a_label || is_bare_condition(words) {
        return Ok(false);
    }
    let names_a_drug =
        names::scan(formulary, clause, &|_| false)?.iter().any(|name| name.named != names::Named::Foreign);
    Ok(!names_a_drug && Patient { conditions: Vec::new(), ..read_patient(formulary, words)? }.is_unknown())
}

/// Where both give a fact, `told` outranks `written`.
pub fn merged(told: Patient, written: Patient) -> Patient {
    let both = |mut all: Vec<String>, more: Vec<String>| {
        let new: Vec<_> = more.into_iter().filter(|fact| !all.contains(fact)).collect();
        all.extend(new);
        all
    };
    Patient {
        named: &told.named | &written.named,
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
