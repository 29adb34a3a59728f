//! One function for each parser. An error is a fine outcome; a panic or a hang is not.

mod damage;

use std::hint::black_box;
use std::path::PathBuf;
use std::sync::{Arc, LazyLock};

use duocthu_core::agent::{Agent, Call, Ports, Settings};
use duocthu_core::clinical::review::review;
use duocthu_core::formulary::{Formulary, pack};
use duocthu_core::quantity;
use duocthu_core::request::{ChatRequest, ReviewRequest};
use duocthu_core::text::tokenize;
use duocthu_ingest::report::Report;
use duocthu_ingest::{Gathered, Sources, gather, no_pdf};

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 7] = [
    ("turns", turns),
    ("quantities", quantities),
    ("prescriptions", prescriptions),
    ("markdown", markdown),
    ("lists", lists),
    ("corrections", corrections),
    ("pack", damaged_pack),
];

/// The book that lists and corrections are given with.
const SMALL_BOOK: &str = include_str!("../inputs/markdown/monograph");

static PACK: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let built = duocthu_ingest::demo_book().ok().and_then(|book| pack::build(&book, &|| ()).ok());
    built.map(|built| built.bytes).unwrap_or_default()
});
static DEMO: LazyLock<Option<Arc<Formulary>>> =
    LazyLock::new(|| Formulary::from_bytes(PACK.clone()).ok().map(Arc::new));

/// Each line is a turn of one conversation.
fn converse(formulary: Arc<Formulary>, text: &str) {
    let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_time().build() else { return };
    let (agent, mut conversation_id) = (Agent::new(formulary, Ports::default(), Settings::default()), None);
    for line in text.lines().take(6) {
        let request = ChatRequest { conversation_id: conversation_id.clone(), ..ChatRequest::new(line) };
        if request.validate().is_ok() {
            conversation_id = Some(runtime.block_on(agent.turn(&request, Call::local())).conversation_id);
        }
    }
}

fn turns(input: &[u8]) {
    DEMO.iter().for_each(|demo| converse(Arc::clone(demo), &String::from_utf8_lossy(input)));
}

fn quantities(input: &[u8]) {
    for found in quantity::read(&tokenize(&String::from_utf8_lossy(input))) {
        black_box((found.base_value(), found.minutes_apart()));
    }
}

/// The first line is the patient.
fn prescriptions(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let (patient, prescription) = text.split_once('\n').unwrap_or(("", &text));
    DEMO.iter().for_each(|demo| prescribe(demo, patient, prescription));
}

fn prescribe(formulary: &Formulary, patient: &str, prescription: &str) {
    let request = ReviewRequest { prescription: prescription.into(), patient: Some(patient.into()) };
    black_box(review(formulary, &request).is_ok());
}

/// Looks a drug up, doses it and prescribes it. Each question is a conversation of its own.
fn consult(formulary: Formulary, drug: &str) {
    black_box(formulary.complete(drug.get(..3).unwrap_or(drug), 8).is_ok());
    prescribe(&formulary, "nữ 30 tuổi có thai, Clcr 20", &format!("{drug} 500 mg x 3 lần/ngày\nwarfarin 5 mg"));
    let formulary = Arc::new(formulary);
    for question in [
        format!("liều {drug} bé 4 tuổi 16 kg\n{drug} người lớn 60 kg Clcr 20 liều uống"),
        format!("{drug} dùng chung với warfarin\nchống chỉ định {drug}x"),
        "thuốc nào chữa gút".to_owned(),
    ] {
        converse(Arc::clone(&formulary), &question);
    }
}

/// Does all that `duocthu ingest` does. `sources` is given the paths of the small book and of the input.
fn ingest(input: &[u8], sources: fn(PathBuf, PathBuf) -> Sources) -> Option<Formulary> {
    // A mutation seldom leaves valid UTF-8, and a file that isn't is refused before any parser sees it.
    let input = String::from_utf8_lossy(input).replace('\0', " ");
    let folder = tempfile::tempdir().ok()?;
    let (book, file) = (folder.path().join("book.md"), folder.path().join("input"));
    std::fs::write(&book, SMALL_BOOK).and(std::fs::write(&file, input)).ok()?;
    let Gathered { book, notes } = gather(&sources(book, file), &mut no_pdf, &|_, _| ()).ok()?;
    let built = pack::build(&book, &|| ()).ok()?;
    let report = Report::new(&book, notes, built.report);
    black_box((report.summary(), report.page(None)));
    Formulary::from_bytes(built.bytes).ok()
}

fn as_source(_: PathBuf, file: PathBuf) -> Sources {
    Sources { paths: vec![file], ..Sources::default() }
}

fn as_brands(book: PathBuf, file: PathBuf) -> Sources {
    Sources { paths: vec![book], brand_lists: vec![file], ..Sources::default() }
}

fn as_interactions(book: PathBuf, file: PathBuf) -> Sources {
    Sources { paths: vec![book], interactions: Some(file), ..Sources::default() }
}

fn as_corrections(book: PathBuf, file: PathBuf) -> Sources {
    Sources { paths: vec![book], corrections: Some(file), ..Sources::default() }
}

fn markdown(input: &[u8]) {
    let Some(formulary) = ingest(input, as_source) else { return };
    let drug = formulary.ids().unwrap_or_default().pop().unwrap_or_default().replace('_', " ");
    consult(formulary, &drug);
}

fn lists(input: &[u8]) {
    for sources in [as_brands, as_interactions] {
        ingest(input, sources).into_iter().for_each(|formulary| consult(formulary, "Abcdin"));
    }
}

fn corrections(input: &[u8]) {
    ingest(input, as_corrections).into_iter().for_each(|formulary| consult(formulary, "testin"));
}

fn damaged_pack(input: &[u8]) {
    if let Ok(formulary) = Formulary::from_bytes(damage::apply(&PACK, input)) {
        consult(formulary, "Efferalgan");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_seeds_get_as_far_as_an_open_pack() {
        let seed = |name: &str| std::fs::read(format!("{}/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        for name in ["monograph", "group", "converted"] {
            assert!(ingest(&seed(&format!("markdown/{name}")), as_source).is_some(), "{name}");
        }
        assert!(ingest(&seed("lists/registry"), as_brands).is_some());
        assert!(ingest(&seed("lists/interactions"), as_interactions).is_some());
        assert!(ingest(&seed("corrections/each-kind"), as_corrections).is_some());
    }

    #[test]
    fn a_forged_block_gets_past_its_checksum() {
        let forged = Formulary::from_bytes(damage::apply(&PACK, &[1, 0, 18, 0, b'#'])).unwrap();
        assert!(forged.was_rebuilt() && forged.source().edition.contains('#'), "{forged:?}");
        let damaged = Formulary::from_bytes(damage::apply(&PACK, &[0, 0, 18, 0, b'#'])).unwrap();
        assert!(damaged.book().unwrap_err().to_string().contains("checksum"));
    }

    #[test]
    fn no_kept_input_panics() {
        assert!(DEMO.is_some());
        for (name, target) in TARGETS {
            let folder = format!("{}/inputs/{name}", env!("CARGO_MANIFEST_DIR"));
            let files: Vec<_> = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
            assert!(!files.is_empty(), "{name}");
            files.iter().for_each(|file| target(&std::fs::read(file).unwrap()));
        }
    }
}
