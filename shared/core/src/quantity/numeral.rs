//! One number: in digits, as a fraction, or in words.

use std::sync::LazyLock;

use rust_decimal::Decimal;

use crate::text::{Phrases, Token};

/// "hai trăm năm mươi lăm nghìn" is as long as a dose gets.
const MOST_WORDS: usize = 8;

static WORDS: LazyLock<Phrases<Decimal>> =
    LazyLock::new(|| Phrases::from_lexicon(include_str!("../../lexicon/number_words.txt"), |key| key.parse().ok()));

#[derive(Debug, Clone, Copy)]
pub(crate) struct Numeral {
    pub value: Decimal,
    /// A trailing "nghìn" or "triệu", kept apart because it serves both ends of "1 - 2 triệu".
    pub scale: Decimal,
    pub in_words: bool,
    pub end: usize,
}

pub(crate) fn at(tokens: &[Token], start: usize) -> Option<Numeral> {
    let (value, end, in_words) = match tokens.get(start)?.number() {
        Some(number) => {
            let (value, end) = fraction(tokens, start, number)
                .or_else(|| grouped(tokens, start, number))
                .unwrap_or((number, start + 1));
            (value, end, false)
        }
        None => words(tokens, start).map(|(value, end)| (value, end, true))?,
    };
    let scale = WORDS.longest_at(tokens, end).filter(|found| *found.meaning >= Decimal::ONE_THOUSAND);
    let (scale, end) = scale.map_or((Decimal::ONE, end), |found| (*found.meaning, found.at.end));
    Some(Numeral { value, scale, in_words, end })
}

fn fraction(tokens: &[Token], start: usize, above: Decimal) -> Option<(Decimal, usize)> {
    let below = tokens.get(start + 2)?.number().filter(|_| tokens[start + 1].is("/"))?;
    let proper = above.is_integer() && below.is_integer() && above < below && below <= Decimal::TEN;
    Some((above.checked_div(below).filter(|_| proper)?, start + 3))
}

/// "12 500" is one number. "200 500" is as likely a range that lost its dash, and stays two.
fn grouped(tokens: &[Token], start: usize, thousands: Decimal) -> Option<(Decimal, usize)> {
    let is_digits = |token: &&Token| token.text.len() <= 3 && token.text.bytes().all(|byte| byte.is_ascii_digit());
    tokens.get(start).filter(is_digits).filter(|first| !first.text.starts_with('0'))?;
    let rest = tokens.get(start + 1).filter(is_digits).filter(|group| group.text.len() == 3)?.number()?;
    let is_no_range = rest <= thousands || rest > thousands * Decimal::TEN || rest < Decimal::ONE_HUNDRED;
    is_no_range.then(|| (thousands * Decimal::ONE_THOUSAND + rest, start + 2))
}

fn words(tokens: &[Token], start: usize) -> Option<(Decimal, usize)> {
    let (mut total, mut digit, mut end) = (Decimal::ZERO, None, start);
    while let Some(found) = WORDS.longest_at(tokens, end).filter(|_| end - start < MOST_WORDS) {
        let value = *found.meaning;
        // After a number, "năm" is the year.
        let is_year = end > start && tokens[end].is("nam") && !tokens.get(end + 1).is_some_and(|next| next.is("muoi"));
        let only_follows = end == start && tokens[end].is_any(&["tu", "lam", "tram"]);
        if value >= Decimal::ONE_THOUSAND || is_year || only_follows || (value < Decimal::TEN && digit.is_some()) {
            break;
        }
        if value < Decimal::TEN {
            digit = Some(value);
        } else {
            total += digit.take().unwrap_or(Decimal::ONE) * value;
        }
        end = found.at.end;
    }
    (end > start).then(|| (total + digit.unwrap_or_default(), end))
}
