//! Cuts a turn into pieces, each a name or a phrase of one lexicon. Cues and figures lie over them.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;

use super::UnknownDrug;
use super::cues::{self, Cue, Cued, Cues};
use super::measures::{self, Measure, Measured};
use crate::formulary::search::terms::{Term, TermKind, filler_at, term_at};
use crate::formulary::{Formulary, Mention, Named, PackError, names};
use crate::patient::Sex;
use crate::text::{Found, Phrases, Token, span_of, tokenize};
use crate::vocabulary::{Population, Route, Section, routes_at};

#[derive(Debug, Clone)]
pub enum Kind {
    Name {
        named: Named,
        ordinary: bool,
    },
    Section(Section),
    Who(Who),
    Routes(&'static [Route]),
    Term(&'static Term),
    /// A word that no lexicon knows.
    Word,
    Figure,
    Filler,
    Symbol,
}

/// What a phrase says of the patient.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Who {
    pub population: Option<Population>,
    pub sex: Option<Sex>,
    pub dialysis: bool,
    /// It is only a sign of the population, as a late period is.
    pub is_a_sign: bool,
}

#[derive(Debug, Clone)]
pub struct Piece {
    pub at: Range<usize>,
    pub kind: Kind,
}

pub struct Parsed<'a> {
    text: &'a str,
    pub tokens: Vec<Token<'a>>,
    pub pieces: Vec<Piece>,
    pub measures: Vec<Measured>,
    pub cued: Vec<Cued>,
    /// Every name that may be a medicine's, whatever role it is given later.
    pub medicines: Vec<Range<usize>>,
    /// Those of the whole turn.
    pub cues: Cues,
}

static OWN_PHRASES: LazyLock<Phrases<Kind>> = LazyLock::new(|| {
    let mut phrases = Phrases::from_lexicon(include_str!("../../lexicon/question_patients.txt"), |keys| {
        let keys = || keys.split(' ');
        let (population, sex) = (keys().find_map(Population::from_key), keys().find_map(Sex::from_key));
        let who = Who {
            population,
            sex,
            dialysis: keys().any(|key| key == "dialysis"),
            is_a_sign: keys().any(|key| key == "sign"),
        };
        Some(if who == Who::default() { Kind::Word } else { Kind::Who(who) })
    });
    for section in Section::ALL {
        section.question_phrases().for_each(|phrase| phrases.add(phrase, Kind::Section(*section)));
    }
    phrases
});

fn within(inner: &Range<usize>, outer: &Range<usize>) -> bool {
    outer.start <= inner.start && inner.end <= outer.end
}

fn ends_a_clause(token: &Token) -> bool {
    token.is_any(&[",", ".", ";", "?", "\n"])
}

impl<'a> Parsed<'a> {
    pub fn new(formulary: &Formulary, text: &'a str) -> Result<Self, PackError> {
        let tokens = tokenize(text);
        let (measures, cued) = (measures::find(&tokens), cues::find(&tokens));
        let mut parsed =
            Self { text, tokens, pieces: Vec::new(), measures, cued, medicines: Vec::new(), cues: Cues::default() };
        parsed.pieces = parsed.cut(Vec::new());
        let mentions = parsed.mentions(formulary)?;
        parsed.medicines = mentions.iter().map(|mention| mention.at.clone()).collect();
        parsed.pieces = parsed.cut(mentions);
        parsed.reconcile();
        Ok(parsed)
    }

    fn mentions(&self, formulary: &Formulary) -> Result<Vec<Mention>, PackError> {
        let mut explained = vec![false; self.tokens.len()];
        let known = self.pieces.iter().filter(|piece| !matches!(piece.kind, Kind::Word)).map(|piece| &piece.at);
        known.chain(self.cued.iter().map(|cued| &cued.at)).for_each(|at| explained[at.clone()].fill(true));
        let mut mentions = names::scan(formulary, &self.tokens, &|at| explained[at])?;
        // "Kali" in "hạ kali" is no drug.
        let is_in_a_term = |at: &Range<usize>| {
            let mut terms = self.pieces.iter().filter(|piece| matches!(piece.kind, Kind::Term(_) | Kind::Section(_)));
            terms.any(|term| within(at, &term.at) && term.at != *at)
        };
        let is_in_a_test = |at: &Range<usize>| {
            let mut tests = self
                .measures
                .iter()
                .filter(|it| matches!(it.measure, Measure::Count(..) | Measure::Code | Measure::Place { .. }));
            tests.any(|test| test.at.contains(&at.start))
        };
        mentions.retain(|mention| !is_in_a_term(&mention.at) && !is_in_a_test(&mention.at));
        mentions.dedup_by(|next, first| self.join_into_one_product(first, next));
        Ok(mentions)
    }

