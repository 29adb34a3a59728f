//! What a turn asks of its drugs: sections, routes, a dose, and the words that narrow it.

use std::ops::Range;

use rust_decimal::Decimal;

use super::cues::Cue;
use super::measures::{Measure, Measured};
use super::pieces::{Kind, Parsed, Piece};
use super::{DoseFocus, Frame};
use crate::quantity::Unit;
use crate::text::fold;
use crate::vocabulary::{Population, Route, Section};
use crate::wording;

const FOCUS: [(Cue, DoseFocus); 6] = [
    (Cue::Maximum, DoseFocus::Maximum),
    (Cue::Initial, DoseFocus::Initial),
    (Cue::Maintenance, DoseFocus::Maintenance),
    (Cue::Usual, DoseFocus::Usual),
    (Cue::Schedule, DoseFocus::Schedule),
    (Cue::Adjustment, DoseFocus::Adjustment),
];

const FORMS: [&str; 8] = ["sui", "vien sui", "bot", "goi bot", "com", "xiro", "syrup", "dang"];

pub fn fill(parsed: &Parsed, frame: &mut Frame) {
    let cues = parsed.cues;
    frame.routes = routes(parsed);
    frame.topic = topic(parsed);
    frame.strength = super::strength::find(parsed, frame);
    frame.dose_focus = FOCUS.iter().filter(|(cue, _)| cues.has(*cue)).map(|(_, focus)| *focus).collect();
    for section in parsed.sections().filter(|section| !is_incidental(parsed, *section)) {
        frame.ask(section);
    }
    if cues.has(Cue::Forbids) && cues.has(Cue::InWhichCase) && frame.sections.is_empty() && !cues.has(Cue::Together) {
        frame.ask(Section::Contraindications);
    }
    frame.inr = inr(parsed);
    // Above every target range, an INR is an overdose.
    if frame.sections.is_empty() && frame.inr.is_some_and(|inr| inr >= Decimal::new(45, 1)) {
        frame.ask(Section::Overdose);
    }
    if times_an_injection(parsed, frame) {
        frame.topic.extend([if frame.topic.is_empty() { "" } else { ", " }, wording::lookup::INFUSION_TIME]);
    } else if frame.sections.is_empty() && asks_a_dose(parsed, frame) {
        frame.ask(Section::Dosage);
    }
    if cues.has(Cue::Manage) && frame.sections.contains(&Section::AdverseEffects) {
        frame.ask(Section::AdverseEffectCare);
    }
    frame.hints = hints(parsed, frame);
    let asks_the_section =
        frame.sections.iter().all(|section| matches!(section, Section::Pregnancy | Section::Breastfeeding));
    frame.suitability = cues.has(Cue::Can) && asks_the_section && frame.hints.is_empty();
    let is_someone = frame.patient.has_figures() || cues.has(Cue::Person);
    frame.survey = cues.has(Cue::Survey) && !is_someone;
    frame.together = super::roles::asks_about_a_pair(parsed);
    frame.wants_a_figure = cues.any(&[Cue::HowMuch, Cue::Schedule])
        || parsed.tokens.iter().any(|token| token.is_any(&["may", "nhieu", "lau"]));
    frame.wants_a_duration = cues.has(Cue::Duration);
    frame.compare = cues.has(Cue::Compare);
}

