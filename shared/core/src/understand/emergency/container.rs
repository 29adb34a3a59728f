//! A whole bottle, blister, box or tube that someone has taken.

use crate::text::Token;
use crate::understand::cues::Cue;
use crate::understand::pieces::{Kind, Parsed};

const CONTAINERS: [&str; 10] = ["chai", "lọ", "vỉ", "vĩ", "hộp", "tuýp", "lo", "vi", "hop", "tuyp"];
const WHOLE: [&str; 12] = ["hết", "cả", "nguyên", "trọn", "sạch", "cạn", "nửa", "het", "ca", "nguyen", "tron", "sach"];
const GULPING: [&str; 9] = ["tu", "nốc", "noc", "xơi", "xoi", "nuốt", "nuot", "ực", "ngốn"];
const SWALLOWING: [&str; 10] = ["cắn", "uống", "uong", "ăn", "an", "nhai", "mút", "húp", "liếm", "ngậm"];
/// The verbs of taking are countless, so it is the others that are listed.
const NOT_TAKING: [&str; 44] = [
    "lieu", "cho", "tinh", "voi", "va", "trong", "cua", "hay", "chia", "chay", "suc", "rua", "mua", "ban", "con", "co",
    "ke", "cap", "phat", "truyen", "tiem", "chich", "pha", "boi", "thoa", "xit", "nho", "do", "vo", "be", "roi", "mat",
    "vut", "bo", "cam", "lay", "mo", "nha", "sap", "bi", "la", "khi", "gia", "can",
];
const ADVERBS: [&str; 9] = ["gan", "da", "vua", "moi", "luon", "mot", "hon", "lien", "thi"];
const FOOD: [&str; 7] = ["sua", "banh", "keo", "chao", "com", "bia", "yakult"];
/// A container that lasted fewer days may still be too much.
const SHORTEST_COURSE: u32 = 3;
const A_WEEK: u32 = 7;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Emptied {
    AtOnce,
    /// The turn does not say how fast.
    Untimed,
    OverACourse,
}

pub fn is_one(token: &Token) -> bool {
    token.is_any(&CONTAINERS) && is_written(token, &CONTAINERS)
}

pub fn emptied(parsed: &Parsed) -> Option<Emptied> {
    let (tokens, cues) = (&parsed.tokens, parsed.cues);
    let mut containers = (0..tokens.len()).filter(|at| is_one(&tokens[*at]));
    let (at, verb) = containers.find_map(|at| Some((at, verb_of(parsed, at)?)))?;
    let is_done = cues.has(Cue::Past) || is_recent(tokens) || tokens.iter().any(|it| it.is("roi"));
    let asks_leave = cues.has(Cue::Can) && !says(tokens, &["sao"], &["khong"]);
    if cues.has(Cue::Study) || (!is_done && (asks_leave || cues.any(&[Cue::Hypothetical, Cue::History]))) {
        return None;
    }
    let is_at_once = is_written(&tokens[verb], &GULPING)
        || is_recent(tokens)
        || is_in_one_go(&tokens[verb..parsed.clause_of(at).end.max(verb)]);
    let is_alarming = cues.any(&[Cue::Unattended, Cue::Mishap, Cue::Grave]);
    if is_at_once {
        Some(Emptied::AtOnce)
    } else if !is_alarming && is_a_course(parsed, at) {
        Some(Emptied::OverACourse)
    } else {
        // A cream or a spray is used up too.
        (!tokens[verb].is_any(&["dung", "xai"])).then_some(Emptied::Untimed)
    }
}

