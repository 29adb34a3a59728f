//! Writes out the shorthand that clinicians type.

use std::sync::LazyLock;

use crate::clinical::classes;
use crate::text::{Phrases, Token, tokenize};

static SHORTHAND: LazyLock<Phrases<String>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/question_shorthand.txt"), |words| Some(words.to_owned()))
});

pub fn expand(text: &str) -> String {
    expand_where(text, |_| true)
}

/// Only "DƯ": on a prescription, the other short forms may be directions.
pub fn expand_allergies(text: &str) -> String {
    expand_where(text, |token| token.is("du"))
}

fn expand_where(text: &str, is_wanted: impl Fn(&Token) -> bool) -> String {
    let tokens = tokenize(text);
    let (mut expanded, mut copied) = (String::with_capacity(text.len() + 16), 0);
    for (at, token) in tokens.iter().enumerate().filter(|(_, token)| is_wanted(token)) {
        if let Some(words) = meaning(&tokens, at) {
            expanded.push_str(&text[copied..token.start]);
            expanded.push_str(words);
            copied = token.end();
        }
    }
    expanded + &text[copied..]
}

fn meaning(tokens: &[Token], at: usize) -> Option<&'static str> {
    let (before, after) = (at.checked_sub(1).map(|before| &tokens[before]), tokens.get(at + 1));
    if tokens[at].is("bn") {
        // "Bệnh nhân", unless it ends a question.
        let ends = after.is_none_or(|after| after.is_any(&["?", "a", "vay", "nhi", "mg", "ml", "vien", "lan"]));
        let follows_a_limit = before.is_some_and(|before| before.is_any(&["da", "max", "la"]));
        return ((ends || follows_a_limit) && before.is_some_and(|before| !before.is("cho"))).then_some("bao nhiêu");
    }
    if tokens[at].is("du") {
        return is_an_allergy(&tokens[at], after?).then_some("dị ứng");
    }
    let words = SHORTHAND.longest_at(tokens, at)?.meaning.as_str();
    let is_unit = before.is_some_and(|before| before.number().is_some() || before.is("/"));
    let is_weight = tokens[at].is("kg") && !before.is_some_and(|before| before.is_any(&["dc", "duoc", "sao", "gi"]));
    let is_letter = tokens[at].text.len() == 1
        && (tokens[at].text.chars().all(char::is_uppercase)
            || before.is_some_and(|before| before.is_any(&["vitamin", "vit", "vtm", "gan", "ion"]))
            || after.is_some_and(|after| after.glued && !after.is_any(&["?", ",", "!"])));
    // "k 2,8" is the potassium.
    let is_a_result = tokens[at].is("k")
        && before.is_none_or(|before| before.is_any(&[",", ";", "bn"]))
        && after.and_then(Token::number).is_some_and(|value| !value.is_integer());
    let is_kept = is_a_result || (is_unit && tokens[at].is_any(&["k", "ng", "e", "nl"])) || is_weight || is_letter;
    (!is_kept).then_some(words)
}

/// "DƯ" is also the word for a surplus.
fn is_an_allergy(word: &Token, next: &Token) -> bool {
    let is_an_allergen = || {
        next.is_any(&["pnc", "pcn", "ks", "khang"]) || classes::named_in(next.text).iter().any(|it| it.shares_allergy())
    };
    match word.text {
        "DƯ" | "DỨ" => !next.is_any(&["can", "thua", "luong", "dich", "lieu"]) && next.number().is_none(),
        "DU" => is_an_allergen() || next.text.chars().any(char::is_lowercase),
        "dư" | "Dư" | "dứ" | "du" => is_an_allergen(),
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn shorthand_is_written_out_but_names_and_units_are_kept() {
        assert_eq!(expand("BN uống vs vit k dc k?"), "BN uống với vitamin k được không?");
        assert_eq!(expand("18 kg liều bn"), "18 kg liều bao nhiêu");
        assert_eq!(expand("2 ng/ml, E. coli, mười kg"), "2 ng/ml, E. coli, mười kg");
    }
}
