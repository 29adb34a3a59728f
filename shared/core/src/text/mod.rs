//! Vietnamese text as people type it and converters leave it: accents, tokens, numbers and phrases.

mod accents;
mod number;
mod phrases;
mod token;

pub use accents::{Marks, fold, nfc, slug};
pub use number::show_number;
pub use phrases::{Found, Phrases, lexicon_lines, lexicon_rows, phrases_of};
pub use token::{Kind, Token, span_of, tokenize, tokenize_into};
