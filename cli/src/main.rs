//! The `duocthu` command line.

fn main() {}