/// The words of a section that is not asked for.
fn is_incidental(parsed: &Parsed, section: Section) -> bool {
    let cues = parsed.cues;
    let mut its = parsed.pieces.iter().filter(|piece| matches!(piece.kind, Kind::Section(it) if it == section));
    match section {
        // "Đang uống liều 5 mg, có gây ho không".
        Section::Dosage => {
            !cues.any(&[Cue::HowMuch, Cue::Dose])
                && cues.any(&[Cue::Causes, Cue::Together])
                && its.all(|piece| parsed.tokens.get(piece.at.end).is_some_and(|next| next.number().is_some()))
        }
        // "Không được dùng trong trường hợp nào", "thận trọng với bệnh gì".
        Section::Indications => its.all(|piece| {
            let asks_a_case = parsed.cued.iter().any(|cued| cued.cues.has(Cue::InWhichCase) && cued.at == piece.at);
            let clause = parsed.tokens[..piece.at.start].iter().rposition(|token| token.is_any(&[",", "va", "?", "."]));
            let is_in_the_clause = |at: &Range<usize>| at.start >= clause.unwrap_or(0) && at.start < piece.at.start;
            let follows_a_section =
                parsed.pieces.iter().any(|it| matches!(it.kind, Kind::Section(_)) && is_in_the_clause(&it.at));
            asks_a_case && (follows_a_section || cues.any(&[Cue::Forbids, Cue::Causes]))
        }),
        _ => false,
    }
}

fn inr(parsed: &Parsed) -> Option<Decimal> {
    let results = parsed.measures.iter().filter_map(|figure| {
        let is_an_inr = parsed.tokens[figure.at.start.saturating_sub(3)..figure.at.start].iter().any(|it| it.is("inr"));
        if let (true, Measure::Amount(inr, Unit::Bare)) = (is_an_inr, figure.measure) { Some(inr) } else { None }
    });
    results.max()
}

/// "Truyền X trong bao lâu" asks how to give it, and not for how many days.
fn times_an_injection(parsed: &Parsed, frame: &Frame) -> bool {
    let has = |words: &[&str]| parsed.tokens.iter().any(|token| token.is_any(words));
    let is_about_a_course = has(&["tri", "dot", "ngay", "cach", "lai"]) || parsed.asks_a_point();
    frame.sections.is_empty() && frame.routes == [Route::Intravenous] && has(&["lau"]) && !is_about_a_course
}

fn asks_a_dose(parsed: &Parsed, frame: &Frame) -> bool {
    let cues = parsed.cues;
    let is_given = !frame.routes.is_empty() || parsed.tokens.iter().any(|token| token.is_any(&["dung", "lieu", "ke"]));
    let is_for_someone = !frame.patient.is_unknown();
    let asks_a_figure = cues.has(Cue::HowMuch)
        && (is_given || is_for_someone || frame.topic.is_empty() || !frame.dose_focus.is_empty());
    let asks_how_long = cues.has(Cue::Schedule) && is_given && !cues.any(&[Cue::Causes, Cue::Together]);
    let is_repeated = |figure: &Measured| {
        let often = parsed.tokens[figure.at.end..].iter().take(3).any(|it| it.is_any(&["ngay", "lan", "tuan"]));
        often && matches!(figure.measure, Measure::Amount(_, Unit::Milligram))
    };
    let proposes_one =
        parsed.measures.iter().any(|figure| {
            matches!(figure.measure, Measure::Amount(_, Unit::Ratio | Unit::Tablet)) || is_repeated(figure)
        }) && cues.has(Cue::Can)
            && !cues.has(Cue::Together);
    !parsed.asks_a_point() && (cues.has(Cue::Dose) || asks_a_figure || asks_how_long || proposes_one)
}

fn hints(parsed: &Parsed, frame: &Frame) -> Vec<Section> {
    let cues = parsed.cues;
    let after_the_drug =
        |at: usize| parsed.pieces.iter().any(|piece| matches!(piece.kind, Kind::Name { .. }) && piece.at.end <= at);
    let was_given = cues.any(&[Cue::Taking, Cue::AfterDose, Cue::Past]) || !frame.routes.is_empty();
    let fell_ill = was_given
        && !cues.has(Cue::Can)
        && parsed.cued.iter().any(|cued| {
            cued.cues.has(Cue::Has)
                && !cued.cues.has(Cue::History)
                && parsed.tokens[cued.at.end - 1].is("bi")
                && after_the_drug(cued.at.start)
        });
    let is_a_regimen = frame.patient.has_figures() && !cues.any(&[Cue::Taking, Cue::AfterDose, Cue::Past, Cue::Manage]);
    if frame.topic.is_empty() {
        Vec::new()
    } else if cues.has(Cue::Manage) && (cues.has(Cue::Causes) || was_given || !parsed.asks_a_point()) {
        vec![Section::AdverseEffectCare, Section::AdverseEffects, Section::Precautions, Section::Overdose]
    } else if cues.has(Cue::Causes) || (fell_ill && !is_a_regimen) {
        vec![Section::AdverseEffects, Section::AdverseEffectCare, Section::Precautions]
    } else if cues.has(Cue::Treats) && !frame.patient.has_figures() {
        vec![Section::Indications, Section::Pharmacology]
    } else {
        Vec::new()
    }
}

