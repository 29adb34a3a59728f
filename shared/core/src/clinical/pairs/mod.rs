//! What the book and the official list say of two drugs used together.
