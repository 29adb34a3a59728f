//! Signed HTTP calls to S3, Secrets Manager and Lambda. Four operations don't earn three more SDKs in each function.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use aws_config::SdkConfig;
use aws_sdk_dynamodb::config::ProvideCredentials;
use aws_sigv4::http_request::{
    PayloadChecksumKind, PercentEncodingMode, SignableBody, SignableRequest, SigningSettings, UriPathNormalizationMode,
    sign,
};
use aws_sigv4::sign::v4::SigningParams;
use reqwest::{Method, Response, StatusCode};
use serde_json::{Value, json};

use super::causes;
use crate::http;

const TIMEOUT: Duration = Duration::from_secs(8);
const ATTEMPTS: u32 = 3;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct AwsError(pub String);

impl AwsError {
    pub(super) fn of(error: impl std::error::Error + 'static) -> Self {
        Self(causes(&error))
    }

    pub(super) async fn refusal(what: &str, response: Response) -> Self {
        Self(format!("{what}: {}", http::refusal(response).await))
    }
}

#[derive(Clone)]
pub struct Signed {
    config: Arc<SdkConfig>,
}

pub(super) struct Call<'a> {
    pub service: &'static str,
    pub method: Method,
    pub url: String,
    pub headers: Vec<(&'a str, &'a str)>,
    pub body: &'a [u8],
}

impl Signed {
    pub fn new(config: &SdkConfig) -> Self {
        Self { config: Arc::new(config.clone()) }
    }

    pub async fn secret(&self, name: &str) -> Result<String, AwsError> {
        let body = json!({"SecretId": name}).to_string();
        let call = Call {
            service: "secretsmanager",
            method: Method::POST,
            url: format!("{}/", self.endpoint("SECRETS_MANAGER", "secretsmanager")),
            headers: vec![
                ("content-type", "application/x-amz-json-1.1"),
                ("x-amz-target", "secretsmanager.GetSecretValue"),
            ],
            body: body.as_bytes(),
        };
        let response = self.send(&call).await?;
        if !response.status().is_success() {
            return Err(AwsError::refusal(&format!("cannot read the secret {name}"), response).await);
        }
        let secret: Value = response.json().await.map_err(AwsError::of)?;
        let text = secret["SecretString"].as_str().ok_or_else(|| AwsError(format!("the secret {name} is not text")))?;
        Ok(text.trim().into())
    }

    /// Queues an invocation, and doesn't wait for it.
    pub async fn invoke_later(&self, function: &str, event: &Value) -> Result<(), AwsError> {
        let body = event.to_string();
        let call = Call {
            service: "lambda",
            method: Method::POST,
            url: format!("{}/2015-03-31/functions/{function}/invocations", self.endpoint("LAMBDA", "lambda")),
            headers: vec![("content-type", "application/json"), ("x-amz-invocation-type", "Event")],
            body: body.as_bytes(),
        };
        match self.send(&call).await? {
            response if response.status().is_success() => Ok(()),
            response => Err(AwsError::refusal(&format!("cannot invoke {function}"), response).await),
        }
    }

    pub(super) fn region(&self) -> &str {
        self.config.region().map_or(super::DEFAULT_REGION, AsRef::as_ref)
    }

    /// `AWS_ENDPOINT_URL_{variable}`, or else `AWS_ENDPOINT_URL`.
    pub(super) fn custom_endpoint(&self, variable: &str) -> Option<String> {
        let own = std::env::var(format!("AWS_ENDPOINT_URL_{variable}")).ok().filter(|url| !url.is_empty());
        own.as_deref().or(self.config.endpoint_url()).map(|url| url.trim_end_matches('/').into())
    }

    fn endpoint(&self, variable: &str, host: &str) -> String {
        self.custom_endpoint(variable).unwrap_or_else(|| format!("https://{host}.{}.amazonaws.com", self.region()))
    }

    pub(super) async fn send(&self, call: &Call<'_>) -> Result<Response, AwsError> {
        // S3 asks for a retry after the 409 of two writes at once, and Lambda's passes when an update ends.
        let passing = |status: StatusCode| matches!(status.as_u16(), 409 | 429 | 500..);
        for attempt in 1..ATTEMPTS {
            match self.attempt(call).await {
                Ok(response) if !passing(response.status()) => return Ok(response),
                _ => tokio::time::sleep(Duration::from_millis(100) * attempt).await,
            }
        }
        self.attempt(call).await
    }

    async fn attempt(&self, call: &Call<'_>) -> Result<Response, AwsError> {
        let provider = self.config.credentials_provider().ok_or_else(|| AwsError("no AWS credentials".into()))?;
        let identity = provider.provide_credentials().await.map_err(AwsError::of)?.into();
        let mut settings = SigningSettings::default();
        if call.service == "s3" {
            settings.payload_checksum_kind = PayloadChecksumKind::XAmzSha256;
            settings.percent_encoding_mode = PercentEncodingMode::Single;
            settings.uri_path_normalization_mode = UriPathNormalizationMode::Disabled;
        }
        let params = SigningParams::builder().identity(&identity).region(self.region()).name(call.service);
        let params = params.time(SystemTime::now()).settings(settings).build().map_err(AwsError::of)?;
        let headers = call.headers.iter().copied();
        let signable =
            SignableRequest::new(call.method.as_str(), &call.url, headers.clone(), SignableBody::Bytes(call.body));
        let (signature, _) = sign(signable.map_err(AwsError::of)?, &params.into()).map_err(AwsError::of)?.into_parts();

        let mut request = http::client().map_err(AwsError)?.request(call.method.clone(), &call.url);
        for (name, value) in headers.chain(signature.headers()) {
            request = request.header(name, value);
        }
        request.body(call.body.to_vec()).timeout(TIMEOUT).send().await.map_err(AwsError::of)
    }
}
