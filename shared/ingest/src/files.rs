//! Finds the sources on the disk, and writes what is built from them.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use crate::{IngestError, SourceFault};

/// Each file once, with those of a folder in its place.
pub fn list(paths: &[PathBuf]) -> Result<Vec<PathBuf>, IngestError> {
    let mut files = Vec::new();
    for path in paths {
        if path.is_dir() {
            files.extend(files_in(path).map_err(|fault| fault.at(path))?);
        } else {
            files.push(path.clone());
        }
    }
    let mut seen = BTreeSet::new();
    files.retain(|path| seen.insert(fs::canonicalize(path).unwrap_or_else(|_| path.clone())));
    Ok(files)
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>, SourceFault> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|path| {
        let hidden = path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        !hidden && !path.is_dir() && ["md", "markdown", "pdf"].iter().any(|extension| has_extension(path, extension))
    });
    files.sort();
    if files.is_empty() { Err(SourceFault::EmptyFolder) } else { Ok(files) }
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub fn is_pdf(path: &Path) -> bool {
    let mut start = [0; 5];
    has_extension(path, "pdf")
        || (path.is_file()
            && File::open(path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && &start == b"%PDF-")
}

/// Replaces the file in one step, so that a failure leaves the old one whole and a running server keeps its copy.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), IngestError> {
    let write = || -> io::Result<()> {
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // Created as any file is, since a temporary file's own mode would hide the pack from a server's user.
        let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist(path).map(drop).map_err(|error| error.error)
    };
    write().map_err(|cause| IngestError::Unwritable { path: path.to_owned(), cause })
}
