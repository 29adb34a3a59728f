//! What was said of the patient and took no part in the review.

use std::ops::Range;

use rust_decimal::Decimal;

use super::cues::{self, Cue};
use super::hints::{self, Hint};
use super::sheet::Sheet;
use crate::clinical::cautions::diseases_in;
use crate::clinical::classes;
use crate::clinical::pairs::Party;
use crate::formulary::search::terms::{TermKind, filler_at, term_at};
use crate::formulary::{Formulary, Named, PackError, names};
use crate::patient::Patient;
use crate::quantity::Unit;
use crate::text::{Token, fold, span_of, tokenize};
use crate::understand::read_patient;

/// In tokens. It bounds the work; past it, a word that only a second reading would explain is reported.
const MOST_REREAD: usize = 2_000;

#[derive(Debug, Default)]
pub struct Unused {
    /// Allergies that name no known drug or class.
    pub allergies: Vec<String>,
    pub words: Vec<String>,
    /// Conditions that the lexicon lacks, which are sought only as they were typed.
    pub literal: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Use {
    Read,
    /// A label, a unit or a word that says nothing alone.
    Idle,
    Unread,
}

struct Audit<'a> {
    formulary: &'a Formulary,
    patient: &'a Patient,
    /// Folded: the allergies, the conditions and the drugs.
    kept: Vec<String>,
    budget: usize,
}

/// `facts` are the texts that `patient` was read from.
pub fn find(formulary: &Formulary, sheet: &Sheet, facts: &[String], patient: &Patient) -> Result<Unused, PackError> {
    let names = sheet.entries.iter().filter(|entry| entry.is_history).map(|entry| &entry.text);
    let kept = patient.allergies.iter().chain(&patient.conditions).chain(names).map(|text| fold(text)).collect();
    let mut audit = Audit { formulary, patient, kept, budget: MOST_REREAD };
    let mut unused = Unused::default();
    for typed in &patient.allergies {
        if !is_a_known_allergen(formulary, typed)? {
            unused.allergies.push(crate::wording::review::allergy(typed, None));
        }
    }
    for clause in facts.iter().flat_map(|text| hints::clauses(text)) {
        audit.clause(clause, &mut unused)?;
    }
    let has_a_lost_disease = |clause: &&str| {
        let is_lost = |name: &&str| patient.conditions.iter().all(|kept| !kept.contains(name));
        diseases_in(clause).iter().any(is_lost) && is_stated(&tokenize(clause))
    };
    let directions = sheet.entries.iter().filter(|entry| !entry.is_history).flat_map(|it| hints::clauses(&it.text));
    unused.words.extend(directions.filter(has_a_lost_disease).map(str::to_owned));
    for clause in sheet.advice.iter().flat_map(|line| hints::clauses(line)) {
        let tokens = tokenize(clause);
        let describes = cues::scan(&tokens).iter().any(|cue| *cue.meaning == Cue::Patient) && is_stated(&tokens);
        unused.words.extend((describes || has_a_lost_disease(&clause)).then(|| clause.to_owned()));
    }
    let born = sheet.born.iter().filter(|born| unused.words.iter().all(|words| !born.ends_with(words.as_str())));
    let born: Vec<_> = born.filter(|_| patient.age_months.is_none()).cloned().collect();
    unused.words.extend(born);
    unused.literal = patient.conditions.iter().filter(|told| is_unlisted(told)).cloned().collect();
    unused.words.dedup();
    unused.allergies.dedup();
    Ok(unused)
}

/// A code such as J02 stands beside its disease's name.
fn is_unlisted(condition: &str) -> bool {
    let tokens = tokenize(condition);
    let is_a_code = matches!(tokens.as_slice(), [letter, number] if letter.text.len() == 1 && number.glued);
    let is_idle = hints::scan(&tokens).iter().any(|hint| *hint.meaning == Hint::Idle && hint.at.len() == tokens.len());
    !is_a_code && !is_idle && diseases_in(condition).is_empty()
}

/// It is neither denied nor only a possibility, as in "uống khi đau".
fn is_stated(tokens: &[Token]) -> bool {
    !tokens.iter().any(|token| token.is("khi"))
        && hints::scan(tokens).iter().all(|hint| !matches!(hint.meaning, Hint::Hedge | Hint::Denial))
}

fn is_a_known_allergen(formulary: &Formulary, typed: &str) -> Result<bool, PackError> {
    let mut is_known = !classes::named_in(typed).is_empty();
    for mention in names::scan(formulary, &tokenize(typed), &|_| false)? {
        is_known |= match mention.named {
            Named::Drug(_) => true,
            Named::Unknown(drug) => Party::unknown(formulary, &drug, 0)?.iter().any(Party::is_established),
            Named::Foreign => false,
        };
    }
    Ok(is_known)
}

