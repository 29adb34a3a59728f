//! Sentences that frame a dose, and the questions back about one.
