//! How well each dosing passage matches the disease or the point asked about.

use std::cmp::Reverse;
use std::sync::Arc;

use super::Traits;
use crate::formulary::search::terms::{TermKind, term_at};
use crate::formulary::search::{Query, rank};
use crate::formulary::{Drug, Passage};
use crate::text::{Token, slug, tokenize};
use crate::vocabulary::Section;

/// The share of the topic that is a match by itself, and the share that is one if a whole phrase of it stands there.
const MOST: f32 = 0.6;
const SOME: f32 = 0.3;
const TIE: f32 = 0.01;
const MOST_PHRASES: usize = 8;
/// A phrase that the lexicon lacks may be a stray syllable, up to this many letters.
const STRAY_LETTERS: usize = 5;

pub struct Topic {
    is_empty: bool,
    names_a_disease: bool,
    matches: Vec<Match>,
    query: Query,
}

struct Match {
    passage: Arc<Passage>,
    coverage: f32,
    heading: Option<Heading>,
    /// How many of the topic's phrases stand in it word for word.
    verbatim: usize,
}

/// How a passage's labels name the topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Heading {
    /// Its disease is one of the topic's phrases.
    Phrase,
    /// Its disease holds as much of the topic as its text does.
    Disease,
    /// The topic is a grade under a rule for no one disease: "Nhiễm khuẩn nặng".
    Grade,
}

/// Words of the topic that stood together: a disease, a regimen or a form.
struct Phrase<'t> {
    words: &'t str,
    query: Query,
}

impl Phrase<'_> {
    fn is_in(&self, label: &str) -> bool {
        self.query.coverage(label) >= 1.0 - TIE && self.query.phrase_in(label)
    }

    fn opens(&self, label: &str) -> bool {
        let (own, other) = (tokenize(self.words), tokenize(label));
        own.len() > 1 && other.first().is_some_and(|first| first.folded == own[0].folded) && self.is_in(label)
    }

    fn is_verbatim_in(&self, passage: &Passage) -> bool {
        let words = slug(self.words);
        texts(passage).any(|text| slug(text).contains(&words))
    }
}

fn texts(passage: &Passage) -> impl Iterator<Item = &String> {
    passage.labels.iter().chain([&passage.text])
}

fn heading(
    drug: &Drug,
    passage: &Passage,
    coverage: f32,
    query: &Query,
    phrases: &[Phrase],
    is_parted: bool,
) -> Option<Heading> {
    let diseases = &passage.scope.indications;
    let own_label = passage.text.split_once(':').map(|(label, _)| label);
    let mut grades = passage.labels.last().map(String::as_str).into_iter().chain(own_label);
    if is_parted && diseases.iter().any(|label| phrases.iter().any(|phrase| phrase.is_in(label))) {
        Some(Heading::Phrase)
    } else if diseases.iter().any(|label| query.coverage(label) >= coverage - TIE) {
        Some(Heading::Disease)
    } else {
        let is_grade = grades.any(|label| phrases.iter().any(|phrase| phrase.opens(label)));
        (is_grade && (diseases.is_empty() || Traits::of(drug, passage).is_broad)).then_some(Heading::Grade)
    }
}

impl Topic {
    pub fn new(drug: &Drug, words: &str) -> Self {
        let query = Query::new(words);
        let is_parted = words.contains(',');
        let phrases: Vec<Phrase> = words
            .split(',')
            .take(MOST_PHRASES)
            .map(|words| Phrase { words: words.trim(), query: Query::new(words) })
            .filter(|phrase| {
                phrase.query.term_bits() != 0
                    || phrase.words.contains(' ')
                    || phrase.words.chars().count() > STRAY_LETTERS
            })
            .collect();
        let mut hits = rank(drug, &query);
        hits.retain(|hit| hit.passage.section == Section::Dosage && (is_parted || hit.coverage >= SOME));
        hits.sort_by(|a, b| b.coverage.total_cmp(&a.coverage));
        let mut topic = Self {
            is_empty: query.is_empty(),
            names_a_disease: names_a_disease(words),
            matches: Vec::new(),
            query: Query::default(),
        };
        for hit in &hits {
            let (passage, coverage) = (&hit.passage, hit.coverage);
            if topic.names(passage) {
                continue;
            }
            let heading = heading(drug, passage, coverage, &query, &phrases, is_parted);
            let has_phrase = || coverage >= SOME && texts(passage).any(|text| query.phrase_in(text));
            if coverage >= MOST || heading == Some(Heading::Phrase) || has_phrase() {
                let verbatim = phrases.iter().filter(|phrase| is_parted && phrase.is_verbatim_in(passage)).count();
                topic.matches.push(Match { passage: Arc::clone(passage), coverage, heading, verbatim });
            }
        }
        topic.match_by_lead_in(drug);
        phrases.iter().for_each(|phrase| topic.match_by_site(drug, phrase));
        Self { query, ..topic }
    }

