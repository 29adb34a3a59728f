//! Reads the words around a name, which may leave it the same drug or make it another product.

use super::guess::unknown;
use super::lookup::written;
use super::spelling::{is_code, is_foreign, is_unit, key_of};
use super::words::Role;
use super::{Mention, Named};
use crate::text::Token;
use crate::understand::UnknownDrug;

/// Takes in a salt, a form or a maker. After "Extra" or "Co-", the name is only a candidate.
pub(super) fn extend(mut mention: Mention, tokens: &[Token]) -> Mention {
    const MOST_WORDS: usize = 8;
    let is_brand = matches!(&mention.named, Named::Drug(drug) if drug.brand.is_some());
    let base = match &mention.named {
        Named::Drug(drug) => Some(drug.brand.clone().unwrap_or_else(|| drug.name.clone())),
        Named::Unknown(_) | Named::Foreign => None,
    };
    let is_vaccine = mention.at.len() > 1 && key_of(&tokens[mention.at.clone()]).starts_with("vacxin");
    let salt = mention.at.end;
    let has_a_salt = Role::Salt.is_at(tokens, salt) && is_foreign(&tokens[salt]) && !Role::Mineral.is_at(tokens, salt);
    let mut is_other = false;
    if let [.., prefix, dash] = &tokens[..mention.at.start]
        && prefix.is("co")
        && prefix.marks.is_empty()
        && dash.is("-")
        && dash.glued
    {
        (mention.at.start, is_other) = (mention.at.start - 2, true);
    }
    for _ in 0..MOST_WORDS {
        let end = mention.at.end;
        let next = after_strength(tokens, end);
        let same = Role::Salt.end_at(tokens, next).or_else(|| Role::Form.end_at(tokens, next));
        let modifier = modifier_end(tokens, next, next == end || tokens[next - 1].is("-"), is_brand);
        if let Some(end) = modifier.or_else(|| disease_end(tokens, end).filter(|_| is_vaccine)) {
            (mention.at.end, is_other) = (end, true);
        } else if let Some(end) = same.filter(|_| next == end && !opens_a_salt(tokens, next)) {
            mention.at.end = end;
        } else {
            break;
        }
    }
    match &mut mention.named {
        // Only a drug has a salt or an ester.
        Named::Foreign if has_a_salt => unknown(tokens, mention.at, Vec::new(), false),
        Named::Foreign => mention,
        _ if is_other => unknown(tokens, mention.at, base.into_iter().filter(|_| !is_vaccine).collect(), false),
        Named::Drug(_) => mention,
        Named::Unknown(drug) => {
            drug.typed = written(&tokens[mention.at.clone()]);
            mention
        }
    }
}

/// In "ceftriaxon natri clorid" the natri may be the second drug's.
fn opens_a_salt(tokens: &[Token], at: usize) -> bool {
    Role::Mineral.is_at(tokens, at)
        && tokens.get(at + 1).is_some_and(|next| next.is_any(&["clorid", "bicarbonat", "chloride"]))
}

fn disease_end(tokens: &[Token], at: usize) -> Option<usize> {
    let is_joined = tokens.get(at).is_some_and(|token| token.is_any(&["-", ",", "+", "/", "va"]));
    Role::Disease.end_at(tokens, at + usize::from(is_joined))
}

fn modifier_end(tokens: &[Token], at: usize, is_adjacent: bool, is_brand: bool) -> Option<usize> {
    let token = tokens.get(at)?;
    // "day" is also đây and dạy without their accents.
    let word = Role::Modifier.end_at(tokens, at).filter(|_| is_foreign(token) || is_brand && token.text == "Day");
    // The H of "H. pylori" and the C of "C 1 viên" (chiều) are not the product's.
    let is_short_for = tokens.get(at + 1).is_some_and(|next| next.is_any(&[".", ":", "/"]) && at + 2 < tokens.len())
        || tokens.get(at + 1).is_some_and(|next| next.is("pylori") || token.is("c") && next.number().is_some());
    let is_letter =
        is_adjacent && !is_short_for && Role::Letter.is_at(tokens, at) && !token.text.chars().any(char::is_lowercase);
    let letter = is_letter.then(|| at + 1 + usize::from(is_code(tokens, at + 1)));
    word.or(letter).or_else(|| Role::BrandModifier.end_at(tokens, at).filter(|_| is_brand))
}

