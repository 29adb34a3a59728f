//! Reads a turn into a [`Frame`].

mod frame;
pub mod model;

pub use frame::{DoseFocus, Emergency, Frame, Strength, StrengthBasis, UnknownDrug};
