//! How far each negation reaches, and whether a claim keeps its passage's.

use std::ops::Range;

use super::cue::{Cue, Link};
use super::fact::Fact;
use super::sentence::{Class, Sentence, Word};
use crate::quantity::Bound;
use crate::text::Token;

/// How many words a plain "không" is taken to deny. The rest of its clause is left open.
const MOST_DENIED: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Stance {
    Affirmed,
    /// In a negated statement, but outside what it denies: its subject, for one.
    Open,
    Denied,
}

#[derive(Debug, Clone)]
pub(super) struct Negation {
    /// It forbids a use, rather than denying a fact.
    pub forbids: bool,
    /// It stands after "nếu" or "khi".
    pub is_condition: bool,
    pub statement: Range<usize>,
    pub denied: Range<usize>,
}

type Cues = [(Range<usize>, Cue)];

pub(super) fn mark(
    tokens: &[Token],
    cues: &Cues,
    brackets: &[Range<usize>],
    words: &mut [Word],
    facts: &mut [Fact],
) -> Vec<Negation> {
    let negators = (0..cues.len()).filter(|place| matches!(cues[*place].1, Cue::Forbid | Cue::Not));
    let negators = negators.filter(|place| !is_bound(tokens, cues, *place, facts));
    let negations: Vec<_> = negators.map(|place| reach(tokens, cues, brackets, words, facts, place)).collect();
    let stance_at = |at: usize| match () {
        _ if negations.iter().any(|negation| negation.denied.contains(&at)) => Stance::Denied,
        _ if negations.iter().any(|negation| negation.statement.contains(&at)) => Stance::Open,
        _ => Stance::Affirmed,
    };
    words.iter_mut().for_each(|word| word.stance = stance_at(word.at));
    for fact in facts {
        // "Nếu tiêm bắp không có tác dụng" names a route that is given up.
        let gives_up = |it: &Negation| it.is_condition && it.statement.contains(&fact.at.start);
        let is_given_up = !fact.routes().is_empty() && negations.iter().any(gives_up);
        fact.stance = if is_given_up { Stance::Denied } else { stance_at(fact.at.start) };
    }
    negations
}

/// The "không" of "không dùng quá 4 g" is already in the figure's bound.
fn is_bound(tokens: &[Token], cues: &Cues, place: usize, facts: &[Fact]) -> bool {
    let start = cues[place].0.end;
    let ends = |cue: &Cue| matches!(cue, Cue::Link(_) | Cue::Forbid | Cue::Not);
    let end = cues[place + 1..].iter().find(|(_, cue)| ends(cue)).map_or(tokens.len(), |(at, _)| at.start);
    facts.iter().filter_map(Fact::quantity).filter(|figure| (start..end).contains(&figure.at.start)).any(|figure| {
        let between = &tokens[start..figure.at.start];
        match figure.bound {
            Bound::Maximum => between.iter().any(|token| token.is_any(&["qua", "vuot", "hon"])),
            Bound::Minimum => between.first().is_some_and(|token| token.is_any(&["duoi", "it"])),
            _ => false,
        }
    })
}

