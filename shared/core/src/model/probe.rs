//! One real call that shows whether a model can be used, and if not, how to mend that.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::{Models, Role, output};
use crate::ports::ModelError;
use crate::wording::model::{JUDGING, PROBE_SENTENCE};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProbeFailure {
    pub cause: String,
    pub mend: &'static str,
}

/// Has the model judge one sentence against itself, with the product's own prompt and schema. Returns the time taken.
pub async fn probe(models: &Models, role: Role, timeout: Duration) -> Result<Duration, ProbeFailure> {
    let data = json!({
        "passages": [{"n": 1, "text": PROBE_SENTENCE}],
        "claims": [{"n": 1, "text": PROBE_SENTENCE, "passages": [1]}],
    });
    let prompt = JUDGING.prompt(data.to_string(), timeout);
    let started = Instant::now();
    let reply = tokio::time::timeout(timeout, models.of(role).complete(&prompt)).await;
    let reply = reply.unwrap_or_else(|_| Err(ModelError::Transient(format!("no reply in {} ms", timeout.as_millis()))));
    let verdicts = reply.and_then(|reply| output::parse::<Value>(&reply.text).map_err(ModelError::Malformed));
    match verdicts {
        Ok(verdicts) if verdicts["verdicts"][0]["supported"] == true => Ok(started.elapsed()),
        Ok(_) => Err(ProbeFailure {
            cause: "the model replied, but did not find a sentence supported by itself".to_owned(),
            mend: "Choose a stronger model: with this one most answers would be withheld",
        }),
        Err(error) => Err(ProbeFailure { mend: mend(&error), cause: error.to_string() }),
    }
}

fn mend(error: &ModelError) -> &'static str {
    let says = |words: &[&str]| words.iter().any(|word| error.to_string().to_lowercase().contains(word));
    match error {
        ModelError::Transient(_) if says(&["http 429"]) => "Try again later, or raise the model's quota",
        ModelError::Transient(_) => "Check that the model's server is up, and DUOCTHU_MODEL_URL or the AWS region",
        ModelError::Refused(_) if says(&["on-demand throughput"]) => {
            "This region serves the model only through others. Choose another, or put `global.` or `apac.` before its id \
             and set DUOCTHU_ALLOW_CROSS_REGION=true"
        }
        ModelError::Refused(_) if says(&["marketplace", "use case"]) => {
            "Call the model once in Bedrock's console, as a user who may accept its Marketplace terms and fill in its form"
        }
        ModelError::Refused(_) if says(&["http 401", "http 403", "credential", "identity"]) => {
            "Check the AWS credentials and their right to bedrock:InvokeModel on this model, or DUOCTHU_MODEL_KEY"
        }
        ModelError::Refused(_) => {
            "Check the model's name, and its region or URL. If they are right, set DUOCTHU_MODEL_JSON=prompt, \
             DUOCTHU_MODEL_EFFORT=none and DUOCTHU_MODEL_CACHE=false, which every model takes"
        }
        ModelError::Malformed(_) => "Set DUOCTHU_MODEL_JSON to schema or tool, or choose a stronger model",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_usual_refusals_of_a_first_call_each_get_their_own_advice() {
        for (cause, advice) in [
            ("HTTP 400 ValidationException: a.b with on-demand throughput isn't supported", "ALLOW_CROSS_REGION"),
            ("HTTP 403 AccessDeniedException: not authorized for aws-marketplace:Subscribe", "Marketplace terms"),
            ("HTTP 404 ResourceNotFoundException: use case details have not been submitted", "its form"),
            ("HTTP 403 AccessDeniedException", "bedrock:InvokeModel"),
        ] {
            assert!(mend(&ModelError::Refused(cause.into())).contains(advice), "{cause}");
        }
    }
}
