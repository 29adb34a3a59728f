//! Has a model rewrite a quoted draft as cited claims: write, check, judge, and repair once.

mod ask;
mod layout;

use serde::Deserialize;
use serde_json::json;

use super::verify::{Checked, Claim, Judge, Rejection, Verifier};
use super::{Draft, Question};
use crate::formulary::{Formulary, PackError};
use crate::model::Session;
use crate::reply::{Reason, Stage};
use crate::understand::Frame;
use crate::wording::model::WRITING;
use ask::Missing;
use layout::Layout;

#[derive(Debug)]
pub enum Outcome {
    Written(Draft),
    /// The draft holds nothing for a model to phrase.
    Unchanged,
    Ask(Question),
    Refused(Reason),
}

#[derive(Deserialize)]
struct Writing {
    outcome: Choice,
    #[serde(default)]
    claims: Vec<Claim>,
    #[serde(default)]
    missing: Option<Missing>,
    #[serde(default)]
    offer: Vec<usize>,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Choice {
    Claims,
    Insufficient,
    Ask,
}

/// Replaces the draft's quotes by verified claims. Sums, warnings and notes stay as code wrote them.
///
/// `question` stands alone: it carries all that earlier turns settled.
pub async fn rewrite(
    session: &Session<'_>,
    formulary: &Formulary,
    question: &str,
    frame: &Frame,
    quoted: &Draft,
) -> Outcome {
    // A survey asks for every branch under its label, and damaged text is best seen beside the book's own words.
    if frame.survey || quoted.needs_quarantined() {
        return Outcome::Unchanged;
    }
    match Layout::of(formulary, frame, quoted) {
        Ok(Some(layout)) => write(session, formulary, question, frame, &layout).await.unwrap_or_else(Outcome::Refused),
        Ok(None) => Outcome::Unchanged,
        Err(_) => Outcome::Refused(Reason::PackUnreadable),
    }
}

async fn write(
    session: &Session<'_>,
    formulary: &Formulary,
    question: &str,
    frame: &Frame,
    layout: &Layout<'_>,
) -> Result<Outcome, Reason> {
    let unreadable = |_: PackError| Reason::PackUnreadable;
    let verifier = Verifier::new(formulary, layout.evidence()).map_err(unreadable)?;
    let mut judge = Judge::new(session);
    let mut data = json!({"passages": layout.for_prompt(), "question": question});
    let (mut was_insufficient, mut first_failure) = (false, None);
    session.enter(Stage::Writing);
    loop {
        let writing: Writing = session.ask(&WRITING, &data).await?;
        if writing.outcome != Choice::Claims || writing.claims.is_empty() {
            let missing = writing.missing.filter(|_| writing.outcome == Choice::Ask);
            let back = missing.and_then(|it| ask::question(it, &writing.offer, layout.evidence(), frame, question));
            match (first_failure, back) {
                (Some(reason), _) => return Err(reason),
                (None, Some(back)) => return Ok(Outcome::Ask(back)),
                (None, None) if was_insufficient => return Err(Reason::EvidenceInsufficient),
                (None, None) => was_insufficient = true,
            }
            continue;
        }

        session.enter(Stage::Verifying);
        // The code's checks cost nothing, so they all come before the judge.
        let verdict = match check(&verifier, layout, &writing.claims).map_err(unreadable)? {
            Ok(checked) => judge.verify(checked, layout.evidence()).await?,
            Err(rejections) => Err(rejections),
        };
        let rejections = match verdict {
            Ok(verified) => return Ok(Outcome::Written(layout.fill(&verified))),
            Err(rejections) => rejections,
        };
        let reason = gravest(&rejections);
        session.reject(reason);
        if first_failure.replace(reason).is_some() {
            return Err(reason);
        }
        session.enter(Stage::Repairing);
        data["rejected"] = json!(rejections);
    }
}

fn check(
    verifier: &Verifier,
    layout: &Layout,
    claims: &[Claim],
) -> Result<Result<Vec<Checked>, Vec<Rejection>>, PackError> {
    let checked = match verifier.check_all(claims) {
        Ok(checked) => checked,
        Err(rejections) => return Ok(Err(rejections)),
    };
    let mut omissions = verifier.omissions(&checked, &layout.quoted_words())?;
    omissions.extend(layout.uncited(&checked));
    Ok(if omissions.is_empty() { Ok(checked) } else { Err(omissions) })
}

fn gravest(rejections: &[Rejection]) -> Reason {
    use Reason::*;
    let by_gravity = [PackUnreadable, UncitedClaim, InvalidCitation, UngroundedNumber, UnsupportedClaim];
    let found = by_gravity.into_iter().find(|reason| rejections.iter().any(|it| it.reason == *reason));
    found.unwrap_or(IncompleteAnswer)
}
