//! The products on one line of a prescription.

use std::ops::Range;

use super::cues::Cue;
use super::row::Row;
use super::sheet::{Entry, Sheet};
use crate::formulary::{Mention, Named};
use crate::quantity::Unit;
use crate::text::{Found, Token};

/// Where a product's words start, and its names.
struct Product<'m> {
    start: usize,
    names: Vec<&'m Mention>,
}

impl Row<'_> {
    /// Adds the line's products to the sheet, and returns the place of the one that a next line would go on with.
    pub fn split_into(&self, sheet: &mut Sheet) -> Option<usize> {
        let (mut products, mut solvents): (Vec<Product>, _) = (Vec::new(), Vec::new());
        for mention in self.mentions.iter().filter(|mention| self.is_prescribed(mention)) {
            match products.last_mut() {
                _ if self.follows(Cue::Stop, mention, 1) => {
                    sheet.stopped.push(self.text(mention.at.clone()).to_owned())
                }
                Some(_) if self.follows(Cue::Dilute, mention, 5) => solvents.push(mention),
                Some(last) if last.names.last().is_some_and(|name| self.is_hyphenated(name, mention)) => {
                    last.names.push(mention)
                }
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
                hyphenated: product.names.windows(2).any(|two| self.is_hyphenated(two[0], two[1])),
                joined: place + 1 < products.len() && self.is(next - 1, &["+"]),
                leads: product.start == self.start,
                numbered: self.numbered,
                is_history: false,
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

    /// "Metformin-glibenclamid". A dash between spaces also parts a list, so it needs a strength for each name.
    fn is_hyphenated(&self, first: &Mention, next: &Mention) -> bool {
        const NAME_TOKENS: usize = 8;
        let [dash] = &self.tokens[first.at.end.min(next.at.start)..next.at.start] else { return false };
        let is_number = |at: usize| self.tokens.get(at).is_some_and(|token| token.number().is_some());
        let mass_end =
            |at: usize| Unit::at(&self.tokens, at).filter(|it| it.0.base() == Unit::Milligram).map(|it| it.1);
        let has_strengths = (next.at.end..next.at.end + NAME_TOKENS).find(|at| is_number(*at)).is_some_and(|at| {
            let sign = mass_end(at + 1).unwrap_or(at + 1);
            self.is(sign, &["/", "+"])
                && is_number(sign + 1)
                && (mass_end(sign + 2).is_some() || self.is(sign + 2, &["/"]))
        });
        dash.is("-") && (dash.glued && self.tokens[next.at.start].glued || has_strengths)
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
