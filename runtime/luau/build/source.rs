//! Finds Luau's source, and makes a patched copy of it.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use diffy::patch_set::{FileOperation, ParseOptions, PatchSet};

use crate::{Result, files};

/// The same release as in `Cargo.toml`, so Cargo has fetched it.
const MANIFEST: &str = r#"
[package]
name = "probe"
edition = "2024"
[lib]
path = "none"
[dependencies]
luau0-src = "=0.24.0"
[workspace]
"#;

/// Returns the folder of the copy, which is under `output`.
pub fn patched(output: &Path) -> Result<PathBuf> {
    let luau = output.join("luau");
    copy(&find(output)?, &luau)?;
    for path in files(Path::new("patches"), "patch")? {
        // Git on Windows may have checked it out with other line ends.
        let text = fs::read_to_string(&path)?.replace("\r\n", "\n");
        for file in PatchSet::parse(&text, ParseOptions::unidiff()) {
            let file = file?;
            let (FileOperation::Modify { original, .. }, Some(patch)) = (file.operation(), file.patch().as_text())
            else {
                return Err(format!("{} may only edit text files", path.display()).into());
            };
            let target = luau.join(&**original);
            let edited = diffy::apply(&fs::read_to_string(&target)?, patch);
            fs::write(target, edited.map_err(|error| format!("{}: {original}: {error}", path.display()))?)?;
        }
    }
    Ok(luau)
}

/// `luau0-src` doesn't say where it is, but Cargo does, for a package that depends on it.
fn find(output: &Path) -> Result<PathBuf> {
    let manifest = output.join("Cargo.toml");
    fs::write(&manifest, MANIFEST)?;
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["metadata", "--offline", "--format-version=1", "--filter-platform", &env::var("HOST")?]);
    let answer = cargo.arg("--manifest-path").arg(manifest).output()?;
    if !answer.status.success() {
        return Err(format!("can't find luau0-src: {}", String::from_utf8_lossy(&answer.stderr)).into());
    }
    let metadata: serde_json::Value = serde_json::from_slice(&answer.stdout)?;
    let package = metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == "luau0-src");
    let manifest = package.and_then(|it| it["manifest_path"].as_str()).ok_or("Cargo doesn't list luau0-src")?;
    Ok(Path::new(manifest).with_file_name("luau"))
}

fn copy(from: &Path, to: &Path) -> Result<()> {
    if from.is_file() {
        // Unlike `fs::copy`, this doesn't keep a read-only file so.
        return Ok(fs::write(to, fs::read(from)?)?);
    }
    fs::create_dir_all(to)?;
    fs::read_dir(from)?.try_for_each(|entry| {
        let entry = entry?;
        copy(&entry.path(), &to.join(entry.file_name()))
    })
}
