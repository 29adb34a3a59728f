//! Reads quantities as a pharmacist does, for the verifier and the dose calculator alike.
