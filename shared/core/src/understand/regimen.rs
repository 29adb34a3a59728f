//! Gathers a dose that a turn types for its drug into one line, as a prescription would have it.

use std::ops::Range;
use std::sync::LazyLock;

use super::cues::Cue;
use super::measures::Measure;
use super::pieces::{Kind, Parsed, Piece};
use super::{Frame, strength};
use crate::quantity::Unit;
use crate::text::{Phrases, Token};
use crate::vocabulary::Section;

/// In bytes. No one drug's directions are longer.
const LONGEST: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Word {
    Pace,
    Link,
    Judge,
    Other,
}

static WORDS: LazyLock<Phrases<Word>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../lexicon/typed_dose.txt"), |key| {
        Some(match key {
            "pace" => Word::Pace,
            "link" => Word::Link,
            "judge" => Word::Judge,
            _ => Word::Other,
        })
    })
});

/// Tokens in a row that say how much or how often.
struct Run {
    at: Range<usize>,
    follows_the_name: bool,
    has_amount: bool,
    has_pace: bool,
}

struct Reader<'p, 'a> {
    parsed: &'p Parsed<'a>,
    /// For each token.
    words: Vec<Option<Word>>,
}

/// Fills `frame.regimen`, and keeps its words out of the topic. With no other question, the turn asks about the dose.
pub fn take(parsed: &mut Parsed, frame: &mut Frame) {
    let has_a_figure = parsed.measures.iter().any(|figure| is_loose(figure.measure));
    // "Ngày 3 lần, mỗi lần mấy gói" asks for the amount, and a level in the blood is no dose.
    let is_a_level = || parsed.terms().any(|(_, term)| term.name.starts_with("nồng độ"));
    if !has_a_figure || parsed.cues.has(Cue::HowMuch) || !frame.asks_of_one_drug() || is_a_level() {
        return;
    }
    let reader = Reader::new(parsed);
    let runs = reader.runs(frame);
    let (is_judged, is_paced) = (reader.words.contains(&Some(Word::Judge)), runs.iter().any(|run| run.has_pace));
    let is_counted = runs.iter().any(|run| run.at.clone().any(|at| reader.is_a_portion(at)));
    let line = reader.line(&runs);
    let is_typed = is_judged || is_paced || (is_counted && parsed.cues.has(Cue::Can));
    // "Simvastatin 160 mg được không" may name a product, so it is only checked in passing.
    let is_named = parsed.cues.has(Cue::Can) && !parsed.cues.has(Cue::Dose) && parsed.sections().next().is_none();
    if !(is_typed || is_named) || !runs.iter().any(|run| run.has_amount) || line.len() > LONGEST {
        return;
    }
    frame.regimen = line;
    let words = reader.words;
    let has_happened = parsed.cues.any(&[Cue::Past, Cue::Event, Cue::Ingested]);
    for piece in &mut parsed.pieces {
        let is_spent = runs.iter().any(|run| run.at.contains(&piece.at.start))
            || piece.at.clone().all(|at| words[at] == Some(Word::Judge));
        match piece.kind {
            Kind::Word | Kind::Term(_) if is_spent => piece.kind = Kind::Filler,
            Kind::Section(Section::Overdose) if is_spent && !has_happened => piece.kind = Kind::Filler,
            _ => {}
        }
    }
    if is_judged || (is_typed && !asks_something_else(parsed)) {
        frame.ask(Section::Dosage);
    }
}

/// The dose is only background, as in "đang uống 500 mg x 2, có gây ho không".
fn asks_something_else(parsed: &Parsed) -> bool {
    let cues = parsed.cues;
    cues.any(&[Cue::Taking, Cue::AfterDose, Cue::Past, Cue::Causes, Cue::Together, Cue::Manage, Cue::Treats])
        || (cues.has(Cue::Has) && !cues.has(Cue::Can))
        || parsed.asks_a_point()
        || parsed.sections().any(|section| section != Section::Dosage)
}

fn is_loose(measure: Measure) -> bool {
    matches!(measure, Measure::Amount(..) | Measure::Concentration(_))
}

