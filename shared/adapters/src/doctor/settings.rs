//! Settings that are accepted, and are probably not what was meant.

use std::time::Duration;

use super::Check;
use crate::Settings;

/// The variables that no flag reads: the functions' own, then the tests'.
const WITHOUT_FLAG: [&str; 10] = [
    "METRICS_NAMESPACE",
    "REQUIRE_CALLER",
    "IMAGE_BUCKET",
    "EVAL_BUCKET",
    "EVAL_CASES",
    "TOOLS",
    "BIN",
    "BUILT",
    "SAMPLES",
    "FUNCTIONS",
];
/// A turn with a model reads, writes and judges, in one call after another.
const SHORTEST_MODEL_BUDGET: Duration = Duration::from_secs(10);

/// Names those of the variables that are `set` which look like ours, and which nothing reads.
pub fn unknown_variables(command: &clap::Command, set: impl Iterator<Item = String>) -> Option<Check> {
    let is_ours = |name: &str| name.to_ascii_uppercase().starts_with("DUOCTHU_");
    let has_no_flag = |name: &str| name.strip_prefix("DUOCTHU_").is_some_and(|rest| WITHOUT_FLAG.contains(&rest));
    let mut unknown: Vec<String> =
        set.filter(|name| is_ours(name) && !has_no_flag(name) && !reads(command, name)).collect();
    unknown.sort();
    let mend = "Check the spelling against docs/settings.md";
    (!unknown.is_empty()).then(|| Check::warning("variables", format!("nothing reads {}", unknown.join(", ")), mend))
}

fn reads(command: &clap::Command, name: &str) -> bool {
    command.get_arguments().any(|arg| arg.get_env().is_some_and(|variable| variable == name))
        || command.get_subcommands().any(|inner| reads(inner, name))
}

pub(super) fn short_budget(settings: &Settings) -> Option<Check> {
    (settings.model.is_some() && settings.budget_ms < SHORTEST_MODEL_BUDGET).then(|| {
        let detail =
            format!("{} ms is short for a turn, which calls the model several times", settings.budget_ms.as_millis());
        Check::warning("budget", detail, "Raise DUOCTHU_BUDGET_MS to 10000 or more")
    })
}

#[cfg(test)]
mod tests {
    use clap::{Arg, Command};

    use super::*;

    #[test]
    fn a_misspelt_variable_is_named() {
        let command = Command::new("top").subcommand(Command::new("inner").arg(Arg::new("model").env("DUOCTHU_MODEL")));
        let check = |set: &[&str]| unknown_variables(&command, set.iter().map(|&name| name.to_owned()));
        assert!(check(&["HOME", "DUOCTHU_MODEL", "DUOCTHU_TOOLS"]).is_none());
        let found = check(&["duocthu_model", "DUOCTHU_MODLE"]).unwrap();
        assert_eq!(found.detail, "nothing reads DUOCTHU_MODLE, duocthu_model");
    }

    #[test]
    fn a_budget_too_short_for_a_model_is_a_warning() {
        let with = |budget: &str| Settings::from_flags(["--model", "openai:any", "--budget-ms", budget]).unwrap();
        assert!(short_budget(&with("40")).is_some());
        assert!(short_budget(&with("10000")).is_none());
        assert!(short_budget(&Settings::from_flags(["--budget-ms", "40"]).unwrap()).is_none());
    }
}
