//! Reads a turn into a [`Frame`].
//!
//! The turn is cut into `pieces`. `roles` then places its names, `describe` its patient, `question` what it asks,
//! and `emergency` whether it can wait. What the rules can't account for may go to a [`model`].

mod again;
mod allergies;
mod baby;
mod course;
mod cues;
mod describe;
mod emergency;
mod figures;
mod frame;
mod imply;
mod measures;
pub mod model;
mod pieces;
mod place;
mod planned;
mod question;
mod regimen;
mod relatives;
mod roles;
mod shorthand;
mod strength;
mod telling;

use std::collections::BTreeSet;

use rust_decimal::Decimal;

pub use course::Course;
pub use cues::{Cue, Cues};
pub use emergency::{Intake, Level, toxic_limit};
pub use frame::{DoseFocus, Emergency, Frame, Remark, Strength, StrengthBasis, UnknownDrug};
pub use imply::imply;
pub use place::Place;
pub use shorthand::expand_allergies;

use crate::clinical::classes;
use crate::formulary::search::terms::TermKind;
use crate::formulary::{Formulary, PackError};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::text::nfc;
use crate::vocabulary::{Population, Route, TurnType};
use measures::Measure;
use pieces::{Kind, Parsed};

/// It bounds the stored state.
const MOST_SIGNS: usize = 8;

/// One turn on its own, before anything is inherited.
#[derive(Debug, Clone, Default)]
pub struct Reading {
    pub frame: Frame,
    pub cues: Cues,
    /// The drugs that the patient is allergic to.
    pub allergens: Frame,
    /// The populations that the patient is said not to be in.
    pub denied: BTreeSet<Population>,
    /// The conditions that a normal blood count rules out.
    pub cleared: Vec<&'static str>,
    /// The drugs that the patient is said to take, and to have stopped.
    pub in_use: Frame,
    pub stopped: Frame,
    /// Weeks that are a gestation if the patient in force is a newborn.
    pub loose_weeks: Option<Decimal>,
    /// It is only a length of time, as in "2 tháng rồi".
    pub is_a_bare_time: bool,
    pub intake: Option<Intake>,
    pub level: Option<Level>,
    pub course: Option<Course>,
    /// Its complaint is a harm of the drug under discussion.
    pub complains_of_the_focus: bool,
    /// "Ngưng X rồi thì sao".
    pub only_stops_a_drug: bool,
    /// It puts the last question again.
    pub asks_again: bool,
    /// It tells of an injection given the wrong way, and names no medicine.
    pub misgives_the_focus: bool,
    pub several_patients: bool,
    /// It speaks of a medicine that it does not name.
    pub other_medicine: bool,
    /// "Với", "thêm" or "dùng chung" leads to its first drug, so the other of the pair was named earlier.
    pub adds_a_drug: bool,
    /// A verb of giving leads to a name.
    pub names_a_drug_as_given: bool,
    pub is_about_the_patient: bool,
    pub names_a_complaint: bool,
    pub names_a_disease: bool,
    /// It is a statement.
    pub asks_nothing: bool,
    pub place: Place,
    pub asks_a_point: bool,
    /// It ends with a question mark, or with "không".
    pub is_a_question: bool,
    /// What it asks comes before any topic, as in "có gây ho không": the subject is left to an earlier turn.
    pub opens_without_a_subject: bool,
    /// It has a verb for taking a drug, and no other object for it.
    pub speaks_of_use: bool,
    /// The turn is this number and nothing else.
    pub bare_number: Option<Decimal>,
    pub words: usize,
    /// The words that no lexicon knows.
    pub unexplained: usize,
}

impl Reading {
    /// "Thuốc nào gây…".
    pub fn asks_for_a_cause(&self) -> bool {
        self.cues.has(Cue::Causes) && self.opens_without_a_subject
    }

    pub fn is_about_an_animal(&self) -> bool {
        self.cues.has(Cue::Animal)
    }
}

