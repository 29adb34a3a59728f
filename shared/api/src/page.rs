//! The web page: one document, so that it loads in one request and needs to know no stage prefix.

use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use duocthu_core::formulary::Formulary;
use duocthu_core::patient::Sex;
use duocthu_core::request::{MAX_MESSAGE_CHARS, MAX_PRESCRIPTION_CHARS, MAX_PRESCRIPTION_DRUGS};
use duocthu_core::vocabulary::{Population, Route};
use serde_json::{Map, Value, json};

use crate::SignIn;

macro_rules! built {
    ($name:literal) => {
        include_str!(concat!(env!("OUT_DIR"), "/", $name))
    };
}

pub async fn page(
    State((formulary, configured)): State<(Arc<Formulary>, Option<SignIn>)>,
    of_request: Option<Extension<SignIn>>,
) -> Response {
    let sign_in = of_request.map(|Extension(sign_in)| sign_in).or(configured);
    let document = format!(
        include_str!("../page/index.html"),
        style = built!("style"),
        script = built!("script"),
        settings = settings(&formulary, sign_in.as_ref()),
    );
    let policy = policy(sign_in.as_ref());
    let headers = [
        (header::CONTENT_SECURITY_POLICY, policy.as_str()),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-cache"),
    ];
    (headers, Html(document)).into_response()
}

/// JSON that can't close the element that holds it.
fn settings(formulary: &Formulary, sign_in: Option<&SignIn>) -> String {
    let populations = Population::ALL.iter().map(|one| (one.key(), one.title()));
    let routes = Route::ALL.iter().map(|one| (one.key(), one.title()));
    let sexes = Sex::ALL.iter().map(|one| (one.key(), one.title()));
    let titles: Map<String, Value> =
        populations.chain(routes).chain(sexes).map(|(key, title)| (key.into(), title.into())).collect();
    let settings = json!({
        "source": formulary.source(),
        "monographs": formulary.len(),
        "sign_in": sign_in,
        "titles": titles,
        "limits": {
            "message": MAX_MESSAGE_CHARS, "prescription": MAX_PRESCRIPTION_CHARS, "drugs": MAX_PRESCRIPTION_DRUGS,
        },
    });
    settings.to_string().replace('<', "\\u003c")
}

/// Images are `blob:` because an `<img>` can't send a token, and `data:` for the icon.
fn policy(sign_in: Option<&SignIn>) -> String {
    format!(
        "default-src 'none'; script-src 'sha256-{}'; style-src 'sha256-{}'; img-src blob: data:; \
         connect-src 'self'{}; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
         require-trusted-types-for 'script'",
        built!("script.sha256"),
        built!("style.sha256"),
        sign_in.map(|sign_in| format!(" {}", sign_in.origin())).unwrap_or_default(),
    )
}
