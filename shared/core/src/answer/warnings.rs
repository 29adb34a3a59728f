//! Warnings that wait for no answer to a question back.

use super::{Answered, Draft, suitability};
use crate::clinical::cautions::{self, Caution};
use crate::clinical::pairs;
use crate::conversation::{Link, Settled};
use crate::formulary::{DrugRef, Formulary, PackError};
use crate::reply::{FindingKind, Reason};
use crate::route::Task;
use crate::understand::Frame;
use crate::wording::lookup as say;

pub fn add(answered: &mut Answered, formulary: &Formulary, task: Task, settled: &Settled) -> Result<(), PackError> {
    let (frame, draft) = (&settled.frame, &mut answered.draft);
    let written = draft.blocks.len();
    let is_gated = matches!(
        answered.reason,
        Reason::MissingPopulation | Reason::MissingPediatricAgeOrWeight | Reason::NeedsMoreInfo
    );
    if is_gated && frame.asks_a_dose() && matches!(task, Task::Pairs | Task::Lookup) {
        if task == Task::Pairs {
            pairs::answer(draft, formulary, frame)?;
        }
        for drug in &frame.drugs {
            quote_the_bans(draft, formulary, drug, frame)?;
        }
        draft.blocks.rotate_left(written);
    } else if settled.link == Link::Tells && task == Task::Pairs {
        // The new facts may also rule out the drug that was told with them.
        for drug in frame.drugs.iter().filter(|drug| !frame.is_asked(&drug.id)) {
            quote_the_bans(draft, formulary, drug, frame)?;
        }
        draft.blocks.rotate_left(written);
    }
    Ok(())
}

fn quote_the_bans(draft: &mut Draft, formulary: &Formulary, named: &DrugRef, frame: &Frame) -> Result<(), PackError> {
    let (drug, patient) = (formulary.drug(named)?, &frame.patient);
    let mut bans = cautions::for_patient(formulary, &drug, patient)?;
    bans.retain(|it| {
        let is_for_a_disease = patient.conditions.iter().any(|disease| it.about.contains(disease));
        matches!(it.kind, FindingKind::Allergy | FindingKind::Contraindication) || (it.bans && is_for_a_disease)
    });
    let is_asked = frame.is_asked(&named.id);
    if is_asked {
        bans.extend(suitability::cautions(formulary, &drug, frame)?.0);
    }
    bans.retain(|it| !draft.shows(&it.passage, &it.words));
    // A ban on an age group may hold for only some ages, so it is only named until the age is known.
    let is_by_age =
        |it: &Caution| patient.populations().iter().any(|group| group.is_age_group() && it.about == group.title());
    let (waiting, bans): (Vec<_>, Vec<_>) = bans.into_iter().partition(is_by_age);
    if !bans.is_empty() {
        suitability::quote_for_this_patient(draft, &drug, &bans);
    } else if let Some(ban) = waiting.first().filter(|_| is_asked) {
        draft.note(say::has_a_ban(named, &ban.about));
    }
    Ok(())
}
