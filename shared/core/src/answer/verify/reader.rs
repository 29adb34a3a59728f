//! Sorts a sentence's tokens into facts, cues and words.

use std::ops::Range;

use smol_str::SmolStr;

use super::cue::{self, Cue, Link};
use super::fact::{Fact, Kind, What};
use super::sentence::{Class, Word, drug_key};
use super::stance::Stance;
use crate::formulary::scope::mention;
use crate::formulary::search::terms::term_at;
use crate::formulary::{DrugRef, Formulary, Named, PackError, names};
use crate::quantity::{self, Bound, Unit};
use crate::text::{Marks, Token, span_of};
use crate::vocabulary::{Population, routes_at};

/// Symbols that carry no meaning of their own, or whose meaning the quantity reader has taken.
const PLAIN_SYMBOLS: &str = ".,;:()-/\"'“”‘’…<>=≤≥×+•–—|›";

pub(super) struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    taken: Vec<bool>,
    pub words: Vec<Word>,
    pub facts: Vec<Fact>,
    pub cues: Vec<(Range<usize>, Cue)>,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a str, tokens: &'a [Token<'a>]) -> Self {
        Self { text, tokens, taken: vec![false; tokens.len()], words: Vec::new(), facts: Vec::new(), cues: Vec::new() }
    }

    fn fact(&mut self, at: Range<usize>, what: What) {
        let written = self.text[span_of(&self.tokens[at.clone()])].into();
        self.facts.push(Fact { at, written, what, stance: Stance::Affirmed });
    }

    fn word(&mut self, at: usize, class: Class, key: SmolStr) {
        let token = &self.tokens[at];
        let marks = if matches!(class, Class::Foreign | Class::Drug) { Marks::default() } else { token.marks };
        let (written, stance) = (token.text.into(), Stance::Affirmed);
        self.words.push(Word { at, written, key, marks, class, term: None, sense: None, stance });
    }

    pub fn figures(&mut self, is_capped: bool) {
        let quantities = quantity::read(self.tokens);
        let mentions = mention::find(self.tokens, &quantities);
        let usual = self.tokens.iter().position(|token| token.is_any(&["thuong", "khoi", "duy"])).unwrap_or(usize::MAX);
        for mut quantity in quantities {
            let at = quantity.at.clone();
            // No dose is per kg and per m2 at once, though the last of the two would be read.
            let per = |unit: &str| self.tokens[at.clone()].windows(2).any(|two| two[0].is("/") && two[1].is(unit));
            quantity.basis.other |= per("kg") && per("m");
            let is_amount =
                matches!(What::figure(quantity.clone()), What::Figure(_, Kind::Dose(unit)) if unit != Unit::Millilitre);
            if is_capped && is_amount && quantity.bound == Bound::Exact && at.start < usual {
                quantity.bound = Bound::Maximum;
            }
            // A name may stand inside a quantity, as in "mg warfarin/ngày".
            for place in at.clone() {
                self.taken[place] = !is_foreign(&self.tokens[place]) || Unit::at(self.tokens, place).is_some();
            }
            // "Nhiều lần trong ngày" sets no interval.
            let is_vague = at.start > 1 && self.tokens[at.start - 2].is_any(&["nhieu", "vai"]);
            match mentions.iter().find(|it| it.what.is_band() && it.at.contains(&at.start)) {
                Some(band) if band.at.start < at.start => {}
                Some(band) => self.patient(band.at.clone(), What::of(band.what, Some(quantity))),
                None if is_vague && self.tokens[at.start].is_word() => {}
                None => self.fact(at, What::figure(quantity)),
            }
        }
        for named in mentions.iter().filter(|it| !it.what.is_band()) {
            self.patient(named.at.clone(), What::of(named.what, None));
        }
    }

    fn patient(&mut self, at: Range<usize>, all: Vec<What>) {
        all.into_iter().for_each(|what| self.fact(at.clone(), what));
    }

    pub fn drugs(&mut self, formulary: &Formulary) -> Result<(), PackError> {
        let mentions = names::scan(formulary, self.tokens, &|at| self.taken[at])?;
        for mention in mentions.into_iter().filter(|mention| !mention.ordinary) {
            let first = mention.at.start;
            let is_name = !self.taken[first] && self.tokens[mention.at.clone()].iter().any(is_foreign);
            match mention.named {
                Named::Drug(drug) if is_name => self.known_drug(mention.at, &drug),
                Named::Unknown(_) if is_name && is_foreign(&self.tokens[first]) => self.name(first, Class::Drug),
                _ => {}
            }
        }
        Ok(())
    }

    /// Words of the mention that are no part of the drug's own name, such as a salt, are left to be read.
    fn known_drug(&mut self, at: Range<usize>, drug: &DrugRef) {
        self.word(at.start, Class::Drug, drug_key(&drug.id, drug.member.as_deref()));
        let own = names::key(&format!("{} {}", drug.name, drug.brand.as_deref().unwrap_or_default()));
        for place in at.clone().filter(|place| self.tokens[*place].is_word()) {
            self.taken[place] |= place == at.start || own.contains(&names::key(self.tokens[place].text));
        }
    }

    /// A name keeps the digits and letters that are glued to it: B12, CYP3A4.
    fn name(&mut self, at: usize, class: Class) {
        let glued =
            |place: &usize| self.tokens[*place].glued && !self.tokens[*place].is_symbol() && !self.taken[*place];
        let end = at + 1 + (at + 1..self.tokens.len()).take_while(glued).count();
        let tail: String = self.tokens[at + 1..end].iter().map(|token| token.folded.as_str()).collect();
        self.word(at, class, format!("{}{tail}", names::key(self.tokens[at].text)).into());
        self.taken[at..end].fill(true);
    }

    pub fn phrases(&mut self) {
        let mut at = 0;
        while at < self.tokens.len() {
            let free = |length: &usize| !self.taken[at..at + length].contains(&true);
            let mut cue = cue::at(self.tokens, at).filter(|found| free(&found.at.len()));
            // "Có thể tiêm" must leave "tiêm bắp" whole.
            if let Some(found) = cue.as_mut().filter(|found| *found.meaning == Cue::May) {
                found.at.end =
                    (at + 1..found.at.end).find(|it| routes_at(self.tokens, *it).is_some()).unwrap_or(found.at.end);
            }
            let cue_length = cue.as_ref().map_or(0, |found| found.at.len());
            // In "đường tiêm bắp" the route that starts one word later says more.
            let is_outdone =
                |length: usize| length > 1 && routes_at(self.tokens, at + length - 1).is_some_and(|(next, _)| next > 1);
            let route = routes_at(self.tokens, at).filter(|(length, routes)| {
                free(length) && *length >= cue_length && !(routes.len() > 1 && is_outdone(*length))
            });
            let length = route.map_or(cue_length.max(1), |(length, _)| length);
            let span = at..at + length;
            match (route, cue) {
                (Some((_, routes)), _) => {
                    self.cues.push((span.clone(), Cue::Act));
                    if !routes.is_empty() {
                        self.fact(span.clone(), What::Route(routes));
                    }
                    self.plain_words(span);
                }
                (None, Some(found)) => self.cue(span, *found.meaning),
                (None, None) => self.plain_words(span),
            }
            at += length;
        }
    }

    fn cue(&mut self, at: Range<usize>, cue: Cue) {
        // In "nặng 10 kg" nothing is severe, and in "phụ nữ có thai" the sex adds nothing.
        let leads_to =
            |kind: Kind| self.facts.iter().any(|it| it.kind() == kind && (at.end..at.end + 3).contains(&it.at.start));
        let is = |word: &str| self.tokens[at.start].is(word);
        if (is("nang") && leads_to(Kind::Weight)) || (is("phu") && leads_to(Kind::State)) {
            return;
        }
        // "Chưa đủ 2 tuổi" is a bound.
        let is_degree = matches!(cue, Cue::Side(side) if side.axis == cue::DEGREE);
        if is_degree && self.tokens.get(at.end).is_some_and(|next| next.number().is_some()) {
            return;
        }
        self.cues.push((at.clone(), cue));
        match cue {
            Cue::Side(side) => self.fact(at.clone(), What::Side(side)),
            Cue::Link(Link::Then) => self.fact(at.clone(), What::Side(cue::LATER)),
            _ => {}
        }

        match cue {
            Cue::Strict => at.for_each(|place| self.word(place, Class::Strict, self.tokens[place].folded.clone())),
            Cue::Act if self.tokens[at.start].is_any(&["de", "cho"]) => {}
            Cue::Side(_) | Cue::Effect | Cue::Word | Cue::Same(_) | Cue::Act => {
                self.plain_words(at);
            }
            _ => {}
        }
    }

    fn plain_words(&mut self, span: Range<usize>) {
        for at in span {
            let token = &self.tokens[at];
            if self.taken[at] || (token.is_symbol() && (PLAIN_SYMBOLS.contains(token.text) || token.is("\n"))) {
                continue;
            }
            if token.is_word() && is_foreign(token) {
                self.name(at, Class::Foreign);
            } else {
                self.word(at, if token.is_word() { Class::Plain } else { Class::Strict }, token.folded.clone());
            }
        }
    }

    pub fn synonyms(&mut self) {
        let (mut at, mut terms, mut senses) = (0, vec![None; self.tokens.len()], vec![None; self.tokens.len()]);
        while at < self.tokens.len() {
            let found = term_at(self.tokens, at).filter(|found| found.exact);
            at = found.map_or(at + 1, |found| {
                terms[found.at.clone()].fill(Some(found.meaning));
                found.at.end
            });
        }
        for at in (0..self.tokens.len()).rev() {
            if let Some((sense, end)) = cue::same_at(self.tokens, at) {
                senses[at..end].fill(Some(sense));
            }
        }
        for fact in &self.facts {
            if let Some(sense) = fact.who().map(Population::key).or(fact.side().map(|it| it.side)) {
                senses[fact.at.clone()].fill(Some(sense));
            }
        }
        for word in &mut self.words {
            (word.term, word.sense) = (terms[word.at], senses[word.at]);
        }
    }
}

/// It is no Vietnamese syllable, or is a capital alone, as in "vitamin A".
fn is_foreign(token: &Token) -> bool {
    let is_capital = token.text.len() == 1 && token.text != token.folded && token.start > 0;
    token.is_word() && (is_capital || !names::is_syllable(&token.folded))
}
