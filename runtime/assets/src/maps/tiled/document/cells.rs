//! The cells of a tile layer, from any encoding. Sizes are checked before anything is decompressed.

use std::io::{self, Read};

use base64::engine::{DecodePaddingMode, Engine, GeneralPurpose, GeneralPurposeConfig};
use snout_sim::map::{Cell, Map};
use snout_sim::{Error, Result, bail};

use super::tileset::GidTable;
use crate::maps::tiled::limits;
use crate::maps::tiled::syntax::{self, Element};

/// A finite layer is one chunk. Those of an infinite layer are in rows, from the top left.
pub struct Cells(Vec<Chunk>);

struct Chunk {
    corner: Cell,
    width: usize,
    /// Row by row, with 0 for each empty cell.
    gids: Vec<u32>,
}

#[derive(Clone, Copy)]
enum Encoding {
    Csv,
    Base64,
}

#[derive(Clone, Copy)]
enum Compression {
    Zlib,
    Gzip,
    Zstd,
}

impl Cells {
    /// `total` counts the cells of all the map's layers.
    pub(super) fn read(layer: &Element, gids: &GidTable, is_infinite: bool, total: &mut u64) -> Result<Self> {
        let layer_size = if is_infinite { None } else { Some(size(layer)?) };
        let Some(data) = layer.child("data") else { return Ok(Self(Vec::new())) };
        let mut chunk = |source: &Element, corner: Cell, size: Cell| {
            *total += size.element_product() as u64;
            let decoded = limits::check_layer_cells(*total).and_then(|()| decode(&source.text, data, size));
            let mut cells = decoded.map_err(|error| source.locate(error))?;
            cells.iter_mut().filter(|gid| gids.tile(**gid).is_none()).for_each(|gid| *gid = 0);
            Ok(Chunk { corner, width: size.x as usize, gids: cells })
        };
        if !is_infinite || !data.text.trim().is_empty() {
            return Ok(Self(vec![chunk(data, Cell::ZERO, layer_size.map_or_else(|| size(layer), Ok)?)?]));
        }
        let chunks = data.all("chunk").map(|source| chunk(source, pair(source, ["x", "y"])?, size(source)?));
        let mut chunks: Vec<Chunk> = chunks.collect::<Result<_>>()?;
        chunks.sort_by_key(|chunk| (chunk.corner.y, chunk.corner.x));
        Ok(Self(chunks))
    }

    /// Each cell that isn't empty, with its GID.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, u32)> {
        self.0.iter().flat_map(|chunk| {
            let cell =
                |index: usize| chunk.corner + Cell::new((index % chunk.width) as i64, (index / chunk.width) as i64);
            chunk.gids.iter().enumerate().filter(|(_, gid)| **gid != 0).map(move |(index, gid)| (cell(index), *gid))
        })
    }
}

fn pair(element: &Element, [x, y]: [&str; 2]) -> Result<Cell> {
    Ok(Cell::new(element.required::<i32>(x)?.into(), element.required::<i32>(y)?.into()))
}

/// Of a map, a layer or a chunk, in cells.
pub(super) fn size(element: &Element) -> Result<Cell> {
    let size = pair(element, ["width", "height"])?;
    if size.min_element() < 1 {
        return Err(element.error(format!("a {} must be at least 1 cell wide and high", element.name)));
    }
    Map::check_size(size.x as usize, size.y as usize).map_err(|error| element.locate(error))?;
    Ok(size)
}

/// `data` is the element that names the encoding.
fn decode(text: &str, data: &Element, size: Cell) -> Result<Vec<u32>> {
    use Compression::{Gzip, Zlib, Zstd};
    let wanted = size.element_product() as usize;
    // One cell more is enough to tell that there are too many.
    let gids = match data.choice("encoding", &[("csv", Encoding::Csv), ("base64", Encoding::Base64)])? {
        Encoding::Csv if text.trim().is_empty() => Vec::new(),
        Encoding::Csv => {
            text.trim_ascii_end().split_terminator(',').take(wanted + 1).map(csv_gid).collect::<Result<_>>()?
        }
        Encoding::Base64 => {
            let choose = |_| data.choice("compression", &[("zlib", Zlib), ("gzip", Gzip), ("zstd", Zstd)]);
            let bytes = unpack(text, data.non_empty("compression").map(choose).transpose()?, 4 * (wanted as u64 + 1));
            let bytes = bytes.map_err(|error| Error::new(format!("the layer's data is damaged: {error}")))?;
            bytes.as_chunks().0.iter().map(|gid| u32::from_le_bytes(*gid)).collect()
        }
    };
    if gids.len() != wanted {
        let found = if gids.len() > wanted { "more".to_owned() } else { gids.len().to_string() };
        bail!("a layer of {} by {} should have {wanted} cells, but has {found}", size.x, size.y);
    }
    Ok(gids)
}

fn csv_gid(text: &str) -> Result<u32> {
    let text = text.trim_ascii();
    // Some programs write a flipped tile as a signed number.
    syntax::integer(text)
        .or_else(|| syntax::integer(text).map(i32::cast_unsigned))
        .ok_or_else(|| Error::new(format!("a cell must be a tile's number, not \"{text:.40}\"")))
}

/// Decodes and decompresses at most `limit` bytes.
fn unpack(base64: &str, compression: Option<Compression>, limit: u64) -> io::Result<Vec<u8>> {
    const PADDED_OR_NOT: GeneralPurposeConfig =
        GeneralPurposeConfig::new().with_decode_padding_mode(DecodePaddingMode::Indifferent);
    const BASE64: GeneralPurpose = GeneralPurpose::new(&base64::alphabet::STANDARD, PADDED_OR_NOT);
    let packed = BASE64.decode(base64.split_ascii_whitespace().collect::<String>()).map_err(io::Error::other)?;
    let reader: Box<dyn Read> = match compression {
        None => Box::new(&packed[..]),
        Some(Compression::Zlib) => Box::new(flate2::bufread::ZlibDecoder::new(&packed[..])),
        Some(Compression::Gzip) => Box::new(flate2::bufread::GzDecoder::new(&packed[..])),
        Some(Compression::Zstd) => {
            Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(io::Error::other)?)
        }
    };
    let mut bytes = Vec::new();
    reader.take(limit).read_to_end(&mut bytes)?;
    Ok(bytes)
}
