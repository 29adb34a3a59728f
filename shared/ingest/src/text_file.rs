//! Turns a file's bytes into text, the same way for every kind of file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

const KB: u64 = 1 << 10;
pub const MB: u64 = 1 << 20;

#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error("cannot read it: {0}")]
    Unreadable(#[from] io::Error),
    #[error("it is not UTF-8 or UTF-16 text; save it as UTF-8 (in a spreadsheet, as \"CSV UTF-8\")")]
    NotText,
    #[error("it is larger than the limit of {}", size(*.0))]
    TooLarge(u64),
}

fn size(bytes: u64) -> String {
    if bytes < MB { format!("{} KB", bytes / KB) } else { format!("{} MB", bytes / MB) }
}

pub fn open(path: &Path, most_bytes: u64) -> Result<String, Fault> {
    read(File::open(path)?, most_bytes)
}

/// UTF-8, or UTF-16 with its byte-order mark. Every kind of line end becomes `\n`.
pub fn read(source: impl Read, most_bytes: u64) -> Result<String, Fault> {
    let mut bytes = Vec::new();
    if source.take(most_bytes + 1).read_to_end(&mut bytes)? as u64 > most_bytes {
        return Err(Fault::TooLarge(most_bytes));
    }
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed || text.contains('\0') { Err(Fault::NotText) } else { Ok(with_plain_line_ends(&text)) }
}

pub(crate) fn with_plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_end_is_one() {
        assert_eq!(read(&b"\xef\xbb\xbfa\r\nb\rc\n"[..], KB).unwrap(), "a\nb\nc\n");
    }

    #[test]
    fn an_endless_source_is_refused_at_the_limit() {
        assert_eq!(read(io::repeat(b'a'), 2 * KB).unwrap_err().to_string(), "it is larger than the limit of 2 KB");
    }
}
