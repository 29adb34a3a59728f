//! Lexical search inside a monograph.

/// What search keeps of a monograph between questions.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct SearchCache {}
