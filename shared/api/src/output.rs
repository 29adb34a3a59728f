//! A large JSON body.

use axum::http::{HeaderValue, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::problem::Problem;

/// As `axum::Json`, whose buffer grows from 128 bytes at a greater cost than the writing.
pub fn json(value: &impl Serialize, usual_bytes: usize) -> Result<Response, Problem> {
    let mut body = Vec::with_capacity(usual_bytes);
    serde_json::to_writer(&mut body, value).map_err(|error| Problem::unavailable("the reply", error))?;
    Ok(([(header::CONTENT_TYPE, HeaderValue::from_static("application/json"))], body).into_response())
}