    /// A brand beside a strange word, or hyphenated to another name, is part of some other product's name.
    fn join_into_one_product(&self, first: &mut Mention, next: &Mention) -> bool {
        let both = [&*first, next];
        let drugs =
            || both.into_iter().filter_map(|it| if let Named::Drug(drug) = &it.named { Some(drug) } else { None });
        let Some(brand) = drugs().find_map(|drug| drug.brand.clone()) else { return false };
        let has_a_strange_word = both.iter().any(|it| it.named == Named::Foreign && !it.ordinary);
        let is_hyphenated = matches!(&self.tokens[first.at.end.min(next.at.start)..next.at.start], [dash] if dash.is("-") && dash.glued);
        let at = first.at.start..next.at.end;
        let typed = self.words(&at).to_owned();
        let unknown = if has_a_strange_word && (is_hyphenated || first.at.end == next.at.start) {
            UnknownDrug { typed, candidates: vec![brand], ..UnknownDrug::default() }
        } else if is_hyphenated && drugs().count() == 2 {
            UnknownDrug {
                typed,
                ingredients: drugs().map(|drug| drug.name.clone()).collect(),
                ..UnknownDrug::default()
            }
        } else {
            return false;
        };
        *first = Mention { at, named: Named::Unknown(unknown), ordinary: false };
        true
    }

    fn cut(&self, mentions: Vec<Mention>) -> Vec<Piece> {
        let mut mentions = mentions.into_iter().peekable();
        let (mut pieces, mut start) = (Vec::with_capacity(self.tokens.len()), 0);
        while start < self.tokens.len() {
            let piece = match mentions.next_if(|mention| mention.at.start <= start) {
                Some(Mention { at, named, ordinary }) => Piece { at, kind: Kind::Name { named, ordinary } },
                None => self.piece_at(start, mentions.peek().map_or(self.tokens.len(), |next| next.at.start)),
            };
            start = piece.at.end.max(start + 1);
            pieces.push(piece);
        }
        pieces
    }

    /// The longest phrase that ends by `limit`. Of two as long, the one whose accents are all there.
    fn piece_at(&self, start: usize, limit: usize) -> Piece {
        let tokens = &self.tokens[..limit];
        let figure = self.measures.iter().find(|figure| figure.at.contains(&start));
        let is_loose = |figure: &&Measured| matches!(figure.measure, Measure::Amount(..));
        if let Some(figure) = figure.filter(|figure| !is_loose(figure)) {
            return Piece { at: start..figure.at.end.min(limit), kind: Kind::Figure };
        }
        let routes = routes_at(tokens, start).filter(|(_, routes)| !routes.is_empty());
        let filler = filler_at(tokens, start);
        // Without accents, "dung" is far more often "dùng" than "dừng".
        let is_a_guess = |term: &Found<Term>| !term.exact && term.meaning.kind == TermKind::Point && term.at.len() == 1;
        let term = term_at(tokens, start).filter(|term| filler.is_none() || !is_a_guess(term));
        let candidates = [
            OWN_PHRASES.best_at(tokens, start).map(|found| (found.at.end, found.exact, found.meaning.clone())),
            routes.map(|(length, routes)| (start + length, true, Kind::Routes(routes))),
            term.map(|found| (found.at.end, found.exact, Kind::Term(found.meaning))),
            figure.map(|figure| (figure.at.end.min(limit), true, Kind::Figure)),
            filler.map(|found| (found.at.end, found.exact, Kind::Filler)),
        ];
        let best = candidates.into_iter().flatten().min_by_key(|(end, exact, _)| (Reverse(*end), !exact));
        let plain = if tokens[start].is_symbol() { Kind::Symbol } else { Kind::Word };
        let (end, kind) = best.map_or((start + 1, plain), |(end, _, kind)| (end, kind));
        Piece { at: start..end, kind }
    }

