//! What a turn says was swallowed. Whether that is too much turns on a patient whom an earlier turn may have described.

use rust_decimal::Decimal;

use super::container::{self, Emptied};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::understand::cues::Cue;
use crate::understand::measures::{Measure, Measured};
use crate::understand::pieces::{Kind, Parsed};
use crate::understand::{Strength, StrengthBasis};
use crate::vocabulary::Population;

/// At once and by mouth, these are above a child's dose of nearly anything.
const MANY_MG_PER_KG: u32 = 100;
const MANY_PIECES: u32 = 4;
const MANY_MILLILITRES: u32 = 50;
/// Many tablets that add up to less may be a prescribed dose.
const MANY_MILLIGRAMS: u32 = 1_500;
/// In months.
const SMALL_CHILD: u32 = 6 * 12;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Intake {
    pieces: Option<Decimal>,
    millilitres: Option<Decimal>,
    milligrams: Option<Decimal>,
    /// The turn says that it has happened.
    is_done: bool,
    is_an_accident: bool,
    /// No word says that the amount is of some other thing, or of someone else's medicine.
    pub may_be_of_the_focus: bool,
}

impl Intake {
    pub(in crate::understand) fn read(parsed: &Parsed) -> Option<Self> {
        let (cues, tokens) = (parsed.cues, &parsed.tokens);
        if container::emptied(parsed).is_some_and(|how| how != Emptied::OverACourse) {
            let may_be_of_the_focus = !cues.has(Cue::Anothers);
            return Some(Self { is_done: true, is_an_accident: true, may_be_of_the_focus, ..Self::default() });
        }
        let is_a_verb = |at: &usize| tokens[*at].is_any(&["uong", "nuot", "noc", "nhai"]) || tokens[*at].text == "ăn";
        let verb = (0..tokens.len()).filter(is_a_verb).find(|at| !parsed.is_negated(*at))?;
        let is_a_slip = parsed.cued.iter().any(|cued| cued.cues.has(Cue::Mishap) && cued.cues.has(Cue::Past));
        let is_done = cues.has(Cue::Past) || tokens[verb..].iter().any(|it| it.is_any(&["roi", "het"]));
        let asks = cues.any(&[Cue::Can, Cue::HowMuch, Cue::Dose])
            || parsed.sections().next().is_some()
            || tokens.last().is_some_and(|it| it.is_any(&["?", "khong", "chua"]));
        if cues.has(Cue::Study) || (!is_done && (asks || cues.any(&[Cue::Hypothetical, Cue::History]))) {
            return None;
        }
        let is_paced = |figure: &Measured| {
            let clause = parsed.clause_of(figure.at.start);
            let near = &tokens[verb.max(clause.start).saturating_sub(1)..clause.end.min(figure.at.end + 6)];
            near.iter().any(|it| it.is_any(&["ngay", "tuan", "thang", "chia"]))
        };
        let mut intake = Self { is_done, ..Self::default() };
        let mut strength = None;
        let mut is_of_another = cues.has(Cue::Anothers);
        for figure in
            parsed.measures.iter().filter(|it| it.at.start > verb && it.at.start <= verb + 12 && !is_paced(it))
        {
            let is_named = parsed.medicines.iter().any(|name| (name.start..=name.end).contains(&figure.at.start));
            match figure.measure {
                Measure::Amount(count, Unit::Tablet | Unit::Sachet | Unit::Ampoule) => {
                    intake.pieces = intake.pieces.or(Some(count))
                }
                Measure::Amount(ml, Unit::Millilitre) => intake.millilitres = intake.millilitres.or(Some(ml)),
                Measure::Amount(mg, Unit::Milligram) => intake.milligrams = intake.milligrams.or(Some(mg)),
                Measure::Amount(mg, Unit::Bare) if is_named || intake.pieces.is_some() => {
                    strength =
                        strength.or(Some(Strength { mg, per: StrengthBasis::Piece }).filter(|_| mg >= 50.into()));
                }
                Measure::Concentration(its) => strength = Some(its),
                _ => continue,
            }
            let next = parsed.pieces.iter().find(|piece| piece.at.start == figure.at.end);
            is_of_another |= next.is_some_and(|it| {
                matches!(it.kind, Kind::Word | Kind::Term(_))
                    && !tokens[it.at.start].is_any(&["luc", "roi", "mot", "lien", "siro"])
            });
        }
        // Beside a count, milligrams are each piece's.
        let each =
            intake.milligrams.filter(|_| intake.pieces.is_some()).map(|mg| Strength { mg, per: StrengthBasis::Piece });
        if let Some(strength) = strength.or(each) {
            intake.milligrams = intake.in_milligrams(strength).or(intake.milligrams);
        }
        let has_an_amount = intake.pieces.or(intake.millilitres).or(intake.milligrams).is_some();
        let is_swallowed = tokens[verb].is("nuot") && has_an_amount;
        intake.is_an_accident = (cues.has(Cue::Unattended) && (is_done || has_an_amount || cues.has(Cue::Anothers)))
            || is_swallowed
            || (is_a_slip && has_an_amount);
        intake.may_be_of_the_focus = has_an_amount && !is_of_another;
        let is_of_a_medicine = !parsed.medicines.is_empty()
            || intake.may_be_of_the_focus
            || tokens[verb..].iter().any(|it| it.is("thuoc"));
        (is_of_a_medicine && (has_an_amount || intake.is_an_accident)).then_some(intake)
    }

    fn in_milligrams(&self, strength: Strength) -> Option<Decimal> {
        match strength.per {
            StrengthBasis::Piece => self.pieces?.checked_mul(strength.mg),
            StrengthBasis::Millilitres(per) => self.millilitres?.checked_mul(strength.mg)?.checked_div(per),
        }
    }

    /// Several pieces were taken: for a child an overdose, unless the book allows their total.
    pub fn is_a_handful(&self) -> bool {
        self.is_done && self.pieces.is_some_and(|count| count >= MANY_PIECES.into())
    }

    pub fn total_milligrams(&self, strength: Option<Strength>) -> Option<Decimal> {
        self.milligrams.or_else(|| self.in_milligrams(strength?))
    }

    /// `strength` is that of the product under discussion.
    pub fn endangers(&self, patient: &Patient, strength: Option<Strength>) -> bool {
        if !patient.is(Population::Child) {
            return false;
        }
        let milligrams = self.total_milligrams(strength);
        // A usual weight for the age only raises the alarm; no dose goes by it.
        let kg = patient.weight_kg.or(patient.age_months.map(|months| months / Decimal::from(6) + Decimal::from(8)));
        let is_small = patient.age_months.is_some_and(|months| months < SMALL_CHILD.into());
        let is_many = self.pieces.is_some_and(|count| count >= MANY_PIECES.into())
            && milligrams.map_or(self.is_done || is_small, |mg| mg >= MANY_MILLIGRAMS.into());
        self.is_an_accident
            || is_many
            || milligrams.zip(kg).is_some_and(|(mg, kg)| mg >= kg * Decimal::from(MANY_MG_PER_KG))
            || (milligrams.is_none()
                && self.is_done
                && strength.is_none()
                && self.millilitres.is_some_and(|ml| ml >= MANY_MILLILITRES.into() && ml <= 150.into()))
    }
}
