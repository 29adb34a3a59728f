//! A monograph read once for pairs and cautions.

/// What pairs and cautions keep of a monograph between questions.
#[derive(Debug, Clone, Default)]
pub struct ClinicalCache;

/// A cache is no part of a monograph's value.
impl PartialEq for ClinicalCache {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
