//! One side of a pair: an ingredient, with or without a monograph.

use std::sync::Arc;

use crate::clinical::classes::{self, Class, Identity};
use crate::clinical::reading;
use crate::formulary::{Drug, DrugRef, Formulary, Named, PackError};
use crate::understand::{Frame, UnknownDrug};

#[derive(Debug, Clone)]
pub struct Party {
    /// A drug id, or the typed name of an unknown drug.
    pub id: String,
    pub name: String,
    pub drug: Option<Drug>,
    pub identity: Arc<Identity>,
    /// The ingredients of one combination share this, and make no pair.
    pub product: usize,
    /// Names that an unknown one may stand for.
    pub candidates: Vec<String>,
    /// The user named this class, and no one drug.
    pub class: Option<Class>,
}

impl Party {
    pub fn known(formulary: &Formulary, named: &DrugRef, product: usize) -> Result<Self, PackError> {
        let drug = formulary.drug(named)?;
        let identity = reading::identity(formulary, &drug)?;
        let (id, name) = (named.id.clone(), named.name.clone());
        Ok(Self { id, name, drug: Some(drug), identity, product, candidates: Vec::new(), class: None })
    }

    pub fn bare(name: &str, product: usize) -> Self {
        let identity = Arc::new(Identity::named([name]));
        Self {
            id: name.to_owned(),
            name: name.to_owned(),
            drug: None,
            identity,
            product,
            candidates: Vec::new(),
            class: None,
        }
    }

    /// A combination stands for its ingredients, and a brand for its generic.
    pub fn unknown(formulary: &Formulary, unknown: &UnknownDrug, product: usize) -> Result<Vec<Self>, PackError> {
        if unknown.ingredients.is_empty() {
            let mut party = Self::bare(unknown.generic.as_ref().unwrap_or(&unknown.typed), product);
            party.id.clone_from(&unknown.typed);
            party.candidates.clone_from(&unknown.candidates);
            if unknown.generic.is_none() && unknown.candidates.is_empty() && !classes::is_member(&unknown.typed) {
                party.class = classes::named_in(&unknown.typed).first().copied();
            }
            if let Some(class) = party.class {
                Arc::make_mut(&mut party.identity).absorb(&Identity::of_class(class));
            }
            return Ok(vec![party]);
        }
        let ingredient = |name: &String| match formulary.resolve(name)? {
            Some(Named::Drug(named)) => Self::known(formulary, &named, product),
            _ => Ok(Self::bare(name, product)),
        };
        unknown.ingredients.iter().map(ingredient).collect()
    }

    pub fn all_of(formulary: &Formulary, frame: &Frame) -> Result<Vec<Self>, PackError> {
        let mut all = Vec::new();
        for named in &frame.drugs {
            all.push(Self::known(formulary, named, all.len())?);
        }
        for unknown in &frame.unknown_drugs {
            all.extend(Self::unknown(formulary, unknown, all.len())?);
        }
        Ok(all)
    }

    pub fn member(&self) -> Option<&String> {
        self.drug.as_ref()?.named.member.as_ref()
    }

    /// Its name is surely a drug's, so a word that is one letter off may be a misprint of it.
    pub fn is_established(&self) -> bool {
        self.drug.is_some() || !self.identity.classes.is_empty()
    }

    pub fn is_same(&self, other: &Party) -> bool {
        match (&self.drug, &other.drug) {
            (Some(one), Some(two)) => one.named.is_same_drug(&two.named),
            (None, None) => self.identity.keys.first() == other.identity.keys.first(),
            _ => false,
        }
    }
}
