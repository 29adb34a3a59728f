//! Reads a model's output, which must be one JSON object of the task's shape.

use serde::de::DeserializeOwned;

/// Far more than any task's token limit allows.
const MOST_BYTES: usize = 64 * 1024;

/// The error names the fault and its place but no content, which may echo the user's words.
pub(super) fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    let json = unfenced(text.trim());
    if json.len() > MOST_BYTES || !json.starts_with('{') {
        return Err(format!("{} bytes that are not one short JSON object", text.len()));
    }
    serde_json::from_str(json)
        .map_err(|error| format!("{:?} error at line {}, column {}", error.classify(), error.line(), error.column()))
}

/// Without a schema to hold them, models put JSON in a Markdown fence.
fn unfenced(text: &str) -> &str {
    let inside = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
    inside.map_or(text, |inside| inside.strip_prefix("json").unwrap_or(inside).trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, PartialEq, serde::Deserialize)]
    struct Verdict {
        ok: bool,
    }

    #[test]
    fn a_fence_is_the_only_wrapping_allowed() {
        assert_eq!(parse("```json\n{\"ok\": true}\n```"), Ok(Verdict { ok: true }));
        for text in ["Sure! {\"ok\": true}", "{\"ok\": true} {}", "[true]", "{\"ok\": \"true\"}", "{\"ok\": tr", "{}"] {
            assert!(parse::<Verdict>(text).is_err(), "{text}");
        }
    }

    #[test]
    fn an_error_does_not_repeat_the_output() {
        assert!(!parse::<Verdict>("{\"ok\": \"bé 16 kg\"}").unwrap_err().contains("16 kg"));
    }
}
