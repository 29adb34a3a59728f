//! Finds what one drug's monograph says of another drug.

use std::sync::Arc;

use smol_str::SmolStr;

use super::{Party, excerpt};
use crate::clinical::classes::{Cue, Identity, Line, Reference, Via, is_member, is_slip};
use crate::clinical::reading::{Reading, Sentence};
use crate::formulary::{Drug, Formulary, Named, PackError, Passage};
use crate::vocabulary::Section;

/// The words of one passage that bear on a pair.
#[derive(Debug)]
pub struct Evidence {
    pub passage: Arc<Passage>,
    pub words: String,
    pub via: Via,
    pub forbids: bool,
}

struct Search<'a> {
    drug: &'a Drug,
    own: &'a Identity,
    other: &'a Identity,
    misprints: Vec<SmolStr>,
}

pub fn evidence(formulary: &Formulary, host: &Party, other: &Party) -> Result<Vec<Evidence>, PackError> {
    // In a group's monograph, a fellow member's name is the subject and never the other drug.
    let Some(drug) = host.drug.as_ref().filter(|_| host.id != other.id) else { return Ok(Vec::new()) };
    let reading = Reading::of(&drug.monograph);
    let misprints = misprints(formulary, reading, other)?;
    let any_of_them = other.class.map(|class| other.identity.with_all_of(class));
    let search =
        Search { drug, own: &host.identity, other: any_of_them.as_ref().unwrap_or(&other.identity), misprints };
    let (mut found, mut next) = (Vec::new(), 0);
    for number in reading.candidates(search.other, &search.misprints) {
        let passage = &reading.sentences[number].passage;
        if number >= next && drug.owns(passage) {
            let in_passage = |sentence: &&Sentence| Arc::ptr_eq(&sentence.passage, passage);
            let first = number - reading.sentences[..number].iter().rev().take_while(in_passage).count();
            next = number + reading.sentences[number..].iter().take_while(in_passage).count();
            found.extend(search.in_passage(&reading.sentences[first..next]));
        }
    }
    Ok(found)
}

/// The book's words that are a slip for the drug's name, and no other drug's name.
fn misprints(formulary: &Formulary, reading: &Reading, other: &Party) -> Result<Vec<SmolStr>, PackError> {
    let mut found = Vec::new();
    for word in reading.long_words.iter().filter(|_| other.is_established()) {
        if other.identity.keys.iter().any(|key| is_slip(word, key))
            && !is_member(word)
            && !matches!(formulary.resolve(word)?, Some(Named::Drug(named)) if named.id != other.id)
        {
            found.push(word.clone());
        }
    }
    Ok(found)
}

impl Search<'_> {
    fn in_passage(&self, sentences: &[Sentence]) -> Option<Evidence> {
        let first = sentences.first()?;
        let (passage, section) = (&first.passage, first.passage.section);
        let in_labels = first.labels.iter().flat_map(|labels| self.references(labels, None, section, true));
        let mut vias: Vec<_> = in_labels.map(|reference| reference.via).collect();
        let under_ban = first.labels.as_ref().is_some_and(|labels| labels.has(Cue::Forbids));
        let own_label = first.line.words.iter().position(|word| word == ":");
        // A passage whose label names the drug is all about the pair.
        let mut whole = !vias.is_empty();
        let (mut forbids, mut following) = (whole && under_ban, false);
        let mut parts: Vec<(usize, String)> = Vec::new();
        for (place, sentence) in sentences.iter().enumerate() {
            let references = self.references(&sentence.line, Some(sentence.text()), section, false);
            let in_label =
                place == 0 && references.iter().any(|found| own_label.is_some_and(|end| found.at.end <= end));
            whole |= in_label && section == Section::Interactions;
            following = !references.is_empty() || whole || (following && self.continues(sentence));
            if !following {
                continue;
            }
            let listed = !references.is_empty() && (in_label || own_label.is_none());
            let bans =
                section == Section::Contraindications || sentence.line.has(Cue::Forbids) || (under_ban && listed);
            forbids |= bans && !self.is_about_other_members(&sentence.line);
            parts.push((place, excerpt::shortened(sentence, &references)));
            vias.extend(references.into_iter().map(|reference| reference.via));
        }
        let forbids = forbids && section != Section::Incompatibilities;
        Some(Evidence {
            via: vias.into_iter().min()?,
            words: excerpt::joined(first, &parts),
            passage: passage.clone(),
            forbids,
        })
    }

    fn references(&self, line: &Line, text: Option<&str>, section: Section, is_label: bool) -> Vec<Reference> {
        let mut found = line.references(self.other);
        for (at, word) in line.words.iter().enumerate().filter(|(_, word)| self.misprints.contains(word)) {
            let written = text.and_then(|text| text[line.starts[at]..].split(|c: char| !c.is_alphabetic()).next());
            found.push(Reference { at: at..at + 1, via: Via::Misprint(written.unwrap_or(word).to_owned()) });
        }
        let about_the_patient = matches!(section, Section::Contraindications | Section::Precautions);
        found.retain(|reference| {
            let class = match reference.via {
                Via::Class(class) | Via::Stem(class) => Some(class),
                Via::Name | Via::Misprint(_) => None,
            };
            let shared = match class {
                Some(class) => self.own.classes.contains(&class),
                None => line.names(self.own).any(|own| own == reference.at),
            };
            let in_passing = section == Section::Precautions && class.is_some_and(|class| class.is_broad());

            !(about_the_patient && line.is_allergen(reference.at.start))
                && (!in_passing || line.has(Cue::Together))
                && (!shared || (class.is_some() && self.means_another(line, reference, section, is_label)))
        });
        found
    }

    /// A monograph mostly names its own class to speak of itself.
    fn means_another(&self, line: &Line, reference: &Reference, section: Section, is_label: bool) -> bool {
        let (before, after) = (&line.words[..reference.at.start], &line.words[reference.at.end..]);
        let names_itself = line.names(self.own).any(|own| own.end <= before.len());
        let opens = before.len() <= 2 && (is_label || after.iter().take(6).any(|word| word == ":"));
        let with = before.iter().rev().take(3).any(|word| word == "voi");
        let listed = names_itself && before.iter().any(|word| word == ":");
        let another = after.iter().take(3).any(|word| word == "khac");
        let together = line.has(Cue::Together);
        match section {
            Section::Interactions => opens || listed || (with && (names_itself || another)) || (another && together),
            Section::Incompatibilities => with,
            _ => together && (another || (with && names_itself)),
        }
    }

    /// The advice that follows a mention, up to where the book turns to another drug.
    fn continues(&self, sentence: &Sentence) -> bool {
        let goes_on = sentence.line.cues.contains(&(0, Cue::Follows));
        match sentence.passage.section {
            Section::Interactions => !sentence.line.names_a_third([self.own, self.other]),
            _ => goes_on,
        }
    }

    /// A ban on simvastatin is none on rosuvastatin.
    fn is_about_other_members(&self, line: &Line) -> bool {
        let members = &self.drug.monograph.members;
        self.drug.named.member.is_some()
            && line.names(self.own).next().is_none()
            && line.names(&Identity::named(members)).next().is_some()
    }
}
