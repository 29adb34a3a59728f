//! One line of a prescription, and the products on it.

use std::ops::Range;

use super::cues::{self, Cue};
use super::sheet::{Entry, Sheet};
use crate::formulary::{Formulary, Mention, Named, PackError, names};
use crate::quantity::Unit;
use crate::text::{Found, Token, span_of, tokenize};

pub struct Row<'a> {
    line: &'a str,
    tokens: Vec<Token<'a>>,
    pub cues: Vec<Found<'static, Cue>>,
    mentions: Vec<Mention>,
    /// The first token after its number or bullet.
    pub start: usize,
    pub numbered: bool,
}

/// Where a product's words start, and its names.
struct Product<'m> {
    start: usize,
    names: Vec<&'m Mention>,
}

impl<'a> Row<'a> {
    pub fn read(formulary: &Formulary, line: &'a str) -> Result<Self, PackError> {
        let tokens = tokenize(line);
        let cues = cues::scan(&tokens);
        let explained = |at: usize| cues.iter().any(|cue| cue.at.contains(&at));
        let mentions = names::scan(formulary, &tokens, &explained)?;
        let bullets = tokens.iter().take_while(|token| token.is_symbol() && !token.is("(")).count();
        let numbered = is_numbering(&tokens, bullets, &mentions);
        let after = bullets + usize::from(numbered);
        let start = after + tokens[after..].iter().take_while(|token| token.is_symbol() && !token.is("(")).count();
        Ok(Self { line, tokens, cues, mentions, start, numbered })
    }

    pub fn all(&self) -> Range<usize> {
        self.start..self.tokens.len()
    }

