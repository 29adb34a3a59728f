//! Picks the dosing passages that a question needs.

use std::sync::Arc;

use super::topic::Topic;
use super::{Traits, gestation, goes_by, is_for_another_dialysis, wants};
use crate::formulary::scope::Fit;
use crate::formulary::{Drug, Passage, Scope};
use crate::patient::Patient;
use crate::understand::{DoseFocus, Frame};
use crate::vocabulary::{Population, Route, Section};

/// Rules for single diseases are shown beside the general rule while all of them fit in this many bytes.
const SIDE_BY_SIDE: usize = 2_000;
/// Among more rules for single diseases than this, an amount under no label is more likely a remark than a general rule.
const FEW_RULES: usize = 6;

pub type Passages<'d> = Vec<&'d Arc<Passage>>;

/// What the book does not say.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gap {
    /// No rule for this patient by this route.
    Rule,
    /// The book doses this disease, but not for this patient.
    RuleForTopic,
    /// The rules shown name no route.
    Route,
    Topic {
        has_general: bool,
    },
    Newborn,
    Maximum,
    Adjustment(Population),
    RenalBand,
    /// The rules for dialysis are all for haemodialysis, and this patient's is peritoneal.
    Peritoneal,
    /// Some route has bands of gestation, and none for this baby.
    Gestation,
    /// An adjustment shown is not for the regimen asked about.
    Regimen,
}

pub struct Selection<'d> {
    pub drug: &'d Drug,
    /// What forbids or limits the drug for this patient.
    pub limits: Passages<'d>,
    /// The maxima for this patient's diseases that the book gives only under a route not asked about.
    pub limits_by_other_routes: Passages<'d>,
    /// For this patient's kidneys, liver, pregnancy or old age.
    pub adjustments: Passages<'d>,
    /// The answer first.
    pub rules: Passages<'d>,
    /// The adults' rules that a child's rule points to.
    pub borrowed: Passages<'d>,
    /// What else can apply to this patient, in the book's order.
    pub rest: Passages<'d>,
    pub gaps: Vec<Gap>,
    pub by_topic: bool,
    /// The book's name for the disease of [`Gap::RuleForTopic`].
    pub dosed_disease: Option<&'d str>,
    /// The rules may not be this patient's, so no sum is done on them.
    pub is_doubtful: bool,
    /// The book gives a child of this weight the adults' dose.
    pub is_sent_to_adults: bool,
}

pub fn is_rule(passage: &Passage) -> bool {
    let scope = &passage.scope;
    scope.amount || (scope.as_adult && scope.names_children()) || passage.quarantine.is_some()
}

/// An unreadable table with no amounts counts only when it is asked about.
fn is_dose(passage: &Passage) -> bool {
    is_rule(passage) && (passage.scope.amount || passage.scope.as_adult)
}

pub fn is_general(passage: &Passage) -> bool {
    passage.scope.indications.is_empty()
}

