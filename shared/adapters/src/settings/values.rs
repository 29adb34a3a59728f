//! How each kind of value is written.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use duocthu_core::model::Vote;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum ModelName {
    Bedrock(String),
    OpenAi(String),
}

impl FromStr for ModelName {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim().split_once(':') {
            Some(("bedrock", id)) if !id.is_empty() => Ok(Self::Bedrock(id.into())),
            Some(("openai", name)) if !name.is_empty() => Ok(Self::OpenAi(name.into())),
            _ => Err("write bedrock:MODEL_ID or openai:MODEL"),
        }
    }
}

impl fmt::Display for ModelName {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bedrock(id) => write!(formatter, "bedrock:{id}"),
            Self::OpenAi(name) => write!(formatter, "openai:{name}"),
        }
    }
}

pub fn web_address(text: &str) -> Result<String, &'static str> {
    let address = text.trim().trim_end_matches('/');
    match address.split_once("://") {
        Some(("http" | "https", rest)) if !rest.is_empty() && !rest.contains(char::is_whitespace) => Ok(address.into()),
        _ => Err("write an address that starts with http:// or https://"),
    }
}

pub fn share(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("write a number from 0 to 1, as in 0.95")
}

pub(super) fn millis(text: &str) -> Result<Duration, &'static str> {
    let millis = text.trim().parse().ok().filter(|millis| (1..=3_600_000).contains(millis));
    millis.map(Duration::from_millis).ok_or("write whole milliseconds, from 1 to 3600000")
}

pub(super) fn vote(text: &str) -> Result<Vote, &'static str> {
    match text.trim() {
        "majority" => Ok(Vote::Majority),
        "any" => Ok(Vote::Any),
        _ => Err("write majority or any"),
    }
}

/// Strict, since a misspelt "no" must not send questions abroad or into a log.
pub(super) fn yes_or_no(text: &str) -> Result<bool, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "true" | "yes" | "on" | "1" => Ok(true),
        "false" | "no" | "off" | "0" => Ok(false),
        _ => Err("write true or false"),
    }
}
