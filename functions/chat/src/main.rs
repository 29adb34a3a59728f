//! Turns, reviews and page images. Every response is streamed, which lets a turn outlast the gateway's 29 seconds.

use std::sync::Arc;
use std::{io, thread};

use duocthu_adapters::aws::{Bucket, Signed};
use duocthu_adapters::telemetry::{self, Namespace};
use duocthu_adapters::{Services, Settings};
use duocthu_api::{Images, Options};
use duocthu_gateway::{pack_path, variable};
use lambda_http::{Error, service_fn};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    // SAFETY: this runtime has no thread but this one, and the first is spawned below.
    #[expect(unsafe_code, reason = "it sets a variable")]
    unsafe {
        duocthu_gateway::trust_the_bundle_alone();
    }
    let formulary = Arc::new(duocthu_ingest::open_or_demo(pack_path().as_deref()).map_err(|error| error.to_string())?);
    let to_warm = Arc::clone(&formulary);
    thread::spawn(move || duocthu_core::agent::warm_up(&to_warm));

    telemetry::log_to_stderr();
    let mut settings = Settings::from_env()?;
    settings.metrics = Some(Namespace::from_env());
    let services = Services::new(&settings);
    let agent = services.agent(formulary).await?;

    let mut options = Options::default();
    if let Some(name) = variable("DUOCTHU_IMAGE_BUCKET") {
        options.images = Some(Arc::new(ImageBucket(Bucket::new(Signed::new(services.aws().await), &name))));
    }
    let routes = duocthu_api::chat(agent.into(), options);
    let needs_caller = variable("DUOCTHU_REQUIRE_CALLER").is_some();
    let handler = service_fn(|request| duocthu_gateway::chat(routes.clone(), request, needs_caller));
    lambda_http::run_with_streaming_response(handler).await
}

struct ImageBucket(Bucket);

#[async_trait::async_trait]
impl Images for ImageBucket {
    async fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.get(name).await.map_err(io::Error::other)?.map(|object| object.bytes))
    }
}
