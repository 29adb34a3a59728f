//! Finds fractions that a converter flattened into lines of text. Read in that order, they say something else.

use crate::{Piece, Styled};

const LONGEST_TERM: usize = 90;

pub fn quarantine(pieces: Vec<Piece>) -> Vec<Piece> {
    let mut kept: Vec<Piece> = Vec::new();
    let mut pieces = pieces.into_iter().peekable();
    while let Some(piece) = pieces.next() {
        match piece {
            Piece::Text(text, _)
                if has_bar(&text) || (is_open_equation(&text) && pieces.peek().is_some_and(is_term)) =>
            {
                let mut formula = Styled::default();
                let above = kept.pop_if(|above| is_term(above));
                let below = [pieces.next_if(is_term), pieces.next_if(is_term)];
                for part in [above, Some(Piece::Figure(text))].into_iter().chain(below).flatten() {
                    if let Piece::Text(text, _) | Piece::Figure(text) = part {
                        formula.separate(" ");
                        formula.append(&text);
                    }
                }
                kept.push(Piece::Figure(formula));
            }
            _ => kept.push(piece),
        }
    }
    kept
}

fn has_bar(text: &Styled) -> bool {
    text.as_str().contains('=') && ["----", "———", "____", "───"].iter().any(|bar| text.as_str().contains(bar))
}

fn is_fragment(text: &str) -> bool {
    text.len() <= 2 * LONGEST_TERM && !text.ends_with(['.', ':', ';', ','])
}

fn is_open_equation(text: &Styled) -> bool {
    is_fragment(text.as_str()) && (text.as_str().contains(" = ") || text.as_str().ends_with('='))
}

/// A short line with an operator and no stop, such as "72 × creatinin".
fn is_term(piece: &Piece) -> bool {
    let Piece::Text(text, _) = piece else { return false };
    let text = text.as_str();
    is_fragment(text)
        && text.chars().count() <= LONGEST_TERM
        && !text.contains([':', '='])
        && (text.split(' ').any(|word| ["x", "×", "+"].contains(&word)) || !text.contains(char::is_alphabetic))
}
