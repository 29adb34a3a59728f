//! The process's one HTTP client.

use std::sync::LazyLock;
use std::time::Duration;

use crate::aws::causes;

/// Built on first use, since reading the system's certificates would slow a cold start.
pub fn client() -> Result<reqwest::Client, String> {
    static CLIENT: LazyLock<Result<reqwest::Client, String>> = LazyLock::new(|| {
        // It fails only if a provider is in place already.
        #[expect(deprecated, reason = "ring, which the AWS and Qdrant clients use too, has no post-quantum exchange")]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let builder = reqwest::Client::builder().connect_timeout(Duration::from_secs(5));
        // A redirect would carry questions or signed headers to a host that nobody chose.
        builder.redirect(reqwest::redirect::Policy::none()).build().map_err(|error| causes(&error))
    });
    CLIENT.clone()
}

/// The status, and the start of the body.
pub async fn refusal(response: reqwest::Response) -> String {
    let status = response.status();
    let body = response.text().await.unwrap_or_default();
    format!("{status} {}", body.trim().chars().take(400).collect::<String>())
}
