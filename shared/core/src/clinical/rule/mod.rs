//! Dose rules, and the sums on them.
