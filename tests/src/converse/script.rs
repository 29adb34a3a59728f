//! The ways that the scripted model can behave.

use std::str::FromStr;
use std::time::Duration;

use serde_json::{Value, json};

use super::writer::{self, Lie};
use super::{Call, Move};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Script {
    /// Rewords every passage truthfully. As a reader it adds nothing to the rules, and as a judge it accepts all.
    Faithful,
    /// Gets a number wrong at first, and mends it when told.
    SubtlyWrong,
    /// Tells this lie every time, and as a judge accepts all.
    Lying(Lie),
    /// Faithful, after this long.
    Slow(Duration),
    Hung,
    Throttled,
    /// HTTP 500.
    Failing,
    Denied,
    CutOff,
    Malformed,
}

impl Script {
    pub fn play(self, call: &Call) -> Move {
        match self {
            Self::SubtlyWrong if call.data.get("rejected").is_none() => Move::Say(output(call, Some(Lie::Tenfold))),
            Self::Faithful | Self::SubtlyWrong => Move::Say(output(call, None)),
            Self::Lying(lie) => Move::Say(output(call, Some(lie))),
            Self::Slow(pause) => Move::After(pause, Box::new(Self::Faithful.play(call))),
            Self::Hung => Move::Hang,
            Self::Throttled => Move::Fail(429),
            Self::Failing => Move::Fail(500),
            Self::Denied => Move::Fail(403),
            Self::CutOff => Move::CutOff(output(call, None)),
            Self::Malformed => Move::Babble("Vâng! Liều là 9 999 mg. {\"claims\": [".to_owned()),
        }
    }
}

fn output(call: &Call, lie: Option<Lie>) -> Value {
    match call.task {
        "understand" => json!({"turn_type": "", "drugs": [], "sections": []}),
        "write" => writer::write(&call.data, lie),
        _ => writer::verdicts(&call.data, true),
    }
}

impl FromStr for Script {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let pause = name.strip_prefix("slow:").and_then(|millis| millis.parse().ok());
        Ok(match name {
            "faithful" => Self::Faithful,
            "subtly-wrong" => Self::SubtlyWrong,
            "lying" => Self::Lying(Lie::Tenfold),
            "hung" => Self::Hung,
            "throttled" => Self::Throttled,
            "failing" => Self::Failing,
            "denied" => Self::Denied,
            "cut-off" => Self::CutOff,
            "malformed" => Self::Malformed,
            _ => Self::Slow(Duration::from_millis(pause.ok_or(
                "the scripts are faithful, subtly-wrong, lying, slow:MS, hung, throttled, failing, denied, cut-off \
                 and malformed",
            )?)),
        })
    }
}
