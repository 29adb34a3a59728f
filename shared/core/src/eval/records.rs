//! JSON Lines, as people save them.

use serde_json::Value;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {problem}")]
pub struct RecordError {
    pub line: usize,
    pub problem: String,
}

/// A record may also spread over several lines, as an editor's formatter leaves it, or stand in a JSON array.
pub fn read_records<T>(text: &str, mut read: impl FnMut(Value) -> Result<T, String>) -> Result<Vec<T>, RecordError> {
    // Files that were joined end to end have a byte order mark at each seam.
    let text = crate::text::nfc(text);
    let mut values = serde_json::Deserializer::from_str(&text).into_iter::<Value>();
    let (mut records, mut line, mut counted) = (Vec::new(), 1, 0);
    loop {
        let start = text.len() - text[values.byte_offset()..].trim_start().len();
        line += text[counted..start].matches('\n').count();
        counted = start;
        let Some(value) = values.next() else { return Ok(records) };
        let refused = |problem| RecordError { line, problem };
        match value.map_err(|error| refused(format!("this is not JSON Lines ({error})")))? {
            Value::Array(list) => {
                for (number, value) in (1..).zip(list) {
                    records.push(read(value).map_err(|problem| refused(format!("item {number}: {problem}")))?);
                }
            }
            value => records.push(read(value).map_err(refused)?),
        }
    }
}
