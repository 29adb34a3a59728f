//! What a turn tells of a relative, which is no fact about the patient.

use super::pieces::Parsed;
use super::roles::is_sure_name;
use super::{Frame, Remark};
use crate::patient::Patient;
use crate::text::{Token, span_of, tokenize};
use crate::vocabulary::Section;
use crate::wording::turn::FATHERING;

const KIN: [&str; 15] =
    ["mẹ", "me", "má", "bố", "bo", "ba", "cha", "ông", "bà", "anh", "chị", "chồng", "chong", "vợ", "vo"];
const WHOSE: [&str; 14] =
    ["cua", "be", "chau", "toi", "em", "bn", "benh", "nhan", "ruot", "noi", "ngoai", "trai", "gai", "thi"];
/// With one of these, the relative is the patient or speaks for one.
const NOT_THEIR_OWN: [&str; 10] = ["lieu", "tuoi", "kg", "con", "chau", "noi", "bao", "ke", "khai", "biet"];
const TAKING: [&str; 5] = ["uong", "dung", "xai", "tiem", "chich"];

fn is_written(token: &Token, words: &[&str]) -> bool {
    words.contains(&token.text.to_lowercase().as_str())
}

fn is_kin(token: &Token) -> bool {
    token.is_any(&["me", "ma", "bo", "ba", "cha", "ong", "anh", "chi", "chong", "vo"]) && is_written(token, &KIN)
}

fn is_a_stop(token: &Token) -> bool {
    token.is_any(&[",", ".", ";", "?", "\n", "(", ")", "nhung"])
}

/// The text without a relative's allergy or disease, and the words taken out. Any doubt leaves the text whole.
pub fn set_aside(text: &str) -> Option<(String, String)> {
    let tokens = tokenize(text);
    let opens = |at: usize| at == 0 || is_a_stop(&tokens[at - 1]) || tokens[at - 1].is_any(&["co", "ma"]);
    let family_at = |at: usize| {
        let opens_with =
            |words: &[&str]| words.iter().enumerate().all(|(n, word)| tokens.get(at + n).is_some_and(|it| it.is(word)));
        [&["gia", "dinh"][..], &["tien", "su", "gia", "dinh"]]
            .into_iter()
            .find(|words| opens_with(words))
            .map(<[_]>::len)
    };
    let start = (0..tokens.len()).find(|at| opens(*at) && (is_kin(&tokens[*at]) || family_at(*at).is_some()))?;
    let family = family_at(start);
    let state = start + family.unwrap_or(1);
    let state = state + tokens[state..].iter().take_while(|it| it.is_any(&WHOSE)).count();
    if !tokens.get(state)?.is_any(&["di", "bi", "mac", "co", "tung", "tien", "suy"]) {
        return None;
    }
    // "Bà bị gút, BN 70 tuổi" is one person.
    let is_a_parent = family.is_some() || is_written(&tokens[start], &KIN[..7]);
    let is_the_patients = tokens[start..state].iter().any(|it| it.is_any(&["bn", "nhan"]));
    let is_the_speakers = tokens[start..state].iter().any(|it| it.is_any(&["toi", "em"]));
    let names_the_patient = |at: usize| {
        let word = &tokens[at];
        let is_a_subject = || tokens.get(at + 1).is_some_and(|next| next.number().is_some() || next.is_any(&TAKING));
        is_written(word, &["bé", "be", "trẻ"])
            || (is_written(word, &["con", "cháu", "chau"]) && is_a_subject())
            || (word.is("bn") && (is_the_patients || (is_a_parent && !is_the_speakers)))
            || (is_written(word, &["tôi", "em"]) && is_the_speakers && is_a_subject())
    };
    let end =
        (state..tokens.len()).find(|at| is_a_stop(&tokens[*at]) || names_the_patient(*at)).unwrap_or(tokens.len());
    let rest = || (0..start).chain(end..tokens.len());
    // A relative's drug may be what a child swallowed, and a mother's reaches her baby.
    let may_matter = tokens[state..end].iter().any(|it| it.is_any(&TAKING) || it.is_any(&NOT_THEIR_OWN))
        || tokens
            .iter()
            .any(|it| it.is_any(&["bu", "thai", "bau", "giong", "deu"]) || is_written(it, &["cũng", "cung"]))
        || rest().any(|at| is_kin(&tokens[at]));
    if may_matter || !rest().any(names_the_patient) {
        return None;
    }
    let at = span_of(&tokens[start..end]);
    let kept = format!("{}{}", &text[..at.start], &text[at.end..]);
    Some((kept.trim_start_matches([',', ' ']).to_owned(), text[at].to_owned()))
}

/// The man takes the drug and his partner is the one to conceive, so the question is about fathering a child.
pub fn ask_for_the_father(parsed: &Parsed, frame: &mut Frame) {
    let tokens = &parsed.tokens;
    let mut verbs = (0..tokens.len()).filter(|at| tokens[*at].is_any(&TAKING));
    let (Some(verb), None) = (verbs.next(), verbs.next()) else { return };
    let subject = &tokens[parsed.clause_of(verb).start..verb];
    let is_his = subject.iter().any(|it| is_written(it, &["chồng", "chong", "xã", "trai", "nam"]))
        && !subject
            .iter()
            .any(|it| it.is_any(&["vo", "thai", "bau", "cho", "bao", "mua", "dua", "noi", "keu", "khuyen", "hoi"]))
        && subject.last().is_some_and(|it| it.is_any(&["dang", "chong", "xa", "trai"]))
        && parsed.pieces.iter().any(|piece| is_sure_name(piece) && (verb..verb + 3).contains(&piece.at.start));
    let is_about_a_child = tokens.iter().any(|it| it.is_any(&["thai", "bau"]))
        || tokens.windows(2).any(|pair| pair[0].is_any(&["co", "sinh"]) && is_written(&pair[1], &["con"]));
    if is_his && is_about_a_child && frame.names() == 1 && frame.emergency.is_none() {
        (frame.patient, frame.suitability, frame.topic) = (Patient::default(), false, FATHERING.to_owned());
        frame.sections.clear();
        frame.hints = vec![Section::Pregnancy, Section::Precautions, Section::AdverseEffects];
        frame.remarks = vec![Remark::FathersDrug];
    }
}
