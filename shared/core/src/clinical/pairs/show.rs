//! Writes checked pairs into a reply.

use std::sync::Arc;

use super::{Checked, Party, has_section};
use crate::answer::Draft;
use crate::clinical::classes::Via;
use crate::formulary::{Formulary, OfficialList, PackError, Passage, Quarantine};
use crate::reply::{BlockKind, Citation, Notice, NoticeCode, OFFICIAL_LIST_SECTION, Pair, PairStatus};
use crate::vocabulary::Section;
use crate::wording::pairs as words;

pub fn show(draft: &mut Draft, formulary: &Formulary, checked: &[Checked]) -> Result<(), PackError> {
    let list = formulary.official_list()?;
    let (mut silent, mut unchecked) = (Vec::new(), Vec::new());
    let mut with_gaps: Vec<(&Party, String)> = Vec::new();
    for pair in checked {
        let ([a, b], status) = (pair.parties, pair.status());
        let mut whys = Vec::new();
        for (party, why) in pair.parties.into_iter().filter_map(|party| Some((party, gap(party)?))) {
            if with_gaps.iter().all(|(other, _)| !other.is_same(party)) {
                with_gaps.push((party, why.clone()));
            }
            whys.push(why);
        }
        match status {
            PairStatus::Mentioned => {}
            PairStatus::NotMentioned => silent.push(words::pair(&a.name, &b.name)),
            PairStatus::NotChecked => unchecked.push(words::pair(&a.name, &b.name)),
        }
        let citations = quote(draft, list, pair);
        draft.pairs.push(Pair {
            a: a.id.clone(),
            b: b.id.clone(),
            names: [a.name.clone(), b.name.clone()],
            member: a.member().or(b.member()).cloned(),
            status,
            by_class: pair.rows.is_empty()
                && !pair.evidence.is_empty()
                && pair.evidence.iter().all(|(_, found)| matches!(found.via, Via::Class(_) | Via::Stem(_))),
            advised_against: pair.is_advised_against(),
            why: (!whys.is_empty()).then(|| whys.join(" ")),
            citations,
        });
    }
    if !silent.is_empty() {
        draft.note(words::not_mentioned(&silent, list.is_some()));
    }
    if !unchecked.is_empty() {
        draft.note(words::not_checked(&unchecked));
    }
    for (party, why) in with_gaps {
        draft.note(why);
        if let Some(drug) = &party.drug {
            unreadable(party).for_each(|passage| _ = draft.quote(BlockKind::Quote, drug, passage));
        }
    }
    if !silent.is_empty() || !unchecked.is_empty() {
        draft.note(words::SILENCE);
        draft.notices.push(Notice { code: NoticeCode::SilenceIsNotSafety, text: words::SILENCE.to_owned() });
    }
    Ok(())
}

/// Why this side of a pair could not be read in full.
pub fn gap(party: &Party) -> Option<String> {
    match party.drug {
        None if party.class.is_some() => Some(words::only_a_class(&party.name)),
        None => Some(words::no_monograph(&party.name, &party.candidates)),
        _ if !has_section(party) => Some(words::no_section(&party.name)),
        _ => unreadable(party).next().map(|_| words::unreadable(&party.name)),
    }
}

/// Interaction text that may hide any drug's name.
pub fn unreadable(party: &Party) -> impl Iterator<Item = &Arc<Passage>> {
    let passages = party.drug.iter().flat_map(|drug| drug.section(Section::Interactions));
    passages.filter(|passage| matches!(passage.quarantine, Some(Quarantine::BrokenTable | Quarantine::Figure)))
}

fn quote(draft: &mut Draft, list: Option<&OfficialList>, pair: &Checked) -> Vec<usize> {
    let mut citations = Vec::new();
    if pair.rows.is_empty() && pair.evidence.is_empty() {
        return citations;
    }
    draft.heading(words::pair(&pair.parties[0].name, &pair.parties[1].name));
    if let Some(list) = list.filter(|_| !pair.is_mixed) {
        citations.extend(pair.rows.iter().map(|&place| quote_row(draft, list, place)));
    }
    let mut last_heading = String::new();
    for (side, found) in &pair.evidence {
        let (host, other) = (pair.parties[*side], &pair.parties[1 - side].name);
        let Some(drug) = &host.drug else { continue };
        if pair.is_mixed && draft.shows(&found.passage, &found.words) {
            citations.push(draft.cite(drug, &found.passage));
            continue;
        }
        let how = match &found.via {
            _ if pair.parties[1 - side].class.is_some() => Some(words::some_of_a_class(other)),
            Via::Name => None,
            Via::Misprint(written) => Some(words::misprint(written, other)),
            Via::Class(class) => Some(words::by_class(other, class.title())),
            Via::Stem(class) => Some(words::by_stem(other, class.title())),
        };
        let heading = words::source(&host.name, found.passage.section, how);
        if heading != last_heading {
            draft.heading(&heading);
            last_heading = heading;
        }
        let kind = if found.forbids { BlockKind::Warning } else { BlockKind::Quote };
        citations.extend(draft.quote_part(kind, drug, &found.passage, &found.words));
    }
    if let Some(list) = list.filter(|_| pair.is_mixed) {
        citations.extend(pair.rows.iter().map(|&place| quote_row(draft, list, place)));
    }
    citations
}

fn quote_row(draft: &mut Draft, list: &OfficialList, place: usize) -> usize {
    let row = &list.rows[place];
    let (title, text) = (words::row_title(list, row), words::row(row));
    let index = draft.cite_other(Citation {
        chunk_id: format!("{OFFICIAL_LIST_SECTION}__{}", place + 1),
        section: OFFICIAL_LIST_SECTION.to_owned(),
        title: list.title.clone(),
        evidence_text: Some(text.clone()),
        row: Some(row.number),
        ..Citation::default()
    });
    draft.push(BlockKind::Warning, title, format!("{text} [{index}]"), vec![index]);
    index
}
