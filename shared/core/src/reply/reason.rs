//! What a turn decided, and why.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Decision {
    Answerable,
    Clarify,
    VerifyPdf,
    Abstain,
}

impl Decision {
    pub fn key(self) -> &'static str {
        match self {
            Self::Answerable => "answerable",
            Self::Clarify => "clarify",
            Self::VerifyPdf => "verify_pdf",
            Self::Abstain => "abstain",
        }
    }
}

macro_rules! reasons {
    ($($decision:ident: $($member:ident = $key:literal),+;)+) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
        pub enum Reason {
            $($(#[serde(rename = $key)] $member,)+)+
        }

        impl Reason {
            pub fn key(self) -> &'static str {
                match self { $($(Self::$member => $key,)+)+ }
            }

            pub fn decision(self) -> Decision {
                match self { $($(Self::$member)|+ => Decision::$decision,)+ }
            }
        }
    };
}

reasons! {
    Answerable: Quoted = "quoted", Grounded = "grounded", Calculated = "calculated", Urgent = "urgent",
        Smalltalk = "smalltalk";
    Clarify: NoDrug = "no_drug", DidYouMean = "did_you_mean", AmbiguousDrug = "ambiguous_drug",
        ConfirmWithoutContext = "confirm_without_context", MissingAttribute = "missing_attribute",
        MissingPopulation = "missing_population", MissingPediatricAgeOrWeight = "missing_pediatric_age_or_weight",
        ImplausiblePatient = "implausible_patient", NoIndication = "no_indication", NeedsMoreInfo = "needs_more_info";
    VerifyPdf: QuarantinedContent = "quarantined_content";
    Abstain: OutOfScope = "out_of_scope", DrugNotInFormulary = "drug_not_in_formulary",
        SectionNotInMonograph = "section_not_in_monograph", NoInteractionEvidence = "no_interaction_evidence",
        NoIndicationMatch = "no_indication_match", EvidenceInsufficient = "evidence_insufficient",
        MissingPrintedPageProvenance = "missing_printed_page_provenance",
        ClarifyLoopExhausted = "clarify_loop_exhausted",
        UncitedClaim = "uncited_claim", InvalidCitation = "invalid_citation", UngroundedNumber = "ungrounded_number",
        UnsupportedClaim = "unsupported_claim", IncompleteAnswer = "incomplete_answer",
        ProviderUnavailable = "provider_unavailable", MalformedOutput = "malformed_output",
        RequestBudgetExhausted = "request_budget_exhausted", PackUnreadable = "pack_unreadable";
}

impl Reason {
    /// Something broke: it says nothing about the book.
    pub fn is_fault(self) -> bool {
        matches!(
            self,
            Self::ProviderUnavailable | Self::MalformedOutput | Self::RequestBudgetExhausted | Self::PackUnreadable
        )
    }
}
