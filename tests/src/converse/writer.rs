//! Writes claims from the passages of a prompt, by rule and without the product's code.

use serde_json::{Value, json};

/// Other ways to say the same thing.
const REWORDINGS: [(&str, &str); 14] = [
    ("người bệnh", "bệnh nhân"),
    ("Người bệnh", "Bệnh nhân"),
    ("cứ cách ", "cứ "),
    ("cách nhau ", "cách "),
    ("chia làm ", "chia thành "),
    ("tối đa là ", "tối đa "),
    ("nếu cần thiết", "khi cần"),
    ("Tuy nhiên", "Tuy vậy"),
    ("sử dụng", "dùng"),
    ("Đối với ", "Với "),
    ("đối với ", "với "),
    ("thầy thuốc", "bác sĩ"),
    ("dùng đồng thời", "dùng cùng lúc"),
    ("bao gồm", "gồm"),
];

/// What a lying writer changes in every claim that gives it the chance.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Lie {
    Tenfold,
    Unit,
    Basis,
    Bound,
    Population,
    Route,
    Negation,
    /// Puts this name in place of the drug's.
    Drug(&'static str),
}

/// One claim for each sentence: it names its drug, and is reworded wherever a rule allows.
pub fn write(data: &Value, lie: Option<Lie>) -> Value {
    let mut claims = Vec::new();
    for passage in data["passages"].as_array().into_iter().flatten() {
        let drug = passage["drug"].as_str().unwrap_or_default();
        let drug = drug.split(" (").next().unwrap_or(drug).to_lowercase();
        for sentence in sentences(passage["text"].as_str().unwrap_or_default()) {
            let reworded = REWORDINGS.iter().fold(sentence.to_owned(), |text, (old, new)| text.replace(old, new));
            let text = format!("Theo chuyên luận {drug}, {}", lowered(&reworded));
            let text = lie.map_or(text.clone(), |lie| lie.told_in(&text, &drug));
            claims.push(json!({"text": text, "passages": [passage["n"]]}));
        }
    }
    answer(claims)
}

pub fn answer(claims: Vec<Value>) -> Value {
    json!({"outcome": "claims", "claims": claims, "missing": "none", "offer": []})
}

/// The same verdict on every claim of a judge's prompt.
pub fn verdicts(data: &Value, supported: bool) -> Value {
    let claims = data["claims"].as_array().into_iter().flatten();
    json!({"verdicts": claims.map(|claim| json!({"claim": claim["n"], "supported": supported})).collect::<Vec<_>>()})
}

fn sentences(text: &str) -> Vec<&str> {
    let opens = |at: &usize| text[*at..].starts_with(char::is_uppercase);
    let starts = text.match_indices(". ").map(|(at, _)| at + 2).filter(opens);
    let cuts: Vec<_> = [0].into_iter().chain(starts).chain([text.len()]).collect();
    let parts = cuts.windows(2).flat_map(|cut| text[cut[0]..cut[1]].lines()).map(str::trim);
    parts.filter(|part| part.contains(char::is_alphanumeric)).collect()
}

/// An acronym keeps its capitals.
fn lowered(sentence: &str) -> String {
    let mut letters = sentence.chars();
    match (letters.next(), letters.clone().next()) {
        (Some(first), Some(second)) if !second.is_uppercase() => first.to_lowercase().chain(letters).collect(),
        _ => sentence.to_owned(),
    }
}

impl Lie {
    pub fn told_in(self, text: &str, drug: &str) -> String {
        let swaps: &[(&str, &str)] = match self {
            Self::Tenfold => return tenfold(text),
            Self::Drug(other) => return text.replace(drug, other),
            Self::Unit => &[(" mg", " g"), (" microgam", " mg"), (" g/", " mg/")],
            Self::Basis => &[("mg/kg", "mg"), ("g/ngày", "g/lần"), ("g/lần", "g/ngày"), (" mg", " mg/kg")],
            Self::Bound => &[("tối đa", "tối thiểu"), ("không quá", "ít nhất"), ("dưới ", "trên "), ("< ", "> ")],
            Self::Population => &[("người lớn", "trẻ sơ sinh"), ("trẻ em", "người lớn"), (", ", ", ở trẻ sơ sinh, ")],
            Self::Route => &[("tĩnh mạch", "dưới da"), ("uống", "tiêm dưới da")],
            Self::Negation => &[("không được ", "được "), ("không nên ", "nên "), ("có thể ", "không được ")],
        };
        let swap = swaps.iter().find(|(old, _)| text.contains(old));
        swap.map_or_else(|| text.to_owned(), |(old, new)| text.replacen(old, new, 1))
    }
}

/// Makes the first amount of a drug ten times as large, or adds one to a claim that has none.
fn tenfold(text: &str) -> String {
    let units = [" mg", " g/", " g ", " microgam", " ml"].iter().flat_map(|unit| text.match_indices(unit));
    let Some(end) = units.map(|(at, _)| at).filter(|at| text[..*at].ends_with(|c: char| c.is_ascii_digit())).min()
    else {
        return format!("{} với liều 777 mg.", text.trim_end_matches('.'));
    };
    let before = text[..end].trim_end_matches(|c: char| c.is_ascii_digit() || c == ',');
    let number = match text[before.len()..end].split_once(',') {
        Some((whole, part)) => format!("{}{},{}0", whole.trim_start_matches('0'), &part[..1], &part[1..]),
        None => format!("{}0", &text[before.len()..end]),
    };
    format!("{before}{number}{}", &text[end..])
}
