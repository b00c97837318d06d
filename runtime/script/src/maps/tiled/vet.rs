//! Makes a file safe for the `tiled` crate, which trusts what it reads: it inflates without a limit,
//! allocates by the counts that it is told, follows templates in circles and indexes short layers.
//! Whatever Tiled itself accepts and the crate would refuse is put right here too.

use std::io::{self, Read};

use base64::prelude::{BASE64_STANDARD, Engine};
use rustc_hash::FxHashMap;
use snout_sim::map::{Cell, Map};
use snout_sim::{Error, Result, bail};

use super::element::{Document, Element};
use super::limits;

/// Attributes that hold a distance, an angle or a factor.
const QUANTITIES: [&str; 12] = [
    "x",
    "y",
    "width",
    "height",
    "rotation",
    "opacity",
    "offsetx",
    "offsety",
    "parallaxx",
    "parallaxy",
    "parallaxoriginx",
    "parallaxoriginy",
];

/// What has been seen so far, in all the files of one map.
#[derive(Default)]
pub(super) struct Vet {
    is_infinite: bool,
    cells: usize,
    pub templated_objects: usize,
    /// Where each object of the map is in its file, by its id. A layer's id is made its offset.
    pub objects: FxHashMap<u32, usize>,
}

impl Vet {
    pub fn file(&mut self, document: &Document, root: &mut Element) -> Result<()> {
        let in_map = root.name == "map";
        if in_map {
            self.map(root).map_err(|error| document.blame(root.offset, error))?;
        }
        // The crate looks tiles up as it reads each layer or object.
        root.children.sort_by_key(|child| child.name != "tileset");
        self.tree(document, root, in_map)
    }

    fn tree(&mut self, document: &Document, element: &mut Element, in_map: bool) -> Result<()> {
        self.element(element, in_map).map_err(|error| document.blame(element.offset, error))?;
        element.children.iter_mut().try_for_each(|child| self.tree(document, child, in_map))
    }

    fn element(&mut self, element: &mut Element, in_map: bool) -> Result<()> {
        let points = element.get("points").into_iter().flat_map(|it| it.split([' ', ','])).map(|it| ("points", it));
        for (key, text) in QUANTITIES.into_iter().filter_map(|key| Some((key, element.get(key)?))).chain(points) {
            if !text.parse().is_ok_and(|number: f64| number.abs() <= limits::QUANTITY) {
                bail!("\"{key}\" must be a number no larger than {:e}, not \"{text:.40}\"", limits::QUANTITY);
            }
        }
        if matches!(&*element.name, "layer" | "objectgroup" | "imagelayer" | "group") {
            element.set("id", element.offset);
            // Tiled ignores a tint that has no "#".
            element
                .take("tintcolor")
                .into_iter()
                .filter(|it| it.starts_with('#'))
                .for_each(|it| element.set("tintcolor", it));
        }
        match &*element.name {
            "layer" => self.layer(element)?,
            "object" => self.object(element, in_map)?,
            // With a count, the crate would take a reference for the tileset itself.
            "tileset" if element.get("source").is_some() => _ = element.take("tilecount"),
            "tileset" => {
                // Like Tiled, go by the image, which may have grown since these were written.
                element.set("tilecount", 0);
                element.set("columns", 0);
                element.children.retain(|child| child.name != "wangsets");
            }
            "tile" => element.children.retain(|child| child.name != "objectgroup"),
            "imagelayer" => {
                element.children.retain(|it| it.name != "image" || it.get("source").is_some_and(|it| !it.is_empty()))
            }
            "image" if element.get("source").is_none() => bail!("an image must be a file of its own, not embedded"),
            "image" => ["width", "height"].into_iter().for_each(|key| element.set(key, 0)),
            "property" | "item" if element.get("type") == Some("color") && element.get("value") == Some("") => {
                element.set("type", "string")
            }
            _ => {}
        }
        Ok(())
    }

    fn map(&mut self, map: &Element) -> Result<()> {
        if let Some(other) = map.get("orientation").filter(|it| *it != "orthogonal") {
            bail!("this map is {other:.40}, and only orthogonal maps are supported");
        }
        self.is_infinite = map.get("infinite") == Some("1");
        if whole(map, "tilewidth")?.min(whole(map, "tileheight")?) < 1 {
            bail!("a tile must be at least 1 pixel wide and high");
        }
        if !self.is_infinite {
            size(map)?;
        }
        if map.children.iter().filter(|child| child.name == "tileset").count() > limits::TILESETS {
            bail!("too many tilesets: the limit is {}", limits::TILESETS);
        }
        Ok(())
    }

