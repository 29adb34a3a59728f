//! Reviews a pasted prescription.
