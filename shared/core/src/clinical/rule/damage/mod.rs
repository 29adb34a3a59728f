//! Finds the sentences whose numbers look damaged. It never mends one.
//!
//! `marks` looks for a dash, sign or comma that was lost, and `scale` for an amount of the wrong size.

mod marks;
mod scale;

use crate::formulary::Passage;

/// Marks the sentences whose numbers look damaged. Each passage is one sentence or row of one monograph, in order.
pub fn quarantine(sentences: &mut [Passage]) {
    // An amount that is known to be damaged is no yardstick for the others, so the order matters.
    for find in [marks::find, scale::find] {
        for (place, why) in find(sentences) {
            sentences[place].quarantine.get_or_insert(why);
        }
    }
}
