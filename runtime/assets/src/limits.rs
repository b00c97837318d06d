//! What a pack's files may ask for. `docs/limits.md` states the same numbers to game makers.

pub const FILE_BYTES: u64 = 256 << 20;
/// Of all the images that are loaded.
pub const IMAGE_PIXELS: u64 = 256 << 20;
/// Samples per channel in one file: 11 minutes at 48 kHz.
pub const FILE_FRAMES: usize = 32 << 20;
/// Samples per channel in all the files that are loaded, which then take 1 GiB.
pub const ALL_FRAMES: usize = 128 << 20;
