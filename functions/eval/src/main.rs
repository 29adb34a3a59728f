//! Runs the golden set against the deployed pack and model, keeps the reports in S3, and emits the scores.

mod progress;
mod publish;
mod run;

use std::path::PathBuf;
use std::time::Duration;

use duocthu_adapters::aws::{Bucket, Signed};
use duocthu_adapters::golden::GoldenSet;
use duocthu_adapters::telemetry::{self, Namespace};
use duocthu_adapters::{Services, Settings, settings};
use lambda_runtime::{Error, service_fn};

use run::Evaluator;

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Error> {
    telemetry::log_to_stderr();
    let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
    let mut settings = Settings::from_env()?;
    // Its conversations are nobody's, and a cap would have it test quotes in place of the model.
    (settings.table, settings.daily_model_turns) = (None, None);
    let services = Services::new(&settings);
    let pack = variable("DUOCTHU_PACK").map(PathBuf::from);
    let formulary = duocthu_ingest::open_or_demo(pack.as_deref()).map_err(|error| error.to_string())?;
    let own_cases = Vec::from_iter(variable("DUOCTHU_EVAL_CASES").map(PathBuf::from));
    let min_right = variable("DUOCTHU_EVAL_MIN_RIGHT").map_or(Ok(1.0), |share| settings::share(&share));
    let aws = Signed::new(services.aws().await);

    let evaluator = Evaluator {
        agent: services.agent(formulary.into()).await?,
        model: settings.model.as_ref().map(ToString::to_string),
        longest_turn: if settings.model.is_some() { settings.budget_ms } else { Duration::ZERO },
        set: GoldenSet::read(true, &own_cases)?,
        min_right: min_right.map_err(|advice| format!("DUOCTHU_EVAL_MIN_RIGHT: {advice}"))?,
        bucket: Bucket::new(aws.clone(), &variable("DUOCTHU_EVAL_BUCKET").ok_or("DUOCTHU_EVAL_BUCKET is not set")?),
        aws,
        namespace: Namespace::from_env(),
    };
    lambda_runtime::run(service_fn(|event| evaluator.invoke(event))).await
}
