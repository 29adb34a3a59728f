//! The core's ports, on real services. [`Settings`] say which, and [`wire`] makes an agent of them.

#[cfg(feature = "cloud")]
pub mod aws;
#[cfg(feature = "cloud")]
pub mod bedrock;
#[cfg(feature = "cloud")]
pub mod deployment;
pub mod doctor;
#[cfg(feature = "cloud")]
pub mod dynamodb;
#[cfg(feature = "cloud")]
pub mod embed;
pub mod golden;
#[cfg(feature = "cloud")]
pub mod http;
#[cfg(feature = "cloud")]
mod model_faults;
mod model_options;
#[cfg(feature = "cloud")]
pub mod openai;
#[cfg(feature = "cloud")]
pub mod qdrant;
#[cfg_attr(not(feature = "cloud"), path = "no_services.rs")]
mod services;
pub mod settings;
pub mod telemetry;
mod wire;

pub use model_options::{JsonWay, ModelOptions};
pub use services::Services;
pub use settings::{Settings, SettingsError};
pub use wire::wire;