impl Audit<'_> {
    fn clause(&mut self, clause: &str, unused: &mut Unused) -> Result<(), PackError> {
        let tokens = tokenize(clause);
        let cues = cues::scan(&tokens);
        let mut uses = self.by_lexicon(&tokens);
        let denials: Vec<_> = hints::scan(&tokens).into_iter().filter(|hint| *hint.meaning == Hint::Denial).collect();
        for denial in &denials {
            let labels = cues.iter().filter(|cue| cue.meaning.describes_the_patient());
            let mut end = labels.fold(denial.at.end, |end, cue| if cue.at.start == end { cue.at.end } else { end });
            if cues.iter().any(|cue| *cue.meaning == Cue::Allergy && cue.at.end == end) {
                end = tokens.len();
            } else if let Some(term) = term_at(&tokens, end).filter(|term| term.meaning.kind == TermKind::Condition) {
                end = term.at.end;
            }
            if end > denial.at.end || end == tokens.len() {
                uses[denial.at.start..end].fill(Use::Read);
            }
        }
        self.by_rereading(clause, &tokens, &mut uses)?;

        let mut end = tokens.len();
        if let Some(cue) = cues.iter().find(|cue| *cue.meaning == Cue::Allergy) {
            let after = &uses[cue.at.end..];
            let text = fold(&clause[span_of(&tokens[cue.at.start..])]);
            let is_kept = self.patient.allergies.iter().any(|typed| text.contains(&fold(typed)))
                || !self.facts_in(clause)?.allergies.is_empty();
            let is_denied =
                uses[cue.at.start] == Use::Read || denials.last().is_some_and(|denial| denial.at.end == tokens.len());
            // A bare "Dị ứng:" is an empty field.
            let is_blank = tokens.len() > cue.at.end && tokens[cue.at.end..].iter().all(Token::is_symbol);
            if !is_kept && !is_denied && !is_blank {
                unused.allergies.push(clause[span_of(&tokens[cue.at.start..])].to_owned());
                end = cue.at.start;
            } else if is_kept && after.contains(&Use::Unread) {
                let runs = unread_runs(&tokens[cue.at.end..], after);
                unused.words.extend(runs.map(|bytes| clause[bytes].to_owned()));
                end = cue.at.start;
            }
        }
        unused.words.extend(unread_runs(&tokens[..end], &uses[..end]).map(|bytes| clause[bytes].to_owned()));
        Ok(())
    }

    fn by_lexicon(&self, tokens: &[Token]) -> Vec<Use> {
        let mut uses: Vec<_> = tokens.iter().map(|it| if it.is_symbol() { Use::Idle } else { Use::Unread }).collect();
        for at in 0..tokens.len() {
            let weak = term_at(tokens, at).filter(|term| term.meaning.kind == TermKind::Weak).map(|term| term.at.end);
            let unit = Unit::at(tokens, at).map(|(_, end)| end);
            let end = [filler_at(tokens, at).map(|filler| filler.at.end), weak, unit].into_iter().flatten().max();
            uses[at..end.unwrap_or(at)].fill(Use::Idle);
        }
        for hint in hints::scan(tokens).into_iter().filter(|hint| *hint.meaning == Hint::Idle) {
            uses[hint.at].fill(Use::Idle);
        }
        for (at, two) in tokens.windows(2).enumerate() {
            if two[0].is("cao") && two[1].number().is_some() {
                uses[at] = Use::Idle;
            }
        }
        for cue in cues::scan(tokens) {
            if cue.meaning.describes_the_patient() || matches!(cue.meaning, Cue::Request | Cue::Resume) {
                uses[cue.at].fill(Use::Idle);
            }
        }
        for kept in self.kept.iter().map(|text| tokenize(text)).filter(|kept| !kept.is_empty()) {
            for (at, run) in tokens.windows(kept.len()).enumerate() {
                if run.iter().zip(&kept).all(|(token, word)| token.folded == word.folded) {
                    uses[at..at + kept.len()].fill(Use::Read);
                }
            }
        }
        uses
    }

    /// A word was read if the clause says less without it.
    fn by_rereading(&mut self, clause: &str, tokens: &[Token], uses: &mut [Use]) -> Result<(), PackError> {
        let mut whole = None;
        for (at, token) in tokens.iter().enumerate() {
            // The rest of a figure: its unit, or the "/1,73m2" of a clearance.
            if at > 0 && uses[at - 1] == Use::Read && (token.glued || Unit::at(tokens, at).is_some()) {
                uses[at] = Use::Read;
            }
            if uses[at] != Use::Unread || self.budget < tokens.len() {
                continue;
            }
            self.budget -= tokens.len();
            if whole.is_none() {
                whole = Some(self.facts_in(clause)?);
            }
            let without = format!("{} {}", &clause[..token.start], &clause[token.end()..]);
            if whole != Some(self.facts_in(&without)?) {
                uses[at] = Use::Read;
            }
        }
        Ok(())
    }

    /// Only those that the review went by: a second weight was read, but not used.
    fn facts_in(&self, text: &str) -> Result<Patient, PackError> {
        let (mut read, kept) = (read_patient(self.formulary, text)?, self.patient);
        let same = |read: Option<Decimal>, kept: Option<Decimal>| read.filter(|_| read == kept);
        read.age_months = same(read.age_months, kept.age_months);
        read.weight_kg = same(read.weight_kg, kept.weight_kg);
        read.clearance = same(read.clearance, kept.clearance);
        read.creatinine = read.creatinine.filter(|_| read.creatinine == kept.creatinine);
        read.allergies.retain(|typed| kept.allergies.contains(typed));
        read.conditions.retain(|told| kept.conditions.iter().any(|condition| told.ends_with(condition.as_str())));
        Ok(read)
    }
}

/// The bytes of each stretch with an unread word, with the idle words that make it readable.
fn unread_runs(tokens: &[Token], uses: &[Use]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    uses.split(|it| *it == Use::Read).filter_map(move |run| {
        let own = &tokens[start.min(tokens.len())..][..run.len()];
        start += run.len() + 1;
        let first = own.iter().position(|token| !token.is_symbol())?;
        let last = own.iter().rposition(|token| !token.is_symbol())?;
        run.contains(&Use::Unread).then(|| span_of(&own[first..=last]))
    })
}
