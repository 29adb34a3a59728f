//! One file for each command.

pub mod ask;
pub mod chat;
pub mod complete;
pub mod doctor;
pub mod eval;
pub mod index;
pub mod ingest;
pub mod review;
pub mod serve;
pub mod show;
pub mod verify;
