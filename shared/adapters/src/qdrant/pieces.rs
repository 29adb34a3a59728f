//! Cuts passages into the texts that get a vector each.

use std::sync::Arc;

use duocthu_core::formulary::passages::sentences;
use duocthu_core::formulary::{Formulary, PackError, Passage};
use sha2::{Digest, Sha256};

/// One vector for a long list of diseases is near none of them.
const PIECE_CHARS: usize = 200;
/// The vector of a word or two, such as a stray heading, is near every short question. Search by words finds those.
const LEAST_WORDS: usize = 3;

pub struct Piece {
    pub passage: Arc<Passage>,
    pub text: String,
}

/// In an order that depends on the pack alone. No model sees quarantined text, so it has no piece.
pub fn of(formulary: &Formulary) -> Result<Vec<Piece>, PackError> {
    let mut pieces = Vec::new();
    for id in formulary.ids()? {
        let monograph = formulary.monograph(&id)?.ok_or(PackError::NoSuchDrug(id))?;
        for passage in monograph.passages.iter().filter(|passage| passage.is_servable()) {
            let label = passage.labels.last().map(|label| format!("{label}: ")).unwrap_or_default();
            let piece = |text| Piece { passage: Arc::clone(passage), text: format!("{label}{text}") };
            let says_enough = |piece: &Piece| piece.text.split_whitespace().count() >= LEAST_WORDS;
            pieces.extend(cut(&passage.text).into_iter().map(piece).filter(says_enough));
        }
    }
    Ok(pieces)
}

/// Whole sentences, joined while they stay short.
fn cut(text: &str) -> Vec<&str> {
    let mut spans: Vec<std::ops::Range<usize>> = Vec::new();
    for sentence in sentences(text) {
        match spans.last_mut() {
            Some(last) if text[last.start..sentence.end].chars().count() <= PIECE_CHARS => last.end = sentence.end,
            _ => spans.push(sentence),
        }
    }
    spans.into_iter().map(|span| text[span].trim()).filter(|piece| !piece.is_empty()).collect()
}

pub fn digest<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    let hash = texts.into_iter().fold(Sha256::new(), |hash, text| hash.chain_update(text).chain_update([0]));
    hash.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}
