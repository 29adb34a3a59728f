//! What a client sends, and its limits. An unknown field is refused, since it may hold a patient's facts.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::vocabulary::{Population, keyed};

pub const MAX_MESSAGE_CHARS: usize = 2_000;
pub const MAX_PRESCRIPTION_CHARS: usize = 8_000;
pub const MAX_PRESCRIPTION_DRUGS: usize = 40;
pub const MAX_ID_CHARS: usize = 128;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ChatRequest {
    pub message: String,
    /// From the previous reply. Without it a new conversation starts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub conversation_id: Option<String>,
    /// Repeating it returns the stored reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub request_id: Option<String>,
    #[serde(default)]
    pub style: Style,
    /// Patient facts to drop before the turn, by their names in `context`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub forget: Vec<Fact>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Style {
    /// A model writes the answer, if one is set.
    #[default]
    Auto,
    /// The book's own words.
    Quote,
}

keyed! {
    /// Something that a conversation carries from turn to turn.
    Fact {
        Drug = "drug", "thuốc";
        Section = "section", "mục";
        Route = "route", "đường dùng";
        Indication = "indication", "chỉ định";
        Populations = "populations", "đối tượng";
        Age = "age_months", "tuổi";
        Weight = "weight_kg", "cân nặng";
        Height = "height_cm", "chiều cao";
        Sex = "sex", "giới";
        Creatinine = "creatinine", "creatinin";
        Clearance = "clcr_ml_min", "Clcr";
        Dialysis = "dialysis", "lọc máu";
        PregnancyWeeks = "pregnancy_weeks", "tuổi thai";
        Allergies = "allergies", "dị ứng";
        Conditions = "conditions", "bệnh kèm theo";
        Child = "tre_em", "trẻ em";
        Newborn = "tre_so_sinh", "trẻ sơ sinh";
        Adult = "nguoi_lon", "người lớn";
        Elderly = "nguoi_cao_tuoi", "người cao tuổi";
        Pregnant = "phu_nu_co_thai", "có thai";
        Breastfeeding = "phu_nu_cho_con_bu", "cho con bú";
        Renal = "suy_than", "suy thận";
        Hepatic = "suy_gan", "suy gan";
    }
}

impl Fact {
    /// That the patient is in this one population.
    pub fn of(population: Population) -> Self {
        Self::from_key(population.key()).unwrap_or(Self::Populations)
    }

    pub fn is_the_patients(self) -> bool {
        !matches!(self, Self::Drug | Self::Section | Self::Route | Self::Indication)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ReviewRequest {
    /// The prescription as pasted.
    pub prescription: String,
    /// Age, weight, kidneys, allergies and conditions, in free text.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub patient: Option<String>,
}

/// A request that breaks a limit.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("`{field}` {problem}")]
pub struct InvalidRequest {
    pub field: &'static str,
    pub problem: String,
}

impl ChatRequest {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn validate(&self) -> Result<(), InvalidRequest> {
        require_text("message", &self.message, MAX_MESSAGE_CHARS)?;
        limit("conversation_id", self.conversation_id.as_deref().unwrap_or_default(), MAX_ID_CHARS)?;
        self.request_id.as_deref().map_or(Ok(()), |id| require_text("request_id", id, MAX_ID_CHARS))
    }
}

impl ReviewRequest {
    pub fn validate(&self) -> Result<(), InvalidRequest> {
        require_text("prescription", &self.prescription, MAX_PRESCRIPTION_CHARS)?;
        limit("patient", self.patient.as_deref().unwrap_or_default(), MAX_MESSAGE_CHARS)
    }
}

fn require_text(field: &'static str, text: &str, most: usize) -> Result<(), InvalidRequest> {
    if text.trim().is_empty() {
        return Err(InvalidRequest { field, problem: "is empty".into() });
    }
    limit(field, text, most)
}

/// Counts composed characters, so that decomposed accents don't use up the limit.
fn limit(field: &'static str, text: &str, most: usize) -> Result<(), InvalidRequest> {
    if text.len() > most && crate::text::nfc(text).chars().count() > most {
        return Err(InvalidRequest { field, problem: format!("is longer than {most} characters") });
    }
    Ok(())
}
