//! A patient's allergies, against a drug's identity and against what its monograph says of cross-reactions.

use std::sync::Arc;

use super::{Caution, Statement};
use crate::clinical::classes::{self, Class, Cue, Identity, Via};
use crate::clinical::pairs::Party;
use crate::formulary::search::Query;
use crate::formulary::{Drug, Formulary, Named, PackError, names};
use crate::reply::FindingKind;
use crate::text::tokenize;
use crate::vocabulary::Section;
use crate::wording::review as words;

pub struct Allergen<'a> {
    typed: &'a str,
    identity: Identity,
    /// The classes that the user named as a whole.
    named: Vec<Class>,
}

impl<'a> Allergen<'a> {
    pub fn read(formulary: &Formulary, typed: &'a str) -> Result<Self, PackError> {
        let (mut identity, named) = (Identity::named([typed]), classes::named_in(typed));
        named.iter().for_each(|&class| identity.absorb(&Identity::of_class(class)));
        for mention in names::scan(formulary, &tokenize(typed), &|_| false)? {
            let parties = match mention.named {
                Named::Drug(drug) => vec![Party::known(formulary, &drug, 0)?],
                Named::Unknown(mut unknown) => {
                    // A misspelt allergen is still a warning: the finding shows what was typed.
                    if unknown.ingredients.is_empty() && named.is_empty() {
                        unknown.ingredients = std::mem::take(&mut unknown.candidates);
                    }
                    Party::unknown(formulary, &unknown, 0)?
                }
                Named::Foreign => Vec::new(),
            };
            parties.iter().for_each(|party| identity.absorb(&party.identity));
        }
        Ok(Self { typed, identity, named })
    }

    /// The allergy in words, if the drug is the allergen or of its family.
    pub fn bears_on(&self, drug: &Identity) -> Option<String> {
        if self.identity.shares_ingredient(drug) {
            return Some(words::allergy(self.typed, None));
        }
        let named = drug.likely_classes().find(|class| self.named.contains(class));
        let class = named.or_else(|| drug.shared_class(&self.identity, Class::shares_allergy))?;
        Some(words::allergy(self.typed, Some(class.title())))
    }

    pub(super) fn cautions(&self, drug: &Drug, identity: &Identity, statements: &[&Statement]) -> Vec<Caution> {
        let related = self.bears_on(identity);
        let about = related.clone().unwrap_or_else(|| words::allergy(self.typed, None));
        let on_allergy = statements.iter().filter(|statement| statement.line.has(Cue::Allergy));
        let mut stated: Vec<_> = on_allergy.clone().filter(|statement| self.is_named_in(statement)).collect();
        if stated.is_empty() && related.is_some() {
            stated.extend(on_allergy.filter(|statement| statement.is_contraindication()).take(1));
        }
        let caution = |statement: &&Statement| Caution::of(FindingKind::Allergy, statement, &about);
        let mut found: Vec<_> = stated.into_iter().map(caution).collect();
        if found.iter().all(|caution| !caution.passage.is_servable()) && related.is_some() {
            // A monograph that leaves out the obvious still says what the drug is.
            let passage = drug.section(Section::Class).chain(drug.passages()).find(|passage| passage.is_servable());
            found.extend(passage.map(|passage| Caution {
                kind: FindingKind::Allergy,
                passage: Arc::clone(passage),
                words: passage.text.clone(),
                about,
                bans: false,
            }));
        }
        found
    }

    fn is_named_in(&self, statement: &Statement) -> bool {
        let counts = |via: &Via| match via {
            Via::Class(class) | Via::Stem(class) => class.shares_allergy() || self.named.contains(class),
            Via::Name | Via::Misprint(_) => true,
        };
        let is_no_drug = self.identity.classes.is_empty();
        !statement.line.has(Cue::NoCross)
            && (statement.line.references(&self.identity).iter().any(|reference| counts(&reference.via))
                || is_no_drug && self.is_worded_in(&statement.states))
    }

    /// A search drops "thuốc", and would find the rest of "thuốc cảm" in "mẫn cảm".
    fn is_worded_in(&self, text: &str) -> bool {
        let (own, tokens) = (tokenize(self.typed), tokenize(text));
        let is_a_kind = own.len() == 2 && own[0].is("thuoc");
        let is_whole = || tokens.windows(2).any(|pair| pair[0].is("thuoc") && pair[1].folded == own[1].folded);
        (!is_a_kind || is_whole()) && Query::new(self.typed).phrase_in(text)
    }
}