    /// A rule matches as well as the sentence that names its use for it.
    fn match_by_lead_in(&mut self, drug: &Drug) {
        for (before, rule) in drug.section(Section::Dosage).zip(drug.section(Section::Dosage).skip(1)) {
            let Some(lead) = self.find(before).filter(|lead| lead.heading.is_some()) else { continue };
            if names_the_use_of(before, rule) && !self.names(rule) {
                let found = Match { passage: Arc::clone(rule), ..*lead };
                self.matches.push(found);
            }
        }
    }

    /// An infection that no rule names is dosed by the rule that lists its site.
    fn match_by_site(&mut self, drug: &Drug, phrase: &Phrase) {
        let Some(site) = infected_site(phrase.words) else { return };
        let names_it = |text: &String| phrase.query.coverage(text) >= MOST || phrase.query.phrase_in(text);
        if self.matches.iter().any(|found| found.passage.scope.amount && texts(&found.passage).any(names_it)) {
            return;
        }
        // It stands beside the rule of a disease that the topic names too.
        let named = self.matches.iter().filter(|found| found.passage.scope.amount && found.heading.is_some());
        let rival = named.map(|found| found.coverage).reduce(f32::max);
        for passage in drug.section(Section::Dosage) {
            if passage.scope.indications.iter().any(|label| lists_site(label, &site)) {
                let coverage = rival.unwrap_or(MOST + self.coverage(passage));
                self.matches.retain(|found| found.passage.id != passage.id);
                let heading = Some(Heading::Phrase);
                self.matches.push(Match { passage: Arc::clone(passage), coverage, heading, verbatim: 0 });
            }
        }
    }

    fn find(&self, passage: &Passage) -> Option<&Match> {
        self.matches.iter().find(|found| found.passage.id == passage.id)
    }

    fn heading_of(&self, passage: &Passage) -> Option<Heading> {
        self.find(passage)?.heading
    }

    /// It stands under a label that names the topic.
    pub fn heads(&self, passage: &Passage) -> bool {
        self.heading_of(passage).is_some()
    }

    /// The topic is a grade of its disease, and not the disease.
    pub fn grades(&self, passage: &Passage) -> bool {
        self.heading_of(passage) == Some(Heading::Grade)
    }

    /// Its outermost disease is the whole topic.
    pub fn is_the_disease_of(&self, passage: &Passage) -> bool {
        let first = passage.scope.indications.first();
        self.names_a_disease && first.is_some_and(|label| self.query.coverage(label) >= 1.0 - TIE)
    }

    /// Its outermost disease is one that the topic does not name.
    pub fn is_under_another_disease(&self, passage: &Passage) -> bool {
        passage
            .scope
            .indications
            .first()
            .is_some_and(|label| names_a_disease(label) && self.query.coverage(label) < SOME)
    }

    pub fn is_empty(&self) -> bool {
        self.is_empty
    }

    pub fn names_a_disease(&self) -> bool {
        self.names_a_disease
    }