/// The first token from `at` that is no part of a strength, nor a hyphen that ties it to the name.
fn after_strength(tokens: &[Token], at: usize) -> usize {
    const LONGEST: usize = 8;
    let is_strength = |&at: &usize| {
        let token = &tokens[at];
        let opens_amount = || tokens.get(at + 1).is_some_and(|next| next.number().is_some() || is_unit(tokens, at + 1));
        token.number().is_some()
            || is_unit(tokens, at)
            || token.is("%")
            || token.is("-") && token.glued
            || token.is("/") && opens_amount()
    };
    at + (at..tokens.len()).take(LONGEST).take_while(is_strength).count()
}

/// "Vitamin" and "vắc xin" take the words that say which one.
pub(super) fn name_the_kind(mut mention: Mention, tokens: &[Token], explained: &dyn Fn(usize) -> bool) -> Mention {
    const MOST_WORDS: usize = 4;
    let end = mention.at.end;
    let length = match key_of(&tokens[mention.at.clone()]).as_str() {
        "vitamin" => {
            let is_short = |at: &usize| {
                let token = &tokens[*at];
                let is_letter = token.is_word() && token.folded.len() == 1 && token.marks.is_empty();
                is_letter
                    || token.number().is_some() && (token.glued || tokens.get(at + 1).is_some_and(|next| next.is("b")))
            };
            (end..tokens.len()).take(MOST_WORDS).take_while(is_short).count()
        }
        "vacxin" => {
            let is_name =
                |&at: &usize| !tokens[at].is_symbol() && !Role::Stop.is_at(tokens, at) && (at == end || !explained(at));
            (end..tokens.len()).take(MOST_WORDS).take_while(is_name).count()
        }
        _ => 0,
    };
    if let Named::Unknown(drug) = &mut mention.named {
        mention.at.end += length;
        mention.ordinary &= length == 0 || tokens[mention.at.start].folded.starts_with("vit");
        drug.typed = written(&tokens[mention.at.clone()]);
    }
    mention
}

/// Joins neighbours that name one combination: "losartan/hydroclorothiazid", "Efferalgan codein".
pub(super) fn combine(mentions: Vec<Mention>, tokens: &[Token]) -> Vec<Mention> {
    let mut is_apart = None;
    let mut joined: Vec<Mention> = Vec::with_capacity(mentions.len());
    for mention in mentions {
        let combined = joined.last().and_then(|last| {
            let gap = tokens.get(after_strength(tokens, last.at.end)..mention.at.start)?;
            let is_added = Role::Added.occurs_in(&tokens[mention.at.clone()]);
            let is_one = match gap {
                [] => is_added,
                [slash] if slash.is("/") => is_added || !*is_apart.get_or_insert_with(|| Role::Apart.occurs_in(tokens)),
                _ => false,
            };
            let (mut ingredients, more) = is_one.then(|| ingredients(last).zip(ingredients(&mention)))??;
            // A brand and its own generic are one drug.
            more.iter().all(|name| !ingredients.contains(name)).then_some(())?;
            ingredients.extend(more);
            let at = last.at.start..mention.at.end;
            let drug = UnknownDrug { typed: written(&tokens[at.clone()]), ingredients, ..UnknownDrug::default() };
            Some(Mention { at, named: Named::Unknown(drug), ordinary: false })
        });
        if combined.is_some() {
            joined.pop();
        }
        joined.push(combined.unwrap_or(mention));
    }
    joined
}

fn ingredients(mention: &Mention) -> Option<Vec<String>> {
    const MOST: usize = 8;
    match &mention.named {
        Named::Drug(drug) => Some(vec![drug.name.clone()]),
        Named::Unknown(drug) if !drug.candidates.is_empty() || drug.ingredients.len() >= MOST => None,
        Named::Unknown(drug) if !drug.ingredients.is_empty() => Some(drug.ingredients.clone()),
        Named::Unknown(drug) => Some(vec![drug.generic.clone().unwrap_or_else(|| drug.typed.clone())]),
        Named::Foreign => None,
    }
}