impl<'p, 'a> Reader<'p, 'a> {
    fn new(parsed: &'p Parsed<'a>) -> Self {
        let mut words = vec![None; parsed.tokens.len()];
        WORDS.scan(&parsed.tokens).for_each(|found| words[found.at].fill(Some(*found.meaning)));
        Self { parsed, words }
    }

    fn unit_after(&self, at: usize) -> Option<(Unit, usize)> {
        let tokens = &self.parsed.tokens;
        let is_a_number = tokens[at].number().is_some() || tokens[at].is_any(&["mot", "hai", "ba", "bon", "nua", "½"]);
        let short = tokens.get(at + 1).and_then(|next| match next.folded.as_str() {
            "v" | "vx" => Some((Unit::Tablet, at + 2)),
            "mgx" => Some((Unit::Milligram, at + 2)),
            _ => None,
        });
        short.or_else(|| Unit::at(tokens, at + 1)).filter(|_| is_a_number)
    }

    /// So much of a drug, and not so much in a litre of blood or in a minute.
    fn is_an_amount(&self, at: usize) -> bool {
        let tokens = &self.parsed.tokens;
        self.unit_after(at).is_some_and(|(unit, end)| {
            let per = tokens.get(end + 1).filter(|_| tokens[end].is("/"));
            (unit.is_dose() || is_a_piece(unit))
                && !matches!(unit, Unit::Litre | Unit::Nanogram)
                && !per.is_some_and(|per| per.is_any(&["dl", "l", "lit", "phut", "ph", "min"]))
        })
    }

    /// An amount that can't be the strength of a product.
    fn is_a_portion(&self, at: usize) -> bool {
        let tokens = &self.parsed.tokens;
        self.is_an_amount(at)
            && self.unit_after(at).is_some_and(|(unit, end)| {
                let is_per_kg = tokens.get(end + 1).is_some_and(|per| per.is("kg") && tokens[end].is("/"));
                is_a_piece(unit) || is_per_kg || (at > 0 && tokens[at - 1].is_any(&["lieu", "len"]))
            })
    }

    fn belongs(&self, piece: &Piece) -> bool {
        let tokens = &self.parsed.tokens;
        let is_part = |at: usize| match self.words[at] {
            Some(word) => matches!(word, Word::Pace | Word::Link),
            None => tokens[at].number().is_some() || Unit::at(tokens, at).is_some(),
        };
        match piece.kind {
            Kind::Routes(_) => true,
            Kind::Figure => self
                .parsed
                .measures
                .iter()
                .any(|figure| figure.at.contains(&piece.at.start) && is_loose(figure.measure)),
            Kind::Name { .. } | Kind::Who(_) => false,
            _ => piece.at.clone().all(is_part),
        }
    }

    /// The runs that are about the drug asked about, in the turn's order.
    fn runs(&self, frame: &Frame) -> Vec<Run> {
        let parsed = self.parsed;
        let mut runs: Vec<Run> = Vec::new();
        let mut before: Option<&Piece> = None;
        for pieces in parsed.pieces.chunk_by(|a, b| self.belongs(a) && self.belongs(b)) {
            let (first, last) = (&pieces[0], &pieces[pieces.len() - 1]);
            let at = if self.belongs(first) { first.at.start..last.at.end } else { last.at.end..last.at.end };
            let run = match first.kind {
                // "Hapacol 150" may be all name.
                Kind::Name { .. } => first
                    .at
                    .clone()
                    .find(|at| self.is_a_number(*at))
                    .map(|start| Run { has_amount: true, ..self.run(start..first.at.end, true) }),
                _ if at.is_empty() => None,
                _ => self.after(before, at, &runs),
            };
            runs.extend(run.filter(|run| strength::is_of_the_asked(parsed, frame, run.at.start)));
            before = Some(last);
        }
        runs
    }

    fn is_a_number(&self, at: usize) -> bool {
        self.parsed.tokens[at].number().is_some()
    }

