//! What a Tiled map may ask for. `docs/tiled.md` states the same numbers to game makers.

use snout_sim::{Result, bail};

/// Of the map, its tilesets and its templates together.
pub const TEXT_BYTES: u64 = 128 << 20;
/// Of the templates, counted again for each object that uses one, since each gets a copy.
pub const TEMPLATE_BYTES: u64 = 256 << 20;
pub const FILES: usize = 4096;
/// Layers, objects, properties and the like, in one file.
pub const ELEMENTS: usize = 1_000_000;
pub const ATTRIBUTES: usize = 64;
pub const DEPTH: usize = 32;
/// Properties of all the entities, with their classes' defaults filled in.
pub const VALUES: usize = 4_000_000;
/// A name or a text counts as one more value for each of these.
pub const BYTES_PER_VALUE: usize = 256;
pub const TILESETS: usize = 256;
pub const LAYERS: usize = 1024;
/// Of a position, a size, an angle or a factor.
pub const QUANTITY: f64 = 1e9;
/// Of all the tiles in use, counting each flip, size and frame.
pub const STAMP_PIXELS: u64 = 64 << 20;
const LAYER_CELLS: u64 = 2 * snout_sim::limits::MAP_CELLS as u64;

pub fn check_layer_cells(cells: u64) -> Result<()> {
    if cells > LAYER_CELLS {
        bail!("the layers are too large: the limit is {LAYER_CELLS} cells in all");
    }
    Ok(())
}
