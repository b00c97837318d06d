//! AngelCode's BMFont: a description, in text, XML or binary, of the glyphs on one or more images.

mod binary;
mod tags;

use std::sync::Arc;

use glam::{IVec2, UVec2};
use rustc_hash::FxHashMap;
use snout_gfx::{Atlas, AtlasGlyph, Coverage, Image};
use snout_sim::{Error, Place, Result, bail};

use crate::asset::{Asset, name_of};
use crate::{limits, pack};

/// What each of the three forms is read into.
enum Record {
    Common { line_height: i32, base: i32 },
    Page { id: i32, file: String },
    Character(Character),
    Kerning { pair: [i32; 2], amount: i32 },
}

struct Character {
    id: i32,
    corner: IVec2,
    size: IVec2,
    offset: IVec2,
    advance: i32,
    page: i32,
    /// A bit each for blue, green, red and alpha.
    channels: i32,
}

type LoadImage<'a> = &'a dyn Fn(&str) -> Result<Arc<Image>>;

pub(super) fn is_bmfont(bytes: &[u8]) -> bool {
    let (start, ..) = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(256)]);
    bytes.starts_with(binary::MAGIC)
        || ["info", "common", "<?xml", "<font", "<!--"].iter().any(|word| start.trim_start().starts_with(word))
}

pub(super) fn read(asset: &Asset, bytes: &[u8], image: LoadImage) -> Result<Atlas> {
    let name = asset.pack.display(&asset.path);
    if bytes.len() > limits::DATA_BYTES {
        bail!("{name}: the file is too large: the limit is {} MiB", limits::DATA_BYTES >> 20);
    }
    let mut builder = Builder { folder: pack::parent(&asset.path), image, pages: FxHashMap::default(), atlas: None };
    if let Some(blocks) = bytes.strip_prefix(binary::MAGIC) {
        binary::parse(blocks, &mut |record| builder.add(record)).map_err(|error| error.within(&name))?;
    } else {
        // The face's name may be in the code page of the machine that made it.
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let place = |offset| Place { file: name.as_str().into(), line: pack::line_at(&text, offset) };
        tags::parse(&text, &mut |record| builder.add(record)).map_err(|(offset, error)| error.at(place(offset)))?;
    }
    builder.atlas.filter(|atlas| !atlas.is_empty()).ok_or_else(|| cut_short().within(&name))
}

fn cut_short() -> Error {
    Error::new("not a whole BMFont: the file ends too soon")
}

struct Builder<'a> {
    folder: &'a str,
    image: LoadImage<'a>,
    /// Each with what gives the shape of a glyph that uses all of its channels.
    pages: FxHashMap<i32, (Arc<Image>, Coverage)>,
    atlas: Option<Atlas>,
}

impl Builder<'_> {
    fn add(&mut self, record: Record) -> Result<()> {
        match (record, &mut self.atlas) {
            (Record::Common { line_height, base }, _) => {
                self.atlas = Some(Atlas::new(length("base", base)?, length("lineHeight", line_height)?.max(1) as u32));
            }
            (Record::Page { id, file }, _) => self.add_page(id, &file)?,
            (_, None) => bail!("\"common\" must come before the characters"),
            (Record::Character(character), Some(atlas)) => add_character(atlas, &character, &self.pages)?,
            (Record::Kerning { pair, amount }, Some(atlas)) => {
                if let [Some(left), Some(right)] = pair.map(code_point) {
                    atlas.kern([left, right], length("amount", amount)?);
                }
            }
        }
        Ok(())
    }

    fn add_page(&mut self, id: i32, file: &str) -> Result<()> {
        if !(0..limits::FONT_PAGES).contains(&id) || self.pages.contains_key(&id) {
            bail!("each page needs an id of its own, from 0 to {}", limits::FONT_PAGES - 1);
        }
        if matches!(&*pack::extension(file), "tga" | "dds") {
            bail!("Snout doesn't read the format of \"{file:.80}\"; export the font with PNG pages");
        }
        let image = (self.image)(&name_of(&pack::normalize(self.folder, &file.replace('\\', "/"))?))?;
        // An 8-bit export is white on black.
        let is_grey = |[red, green, blue, alpha]: [u8; 4]| red == green && red == blue && alpha == u8::MAX;
        let is_mask = image.pixels().iter().all(|pixel| is_grey(pixel.channels()));
        self.pages.insert(id, (image, if is_mask { Coverage::Channel(0) } else { Coverage::Colors }));
        Ok(())
    }
}

fn add_character(atlas: &mut Atlas, it: &Character, pages: &FxHashMap<i32, (Arc<Image>, Coverage)>) -> Result<()> {
    let Some(character) = code_point(it.id) else { return Ok(()) };
    let Some((image, whole)) = pages.get(&it.page) else { bail!("there is no page {} for {character:?}", it.page) };
    if it.corner.min(it.size).min_element() < 0 {
        bail!("the position and size of {character:?} can't be negative");
    }
    let glyph = AtlasGlyph {
        image: Arc::clone(image),
        corner: it.corner.as_uvec2(),
        size: UVec2::new(length("width", it.size.x)? as u32, length("height", it.size.y)? as u32),
        offset: IVec2::new(length("xoffset", it.offset.x)?, length("yoffset", it.offset.y)?),
        advance: length("xadvance", it.advance)?,
        coverage: [4, 2, 1, 8].iter().position(|bit| *bit == it.channels).map_or(*whole, Coverage::Channel),
    };
    atlas.add(character, glyph)
}

/// BMFont gives its own glyph for a missing character the id -1.
fn code_point(id: i32) -> Option<char> {
    if id == -1 { Some(char::REPLACEMENT_CHARACTER) } else { char::from_u32(id as u32) }
}

fn length(key: &str, pixels: i32) -> Result<i32> {
    if pixels.unsigned_abs() > limits::GLYPH_SIDE {
        bail!("\"{key}\" is {pixels}, and the limit is {} pixels", limits::GLYPH_SIDE);
    }
    Ok(pixels)
}
