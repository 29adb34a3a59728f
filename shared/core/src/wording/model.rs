//! Prompts, and the sentences for a model that failed.
