//! The HTTP routes and the web page, the same in Lambda and in `duocthu serve`.
//!
//! [`lookup`] needs only the book, [`chat`] needs an agent, and [`all`] is both. What only the host knows of a request
//! arrives as its extensions: a [`Caller`], a [`Deadline`] and a [`SignIn`]. No header is trusted for any of them.

mod conversation;
mod drugs;
mod images;
mod input;
mod openapi;
mod output;
mod page;
mod problem;
mod review;
mod sign_in;

use std::sync::Arc;

use axum::Router;
use axum::http::{HeaderValue, header};
use axum::response::Response;
use axum::routing::{delete, get, post};
use duocthu_core::agent::Agent;
use duocthu_core::formulary::Formulary;

pub use conversation::{Caller, Deadline};
pub use drugs::{MAX_SUGGESTIONS, MonographView, PassageView, SectionView};
pub use images::{ImageFolder, Images};
use problem::Problem;
pub use sign_in::{InvalidSignIn, SignIn};

#[derive(Clone, Default)]
pub struct Options {
    /// Without it, no page has an image.
    pub images: Option<Arc<dyn Images>>,
    /// Without it, here or on the request, the page asks nobody to sign in.
    pub sign_in: Option<SignIn>,
}

/// The chat function's routes: turns, reviews and images.
pub fn chat(agent: Arc<Agent>, options: Options) -> Router {
    finish(chat_routes(agent, options.images))
}

/// The autocomplete function's routes: suggestions, monographs, health, the page and the API's description.
pub fn lookup(formulary: Arc<Formulary>, options: Options) -> Router {
    finish(lookup_routes(formulary, options.sign_in))
}

/// Every route.
pub fn all(agent: Arc<Agent>, options: Options) -> Router {
    let lookup = lookup_routes(Arc::clone(agent.formulary()), options.sign_in);
    finish(lookup.merge(chat_routes(agent, options.images)))
}

fn chat_routes(agent: Arc<Agent>, images: Option<Arc<dyn Images>>) -> Router {
    Router::new()
        .route("/v1/review", post(review::review).with_state(Arc::clone(agent.formulary())))
        .route("/v1/pages/{n}", get(images::page).with_state(images.clone()))
        .route("/v1/crops/{id}", get(images::crop).with_state(images))
        .route("/v1/chat", post(conversation::turn))
        .route("/v1/conversations/{id}", delete(conversation::forget))
        .with_state(agent)
}

fn lookup_routes(formulary: Arc<Formulary>, sign_in: Option<SignIn>) -> Router {
    Router::new()
        .route("/", get(page::page).with_state((Arc::clone(&formulary), sign_in)))
        .route("/v1/autocomplete", get(drugs::autocomplete))
        .route("/v1/drugs/{id}", get(drugs::monograph))
        .route("/v1/health", get(drugs::health))
        .route("/v1/openapi.json", get(openapi::description))
        .with_state(formulary)
}

fn finish(routes: Router) -> Router {
    routes
        .fallback(async || Problem::no_route())
        .method_not_allowed_fallback(async || Problem::wrong_method())
        .layer(axum::middleware::map_response(with_safe_headers))
}

/// Replies hold patients' facts, so nothing is cached unless its route says so.
async fn with_safe_headers(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.entry(header::CACHE_CONTROL).or_insert(HeaderValue::from_static("no-store"));
    response
}
