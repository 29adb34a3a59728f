//! "May I give another dose now?" asks for the time between doses.

use super::Frame;
use super::cues::{Cue, Cued, Cues};
use super::pieces::{Kind, Parsed};
use super::roles::is_name;
use crate::vocabulary::Section;

const PORTIONS: [&str; 11] = ["vien", "v", "goi", "lieu", "lan", "ong", "mui", "cu", "ml", "mg", "g"];

pub fn take(parsed: &mut Parsed, frame: &mut Frame) {
    let asks = parsed.cues.any(&[Cue::Can, Cue::Schedule, Cue::HowMuch])
        || parsed.tokens.iter().any(|it| it.is_any(&["khong", "chua", "?", "duoc"]));
    let asks_another = parsed.sections().any(|it| it != Section::Dosage) || parsed.cues.has(Cue::WhichDrug);
    if !asks || asks_another || frame.names() > 1 {
        return;
    }
    let Some(at) = (1..parsed.tokens.len()).find(|at| is_one_more(parsed, *at)) else { return };
    let phrase = at - 1..at + 1;
    parsed.drop_cues(Cue::Together, &phrase);
    parsed.drop_cues(Cue::With, &phrase);
    parsed.cued.push(Cued { at: phrase, cues: Cues::of([Cue::Dose, Cue::Schedule]) });
    // The story of the last dose narrows nothing, and "bao lâu" here is no length of a course.
    for cue in [Cue::Can, Cue::Duration] {
        parsed.drop_cues(cue, &(0..parsed.tokens.len()));
    }
    parsed.pieces.iter_mut().filter(|it| matches!(it.kind, Kind::Word)).for_each(|it| it.kind = Kind::Filler);
    frame.ask(Section::Dosage);
}

/// Token `at` is the "thêm", "tiếp" or "nữa" of one more dose of the same drug.
fn is_one_more(parsed: &Parsed, at: usize) -> bool {
    let tokens = &parsed.tokens;
    let (before, word) = (&tokens[at - 1], &tokens[at]);
    let is_given = before.is_any(&["uong", "cho", "dung", "tiem", "dat", "truyen", "chich", "nhet"]);
    let tells_hours = || {
        tokens.windows(2).any(|it| {
            (it[0].number().is_some() || it[0].is_any(&["may", "hai", "ba"])) && it[1].is_any(&["h", "gio", "tieng"])
        })
    };
    // With no hours, "uống tiếp" asks whether to go on with a course.
    let is_more = (word.is("them") && (is_given || tells_hours()))
        || (word.is_any(&["tiep", "lai", "nua"]) && (before.is_any(&["lieu", "cu"]) || (is_given && tells_hours())));
    if !is_more {
        return false;
    }
    let is_an_amount = |it: &&crate::text::Token| {
        it.number().is_some() || it.is_any(&PORTIONS) || it.is_any(&["mot", "hai", "nua", "theo", "/"])
    };
    let next = at + 1 + tokens[at + 1..].iter().take_while(is_an_amount).count();
    let ends = tokens.get(next).is_none_or(|it| {
        it.is_symbol()
            || it.is_any(&["duoc", "co", "khong", "chua", "luon", "bay", "ngay", "sau", "thi", "luc", "cach"])
    });
    // A drug that is first named after it is added to another.
    let is_named_earlier = parsed.pieces.iter().any(|it| is_name(it) && it.at.end <= at);
    let is_named_next = parsed.pieces.iter().any(|it| is_name(it) && it.at.start == next);
    let is_named_later = parsed.pieces.iter().any(|it| is_name(it) && it.at.start > at);
    if is_named_later { is_named_earlier && (ends || is_named_next) } else { ends }
}
