//! The names in a text, and what one whole name stands for.

use super::entry::{Entry, Rank, Synonyms, identity};
use super::guess::{Guesser, MOST_SEARCHES};
use super::lookup::{self, Hit, Names};
use super::spelling::{is_code, key, significant};
use super::title::without_salt;
use super::words::Role;
use super::{Mention, Named, product};
use crate::formulary::pack::layout::Part;
use crate::formulary::{DrugRef, Formulary, PackError};
use crate::text::{Token, tokenize};

/// The names in a text, from left to right. `explained(i)` says that the caller's lexicon knows token `i`.
pub fn scan(
    formulary: &Formulary,
    tokens: &[Token],
    explained: &dyn Fn(usize) -> bool,
) -> Result<Vec<Mention>, PackError> {
    let names: Names = formulary.table(Part::Names)?;
    let mut guesser = Guesser { formulary, names: &names, searches_left: MOST_SEARCHES };
    let mut mentions: Vec<Mention> = Vec::new();
    let mut at = 0;
    while at < tokens.len() {
        if is_a_parity(tokens, at) {
            at += 2;
            continue;
        }
        if let Some(vitamin) = next_vitamin(formulary, tokens, at, mentions.last())? {
            at = vitamin.at.end;
            mentions.push(vitamin);
            continue;
        }
        let hit = lookup::longest_at(&names, tokens, at)?;
        let never_end = Role::Never.end_at(tokens, at);
        let hit = hit.filter(|hit| {
            never_end.is_none_or(|end| hit.at.end > end || hit.at.end == end && hit.entries[0].rank <= Rank::Member)
        });
        let hit = hit.filter(|hit| !hit.is_brand() || !hit.at.clone().all(explained));
        let pair = match &hit {
            Some(hit) if hit.at.len() > 1 => None,
            _ if never_end.is_some() || lookup::is_name_at(&names, tokens, at + 1)? => None,
            _ => guesser.pair(tokens, at)?,
        };
        let mention = match (pair, hit) {
            (Some(pair), _) => Some(pair),
            (None, Some(hit)) => Some(listed(hit, tokens, explained)),
            (None, None) if explained(at) => None,
            (None, None) => guesser.word(tokens, at)?,
        };
        let Some(mention) = mention else {
            at = never_end.unwrap_or(at + 1);
            continue;
        };
        let mention = product::extend(mention, tokens);
        at = mention.at.end;
        if !is_finding(&mention, tokens) {
            mentions.push(mention);
        }
    }
    Ok(product::combine(mentions, tokens))
}

/// "PARA 1001" counts a woman's births. "Para 1000" is a strength, unless the text is about a pregnancy.
pub fn is_a_parity(tokens: &[Token], at: usize) -> bool {
    let Some(code) = tokens.get(at + 1).filter(|_| tokens[at].is("para")) else { return false };
    let is_a_code = code.text.len() == 4 && code.text.bytes().all(|digit| digit.is_ascii_digit());
    let has_a_unit = tokens.get(at + 2).is_some_and(|next| next.is_any(&["mg", "x", "vien", "truyen", "uong"]));
    let is_obstetric = || tokens[at].text == "PARA" && tokens.iter().any(|it| it.is_any(&["thai", "san"]));
    is_a_code && !has_a_unit && (!matches!(code.text, "1000" | "1500" | "2000" | "3000" | "4000") || is_obstetric())
}

/// The B6 of "vitamin B1, B6".
fn next_vitamin(
    formulary: &Formulary,
    tokens: &[Token],
    at: usize,
    last: Option<&Mention>,
) -> Result<Option<Mention>, PackError> {
    let (letter, is_coded) = (&tokens[at], is_code(tokens, at + 1));
    let is_vitamin = letter.is_any(&["a", "b", "c", "d", "e", "k"])
        && letter.marks.is_empty()
        && (is_coded || letter.text != letter.folded);
    let follows = |last: &Mention| {
        let opening = &tokens[last.at.start];
        let is_joined = last.at.end + 1 == at && tokens[last.at.end].is_any(&[",", "va", "+", "-"]);
        is_joined && (opening.is("vitamin") || last.ordinary && opening.folded.len() == 1)
    };
    if !is_vitamin || !last.is_some_and(follows) {
        return Ok(None);
    }
    let at = at..at + 1 + usize::from(is_coded);
    let named = formulary.resolve(&format!("vitamin {}", lookup::written(&tokens[at.clone()])))?;
    Ok(named.map(|named| Mention { at, named, ordinary: true }))
}

fn listed(hit: Hit, tokens: &[Token], explained: &dyn Fn(usize) -> bool) -> Mention {
    let mut mention = hit.settle(tokens);
    if matches!(mention.named, Named::Unknown(_)) {
        mention.ordinary |= mention.at.clone().all(explained);
        mention = product::name_the_kind(mention, tokens, explained);
    }
    mention
}

/// "Hạ kali máu" and "thiếu vitamin B12" are states of a patient.
fn is_finding(mention: &Mention, tokens: &[Token]) -> bool {
    mention.ordinary
        && (Role::LevelBefore.ends_at(tokens, mention.at.start) || Role::LevelAfter.is_at(tokens, mention.at.end))
}

impl Formulary {
    /// What a whole name or a drug id stands for. None for a text that is not one name.
    pub fn resolve(&self, name_or_id: &str) -> Result<Option<Named>, PackError> {
        let named = self.resolve_name(name_or_id)?;
        if matches!(named, Some(Named::Drug(_))) {
            return Ok(named);
        }
        match without_salt(name_or_id).filter(|_| named.is_none()) {
            Some(bare) => self.resolve_name(&bare),
            None => Ok(named),
        }
    }

    fn resolve_name(&self, name: &str) -> Result<Option<Named>, PackError> {
        let tokens = tokenize(name);
        let Some(last) = significant(&tokens).last() else { return Ok(None) };
        let mut mentions = scan(self, &tokens, &|_| false)?;
        mentions.dedup_by(|next, first| {
            // "Klacid (clarithromycin)" is one name.
            let is_same = matches!((&next.named, &first.named), (Named::Drug(a), Named::Drug(b)) if a.is_same_drug(b));
            first.at.end = if is_same { next.at.end } else { first.at.end };
            is_same
        });
        let is_whole = |mention: &Mention| {
            significant(&tokens)
                .all(|at| mention.at.contains(&at) || at > mention.at.start && Role::Form.is_at(&tokens, at))
        };
        if let [only] = mentions.as_slice()
            && is_whole(only)
        {
            return Ok(Some(only.named.clone()));
        }
        // Ids have lost their accents and signs, and converters break names: "pseudoephed rin".
        let mut entries = self.table::<Vec<Entry>>(Part::Names)?.get(&key(name))?.unwrap_or_default();
        entries.retain(|entry| entry.rank < Rank::Part && last > 0);
        Ok((!entries.is_empty()).then(|| Hit { at: 0..last + 1, entries }.settle(&tokens).named))
    }

    /// A drug's generic names and synonyms, without brands.
    pub fn names_of(&self, drug: &DrugRef) -> Result<Vec<String>, PackError> {
        Ok(self.synonyms(drug)?.names)
    }

    /// The ingredients of a combination that has its own monograph. Empty for any other drug.
    pub fn ingredients_of(&self, drug: &DrugRef) -> Result<Vec<String>, PackError> {
        Ok(self.synonyms(drug)?.ingredients)
    }

    fn synonyms(&self, drug: &DrugRef) -> Result<Synonyms, PackError> {
        Ok(self.table(Part::Synonyms)?.get(&identity(drug))?.unwrap_or_default())
    }
}
