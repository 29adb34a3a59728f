//! Errors, as RFC 9457 problems.

use std::fmt::Display;

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use duocthu_core::formulary::PackError;
use duocthu_core::request::InvalidRequest;
use schemars::JsonSchema;
use serde::Serialize;

pub const MEDIA_TYPE: &str = "application/problem+json";

/// A parser's message can quote the whole input.
const MAX_DETAIL_CHARS: usize = 400;

/// An RFC 9457 problem.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Problem {
    r#type: &'static str,
    title: &'static str,
    status: u16,
    detail: String,
    /// The field, parameter or header at fault, or `body` for the body as a whole.
    #[serde(skip_serializing_if = "Option::is_none")]
    field: Option<String>,
}

impl Problem {
    fn new(status: StatusCode, detail: impl Display) -> Self {
        Self {
            r#type: "about:blank",
            title: status.canonical_reason().unwrap_or_default(),
            status: status.as_u16(),
            detail: detail.to_string().chars().take(MAX_DETAIL_CHARS).collect(),
            field: None,
        }
    }

    /// `problem` continues a sentence that the field's name opens.
    pub fn about(status: StatusCode, field: &str, problem: impl Display) -> Self {
        Self { field: Some(field.to_owned()), ..Self::new(status, format_args!("`{field}` {problem}")) }
    }

    pub fn invalid(field: &str, problem: impl Display) -> Self {
        Self::about(StatusCode::BAD_REQUEST, field, problem)
    }

    pub fn not_found(field: &str, problem: impl Display) -> Self {
        Self::about(StatusCode::NOT_FOUND, field, problem)
    }

    pub fn no_route() -> Self {
        Self::new(StatusCode::NOT_FOUND, "there is no such route; /v1/openapi.json lists them")
    }

    pub fn wrong_method() -> Self {
        Self::new(StatusCode::METHOD_NOT_ALLOWED, "this route takes only the methods in the Allow header")
    }

    /// The cause can name the operator's files and services, so it goes to the log alone.
    pub fn unavailable(what: &str, cause: impl Display) -> Self {
        tracing::error!(%cause, "{what} is unavailable");
        Self::new(StatusCode::SERVICE_UNAVAILABLE, format_args!("{what} is unavailable; the server's log says why"))
    }
}

impl From<InvalidRequest> for Problem {
    fn from(invalid: InvalidRequest) -> Self {
        Self::invalid(invalid.field, invalid.problem)
    }
}

impl From<PackError> for Problem {
    fn from(error: PackError) -> Self {
        Self::unavailable("the pack", error)
    }
}

impl IntoResponse for Problem {
    fn into_response(self) -> Response {
        let status = StatusCode::from_u16(self.status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
        (status, [(header::CONTENT_TYPE, MEDIA_TYPE)], Json(self)).into_response()
    }
}
