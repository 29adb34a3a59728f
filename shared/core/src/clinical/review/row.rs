//! One line of a prescription: its numbering, its cues and what it says of the patient.

use std::ops::Range;

use super::cues::{self, Cue};
use super::hints::{self, Hint};
use crate::formulary::{Formulary, Mention, PackError, names};
use crate::quantity::Unit;
use crate::text::{Found, Token, span_of, tokenize};

pub struct Row<'a> {
    line: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub cues: Vec<Found<'static, Cue>>,
    pub mentions: Vec<Mention>,
    /// The first token after its number or bullet.
    pub start: usize,
    pub numbered: bool,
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
        words.trim_matches(|sign: char| sign.is_whitespace() || ",;+|-".contains(sign))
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

    pub fn is(&self, at: usize, any: &[&str]) -> bool {
        self.tokens.get(at).is_some_and(|token| token.is_any(any))
    }

    /// A number with a unit that drugs are measured in, and no laboratory value.
    pub fn is_dose(&self, at: usize) -> bool {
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

    /// "Ghi chú: bệnh nhân đang có thai" states a fact, as "Lời dặn: tái khám nếu có thai" does not.
    pub fn noted_facts(&self) -> Option<&'a str> {
        let label = self.cues.iter().find(|cue| *cue.meaning == Cue::Advice)?;
        let first = label.at.end + usize::from(self.is(label.at.end, &[":"]));
        let opens = self.cue_at(first) == Some(Cue::Name) || self.is(first, &["dang", "tien"]);
        let advises = self.tokens.iter().any(|token| token.is_any(&["khi", "can", "nen", "phai"]))
            || hints::scan(&self.tokens).iter().any(|hint| *hint.meaning == Hint::Hedge);
        (opens && !advises).then(|| self.text(first..self.tokens.len()))
    }

    pub fn date_of_birth(&self) -> Option<&'a str> {
        let label = hints::scan(&self.tokens).into_iter().find(|hint| *hint.meaning == Hint::Born)?.at;
        let date = (label.end..self.tokens.len()).take_while(|&at| !self.tokens[at].is_word());
        let last = date.filter(|&at| self.tokens[at].number().is_some()).last()?;
        Some(self.text(label.start..last + 1))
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
