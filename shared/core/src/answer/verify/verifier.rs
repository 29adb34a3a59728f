//! The code's checks, over one set of passages.

use std::sync::OnceLock;

use super::rule::{Rule, Text};
use super::{Checked, Claim, Evidence, Rejection, Section, check, omission};
use crate::formulary::{Formulary, LABEL_SEPARATOR, PackError};
use crate::reply::Reason;
use crate::text::{nfc, tokenize};
use crate::vocabulary;

pub const MOST_CLAIM_CHARS: usize = 4_000;
/// Each figure is held against the others, so their number bounds the work.
const MOST_FIGURES: usize = 80;
/// So is each patient, route and direction.
const MOST_FACTS: usize = 3 * MOST_FIGURES;

pub struct Verifier<'e> {
    formulary: &'e Formulary,
    rules: Vec<Rule<'e>>,
    /// Each is kept at the place of its first passage, and read when it is first cited.
    sections: Vec<OnceLock<Section>>,
}

impl<'e> Verifier<'e> {
    pub fn new(formulary: &'e Formulary, evidence: &'e [Evidence]) -> Result<Self, PackError> {
        let rules = evidence.iter().map(|evidence| Rule::read(formulary, evidence)).collect::<Result<_, _>>()?;
        Ok(Self { formulary, rules, sections: evidence.iter().map(|_| OnceLock::new()).collect() })
    }

    /// Checks every claim. Claims in a row that cite the same passages are shown as one, so they are checked as one.
    pub fn check_all(&self, claims: &[Claim]) -> Result<Vec<Checked>, Vec<Rejection>> {
        let (mut passed, mut failed) = (Vec::new(), Vec::new());
        for run in claims.chunk_by(|one, next| one.passages == next.passages) {
            let text = run.iter().map(|claim| tidy(&claim.text)).collect::<Vec<_>>().join(" ");
            match self.check(&Claim::new(text, run[0].passages.clone())) {
                Ok(checked) => passed.push(checked),
                Err(rejection) => failed.push(rejection),
            }
        }
        if failed.is_empty() { Ok(passed) } else { Err(failed) }
    }

    pub fn check(&self, claim: &Claim) -> Result<Checked, Rejection> {
        let refuse = |reason, why: &str| Rejection::of(&claim.text, reason, why);
        let cited = self.places(claim).map_err(|(reason, why)| refuse(reason, why))?;
        if claim.text.chars().count() > MOST_CLAIM_CHARS {
            return Err(refuse(Reason::UnsupportedClaim, &format!("it is over {MOST_CLAIM_CHARS} characters")));
        }
        let text = tidy(&claim.text);
        if !text.contains(char::is_alphanumeric) {
            return Err(refuse(Reason::UnsupportedClaim, "it says nothing"));
        }
        let evidence = self.rules[cited[0]].evidence;
        let is_quote = cited.len() == 1 && is_quote(&text, &self.rules[cited[0]]);
        if !is_quote {
            let unreadable = |error: PackError| refuse(Reason::PackUnreadable, &error.to_string());
            let with_section = |place: &usize| Ok((&self.rules[*place], self.section(*place)?));
            let sources = cited.iter().map(with_section).collect::<Result<Vec<_>, _>>().map_err(unreadable)?;
            let read = Text::read(self.formulary, &[], &text, true).map_err(unreadable)?;
            if read.facts().filter(|fact| fact.quantity().is_some()).count() > MOST_FIGURES {
                return Err(refuse(Reason::UngroundedNumber, &format!("it holds over {MOST_FIGURES} figures")));
            }
            if read.facts().count() > MOST_FACTS {
                return Err(refuse(Reason::UnsupportedClaim, "it says too many things at once; split it"));
            }
            check::claim(&read, &sources).map_err(|miss| refuse(miss.reason, &miss.why))?;
        }
        let shown = [evidence.passage.section.title()].into_iter().chain(evidence.labels());
        let heading = [evidence.drug.named.name.as_str()].into_iter().chain(shown.filter(|_| evidence.under_heading));
        Ok(Checked { text, cited, heading: heading.collect::<Vec<_>>().join(LABEL_SEPARATOR), is_quote })
    }

    fn places(&self, claim: &Claim) -> Result<Vec<usize>, (Reason, &'static str)> {
        let servable = |place: &usize| self.rules.get(*place).is_some_and(|it| it.evidence.passage.is_servable());
        let places = claim.passages.iter().map(|number| number.checked_sub(1).filter(servable));
        let mut places: Vec<_> =
            places.collect::<Option<_>>().ok_or((Reason::InvalidCitation, "it cites a passage that was not given"))?;
        places.sort_unstable();
        places.dedup();
        let first = self.rules[*places.first().ok_or((Reason::UncitedClaim, "it cites no passage"))?].evidence;
        // A claim is shown under one heading, which must be true of all that it cites.
        let shares_heading = |place: &usize| {
            let other = self.rules[*place].evidence;
            is_same_section(first, other) && first.labels() == other.labels()
        };
        if first.under_heading && !places.iter().all(shares_heading) {
            return Err((
                Reason::InvalidCitation,
                "it cites passages of different drugs, sections or labels; split it",
            ));
        }
        Ok(places)
    }

