//! Joins the page's modules and styles into one script and one style sheet, and hashes each for the page's policy.
//!
//! The modules share one scope once joined, so their top-level names must differ, and none may be imported under
//! another name.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use sha2::{Digest, Sha256};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=page");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut script = String::new();
    join_module(Path::new("page/script"), "main.js", &mut Vec::new(), &mut script)?;
    for (name, text) in [("script", script), ("style", join_styles(Path::new("page/style"))?)] {
        fs::write(out.join(format!("{name}.sha256")), BASE64_STANDARD.encode(Sha256::digest(&text)))?;
        fs::write(out.join(name), text)?;
    }
    Ok(())
}

/// Appends a module after those that it imports. An import takes one line.
fn join_module(folder: &Path, name: &str, joined: &mut Vec<String>, script: &mut String) -> io::Result<()> {
    if joined.iter().any(|other| other == name) {
        return Ok(());
    }
    joined.push(name.to_owned());
    let source = fs::read_to_string(folder.join(name))?;
    let (imports, code): (Vec<_>, Vec<_>) = code_lines(&source).partition(|line| line.starts_with("import "));
    for import in imports {
        let name = import.split('"').nth(1).and_then(|path| path.strip_prefix("./"));
        let name = name.ok_or_else(|| io::Error::other(format!("cannot follow `{import}`")))?;
        join_module(folder, name, joined, script)?;
    }
    script.extend(code.into_iter().flat_map(|line| [line.strip_prefix("export ").unwrap_or(line), "\n"]));
    Ok(())
}

/// In the order of their names.
fn join_styles(folder: &Path) -> io::Result<String> {
    let mut paths = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "css"));
    paths.sort();
    let sheets = paths.iter().map(fs::read_to_string).collect::<io::Result<Vec<_>>>()?;
    Ok(sheets.iter().flat_map(|sheet| code_lines(sheet)).flat_map(|line| [line, "\n"]).collect())
}

/// Leaves out indentation, and lines that are only a comment.
fn code_lines(source: &str) -> impl Iterator<Item = &str> {
    let mut in_comment = false;
    source.lines().map(str::trim).filter(move |line| {
        if in_comment || line.starts_with("/*") {
            let rest = line.split_once("*/").map(|(_, rest)| rest);
            in_comment = rest.is_none();
            return rest.is_some_and(|rest| !rest.is_empty());
        }
        !line.is_empty() && !line.starts_with("//")
    })
}
