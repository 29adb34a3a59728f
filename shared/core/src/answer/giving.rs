//! What opens a reply on how a drug is given: the book's ban on the route, and its sentences on the fluid asked about.

use super::{Draft, excerpt};
use crate::clinical::giving::{Word, route_bans, words_in};
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Formulary, PackError, Scope};
use crate::reply::BlockKind;
use crate::text::fold;
use crate::understand::Frame;
use crate::vocabulary::{Route, Section};
use crate::wording::lookup as say;

const ON_MIXING: [Section; 4] = [Section::Incompatibilities, Section::Forms, Section::Dosage, Section::Storage];
const MOST_ON_A_FLUID: usize = 4;

pub fn open(draft: &mut Draft, formulary: &Formulary, message: &str, frame: &Frame) -> Result<(), PackError> {
    let fluids = fluids_in(message);
    if frame.routes.is_empty() && fluids.is_empty() {
        return Ok(());
    }
    for named in frame.drugs.iter().filter(|named| !frame.taken.contains(&named.id) || frame.drugs.len() == 1) {
        let drug = formulary.drug(named)?;
        let bans = route_bans(&drug, frame);
        if !bans.is_empty() {
            draft.heading(say::heading(named, say::ON_THIS_ROUTE));
        }
        for (passage, at) in bans {
            draft.quote_from(BlockKind::Warning, &drug, passage, &passage.text[at]);
        }
        for fluid in fluids.iter().filter(|fluid| !fold(&named.name).contains(&fold(fluid))) {
            quote_on_fluid(draft, &drug, fluid, &frame.routes);
        }
    }
    Ok(())
}

/// The fluids that a question on mixing names.
fn fluids_in(message: &str) -> Vec<&'static str> {
    let (words, mut fluids) = (words_in(message), Vec::new());
    for word in &words {
        match word {
            Word::Fluid(fluid) if words.contains(&Word::Mixing) && !fluids.contains(fluid) => fluids.push(*fluid),
            _ => {}
        }
    }
    fluids
}

fn quote_on_fluid(draft: &mut Draft, drug: &Drug, fluid: &'static str, asked: &[Route]) {
    let (mut found, mut routes, mut is_for_any_route) = (Vec::new(), Vec::new(), false);
    for passage in ON_MIXING.into_iter().flat_map(|section| drug.section(section)).filter(|it| it.is_servable()) {
        let (mut places, mut forbids) = (Vec::new(), false);
        for at in sentences(&passage.text) {
            let words = words_in(&passage.text[at.clone()]);
            if words.contains(&Word::Fluid(fluid)) {
                let own = Scope::read(&passage.text[at.clone()]).routes;
                let its = if own.is_empty() { passage.scope.routes.clone() } else { own };
                is_for_any_route |= its.is_empty();
                routes.extend(its);
                forbids |= words.contains(&Word::Ban);
                places.push(at);
            }
        }
        found.extend((!places.is_empty()).then_some((passage, places, forbids)));
    }
    draft.heading(say::heading(&drug.named, &say::mixed_with(fluid)));
    if found.is_empty() {
        return draft.note(say::fluid_not_named(fluid));
    }
    if !asked.is_empty() && !is_for_any_route && !asked.iter().any(|route| routes.contains(route)) {
        routes.sort();
        routes.dedup();
        draft.push(BlockKind::Warning, "", say::fluid_for_other_routes(fluid, &routes, asked), Vec::new());
    }
    found.sort_by_key(|(_, _, forbids)| !forbids);
    for (passage, places, forbids) in found.into_iter().take(MOST_ON_A_FLUID) {
        let words = excerpt::around(passage, &places);
        if !draft.shows(passage, &words) {
            draft.quote_from(if forbids { BlockKind::Warning } else { BlockKind::Quote }, drug, passage, &words);
        }
    }
}