    fn layer(&mut self, layer: &mut Element) -> Result<()> {
        let (is_infinite, layer_size) = (self.is_infinite, if self.is_infinite { Cell::ZERO } else { size(layer)? });
        for data in layer.children.iter_mut().filter(|child| child.name == "data") {
            let encoding = data.take("encoding").unwrap_or_else(|| "csv".to_owned());
            let compression = data.take("compression").filter(|it| !it.is_empty() && encoding == "base64");
            data.set("encoding", &encoding);
            compression.iter().for_each(|compression| data.set("compression", compression));
            let mut check = |block: &mut Element, corner: Cell, size: Cell| {
                // The crate keeps an infinite layer in squares of 16 cells.
                let squares = (corner + size + 15).div_euclid(Cell::splat(16)) - corner.div_euclid(Cell::splat(16));
                self.cells += if is_infinite { squares * 16 } else { size }.element_product() as usize;
                limits::check_layer_cells(self.cells)?;
                check_cells(block, size, &encoding, compression.as_deref())
            };
            if !is_infinite {
                check(data, Cell::ZERO, layer_size)?;
            }
            for chunk in data.children.iter_mut().filter(|child| child.name == "chunk") {
                let (corner, size) = (Cell::new(whole(chunk, "x")?, whole(chunk, "y")?), size(chunk)?);
                check(chunk, corner, size)?;
            }
        }
        Ok(())
    }

    fn object(&mut self, object: &mut Element, in_map: bool) -> Result<()> {
        // Tiled 1.9 alone wrote "class", which the crate lets a template hide. An empty one hides none.
        let class = object.take("class").or(object.take("type"));
        class.filter(|class| !class.is_empty()).into_iter().for_each(|class| object.set("type", class));
        if !in_map {
            return if object.get("template").is_some() { bail!("a template can't use a template") } else { Ok(()) };
        }
        self.templated_objects += usize::from(object.get("template").is_some());
        let id = object.get("id").and_then(|id| id.parse().ok()).filter(|id| *id > 0 && !self.objects.contains_key(id));
        let id = id.unwrap_or(u32::MAX - self.objects.len() as u32);
        object.set("id", id);
        self.objects.insert(id, object.offset);
        Ok(())
    }
}

fn whole(element: &Element, key: &str) -> Result<i64> {
    let number = element.get(key).and_then(|text| text.parse::<i32>().ok());
    let number = number.filter(|number| f64::from(*number).abs() <= limits::QUANTITY);
    number.map(i64::from).ok_or_else(|| Error::new(format!("a {} needs a whole number for \"{key}\"", element.name)))
}

fn size(element: &Element) -> Result<Cell> {
    let size = Cell::new(whole(element, "width")?, whole(element, "height")?);
    if size.min_element() < 1 {
        bail!("a {} must be at least 1 cell wide and high", element.name);
    }
    Map::check_size(size.x as usize, size.y as usize).map(|()| size)
}

/// Checks that a block holds just the cells that it should, inflating no more than that to find out.
fn check_cells(block: &mut Element, size: Cell, encoding: &str, compression: Option<&str>) -> Result<()> {
    let wanted = size.element_product() as u64;
    block.children.clear();
    let found = match encoding {
        "csv" if block.text.trim().is_empty() => 0,
        "csv" => block.text.bytes().filter(|byte| *byte == b',').count() as u64 + 1,
        "base64" => {
            block.text.retain(|character| !character.is_ascii_whitespace());
            let bytes = inflated_length(&block.text, compression, 4 * (wanted + 1));
            bytes.map_err(|error| Error::new(format!("the layer's data is damaged: {error}")))? / 4
        }
        other => return Err(Error::unknown("encoding", other, ["csv", "base64"])),
    };
    if found != wanted {
        let found = if found > wanted { "more".to_owned() } else { found.to_string() };
        bail!("a layer of {} by {} should have {wanted} cells, but has {found}", size.x, size.y);
    }
    Ok(())
}

fn inflated_length(text: &str, compression: Option<&str>, most: u64) -> io::Result<u64> {
    let bytes = BASE64_STANDARD.decode(text).map_err(io::Error::other)?;
    let reader: Box<dyn Read> = match compression {
        None => Box::new(&bytes[..]),
        Some("zlib") => Box::new(flate2::bufread::ZlibDecoder::new(&bytes[..])),
        Some("gzip") => Box::new(flate2::bufread::GzDecoder::new(&bytes[..])),
        Some("zstd") => Box::new(zstd::Decoder::with_buffer(&bytes[..])?),
        Some(other) => return Err(io::Error::other(Error::unknown("compression", other, ["zlib", "gzip", "zstd"]))),
    };
    io::copy(&mut reader.take(most), &mut io::sink())
}