fn routes(parsed: &Parsed) -> Vec<Route> {
    let named = parsed.pieces.iter().filter_map(|piece| match piece.kind {
        Kind::Routes(routes) => Some((parsed.is_negated(piece.at.start), routes)),
        _ => None,
    });
    let named: Vec<_> = named.collect();
    // "Không uống được, phải tiêm", and "tiêm, đường tĩnh mạch".
    let best = named.iter().map(|(negated, routes)| (*negated, routes.len())).min();
    let mut routes: Vec<Route> = named
        .iter()
        .filter(|(negated, routes)| Some((*negated, routes.len())) == best)
        .flat_map(|(_, routes)| routes.iter().copied())
        .collect();
    if routes.is_empty() && parsed.tokens.iter().any(|token| token.is("siro") || token.text == "gói") {
        routes.push(Route::Oral);
    }
    routes.sort();
    routes.dedup();
    routes
}

fn topic(parsed: &Parsed) -> String {
    let is_a_trough_or_peak = parsed.terms().any(|(_, term)| matches!(term.name, "nồng độ đáy" | "nồng độ đỉnh"));
    let asks_of_a_level = !is_a_trough_or_peak && super::Level::read(parsed).is_some();
    let (mut topic, mut end) = (String::new(), 0);
    let mut add = |words: &str, at: &Range<usize>| {
        if !topic.is_empty() {
            topic.push_str(if at.start == end { " " } else { ", " });
        }
        topic.push_str(words);
        end = at.end;
    };
    // Beside a disease, the form of the product is no part of what the dose is for.
    let is_a_form = |piece: &Piece| match piece.kind {
        Kind::Term(term) if term.name == "hỗn dịch" => true,
        Kind::Term(_) | Kind::Word => FORMS.contains(&fold(parsed.words(&piece.at)).as_str()),
        _ => false,
    };
    let is_for_a_disease = !parsed.asks_a_point()
        && parsed.sections().all(|section| section == Section::Dosage)
        && parsed.pieces.iter().any(|it| matches!(it.kind, Kind::Term(_)) && !is_a_form(it));
    for piece in parsed.pieces.iter().filter(|piece| !is_for_a_disease || !is_a_form(piece)) {
        let figure = parsed.measures.iter().find(|figure| figure.at.end == piece.at.end).map(|figure| figure.measure);
        match (&piece.kind, figure) {
            (Kind::Term(_) | Kind::Word | Kind::Routes([Route::Other]), _) => add(parsed.words(&piece.at), &piece.at),
            (Kind::Figure, Some(Measure::Band(population))) if population != Some(Population::Pregnant) => {
                add(parsed.words(&piece.at), &piece.at);
            }
            (Kind::Figure, Some(Measure::BornAtWeeks(_))) => add(parsed.words(&piece.at), &piece.at),
            (Kind::Figure, Some(Measure::Level(_))) if asks_of_a_level => add(wording::turn::LEVELS, &piece.at),
            (Kind::Figure, Some(Measure::PregnancyMonths(months))) => {
                add(wording::lookup::trimester(months * Decimal::new(43, 1)), &piece.at);
            }
            _ => {}
        }
    }
    // "Đợt" or "tăng" alone narrows nothing, but a severity does.
    if matches!(fold(&topic).as_str(), "dot" | "con" | "tang" | "giam" | "muc" | "phac do") {
        String::new()
    } else {
        topic
    }
}
