//! What a label says, and so what kind of label it is.

use super::words::{Cue, Words};
use crate::formulary::Scope;
use crate::formulary::scope::mention::{Mention, What};
use crate::vocabulary::{Route, Section};

/// A label of this many words or more may hold a cue by chance.
const SHORT_WORDS: usize = 14;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// "Cách dùng", "Liều lượng", "Xử trí", or a side effect's frequency.
    Part,
    /// It opens a run of rules: "Liều chung".
    Group,
    /// An age group, or a band of age or weight.
    Who,
    /// Old age, kidneys, liver or pregnancy.
    Special,
    Clearance,
    Route,
    /// A disease or a use, and outside the dosing section any other subject.
    Topic,
    /// A step or a grade of the rule above it: "Liều duy trì", "Nhiễm khuẩn nặng".
    Step,
    Aside,
}

#[derive(Debug, Clone)]
pub struct Label {
    /// Without its colon. Empty for one that is not worth showing.
    pub text: String,
    /// Its words before its band, which the next bands of a list leave out: "Sơ sinh đủ tháng".
    pub stem: String,
    /// Its words before its last band, when it has two.
    pub banded_stem: Option<String>,
    pub kind: Kind,
    pub scope: Scope,
    pub emphasised: bool,
    /// Nothing follows it in its paragraph.
    pub alone: bool,
    pub opens_paragraph: bool,
    pub words: usize,
    /// It has a verb.
    pub is_sentence: bool,
    /// A sentence that announces a list.
    pub is_lead_in: bool,
    /// It opens as a special case does: "Với ...".
    pub is_case: bool,
    /// It is what is left of an earlier label without its band.
    pub is_stem: bool,
    /// It names the first doses of a treatment.
    pub is_opening: bool,
    /// It names the doses that a treatment goes on with.
    pub is_lasting: bool,
    /// It heads a list of routes: "Đường dùng khác".
    pub lists_routes: bool,
}

impl Label {
    pub fn read(text: &str, section: Section) -> Self {
        let text =
            text.trim_matches(|sign: char| sign.is_whitespace() || matches!(sign, ':' | '-' | '+' | '•' | '.' | '*'));
        let words = Words::of(text);
        let mut scope = Scope::of(words.mentions.iter().filter(|mention| binds(&words, mention)));
        if scope.routes.is_empty() && words.has_cue(words.all(), Cue::Local) && first_own_word(&words, true).is_none() {
            scope.routes = vec![Route::Topical, Route::Eye, Route::Nasal, Route::Other];
        }
        let kind =
            if section == Section::Dosage { dosing_kind(&words, &scope) } else { other_kind(&words, &scope, section) };
        let is_dosing = section == Section::Dosage;
        if is_dosing && kind == Kind::Topic {
            scope.indications.push(text.to_owned());
        }
        let is_whole = |cue| words.cue_at(0, cue) == Some(words.tokens.len());
        scope.giving = is_dosing && (is_whole(Cue::Giving) || words.cue_at(0, Cue::Preparing).is_some());
        if !is_dosing && !matches!(kind, Kind::Who | Kind::Special | Kind::Route | Kind::Clearance) {
            scope = Scope::default();
        }
        let mut bands = words.mentions.iter().filter(|mention| mention.what.is_band());
        let (first, last) = (bands.next(), bands.next_back());
        let banded_stem = last.map(|band| stem(text, &words, band).to_owned());
        let stem = first.map_or(text, |band| stem(text, &words, band)).to_owned();
        let shown = if is_dosing && is_whole(Cue::Dosing) { "" } else { text };
        let is_sentence = words.has_cue(words.all(), Cue::Verb) && words.cue_at(0, Cue::Disease).is_none();
        let announces = words.tokens.last().is_some_and(|last| last.is_any(&["sau", "la", "day"]));
        Self {
            text: shown.to_owned(),
            stem,
            banded_stem,
            kind,
            scope,
            emphasised: false,
            alone: false,
            opens_paragraph: false,
            words: words.count(),
            is_sentence,
            is_lead_in: (announces && matches!(kind, Kind::Topic | Kind::Step))
                || (kind == Kind::Step && words.count() >= SHORT_WORDS),
            is_case: words.cue_at(0, Cue::Case).is_some(),
            is_stem: false,
            is_opening: words.has_cue(words.all(), Cue::Opening),
            is_lasting: words.has_cue(words.all(), Cue::Lasting),
            lists_routes: is_whole(Cue::Routes),
        }
    }

    pub fn is_detail(&self) -> bool {
        matches!(self.kind, Kind::Step | Kind::Aside | Kind::Clearance)
    }

    /// How much it stands out in print.
    pub fn rank(&self) -> u8 {
        u8::from(self.emphasised) + u8::from(self.alone)
    }

    /// Its first words, which labels of one list tend to share.
    pub fn first_word(&self) -> &str {
        self.text.split(' ').next().unwrap_or_default()
    }
}

