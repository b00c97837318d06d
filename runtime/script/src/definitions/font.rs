//! Reads `font(name, { ... })`.

use std::rc::Rc;

use indexmap::{IndexMap, IndexSet};
use snout_assets::font::{self, FontFile, Format};
use snout_gfx::{Face, Font, Sheet};
use snout_sim::{Error, Name, Result, UVec2, limits};

use super::Builder;
use crate::options::{Data, Node, Setting};

const COMMON_KEYS: [&str; 3] = ["file", "fallback", "line_height"];

struct Definition {
    face: Rc<Face>,
    /// Their positions among the fonts.
    fallbacks: Vec<usize>,
    line_height: Option<u32>,
}

/// Adds to the gallery each font that can be read.
pub(super) fn add_all(builder: &Builder, nodes: &IndexMap<Name, Node>) {
    if nodes.is_empty() {
        return;
    }
    let built_in = Rc::new(Face::built_in());
    let definitions: Vec<_> =
        nodes.values().map(|node| builder.attempt(read(builder, node, nodes, &built_in))).collect();
    for (position, name) in nodes.keys().enumerate() {
        let Some(definition) = &definitions[position] else { continue };
        let mut chain = IndexSet::new();
        follow(&definitions, position, &mut chain);
        let faces = chain.iter().filter_map(|position| Some(Rc::clone(&definitions[*position].as_ref()?.face)));
        let font = Font::new(faces.collect(), Rc::clone(&built_in), definition.line_height);
        builder.gallery.borrow_mut().add_font(name.clone(), font);
    }
}

/// Adds a font, then its fallbacks with theirs. Two may fall back on each other.
fn follow(definitions: &[Option<Definition>], position: usize, chain: &mut IndexSet<usize>) {
    if let (Some(definition), true) = (&definitions[position], chain.insert(position)) {
        definition.fallbacks.iter().for_each(|fallback| follow(definitions, *fallback, chain));
    }
}

fn read(builder: &Builder, node: &Node, fonts: &IndexMap<Name, Node>, built_in: &Rc<Face>) -> Result<Definition> {
    let face = match node.get("file") {
        Some(file) => Rc::new(face(builder, node, file)?),
        None => node.record(&COMMON_KEYS).map(|_| Rc::clone(built_in))?,
    };
    let names = match node.get("fallback") {
        Some(name @ Node { data: Data::Text(_), .. }) => std::slice::from_ref(name),
        _ => node.items("fallback")?,
    };
    let position = |name: &str| fonts.get_index_of(name).ok_or_else(|| Error::unknown("font", name, fonts.keys()));
    Ok(Definition {
        face,
        fallbacks: names.iter().map(|name| name.resolve(position)).collect::<Result<_>>()?,
        line_height: node.read("line_height", |height| height.whole(1, crate::limits::LINE_HEIGHT))?,
    })
}

fn face(builder: &Builder, node: &Node, path: &Node) -> Result<Face> {
    let file = path.resolve(|name| FontFile::read(&builder.files.packs, name))?;
    let allow = |keys: &[&str]| node.record(&[&COMMON_KEYS, keys].concat());
    let face = match file.format() {
        Format::Sheet => return sheet(builder, allow(&["frame", "characters"])?, path),
        Format::BmFont => allow(&["kerning"]).map(|_| file.into_bmfont(|page| builder.files.image(page)))?,
        Format::Outlines => {
            let size = allow(&["size", "kerning"])?.read("size", |size| size.whole(1, limits::FONT_SIZE))?;
            let face = file.into_outlines(size.unwrap_or(1));
            if face.is_ok() && size.is_none() {
                return Err(node.error("a TrueType or OpenType font needs a \"size\" in pixels"));
            }
            face
        }
    };
    let is_kerned = node.read("kerning", Node::boolean)?.unwrap_or(true);
    Ok(face.map_err(|error| path.blame(error))?.with_kerning(is_kerned))
}

fn sheet(builder: &Builder, node: &Node, path: &Node) -> Result<Face> {
    let frame = node.read("frame", |frame| frame.pair(|side| side.whole(1, limits::FONT_SIZE)))?;
    let frame =
        frame.ok_or_else(|| node.error("a font in an image needs the size of a \"frame\", such as { 8, 8 }"))?;
    let image = path.resolve(|name| builder.files.image(name))?;
    let sheet = Sheet::new(image, Some(UVec2::from(frame))).map_err(|error| node.blame(error))?;
    match node.get("characters") {
        Some(characters) => characters.resolve(|characters| font::from_sheet(&sheet, Some(characters))),
        None => font::from_sheet(&sheet, None),
    }
}