fn reach(
    tokens: &[Token],
    cues: &Cues,
    brackets: &[Range<usize>],
    words: &[Word],
    facts: &[Fact],
    place: usize,
) -> Negation {
    let (negator, cue) = &cues[place];
    let within = brackets.iter().find(|it| it.contains(&negator.start)).cloned().unwrap_or(0..tokens.len());
    let mut clause = cues[..place].iter().rev().take_while(|(_, cue)| !matches!(cue, Cue::Link(_)));
    let is_condition = clause.any(|(at, cue)| *cue == Cue::If && within.contains(&at.start));
    let next_is = |place: usize, wanted: &[Cue]| {
        cues.get(place + 1).is_some_and(|(at, cue)| at.start == cues[place].0.end && wanted.contains(cue))
    };
    let forbids = *cue == Cue::Forbid || (!is_condition && next_is(place, &[Cue::Act]));
    let is_outer = |at: &Range<usize>| !brackets.iter().any(|it| *it != within && it.contains(&at.start));

    let ends_it = |other: &usize| match cues[*other].1 {
        Cue::Link(link) if link >= Link::Turn => true,
        Cue::Link(Link::Comma) if !forbids || is_condition => true,
        Cue::Link(_) => next_is(*other, &[Cue::Modal, Cue::May, Cue::Forbid, Cue::Not, Cue::If]),
        _ => false,
    };
    let link = (place + 1..cues.len()).filter(|other| is_outer(&cues[*other].0)).find(ends_it);
    let colon = (negator.end..tokens.len()).find(|at| !forbids && tokens[*at].is(":"));
    // In "người không bị suy gan được tiêm 1 g" the main verb is outside the negation.
    let first = words.iter().find(|word| word.at >= negator.end).map_or(usize::MAX, |word| word.at);
    let is_verb = |at: &usize| {
        tokens[*at].is_any(&["duoc", "dung", "la"]) || cues.iter().any(|it| it.0.start == *at && it.1 == Cue::Modal)
    };
    let verb = (first.saturating_add(1)..tokens.len())
        .find(|at| !forbids && is_verb(at) && !tokens[at - 1].is_any(&["tac", "su", "kha"]));
    let gives = |fact: &Fact| fact.kind().is_given() || !fact.routes().is_empty();
    let verb = verb.filter(|verb| {
        tokens[*verb].is_any(&["co", "phai", "can"]) || facts.iter().any(|fact| fact.at.start > *verb && gives(fact))
    });
    let end = link.map(|link| cues[link].0.start).into_iter().chain(colon).chain(verb).fold(within.end, usize::min);

    let opens_it = |(at, cue): &&(Range<usize>, Cue)| match cue {
        Cue::Link(Link::And) => at.end == negator.start,
        Cue::Link(link) => *link >= Link::Turn,
        _ => false,
    };
    let start = cues[..place].iter().rfind(opens_it).map_or(0, |(at, _)| at.end).max(within.start);

    let after = negator.end..end.max(negator.end);
    let said = || words.iter().filter(|word| after.contains(&word.at));
    let names_nothing = said().next().is_none() && !facts.iter().any(|fact| after.contains(&fact.at.start));
    let denied = match said().nth(MOST_DENIED) {
        _ if names_nothing && forbids => start..negator.start,
        Some(word) if !forbids => after.start..word.at,
        _ => after.clone(),
    };
    Negation { forbids, is_condition, statement: start..after.end, denied }
}