pub fn read(formulary: &Formulary, message: &str) -> Result<Reading, PackError> {
    let text = planned::reword(shorthand::expand(&nfc(message)));
    let (text, of_a_relative) = relatives::set_aside(&text).map_or((text, None), |(rest, told)| (rest, Some(told)));
    let mut parsed = Parsed::new(formulary, &text)?;
    let mut frame = Frame::default();
    telling::mark_the_drugs_given(&mut parsed);
    let roles = roles::assign(&mut parsed, &mut frame);
    let described = describe::describe(&mut parsed, false);
    frame.patient = Patient { allergies: roles.allergies, ..described.patient };
    regimen::take(&mut parsed, &mut frame);
    if !roles.other_medicine {
        again::take(&mut parsed, &mut frame);
    }
    question::fill(&parsed, &mut frame);
    frame.remarks = described.remarks;
    frame.remarks.extend(of_a_relative.map(Remark::ParentsFigure));
    frame.signs = parsed
        .each(Cue::Grave)
        .filter(|at| !parsed.is_negated(at.start))
        .take(MOST_SIGNS)
        .map(|at| parsed.words(at).to_owned())
        .collect();
    frame.misgiven = emergency::misgiven(&parsed);
    frame.emergency = emergency::detect(&parsed, &frame);
    relatives::ask_for_the_father(&parsed, &mut frame);
    frame.turn_type = turn_type(&parsed, &frame);

    let first_name = parsed.pieces.iter().find(|piece| matches!(piece.kind, Kind::Name { .. }));
    let first_topic = parsed.pieces.iter().find(|piece| matches!(piece.kind, Kind::Term(_) | Kind::Word));
    let is_led_by = |cue| first_name.or(first_topic).is_some_and(|it| parsed.follows(cue, it.at.start, 2));
    let asking_cues =
        parsed.cued.iter().filter(|cued| cued.cues.any(&[Cue::Causes, Cue::Treats, Cue::Together, Cue::Dose]));
    let sections = parsed.pieces.iter().filter(|piece| matches!(piece.kind, Kind::Section(_)));
    let first_ask = asking_cues.map(|cued| cued.at.start).chain(sections.map(|piece| piece.at.start)).min();
    let is_a_verb = |piece: &pieces::Piece| match piece.kind {
        Kind::Routes(routes) => routes != [Route::Other],
        _ => parsed.tokens[piece.at.end - 1].is_any(&["dung", "xai"]),
    };
    let asks_the_pair = frame.together && frame.drugs.len() + frame.unknown_drugs.len() == 1;
    let words = parsed.tokens.iter().filter(|token| !token.is_symbol()).count();
    Ok(Reading {
        adds_a_drug: is_led_by(Cue::Together)
            || (is_led_by(Cue::With) && (asks_the_pair || frame.sections.is_empty()))
            || is_led_by(Cue::Taking),
        names_a_complaint: parsed.terms().any(|(_, term)| matches!(term.kind, TermKind::Condition | TermKind::Plain)),
        names_a_disease: parsed.terms().any(|(_, term)| term.kind == TermKind::Condition),
        names_a_drug_as_given: telling::names_a_drug_as_given(&parsed),
        is_about_the_patient: telling::is_about_the_patient(&parsed),
        asks_nothing: telling::asks_nothing(&parsed, &frame),
        place: Place::read(&parsed),
        asks_a_point: frame.asks_a_point(),
        is_a_question: parsed.tokens.last().is_some_and(|last| last.is_any(&["?", "khong"])),
        opens_without_a_subject: first_ask.is_some_and(|ask| first_topic.is_none_or(|topic| ask <= topic.at.start)),
        speaks_of_use: parsed
            .pieces
            .windows(2)
            .any(|pair| is_a_verb(&pair[0]) && matches!(pair[1].kind, Kind::Filler | Kind::Who(_))),
        bare_number: match parsed.measures.as_slice() {
            [only] if words <= 3 && frame.topic.is_empty() => {
                if let Measure::Amount(number, Unit::Bare) = only.measure { Some(number) } else { None }
            }
            _ => None,
        },
        words,
        unexplained: parsed.pieces.iter().filter(|piece| matches!(piece.kind, Kind::Word)).count(),
        is_a_bare_time: telling::is_a_bare_time(&parsed),
        loose_weeks: baby::loose_weeks(&parsed),
        intake: Intake::read(&parsed),
        level: Level::read(&parsed),
        course: Course::read(&parsed),
        complains_of_the_focus: false,
        only_stops_a_drug: telling::only_stops_a_drug(&parsed),
        asks_again: false,
        misgives_the_focus: parsed.medicines.is_empty() && emergency::is_misgiven(&parsed),
        cues: parsed.cues,
        cleared: described.cleared,
        in_use: roles.in_use,
        stopped: roles.stopped,
        allergens: roles.allergens,
        other_medicine: roles.other_medicine,
        denied: described.denied,
        several_patients: described.several,
        frame,
    })
}

/// The patient that a free text describes.
pub fn read_patient(formulary: &Formulary, text: &str) -> Result<Patient, PackError> {
    let text = shorthand::expand(&nfc(text));
    let text = relatives::set_aside(&text).map_or(text, |(rest, _)| rest);
    let mut parsed = Parsed::new(formulary, &text)?;
    let allergies = roles::assign(&mut parsed, &mut Frame::default()).allergies;
    Ok(Patient { allergies, ..describe::describe(&mut parsed, true).patient })
}

/// The words, such as "trễ kinh", for which `read_patient` only assumes a pregnancy.
pub fn sign_of_pregnancy(formulary: &Formulary, text: &str) -> Result<Option<String>, PackError> {
    let text = shorthand::expand(&nfc(text));
    let remarks = describe::describe(&mut Parsed::new(formulary, &text)?, true).remarks;
    Ok(remarks.into_iter().find_map(|it| if let Remark::MayBePregnant(typed) = it { Some(typed) } else { None }))
}

/// The classes of drug that a text says the patient takes, as typed.
pub fn classes_taken(formulary: &Formulary, text: &str) -> Result<Vec<UnknownDrug>, PackError> {
    let text = shorthand::expand(&nfc(text));
    let mut taken = roles::assign(&mut Parsed::new(formulary, &text)?, &mut Frame::default()).in_use.unknown_drugs;
    taken.retain(|it| {
        let is_a_name = it.generic.is_some() || !it.ingredients.is_empty() || !it.candidates.is_empty();
        !is_a_name && !classes::is_member(&it.typed) && !classes::named_in(&it.typed).is_empty()
    });
    Ok(taken)
}

/// The types that a turn's own words settle.
fn turn_type(parsed: &Parsed, frame: &Frame) -> Option<TurnType> {
    let cues = parsed.cues;
    let asks_the_book = frame.names_a_drug() && parsed.sections().next().is_some();
    if cues.has(Cue::Animal) {
        Some(TurnType::OutOfScope)
    } else if frame.emergency.is_some() {
        Some(TurnType::Urgent)
    } else if cues.has(Cue::OutOfScope) && !asks_the_book {
        Some(TurnType::OutOfScope)
    } else if cues.any(&[Cue::Greeting, Cue::Thanks]) && frame.is_blank() && !cues.has(Cue::WhichDrug) {
        Some(TurnType::Smalltalk)
    } else {
        None
    }
}
