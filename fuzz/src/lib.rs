//! One function for each parser. An error is a fine outcome; a panic or a hang is not.

use std::hint::black_box;
use std::sync::{Arc, LazyLock};

use duocthu_core::agent::{Agent, Call, Ports, Settings};
use duocthu_core::clinical::review::review;
use duocthu_core::formulary::{Formulary, pack};
use duocthu_core::quantity;
use duocthu_core::request::{ChatRequest, ReviewRequest};
use duocthu_core::text::tokenize;

pub type Target = fn(&[u8]);

pub const TARGETS: [(&str, Target); 5] = [
    ("turns", turns),
    ("quantities", quantities),
    ("prescriptions", prescriptions),
    ("markdown", markdown),
    ("pack", damaged_pack),
];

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
    let request = ReviewRequest { prescription: prescription.into(), patient: Some(patient.into()) };
    black_box(DEMO.as_ref().map(|demo| review(demo, &request).is_ok()));
}

fn markdown(input: &[u8]) {
    if let Ok(formulary) = duocthu_ingest::from_markdown(&String::from_utf8_lossy(input)) {
        let name = formulary.ids().unwrap_or_default().concat().replace('_', " ");
        converse(Arc::new(formulary), &format!("liều {name} bé 4 tuổi 16 kg\nngười lớn 60 kg Clcr 20"));
    }
}

/// Each four bytes of the input are a place in the demo's pack and the byte to put there. Any left over cut it short.
fn damaged_pack(input: &[u8]) {
    let (mut bytes, (edits, rest)) = (PACK.clone(), input.as_chunks::<4>());
    for [low, middle, high, byte] in edits {
        let place = u32::from_le_bytes([*low, *middle, *high, 0]) as usize % PACK.len();
        bytes[place] = *byte;
    }
    if let [low, high] = rest {
        bytes.truncate(u16::from_le_bytes([*low, *high]).into());
    }
    if let Ok(formulary) = Formulary::from_bytes(bytes) {
        black_box(formulary.complete("par", 8).is_ok());
        converse(Arc::new(formulary), "liều Efferalgan người lớn\nwarfarn\nthuốc nào chữa gút");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
