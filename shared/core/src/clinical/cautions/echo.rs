//! The contraindications whose words a turn echoes, whether or not the lexicon knows them as a disease.

use smol_str::SmolStr;

use super::{Statement, condition};
use crate::formulary::Drug;
use crate::formulary::search::terms::{TermKind, term_at};
use crate::patient::Patient;
use crate::text::{Marks, Token, fold, tokenize};
use crate::vocabulary::Section;

/// They name no state, and so part one phrase of the book from the next.
const GLUE: &str = include_str!("../../../lexicon/ban_glue.txt");
/// How many other words may stand among a phrase's own: "phình động mạch" for "phình mạch".
const SLACK: usize = 1;
const DENIED_WORDS: usize = 5;
/// No Vietnamese syllable without accents is this long.
const FOREIGN_LETTERS: usize = 6;

#[derive(Debug)]
struct Word {
    folded: SmolStr,
    marks: Marks,
    /// It follows "không" or "chưa".
    denied: bool,
    /// It may be initials.
    short: bool,
}

/// A run of a contraindication's words that names one state.
#[derive(Debug)]
pub struct Phrase {
    words: Vec<Word>,
    /// Its item has no other.
    alone: bool,
}

fn word(token: &Token, denied: bool) -> Word {
    let is_foreign = token.text.is_ascii() && token.text.len() > 3;
    let folded = if is_foreign { token.folded.trim_end_matches('e').into() } else { token.folded.clone() };
    let is_capitals = token.text.chars().all(char::is_uppercase);
    let short = (3..=5).contains(&token.folded.len())
        && (is_capitals || !token.folded.contains(['a', 'e', 'i', 'o', 'u', 'y']));
    Word { folded, marks: token.marks, denied, short: short && token.is_word() }
}

fn denies(token: &Token) -> bool {
    token.is_any(&["khong", "ko"]) || token.text == "k" || token.text == "chưa" || token.text == "chua"
}

/// Each term under the lexicon's first name for it, so that two spellings meet.
fn respelt(text: &str) -> String {
    let (tokens, mut all, mut at) = (tokenize(text), String::new(), 0);
    while at < tokens.len() {
        let term = term_at(&tokens, at).filter(|it| matches!(it.meaning.kind, TermKind::Condition | TermKind::Plain));
        all.push_str(term.as_ref().map_or(tokens[at].text, |term| term.meaning.name));
        all.push(' ');
        at = term.map_or(at + 1, |term| term.at.end);
    }
    all
}

pub(super) fn phrases(item: &str) -> Vec<Phrase> {
    let is_glue = |token: &Token| {
        let written = token.text.to_lowercase();
        token.is_symbol() || GLUE.lines().skip(1).flat_map(str::split_whitespace).any(|glue| glue == written)
    };
    let of = |text: &str| {
        let mut tokens = tokenize(text);
        tokens.retain(|token| !token.is("-"));
        let (mut runs, mut at) = (Vec::new(), 0_usize);
        for run in tokens.split(is_glue) {
            let denied = at.checked_sub(1).is_some_and(|before| denies(&tokens[before]));
            runs.extend((!run.is_empty()).then(|| run.iter().map(|it| word(it, denied)).collect::<Vec<_>>()));
            at += run.len() + 1;
        }
        let alone = runs.len() == 1;
        runs.into_iter().map(|words| Phrase { words, alone }).collect::<Vec<_>>()
    };
    let mut all = of(item);
    all.extend(of(&respelt(item)));
    // The kidneys and the liver are judged by degree, in `population`.
    let is_an_organ = |words: &[Word]| {
        let has = |folded: &str| words.iter().any(|word| word.folded == folded);
        (has("than") || has("gan")) && (has("suy") || has("chuc") || has("loc"))
    };
    all.retain(|phrase| !is_an_organ(&phrase.words));
    all
}

