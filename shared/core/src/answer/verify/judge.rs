//! A second model's verdict on the claims that passed the code's checks.

use futures_util::future::join;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Checked, Evidence, Rejection, Verified};
use crate::model::{Session, Vote};
use crate::reply::Reason;
use crate::wording::model::JUDGING;

/// The two further verdicts, a repair and its judge; the two verdicts share one round.
const CALLS_FOR_A_VOTE: u32 = 4;
const ROUNDS_FOR_A_VOTE: u32 = 3;

#[derive(Deserialize)]
struct Verdicts {
    verdicts: Vec<Verdict>,
}

#[derive(Deserialize)]
struct Verdict {
    claim: usize,
    supported: bool,
}

impl Verdicts {
    /// A claim with no verdict, or with two that differ, is not accepted.
    fn accept(&self, claim: usize) -> bool {
        let mut own = self.verdicts.iter().filter(|verdict| verdict.claim == claim).peekable();
        own.peek().is_some() && own.all(|verdict| verdict.supported)
    }
}

/// One turn's judge. It votes at most once.
pub struct Judge<'a> {
    session: &'a Session<'a>,
    has_voted: bool,
}

impl<'a> Judge<'a> {
    pub fn new(session: &'a Session<'a>) -> Self {
        Self { session, has_voted: false }
    }

    /// The outer error is a fault of the model or the budget; the inner one holds each claim that was rejected.
    pub async fn verify(
        &mut self,
        claims: Vec<Checked>,
        evidence: &[Evidence],
    ) -> Result<Result<Vec<Verified>, Vec<Rejection>>, Reason> {
        let mut doubted: Vec<_> = (0..claims.len()).filter(|place| !claims[*place].is_quote).collect();
        if !doubted.is_empty() {
            let verdicts: Verdicts = self.session.ask(&JUDGING, &case(&claims, &doubted, evidence)).await?;
            doubted.retain(|place| !verdicts.accept(place + 1));
        }
        if !doubted.is_empty() && !self.has_voted && self.session.has_room_for(CALLS_FOR_A_VOTE, ROUNDS_FOR_A_VOTE) {
            self.has_voted = true;
            let case = case(&claims, &doubted, evidence);
            let ask = || self.session.ask::<Verdicts>(&JUDGING, &case);
            let (second, third) = join(ask(), ask()).await;
            let needed = if self.session.vote() == Vote::Majority { 2 } else { 1 };
            // A verdict that never came is no vote for the claim.
            doubted.retain(|place| second.iter().chain(&third).filter(|it| it.accept(place + 1)).count() < needed);
        }
        if doubted.is_empty() {
            return Ok(Ok(claims.into_iter().map(|claim| Verified { text: claim.text, cited: claim.cited }).collect()));
        }
        let why = "a reviewer found that its passages do not state all of it";
        Ok(Err(doubted.iter().map(|at| Rejection::of(&claims[*at].text, Reason::UnsupportedClaim, why)).collect()))
    }
}

/// The claims at `places`, with only the passages that they cite.
fn case(claims: &[Checked], places: &[usize], evidence: &[Evidence]) -> Value {
    let is_cited = |(n, _): &(usize, &Evidence)| places.iter().any(|place| claims[*place].cited.contains(n));
    let passages = evidence.iter().enumerate().filter(is_cited).map(|(at, it)| it.for_prompt(at + 1, &it.passage.text));
    let listed = places.iter().map(|place| {
        let claim = &claims[*place];
        let numbers: Vec<_> = claim.cited.iter().map(|at| at + 1).collect();
        json!({"n": place + 1, "heading": claim.heading, "text": claim.text, "passages": numbers})
    });
    json!({"passages": passages.collect::<Vec<_>>(), "claims": listed.collect::<Vec<_>>()})
}
