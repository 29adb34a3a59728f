//! Checks claims against the passages that they cite.
