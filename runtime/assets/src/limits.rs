//! What a pack's files may ask for. `docs/limits.md` states the same numbers to game makers.

pub const FILE_BYTES: u64 = 256 << 20;
/// Of all the images that are loaded.
pub const IMAGE_PIXELS: u64 = 256 << 20;
/// Samples per channel in one file: 11 minutes at 48 kHz.
pub const FILE_FRAMES: usize = 32 << 20;
/// Samples per channel in all the files that are loaded, which then take 1 GiB.
pub const ALL_FRAMES: usize = 128 << 20;

/// Frames in one animated image or Aseprite file.
pub const ANIMATION_FRAMES: u64 = 4096;
/// Of those frames together.
pub const ANIMATION_PIXELS: u64 = 64 << 20;

/// Images in one BMFont.
pub const FONT_PAGES: i32 = 256;
/// Of a BMFont's glyph, and of each of its other lengths, in pixels.
pub const GLYPH_SIDE: u32 = 1024;

/// Of a data file, or of a BMFont's description.
pub const DATA_BYTES: usize = 32 << 20;
/// TOML's parser takes about a hundred times a file's size in memory.
pub const TOML_BYTES: usize = 2 << 20;
pub const DATA_VALUES: usize = 4_000_000;
pub const DATA_DEPTH: usize = 64;
/// Of a CSV or TSV file, as in spreadsheets.
pub const DATA_COLUMNS: usize = 16_384;
/// Those of them that have names.
pub const DATA_NAMED_COLUMNS: usize = 4096;