    /// Where a cue and a piece claim the same words, the longer has them.
    fn reconcile(&mut self) {
        let pieces = &self.pieces;
        self.cued.retain(|cued| {
            !pieces.iter().any(|piece| match piece.kind {
                Kind::Figure if cued.cues.has(Cue::NewPatient) => false,
                Kind::Name { .. } | Kind::Figure => within(&cued.at, &piece.at),
                Kind::Who(_) if cued.cues.has(Cue::Person) => false,
                Kind::Term(_) if cued.cues.any(&[Cue::Airway, Cue::Rash, Cue::Grave, Cue::Undiluted]) => false,
                Kind::Filler | Kind::Symbol | Kind::Word => false,
                _ => within(&cued.at, &piece.at) && cued.at != piece.at,
            })
        });
        let is_curt = self.tokens.len() <= 4;
        for piece in &mut self.pieces {
            let over = self.cued.iter().filter(|cued| within(&piece.at, &cued.at));
            let cues = over.fold(Cues::default(), |cues, cued| cues.and(cued.cues));
            let is_taken = match piece.kind {
                Kind::Word | Kind::Term(_) => !cues.leave_the_topic() || (cues.has(Cue::Yes) && is_curt),
                Kind::Section(_) => cues.any(&[Cue::NoSection, Cue::OutOfScope]),
                Kind::Routes(_) => cues.has(Cue::Taking),
                _ => false,
            };
            if is_taken {
                piece.kind = Kind::Filler;
            }
        }
        self.cues = self.cued.iter().fold(Cues::default(), |cues, cued| cues.and(cued.cues));
    }

    pub fn words(&self, at: &Range<usize>) -> &'a str {
        &self.text[span_of(&self.tokens[at.clone()])]
    }

    /// The tokens between the stops around token `at`.
    pub fn clause_of(&self, at: usize) -> Range<usize> {
        let start = self.tokens[..at].iter().rposition(ends_a_clause).map_or(0, |stop| stop + 1);
        start..self.tokens[at..].iter().position(ends_a_clause).map_or(self.tokens.len(), |stop| at + stop)
    }

    /// A phrase with this cue ends at most `gap` tokens before token `start`, in the same clause.
    pub fn follows(&self, cue: Cue, start: usize, gap: usize) -> bool {
        let mut before = self.cued.iter().filter(|cued| cued.cues.has(cue) && cued.at.end <= start);
        before.any(|cued| {
            let between = &self.tokens[cued.at.end..start];
            between.len() <= gap && !between.iter().any(ends_a_clause)
        })
    }

    /// "Không suy thận", "không bị hen"; but in "có được không suy thận" the "không" ends a question.
    pub fn is_negated(&self, start: usize) -> bool {
        let before = |back: usize| start.checked_sub(back).map(|at| &self.tokens[at]);
        let ends_a_question = before(2).is_some_and(|token| token.is_any(&["duoc", "sao", "gi", "phai"]));
        self.follows(Cue::Absent, start, 0) || (before(1).is_some_and(|it| it.is("khong")) && !ends_a_question)
    }

    /// Those words turned out to mean something else.
    pub fn drop_cues(&mut self, cue: Cue, at: &Range<usize>) {
        self.cued.retain(|cued| !cued.cues.has(cue) || !within(&cued.at, at));
        self.cues = self.cued.iter().fold(Cues::default(), |cues, cued| cues.and(cued.cues));
    }

    /// Where each phrase with this cue stands.
    pub fn each(&self, cue: Cue) -> impl Iterator<Item = &Range<usize>> {
        self.cued.iter().filter(move |cued| cued.cues.has(cue)).map(|cued| &cued.at)
    }

    pub fn sections(&self) -> impl Iterator<Item = Section> {
        self.pieces
            .iter()
            .filter_map(|piece| if let Kind::Section(section) = piece.kind { Some(section) } else { None })
    }

    pub fn terms(&self) -> impl Iterator<Item = (&Range<usize>, &'static Term)> {
        self.pieces
            .iter()
            .filter_map(|piece| if let Kind::Term(term) = piece.kind { Some((&piece.at, term)) } else { None })
    }

    pub fn asks_a_point(&self) -> bool {
        self.terms().any(|(_, term)| term.kind == TermKind::Point)
    }
}