    fn run(&self, at: Range<usize>, follows_the_name: bool) -> Run {
        let tokens = &self.parsed.tokens;
        // "850 ngày 4 viên" has lost its unit, and "3 ngày" has not.
        let is_a_strength =
            |at: usize| self.is_a_number(at) && (self.unit_after(at).is_none() || has_lost_its_unit(&tokens[at..]));
        let is_daily = |at: usize| {
            tokens[at].is_any(&["ngay", "tuan"]) && tokens[at + 1..].iter().take(2).any(|it| it.number().is_some())
        };
        Run {
            has_amount: at.clone().any(|at| self.is_an_amount(at)) || (follows_the_name && is_a_strength(at.start)),
            has_pace: at
                .clone()
                .any(|place| self.words[place] == Some(Word::Pace) || (place + 1 < at.end && is_daily(place)))
                || at.clone().filter(|at| tokens[*at].is("-")).count() > 1,
            follows_the_name,
            at,
        }
    }

    /// What follows a complaint counts it: "nôn 3 lần", "sốt trong 2 ngày", "INR 3".
    fn after(&self, before: Option<&Piece>, at: Range<usize>, earlier: &[Run]) -> Option<Run> {
        let tokens = &self.parsed.tokens;
        let kind = before.map(|piece| &piece.kind);
        let follows_the_name = matches!(kind, Some(Kind::Name { .. }));
        let follows_a_word = matches!(kind, Some(Kind::Term(_) | Kind::Word | Kind::Who(_)));
        let is_its_figure = follows_a_word && self.is_a_number(at.start) && !self.is_an_amount(at.start);
        let skipped =
            if is_its_figure { self.unit_after(at.start).map_or(at.start + 1, |(_, end)| end) } else { at.start };
        let run = self.run(skipped.min(at.end)..at.end, follows_the_name);
        let is_paced = earlier.iter().any(|run| run.has_pace);
        let is_a_length = tokens[run.at.clone()].first().is_some_and(|first| first.is("trong"));
        let is_placed = follows_the_name || earlier.iter().any(|run| run.has_amount) || !follows_a_word;
        let goes_on = (run.has_pace || (is_a_length && is_paced)) && is_placed && !(follows_a_word && is_paced);
        (run.has_amount || goes_on).then_some(run)
    }

    /// The strength comes first, as it does after a product's name.
    fn line(&self, runs: &[Run]) -> String {
        let tokens = &self.parsed.tokens;
        let leads = |run: &&Run| run.follows_the_name && self.is_a_number(run.at.start);
        let mut line = String::new();
        for run in runs.iter().filter(leads).chain(runs.iter().filter(|run| !leads(run))) {
            let is_idle = |at: &usize| {
                self.words[*at] == Some(Word::Link) && tokens[*at].is_any(&["lieu", "la", "dung", "trong", "("])
            };
            let end = run.at.clone().rfind(|at| !is_idle(at)).map_or(run.at.end, |last| last + 1);
            // In "mỗi ngày 8 hôm nay" the 8 counts days.
            let counts_days = end > run.at.start + 1 && self.is_a_number(end - 1) && are_days(&tokens[end..]);
            let end = end - usize::from(counts_days);
            let split = run.at.start + usize::from(leads(&run) && has_lost_its_unit(&tokens[run.at.start..end]));
            for part in [run.at.start..split, split..end].iter().filter(|part| !part.is_empty()) {
                line.extend([if line.is_empty() { "" } else { ", " }, self.parsed.words(part)]);
            }
            if counts_days {
                line.push_str(&crate::wording::turn::for_days(tokens[end].text));
            }
        }
        line
    }
}

fn are_days(tokens: &[Token]) -> bool {
    match tokens {
        [unit, next, ..] if unit.is("bua") => next.is_any(&["nay", "roi"]),
        [unit, ..] => unit.is("hom"),
        [] => false,
    }
}

fn is_a_piece(unit: Unit) -> bool {
    matches!(unit, Unit::Tablet | Unit::Sachet | Unit::Ampoule | Unit::Vial)
}

/// A number, then a period that has a count of its own.
fn has_lost_its_unit(tokens: &[Token]) -> bool {
    let has_a_count = || tokens[2..].iter().take(2).any(|token| token.number().is_some());
    tokens.get(1).is_some_and(|next| next.is_any(&["ngay", "tuan", "lan"])) && has_a_count()
}
