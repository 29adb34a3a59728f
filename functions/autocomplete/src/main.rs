//! Suggestions, monographs, health and the page. It needs only the pack, and links no AWS SDK.

use duocthu_api::Options;
use lambda_http::{Error, service_fn};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    tracing_subscriber::fmt().json().flatten_event(true).with_writer(std::io::stderr).init();
    let pack = duocthu_gateway::pack_path();
    let formulary = duocthu_ingest::open_or_demo(pack.as_deref()).map_err(|error| error.to_string())?;
    let routes = duocthu_api::lookup(formulary.into(), Options::default());
    lambda_http::run(service_fn(|request| duocthu_gateway::lookup(routes.clone(), request))).await
}
