//! A topic as terms, and whether a text names them.

use std::sync::LazyLock;

use super::terms::{HINT, Term, TermKind, filler_at, term_at};
use super::words::{Occurrence, Pattern, Words, index_words};
use crate::text::{Phrases, Token, tokenize};
use crate::vocabulary::Section;

/// More terms than any real topic has; it bounds the work for a pasted page.
const MOST_CONCEPTS: usize = 32;
const WEAK_WEIGHT: f32 = 0.3;

#[derive(Debug, Clone, Default)]
pub struct Query {
    pub(super) concepts: Vec<Concept>,
}

/// A term of the lexicon, or one word that it lacks.
#[derive(Debug, Clone)]
pub(super) struct Concept {
    term: Option<&'static Term>,
    typed: Pattern,
    typed_words: Vec<String>,
    /// It follows the concept before it with nothing between.
    pub joined: bool,
    pub weight: f32,
}

impl Concept {
    /// Each way to say it, with how much that way counts.
    pub fn patterns(&self) -> impl Iterator<Item = (&Pattern, f32)> {
        let synonyms = self.term.map_or(&[][..], Term::patterns).iter().map(|(pattern, weight)| (pattern, *weight));
        synonyms.chain([(&self.typed, 1.0)])
    }

    /// The words of each of those ways.
    pub fn spellings(&self) -> impl Iterator<Item = Vec<String>> {
        self.term.into_iter().flat_map(Term::spellings).chain([self.typed_words.clone()])
    }

    pub fn find<'a>(&'a self, words: &'a Words) -> impl Iterator<Item = Occurrence> + 'a {
        self.patterns().flat_map(|(pattern, weight)| {
            words.find(pattern).map(move |found| Occurrence { quality: found.quality * weight, ..found })
        })
    }

    pub fn quality_in(&self, words: &Words) -> f32 {
        self.find(words).map(|found| found.quality).fold(0.0, f32::max)
    }

    pub fn precedes(&self, next: &Concept, words: &Words) -> bool {
        self.find(words).any(|first| next.find(words).any(|second| second.start == first.end))
    }

    pub fn is(&self, kind: TermKind) -> bool {
        self.term.is_some_and(|term| term.kind == kind)
    }
}

impl Query {
    pub fn new(topic: &str) -> Self {
        let tokens = tokenize(topic);
        let mut concepts: Vec<Concept> = Vec::new();
        let (mut at, mut joined) = (0, false);
        while at < tokens.len() && concepts.len() < MOST_CONCEPTS {
            let filler = filler_at(&tokens, at).map_or(0, |found| found.at.len());
            let term = term_at(&tokens, at).filter(|found| found.at.len() >= filler);
            let length = term.as_ref().map_or(filler.max(1), |found| found.at.len());
            if tokens[at].is_symbol() {
                joined &= tokens[at].is("-");
            } else if term.is_none() && filler > 0 {
                joined = false;
            } else {
                let term = term.map(|found| found.meaning);
                let weight = match term {
                    Some(term) if term.kind == TermKind::Weak => WEAK_WEIGHT,
                    Some(_) => 1.5,
                    None if tokens[at].number().is_some() => WEAK_WEIGHT,
                    None => 1.0,
                };
                let words = &tokens[at..at + length];
                let (typed, typed_words) = (Pattern::new(words, term.is_some()), index_words(words));
                concepts.push(Concept { term, typed, typed_words, joined, weight });
                joined = true;
            }
            at += length;
        }
        Self { concepts }
    }

    pub fn is_empty(&self) -> bool {
        self.concepts.is_empty()
    }

    /// It asks about a point such as dilution or half-life, and not just about a disease.
    pub fn asks_a_point(&self) -> bool {
        self.concepts.iter().any(|concept| concept.is(TermKind::Point))
    }

    /// One bit for each concept that is a point, as in a hit's `concepts`.
    pub fn point_bits(&self) -> u32 {
        self.bits(|concept| concept.is(TermKind::Point))
    }

    /// The same for each disease or symptom that the lexicon knows.
    pub fn term_bits(&self) -> u32 {
        self.bits(|concept| concept.is(TermKind::Condition) || concept.names_a_complaint())
    }

