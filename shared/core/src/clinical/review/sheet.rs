//! Sorts a pasted prescription into its drugs, its patient and the rest.

use super::cues::{self, Cue};
use super::hints::Hint;
use super::row::Row;
use super::{cells, hints, numbering};
use crate::formulary::{Formulary, Named, PackError};
use crate::text::tokenize;
use crate::understand::{UnknownDrug, classes_taken};

/// On one line. It bounds the work.
const MOST_CLAUSES: usize = 40;

#[derive(Debug, Default)]
pub struct Sheet {
    pub entries: Vec<Entry>,
    /// What it says of the patient, without the name.
    pub patient: Vec<String>,
    /// Lines that are no drug, no directions and no known heading.
    pub loose: Vec<String>,
    /// Drugs that it says to stop or avoid.
    pub stopped: Vec<String>,
    /// The doctor's closing words.
    pub advice: Vec<String>,
    /// A date of birth, with its label.
    pub born: Vec<String>,
}

/// One product and its directions.
#[derive(Debug, Default)]
pub struct Entry {
    pub text: String,
    /// A brand and its generic, or each ingredient. Empty for a product that no name was found in.
    pub names: Vec<(String, Named)>,
    /// Only a hyphen ties its names together.
    pub hyphenated: bool,
    /// A plus sign ties it to the next product, whose directions may be for both.
    pub joined: bool,
    /// It opens its line.
    pub leads: bool,
    pub numbered: bool,
    /// It comes from the description of the patient, and not from the prescription.
    pub is_history: bool,
}

/// What the next line may be a continuation of.
#[derive(Clone, Copy, PartialEq)]
enum Open {
    Nothing,
    Entry(usize),
    Patient,
    Advice,
    Office,
}

impl Sheet {
    pub fn read(formulary: &Formulary, text: &str) -> Result<Self, PackError> {
        let (mut sheet, mut open) = (Self::default(), Open::Nothing);
        let mut classes = Vec::new();
        let mut lines = Vec::new();
        for line in text.split(['\n', '\r', '\u{2028}']).filter(|line| line.chars().any(char::is_alphanumeric)) {
            lines.extend(numbering::split(formulary, line)?);
        }
        for line in lines {
            let line = hints::with_plain_allergies(&cells::parted(line));
            let row = Row::read(formulary, &line)?;
            sheet.born.extend(row.date_of_birth().map(str::to_owned));
            open = sheet.add(&row, open);
            if row.has(Cue::Resume) {
                classes.extend(classes_in_use(formulary, &line)?);
            }
        }
        sheet.entries.extend(classes);
        Ok(sheet)
    }

    fn add(&mut self, row: &Row, open: Open) -> Open {
        let opener = row.opener();
        if open == Open::Patient && !row.has_dose(row.all()) && !row.has(Cue::Resume) && !row.has(Cue::Request) {
            // The items under "Dị ứng:" or "Chẩn đoán:".
            if let Some(last) = self.patient.last_mut().filter(|_| row.start > 0 && opener != Some(Cue::Office)) {
                last.push_str(&format!("{} {}", if last.ends_with(':') { "" } else { "," }, row.text(row.all())));
                return open;
            }
        }
        let first = self.entries.len();
        if let Some(last) = row.split_into(self) {
            self.join_to_brand(first, open, row);
            return Open::Entry(last.min(self.entries.len() - 1));
        }
        let directs = opener.is_some_and(Cue::directs) || row.opens_with_an_amount();
        let describes = row.cues.iter().any(|cue| cue.meaning.describes_the_patient());
        match open {
            _ if opener == Some(Cue::Advice) && !row.has(Cue::Allergy) => {
                match row.noted_facts() {
                    Some(facts) => self.patient.push(facts.to_owned()),
                    None => self.advice.push(row.text(row.all()).to_owned()),
                }
                Open::Advice
            }
            _ if opener == Some(Cue::Office) || row.is_dated() && !describes => {
                self.patient.extend(row.labelled_facts());
                Open::Office
            }
            Open::Office if row.is_a_signature() => open,
            Open::Entry(last) if directs && !row.numbered && (!describes || row.has_dose(row.all())) => {
                self.entries[last].text.push_str(&format!("\n{}", row.text(row.all())));
                open
            }
            _ if describes && (opener.is_some_and(Cue::describes_the_patient) || !row.has_dose(row.all())) => {
                self.patient.push(row.without_name(row.all()));
                if row.text(row.all()).ends_with(':') { Open::Patient } else { Open::Nothing }
            }
            _ if row.has_dose(row.all()) && !directs || row.numbered && open != Open::Advice => {
                let text = row.text(row.all()).to_owned();
                self.entries.push(Entry { text, leads: true, numbered: row.numbered, ..Entry::default() });
                Open::Entry(first)
            }
            _ if row.has(Cue::Request) || row.has(Cue::Resume) => Open::Nothing,
            Open::Advice => {
                self.advice.push(row.text(row.all()).to_owned());
                open
            }
            _ => {
                self.loose.push(row.text(row.all()).to_owned());
                open
            }
        }
    }

    /// Prescriptions often give the generic on one line and "(the brand)" on the next.
    fn join_to_brand(&mut self, first: usize, open: Open, row: &Row) {
        if open == Open::Entry(first.wrapping_sub(1))
            && self.entries.len() == first + 1
            && row.text(row.all()).starts_with('(')
            && let Some(brand) = self.entries.pop()
        {
            self.entries[first - 1].text.push_str(&format!("\n{}", brand.text));
            self.entries[first - 1].names.extend(brand.names);
        }
    }
}

/// "Đang uống thuốc chống đông", but not after "nếu".
fn classes_in_use(formulary: &Formulary, line: &str) -> Result<Vec<Entry>, PackError> {
    let entry = |class: UnknownDrug| Entry {
        text: class.typed.clone(),
        names: vec![(class.typed.clone(), Named::Unknown(class))],
        is_history: true,
        ..Entry::default()
    };
    let mut entries = Vec::new();
    for clause in hints::clauses(line).into_iter().take(MOST_CLAUSES) {
        let tokens = tokenize(clause);
        if cues::occurs(Cue::Resume, &tokens) && hints::scan(&tokens).iter().all(|it| *it.meaning != Hint::Hedge) {
            entries.extend(classes_taken(formulary, clause)?.into_iter().map(entry));
        }
    }
    Ok(entries)
}
