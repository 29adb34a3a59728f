//! Finds the sentences of a monograph that answer a narrow question, in whichever section they lie.

use std::ops::Range;
use std::sync::Arc;

use super::{Draft, Sources, excerpt, restriction, sections};
use crate::clinical::dose;
use crate::formulary::passages::sentences;
use crate::formulary::search::{Hit, Query, rank};
use crate::formulary::{Drug, Fit, PackError, Passage};
use crate::quantity::{self, Quantity, Role, Unit};
use crate::reply::{BlockKind, LookupStatus};
use crate::text::tokenize;
use crate::understand::Frame;
use crate::vocabulary::{Population, Route, Section, routes_at};
use crate::wording::lookup as say;

/// The weight of the likeliest section, of the next ones, and of any other.
const LIKELIEST: f32 = 2.0;
const LIKELY: f32 = 1.5;
const WITH_A_FIGURE: f32 = 1.5;
const BY_THIS_ROUTE: f32 = 1.4;
const BY_ANOTHER_ROUTE: f32 = 0.4;
const FOR_SOMEONE_ELSE: f32 = 0.7;
/// The weight that search by meaning adds to its best passage; it falls with the rank.
const NEAR_IN_MEANING: f32 = 0.2;
/// A sentence is shown if it scores this share of the best one's, or answers a further point.
const NEARLY_AS_GOOD: f32 = 0.55;
const LEAST_COVERAGE: f32 = 0.45;
/// The sections that say one thing throughout, in words that a question seldom has.
const READ_WHOLE: [Section; 2] = [Section::Overdose, Section::Pregnancy];
/// How many passages after a sentence may hold the figure that it leads up to.
const SEQUELS: usize = 2;
const CONSIDERED: usize = 24;
const MOST_BESIDE_A_LEVEL: usize = 2;
const LEVEL_UNITS: [&str; 5] = ["gam/ml", "gam/lít", "mg/lít", "mol/l", "mEq/l"];
const MOST_SHOWN: usize = 5;

#[derive(Debug, Clone, Copy)]
pub struct Search<'a> {
    pub sources: Sources<'a>,
    pub drug: &'a Drug,
    pub frame: &'a Frame,
    pub query: &'a Query,
}

