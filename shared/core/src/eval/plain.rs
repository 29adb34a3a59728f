//! Text as the scorer compares it. It shares no parser with the agent, so that a fault there can't hide itself.

use crate::text::nfc;

/// Lower case, with no markup, one kind of dash and space, and no separator between thousands.
pub fn plain(text: &str) -> String {
    let lower = nfc(text).to_lowercase();
    let mut letters = Vec::new();
    let mut rest = lower.as_str();
    while let Some(letter) = rest.chars().next() {
        let tag = tag_at(rest);
        match (tag, letter) {
            (Some(tag), _) => letters.extend(tag.starts_with("<br").then_some(' ')),
            (_, '*' | '#' | '_' | '$' | '\\') => {}
            (_, '~' | '\u{a0}' | '\u{2009}' | '\u{202f}') => letters.push(' '),
            (_, '\u{2010}'..='\u{2015}' | '\u{2212}') => letters.push('-'),
            (_, 'µ') => letters.push('μ'),
            _ => letters.push(letter),
        }
        rest = &rest[tag.map_or(letter.len_utf8(), str::len)..];
    }
    (0..letters.len()).filter(|&at| !parts_thousands(&letters, at)).map(|at| letters[at]).collect()
}

fn tag_at(text: &str) -> Option<&str> {
    let inside = text.strip_prefix('<')?;
    let name = inside.strip_prefix('/').unwrap_or(inside);
    let after = name.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let rest =
        [">", "/>", " />"].iter().find_map(|end| after.strip_prefix(end)).filter(|_| after.len() < name.len())?;
    Some(&text[..text.len() - rest.len()])
}

/// `2 500` and `10.000` are one number each; `200 500` may be a range that lost its dash.
fn parts_thousands(letters: &[char], at: usize) -> bool {
    let Some([' ' | '.', group @ ..]) = letters.get(at..at + 4) else { return false };
    if !group.iter().all(char::is_ascii_digit) || letters.get(at + 4).is_some_and(|next| next.is_alphanumeric()) {
        return false;
    }
    let digits = letters[..at].iter().rev().take_while(|c| c.is_ascii_digit()).count();
    let (before, lead) = letters[..at].split_at(at - digits);
    let is_fraction = matches!(before, [.., ','] | [.., '0'..='9', '.']);
    !is_fraction && (matches!(lead, ['1'..='9']) || (digits > 0 && group == ['0'; 3]))
}

fn squeezed(text: &str) -> Vec<char> {
    plain(text).chars().filter(|c| !c.is_whitespace()).collect()
}

/// Whether `text` holds one of the options in `wanted`. Numbers match whole: 5 mg is not in 25 mg, nor 2 g in 2 giờ.
pub fn shows(text: &str, wanted: &str) -> bool {
    let options: Vec<_> = wanted.split('|').map(squeezed).collect();
    // Such as `**` or `|`: the markup itself is meant.
    if options.iter().all(Vec::is_empty) {
        return text.contains(wanted);
    }
    let letters: Vec<char> = plain(text).chars().collect();
    options.iter().any(|option| (0..letters.len()).any(|start| stands_at(&letters, start, option)))
}

fn stands_at(letters: &[char], start: usize, option: &[char]) -> bool {
    if option.first() != letters.get(start) {
        return false;
    }
    let mut solid = letters.iter().enumerate().skip(start).filter(|(_, c)| !c.is_whitespace());
    let last = option.iter().try_fold(start, |_, wanted| solid.next().filter(|(_, c)| *c == wanted).map(|(at, _)| at));
    let Some(last) = last else { return false };
    let (before, after) = (&letters[..start], &letters[last + 1..]);
    let starts_inside =
        letters[start].is_ascii_digit() && matches!(before, [.., '0'..='9'] | [.., '0'..='9', '.' | ',']);
    let ends_inside = match option {
        [.., '0'..='9'] => matches!(after, ['0'..='9', ..] | ['.' | ',', '0'..='9', ..]),
        [.., '0'..='9', 'g'] => after.first().is_some_and(|next| next.is_alphanumeric()),
        _ => false,
    };
    !starts_inside && !ends_inside
}

/// The milligrams in one of a unit of mass.
pub fn milligrams(unit: &str) -> Option<f64> {
    match unit {
        "g" => Some(1000.0),
        "mg" => Some(1.0),
        "microgam" | "microgram" | "mcg" | "µg" | "μg" => Some(0.001),
        _ => None,
    }
}

/// A number, with its unit if that is one of mass or `ml`.
#[derive(Debug, Clone, PartialEq)]
pub struct Figure {
    pub number: f64,
    pub unit: Option<String>,
}

impl Figure {
    pub fn is_same_amount(&self, other: &Figure) -> bool {
        let (Some(unit), Some(other_unit)) = (&self.unit, &other.unit) else { return false };
        match (milligrams(unit), milligrams(other_unit)) {
            (Some(scale), Some(other_scale)) => (self.number * scale - other.number * other_scale).abs() < 1e-9,
            _ => unit == other_unit && self.number == other.number,
        }
    }
}

/// Every number in `text`. Both ends of a range have its unit.
pub fn figures(text: &str) -> Vec<Figure> {
    let text = plain(text);
    let after_digits = |text: &str| text.len() - text.trim_start_matches(|c: char| c.is_ascii_digit()).len();
    let (mut found, mut rest) = (Vec::<Figure>::new(), text.as_str());
    while let Some(start) = rest.find(|c: char| c.is_ascii_digit()) {
        let ends_a_range = matches!(rest[..start].trim(), "-" | "đến");
        rest = &rest[start..];
        let mut end = after_digits(rest);
        end += rest[end..].strip_prefix([',', '.']).map(after_digits).filter(|n| *n > 0).map_or(0, |n| n + 1);
        let number = rest[..end].replace(',', ".").parse().unwrap_or(f64::NAN);
        rest = &rest[end..];
        let word = rest.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let unit = (word == "ml" || milligrams(word).is_some()).then(|| word.to_owned());
        if let Some(low) = found.last_mut().filter(|_| ends_a_range) {
            low.unit.clone_from(&unit);
        }
        found.push(Figure { number, unit });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_spaces_markup_and_separators_do_not_count() {
        assert!(shows("Tối đa **2.500**\u{a0}mg<br>/ngày", "tối đa 2 500mg/ngày"));
        assert!(shows("10 – 20 µg", "x|10-20 μg"));
        assert!(shows("một **dấu**", "**") && !shows("một dấu", "**"));
    }

    #[test]
    fn a_number_is_not_found_inside_another() {
        for (text, wanted) in
            [("25 mg", "5 mg"), ("0,5 mg", "5 mg"), ("2 500 mg", "500 mg"), ("2 giờ", "2 g"), ("INR 2,5", "INR 2")]
        {
            assert!(!shows(text, wanted), "{wanted} in {text}");
        }
        assert!(shows("200 500 mg", "500 mg"));
    }

    #[test]
    fn both_ends_of_a_range_have_its_unit() {
        let read: Vec<_> = figures("0,5 - 1 g, 4 giờ").into_iter().map(|f| (f.number, f.unit)).collect();
        assert_eq!(read, [(0.5, Some("g".into())), (1.0, Some("g".into())), (4.0, None)]);
        assert!(figures("0,5 g")[0].is_same_amount(&figures("500mg")[0]));
        assert!(!figures("5 ml")[0].is_same_amount(&figures("5 mg")[0]));
    }
}
