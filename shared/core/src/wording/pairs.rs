//! Sentences about drugs used together.
