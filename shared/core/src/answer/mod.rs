//! Builds the reply to a routed turn.

mod draft;
pub mod verify;
pub mod write;

pub use draft::{Draft, Question};
