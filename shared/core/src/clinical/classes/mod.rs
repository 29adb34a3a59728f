//! The classes that a drug belongs to, and how the book names them.
