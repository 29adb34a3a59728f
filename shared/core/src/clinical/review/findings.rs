//! The checks of a review, other than pairs.

use std::sync::Arc;

use rust_decimal::prelude::ToPrimitive;

use super::item::Item;
use super::total::{self, Share};
use crate::clinical::calculate::check_dose;
use crate::clinical::cautions::{self, Allergen, Caution};
use crate::clinical::dose::renal_bands;
use crate::clinical::giving::route_bans;
use crate::clinical::pairs::{Party, each_two};
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::patient::Patient;
use crate::reply::{Calculation, CalculationKind, FindingKind, Per};
use crate::understand::Frame;
use crate::vocabulary::{Population, Route, Section};
use crate::wording::dose_check::NOT_A_MAXIMUM;
use crate::wording::review as words;

/// Further passages on one fact say the same again.
const MOST_QUOTES: usize = 3;

pub struct Found<'a> {
    pub kind: FindingKind,
    pub parties: Vec<&'a Party>,
    pub text: String,
    /// Each with the words to quote, or none to cite it only.
    pub sources: Vec<(&'a Drug, Arc<Passage>, Option<String>)>,
}

impl<'a> Found<'a> {
    fn plain(kind: FindingKind, parties: Vec<&'a Party>, text: String) -> Self {
        Self { kind, parties, text, sources: Vec::new() }
    }

    pub fn title(&self) -> &'static str {
        match self.sources.first() {
            Some((_, passage, _)) if is_conditional_ban(self.kind, passage) => words::CONDITIONAL_BAN,
            Some(_) if self.kind == FindingKind::DoseNotChecked => words::DOSE_IN_DOUBT,
            _ if self.text.contains(NOT_A_MAXIMUM) => words::FAR_ABOVE,
            _ => words::kind(self.kind),
        }
    }
}

/// A contraindication that turns on a route or a state which the prescription does not give.
fn is_conditional_ban(kind: FindingKind, passage: &Passage) -> bool {
    kind == FindingKind::Precaution && passage.section == Section::Contraindications
}

/// One drug, and each line and place in it that holds the drug.
pub struct Ingredient<'a> {
    pub party: &'a Party,
    pub lines: Vec<(&'a Item, usize)>,
}

pub fn ingredients(items: &[Item]) -> Vec<Ingredient<'_>> {
    let mut all: Vec<Ingredient> = Vec::new();
    for item in items {
        for (place, party) in item.ingredients.iter().enumerate() {
            match all.iter_mut().find(|known| known.party.is_same(party)) {
                Some(known) => known.lines.push((item, place)),
                None => all.push(Ingredient { party, lines: vec![(item, place)] }),
            }
        }
    }
    all
}

pub fn duplicates<'a>(items: &'a [Item], ingredients: &[Ingredient<'a>]) -> Vec<Found<'a>> {
    let mut found = Vec::new();
    for Ingredient { party, lines } in ingredients.iter().filter(|ingredient| ingredient.lines.len() > 1) {
        let lines: Vec<_> = lines.iter().map(|(item, _)| item.first_line()).collect();
        found.push(Found::plain(FindingKind::DuplicateIngredient, vec![party], words::duplicate(&party.name, &lines)));
    }
    let parties: Vec<_> = ingredients.iter().map(|ingredient| ingredient.party.clone()).collect();
    for (a, b) in each_two(&parties).map(|(a, b)| (ingredients[a].party, ingredients[b].party)) {
        if a.identity.shares_ingredient(&b.identity) {
            let text = crate::wording::pairs::same_ingredient(&a.name, &b.name);
            found.push(Found::plain(FindingKind::DuplicateIngredient, vec![a, b], text));
        } else if let Some(class) = a.identity.shared_class(&b.identity, |class| class.duplicates()) {
            let stated = |party: &'a Party| {
                let drug = party.drug.as_ref()?;
                Some((drug, Arc::clone(drug.section(Section::Class).find(|passage| passage.is_servable())?), None))
            };
            let text = crate::wording::pairs::same_class(&a.name, &b.name, class.title());
            let sources = [a, b].into_iter().filter_map(stated).collect();
            found.push(Found { kind: FindingKind::DuplicateClass, parties: vec![a, b], text, sources });
        }
    }
    for (item, suspect) in items.iter().flat_map(|item| item.suspects.iter().map(move |suspect| (item, suspect))) {
        if let Some(known) = ingredients.iter().find(|known| known.party.is_same(suspect)) {
            let text = words::may_duplicate(item.first_line(), &suspect.name);
            found.push(Found::plain(FindingKind::DuplicateIngredient, vec![known.party], text));
        }
    }
    found
}

