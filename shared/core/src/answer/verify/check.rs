//! Finds, for each sentence of a claim, the rule or the sentence of the book that states it.

use std::ops::Range;

use super::cue::{Cue, Link};
use super::fact::Kind;
use super::rule::{At, Rule, Text};
use super::sentence::{Class, Sentence, Word};
use super::words::{self, Piece, Source};
use super::{Miss, Section};
use super::{figures, stance};

pub(super) type Cited<'r> = (&'r Rule<'r>, &'r Section);

const WHOLE: Range<usize> = 0..usize::MAX;

pub(super) fn claim(claim: &Text, cited: &[Cited]) -> Result<(), Miss> {
    for (place, sentence) in claim.sentences.iter().enumerate() {
        let branches: Vec<_> = claim.branches().filter(|at| at.sentence() == place).collect();
        if branches.iter().any(|at| at.branch().head().is_some()) {
            with_figures(sentence, &branches, cited)?;
        } else {
            in_words(sentence, cited)?;
        }
    }
    Ok(())
}

/// All of a sentence's figures come from one passage, but for a branch that names other patients or another route.
fn with_figures(sentence: &Sentence, branches: &[At], cited: &[Cited]) -> Result<(), Miss> {
    let mut nearest = Miss::number(0, "the passage has no such figure".to_owned());
    let mut found = Vec::new();
    for at in branches.iter().filter(|at| at.branch().head().is_some()) {
        let (mut ways, mut miss) = (Vec::new(), None);
        for (place, (rule, section)) in cited.iter().enumerate() {
            match figures::find(*at, rule, section) {
                Ok(all) => ways.extend(all.into_iter().map(|sentences| (place, sentences))),
                Err(other) => miss = Some(miss.map_or(other.clone(), |miss: Miss| miss.or(other))),
            }
        }
        if ways.is_empty() {
            return Err(miss.unwrap_or(nearest));
        }
        let stands_apart = at.branch().has(|kind| kind.is_condition() || matches!(kind, Kind::Axis(_)));
        found.push((ways, stands_apart));
    }
    let Some(((leads, _), rest)) = found.split_first() else { return Err(nearest) };
    nearest = Miss::number(5, "its figures come from different rules".to_owned());
    for lead in leads {
        let mut chosen = vec![lead];
        for (ways, stands_apart) in rest {
            let last = chosen.last().map_or(lead.0, |way| way.0);
            let near = ways
                .iter()
                .filter(|way| way.0 == last)
                .min_by_key(|way| !chosen.iter().any(|it| it.1.first() == way.1.first()));
            let next = || ways.iter().filter(|_| *stands_apart).min_by_key(|way| way.0.abs_diff(last));
            chosen.extend(near.or_else(next));
        }
        if chosen.len() == found.len() {
            let source = |(place, sentences): &&(usize, Vec<usize>)| Source {
                rule: cited[*place].0,
                section: cited[*place].1,
                sentences: sentences.clone(),
            };
            let piece = Piece { sentence, within: WHOLE, carried: Vec::new(), has_figures: true };
            match words::agree(&piece, &chosen.iter().map(source).collect::<Vec<_>>()) {
                Ok(()) => return Ok(()),
                Err(miss) => nearest = nearest.or(miss),
            }
        }
    }
    Err(nearest)
}

/// One sentence of the book states all of it, or each of its clauses is stated by one.
fn in_words(sentence: &Sentence, cited: &[Cited]) -> Result<(), Miss> {
    let whole = Piece { sentence, within: WHOLE, carried: Vec::new(), has_figures: false };
    let miss = match stated(&whole, cited) {
        Ok(()) => return Ok(()),
        Err(miss) => miss,
    };
    let clauses = clauses(sentence, cited);
    if clauses.len() > 1 && clauses.iter().all(|clause| stated(clause, cited).is_ok()) { Ok(()) } else { Err(miss) }
}

/// Only the sentences most like the piece may vouch for it, or any bland one could pass a negation turned round.
fn stated(piece: &Piece, cited: &[Cited]) -> Result<(), Miss> {
    let each = cited.iter().flat_map(|(rule, section)| {
        (rule.text.labels..rule.text.sentences.len()).map(|place| Source { rule, section, sentences: vec![place] })
    });
    let scored: Vec<_> = each.map(|source| (source.overlap(piece), source)).collect();
    let best = scored.iter().map(|(overlap, _)| *overlap).max();
    let mut nearest = Miss::wording(0, "the passage says nothing of it".to_owned());
    for (_, source) in scored.into_iter().filter(|(overlap, _)| Some(*overlap) == best) {
        let (said, vouched): (Vec<_>, Vec<_>) = (
            piece.words().filter(|word| !source.rule.is_about(word)).collect(),
            source.core().flat_map(|it| &it.words).collect(),
        );
        let mut others = cited.iter().flat_map(|(rule, _)| &rule.text.sentences);
        match words::agree(piece, &[source]) {
            Ok(()) if others.any(|other| stance::contradicts(&said, &vouched, other)) => {
                nearest = nearest.or(Miss::wording(9, "another sentence of the passage negates it".to_owned()));
            }
            Ok(()) => return Ok(()),
            Err(miss) => nearest = nearest.or(miss),
        }
    }
    Err(nearest)
}

/// A clause that only names drugs, or only sets a condition, stays with the one that it leads to.
fn clauses<'c>(sentence: &'c Sentence, cited: &[Cited]) -> Vec<Piece<'c>> {
    let is_subject = |word: &Word| cited.iter().any(|(rule, _)| rule.is_about(word));
    let in_bracket = |at: usize| sentence.brackets.iter().any(|bracket| bracket.contains(&at));
    let cuts = sentence.links().filter(|(at, link)| *link != Link::Or && !in_bracket(*at)).map(|(at, _)| at);
    let (mut pieces, mut start): (Vec<Piece>, _) = (Vec::new(), 0);
    for end in cuts.chain([usize::MAX]) {
        let piece = Piece { sentence, within: start..end, carried: Vec::new(), has_figures: false };
        let first = sentence
            .cues
            .iter()
            .rfind(|(at, cue)| at.start < end && matches!(cue, Cue::Link(_)))
            .map_or(0, |(at, _)| at.end);
        let is_condition = sentence.cues.iter().any(|(at, cue)| *cue == Cue::If && at.start == first);
        let in_fact = |at: usize| sentence.facts().any(|fact| fact.at.contains(&at));
        let says_something = piece.words().any(|word| !word.is_name() && !in_fact(word.at));
        if says_something && !is_condition {
            pieces.push(piece);
            start = end;
        }
    }
    if let Some(last) = pieces.last_mut() {
        last.within.end = usize::MAX;
    }
    let mut named = Vec::new();
    for piece in &mut pieces {
        let own: Vec<_> = piece.words().filter(|word| word.class == Class::Drug && !is_subject(word)).collect();
        if own.is_empty() {
            piece.carried.clone_from(&named);
        } else {
            named = own;
        }
    }
    pieces
}