    fn section(&self, place: usize) -> Result<&Section, PackError> {
        let evidence = self.rules[place].evidence;
        let first = self.rules.iter().position(|rule| is_same_section(rule.evidence, evidence)).unwrap_or(place);
        if let Some(section) = self.sections[first].get() {
            return Ok(section);
        }
        let section = Section::read(self.formulary, &evidence.drug, evidence.passage.section)?;
        Ok(self.sections[first].get_or_init(|| section))
    }

    /// What the claims leave out of the passages, of which the writer saw `quoted`.
    pub fn omissions(&self, claims: &[Checked], quoted: &[&str]) -> Result<Vec<Rejection>, PackError> {
        let read = |text: &str, is_claim| Text::read(self.formulary, &[], text, is_claim);
        let said = claims.iter().map(|claim| read(&claim.text, true)).collect::<Result<Vec<_>, _>>()?;
        let mut found = Vec::new();
        for (place, (rule, quoted)) in self.rules.iter().zip(quoted).enumerate() {
            let source = read(quoted, false)?;
            let citing = |test: &dyn Fn(usize) -> bool| -> Vec<&Text> {
                let cites = |(claim, _): &(&Checked, &Text)| claim.cited.iter().any(|place| test(*place));
                claims.iter().zip(&said).filter(cites).map(|(_, text)| text).collect()
            };
            let own = citing(&|other| other == place);
            let lost = if rule.evidence.passage.section == vocabulary::Section::Contraindications {
                omission::item(&source, &own, |word| rule.is_about(word))
            } else {
                // A maximum that stands alone caps every dose under the same labels.
                let is_capped = |other: usize| {
                    let (limit, dose) = (rule.evidence, self.rules[other].evidence);
                    let stands_alone = !omission::gives_a_dose(&source) && is_same_section(limit, dose);
                    other == place || (stands_alone && dose.labels().starts_with(&limit.labels()))
                };
                let has_dose = citing(&is_capped).into_iter().any(omission::gives_a_dose);
                has_dose.then(|| omission::maximum(&source, &own)).flatten()
            };
            found.extend(lost.map(|what| Rejection::incomplete(&what, place)));
        }
        Ok(found)
    }
}

fn is_same_section(one: &Evidence, other: &Evidence) -> bool {
    one.drug.named.is_same_drug(&other.drug.named) && one.passage.section == other.passage.section
}

/// One line with a full stop, and without the citation marks and emphasis that a model adds. Code adds the marks.
fn tidy(text: &str) -> String {
    let text = nfc(text).replace(|letter: char| letter.is_control(), " ").replace("**", "");
    let is_mark =
        |inside: &str| !inside.is_empty() && inside.chars().all(|it| it.is_ascii_digit() || ", ".contains(it));
    let mut parts = text.split('[');
    let mut unmarked = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']') {
            Some((inside, rest)) if is_mark(inside) => {
                unmarked.truncate(unmarked.trim_end().len());
                unmarked.push_str(rest);
            }
            _ => unmarked.extend(["[", part]),
        }
    }
    // Only what the checks can see is kept: the tokens, and whether a space parts them.
    let spaced = tokenize(&unmarked).into_iter().flat_map(|token| [if token.glued { "" } else { " " }, token.text]);
    let line = spaced.collect::<String>().trim().to_owned();
    if line.ends_with(['.', ':', ';', '…']) { line } else { line + "." }
}

/// Whole sentences in a row, with no condition left behind in an earlier one.
fn is_quote(text: &str, rule: &Rule) -> bool {
    let letters = |text: &str| -> String {
        text.trim_end_matches('.').chars().filter(|it| !it.is_whitespace()).flat_map(char::to_lowercase).collect()
    };
    let (wanted, sentences) = (letters(text), &rule.text.sentences[rule.text.labels..]);
    let sets_scene = sentences.iter().position(|it| it.colon.is_some() || it.facts().next().is_some());
    let starts = 0..sets_scene.map_or(sentences.len(), |place| place + 1);
    rule.evidence.under_heading
        && starts.into_iter().any(|start| {
            let runs = sentences[start..].iter().scan(String::new(), |run, sentence| {
                run.push_str(&sentence.text);
                Some(letters(run))
            });
            runs.take_while(|run| wanted.starts_with(run.as_str())).any(|run| run == wanted)
        })
}
