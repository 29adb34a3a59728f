//! One file for each command.

pub mod doctor;
pub mod eval;
pub mod index;
pub mod ingest;
pub mod review;
pub mod verify;