fn stem<'t>(text: &'t str, words: &Words, band: &Mention) -> &'t str {
    let is_link = |at: &usize| {
        let token = &words.tokens[*at];
        token.is_symbol() || token.is_any(&["tu", "tren", "duoi", "can", "nang", "co", "den"])
    };
    let end = (0..band.at.start).rev().find(|at| !is_link(at)).map_or(0, |at| words.tokens[at].end());
    &text[..end]
}

/// In a list of diseases, "nhiễm khuẩn huyết sơ sinh" says nothing of the others.
fn binds(words: &Words, mention: &Mention) -> bool {
    let before = &words.tokens[..mention.at.start];
    let in_list = before.iter().any(|token| token.is(",")) && words.tokens[mention.at.end..].iter().any(|t| t.is(","));
    let is_introduced = before.last().is_some_and(|word| word.is_any(&["o", "cho", "voi", "(", ",", "va", "hoac"]));
    match mention.what {
        What::Routes(_) => !words.has_cue(mention.at.start.saturating_sub(3)..mention.at.start, Cue::Switch),
        what => what.is_band() || is_introduced || !in_list,
    }
}

/// The first token that is not part of a mention, a quantity, a bracket or a word that adds nothing.
fn first_own_word(words: &Words, with_steps: bool) -> Option<usize> {
    let outside: Vec<usize> = words.outside_brackets().collect();
    let mut at = 0;
    while at < words.tokens.len() {
        let spans = words.mentions.iter().map(|mention| &mention.at).chain(words.quantities.iter().map(|q| &q.at));
        let spanned = spans.filter(|span| span.contains(&at)).map(|span| span.end).max();
        let step = words.cue_at(at, Cue::Step);
        let plain = words.cue_at(at, Cue::Plain).filter(|end| with_steps || step.is_none_or(|step| step <= *end));
        match spanned.or(plain.max(step.filter(|_| with_steps))) {
            Some(end) => at = end,
            None if words.tokens[at].is_symbol() || outside.binary_search(&at).is_err() => at += 1,
            None => return Some(at),
        }
    }
    None
}

fn plain_kind(scope: &Scope) -> Option<Kind> {
    if scope.clearance.is_some() && scope.states().next().is_none() && !scope.dialysis {
        Some(Kind::Clearance)
    } else if scope.is_special() {
        Some(Kind::Special)
    } else if scope.names_someone() {
        Some(Kind::Who)
    } else {
        (!scope.routes.is_empty()).then_some(Kind::Route)
    }
}

fn dosing_kind(words: &Words, scope: &Scope) -> Kind {
    let is_whole = |cue| words.cue_at(0, cue) == Some(words.tokens.len());
    let opens_with = |cue| words.cue_at(0, cue).is_some();
    let own = first_own_word(words, false);
    // "Liều thường dùng để giảm đau" names a use after all.
    let names_use = own.zip(first_own_word(words, true)).is_some_and(|(step, name)| {
        (step..name).any(|at| words.cue_at(at, Cue::Purpose).is_some_and(|end| words.skip_plain(end, name) == name))
    });
    let is_step =
        own.is_none_or(|at| words.cue_at(at, Cue::Step).is_some()) && !(names_use && words.count() < SHORT_WORDS);
    let opening = words.mentions.first().filter(|mention| words.opens(mention));
    match plain_kind(scope) {
        _ if is_whole(Cue::Giving) || is_whole(Cue::Dosing) => Kind::Part,
        _ if opens_with(Cue::Aside) => Kind::Aside,
        Some(Kind::Route) if own.is_some() && is_step && opening.is_none() && !words.has_cue(0..1, Cue::Step) => {
            Kind::Step
        }
        Some(kind) if first_own_word(words, true).is_none() => kind,
        Some(kind @ (Kind::Special | Kind::Clearance))
            if opening.is_some() || is_step || words.has_cue(words.all(), Cue::Turn) =>
        {
            kind
        }
        Some(Kind::Route)
            if opening.is_some_and(|route| !words.has_cue(route.at.end..words.tokens.len(), Cue::Purpose)) =>
        {
            Kind::Route
        }
        None if opens_with(Cue::Preparing) => Kind::Group,
        None if words.count() < SHORT_WORDS && words.has_cue(words.all(), Cue::Group) => Kind::Group,
        _ if is_step => Kind::Step,
        _ => Kind::Topic,
    }
}

fn other_kind(words: &Words, scope: &Scope, section: Section) -> Kind {
    let is_part = match section {
        Section::AdverseEffects => words.cue_at(0, Cue::Frequency).is_some(),
        Section::Overdose | Section::Pharmacology => words.count() <= 6 && words.cue_at(0, Cue::Part).is_some(),
        _ => false,
    };
    match plain_kind(scope) {
        _ if is_part => Kind::Part,
        Some(kind) if first_own_word(words, true).is_none() => kind,
        _ => Kind::Topic,
    }
}
