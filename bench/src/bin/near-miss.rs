//! Times the near-miss lookup on slips of a pack's own names. The benchmark runs it beside rapidfuzz.

use std::error::Error;
use std::io::stdout;
use std::path::PathBuf;
use std::time::Instant;

use duocthu_core::formulary::Formulary;
use serde_json::json;

const QUERIES: usize = 1000;
const MOST_EDITS: usize = 2;

/// One or two letters dropped, added or changed, in turn.
fn slip(name: &str, turn: usize) -> String {
    let mut typed = name.to_owned();
    for edit in 0..=turn % MOST_EDITS {
        let (at, letter) = ((turn / 6 + 3 * edit) % typed.len(), char::from(b'a' + (turn / 2 % 26) as u8));
        match (turn / 2 + edit) % 3 {
            0 => typed.replace_range(at..=at, ""),
            1 => typed.insert(at, letter),
            _ => typed.replace_range(at..=at, &letter.to_string()),
        }
    }
    typed
}

fn main() -> Result<(), Box<dyn Error>> {
    let pack: PathBuf = std::env::args_os().nth(1).ok_or("usage: near-miss PACK")?.into();
    let formulary = Formulary::open(&pack)?;
    let names = formulary.name_keys()?;
    let long_enough = names.iter().filter(|name| name.len() >= 5);
    let mut lookups = Vec::new();
    for (turn, name) in long_enough.step_by(names.len() / QUERIES + 1).enumerate() {
        let typed = slip(name, turn);
        let start = Instant::now();
        let nearest = formulary.nearest_name(&typed, MOST_EDITS)?;
        let seconds = start.elapsed().as_secs_f64();
        lookups.push(json!({"typed": typed, "nearest": nearest.map(|near| near.key), "seconds": seconds}));
    }
    Ok(serde_json::to_writer(stdout().lock(), &json!({"names": names, "lookups": lookups}))?)
}
