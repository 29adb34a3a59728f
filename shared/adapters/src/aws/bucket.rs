//! Objects in a private S3 bucket.

use reqwest::{Method, Response, StatusCode};

use super::signed::{AwsError, Call, Signed};

#[derive(Clone)]
pub struct Bucket {
    aws: Signed,
    name: String,
}

pub struct Object {
    pub bytes: Vec<u8>,
    pub etag: String,
}

/// What must be under a key for a write to happen.
#[derive(Debug, Clone, Copy)]
pub enum Expect<'a> {
    Anything,
    Nothing,
    Etag(&'a str),
}

impl Bucket {
    pub fn new(aws: Signed, name: &str) -> Self {
        Self { aws, name: name.into() }
    }

    pub async fn get(&self, key: &str) -> Result<Option<Object>, AwsError> {
        let call = Call { service: "s3", method: Method::GET, url: self.url(key), headers: Vec::new(), body: &[] };
        let response = self.aws.send(&call).await?;
        if response.status().is_success() {
            let etag = etag(&response);
            return Ok(Some(Object { bytes: response.bytes().await.map_err(AwsError::of)?.into(), etag }));
        }
        // A missing bucket is a 404 too, and is no missing object.
        let refusal = AwsError::refusal(&format!("cannot read s3://{}/{key}", self.name), response).await;
        if refusal.0.contains("<Code>NoSuchKey</Code>") { Ok(None) } else { Err(refusal) }
    }

    /// Returns the new ETag, or `None` if someone else wrote first.
    pub async fn put(
        &self,
        key: &str,
        content_type: &str,
        body: &[u8],
        expect: Expect<'_>,
    ) -> Result<Option<String>, AwsError> {
        let mut headers = vec![("content-type", content_type)];
        headers.extend(match expect {
            Expect::Anything => None,
            Expect::Nothing => Some(("if-none-match", "*")),
            Expect::Etag(etag) => Some(("if-match", etag)),
        });
        let call = Call { service: "s3", method: Method::PUT, url: self.url(key), headers, body };
        let response = self.aws.send(&call).await?;
        match response.status() {
            status if status.is_success() => Ok(Some(etag(&response))),
            // An attempt whose answer was lost makes its own retry fail the condition.
            StatusCode::PRECONDITION_FAILED => {
                Ok(self.get(key).await?.filter(|found| found.bytes == body).map(|found| found.etag))
            }
            _ => Err(AwsError::refusal(&format!("cannot write s3://{}/{key}", self.name), response).await),
        }
    }

    fn url(&self, key: &str) -> String {
        let escape = |byte: u8| match byte {
            _ if byte.is_ascii_alphanumeric() || b"/-_.~".contains(&byte) => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        let key: String = key.bytes().map(escape).collect();
        match self.aws.custom_endpoint("S3") {
            Some(endpoint) => format!("{endpoint}/{}/{key}", self.name),
            None => format!("https://{}.s3.{}.amazonaws.com/{key}", self.name, self.aws.region()),
        }
    }
}

fn etag(response: &Response) -> String {
    response.headers().get("etag").and_then(|value| value.to_str().ok()).unwrap_or_default().into()
}
