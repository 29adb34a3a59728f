//! What a glyph says, and in which type.

use duocthu_ingest::Style;
use hayro::hayro_interpret::font::{Glyph, GlyphIdentifier, OutlineGlyph};
use hayro::hayro_interpret::hayro_cmap::BfString;
use hayro::kurbo::Shape;
use rustc_hash::FxHashMap;

/// Stands for a glyph that cannot be read. Its sentence is quarantined, since it may be a sign or the µ of µg.
pub const UNREADABLE: char = '\u{fffd}';

/// Adobe's Symbol encoding, where it differs from ASCII: each code, as the Latin-1 letter that it is, above its sign.
const SYMBOL_CODES: &str = "abgdekhlmpqrstcwDSW-£³´¸®¬\u{ad}¯»¹·¢¥°±×";
const SYMBOL_SIGNS: &str = "αβγδεκηλµπθρστχωΔΣΩ-≤≥×÷→←↑↓≈≠•′∞°±·";

pub struct Letter {
    /// In thousandths of an em.
    pub advance: f64,
    pub style: Style,
    pub raised: bool,
}

#[derive(Debug, Clone, Copy, Default)]
struct Face {
    style: Style,
    family: Family,
    blank: bool,
    /// Drawn well above the line, as a font's own superior figures are.
    high: bool,
}

#[derive(Debug, Clone, Copy, Default, PartialEq)]
enum Family {
    #[default]
    Text,
    Symbol,
    Dingbats,
}

#[derive(Default)]
pub struct Faces(FxHashMap<GlyphIdentifier, Face>);

impl Faces {
    /// Puts the glyph's letters in `text`.
    pub fn read(&mut self, glyph: &Glyph, text: &mut String) -> Letter {
        let (face, advance) = match glyph {
            Glyph::Outline(glyph) => {
                (*self.0.entry(glyph.identifier()).or_insert_with(|| face(glyph)), glyph.advance_width())
            }
            Glyph::Type3(glyph) => (Face::default(), glyph.advance_width()),
        };
        text.clear();
        match glyph.as_unicode() {
            Some(BfString::Char(letter)) => add(letter, face, text),
            Some(BfString::String(letters)) => letters.chars().for_each(|letter| add(letter, face, text)),
            None => add(UNREADABLE, face, text),
        }
        let raised = face.high && text.starts_with(|c: char| c.is_ascii_alphanumeric());
        Letter { advance: advance.unwrap_or(500.0).into(), style: face.style, raised }
    }
}

fn face(glyph: &OutlineGlyph) -> Face {
    let font = glyph.font_data();
    let name = font.as_ref().and_then(|font| font.postscript_name.as_deref()).unwrap_or_default();
    let name = name.rsplit('+').next().unwrap_or(name).to_lowercase();
    let named = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let outline = glyph.outline();
    Face {
        style: Style {
            bold: named(&["bold", "black", "heavy"]) || font.as_ref().is_some_and(|font| font.weight >= Some(600)),
            italic: named(&["italic", "oblique"]) || font.as_ref().is_some_and(|font| font.is_italic),
        },
        family: match () {
            () if name.starts_with("symbol") => Family::Symbol,
            () if named(&["dings", "dingbats", "extra"]) => Family::Dingbats,
            () => Family::Text,
        },
        blank: outline.is_empty(),
        high: outline.bounding_box().y0 > 200.0,
    }
}

fn add(letter: char, face: Face, text: &mut String) {
    match letter {
        'ﬁ' => text.push_str("fi"),
        'ﬂ' => text.push_str("fl"),
        'ﬀ' => text.push_str("ff"),
        // Icelandic eth looks the same, and typists use it.
        'Ð' => text.push('Đ'),
        _ => text.push(match meaning(letter, face.family) {
            Some(letter) => letter,
            None if face.blank => ' ',
            None => UNREADABLE,
        }),
    }
}

/// A symbol font's codes reach the text layer moved into the private area, or as Latin letters: "³" for "≥".
fn meaning(letter: char, family: Family) -> Option<char> {
    let sign = |code: char| {
        SYMBOL_CODES.chars().zip(SYMBOL_SIGNS.chars()).find(|(known, _)| *known == code).map(|(_, sign)| sign)
    };
    let code =
        |code: char| sign(code).or((" !#%&()+,./:;<=>?[]".contains(code) || code.is_ascii_digit()).then_some(code));
    match (letter, family) {
        ('\u{f0a7}' | '\u{f0b7}' | '\u{f0d8}' | '\u{f0fc}', Family::Dingbats) => Some('•'),
        ('\u{f020}'..='\u{f0ff}', Family::Symbol | Family::Text) => code(char::from(letter as u8)),
        ('\u{e000}'..='\u{f8ff}' | UNREADABLE, _) => None,
        ('×' | '÷' | 'µ', _) => Some(letter),
        ('!'..='ÿ', Family::Symbol) => code(letter),
        _ => (!letter.is_control() || letter.is_whitespace()).then_some(letter),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_symbol_font_is_read_by_its_own_encoding() {
        assert_eq!(SYMBOL_CODES.chars().count(), SYMBOL_SIGNS.chars().count());
        for (written, meant) in
            [('\u{f0b3}', '≥'), ('³', '≥'), ('£', '≤'), ('m', 'µ'), ('\u{f06d}', 'µ'), ('≥', '≥'), ('×', '×')]
        {
            assert_eq!(meaning(written, Family::Symbol), Some(meant));
        }
        assert_eq!(meaning('m', Family::Text), Some('m'));
    }

    #[test]
    fn an_unknown_sign_is_never_guessed() {
        assert_eq!(meaning('\u{f0b3}', Family::Dingbats), None);
        assert_eq!(meaning('\u{e123}', Family::Text), None);
        assert_eq!(meaning('\u{1}', Family::Text), None);
    }
}
