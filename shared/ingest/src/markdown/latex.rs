//! The LaTeX and raised text that converters write for signs and powers.

/// Between a number and its power, in bytes.
const WIDEST_GAP: usize = 16;

const SIGNS: &[(&str, &str)] = &[
    ("geq", "≥"),
    ("ge", "≥"),
    ("geqslant", "≥"),
    ("leq", "≤"),
    ("le", "≤"),
    ("leqslant", "≤"),
    ("gt", ">"),
    ("lt", "<"),
    ("times", "×"),
    ("cdot", "·"),
    ("div", "÷"),
    ("pm", "±"),
    ("approx", "≈"),
    ("sim", "~"),
    ("neq", "≠"),
    ("circ", "°"),
    ("degree", "°"),
    ("mu", "µ"),
    ("alpha", "α"),
    ("beta", "β"),
    ("gamma", "γ"),
    ("delta", "δ"),
    ("Delta", "Δ"),
    ("kappa", "κ"),
    ("lambda", "λ"),
    ("sigma", "σ"),
    ("omega", "ω"),
    ("rightarrow", "→"),
    ("to", "→"),
    ("uparrow", "↑"),
    ("downarrow", "↓"),
    ("infty", "∞"),
    ("prime", "′"),
    ("quad", " "),
    ("ldots", "…"),
    ("dots", "…"),
];
const TYPE_STYLES: &[&str] = &[
    "text",
    "textrm",
    "textit",
    "textbf",
    "mathrm",
    "mathit",
    "mathbf",
    "mathsf",
    "rm",
    "it",
    "bf",
    "mbox",
    "operatorname",
    "left",
    "right",
    "displaystyle",
];

/// The text of some LaTeX, and whether that says all of it. A fraction or a root can't be put on one line safely.
pub fn plain(latex: &str) -> (String, bool) {
    let (mut text, mut whole) = (String::new(), true);
    let mut rest = latex;
    while let Some(letter) = rest.chars().next() {
        rest = &rest[letter.len_utf8()..];
        match letter {
            '\\' => {
                let (name, after) = rest.split_at(rest.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(rest.len()));
                rest = after;
                if let Some((_, sign)) = SIGNS.iter().find(|(known, _)| *known == name) {
                    text.push_str(sign);
                    rest = if *sign == "µ" { rest.trim_start() } else { rest };
                } else if name.is_empty() {
                    if let Some(after) = rest.strip_prefix([',', ';', ':', '!', '\\']) {
                        text.push(' ');
                        rest = after;
                    }
                } else if !TYPE_STYLES.contains(&name) {
                    whole = false;
                    text.push_str(name);
                    text.push(' ');
                }
            }
            '^' => {
                let single = rest.chars().next().filter(|&c| c != '\\').map(|c| rest.split_at(c.len_utf8()));
                let group = rest.strip_prefix('{').map(|inner| inner.split_once('}').unwrap_or((inner, "")));
                if let Some((raised, after)) = group.or(single).filter(|(raised, _)| !raised.contains('\\')) {
                    text.push_str(&superscript(&text, raised, after));
                    rest = after;
                } else {
                    whole &= rest.trim_start_matches('{').starts_with("\\circ");
                    rest = rest.strip_prefix('{').unwrap_or(rest);
                }
            }
            '}' if rest.starts_with('{') && !whole => text.push_str(" / "),
            '{' | '}' | '_' => {}
            '~' => text.push(' '),
            _ => text.push(letter),
        }
    }
    (text, whole)
}

/// Raised text on one line. After a letter it is written level, as in "m2"; after a number it must stay a power.
pub fn superscript(before: &str, raised: &str, after: &str) -> String {
    let raised = raised.trim();
    // A typist raises a Latin or a Greek o, or a zero, for the degree sign.
    if matches!(raised, "o" | "\u{3bf}") || (raised == "0" && after.trim_start().starts_with(['C', 'F'])) {
        return "°".to_owned();
    }
    let is_number = raised.chars().all(|c| c.is_ascii_digit() || "+-−".contains(c));
    let before = &before[before.floor_char_boundary(before.len().saturating_sub(WIDEST_GAP))..];
    if !is_number || !before.trim_end().ends_with(|c: char| c.is_ascii_digit()) {
        return raised.to_owned();
    }
    let raise = |c| "0123456789+-−".chars().zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻".chars()).find(|(level, _)| *level == c);
    raised.chars().filter_map(raise).map(|(_, raised)| raised).collect()
}