impl<'d> Selection<'d> {
    pub fn of(drug: &'d Drug, frame: &Frame, patient: &Patient) -> Self {
        let section: Passages = drug.section(Section::Dosage).collect();
        let fits = |passage: &&Arc<Passage>| passage.scope.fits(patient) != Fit::No && goes_by(passage, &frame.routes);
        let mut fitting: Passages = section.iter().copied().filter(fits).collect();
        let count = fitting.len();
        fitting.retain(|passage| !is_for_another_dialysis(passage, patient));
        let lacks_own_dialysis = fitting.len() < count && !fitting.iter().any(|passage| passage.scope.dialysis);
        super::maintenance::leave_loading(drug, frame, &mut fitting);
        let (weeks, words) = gestation::read(&frame.topic, patient);
        let is_in_a_band = weeks.map(|weeks| gestation::keep_own_bands(&mut fitting, weeks));
        let topic = Topic::new(drug, &words);
        // The rare routes share one value, and only their words tell ear drops from a spinal injection.
        let is_rare = |passage: &Passage| passage.scope.routes == [Route::Other];
        if frame.routes == [Route::Other]
            && section.iter().any(|p| p.scope.routes.contains(&Route::Other) && topic.names(p))
        {
            fitting.retain(|passage| !is_rare(passage) || !passage.scope.amount || topic.names(passage));
        }
        let mut selection = Self::empty(drug);
        let mut candidates = selection.candidates(frame, patient, &section, &fitting);
        selection.leave_settings(&mut candidates, frame, &topic);
        selection.choose_rules(candidates, &section, frame, &topic);
        if !section.iter().any(|passage| passage.scope.amount) {
            // The section doses in words alone, and is shown as prose.
            selection.gaps.clear();
        }
        selection.spare_newborn(patient);
        selection.leave_small_childrens(&fitting, patient);
        selection.put_focus_first(frame);
        selection.borrow_from_adults(&section, frame, patient);
        selection.adjust(&section, &fitting, frame, patient, &topic);
        selection.keep_regimen(&words);
        if is_in_a_band == Some(false) && selection.rules.iter().any(|rule| rule.scope.gestation.is_some()) {
            selection.gaps.push(Gap::Gestation);
        }
        if topic.is_empty() && !patient.is(Population::Child) {
            selection.leave_many_uses();
        }
        selection.is_doubtful = selection.gaps.iter().any(|gap| match gap {
            Gap::Topic { has_general: false } => selection.is_for_another_use(&words),
            Gap::Gestation => {
                !selection.rules.iter().any(|rule| weeks.is_some_and(|weeks| gestation::holds(rule, weeks)))
            }
            gap => matches!(gap, Gap::Newborn | Gap::Route | Gap::RuleForTopic),
        });
        if lacks_own_dialysis {
            selection.gaps.push(Gap::Peritoneal);
        }
        let shown = selection.shown();
        selection.rest = fitting.into_iter().filter(|passage| !has(shown.iter(), passage)).collect();
        selection
    }

    fn empty(drug: &'d Drug) -> Self {
        let [limits, limits_by_other_routes, adjustments, rules, borrowed, rest] = Default::default();
        let (gaps, by_topic, dosed_disease, is_doubtful) = Default::default();
        Self {
            drug,
            limits,
            limits_by_other_routes,
            adjustments,
            rules,
            borrowed,
            rest,
            gaps,
            by_topic,
            dosed_disease,
            is_doubtful,
            is_sent_to_adults: false,
        }
    }

