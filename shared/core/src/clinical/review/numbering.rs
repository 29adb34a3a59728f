//! A numbered list that was typed on one line.

use super::row::Row;
use crate::formulary::{Formulary, PackError};
use crate::text::{Token, tokenize};

/// Whether the text may hold such a list.
pub fn has_running_numbers(text: &str) -> bool {
    text.bytes().filter(u8::is_ascii_digit).count() > 1 && markers(&tokenize(text)).len() > 1
}

/// What comes before the list, and then each item with its number.
pub fn split<'a>(formulary: &Formulary, line: &'a str) -> Result<Vec<&'a str>, PackError> {
    if !has_running_numbers(line) {
        return Ok(vec![line]);
    }
    let row = Row::read(formulary, line)?;
    let tokens = &row.tokens;
    let names_a_drug =
        |at: usize, reach: usize| row.mentions.iter().any(|it| (at + 2..at + 2 + reach).contains(&it.at.start));
    // "X 2. Uống sau ăn" ends a sentence with a count.
    let directs = |at: usize| row.cues.iter().any(|cue| cue.at.start == at + 2 && cue.meaning.directs());
    let mut markers = markers(tokens);
    markers.retain(|&(at, _)| !directs(at) || names_a_drug(at, 3));
    let may_count = |at: usize| row.is(at.wrapping_sub(1), &["x", "×", "*"]);
    let opens = |&(at, number): &(usize, u8)| at == 0 || (number == 1 && !may_count(at));
    let Some(first) = markers.iter().position(opens) else { return Ok(vec![line]) };
    let mut run = vec![markers[first]];
    for (place, &(at, number)) in markers.iter().enumerate().skip(first + 1) {
        let last = run[run.len() - 1].1;
        let is_sure = names_a_drug(at, 1) && !may_count(at);
        let comes_again = markers.get(place + 1).is_some_and(|next| next.1 == number);
        // A list may skip or repeat a number.
        if is_sure || (number == last + 1 && !comes_again) {
            run.push((at, number));
        }
    }
    if run.len() < 2 {
        return Ok(vec![line]);
    }
    let (mut parts, mut from) = (Vec::new(), 0);
    for (at, _) in run {
        parts.push(line[from..tokens[at].start].trim_end_matches([' ', '(', ',', ';']));
        from = tokens[at].start;
    }
    parts.push(&line[from..]);
    parts.retain(|part| part.chars().any(char::is_alphanumeric));
    Ok(parts)
}

/// Each "2.", "2)" or "2/" before a word: its token and its number.
fn markers(tokens: &[Token]) -> Vec<(usize, u8)> {
    let marker = |(at, three): (usize, &[Token])| {
        let [number, sign, word] = three else { return None };
        let stands_free = !number.glued || tokens[..at].last().is_some_and(|it| it.is_any(&[",", ";", ":", "(", "."]));
        // "(Sáng 1, tối 2) rồi…" closes a bracket.
        let closes = || {
            let opening = tokens[..at].iter().rposition(|it| it.is_any(&["(", ")"]));
            opening.is_some_and(|it| tokens[it].is("(") && it + 1 < at)
        };
        let is_marked = sign.is_any(&[".", "/"]) || (sign.is(")") && !closes());
        let value = number.text.parse().ok().filter(|_| number.text.len() <= 2)?;
        (stands_free && is_marked && word.is_word()).then_some((at, value))
    };
    tokens.windows(3).enumerate().filter_map(marker).collect()
}
