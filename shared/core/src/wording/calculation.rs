//! Sentences that show a sum and its working.
