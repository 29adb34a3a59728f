//! Tells a statement about the patient from a question.

use super::Frame;
use super::cues::{Cue, Cued, Cues};
use super::pieces::{Kind, Parsed};
use super::roles::{is_name, is_sure_name};

const GIVING: [&str; 7] = ["uong", "dung", "xai", "truyen", "tiem", "chich", "ke"];
const ASKING: [Cue; 12] = [
    Cue::Can,
    Cue::HowMuch,
    Cue::Dose,
    Cue::Schedule,
    Cue::WhichDrug,
    Cue::Overview,
    Cue::Causes,
    Cue::Treats,
    Cue::Manage,
    Cue::Compare,
    Cue::Survey,
    Cue::InWhichCase,
];

/// "Có truyền X" and "được kê thêm X" say that X is taken, in a clause that asks nothing.
pub fn mark_the_drugs_given(parsed: &mut Parsed) {
    let names: Vec<_> = parsed.pieces.iter().filter(|piece| is_name(piece)).map(|piece| piece.at.start).collect();
    for &name in &names {
        let tokens = &parsed.tokens;
        let is_between = ["them", "kem", "ca", "thuoc", "tinh", "mach", "tm", "dich"];
        let verb_end = name - tokens[..name].iter().rev().take(3).take_while(|it| it.is_any(&is_between)).count();
        let Some(start) = verb_end.checked_sub(2) else { continue };
        let is_given = tokens[start].is_any(&["co", "dang", "duoc", "van"]) && tokens[start + 1].is_any(&GIVING);
        if !is_given {
            continue;
        }
        let clause = parsed.clause_of(name);
        let asks = tokens[clause.start..tokens.len().min(clause.end + 1)].iter().enumerate().any(|(at, it)| {
            it.is_any(&["khong", "chua", "?", "neu"]) || (clause.start + at > name && it.is_any(&["duoc", "sao"]))
        }) || parsed.cued.iter().any(|it| it.cues.any(&ASKING) && (name..clause.end).contains(&it.at.start));
        if asks || parsed.follows(Cue::Taking, name, 0) {
            continue;
        }
        let at = start..name;
        parsed.cued.push(Cued { at: at.clone(), cues: Cues::of([Cue::Taking]) });
        parsed.drop_cues(Cue::Can, &at);
        parsed.drop_cues(Cue::Together, &at);
        // Beside another drug, its route is not the one asked about.
        let own = parsed.pieces.iter_mut().filter(|it| at.contains(&it.at.start) && names.len() > 1);
        own.filter(|it| matches!(it.kind, Kind::Routes(_))).for_each(|it| it.kind = Kind::Filler);
    }
}

pub fn names_a_drug_as_given(parsed: &Parsed) -> bool {
    let mut names = parsed.pieces.iter().filter(|piece| is_name(piece));
    names.any(|name| parsed.tokens[..name.at.start].last().is_some_and(|it| it.is_any(&GIVING)))
}

/// The patient comes before the first name, or has a clause apart. "Bổ sung X cho trẻ 3 tuổi" is about X.
pub fn is_about_the_patient(parsed: &Parsed) -> bool {
    let Some(name) = parsed.pieces.iter().find(|piece| is_name(piece)) else { return false };
    let clause = parsed.clause_of(name.at.start);
    clause.start > 0
        || parsed.each(Cue::Person).any(|person| person.start > clause.end)
        || parsed.each(Cue::Person).any(|person| person.start < name.at.start)
        || parsed.pieces.first().is_some_and(|first| matches!(first.kind, Kind::Who(_) | Kind::Figure))
}

pub fn asks_nothing(parsed: &Parsed, frame: &Frame) -> bool {
    // "Đang uống X bị ho" asks about X, and "đang uống X, bị hen" does not.
    let blames_a_drug = !frame.hints.is_empty()
        && parsed.pieces.iter().filter(|piece| is_sure_name(piece)).any(|name| {
            frame.patient.conditions.is_empty()
                || parsed.tokens[name.at.start..parsed.clause_of(name.at.start).end].iter().any(|it| it.is("bi"))
        });
    let ending = parsed.tokens.iter().rev().find(|it| !it.is_any(&["a", "vay", "nhi", "."]));
    // "Thuốc giảm đau cho người bị hen" seeks a drug.
    let seeks_a_drug = parsed
        .tokens
        .first()
        .is_some_and(|it| it.is_any(&["thuoc"]) || ["tìm", "cần"].contains(&it.text.to_lowercase().as_str()))
        && !parsed.cues.has(Cue::Anaphora);
    !parsed.cues.any(&ASKING)
        && !seeks_a_drug
        && frame.sections.is_empty()
        && !parsed.asks_a_point()
        && !blames_a_drug
        && !parsed.tokens.iter().any(|it| it.is("?"))
        && !ending.is_some_and(|last| last.is_any(&["khong", "gi", "nao", "chua"]))
}

pub fn is_a_bare_time(parsed: &Parsed) -> bool {
    let (units, beside) = (["thang", "tuan", "ngay"], ["da", "duoc", "moi", "roi", "ruoi", "a", "."]);
    parsed.tokens.iter().any(|it| it.is_any(&units))
        && parsed.tokens.iter().all(|it| it.number().is_some() || it.is_any(&units) || it.is_any(&beside))
}

/// It says that a drug has been stopped, and asks at most what follows from that.
pub fn only_stops_a_drug(parsed: &Parsed) -> bool {
    let Some(name) = parsed.pieces.iter().find(|piece| is_name(piece)) else { return false };
    let is_stopped = parsed.follows(Cue::Stopped, name.at.start, 1)
        || parsed.each(Cue::Stopped).any(|at| at.start == name.at.end + 1 && parsed.tokens[name.at.end].is("da"));
    let is_its_own = |at: usize| parsed.each(Cue::Stopped).any(|stop| stop.contains(&at));
    let says_more = parsed.pieces.iter().any(|piece| match piece.kind {
        Kind::Term(_) | Kind::Word => !is_its_own(piece.at.start),
        Kind::Section(section) => section != crate::vocabulary::Section::Dosage,
        _ => false,
    });
    let asks_to_stop = parsed.each(Cue::Can).any(|can| parsed.tokens[can.clone()].iter().any(|it| it.is("sao")));
    is_stopped
        && !says_more
        && !asks_to_stop
        && !parsed.cues.any(&[Cue::Hypothetical, Cue::NewPatient, Cue::Duration])
        && parsed.tokens.iter().any(|it| it.is_any(&["roi", "da"]))
}
