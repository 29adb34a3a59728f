//! Splits Vietnamese letters into a plain letter and its marks.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{decompose_canonical, is_combining_mark};

/// The marks in a word, wherever they sit, so that `hoà` and `hòa` are the same word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Marks(u16);

impl Marks {
    const STROKE: u16 = 1 << 8;

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// True for a word that lost some or all of `full`'s marks, as `bênh` has of `bệnh`.
    pub fn within(self, full: Marks) -> bool {
        self.0 & !full.0 == 0
    }

    pub fn has_a_tone(self) -> bool {
        self.0 & 0b1_1111 != 0
    }

    pub(super) fn join(&mut self, other: Marks) {
        self.0 |= other.0;
    }

    fn add(&mut self, mark: char) {
        const KNOWN: [char; 8] =
            ['\u{300}', '\u{301}', '\u{303}', '\u{309}', '\u{323}', '\u{302}', '\u{306}', '\u{31b}'];
        self.0 |= KNOWN.iter().position(|&known| known == mark).map_or(0, |bit| 1 << bit);
    }
}

/// The plain letter and the marks of a composed Latin letter. Nearly all text is these, and Unicode's tables are slow.
#[inline]
pub(super) fn latin(letter: char) -> Option<(u8, Marks)> {
    const COMMON: std::ops::Range<char> = '\u{c0}'..'\u{1b1}';
    const TONED: std::ops::Range<char> = '\u{1ea0}'..'\u{1efa}';
    static TABLE: LazyLock<Vec<Option<(u8, Marks)>>> = LazyLock::new(|| {
        let parts = |letter| {
            let (mut plain, mut marks) = (' ', Marks::default());
            decompose(letter, &mut marks, |part| plain = part);
            plain.is_ascii_alphabetic().then_some((plain as u8, marks))
        };
        COMMON.chain(TONED).map(parts).collect()
    });
    let place = match letter {
        _ if letter.is_ascii() => {
            return letter.is_ascii_alphabetic().then(|| (letter.to_ascii_lowercase() as u8, Marks::default()));
        }
        _ if COMMON.contains(&letter) => letter as usize - COMMON.start as usize,
        _ if TONED.contains(&letter) => letter as usize - TONED.start as usize + COMMON.count(),
        _ => return None,
    };
    TABLE[place]
}

/// Passes on the lower-case plain form of `letter`, and adds its marks to `marks`.
pub(super) fn strip(letter: char, marks: &mut Marks, mut plain: impl FnMut(char)) {
    match latin(letter) {
        Some((bare, its_marks)) => {
            marks.join(its_marks);
            plain(bare.into());
        }
        None => decompose(letter, marks, plain),
    }
}

fn decompose(letter: char, marks: &mut Marks, mut plain: impl FnMut(char)) {
    match letter {
        _ if letter.is_ascii() => plain(letter.to_ascii_lowercase()),
        // Converters write the Icelandic eth for đ.
        'đ' | 'Đ' | 'Ð' | 'ð' => {
            marks.0 |= Marks::STROKE;
            plain('d');
        }
        'µ' => plain('μ'),
        _ if is_invisible(letter) => {}
        _ => decompose_canonical(letter, |part| {
            if is_combining_mark(part) { marks.add(part) } else { part.to_lowercase().for_each(&mut plain) }
        }),
    }
}

pub(super) fn is_invisible(letter: char) -> bool {
    matches!(letter, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
}

/// Lower case without accents.
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut marks = Marks::default();
    for letter in text.chars() {
        strip(letter, &mut marks, |plain| folded.push(plain));
    }
    folded
}

/// Composed form, without the invisible characters that pasting brings along.
pub fn nfc(text: &str) -> String {
    if text.chars().all(|letter| letter.is_ascii() || latin(letter).is_some()) {
        return text.to_owned();
    }
    text.chars().filter(|&letter| !is_invisible(letter)).nfc().collect()
}

/// The id of a title: unaccented, in lower case, with `_` between words.
pub fn slug(title: &str) -> String {
    let folded = fold(title);
    folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn composed_and_decomposed_text_fold_alike() {
        let decomposed: String = "Chống CHỈ ĐỊNH".nfd().collect();
        assert_eq!(fold(&decomposed), "chong chi dinh");
        assert_eq!(nfc(&decomposed), "Chống CHỈ ĐỊNH");
    }

    #[test]
    fn the_table_of_latin_letters_agrees_with_unicode() {
        for (letter, (bare, marks)) in ('\0'..'\u{2100}').filter_map(|letter| Some((letter, latin(letter)?))) {
            let (mut plain, mut expected) = (String::new(), Marks::default());
            decompose(letter, &mut expected, |part| plain.push(part));
            assert_eq!((plain, expected), (char::from(bare).to_string(), marks));
            assert!(letter.is_alphabetic() && unicode_normalization::is_nfc(&letter.to_string()), "{letter}");
        }
    }

    #[test]
    fn a_slug_keeps_only_words() {
        assert_eq!(slug("SẮT (II) SULFAT"), "sat_ii_sulfat");
    }
}