    pub fn traits(&self, passage: &Passage) -> &'d Traits {
        Traits::of(self.drug, passage)
    }

    pub fn shown(&self) -> Vec<Arc<Passage>> {
        let all = self.limits.iter().chain(&self.adjustments).chain(&self.rules).chain(&self.borrowed);
        all.copied().cloned().collect()
    }

    /// The ordinary rules for this patient and route.
    fn candidates(
        &mut self,
        frame: &Frame,
        patient: &Patient,
        section: &Passages<'d>,
        fitting: &Passages<'d>,
    ) -> Passages<'d> {
        // Some monographs keep their doses under "Cách dùng".
        let has_own_part = section.iter().any(|passage| passage.scope.amount && !passage.scope.giving);
        let counts = |passage: &&Arc<Passage>| {
            let scope = &passage.scope;
            let is_limit = !frame.routes.is_empty() && !scope.routes.is_empty() && scope.age_groups().next().is_some();
            let as_dose = || Scope { giving: false, ..scope.clone() }.fits(patient) != Fit::No;
            is_rule(passage) && !scope.is_special() && (!scope.giving || ((is_limit || !has_own_part) && as_dose()))
        };
        let mut rules: Passages = fitting.iter().copied().filter(counts).collect();
        rules.sort_by_key(|passage| passage.scope.giving);
        let is_routed = |passage: &&Arc<Passage>| !passage.scope.routes.is_empty();
        if !frame.routes.is_empty() && !rules.iter().all(is_routed) && !wants::is_ordinary(self.drug, &frame.routes) {
            let has_routed =
                section.iter().any(|p| is_routed(p) && goes_by(p, &frame.routes) && is_dose(p) && !p.scope.giving);
            if has_routed || !wants::may_be_injected(self.drug, &frame.routes) {
                rules.retain(is_routed);
            } else {
                self.gaps.push(Gap::Route);
            }
        }
        rules
    }

    /// The dose after an operation is no answer to a plain question. It is offered instead.
    fn leave_settings(&self, candidates: &mut Passages<'d>, frame: &Frame, topic: &Topic) {
        if wants::treats_an_infection_after_an_operation(&frame.topic) && frame.routes != [Route::Other] {
            // The cover given for the operation treats nothing.
            candidates
                .retain(|passage| !self.traits(passage).is_for_a_setting || self.traits(passage).follows_an_operation);
        }
        if wants::is_before_an_operation(&frame.topic) {
            candidates.retain(|passage| !self.traits(passage).is_only_after_an_operation);
        }
        let is_plain = |passage: &&Arc<Passage>| !self.traits(passage).is_for_a_setting;
        if candidates.iter().all(is_plain) || frame.routes == [Route::Other] || wants::names_a_setting(&frame.topic) {
            return;
        }
        // A disease may have no other rule.
        let matched = topic.best(candidates);
        let others = if matched.is_empty() { &*candidates } else { &matched };
        if others.iter().any(|passage| is_plain(passage) && is_dose(passage)) {
            candidates.retain(is_plain);
        }
    }

    fn choose_rules(&mut self, candidates: Passages<'d>, section: &Passages<'d>, frame: &Frame, topic: &Topic) {
        // An operation's dose by mouth does not withhold the ordinary one by vein.
        let is_before = wants::is_before_an_operation(&frame.topic);
        let is_beside_the_point = |p: &Passage| {
            (self.traits(p).follows_an_operation && !goes_by(p, &frame.routes))
                || (is_before && self.traits(p).is_only_after_an_operation)
        };
        let is_headed =
            |p: &&Arc<Passage>| is_dose(p) && !p.scope.is_special() && topic.heads(p) && !is_beside_the_point(p);
        let headed: Passages = section.iter().copied().filter(is_headed).collect();
        let mut matched = topic.best(&candidates);
        if !headed.is_empty() && !matched.iter().any(|passage| topic.heads(passage)) {
            // The disease has a rule for someone else. Another disease's rule that mentions it is no answer.
            matched.retain(|passage| is_general(passage));
        }
        // Beside the disease's own rule, the same complaint under another disease is that disease's.
        if matched.iter().any(|passage| is_dose(passage) && topic.is_the_disease_of(passage)) {
            matched.retain(|passage| self.traits(passage).is_broad || !topic.is_under_another_disease(passage));
        }
        let doses: Passages = candidates.into_iter().filter(|passage| is_dose(passage)).collect();
        let usual = usual_rules(self.drug, &doses);
        self.by_topic = !matched.is_empty();
        if self.by_topic {
            let is_grade = matched.iter().all(|passage| topic.grades(passage));
            self.rules = with_their_parts(self.drug, matched, &doses);
            if is_grade {
                // A grade names no disease, so the general rules of the other routes hold too.
                let is_other = |rule: &&Arc<Passage>| !self.rules.iter().any(|own| goes_by(own, &rule.scope.routes));
                let others: Passages = usual.iter().copied().filter(is_other).collect();
                self.rules.extend(others);
            }
            // A child past the band of the disease's main rule is left with its rarer forms.
            let main = headed
                .iter()
                .find(|passage| passage.scope.is_for_children_only())
                .filter(|_| frame.patient.is(Population::Child));
            let is_missed = main.is_some_and(|main| {
                self.rules
                    .iter()
                    .all(|rule| !is_general(rule) && rule.scope.indications.first() != main.scope.indications.first())
            });
            if is_missed && !is_grade && main.is_some_and(|main| goes_by(main, &frame.routes)) && !usual.is_empty() {
                self.gaps.push(Gap::Topic { has_general: true });
                self.rules.splice(0..0, usual);
            }
        } else if doses.is_empty() {
            self.gaps = vec![Gap::Rule];
        } else if usual.is_empty() && !headed.is_empty() {
            self.gaps = vec![Gap::RuleForTopic];
            self.dosed_disease = headed.iter().find_map(|passage| topic.label_of(passage));
            // A newborn's few rules are all that the book has for it, so they are quoted under their own disease.
            if frame.patient.is(Population::Newborn) {
                self.rules = doses.iter().copied().filter(|rule| rule.scope.has(Population::Newborn)).collect();
                self.gaps.extend((!self.rules.is_empty()).then_some(Gap::Topic { has_general: false }));
            }
        } else {
            self.gaps.extend((!topic.is_empty()).then_some(Gap::Topic { has_general: !usual.is_empty() }));
            let is_short = doses.iter().map(|passage| passage.text.len()).sum::<usize>() <= SIDE_BY_SIDE;
            let wants_all = topic.is_empty() && !frame.dose_focus.contains(&DoseFocus::Usual);
            let traits = |passage: &Passage| Traits::of(self.drug, passage);
            let answers = |passage: &Passage| frame.dose_focus.iter().any(|focus| traits(passage).speaks_of(*focus));
            // A general rule for injections does not stand for the doses by mouth.
            let is_covered = |passage: &Passage| usual.iter().any(|rule| goes_by(rule, &passage.scope.routes));
            // Beside general rules, a rule for any infection speaks for its route, and the single diseases are offered.
            let has_broad = !topic.is_empty() && !usual.is_empty() && doses.iter().any(|rule| traits(rule).is_broad);
            let shows_all = headed.is_empty() && !has_broad;
            let is_wanted = |passage: &&Arc<Passage>| {
                is_general(passage)
                    || ((shows_all || traits(passage).is_broad) && !is_covered(passage))
                    || (wants_all && (is_short || answers(passage)))
            };
            self.rules = doses.iter().copied().filter(is_wanted).collect();
        }
    }

    /// "Trẻ em" with no age is not written with newborns in mind.
    fn spare_newborn(&mut self, patient: &Patient) {
        let is_theirs = |passage: &&Arc<Passage>| passage.scope.has(Population::Newborn) || passage.scope.age.is_some();
        if !patient.is(Population::Newborn) || self.rules.is_empty() {
            return;
        }
        if self.rules.iter().any(is_theirs) {
            self.rules.retain(is_theirs);
        } else {
            self.gaps.push(Gap::Newborn);
        }
    }

    /// A child whom the book sends to the adults' dose is past the rules by weight that name no band of their own.
    fn leave_small_childrens(&mut self, fitting: &Passages<'d>, patient: &Patient) {
        let sends = |passage: &&&Arc<Passage>| {
            let scope = &passage.scope;
            scope.as_adult
                && !scope.amount
                && scope.weight.is_some()
                && is_general(passage)
                && scope.fits(patient) == Fit::Yes
        };
        let Some(pointer) = fitting.iter().find(sends).filter(|_| patient.is(Population::Child)) else { return };
        if self.by_topic {
            self.is_sent_to_adults = true;
            self.rules.extend((!has(self.rules.iter().copied(), pointer)).then_some(*pointer));
        } else if has(self.rules.iter().copied(), pointer) {
            self.rules.retain(|rule| is_general(rule));
        }
    }

    /// A question about kidneys or liver that names no disease needs no long list of them. They are offered instead.
    fn leave_many_uses(&mut self) {
        let is_for_organ = |passage: &&Arc<Passage>| passage.scope.is_renal() || passage.scope.has(Population::Hepatic);
        if self.adjustments.iter().any(is_for_organ) && super::gate::is_too_many(&self.rules) {
            self.rules.clear();
        }
    }

    fn put_focus_first(&mut self, frame: &Frame) {
        let drug = self.drug;
        let speaks_of = |passage: &Passage, focus| Traits::of(drug, passage).speaks_of(focus);
        let misses = |passage: &Passage| frame.dose_focus.iter().filter(|focus| !speaks_of(passage, **focus)).count();
        // With no route asked, a drug that can be swallowed is looked up by mouth first.
        let by_mouth = frame.routes.is_empty()
            && !self.by_topic
            && self.rules.iter().any(|rule| rule.scope.routes.contains(&Route::Oral));
        self.rules.sort_by_cached_key(|rule| (rule.scope.giving, misses(rule), by_mouth && wants::is_injected(rule)));
        let has_maximum = || self.rules.iter().any(|passage| speaks_of(passage, DoseFocus::Maximum));
        if frame.dose_focus.contains(&DoseFocus::Maximum) && !self.rules.is_empty() && !has_maximum() {
            self.gaps.push(Gap::Maximum);
        }
    }

    fn borrow_from_adults(&mut self, section: &Passages<'d>, frame: &Frame, patient: &Patient) {
        let adult = Patient { named: [Population::Adult].into(), weight_kg: patient.weight_kg, ..Patient::default() };
        // A pointer that holds other children's amounts too is too tangled to follow.
        let pointers =
            self.rules.iter().filter(|p| p.scope.as_adult && !p.scope.amount && patient.is(Population::Child));
        // Where the child has an amount of its own, "như người lớn" is said of something else, such as monitoring.
        let has_own = |pointer: &Passage| {
            let is_own = |rule: &&Arc<Passage>| {
                rule.scope.indications == pointer.scope.indications && rule.scope.routes == pointer.scope.routes
            };
            !pointer.scope.has_body_band() && self.rules.iter().any(|rule| rule.scope.amount && is_own(rule))
        };
        let pointers: Passages = pointers.copied().filter(|pointer| !has_own(pointer)).collect();
        for pointer in pointers {
            let is_adults = |passage: &&Arc<Passage>| {
                let scope = &passage.scope;
                scope.amount
                    && !scope.giving
                    && !scope.is_special()
                    && scope.fits(&adult) != Fit::No
                    && goes_by(passage, &pointer.scope.routes)
                    && goes_by(passage, &frame.routes)
            };
            let adults: Passages = section.iter().copied().filter(is_adults).collect();
            let same_use = |passage: &&Arc<Passage>| passage.scope.indications == pointer.scope.indications;
            let has_same = adults.iter().any(same_use);
            for passage in
                adults.into_iter().filter(|p| if has_same { same_use(p) } else { is_general(p) || is_general(pointer) })
            {
                if !has(self.borrowed.iter().chain(&self.rules).copied(), passage) {
                    self.borrowed.push(passage);
                }
            }
        }
    }
}

