//! Has a model rewrite a quoted draft as cited claims.

use super::{Draft, Question};
use crate::formulary::Formulary;
use crate::model::Session;
use crate::reply::Reason;
use crate::understand::Frame;

#[derive(Debug)]
pub enum Outcome {
    Written(Draft),
    /// The draft holds nothing for a model to phrase.
    Unchanged,
    Ask(Question),
    Refused(Reason),
}

pub async fn rewrite(_: &Session<'_>, _: &Formulary, _question: &str, _: &Frame, _quoted: &Draft) -> Outcome {
    Outcome::Unchanged
}
