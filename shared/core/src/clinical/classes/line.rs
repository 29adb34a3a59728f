//! One sentence or label, read for the drugs and classes that it names and for its cue words.

use std::ops::Range;
use std::sync::LazyLock;

use smol_str::SmolStr;

use super::lexicon::{LEXICON, PHRASES};
use super::words::{add_phrase, plain};
use super::{Class, Identity};
use crate::text::{Phrases, Token, lexicon_rows};

/// Described in `clinical_cues.txt`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cue {
    Together,
    Forbids,
    Limits,
    Advises,
    Reassures,
    Allergy,
    NoCross,
    Follows,
    Person,
    Effect,
    Except,
    Bystander,
    Pregnancy,
    Breastfeeding,
    EarlyPregnancy,
    LatePregnancy,
    Impaired,
    Severe,
    Milder,
}

static CUES: LazyLock<Phrases<Option<Cue>>> = LazyLock::new(|| {
    let mut cues = Phrases::default();
    for (key, phrases) in lexicon_rows(include_str!("../../../lexicon/clinical_cues.txt")) {
        let cue = match key {
            "together" => Some(Cue::Together),
            "forbids" => Some(Cue::Forbids),
            "limits" => Some(Cue::Limits),
            "advises" => Some(Cue::Advises),
            "reassures" => Some(Cue::Reassures),
            "allergy" => Some(Cue::Allergy),
            "no_cross" => Some(Cue::NoCross),
            "follows" => Some(Cue::Follows),
            "person" => Some(Cue::Person),
            "effect" => Some(Cue::Effect),
            "except" => Some(Cue::Except),
            "bystander" => Some(Cue::Bystander),
            "pregnancy" => Some(Cue::Pregnancy),
            "breastfeeding" => Some(Cue::Breastfeeding),
            "early_pregnancy" => Some(Cue::EarlyPregnancy),
            "late_pregnancy" => Some(Cue::LatePregnancy),
            "impaired" => Some(Cue::Impaired),
            "severe" => Some(Cue::Severe),
            "milder" => Some(Cue::Milder),
            _ => None,
        };
        phrases.for_each(|phrase| add_phrase(&mut cues, phrase, &cue));
    }
    cues
});

/// The longest cue at each word. Cues may overlap ("không dùng chung"), but none starts inside a look-alike.
pub fn cues_in<'t>(tokens: &'t [Token]) -> impl Iterator<Item = (usize, Cue)> + 't {
    let mut free = 0;
    (0..tokens.len()).filter_map(move |at| {
        let found = CUES.longest_at(tokens, at).filter(|_| at >= free)?;
        if matches!(found.meaning, None | Some(Cue::Reassures | Cue::Person | Cue::NoCross)) {
            free = found.at.end;
        }
        found.meaning.map(|cue| (at, cue))
    })
}

#[derive(Debug, Clone, Default)]
pub struct Line {
    pub words: Vec<SmolStr>,
    /// The byte at which each word starts.
    pub starts: Vec<usize>,
    pub cues: Vec<(usize, Cue)>,
    mentions: Vec<Mention>,
}

#[derive(Debug, Clone)]
struct Mention {
    at: Range<usize>,
    /// None for words that only look like a class or a drug.
    class: Option<Class>,
    /// It stands for its members, and is no mechanism, exception or mere lead-in to a narrower class.
    counts: bool,
    except: Option<Class>,
}

/// Where a line refers to a drug, and how.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Reference {
    pub at: Range<usize>,
    pub via: Via,
}

/// The surest first.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Via {
    Name,
    /// The book's own spelling.
    Misprint(String),
    Class(Class),
    /// A class that only the name's stem suggests.
    Stem(Class),
}

impl Line {
    pub fn read(text: &str) -> Self {
        let tokens = plain(text);
        let cues: Vec<_> = cues_in(&tokens).collect();
        let mention = |found: crate::text::Found<Option<Class>>| {
            let counts = !is_mechanism(&tokens, found.at.start) && !describes_a_name(&tokens, found.at.start);
            Mention { at: found.at, class: *found.meaning, counts, except: None }
        };
        let mut mentions: Vec<_> = PHRASES.scan(&tokens).map(mention).collect();
        for next in 1..mentions.len() {
            let (Some(wide), Some(narrow)) = (mentions[next - 1].class, mentions[next].class) else { continue };
            let gap = mentions[next - 1].at.end..mentions[next].at.start;
            if gap.len() <= 5 && cues.iter().any(|(at, cue)| gap.contains(at) && *cue == Cue::Except) {
                (mentions[next - 1].except, mentions[next].counts) = (Some(narrow), false);
            } else if tokens[gap].iter().all(|token| token.is_any(LEAD_INS)) && narrow.is_within(wide) {
                (mentions[next - 1].counts, mentions[next].counts) = (false, true);
            }
        }
        let (words, starts) = tokens.into_iter().map(|token| (token.folded, token.start)).unzip();
        Self { words, starts, cues, mentions }
    }

    pub fn has(&self, cue: Cue) -> bool {
        self.cues.iter().any(|(_, other)| *other == cue)
    }

    pub fn classes(&self) -> impl Iterator<Item = Class> {
        self.mentions.iter().filter(|mention| mention.counts).filter_map(|mention| mention.class)
    }

