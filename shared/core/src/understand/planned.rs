//! A pregnancy that is only planned is no fact about the patient.

use crate::text::{Token, tokenize};

/// The lexicon of terms knows these words as a question about conceiving.
const PLANNED: &str = "muốn có thai";

pub fn reword(text: String) -> String {
    let tokens = tokenize(&text);
    let is_a_pregnancy = |at: &usize| {
        tokens[*at].is_any(&["co", "mang"]) && tokens.get(at + 1).is_some_and(|it| it.is_any(&["thai", "bau"]))
    };
    match (1..tokens.len()).filter(is_a_pregnancy).find(|at| is_planned(&tokens, *at)) {
        Some(at) => [&text[..tokens[at].start], PLANNED, &text[tokens[at + 1].end()..]].concat(),
        None => text.clone(),
    }
}

fn is_planned(tokens: &[Token], at: usize) -> bool {
    let (before, after) = (&tokens[..at], &tokens[at + 2..]);
    let clause = before.rsplit(|it| it.is_any(&[",", ".", ";", "?"])).next().unwrap_or_default();
    let asks_when = clause.windows(2).any(|it| {
        (it[0].is("bao") && it[1].is_any(&["lau", "gio"]))
            || (it[0].is_any(&["may", "nhieu"]) && it[1].is_any(&["thang", "tuan", "ngay", "nam"]))
            || (it[0].is("khi") && it[1].is("nao"))
    });
    let leads_to_it = tokens[at - 1].is_any(&["duoc", "the", "nen", "thi", "moi", "lau", "phep"]);
    let has_stopped = before.iter().any(|it| it.is("ngung") || it.text == "dừng");
    let asks_leave = matches!(after, [may, not, ..] if may.is("duoc") && not.is_any(&["khong", "chua"]));
    let is_during = tokens[at - 1].is_any(&["khi", "dang", "luc", "nu", "nguoi", "vi", "do"]);
    let is_wished = ["mong", "sắp"].contains(&tokens[at - 1].text);
    (asks_when && leads_to_it) || (has_stopped && asks_leave && !is_during) || is_wished
}
