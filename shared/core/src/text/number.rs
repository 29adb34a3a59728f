//! Numbers as Vietnamese writes them: `0,5`, `1 000`, `1.000`.

use rust_decimal::Decimal;

/// Longer runs of digits are codes, not amounts.
const MOST_DIGITS: usize = 15;

/// Reads the number that `text` starts with: its length in bytes, and its value unless it is too long for one.
pub(super) fn read(text: &str) -> (usize, Option<Decimal>) {
    let lead = digits(text);
    let mut plain = lead.to_owned();
    let mut end = lead.len();
    if lead.len() <= 3 && !lead.starts_with('0') {
        while let Some((length, group)) = thousands(&text[end..], plain.len(), end > lead.len()) {
            plain.push_str(group);
            end += length;
        }
    }
    if let Some(fraction) = text[end..].strip_prefix([',', '.']).map(digits).filter(|found| !found.is_empty()) {
        plain.push('.');
        plain.push_str(fraction);
        end += 1 + fraction.len();
    }
    (end, if plain.len() <= MOST_DIGITS { plain.parse().ok() } else { None })
}

fn digits(text: &str) -> &str {
    &text[..text.bytes().take_while(u8::is_ascii_digit).count()]
}

/// A further group of three digits. `200 500` stays two numbers: it is as likely a range that lost its dash.
fn thousands(rest: &str, digits_so_far: usize, already_grouped: bool) -> Option<(usize, &str)> {
    let separator = rest.chars().next().filter(|c| matches!(c, '.' | ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}'))?;
    let group = digits(&rest[separator.len_utf8()..]);
    let certain = separator == '.' || digits_so_far == 1 || already_grouped || group == "000";
    (group.len() == 3 && certain).then_some((separator.len_utf8() + 3, group))
}

/// Writes a number as the book does: a decimal comma, and a space between thousands.
pub fn show_number(value: Decimal) -> String {
    let plain = value.normalize().abs().to_string();
    let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
    let mut shown = String::from(if value < Decimal::ZERO { "-" } else { "" });
    for (place, digit) in whole.chars().enumerate() {
        if place > 0 && (whole.len() - place).is_multiple_of(3) {
            shown.push(' ');
        }
        shown.push(digit);
    }
    if !fraction.is_empty() {
        shown.push(',');
        shown.push_str(fraction);
    }
    shown
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn separators_are_read_the_vietnamese_way() {
        for (text, value) in [
            ("0,5 g", "0.5"),
            ("1 000 mg", "1000"),
            ("2.500 mg", "2500"),
            ("0.125", "0.125"),
            ("1.5", "1.5"),
            ("1 200 000", "1200000"),
            ("200 500 microgam", "200"),
            ("3, 4", "3"),
        ] {
            assert_eq!(read(text).1, value.parse().ok(), "{text}");
        }
    }

    #[test]
    fn numbers_are_shown_as_the_book_prints_them() {
        assert_eq!(show_number("1650.50".parse().unwrap()), "1 650,5");
        assert_eq!(show_number(240.into()), "240");
    }
}
