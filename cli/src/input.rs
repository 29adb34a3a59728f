//! What a command is given: text from a file or from standard input, and a section's name.

use std::collections::VecDeque;
use std::io::{self, BufRead};
use std::path::Path;

use anyhow::Context;
use duocthu_core::text::slug;
use duocthu_core::vocabulary::Section;
use duocthu_ingest::text_file;
use encoding_rs::{Decoder, UTF_8};

/// Far past the longest message, so a line that is cut here is still refused as too long.
const LONGEST_LINE: usize = 1 << 16;

/// `-` is standard input.
pub fn whole(path: &Path, most_bytes: u64) -> anyhow::Result<String> {
    let is_piped = path == Path::new("-");
    let text = if is_piped { text_file::read(io::stdin(), most_bytes) } else { text_file::open(path, most_bytes) };
    text.map_err(|fault| anyhow::anyhow!("{fault}")).with_context(|| path.display().to_string())
}

/// By its key, its heading, or the words that a question would use.
pub fn section(name: &str) -> anyhow::Result<Section> {
    let is_asked = |section: &Section| section.question_phrases().any(|phrase| slug(phrase) == slug(name));
    Section::from_heading(name).or_else(|| Section::ALL.iter().copied().find(is_asked)).with_context(|| {
        let keys: Vec<_> = Section::ALL.iter().map(|section| section.key()).collect();
        format!("no section is named `{:.60}`; the keys are {}", name.escape_debug().to_string(), keys.join(", "))
    })
}

/// Each line as soon as it ends, whatever ends it. Bytes that are not text become U+FFFD.
pub struct Lines<R> {
    source: R,
    /// None once the source has ended.
    decoder: Option<Decoder>,
    decoded: VecDeque<char>,
    after_return: bool,
}

impl<R: BufRead> Lines<R> {
    pub fn new(source: R) -> Self {
        Self { source, decoder: Some(UTF_8.new_decoder()), decoded: VecDeque::new(), after_return: false }
    }

    pub fn next_line(&mut self) -> io::Result<Option<String>> {
        let mut line = String::new();
        while let Some(letter) = self.next_letter()? {
            let after_return = std::mem::replace(&mut self.after_return, letter == '\r');
            match letter {
                '\n' if after_return => {}
                '\n' | '\r' => return Ok(Some(line)),
                _ => line.extend((line.len() < LONGEST_LINE).then_some(letter)),
            }
        }
        Ok(Some(line).filter(|line| !line.is_empty()))
    }

    fn next_letter(&mut self) -> io::Result<Option<char>> {
        while self.decoded.is_empty()
            && let Some(decoder) = &mut self.decoder
        {
            let bytes = self.source.fill_buf()?;
            let ended = bytes.is_empty();
            let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(LONGEST_LINE));
            let (_, read, _) = decoder.decode_to_string(bytes, &mut text, ended);
            self.source.consume(read);
            self.decoded.extend(text.chars());
            self.decoder.take_if(|_| ended);
        }
        Ok(self.decoded.pop_front())
    }
}
