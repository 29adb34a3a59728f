//! Every Vietnamese sentence that the assistant says in its own voice, and every prompt: one file for each subject.

pub mod calculation;
pub mod dose;
pub mod dose_check;
pub mod lookup;
pub mod model;
pub mod pairs;
pub mod review;
mod source;
pub mod turn;
pub mod typed_dose;

pub use source::*;
