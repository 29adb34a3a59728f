//! Reads a turn into a [`Frame`].

mod frame;
pub mod model;

pub use frame::{DoseFocus, Frame, Strength, StrengthBasis, UnknownDrug};
