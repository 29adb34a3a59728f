//! A drug's level in the blood, against the level that its monograph calls toxic.

use std::sync::Arc;

use rust_decimal::Decimal;

use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Named, Passage};
use crate::quantity::{Span, Unit};
use crate::text::{Token, tokenize};
use crate::understand::cues::Cue;
use crate::understand::measures::Measure;
use crate::understand::pieces::{Kind, Parsed};
use crate::vocabulary::Section;

const SECTIONS: [Section; 4] = [Section::Overdose, Section::Pharmacology, Section::Precautions, Section::Dosage];
/// What may stand between a drug and its level.
const LINKS: [&str; 24] = [
    "nong", "do", "mau", "huyet", "thanh", "tuong", "trong", "dinh", "luong", "day", "la", "duoc", "ket", "qua", "hom",
    "nay", "sang", "tang", "len", "cao", "xet", "nghiem", "muc", "thuoc",
];

#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    /// The id of the drug that it is told of. With none, it is of the drug under discussion.
    pub drug: Option<String>,
    pub nanograms_per_ml: Decimal,
}

impl Level {
    pub(in crate::understand) fn read(parsed: &Parsed) -> Option<Self> {
        parsed.measures.iter().find_map(|figure| {
            let Measure::Level(nanograms_per_ml) = figure.measure else { return None };
            let clause = parsed.clause_of(figure.at.start);
            let before = parsed.pieces.iter().rev().filter(|it| (clause.start..figure.at.start).contains(&it.at.start));
            let is_a_link = |token: &Token| token.is_symbol() || token.is_any(&LINKS);
            let mut others = before.filter(|it| !parsed.tokens[it.at.clone()].iter().all(is_a_link));
            // "Troponin 50 ng/ml" is no drug's level.
            let drug = match others
                .find(|it| !matches!(it.kind, Kind::Filler | Kind::Figure | Kind::Who(_)))
                .map(|it| &it.kind)
            {
                Some(Kind::Name { named: Named::Drug(drug), .. }) => Some(drug.id.clone()),
                Some(_) => return None,
                None => None,
            };
            (!parsed.cues.any(&[Cue::Study, Cue::Hypothetical])).then_some(Self { drug, nanograms_per_ml })
        })
    }
}

/// The sentence that calls a lower level than this toxic.
pub fn toxic_limit(drug: &Drug, nanograms_per_ml: Decimal) -> Option<(&Arc<Passage>, &str)> {
    let passages = SECTIONS.into_iter().flat_map(|section| drug.section(section)).filter(|it| it.is_servable());
    let mut all = passages.flat_map(|it| sentences(&it.text).into_iter().map(move |at| (it, &it.text[at])));
    all.find(|(_, sentence)| {
        let words = sentence.to_lowercase();
        // A limit on a trough says nothing of a peak.
        let is_on_poisoning = words.contains("nồng độ") && words.contains("độc") && !words.contains("đáy");
        is_on_poisoning && levels_in(&tokenize(&words)).any(|toxic| nanograms_per_ml > toxic)
    })
}

/// In nanogam/ml. Of a range, the upper end.
fn levels_in<'t>(tokens: &'t [Token]) -> impl Iterator<Item = Decimal> + 't {
    (0..tokens.len()).filter_map(|at| {
        let (value, (unit, end)) = (tokens[at].number()?, Unit::at(tokens, at + 1)?);
        let (per, _) = Unit::at(tokens, end + 1).filter(|_| tokens[end].is("/"))?;
        let millilitres = per.convert(Span::of(1), Unit::Millilitre)?;
        Some(unit.convert(Span::of(value), Unit::Nanogram)?.over(millilitres)?.low)
    })
}
