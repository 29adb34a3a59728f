//! Golden sets: the project's own, and the operator's files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use duocthu_core::eval::{About, Case, read_cases};
use duocthu_core::reply::Source;
use duocthu_ingest::text_file::{self, Fault, MB};
use sha2::{Digest, Sha256};

use crate::SettingsError;

const BUILT_IN: &str = include_str!("../../../tests/golden/cases.jsonl");
const MOST_BYTES: u64 = 16 * MB;

pub struct GoldenSet {
    pub cases: Vec<Case>,
    /// Changes with any case.
    pub digest: String,
}

impl GoldenSet {
    /// A folder stands for the `.jsonl` files in it.
    pub fn read(with_built_in: bool, paths: &[PathBuf]) -> Result<Self, SettingsError> {
        let mut texts = Vec::from_iter(with_built_in.then(|| ("the built-in set".to_owned(), BUILT_IN.to_owned())));
        for path in paths {
            for file in files(path).map_err(|cause| unreadable(path, &cause.into()))? {
                let text = text_file::open(&file, MOST_BYTES).map_err(|cause| unreadable(&file, &cause))?;
                texts.push((file.display().to_string(), text));
            }
        }
        let (mut cases, mut homes, mut digest) = (Vec::new(), HashMap::new(), Sha256::new());
        for (name, text) in &texts {
            digest.update(text);
            for case in read_cases(text).map_err(|error| SettingsError(format!("{name}, {error}")))? {
                if let Some(home) = homes.insert(case.id.clone(), name) {
                    return Err(SettingsError(format!("{name}: the id `{}` is used before, in {home}", case.id)));
                }
                cases.push(case);
            }
        }
        if cases.is_empty() {
            return Err(SettingsError("there is no case in the files given".into()));
        }
        Ok(Self { cases, digest: format!("{:x}", digest.finalize()) })
    }
}

/// Of a run that starts now.
pub fn about(source: Source, target: Option<String>) -> About {
    About { started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(), source, target }
}

fn files(path: &Path) -> io::Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let mut files = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("jsonl")));
    files.sort();
    Ok(files)
}

fn unreadable(path: &Path, cause: &Fault) -> SettingsError {
    SettingsError(format!("{}: {cause}", path.display()))
}
