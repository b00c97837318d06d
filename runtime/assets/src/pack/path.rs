//! Paths inside a pack. They use `/` on every system, and can't lead out of the pack.

use snout_sim::{Error, Result, bail};

/// Where `path` leads from a folder of the pack, with no `.` or `..` left in it.
pub fn normalize(folder: &str, path: &str) -> Result<String> {
    let mut normalized = String::new();
    normalize_into(&mut normalized, folder, path).map(|()| normalized)
}

/// As [`normalize`], reusing a buffer.
pub(crate) fn normalize_into(normalized: &mut String, folder: &str, path: &str) -> Result<()> {
    if path.len() > 1024 {
        bail!("the path \"{path:.40}...\" is too long");
    }
    if path.starts_with(['/', '\\']) || path.contains(':') {
        bail!("\"{path}\" is an absolute path, and a pack can only use its own files");
    }
    if path.contains('\\') {
        bail!("\"{path}\" has a backslash; write \"{}\", which works on every system", path.replace('\\', "/"));
    }
    normalized.clear();
    for part in folder.split('/').chain(path.split('/')) {
        match part {
            "" | "." => {}
            ".." if normalized.is_empty() => {
                bail!("\"{path}\" leads out of the pack, which can only use its own files")
            }
            ".." => normalized.truncate(parent(normalized).len()),
            part if normalized.is_empty() => normalized.push_str(part),
            part => normalized.extend(["/", part]),
        }
    }
    Ok(())
}

pub(crate) fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") }
}

/// The folder that a path is in.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// A file name's extension, in lower case.
pub fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// The error for a file that isn't there, which says so if only the letter case is wrong.
pub fn not_found(what: &str, name: &str, known: impl IntoIterator<Item = String>) -> Error {
    let known: Vec<String> = known.into_iter().collect();
    match known.iter().find(|other| other.to_lowercase() == name.to_lowercase()) {
        Some(right) => Error::new(format!("unknown {what} \"{name}\"; letter case matters, so write \"{right}\"")),
        None => Error::unknown(what, name, known),
    }
}
