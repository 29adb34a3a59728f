//! The shorthand of a prescription.

use crate::text::tokenize;

/// Writes out "2v", "3l/ng", "bid", "q8h" and "1-0-1".
pub fn spelled_out(text: &str) -> String {
    let tokens = tokenize(text);
    let (mut out, mut at) = (String::new(), 0);
    let is = |at: usize, any: &[&str]| tokens.get(at).is_some_and(|token| token.is_any(any));
    let is_number = |at: usize| tokens.get(at).is_some_and(|token| token.number().is_some());
    while let Some(token) = tokens.get(at) {
        let is_digit = |at: usize| is_number(at) && tokens[at].text.len() == 1;
        let digits =
            (0..4).take_while(|place| is_digit(at + 2 * place) && (*place == 0 || is(at + 2 * place - 1, &["-"])));
        let digits = digits.count();
        if digits >= 3 {
            let times = ["sáng", "trưa", "chiều", "tối"].iter().enumerate().take(digits);
            out.extend(times.map(|(place, time)| format!(" {time} {} viên", tokens[at + 2 * place].text)));
            at += 2 * digits - 1;
            continue;
        }
        let counted = at > 0 && (is_number(at - 1) || is(at - 1, &["½", "nua"]));
        let word = match token.folded.as_str() {
            "v" | "vien" | "tab" | "cap" if counted => " viên ",
            "vx" if counted => " viên x ",
            "mgx" if counted => " mg x ",
            "chai" | "tui" if counted => " lọ ",
            "l" | "cu" if counted => " lần ",
            "s" | "t" | "c" | "tr"
                if is_number(at + 1 + usize::from(is(at + 1, &[":"])))
                    && token.text.starts_with(char::is_uppercase)
                    && !token.glued =>
            {
                " sáng "
            }
            "ng" | "n" | "d" if at > 0 && is(at - 1, &["/"]) => "ngày ",
            "qd" | "qhs" => " 1 lần/ngày ",
            // Between two numbers, "toi" would read as the "tới" of a range.
            "toi" if token.marks.is_empty() => "tối",
            "/" if is_number(at + 1) && !is(at + 1, &["24"]) && is(at + 2, &["gio", "h"]) => " mỗi ",
            "bid" => " 2 lần/ngày ",
            "tid" => " 3 lần/ngày ",
            "qid" => " 4 lần/ngày ",
            "q" if is_number(at + 1) => " mỗi ",
            "x" | "×" | "*" => " x ",
            _ => token.text,
        };
        out.push_str(if token.glued { "" } else { " " });
        out.push_str(word);
        at += 1;
    }
    out
}