/// The findings on an ingredient's dose, and its daily total as a sum to show.
pub fn dose<'a>(ingredient: &Ingredient<'a>, patient: &Patient) -> (Vec<Found<'a>>, Option<Calculation>) {
    let party = ingredient.party;
    let unchecked = |text| Found::plain(FindingKind::DoseNotChecked, vec![party], text);
    let Some(drug) = &party.drug else {
        return (vec![unchecked(words::no_monograph(&party.name, &party.candidates))], None);
    };
    let (mut found, mut shares) = (Vec::new(), Vec::new());
    for (item, place) in &ingredient.lines {
        match total::share(&item.regimen, item.strength_of(*place), patient.weight_kg) {
            Some(share) => shares.push((share, item)),
            None if item.ingredients.len() > 1 && item.strength_of(*place).is_none() => {
                found.push(unchecked(words::no_own_strength(&party.name, item.first_line())));
            }
            None => found.push(unchecked(words::no_amount(&party.name, item.first_line()))),
        }
    }
    let unscheduled = shares.iter().filter(|(share, _)| share.prescribed.daily.is_none());
    let unscheduled: Vec<_> =
        unscheduled.map(|(_, item)| unchecked(words::no_schedule(&party.name, item.first_line()))).collect();
    let shares: Vec<_> = shares.into_iter().map(|(share, _)| share).collect();
    let Some(Share { prescribed, working }) = total::sum(&shares) else {
        found.extend((!shares.is_empty()).then(|| unchecked(words::mixed_units(&party.name))));
        return (found, None);
    };
    let checks = check_dose(drug, patient, &prescribed);
    if checks.iter().all(|check| check.kind != FindingKind::DoseNotChecked) {
        found.extend(unscheduled);
    }
    let mut working = words::total(&party.name, &prescribed, &working);
    for check in checks {
        if check.kind != FindingKind::DoseNotChecked {
            working = format!("{working} {}", check.text);
        }
        let sources = check.passages.into_iter().map(|passage| (drug, passage, None)).collect();
        found.push(Found {
            kind: check.kind,
            parties: vec![party],
            text: words::about(&party.name, &check.text),
            sources,
        });
    }
    let sum = prescribed.daily.or(prescribed.single).and_then(|amount| amount.to_f64()).map(|amount| Calculation {
        kind: CalculationKind::Dose,
        low: amount,
        high: amount,
        unit: prescribed.unit.symbol().to_owned(),
        per: Some(if prescribed.daily.is_some() { Per::Day } else { Per::Dose }),
        capped: false,
        working,
        citation: None,
    });
    (found, sum)
}

