//! Tells a use that the book has no rule for, which stops the sums, from words said in passing, which don't.

use std::sync::Arc;

use super::selection::Selection;
use super::topic::opens_a_disease;
use crate::clinical::cautions;
use crate::formulary::Passage;
use crate::formulary::search::Query;
use crate::formulary::search::terms::{Term, TermKind, term_at};
use crate::text::{lexicon_lines, phrases_of, tokenize};

const PASSING: &str = include_str!("../../../lexicon/passing_terms.txt");

impl Selection<'_> {
    /// No rule matched the topic. It may still be what the drug is wanted for.
    pub(super) fn is_for_another_use(&self, topic: &str) -> bool {
        let (tokens, mut at) = (tokenize(topic), 0);
        while at < tokens.len() {
            let term = term_at(&tokens, at);
            if opens_a_disease(&tokens, at) || term.as_ref().is_some_and(|term| self.may_be_the_use(term.meaning)) {
                return true;
            }
            at = term
                .filter(|term| matches!(term.meaning.kind, TermKind::Plain | TermKind::Condition))
                .map_or(at + 1, |term| term.at.end);
        }
        false
    }

    fn may_be_the_use(&self, term: &Term) -> bool {
        let row = lexicon_lines(PASSING).find(|(_, row)| phrases_of(row).any(|name| name == term.name));
        let query = Query::new(term.name);
        let is_for_it = |rule: &&Arc<Passage>| rule.scope.indications.iter().any(|label| query.indicated_in(label));
        match row.map(|(key, _)| key) {
            _ if self.rules.iter().all(is_for_it) => false,
            Some("symptom") => cautions::is_treated(self.drug, term.name) || self.is_reserved(),
            Some("background") => cautions::is_treated(self.drug, term.name),
            Some(_) => false,
            None => matches!(term.kind, TermKind::Condition | TermKind::Plain),
        }
    }

    /// The book holds the drug back from this patient, so its rules may be for a few diseases only.
    fn is_reserved(&self) -> bool {
        self.limits.iter().any(|limit| limit.scope.ban)
    }
}
