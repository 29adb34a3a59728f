//! A function that builds the chat function's AWS clients, and does nothing with them.

use std::hint::black_box;

use lambda_http::{Error, Request, service_fn};

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    let config = duocthu_adapters::aws::config().await;
    let _clients = black_box((aws_sdk_bedrockruntime::Client::new(&config), aws_sdk_dynamodb::Client::new(&config)));
    lambda_http::run(service_fn(async |_: Request| Ok::<_, Error>("ok"))).await
}
