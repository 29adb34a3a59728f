//! A prescription's entry with its ingredients and directions.

use super::regimen::{Amount, Regimen};
use super::sheet::Entry;
use crate::clinical::pairs::Party;
use crate::formulary::{Formulary, Named, PackError};
use crate::reply::{ItemStatus, ReviewItem};

pub struct Item {
    pub text: String,
    pub ingredients: Vec<Party>,
    /// What an unknown name may stand for. Nothing is settled by these; they only raise a doubt.
    pub suspects: Vec<Party>,
    pub regimen: Regimen,
}

impl Item {
    /// `product` is the number of ingredients on the lines before it.
    pub fn of(formulary: &Formulary, entry: &Entry, product: usize) -> Result<Self, PackError> {
        let (mut ingredients, mut doubtful): (Vec<Party>, _) = (Vec::new(), Vec::new());
        for (typed, named) in &entry.names {
            let parties = match named {
                Named::Drug(drug) => vec![Party::known(formulary, drug, product)?],
                Named::Unknown(drug) => Party::unknown(formulary, drug, product)?,
                Named::Foreign => vec![Party::bare(typed, product)],
            };
            let is_sure = matches!(named, Named::Unknown(drug) if drug.candidates.is_empty());
            for party in parties {
                if !is_sure && !party.is_established() {
                    doubtful.push(party);
                } else if ingredients.iter().all(|other| !other.identity.shares_ingredient(&party.identity)) {
                    ingredients.push(party);
                }
            }
        }
        // Beside its generic, an unknown word is the product's brand.
        if ingredients.is_empty() {
            ingredients.push(doubtful.into_iter().next().unwrap_or_else(|| Party::bare(name_in(&entry.text), product)));
        }
        let regimen = Regimen::read(&entry.text);
        // Without a strength for each, "warfarin-aspirin" may be two products, so they still make a pair.
        if entry.hyphenated && regimen.strengths.len() != ingredients.len() {
            ingredients.iter_mut().zip(product..).for_each(|(party, own)| party.product = own);
        }
        let mut suspects = Vec::new();
        for candidate in ingredients.iter().flat_map(|party| &party.candidates) {
            match formulary.resolve(candidate)? {
                Some(Named::Drug(drug)) => suspects.push(Party::known(formulary, &drug, product)?),
                _ => suspects.push(Party::bare(candidate, product)),
            }
        }
        Ok(Self { text: entry.text.clone(), ingredients, suspects, regimen })
    }

    /// A combination's strengths go with its ingredients in turn, and only if each has one.
    pub fn strength_of(&self, place: usize) -> Option<Amount> {
        let strengths = &self.regimen.strengths;
        strengths
            .get(place)
            .copied()
            .filter(|_| self.ingredients.len() == 1 || strengths.len() == self.ingredients.len())
    }

    pub fn first_line(&self) -> &str {
        self.text.lines().next().unwrap_or_default()
    }

    pub fn summary(&self) -> ReviewItem {
        let drugs: Vec<_> =
            self.ingredients.iter().filter(|party| party.drug.is_some()).map(|p| p.id.clone()).collect();
        ReviewItem {
            text: self.text.clone(),
            status: if drugs.is_empty() { ItemStatus::Unknown } else { ItemStatus::Recognised },
            drugs,
            names: self.ingredients.iter().map(|party| party.name.clone()).collect(),
            member: self.ingredients.iter().find_map(Party::member).cloned(),
        }
    }
}

/// The words before the first number, and at most a name's worth of them.
fn name_in(text: &str) -> &str {
    const LONGEST: usize = 60;
    let stops = |(at, letter): &(usize, char)| {
        *at > 0 && (letter.is_ascii_digit() || ",:(\n".contains(*letter) || *at >= LONGEST)
    };
    let name = text[..text.char_indices().find(stops).map_or(text.len(), |(at, _)| at)].trim();
    name.strip_suffix(" x").unwrap_or(name)
}