fn clauses(text: &str) -> Vec<Vec<Word>> {
    let mut tokens = tokenize(text);
    tokens.retain(|token| !token.is("-"));
    let read = |clause: &[Token]| {
        let mut left = 0_usize;
        let each = |(at, token): (usize, &Token)| {
            let is_new = token.is_any(&["nhung", "dang", "kem", "bn"])
                || (token.is("bi") && !at.checked_sub(1).is_some_and(|before| denies(&clause[before])));
            left = if is_new { 0 } else { left.saturating_sub(1) };
            let mut read = word(token, left > 0);
            read.short &= term_at(clause, at).is_none();
            left = if denies(token) { DENIED_WORDS + 1 } else { left };
            read
        };
        clause.iter().enumerate().map(each).collect()
    };
    tokens.split(Token::is_symbol).map(read).collect()
}

impl Phrase {
    /// The words of it that the clause has, if they are enough to mean it.
    fn echo(&self, clause: &[Word], is_plain: bool) -> Option<Vec<&Word>> {
        let is_same = |own: &Word, typed: &Word| {
            own.folded == typed.folded && own.denied == typed.denied && (is_plain || own.marks == typed.marks)
        };
        for typed in clause.iter().filter(|typed| typed.short && !typed.denied) {
            let spells = |run: &&[Word]| run.iter().filter_map(|it| it.folded.chars().next()).eq(typed.folded.chars());
            if let Some(run) = self.words.windows(typed.folded.len()).find(spells) {
                return Some(run.iter().collect());
            }
        }
        let count = self.words.len();
        let among = |near: &[Word]| -> Vec<&Word> {
            self.words.iter().filter(|own| near.iter().any(|typed| is_same(own, typed))).collect()
        };
        let best = clause.windows((count + SLACK).min(clause.len()).max(1)).map(among).max_by_key(Vec::len)?;
        let is_a_figure = |word: &Word| word.folded.starts_with(|sign: char| sign.is_ascii_digit());
        let has = |own: &Word| best.iter().any(|it| std::ptr::eq(*it, own));
        let is_foreign = |word: &&Word| word.marks.is_empty() && word.folded.len() >= FOREIGN_LETTERS;
        let is_enough = match count {
            1 => self.alone && !is_plain && best.iter().any(|it| !it.marks.is_empty() && !it.short),
            // "Viêm màng não" is no "viêm màng tim".
            2 | 3 => best.len() == count,
            _ => best.len() * 3 >= count * 2,
        };
        let has_its_figures = self.words.iter().all(|own| !is_a_figure(own) || has(own));
        let has_words = best.iter().filter(|it| !is_a_figure(it)).count() >= count.min(2);
        (is_enough && has_its_figures && has_words || best.iter().any(is_foreign)).then_some(best)
    }
}

/// Words that the drug's indications have too are the reason for giving it.
pub fn echoed<'d>(drug: &'d Drug, patient: &Patient, told: &str, drugs: &[&str]) -> Vec<&'d Statement> {
    let is_plain = told.is_ascii();
    let mut said = clauses(told);
    said.extend(clauses(&respelt(told)));
    let names = fold(&drugs.join(" "));
    for clause in &mut said {
        clause.retain(|word| word.folded.len() < FOREIGN_LETTERS || !names.contains(word.folded.as_str()));
    }
    let is_a_use = |words: &[&Word]| {
        let uses = drug.section(Section::Indications).flat_map(|it| [clauses(&it.text), clauses(&respelt(&it.text))]);
        uses.flatten().any(|clause| {
            clause.windows(words.len()).any(|run| run.iter().zip(words).all(|(one, other)| one.folded == other.folded))
        })
    };
    let is_echoed = |statement: &&Statement| {
        let mut echoes = statement.phrases.iter().flat_map(|it| said.iter().filter_map(|own| it.echo(own, is_plain)));
        drug.owns(&statement.passage)
            && statement.cautions()
            && !condition::is_for_others(statement, patient)
            && echoes.any(|words| !is_a_use(&words))
    };
    Statement::all_of(&drug.monograph).iter().filter(is_echoed).collect()
}
