//! Has a model read a turn that the rules do not account for.
