//! A drug that has been taken, and what the patient complains of since.

use std::ops::Range;

use rust_decimal::Decimal;

use super::cues::Cue;
use super::measures::Measure;
use super::pieces::{Kind, Parsed, Piece};
use super::roles::is_sure_name;
use crate::formulary::search::terms::TermKind;
use crate::quantity::Unit;

/// It bounds the searches of a turn.
const MOST_COMPLAINTS: usize = 8;
const TAKING: [&str; 6] = ["uong", "dung", "xai", "tiem", "chich", "truyen"];

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Course {
    /// As typed.
    pub complaints: Vec<String>,
    /// A word marks them as new: "than", "giờ", "xuất hiện".
    pub is_news: bool,
    /// The patient says so: "than", "kêu". Or they are new, and the drug is said to be in use.
    pub is_reported: bool,
    pub is_severe: bool,
    pub is_hourly: bool,
    /// It asks for no dose, no section and no leave.
    pub only_tells: bool,
    /// What was taken so far, unless that was spread over days.
    pub pieces: Option<Decimal>,
    pub milligrams: Option<Decimal>,
}

impl Course {
    pub(super) fn read(parsed: &Parsed) -> Option<Self> {
        let (cues, tokens) = (parsed.cues, &parsed.tokens);
        if cues.any(&[Cue::Study, Cue::Hypothetical, Cue::Animal]) {
            return None;
        }
        let name = parsed.pieces.iter().find(|piece| is_sure_name(piece));
        let from = name.map_or(0, |name| name.at.end);
        let marks_news = |at: usize| {
            let follows_a_count =
                at > 0 && (tokens[at - 1].number().is_some() || tokens[at - 1].is_any(&["moi", "may"]));
            let is_a_word = || matches!(piece_at(parsed, at), Some(Kind::Filler | Kind::Word));
            tokens[at].is_any(&["keu", "nay", "xong", "hien"]) && tokens[at].text != "này"
                || (!follows_a_count
                    && ["than", "thấy", "giờ", "gio"].contains(&tokens[at].text.to_lowercase().as_str())
                    && is_a_word())
        };
        let is_news = cues.has(Cue::AfterDose) || (0..tokens.len()).any(marks_news);
        if let Some(name) = name {
            let start = name.at.start;
            let verb = (start.saturating_sub(3)..tokens.len().min(from + 2)).find(|at| tokens[*at].is_any(&TAKING));
            let is_given = verb.is_some_and(|verb| !parsed.is_negated(verb) && !parsed.follows(Cue::History, verb, 1));
            let has_begun = is_news
                || cues.any(&[Cue::Taking, Cue::Past])
                || tokens[from..].iter().any(|it| it.is_any(&["roi", "bi"]) && !cues.any(&[Cue::Can, Cue::Causes]));
            if !is_given || !has_begun {
                return None;
            }
        }
        // Told before the drug, a complaint is what the drug is for, unless the drug is given as its cause.
        let is_the_cause = name.is_some_and(|name| parsed.follows(Cue::AfterDose, name.at.start, 1));
        let told = complaints(parsed, if is_the_cause { 0 } else { from });
        let is_severe = told.iter().any(|at| {
            tokens[at.start..].iter().take(at.len() + 1).any(|it| it.is_any(&["nhieu", "doi", "lien", "mau", "nang"]))
        });
        let asks = [
            Cue::Can,
            Cue::Dose,
            Cue::HowMuch,
            Cue::Schedule,
            Cue::WhichDrug,
            Cue::Together,
            Cue::Treats,
            Cue::Compare,
        ];
        let (pieces, milligrams) = so_far(parsed);
        (!told.is_empty()).then(|| Self {
            complaints: told.iter().map(|at| parsed.words(at).to_owned()).collect(),
            is_news,
            is_reported: tokens.iter().any(|it| it.is("keu") || it.text == "than")
                || (is_news && cues.has(Cue::Taking)),
            is_hourly: tokens
                .windows(2)
                .any(|pair| pair[0].is_any(&["moi", "hang"]) && pair[1].is_any(&["gio", "tieng"])),
            is_severe,
            only_tells: !cues.any(&asks) && parsed.sections().next().is_none() && !parsed.asks_a_point(),
            pieces,
            milligrams,
        })
    }
}

fn piece_at<'p>(parsed: &'p Parsed, at: usize) -> Option<&'p Kind> {
    parsed.pieces.iter().find(|piece| piece.at.contains(&at)).map(|piece| &piece.kind)
}

fn complaints(parsed: &Parsed, from: usize) -> Vec<Range<usize>> {
    let are_words = |a: &Piece, b: &Piece| matches!((&a.kind, &b.kind), (Kind::Word, Kind::Word));
    let named = parsed.pieces.chunk_by(are_words).filter_map(|run| {
        let at = run.first()?.at.start..run.last()?.at.end;
        let is_one = match run[0].kind {
            Kind::Term(term) => matches!(term.kind, TermKind::Condition | TermKind::Plain),
            Kind::Word => at.len() > 1,
            _ => false,
        };
        (is_one && at.start >= from).then_some(at)
    });
    let is_present = |at: &Range<usize>| {
        let before = &parsed.tokens[parsed.clause_of(at.start).start..at.start];
        let is_a_use = before.iter().rev().take(2).any(|it| it.is_any(&["tri", "chua", "cho", "phong", "de", "vi"]));
        let is_only_feared = before.windows(2).any(|pair| pair[0].is("co") && pair[1].is_any(&["gay", "bi", "lam"]))
            || before.iter().any(|it| it.is_any(&["khong", "het"]) || it.text == "sợ");
        !is_a_use && !is_only_feared && !parsed.is_negated(at.start) && !parsed.follows(Cue::History, at.start, 3)
    };
    named.filter(is_present).take(MOST_COMPLAINTS).collect()
}

/// "Đã 12 viên", "tổng 9 mg".
fn so_far(parsed: &Parsed) -> (Option<Decimal>, Option<Decimal>) {
    let tokens = &parsed.tokens;
    let spans_days = tokens.windows(2).any(|pair| {
        pair[0].number().is_some_and(|count| count > Decimal::ONE) && pair[1].is_any(&["ngay", "hom", "tuan", "thang"])
    });
    let (mut pieces, mut each, mut total) = (None, None, None);
    for figure in parsed.measures.iter().filter(|_| !spans_days) {
        let before = &tokens[figure.at.start.saturating_sub(4)..figure.at.start];
        let is_a_sum = before.iter().any(|it| it.is_any(&["da", "tong", "het"]))
            || tokens.get(figure.at.end).is_some_and(|it| it.is("roi"));
        match figure.measure {
            Measure::Amount(count, Unit::Tablet | Unit::Sachet | Unit::Ampoule) if is_a_sum => pieces = Some(count),
            Measure::Amount(mg, Unit::Milligram) => {
                each = each.or(Some(mg));
                total = total.max(Some(mg).filter(|_| is_a_sum));
            }
            _ => {}
        }
    }
    (pieces, pieces.zip(each).and_then(|(count, mg)| count.checked_mul(mg)).or(total))
}
