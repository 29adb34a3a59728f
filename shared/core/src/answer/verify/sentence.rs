//! One sentence, of a claim or of the book, read as facts and words.

use std::ops::Range;

use smol_str::SmolStr;

use super::branch::{self, Branch};
use super::cue::{self, Cue, Link, Side};
use super::fact::{Fact, Kind, What};
use super::stance::{self, Negation, Stance};
use crate::formulary::scope::mention;
use crate::formulary::search::terms::{Term, TermKind, term_at};
use crate::formulary::{DrugRef, Formulary, Named, PackError, names};
use crate::quantity::{self, Unit};
use crate::text::{Marks, Token, span_of, tokenize};
use crate::vocabulary::{Population, routes_at};

/// How many tokens may stand between "nồng độ" and the drug whose level it is.
const EFFECT_REACH: usize = 4;
/// Symbols that carry no meaning of their own, or whose meaning the quantity reader has taken.
const PLAIN_SYMBOLS: &str = ".,;:()-/\"'“”‘’…<>=≤≥×+•–—|›";

#[derive(Debug, Clone)]
pub(super) struct Sentence {
    pub text: String,
    pub words: Vec<Word>,
    pub branches: Vec<Branch>,
    pub negations: Vec<Negation>,
    pub cues: Vec<(Range<usize>, Cue)>,
    /// Where its first colon is: the words before that are a label.
    pub colon: Option<usize>,
    pub brackets: Vec<Range<usize>>,
}

/// A word that says something: no particle, and no part of a quantity.
#[derive(Debug, Clone)]
pub(super) struct Word {
    pub at: usize,
    pub written: SmolStr,
    pub key: SmolStr,
    marks: Marks,
    pub class: Class,
    /// The medical term that it is part of.
    pub term: Option<&'static Term>,
    /// What it shares with its synonyms.
    sense: Option<&'static str>,
    pub stance: Stance,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Class {
    Plain,
    /// A claim may use it only if its passage does.
    Strict,
    /// Not Vietnamese, so it may be a drug that the pack does not know.
    Foreign,
    Drug,
}

impl Word {
    pub fn means(&self, other: &Word) -> bool {
        let same_term = self.term.zip(other.term).is_some_and(|(one, other)| std::ptr::eq(one, other));
        // A row of terms may gather several drugs that are asked about alike.
        let both_drugs = self.class == Class::Drug && other.class == Class::Drug;
        self.is(other) || (same_term && !both_drugs) || (self.sense.is_some() && self.sense == other.sense)
    }

    pub fn is(&self, other: &Word) -> bool {
        self.key == other.key && self.marks == other.marks
    }

    pub fn is_name(&self) -> bool {
        matches!(self.class, Class::Foreign | Class::Drug)
    }

    /// It names a disease, a symptom, an organ or the like.
    pub fn medical_term(&self) -> Option<&'static Term> {
        self.term.filter(|term| matches!(term.kind, TermKind::Condition | TermKind::Plain))
    }
}

/// What stands for a drug under any of its names.
pub(super) fn drug_key(id: &str, member: Option<&str>) -> SmolStr {
    member.map_or_else(|| id.into(), |member| names::key(member).into())
}

impl Sentence {
    /// In the book a semicolon always parts two rules. In a claim it must not untie an amount from its schedule.
    pub fn read(formulary: &Formulary, text: &str, is_claim: bool) -> Result<Self, PackError> {
        let tokens = tokenize(text);
        let mut reader = Reader::new(text, &tokens);
        reader.figures();
        reader.drugs(formulary)?;
        reader.phrases();
        reader.synonyms();
        let Reader { mut words, mut facts, cues, .. } = reader;
        words.sort_by_key(|word| word.at);
        facts.sort_by_key(|fact| fact.at.start);
        let brackets = brackets(&tokens);
        let negations = stance::mark(&tokens, &cues, &brackets, &mut words, &mut facts);
        let branches = branch::split(facts, &words, &cues, &brackets, is_claim);
        let colon = tokens.iter().position(|token| token.is(":"));
        Ok(Self { text: text.to_owned(), words, branches, negations, cues, colon, brackets })
    }

    pub fn facts(&self) -> impl Iterator<Item = &Fact> {
        self.branches.iter().flat_map(|branch| &branch.facts)
    }

    pub fn links(&self) -> impl Iterator<Item = (usize, Link)> {
        branch::links(&self.cues)
    }

    pub fn sides(&self) -> impl Iterator<Item = (&Range<usize>, Side)> {
        self.facts().filter_map(|fact| if let What::Side(side) = fact.what { Some((&fact.at, side)) } else { None })
    }

    /// The names whose level, effect or fate is said to change.
    pub fn affected(&self) -> impl Iterator<Item = &Word> {
        let effects = self.cues.iter().filter(|(_, cue)| *cue == Cue::Effect);
        effects.filter_map(|(effect, _)| {
            let name = self.words.iter().find(|word| word.at >= effect.end && word.is_name())?;
            let between = effect.end..name.at;
            let parted = self.cues.iter().any(|(at, cue)| between.contains(&at.start) && *cue != Cue::Skip);
            let owned = between.is_empty() || self.follows_of(name.at);
            (between.len() <= EFFECT_REACH && owned && !parted).then_some(name)
        })
    }

    fn follows_of(&self, place: usize) -> bool {
        place.checked_sub(1).is_some_and(|before| tokenize(&self.text).get(before).is_some_and(|it| it.is("cua")))
    }
}

struct Reader<'a> {
    text: &'a str,
    tokens: &'a [Token<'a>],
    taken: Vec<bool>,
    words: Vec<Word>,
    facts: Vec<Fact>,
    cues: Vec<(Range<usize>, Cue)>,
}

impl<'a> Reader<'a> {
    fn new(text: &'a str, tokens: &'a [Token<'a>]) -> Self {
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

    fn figures(&mut self) {
        let quantities = quantity::read(self.tokens);
        let mentions = mention::find(self.tokens, &quantities);
        for quantity in quantities {
            let at = quantity.at.clone();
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

    fn drugs(&mut self, formulary: &Formulary) -> Result<(), PackError> {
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

    fn phrases(&mut self) {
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

    fn synonyms(&mut self) {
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

/// The outermost brackets, by token.
fn brackets(tokens: &[Token]) -> Vec<Range<usize>> {
    let (mut found, mut open) = (Vec::new(), Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        if token.is("(") {
            open.push(at);
        } else if token.is(")")
            && let Some(start) = open.pop().filter(|_| open.is_empty())
        {
            found.push(start..at + 1);
        }
    }
    found
}

/// It is no Vietnamese syllable, or is a capital alone, as in "vitamin A".
fn is_foreign(token: &Token) -> bool {
    let is_capital = token.text.len() == 1 && token.text != token.folded && token.start > 0;
    token.is_word() && (is_capital || !names::is_syllable(&token.folded))
}
