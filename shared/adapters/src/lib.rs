//! Crate root.

#[cfg(feature = "cloud")]
pub mod bedrock;
#[cfg(feature = "cloud")]
mod model_faults;
mod model_options;
#[cfg(feature = "cloud")]
pub mod openai;

pub use model_options::{JsonWay, ModelOptions};
