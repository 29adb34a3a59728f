//! Picks the dose passages that fit a patient, or asks for what is missing.
