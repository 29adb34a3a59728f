//! Sentences of a prescription review.