/// The rules for no disease in particular.
fn usual_rules<'d>(drug: &Drug, doses: &Passages<'d>) -> Passages<'d> {
    let has_few = doses.iter().filter(|passage| !is_general(passage)).count() <= FEW_RULES;
    let is_usual = |passage: &&Arc<Passage>| {
        let scope = &passage.scope;
        let is_firm = has_few || scope.age_groups().next().is_some() || Traits::of(drug, passage).calls_itself_usual();
        is_general(passage) && !scope.giving && !scope.ban && is_firm
    };
    doses.iter().copied().filter(is_usual).collect()
}

/// Adds the rest of each matching rule, and the general rule's maximum.
fn with_their_parts<'d>(drug: &Drug, matched: Passages<'d>, doses: &Passages<'d>) -> Passages<'d> {
    let belongs = |passage: &&Arc<Passage>| {
        let own = &passage.scope;
        let is_maximum = || Traits::of(drug, passage).speaks_of(DoseFocus::Maximum);
        let is_part = |other: &&Arc<Passage>| {
            let is_named = own.indications.iter().any(|named| !other.labels.contains(named));
            other.scope.indications == own.indications && (other.labels == passage.labels || is_named || is_maximum())
        };
        let shares_route = || matched.iter().any(|other| goes_by(passage, &other.scope.routes));
        !has(matched.iter().copied(), passage)
            && (matched.iter().any(is_part) || (is_general(passage) && shares_route() && is_maximum()))
    };
    let more: Passages = doses.iter().copied().filter(belongs).collect();
    [matched, more].concat()
}

pub fn has<'p>(mut passages: impl Iterator<Item = &'p Arc<Passage>>, passage: &Arc<Passage>) -> bool {
    passages.any(|other| Arc::ptr_eq(other, passage))
}
