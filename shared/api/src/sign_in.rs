//! What the page needs to sign a user in with Cognito.

use axum::http::Uri;
use serde::Serialize;

/// Public settings of an OAuth client that has no secret.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct SignIn {
    origin: String,
    client_id: String,
    scope: String,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum InvalidSignIn {
    #[error("the sign-in domain `{0}` must look like https://NAME.auth.REGION.amazoncognito.com, with no path")]
    Domain(String),
    #[error("the sign-in client id is empty")]
    ClientId,
}

impl SignIn {
    /// `domain` is an `https` origin, or an `http` one on loopback. `scope` is separated by spaces.
    pub fn new(domain: &str, client_id: &str, scope: &str) -> Result<Self, InvalidSignIn> {
        let origin = origin_of(domain).ok_or_else(|| InvalidSignIn::Domain(domain.to_owned()))?;
        if client_id.trim().is_empty() {
            return Err(InvalidSignIn::ClientId);
        }
        Ok(Self { origin, client_id: client_id.trim().to_owned(), scope: scope.trim().to_owned() })
    }

    /// Safe to write into a content security policy.
    pub(crate) fn origin(&self) -> &str {
        &self.origin
    }
}

fn origin_of(domain: &str) -> Option<String> {
    let uri: Uri = domain.trim().parse().ok()?;
    let (scheme, authority) = (uri.scheme_str()?, uri.authority()?);
    let secure = scheme == "https" || (scheme == "http" && matches!(authority.host(), "127.0.0.1" | "localhost"));
    let plain = authority.as_str().bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-:".contains(&byte));
    (secure && plain && uri.path() == "/" && uri.query().is_none()).then(|| format!("{scheme}://{authority}"))
}
