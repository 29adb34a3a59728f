//! A patient's age, weight, kidneys, liver, pregnancy and breastfeeding, against a monograph.

use std::sync::Arc;

use rust_decimal::Decimal;

use super::statement::{Degree, Item};
use super::{Caution, Statement};
use crate::clinical::classes::{Cue, Line};
use crate::clinical::dose::is_for_another_dialysis;
use crate::formulary::{Drug, Fit, Passage, Scope};
use crate::patient::{Creatinine, IMPAIRED_CLEARANCE, Patient};
use crate::reply::FindingKind;
use crate::text::fold;
use crate::vocabulary::{Population, Section};
use crate::wording::review as words;

/// The clearance in ml/phút below which kidneys are severely impaired.
const SEVERE: u32 = 30;
/// The weeks of pregnancy at which the first trimester ends and the third starts, each with a margin.
const EARLY_WEEKS: u32 = 14;
const LATE_WEEKS: u32 = 26;

fn kind(statement: &Statement, otherwise: FindingKind) -> FindingKind {
    if statement.is_contraindication() { FindingKind::Contraindication } else { otherwise }
}

pub fn age(patient: &Patient, statement: &Statement) -> Option<Caution> {
    let is_for_newborns = |item: &Item| item.scope.has(Population::Newborn) && is_narrowed(item);
    let applies =
        |item: &&Item| holds(&item.scope, patient) && (!is_for_newborns(item) || patient.is(Population::Newborn));
    let mut items = statement.items.iter().filter(applies).peekable();
    items.peek()?;
    let is_ban =
        |item: &Item| statement.is_contraindication() || item.scope.has_body_band() && statement.line.has(Cue::Forbids);
    let outright = !statement.line.has(Cue::Together) && items.any(|item| is_ban(item) && !is_narrowed(item));
    let kind = if outright { FindingKind::Contraindication } else { FindingKind::Precaution };
    Some(Caution::of(kind, statement, &words::age_and_weight(patient)))
}

fn holds(scope: &Scope, patient: &Patient) -> bool {
    let groups: Vec<_> = scope.populations.iter().filter(|population| population.is_age_group()).collect();
    let in_group = groups.iter().any(|&&group| group != Population::Adult && patient.is(group));
    if scope.age.is_none() && scope.weight.is_none() {
        return in_group;
    }
    let bands = Scope { age: scope.age, age_slack: scope.age_slack, weight: scope.weight, ..Scope::default() };
    match bands.fits(patient) {
        Fit::Yes => {
            groups.iter().any(|&&group| patient.is(group)) || groups.is_empty() || patient.populations().is_empty()
        }
        Fit::Unknown => in_group,
        Fit::No => false,
    }
}

/// "Trẻ em bị cúm" is not every child.
fn is_narrowed(item: &Item) -> bool {
    let has_band = item.scope.age.is_some() || item.scope.weight.is_some();
    let words = item.text.split(' ').take_while(|word| !matches!(*word, "vì" | "do"));
    let mut after = words.skip_while(|word| !matches!(word.to_lowercase().as_str(), "trẻ" | "tuổi" | "già"));
    after.any(|word| {
        matches!(word, "bị" | "mắc" | "đang" | "ngờ" | "non") || !has_band && matches!(word, "có" | "thiếu")
    })
}

pub fn has_weak_kidneys(patient: &Patient) -> bool {
    let by_measure = match patient.clearance {
        Some(clearance) => clearance < IMPAIRED_CLEARANCE.into(),
        None => has_high_creatinine(patient),
    };
    by_measure || patient.dialysis || patient.is(Population::Renal) || has(patient, &["suy than", "benh than"])
}

fn has_high_creatinine(patient: &Patient) -> bool {
    patient.creatinine.is_some_and(|creatinine| match creatinine {
        Creatinine::MicromolPerLitre(value) => value >= Decimal::from(124),
        Creatinine::MgPerDecilitre(value) => value >= Decimal::new(14, 1),
    })
}

fn has(patient: &Patient, diseases: &[&str]) -> bool {
    patient.conditions.iter().any(|condition| diseases.iter().any(|disease| fold(condition).contains(disease)))
}

