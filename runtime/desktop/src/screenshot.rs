//! The file that `--screenshot` writes: a PNG that says what it is, so that a sprite is never taken for an old one.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use snout_gfx::Canvas;

use crate::output::Kind;

const KEYWORD: &str = "Software";
const SOFTWARE: &str = "Snout";

pub const KIND: Kind = Kind { name: "a screenshot", is_at: |path| is_screenshot(path).unwrap_or(false) };

fn is_screenshot(path: &Path) -> Result<bool> {
    let reader = png::Decoder::new(BufReader::new(File::open(path)?)).read_info()?;
    Ok(reader.info().uncompressed_latin1_text.iter().any(|it| it.keyword == KEYWORD && it.text == SOFTWARE))
}

pub fn write(path: &Path, canvas: &Canvas) -> Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, canvas.size().x, canvas.size().y);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk(KEYWORD.into(), SOFTWARE.into())?;
    encoder.write_header()?.write_image_data(canvas.bytes())?;
    fs::write(path, bytes).with_context(|| format!("can't write {}", path.display()))
}
