//! Reads a registry's ingredient cell: "Mỗi gói chứa: Kẽm (dưới dạng kẽm gluconat) 10mg; Vitamin C 0,1 g".

use std::sync::LazyLock;

use duocthu_core::text::slug;
use regex::Regex;

/// Of a name that a bracket may restate, which is one word.
const LONGEST_NAME: usize = 60;

#[expect(clippy::expect_used, reason = "the patterns are constants, and tests use each")]
fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("a valid pattern")
}

static AMOUNT: LazyLock<Regex> = LazyLock::new(|| {
    let number = r"[0-9]+(?:[.,][0-9]+| [0-9]{3})*";
    let unit = r"(?:%|(?:mg|mcg|[µμ]g|microgam|gam|gram|kg|g|ml|l|iu|ui|đvqt|đơn vị|cfu|mmol|meq)\b)";
    pattern(&format!(r"(?i)\b{number}\s*{unit}(?:\s*/\s*(?:{number})?\s*(?:{unit}|viên|gói|ống|liều))?"))
});
/// What the amounts are per: "Mỗi 5 ml chứa".
static PREAMBLE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)^(?:[^;]*?\bchứa\b\s*:?|(?:mỗi|trong|cho|each|thành phần|công thức)\b[^:;]*:)"));
/// Words that go on about the ingredient before them.
static RESTATEMENT: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"(?i)\b(?:tương đương|tương ứng|ứng với|dưới dạng|equivalent|w/[wv]|kl/(?:kl|tt))\b.*"));
static AS_FORM: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?i)^\s*(?:dưới dạng|dạng|as)\s+([^;(]+)(?:\([^;]*)?$"));
static SEPARATOR: LazyLock<Regex> = LazyLock::new(|| pattern(r"[;\n]|\s\+\s|,\s|,(\p{L})"));

/// The ingredients' names, and their strengths when each has one that holds for a whole tablet or sachet.
pub fn read(cell: &str, strength_cell: &str) -> (Vec<String>, Vec<String>) {
    // Some rows have the two cells the wrong way round.
    let (cell, strength_cell) = if list(cell).is_empty() { (strength_cell, cell) } else { (cell, strength_cell) };
    let (names, mut strengths): (Vec<_>, Vec<_>) = list(cell).into_iter().unzip();
    if let [only @ None] = strengths.as_mut_slice() {
        *only = AMOUNT.find(strength_cell).map(|amount| amount.as_str().to_owned());
    }
    let per_volume = PREAMBLE.find(cell).is_some_and(|preamble| preamble.as_str().to_lowercase().contains("ml"));
    let strengths: Option<Vec<_>> = strengths.into_iter().collect();
    (names, strengths.filter(|_| !per_volume).unwrap_or_default())
}

fn list(cell: &str) -> Vec<(String, Option<String>)> {
    let plain = without_brackets(&PREAMBLE.replace(cell, ""));
    let mut found: Vec<(String, Option<String>)> = Vec::new();
    for item in SEPARATOR.replace_all(&plain, ";$1").split(';') {
        let item = RESTATEMENT.replace(item, "");
        // An amount ends an ingredient even where the separator was forgotten.
        let mut amounts = AMOUNT.find_iter(&item).map(|amount| amount.as_str().to_owned());
        for name in AMOUNT.split(&item) {
            let (name, amount) = (tidy(name), amounts.next());
            if name.chars().filter(|letter| letter.is_alphabetic()).count() > 2 {
                found.push((name, amount));
            }
        }
    }
    found
}

fn tidy(name: &str) -> String {
    let words = name.trim_matches(|letter: char| !letter.is_alphanumeric()).split_whitespace();
    words.skip_while(|word| ["và", "and"].contains(word)).collect::<Vec<_>>().join(" ")
}

/// Drops brackets, but one that names the ingredient's form more fully takes its place: "Iod (dưới dạng povidon iod)".
fn without_brackets(cell: &str) -> String {
    let (mut plain, mut inside, mut depth) = (String::new(), String::new(), 0_usize);
    for letter in cell.chars() {
        match (letter, depth) {
            ('(' | '[', 0) => depth = 1,
            (')' | ']', 0) => {}
            (')' | ']', 1) => {
                depth = 0;
                name_the_form(&mut plain, &std::mem::take(&mut inside));
                plain.push(' ');
            }
            (_, 0) => plain.push(letter),
            _ => {
                depth = depth + usize::from("([".contains(letter)) - usize::from(")]".contains(letter));
                inside.push(letter);
            }
        }
    }
    // A bracket that never closes must not hide the ingredients after it.
    plain + inside.find(';').map_or("", |next| &inside[next..])
}

fn name_the_form(plain: &mut String, bracket: &str) {
    let Some(form) = AS_FORM.captures(bracket).and_then(|found| AMOUNT.split(found.get(1)?.as_str()).next()) else {
        return;
    };
    let near = plain.floor_char_boundary(plain.len().saturating_sub(LONGEST_NAME));
    let Some(start) = plain[near..].rfind([';', ',', '\n']).map(|at| near + at + 1).or((near == 0).then_some(0)) else {
        return;
    };
    let name = slug(&plain[start..]);
    if slug(form).split('_').any(|word| word == name) {
        plain.replace_range(start.., form);
    }
}