    fn bits(&self, is_wanted: impl Fn(&Concept) -> bool) -> u32 {
        self.concepts.iter().enumerate().filter(|(_, concept)| is_wanted(concept)).fold(0, |bits, (n, _)| bits | 1 << n)
    }

    /// A topic with only its diseases and other words left.
    pub fn without_points(topic: &str) -> String {
        let tokens = tokenize(topic);
        let (mut kept, mut copied, mut at) = (String::new(), 0, 0);
        while at < tokens.len() {
            let term = term_at(&tokens, at);
            let end = term.as_ref().map_or(at + 1, |found| found.at.end);
            if term.is_some_and(|found| found.meaning.kind == TermKind::Point) {
                kept.extend([&topic[copied..tokens[at].start], ","]);
                copied = tokens[end - 1].end();
            }
            at = end;
        }
        kept.push_str(&topic[copied..]);
        kept.split(',').map(str::trim).filter(|words| !words.is_empty()).collect::<Vec<_>>().join(", ")
    }

    /// The phrases that can be a complaint. Beside one that the lexicon knows, stray words are none.
    pub fn complaints(&self) -> Self {
        let is_known = |concept: &Concept| concept.is(TermKind::Condition) || concept.is(TermKind::Plain);
        let has_known = self.concepts.iter().any(is_known);
        let runs = self.concepts.chunk_by(|_, next| next.joined);
        let kept = runs.filter(|run| {
            !has_known || run.iter().any(is_known) || (run.len() > 1 && run.iter().all(|it| it.term.is_none()))
        });
        Self { concepts: kept.flatten().cloned().collect() }
    }

    /// For each point asked about, the sections that most often answer it, the likeliest first.
    pub fn likely_sections(&self) -> impl Iterator<Item = &'static [Section]> {
        let terms = self.concepts.iter().filter_map(|concept| concept.term);
        terms.map(|term| term.sections.as_slice()).filter(|sections| !sections.is_empty())
    }

    /// How much of the query the text holds, from 0 to 1.
    pub fn coverage(&self, text: &str) -> f32 {
        let words = Words::of(&tokenize(text));
        let whole: f32 = self.concepts.iter().map(|concept| concept.weight).sum();
        let held = self.concepts.iter().filter(|concept| concept.quality_in(&words) >= HINT);
        if self.is_empty() { 0.0 } else { held.map(|concept| concept.weight).sum::<f32>() / whole }
    }

    /// One of the query's phrases, or a synonym, stands in the text, and not as something that the patient lacks.
    /// "Không dùng cho người bị hen" names hen.
    pub fn phrase_in(&self, text: &str) -> bool {
        self.named_in(text, &[Negation::Absent])
    }

    /// As [`Query::phrase_in`], but what the drug is said not to be for does not count either.
    pub fn indicated_in(&self, text: &str) -> bool {
        self.named_in(text, &[Negation::Absent, Negation::Useless])
    }

    fn named_in(&self, text: &str, negations: &[Negation]) -> bool {
        let tokens = tokenize(text);
        let stands = |stretch: &[Token]| {
            let words = Words::of(stretch);
            self.phrases().any(|phrase| stands_in(&phrase, &words))
        };
        // Most texts lack the words altogether, and need no look for negations.
        stands(&tokens) && affirmed(&tokens, negations, &|disease| self.asks_for(disease)).any(stands)
    }

    /// Whether some concept is more of this disease's name than its first word.
    fn asks_for(&self, disease: &[Token]) -> bool {
        let words = Words::of(disease);
        self.concepts.iter().any(|concept| concept.find(&words).any(|found| found.end > 1))
    }

    /// The runs of concepts that stood together, without their weak words.
    pub(super) fn phrases(&self) -> impl Iterator<Item = Vec<&Concept>> {
        let runs = self.concepts.chunk_by(|_, next| next.joined);
        let strong = runs.map(|run| run.iter().filter(|concept| concept.weight > WEAK_WEIGHT).collect::<Vec<_>>());
        strong.filter(|phrase| !phrase.is_empty())
    }

    /// Each term of the lexicon on its own: a wider query, for when the whole phrase is nowhere.
    pub fn known_terms(&self) -> Self {
        let known =
            self.concepts.iter().filter(|concept| concept.is(TermKind::Condition) || concept.names_a_complaint());
        Self { concepts: known.map(|concept| Concept { joined: false, ..concept.clone() }).collect() }
    }
}