pub fn kidneys(patient: &Patient, statement: &Statement) -> Option<Caution> {
    let mut bands = statement.items.iter().filter_map(|item| item.scope.clearance).peekable();
    if statement.kidneys.is_none() && bands.peek().is_none() {
        return None;
    }
    let weak = has_weak_kidneys(patient);
    let applies = match (patient.clearance.filter(|_| !patient.dialysis), bands.peek().is_some()) {
        (None, _) => weak,
        (Some(clearance), true) => {
            // "Suy thận, đặc biệt khi Clcr dưới 30" holds above 30 too.
            let is_example = statement.kidneys == Some(Degree::Any) && statement.text().contains("đặc biệt");
            bands.any(|band| band.holds(clearance) && (weak || band.high.is_some()))
                || weak && is_example
                || has_high_creatinine(patient) && statement.text().contains("creatinin huyết")
        }
        (Some(clearance), false) => weak && (statement.kidneys == Some(Degree::Any) || clearance < SEVERE.into()),
    };
    applies.then(|| Caution::of(kind(statement, FindingKind::Renal), statement, &words::kidneys(patient)))
}

pub fn liver(patient: &Patient, statement: &Statement) -> Option<Caution> {
    statement.liver?;
    let applies = patient.is(Population::Hepatic) || has(patient, &["suy gan", "xo gan"]);
    applies.then(|| Caution::of(kind(statement, FindingKind::Precaution), statement, Population::Hepatic.title()))
}

pub fn pregnancy(patient: &Patient, statement: &Statement) -> Option<Caution> {
    let line = &statement.line;
    if !line.has(Cue::Pregnancy) || !patient.is(Population::Pregnant) {
        return None;
    }
    let is_now = !is_for_another_trimester(line, patient);
    let kind = if is_now { kind(statement, FindingKind::Pregnancy) } else { FindingKind::Pregnancy };
    Some(Caution { bans: bans_now(line, patient), ..Caution::of(kind, statement, &words::pregnancy(patient)) })
}

fn is_for_another_trimester(line: &Line, patient: &Patient) -> bool {
    let (early, late) = (line.has(Cue::EarlyPregnancy), line.has(Cue::LatePregnancy));
    let is_now = |weeks: Decimal| early && weeks <= EARLY_WEEKS.into() || late && weeks >= LATE_WEEKS.into();
    (early || late) && !line.has(Cue::Milder) && patient.weeks_pregnant().is_some_and(|weeks| !is_now(weeks))
}

pub(super) fn bans_now(line: &Line, patient: &Patient) -> bool {
    line.has(Cue::Forbids) && !is_for_another_trimester(line, patient)
}

pub fn breastfeeding(patient: &Patient, statement: &Statement) -> Option<Caution> {
    let applies = statement.line.has(Cue::Breastfeeding) && patient.is(Population::Breastfeeding);
    let about = Population::Breastfeeding.title();
    applies.then(|| Caution::of(kind(statement, FindingKind::Breastfeeding), statement, about))
}

/// The dosing section's bans on this age or weight, and its rules for these kidneys.
pub fn in_dosage(drug: &Drug, patient: &Patient) -> Vec<Caution> {
    let weak = has_weak_kidneys(patient);
    let caution = |passage: &Arc<Passage>| {
        let scope = &passage.scope;
        let (kind, about) = match scope.fits(patient) {
            Fit::No => return None,
            _ if is_for_another_dialysis(passage, patient) => return None,
            _ if scope.is_renal() && weak && (!scope.dialysis || patient.dialysis) => {
                (FindingKind::Renal, words::kidneys(patient))
            }
            _ if scope.ban && !scope.is_renal() && bans_this_size(passage, patient) => {
                (FindingKind::Contraindication, words::age_and_weight(patient))
            }
            _ => return None,
        };
        Some(Caution { kind, passage: Arc::clone(passage), words: passage.text.clone(), about, bans: scope.ban })
    };
    let mut found: Vec<_> = drug.section(Section::Dosage).filter_map(caution).collect();
    found.sort_by_key(|caution| (!caution.passage.scope.ban, caution.passage.scope.clearance.is_none()));
    found
}

/// The ban's own clause gives the band, or its label does when the ban is all that it says.
fn bans_this_size(passage: &Passage, patient: &Patient) -> bool {
    const BARE_BAN_WORDS: usize = 6;
    let line = Line::read(&passage.text);
    line.cues.iter().filter(|(_, cue)| *cue == Cue::Forbids).any(|&(start, _)| {
        let stop =
            (start..line.words.len()).find(|&at| matches!(line.words[at].as_str(), "va" | "," | ";" | "." | ")"));
        let own = Scope::read(&passage.text[line.starts[start]..stop.map_or(passage.text.len(), |at| line.starts[at])]);
        let is_bare = stop.unwrap_or(line.words.len()) - start <= BARE_BAN_WORDS && !line.words.contains(&"(".into());
        let scope = if is_bare && !own.has_body_band() { &passage.scope } else { &own };
        scope.has_body_band() && holds(scope, patient)
    })
}
