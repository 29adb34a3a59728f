//! A question back that a model chose. It picks the fact and the passages; every word is the code's or the book's.

use serde::Deserialize;

use crate::answer::Question;
use crate::answer::verify::Evidence;
use crate::reply::{QuickReply, Reason};
use crate::understand::Frame;
use crate::wording::model::{SEE_THE_SOURCE, WHICH_INDICATION, WHICH_POPULATION, WHICH_ROUTE};

const MOST_OFFERS: usize = 6;

#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Missing {
    Population,
    Route,
    Indication,
    None,
}

/// None when the fact is known already, or when the passages leave nothing to choose between.
pub(super) fn question(
    missing: Missing,
    offer: &[usize],
    evidence: &[Evidence],
    frame: &Frame,
    asked: &str,
) -> Option<Question> {
    let scopes = offer.iter().filter_map(|number| evidence.get(number.checked_sub(1)?)).map(|it| &it.passage.scope);
    let (reason, text, all): (_, _, Vec<&str>) = match missing {
        Missing::Population if frame.patient.populations().is_empty() => {
            let populations = scopes.flat_map(|scope| &scope.populations).map(|population| population.title());
            (Reason::MissingPopulation, WHICH_POPULATION, populations.collect())
        }
        Missing::Route if frame.routes.len() != 1 => {
            let routes = scopes.flat_map(|scope| &scope.routes).map(|route| route.title());
            (Reason::NeedsMoreInfo, WHICH_ROUTE, routes.collect())
        }
        Missing::Indication => {
            let uses = scopes.filter_map(|scope| scope.indications.last()).map(String::as_str);
            (Reason::NeedsMoreInfo, WHICH_INDICATION, uses.collect())
        }
        Missing::Population | Missing::Route | Missing::None => return None,
    };
    let distinct = all.iter().enumerate().filter(|(place, choice)| !all[..*place].contains(choice));
    let mut quick_replies: Vec<_> = distinct.take(MOST_OFFERS).map(|(_, choice)| QuickReply::saying(*choice)).collect();
    (quick_replies.len() > 1).then(|| {
        quick_replies.push(QuickReply::new(SEE_THE_SOURCE, asked).quoted());
        Question { reason, text: text.to_owned(), quick_replies }
    })
}