impl Concept {
    /// One syllable, such as "gan" out of "sán lá gan", says too little.
    fn names_a_complaint(&self) -> bool {
        self.term.is_some_and(|term| term.kind == TermKind::Plain && term.name.contains(' '))
    }
}

/// Every concept is there, and loose words, which mean little alone, mostly stand next to their neighbours.
fn stands_in(phrase: &[&Concept], words: &Words) -> bool {
    let whole_term = |concept: &Concept| concept.is(TermKind::Condition) || concept.names_a_complaint();
    let loose = || phrase.windows(2).filter(|pair| !(whole_term(pair[0]) && whole_term(pair[1])));
    phrase.iter().all(|concept| concept.quality_in(words) >= HINT)
        && 2 * loose().filter(|pair| pair[0].precedes(pair[1], words)).count() >= loose().count()
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Negation {
    Absent,
    Useless,
    Turn,
    OtherDisease,
    LookAlike,
}

static NEGATIONS: LazyLock<Phrases<Negation>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/negation.txt"), |key| match key {
        "absent" => Some(Negation::Absent),
        "useless" => Some(Negation::Useless),
        "turn" => Some(Negation::Turn),
        "other" => Some(Negation::OtherDisease),
        _ => Some(Negation::LookAlike),
    })
});

/// The stretches of a text that none of these kinds of negation governs.
fn affirmed<'t>(
    tokens: &'t [Token<'t>],
    kinds: &[Negation],
    is_asked_for: &dyn Fn(&[Token]) -> bool,
) -> impl Iterator<Item = &'t [Token<'t>]> + use<'t> {
    let mut stretches = Vec::new();
    let (mut start, mut at, mut open) = (0, 0, None);
    while at < tokens.len() {
        let found = NEGATIONS.longest_at(tokens, at);
        let meaning = found.as_ref().map(|found| *found.meaning);
        let end = found.as_ref().map_or(at + 1, |found| found.at.end);
        match open {
            None if meaning == Some(Negation::OtherDisease) && !is_asked_for(&tokens[at..end]) => {
                stretches.push(&tokens[start..at]);
                start = end;
            }
            None if meaning.is_some_and(|kind| kinds.contains(&kind)) => {
                stretches.push(&tokens[start..at]);
                open = meaning;
            }
            Some(kind)
                if meaning == Some(Negation::Turn)
                    || tokens[at].is_any(&[".", ";", ")"])
                    || (kind == Negation::Absent && tokens[at].is_any(&[",", ":"])) =>
            {
                (start, open) = (at, None);
            }
            _ => {}
        }
        at = end;
    }
    stretches.extend(open.is_none().then(|| &tokens[start..]));
    stretches.into_iter()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lay_words_find_the_books_terms_with_or_without_accents() {
        assert!(Query::new("tieu chay").phrase_in("Có thể bị ỉa chảy nhẹ."));
        assert!(Query::new("tiểu đường").phrase_in("Người bị đái tháo đường."));
    }

    #[test]
    fn an_unaccented_term_is_not_its_accented_neighbours() {
        assert!(!Query::new("ho").phrase_in("Cần hỗ trợ hô hấp."));
    }

    #[test]
    fn a_disease_is_not_the_symptom_in_its_name() {
        assert!(!Query::new("sốt").indicated_in("Trị sốt rét và ho gà."));
        assert!(Query::new("sốt rét").indicated_in("Trị sốt rét và ho gà."));
    }

    #[test]
    fn scattered_syllables_are_no_phrase() {
        assert!(!Query::new("sán lá gan").phrase_in("Sán dây; bệnh gan; lá lách to."));
        assert!(Query::new("gút cấp").phrase_in("Đợt cấp của bệnh gút."));
    }

    #[test]
    fn a_ban_names_a_condition_but_is_no_indication() {
        let (query, text) = (Query::new("hen"), "Không dùng cho người bị hen.");
        assert!(query.phrase_in(text) && !query.indicated_in(text));
        assert!(!query.phrase_in("Người không bị hen."));
        assert!(query.indicated_in("Không dùng để hạ sốt, nhưng dùng được trong hen."));
    }
}
