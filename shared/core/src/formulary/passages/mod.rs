//! Derives labelled passages from the source text.
