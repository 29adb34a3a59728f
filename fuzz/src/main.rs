//! Hands libFuzzer's inputs to the target that `TARGET` names.
#![no_main]

use std::sync::LazyLock;

use duocthu_fuzz::{TARGETS, Target};

static CHOSEN: LazyLock<Target> = LazyLock::new(|| {
    let chosen = TARGETS.iter().find(|(name, _)| std::env::var("TARGET").is_ok_and(|wanted| wanted == *name));
    chosen.map_or_else(|| std::process::exit(2), |(_, target)| *target)
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| CHOSEN(input));
