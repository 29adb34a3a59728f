//! What the book and the official list say of two drugs used together.
//!
//! Each drug becomes a [`Party`]. `search` looks for each in the other's monograph, `official` looks both up in the
//! operator's list, and `show` writes the result.

mod excerpt;
mod official;
mod party;
mod search;
mod show;

pub use official::OfficialIndex;
pub use party::Party;
pub(super) use show::show;

use super::classes::Via;
use crate::answer::Draft;
use crate::formulary::{Formulary, PackError};
use crate::reply::{LookupStatus, PairStatus, Reason};
use crate::understand::Frame;
use crate::vocabulary::Section;
use crate::wording::pairs as words;
use search::Evidence;

/// All that was found for two drugs.
pub(super) struct Checked<'a> {
    parties: [&'a Party; 2],
    /// Each with the side whose monograph it is from. What the book forbids is first.
    evidence: Vec<(usize, Evidence)>,
    /// Places in the official list.
    rows: Vec<usize>,
    /// On mixing, the monograph's own rule outranks the list's advice.
    is_mixed: bool,
}

/// Answers for every pair among the frame's drugs, known or not.
pub fn answer(draft: &mut Draft, formulary: &Formulary, frame: &Frame) -> Result<Reason, PackError> {
    let parties = Party::all_of(formulary, frame)?;
    for unknown in frame.unknown_drugs.iter().filter(|unknown| !unknown.ingredients.is_empty()) {
        draft.note(words::combination(&unknown.typed, &unknown.ingredients));
    }
    for (a, b) in each_two(&parties).map(|(a, b)| (&parties[a], &parties[b])) {
        if a.identity.shares_ingredient(&b.identity) {
            draft.note(words::same_ingredient(&a.name, &b.name));
        } else if let Some(class) = a.identity.shared_class(&b.identity, |class| class.duplicates()) {
            draft.note(words::same_class(&a.name, &b.name, class.title()));
        }
    }
    let mut checked = check(formulary, &parties)?;
    checked.iter_mut().for_each(|pair| pair.is_mixed = frame.sections.contains(&Section::Incompatibilities));
    show(draft, formulary, &checked)?;
    for party in &parties {
        let status = match (&party.drug, has_section(party)) {
            (None, _) => LookupStatus::UnknownDrug,
            (_, false) => LookupStatus::SectionMissing,
            _ if show::unreadable(party).next().is_some() => LookupStatus::Quarantined,
            _ => LookupStatus::Answered,
        };
        draft.looked_up(&party.id, Some(Section::Interactions), status);
    }
    Ok(match draft.citations.is_empty() {
        _ if draft.needs_quarantined() => Reason::QuarantinedContent,
        true if draft.lacks_pages => Reason::MissingPrintedPageProvenance,
        true if !parties.iter().any(has_section) => Reason::NoInteractionEvidence,
        _ => Reason::Quoted,
    })
}

/// Some pair of the frame's drugs is on the official list.
pub fn is_listed(formulary: &Formulary, frame: &Frame) -> Result<bool, PackError> {
    if formulary.official_list()?.is_none() {
        return Ok(false);
    }
    Ok(check(formulary, &Party::all_of(formulary, frame)?)?.iter().any(|pair| !pair.rows.is_empty()))
}

/// Every pair once, the gravest first.
pub(super) fn check<'a>(formulary: &Formulary, parties: &'a [Party]) -> Result<Vec<Checked<'a>>, PackError> {
    let index = OfficialIndex::of(formulary)?;
    let cells: Vec<_> = parties.iter().map(|party| index.cells_of(party, parties)).collect();
    // One ingredient in two products makes its pairs once.
    let first_of = |party: &Party| parties.iter().position(|other| other.is_same(party));
    let firsts: Vec<_> = parties.iter().map(first_of).collect();
    let (mut seen, mut checked) = (rustc_hash::FxHashSet::default(), Vec::new());
    for (a, b) in each_two(parties) {
        if firsts[a] == firsts[b] || !seen.insert((firsts[a].min(firsts[b]), firsts[a].max(firsts[b]))) {
            continue;
        }
        let pair = [&parties[a], &parties[b]];
        let mut evidence = Vec::new();
        for side in [0, 1] {
            evidence.extend(search::evidence(formulary, pair[side], pair[1 - side])?.into_iter().map(|e| (side, e)));
        }
        evidence.sort_by_key(|(_, found)| {
            let by_class = matches!(found.via, Via::Class(_) | Via::Stem(_));
            (
                !found.forbids,
                found.passage.section == Section::Incompatibilities,
                by_class,
                found.passage.section != Section::Interactions,
            )
        });
        checked.push(Checked { parties: pair, evidence, rows: index.rows(&cells[a], &cells[b]), is_mixed: false });
    }
    checked.sort_by_key(|pair| (!pair.is_advised_against(), pair.status() != PairStatus::Mentioned));
    Ok(checked)
}

/// The places of every two parties from different products.
pub(super) fn each_two(parties: &[Party]) -> impl Iterator<Item = (usize, usize)> {
    let all = (0..parties.len()).flat_map(|a| (a + 1..parties.len()).map(move |b| (a, b)));
    all.filter(|&(a, b)| parties[a].product != parties[b].product)
}

fn has_section(party: &Party) -> bool {
    party.drug.as_ref().is_some_and(|drug| drug.section(Section::Interactions).next().is_some())
}

impl Checked<'_> {
    /// A class that only a name's stem suggests is shown, but settles nothing.
    fn sure(&self) -> impl Iterator<Item = &Evidence> {
        self.evidence.iter().map(|(_, found)| found).filter(|found| !matches!(found.via, Via::Stem(_)))
    }

    fn status(&self) -> PairStatus {
        if !self.rows.is_empty() || self.sure().next().is_some() {
            PairStatus::Mentioned
        } else if self.parties.iter().all(|party| show::gap(party).is_none()) {
            PairStatus::NotMentioned
        } else {
            PairStatus::NotChecked
        }
    }

    fn is_advised_against(&self) -> bool {
        !self.rows.is_empty() || self.sure().any(|found| found.forbids)
    }
}
