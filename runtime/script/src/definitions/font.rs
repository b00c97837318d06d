//! Reads `font(name, { ... })`.

use snout_assets::font;
use snout_gfx::{Font, Sheet};
use snout_sim::{Result, UVec2, limits};

use super::Builder;
use crate::options::{Node, Setting};

pub(super) fn font(builder: &Builder, node: &Node) -> Result<Font> {
    let Some(file) = node.get("file") else {
        return Err(node.error("a font needs a \"file\": a PNG, TrueType or OpenType"));
    };
    if font::is_bitmap(file.text()?) {
        node.record(&["file", "frame", "characters"])?;
        let frame = node.read("frame", |frame| frame.pair(|side| side.whole(1, limits::FONT_SIZE)))?;
        let frame = frame.ok_or_else(|| node.error("a PNG font needs the size of a \"frame\", such as { 8, 8 }"))?;
        let image = file.resolve(|path| builder.files.image(path))?;
        let sheet = Sheet::new(image, Some(UVec2::from(frame))).map_err(|error| node.blame(error))?;
        match node.get("characters") {
            Some(characters) => characters.resolve(|characters| font::from_sheet(&sheet, Some(characters))),
            None => font::from_sheet(&sheet, None),
        }
    } else {
        let size = node.record(&["file", "size"])?.read("size", |size| size.whole(1, limits::FONT_SIZE))?;
        let size = size.ok_or_else(|| node.error("a TrueType or OpenType font needs a \"size\" in pixels"))?;
        file.resolve(|path| font::from_outlines(&builder.files.packs, path, size))
    }
}
