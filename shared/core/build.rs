//! Fingerprints the code and lexicons that a pack's derived blocks come from. The fingerprint is their format's
//! version, so no change to them can go out under an old one.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// What only ever reads a pack. Anything not listed counts, so a new module errs toward a rebuild.
const READERS: [&str; 10] =
    ["agent", "answer", "conversation", "eval", "model", "ports", "reply", "route", "understand", "wording"];

fn main() -> io::Result<()> {
    let mut files = Vec::new();
    for folder in ["src", "lexicon"] {
        println!("cargo::rerun-if-changed={folder}");
        list(Path::new(folder), &mut files)?;
    }
    files.retain(|file| !READERS.iter().any(|name| file.with_extension("").starts_with(Path::new("src").join(name))));
    files.sort();

    // FNV-1a, blind to line ends so that every checkout agrees.
    let mut hash: u64 = 0xcbf2_9ce4_8422_2325;
    for file in files {
        for byte in fs::read(file)?.into_iter().filter(|&byte| byte != b'\r') {
            hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("OUT_DIR is not set"))?;
    fs::write(Path::new(&out).join("derived_version"), hash.to_le_bytes())
}

fn list(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            list(&path, files)?;
        } else if path.extension().is_some_and(|ending| ending == "rs" || ending == "txt") {
            files.push(path);
        }
    }
    Ok(())
}