pub fn for_patient<'a>(
    formulary: &Formulary,
    ingredient: &Ingredient<'a>,
    patient: &Patient,
) -> Result<Vec<Found<'a>>, PackError> {
    let party = ingredient.party;
    let Some(drug) = &party.drug else { return allergies_by_name(formulary, ingredient, patient) };
    // The patient's band is the dose to give, so it comes first and no count of quotations cuts it.
    let bands = renal_bands(drug, patient);
    let is_a_band = |passage: &Passage| bands.iter().any(|band| band.id == passage.id);
    let of_band = |band: &Arc<Passage>| Caution {
        kind: FindingKind::Renal,
        passage: Arc::clone(band),
        words: band.text.clone(),
        about: words::kidneys(patient),
        bans: band.scope.ban,
    };
    let mut all: Vec<_> = bands.iter().map(of_band).collect();
    all.extend(cautions::by_subject(formulary, drug, patient)?);
    all.extend(
        cautions::in_dosage(drug, patient)
            .into_iter()
            .filter(|it| it.kind != FindingKind::Renal || !is_a_band(&it.passage)),
    );
    let routes: Vec<Route> = ingredient.lines.iter().flat_map(|(item, _)| item.regimen.routes.clone()).collect();
    let knows_routes = ingredient.lines.iter().all(|(item, _)| !item.regimen.routes.is_empty());
    let mut found: Vec<(String, Found)> = Vec::new();
    for Caution { mut kind, passage, words: quoted, about, .. } in all {
        let scope = &passage.scope.routes;
        let other_route = knows_routes && !scope.is_empty() && !scope.iter().any(|route| routes.contains(route));
        if other_route && passage.section == Section::Dosage {
            continue;
        }
        // Only a label limits a ban to a route: a sentence may name one in passing.
        if other_route && kind == FindingKind::Contraindication && is_labelled_with_a_route(&passage) {
            kind = FindingKind::Precaution;
        }
        let is_conditional = is_conditional_ban(kind, &passage);
        let is_alike =
            |other: &Found| other.kind == kind && (other.title() == words::CONDITIONAL_BAN) == is_conditional;
        let source = (drug, passage, Some(quoted));
        match found.iter_mut().find(|(fact, other)| is_alike(other) && fact.contains(&about)) {
            Some((_, other)) if other.sources.iter().filter(|(_, it, _)| !is_a_band(it)).count() >= MOST_QUOTES => {}
            Some((_, other)) => other.sources.push(source),
            None => {
                let aside = if is_conditional { words::IF_IT_APPLIES } else { "" };
                let text = words::about(&party.name, &format!("{about}.{aside}"));
                found.push((about, Found { kind, parties: vec![party], text, sources: vec![source] }));
            }
        }
    }
    let mut found: Vec<_> = found.into_iter().map(|(_, found)| found).collect();
    found.splice(0..0, against_the_route(party, drug, routes, patient));
    for (population, section, kind) in [
        (Population::Pregnant, Section::Pregnancy, FindingKind::Pregnancy),
        (Population::Breastfeeding, Section::Breastfeeding, FindingKind::Breastfeeding),
    ] {
        if patient.is(population) && drug.section(section).next().is_none() {
            found.push(Found::plain(kind, vec![party], words::no_section(&party.name, section)));
        }
    }
    Ok(found)
}

/// A ban on one preparation or one kind of patient only asks for care, since the line does not say which is meant.
fn against_the_route<'a>(
    party: &'a Party,
    drug: &'a Drug,
    mut routes: Vec<Route>,
    patient: &Patient,
) -> Vec<Found<'a>> {
    const NARROWING: [&str; 5] = ["dung dịch", "chưa", "dạng", "người", "trẻ"];
    routes.sort();
    routes.dedup();
    let is_one_route = routes.len() == 1;
    let frame = Frame { routes, patient: patient.clone(), sections: vec![Section::Dosage], ..Frame::default() };
    let found = |(passage, at): (&Arc<Passage>, std::ops::Range<usize>)| {
        let quoted = passage.text[at].to_owned();
        let is_outright = is_one_route && !NARROWING.iter().any(|words| quoted.contains(words));
        Found {
            kind: if is_outright { FindingKind::Contraindication } else { FindingKind::Precaution },
            parties: vec![party],
            text: words::about(&party.name, words::ON_THE_ROUTE),
            sources: vec![(drug, Arc::clone(passage), Some(quoted))],
        }
    };
    route_bans(drug, &frame).into_iter().map(found).collect()
}

fn is_labelled_with_a_route(passage: &Passage) -> bool {
    let own = passage.text.split_once(':').map(|(label, _)| label).filter(|label| label.len() < 60);
    passage
        .labels
        .iter()
        .map(String::as_str)
        .chain(own)
        .any(|label| !crate::formulary::Scope::read(label).routes.is_empty())
}

/// With no monograph there is nothing to quote, but the name alone may show an allergy.
fn allergies_by_name<'a>(
    formulary: &Formulary,
    ingredient: &Ingredient<'a>,
    patient: &Patient,
) -> Result<Vec<Found<'a>>, PackError> {
    let (party, mut found) = (ingredient.party, Vec::new());
    for typed in &patient.allergies {
        let allergen = Allergen::read(formulary, typed)?;
        let sure = allergen.bears_on(&party.identity).map(|about| words::about(&party.name, &format!("{about}.")));
        let mut suspects = ingredient.lines.iter().flat_map(|(item, _)| &item.suspects);
        let doubt = |suspect: &Party| {
            Some(words::may_be_allergic(&party.name, &suspect.name, &allergen.bears_on(&suspect.identity)?))
        };
        let text = sure.or_else(|| suspects.find_map(doubt));
        found.extend(text.map(|text| Found::plain(FindingKind::Allergy, vec![party], text)));
    }
    Ok(found)
}