/// Why the part of `claim` at `within` turns a negation of `source`, if it does.
///
/// `forbidden` says that the source lists what must not be done, with or without a "không" of its own.
pub(super) fn flip(claim: &Sentence, within: &Range<usize>, source: &[&Sentence], forbidden: bool) -> Option<String> {
    let claimed = || claim.words.iter().filter(|word| within.contains(&word.at));
    let stances = |word: &Word| -> Vec<Stance> {
        let all = source.iter().flat_map(|sentence| &sentence.words);
        // Words of one topic, such as "nghiền" and "nguyên vẹn", pass for synonyms only when the word itself is absent.
        let is_there = all.clone().any(|other| other.is(word));
        all.filter(|other| if is_there { other.is(word) } else { other.means(word) })
            .map(|other| other.stance)
            .collect()
    };
    let overlaps =
        |negation: &&Negation| negation.statement.start < within.end && within.start < negation.statement.end;
    for negation in claim.negations.iter().filter(overlaps).filter(|negation| !(forbidden && negation.forbids)) {
        let shared = |part: &Range<usize>| -> Vec<_> {
            claimed().filter(|word| part.contains(&word.at)).map(stances).filter(|all| !all.is_empty()).collect()
        };
        let (denied, all) = (shared(&negation.denied), shared(&negation.statement));
        let count = |words: &[Vec<Stance>], test: fn(&[Stance]) -> bool| words.iter().filter(|it| test(it)).count();
        let is_denied = |stances: &[Stance]| stances.contains(&Stance::Denied);
        let is_affirmed = |stances: &[Stance]| stances.iter().all(|stance| *stance == Stance::Affirmed);
        // A prohibition can be turned round: "A không dùng với B" and "B không dùng với A".
        let kept = count(if negation.forbids || denied.is_empty() { &all } else { &denied }, is_denied);
        let negates_a_figure = claim.facts().any(|fact| fact.quantity().is_some() && fact.stance == Stance::Denied);
        let has_match = source.iter().flat_map(|it| &it.negations).any(|other| other.forbids || !negation.forbids);
        let unfounded = kept == 0 && !(negates_a_figure && denied.is_empty() && has_match);
        let is_beside = denied.is_empty() && negation.denied.start >= within.end;
        let is_twin = |sentence: &Sentence, other: &Negation| {
            other.forbids == negation.forbids && denied_keys(sentence, other) == denied_keys(claim, negation)
        };
        let is_copied = source.iter().any(|sentence| sentence.negations.iter().any(|other| is_twin(sentence, other)));
        if !is_beside
            && !is_copied
            && (unfounded || (count(&denied, is_affirmed) > kept && denied.first().is_some_and(|it| is_affirmed(it))))
        {
            return Some("it negates or forbids what the passage does not".to_owned());
        }
    }
    let only_denied = |word: &&Word| {
        let stances = stances(word);
        let is_also_denied = claim.words.iter().any(|other| other.is(word) && other.stance == Stance::Denied);
        !is_also_denied && !stances.is_empty() && stances.iter().all(|stance| *stance == Stance::Denied)
    };
    let turned: Vec<_> = claimed().filter(|word| word.stance == Stance::Affirmed).filter(only_denied).collect();
    for sentence in source {
        for negation in &sentence.negations {
            let denied: Vec<_> = sentence.words.iter().filter(|word| negation.denied.contains(&word.at)).collect();
            let hits = denied.iter().filter(|word| turned.iter().any(|it| it.means(word))).count();
            let hits_a_name = turned.iter().any(|it| it.is_name() && denied.iter().any(|word| it.means(word)));
            let is_bare_figure = denied.is_empty() && negation.forbids && claim.negations.is_empty();
            if hits >= 2 || hits_a_name || (hits == 1 && denied.len() <= 2) || (is_bare_figure && !forbidden) {
                return Some("it affirms what the passage negates or forbids".to_owned());
            }
        }
    }
    let overstates = |word: &&Word| word.class == Class::Strict && word.stance == Stance::Affirmed;
    let doubted = claimed().filter(overstates).find(|word| !stances(word).contains(&Stance::Affirmed));
    doubted.map(|word| format!("the passage does not affirm \"{}\"", word.written))
}

/// `other` forbids or denies the very words of the claim, and fits it more closely than its source does.
pub(super) fn contradicts(claim: &[&Word], source: &[&Word], other: &Sentence) -> bool {
    let in_a_row =
        |words: &[&Word], two: &[&Word]| words.windows(2).any(|it| it[0].means(two[0]) && it[1].means(two[1]));
    let affirmed: Vec<_> = claim.iter().copied().filter(|word| word.stance == Stance::Affirmed).collect();
    other.negations.iter().filter(|negation| !negation.is_condition).any(|negation| {
        let denied: Vec<_> = other.words.iter().filter(|word| negation.denied.contains(&word.at)).collect();
        let says_no_more = claim.iter().all(|word| other.words.iter().any(|it| it.means(word)));
        denied.iter().all(|word| affirmed.iter().any(|it| it.means(word)))
            && (denied.windows(2).any(|two| in_a_row(&affirmed, two) && !in_a_row(source, two))
                || (negation.forbids && !denied.is_empty() && says_no_more && affirmed.len() == claim.len()))
    })
}

fn denied_keys<'s>(sentence: &'s Sentence, negation: &Negation) -> Vec<&'s str> {
    sentence.words.iter().filter(|word| negation.denied.contains(&word.at)).map(|word| word.key.as_str()).collect()
}