    /// Where the drug's name stands. "Thuốc kháng vitamin K" does not name vitamin K.
    pub fn names(&self, drug: &Identity) -> impl Iterator<Item = Range<usize>> {
        let places = drug.names.iter().flat_map(|name| {
            let starts = self.words.windows(name.len()).enumerate().filter(move |(_, words)| words == name);
            starts.map(|(at, words)| at..at + words.len())
        });
        places.filter(|at| {
            !self.mentions.iter().any(|around| {
                around.at.start <= at.start
                    && at.end <= around.at.end
                    && around.class.is_none_or(|class| !drug.classes.contains(&class))
            })
        })
    }

    /// Every reference by name or by class.
    pub fn references(&self, drug: &Identity) -> Vec<Reference> {
        let named = self.names(drug).map(|at| Reference { at, via: Via::Name });
        let by_class = self.mentions.iter().filter(|mention| mention.counts).filter_map(|mention| {
            let class = mention.class.filter(|_| drug.likely_classes().all(|own| Some(own) != mention.except))?;
            let via = match (drug.classes.contains(&class), drug.guessed.contains(&class)) {
                (true, _) => Via::Class(class),
                (_, true) => Via::Stem(class),
                _ => return None,
            };
            Some(Reference { at: mention.at.clone(), via })
        });
        named.chain(by_class).collect()
    }

    /// It names some drug or class that is neither of these.
    pub fn names_a_third(&self, pair: [&Identity; 2]) -> bool {
        let is_theirs = |word: &str| pair.iter().any(|drug| drug.keys.iter().any(|key| key == word));
        self.words.iter().any(|word| LEXICON.members.contains_key(word.as_str()) && !is_theirs(word))
            || self.classes().any(|class| pair.iter().all(|drug| !drug.classes.contains(&class)))
    }

    /// The word at `at` is what a patient is allergic to, and not what they take.
    pub fn is_allergen(&self, at: usize) -> bool {
        let clause = self.words[..at].iter().rposition(|word| word == ";").unwrap_or(0);
        let mut before = self.cues.iter().rev().filter(|(place, _)| (clause..at).contains(place));
        match before.find(|(_, cue)| matches!(cue, Cue::Allergy | Cue::Together)) {
            Some((_, cue)) => *cue == Cue::Allergy,
            None => {
                clause == 0 && self.has(Cue::Allergy) && !self.has(Cue::Together) && !self.words.contains(&";".into())
            }
        }
    }
}

/// What may stand between a class and the narrower one that it leads in to: "kháng sinh (dẫn xuất azol)".
const LEAD_INS: &[&str] = &["(", "dan", "xuat", "thuoc", "ho", "kieu", "dang", "mau", "uong"];

/// "Nó ức chế kết tập tiểu cầu" tells what a drug does; "thuốc ức chế kết tập tiểu cầu" names a class.
fn is_mechanism(tokens: &[Token], start: usize) -> bool {
    let before = &tokens[start.saturating_sub(3)..start];
    tokens[start].is_any(&["uc", "chong", "cam", "kich", "doi", "tang", "chuyen", "giu", "loi"])
        && before.last().is_some_and(|last| {
            !["dùng", "sử dụng"].iter().any(|verb| ends_with(before, verb))
                && !last.is_any(&[",", ":", ";", "voi", "hay", "hoac", "bang"])
        })
        && !before.iter().any(|token| token.is_any(&["thuoc", "nhan"]))
}

fn ends_with(tokens: &[Token], words: &str) -> bool {
    let mut written = tokens.iter().rev();
    words.rsplit(' ').all(|word| written.next().is_some_and(|token| token.text.to_lowercase() == word))
}

/// "Midodrin (thuốc giống giao cảm)" is about midodrin alone.
fn describes_a_name(tokens: &[Token], start: usize) -> bool {
    matches!(&tokens[..start], [.., name, bracket] if bracket.is("(") && LEXICON.members.contains_key(name.folded.as_str()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn refers(text: &str, drug: &str) -> bool {
        !Line::read(text).references(&Identity::named([drug])).is_empty()
    }

    #[test]
    fn a_class_is_found_however_it_is_spelled() {
        assert!(refers("Tránh các chất ức chế men chuyển.", "enalapril"));
        assert!(refers("Với các macrolides.", "azithromycin"));
        assert!(refers("Các β-lactam.", "meropenem"));
    }

    #[test]
    fn a_narrowed_class_leaves_out_its_other_members() {
        let text = "Thuốc chẹn calci (không thuộc nhóm dihydropyridin) và thuốc lợi tiểu thiazid.";
        assert!(refers(text, "verapamil") && refers(text, "indapamid"));
        assert!(!refers(text, "amlodipin") && !refers(text, "furosemid"));
        assert!(refers("Thuốc lợi tiểu như thiazid.", "furosemid"));
    }

    #[test]
    fn a_name_inside_another_phrase_is_not_the_drug() {
        assert!(!refers("Tăng tác dụng thuốc kháng vitamin K.", "phytomenadion"));
        assert!(!refers("Gây tăng glucose huyết.", "glucose"));
        assert!(!refers("Cần giám sát.", "sắt"));
    }

    #[test]
    fn what_a_drug_does_is_no_class() {
        assert!(!refers("Do tác dụng ức chế kết tập tiểu cầu.", "clopidogrel"));
        assert!(refers("Các thuốc ức chế kết tập tiểu cầu.", "clopidogrel"));
    }
}