impl Search<'_> {
    /// The sentences to show, best first. `asked` are the sections that the question points to.
    pub fn best(&self, asked: &[Section]) -> Vec<Hit> {
        self.best_where(asked, |_| true)
    }

    pub fn best_where(&self, asked: &[Section], is_wanted: impl Fn(&Hit) -> bool) -> Vec<Hit> {
        let (points, terms) = (self.query.point_bits(), self.query.term_bits());
        let is_good = |hit: &Hit| match points {
            0 => hit.coverage >= LEAST_COVERAGE || hit.concepts & terms != 0,
            _ => hit.concepts & points != 0,
        };
        let mut hits = rank(self.drug, self.query);
        // What is done for a poisoning reads as advice on ordinary use, when it stands alone.
        let is_sought =
            |section| asked.contains(&section) || self.query.likely_sections().any(|it| it.contains(&section));
        let is_apart = |section| matches!(section, Section::Brands | Section::Overdose) && !is_sought(section);
        hits.retain(|hit| is_good(hit) && !is_apart(hit.passage.section) && is_wanted(hit));
        if points != 0 && hits.iter().any(|hit| !self.is_for_other_kidneys(&hit.passage)) {
            hits.retain(|hit| !self.is_for_other_kidneys(&hit.passage));
        }
        hits.iter_mut()
            .for_each(|hit| hit.score *= self.weight_of_place(&hit.passage, asked) * self.weight_of_content(hit));
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let fitting = dose::fitting(self.drug, &self.frame.patient, &[]);
        let mut hits: Vec<_> =
            hits.into_iter().filter(|hit| self.may_show(&hit.passage, &fitting)).take(CONSIDERED).collect();
        hits.iter_mut().for_each(|hit| hit.score *= self.weight_of_route(hit));
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        let level = self.therapeutic_level(&hits);
        let mut shown = select(hits, if points == 0 { terms } else { points });
        if let Some(level) = level.filter(|_| !shown.iter().any(states_a_level)) {
            shown.truncate(MOST_BESIDE_A_LEVEL);
            shown.insert(0, level);
        }
        let sequels = shown.first().map(|best| self.sequels(best)).unwrap_or_default();
        let sequels = sequels.into_iter().filter(|hit| is_wanted(hit) && self.may_show(&hit.passage, &fitting));
        let place = shown.len().min(1);
        shown.splice(place..place, sequels);
        shown
    }

    /// A question on a level in the blood wants the figure, however its other words rank.
    fn therapeutic_level(&self, hits: &[Hit]) -> Option<Hit> {
        let topic = tokenize(&self.frame.topic);
        let asks = topic.windows(2).any(|words| words[0].is("nong") && words[1].is("do"))
            && !topic.iter().any(|word| word.is_any(&["pha", "doc", "day", "dinh", "sua"]));
        let treats = |hit: &&Hit| states_a_level(hit) && hit.passage.text[hit.words.clone()].contains("điều trị");
        hits.iter().filter(|_| asks).find(treats).cloned()
    }

    /// A band of clearances answers no one who said nothing of kidneys.
    fn is_for_other_kidneys(&self, passage: &Passage) -> bool {
        let patient = &self.frame.patient;
        passage.scope.clearance.is_some()
            && !(patient.is(Population::Renal) || patient.clearance.is_some() || patient.creatinine.is_some())
    }

    /// The figures that follow a passage on how to give the drug, under the label that it opens with.
    fn sequels(&self, best: &Hit) -> Vec<Hit> {
        let first = &best.passage;
        let is_under_it = |next: &&Arc<Passage>| {
            next.labels.starts_with(&first.labels)
                && next.labels.get(first.labels.len()).is_some_and(|label| first.text.starts_with(label.as_str()))
                && next.text.contains(|sign: char| sign.is_ascii_digit())
        };
        let later = self.drug.section(first.section).skip_while(|passage| passage.id != first.id).skip(1);
        let later = later.take(if self.frame.wants_a_figure && first.scope.giving { SEQUELS } else { 0 });
        later.take_while(is_under_it).map(|next| hit_on(next, 0..next.text.len())).collect()
    }

    /// The section that a point belongs in, when the best sentence lies elsewhere or lacks the amount asked for.
    pub fn section_to_read_whole(&self, hits: &[Hit]) -> Option<Section> {
        let homes = self.query.likely_sections().filter_map(<[_]>::first).copied();
        let mut homes = homes.filter(|home| READ_WHOLE.contains(home) && self.drug.section(*home).next().is_some());
        let answers = |best: &Hit| {
            let has_an_amount =
                || quantity::read(&tokenize(&best.passage.text[best.words.clone()])).iter().any(|it| it.unit.is_dose());
            best.passage.section != Section::Overdose || !self.frame.wants_a_figure || has_an_amount()
        };
        homes.next().filter(|home| !hits.first().is_some_and(|best| best.passage.section == *home && answers(best)))
    }

    fn weight_of_place(&self, passage: &Passage, asked: &[Section]) -> f32 {
        let weight_in = |sections: &[Section]| match sections.iter().position(|section| *section == passage.section) {
            Some(0) => LIKELIEST,
            Some(_) => LIKELY,
            None => 1.0,
        };
        let (sum, points) =
            self.query.likely_sections().fold((0.0, 0.0), |(sum, n), it| (sum + weight_in(it), n + 1.0));
        let by_point = if points == 0.0 { 1.0 } else { sum / points };
        let rank = self.sources.related.iter().position(|hit| hit.chunk_id == passage.id);
        let by_meaning = 1.0 + rank.map_or(0.0, |rank| NEAR_IN_MEANING / (1.0 + rank as f32));
        let is_for_others =
            passage.scope.populations.iter().any(|it| *it != Population::Adult && !self.frame.patient.is(*it))
                && !passage.scope.populations.contains(&Population::Adult);
        by_point * weight_in(asked) * by_meaning * if is_for_others { FOR_SOMEONE_ELSE } else { 1.0 }
    }

    /// The more of the question a sentence holds, the better; and "bao nhiêu" wants one with a number.
    fn weight_of_content(&self, hit: &Hit) -> f32 {
        let has_a_figure = || hit.passage.text[hit.words.clone()].contains(|letter: char| letter.is_ascii_digit());
        (0.5 + hit.coverage) * if self.frame.wants_a_figure && has_a_figure() { WITH_A_FIGURE } else { 1.0 }
    }

    fn weight_of_route(&self, hit: &Hit) -> f32 {
        if self.frame.routes.is_empty() {
            return 1.0;
        }
        let tokens = tokenize(&hit.passage.text[hit.words.clone()]);
        let named = (0..tokens.len()).filter_map(|at| routes_at(&tokens, at)).map(|(_, routes)| routes);
        let mut its: Vec<&Route> = named.filter(|routes| routes.len() == 1).flatten().collect();
        if its.is_empty() {
            its.extend(&hit.passage.scope.routes);
        }
        match its.iter().any(|route| self.frame.routes.contains(route)) {
            _ if its.is_empty() => 1.0,
            // "Uống" is as often just the verb.
            true if self.frame.routes == [Route::Oral] => 1.0,
            true => BY_THIS_ROUTE,
            false => BY_ANOTHER_ROUTE,
        }
    }

    /// Not another patient's dose.
    fn may_show(&self, passage: &Arc<Passage>, fitting: &[Arc<Passage>]) -> bool {
        let patient = &self.frame.patient;
        if passage.section != Section::Dosage || patient.is_unknown() || fitting.iter().any(|it| it.id == passage.id) {
            return true;
        }
        let has_an_amount = || quantity::read(&tokenize(&passage.text)).iter().any(|it| it.unit.is_dose());
        passage.scope.fits(patient) != Fit::No && !(patient.is(Population::Child) && has_an_amount())
    }

    /// Quotes each sentence under its section's heading, and offers the best one's whole section.
    pub fn quote(&self, draft: &mut Draft, hits: &[Hit]) -> Result<(), PackError> {
        let mut sections: Vec<Section> = Vec::new();
        for section in hits.iter().map(|hit| hit.passage.section) {
            sections.extend((!sections.contains(&section)).then_some(section));
        }
        for &section in &sections {
            for hit in hits.iter().filter(|hit| hit.passage.section == section) {
                if !draft.shows(&hit.passage, &hit.passage.text[hit.words.clone()]) {
                    sections::open(draft, self.sources.formulary, self.drug, section)?;
                    let its = hits.iter().filter(|other| other.passage.id == hit.passage.id);
                    let words = excerpt::around(&hit.passage, &its.map(|it| it.words.clone()).collect::<Vec<_>>());
                    draft.quote_part(BlockKind::Quote, self.drug, &hit.passage, &words);
                    self.quote_restrictions(draft, &hit.passage);
                }
            }
            draft.looked_up(&self.drug.named.id, Some(section), LookupStatus::Answered);
        }
        sections.iter().take(2).for_each(|section| draft.offer(say::whole_section(&self.drug.named, *section)));
        Ok(())
    }

    fn quote_restrictions(&self, draft: &mut Draft, passage: &Passage) {
        let is_wanted = |next: &Arc<Passage>| {
            self.may_show(next, &dose::fitting(self.drug, &self.frame.patient, &[])) && !self.is_for_other_kidneys(next)
        };
        for next in restriction::after(self.drug, passage, is_wanted) {
            if !draft.shows(next, &next.text) {
                draft.quote(BlockKind::Quote, self.drug, next);
            }
        }
    }

    /// The dosing section's sentences on the length of a course, for any disease.
    pub fn durations(&self) -> Vec<Hit> {
        let is_general = |passage: &&Arc<Passage>| {
            passage.is_servable()
                && passage.scope.indications.is_empty()
                && passage.scope.fits(&self.frame.patient) != Fit::No
        };
        let times_a_course = |sentence: &str| {
            let all = quantity::read(&tokenize(sentence));
            let is_a_length = |it: &Quantity| {
                matches!(it.unit, Unit::Day | Unit::Week) && matches!(it.role, Role::Duration | Role::Amount)
            };
            all.iter().any(is_a_length) && !all.iter().any(|it| it.unit.is_dose())
        };
        let its = |passage: &Arc<Passage>| {
            let found = sentences(&passage.text).into_iter().find(|at| times_a_course(&passage.text[at.clone()]))?;
            Some(hit_on(passage, found))
        };
        let fitting = dose::fitting(self.drug, &self.frame.patient, &[]);
        let found = self.drug.section(Section::Dosage).filter(is_general).filter_map(its);
        found.filter(|hit| self.may_show(&hit.passage, &fitting)).take(2).collect()
    }

    /// The passages that only search by meaning found.
    pub fn related(&self) -> Vec<Hit> {
        let fitting = dose::fitting(self.drug, &self.frame.patient, &[]);
        let found = self.sources.related.iter().filter_map(|near| {
            let passage = self.drug.passages().find(|it| it.id == near.chunk_id && it.is_servable())?;
            let hit = Hit { score: near.score, ..hit_on(passage, 0..passage.text.len()) };
            self.may_show(passage, &fitting).then_some(hit)
        });
        found.take(3).collect()
    }

    pub fn quote_related(&self, draft: &mut Draft, hits: &[Hit]) -> Result<(), PackError> {
        draft.note(say::RELATED);
        self.quote(draft, hits)
    }
}

fn states_a_level(hit: &Hit) -> bool {
    LEVEL_UNITS.iter().any(|unit| hit.passage.text[hit.words.clone()].contains(unit))
}

/// A sentence that was chosen, and not ranked.
fn hit_on(passage: &Arc<Passage>, words: Range<usize>) -> Hit {
    Hit { passage: Arc::clone(passage), words, score: 0.0, coverage: 0.0, concepts: 0 }
}

/// The best sentence for each thing `wanted`, then those nearly as good as the best.
fn select(hits: Vec<Hit>, wanted: u32) -> Vec<Hit> {
    let best = hits.first().map_or(0.0, |hit| hit.score);
    let (mut leading, mut others, mut answered) = (Vec::new(), Vec::new(), 0);
    for hit in hits {
        // Damaged text holds up the answer only when it is the answer.
        if hit.passage.quarantine.is_some() && hit.score < 0.9 * best {
            continue;
        }
        if leading.is_empty() || hit.concepts & wanted & !answered != 0 {
            answered |= hit.concepts;
            leading.push(hit);
        } else if hit.score >= NEARLY_AS_GOOD * best {
            others.push(hit);
        }
    }
    leading.into_iter().chain(others).take(MOST_SHOWN).collect()
}
