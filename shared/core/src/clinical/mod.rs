//! Sums and cross-checks, done in code: doses, kidneys, pairs and prescription reviews.

pub mod calculate;
pub mod cautions;
pub mod classes;
pub mod dose;
pub(crate) mod giving;
pub mod kidney;
pub mod pairs;
pub mod reading;
pub mod review;
pub mod rule;
