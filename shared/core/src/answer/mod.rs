//! Builds the reply to a routed turn: first a [`Draft`] of quotes, which a model may then rewrite as verified claims.

mod compose;
mod dosed;
mod draft;
mod excerpt;
mod giving;
mod leftover;
mod lookup;
mod narrow;
mod restriction;
mod sections;
mod suitability;
mod symptom;
mod task;
mod typed_dose;
mod urgent;
pub mod verify;
pub mod warnings;
pub mod write;

pub use compose::compose;
pub use draft::{Draft, Question};
pub use task::{Answered, Sources, carry_out};
