//! What the AWS clients share: one region, one chain of credentials and one pool of connections.

mod bucket;
mod signed;

use std::error::Error;

use aws_config::meta::region::RegionProviderChain;
use aws_config::{BehaviorVersion, Region, SdkConfig};
use aws_smithy_http_client::tls::Provider;
use aws_smithy_http_client::tls::rustls_provider::CryptoMode;

pub use bucket::{Bucket, Expect, Object};
pub use signed::{AwsError, Signed};

const DEFAULT_REGION: &str = "ap-southeast-1";

pub async fn config() -> SdkConfig {
    let http = aws_smithy_http_client::Builder::new().tls_provider(Provider::Rustls(CryptoMode::Ring)).build_https();
    // The default chain ends at the instance metadata service, which a laptop waits for in vain.
    let region = RegionProviderChain::first_try(aws_config::environment::EnvironmentVariableRegionProvider::new())
        .or_else(aws_config::profile::ProfileFileRegionProvider::new())
        .or_else(Region::from_static(DEFAULT_REGION));
    aws_config::defaults(BehaviorVersion::latest()).http_client(http).region(region).load().await
}

/// An error with its causes, since the outermost seldom says more than "dispatch failure".
pub fn causes(error: &(dyn Error + 'static)) -> String {
    let mut all: Vec<_> = std::iter::successors(Some(error), |&error| error.source()).map(|e| e.to_string()).collect();
    all.dedup();
    all.join(": ")
}
