//! Puts a game into the browser's runtime, which is a page with a `{{snout:NAME}}` for each thing that it lacks.

use anyhow::{Context, Result, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use snout_assets::pack::Manifest;

const GENERATOR: &[u8] = br#"<meta name="generator" content="Snout "#;
const MARK: &str = "{{snout:";
/// The page holds the game about three times over as it loads, and a browser may allow a tab little more than 1 GiB.
const MAX_GAME_BYTES: usize = 256 << 20;
/// Each part moves the loading bar.
const PART_BYTES: usize = 192 << 10;

/// Whether a file that starts so is the runtime, or was exported from it.
pub fn is_page(start: &[u8]) -> bool {
    start.starts_with(b"<!doctype html>") && start.windows(GENERATOR.len()).any(|window| window == GENERATOR)
}

/// Whether it is a page that has no game yet.
pub fn is_runtime(bytes: &[u8]) -> bool {
    is_page(bytes) && str::from_utf8(bytes).is_ok_and(|text| text.contains("{{snout:game}}"))
}

pub fn page(
    runtime: &[u8],
    zip: &[u8],
    manifest: &Manifest,
    icon_png: Option<&[u8]>,
    licences: &str,
) -> Result<String> {
    ensure!(
        zip.len() <= MAX_GAME_BYTES,
        "the game is too large for a browser: the limit is {} MiB",
        MAX_GAME_BYTES >> 20
    );
    let name = manifest.name.as_deref().unwrap_or_default();
    // In one pass, so that nothing in the game's own text is taken for a mark.
    let mut pieces = str::from_utf8(runtime)?.split(MARK);
    let mut page = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (mark, rest) = piece.split_once("}}").context("the runtime is damaged")?;
        page += &match mark {
            "name" => escape(name),
            "title" => escape(manifest.title.as_deref().unwrap_or(name)),
            "licences" => escape(licences),
            "icon" => BASE64_STANDARD.encode(icon_png.unwrap_or_default()),
            "size" => (runtime.len() + zip.len() / 3 * 4).to_string(),
            "game" => zip.chunks(PART_BYTES).map(part).collect(),
            _ => anyhow::bail!("the runtime is damaged"),
        };
        page += rest;
    }
    Ok(page)
}

fn part(bytes: &[u8]) -> String {
    format!("<script>download.add(\"game\", \"{}\")</script>\n", BASE64_STANDARD.encode(bytes))
}

/// For an element's text or a quoted attribute. A brace is escaped so that an export is never taken for a runtime.
fn escape(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;").replace('{', "&#123;")
}