/// The verb by which all of the container at token `at` was taken.
fn verb_of(parsed: &Parsed, at: usize) -> Option<usize> {
    let (tokens, clause) = (&parsed.tokens, parsed.clause_of(at));
    let next = tokens[at + 1..].first().filter(|it| it.is_word());
    let is_of_a_medicine = !parsed.medicines.is_empty()
        || tokens.iter().any(|it| it.is_any(&["thuoc", "siro"]))
        || next.is_none_or(|it| it.is_any(&["roi", "luon", "nay", "do"]));
    let is_water =
        next.is_some_and(|it| it.is("nuoc")) && !tokens[at..clause.end.max(at)].iter().any(|it| it.is("thuoc"));
    if !is_of_a_medicine || is_water || next.is_some_and(|it| it.is_any(&FOOD)) {
        return None;
    }
    let swallows = |at: &usize| is_written(&tokens[*at], &GULPING) || is_written(&tokens[*at], &SWALLOWING);
    let is_between = |it: &&Token| is_written(it, &WHOLE) || it.is_any(&ADVERBS) || it.number().is_some();
    let start = at - tokens[clause.start.min(at)..at].iter().rev().take_while(is_between).count();
    let is_whole = tokens[start..at].iter().any(|it| is_written(it, &WHOLE));
    let is_counted = tokens[start..at].iter().any(|it| it.number().is_some() || it.is("mot"));
    let before = start.checked_sub(1).filter(|it| *it >= clause.start);
    let verb = match before {
        Some(verb) if is_whole && swallows(&verb) => Some(verb),
        Some(verb) if is_whole && !tokens[verb].is_any(&NOT_TAKING) => {
            let is_no_verb = parsed
                .pieces
                .iter()
                .any(|it| it.at.contains(&verb) && matches!(it.kind, Kind::Name { .. } | Kind::Who(_) | Kind::Figure));
            if is_no_verb {
                (clause.start..verb).rfind(swallows)
            } else {
                let is_injected = tokens[clause.start..verb].iter().any(|it| it.is_any(&["truyen", "tiem", "chich"]));
                let asks_a_dose = parsed.cues.any(&[Cue::HowMuch, Cue::Dose]) && !parsed.cues.has(Cue::Past);
                (!is_injected && !asks_a_dose).then_some(verb)
            }
        }
        // One vial may be one dose, so a count needs more than "uống".
        Some(verb) if is_counted && swallows(&verb) => {
            let is_unusual = !tokens[verb].is("uong") || is_recent(tokens) || is_in_one_go(&tokens[verb..]);
            is_unusual.then_some(verb)
        }
        // "Lấy chai X tu hết".
        _ => (at..tokens.len()).filter(swallows).find(|verb| {
            let mut after = tokens[verb + 1..].iter().skip_while(|it| it.is("gan"));
            after.next().is_some_and(|it| is_written(it, &WHOLE) && it.is_any(&["het", "sach", "can"]))
                && after.next().is_none_or(|it| it.is_symbol() || it.is_any(&["roi", "luon", "sach", "luc", "cach"]))
        }),
    };
    verb.filter(|verb| !parsed.is_negated(*verb) && !tokens[*verb].is_any(&["khong", "chua"]))
}

fn is_a_course(parsed: &Parsed, container: usize) -> bool {
    let tokens = &parsed.tokens;
    let is_stressed = tokens[..container].iter().rev().take(2).any(|it| it.is_any(&["ca", "nguyen"]));
    let shortest = if is_stressed { A_WEEK } else { SHORTEST_COURSE };
    let lasted = (container + 1..tokens.len().saturating_sub(1)).any(|at| {
        let (before, count, unit) = (&tokens[at - 1], tokens[at].number(), &tokens[at + 1]);
        let is_long = (unit.is("ngay") && count.is_some_and(|days| days >= shortest.into()))
            || (unit.is_any(&["tuan", "thang"]) && (count.is_some() || tokens[at].is("mot")));
        // Any other length of time may be the illness's, or an age.
        let is_its_own = (before.is_any(&["trong", "sau", "du"]) && at < parsed.clause_of(container).end)
            || parsed.medicines.iter().any(|name| name.end == at);
        is_long && is_its_own && !tokens.get(at + 2).is_some_and(|it| it.is_any(&["truoc", "tuoi"]))
    });
    let is_finished = tokens[..container].iter().rev().take(2).any(|it| it.is("het"))
        && !is_stressed
        && (says(tokens, &["theo"], &["don", "toa"])
            || says(tokens, &["lieu"], &["trinh"])
            || says(tokens, &["het", "xong", "du"], &["dot"])
            || says(tokens, &["chua", "khong"], &["khoi"])
            || says(tokens, &["van", "con"], &["ho"]));
    lasted || is_finished
}

fn is_recent(tokens: &[Token]) -> bool {
    says(tokens, &["tieng", "gio", "phut", "h"], &["truoc"]) || says(tokens, &["hoi", "luc", "ban", "vua"], &["nay"])
}

fn is_in_one_go(tokens: &[Token]) -> bool {
    let is_a_regimen = tokens.iter().any(|it| it.is_any(&["ngay", "tuan", "/"]));
    says(tokens, &["mot", "1", "cung"], &["luc", "hoi", "phat", "luot"])
        || (says(tokens, &["mot", "1"], &["lan"]) && !is_a_regimen)
}

fn says(tokens: &[Token], first: &[&str], second: &[&str]) -> bool {
    tokens.windows(2).any(|pair| pair[0].is_any(first) && pair[1].is_any(second))
}

/// With its accents: "tu" is not "từ", nor "vỉ" "vì".
fn is_written(token: &Token, any: &[&str]) -> bool {
    any.iter().any(|word| token.text.chars().flat_map(char::to_lowercase).eq(word.chars()))
}
