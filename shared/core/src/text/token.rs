//! Cuts text into words, numbers and symbols.

use std::ops::Range;

use rust_decimal::Decimal;
use smol_str::{SmolStr, SmolStrBuilder};
use unicode_normalization::char::is_combining_mark;

use super::accents::{self, Marks};
use super::number;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Word,
    Number(Decimal),
    Symbol,
}

/// Letters and digits never share a token: `500mg` is `500` and a glued `mg`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Token<'a> {
    /// As written.
    pub text: &'a str,
    /// In lower case without accents. Every dash is `-`, and a line break is the symbol `\n`.
    pub folded: SmolStr,
    pub marks: Marks,
    pub kind: Kind,
    /// Where `text` starts, in bytes.
    pub start: usize,
    /// No space parts it from the token before.
    pub glued: bool,
}

impl Token<'_> {
    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }

    /// Compares without accents; `folded` must have none.
    pub fn is(&self, folded: &str) -> bool {
        self.folded == folded
    }

    pub fn is_any(&self, folded: &[&str]) -> bool {
        folded.contains(&self.folded.as_str())
    }

    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn is_symbol(&self) -> bool {
        self.kind == Kind::Symbol
    }

    pub fn number(&self) -> Option<Decimal> {
        match self.kind {
            Kind::Number(value) => Some(value),
            Kind::Word | Kind::Symbol => None,
        }
    }
}

/// The bytes that a run of tokens covers.
pub fn span_of(tokens: &[Token]) -> Range<usize> {
    tokens.first().map_or(0, |first| first.start)..tokens.last().map_or(0, Token::end)
}

pub fn tokenize(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 4 + 1);
    tokenize_into(text, &mut tokens);
    tokens
}

/// Replaces `tokens`, for a caller that reads many short texts.
pub fn tokenize_into<'a>(text: &'a str, tokens: &mut Vec<Token<'a>>) {
    tokens.clear();
    let mut start = 0;
    while let Some(first) = text[start..].chars().next() {
        if first != '\n' && (first.is_whitespace() || accents::is_invisible(first)) {
            start += first.len_utf8();
            continue;
        }
        let rest = &text[start..];
        let touching = tokens.last().filter(|before| before.end() == start);
        let glued = touching.is_some_and(|before| before.text != "\n");
        let (length, kind, (folded, marks)) = match latin_word(rest) {
            Some((length, plain)) => (length, Kind::Word, plain),
            None => {
                let (length, kind) = measure(rest, first, touching.is_some_and(is_a_lone_letter));
                (length, kind, plain_form(&rest[..length]))
            }
        };
        tokens.push(Token { text: &rest[..length], folded, marks, kind, start, glued });
        start += length;
    }
}

/// The length and plain form of the word that opens `rest`, in one pass, if it is short and all composed Latin letters.
fn latin_word(rest: &str) -> Option<(usize, (SmolStr, Marks))> {
    let (mut plain, mut letters, mut marks, mut length) = ([0; 23], 0, Marks::default(), 0);
    for letter in rest.chars() {
        let Some((bare, its_marks)) = accents::latin(letter) else {
            if letter.is_ascii() {
                break;
            }
            return None;
        };
        *plain.get_mut(letters)? = bare;
        marks.join(its_marks);
        (letters, length) = (letters + 1, length + letter.len_utf8());
    }
    let plain = str::from_utf8(&plain[..letters]).ok().filter(|plain| !plain.is_empty())?;
    Some((length, (SmolStr::new_inline(plain), marks)))
}

/// As in "B1" and "D3". An "x" multiplies.
fn is_a_lone_letter(token: &Token) -> bool {
    token.is_word() && token.text.len() == 1 && !token.is("x")
}

fn measure(rest: &str, first: char, ends_a_name: bool) -> (usize, Kind) {
    if first.is_ascii_digit() {
        // "B1 250 mg" holds no 1 250.
        let solid = if ends_a_name { rest.split(char::is_whitespace).next().unwrap_or(rest) } else { rest };
        let (length, value) = number::read(solid);
        (length, value.map_or(Kind::Word, Kind::Number))
    } else if is_letter(first) {
        (rest.find(|c| !is_letter(c) && !is_combining_mark(c)).unwrap_or(rest.len()), Kind::Word)
    } else {
        (first.len_utf8(), Kind::Symbol)
    }
}

/// The ordinal sign counts as a letter in Unicode, but converters write it for the degree sign.
fn is_letter(letter: char) -> bool {
    letter.is_alphabetic() && letter != 'º'
}

fn plain_form(written: &str) -> (SmolStr, Marks) {
    if written.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()) {
        return (SmolStr::new(written), Marks::default());
    }
    let mut marks = Marks::default();
    let mut folded = SmolStrBuilder::new();
    for letter in written.chars() {
        match letter {
            '\u{2010}'..='\u{2015}' | '−' => folded.push('-'),
            'º' => folded.push('°'),
            _ => accents::strip(letter, &mut marks, |plain| folded.push(plain)),
        }
    }
    (folded.finish(), marks)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_digits_and_symbols_part() {
        let tokens = tokenize("Bé 5kg2, 0,5–1 g");
        let folded: Vec<_> = tokens.iter().map(|token| token.folded.as_str()).collect();
        assert_eq!(folded, ["be", "5", "kg", "2", ",", "0,5", "-", "1", "g"]);
        assert!(tokens[2].glued && !tokens[1].glued);
    }

    #[test]
    fn a_digit_in_a_name_is_no_thousand() {
        let numbers: Vec<_> = tokenize("B1 250 mg").iter().filter_map(Token::number).collect();
        assert_eq!(numbers, [1.into(), 250.into()]);
    }

    #[test]
    fn the_place_of_a_tone_mark_does_not_matter() {
        assert_eq!(tokenize("hoà")[0].marks, tokenize("hòa")[0].marks);
    }
}
