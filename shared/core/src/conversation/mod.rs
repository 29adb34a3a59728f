//! What is remembered between turns.

mod store;

pub use store::MemoryStore;

#[derive(Debug, Default)]
pub struct Conversation {}

impl Conversation {
    pub fn read(_: &str) -> Option<Self> {
        Some(Self {})
    }

    pub fn write(&self) -> String {
        String::new()
    }
}
