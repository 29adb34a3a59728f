//! What the rest of a passage's section says: its other uses, and its routes.

use super::rule::Text;
use super::sentence::Word;
use super::stance::Stance;
use crate::formulary::{Drug, Formulary, PackError, Passage};
use crate::vocabulary::{self, Population, Route};

pub(super) struct Section {
    key: vocabulary::Section,
    /// By passage id, in reading order.
    passages: Vec<(String, Text)>,
}

impl Section {
    pub fn read(formulary: &Formulary, drug: &Drug, key: vocabulary::Section) -> Result<Self, PackError> {
        let read = |passage: &Passage| -> Result<_, PackError> {
            let labels: Vec<_> = passage.labels.iter().map(String::as_str).collect();
            Ok((passage.id.clone(), Text::read(formulary, &labels, &passage.text, false)?))
        };
        Ok(Self { key, passages: drug.section(key).map(|passage| read(passage)).collect::<Result<_, _>>()? })
    }

    pub fn implies(&self, population: Population) -> bool {
        use vocabulary::Section::{Breastfeeding, Pregnancy};
        matches!((self.key, population), (Pregnancy, Population::Pregnant) | (Breastfeeding, Population::Breastfeeding))
    }

    fn routes_in(text: &Text) -> impl Iterator<Item = Route> {
        let named = text.facts().filter(|fact| fact.stance != Stance::Denied && fact.routes().len() == 1);
        named.flat_map(|fact| fact.routes()).copied()
    }

    /// It names this route, and not only to forbid it.
    pub fn allows(&self, route: Route) -> bool {
        self.passages.iter().any(|(_, text)| Self::routes_in(text).any(|named| named == route))
    }

    /// Whether a passage that names no route can be read as meaning this one.
    pub fn is_default(&self, route: Route, passage: &Passage) -> bool {
        let before = self.passages.iter().take_while(|(id, _)| *id != passage.id);
        let last_named =
            before.map(|(_, text)| Self::routes_in(text).collect::<Vec<_>>()).filter(|it| !it.is_empty()).last();
        match route {
            Route::Oral => last_named.is_none_or(|routes| routes.contains(&route)),
            _ => {
                self.allows(route) && (!self.allows(Route::Oral) || last_named.is_some_and(|routes| routes == [route]))
            }
        }
    }

    /// The two words stand together in some passage: in its labels, or else anywhere.
    pub fn has_pair(&self, first: &Word, second: &Word, in_labels: bool) -> bool {
        let holds = |words: &[Word]| {
            words.windows(2).any(|two| two[0].is(first) && two[1].is(second) && two[0].at + 1 == two[1].at)
        };
        self.passages.iter().any(|(_, text)| match in_labels {
            true => text.label_words().any(holds),
            false => text.sentences.iter().any(|sentence| holds(&sentence.words)),
        })
    }

    pub fn has_term(&self, term: &Word) -> bool {
        let same = |word: &Word| word.term.zip(term.term).is_some_and(|(one, other)| std::ptr::eq(one, other));
        self.passages.iter().any(|(_, text)| text.words().any(same))
    }
}
