//! The words of `prescription_patient.txt`, and the clauses that they govern.

use std::ops::Range;
use std::sync::LazyLock;

use crate::formulary::names::is_syllable;
use crate::text::{Found, Phrases, Token, span_of, tokenize};
use crate::understand::expand_allergies;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Hint {
    Reaction,
    Sign,
    Cause,
    Link,
    Hedge,
    Denial,
    Idle,
    Born,
}

static HINTS: LazyLock<Phrases<Hint>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/prescription_patient.txt"), |key| match key {
        "reaction" => Some(Hint::Reaction),
        "sign" => Some(Hint::Sign),
        "cause" => Some(Hint::Cause),
        "link" => Some(Hint::Link),
        "hedge" => Some(Hint::Hedge),
        "denial" => Some(Hint::Denial),
        "idle" => Some(Hint::Idle),
        "born" => Some(Hint::Born),
        _ => None,
    })
});

pub fn scan(tokens: &[Token]) -> Vec<Found<'static, Hint>> {
    HINTS.scan(tokens).collect()
}

pub fn clauses(text: &str) -> Vec<&str> {
    let tokens = tokenize(text);
    let parts = tokens.split(|token| token.is_any(&[",", ";", ".", "\n", "|"]));
    parts.filter(|part| !part.is_empty()).map(|part| &text[span_of(part)]).collect()
}

/// "Nổi mề đay sau khi uống X" becomes "dị ứng X", so that X is not taken for a drug in use.
pub fn with_plain_allergies(line: &str) -> String {
    let line = &expand_allergies(line);
    let tokens = tokenize(line);
    let hints = scan(&tokens);
    let (mut plain, mut copied) = (String::new(), 0);
    for (place, hint) in hints.iter().enumerate() {
        match hint.meaning {
            Hint::Hedge => break,
            Hint::Reaction | Hint::Sign => {}
            _ => continue,
        }
        if let Some(words) = up_to_the_allergen(&tokens, hint, &hints[place + 1..]) {
            let bytes = span_of(&tokens[words]);
            plain.push_str(&line[copied..bytes.start]);
            plain.push_str(crate::wording::review::ALLERGY);
            copied = bytes.end;
        }
    }
    plain + &line[copied..]
}

fn up_to_the_allergen(tokens: &[Token], reaction: &Found<Hint>, later: &[Found<Hint>]) -> Option<Range<usize>> {
    let (mut end, mut has_cause) = (reaction.at.end, false);
    for hint in later {
        if hint.at.start != end || !(*hint.meaning == Hint::Cause || has_cause && *hint.meaning == Hint::Link) {
            break;
        }
        (end, has_cause) = (hint.at.end, true);
    }
    let name = tokens.get(end)?;
    let is_a_name = name.is_word() && name.folded.len() >= 3 && !is_syllable(&name.folded);
    // In "sốc phản vệ adrenalin 1 mg" the drug is the treatment.
    let is_dosed = tokens.get(end + 1).is_some_and(|next| next.number().is_some());
    (is_a_name && (has_cause || *reaction.meaning == Hint::Reaction && !is_dosed)).then_some(reaction.at.start..end)
}
