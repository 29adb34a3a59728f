//! Warnings that wait for no answer to a question back.

use crate::answer::{Answered, Draft};
use crate::clinical::{cautions, pairs};
use crate::conversation::{Link, Settled};
use crate::formulary::{DrugRef, Formulary, PackError};
use crate::patient::Patient;
use crate::reply::{BlockKind, FindingKind, Reason};
use crate::route::Task;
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
            quote_the_bans(draft, formulary, drug, &frame.patient)?;
        }
        draft.blocks.rotate_left(written);
    } else if settled.link == Link::Tells && task == Task::Pairs {
        // The new facts may also rule out the drug that was told with them.
        for drug in frame.drugs.iter().filter(|drug| !frame.is_asked(&drug.id)) {
            quote_the_bans(draft, formulary, drug, &frame.patient)?;
        }
        draft.blocks.rotate_left(written);
    }
    Ok(())
}

fn quote_the_bans(
    draft: &mut Draft,
    formulary: &Formulary,
    named: &DrugRef,
    patient: &Patient,
) -> Result<(), PackError> {
    let drug = formulary.drug(named)?;
    let mut bans = cautions::for_patient(formulary, &drug, patient)?;
    bans.retain(|it| {
        let is_for_a_disease = patient.conditions.iter().any(|disease| it.about.contains(disease));
        matches!(it.kind, FindingKind::Allergy | FindingKind::Contraindication) || (it.bans && is_for_a_disease)
    });
    // A ban on an age group may hold for only some ages, so it waits for the answer.
    bans.retain(|it| patient.populations().iter().all(|group| !group.is_age_group() || it.about != group.title()));
    bans.retain(|it| !draft.shows(&it.passage, &it.words));
    if !bans.is_empty() {
        draft.heading(say::heading(named, say::FOR_THIS_PATIENT));
    }
    for ban in &bans {
        if !draft.shows(&ban.passage, &ban.words) {
            draft.quote_from(BlockKind::Warning, &drug, &ban.passage, &ban.words);
        }
    }
    Ok(())
}
