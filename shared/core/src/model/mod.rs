//! Calls a model within the budget of a turn.