    /// The disease that a passage under the topic's heading is for, in the book's words.
    pub fn label_of<'p>(&self, passage: &'p Passage) -> Option<&'p str> {
        let label = passage.scope.indications.last().filter(|_| !self.grades(passage))?;
        // A label may list many diseases. A list of sites has no item that stands alone.
        let mut items = label.split(',').map(str::trim);
        Some(items.find(|item| names_a_disease(item) && self.query.phrase_in(item)).unwrap_or(label))
    }

    fn coverage(&self, passage: &Passage) -> f32 {
        self.find(passage).map_or(0.0, |found| found.coverage)
    }

    pub fn names(&self, passage: &Passage) -> bool {
        self.find(passage).is_some()
    }

    /// The passages that match best: first those whose labels name the topic, then those that only mention it.
    pub fn best<'p>(&self, among: &[&'p Arc<Passage>]) -> Vec<&'p Arc<Passage>> {
        let mut found = self.fullest(among);
        if !found.iter().any(|passage| self.heads(passage)) {
            // A regimen's or a form's words do not outweigh the disease's own rule.
            let mut own = among.to_vec();
            own.retain(|passage| self.heading_of(passage) == Some(Heading::Phrase));
            if !own.is_empty() {
                found.retain(|passage| passage.scope.indications.is_empty());
                found.extend(self.fullest(&own));
            }
        }
        found.sort_by_key(|passage| (!self.heads(passage), Reverse(self.find(passage).map(|found| found.verbatim))));
        found
    }

    fn fullest<'p>(&self, among: &[&'p Arc<Passage>]) -> Vec<&'p Arc<Passage>> {
        let best = among.iter().map(|passage| self.coverage(passage)).fold(0.0, f32::max);
        among.iter().copied().filter(|passage| best > 0.0 && self.coverage(passage) >= best - TIE).collect()
    }
}

/// `before` has no dose, and names a use that the next rule's own text and labels leave unsaid.
pub fn names_the_use_of(before: &Passage, rule: &Passage) -> bool {
    let is_unsaid =
        |named: &String| before.text.contains(named.as_str()) && !texts(rule).any(|text| text.contains(named.as_str()));
    rule.scope.amount
        && !before.scope.amount
        && before.scope.indications == rule.scope.indications
        && rule.scope.indications.last().is_some_and(is_unsaid)
}

/// It is more than stray words.
pub fn names_a_disease(topic: &str) -> bool {
    let tokens = tokenize(topic);
    let is_a_term = |at: usize| {
        term_at(&tokens, at).is_some_and(|term| matches!(term.meaning.kind, TermKind::Condition | TermKind::Plain))
    };
    (0..tokens.len()).any(|at| is_a_term(at) || opens_a_disease(&tokens, at))
}

/// It opens the name of a disease that the lexicon may lack. A lone "chung" is more likely "nói chung".
pub fn opens_a_disease(tokens: &[Token], at: usize) -> bool {
    let is_followed = tokens.get(at + 1).is_some_and(Token::is_word);
    tokens[at].is_any(&["viem", "nhiem", "suy", "loet", "u"]) || (tokens[at].is("chung") && is_followed)
}

/// The "họng" of "viêm họng".
fn infected_site(topic: &str) -> Option<String> {
    let tokens = tokenize(topic);
    let head = tokens.iter().take_while(|token| token.is_any(&["viem", "nhiem", "khuan", "trung"])).count();
    tokens.get(head).filter(|_| head > 0).map(|site| site.folded.to_string())
}

/// The book lists infections by site: "Nhiễm khuẩn ở tai, họng, da".
fn lists_site(label: &str, site: &str) -> bool {
    let tokens = tokenize(label);
    let is_item = |at: usize| {
        tokens[at - 1].is_any(&[",", "o", "-"]) && tokens.get(at + 1).is_none_or(|next| next.is_any(&[",", "va", "-"]))
    };
    tokens.first().is_some_and(|first| first.is("nhiem"))
        && (1..tokens.len()).any(|at| tokens[at].is(site) && is_item(at))
}

/// The passage names the use that `label` heads: "đau hoặc sốt" for "Giảm đau và hạ sốt".
pub fn is_for_the_use(passage: &Passage, label: &str) -> bool {
    const EMPTY: [&str; 11] = ["doi", "voi", "giam", "ha", "va", "hoac", "dieu", "tri", "o", "tre", "em"];
    let own: Vec<_> = texts(passage).flat_map(|text| tokenize(text)).collect();
    let mut words = tokenize(label);
    words.retain(|word| word.is_word() && !word.is_any(&EMPTY));
    !words.is_empty() && words.iter().all(|word| own.iter().any(|other| other.folded == word.folded))
}