    pub fn text(&self, at: Range<usize>) -> &'a str {
        let words = &self.line[span_of(self.tokens.get(at).unwrap_or_default())];
        words.trim_matches(|sign: char| sign.is_whitespace() || ",;+|".contains(sign))
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.iter().any(|found| *found.meaning == cue)
    }

    fn cue_at(&self, at: usize) -> Option<Cue> {
        self.cues.iter().find(|cue| cue.at.start == at).map(|cue| *cue.meaning)
    }

    pub fn opener(&self) -> Option<Cue> {
        self.cue_at(self.start + usize::from(self.is(self.start, &["("])))
    }

    fn is(&self, at: usize, any: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_any(any))
    }

    /// A number with a unit that drugs are measured in, and no laboratory value.
    fn is_dose(&self, at: usize) -> bool {
        let measured = |(unit, end): (Unit, usize)| {
            unit.is_dose() && !(self.is(end, &["/"]) && self.is(end + 1, &["dl", "l", "lit", "phut", "ph", "min", "p"]))
        };
        self.tokens.get(at).is_some_and(|token| token.number().is_some())
            && (Unit::at(&self.tokens, at + 1).is_some_and(measured) || self.is(at + 1, &["v", "chai", "tuyp", "hop"]))
    }

    pub fn has_dose(&self, mut within: Range<usize>) -> bool {
        within.any(|at| self.is_dose(at))
    }

    pub fn opens_with_an_amount(&self) -> bool {
        self.tokens.get(self.start).is_some_and(|first| first.number().is_some() || first.is_any(&["(", "½", "nua"]))
            || Unit::at(&self.tokens, self.start)
                .is_some_and(|(unit, end)| unit.is_dose() && self.tokens.get(end).is_none_or(|next| !next.is_word()))
    }

    /// A person's name alone, which may end in Nam.
    pub fn is_a_signature(&self) -> bool {
        let is_name = |token: &Token| token.is_word() && token.text.starts_with(char::is_uppercase);
        (2..=5).contains(&self.tokens.len()) && self.tokens.iter().all(is_name) && self.opener().is_none()
    }

    pub fn is_dated(&self) -> bool {
        let is_year = |token: &Token| token.text.len() == 4 && token.text.starts_with("20") && token.number().is_some();
        self.all().any(|at| at > 0 && is_year(&self.tokens[at]) && self.is(at - 1, &["nam", "/", "-", "."]))
    }

    /// The patient's fields on a line that opens with something else: "Địa chỉ: … Cân nặng: 50 kg".
    pub fn labelled_facts(&self) -> Option<String> {
        let field = self.cues.iter().find(|cue| cue.meaning.describes_the_patient() && self.is(cue.at.end, &[":"]))?;
        Some(self.without_name(field.at.start..self.tokens.len()))
    }

    /// People are called Nam and Thái, which would read as a sex and a pregnancy.
    pub fn without_name(&self, at: Range<usize>) -> String {
        let field = |cue: &&Found<Cue>| *cue.meaning == Cue::Office && self.is(cue.at.end, &[":"]);
        let end =
            self.cues.iter().filter(|cue| at.contains(&cue.at.start)).find(field).map_or(at.end, |cue| cue.at.start);
        let later = self.cues.iter().find(|cue| {
            (end + 1..at.end).contains(&cue.at.start)
                && cue.meaning.describes_the_patient()
                && self.is(cue.at.end, &[":"])
        });
        let later = later.map_or("", |cue| self.text(cue.at.start..at.end));
        let label = self.cues.iter().find(|cue| *cue.meaning == Cue::Name && (at.start..end).contains(&cue.at.start));
        let Some(label) = label else { return format!("{} {later}", self.text(at.start..end)).trim().to_owned() };
        let first = label.at.end + usize::from(self.is(label.at.end, &[":"]));
        let is_name = |at: &usize| {
            let opens_a_field = self.cues.iter().any(|cue| cue.at.start == *at && self.is(cue.at.end, &[":"]));
            self.tokens[*at].text.starts_with(char::is_uppercase) && !opens_a_field
        };
        let length = (first..end).take_while(is_name).count();
        let after = if length >= 2 { first + length } else { first };
        format!("{} {} {later}", self.text(at.start..label.at.start), self.text(after..end)).trim().to_owned()
    }

    /// Adds the line's products to the sheet, and returns the place of the one that a next line would go on with.
    pub fn split_into(&self, sheet: &mut Sheet) -> Option<usize> {
        let (mut products, mut solvents): (Vec<Product>, _) = (Vec::new(), Vec::new());
        for mention in self.mentions.iter().filter(|mention| self.is_prescribed(mention)) {
            match products.last_mut() {
                _ if self.follows(Cue::Stop, mention, 1) => {
                    sheet.stopped.push(self.text(mention.at.clone()).to_owned())
                }
                Some(_) if self.follows(Cue::Dilute, mention, 5) => solvents.push(mention),
                Some(last) if self.is_part_of(last, mention) => last.names.push(mention),
                _ if self.stands_alone(mention) => {
                    products.push(Product { start: mention.at.start, names: vec![mention] })
                }
                _ => {}
            }
        }
        let first = products.first()?.start;
        let is_header = |cue: &Found<Cue>| cue.at.start < first && cue.meaning.describes_the_patient();
        if self.cues.iter().any(is_header) {
            let is_end =
                |cue: &&Found<Cue>| cue.at.end + 1 >= first && matches!(cue.meaning, Cue::Request | Cue::Resume);
            let end = self.cues.iter().find(is_end).map_or(first, |cue| cue.at.start.min(first));
            sheet.patient.push(self.without_name(self.start..end));
        } else if self.cues.iter().all(|cue| cue.at.start >= first || cue.meaning.directs()) {
            products[0].start = self.start.min(first);
        }
        products.extend(self.nameless(&products));
        products.sort_by_key(|product| product.start);
        for (place, product) in products.iter().enumerate() {
            let next =
                products.get(place + 1).map_or(self.tokens.len(), |next| self.before_numbering(next.start, place));
            let facts = self.facts_between(product.start + 1..next);
            sheet.patient.extend(facts.map(|start| self.without_name(start..next)));
            sheet.entries.push(Entry {
                text: self.text(product.start..facts.unwrap_or(next)).to_owned(),
                names: product.names.iter().map(|mention| self.named(mention)).collect(),
                joined: place + 1 < products.len() && self.is(next - 1, &["+"]),
                leads: product.start == self.start,
                numbered: self.numbered,
            });
        }
        let last = sheet.entries.len() - 1;
        sheet.entries.extend(solvents.into_iter().map(|mention| {
            let name = self.named(mention);
            Entry { text: name.0.clone(), names: vec![name], ..Entry::default() }
        }));
        Some(last)
    }

    fn named(&self, mention: &Mention) -> (String, Named) {
        (self.text(mention.at.clone()).to_owned(), mention.named.clone())
    }

    fn follows(&self, cue: Cue, mention: &Mention, reach: usize) -> bool {
        let is_just_before = |found: &Found<Cue>| {
            let gap = self.tokens.get(found.at.end..mention.at.start);
            gap.is_some_and(|gap| gap.len() <= reach && !gap.iter().any(|token| token.is_any(&[",", ";", "."])))
        };
        self.cues.iter().any(|found| *found.meaning == cue && is_just_before(found))
    }

    fn has_strength(&self, mention: &Mention) -> bool {
        let after = mention.at.end..self.tokens.len().min(mention.at.end + 4);
        let mut after = after.take_while(|&at| !self.is(at, &[",", ";", "."]));
        after.any(|at| self.is_dose(at)) || self.has_dose(mention.at.clone())
    }

    /// It is no allergen, and no word of the letterhead or of the closing advice.
    fn is_prescribed(&self, mention: &Mention) -> bool {
        let before = self.cues.iter().rev().filter(|cue| cue.at.end <= mention.at.start);
        let mut governing = before.filter(|cue| matches!(cue.meaning, Cue::Allergy | Cue::Resume | Cue::Request));
        let is_allergen = governing.next().filter(|cue| *cue.meaning == Cue::Allergy).is_some_and(|cue| {
            let gap = &self.tokens[cue.at.end..mention.at.start];
            let is_parted = |signs: &[&str]| gap.iter().any(|token| token.is_any(signs));
            !(is_parted(&[".", ";"]) || is_parted(&[",", ")"]) && self.has_strength(mention))
        });
        let is_aside = matches!(self.opener(), Some(Cue::Office | Cue::Advice))
            && !self.follows(Cue::Stop, mention, 1)
            && !self.has(Cue::Resume)
            && !self.has(Cue::Request);
        !is_allergen && (!is_aside || self.has_strength(mention))
    }

    /// A doubtful word is a product only where a product would stand.
    fn stands_alone(&self, mention: &Mention) -> bool {
        let is_sure = match &mention.named {
            Named::Drug(_) => !mention.ordinary,
            Named::Unknown(drug) => !mention.ordinary && drug.candidates.is_empty(),
            Named::Foreign => false,
        };
        let start = mention.at.start;
        let in_facts = self.cues.iter().any(|cue| cue.at.start < start && cue.meaning.describes_the_patient());
        let is_listed = start > 0 && self.is(start - 1, &[",", ";", "+", ":"]);
        is_sure
            || start == self.start && (self.has_strength(mention) || !self.has(Cue::Patient))
            || self.has_strength(mention)
            || self.follows(Cue::Resume, mention, 0)
            || is_listed && (!in_facts || self.has(Cue::Resume) || self.has(Cue::Request))
    }

    /// "Efferalgan (paracetamol)" and "Mekocef cefalexin 500 mg" are one product each.
    fn is_part_of(&self, product: &Product, mention: &Mention) -> bool {
        let Some(last) = product.names.last() else { return false };
        let since = &self.tokens[product.start..mention.at.start];
        let count = |sign: &str| since.iter().filter(|token| token.is(sign)).count();
        if count("(") + count("[") > count(")") + count("]") {
            let mut directions =
                self.cues.iter().filter(|cue| (product.start..mention.at.start).contains(&cue.at.start));
            return directions.all(|cue| *cue.meaning == Cue::Question);
        }
        let gap = &self.tokens[last.at.end..mention.at.start];
        let is_quiet =
            |token: &Token| token.number().is_some() || token.is_any(&["mg", "g", "-", "/", "|", ":", "(", ")"]);
        let is_near = gap.iter().all(is_quiet) && !gap.last().is_some_and(|token| token.is(")") && gap.len() > 1);
        let has_number = gap.iter().any(|token| token.number().is_some());
        match (&last.named, &mention.named) {
            (Named::Drug(one), Named::Drug(two)) => is_near && one.is_same_drug(two) && one.brand != two.brand,
            (Named::Foreign, _) => is_near && !has_number,
            (_, Named::Foreign) => is_near && (!has_number || !self.has_strength(mention)),
            _ => false,
        }
    }

    /// A clause with a dose that opens with no known name and no directions: a product with a Vietnamese name.
    fn nameless(&self, products: &[Product]) -> Vec<Product<'_>> {
        let first = products.first().map_or(0, |product| product.start);
        let starts: Vec<_> = (first + 1..self.tokens.len()).filter(|&at| self.is(at - 1, &[",", ";"])).collect();
        let ends = starts.iter().skip(1).copied().chain([self.tokens.len()]);
        let is_product = |(start, end): &(usize, usize)| {
            let is_plain = |at: usize| {
                self.tokens.get(at).is_some_and(Token::is_word)
                    && self.cues.iter().all(|cue| !cue.at.contains(&at))
                    && Unit::at(&self.tokens, at).is_none()
            };
            is_plain(*start)
                && is_plain(start + 1)
                && self.has_dose(*start..*end)
                && self.mentions.iter().all(|mention| !(*start..*end).contains(&mention.at.start))
        };
        starts
            .iter()
            .copied()
            .zip(ends)
            .filter(is_product)
            .map(|(start, _)| Product { start, names: Vec::new() })
            .collect()
    }

    /// Where the product at `place` ends, when the next has a number of its own on the same line.
    fn before_numbering(&self, next: usize, place: usize) -> usize {
        let is_number =
            |at: usize, number: usize| self.is(at, &[&number.to_string()]) && self.is(at + 1, &[".", ")", "/"]);
        let counts = (0..next).any(|at| is_number(at, 1) && (at == 0 || self.is(at - 1, &[":"])));
        next.checked_sub(2).filter(|&at| counts && is_number(at, place + 2)).unwrap_or(next)
    }

    /// Where the words turn from a product to the patient.
    fn facts_between(&self, within: Range<usize>) -> Option<usize> {
        let cues = self.cues.iter().filter(|cue| within.contains(&cue.at.start) && cue.meaning.describes_the_patient());
        let clause_of = |cue: &Found<Cue>| {
            let parts = |at: &usize| self.is(*at, &[",", ";", ".", "(", "cho"]);
            let start = (within.start..cue.at.start).rev().find(parts).map_or(cue.at.start, |at| at + 1);
            let start = if self.has_dose(start..cue.at.start) { cue.at.start } else { start };
            (!self.has_dose(start..within.end)).then_some(start)
        };
        cues.filter_map(clause_of).next()
    }
}

fn is_numbering(tokens: &[Token], at: usize, mentions: &[Mention]) -> bool {
    let [number, next, rest @ ..] = &tokens[at..] else { return false };
    let is_small = number.number().is_some() && number.text.len() <= 2;
    let goes_on_in_words = rest.first().is_some_and(|token| token.number().is_none() || !token.glued);
    let is_a_column = next.text.starts_with(char::is_uppercase) && Unit::at(tokens, at + 1).is_none();
    is_small
        && (next.is_any(&[".", ")", "/", "-", "|", ":", ","])
            && goes_on_in_words
            && !(next.is("-") && rest[0].number().is_some())
            || is_a_column
            || mentions.iter().any(|mention| mention.at.start == at + 1))
}
