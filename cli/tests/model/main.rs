//! The model's part of a turn: the verifier alone, and the binary against a scripted model through the real clients.
#![allow(clippy::expect_used, clippy::panic, clippy::print_stdout, clippy::unwrap_used)]

mod answers;
mod faults;
mod mutations;
mod rig;
mod samples;
mod statements;
