//! Reads a request's body and path, and names the field when it can't.

use std::time::Duration;

use axum::extract::{FromRequest, FromRequestParts, Path, Request};
use axum::http::request::Parts;
use axum::http::{HeaderMap, StatusCode, header};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde::de::DeserializeOwned;

use crate::problem::Problem;

pub const MAX_BODY_BYTES: usize = 64 * 1024;
/// How much of an unknown field's name is sent back.
const MAX_FIELD_CHARS: usize = 64;
const BODY_TIMEOUT: Duration = Duration::from_secs(30);
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A JSON object.
pub struct JsonBody<T>(pub T);

impl<T: DeserializeOwned, S: Sync> FromRequest<S> for JsonBody<T> {
    type Rejection = Problem;

    async fn from_request(request: Request, _: &S) -> Result<Self, Problem> {
        // Another site's form can't send this type, so it can't spend a local server's model calls.
        if !names_media_type(request.headers(), header::CONTENT_TYPE, "application/json") {
            return Err(Problem::about(StatusCode::UNSUPPORTED_MEDIA_TYPE, "Content-Type", "must be application/json"));
        }
        let reading = Limited::new(request.into_body(), MAX_BODY_BYTES).collect();
        match tokio::time::timeout(BODY_TIMEOUT, reading).await {
            Ok(Ok(body)) => parse(&body.to_bytes()).map(Self),
            Ok(Err(error)) if error.is::<LengthLimitError>() => {
                let problem = format!("is larger than {} KiB", MAX_BODY_BYTES / 1024);
                Err(Problem::about(StatusCode::PAYLOAD_TOO_LARGE, "body", problem))
            }
            Ok(Err(error)) => Err(Problem::invalid("body", format_args!("could not be read: {error}"))),
            Err(_) => Err(Problem::about(StatusCode::REQUEST_TIMEOUT, "body", "did not arrive in time")),
        }
    }
}

fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Problem> {
    let text = std::str::from_utf8(bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(bytes))
        .map_err(|_| Problem::invalid("body", "is not UTF-8"))?;
    // Serde would take an array for a struct, field by field.
    if !text.trim_start().starts_with('{') {
        return Err(Problem::invalid("body", "must be a JSON object"));
    }
    serde_json::from_str(text).map_err(|error| {
        if error.is_data() {
            blame::<T>(text, &error)
        } else {
            Problem::invalid("body", format_args!("is not valid JSON: {error}"))
        }
    })
}

/// Parses again to find the field, so that a good request doesn't pay for tracking it.
fn blame<T: DeserializeOwned>(text: &str, error: &serde_json::Error) -> Problem {
    let message = error.to_string();
    if let Some((field, _)) = message.strip_prefix("missing field `").and_then(|rest| rest.split_once('`')) {
        return Problem::invalid(field, "is missing");
    }
    let unknown = message.strip_prefix("unknown field `").and_then(|rest| rest.rsplit_once("`, expected "));
    if let Some((field, known)) = unknown {
        let field: String = field.chars().take(MAX_FIELD_CHARS).collect();
        let known = known.split(" at line ").next().unwrap_or(known);
        return Problem::invalid(&field, format_args!("is no field of this request; expected {known}"));
    }
    let tracked = serde_path_to_error::deserialize::<_, T>(&mut serde_json::Deserializer::from_str(text)).err();
    let field = tracked.and_then(|error| error.path().iter().next().map(ToString::to_string));
    Problem::invalid(field.as_deref().unwrap_or("body"), format_args!("is not valid: {message}"))
}

pub fn names_media_type(headers: &HeaderMap, name: header::HeaderName, wanted: &str) -> bool {
    let values = headers.get_all(name).into_iter().filter_map(|value| value.to_str().ok());
    let mut types = values.flat_map(|value| value.split(',')).filter_map(|item| item.split(';').next());
    types.any(|media_type| media_type.trim().eq_ignore_ascii_case(wanted))
}

/// The one parameter of a route's path.
pub struct Segment(pub String);

impl<S: Send + Sync> FromRequestParts<S> for Segment {
    type Rejection = Problem;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Result<Self, Problem> {
        let path = Path::from_request_parts(parts, state).await;
        path.map(|Path(segment)| Self(segment)).map_err(|_| Problem::invalid("path", "is not UTF-8"))
    }
}
