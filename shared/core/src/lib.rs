//! The agent: everything between a clinician's question and a cited reply.
//!
//! A [`formulary`] holds the book as labelled passages. A turn is read into a frame by [`understand`], and answered
//! by [`answer`] and [`clinical`] as a [`reply::Reply`]. The outside world is reached only through the [`ports`].

pub mod agent;
pub mod answer;
pub mod clinical;
pub mod conversation;
pub mod eval;
pub mod formulary;
pub mod model;
pub mod parallel;
pub mod patient;
pub mod ports;
pub mod quantity;
pub mod reply;
pub mod request;
pub mod route;
pub mod text;
pub mod understand;
pub mod vocabulary;
pub mod wording;

pub use rust_decimal::Decimal;
