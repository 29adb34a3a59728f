//! Reads a turn into a [`Frame`].

mod frame;
pub mod model;

pub use frame::{DoseFocus, Emergency, Frame, Strength, StrengthBasis, UnknownDrug};

/// The patient that a free text describes.
pub fn read_patient(
    _: &crate::formulary::Formulary,
    _: &str,
) -> Result<crate::patient::Patient, crate::formulary::PackError> {
    Ok(crate::patient::Patient::default())
}
