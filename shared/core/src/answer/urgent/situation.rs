//! The passages of an emergency's treatment that fit what the turn tells.

use std::sync::{Arc, LazyLock};

use rust_decimal::Decimal;

use crate::answer::Draft;
use crate::formulary::passages::sentences;
use crate::formulary::{Drug, Passage};
use crate::reply::BlockKind;
use crate::text::{Phrases, tokenize};
use crate::understand::{Frame, toxic_limit};
use crate::vocabulary::{Population, Section};

static SITUATIONS: LazyLock<Phrases<String>> = LazyLock::new(|| {
    Phrases::from_lexicon(include_str!("../../../lexicon/situations.txt"), |key| Some(key.to_owned()))
});

/// Those for the signs that were told, then those for the INR or for a child's accident. The rest keep the book's order.
pub fn put_first(passages: &mut [Arc<Passage>], frame: &Frame) {
    let told = format!("{}, {}", frame.topic, frame.signs.join(", "));
    let told = tokenize(&told);
    let found = (0..told.len()).flat_map(|at| SITUATIONS.all_at(&told, at));
    let wanted: Vec<_> = found.flat_map(|found| found.meaning.split(", ")).collect();
    let is_an_accident = frame.patient.is(Population::Child) && frame.inr.is_none();
    passages.sort_by_cached_key(|passage| {
        let text = passage.text.to_lowercase();
        let names = |words: &&str| text.match_indices(*words).any(|(at, _)| !text[..at].ends_with("không "));
        let fits =
            frame.inr.is_some_and(|inr| is_for_this_inr(&text, inr)) || (is_an_accident && text.contains("ngẫu nhiên"));
        (!wanted.iter().any(names), !fits)
    });
}

/// The passage opens with a band that holds it: "Nếu INR > 5 nhưng < 9".
fn is_for_this_inr(text: &str, inr: Decimal) -> bool {
    let tokens = tokenize(text);
    let Some(start) = tokens.iter().take(3).position(|token| token.is("inr")) else { return false };
    let band = &tokens[start..tokens.len().min(start + 10)];
    let edge = |signs: &[&str]| band.windows(2).find_map(|pair| pair[1].number().filter(|_| pair[0].is_any(signs)));
    let (low, high) = (edge(&[">", "≥", "tren"]), edge(&["<", "≤", "duoi"]));
    low.or(high).is_some() && low.is_none_or(|low| inr >= low) && high.is_none_or(|high| inr <= high)
}

/// The sentence that makes the level in the blood an emergency.
pub fn quote_the_limit(draft: &mut Draft, drug: &Drug, frame: &Frame) {
    if let Some((passage, sentence)) = frame.level.and_then(|level| toxic_limit(drug, level)) {
        draft.quote_from(BlockKind::Warning, drug, passage, sentence);
    }
}

/// What the monograph forbids about giving the drug by vein.
pub fn quote_the_ban(draft: &mut Draft, drug: &Drug) {
    let passages = [Section::Contraindications, Section::Precautions, Section::Dosage].map(|it| drug.section(it));
    let mut all = passages
        .into_iter()
        .flatten()
        .flat_map(|passage| sentences(&passage.text).into_iter().map(move |at| (passage, &passage.text[at])));
    let ban = all.find(|(_, sentence)| {
        let words = sentence.to_lowercase();
        words.contains("tĩnh mạch") && ["cấm", "không được tiêm", "không tiêm"].iter().any(|ban| words.contains(ban))
    });
    if let Some((passage, sentence)) = ban {
        draft.quote_from(BlockKind::Warning, drug, passage, sentence);
    }
}
