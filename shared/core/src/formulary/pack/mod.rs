//! The file that ingest builds and everything else opens.
//!
//! A [`container`] holds checksummed blocks. The first ones are the source, a [`Book`](super::Book); the rest are
//! derived from it by [`build`]. Lookups go through [`table`]s, which are searched where they lie.

mod build;
pub(super) mod container;
mod error;
pub(super) mod layout;
pub(super) mod table;
#[cfg(test)]
mod tests;

pub use build::{Built, MissingSections, Report, build};
pub use error::{BuildError, PackError};
