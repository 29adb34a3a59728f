//! What API Gateway and Lambda know of a request, handed to the routes: the caller, the deadline and how to sign in.

mod certificates;
#[cfg(target_os = "linux")]
mod nagle;

use std::convert::Infallible;
use std::path::PathBuf;
use std::time::{Duration, Instant, SystemTime};

use axum::Router;
use axum::http::{StatusCode, Uri, header};
use axum::response::{IntoResponse, Response};
use duocthu_api::{Caller, Deadline, SignIn};
use lambda_http::{Request, RequestExt};
use tower::ServiceExt;

pub use certificates::trust_the_bundle_alone;

/// For writing the metrics and sending the reply, before Lambda stops the function.
const RESERVE: Duration = Duration::from_millis(500);

const NOT_SIGNED_IN: &str =
    r#"{"type":"about:blank","title":"Unauthorized","status":401,"detail":"the request names no signed-in caller"}"#;

pub fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

pub fn pack_path() -> Option<PathBuf> {
    variable("DUOCTHU_PACK").map(PathBuf::from)
}

/// With `needs_caller`, a route that lost its authorizer is closed, and not one conversation space for everybody.
pub async fn chat(routes: Router, mut request: Request, needs_caller: bool) -> Result<Response, Infallible> {
    #[cfg(target_os = "linux")]
    if let Some(runtime) = variable("AWS_LAMBDA_RUNTIME_API") {
        nagle::turn_off_toward(&runtime);
    }
    match caller(&request) {
        Some(caller) => drop(request.extensions_mut().insert(caller)),
        None if needs_caller => {
            let problem = [(header::CONTENT_TYPE, "application/problem+json")];
            return Ok((StatusCode::UNAUTHORIZED, problem, NOT_SIGNED_IN).into_response());
        }
        None => {}
    }
    if let Some(context) = request.lambda_context_ref() {
        let left = context.deadline().duration_since(SystemTime::now()).unwrap_or_default();
        request.extensions_mut().insert(Deadline(Instant::now() + left.saturating_sub(RESERVE)));
    }
    routes.oneshot(without_stage(request)).await
}

pub async fn lookup(routes: Router, mut request: Request) -> Result<Response, Infallible> {
    if let Some(sign_in) = sign_in(&request) {
        request.extensions_mut().insert(sign_in);
    }
    routes.oneshot(without_stage(request)).await
}

/// A user's `sub`, or the id of a program's client, which Cognito puts there too.
fn caller(request: &Request) -> Option<Caller> {
    let claims = request.request_context_ref()?.authorizer()?.fields.get("claims")?;
    claims["sub"].as_str().filter(|sub| !sub.is_empty()).map(|sub| Caller(sub.to_owned()))
}

/// These are stage variables: the app client needs the API's address, so the function can't also depend on the client.
fn sign_in(request: &Request) -> Option<SignIn> {
    let stage = request.stage_variables_ref()?;
    let scope = format!("openid {}", stage.first("signInScope")?);
    let sign_in = SignIn::new(stage.first("signInDomain")?, stage.first("signInClient")?, &scope);
    sign_in.inspect_err(|error| tracing::error!(%error, "the page can't sign anybody in")).ok()
}

/// `lambda_http` puts the stage before a REST API's path, unless a variable tells it not to.
fn without_stage(mut request: Request) -> Request {
    let (uri, raw) = (request.uri(), request.raw_http_path());
    let has_stage = !raw.is_empty() && uri.path().matches('/').count() > raw.matches('/').count();
    let rest = uri.path_and_query().and_then(|all| all.as_str().strip_prefix('/')?.split_once('/'));
    if let Some(uri) = rest.filter(|_| has_stage).and_then(|(_, rest)| format!("/{rest}").parse::<Uri>().ok()) {
        *request.uri_mut() = uri;
    }
    request
}
