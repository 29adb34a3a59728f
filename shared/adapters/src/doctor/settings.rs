//! Settings that are accepted, and are probably not what was meant.

use std::time::Duration;

use super::Check;
use crate::Settings;
use crate::settings::ModelName;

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

pub(super) fn doubts(settings: &Settings) -> impl Iterator<Item = Check> {
    let logged = settings.log_questions.then(|| {
        let mend = "Unset DUOCTHU_LOG_QUESTIONS, or guard the log as a patient record";
        Check::warning("privacy", "questions and patients' facts are logged", mend)
    });
    [without_effect(settings), short_budget(settings), logged].into_iter().flatten()
}

/// Half of a service's settings leave it off, and nothing else says so.
fn without_effect(settings: &Settings) -> Option<Check> {
    let Settings { model, judge_model, model_options, search, .. } = settings;
    let is_open_ai = |name: &ModelName| matches!(name, ModelName::OpenAi(_));
    let searches = search.qdrant_url.is_some();
    let embeds_by_url = searches && is_open_ai(&search.embedding_model);
    let uses_model_url =
        model.iter().chain(judge_model).any(is_open_ai) || (embeds_by_url && search.embedding_url.is_none());
    let needs = [
        (
            uses_model_url,
            "DUOCTHU_MODEL=openai:…",
            vec![("MODEL_URL", settings.model_url.is_some()), ("MODEL_KEY", settings.model_key.is_some())],
        ),
        (
            model.is_some(),
            "DUOCTHU_MODEL",
            vec![
                ("JUDGE_MODEL", judge_model.is_some()),
                ("MODEL_JSON", model_options.json.is_some()),
                ("MODEL_EFFORT", model_options.effort.is_some()),
                ("MODEL_CACHE", model_options.cache.is_some()),
                ("DAILY_MODEL_TURNS", settings.daily_model_turns.is_some()),
            ],
        ),
        (
            searches,
            "DUOCTHU_QDRANT_URL",
            vec![
                ("QDRANT_KEY", search.qdrant_key.is_some()),
                ("QDRANT_KEY_SECRET", search.qdrant_key_secret.is_some()),
                ("EMBEDDING_MODEL", is_open_ai(&search.embedding_model)),
            ],
        ),
        (
            embeds_by_url,
            "DUOCTHU_QDRANT_URL and DUOCTHU_EMBEDDING_MODEL=openai:…",
            vec![("EMBEDDING_URL", search.embedding_url.is_some()), ("EMBEDDING_KEY", search.embedding_key.is_some())],
        ),
    ];
    let mut idle = Vec::new();
    for (_, needed, names) in needs.iter().filter(|(is_met, ..)| !is_met) {
        let set = names.iter().filter(|(_, is_set)| *is_set);
        idle.extend(set.map(|(name, _)| format!("DUOCTHU_{name} does nothing without {needed}")));
    }
    (!idle.is_empty()).then(|| Check::warning("unused", idle.join("; "), "Set what is missing, or unset the rest"))
}

fn short_budget(settings: &Settings) -> Option<Check> {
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
    fn a_setting_that_does_nothing_is_named_with_what_it_needs() {
        let idle = |flags: &str| without_effect(&Settings::from_flags(flags.split(' ')).unwrap()).map(|it| it.detail);
        for (flags, named) in [
            ("--model-url http://127.0.0.1", "DUOCTHU_MODEL_URL"),
            ("--model bedrock:any --model-key k", "DUOCTHU_MODEL_KEY"),
            ("--qdrant-key k", "without DUOCTHU_QDRANT_URL"),
            ("--qdrant-url http://127.0.0.1 --embedding-url http://127.0.0.1", "DUOCTHU_EMBEDDING_URL"),
        ] {
            assert!(idle(flags).unwrap().contains(named), "{flags}");
        }
        assert_eq!(idle("--model openai:any --model-url http://127.0.0.1 --daily-model-turns 9"), None);
        assert_eq!(
            idle("--qdrant-url http://127.0.0.1 --embedding-model openai:any --model-url http://127.0.0.1"),
            None
        );
    }

    #[test]
    fn a_budget_too_short_for_a_model_is_a_warning() {
        let with = |budget: &str| Settings::from_flags(["--model", "openai:any", "--budget-ms", budget]).unwrap();
        assert!(short_budget(&with("40")).is_some());
        assert!(short_budget(&with("10000")).is_none());
        assert!(short_budget(&Settings::from_flags(["--budget-ms", "40"]).unwrap()).is_none());
    }
}
