//! Which of a provider's failures are worth another try.

use std::error::Error;

use aws_sdk_bedrockruntime::error::{ProvideErrorMetadata, SdkError};
use duocthu_core::ports::ModelError;

/// Enough of a provider's message to name the fault.
const MOST_CHARS: usize = 300;

pub(crate) fn by_status(status: u16, message: &str) -> ModelError {
    let message: String = message.chars().filter(|letter| !letter.is_control()).take(MOST_CHARS).collect();
    let cause = format!("HTTP {status} {message}").trim_end().to_owned();
    match status {
        200..300 => ModelError::Malformed("the body is not in the provider's format".to_owned()),
        408 | 424 | 429 | 500.. => ModelError::Transient(cause),
        _ => ModelError::Refused(cause),
    }
}

pub(crate) fn of_bedrock<E: ProvideErrorMetadata + Error + 'static>(error: SdkError<E>) -> ModelError {
    match &error {
        SdkError::ServiceError(service) => {
            let said = [service.err().code(), service.err().message()].into_iter().flatten().collect::<Vec<_>>();
            by_status(service.raw().status().as_u16(), &said.join(": "))
        }
        SdkError::ConstructionFailure(_) => ModelError::Refused(root_cause(&error)),
        // Neither a timeout nor a lost connection: there are no credentials, or no region.
        SdkError::DispatchFailure(failure) if failure.is_other() && failure.as_other().is_none() => {
            ModelError::Refused(root_cause(&error))
        }
        _ => ModelError::Transient(root_cause(&error)),
    }
}

/// The outer errors of an HTTP client say only that a request failed.
pub(crate) fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| error.to_string(), root_cause)
}
